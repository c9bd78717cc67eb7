//! Draws a [`Frame`] on the CPU, with threads and SIMD. Use this crate where there is no GPU, or to get a frame's
//! pixels.
//!
//! ```
//! use multiplane_core::*;
//!
//! let stage = Stage::new([4, 4]);
//! let mut frame = Frame::default();
//! let mut pixels = Vec::new();
//! frame.begin(&stage);
//! frame.paint(&stage, &Camera::default(), |painter| {
//!     painter.sprite(0, &Transform::default(), &Sprite::solid(Color::rgba(255, 255, 255, 128), [4.0, 4.0]));
//! });
//! multiplane_raster::Rasterizer::default().render(&frame, &mut pixels)?;
//! assert_eq!(pixels[..4], [128, 128, 128, 255]);
//! # Ok::<(), multiplane_raster::RasterError>(())
//! ```
//!
//! Pixels are sRGB with premultiplied alpha, four bytes each, row by row from the top.
//!
//! # Items by task
//!
//! | To | Use |
//! |---|---|
//! | Draw a frame | [`Rasterizer::render`] |
//! | Draw over a picture, such as a frame of video | [`Rasterizer::render_over`] |
//! | Draw without holding the whole picture in memory | [`Rasterizer::render_bands`] |
//! | Convert pixels for a PNG file | [`unpremultiply()`] |
//! | Test a renderer of your own | [`conformance`] |

mod area_sampler;
mod band;
mod blur;
pub mod conformance;
mod coverage;
mod floor_sampler;
mod footprint;
mod gather;
mod glyph;
mod grade;
mod light_sampler;
mod mapping;
mod particles;
mod rotated_sampler;
mod row_sampler;
mod simd;
mod sources;
mod texels;
mod unpremultiply;

use std::{cell::Cell, collections::HashSet, error::Error, fmt};

use multiplane_core::{Frame, MaterialId, TextureId, frame::Plan};
use rayon::prelude::*;

pub use self::unpremultiply::unpremultiply;
use self::{
    band::{BAND_ROWS, Band},
    blur::Finished,
    particles::ParticleQuads,
    simd::Pixel,
    sources::Sources,
    texels::LazyMipmaps,
};

/// A software renderer for frames. Keep one rasterizer for all frames, so that its memory is reused.
///
/// The CPU cannot read an external texture, so sprites with such a texture are left out, with one warning through the
/// `log` crate. The CPU also cannot run materials, so sprites are drawn without their material, again with one warning.
#[derive(Debug, Default)]
pub struct Rasterizer {
    bands: Vec<Band>,
    mipmaps: Vec<LazyMipmaps>,
    plan: Plan,
    pictures: Vec<Finished>,
    particles: ParticleQuads,
    /// Working memory for an intermediate picture: before blurring, and after the horizontal half of the blur.
    scratch: [Vec<Pixel>; 2],
    /// The unreadable textures that a warning has already been logged for.
    warned_of: HashSet<TextureId>,
    has_warned_of_materials: bool,
    /// Whether to sample without mipmaps. Only the conformance check sets this flag, to match a renderer that has no
    /// mipmaps.
    is_bilinear: bool,
}

impl Rasterizer {
    /// The greatest width or height, in pixels, of a frame that can be drawn.
    pub const SIDE_LIMIT: u32 = 16_384;

    /// The number of pixel rows in a band, which is the unit of work for one thread. A band this small stays in the CPU
    /// cache while every layer is drawn over it.
    pub const BAND_ROWS: u32 = BAND_ROWS;

    /// Draws a frame with its background, and replaces `pixels` with the picture.
    pub fn render(&mut self, frame: &Frame, pixels: &mut Vec<u8>) -> Result<(), RasterError> {
        pixels.resize(byte_count(frame)?, 0);
        self.draw(frame, pixels, Some(frame.background.premultiplied()))
    }

    /// Draws a frame over an existing picture of the same size, such as a frame of video. The frame's background is not
    /// drawn.
    pub fn render_over(&mut self, frame: &Frame, pixels: &mut [u8]) -> Result<(), RasterError> {
        let (expected, found) = (byte_count(frame)?, pixels.len());
        if expected == found { self.draw(frame, pixels, None) } else { Err(RasterError::Length { expected, found }) }
    }

    /// Draws a frame in bands of [`BAND_ROWS`](Self::BAND_ROWS) rows, without ever holding the whole picture in memory.
    ///
    /// `take` is called on any thread with each band's pixels and the matching element of `targets`, which has one
    /// element for each band from the top. A band with no quads and a transparent background is skipped.
    pub fn render_bands<T: Send>(
        &mut self,
        frame: &Frame,
        targets: &mut [T],
        take: impl Fn(&[u8], &mut T) + Sync,
    ) -> Result<(), RasterError> {
        thread_local! {
            /// The pixels of the band that a thread is drawing. One buffer for each thread stays in the CPU cache, and
            /// one for each band would not. Between bands, every pixel has the colour of the last background.
            static STRIP: Cell<Vec<[u8; 4]>> = const { Cell::new(Vec::new()) };
        }
        if byte_count(frame)? == 0 {
            return Ok(());
        }
        let (bands, sources) = self.prepare(frame);
        let [width, height] = frame.size;
        let background = frame.background.premultiplied();
        bands.par_iter_mut().zip(targets).enumerate().for_each(|(index, (band, target))| {
            if !band.quads.is_empty() || background != [0; 4] {
                let top = index as u32 * BAND_ROWS;
                let mut strip = STRIP.take();
                if strip.first() != Some(&background) {
                    strip.clear();
                }
                strip.resize((width * BAND_ROWS.min(height - top)) as usize, background);
                let touched = band.draw(sources, top, &mut strip);
                take(strip.as_flattened(), target);
                strip.chunks_mut(width as usize).for_each(|row| row[touched.clone()].fill(background));
                STRIP.set(strip);
            }
        });
        Ok(())
    }

    fn draw(&mut self, frame: &Frame, pixels: &mut [u8], clear: Option<[u8; 4]>) -> Result<(), RasterError> {
        if pixels.is_empty() {
            return Ok(());
        }
        let (bands, sources) = self.prepare(frame);
        draw_bands(bands, sources, pixels.as_chunks_mut().0, clear);
        Ok(())
    }

    /// Draws and blurs the intermediate pictures, and then assigns the target's quads to the bands.
    fn prepare<'a>(&'a mut self, frame: &'a Frame) -> (&'a mut [Band], Sources<'a>) {
        self.warn_of_what_is_left_out(frame);
        let Self { bands, mipmaps, plan, pictures, particles, scratch: [sharp, half_way], is_bilinear, .. } = self;
        LazyMipmaps::begin_frame(mipmaps, frame);
        *plan = frame.plan();
        particles.compute(frame, plan);
        let (commands, particles) = (&plan.commands, &particles.0);
        let sources = Sources {
            frame,
            plan,
            commands,
            size: frame.size,
            mipmaps,
            pictures: &[],
            particles,
            is_bilinear: *is_bilinear,
        };
        let mut spares = std::mem::take(pictures).into_iter().map(|picture| picture.pixels);
        for picture in &plan.pictures {
            let [width, height] = picture.size.map(|side| side as usize);
            let sources = Sources { commands: &picture.commands, size: picture.size, pictures, ..sources };
            Band::assign(bands, sources);
            let mut spare = spares.next().unwrap_or_default();
            let drawn = if picture.blur.is_none() { &mut spare } else { &mut *sharp };
            drawn.resize(width * height, [0; 4]);
            draw_bands(bands, sources, drawn, Some(picture.background));
            pictures.push(if picture.blur.is_none() {
                Finished::sharp(picture, spare)
            } else {
                Finished::blurred(picture, sharp, width, spare, half_way)
            });
        }
        let sources = Sources { pictures, ..sources };
        Band::assign(bands, sources);
        (bands, sources)
    }

    fn warn_of_what_is_left_out(&mut self, frame: &Frame) {
        let is_drawn = |id: TextureId| frame.views.iter().any(|view| view.target == Some(id));
        let is_unreadable =
            |&id: &TextureId| frame.texture(id).is_none_or(|texture| texture.is_external()) && !is_drawn(id);
        for pass in &frame.passes {
            for id in frame.draws_of(pass).iter().filter_map(|draw| draw.texture).filter(is_unreadable) {
                if self.warned_of.insert(id) {
                    log::warn!("{id:?} on {:?} has no pixels that the CPU can read, so it is left out", pass.layer);
                }
            }
        }
        let effects = frame.passes.iter().map(|pass| pass.effects.material);
        let finishes = frame.gradings.iter().map(|grading| grading.material);
        let mut materials = frame.draws.iter().map(|draw| draw.material).chain(effects).chain(finishes);
        let exists = |id: MaterialId| id != MaterialId::NONE && frame.materials.contains_key(&id);
        if !self.has_warned_of_materials && !frame.materials.is_empty() && materials.any(exists) {
            log::warn!(
                "the CPU renderer cannot run materials, so it draws what has one plain; `--renderer gpu` runs them"
            );
            self.has_warned_of_materials = true;
        }
    }
}

fn draw_bands(bands: &mut [Band], sources: Sources<'_>, pixels: &mut [Pixel], clear: Option<Pixel>) {
    let strips = pixels.par_chunks_mut((sources.size[0] * BAND_ROWS) as usize);
    strips.zip(bands).enumerate().for_each(|(index, (strip, band))| {
        if let Some(color) = clear {
            strip.fill(color);
        }
        band.draw(sources, index as u32 * BAND_ROWS, strip);
    });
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
        /// The number of bytes that a picture of the frame's size has.
        expected: usize,
        /// The number of bytes in the picture that was passed.
        found: usize,
    },
}

impl fmt::Display for RasterError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge([width, height]) => {
                write!(f, "{width} x {height} is too large; the longest side is {}", Rasterizer::SIDE_LIMIT)
            }
            Self::Length { expected, found } => write!(f, "the frame needs {expected} bytes, but was given {found}"),
        }
    }
}

impl Error for RasterError {}
