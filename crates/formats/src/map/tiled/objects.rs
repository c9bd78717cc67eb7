//! Object layers, and the templates of their objects.

use std::{
    f64::consts::TAU,
    path::{Path, PathBuf},
    rc::Rc,
};

use multiplane_core::{Blend, LayerId, Sprite, Transform};

use super::{Reading, at, node::Node, properties, tileset::Tilesets};
use crate::{
    MapObject, ObjectShape, Problem, Properties, Property,
    files::beside,
    map::builder::{box_corners, outline},
    problem::Result,
};

const TEMPLATE_DEPTH: usize = 8;
const SHAPES: &[&str] = &["ellipse", "capsule", "point", "polygon", "polyline", "text"];

/// An object with its template filled in.
#[derive(Clone, Default)]
pub(super) struct Resolved {
    node: Node,
    properties: Properties,
    /// Those that its tile id refers to, if not the map's.
    tilesets: Option<Rc<Tilesets>>,
}

impl Reading<'_, '_, '_> {
    pub fn object_layer(
        &mut self,
        node: &Node,
        what: &str,
        layer: LayerId,
        offset: [f64; 2],
        blend: Blend,
    ) -> Result<()> {
        let (path, objects) = (self.path, node.all(&["object", "objects"]).collect::<Vec<_>>());
        let screen_y = |object: &&Node| self.grid.project(object.pair(["x", "y"], 0.0).unwrap_or_default())[1];
        let mut order: Vec<(f64, usize)> = objects.iter().map(screen_y).zip(0..).collect();
        if node.get("draworder") != Some("index") {
            order.sort_by(|a, b| a.0.total_cmp(&b.0));
        }
        let mut depths = vec![0.0; objects.len()];
        order.iter().enumerate().for_each(|(depth, &(_, index))| depths[index] = depth as f32);
        for (object, z) in objects.into_iter().zip(depths) {
            let resolved = self
                .resolve(object, path, &mut Vec::new())
                .map_err(|problem| at(path, object, what)(problem.to_string()))?;
            let plain =
                Sprite::solid(multiplane_core::Color::WHITE, [0.0; 2]).with_layer(layer).with_z(z).with_blend(blend);
            self.object(resolved, plain, offset).map_err(at(path, object, what))?;
        }
        Ok(())
    }

    /// `within` is the chain of templates that led here.
    fn resolve(&mut self, object: &Node, path: &Path, within: &mut Vec<PathBuf>) -> Result<Resolved> {
        let mut resolved = match object.get("template").map(|source| beside(self.builder.files, path, source)) {
            Some(source) => self.template(source, (path, object), within)?,
            None => Resolved::default(),
        };
        resolved.node.attributes.splice(..0, object.attributes.iter().cloned());
        if object.all(SHAPES).next().is_some() {
            resolved.node.children = object.all(SHAPES).cloned().collect();
        }
        resolved.properties.extend(properties::read(object));
        resolved.tilesets = resolved.tilesets.filter(|_| object.get("gid").is_none());
        Ok(resolved)
    }

    fn template(&mut self, source: PathBuf, named_by: (&Path, &Node), within: &mut Vec<PathBuf>) -> Result<Resolved> {
        if let Some(known) = self.templates.get(&source) {
            return Ok(known.clone());
        }
        if within.contains(&source) {
            return Err(Problem::new(&source, "the template includes itself"));
        }
        if within.len() == TEMPLATE_DEPTH {
            return Err(Problem::new(&source, format!("templates can be nested at most {TEMPLATE_DEPTH} deep")));
        }
        let node = self.open(&source, "template", named_by)?;
        let object = node.child("object").ok_or_else(|| Problem::new(&source, "the template has no object"))?;
        within.push(source.clone());
        let mut resolved = self.resolve(object, &source, within)?;
        if object.get("gid").is_some() {
            resolved.tilesets = Some(Rc::new(self.tilesets_of(&node, &source)?));
        }
        self.templates.insert(source, resolved.clone());
        Ok(resolved)
    }

    /// `plain` has what the layer decides of a tile object's sprite.
    fn object(
        &mut self,
        Resolved { node, mut properties, tilesets }: Resolved,
        plain: Sprite,
        offset: [f64; 2],
    ) -> std::result::Result<(), String> {
        let ([x, y], grid) = (self.grid.project(node.pair(["x", "y"], 0.0)?), self.grid);
        let transform = Transform::at([x + grid.origin_x + offset[0], y + offset[1]])
            .with_rotation(node.number("rotation", 0.0)?.to_radians());
        let (mut size, gid) =
            (node.pair(["width", "height"], 0.0)?, node.whole("gid", 0..=u32::MAX.into(), Some(0))? as u32);
        let mut class = node.get("class").or(node.get("type")).unwrap_or_default().to_string();

        let mut quarter_turn = false;
        let (shape, corners, look) = if gid == 0 {
            let (shape, corners) = shape_of(&node, size)?;
            (shape, corners.into_iter().map(|corner| grid.project(corner)).collect(), None)
        } else {
            let tile = tilesets.as_deref().unwrap_or(&self.map_tilesets).find(gid, grid.hexagonal)?;
            quarter_turn = tile.diagonal;
            let natural = tile.image.size().map(f64::from);
            size = [0, 1].map(|axis| if size[axis] > 0.0 { size[axis] } else { natural[axis] });
            let (alignment, drawn) = (
                tile.set.alignment.unwrap_or([if grid.isometric { 0.5 } else { 0.0 }, 1.0]),
                tile.set.fitted(natural, size),
            );
            // Tiled mirrors and turns a picture in place, and a sprite does so about its anchor.
            let [x, y] = [0, 1]
                .map(|axis| (0.5 - alignment[axis]) * size[axis] + tile.set.offset[axis] * drawn[axis] / natural[axis]);
            let lean = (size[1] - size[0]) / 2.0;
            let middle = if tile.diagonal { [y + lean, -x - lean] } else { [x, y] };
            let anchor =
                [0, 1].map(|axis| (0.5 - middle[axis] / drawn[axis] * if tile.flip[axis] { -1.0 } else { 1.0 }) as f32);
            let mut sprite = plain.with_size(drawn).with_anchor(anchor).with_flip(tile.flip);
            (sprite.look, sprite.visible) = (multiplane_core::Look::Image(tile.image), node.flag("visible", true));
            sprite.color.a = (node.number("opacity", 1.0)?.clamp(0.0, 1.0) * 255.0).round() as u8;
            for (name, value) in tile.properties.into_iter().flatten() {
                match value {
                    Property::Text(inherited) if name == "class" => {
                        class = Some(class).filter(|own| !own.is_empty()).unwrap_or(inherited.clone())
                    }
                    _ => drop(properties.entry(name.clone()).or_insert_with(|| value.clone())),
                }
            }
            (ObjectShape::Tile, Vec::from(box_corners(size, alignment)), Some((sprite, tile.animation, None)))
        };
        let [id, name] = ["id", "name"].map(|key| node.get(key).unwrap_or_default().to_string());
        let object = MapObject {
            id,
            name,
            class,
            layer: plain.layer,
            shape,
            size,
            rotation: 0.0,
            outline: outline(&transform, corners),
            properties,
        };
        self.builder.add_object(
            transform.with_rotation(transform.rotation + f64::from(quarter_turn) * TAU / 4.0),
            object,
            look,
        )
    }
}

fn shape_of(node: &Node, size: [f64; 2]) -> std::result::Result<(ObjectShape, Vec<[f64; 2]>), String> {
    let is = |kind: &str| node.child(kind).is_some() || node.flag(kind, false);
    let points = |kind: &str| match node.child(kind).and_then(|list| list.get("points")) {
        None => node.all(&[kind]).map(|point| point.pair(["x", "y"], 0.0)).collect(),
        Some(list) => {
            let side = |text: &str| text.parse().ok().filter(|side: &f64| side.is_finite());
            let point = |pair: &str| {
                pair.split_once(',')
                    .and_then(|(x, y)| Some([side(x)?, side(y)?]))
                    .ok_or(format!("a {kind} has a bad point"))
            };
            list.split_whitespace().map(point).collect::<std::result::Result<Vec<_>, _>>()
        }
    };
    let rim = |step: u32| (f64::from(step) / 32.0 * TAU).sin_cos();
    Ok(match node.child("text") {
        Some(text) => {
            (ObjectShape::Text(text.get("text").unwrap_or(&text.text).into()), box_corners(size, [0.0; 2]).into())
        }
        None if is("polygon") => (ObjectShape::Polygon, points("polygon")?),
        None if is("polyline") => (ObjectShape::Polyline, points("polyline")?),
        None if is("point") => (ObjectShape::Point, vec![[0.0; 2]]),
        None if is("ellipse") => (
            ObjectShape::Ellipse,
            (0..32).map(rim).map(|(y, x)| [(x + 1.0) * size[0] / 2.0, (y + 1.0) * size[1] / 2.0]).collect(),
        ),
        None if is("capsule") => {
            let radius = size[0].min(size[1]) / 2.0;
            // Each quarter of a circle goes round its own corner, and has both its ends.
            let point = |step: u32| {
                let (quarter, (y, x)) = (step / 9, rim(step - step / 9));
                let beyond = |far: bool, side: f64| if far { side - radius } else { radius };
                [beyond(quarter % 3 == 0, size[0]) + x * radius, beyond(quarter < 2, size[1]) + y * radius]
            };
            (ObjectShape::Capsule, (0..36).map(point).collect())
        }
        None => (ObjectShape::Rectangle, box_corners(size, [0.0; 2]).into()),
    })
}
