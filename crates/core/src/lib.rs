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
//! Without hecs, call the logic that the systems loop over: [`CameraRig`], [`Director::direct`], [`View::layer`],
//! [`DriftState::step`], [`Grid::recenter`], [`Interpolator`] and [`Frame::paint`].
//!
//! Lengths are in the host's world units, times in seconds and angles in radians. "Screen" means pixels of the render
//! target, from its top left. Pairs are `[x, y]`. A setting is a public field, and most have a builder: `with_` and the
//! field's name.
//!
//! | Feature | Default | It adds |
//! |---|---|---|
//! | `hecs` | on | The systems |
//! | `threads` | off | Extraction of 30,000 or more moving sprites on rayon's threads. The frame is the same. |

#[macro_use]
mod builders;

mod animation;
mod bound;
mod camera;
mod color;
mod comment;
#[cfg(feature = "hecs")]
mod debug;
mod director;
mod drift;
mod ease;
mod extract;
mod follow;
mod frame;
mod geometry;
mod interpolate;
mod isometric;
mod key;
mod layer;
mod mosaic;
mod parallax;
#[cfg(feature = "hecs")]
mod pick;
mod pixel;
mod rig;
#[cfg(feature = "hecs")]
mod schedule;
mod shake;
mod sprite;
mod stage;
#[cfg(feature = "hecs")]
mod still;
mod texture;
mod tiles;
mod transform;
mod view;
mod wrap;
mod zoom;

pub use animation::{Animation, Playback};
pub use bound::Bounds;
pub use camera::{Camera, Scaling};
pub use color::{Color, ParseColorError};
pub use comment::{
    Comment, CommentDisplay, CommentLayout, CommentMode, CommentSettings, CommentTally, Fate, Flight, MediaClock,
    Overflow, PlacedComment, lay_out_comments,
};
pub use director::{Director, Shot};
pub use drift::{CameraZone, Drift, DriftState};
pub use extract::Painter;
pub use follow::{Attractor, Attractors, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, Rail};
pub use frame::{Blend, Draw, Filter, Frame, Quad, Viewport};
pub use geometry::{Matrix, Rect, ShapeError};
pub use interpolate::Interpolator;
pub use isometric::Isometric;
pub use key::Key;
pub use layer::{Layer, LayerError, LayerId, Layers};
pub use mosaic::Mosaic;
pub use parallax::{LayerCopy, LayerView, Parallax, Repeat};
pub use pixel::PixelSnap;
pub use rig::{Behavior, CameraRig};
pub use shake::{Impulse, Shake};
pub use sprite::{Look, Sprite};
pub use stage::Stage;
pub use texture::{Image, ImageError, Texture, TextureId, TextureRegion, Textures};
pub use tiles::{Tile, TileLayout, TileMap};
pub use transform::{ReadTransform, Scalar, Transform, WriteTransform};
pub use view::View;
pub use wrap::{Grid, WorldWrap};
pub use zoom::Zoom;

#[cfg(feature = "hecs")]
pub use {
    comment::system::OnDisplay,
    debug::{DebugFigure, DebugKind, DebugOutline, DebugShape, debug_shapes},
    extract::system::{extract, seen_at},
    hecs,
    interpolate::system::Uninterpolated,
    parallax::content::repeat_content,
    pick::pick,
    rig::{
        presets,
        system::{Grounded, Target, warp},
    },
    schedule::{present, tick, update},
    still::Still,
    wrap::system::{Attached, GridCell, Jump, Recycled, Reports, Wraps},
};

/// The parts of [`tick`] and [`present`], for a host that wants only some.
#[cfg(feature = "hecs")]
pub mod systems {
    pub use crate::{
        comment::system::comments,
        drift::system::drift,
        interpolate::system::record_poses,
        rig::system::{bound, direct, follow},
        still::index_still,
        wrap::system::wrap,
    };
}
