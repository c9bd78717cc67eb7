//! Tiled maps, in XML or JSON.

mod cells;
mod node;
mod objects;
mod properties;
mod tileset;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use multiplane_core::{Blend, Color, Parallax, Rect, Sprite, TileLayout, Transform};

use self::{
    node::Node,
    objects::Resolved,
    tileset::{Tileset, Tilesets},
};
use super::{Builder, MapOptions, object::number_in};
use crate::problem::{Problem, Result, quoted};

struct Reading<'r, 'a, 'w> {
    builder: &'r mut Builder<'a, 'w>,
    path: &'r Path,
    grid: Grid,
    size: [i64; 2],
    infinite: bool,
    map_tilesets: Tilesets,
    tilesets: HashMap<PathBuf, Rc<Tileset>>,
    templates: HashMap<PathBuf, Resolved>,
    /// How many cells the layers so far have.
    cells: i64,
    /// The box around the tiles of an infinite map.
    occupied: Option<Rect>,
}

#[derive(Clone, Copy)]
struct Grid {
    layout: TileLayout,
    cell: [f64; 2],
    isometric: bool,
    hexagonal: bool,
    /// Where the top corner of an isometric map is, so that its left corner is at 0.
    origin_x: f64,
}

/// What a layer takes from the groups that it is in.
#[derive(Clone, Copy)]
struct Inherited {
    offset: [f64; 2],
    parallax: Parallax,
    /// Red, green, blue and opacity.
    tint: [f64; 4],
    visible: bool,
}

/// Turns a cause into a problem at a node.
fn at<'a>(path: &'a Path, node: &'a Node, what: &'a str) -> impl Fn(String) -> Problem + 'a {
    move |cause| Problem { line: node.line, ..Problem::new(path, format!("in {what}: {cause}")) }
}

pub(super) fn load(builder: &mut Builder<'_, '_>, path: &Path, text: String, options: MapOptions) -> Result<()> {
    let root = Node::parse(path, &text)?;
    drop(text);
    if root.name != "map" && root.get("orientation").is_none() {
        return Err(Problem::new(
            path,
            "this is not a map or a project; for a tileset, a template or a level, open the file that uses it",
        ));
    }
    let in_map = at(path, &root, "the map");
    let size = ["width", "height"].map(|key| root.whole(key, 0..=1 << 20, Some(0)).map_err(&in_map));
    let size = [size[0].clone()?, size[1].clone()?];
    let grid = Grid::read(&root, size[1] as f64).map_err(&in_map)?;
    let origin = root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0).map_err(&in_map)?;
    let parallax =
        Parallax::default().with_origin(origin.map(|side| if options.add_parallax_origin { -side } else { side }));

    let (map_tilesets, tilesets, templates) = Default::default();
    let infinite = root.flag("infinite", false);
    let mut reading =
        Reading { builder, path, grid, size, infinite, map_tilesets, tilesets, templates, cells: 0, occupied: None };
    reading.map_tilesets = reading.tilesets_of(&root, path)?;
    reading.layers(&root, Inherited { offset: [0.0; 2], parallax, tint: [1.0; 4], visible: true })?;

    let Reading { map_tilesets, occupied, .. } = reading;
    let mut copied = map_tilesets.0.iter().flat_map(|(_, set)| set.properties.values().map(super::object::bytes_of));
    copied.try_for_each(|bytes| builder.count_details(bytes)).map_err(|cause| Problem::new(path, cause))?;
    let tiles = map_tilesets
        .0
        .iter()
        .flat_map(|(first, set)| set.properties.iter().map(move |(id, own)| (first + id, own.clone())));
    (builder.map.tile_properties, builder.map.properties) = (tiles.collect(), properties::read(&root));
    (builder.map.extent, builder.map.tile_size) = (occupied.unwrap_or_else(|| grid.extent(size)), grid.cell);
    builder.stage.background =
        root.get("backgroundcolor").and_then(properties::color).unwrap_or(builder.stage.background);
    Ok(())
}

impl Grid {
    fn read(map: &Node, rows: f64) -> std::result::Result<Self, String> {
        let cell = [map.whole("tilewidth", 1..=65_535, None)?, map.whole("tileheight", 1..=65_535, None)?]
            .map(|side| side as f64);
        let orientation = map.get("orientation").unwrap_or("orthogonal");
        let (isometric, hexagonal, order) =
            (orientation == "isometric", orientation == "hexagonal", map.get("renderorder").unwrap_or_default());
        let layout = match orientation {
            "orthogonal" => {
                TileLayout::orthogonal(cell).with_backward([order.starts_with("left"), order.ends_with("up")])
            }
            "isometric" => TileLayout::isometric(cell),
            "staggered" | "hexagonal" => {
                // Tiled keeps these grids on whole pixels by rounding odd sizes down.
                let even = |length: f64| (length / 2.0).floor().max(1.0) * 2.0;
                let (axis, side) = (
                    usize::from(map.get("staggeraxis") != Some("x")),
                    if hexagonal { map.number("hexsidelength", 0.0)? } else { 0.0 },
                );
                let side = side - (even(cell[axis]) - side).rem_euclid(2.0);
                [TileLayout::staggered_columns, TileLayout::staggered_rows][axis](
                    cell.map(even),
                    side,
                    map.get("staggerindex") == Some("even"),
                )
            }
            other => return Err(format!("the orientation {} is not supported", quoted(other))),
        };
        Ok(Self { layout, cell, isometric, hexagonal, origin_x: if isometric { rows * cell[0] / 2.0 } else { 0.0 } })
    }

    /// On an isometric map, objects are measured along the cells' edges, in units of a cell's height.
    fn project(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.isometric { [(x - y) * self.cell[0] / self.cell[1] / 2.0, (x + y) / 2.0] } else { [x, y] }
    }

    fn extent(&self, size: [i64; 2]) -> Rect {
        let [right, bottom] = size.map(|side| (side as i32 - 1).max(0));
        let cells = [[right, bottom], [right, 0], [right, bottom.min(1)], [right.min(1), bottom], [0, bottom]];
        let far = cells.into_iter().fold(Rect::default(), |all, cell| all.union(&self.layout.cell_box(cell))).max;
        Rect::new([0.0; 2], [far[0] + self.origin_x, far[1]])
    }
}

impl Reading<'_, '_, '_> {
    fn open(&mut self, path: &Path, what: &str, (named_in, named_by): (&Path, &Node)) -> Result<Node> {
        let unreadable = |cause: String| Problem {
            line: named_by.line,
            ..Problem::new(named_in, format!("cannot read the {what} \"{}\": {cause}", path.display()))
        };
        let node = Node::parse(path, &self.builder.read(path).map_err(unreadable)?)?;
        if node.name == what || node.name.is_empty() {
            Ok(node)
        } else {
            Err(unreadable(format!("it is not a {what}")))
        }
    }

    fn layers(&mut self, parent: &Node, outer: Inherited) -> Result<()> {
        for node in parent.all(&["layer", "objectgroup", "imagelayer", "group", "layers"]) {
            let (name, path) = (node.get("name").unwrap_or_default(), self.path);
            let what = format!("the layer {}", quoted(name));
            let fail = at(path, node, &what);
            let own = self.inherit(node, outer, &fail).map_err(&fail)?;
            let kind = if node.name == "layers" { node.get("type").unwrap_or_default() } else { &node.name };
            if kind == "group" {
                self.layers(node, own)?;
                continue;
            }
            let blend = match node.get("mode").unwrap_or("normal") {
                "normal" => Blend::Normal,
                "add" => Blend::Add,
                "multiply" => Blend::Multiply,
                "screen" => Blend::Screen,
                other => {
                    self.builder
                        .map
                        .warnings
                        .push(fail(format!("the blend mode {} is drawn as normal", quoted(other))));
                    Blend::Normal
                }
            };
            let image = if kind == "imagelayer" { self.image_of(node, path).map_err(&fail)? } else { None };
            let layer = self.builder.add_layer(name, |layer| {
                (layer.parallax, layer.visible, layer.tint) =
                    (own.parallax, own.visible, own.tint.map(|part| (part * 255.0).round() as u8).into());
                let period = |axis: usize| {
                    image
                        .filter(|_| node.flag(["repeatx", "repeaty"][axis], false))
                        .map_or(0.0, |image| image.size()[axis].into())
                };
                layer.repeat.period = [period(0), period(1)];
            });
            let layer = layer.map_err(|error| fail(error.to_string()))?;
            match (kind, image) {
                ("layer" | "tilelayer", _) => self.tile_layer(node, layer, own.offset, blend).map_err(&fail)?,
                ("objectgroup", _) => self.object_layer(node, &what, layer, own.offset, blend)?,
                (_, Some(image)) => {
                    // Before Tiled 0.15, an image layer had a position in place of an offset.
                    let [x, y] = node.pair(["x", "y"], 0.0).map_err(&fail)?;
                    let sprite = Sprite::new(image).with_anchor([0.0; 2]).with_layer(layer).with_blend(blend);
                    self.builder
                        .add_sprite(Transform::at([own.offset[0] + x, own.offset[1] + y]), sprite)
                        .map_err(&fail)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn inherit(
        &mut self,
        node: &Node,
        mut own: Inherited,
        problem: impl Fn(String) -> Problem,
    ) -> std::result::Result<Inherited, String> {
        let (offset, factor, custom) = (
            node.pair(["offsetx", "offsety"], 0.0)?,
            node.pair(["parallaxx", "parallaxy"], 1.0)?,
            properties::read(node),
        );
        for (axis, key) in ["autoscroll_x", "autoscroll_y"].into_iter().enumerate() {
            own.offset[axis] += offset[axis];
            own.parallax.factor[axis] *= factor[axis];
            let speed = number_in(&custom, key, |cause| self.builder.map.warnings.push(problem(cause)));
            own.parallax.autoscroll[axis] += speed.unwrap_or(0.0);
        }
        let tint =
            node.get("tintcolor").map(|text| properties::color(text).ok_or(text)).transpose().unwrap_or_else(|text| {
                self.builder.map.warnings.push(problem(format!(
                    "the tint {} is not \"#rrggbb\" or \"#aarrggbb\", and is ignored",
                    quoted(text)
                )));
                None
            });
        own.tint
            .iter_mut()
            .zip(<[u8; 4]>::from(tint.unwrap_or(Color::WHITE)))
            .for_each(|(part, level)| *part *= f64::from(level) / 255.0);
        own.tint[3] *= node.number("opacity", 1.0)?.clamp(0.0, 1.0);
        own.visible &= node.flag("visible", true);
        Ok(own)
    }
}
