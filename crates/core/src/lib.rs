//! Camera follow, bounds, parallax, wrapping and scrolling comments for 2D games.
//!
//! The host owns a [`hecs::World`] and one [`Stage`], and calls free functions on them:
//!
//! ```text
//! host moves things -> wrap -> follow -> bound -> parallax -> extract -> Frame -> any renderer
//! ```
//!
//! ```
//! use multiplane_core::{hecs::World, *};
//!
//! let (mut world, mut stage, mut frame) = (World::new(), Stage::new([1280, 720]), Frame::default());
//! let hero = world.spawn((Transform::at([900.0, 0.0]), Sprite::solid(Color::WHITE, [32.0, 48.0])));
//! let camera = world.spawn((Camera::default(), Follow::eased(0.28), Target(hero)));
//!
//! update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
//! extract::<Transform>(&world, &stage, &mut frame);
//! assert_eq!(world.get::<&Camera>(camera).unwrap().position, [900.0, 0.0]);
//! assert_eq!(frame.quads.len(), 1);
//! ```
//!
//! With a fixed physics step, call [`tick`] after each step and [`present`] once a displayed frame instead of
//! [`update`]. Each part of those can be called alone from [`systems`].
//!
//! Without hecs, call the logic that the systems loop over: [`Follow::step`], [`Bounds::confine`], [`View::layer`],
//! [`DriftState::step`], [`Grid::recenter`], [`Interpolator`] and [`Frame::paint`].
//!
//! Lengths are in the host's world units, times in seconds and angles in radians. "Screen" means pixels of the render
//! target, from its top left.

mod animation;
mod bound;
mod camera;
mod color;
mod comment;
#[cfg(feature = "hecs")]
mod debug;
mod drift;
mod ease;
mod extract;
mod follow;
mod frame;
mod geometry;
mod interpolate;
mod isometric;
mod layer;
mod mosaic;
mod parallax;
#[cfg(feature = "hecs")]
mod pick;
#[cfg(feature = "hecs")]
mod schedule;
mod sprite;
mod stage;
#[cfg(feature = "hecs")]
mod still;
mod texture;
mod transform;
mod view;
mod wrap;

pub use animation::{Animation, Playback};
pub use bound::Bounds;
pub use camera::{Camera, Scaling};
pub use color::{Color, ParseColorError};
pub use comment::{
    Comment, CommentDisplay, CommentLayout, CommentMode, CommentSettings, CommentTally, Fate, Flight, MediaClock,
    Overflow, PlacedComment, lay_out_comments,
};
pub use drift::{CameraZone, Drift, DriftState};
pub use extract::Painter;
pub use follow::Follow;
pub use frame::{Blend, Draw, Filter, Frame, Quad, Viewport};
pub use geometry::{Matrix, Rect};
pub use interpolate::Interpolator;
pub use isometric::Isometric;
pub use layer::{Layer, LayerError, LayerId, Layers};
pub use mosaic::Mosaic;
pub use parallax::{LayerCopy, LayerView, Parallax, Repeat};
pub use sprite::{Look, Sprite};
pub use stage::Stage;
pub use texture::{Image, ImageError, Texture, TextureId, TextureRegion, Textures};
pub use transform::{ReadTransform, Scalar, Transform, WriteTransform};
pub use view::View;
pub use wrap::{Grid, WorldWrap};

#[cfg(feature = "hecs")]
pub use {
    comment::system::OnDisplay,
    debug::{DebugKind, DebugShape, debug_shapes},
    extract::system::{extract, seen_at},
    follow::system::Target,
    hecs,
    parallax::content::repeat_content,
    pick::pick,
    schedule::{present, tick, update},
    still::Still,
    wrap::system::{Attached, GridCell, Jump, Recycled, Reports, Wraps},
};

/// The parts of [`tick`] and [`present`], for a host that wants only some.
#[cfg(feature = "hecs")]
pub mod systems {
    pub use crate::{
        bound::bound, comment::system::comments, drift::system::drift, follow::system::follow,
        interpolate::system::record_poses, still::index_still, wrap::system::wrap,
    };
}
