//! Spawns a map.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use multiplane_core::{
    Bounds, Camera, Color, LayerId, Rect, Scaling, Stage,
    hecs::{Entity, Ref, World},
};

use super::spawner::Spawner;
use crate::{Files, LevelData, MapData, MapObject, MapOptions, Problem, Properties, map::bounds, read_map};

/// What a map file spawned.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Map {
    /// The file that it was read from.
    pub file: PathBuf,
    /// All its entities. Each object is one, with a [`MapObject`]. A Tiled tile layer is one, with a `TileMap`. An LDtk
    /// layer has several in each level, since its tiles can be stacked; [`Level::int_grids`] has those with its values.
    pub entities: Vec<Entity>,
    /// The layers that it added, back to front, behind the standard ones.
    pub layers: Vec<LayerId>,
    /// The box around it, as its editor shows it.
    pub extent: Rect,
    /// The size of a cell.
    pub tile_size: [f64; 2],
    /// The colour that its editor shows behind it. Give it to a camera's `background`, or to the stage's.
    pub background: Option<Color>,
    /// An LDtk project's levels.
    pub levels: Vec<Level>,
    /// A Tiled map's own.
    pub properties: Properties,
    /// Those of a Tiled map's tiles, by `Tile::id`. A tile's class is under `"class"`.
    pub tile_properties: BTreeMap<u32, Properties>,
    /// What was odd in the files, or was damaged and left out.
    pub warnings: Vec<Problem>,
}

/// One level of an LDtk project.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Its identifier.
    pub name: String,
    /// Where it is in the world.
    pub rect: Rect,
    /// Its fields.
    pub properties: Properties,
    /// For each IntGrid layer, by its identifier, the entity whose `TileMap` has the layer's values as tile ids.
    pub int_grids: BTreeMap<String, Entity>,
}

/// Reads a Tiled or LDtk file into a world and a stage. After an error, both are as they were.
///
/// It adds layers and images to the stage. The map's colour replaces the stage's default black background, unless a
/// camera shows that as a letterbox. A damaged part of the map is left out, and named in [`Map::warnings`].
///
/// Its entities have core's own `Transform`, and one pixel of the map is one world unit. A game with a transform of its
/// own swaps them:
///
/// ```
/// use multiplane_core::{hecs::World, *};
/// use multiplane_formats::*;
///
/// struct Body([f32; 2]);
///
/// let text = r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
///     <objectgroup><object id="1" name="start" x="40" y="96"><point/></object></objectgroup></map>"#;
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let (mut world, mut stage) = (World::new(), Stage::new([1280, 720]));
/// let map = load_map("level.tmx", &files, MapOptions::default(), &mut world, &mut stage)?;
/// for &entity in &map.entities {
///     if let Ok(Transform { position, .. }) = world.remove_one::<Transform>(entity) {
///         world.insert_one(entity, Body(position.map(|side| side as f32)))?;
///     }
/// }
///
/// let (start, _) = map.objects(&world).find(|(_, object)| object.name == "start").unwrap();
/// assert_eq!(world.get::<&Body>(start)?.0, [40.0, 96.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load_map(
    path: impl AsRef<Path>,
    files: &dyn Files,
    options: MapOptions,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Map, Problem> {
    let data = read_map(path, files, options, stage)?;
    let has_letterbox = |camera: &Camera| matches!(camera.scaling, Scaling::Integer(_));
    if stage.background == Color::BLACK && !world.query_mut::<&Camera>().into_iter().any(has_letterbox) {
        stage.background = data.background.unwrap_or(Color::BLACK);
    }
    Ok(spawn(data, &mut Spawner::new(world)))
}

pub(super) fn spawn(data: MapData, spawner: &mut Spawner<'_>) -> Map {
    // Items are taken from the end of the reversed list, so that the list can shrink as the world grows.
    const SHRINK_EVERY: usize = 1 << 15;
    let mut items = data.items;
    let mut entities = Vec::with_capacity(items.len());
    items.reverse();
    while let Some(item) = items.pop() {
        spawner.add_item(item);
        entities.push(spawner.spawn());
        if items.len().is_multiple_of(SHRINK_EVERY) {
            items.shrink_to_fit();
        }
    }

    let level = |LevelData { name, rect, properties, int_grids }| {
        let int_grids = int_grids.into_iter().map(|(layer, index)| (layer, entities[index])).collect();
        Level { name, rect, properties, int_grids }
    };
    Map {
        levels: data.levels.into_iter().map(level).collect(),
        entities,
        file: data.file,
        layers: data.layers,
        extent: data.extent,
        tile_size: data.tile_size,
        background: data.background,
        properties: data.properties,
        tile_properties: data.tile_properties,
        warnings: data.warnings,
    }
}

impl Map {
    /// Its objects, in the file's order.
    pub fn objects<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Entity, Ref<'a, MapObject>)> {
        self.entities.iter().filter_map(|&entity| Some((entity, world.get::<&MapObject>(entity).ok()?)))
    }

    /// Bounds for a camera: the shape whose name or class is `camera_bounds`, or else the levels as rooms, or else its extent.
    pub fn camera_bounds(&self, world: &World) -> Bounds {
        let levels = self.levels.iter().map(|level| level.rect);
        self.bounds_named(world, bounds::CAMERA_BOUNDS).unwrap_or_else(|_| bounds::of_whole_map(levels, self.extent))
    }

    /// Bounds from the rectangle or polygon with this name or class. Several rectangles are rooms.
    pub fn bounds_named(&self, world: &World, name: &str) -> Result<Bounds, Problem> {
        bounds::of_objects(|| self.objects(world).map(|(_, object)| object), name, &self.file)
    }
}
