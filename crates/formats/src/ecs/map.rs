//! Loads a map into a hecs world, and unloads it.

use std::path::Path;

use multiplane_core::{
    Bounds, Camera, Color, Rail, Scaling, Stage, Transform, Zones,
    hecs::{Component, Entity, Ref, World},
};

use super::Spawner;
use crate::{
    Files, LevelSet, MapData, MapObject, MapOf, MapOptions, Problem,
    map::{bounds, direction},
    read_map,
};

/// A map that has been spawned into a hecs world. See [`load_map`].
pub type Map = MapOf<Entity>;

/// Reads a Tiled map or world, or an LDtk project, into a world and a stage. An error leaves both unchanged.
///
/// The map's layers and images are added to the stage. The map's background colour replaces the stage's default black,
/// unless a camera shows that black as a letterbox. A damaged part of the map is left out, and reported in
/// [`MapOf::warnings`].
///
/// The entities have core's own [`Transform`], and one pixel of the map is one world unit.
pub fn load_map(
    path: impl AsRef<Path>,
    files: &dyn Files,
    options: MapOptions,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Map, Problem> {
    load_map_as::<Transform>(path, files, options, world, stage)
}

/// Works like [`load_map`], but gives the entities your own transform type `T` in place of core's [`Transform`].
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
/// let mut world = World::new();
/// let mut stage = Stage::new([1280, 720]);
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
    /// Loads only the level with this index, at the level's position in the world. Otherwise works like
    /// [`load_map_as`].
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
    let is_of_a_map = world.query_mut::<&MapBackground>().into_iter().any(|other| other.0 == stage.background);
    let may_color_stage = (is_default || is_of_a_map) && !world.query_mut::<&Camera>().into_iter().any(has_letterbox);
    if may_color_stage && is_default {
        stage.background = data.background.unwrap_or(Color::BLACK);
    }
    let map = Map { may_color_stage, ..spawn_with_zones::<T>(data, world) };
    if may_color_stage
        && let Some(color) = map.background
        && let Some(&first) = map.entities.first()
    {
        let _ = world.insert_one(first, MapBackground(color));
    }
    map
}

/// Spawns a map and its camera zones. A zone's `shot` is ignored, since only a scene has named shots.
pub(super) fn spawn_with_zones<T: Component + From<Transform>>(data: MapData, world: &mut World) -> Map {
    let mut map = Spawner::new::<T>(world, data.items.len()).insert_map(data);
    let mut zones = Vec::new();
    let mut warnings = Vec::new();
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

/// A map's background colour, kept on the map's first entity. When the map that coloured the stage is unloaded, the
/// stage takes the colour of a map that remains.
struct MapBackground(Color);

/// Despawns the entities, skipping any that the host has already despawned.
pub(super) fn despawn(entities: &[Entity], world: &mut World) {
    for &entity in entities {
        let _ = world.despawn(entity);
    }
}

impl Map {
    /// Despawns the map's [`entities`](MapOf::entities), and removes its layers, images and colour from the stage.
    ///
    /// To despawn entities of your own with the map, push them onto `entities`.
    pub fn unload(self, world: &mut World, stage: &mut Stage) {
        despawn(&self.entities, world);
        self.additions.remove_from(stage);
        if self.may_color_stage && self.background == Some(stage.background) {
            stage.background =
                world.query_mut::<&MapBackground>().into_iter().next().map_or(Color::BLACK, |next| next.0);
        }
    }

    /// The map's objects with their entities, in the file's order.
    pub fn objects<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (Entity, Ref<'a, MapObject>)> {
        self.entities.iter().filter_map(|&entity| Some((entity, world.get::<&MapObject>(entity).ok()?)))
    }

    /// Bounds for a camera. The bounds are the shape whose name or class is `camera_bounds`. Without that shape, each
    /// level is a room, and without levels the bounds are the map's extent.
    pub fn camera_bounds(&self, world: &World) -> Bounds {
        self.bounds_named(world, bounds::CAMERA_BOUNDS).unwrap_or_else(|_| self.whole_bounds())
    }

    /// Builds a camera rail from the line or polygon object that has this name or class.
    pub fn rail_named(&self, world: &World, name: &str) -> Result<Rail, Problem> {
        direction::rail_named(self.objects(world).map(|(_, object)| object), name, &self.file)
    }

    /// Builds camera bounds from the rectangle or polygon with this name or class. Several matching objects become
    /// rooms.
    pub fn bounds_named(&self, world: &World, name: &str) -> Result<Bounds, Problem> {
        bounds::of_objects(self.objects(world).map(|(_, object)| object), name, &self.file)
    }
}
