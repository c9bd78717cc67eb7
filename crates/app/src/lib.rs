//! A window, input and a fixed-step loop for a 2D game. Frames are drawn on the GPU, or on the CPU if there is no GPU,
//! and a lost GPU device is reopened. Built for `wasm32-unknown-unknown`, the same game runs in a web page.
//!
//! With the default feature `hecs`, fill a [`HecsGame`] and give the game to [`App::run`]:
//!
//! ```no_run
//! # #[cfg(feature = "hecs")] {
//! use multiplane_app::{multiplane_core::*, *};
//!
//! let mut game = HecsGame::new();
//! let square = game.world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [32.0; 2])));
//! game.on_step(move |world, _stage, context| {
//!     let direction = context.input().axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
//!     world.get::<&mut Transform>(square).unwrap().position[0] += 300.0 * direction * context.dt();
//! });
//! App::new(Settings::new("Square"))?.run(game)?;
//! # }
//! # Ok::<(), multiplane_app::Error>(())
//! ```
//!
//! With another entity-component system or none, implement [`Game`]:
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
//! # Items by task
//!
//! | To | Use |
//! |---|---|
//! | Set up the window | [`Settings`], [`RendererChoice`], [`Overlay`] |
//! | Read the clock, change the title, take a screenshot or quit | [`Context`] |
//! | Read keys, the mouse and gamepads | [`Input`], [`KeyCode`], [`MouseButton`], [`PadButton`], [`Stick`], [`Event`] |
//! | Show a stick and buttons on a touch screen | [`TouchControls`] |
//! | Read and write files, on the desktop and in a web page | [`read_asset`], [`App::load_and_run`], [`read_save`], [`write_save`] |
//! | Reload files when they are saved | [`FileWatcher`] |
//! | Test a game with no window | [`Headless`] |
//!
//! Messages go through the `log` crate, and to stderr if you install no logger.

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
