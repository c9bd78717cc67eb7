//! Renders a loop of the scene, frame by frame, for the page to save as a video or a GIF.

use multiplane_core::{Filter, Frame};
use multiplane_formats::export::GifWriter;
use multiplane_player::Player;
use multiplane_raster::{Rasterizer, unpremultiply};
use wasm_bindgen::prelude::*;

use crate::session::Session;

const VIDEO_SIZE: [u32; 2] = [1280, 720];
const VIDEO_FPS: f64 = 30.0;
const GIF_SIZE: [u32; 2] = [640, 360];
const GIF_FPS: f64 = 25.0;

/// A loop that is being rendered.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Clip {
    /// The picture's width in pixels.
    pub width: u32,
    /// The picture's height in pixels.
    pub height: u32,
    /// Frames a second.
    pub fps: f64,
    /// The number of frames.
    pub frames: u32,
    player: Player,
    /// The renderers of the loop's frames, and of its end while that dissolves.
    rasterizers: [Rasterizer; 2],
    gif: Option<GifWriter<Vec<u8>>>,
}

impl Clip {
    pub fn new(session: &Session, is_gif: bool, seconds: Option<f64>) -> Result<Self, JsError> {
        let (size, fps) = if is_gif { (GIF_SIZE, GIF_FPS) } else { (VIDEO_SIZE, VIDEO_FPS) };
        session.with_scene(|mut options, loader| {
            options.size = VIDEO_SIZE;
            let mut player = Player::open(options, loader)?;
            match player.pixel_art_size().filter(|_| is_gif) {
                Some(size) => {
                    player.set_filter(Filter::Nearest);
                    player.resize(size, 1.0);
                }
                None => player.resize(size, f64::from(size[1]) / f64::from(VIDEO_SIZE[1])),
            }
            let frames = player.make_loop(seconds, fps, loader)?.frames as u32;
            let [width, height] = player.stage().screen_size;
            let is_transparent = player.stage().background.a < u8::MAX;
            let gif = is_gif.then(|| GifWriter::new(Vec::new(), [width as u16, height as u16], fps, is_transparent));
            Ok(Self { width, height, fps, frames, player, rasterizers: Default::default(), gif: gif.transpose()? })
        })
    }
}

#[wasm_bindgen]
impl Clip {
    /// Draws a frame, adds it to the GIF if this clip is one, and returns its RGBA pixels. Draw the frames in order.
    pub fn draw(&mut self, index: u32) -> Result<Vec<u8>, JsError> {
        let [mut pixels, mut of_end] = [Vec::new(), Vec::new()];
        let mut frame = Frame::default();
        self.player.advance_to(f64::from(index) / self.fps);
        self.player.fill(&mut frame);
        self.rasterizers[0].render(&frame, &mut pixels)?;
        if let Some(dissolve) = self.player.fill_dissolve(&mut frame) {
            self.rasterizers[1].render(&frame, &mut of_end)?;
            dissolve.mix(&mut pixels, &of_end, self.width);
        }
        if frame.background.a < u8::MAX {
            unpremultiply(&mut pixels);
        }
        self.gif.iter_mut().try_for_each(|gif| gif.write(&pixels))?;
        Ok(pixels)
    }

    /// Ends the GIF, and returns its file.
    pub fn finish_gif(&mut self) -> Result<Vec<u8>, JsError> {
        Ok(self.gif.take().map(GifWriter::finish).transpose()?.unwrap_or_default())
    }
}
