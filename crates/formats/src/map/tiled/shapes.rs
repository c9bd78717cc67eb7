//! Reads the shapes of Tiled objects, and the collision shapes of tiles, which Tiled also stores as objects.

use std::{f64::consts::TAU, path::Path};

use multiplane_core::{Color, LayerId, Transform, scene::TileShape};

use super::{Node, Reader, ResolvedObject, grid::project_isometric};
use crate::{
    map::{MapObject, MapTextStyle, ObjectShape, builder},
    problem::{Place, Result},
};

impl Reader<'_, '_> {
    /// Reads the objects that were drawn on a tile in Tiled's collision editor.
    pub fn objects_on_tile(
        &mut self,
        tile: &Node,
        plane: ShapePlane,
        path: &Path,
        place: Place<'_>,
    ) -> Result<Vec<MapObject>> {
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

/// The projection from the coordinates of a tile's collision shapes to the pixels of the tile's image.
#[derive(Clone, Copy)]
pub(super) struct ShapePlane {
    /// The size of the isometric cell that the shapes are drawn on, at the image's bottom left. With `None`, the shapes
    /// are already in pixels.
    pub diamond: Option<[f64; 2]>,
    pub image_height: f64,
}

impl ShapePlane {
    fn vector(self, vector: [f64; 2]) -> [f64; 2] {
        self.diamond.map_or(vector, |cell| project_isometric(vector, cell))
    }

    fn point(self, point: [f64; 2]) -> [f64; 2] {
        let Some(cell) = self.diamond else { return point };
        let [x, y] = self.vector(point);
        [x + cell[0] / 2.0, y + self.image_height - cell[1]]
    }
}

fn object_on_tile(resolved: ResolvedObject, plane: ShapePlane) -> Result<MapObject, String> {
    let node = &resolved.node;
    let transform = Transform::at(plane.point(node.pair(["x", "y"], 0.0)?))
        .with_rotation(node.number("rotation", 0.0)?.to_radians());
    let size = node.pair(["width", "height"], 0.0)?;
    let (shape, corners) = shape_of(node, size)?;
    let outline = builder::outline(&transform, corners.into_iter().map(|corner| plane.vector(corner)));
    let blank = MapObject::new(LayerId::MAP, shape, outline);
    Ok(resolved.describe(MapObject { size, rotation: transform.rotation, ..blank }))
}

pub(super) fn tile_shape(object: &MapObject) -> TileShape {
    let mut shape = TileShape::polygon(&*object.outline);
    shape.closed = !matches!(object.shape, ObjectShape::Polyline | ObjectShape::Point);
    shape.class = object.class.as_str().into();
    shape
}

/// Returns an object's shape, and the shape's corners relative to the object's position, before rotation.
pub(super) fn shape_of(node: &Node, size: [f64; 2]) -> Result<(ObjectShape, Vec<[f64; 2]>), String> {
    let is = |kind: &str| node.child(kind).is_some() || node.flag(kind, false);
    let points = |kind: &str| match node.child(kind).and_then(|list| list.get("points")) {
        None => node.all(&[kind]).map(|point| point.pair(["x", "y"], 0.0)).collect(),
        Some(list) => {
            let side = |text: &str| text.parse().ok().filter(|side: &f64| side.is_finite());
            let point = |pair: &str| pair.split_once(',').and_then(|(x, y)| Some([side(x)?, side(y)?]));
            list.split_whitespace().map(point).collect::<Option<Vec<_>>>().ok_or(format!("a {kind} has a bad point"))
        }
    };
    let rim = |step: u32| (f64::from(step) / 32.0 * TAU).sin_cos();
    let corners = builder::box_corners(size, [0.0; 2]);
    Ok(match node.child("text") {
        Some(text) => (ObjectShape::Text(text.get("text").unwrap_or(&text.text).into()), corners.into()),
        None if is("polygon") => (ObjectShape::Polygon, points("polygon")?),
        None if is("polyline") => (ObjectShape::Polyline, points("polyline")?),
        None if is("point") => (ObjectShape::Point, vec![[0.0; 2]]),
        None if is("ellipse") => (
            ObjectShape::Ellipse,
            (0..32).map(rim).map(|(y, x)| [(x + 1.0) * size[0] / 2.0, (y + 1.0) * size[1] / 2.0]).collect(),
        ),
        None if is("capsule") => {
            let radius = size[0].min(size[1]) / 2.0;
            // A capsule is four quarter circles of nine points, ends included. Each quarter rounds one corner of the
            // box.
            let point = |step: u32| {
                let quarter = step / 9;
                let (y, x) = rim(step - quarter);
                let beyond = |far: bool, side: f64| if far { side - radius } else { radius };
                [beyond(quarter.is_multiple_of(3), size[0]) + x * radius, beyond(quarter < 2, size[1]) + y * radius]
            };
            (ObjectShape::Capsule, (0..36).map(point).collect())
        }
        None => (ObjectShape::Rectangle, corners.into()),
    })
}
