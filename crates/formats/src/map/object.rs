use std::{ops::Deref, path::Path, sync::Arc};

use multiplane_core::{Color, LayerId, Rect, scene::TileShape};

use super::{Properties, PropertyDetails, property::bytes_of};
use crate::{Problem, problem::unknown};

/// The shape of a [`MapObject`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "they are the editor's own names")]
pub enum ObjectShape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon,
    Polyline,
    /// An object that shows a tile. The object's item also has a `Sprite`.
    Tile,
    /// A text object, with its text. The object has a [`text_style`](MapObject::text_style), and no sprite.
    Text(String),
}

/// A Tiled object or an LDtk entity. The object's position is in the `Transform` of the same item or entity.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Tiled's id or LDtk's iid, by which properties refer to the object.
    pub id: String,
    /// The object's name. For an LDtk entity, the name is the `name` field, or else the entity's identifier.
    pub name: String,
    /// The object's class. For an LDtk entity, the class is the entity's identifier.
    pub class: String,
    /// The stage layer that the object is on.
    pub layer: LayerId,
    /// The object's shape, such as a rectangle, a polygon or a tile.
    pub shape: ObjectShape,
    /// The object's width and height, before rotation.
    pub size: [f64; 2],
    /// The object's rotation about its position, in radians.
    pub rotation: f64,
    /// The object's corners in layer coordinates, after rotation and any isometric projection. An ellipse is
    /// approximated by a polygon.
    pub outline: Arc<[[f64; 2]]>,
    /// The object's custom properties, including those inherited from its template and its tile.
    pub properties: Properties,
    /// The type names, points and object references of the object's custom properties.
    pub details: PropertyDetails,
    /// The [`id`](crate::Level::id) of the object's level. The id is empty in a Tiled map that is not part of a world.
    pub level: String,
    /// Whether the object is visible in the editor.
    pub visible: bool,
    /// The collision shapes of the object's tile in layer coordinates, scaled, mirrored and rotated to match the
    /// sprite.
    pub shapes: Box<[TileShape]>,
    /// The font and layout of a text object.
    pub text_style: Option<Box<MapTextStyle>>,
}

/// The font of a Tiled text object, and the layout of the text inside the object's rectangle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapTextStyle {
    /// The font family. The default is `"sans-serif"`.
    pub family: String,
    /// The font size, in world units.
    pub size: f64,
    /// The text's colour.
    pub color: Color,
    /// The text's horizontal and vertical alignment in the rectangle, from 0 (left or top) to 1 (right or bottom).
    pub align: [f64; 2],
    /// The text's draw order among the objects of its layer, comparable with a sprite's `z`.
    pub z: f32,
    /// Whether lines break at the rectangle's width.
    pub wrap: bool,
    /// Whether the text is bold.
    pub bold: bool,
    /// Whether the text is italic.
    pub italic: bool,
    /// Whether the text is underlined.
    pub underline: bool,
    /// Whether the text is struck through.
    pub strikeout: bool,
}

impl MapObject {
    /// Makes an object with no name, size or properties.
    pub(super) fn new(layer: LayerId, shape: ObjectShape, outline: Arc<[[f64; 2]]>) -> Self {
        Self {
            id: String::new(),
            name: String::new(),
            class: String::new(),
            layer,
            shape,
            size: [0.0; 2],
            rotation: 0.0,
            outline,
            properties: Properties::new(),
            details: PropertyDetails::default(),
            level: String::new(),
            visible: true,
            shapes: Box::default(),
            text_style: None,
        }
    }

    /// Estimates the object's heap memory, in bytes.
    pub(super) fn bytes(&self) -> usize {
        let text = if let ObjectShape::Text(text) = &self.shape { text } else { "" };
        let family = self.text_style.as_ref().map_or("", |style| &style.family);
        let texts: usize = [&self.id, &self.name, &self.class, &self.level, text, family].map(str::len).iter().sum();
        let shapes = size_of_val(&*self.outline) + bytes_of_shapes(&self.shapes);
        texts + shapes + bytes_of(&self.properties) + self.details.bytes()
    }

    /// Whether `name` is the object's name or class, in any letter case.
    pub(super) fn has_name_or_class(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.class.eq_ignore_ascii_case(name)
    }

    /// The bounding box of the object's outline.
    pub fn bounds(&self) -> Rect {
        let points = self.outline.iter().map(|&point| Rect::new(point, point));
        points.reduce(|all, point| all.union(&point)).unwrap_or_default()
    }
}

pub(super) fn bytes_of_shapes(shapes: &[TileShape]) -> usize {
    shapes.iter().map(|shape| size_of::<TileShape>() + size_of_val(&*shape.points)).sum()
}

/// The objects of a map, whether they are borrowed from the map's items or from a hecs world.
pub(crate) trait Objects: Iterator<Item: Deref<Target = MapObject>> + Sized {
    /// Returns the objects with this name or class. If there are none, the error suggests a similar name. `file` is the
    /// map's file.
    fn called(self, name: &str, file: &Path) -> Result<Vec<Self::Item>, Problem> {
        let (called, others): (Vec<_>, Vec<_>) = self.partition(|object| object.has_name_or_class(name));
        let names = others.iter().map(|object| object.name.as_str()).filter(|name| !name.is_empty());
        if called.is_empty() { Err(Problem::new(file, unknown("object", name, names))) } else { Ok(called) }
    }
}

impl<I: Iterator<Item: Deref<Target = MapObject>>> Objects for I {}
