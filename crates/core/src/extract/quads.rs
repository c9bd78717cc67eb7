//! From a sprite's f64 rectangle to f32 quads relative to the camera.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::{Color, Image, Quad, geometry::turned_half, sprite::Shape, texture::Piece, view::Projection};

/// A sprite relative to the view's centre, with y down.
pub(super) struct Placed {
    center: DVec2,
    half: DVec2,
    flip: [bool; 2],
    angle: u16,
    color: [u8; 4],
}

impl Placed {
    #[inline]
    pub fn new(shape: &Shape, projection: &Projection, color: Color) -> Self {
        let turns = shape.rotation * projection.y_sign / TAU;
        // Casting through a signed integer wraps whole turns away.
        let angle = if turns == 0.0 { 0 } else { (turns.fract() * 65536.0).round() as i32 as u16 };
        let center = projection.relative(shape.center);
        Self { center, half: shape.half, flip: shape.flip, angle, color: color.premultiplied() }
    }

    /// Its centre and its size, unless it is turned or flipped.
    #[inline]
    pub fn upright(&self) -> Option<([f32; 2], [f32; 2])> {
        (self.angle == 0 && self.flip == [false; 2])
            .then(|| (self.center.as_vec2().into(), (self.half * 2.0).as_vec2().into()))
    }

    /// A rectangle of it, given in fractions of its size from its middle.
    #[inline]
    pub fn part(&self, rect: [f32; 4], color: Color) -> Self {
        let [left, top, right, bottom] = rect.map(f64::from);
        let sign = DVec2::from(self.flip.map(|flipped| if flipped { -1.0 } else { 1.0 }));
        let mut offset = DVec2::new(left + right, top + bottom) * self.half * sign;
        if self.angle != 0 {
            offset = DVec2::from_angle(f64::from(self.angle) * (TAU / 65536.0)).rotate(offset);
        }
        let half = DVec2::new(right - left, bottom - top) * self.half;
        Self { center: self.center + offset, half, color: color.premultiplied(), ..*self }
    }

    #[inline]
    pub fn solid(&self, projection: &Projection) -> Quad {
        let (mut min, mut max) = (self.center - self.half, self.center + self.half);
        if self.angle == 0 {
            // Corners far off screen would cost a turned camera its precision at the edge that shows.
            let limit = projection.half_extent() * 2.0;
            (min, max) = (min.max(-limit), max.min(limit));
        }
        self.quad(min, max, [0; 4], Quad::SOLID)
    }

    /// The quad for the part of `image` that lies in `piece`, if there is one and it shows.
    #[inline]
    pub fn textured(&self, image: Image, piece: &Piece, projection: &Projection) -> Option<Quad> {
        let (wanted, (source, part)) = (image.rect, piece.source_of(image)?);
        let flags = u16::from(self.flip[0]) * Quad::FLIP_X + u16::from(self.flip[1]) * Quad::FLIP_Y;
        if part == wanted {
            return Some(self.quad(self.center - self.half, self.center + self.half, source, flags));
        }
        let continues: u16 = (0..4).filter(|&side| part[side] != wanted[side]).map(|side| Quad::CONTINUES[side]).sum();
        let [min, max] = self.part_of(wanted, part);
        let radians = f64::from(self.angle) * (TAU / 65536.0);
        let reach = projection.half_extent() + turned_half((max - min) * 0.5, radians);
        min.midpoint(max).abs().cmplt(reach).all().then(|| self.quad(min, max, source, flags | continues))
    }

    /// The corners of a part of the picture, placed so that turning it about its own middle puts it right.
    fn part_of(&self, whole: [u16; 4], part: [u16; 4]) -> [DVec2; 2] {
        let from_center = |side: usize| {
            let axis = side % 2;
            let fraction = f64::from(part[side] - whole[axis]) / f64::from(whole[axis + 2] - whole[axis]);
            (fraction * 2.0 - 1.0) * if self.flip[axis] { -self.half[axis] } else { self.half[axis] }
        };
        let (a, b) = (DVec2::new(from_center(0), from_center(1)), DVec2::new(from_center(2), from_center(3)));
        let turn = DVec2::from_angle(f64::from(self.angle) * (TAU / 65536.0));
        let center = self.center + (turn.rotate(a.midpoint(b)) - a.midpoint(b));
        [center + a.min(b), center + a.max(b)]
    }

    #[inline]
    fn quad(&self, min: DVec2, max: DVec2, source: [u16; 4], flags: u16) -> Quad {
        let rect = [min.x as f32, min.y as f32, max.x as f32, max.y as f32];
        Quad { rect, source, color: self.color, angle: self.angle, flags }
    }
}
