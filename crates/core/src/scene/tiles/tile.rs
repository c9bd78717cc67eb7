use std::sync::Arc;

use crate::{
    frame::Color,
    math::Rect,
    scene::{Animation, Appearance, Image},
};

/// A kind of tile that the cells of a [`TileMap`](crate::TileMap) can hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// A number for the host's own use, which the engine ignores. A map loader stores the editor's tile id or grid
    /// value here.
    pub id: u32,
    /// What the tile shows: a solid colour, an image or a placeholder.
    pub appearance: Appearance,
    /// An animation that overrides the tile's appearance.
    pub animation: Option<Animation>,
    /// The fill colour of a solid tile, or the tint of its image.
    pub color: Color,
    /// The tile's width and height, before rotation.
    pub size: [f64; 2],
    /// The tile's centre, relative to the bottom left corner of its cell's bounding box, with y down.
    pub center: [f64; 2],
    /// Whether the tile is mirrored horizontally, and whether vertically. Mirroring comes before rotation.
    pub flip: [bool; 2],
    /// The tile's clockwise rotation, in radians.
    pub rotation: f64,
    /// The tile's collision shapes, in the units of [`size`](Self::size), relative to the tile's top left corner before
    /// flipping and rotation.
    pub shapes: Arc<[TileShape]>,
}

impl Tile {
    /// Creates a tile that shows an image at one unit per texel, aligned to the bottom left of its cell.
    pub fn new(image: Image) -> Self {
        Self { appearance: Appearance::Image(image), ..Self::solid(Color::WHITE, image.size().map(f64::from)) }
    }

    /// Creates a tile that is a rectangle of one colour, aligned to the bottom left of its cell.
    pub fn solid(color: Color, size: [f64; 2]) -> Self {
        let center = [size[0] / 2.0, -size[1] / 2.0];
        Self {
            id: 0,
            appearance: Appearance::Solid,
            animation: None,
            color,
            size,
            center,
            flip: [false; 2],
            rotation: 0.0,
            shapes: Arc::default(),
        }
    }

    builders! {
        with_id => id: u32,
        with_color => color: Color,
        with_flip => flip: [bool; 2],
        with_rotation => rotation: f64,
        with_appearance => appearance: Appearance,
        with_size => size: [f64; 2],
        with_center => center: [f64; 2],
    }

    converting_builders! {
        with_animation => animation: Option<Animation>,
        with_shapes => shapes: Arc<[TileShape]>,
    }
}

/// A collision shape of a [`Tile`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileShape {
    /// The shape's vertices, in order along its outline.
    pub points: Vec<[f64; 2]>,
    /// Whether the shape is a closed polygon. False for a line or a point, which has no inside.
    pub closed: bool,
    /// A label for the host's own use, such as `"one_way"`. A map loader stores the class from the map editor here.
    pub class: Arc<str>,
}

impl TileShape {
    /// Creates a closed polygon with an empty class.
    pub fn polygon(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { points: points.into(), closed: true, class: Arc::default() }
    }

    /// Returns the shape's axis-aligned bounding box.
    pub fn bounds(&self) -> Rect {
        let dots = self.points.iter().map(|&point| Rect::new(point, point));
        dots.reduce(|all, dot| all.union(&dot)).unwrap_or_default()
    }

    builders! {
        with_closed => closed: bool,
    }

    converting_builders! {
        with_class => class: Arc<str>,
    }
}
