//! The plain data that a scene file is read into. Nothing in this folder reads TOML or plays a scene.

mod camera;
mod comments;
mod event;
mod grid;
mod motion;
mod space;
mod sprite;

use std::ops::Range;

use multiplane_core::{Floor, Key, Stage, Zones};

pub use self::{camera::*, comments::*, event::*, grid::*, motion::*, space::*, sprite::*};
use crate::{Item, MapData, Problem, additions::Additions};

/// Everything that a scene file holds, as plain data. See [`read_scene`](crate::read_scene).
///
/// The parts of a scene refer to each other by [`Key`]. Each map item, grid, grid cell, sprite copy, camera, comment
/// display, zone, floor, weather, emitter and light has its own key.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SceneData {
    /// One line that describes the scene.
    pub caption: Option<String>,
    /// The map that the scene includes. The map's warnings have been moved to [`warnings`](Self::warnings).
    pub map: Option<MapData>,
    /// The `[[sprite]]` tables in the file's order, with their motion and controls. [`sprites`](Self::sprites) expands
    /// the tables into their copies.
    pub sprite_tables: Vec<SpriteData>,
    /// The name and the key of each named sprite, in the file's order.
    pub names: Vec<(String, Key)>,
    /// The cameras in the file's order, each followed by its shots. There is at least one camera.
    pub cameras: Vec<CameraData>,
    /// The camera zones: first the map's, which have the keys of their map items, and then the scene's own.
    pub zones: Zones,
    /// The name and the key of each named `[[zone]]`.
    pub zone_names: Vec<(String, Key)>,
    /// The `[[grid]]` tables: grids whose cells are recycled to stay around a target.
    pub grids: Vec<GridData>,
    /// The floors, each with its key.
    pub floors: Vec<(Key, Floor)>,
    /// The weather.
    pub weather: Vec<WeatherData>,
    /// The emitters.
    pub emitters: Vec<EmitterData>,
    /// The lights.
    pub lights: Vec<LightData>,
    /// The comment displays.
    pub displays: Vec<DisplayData>,
    /// The timed events. Events that are due at the same time fire in this order.
    pub events: Vec<SceneEvent>,
    /// The `[isometric]` grid, with the cells that controlled sprites must walk around.
    pub walkable: Option<WalkableGrid>,
    /// Problems in the files that did not stop the scene from loading.
    pub warnings: Vec<Problem>,
    /// The number of keys. Keys count up from 0 through the map's items, each grid and its cells, the sprites, the
    /// cameras, the displays, the zones, the floors, the weather, the emitters and the lights.
    // A scatter's default seed is its first key, so a change to this order would change stored scenes.
    pub key_count: usize,
    /// The keys that each `[[sprite]]`, `[[zone]]`, `[[floor]]`, `[[weather]]` and `[[light]]` table made, with the
    /// table's name, in the file's order. An editor finds its way between the text and the scene by this list.
    pub table_keys: Vec<(&'static str, Range<usize>)>,
    pub(super) additions: Additions,
}

impl SceneData {
    /// Removes the scene's layers, images, materials and colour tables from the stage, along with those of the scene's
    /// map.
    ///
    /// The settings that the scene gave the stage and the standard layers stay, since other content may rely on them.
    pub fn unload(self, stage: &mut Stage) {
        self.additions.remove_from(stage);
    }

    /// Every copy of every sprite, in the file's order. The map's items are not included.
    ///
    /// The copies are computed on demand, so a scatter of a million sprites takes no memory here.
    pub fn sprites(&self) -> impl Iterator<Item = Item> {
        self.sprite_tables.iter().flat_map(|sprite| sprite.copies(&self.grids))
    }

    /// The sprites in the cells of `grids[index]`, at the cells' current positions.
    ///
    /// After `Grid::recenter` has moved the grid, use these items to replace the sprites that have the same keys.
    pub fn sprites_in_grid(&self, index: usize) -> impl Iterator<Item = Item> {
        let in_grid = self.sprite_tables.iter().filter(move |sprite| sprite.grid == Some(index));
        in_grid.flat_map(|sprite| sprite.copies(&self.grids))
    }
}
