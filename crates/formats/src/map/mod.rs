//! Maps from Tiled and LDtk. `docs/maps.md` says what is supported.

mod builder;
mod ldtk;
mod object;
mod tiled;
mod warnings;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use multiplane_core::{
    Bounds, Camera, Color, LayerId, Rect, Scaling, Stage,
    hecs::{Entity, World},
};
pub use object::{MapObject, ObjectShape, Properties, Property};

pub(crate) use self::builder::Builder;
use crate::{Files, Problem, images::Images, problem::unknown, spawner::Spawner};

/// How to read a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapOptions {
    /// Adds a Tiled map's parallax origin, as Tiled 1.11 and later do. Its manual and earlier editors subtract it.
    pub add_parallax_origin: bool,
}

impl MapOptions {
    /// Sets [`add_parallax_origin`](Self::add_parallax_origin).
    #[must_use]
    pub const fn with_add_parallax_origin(self, add_parallax_origin: bool) -> Self {
        Self { add_parallax_origin }
    }
}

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
    let (mut spawner, mut draft) = (Spawner::new(world), stage.clone());
    let map = Builder::new(files, &mut spawner, &mut draft, &mut Images::default()).load(path.as_ref(), options)?;
    let has_letterbox = |camera: &Camera| matches!(camera.scaling, Scaling::Integer(_));
    if draft.background == Color::BLACK && !spawner.world.query_mut::<&Camera>().into_iter().any(has_letterbox) {
        draft.background = map.background.unwrap_or(Color::BLACK);
    }
    *stage = draft;
    spawner.finish();
    Ok(map)
}

impl Map {
    /// Its objects, in the file's order.
    pub fn objects<'a>(
        &'a self,
        world: &'a World,
    ) -> impl Iterator<Item = (Entity, multiplane_core::hecs::Ref<'a, MapObject>)> {
        self.entities.iter().filter_map(|&entity| Some((entity, world.get::<&MapObject>(entity).ok()?)))
    }

    /// Bounds for a camera: the shape whose name or class is `camera_bounds`, or else the levels as rooms, or else its extent.
    pub fn camera_bounds(&self, world: &World) -> Bounds {
        self.bounds_named(world, "camera_bounds").unwrap_or_else(|_| match self.levels.len() {
            0 => self.extent.into(),
            _ => Bounds::rooms(self.levels.iter().map(|level| level.rect)),
        })
    }

    /// Bounds from the rectangle or polygon with this name or class. Several rectangles are rooms.
    pub fn bounds_named(&self, world: &World, name: &str) -> Result<Bounds, Problem> {
        let named = self
            .objects(world)
            .filter(|(_, object)| [&object.name, &object.class].iter().any(|known| known.eq_ignore_ascii_case(name)));
        match &named.map(|(_, object)| (*object).clone()).collect::<Vec<_>>()[..] {
            [] => {
                let names: Vec<String> = self
                    .objects(world)
                    .map(|(_, object)| object.name.clone())
                    .filter(|name| !name.is_empty())
                    .collect();
                Err(Problem::new(&self.file, unknown("object", name, names.iter().map(String::as_str))))
            }
            [only] if only.shape == ObjectShape::Rectangle && only.rotation == 0.0 => Ok(only.bounds().into()),
            [only] => Bounds::polygon(only.outline.iter().copied())
                .map_err(|error| Problem::new(&self.file, format!("in the object \"{name}\", {error}"))),
            several => Ok(Bounds::rooms(several.iter().map(MapObject::bounds))),
        }
    }
}
