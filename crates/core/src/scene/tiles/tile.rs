use std::sync::Arc;

use crate::{
    frame::Color,
    math::Rect,
    scene::{Animation, Appearance, Image},
};

/// One kind of thing that the cells of a [`TileMap`](crate::TileMap) can hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tile {
    /// It means something only to the host: a loader puts the editor's tile id or grid value here.
    pub id: u32,
    /// What it shows.
    pub appearance: Appearance,
    /// Takes the place of its look.
    pub animation: Option<Animation>,
    /// Its colour, or the tint of its image.
    pub color: Color,
    /// Its width and height before turning.
    pub size: [f64; 2],
    /// Its middle, from the bottom left of its cell's box, with y down.
    pub center: [f64; 2],
    /// Mirrors it before turning.
    pub flip: [bool; 2],
    /// Clockwise, in radians.
    pub rotation: f64,
    /// What a game collides with, measured as [`size`](Self::size) is, from its top left before it is mirrored or turned.
    pub shapes: Arc<[TileShape]>,
}

impl Tile {
    /// An image at one unit a texel, standing on the bottom left of its cell.
    pub fn new(image: Image) -> Self {
        Self { appearance: Appearance::Image(image), ..Self::solid(Color::WHITE, image.size().map(f64::from)) }
    }

    /// A rectangle of one colour, standing on the bottom left of its cell.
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
    }
}

/// A collision shape of a [`Tile`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileShape {
    /// Its corners, in order round it.
    pub points: Vec<[f64; 2]>,
    /// False for a line or a point, which has no inside.
    pub closed: bool,
    /// It means something only to the host, such as `"one_way"`. A loader puts the shape's class here.
    pub class: Arc<str>,
}

impl TileShape {
    /// A closed shape with no class.
    pub fn polygon(points: impl Into<Vec<[f64; 2]>>) -> Self {
        Self { points: points.into(), closed: true, class: Arc::default() }
    }

    /// The box around it.
    pub fn bounds(&self) -> Rect {
        let dots = self.points.iter().map(|&point| Rect::new(point, point));
        dots.reduce(|all, dot| all.union(&dot)).unwrap_or_default()
    }
}
