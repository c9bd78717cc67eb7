//! Camera follow, bounds, parallax, wrapping and scrolling comments for 2D games.
//!
//! The host, which is the game or program that uses this crate, keeps one [`Stage`]. The stage holds the layers, the
//! images and the screen's size. Data flows in one direction on each frame:
//!
//! ```text
//! host moves things -> wrap -> follow -> bound -> parallax -> extract -> Frame -> any renderer
//! ```
//!
//! With hecs, call `update` and then `extract`. With a fixed physics step, call `tick` after each step and `present`
//! once per displayed frame, instead of `update`. With another ECS or none, call the plain structs that the systems are
//! built on:
//!
//! ```
//! use multiplane_core::*;
//!
//! let stage = Stage::new([1280, 720]);
//! let mut frame = Frame::default();
//! let mut camera = Camera::default();
//! let mut follow = Follow::eased(0.28);
//! let hero = Transform::at([900.0, 0.0]);
//!
//! CameraRig::new(&mut camera).with(&mut follow).step(Some(hero.position), &stage, 1.0 / 60.0);
//! frame.begin(&stage);
//! frame.paint(&stage, &camera, |painter| painter.sprite(1, &hero, &Sprite::solid(Color::WHITE, [32.0, 48.0])));
//! assert_eq!((camera.position, frame.quad_count()), ([900.0, 0.0], 1));
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Move a camera | [`CameraRig`], with [`Behaviors`] or any of them alone |
//! | Blend between shots | [`Director`] |
//! | Smooth between fixed steps | [`Interpolator`] |
//! | Drift, wrap and recycle scenery | [`DriftState`], [`WorldWrap`], [`Grid`] |
//! | Fill a frame | [`Frame::paint`], with a [`StillIndex`] for what does not move |
//! | Find what is under the cursor | [`Stage::pick`] |
//! | Show zones and bounds | [`Gizmos`] |
//!
//! The crate root exports the names that most games need. The modules hold the rest, such as the parts of a [`frame`]
//! for a renderer of your own.
//!
//! Lengths are in the host's world units, times in seconds and angles in radians. "Screen" means pixels of the render
//! target, from its top left. Pairs are `[x, y]`. A setting is a public field, and most have a builder: `with_` and the
//! field's name.
//!
//! | Feature | Default | What the feature adds |
//! |---|---|---|
//! | `hecs` | on | The systems |
//! | `serde` | off | `Serialize` and `Deserialize` for settings, and `SavedCamera` for a camera in a saved game |
//! | `threads` | off | Extraction of 30,000 or more moving sprites on rayon's threads. The frame is the same. |

#![cfg_attr(docsrs, feature(doc_cfg))]
// Some internal items are used only by the hecs systems, so they are dead code without the `hecs` feature.
#![cfg_attr(not(feature = "hecs"), allow(dead_code, unused_imports))]

#[macro_use]
mod builders;

// The modules are listed in dependency order: a module imports only from the modules above it.
pub mod math;

pub mod frame;

pub mod scene;

mod stage;

mod camera;

pub mod parallax;

pub mod comment;

mod extract;

pub mod gizmo;

mod pick;

#[cfg(feature = "hecs")]
mod ecs;

#[cfg(feature = "hecs")]
pub use self::ecs::*;
pub use self::{
    camera::*,
    comment::{ChatBox, Comment, CommentDisplay, CommentKind, CommentMode, CommentSettings, Overflow, PlacedComment},
    extract::*,
    frame::{Blend, Color, Draw, Filter, Frame, Key, LayerId, Material, MaterialId, Mipmaps, Quad, TextureId},
    gizmo::Gizmos,
    math::{ConvertPoint, Curve, Rect, to_point},
    parallax::{CameraZone, Drift, DriftState, Grid, LayerView},
    scene::{
        Animation, Appearance, ColorTable, ColorTableId, Day, Depth, Emitter, Flash, Floor, Fog, Grade, Image,
        ImageError, Interpolator, Isometric, Layer, LayerError, LayerMask, Layers, Light, Look, LoopSpan, Mosaic,
        Occluder, Parallax, ParticleShape, ParticleStyle, Playback, ReadTransform, Repeat, Sprite, Stops, Textures,
        Tile, TileLayout, TileMap, TileSource, Transform, Transition, TransitionShape, Water, Weather, WorldWrap,
        WriteTransform,
    },
    stage::{Pace, RealTime, Stage},
};
