//! The glyph cache: keeps rasterised glyphs in the stage's texture atlas, and evicts the least recently used.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use foldhash::HashMap;
use multiplane_core::{Image, Rect, Textures};

use crate::{
    bitmap::{self, Bitmap},
    recent::RecentTexts,
    shaper::{Glyph, Shaper},
};

/// The extra texels that each cache entry is charged, so that the budget also limits entries with no image, such as
/// spaces.
const ENTRY_TEXELS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlyphKey {
    pub glyph: Glyph,
    /// The font's em size, in eighths of a pixel.
    pub size: u16,
    /// The outline's width, in eighths of a pixel.
    pub outline: u16,
    /// Whether a black outline is baked into the glyph's own image, which halves the quads and texels that it needs.
    pub merges_outline: bool,
}

/// A glyph's fill and outline images, each with its rectangle in pixels from the glyph's origin. Text that shows the
/// glyph holds an `Arc` of this value, which prevents eviction.
#[derive(Debug, Default)]
pub(crate) struct CachedGlyph {
    pub fill: Option<(Image, Rect)>,
    pub outline: Option<(Image, Rect)>,
    pub colored: bool,
    /// The cache's request count when the glyph was rasterised, which orders glyphs by age.
    drawn: u64,
}

#[derive(Debug, Default)]
pub(crate) struct GlyphCache {
    /// The cached glyphs, each with the request count at its last use, for least-recently-used eviction.
    entries: HashMap<GlyphKey, (Arc<CachedGlyph>, u64)>,
    requests: u64,
    texels: usize,
    /// The texels that the last eviction could not free, because text was still using them.
    in_use: usize,
    pub budget: usize,
    /// The image that was added last. If the atlas still holds this image, it holds all the older glyphs too.
    newest: Option<Image>,
    /// A number that changes whenever cached glyphs go missing from the atlas, so that existing text is typeset again.
    pub epoch: u64,
    /// Whole texts, which hold on to their glyphs and so are forgotten before any glyph is.
    pub texts: RecentTexts,
}

/// Returns a number that is unique in the process, so that a label or a cache is never mistaken for one that it
/// replaced.
pub(crate) fn fresh_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl GlyphCache {
    pub fn new(budget: usize) -> Self {
        Self { budget, epoch: fresh_number(), ..Self::default() }
    }

    /// Drops the cached glyphs whose images are missing from the atlas, as happens after the stage is replaced or
    /// rolled back.
    pub fn forget_missing(&mut self, textures: &Textures) {
        if self.newest.is_none_or(|image| textures.contains(image)) {
            return;
        }
        self.texts.clear();
        self.entries.retain(|_, (cached, _)| cached.images().all(|image| textures.contains(image)));
        let kept = self.entries.values().map(|(cached, _)| cached);
        let images = kept.clone().filter_map(|cached| Some((cached.drawn, cached.images().last()?)));
        self.newest = images.max_by_key(|&(drawn, _)| drawn).map(|(_, image)| image);
        self.texels = kept.map(|cached| cached.texels()).sum();
        self.in_use = 0;
        self.epoch = fresh_number();
    }

    pub fn get(&mut self, key: GlyphKey, shaper: &mut Shaper, textures: &mut Textures) -> Arc<CachedGlyph> {
        self.requests += 1;
        if let Some((cached, last_used)) = self.entries.get_mut(&key) {
            *last_used = self.requests;
            return cached.clone();
        }
        if self.texels > self.budget.max(self.in_use + self.budget / 4) {
            self.evict(textures);
        }
        let cached = Arc::new(CachedGlyph { drawn: self.requests, ..draw(key, shaper, textures) });
        self.newest = cached.images().last().or(self.newest);
        self.texels += cached.texels();
        self.entries.insert(key, (cached.clone(), self.requests));
        cached
    }

    /// Evicts unused glyphs, least recently used first, until the cache is at 7/8 of its budget. The spare eighth keeps
    /// evictions, which need a sort, rare.
    fn evict(&mut self, textures: &mut Textures) {
        self.texts.clear();
        let unused = self.entries.iter().filter(|(_, (cached, _))| Arc::strong_count(cached) == 1);
        let mut unused: Vec<(u64, GlyphKey)> = unused.map(|(&key, &(_, last_used))| (last_used, key)).collect();
        unused.sort_unstable_by_key(|&(last_used, _)| std::cmp::Reverse(last_used));
        while self.texels > self.budget / 8 * 7
            && let Some((cached, _)) = unused.pop().and_then(|(_, key)| self.entries.remove(&key))
        {
            self.texels -= cached.texels();
            cached.images().for_each(|image| textures.remove(image));
        }
        self.in_use = if unused.is_empty() { self.texels } else { 0 };
    }
}

impl CachedGlyph {
    fn images(&self) -> impl Iterator<Item = Image> {
        self.fill.into_iter().chain(self.outline).map(|(image, _)| image)
    }

    fn texels(&self) -> usize {
        ENTRY_TEXELS + self.images().map(|image| (image.size()[0] * image.size()[1]) as usize).sum::<usize>()
    }
}

fn draw(key: GlyphKey, shaper: &mut Shaper, textures: &mut Textures) -> CachedGlyph {
    let [pixels, radius] = [key.size, key.outline].map(|eighths| f32::from(eighths) / 8.0);
    let fill = match key.glyph {
        Glyph::Font { font, id } => shaper.draw_outline(font, id, pixels),
        Glyph::Emote { index, frame } => {
            let emote = shaper.emotes.get(index);
            let bytes = emote.frames[frame as usize].0.clone();
            Some(Bitmap { corner: [0.0; 2], size: emote.size.map(|side| side as usize), is_color: true, bytes })
        }
        Glyph::Fallback(letter) => Some(bitmap::from_fallback_font(shaper.fonts.bitmaps.glyph(letter), pixels)),
    };
    let Some(fill) = fill else { return CachedGlyph::default() };
    let outline = (radius > 0.0 && !fill.is_color).then(|| fill.outline(radius));
    let mut cached = CachedGlyph { colored: fill.is_color, ..CachedGlyph::default() };
    if let Some(outline) = outline.as_ref().filter(|_| key.merges_outline) {
        cached.fill = add_image(outline, &fill.over_black(outline), textures);
    } else {
        cached.fill = add_image(&fill, &fill.rgba(), textures);
        cached.outline = outline.and_then(|outline| add_image(&outline, &outline.rgba(), textures));
    }
    cached
}

/// Adds `rgba`, which has the size of `bitmap`, to the atlas. Returns the image and its rectangle from the glyph's
/// origin.
fn add_image(bitmap: &Bitmap, rgba: &[u8], textures: &mut Textures) -> Option<(Image, Rect)> {
    let image = textures.add(bitmap.size.map(|side| side as u32), rgba).ok()?;
    let [left, top] = bitmap.corner.map(f64::from);
    let [width, height] = bitmap.size.map(|side| side as f64);
    Some((image, Rect::new([left, top], [left + width / f64::from(bitmap.texels_across()), top + height])))
}
