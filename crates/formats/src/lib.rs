//! Reads the files that a 2D game is made of: images, sprite sheets, Tiled and LDtk maps, scenes, layered art and
//! comments.
//!
//! A reader takes a path and a source of [`Files`], which is usually [`Disk`]. The reader adds the file's images and
//! layers to your stage, and returns the rest as plain data. An error is a [`Problem`], which says what is wrong and
//! where.
//!
//! ```
//! use multiplane_core::Stage;
//!
//! let text = "version = 1\n[[sprite]]\ncolor = '#fff'\nsize = [8, 8]\npositions = [[0, 0], [30, 0]]";
//! let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
//! let scene = multiplane_formats::read_scene("level.toml", &files, &mut Stage::new([1280, 720]))?;
//!
//! let positions: Vec<_> = scene.sprites().map(|item| item.transform.position).collect();
//! assert_eq!(positions, [[0.0, 0.0], [30.0, 0.0]]);
//! # Ok::<(), multiplane_formats::Problem>(())
//! ```
//!
//! # Items by task
//!
//! | To | Use |
//! |---|---|
//! | Load an image or a sprite sheet | [`load_image`], [`load_sheet`] |
//! | Load a map | [`load_map`] into a hecs world, or [`read_map`] into plain data |
//! | Read what the map's editor saved | [`MapLayer`], [`MapObject`], [`TileData`], [`Level`] |
//! | Give a map to a physics engine | [`solid_outline`] |
//! | Load one level of a world | [`LevelSet`] |
//! | Keep the levels near a camera loaded | [`Streamer`] |
//! | Fetch a map's files before loading | [`needed_files`] |
//! | Read a scene | [`read_scene`]. To play the scene in a hecs world, use the player crate's `load_scene`. |
//! | Turn layered art, or a picture with a depth map, into a scene's text | [`read_art`], [`cut_by_depth`] |
//! | Load a colour table | [`load_color_table`] |
//! | Read comments and stream chat | [`load_comments`], [`EmoteFolder`] |
//! | Write a GIF or a web page | [`export`] |
//!
//! Everything that spawns entities needs the default feature `hecs`.

#![cfg_attr(docsrs, feature(doc_cfg))]

mod additions;
mod art;
mod aseprite;
mod blend;
mod color_table;
mod comments;
mod compression;
#[cfg(feature = "hecs")]
mod ecs;
mod encoding;
pub mod export;
mod files;
mod images;
mod json;
mod kind;
mod map;
mod problem;
mod scene;
mod sheet;
mod sniff;
mod texel_budget;

pub use art::{Art, CameraMove, DepthMap, TurningPoint, cut_by_depth, read_art};
pub use color_table::load_color_table;
pub use comments::*;
#[cfg(feature = "hecs")]
pub use ecs::{Map, Spawner, load_map, load_map_as};
pub use encoding::LineDecoder;
pub use files::{Disk, Files};
pub use kind::FileKind;
pub use map::{
    Item, LayerKind, Level, LevelEvent, LevelSet, MapData, MapLayer, MapObject, MapOf, MapOptions, MapTextStyle,
    Neighbor, ObjectShape, Properties, Property, PropertyDetails, Streamer, TileData, needed_files, read_map,
    solid_outline,
};
pub use problem::Problem;
pub use scene::*;
pub use sheet::{Sheet, SheetFrame, Slice, SliceKey, load_image, load_sheet};
