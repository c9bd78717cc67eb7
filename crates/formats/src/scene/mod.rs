//! Parses a scene file into plain data. `docs/scene-file.md` is its reference.

pub(crate) mod behaviors;
mod camera;
mod comments;
pub(crate) mod control;
mod direction;
pub(crate) mod event;
mod grid;
pub(crate) mod isometric;
mod layer;
mod layered;
mod material;
pub(crate) mod motion;
pub(crate) mod placement;
mod reader;
mod sheet;
pub(crate) mod sprite;
mod syntax;
mod value;
mod zone;

use std::path::Path;

use multiplane_core::{Key, LayerId, Rect, Stage, Zones};

pub use self::{
    camera::CameraData,
    comments::{CommentFeed, DisplayData},
    grid::GridData,
};
use self::{event::Event, isometric::WalkableGrid, reader::Reader, sprite::SpriteDefinition};
use crate::{Files, Item, MapData, Problem, additions::Additions};

/// What a scene file holds. See [`read_scene`].
///
/// Its parts refer to each other by [`Key`]. The map's items, the sprites and the cameras each have their own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneData {
    /// A line that says what it shows.
    pub caption: Option<String>,
    /// The map that it includes. Its warnings are among the scene's.
    pub map: Option<MapData>,
    /// Its named sprites, in the file's order.
    pub names: Vec<(String, Key)>,
    /// Its cameras in the file's order, each followed by its shots. There is at least one.
    pub cameras: Vec<CameraData>,
    /// Its map's camera zones, with their items' keys, and then its own.
    pub zones: Zones,
    /// For each of its own zones, its name and its key if it has a name.
    pub(crate) zone_names: Vec<Option<(String, Key)>>,
    /// Its recycled grids.
    pub grids: Vec<GridData>,
    /// Its comment displays.
    pub displays: Vec<DisplayData>,
    /// What was odd in the files, but did not stop them loading.
    pub warnings: Vec<Problem>,
    pub(crate) sprites: Vec<SpriteDefinition>,
    pub(crate) events: Vec<Event>,
    pub(crate) walkable: Option<WalkableGrid>,
    /// How many keys have been given out. They count from 0 through the map's items, each grid and its cells, the
    /// sprites, the cameras, the displays and the zones. A scatter's first key is its default seed, so this order must not change.
    pub(crate) key_count: usize,
    pub(crate) additions: Additions,
}

impl SceneData {
    /// Takes its layers and images off the stage, with those of its map.
    ///
    /// The settings that it gave the stage and the standard layers stay, since what remains may rely on them.
    pub fn unload(self, stage: &mut Stage) {
        self.additions.remove_from(stage);
    }

    /// Every copy of every sprite, in the file's order. The map's items are not among them.
    ///
    /// They are computed as they are asked for, so a scatter of a million takes no memory here.
    pub fn sprites(&self) -> impl Iterator<Item = Item> {
        self.sprites.iter().flat_map(|sprite| sprite.copies(&self.grids))
    }

    /// The sprites in the cells of `grids[index]`, where those cells are now.
    ///
    /// When `Grid::recenter` has moved that grid, these replace the sprites that have the same keys.
    pub fn sprites_in_grid(&self, index: usize) -> impl Iterator<Item = Item> {
        let in_grid = self.sprites.iter().filter(move |sprite| sprite.grid == Some(index));
        in_grid.flat_map(|sprite| sprite.copies(&self.grids))
    }
}

/// Reads a scene file into plain data, for any ECS or none. With hecs, `load_scene` also spawns it.
///
/// It applies the scene's settings to the stage and adds its layers and images. After an error the stage is unchanged.
///
/// The data is the scene at its start. The keys that script it (`velocity`, `path`, `control`, `moving`, `faces`,
/// `on_landing` and `[[event]]`) are checked, but only `load_scene` plays them.
pub fn read_scene(path: impl AsRef<Path>, files: &dyn Files, stage: &mut Stage) -> Result<SceneData, Problem> {
    read_among(path.as_ref(), files, stage, &|_, _| None)
}

/// Gives the box around what the host has on a layer already, which counts toward `repeat = "auto"`.
pub(crate) type ExistingContent<'a> = &'a dyn Fn(&mut Stage, LayerId) -> Option<Rect>;

/// As [`read_scene`], for a host whose layers may have content already.
pub(crate) fn read_among(
    path: &Path,
    files: &dyn Files,
    stage: &mut Stage,
    existing: ExistingContent<'_>,
) -> Result<SceneData, Problem> {
    let mut reader = Reader::new(path, files, stage.clone());
    reader.read(existing)?;
    *stage = reader.stage;
    let (layers, images) = (reader.layers_by_name.into_values(), reader.images.table().values().copied());
    let (images, materials) =
        (images.chain(reader.layered.images()).collect(), reader.materials_by_name.into_values().collect());
    reader.scene.additions = Additions { layers: layers.collect(), images, materials };
    Ok(reader.scene)
}
