//! Tells the opacity of a large quad, or of a block of tiles, over any rectangle of the screen.

use glam::{Affine2, DAffine2, DMat2, DVec2};

use crate::{
    frame::{
        Quad, Texture,
        opacity::{Opacity, OpacityMap},
    },
    math::Rect,
};

/// No sample lies nearer than this to a pixel's edge, even with multisampling. A surface that ends within this many
/// pixels of a cell's edge therefore still fills the cell, and does not reach the next one.
const EDGE_SLACK: f64 = 1.0 / 32.0;
/// How far a filter can reach from a pixel's centre, in the pixel's own width. This allows for mipmaps, whose texels
/// can be larger than a pixel.
const FILTER_REACH: f64 = 3.0;

#[derive(Clone, Copy)]
enum Contents<'a> {
    Uniform(Opacity),
    Mapped(&'a OpacityMap),
}

/// A rectangle at any angle on the screen, whose opacity is known. Its *local* coordinates are texels for an image.
pub(super) struct Surface<'a> {
    /// The box around the surface, in pixels.
    pub bounds: Rect,
    /// Whether the surface's edges follow the screen's axes, so that the surface fills its `bounds`.
    pub is_upright: bool,
    pixels_to_local: DAffine2,
    /// The surface's own rectangle, in local coordinates.
    area: Rect,
    contents: Contents<'a>,
    /// The local rectangle that sampling is clamped to.
    sampled: Rect,
    /// How far a pixel's samples can lie outside the pixel, in local units.
    reach: f64,
}

/// How a surface covers a rectangle of pixels.
pub(super) struct Covering {
    /// The opacity of the part of the surface that lies in the rectangle.
    pub opacity: Opacity,
    /// Whether the surface reaches over the whole rectangle.
    pub fills: bool,
}

impl<'a> Surface<'a> {
    /// The surface of a quad that has its draw's offset added. `texture` is `None` if the pixels are not known.
    pub fn of_quad(quad: &Quad, transform: &Affine2, texture: Option<&'a Texture>) -> Option<Self> {
        let (area, contents) = if quad.has(Quad::SOLID) {
            (Rect::new([0.0; 2], [1.0; 2]), Contents::Uniform(Opacity::Opaque))
        } else {
            let [left, top, right, bottom] = quad.source.map(f64::from);
            let uniform = || Contents::Uniform(texture.map_or(Opacity::Mixed, |texture| texture.opacity_of(quad)));
            let map = texture.and_then(|texture| texture.opacity_map_for(quad));
            (Rect::new([left, top], [right, bottom]), map.map_or_else(uniform, Contents::Mapped))
        };
        let flips = DVec2::from([Quad::FLIP_X, Quad::FLIP_Y].map(|flip| if quad.has(flip) { -1.0 } else { 1.0 }));
        let scale = DVec2::from(quad.area().size()) / DVec2::from(area.size()) * flips;
        let placement =
            DAffine2::from_scale_angle_translation(scale, quad.radians().into(), quad.area().center().into())
                * DAffine2::from_translation(-DVec2::from(area.center()));
        let mut surface = Self::new(quad, transform, placement, area, contents)?;
        let DMat2 { x_axis, y_axis } = surface.pixels_to_local.matrix2;
        surface.sampled = quad.sampled_texels();
        surface.reach = 1.0 + FILTER_REACH * (x_axis.abs() + y_axis.abs()).max_element();
        Some(surface)
    }

    /// The surface of a retained batch's grid of opaque tiles.
    pub fn of_tiles(tiles: &'a OpacityMap, offset: [f32; 2], transform: &Affine2) -> Option<Self> {
        let Rect { min: [left, top], max: [right, bottom] } = tiles.area;
        let whole = Quad { rect: [left, top, right, bottom].map(|edge| edge as f32), ..Quad::default() }.moved(offset);
        let placement = DAffine2::from_translation(offset.map(f64::from).into());
        Self::new(&whole, transform, placement, tiles.area, Contents::Mapped(tiles))
    }

    /// Returns `None` for a surface that has no area or is not finite. `placement` takes local coordinates to those of
    /// `quad`.
    fn new(quad: &Quad, transform: &Affine2, placement: DAffine2, area: Rect, contents: Contents<'a>) -> Option<Self> {
        let pixels_to_local = Some((transform.as_daffine2() * placement).inverse()).filter(DAffine2::is_finite)?;
        // The corners are computed in f32, as a renderer does, so that neighbours which share an edge still share it.
        let corners = quad.corners().map(|corner| transform.transform_point2(corner.into()).as_dvec2());
        let bounds = Rect::between(corners[0], corners[2]).union(&Rect::between(corners[1], corners[3]));
        let is_upright = quad.angle == 0 && transform.x_axis.y == 0.0 && transform.y_axis.x == 0.0;
        Some(Self { bounds, is_upright, pixels_to_local, area, contents, sampled: area, reach: 0.0 })
    }

    /// The width or height of one texel in pixels, whichever is greater.
    pub fn texel_size(&self) -> f64 {
        let DMat2 { x_axis, y_axis } = self.pixels_to_local.matrix2;
        x_axis.length().min(y_axis.length()).recip()
    }

    #[inline]
    pub fn over(&self, pixels: &Rect) -> Covering {
        let local = pixels.grown(DVec2::splat(-EDGE_SLACK)).transformed(&self.pixels_to_local);
        let fills = self.area.contains(local.min) && self.area.contains(local.max);
        let opacity = match self.contents {
            _ if !local.overlaps(&self.area) => Opacity::Clear,
            Contents::Uniform(opacity) => opacity,
            Contents::Mapped(map) => {
                let Rect { min, max } = local.grown(DVec2::splat(self.reach));
                map.within(DVec2::from(min).max(self.sampled.min.into()), DVec2::from(max).min(self.sampled.max.into()))
            }
        };
        Covering { opacity, fills }
    }
}

/// The part of a cell that is still uncovered, where upright surfaces end inside the cell. Two surfaces that meet at a
/// seam then cover the cell together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap(Rect);

impl Gap {
    pub fn new(cell: &Rect) -> Self {
        Self(cell.grown(DVec2::splat(-EDGE_SLACK)))
    }

    /// Narrows the gap by an opaque rectangle, where the rest is a rectangle too. Returns whether the gap has closed.
    pub fn cover(&mut self, opaque: &Rect) -> bool {
        let Rect { min, max } = &mut self.0;
        let reaches_start = [0, 1].map(|axis| opaque.min[axis] <= min[axis]);
        let reaches_end = [0, 1].map(|axis| opaque.max[axis] >= max[axis]);
        for (axis, other) in [(0, 1), (1, 0)] {
            if reaches_start[other] && reaches_end[other] {
                if reaches_start[axis] {
                    min[axis] = min[axis].max(opaque.max[axis]);
                } else if reaches_end[axis] {
                    max[axis] = max[axis].min(opaque.min[axis]);
                }
            }
        }
        min[0] >= max[0] || min[1] >= max[1]
    }
}
