//! The picture or video of `--mask`, which marks what comments pass behind.

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use image::imageops::FilterType;

use super::{Container, Process, Video};

pub struct Mask {
    path: PathBuf,
    /// A byte for each pixel: 255 where comments are hidden, and 0 where they show.
    levels: Vec<u8>,
    /// The ffmpeg that decodes a video, until the video ends. Its last picture then stays.
    decoder: Option<(Process, Box<dyn Read + Send>)>,
}

impl Mask {
    /// Opens a mask, cropped to fill this size. A video is read from `start` seconds on, at `fps`.
    pub fn open(path: &Path, size @ [width, height]: [u32; 2], start: f64, fps: f64) -> Result<Self> {
        let container = Container::of(path);
        let (levels, decoder) = if container.is_still() || container.extension == "webp" {
            (read_picture(path, size).with_context(|| cannot_read(path))?, None)
        } else {
            // From a time after its end, the video is read from just before its end, which gives its last picture.
            let whole = Video::probe(path, 0.0, None, None)?;
            let last_picture = (whole.seconds() - 1.5 / whole.fps).max(0.0);
            let video = Video::probe(path, start.min(last_picture), None, Some(fps))?;
            (vec![0; width as usize * height as usize], Some(video.decode_grey(size)?))
        };
        Ok(Self { path: path.into(), levels, decoder })
    }

    /// Returns the levels for the next frame.
    pub fn next(&mut self) -> Result<&[u8]> {
        if let Some((process, pictures)) = &mut self.decoder
            && pictures.read_exact(&mut self.levels).is_err()
        {
            process.wait().with_context(|| cannot_read(&self.path))?;
            self.decoder = None;
        }
        Ok(&self.levels)
    }
}

/// A picture with transparency is a cut-out, which marks its opaque parts. Any other marks its white parts.
fn read_picture(path: &Path, [width, height]: [u32; 2]) -> Result<Vec<u8>> {
    let picture = image::ImageReader::open(path)?.with_guessed_format()?.decode()?;
    let picture = picture.resize_to_fill(width, height, FilterType::Triangle).into_luma_alpha8();
    let is_cut_out = picture.pixels().any(|pixel| pixel[1] < 128);
    Ok(picture.pixels().map(|pixel| pixel[usize::from(is_cut_out)]).collect())
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read the mask {}", path.display())
}
