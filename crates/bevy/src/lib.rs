//! A 2D camera, parallax, endless wrapping and scrolling comments for Bevy. Bevy draws, and this plugin decides where
//! things are.
//!
//! Add [`MultiplanePlugin`]. Then:
//!
//! | To | Put | On |
//! |---|---|---|
//! | Follow something | [`Target`] and [`Follow`], or one of the [`presets`] | A `Camera2d` |
//! | Stay inside a level | [`Bounds`] | A `Camera2d` |
//! | Shake or cut | Nothing: query its [`CameraRig`] | A `Camera2d` |
//! | Scroll at another speed, without end | [`Parallax`], [`Repeat`] | A sprite, or the parent of many |
//! | Show scrolling comments | `Comments` | A `Camera2d` |
//!
//! Lengths are in world units, times in seconds and angles in radians, and y points up. A *half-life* is the time that
//! easing takes to close half of a gap. The plugin never writes to a component that holds settings.
//!
//! | Feature | Default | It adds |
//! |---|---|---|
//! | `comments` | on | `Comments` and `CommentFeed` |
//! | `gizmos` | on | `MultiplaneGizmosPlugin` |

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
mod stage;

pub use multiplane_core;

#[cfg(feature = "comments")]
pub use self::comments::*;
#[cfg(feature = "gizmos")]
pub use self::gizmos::{MultiplaneGizmos, MultiplaneGizmosPlugin};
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
    #[cfg(feature = "gizmos")]
    pub use crate::{MultiplaneGizmos, MultiplaneGizmosPlugin};
    pub use crate::{MultiplanePlugin, MultiplaneSettings, MultiplaneSystems, camera::*, motion::*, scenery::*};
}
