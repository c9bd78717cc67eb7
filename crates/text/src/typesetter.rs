use std::{fmt, ops::Range, sync::Arc};

use multiplane_core::{Color, Image, Mosaic, Rect, Textures, comment::Emote};

use crate::{
    Fonts, TextRun, TextStyle,
    cache::{CachedGlyph, GlyphCache, GlyphKey},
    layout::Layout,
    shaper::{Glyph, ShapedGlyph, Shaper, is_full_width},
    style::within,
};

/// Larger text is drawn at this many pixels an em, and scaled up.
const MAX_EM_PIXELS: f64 = 256.0;
/// The widest outline, in ems, that can share an image with its glyph.
const THIN_OUTLINE: f64 = 0.06;

/// Measures text and turns it into mosaics. Its glyphs live in a stage's textures, so keep one for each stage. If that
/// stage is replaced or rolled back, the next update typesets the labels and comments again.
pub struct Typesetter {
    /// The width of comments' outlines, in ems.
    pub comment_outline: f64,
    pub(crate) shaper: Shaper,
    pub(crate) cache: GlyphCache,
    /// Working memory for the cameras' views.
    #[cfg(feature = "hecs")]
    pub(crate) views: Vec<multiplane_core::View>,
}

/// Collects the parts of a mosaic.
#[derive(Default)]
pub(crate) struct MosaicBuilder {
    /// Every outline goes behind every fill, so that joined and tight letters stay whole.
    behind: Vec<(Rect, Option<Image>, Color)>,
    fills: Vec<(Rect, Option<Image>, Color)>,
    /// Holding these keeps the cache from evicting glyphs that the mosaic shows.
    lease: Vec<Arc<CachedGlyph>>,
    /// The moment whose frames animated emotes show, and the stretch of time for which they all do.
    pub time: f64,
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
    /// Sets text in these fonts.
    pub fn new(fonts: Fonts) -> Self {
        Self {
            comment_outline: 0.05,
            shaper: Shaper::new(fonts),
            cache: GlyphCache::new(12 << 20),
            #[cfg(feature = "hecs")]
            views: Vec::new(),
        }
    }

    /// How many texels of glyphs to keep; 12 Mi by default. Beyond it, the least recently used that are not on show
    /// are evicted.
    #[must_use]
    pub fn with_cache_budget(mut self, texels: usize) -> Self {
        self.cache.budget = texels;
        self
    }

    /// Lets comments show a picture in place of its name. It replaces one of the same name. Add emotes before you
    /// measure comments, and leave them out for subtitles, which cannot show pictures.
    pub fn add_emote(&mut self, emote: Emote) {
        self.shaper.emotes.add(emote);
    }

    /// Whether its fonts were [made bold](Fonts::make_bold).
    pub fn is_bold(&self) -> bool {
        self.shaper.is_bold()
    }

    /// The width and height of a box that holds all of the text's ink. It draws nothing.
    pub fn measure(&mut self, text: &str, style: &TextStyle) -> [f64; 2] {
        let style = style.clamped();
        Layout::new(&mut self.shaper, text, &style).size_in(&style)
    }

    /// The text as a mosaic of that size, sharpest when one unit covers `pixels_per_unit` pixels.
    pub fn typeset(&mut self, text: &str, style: &TextStyle, pixels_per_unit: f64, textures: &mut Textures) -> Mosaic {
        let style = style.clamped();
        let mut parts = MosaicBuilder::default();
        let layout = Layout::new(&mut self.shaper, text, &style);
        let size = layout.size_in(&style);
        if style.background.a > 0 {
            parts.fill(Rect::new([0.0; 2], size), style.background);
        }
        self.compose(&layout, &style, [0.0; 2], pixels_per_unit, textures, &mut parts);
        parts.finish(size)
    }

    /// The fonts and places that [`typeset`](Self::typeset) would use.
    pub fn runs(&mut self, text: &str, style: &TextStyle) -> Vec<TextRun> {
        let style = style.clamped();
        Layout::new(&mut self.shaper, text, &style).runs(&mut self.shaper, &style)
    }

    /// Adds the glyphs of a layout whose top left is at `corner`.
    pub(crate) fn compose(
        &mut self,
        layout: &Layout,
        style: &TextStyle,
        corner: [f64; 2],
        pixels_per_unit: f64,
        textures: &mut Textures,
        parts: &mut MosaicBuilder,
    ) {
        self.cache.forget_missing(textures);
        let density = within(style.size * pixels_per_unit, 1.0, MAX_EM_PIXELS) / style.size;
        let [size, outline] = [1.0, style.outline].map(|ems| (ems * style.size * density * 8.0).round() as u16);
        let (top, bottom) = (corner[1], corner[1] + layout.size_in(style)[1]);
        for shaped in &layout.glyphs {
            if let Glyph::Emote { index, .. } = shaped.glyph {
                self.compose_emote(index, shaped, style, corner, textures, parts);
                continue;
            }
            let color = layout.plain.color_at(shaped.offset).unwrap_or(style.color);
            // An ideograph's thin outline hardly reaches its neighbours, so it need not be drawn behind them all.
            let merges_outline = (outline > 0 && style.outline <= THIN_OUTLINE)
                && style.outline_for(color) == Color { a: color.a, ..Color::BLACK }
                && layout.plain.text.get(shaped.offset..).is_some_and(|rest| rest.starts_with(is_full_width));
            let cached = self.cache.get(
                GlyphKey { glyph: shaped.glyph, size, outline, merges_outline },
                &mut self.shaper,
                textures,
            );
            // Only y is rounded, since glyph images stay equally sharp at any x.
            let [x, y] = [0, 1].map(|axis| (corner[axis] + f64::from(shaped.at[axis]) * style.size) * density);
            let y = y.round();
            // Cuts off the rows of an image that are above or below the box.
            let place = |(image, rect): (Image, Rect), color: Color| {
                let above = ((top * density).round() - y - rect.min[1]).max(0.0);
                let rows = ((bottom * density).round() - y - rect.min[1]).min(rect.size()[1]) - above;
                let image = image.region([0, above as u32], [image.size()[0], rows as u32])?;
                let (min, max) =
                    ([x + rect.min[0], y + rect.min[1] + above], [x + rect.max[0], y + rect.min[1] + above + rows]);
                Some((Rect::new(min.map(|edge| edge / density), max.map(|edge| edge / density)), Some(image), color))
            };
            parts.behind.extend(cached.outline.and_then(|part| place(part, style.outline_for(color))));
            parts.fills.extend(cached.fill.and_then(|part| {
                place(part, if cached.colored { Color { a: color.a, ..Color::WHITE } } else { color })
            }));
            parts.lease.push(cached);
        }
    }

    fn compose_emote(
        &mut self,
        index: u32,
        shaped: &ShapedGlyph,
        style: &TextStyle,
        corner: [f64; 2],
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
