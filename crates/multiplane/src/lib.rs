//! An engine for everything that scrolls in a 2D game: cameras, parallax, light, weather, water and scrolling comments.
//!
//! A game depends on this crate alone, and imports its [`prelude`]. This program opens a window in which the arrow keys
//! move a hero, and the camera follows:
//!
//! ```no_run
//! use multiplane::prelude::*;
//!
//! let mut game = HecsGame::new();
//! let hero = game.world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [32.0, 48.0])));
//! game.world.spawn((Camera::default(), Follow::eased(0.28), Target(hero)));
//! game.on_step(move |world, _stage, context| {
//!     let motion = context.input().direction().map(|axis| 300.0 * axis * context.dt());
//!     world.get::<&mut Transform>(hero).unwrap().move_by(motion);
//! });
//! App::new(Settings::new("My game"))?.run(game)?;
//! # Ok::<(), multiplane::app::Error>(())
//! ```
//!
//! The repository's `docs/tutorial.md` grows such a program into a small game.
//!
//! # Items by task
//!
//! | To | Use |
//! |---|---|
//! | Open a window and read input | [`app::App`], [`app::HecsGame`], [`app::Input`] |
//! | Run the engine in your own loop | [`Stage`], [`update`], [`extract()`], [`Frame`] |
//! | Show pictures | [`Sprite`], [`Transform`], [`Animation`], [`TileMap`], [`Parent`] |
//! | Load pictures and levels | [`formats::load_image`], [`formats::load_sheet`], [`formats::load_map`] |
//! | Move the camera | [`Camera`], [`Follow`], [`Target`], [`Bounds`], [`Shake`], [`presets`] |
//! | Stage a cutscene | [`Sequence`], [`Director`], [`Zone`], [`Transition`] |
//! | Scroll a backdrop | [`Layer`], [`Parallax`], [`Repeat`] |
//! | Add light, weather and water | [`Light`], [`Lens`], [`Day`], [`Weather`], [`Emitter`], [`Water`] |
//! | Show text and comments | [`text::Label`], [`text::Typesetter`], [`CommentDisplay`] |
//! | Pause or slow the game | [`Pace`] |
//! | Play a scene file | [`player::load_scene`], [`player::Player`] |
//! | Draw a frame yourself | [`render`], [`raster`], [`frame`] |
//!
//! The items at this crate's root come from `multiplane-core`. Lengths are in your world units, times in seconds and
//! angles in radians. A setting is a public field, and most settings have a builder: `with_` and the field's name.
//!
//! # Features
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
//!
//! The features `player` and `threads` turn on `hecs`.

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
