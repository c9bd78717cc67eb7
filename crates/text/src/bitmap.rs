//! Pictures of glyphs.
//!
//! Plain glyphs have two texels a pixel across, each covering a whole pixel's width. Sampling them between pixels then
//! blurs almost equally at every offset, so scrolling text does not pulse between sharp and soft.

use multiplane_core::Color;
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Source, StrikeWith, image::Content},
    zeno::Transform,
};

use crate::bitmap_font::BitmapGlyph;

/// A glyph whose picture would have more texels than this is left out.
const MAX_TEXELS: f32 = (1 << 22) as f32;
/// In ems. It stays within the room that a layout keeps round each glyph.
const THICKENING: f32 = 0.02;

pub(crate) struct Bitmap {
    /// Where its top left is from the glyph's origin, in pixels with y down.
    pub corner: [f32; 2],
    pub size: [usize; 2],
    pub texels: Texels,
}

pub(crate) enum Texels {
    Coverage(Vec<u8>),
    Color(Vec<u8>),
}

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
        let wide = Some(Transform::scale(2.0, 1.0));
        (bounds.width() * bounds.height() * 2.0 < MAX_TEXELS).then(|| {
            Render::new(&[Source::Outline])
                .embolden(if thickened { pixels * THICKENING } else { 0.0 })
                .transform(wide)
                .render(&mut scaler, id)
        })?
    })?;
    let (size, [left, top]) = (
        [image.placement.width as usize, image.placement.height as usize],
        [image.placement.left as f32, -image.placement.top as f32],
    );
    match image.content {
        _ if size.contains(&0) => None,
        Content::Color => Some(Bitmap { corner: [left, top], size, texels: Texels::Color(image.data) }.padded(1, 0)),
        _ => Some(softened([left / 2.0, top], size, &image.data)),
    }
}

/// Scales a 16-row bitmap by the area that each texel covers.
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

/// Averages each half pixel with the one before it.
fn softened([left, top]: [f32; 2], [width, height]: [usize; 2], halves: &[u8]) -> Bitmap {
    let mut coverage = Vec::with_capacity((width + 1) * height);
    for row in halves.chunks(width) {
        let at = |x: usize| u16::from(row.get(x).copied().unwrap_or(0));
        coverage.extend((0..=width).map(|x| (at(x.wrapping_sub(1)) + at(x)).div_ceil(2) as u8));
    }
    Bitmap { corner: [left - 0.25, top], size: [width + 1, height], texels: Texels::Coverage(coverage) }.padded(1, 0)
}

impl Bitmap {
    pub fn texels_across(&self) -> f32 {
        if matches!(self.texels, Texels::Color(_)) { 1.0 } else { 2.0 }
    }

    /// A clear border lets an edge fade out between pixels, where the quad's own edge would cut it off.
    fn padded(&self, across: usize, down: usize) -> Self {
        let size = [self.size[0] + 2 * across, self.size[1] + 2 * down];
        let pad = |bytes: &[u8], depth: usize| {
            let mut padded = vec![0; size[0] * size[1] * depth];
            for (to, from) in padded.chunks_mut(size[0] * depth).skip(down).zip(bytes.chunks(self.size[0] * depth)) {
                to[across * depth..][..from.len()].copy_from_slice(from);
            }
            padded
        };
        let texels = match &self.texels {
            Texels::Coverage(bytes) => Texels::Coverage(pad(bytes, 1)),
            Texels::Color(bytes) => Texels::Color(pad(bytes, 4)),
        };
        Self {
            corner: [self.corner[0] - across as f32 / self.texels_across(), self.corner[1] - down as f32],
            size,
            texels,
        }
    }

    /// The glyph grown by `radius` pixels. Colour glyphs have no outline.
    pub fn outline(&self, radius: f32) -> Option<Self> {
        let (across, down) = ((radius * 2.0).ceil() as usize, radius.ceil() as usize);
        let (Texels::Coverage(source), mut grown) = (&self.texels, self.padded(across, down)) else { return None };
        let Texels::Coverage(target) = &mut grown.texels else { return None };
        // A thick outline is the glyph stamped round a ring; stamping the whole disc would cost far more.
        for (x, y) in (0..=2 * down).flat_map(|y| (0..=2 * across).map(move |x| (x, y))) {
            let distance = ((x as f32 - across as f32) / 2.0).hypot(y as f32 - down as f32);
            let weight = ((radius + 1.0 - distance).clamp(0.0, 1.0) * 256.0) as u16;
            if weight == 0 || distance < radius - 1.0 && !(x.is_multiple_of(4) && y.is_multiple_of(2)) && radius > 2.0 {
                continue;
            }
            for (to, from) in target.chunks_mut(grown.size[0]).skip(y).zip(source.chunks(self.size[0])) {
                to[x..]
                    .iter_mut()
                    .zip(from)
                    .for_each(|(to, &from)| *to = (*to).max(((u16::from(from) * weight) >> 8) as u8));
            }
        }
        Some(grown)
    }

    /// The glyph over its `outline`, which is black and so stays black under any tint. Straight RGBA, of the outline's size.
    pub fn over_black(&self, outline: &Self) -> Option<Vec<u8>> {
        let [across, down] = [0, 1].map(|axis| (outline.size[axis] - self.size[axis]) / 2);
        let (Texels::Coverage(fill), Texels::Coverage(outline)) = (self.padded(across, down).texels, &outline.texels)
        else {
            return None;
        };
        let texel = |(fill, &outline): (u8, &u8)| {
            let alpha = fill + ((u32::from(outline) * u32::from(255 - fill) + 127) / 255) as u8;
            <[u8; 4]>::from(Color::from_premultiplied([fill, fill, fill, alpha]))
        };
        Some(fill.into_iter().zip(outline).flat_map(texel).collect())
    }

    pub fn rgba(&self) -> Vec<u8> {
        match &self.texels {
            Texels::Coverage(coverage) => {
                coverage.iter().map(|&alpha| [255, 255, 255, alpha]).collect::<Vec<_>>().into_flattened()
            }
            Texels::Color(rgba) => rgba.clone(),
        }
    }
}
