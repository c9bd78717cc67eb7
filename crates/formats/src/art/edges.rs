//! Tells whether a picture tiles from side to side.

use multiplane_core::Color;

/// At most this many rows of a picture are examined.
const ROW_LIMIT: u32 = 256;
/// A step of this many levels of 255, on average, is not seen as a seam even in a flat colour.
const FAINT_STEP: u32 = 3;

/// What shows where one copy of a picture meets the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edges {
    /// The picture has no paint at its left or right edge.
    Clear,
    /// The paint at the right edge continues at the left.
    Joined,
    /// The paint breaks off.
    Seam,
}

impl Edges {
    /// Compares the step from a picture's last column to its first with the steps between its other columns. The pixels
    /// have straight alpha.
    pub fn of([width, height]: [u32; 2], pixel_at: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let mut steps = vec![0; width as usize];
        let mut painted_rows = 0;
        for y in (0..height).step_by(height.div_ceil(ROW_LIMIT) as usize) {
            let pixel = |x: u32| Color::from(pixel_at(x, y)).premultiplied();
            let mut left = pixel(width - 1);
            painted_rows += u32::from(left[3].max(pixel(0)[3]) > 0);
            for (step, right) in steps.iter_mut().zip((0..width).map(pixel)) {
                *step += u32::from((0..4).map(|channel| left[channel].abs_diff(right[channel])).max().unwrap_or(0));
                left = right;
            }
        }
        let seam = steps.swap_remove(0);
        steps.sort_unstable();
        // The few largest steps are left out, since one straight wall in a painting does not excuse a seam.
        let usual = steps.get(steps.len() * 49 / 50).copied().unwrap_or(0);
        match painted_rows {
            0 => Self::Clear,
            _ if seam <= usual * 3 / 2 + FAINT_STEP * painted_rows => Self::Joined,
            _ => Self::Seam,
        }
    }
}
