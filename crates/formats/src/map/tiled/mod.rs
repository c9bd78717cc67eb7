//! Tiled maps and worlds, in XML or JSON.

mod cells;
mod grid;
mod layers;
mod node;
mod objects;
mod picture;
mod properties;
mod shapes;
mod templates;
mod tile_ids;
mod tileset;
mod world;

use std::{
    collections::HashMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use multiplane_core::{Color, Parallax, Rect};

pub(crate) use self::node::Node;
pub(super) use self::world::World;
use self::{grid::Grid, layers::Inherited, templates::ResolvedObject, tile_ids::MapTiles, tileset::Tileset};
use super::{
    Builder, LevelData, MapOptions, Property,
    property::{Custom, bytes_of},
    warnings::Place,
};
use crate::{
    fault::{Fault, FileFault},
    images::Images,
    problem::{Problem, Result, quoted},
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

/// What the maps of one load share.
#[derive(Default)]
struct Shared {
    tilesets: HashMap<PathBuf, Arc<Tileset>>,
    /// By path, and by whether it was read for a collision shape. `None` for one that could not be read.
    templates: HashMap<(PathBuf, bool), Option<ResolvedObject>>,
    /// How many cells the layers so far have.
    cells: i64,
}

/// Where a map is in its world.
#[derive(Clone, Copy)]
struct Site {
    corner: [f64; 2],
    /// Where its backdrops show.
    room: Rect,
}

impl Site {
    const ALONE: Self = Self { corner: [0.0; 2], room: Rect::EVERYTHING };
}

struct Reader<'r, 'a> {
    builder: &'r mut Builder<'a>,
    shared: &'r mut Shared,
    path: &'r Path,
    grid: Grid,
    size: [i64; 2],
    infinite: bool,
    site: Site,
    tiles: Arc<MapTiles>,
    /// The box around the tiles of an infinite map.
    occupied: Option<Rect>,
    /// A collision shape's template must not lead to a tileset, which could lead back to the template.
    in_tile: bool,
}

/// What a map has besides its layers.
struct Summary {
    extent: Rect,
    custom: Custom,
    tiles: Arc<MapTiles>,
}

/// Turns a cause into a problem at a node.
fn at<'a>(path: &'a Path, node: &'a Node, what: &'a str) -> impl Fn(String) -> Problem + 'a {
    move |cause| Problem { line: node.line, ..Problem::new(path, format!("in {what}: {cause}")) }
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

    /// Reads it as a lone map.
    pub fn build(&self, builder: &mut Builder<'_>, options: MapOptions) -> Result<()> {
        let Summary { extent, custom, tiles } = self.add(builder, &mut Shared::default(), Site::ALONE, options)?;
        (builder.map.extent, builder.map.properties, builder.map.details) = (extent, custom.properties, custom.details);
        for (first, set) in &tiles.sets.0 {
            for (id, data) in &set.data {
                let mut own = data.properties.clone();
                if !data.class.is_empty() {
                    own.insert("class".into(), Property::Text(data.class.clone()));
                }
                builder.count_details(bytes_of(&own)).map_err(|cause| Problem::new(&self.path, cause))?;
                builder.map.tile_properties.extend((!own.is_empty()).then(|| (first + id, own)));
            }
        }
        Ok(())
    }

    /// It as the only level of a set.
    pub fn level(&self, builder: &Builder<'_>) -> LevelData {
        LevelData::new(
            name_of(&self.path),
            String::new(),
            builder.rect_on_stage(self.measure(builder, &mut Shared::default())),
        )
    }

    /// Its extent. An infinite map has to be read for that, though its images need not.
    /// `shared` gets stand-ins for images, so it is good only for measuring.
    fn measure(&self, builder: &Builder<'_>, shared: &mut Shared) -> Rect {
        let mut trial = Builder::new(&self.path, builder.files, Images::unread(), false);
        let read = self.infinite.then(|| self.add(&mut trial, shared, Site::ALONE, MapOptions::default()));
        read.and_then(Result::ok).map_or_else(|| self.grid.extent(self.size), |summary| summary.extent)
    }

    fn add(&self, builder: &mut Builder<'_>, shared: &mut Shared, site: Site, options: MapOptions) -> Result<Summary> {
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

        let Reader { tiles, occupied, .. } = reader;
        builder.map.background = builder.map.background.or(background);
        builder.map.tile_size = grid.cell;
        Ok(Summary { extent: occupied.unwrap_or_else(|| moved(grid.extent(size), site.corner)), custom, tiles })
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

fn moved(Rect { min, max }: Rect, [x, y]: [f64; 2]) -> Rect {
    Rect::new([min[0] + x, min[1] + y], [max[0] + x, max[1] + y])
}

impl Reader<'_, '_> {
    /// A tileset's or a template's own file.
    fn open(&mut self, path: &Path, what: &str) -> std::result::Result<Node, Fault> {
        let mut read = || {
            let node = Node::parse(&self.builder.read(path)?)?;
            if node.name == what || node.name.is_empty() {
                Ok(node)
            } else {
                Err(Fault::Damage(format!("it is not a {what}")).into())
            }
        };
        read().map_err(|fault: FileFault| fault.into_fault(what, path))
    }

    /// A setting that is not a number gives a warning, and its default.
    fn number_or(&mut self, node: &Node, key: &str, default: f64, place: Place<'_>) -> f64 {
        node.number(key, default).unwrap_or_else(|cause| {
            self.builder.warnings.add(place(format!("{cause}, and is ignored")));
            default
        })
    }

    fn color_of(&mut self, node: &Node, key: &str, place: Place<'_>) -> Option<Color> {
        let text = node.get(key).filter(|text| !text.is_empty())?;
        let color = properties::color(text);
        if color.is_none() {
            let cause = format!("{key} must be \"#rrggbb\" or \"#aarrggbb\", not {}, and is ignored", quoted(text));
            self.builder.warnings.add(place(cause));
        }
        color
    }

    fn properties_of(&mut self, owner: &Node, place: Place<'_>) -> Custom {
        properties::read(owner, &mut |cause| self.builder.warnings.add(place(cause)))
    }
}
