use std::{ops::Deref, path::Path, sync::Arc};

use multiplane_core::{Color, LayerId, Rect, scene::TileShape};

use super::{Properties, PropertyDetails, property::bytes_of};
use crate::{Problem, problem::unknown};

/// What kind of thing a [`MapObject`] is.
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
    /// It has a `Sprite` too.
    Tile,
    /// It has a [`text_style`](MapObject::text_style), and no sprite.
    Text(String),
}

/// A Tiled object or an LDtk entity, beside a `Transform` at its position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Tiled's id or LDtk's iid, by which properties refer to it.
    pub id: String,
    /// For LDtk, its `name` field, or else its identifier.
    pub name: String,
    /// For LDtk, its identifier.
    pub class: String,
    /// The layer that it is on.
    pub layer: LayerId,
    /// What kind of thing it is.
    pub shape: ObjectShape,
    /// Its width and height, before turning.
    pub size: [f64; 2],
    /// In radians, about its position.
    pub rotation: f64,
    /// Its corners on its layer, turned and projected. An ellipse is given as a polygon.
    pub outline: Arc<[[f64; 2]]>,
    /// Its own, with those of its template and its tile.
    pub properties: Properties,
    /// The types, points and references among its properties.
    pub details: PropertyDetails,
    /// The [`id`](crate::Level::id) of its level. In a lone Tiled map it is empty.
    pub level: String,
    /// Whether its editor shows it.
    pub visible: bool,
    /// The collision shapes of its tile on its layer, scaled, mirrored and turned as its picture is.
    pub shapes: Box<[TileShape]>,
    /// How a text object is set.
    pub text_style: Option<Box<MapTextStyle>>,
}

/// How a Tiled text object is set inside its rectangle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapTextStyle {
    /// The name of its font. The default is `"sans-serif"`.
    pub family: String,
    /// The size of its font, in world units.
    pub size: f64,
    /// Its colour.
    pub color: Color,
    /// Where the text is in the rectangle, in fractions from the top left.
    pub align: [f64; 2],
    /// Its place among the objects of its layer, as a sprite's `z`.
    pub z: f32,
    /// Whether lines break at the rectangle's width.
    pub wrap: bool,
    /// Whether it is bold.
    pub bold: bool,
    /// Whether it is italic.
    pub italic: bool,
    /// Whether it is underlined.
    pub underline: bool,
    /// Whether it is struck through.
    pub strikeout: bool,
}

impl MapObject {
    /// One with no name, size or properties.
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

    /// Roughly the memory that it takes besides its own size.
    pub(super) fn bytes(&self) -> usize {
        let text = if let ObjectShape::Text(text) = &self.shape { text } else { "" };
        let family = self.text_style.as_ref().map_or("", |style| &style.family);
        let texts: usize = [&self.id, &self.name, &self.class, &self.level, text, family].map(str::len).iter().sum();
        let shapes = size_of_val(&*self.outline) + bytes_of_shapes(&self.shapes);
        texts + shapes + bytes_of(&self.properties) + self.details.bytes()
    }

    /// Whether `name` is the object's name or class, in any letter case.
    pub(super) fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.class.eq_ignore_ascii_case(name)
    }

    /// The bounding box of the object's outline.
    pub fn bounds(&self) -> Rect {
        self.outline
            .iter()
            .map(|&point| Rect::new(point, point))
            .reduce(|all, point| all.union(&point))
            .unwrap_or_default()
    }
}

pub(super) fn bytes_of_shapes(shapes: &[TileShape]) -> usize {
    shapes.iter().map(|shape| size_of::<TileShape>() + size_of_val(&*shape.points)).sum()
}

/// The objects of a map, whether they are borrowed from the map's items or from a hecs world.
pub(crate) trait Objects: Iterator<Item: Deref<Target = MapObject>> + Sized {
    /// The objects with this name or class. With none, the error suggests a name. `file` is the map's file.
    fn called(self, name: &str, file: &Path) -> Result<Vec<Self::Item>, Problem> {
        let (called, others): (Vec<_>, Vec<_>) = self.partition(|object| object.is_called(name));
        let names = others.iter().map(|object| object.name.as_str()).filter(|name| !name.is_empty());
        if called.is_empty() { Err(Problem::new(file, unknown("object", name, names))) } else { Ok(called) }
    }
}

impl<I: Iterator<Item: Deref<Target = MapObject>>> Objects for I {}
