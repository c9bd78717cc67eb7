//! Finds the pixels that a quad covers, by a GPU's rasterisation rules: corners snap to 1/256 pixel, and a pixel centre
//! on a top or left edge is inside.

use std::ops::Range;

use multiplane_core::{Quad, frame::Viewport};

pub(crate) type Affine = [[f32; 2]; 3];

#[inline(always)]
pub(crate) fn apply([x_axis, y_axis, translation]: &Affine, [x, y]: [f32; 2]) -> [f32; 2] {
    [x_axis[0] * x + y_axis[0] * y + translation[0], x_axis[1] * x + y_axis[1] * y + translation[1]]
}

/// Whether the quad is axis-aligned on the screen.
#[inline(always)]
fn is_axis_aligned(quad: &Quad, transform: &Affine) -> bool {
    quad.angle == 0 && transform[0][1] == 0.0 && transform[1][0] == 0.0
}

#[inline(always)]
fn clipped(low: f64, high: f64, viewport: Viewport, axis: usize) -> Range<u32> {
    let (first, end) = (viewport.origin[axis], viewport.origin[axis] + viewport.size[axis]);
    (low as u32).max(first)..(high as u32).min(end)
}

/// The pixels along one axis whose centres are at least `low` and less than `high`.
#[inline(always)]
fn pixels_between(low: f64, high: f64, viewport: Viewport, axis: usize) -> Range<u32> {
    clipped((low - 0.5).ceil(), (high - 0.5).ceil(), viewport, axis)
}

/// A conservative range of the pixel rows that a quad covers, which is cheaper to compute than a [`Coverage`].
#[inline]
pub(crate) fn bounding_rows(quad: &Quad, transform: &Affine, viewport: Viewport) -> Range<u32> {
    let [left, top, right, bottom] = quad.rect;
    if left == right {
        return 0..0;
    }
    let corners =
        if quad.angle == 0 { [[left, top], [right, top], [right, bottom], [left, bottom]] } else { quad.corners() };
    let [a, b, c, d] = corners.map(|corner| apply(transform, corner)[1]);
    clipped(a.min(b).min(c.min(d)).into(), f64::from(a.max(b).max(c.max(d))) + 1.0, viewport, 1)
}

/// The pixels that one quad covers.
pub(crate) struct Coverage {
    pub rows: Range<u32>,
    /// The pixel columns of the quad's bounding box.
    pub columns: Range<u32>,
    /// The corners of a rotated quad in pixels, or `None` if the quad is axis-aligned and so fills its bounding box.
    rotated_corners: Option<[[f64; 2]; 4]>,
}

impl Coverage {
    #[inline(always)]
    pub fn new(quad: &Quad, transform: &Affine, viewport: Viewport) -> Self {
        let axis_aligned = is_axis_aligned(quad, transform);
        let [left, top, right, bottom] = quad.rect;
        let unsnapped =
            if axis_aligned { [[left, top], [right, top], [right, bottom], [left, bottom]] } else { quad.corners() };
        let mut corners = [[0.0; 2]; 4];
        let (mut min, mut max) = ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2]);
        for (corner, unsnapped) in corners.iter_mut().zip(unsnapped) {
            let pixel = apply(transform, unsnapped);
            for axis in 0..2 {
                corner[axis] = (f64::from(pixel[axis]) * 256.0).round_ties_even() / 256.0;
                min[axis] = min[axis].min(corner[axis]);
                max[axis] = max[axis].max(corner[axis]);
            }
        }
        let columns = pixels_between(min[0], max[0], viewport, 0);
        let rows = pixels_between(min[1], max[1], viewport, 1);
        Self { rows, columns, rotated_corners: (!axis_aligned).then_some(corners) }
    }

    #[inline(always)]
    pub fn is_axis_aligned(&self) -> bool {
        self.rotated_corners.is_none()
    }

    /// The pixel columns that the quad covers in one row.
    #[inline(always)]
    pub fn span(&self, row: u32) -> Range<u32> {
        let Some(corners) = &self.rotated_corners else { return self.columns.clone() };
        let y = f64::from(row) + 0.5;
        let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
        for side in 0..4 {
            // Each edge is evaluated from top to bottom, so that two quads that share an edge round it alike and leave
            // no gap.
            let (a, b) = (corners[side], corners[(side + 1) % 4]);
            let (upper, lower) = if a[1] < b[1] { (a, b) } else { (b, a) };
            if (upper[1]..lower[1]).contains(&y) {
                let x = upper[0] + (lower[0] - upper[0]) * (y - upper[1]) / (lower[1] - upper[1]);
                left = left.min(x);
                right = right.max(x);
            }
        }
        let (first, end) = ((left - 0.5).ceil() as u32, (right - 0.5).ceil() as u32);
        first.max(self.columns.start)..end.min(self.columns.end)
    }
}

/// The part of a row's span of pixels that lies inside a [clip](multiplane_core::frame::Command::clip) half-plane. The
/// result never starts before the span does.
#[inline(always)]
pub(crate) fn cut(span: Range<u32>, row: u32, clip: Option<[f32; 3]>) -> Range<u32> {
    let Some([a, b, c]) = clip.map(|clip| clip.map(f64::from)) else { return span };
    let at_left = b * (f64::from(row) + 0.5) + c;
    let crossing = -at_left / a - 0.5;
    match a {
        _ if a > 0.0 => span.start.max((crossing.floor() + 1.0) as u32)..span.end,
        _ if a < 0.0 => span.start..span.end.min(crossing.ceil() as u32),
        _ => span.start..if at_left > 0.0 { span.end } else { span.start },
    }
}
