//! Reads scenes, Tiled and LDtk maps, layered art and comment files, writes ASS subtitles, and
//! [exports](export) scenes and clips.
//!
//! | File | Into plain data, for any ECS or none | Into a hecs world, with the default feature `hecs` |
//! |---|---|---|
//! | Scene | [`read_scene`] | The player crate's `load_scene`, which can also play the scene |
//! | Map | [`read_map`] | `load_map` |
//! | One level of a world | [`LevelSet::read`] | `LevelSet::load` |
//! | The levels near a camera | [`Streamer<MapData>`] | `Streamer<Map>` |
//! | Layered art | [`read_art`], which gives a scene's text | |
//! | A picture and its depth map | [`cut_by_depth`], which does too | |
//! | A colour table | [`load_color_table`] | |
//! | Comments and chat | [`load_comments`]; [`EmoteFolder`] | |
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
