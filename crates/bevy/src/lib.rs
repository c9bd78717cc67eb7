//! A 2D camera, parallax, endless wrapping and scrolling comments for Bevy. Bevy draws, and this plugin decides where
//! things are.
//!
//! ```
//! # use bevy_camera::Camera2d; use bevy_ecs::prelude::*; use bevy_sprite::Sprite;
//! use bevy_multiplane::prelude::*;
//!
//! fn setup(mut commands: Commands) {
//!     let hero = commands.spawn(Sprite::default()).id();
//!     commands.spawn((Camera2d, Follow::eased(0.28), Target(hero)));
//!     commands.spawn((Sprite::default(), Parallax::splat(0.2), Repeat::X));
//! }
//! ```
//!
//! Add [`MultiplanePlugin`] after `DefaultPlugins`. The README has a recipe for each of these jobs.
//!
//! | To | Put | On |
//! |---|---|---|
//! | Follow something | [`Target`] and [`Follow`], or one of the [`presets`] | A `Camera2d` |
//! | Stay inside a level | [`Bounds`] | A `Camera2d` |
//! | Shake or cut | Nothing: query its [`CameraRig`] | A `Camera2d` |
//! | Show pixel art | [`IntegerScaling`], [`PixelSnap`] | A `Camera2d` |
//! | Play a cutscene | [`Sequence`], and [`RealTime`] if the game is paused | A `Camera2d` |
//! | Change the view in one place | [`Zone`], [`Shot`] | An entity of its own |
//! | Scroll at another speed, without end | [`Parallax`], [`Repeat`], [`Cover`] | A sprite, a mesh, a text or their parent |
//! | Ask where something is drawn | [`Seen`] | A system |
//! | Show an artist's scene | `Backdrop` | A `Camera2d` |
//! | Make it snow | `Weather` | Any entity |
//! | Show scrolling comments | `Comments` | A `Camera2d` |
//!
//! Lengths are in world units, times in seconds and angles in radians, and y points up. A *half-life* is the time that
//! easing takes to close half of a gap. The plugin never writes to a component that holds settings.
//!
//! | Feature | Default | It adds |
//! |---|---|---|
//! | `comments` | on | `Comments` and `CommentFeed` |
//! | `gizmos` | on | `MultiplaneGizmosPlugin` |
//! | `picking` | on | Picking of an entity through any of its copies |
//! | `text` | on | Copies of `Text2d` |
//! | `scenes` | off | `Backdrop`, `Weather` and `CameraFrame` |

#![cfg_attr(docsrs, feature(doc_cfg))]
#![allow(clippy::type_complexity, reason = "Bevy's queries are written as types")]

#[macro_use]
mod mirror;

mod bevy_prelude;
mod camera;
#[cfg(feature = "comments")]
mod comments;
mod equip;
#[cfg(feature = "gizmos")]
mod gizmos;
mod motion;
mod plugin;
mod poses;
mod scenery;
#[cfg(feature = "scenes")]
mod scenes;
mod stage;
mod warnings;

pub use multiplane_core;

#[cfg(feature = "comments")]
pub use self::comments::*;
#[cfg(feature = "gizmos")]
pub use self::gizmos::{MultiplaneGizmos, MultiplaneGizmosPlugin};
#[cfg(feature = "scenes")]
pub use self::scenes::{Backdrop, BackdropFit, BackdropScene, CameraFrame, Weather, WeatherKind};
pub use self::{
    camera::*,
    motion::*,
    plugin::{MultiplanePlugin, MultiplaneSystems},
    scenery::*,
    stage::MultiplaneSettings,
};

/// All of the plugin's types. No name here clashes with Bevy's prelude.
pub mod prelude {
    #[cfg(feature = "comments")]
    pub use crate::comments::*;
    #[cfg(feature = "scenes")]
    pub use crate::{Backdrop, BackdropFit, BackdropScene, CameraFrame, Weather, WeatherKind};
    #[cfg(feature = "gizmos")]
    pub use crate::{MultiplaneGizmos, MultiplaneGizmosPlugin};
    pub use crate::{MultiplanePlugin, MultiplaneSettings, MultiplaneSystems, camera::*, motion::*, scenery::*};
}
