use std::{fmt, ops::Range, sync::Arc};

use multiplane_core::{Color, Image, Mosaic, Rect, Textures, comment::Emote};

use crate::{
    Fonts, TextRun, TextStyle,
    cache::{CachedGlyph, GlyphCache, GlyphKey},
    layout::Layout,
    shaper::{Glyph, ShapedGlyph, Shaper, is_full_width},
    style::within,
};

/// The largest size at which glyphs are rasterised, in pixels per em. Larger text is scaled up from this size.
const MAX_EM_PIXELS: f64 = 256.0;
/// The widest outline, in ems, that may be baked into the same image as its glyph.
const THIN_OUTLINE: f64 = 0.08;

/// Measures text and turns it into mosaics of glyph images. The glyphs are cached in a stage's textures, so keep one
/// typesetter for each stage. If that stage is replaced or rolled back, the next update typesets the labels and
/// comments again.
pub struct Typesetter {
    /// The width of comments' outlines, in ems.
    pub comment_outline: f64,
    pub(crate) shaper: Shaper,
    pub(crate) cache: GlyphCache,
    /// A reused buffer for the views of the enabled cameras.
    #[cfg(feature = "hecs")]
    pub(crate) views: Vec<multiplane_core::View>,
}

/// Collects the parts of a mosaic.
#[derive(Default)]
pub(crate) struct MosaicBuilder {
    /// The backgrounds and outlines. All outlines are drawn behind all glyph fills, so that no outline covers a
    /// neighbouring letter.
    behind: Vec<(Rect, Option<Image>, Color)>,
    fills: Vec<(Rect, Option<Image>, Color)>,
    /// The cached glyphs that the mosaic shows. Holding these references keeps the cache from evicting the glyphs.
    lease: Vec<Arc<CachedGlyph>>,
    /// The stage's time, which selects the frames of animated emotes.
    pub time: f64,
    /// The range of time during which every emote in the mosaic keeps its current frame.
    pub holds_for: Option<Range<f64>>,
}

impl MosaicBuilder {
    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.behind.push((rect, None, color));
    }

    pub fn finish(self, size: [f64; 2]) -> Mosaic {
        Mosaic::new(size, self.behind.into_iter().chain(self.fills)).with_lease(Arc::new(self.lease))
    }
}

impl Typesetter {
    /// Creates a typesetter that uses these fonts.
    pub fn new(fonts: Fonts) -> Self {
        Self::with_shaper(Shaper::new(fonts))
    }

    /// Creates a typesetter that draws Latin, Greek and Cyrillic in a pixel font of 8 x 16 dots, and no other script.
    ///
    /// A text size of 16 gives one dot to a world unit. A program that creates no other typesetter holds no outline
    /// font and no shaping engine, which saves over half a megabyte of a web page's download.
    pub fn pixel_font() -> Self {
        Self::with_shaper(Shaper::for_bitmaps(Fonts::pixel()))
    }

    fn with_shaper(shaper: Shaper) -> Self {
        Self {
            comment_outline: 0.05,
            shaper,
            cache: GlyphCache::new(12 << 20),
            #[cfg(feature = "hecs")]
            views: Vec::new(),
        }
    }

    /// Sets the glyph cache's size in texels, 12 Mi by default. Beyond that size, the least recently used glyphs that
    /// no text is showing are evicted.
    #[must_use]
    pub fn with_cache_budget(mut self, texels: usize) -> Self {
        self.cache.budget = texels;
        self
    }

    /// Adds an emote, which comments then show in place of its name. The emote replaces any emote of the same name. Add
    /// emotes before you measure comments, and leave them out for subtitles, which cannot show pictures.
    pub fn add_emote(&mut self, emote: Emote) {
        self.shaper.emotes.add(emote);
    }

    /// Returns whether any emote has been [added](Self::add_emote).
    pub fn has_emotes(&self) -> bool {
        !self.shaper.emotes.is_empty()
    }

    /// Returns whether the typesetter's fonts were [made bold](Fonts::make_bold).
    pub fn is_bold(&self) -> bool {
        self.shaper.fonts.bold
    }

    /// Returns the width and height of a box that holds all of the text's glyphs. Nothing is rasterised.
    pub fn measure(&mut self, text: &str, style: &TextStyle) -> [f64; 2] {
        Layout::new(&mut self.shaper, text, &style.clamped()).box_size()
    }

    /// Typesets text into a mosaic of the size that [`measure`](Self::measure) gives. The glyphs are sharpest when one
    /// unit covers `pixels_per_unit` screen pixels.
    pub fn typeset(&mut self, text: &str, style: &TextStyle, pixels_per_unit: f64, textures: &mut Textures) -> Mosaic {
        let mut parts = MosaicBuilder::default();
        let layout = Layout::new(&mut self.shaper, text, &style.clamped());
        let size = layout.box_size();
        if style.background.a > 0 {
            parts.fill(Rect::new([0.0; 2], size), style.background);
        }
        self.compose(&layout, pixels_per_unit, textures, &mut parts);
        parts.finish(size)
    }

    /// Returns the text as runs, with the fonts and positions that [`typeset`](Self::typeset) would use. The runs are
    /// for writing subtitles.
    pub fn runs(&mut self, text: &str, style: &TextStyle) -> Vec<TextRun> {
        Layout::new(&mut self.shaper, text, &style.clamped()).runs(&mut self.shaper)
    }

    /// Adds the glyphs of a layout to `parts`, rasterised for `scale` screen pixels per unit.
    pub(crate) fn compose(&mut self, layout: &Layout, scale: f64, textures: &mut Textures, parts: &mut MosaicBuilder) {
        let Layout { style, corner, .. } = layout;
        self.cache.forget_missing(textures);
        let density = within(style.size * scale, 1.0, MAX_EM_PIXELS) / style.size;
        let [size, outline] = [1.0, style.outline].map(|ems| (ems * style.size * density * 8.0).round() as u16);
        let (top, bottom) = (corner[1], corner[1] + layout.box_size()[1]);
        for shaped in &layout.glyphs {
            if let Glyph::Emote { index, .. } = shaped.glyph {
                self.compose_emote(index, shaped, layout, textures, parts);
                continue;
            }
            let color = layout.plain.color_at(shaped.offset).unwrap_or(style.color);
            // An ideograph's thin outline hardly reaches its neighbours, so the outline can be baked into the glyph's
            // image.
            let merges_outline = (outline > 0 && style.outline <= THIN_OUTLINE)
                && style.outline_for(color) == Color { a: color.a, ..Color::BLACK }
                && layout.plain.text.get(shaped.offset..).is_some_and(|rest| rest.starts_with(is_full_width));
            let key = GlyphKey { glyph: shaped.glyph, size, outline, merges_outline };
            let cached = self.cache.get(key, &mut self.shaper, textures);
            // Only y is rounded to a whole pixel, since glyph images stay equally sharp at any x.
            let [x, y] = [0, 1].map(|axis| (corner[axis] + f64::from(shaped.at[axis]) * style.size) * density);
            let y = y.round();
            // Positions a glyph's image, and clips the rows that are above or below the text's box.
            let place = |(image, rect): (Image, Rect), color: Color| {
                let above = ((top * density).round() - y - rect.min[1]).max(0.0);
                let rows = ((bottom * density).round() - y - rect.min[1]).min(rect.size()[1]) - above;
                let image = image.region([0, above as u32], [image.size()[0], rows as u32])?;
                let min = [x + rect.min[0], y + rect.min[1] + above];
                let max = [x + rect.max[0], min[1] + rows];
                Some((Rect::new(min.map(|edge| edge / density), max.map(|edge| edge / density)), Some(image), color))
            };
            parts.behind.extend(cached.outline.and_then(|part| place(part, style.outline_for(color))));
            let tint = if cached.colored { Color { a: color.a, ..Color::WHITE } } else { color };
            parts.fills.extend(cached.fill.and_then(|part| place(part, tint)));
            parts.lease.push(cached);
        }
    }

    fn compose_emote(
        &mut self,
        index: u32,
        shaped: &ShapedGlyph,
        Layout { style, corner, .. }: &Layout,
        textures: &mut Textures,
        parts: &mut MosaicBuilder,
    ) {
        let (frame, shown) = self.shaper.emotes.frame_at(index, parts.time);
        let all = parts.holds_for.get_or_insert(shown.clone());
        *all = all.start.max(shown.start)..all.end.min(shown.end);
        let key = GlyphKey { glyph: Glyph::Emote { index, frame }, size: 0, outline: 0, merges_outline: false };
        let cached = self.cache.get(key, &mut self.shaper, textures);
        let [left, top, right, bottom] =
            [0, 1, 2, 3].map(|side| corner[side % 2] + f64::from(shaped.at[side % 2] + shaped.ink[side]) * style.size);
        let color = Color { a: style.color.a, ..Color::WHITE };
        parts.fills.extend(cached.fill.map(|(image, _)| (Rect::new([left, top], [right, bottom]), Some(image), color)));
        parts.lease.push(cached);
    }
}

impl fmt::Debug for Typesetter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Typesetter").field("comment_outline", &self.comment_outline).finish_non_exhaustive()
    }
}
