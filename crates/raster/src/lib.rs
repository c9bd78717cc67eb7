//! Draws a [`Frame`] on the CPU, with threads and vector instructions. It uses only core's public API.
//!
//! ```
//! use multiplane_core::*;
//!
//! let (stage, mut frame, mut pixels) = (Stage::new([4, 4]), Frame::default(), Vec::new());
//! frame.begin(&stage);
//! frame.paint(&stage, &Camera::default(), |painter| {
//!     painter.sprite(0, &Transform::default(), &Sprite::solid(Color::rgba(255, 255, 255, 128), [4.0, 4.0]));
//! });
//! multiplane_raster::Rasterizer::default().render(&frame, &mut pixels)?;
//! assert_eq!(pixels[..4], [128, 128, 128, 255]);
//! # Ok::<(), multiplane_raster::RasterError>(())
//! ```
//!
//! Pixels are premultiplied sRGB, four bytes each, row by row from the top.

mod band;
pub mod conformance;
mod coverage;
mod glyph;
mod mapping;
mod row_sampler;
mod simd;
mod unpremultiply;

use std::{cell::Cell, error::Error, fmt};

use multiplane_core::{Draw, Frame, Quad, TextureId};
use rayon::prelude::*;

use self::band::{Band, QuadIndex};
pub use self::unpremultiply::unpremultiply;

const BAND_ROWS: u32 = Rasterizer::BAND_ROWS;

/// Draws frames. Keep one: it reuses its memory.
///
/// The CPU cannot read an external texture. What shows one is left out, with one warning through the `log` crate.
#[derive(Debug, Default)]
pub struct Rasterizer {
    bands: Vec<Band>,
    /// The unreadable textures that it has warned of.
    warned_of: Vec<TextureId>,
}

impl Rasterizer {
    /// The longest side of a picture.
    pub const SIDE_LIMIT: u32 = 16_384;

    /// A thread draws this many rows at a time. So few stay in the cache while every layer is drawn over them.
    pub const BAND_ROWS: u32 = 32;

    /// Replaces `pixels` with the picture.
    pub fn render(&mut self, frame: &Frame, pixels: &mut Vec<u8>) -> Result<(), RasterError> {
        pixels.resize(byte_count(frame)?, 0);
        self.draw(frame, pixels, Some(frame.background.premultiplied()))
    }

    /// Draws over a picture of the frame's size, such as a frame of video, and leaves out the background.
    pub fn render_over(&mut self, frame: &Frame, pixels: &mut [u8]) -> Result<(), RasterError> {
        let (expected, found) = (byte_count(frame)?, pixels.len());
        if expected == found { self.draw(frame, pixels, None) } else { Err(RasterError::Length { expected, found }) }
    }

    /// Draws the picture a band of [`BAND_ROWS`](Self::BAND_ROWS) rows at a time, from the top, and never holds all of it.
    ///
    /// `take` gets each band's pixels with the next of `targets`, on any thread. It does not get a band that has no quad
    /// and a transparent background.
    pub fn render_bands<T: Send>(
        &mut self,
        frame: &Frame,
        targets: &mut [T],
        take: impl Fn(&[u8], &mut T) + Sync,
    ) -> Result<(), RasterError> {
        thread_local! {
            /// One for each thread stays in its cache, where one for each band would not.
            static STRIP: Cell<Vec<[u8; 4]>> = const { Cell::new(Vec::new()) };
        }
        if byte_count(frame)? == 0 {
            return Ok(());
        }
        self.assign_to_bands(frame);
        let ([width, height], background) = (frame.size, frame.background.premultiplied());
        self.bands.par_iter_mut().zip(targets).enumerate().for_each(|(index, (band, target))| {
            if !band.quads.is_empty() || background != [0; 4] {
                let (top, mut strip) = (index as u32 * BAND_ROWS, STRIP.take());
                strip.clear();
                strip.resize((width * BAND_ROWS.min(height - top)) as usize, background);
                band.draw(frame, top, &mut strip);
                take(strip.as_flattened(), target);
                STRIP.set(strip);
            }
        });
        Ok(())
    }

    fn draw(&mut self, frame: &Frame, pixels: &mut [u8], clear: Option<[u8; 4]>) -> Result<(), RasterError> {
        if pixels.is_empty() {
            return Ok(());
        }
        self.assign_to_bands(frame);
        let strips = pixels.as_chunks_mut().0.par_chunks_mut((frame.size[0] * BAND_ROWS) as usize);
        strips.zip(&mut self.bands).enumerate().for_each(|(index, (strip, band))| {
            if let Some(color) = clear {
                strip.fill(color);
            }
            band.draw(frame, index as u32 * BAND_ROWS, strip);
        });
        Ok(())
    }

    /// Lists each quad, in order, under the bands that it may touch.
    fn assign_to_bands(&mut self, frame: &Frame) {
        self.bands.resize_with(frame.size[1].div_ceil(BAND_ROWS) as usize, Band::default);
        for band in &mut self.bands {
            band.quads.clear();
        }
        for (draw, draw_index) in frame.draws.iter().zip(0..) {
            let is_readable = self.check_texture(frame, draw);
            let viewport = draw.viewport.within(frame.size);
            for (quad, quad_index) in frame.quads_of(draw).iter().zip(0..) {
                let rows = coverage::bounding_rows(&quad.moved(draw.offset), &draw.transform, viewport);
                if !rows.is_empty() && (is_readable || quad.has(Quad::SOLID)) {
                    let touched = (rows.start / BAND_ROWS) as usize..rows.end.div_ceil(BAND_ROWS) as usize;
                    for band in &mut self.bands[touched] {
                        band.quads.push(QuadIndex { draw: draw_index, quad: quad_index });
                    }
                }
            }
        }
    }

    /// Returns false if the draw has a texture that the CPU cannot read, and warns once for each such texture.
    fn check_texture(&mut self, frame: &Frame, draw: &Draw) -> bool {
        let Some(id) = draw.texture else { return true };
        let is_readable = frame.texture(id).is_some_and(|texture| !texture.is_external());
        if !is_readable && !self.warned_of.contains(&id) {
            log::warn!("{id:?} on {:?} has no pixels that the CPU can read, so it is left out", draw.layer);
            self.warned_of.push(id);
        }
        is_readable
    }
}

fn byte_count(frame: &Frame) -> Result<usize, RasterError> {
    let [width, height] = frame.size;
    if width.max(height) > Rasterizer::SIDE_LIMIT {
        return Err(RasterError::TooLarge(frame.size));
    }
    Ok(width as usize * height as usize * 4)
}

/// Why a frame could not be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RasterError {
    /// A side of the frame is longer than [`Rasterizer::SIDE_LIMIT`].
    TooLarge([u32; 2]),
    /// The picture to draw over does not have four bytes for each of the frame's pixels.
    #[non_exhaustive]
    Length {
        /// The bytes that the frame calls for.
        expected: usize,
        /// The bytes given.
        found: usize,
    },
    /// Not returned: such a texture is left out with a warning. It remains for programs that match on it.
    UnboundTexture(TextureId),
}

impl fmt::Display for RasterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge([width, height]) => {
                write!(f, "{width} x {height} is too large; the longest side is {}", Rasterizer::SIDE_LIMIT)
            }
            Self::Length { expected, found } => write!(f, "the frame needs {expected} bytes, but was given {found}"),
            Self::UnboundTexture(id) => write!(f, "{id:?} has no pixels that the CPU can read"),
        }
    }
}

impl Error for RasterError {}
