//! The state that is shared while a Tiled map's tilesets, layers and objects are read.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use multiplane_core::{Color, Rect};

use super::{Grid, MapTiles, Node, properties, tile_ids::Tilesets, tileset::Tileset};
use crate::{
    map::{Builder, CustomProperties, MapObject},
    problem::{Fault, FileFault, Place, Problem, quoted},
};

/// A cache of the tilesets and templates that one load has read, shared by all the maps of a world.
#[derive(Default)]
pub(super) struct FileCache {
    pub tilesets: HashMap<PathBuf, Arc<Tileset>>,
    /// Templates by path and by whether they were read for a collision shape. An unreadable template is `None`.
    pub templates: HashMap<(PathBuf, bool), Option<ResolvedObject>>,
    /// The total number of cells in the tile layers that have been read so far.
    pub cells: i64,
}

/// The position of a map in its world.
#[derive(Clone, Copy)]
pub(super) struct MapLocation {
    pub corner: [f64; 2],
    /// The area within which the map's parallax layers are shown.
    pub room: Rect,
}

impl MapLocation {
    pub const ALONE: Self = Self { corner: [0.0; 2], room: Rect::EVERYTHING };
}

pub(super) struct Reader<'r, 'a> {
    pub builder: &'r mut Builder<'a>,
    pub cache: &'r mut FileCache,
    pub path: &'r Path,
    pub grid: Grid,
    pub size: [i64; 2],
    pub infinite: bool,
    pub location: MapLocation,
    pub tiles: Arc<MapTiles>,
    /// The bounding box of the tiles of an infinite map.
    pub occupied: Option<Rect>,
    /// Whether a tile's collision shape is being read. The shape's template must not load tilesets, since a tileset
    /// could refer back to that template.
    pub in_tile: bool,
}

/// An object merged with the settings of its template.
#[derive(Clone, Default)]
pub(super) struct ResolvedObject {
    pub node: Node,
    pub custom: CustomProperties,
    /// The template's tilesets, if the object's tile id comes from the template and not from the map.
    pub tilesets: Option<Rc<Tilesets>>,
}

impl ResolvedObject {
    /// Copies the id, name, class, properties and visibility into `object`. If no class is set, `object` keeps its own
    /// class.
    pub fn describe(self, object: MapObject) -> MapObject {
        let Self { node, custom: CustomProperties { properties, details }, .. } = self;
        let [id, name] = ["id", "name"].map(|key| node.get(key).unwrap_or_default().to_string());
        let class = node.get("class").or(node.get("type")).filter(|class| !class.is_empty());
        let class = class.map_or(object.class, Into::into);
        MapObject { id, name, class, properties, details, visible: node.flag("visible", true), ..object }
    }
}

/// Returns a function that makes a problem on a node's line. `what` names the node in the message.
pub(super) fn at<'a>(path: &'a Path, node: &'a Node, what: &'a str) -> impl Fn(String) -> Problem + 'a {
    move |cause| Problem { line: node.line, ..Problem::new(path, format!("in {what}: {cause}")) }
}

pub(super) fn moved(Rect { min, max }: Rect, [x, y]: [f64; 2]) -> Rect {
    Rect::new([min[0] + x, min[1] + y], [max[0] + x, max[1] + y])
}

impl Reader<'_, '_> {
    /// Reads and parses an external tileset or template. `what` is the expected name of the root element.
    pub fn open(&mut self, path: &Path, what: &str) -> Result<Node, Fault> {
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

    /// Reads a numeric attribute. A value that is not a number gives a warning, and `default` is used.
    pub fn number_or(&mut self, node: &Node, key: &str, default: f64, place: Place<'_>) -> f64 {
        node.number(key, default).unwrap_or_else(|cause| {
            self.builder.warnings.add(place(format!("{cause}, and is ignored")));
            default
        })
    }

    pub fn color_of(&mut self, node: &Node, key: &str, place: Place<'_>) -> Option<Color> {
        let text = node.get(key).filter(|text| !text.is_empty())?;
        let color = properties::color(text);
        if color.is_none() {
            let cause = format!("{key} must be \"#rrggbb\" or \"#aarrggbb\", not {}, and is ignored", quoted(text));
            self.builder.warnings.add(place(cause));
        }
        color
    }

    pub fn properties_of(&mut self, owner: &Node, place: Place<'_>) -> CustomProperties {
        properties::read(owner, &mut |cause| self.builder.warnings.add(place(cause)))
    }
}
