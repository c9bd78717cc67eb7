//! Parses a scene file into plain data. `docs/scene-file.md` is the format's reference.
//!
//! `data` holds the result types, `root` reads the top level, and most other files read one kind of table.

mod behaviors;
mod camera;
mod comments;
mod data;
mod direction;
mod event;
mod floor;
mod grid;
mod isometric;
mod layer;
mod layered;
mod light;
mod look;
mod material;
mod motion;
mod particles;
mod placement;
mod reader;
mod root;
mod sheet;
mod sprite;
mod syntax;
mod value;
mod zone;

use std::path::Path;

use multiplane_core::{LayerId, Rect, Stage};

pub use self::data::*;
use self::{
    reader::Reader,
    value::{Table, Value},
};
use crate::{Files, Problem, additions::Additions};

/// Reads a scene file into plain data, for any ECS or none. With hecs, the player crate's `load_scene` also spawns and
/// plays the scene.
///
/// The scene's settings, layers and images go onto the stage. After an error the stage is unchanged.
///
/// The data shows the scene at its start, and the host plays these parts of it:
///
/// | To play | Read in the [`SceneData`] |
/// |---|---|
/// | `velocity`, `path`, `control`, `moving` and `faces` | The `movement`, `control` and `animation` of each of the `sprite_tables`. The blocked cells are in `walkable`. |
/// | `[[event]]` | `events`. Each [`EventAction`] names the call that applies it. |
/// | A sequence's `every`, and `on_landing` | A camera's `sequence_period` and `landing_trauma` |
/// | Lights and shadows | `lights`, and each item's `light` and `occluder` |
/// | A scatter in a grid | `sprites_in_grid`, after the grid has moved |
///
/// ```
/// use multiplane_core::Stage;
/// use multiplane_formats::{EventAction, Movement, read_scene};
///
/// let text = "version = 1\nsprite = { name = 'hero', velocity = [30, 0] }\nevent = { time = 2, trauma = 0.5 }";
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let scene = read_scene("level.toml", &files, &mut Stage::new([1280, 720]))?;
///
/// assert_eq!(scene.sprite_tables[0].movement, Some(Movement::Velocity([30.0, 0.0])));
/// assert!(matches!(scene.events[0].actions[..], [EventAction::Trauma(0.5)]));
/// # Ok::<(), multiplane_formats::Problem>(())
/// ```
pub fn read_scene(path: impl AsRef<Path>, files: &dyn Files, stage: &mut Stage) -> Result<SceneData, Problem> {
    read_scene_among(path, files, stage, &|_, _| None)
}

/// Works like [`read_scene`], for a host that may already have content on the scene's layers.
///
/// `existing` returns the bounding box of the host's content on a layer. That box counts toward `repeat = "auto"`.
pub fn read_scene_among(
    path: impl AsRef<Path>,
    files: &dyn Files,
    stage: &mut Stage,
    existing: &dyn Fn(&mut Stage, LayerId) -> Option<Rect>,
) -> Result<SceneData, Problem> {
    let mut reader = Reader::new(path.as_ref(), files, stage.clone());
    reader.read(existing)?;
    *stage = reader.stage;
    let of_layered_files = reader.layered.images.values().map(|(image, _)| image);
    reader.scene.additions = Additions {
        layers: reader.layers_by_name.into_values().collect(),
        images: reader
            .images
            .table()
            .values()
            .chain(of_layered_files)
            .chain(reader.camera_images.values())
            .copied()
            .collect(),
        materials: reader.materials_by_name.into_values().collect(),
        color_tables: reader.color_tables.into_values().collect(),
    };
    Ok(reader.scene)
}
