//! Small pictures of a folder's layers, on which orders of the layers are tried.

use image::{RgbaImage, imageops};

/// The most pixels of a thumbnail, across and down.
const SIZE: [u32; 2] = [240, 135];

/// A premultiplied colour, with channels from 0 to 1.
type Pixel = [f32; 4];

/// A small, premultiplied copy of an image.
pub(super) struct Thumbnail(RgbaImage);

/// A layer as it lies on a canvas of [`SIZE`], row by row.
pub(super) struct Sheet(Vec<Pixel>);

impl Thumbnail {
    pub fn of(mut image: RgbaImage) -> Self {
        for pixel in image.pixels_mut() {
            pixel.0 = multiplane_core::Color::from(pixel.0).premultiplied();
        }
        Self(imageops::thumbnail(&image, image.width().min(SIZE[0]), image.height().min(SIZE[1])))
    }

    /// The image at the bottom left of a canvas, repeated sideways. `share` is its size in fractions of the canvas.
    pub fn laid_out(&self, share: [f64; 2]) -> Sheet {
        let pixel = |index: u32| {
            let [x, y] = [(index % SIZE[0], SIZE[0]), (index / SIZE[0], SIZE[1])]
                .map(|(at, side)| (f64::from(at) + 0.5) / f64::from(side));
            let [x, y] = [
                (x / share[0]).fract() * f64::from(self.0.width()),
                (1.0 - (1.0 - y) / share[1]) * f64::from(self.0.height()),
            ];
            let found = self.0.get_pixel_checked(x as u32, y as u32).filter(|_| y >= 0.0);
            found.map_or([0.0; 4], |pixel| pixel.0.map(|level| f32::from(level) / 255.0))
        };
        Sheet((0..SIZE[0] * SIZE[1]).map(pixel).collect())
    }
}

impl Sheet {
    pub fn blank() -> Self {
        Self(vec![[0.0; 4]; (SIZE[0] * SIZE[1]) as usize])
    }

    /// This sheet over another.
    pub fn over(&self, behind: &Self) -> Self {
        Self(self.0.iter().zip(&behind.0).map(|(&near, &far)| over(near, far)).collect())
    }

    /// The share of the canvas that the sheet covers.
    pub fn coverage(&self) -> f32 {
        self.0.iter().map(|pixel| pixel[3]).sum::<f32>() / self.0.len() as f32
    }

    /// The mean difference, in levels of 255, between this picture and three sheets that are given from the back.
    pub fn difference_from(&self, [back, middle, front]: [&Self; 3]) -> f32 {
        let stacked =
            back.0.iter().zip(&middle.0).zip(&front.0).map(|((&far, &own), &near)| over(near, over(own, far)));
        let apart = |(a, b): (Pixel, &Pixel)| (0..3).map(|channel| (a[channel] - b[channel]).abs()).sum::<f32>();
        stacked.zip(&self.0).map(apart).sum::<f32>() * 85.0 / self.0.len() as f32
    }
}

fn over(near: Pixel, far: Pixel) -> Pixel {
    std::array::from_fn(|channel| near[channel] + far[channel] * (1.0 - near[3]))
}
