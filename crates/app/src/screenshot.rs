//! Saves a frame as a PNG file.

use std::{error::Error, path::Path};

use multiplane_core::Frame;
use multiplane_raster::{Rasterizer, unpremultiply};

use crate::platform;

/// Saves a frame, and logs a failure. Only the GPU draws materials, so it is used if the window uses it.
pub(crate) fn save(frame: &Frame, path: &Path, uses_gpu: bool) {
    let saved = encode(frame, uses_gpu).and_then(|png| Ok(platform::files::hand_over(path, &png)?));
    if let Err(error) = saved {
        log::error!("cannot save the screenshot {path:?}: {error}");
    }
}

fn encode(frame: &Frame, uses_gpu: bool) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut pixels = Vec::new();
    if !(uses_gpu && platform::read_back(frame, &mut pixels)) {
        Rasterizer::default().render(frame, &mut pixels)?;
    }
    unpremultiply(&mut pixels);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, frame.size[0], frame.size[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(bytes)
}
