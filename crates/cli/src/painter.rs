//! Renders frames to pixels, with the renderer that `--renderer` chooses.

use anyhow::Result;
use multiplane_app::RendererChoice;
use multiplane_core::Frame;
use multiplane_player::Dissolve;
use multiplane_raster::{Rasterizer, unpremultiply};
use multiplane_render::Offscreen;
use rayon::prelude::*;

pub struct Painter {
    choice: RendererChoice,
    gpu: Option<Offscreen>,
    cpu: Rasterizer,
    pixels: Vec<u8>,
    /// While a loop dissolves: the painter that holds the picture to mix in, and how to mix it.
    dissolving: Option<(Box<Painter>, Dissolve)>,
    /// How much of each pixel is erased, from 0 to 255. Empty if there is no mask.
    mask: Vec<u8>,
}

impl Painter {
    pub fn new(choice: RendererChoice) -> Result<Self> {
        let open = |adapters| {
            #[cfg(target_os = "linux")]
            let _filter = crate::stderr_filter::StderrFilter::start();
            Offscreen::open(adapters)
        };
        let gpu = choice.open_gpu(open).map_err(naming_the_flag)?;
        Ok(Self { choice, gpu, cpu: Rasterizer::default(), pixels: Vec::new(), dissolving: None, mask: Vec::new() })
    }

    /// Renders the picture to mix into the frames that follow, or with `None` ends the mixing.
    pub fn dissolve_from(&mut self, frame: &Frame, dissolve: Option<Dissolve>) -> Result<()> {
        let earlier = self.dissolving.take();
        let Some(dissolve) = dissolve else { return Ok(()) };
        let mut other = earlier.map_or_else(|| Self::new(self.choice).map(Box::new), |(other, _)| Ok(other))?;
        other.paint_premultiplied(frame)?;
        self.dissolving = Some((other, dissolve));
        Ok(())
    }

    /// Erases the frames that follow, by one level for each pixel.
    pub fn set_mask(&mut self, levels: &[u8]) {
        levels.clone_into(&mut self.mask);
    }

    fn paint_premultiplied(&mut self, frame: &Frame) -> Result<()> {
        if !self.paint_on_gpu(frame)? {
            self.cpu.render(frame, &mut self.pixels)?;
        }
        if let Some((other, dissolve)) = &self.dissolving {
            dissolve.mix(&mut self.pixels, &other.pixels, frame.size[0]);
        }
        let pixels = self.pixels.as_chunks_mut::<4>().0.iter_mut();
        for (pixel, &level) in pixels.zip(&self.mask).filter(|(_, level)| **level > 0) {
            *pixel = pixel.map(|channel| ((u16::from(channel) * u16::from(255 - level) + 127) / 255) as u8);
        }
        Ok(())
    }

    /// Renders a frame, and returns its RGBA pixels with straight alpha.
    pub fn paint(&mut self, frame: &Frame) -> Result<&[u8]> {
        self.paint_premultiplied(frame)?;
        if frame.background.a < 255 {
            unpremultiply(&mut self.pixels);
        }
        Ok(&self.pixels)
    }

    /// Renders a frame, and passes each horizontal band of premultiplied pixels to `take` with the matching target, as
    /// [`Rasterizer::render_bands`] does.
    pub fn paint_bands<T: Send>(
        &mut self,
        frame: &Frame,
        targets: &mut [T],
        take: impl Fn(&[u8], &mut T) + Sync,
    ) -> Result<()> {
        if self.gpu.is_none() && self.dissolving.is_none() && self.mask.is_empty() {
            return Ok(self.cpu.render_bands(frame, targets, take)?);
        }
        self.paint_premultiplied(frame)?;
        let bands = self.pixels.par_chunks((4 * frame.size[0] * Rasterizer::BAND_ROWS) as usize);
        bands.zip(targets).for_each(|(band, target)| take(band, target));
        Ok(())
    }

    /// Renders a frame on the GPU into `self.pixels`. Returns false if the CPU must render the frame instead.
    fn paint_on_gpu(&mut self, frame: &Frame) -> Result<bool> {
        if let Some(gpu) = &mut self.gpu
            && let Err(error) = gpu.render(frame, &mut self.pixels)
        {
            // A GPU that fails counts as a GPU that cannot be opened: `auto` falls back to the CPU, and `gpu` returns
            // the error.
            self.gpu = self.choice.open_gpu(|_| Err(error)).map_err(naming_the_flag)?;
        }
        Ok(self.gpu.is_some())
    }
}

/// Prefixes a GPU error with `--renderer gpu`, because without that flag the program would have fallen back to the CPU.
pub fn naming_the_flag(error: multiplane_app::Error) -> anyhow::Error {
    match error {
        multiplane_app::Error::Gpu(cause) => anyhow::Error::new(cause).context("--renderer gpu"),
        other => other.into(),
    }
}
