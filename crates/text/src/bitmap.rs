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
        // With the rows of the padded bitmap, a whole stamp is one run of bytes, which the compiler vectorises.
        let stamp = grown.bytes[down * grown.size[0] + across..].to_vec();
        // The glyph is stamped at each offset within the radius. A thick outline samples the inner offsets sparsely,
        // since stamping all of them would cost far more.
        let mut weighted_offsets = Vec::new();
        for (x, y) in (0..=2 * down).flat_map(|y| (0..=2 * across).map(move |x| (x, y))) {
            let distance = ((x as f32 - across as f32) / 2.0).hypot(y as f32 - down as f32);
            let weight = ((radius + 1.0 - distance).clamp(0.0, 1.0) * 256.0) as u16;
            let is_skipped = radius > 2.0 && distance < radius - 1.0 && !(x.is_multiple_of(4) && y.is_multiple_of(2));
            if weight > 0 && !is_skipped {
                weighted_offsets.push((weight, y * grown.size[0] + x));
            }
        }
        // Offsets near the radius fade the stamp, which anti-aliases the outline. Each faded stamp is made once.
        weighted_offsets.sort_unstable();
        for alike in weighted_offsets.chunk_by(|a, b| a.0 == b.0) {
            let weight = alike[0].0;
            let faded = Vec::from_iter(stamp.iter().map(|&coverage| ((u16::from(coverage) * weight) >> 8) as u8));
            for &(_, offset) in alike {
                for (to, &from) in grown.bytes[offset..].iter_mut().zip(&faded) {
                    *to = (*to).max(from);
                }
            }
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
