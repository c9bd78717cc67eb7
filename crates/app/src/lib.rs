//! A window, input and a fixed-step loop for a 2D game. Frames are drawn on the GPU, or on the CPU if there is no GPU.
//! Built for `wasm32-unknown-unknown`, the same game runs in a web page.
//!
//! With hecs, fill a [`HecsGame`] and give it to [`App::run`]. With another ECS or none, implement [`Game`]:
//!
//! ```no_run
//! use multiplane_app::{multiplane_core::*, *};
//!
//! struct Square {
//!     stage: Stage,
//!     x: f64,
//! }
//!
//! impl Game for Square {
//!     fn step(&mut self, context: &mut Context) {
//!         self.x += 300.0 * context.dt() * context.input().axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
//!     }
//!
//!     fn frame(&mut self, context: &mut Context, frame: &mut Frame) {
//!         context.fit(&mut self.stage);
//!         frame.begin(&self.stage);
//!         frame.paint(&self.stage, &Camera::default(), |painter| {
//!             painter.sprite(0, &Transform::at([self.x, 0.0]), &Sprite::solid(Color::WHITE, [32.0; 2]));
//!         });
//!     }
//! }
//!
//! App::new(Settings::new("Square"))?.run(Square { stage: Stage::new([0; 2]), x: 0.0 })?;
//! # Ok::<(), Error>(())
//! ```
//!
//! Messages go through the `log` crate, and to stderr if you install no logger. The `hecs` feature, which is on by
//! default, adds [`HecsGame`].

#![cfg_attr(docsrs, feature(doc_cfg))]

mod error;
mod event_loop;
mod game;
mod headless;
#[cfg(feature = "hecs")]
mod hecs_game;
mod input;
mod logger;
mod platform;
mod screen;
mod screenshot;
mod settings;
mod touch;

pub use error::Error;
pub use event_loop::App;
pub use game::{Context, Game};
pub use headless::Headless;
#[cfg(feature = "hecs")]
pub use hecs_game::HecsGame;
pub use input::{Button, Event, Input, KeyCode, KeyPress, MouseButton, PadButton, Stick};
pub use logger::log_to_stderr;
pub use multiplane_core;
pub use platform::FileWatcher;
pub use platform::files::{read_asset, read_save, write_save};
pub use screen::{Overlay, RendererChoice};
pub use settings::Settings;
pub use touch::TouchControls;
