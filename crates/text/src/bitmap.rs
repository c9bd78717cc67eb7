//! Rasterises glyphs and their outlines into bitmaps.
//!
//! Monochrome glyphs are stored at twice the horizontal resolution, with each texel filtered over a whole pixel's
//! width. Sampling between pixels then blurs almost equally at every offset, so scrolling text does not pulse between
//! sharp and soft.

use multiplane_core::Color;
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Source, StrikeWith, image::Content},
    zeno::Transform,
};

use crate::bitmap_font::BitmapGlyph;

/// The size limit for one glyph's bitmap, in texels. A larger glyph is not drawn.
const MAX_TEXELS: f32 = (1 << 22) as f32;
/// How much synthetic bold thickens a glyph, in ems. The amount fits within the margin that layout keeps around each
/// glyph.
const THICKENING: f32 = 0.02;

pub(crate) struct Bitmap {
    /// The bitmap's top left corner relative to the glyph's origin, in pixels with y down.
    pub corner: [f32; 2],
    pub size: [usize; 2],
    /// Whether `bytes` holds RGBA, four bytes per texel. Otherwise `bytes` holds one byte of coverage per texel.
    pub is_color: bool,
    pub bytes: Vec<u8>,
}

/// Rasterises a font's glyph at `pixels` per em, in colour if the font has colour. `None` if the glyph is blank.
pub(crate) fn from_font(
    context: &mut ScaleContext,
    font: FontRef<'_>,
    id: u16,
    pixels: f32,
    thickened: bool,
) -> Option<Bitmap> {
    let mut scaler = context.builder(font).size(pixels).variations([("wght", 400.0)]).build();
    let color =
        Render::new(&[Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit)]).render(&mut scaler, id);
    let image = color.filter(|image| image.content == Content::Color).or_else(|| {
        let bounds = scaler.scale_outline(id)?.bounds();
        let mut render = Render::new(&[Source::Outline]);
        render.embolden(if thickened { pixels * THICKENING } else { 0.0 }).transform(Some(Transform::scale(2.0, 1.0)));
        (bounds.width() * bounds.height() * 2.0 < MAX_TEXELS).then(|| render.render(&mut scaler, id))?
    })?;
    let size = [image.placement.width as usize, image.placement.height as usize];
    let [left, top] = [image.placement.left as f32, -image.placement.top as f32];
    match image.content {
        _ if size.contains(&0) => None,
        Content::Color => Some(Bitmap { corner: [left, top], size, is_color: true, bytes: image.data }.padded(1, 0)),
        _ => Some(softened([left / 2.0, top], size, &image.data)),
    }
}

/// Scales a glyph of the 16-row bitmap font to `pixels` per em, with a box filter.
pub(crate) fn from_fallback_font(glyph: BitmapGlyph, pixels: f32) -> Bitmap {
    let ascent = (pixels * 0.875).ceil();
    let (across, down) = (8.0 / pixels, 16.0 / pixels);
    let size = [(f32::from(glyph.width) / across).ceil() as usize, (ascent + (pixels * 0.125).ceil()) as usize];
    let shares = |from: f32, length: f32| {
        let dots = from.max(0.0) as usize..(from + length).ceil().clamp(0.0, 16.0) as usize;
        dots.map(move |dot| (dot, ((dot as f32 + 1.0).min(from + length) - (dot as f32).max(from)) / length))
    };
    let coverage = |index: usize| {
        let (x, y) = ((index % size[0]) as f32 * across, ((index / size[0]) as f32 - ascent) * down + 14.0);
        let dots = shares(y, down)
            .flat_map(|(row, high)| shares(x, across).map(move |(column, wide)| (column, row, wide * high)));
        (dots.filter(|&(column, row, _)| glyph.has_dot(column, row)).map(|(.., area)| area).sum::<f32>() * 255.0)
            .round() as u8
    };
    softened([0.0, -ascent], size, &(0..size[0] * size[1]).map(coverage).collect::<Vec<_>>())
}

/// Builds a bitmap from coverage at half-pixel steps, averaging each sample with its left neighbour.
fn softened([left, top]: [f32; 2], [width, height]: [usize; 2], halves: &[u8]) -> Bitmap {
    let mut coverage = Vec::with_capacity((width + 1) * height);
    for row in halves.chunks(width) {
        let at = |x: usize| u16::from(row.get(x).copied().unwrap_or(0));
        coverage.extend((0..=width).map(|x| (at(x.wrapping_sub(1)) + at(x)).div_ceil(2) as u8));
    }
    Bitmap { corner: [left - 0.25, top], size: [width + 1, height], is_color: false, bytes: coverage }.padded(1, 0)
}

/// Raises each level of coverage to the stamp's, where that is higher.
fn lighten(coverage: &mut [u8], stamp: &[u8]) {
    coverage.iter_mut().zip(stamp).for_each(|(level, &stamped)| *level = stamped.max(*level));
}

impl Bitmap {
    pub fn texels_across(&self) -> f32 {
        if self.is_color { 1.0 } else { 2.0 }
    }

    /// Returns the bitmap with a transparent border of this many texels. The border lets the glyph's edge fade out
    /// between pixels, where the quad's edge would cut it off.
    fn padded(&self, across: usize, down: usize) -> Self {
        let size = [self.size[0] + 2 * across, self.size[1] + 2 * down];
        let depth = if self.is_color { 4 } else { 1 };
        let mut bytes = vec![0; size[0] * size[1] * depth];
        for (to, from) in bytes.chunks_mut(size[0] * depth).skip(down).zip(self.bytes.chunks(self.size[0] * depth)) {
            to[across * depth..][..from.len()].copy_from_slice(from);
        }
        let corner = [self.corner[0] - across as f32 / self.texels_across(), self.corner[1] - down as f32];
        Self { corner, size, is_color: self.is_color, bytes }
    }

    /// Returns the outline of a monochrome glyph: the glyph dilated by `radius` pixels.
    pub fn outline(&self, radius: f32) -> Self {
        let (across, down) = ((radius * 2.0).ceil() as usize, radius.ceil() as usize);
        let mut grown = self.padded(across, down);
        let width = grown.size[0];
        // With the rows of the padded bitmap, a whole stamp is one run of bytes, which the compiler vectorises.
        let stamp = grown.bytes[down * width + across..].to_vec();
        let weight_at = |x: usize, y: usize| {
            let distance = ((x as f32 - across as f32) / 2.0).hypot(y as f32 - down as f32);
            ((radius + 1.0 - distance).clamp(0.0, 1.0) * 256.0) as u16
        };

        // The glyph is stamped at each offset within the radius. One smeared stamp covers a whole row of such offsets,
        // and the rows get longer toward the middle.
        let mut smeared = [stamp.as_slice(), &vec![0; 2 * across]].concat();
        let mut length = 1;
        for y in 0..=down {
            let Some(x) = (0..=across).find(|&x| weight_at(x, y) == 256) else { continue };
            while length <= 2 * (across - x) {
                lighten(&mut smeared[length..], &stamp);
                length += 1;
            }
            lighten(&mut grown.bytes[y * width + x..], &smeared);
            lighten(&mut grown.bytes[(2 * down - y) * width + x..], &smeared);
        }

        // Offsets just past the radius fade the stamp, which anti-aliases the outline. Each faded stamp is made once.
        let offsets = (0..=2 * down).flat_map(|y| (0..=2 * across).map(move |x| (weight_at(x, y), y * width + x)));
        let mut fringe = Vec::from_iter(offsets.filter(|(weight, _)| (1..256).contains(weight)));
        fringe.sort_unstable();
        for alike in fringe.chunk_by(|a, b| a.0 == b.0) {
            let faded = Vec::from_iter(stamp.iter().map(|&coverage| ((u16::from(coverage) * alike[0].0) >> 8) as u8));
            alike.iter().for_each(|&(_, offset)| lighten(&mut grown.bytes[offset..], &faded));
        }
        grown
    }

    /// Composites the white glyph over its `outline` in black, which stays black under any tint. Returns RGBA pixels,
    /// not premultiplied, of the outline's size.
    pub fn over_black(&self, outline: &Self) -> Vec<u8> {
        let [across, down] = [0, 1].map(|axis| (outline.size[axis] - self.size[axis]) / 2);
        let texel = |(fill, &outline): (u8, &u8)| {
            let alpha = fill + ((u32::from(outline) * u32::from(255 - fill) + 127) / 255) as u8;
            <[u8; 4]>::from(Color::from_premultiplied([fill, fill, fill, alpha]))
        };
        self.padded(across, down).bytes.into_iter().zip(&outline.bytes).map(texel).collect::<Vec<_>>().into_flattened()
    }

    pub fn rgba(&self) -> Vec<u8> {
        if self.is_color {
            return self.bytes.clone();
        }
        self.bytes.iter().map(|&alpha| [255, 255, 255, alpha]).collect::<Vec<_>>().into_flattened()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_of_a_dot_is_a_disc_with_a_soft_edge() {
        let dot = Bitmap { corner: [0.0; 2], size: [1, 1], is_color: false, bytes: vec![255] };
        for radius in [0.125, 0.5, 1.0, 1.75, 4.0, 12.875] {
            let Bitmap { corner: [left, top], size: [width, _], bytes, .. } = dot.outline(radius);
            for (index, level) in bytes.into_iter().enumerate() {
                let distance = (left + (index % width) as f32 / 2.0).hypot(top + (index / width) as f32);
                let want = 255.0 * (radius + 1.0 - distance).clamp(0.0, 1.0);
                assert!((f32::from(level) - want).abs() < 2.0, "{level} at {distance} of {radius}");
            }
        }
    }
}
