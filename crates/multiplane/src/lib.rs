//! An engine for everything that scrolls in a 2D game: camera follow, bounds, parallax, wrapping and scrolling
//! comments.
//!
//! This is the one crate that a game depends on. Its root is the engine itself, `multiplane-core`, and its [`prelude`]
//! adds what a game with a window, text and maps usually needs.
//!
//! ```no_run
//! use multiplane::prelude::*;
//!
//! let mut game = HecsGame::new();
//! let hero = game.world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [32.0, 48.0])));
//! game.world.spawn((Camera::default(), Follow::eased(0.28), Target(hero)));
//! App::new(Settings::new("My game"))?.run(game)?;
//! # Ok::<(), multiplane::app::Error>(())
//! ```
//!
//! | Feature | Default | What it adds |
//! |---|---|---|
//! | `hecs` | on | The systems, for a hecs world |
//! | `app` | on | `app`: a window, input and a loop. It turns on `render` and `raster`. |
//! | `render` | on | `render`: draws a frame with wgpu |
//! | `raster` | on | `raster`: draws a frame on the CPU |
//! | `text` | on | `text`: labels, and the text of comments |
//! | `formats` | on | `formats`: reads scenes, Tiled maps, sprite sheets, layered art, PNG images and comment files in UTF-8 |
//! | `all-formats` | on | LDtk; JPEG, GIF, BMP and WebP; other text encodings; regular expressions in block lists |
//! | `player` | on | `player`: plays scene files |
//! | `serde` | off | Settings in a config file, and cameras in a saved game |
//! | `gamepads` | off | Gamepads in a web page and on Linux, where building then needs libudev's headers. Windows and macOS always have gamepads. |
//! | `threads` | on | Very large frames are made on rayon's threads |

#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "app")]
pub use multiplane_app as app;
pub use multiplane_core::*;
#[cfg(feature = "formats")]
pub use multiplane_formats as formats;
#[cfg(feature = "player")]
pub use multiplane_player as player;
#[cfg(feature = "raster")]
pub use multiplane_raster as raster;
#[cfg(feature = "render")]
pub use multiplane_render as render;
#[cfg(feature = "text")]
pub use multiplane_text as text;

/// The names that most games use: `use multiplane::prelude::*;`.
pub mod prelude {
    #[cfg(all(feature = "app", feature = "hecs"))]
    pub use multiplane_app::HecsGame;
    #[cfg(feature = "app")]
    pub use multiplane_app::{
        App, Context, Game, Input, KeyCode, MouseButton, PadButton, Settings, Stick, TouchControls, read_asset,
        read_save, write_save,
    };
    #[cfg(feature = "hecs")]
    pub use multiplane_core::hecs::{Entity, World};
    pub use multiplane_core::*;
    #[cfg(feature = "formats")]
    pub use multiplane_formats::{Disk, MapOptions, Problem, Sheet, load_image, load_sheet};
    #[cfg(all(feature = "formats", feature = "hecs"))]
    pub use multiplane_formats::{Map, load_map};
    #[cfg(feature = "player")]
    pub use multiplane_player::{Scene, load_scene};
    #[cfg(feature = "text")]
    pub use multiplane_text::{Align, Fonts, Label, TextStyle, Typesetter};
}
