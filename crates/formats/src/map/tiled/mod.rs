//! Tiled maps and worlds, in XML or JSON.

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
    reader::{FileCache, MapLocation, Reader, at, moved},
    tile_ids::MapTiles,
};
use super::{Builder, Level, MapOptions, property::CustomProperties};
use crate::{
    images::Images,
    problem::{Fault, FileFault, Result},
};

/// A map's own file, parsed.
#[derive(Debug)]
pub(super) struct MapFile {
    path: PathBuf,
    root: Node,
    grid: Grid,
    size: [i64; 2],
    infinite: bool,
}

/// What a map has besides its layers.
struct Summary {
    extent: Rect,
    custom: CustomProperties,
}

impl MapFile {
    pub fn new(root: Node, path: &Path) -> std::result::Result<Self, FileFault> {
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

    /// Reads the file as a lone map, outside any world.
    pub fn build(&self, builder: &mut Builder<'_>, options: MapOptions) -> Result<()> {
        let Summary { extent, custom } = self.add(builder, &mut FileCache::default(), MapLocation::ALONE, options)?;
        builder.map.extent = extent;
        builder.map.properties = custom.properties;
        builder.map.details = custom.details;
        Ok(())
    }

    /// The map as the only level of a `LevelSet`.
    pub fn level(&self, builder: &Builder<'_>) -> Level {
        let extent = self.measure(builder, &mut FileCache::default());
        Level::new(name_of(&self.path), String::new(), builder.rect_on_stage(extent))
    }

    /// The map's extent. Measuring an infinite map reads its tiles, but not its images.
    /// `shared` is filled with placeholders for the images, so use it only for measuring.
    fn measure(&self, builder: &Builder<'_>, shared: &mut FileCache) -> Rect {
        let mut trial = Builder::new(&self.path, builder.files, Images::unread(), false);
        let read = self.infinite.then(|| self.add(&mut trial, shared, MapLocation::ALONE, MapOptions::default()));
        read.and_then(Result::ok).map_or_else(|| self.grid.extent(self.size), |summary| summary.extent)
    }

    fn add(
        &self,
        builder: &mut Builder<'_>,
        shared: &mut FileCache,
        site: MapLocation,
        options: MapOptions,
    ) -> Result<Summary> {
        let Self { ref path, ref root, grid, size, infinite } = *self;
        let place = &at(path, root, "the map");
        let tiles = Arc::new(MapTiles { sets: Default::default(), grid });
        let mut reader =
            Reader { builder, shared, path, grid, size, infinite, site, tiles, occupied: None, in_tile: false };
        let origin = ["parallaxoriginx", "parallaxoriginy"].map(|key| reader.number_or(root, key, 0.0, place));
        let adds_origin = options.add_parallax_origin.unwrap_or_else(|| editor_adds_parallax_origin(root));
        let origin = if adds_origin { origin.map(|side| -side) } else { origin };
        let background = reader.color_of(root, "backgroundcolor", place);
        let custom = reader.properties_of(root, place);
        reader.tiles = Arc::new(MapTiles { sets: reader.tilesets_of(root, path)?, grid });
        reader.builder.layers.start_level();
        reader.layers(root, &Inherited::outermost(site.corner, Parallax::default().with_origin(origin)))?;

        let occupied = reader.occupied;
        builder.map.background = builder.map.background.or(background);
        builder.map.tile_size = grid.cell;
        Ok(Summary { extent: occupied.unwrap_or_else(|| moved(grid.extent(size), site.corner)), custom })
    }
}

/// Whether the version of Tiled that saved the map adds the parallax origin to the view's centre. Tiled's manual and
/// earlier versions subtract it.
fn editor_adds_parallax_origin(map: &Node) -> bool {
    /// From the first beta of Tiled 1.11. Old snapshots have dates for versions, and fall beyond the end.
    const ADDING: Range<[u32; 3]> = [1, 10, 90]..[2000, 0, 0];
    let mut numbers = map.get("tiledversion").unwrap_or_default().split(['.', '-']);
    ADDING.contains(&[(); 3].map(|()| numbers.next().and_then(|number| number.trim().parse().ok()).unwrap_or(0)))
}

fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}
