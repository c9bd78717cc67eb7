//! Builds a floor's texture, in the layout that [`RipMap`] gives.

use super::resample::Pixels;
use crate::frame::{Color, RipMap, Texture};

/// Returns the texture, the size of its sharpest level, and the image's mean colour.
pub(super) fn build(image: Pixels) -> (Texture, [u32; 2], Color) {
    let size = image.size.map(|side| side as u32);
    let is_opaque = image.texels.iter().all(|texel| texel.w > 0.999);
    let mut texture = Texture::blank(size.map(|side| RipMap::level(side, side.ilog2()).0 + 2));
    let mut mean = [0; 4];
    for (full_width, y_level) in halvings(image, 1).zip(0..) {
        for (level, x_level) in halvings(full_width, 0).zip(0..) {
            let origin = [RipMap::level(size[0], x_level).0, RipMap::level(size[1], y_level).0];
            level.write_to(&mut texture, origin, 1, 1.0);
            mean = (level.texels[0] * 255.0 + 0.5).to_array().map(|channel| channel as u8);
        }
    }
    let mean = Color::from_premultiplied(mean);
    (texture, size, Color { a: if is_opaque { u8::MAX } else { mean.a.min(u8::MAX - 1) }, ..mean })
}

/// An image, and then that image halved along one axis again and again, down to one texel.
fn halvings(image: Pixels, axis: usize) -> impl Iterator<Item = Pixels> {
    std::iter::successors(Some(image), move |last| {
        (last.size[axis] > 1).then(|| last.shrunk(axis, last.size[axis] / 2))
    })
}
