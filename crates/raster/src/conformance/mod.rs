//! Test scenes and a picture comparison, for checking your own renderer against the CPU renderer.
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

/// The greatest difference from the reference, in 8-bit levels, that a colour channel may have.
pub const TOLERANCE: u8 = 2;
/// A GPU may place an edge this many pixels from where the CPU does.
const EDGE_ERROR: f32 = 1.0 / 64.0;
/// A pixel counts as lying on an edge if it changes by more than this many levels when the picture moves by
/// [`EDGE_ERROR`].
const EDGE_CONTRAST: u8 = 4;

/// A test case: a small frame that exercises one feature of a renderer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case {
    /// The name of the feature that the case tests.
    pub name: &'static str,
    /// The frame that the renderer under test should draw.
    pub frame: Frame,
}

/// Compares your renderer's picture of any frame with the CPU renderer's picture. `pixels` must be premultiplied RGBA
/// from the top left, blended on sRGB values.
///
/// Each channel must be within [`TOLERANCE`] of the CPU's picture. A pixel whose centre is on an edge may show either
/// side of the edge. A renderer without mipmaps also passes, if its linear filter is plain bilinear sampling
/// everywhere.
pub fn compare(frame: &Frame, pixels: &[u8]) -> Result<(), Mismatch> {
    compare_with(frame, pixels, false).or_else(|mismatch| compare_with(frame, pixels, true).map_err(|_| mismatch))
}

fn compare_with(frame: &Frame, pixels: &[u8], is_bilinear: bool) -> Result<(), Mismatch> {
    let draw_shifted = |[x, y]: [f32; 2]| {
        let mut frame = frame.clone();
        for pass in frame.passes.iter_mut().chain(&mut frame.subview_passes) {
            let translation = &mut pass.transform[2];
            translation[0] += x * EDGE_ERROR;
            translation[1] += y * EDGE_ERROR;
        }
        let mut pixels = Vec::new();
        let mut rasterizer = Rasterizer { is_bilinear, ..Rasterizer::default() };
        rasterizer.render(&frame, &mut pixels).map(|()| pixels).map_err(Mismatch::Frame)
    };
    let reference = draw_shifted([0.0, 0.0])?;
    if reference.len() != pixels.len() {
        return Err(Mismatch::Frame(RasterError::Length { expected: reference.len(), found: pixels.len() }));
    }
    let diagonals = [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    let shifted = diagonals.into_iter().map(draw_shifted).collect::<Result<Vec<_>, _>>()?;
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
    /// Some pixels differ from the reference by more than the tolerance.
    Pixels {
        /// The number of wrong pixels.
        count: usize,
        /// The x and y of the first wrong pixel.
        first: [u32; 2],
        /// The colour that the first wrong pixel should have.
        expected: [u8; 4],
        /// The colour that the first wrong pixel has.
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
