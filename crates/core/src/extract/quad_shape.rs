//! Converts a sprite's f64 rectangle on its layer into f32 quads that are relative to the camera.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::{
    camera::Projection,
    frame::Quad,
    math::{angle_steps, direction, turned_half},
    scene::{Image, Piece, Shape},
};

/// A rectangle relative to the view's centre, with y down.
#[derive(Clone, Copy)]
pub(super) struct QuadShape {
    center: DVec2,
    half: DVec2,
    /// The rotation in 65,536ths of a turn, as in a [`Quad`].
    angle: u16,
    /// The [`Quad`] flags for horizontal and vertical flips.
    flags: u16,
}

impl QuadShape {
    /// Converts a shape to view coordinates. Returns `None` if the shape is empty, not finite, or outside `window`.
    #[inline(always)]
    pub fn visible(shape: &Shape, projection: &Projection, window: [DVec2; 2]) -> Option<Self> {
        let turn = if shape.rotation == 0.0 { DVec2::X } else { direction(shape.rotation) };
        let (quad_shape, shows) = Self::new(shape, turn, projection, window);
        shows.then_some(quad_shape)
    }

    /// A branch-free form of [`visible`](Self::visible), which returns the converted shape and whether the shape is
    /// visible. `turn` is the unit vector of the shape's rotation.
    #[inline(always)]
    pub fn new(shape: &Shape, turn: DVec2, projection: &Projection, [low, high]: [DVec2; 2]) -> (Self, bool) {
        let center = projection.relative(shape.center);
        let half = shape.half;
        let turn = turn.abs();
        let reach =
            if shape.rotation == 0.0 { half } else { DVec2::new(half.dot(turn), half.x * turn.y + half.y * turn.x) };
        let (min, max) = (center - reach, center + reach);
        let shows = (min.x < high.x) & (min.y < high.y) & (low.x < max.x) & (low.y < max.y);
        let has_size = (half.x > 0.0) & (half.y > 0.0) & (half.x + half.y < f64::MAX);
        let angle = if shape.rotation == 0.0 { 0 } else { angle_steps(shape.rotation * projection.y_sign) };
        let flags = u16::from(shape.flip[0]) * Quad::FLIP_X + u16::from(shape.flip[1]) * Quad::FLIP_Y;
        (Self { center, half, angle, flags }, shows & has_size)
    }

    /// Copies the shape field by field. Passing the copy to a rarely called function lets the original stay in
    /// registers.
    #[inline(always)]
    pub fn rebuilt(&self) -> Self {
        Self { center: self.center, half: self.half, angle: self.angle, flags: self.flags }
    }

    /// Returns a function that gives the shape of a part of this rectangle, such as a glyph in a line of text. A part's
    /// edges are fractions of the rectangle's size, measured from the rectangle's centre.
    #[inline(always)]
    pub fn parts(self) -> impl Fn([f32; 4]) -> Self {
        let to_offset = self.flipped(self.half);
        let turn = (self.angle != 0).then(|| DVec2::from_angle(self.radians()));
        move |rect: [f32; 4]| {
            let [left, top, right, bottom] = rect.map(f64::from);
            let offset = DVec2::new(left + right, top + bottom) * to_offset;
            let center = self.center + turn.map_or(offset, |turn| turn.rotate(offset));
            Self { center, half: DVec2::new(right - left, bottom - top) * self.half, ..self }
        }
    }

    #[inline(always)]
    pub fn quad(&self, source: [u16; 4], color: [u8; 4]) -> Quad {
        self.quad_between([self.center - self.half, self.center + self.half], source, color, self.flags)
    }

    pub fn solid_quad(&self, color: [u8; 4], projection: &Projection) -> Quad {
        let (mut min, mut max) = (self.center - self.half, self.center + self.half);
        if self.angle == 0 {
            // Clip the quad to the area around the view. Under a rotated camera, f32 corners far off screen would make
            // the visible edge imprecise.
            let limit = projection.half_extent() * 2.0;
            (min, max) = (min.max(-limit), max.min(limit));
        }
        self.quad_between([min, max], [0; 4], color, Quad::SOLID)
    }

    /// The quad for the part of `image` that lies in one atlas `piece`. Returns `None` if no part lies there, or if the
    /// part is out of view.
    pub fn piece_quad(&self, image: Image, piece: &Piece, color: [u8; 4], projection: &Projection) -> Option<Quad> {
        let whole = image.rect;
        let (source, part) = piece.source_of(image)?;
        if part == whole {
            return Some(self.quad(source, color));
        }
        let continues: u16 = (0..4).filter(|&side| part[side] != whole[side]).map(|side| Quad::CONTINUES[side]).sum();
        let [min, max] = self.corners_of_part(whole, part);
        let reach = projection.half_extent() + turned_half((max - min) * 0.5, self.radians());
        let shows = min.midpoint(max).abs().cmplt(reach).all();
        shows.then(|| self.quad_between([min, max], source, color, self.flags | continues))
    }

    /// The corners of a part of the image. A quad rotates about its own centre, so the part is moved to where rotating
    /// the whole image would take it.
    fn corners_of_part(&self, whole: [u16; 4], part: [u16; 4]) -> [DVec2; 2] {
        let half = self.flipped(self.half);
        let from_center = |side: usize| {
            let axis = side % 2;
            let fraction = f64::from(part[side] - whole[axis]) / f64::from(whole[axis + 2] - whole[axis]);
            (fraction * 2.0 - 1.0) * half[axis]
        };
        let (a, b) = (DVec2::new(from_center(0), from_center(1)), DVec2::new(from_center(2), from_center(3)));
        let center = self.center + (DVec2::from_angle(self.radians()).rotate(a.midpoint(b)) - a.midpoint(b));
        [center + a.min(b), center + a.max(b)]
    }

    fn flipped(&self, vector: DVec2) -> DVec2 {
        vector * DVec2::from([Quad::FLIP_X, Quad::FLIP_Y].map(|flip| if self.flags & flip == 0 { 1.0 } else { -1.0 }))
    }

    fn radians(&self) -> f64 {
        f64::from(self.angle) * (TAU / 65536.0)
    }

    #[inline(always)]
    fn quad_between(&self, [min, max]: [DVec2; 2], source: [u16; 4], color: [u8; 4], flags: u16) -> Quad {
        let rect = [min.x as f32, min.y as f32, max.x as f32, max.y as f32];
        Quad { rect, source, color, angle: self.angle, flags }
    }
}
