//! The plugin in an app with Bevy's own transforms, culling and text layout, but no renderer.

mod cameras;
#[cfg(feature = "comments")]
mod comments;
mod direction;
mod game;
mod manners;
mod motion;
mod parity;
mod scenery;
