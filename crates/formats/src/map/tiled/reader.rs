//! The state that the readers of a map's tilesets, layers and objects share.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use multiplane_core::{Color, Rect};

use super::{
    grid::Grid,
    node::Node,
    properties,
    tile_ids::{MapTiles, Tilesets},
    tileset::Tileset,
};
use crate::{
    map::{Builder, MapObject, property::CustomProperties},
    problem::{Fault, FileFault, Place, Problem, quoted},
};

/// The files that one load has read so far, which all the maps of a world share.
#[derive(Default)]
pub(super) struct FileCache {
    pub tilesets: HashMap<PathBuf, Arc<Tileset>>,
    /// Templates by path and by whether they were read for a collision shape. An unreadable template is `None`.
    pub templates: HashMap<(PathBuf, bool), Option<ResolvedObject>>,
    /// How many cells the layers so far have.
    pub cells: i64,
}

/// Where a map is in its world.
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
    pub shared: &'r mut FileCache,
    pub path: &'r Path,
    pub grid: Grid,
    pub size: [i64; 2],
    pub infinite: bool,
    pub site: MapLocation,
    pub tiles: Arc<MapTiles>,
    /// The box around the tiles of an infinite map.
    pub occupied: Option<Rect>,
    /// A collision shape's template must not lead to a tileset, which could lead back to the template.
    pub in_tile: bool,
}

/// An object with its template filled in.
#[derive(Clone, Default)]
pub(super) struct ResolvedObject {
    pub node: Node,
    pub custom: CustomProperties,
    /// The template's tilesets, if the object's tile id refers to those and not to the map's.
    pub tilesets: Option<Rc<Tilesets>>,
}

impl ResolvedObject {
    /// Copies the id, name, class and properties into `object`. With no class here, `object` keeps its own.
    pub fn describe(self, object: MapObject) -> MapObject {
        let Self { node, custom: CustomProperties { properties, details }, .. } = self;
        let [id, name] = ["id", "name"].map(|key| node.get(key).unwrap_or_default().to_string());
        let class = node.get("class").or(node.get("type")).filter(|class| !class.is_empty());
        let class = class.map_or(object.class, Into::into);
        MapObject { id, name, class, properties, details, visible: node.flag("visible", true), ..object }
    }
}

/// Turns a cause into a problem at a node.
pub(super) fn at<'a>(path: &'a Path, node: &'a Node, what: &'a str) -> impl Fn(String) -> Problem + 'a {
    move |cause| Problem { line: node.line, ..Problem::new(path, format!("in {what}: {cause}")) }
}

pub(super) fn moved(Rect { min, max }: Rect, [x, y]: [f64; 2]) -> Rect {
    Rect::new([min[0] + x, min[1] + y], [max[0] + x, max[1] + y])
}

impl Reader<'_, '_> {
    /// Reads the file of a tileset or a template.
    pub fn open(&mut self, path: &Path, what: &str) -> std::result::Result<Node, Fault> {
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

    /// A setting that is not a number gives a warning, and the default is used.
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
