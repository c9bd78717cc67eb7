//! Reads scenes, Tiled and LDtk maps and comment files, and writes ASS subtitles.
//!
//! ```
//! use multiplane_core::{hecs::World, *};
//!
//! let text = "version = 1\n[[sprite]]\nname = 'hero'\ncolor = '#fff'\nsize = [8, 8]\nvelocity = [30, 0]";
//! let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
//! let (mut world, mut stage) = (World::new(), Stage::new([1280, 720]));
//! let mut scene = multiplane_formats::load_scene("level.toml", &files, &mut world, &mut stage)?;
//!
//! scene.advance(&mut world, &mut stage, 2.0);
//! assert_eq!(world.get::<&Transform>(scene.find("hero").unwrap()).unwrap().position, [60.0, 0.0]);
//! # Ok::<(), multiplane_formats::Problem>(())
//! ```

mod aseprite;
mod comments;
mod compression;
mod encoding;
mod fault;
mod files;
mod images;
mod kind;
mod map;
mod problem;
mod scene;
mod spawner;

pub use comments::{
    AssSpan, AssWriter, CommentFile, CommentFilter, CommentRecord, PatternError, load_comment_stream, load_comments,
};
pub use encoding::LineDecoder;
pub use files::{Disk, Files};
pub use kind::FileKind;
pub use map::{Level, Map, MapObject, MapOptions, ObjectShape, Properties, Property, load_map};
pub use problem::Problem;
pub use scene::{Scene, load_scene};
