//! Scenes and a comparison for checking a renderer of your own against this one.
//!
//! ```
//! # use multiplane_raster::{conformance, Rasterizer};
//! # let mut my_renderer = Rasterizer::default();
//! let mut pixels = Vec::new();
//! for case in conformance::cases() {
//!     my_renderer.render(&case.frame, &mut pixels)?;
//!     conformance::compare(&case.frame, &pixels).map_err(|mismatch| format!("{}: {mismatch}", case.name))?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod scenes;

use std::{error::Error, fmt};

use multiplane_core::Frame;
pub use scenes::{cases, optional_cases};

use crate::{RasterError, Rasterizer};

/// How many levels a channel may be off by.
pub const TOLERANCE: u8 = 2;
/// A GPU may place an edge this many pixels from where the CPU does.
const EDGE_ERROR: f32 = 1.0 / 64.0;
/// A pixel that changes by more than this when the picture moves by [`EDGE_ERROR`] is on an edge.
const EDGE_CONTRAST: u8 = 4;

/// One small frame that tries one feature of a renderer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// What it tries.
    pub name: &'static str,
    /// What to draw.
    pub frame: Frame,
}

/// Checks a picture of any frame, in premultiplied RGBA from the top left, blended on sRGB values.
///
/// Each channel must be within [`TOLERANCE`] of the CPU's picture. A pixel whose centre is on an edge may show either side.
/// A renderer may do without mipmaps: it then passes if linear sampling mixes just the four nearest texels throughout.
pub fn compare(frame: &Frame, pixels: &[u8]) -> Result<(), Mismatch> {
    compare_with(frame, pixels, false).or_else(|mismatch| compare_with(frame, pixels, true).map_err(|_| mismatch))
}

fn compare_with(frame: &Frame, pixels: &[u8], is_bilinear: bool) -> Result<(), Mismatch> {
    let draw_shifted = |[x, y]: [f32; 2]| {
        let (mut frame, mut pixels) = (frame.clone(), Vec::new());
        for pass in &mut frame.passes {
            let translation = &mut pass.transform[2];
            translation[0] += x * EDGE_ERROR;
            translation[1] += y * EDGE_ERROR;
        }
        Rasterizer { is_bilinear, ..Rasterizer::default() }
            .render(&frame, &mut pixels)
            .map(|()| pixels)
            .map_err(Mismatch::Frame)
    };
    let reference = draw_shifted([0.0, 0.0])?;
    if reference.len() != pixels.len() {
        return Err(Mismatch::Frame(RasterError::Length { expected: reference.len(), found: pixels.len() }));
    }
    let shifted = [
        draw_shifted([-1.0, -1.0])?,
        draw_shifted([1.0, -1.0])?,
        draw_shifted([-1.0, 1.0])?,
        draw_shifted([1.0, 1.0])?,
    ];
    let at = |picture: &[u8], index: usize| picture.as_chunks::<4>().0[index];
    let within = |a: [u8; 4], b: [u8; 4], levels: u8| (0..4).all(|channel| a[channel].abs_diff(b[channel]) <= levels);
    let mut wrong = (0..pixels.len() / 4).filter(|&index| {
        let (expected, found) = (at(&reference, index), at(pixels, index));
        let mut other_sides =
            shifted.iter().map(|picture| at(picture, index)).filter(|&side| !within(side, expected, EDGE_CONTRAST));
        !within(found, expected, TOLERANCE) && !other_sides.any(|side| within(found, side, TOLERANCE + EDGE_CONTRAST))
    });
    let Some(index) = wrong.next() else { return Ok(()) };
    let first = [index as u32 % frame.size[0], index as u32 / frame.size[0]];
    Err(Mismatch::Pixels { count: 1 + wrong.count(), first, expected: at(&reference, index), found: at(pixels, index) })
}

/// How a picture differs from the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mismatch {
    /// The frame cannot be drawn on the CPU, or the picture has another size.
    Frame(RasterError),
    /// Some pixels are wrong.
    Pixels {
        /// How many.
        count: usize,
        /// Where the first one is.
        first: [u32; 2],
        /// What it should be.
        expected: [u8; 4],
        /// What it is.
        found: [u8; 4],
    },
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame(error) => error.fmt(f),
            Self::Pixels { count, first, expected, found } => {
                write!(f, "{count} pixels are wrong; the one at {first:?} is {found:?}, and should be {expected:?}")
            }
        }
    }
}

impl Error for Mismatch {}
