//! The shapes of objects, and the collision shapes of tiles, which are objects too.

use std::{f64::consts::TAU, path::Path};

use multiplane_core::{Color, LayerId, Transform, scene::TileShape};

use super::{Reader, node::Node, reader::ResolvedObject};
use crate::{
    MapObject, MapTextStyle, ObjectShape,
    map::builder::{box_corners, outline},
    problem::{self, Place},
};

impl Reader<'_, '_> {
    /// The objects that were drawn on a tile in the collision editor.
    pub fn objects_on_tile(
        &mut self,
        tile: &Node,
        plane: ShapePlane,
        path: &Path,
        place: Place<'_>,
    ) -> problem::Result<Vec<MapObject>> {
        let place = &|cause| place(format!("{cause}, in a collision shape"));
        let mut objects = Vec::new();
        for object in tile.all(&["objectgroup"]).flat_map(|group| group.all(&["object", "objects"])) {
            self.in_tile = true;
            let resolved = self.resolve(object, path, &mut Vec::new(), place);
            self.in_tile = false;
            let Some(resolved) = resolved? else { continue };
            if let Some(object) = self.builder.warnings.warn_if_damaged(object_on_tile(resolved, plane), place)? {
                self.builder.count_details(size_of::<MapObject>() + 2 * object.bytes()).map_err(place)?;
                objects.push(object);
            }
        }
        Ok(objects)
    }

    pub fn text_style(&mut self, text: &Node, z: f32, place: Place<'_>) -> MapTextStyle {
        let align = ["halign", "valign"].map(|key| match text.get(key) {
            Some("center") => 0.5,
            Some("right" | "bottom") => 1.0,
            _ => 0.0,
        });
        MapTextStyle {
            family: text.get("fontfamily").unwrap_or("sans-serif").into(),
            size: self.number_or(text, "pixelsize", 16.0, place),
            color: self.color_of(text, "color", place).unwrap_or(Color::BLACK),
            align,
            z,
            wrap: text.flag("wrap", false),
            bold: text.flag("bold", false),
            italic: text.flag("italic", false),
            underline: text.flag("underline", false),
            strikeout: text.flag("strikeout", false),
        }
    }
}

/// How a tile's collision shapes lie on its picture.
#[derive(Clone, Copy)]
pub(super) enum ShapePlane {
    Flat,
    /// They are drawn on a diamond of the tileset's grid, at the bottom left of a picture of this height.
    Isometric {
        cell: [f64; 2],
        picture_height: f64,
    },
}

impl ShapePlane {
    fn vector(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let Self::Isometric { cell, .. } = self else { return [x, y] };
        [(x - y) * cell[0] / cell[1] / 2.0, (x + y) / 2.0]
    }

    fn point(self, point: [f64; 2]) -> [f64; 2] {
        let Self::Isometric { cell, picture_height } = self else { return point };
        let [x, y] = self.vector(point);
        [x + cell[0] / 2.0, y + picture_height - cell[1]]
    }
}

fn object_on_tile(resolved: ResolvedObject, plane: ShapePlane) -> Result<MapObject, String> {
    let node = &resolved.node;
    let transform = Transform::at(plane.point(node.pair(["x", "y"], 0.0)?))
        .with_rotation(node.number("rotation", 0.0)?.to_radians());
    let size = node.pair(["width", "height"], 0.0)?;
    let (shape, corners) = shape_of(node, size)?;
    let outline = outline(&transform, corners.into_iter().map(|corner| plane.vector(corner)));
    let blank = MapObject::new(LayerId::MAP, shape, outline);
    Ok(resolved.describe(MapObject { size, rotation: transform.rotation, ..blank }))
}

pub(super) fn tile_shape(object: &MapObject) -> TileShape {
    let mut shape = TileShape::polygon(&*object.outline);
    shape.closed = !matches!(object.shape, ObjectShape::Polyline | ObjectShape::Point);
    shape.class = object.class.as_str().into();
    shape
}

/// Its kind, and its corners from its position, before rotation.
pub(super) fn shape_of(node: &Node, size: [f64; 2]) -> Result<(ObjectShape, Vec<[f64; 2]>), String> {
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
            list.split_whitespace().map(point).collect::<Result<Vec<_>, _>>()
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
