//! Maps from Tiled and LDtk. `docs/maps.md` says what is supported.

mod builder;
mod ldtk;
mod object;
mod tiled;

use std::{collections::BTreeMap, path::Path};

use multiplane_core::{
    Bounds, LayerId, Rect, Stage,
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

/// What a map file spawned.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Map {
    /// All its entities. A tile layer is one, with a `TileMap`; each object is one, with a [`MapObject`].
    pub entities: Vec<Entity>,
    /// The layers that it added, back to front, behind the standard ones.
    pub layers: Vec<LayerId>,
    /// The box around it, as its editor shows it.
    pub extent: Rect,
    /// The size of a cell.
    pub tile_size: [f64; 2],
    /// An LDtk project's levels.
    pub levels: Vec<Level>,
    /// A Tiled map's own.
    pub properties: Properties,
    /// Those of a Tiled map's tiles, by `Tile::id`. A tile's class is under `"class"`.
    pub tile_properties: BTreeMap<u32, Properties>,
    /// What was odd in the files, but did not stop them loading.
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
}

/// Reads a Tiled or LDtk file into a world and a stage. After an error, both are as they were.
///
/// Its entities have core's own `Transform`, and one pixel of the map is one world unit.
pub fn load_map(
    path: impl AsRef<Path>,
    files: &dyn Files,
    options: MapOptions,
    world: &mut World,
    stage: &mut Stage,
) -> Result<Map, Problem> {
    let (mut spawner, mut draft) = (Spawner::new(world), stage.clone());
    let map = Builder::new(files, &mut spawner, &mut draft, &mut Images::default()).load(path.as_ref(), options)?;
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

    /// Bounds from the rectangle or polygon with this name or class. Several rectangles are rooms. The error says why not.
    pub fn bounds_named(&self, world: &World, name: &str) -> Result<Bounds, String> {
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
                Err(unknown("object", name, names.iter().map(String::as_str)))
            }
            [only] if only.shape == ObjectShape::Rectangle && only.rotation == 0.0 => Ok(only.bounds().into()),
            [only] => Bounds::polygon(only.outline.iter().copied())
                .map_err(|error| format!("in the object \"{name}\", {error}")),
            several => Ok(Bounds::rooms(several.iter().map(MapObject::bounds))),
        }
    }
}
