//! Reads Tiled maps and worlds, in XML or JSON.

mod cells;
mod grid;
mod layers;
mod node;
mod objects;
mod picture;
mod properties;
mod read_tileset;
mod reader;
mod shapes;
mod templates;
mod tile_ids;
mod tileset;
mod world;

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use multiplane_core::{Parallax, Rect};

pub(crate) use self::node::Node;
pub(super) use self::world::World;
use self::{
    grid::Grid,
    layers::Inherited,
    reader::{FileCache, MapLocation, Reader, ResolvedObject, at, moved},
    tile_ids::MapTiles,
};
use super::{Builder, CustomProperties, Level, MapOptions};
use crate::{
    images::Images,
    problem::{Fault, FileFault, Result},
};

/// A parsed Tiled map file. The tilesets, templates and images that the map refers to are read later.
#[derive(Debug)]
pub(super) struct MapFile {
    path: PathBuf,
    root: Node,
    grid: Grid,
    size: [i64; 2],
    infinite: bool,
}

impl MapFile {
    pub fn new(root: Node, path: &Path) -> Result<Self, FileFault> {
        if root.name != "map" && root.get("orientation").is_none() {
            let cause =
                "this is not a map or a project; for a tileset, a template or a level, open the file that uses it";
            return Err(Fault::from(cause).into());
        }
        let damage = |cause| FileFault { line: root.line, fault: Fault::Damage(format!("in the map: {cause}")) };
        let side = |key: &str| root.whole(key, 0..=1 << 20, Some(0)).map_err(damage);
        let size = [side("width")?, side("height")?];
        let grid = Grid::read(&root, size[1] as f64).map_err(damage)?;
        Ok(Self { path: path.into(), infinite: root.flag("infinite", false), root, grid, size })
    }

    /// Reads the file as a single map that is not part of a world.
    pub fn build(&self, builder: &mut Builder<'_>, options: MapOptions) -> Result<()> {
        let level = self.add(builder, &mut FileCache::default(), MapLocation::ALONE, options)?;
        builder.map.extent = level.rect;
        builder.map.properties = level.properties;
        builder.map.details = level.details;
        Ok(())
    }

    /// Describes the map as the only level of a `LevelSet`.
    pub fn level(&self, builder: &Builder<'_>) -> Level {
        let extent = self.measure(builder, &mut FileCache::default());
        Level { name: name_of(&self.path), rect: builder.rect_on_stage(extent), ..Level::default() }
    }

    /// Returns the map's extent. Measuring an infinite map reads the tiles, but not the images. `cache` is filled with
    /// placeholder images, so use that cache only for measuring.
    fn measure(&self, builder: &Builder<'_>, cache: &mut FileCache) -> Rect {
        let mut trial = Builder::new(&self.path, builder.files, Images::unread(), false);
        let read = self.infinite.then(|| self.add(&mut trial, cache, MapLocation::ALONE, MapOptions::default()));
        read.and_then(Result::ok).map_or_else(|| self.grid.extent(self.size), |level| level.rect)
    }

    /// Reads the map's layers into `builder`. Returns a level with only the map's properties and extent, with y down.
    fn add(
        &self,
        builder: &mut Builder<'_>,
        cache: &mut FileCache,
        location: MapLocation,
        options: MapOptions,
    ) -> Result<Level> {
        let Self { ref path, ref root, grid, size, infinite } = *self;
        let place = &at(path, root, "the map");
        let tiles = Arc::new(MapTiles { sets: Default::default(), grid });
        let mut reader =
            Reader { builder, cache, path, grid, size, infinite, location, tiles, occupied: None, in_tile: false };
        let origin = ["parallaxoriginx", "parallaxoriginy"].map(|key| reader.number_or(root, key, 0.0, place));
        let adds_origin = options.add_parallax_origin.unwrap_or_else(|| editor_adds_parallax_origin(root));
        let origin = if adds_origin { origin.map(|side| -side) } else { origin };
        let background = reader.color_of(root, "backgroundcolor", place);
        let CustomProperties { properties, details } = reader.properties_of(root, place);
        reader.tiles = Arc::new(MapTiles { sets: reader.tilesets_of(root, path)?, grid });
        reader.builder.layers.start_level();
        reader.layers(root, &Inherited::outermost(location.corner, Parallax::default().with_origin(origin)))?;

        let rect = reader.occupied.unwrap_or_else(|| moved(grid.extent(size), location.corner));
        builder.map.background = builder.map.background.or(background);
        builder.map.tile_size = grid.cell;
        Ok(Level { rect, properties, details, ..Level::default() })
    }
}

/// Whether the version of Tiled that saved the map adds the parallax origin to the view's centre. Tiled's manual and
/// versions before 1.11 subtract the origin.
fn editor_adds_parallax_origin(map: &Node) -> bool {
    /// The Tiled versions that add the origin, from the first beta of 1.11. The upper end excludes old snapshot builds,
    /// which have dates as version numbers.
    const ADDING: Range<[u32; 3]> = [1, 10, 90]..[2000, 0, 0];
    let mut numbers = map.get("tiledversion").unwrap_or_default().split(['.', '-']);
    ADDING.contains(&[(); 3].map(|()| numbers.next().and_then(|number| number.trim().parse().ok()).unwrap_or(0)))
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
