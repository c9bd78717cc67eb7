//! Camera follow, bounds, parallax, wrapping, light, weather and scrolling comments for 2D games. This crate is the
//! engine alone: it opens no window, reads no file and draws nothing.
//!
//! The host, which is the program that uses this crate, keeps one [`Stage`]. The stage holds the layers, the images,
//! the screen's size and the clock. For each picture on the display, the engine fills a [`Frame`]: a list of what to
//! draw, for any renderer.
//!
//! With the hecs entity-component system (ECS), spawn sprites and a camera, and then call two systems on every frame:
//!
//! ```
//! # #[cfg(feature = "hecs")] {
//! use multiplane_core::{hecs::World, *};
//!
//! let mut world = World::new();
//! let mut stage = Stage::new([1280, 720]);
//! let mut frame = Frame::default();
//! let hero = world.spawn((Transform::at([900.0, 0.0]), Sprite::solid(Color::WHITE, [32.0, 48.0])));
//! world.spawn((Camera::default(), Follow::eased(0.28), Target(hero)));
//!
//! // On every frame, after your game has moved its entities:
//! update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
//! extract::<Transform>(&world, &stage, &mut frame);
//! assert_eq!(frame.quad_count(), 1);
//! # }
//! ```
//!
//! With another ECS or none, call the plain structs that the systems are built on:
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
//! # Items by task
//!
//! | To | With hecs | With another ECS, or none |
//! |---|---|---|
//! | Move a camera | [`Camera`] with [`Target`], [`Follow`], [`Bounds`] and [`Shake`]; [`presets`] | [`CameraRig`], with [`Behaviors`] or any single behaviour |
//! | Change the camera in some places | [`Zones`], [`Zoning`] | [`CameraRig::among`] |
//! | Blend between shots | [`Director`], [`Shot`] | [`Director::prepare_shot`] before each shot's step, then [`Director::direct`], then the camera's own step |
//! | Split the screen | [`Split`] | [`Split::locate`], [`Split::divide`] |
//! | Interpolate between fixed steps | [`tick`], [`present`] | An [`Interpolator`] for each body |
//! | Wrap the world | [`Wraps`] on a position that must stay inside the world | [`Stage::wrap_on`], [`WorldWrap`] |
//! | Cover an endless plane with a few cells | A [`Grid`] with a [`Target`], a [`GridCell`] on each cell, and [`Attached`] on what moves with a cell | [`Grid::recenter`] |
//! | Teleport | [`warp`] | [`Camera::warp`], [`Group::warp_member`] |
//! | Let props drift | [`Drift`] | A [`DriftState`] for each prop and camera |
//! | Fill a frame | [`extract()`] | [`Frame::begin`], then [`Frame::paint`] for each camera with a [`SpriteRef`] for each sprite, and last [`Frame::paint_transitions`] |
//! | Skip still sprites that are out of view | [`Still`] | [`StillIndex`], [`Painter::stills`] |
//! | Attach or flash a sprite | [`Parent`], [`Flash`] | [`SpriteRef::with_parent`], [`SpriteRef::with_flash`] |
//! | Add light, weather and floors | [`Light`], [`Weather`], [`Emitter`], [`Floor`] | The methods of [`Painter`] with those names |
//! | Show comments | [`CommentDisplay`] | The same type, the text crate's `Typesetter::update_comment`, and [`Frame::paint_comments`] |
//! | Find a sprite on the screen | [`pick()`], [`seen_at`] | [`Stage::pick`], [`SpriteRef::seen_at`] |
//! | Outline zones and bounds | [`Stage::debug_overlay`], [`debug_shapes`] | [`Gizmos`], [`Painter::debug_shapes`] |
//! | Save a camera | `save_camera`, `restore_camera` | `SavedCamera` |
//!
//! [`Layer`], [`Sprite`], [`TileMap`], [`Textures`] and [`Pace`] work alike in both cases. The [`frame`] module
//! explains how to write a renderer.
//!
//! # Conventions
//!
//! Lengths are in the host's world units, times in seconds and angles in radians. "Screen" means pixels of the render
//! target, from its top left. Pairs are `[x, y]`. A setting is a public field, and most settings have a builder:
//! `with_` and the field's name.
//!
//! A position that you pass in can be any pair of `f32` or `f64`: an array, a tuple, or a vector of any version of glam
//! or mint. [`ConvertPoint`] turns a position back into such a vector.
//!
//! # Features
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
