//! The plugin in an app with Bevy's own transforms, culling and text layout, but no renderer.

mod cameras;
#[cfg(feature = "comments")]
mod comments;
mod copies;
mod direction;
mod game;
mod manners;
mod motion;
mod parity;
#[cfg(feature = "picking")]
mod picking;
mod scenery;
mod warnings;
