//! Writes an animated GIF.

use std::{
    fmt,
    io::{self, Write},
};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette;

/// Writes a GIF that loops. A frame with at most 256 colours keeps them exactly.
pub struct GifWriter<W: Write> {
    encoder: Encoder<W>,
    size: [u16; 2],
    fps: f64,
    frames: u64,
    /// The last frame's pixels, over which the next is drawn. A transparent GIF is cleared after each frame instead.
    shown: Option<Vec<u8>>,
}

impl<W: Write> GifWriter<W> {
    /// The highest usable frame rate of a GIF. Viewers stretch any delay under 0.02 s to 0.1 s.
    pub const MAX_FPS: f64 = 50.0;

    /// Starts a GIF. Unless the GIF `is_transparent`, every pixel must be opaque.
    pub fn new(writer: W, size: [u16; 2], fps: f64, is_transparent: bool) -> io::Result<Self> {
        let mut encoder = Encoder::new(writer, size[0], size[1], &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self { encoder, size, fps, frames: 0, shown: (!is_transparent).then(Vec::new) })
    }

    /// Adds a frame of RGBA pixels with straight alpha.
    pub fn write(&mut self, pixels: &[u8]) -> io::Result<()> {
        let mut frame = palette::gif_frame(pixels, self.size);
        // Rounding the clip's length so far, and not each delay, keeps that length right.
        let hundredths = |frames: u64| (frames as f64 * 100.0 / self.fps).round();
        frame.delay = (hundredths(self.frames + 1) - hundredths(self.frames)) as u16;
        frame.dispose = if self.shown.is_some() { DisposalMethod::Keep } else { DisposalMethod::Background };
        self.frames += 1;

        // Leaving out the unchanged pixels helps where little moves, and breaks up long runs where much does.
        let changes = self.shown.as_ref().and_then(|shown| changes_only(&frame, pixels, shown));
        let compressed = [frame].into_iter().chain(changes).map(|mut frame| {
            frame.make_lzw_pre_encoded();
            frame
        });
        let smallest = compressed.min_by_key(|frame| frame.buffer.len()).unwrap_or_default();
        self.shown.iter_mut().for_each(|shown| pixels.clone_into(shown));
        self.encoder.write_lzw_pre_encoded_frame(&smallest).map_err(io::Error::other)
    }

    /// Ends the GIF, and returns its writer.
    pub fn finish(self) -> io::Result<W> {
        self.encoder.into_inner().map_err(io::Error::other)
    }
}

/// A copy of a frame that is transparent where `pixels` equal those `shown`. Returns `None` if nothing is shown yet, or
/// the palette has no room for transparency.
fn changes_only(frame: &Frame<'static>, pixels: &[u8], shown: &[u8]) -> Option<Frame<'static>> {
    let clear = u8::try_from(frame.palette.as_ref()?.len() / 3).ok().filter(|_| !shown.is_empty())?;
    let mut changes = Frame { transparent: Some(clear), ..frame.clone() };
    changes.palette.as_mut()?.extend([0; 3]);
    let pairs = pixels.as_chunks::<4>().0.iter().zip(shown.as_chunks().0);
    for (index, _) in changes.buffer.to_mut().iter_mut().zip(pairs).filter(|(_, (new, old))| new == old) {
        *index = clear;
    }
    Some(changes)
}

impl<W: Write> fmt::Debug for GifWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GifWriter").field("size", &self.size).field("frames", &self.frames).finish_non_exhaustive()
    }
}
