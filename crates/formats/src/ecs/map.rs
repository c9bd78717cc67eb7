//! Spawns a map.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use multiplane_core::{
    Bounds, Camera, Color, Key, LayerId, Rail, Rect, Scaling, Stage, Transform, Zones,
    hecs::{Component, Entity, Ref, World},
};

use super::spawner::Spawner;
use crate::{
    Files, LayerKind, LevelData, LevelSet, MapData, MapLayer, MapObject, MapOptions, Neighbor, Problem, Properties,
    PropertyDetails,
    additions::Additions,
    map::{bounds, direction},
    read_map,
};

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
    /// The levels of an LDtk project or a Tiled world.
    pub levels: Vec<Level>,
    /// A lone Tiled map's own.
    pub properties: Properties,
    /// Those of a lone Tiled map's tiles, by `Tile::id`, with a tile's class under `"class"`. [`MapLayer::tile_data`]
    /// serves every kind of map.
    pub tile_properties: BTreeMap<u32, Properties>,
    /// What was odd in the files, or was damaged and left out.
    pub warnings: Vec<Problem>,
    /// Its layers as its editor knows them, back to front in each level.
    pub editor_layers: Vec<MapLayer>,
    /// The types and references among its properties.
    pub details: PropertyDetails,
    /// Every file that it named, found or not. Watch these for live reloading.
    pub files: Vec<PathBuf>,
    additions: Additions,
    /// False if the host had chosen the stage's colour.
    may_color_stage: bool,
}

/// One level of an LDtk project, or one map of a Tiled world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// LDtk's identifier, or the name of a Tiled map's file without its extension.
    pub name: String,
    /// Where it is in the world.
    pub rect: Rect,
    /// Its fields, or a Tiled map's properties.
    pub properties: Properties,
    /// For each IntGrid layer, by its identifier, the entity whose `TileMap` has the layer's values as tile ids.
    pub int_grids: BTreeMap<String, Entity>,
    /// LDtk's iid, or the path of a Tiled map as its world gives it. Objects and neighbours name it by this.
    pub id: String,
    /// Its floor, where LDtk's levels lie over one another.
    pub depth: i64,
    /// The levels that LDtk says it touches.
    pub neighbors: Vec<Neighbor>,
    /// The types and references among its properties.
    pub details: PropertyDetails,
}

/// Reads a Tiled map or world, or an LDtk project, into a world and a stage. After an error, both are as they were.
///
/// It adds layers and images to the stage. The map's colour replaces the stage's default black background, unless a
/// camera shows that as a letterbox. A damaged part of the map is left out, and named in [`Map::warnings`].
///
/// Its entities have core's own [`Transform`], and one pixel of the map is one world unit.
pub fn load_map(
    path: impl AsRef<Path>,
    files: &dyn Files,
    options: MapOptions,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Map, Problem> {
    load_map_as::<Transform>(path, files, options, world, stage)
}

/// As [`load_map`], with your own transform `T` in place of core's.
///
/// ```
/// use multiplane_core::{hecs::World, *};
/// use multiplane_formats::*;
///
/// struct Body { position: [f32; 2], angle: f32 }
///
/// impl From<Transform> for Body {
///     fn from(Transform { position, rotation, .. }: Transform) -> Self {
///         Self { position: position.map(|side| side as f32), angle: rotation as f32 }
///     }
/// }
///
/// let text = r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
///     <objectgroup><object id="1" name="start" x="40" y="96" rotation="90"><point/></object></objectgroup></map>"#;
/// let files = |_: &std::path::Path| Ok(text.as_bytes().to_vec()); // or `Disk`
/// let (mut world, mut stage) = (World::new(), Stage::new([1280, 720]));
/// let map = load_map_as::<Body>("level.tmx", &files, MapOptions::default(), &mut world, &mut stage)?;
///
/// let (start, _) = map.objects(&world).find(|(_, object)| object.name == "start").unwrap();
/// let body = world.get::<&Body>(start)?;
/// assert_eq!((body.position, body.angle.to_degrees()), ([40.0, 96.0], 90.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn load_map_as<T: Component + From<Transform>>(
    path: impl AsRef<Path>,
    files: &dyn Files,
    options: MapOptions,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Map, Problem> {
    Ok(spawn_alone::<T>(read_map(path, files, options, stage)?, world, stage))
}

impl LevelSet {
    /// As [`load_map_as`], for the level with this index alone, at its place in the world.
    pub fn load<T: Component + From<Transform>>(
        &self,
        level: usize,
        files: &dyn Files,
        world: &mut World,
        stage: &mut Stage,
    ) -> Result<Map, Problem> {
        Ok(spawn_alone::<T>(self.read(level, files, stage)?, world, stage))
    }
}

fn spawn_alone<T: Component + From<Transform>>(data: MapData, world: &mut World, stage: &mut Stage) -> Map {
    let has_letterbox = |camera: &Camera| matches!(camera.scaling, Scaling::Integer(_));
    let is_default = stage.background == Color::BLACK;
    let is_of_a_map = world.query_mut::<&Backdrop>().into_iter().any(|other| other.0 == stage.background);
    let may_color_stage = (is_default || is_of_a_map) && !world.query_mut::<&Camera>().into_iter().any(has_letterbox);
    if may_color_stage && is_default {
        stage.background = data.background.unwrap_or(Color::BLACK);
    }
    let map = Map { may_color_stage, ..spawn_with_zones::<T>(data, world) };
    if let (true, Some(color), Some(&first)) = (may_color_stage, map.background, map.entities.first()) {
        let _ = world.insert_one(first, Backdrop(color));
    }
    map
}

/// Only a scene has shots with names, so here a zone picks none.
pub(super) fn spawn_with_zones<T: Component + From<Transform>>(data: MapData, world: &mut World) -> Map {
    let count = data.items.len();
    let mut map = spawn(data, &mut Spawner::new::<T>(world, count));
    let (mut zones, mut warnings) = (Vec::new(), Vec::new());
    for (entity, object) in map.objects(world) {
        match direction::zone_of(&object, entity.into(), &map.file, &|_| Ok(None)) {
            Some(Ok(zone)) => zones.push(zone),
            Some(Err(problem)) => warnings.push(problem),
            None => {}
        }
    }
    map.warnings.extend(warnings.into_iter().take(100));
    map.entities.extend((!zones.is_empty()).then(|| world.spawn((Zones::new(zones),))));
    map
}

/// A map's colour, on its first entity. The stage takes it when the map that it has its colour from is unloaded.
struct Backdrop(Color);

/// Its items must be the spawner's first.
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

    for layer in data.editor_layers.iter().filter(|layer| matches!(layer.kind, LayerKind::Tiles | LayerKind::IntGrid)) {
        for index in layer.items.clone() {
            spawner.insert(Key(index as u64), layer.clone());
        }
    }

    let level = |LevelData { name, rect, properties, int_grids, id, depth, neighbors, details }| {
        let int_grids = int_grids.into_iter().map(|(layer, index)| (layer, entities[index])).collect();
        Level { name, rect, properties, int_grids, id, depth, neighbors, details }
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
        editor_layers: data.editor_layers,
        details: data.details,
        files: data.files,
        additions: data.additions,
        may_color_stage: false,
    }
}

/// What the host has despawned already is passed over.
pub(super) fn despawn(entities: &[Entity], world: &mut World) {
    for &entity in entities {
        let _ = world.despawn(entity);
    }
}

impl Map {
    /// Despawns its [`entities`](Self::entities), and takes its layers, its images and its colour off the stage.
    ///
    /// Add to the end of that list what should go with the map.
    pub fn unload(self, world: &mut World, stage: &mut Stage) {
        despawn(&self.entities, world);
        self.additions.remove_from(stage);
        if self.may_color_stage && self.background == Some(stage.background) {
            stage.background = world.query_mut::<&Backdrop>().into_iter().next().map_or(Color::BLACK, |next| next.0);
        }
    }

    /// Its objects, in the file's order.
    pub fn objects<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Entity, Ref<'a, MapObject>)> {
        self.entities.iter().filter_map(|&entity| Some((entity, world.get::<&MapObject>(entity).ok()?)))
    }

    /// Bounds for a camera: the shape whose name or class is `camera_bounds`, or else the levels as rooms, or else its extent.
    pub fn camera_bounds(&self, world: &World) -> Bounds {
        let levels = self.levels.iter().map(|level| level.rect);
        self.bounds_named(world, bounds::CAMERA_BOUNDS).unwrap_or_else(|_| bounds::of_whole_map(levels, self.extent))
    }

    /// A rail from the line or the polygon with this name or class.
    pub fn rail_named(&self, world: &World, name: &str) -> Result<Rail, Problem> {
        direction::rail_named(|| self.objects(world).map(|(_, object)| object), name, &self.file)
    }

    /// Bounds from the rectangle or polygon with this name or class. Several rectangles are rooms.
    pub fn bounds_named(&self, world: &World, name: &str) -> Result<Bounds, Problem> {
        bounds::of_objects(|| self.objects(world).map(|(_, object)| object), name, &self.file)
    }
}
