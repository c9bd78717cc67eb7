//! Text shaping: turns one line of text into positioned glyphs, measured in ems.

use std::sync::Arc;

use cosmic_text::{Attrs, AttrsList, Family, Font, FontSystem, Hinting, ShapeLine, Shaping, Wrap, fontdb};
use foldhash::HashMap;
use swash::scale::ScaleContext;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    Fonts,
    bitmap::{self, Bitmap},
    bitmap_font::BitmapFont,
    emotes::Emotes,
    fonts::is_invisible,
};

/// Shaping caches are emptied after this many lines, so that a stream of new words cannot grow them without limit.
const CACHED_LINES: u32 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Glyph {
    Font {
        font: u16,
        id: u16,
    },
    /// A character that is drawn from the bitmap fallback font.
    Fallback(char),
    /// A frame of an emote. Shaping always gives frame 0, and the current frame is chosen when the text is typeset.
    Emote {
        index: u32,
        frame: u32,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ShapedGlyph {
    pub glyph: Glyph,
    /// The glyph's origin, in ems from the start of the baseline, with y down.
    pub at: [f32; 2],
    pub advance: f32,
    /// The left, top, right and bottom of the glyph's visible bounds, in ems from its origin.
    pub ink: [f32; 4],
    /// The byte offset in the line at which the glyph's grapheme starts.
    pub offset: usize,
}

pub(crate) struct Shaper {
    pub fonts: Fonts,
    pub emotes: Emotes,
    /// `None` if all text is drawn from the bitmap font.
    outlines: Option<OutlineEngine>,
    /// The font system of cosmic-text. Only fonts that `fonts` has chosen are loaded into it, each under a unique
    /// alias, so that cosmic-text's own font fallback has little to search.
    system: FontSystem,
    pub loaded: Vec<LoadedFont>,
    loaded_by_face: HashMap<usize, Option<u16>>,
    context: ScaleContext,
    ink: HashMap<Glyph, [f32; 4]>,
    /// A cache of shaped full-width characters, which never depend on their neighbours. The key is the character and
    /// whether the text is Japanese.
    full_width: HashMap<(char, bool), ShapedGlyph>,
    lines: u32,
}

/// The functions that handle outline fonts. Only [`Shaper::new`] names them, so the linker drops the shaping engine and
/// the rasteriser from a program that uses only the pixel font.
#[derive(Clone, Copy)]
struct OutlineEngine {
    shape: fn(&mut Shaper, &str, usize, f32, bool, &mut Vec<ShapedGlyph>) -> f32,
    draw: fn(&mut ScaleContext, swash::FontRef<'_>, u16, f32, bool) -> Option<Bitmap>,
}

pub(crate) struct LoadedFont {
    pub font: Arc<Font>,
    pub family: String,
    /// Whether the font is drawn bold, by a bold face or by synthetic bold.
    pub bold: bool,
    /// Whether the font needs synthetic bold, because bold was asked for and the face is not bold.
    pub thickened: bool,
    alias: String,
}

impl Shaper {
    pub fn new(fonts: Fonts) -> Self {
        let outlines =
            fonts.has_outlines().then_some(OutlineEngine { shape: Self::shape_with_outlines, draw: bitmap::from_font });
        Self { outlines, ..Self::for_bitmaps(fonts) }
    }

    /// A shaper that uses only the bitmap font of `fonts`.
    pub fn for_bitmaps(fonts: Fonts) -> Self {
        let system = FontSystem::new_with_locale_and_db("en".into(), fontdb::Database::new());
        Self {
            fonts,
            emotes: Emotes::default(),
            outlines: None,
            system,
            loaded: Vec::new(),
            loaded_by_face: HashMap::default(),
            context: ScaleContext::new(),
            ink: HashMap::default(),
            full_width: HashMap::default(),
            lines: 0,
        }
    }

    /// Shapes one line, appends its glyphs to `glyphs`, and returns the line's width in ems.
    pub fn shape(&mut self, line: &str, japanese: bool, glyphs: &mut Vec<ShapedGlyph>) -> f32 {
        self.lines += 1;
        if self.lines.is_multiple_of(CACHED_LINES) {
            self.system.shape_run_cache.trim(0);
            self.ink.clear();
        }
        // Joiners and right-to-left letters affect their neighbours, so such a line is shaped whole.
        if line.chars().any(|letter| is_invisible(letter) || is_right_to_left(letter)) {
            return self.shape_run(line, 0, 0.0, japanese, glyphs);
        }
        // Most comments consist mainly of ideographs, which are far quicker to look up in a cache than to shape.
        let mut pen = 0.0;
        let mut pending = 0;
        for (offset, grapheme) in line.grapheme_indices(true) {
            let mut letters = grapheme.chars();
            let Some(letter) = letters.next().filter(|&letter| is_full_width(letter) && letters.next().is_none())
            else {
                continue;
            };
            pen = self.shape_run(&line[pending..offset], pending, pen, japanese, glyphs);
            pending = offset + grapheme.len();
            if let Some(&known) = self.full_width.get(&(letter, japanese)) {
                glyphs.push(ShapedGlyph { at: [pen + known.at[0], known.at[1]], offset, ..known });
                pen += known.advance;
            } else {
                let count = glyphs.len();
                let start = pen;
                pen = self.shape_run(grapheme, offset, pen, japanese, glyphs);
                if let [only] = glyphs[count..] {
                    let at = [only.at[0] - start, only.at[1]];
                    self.full_width.insert((letter, japanese), ShapedGlyph { at, ..only });
                }
            }
        }
        self.shape_run(&line[pending..], pending, pen, japanese, glyphs)
    }

    /// Shapes `text`, and appends the glyphs to `out`. The text starts at byte `offset` of its line, and at x position
    /// `pen`. Returns the x position after the text.
    fn shape_run(&mut self, text: &str, offset: usize, pen: f32, japanese: bool, out: &mut Vec<ShapedGlyph>) -> f32 {
        if let Some(outlines) = self.outlines {
            return (outlines.shape)(self, text, offset, pen, japanese, out);
        }
        text.char_indices().filter(|&(_, letter)| !is_invisible(letter)).fold(pen, |pen, (start, letter)| {
            let glyph = fallback_glyph(&self.fonts.bitmaps, letter, pen, offset + start);
            out.push(glyph);
            pen + glyph.advance
        })
    }

    /// Rasterises a glyph of a loaded font, at this many pixels to the em.
    pub fn draw_outline(&mut self, font: u16, id: u16, pixels: f32) -> Option<Bitmap> {
        let loaded = &self.loaded[usize::from(font)];
        (self.outlines?.draw)(&mut self.context, loaded.font.as_swash(), id, pixels, loaded.thickened)
    }

    /// Does the work of [`shape_run`](Self::shape_run) with cosmic-text.
    fn shape_with_outlines(
        &mut self,
        text: &str,
        offset: usize,
        mut pen: f32,
        japanese: bool,
        glyphs: &mut Vec<ShapedGlyph>,
    ) -> f32 {
        if text.is_empty() {
            return pen;
        }
        let Some(primary) = self.primary() else { return pen };
        let mut spans = AttrsList::new(&self.attributes_for(primary));
        for (start, grapheme) in text.grapheme_indices(true) {
            let font = self.fonts.choose(grapheme, japanese).and_then(|face| self.load(face));
            if let Some(font) = font.filter(|&font| font != primary) {
                spans.add_span(start..start + grapheme.len(), &self.attributes_for(font));
            }
        }
        let line = ShapeLine::new(&mut self.system, text, &spans, Shaping::Advanced, 1);
        // The font size is large so that any rounding in cosmic-text's layout is negligible.
        let lines = line.layout(1024.0, None, Wrap::None, None, None, Hinting::Disabled);
        let mut laid: Vec<_> = lines.into_iter().flat_map(|line| line.glyphs).collect();
        laid.sort_by(|a, b| a.x.total_cmp(&b.x));
        // Within a right-to-left word, cosmic-text wrongly orders the parts in different fonts from left to right, so
        // the glyphs are sorted again.
        for run in laid.chunk_by_mut(|a, b| a.level == b.level).filter(|run| run[0].level.is_rtl()) {
            run.sort_by_key(|glyph| std::cmp::Reverse(glyph.start));
        }

        let mut last_missing = None;
        for one in laid {
            let font = self.loaded.iter().position(|loaded| loaded.font.id() == one.font_id);
            // Glyph 0 is `.notdef`, which a font gives for a character that it lacks.
            if let Some(font) = font.filter(|_| one.glyph_id != 0) {
                let glyph = Glyph::Font { font: font as u16, id: one.glyph_id };
                let advance = one.w / 1024.0;
                let is_square = text.chars().all(is_full_width);
                let ink = if is_square { [0.0, -0.88, advance, 0.12] } else { self.ink(glyph, advance) };
                let at = [pen + one.x_offset, -one.y_offset];
                glyphs.push(ShapedGlyph { glyph, at, advance, ink, offset: offset + one.start });
                pen += advance;
            } else if last_missing.replace(one.start) != Some(one.start) {
                let charmap = font.map(|font| self.loaded[font].font.as_swash().charmap());
                let is_missing = |letter: char| charmap.is_none_or(|charmap| charmap.map(letter) == 0);
                let letters = text.get(one.start..one.end).unwrap_or_default().chars();
                for letter in letters.filter(|&letter| !is_invisible(letter) && is_missing(letter)) {
                    glyphs.push(fallback_glyph(&self.fonts.bitmaps, letter, pen, offset + one.start));
                    pen += glyphs[glyphs.len() - 1].advance;
                }
            }
        }
        pen
    }

    /// Returns the attributes that make cosmic-text use the loaded font with this index.
    fn attributes_for(&self, font: u16) -> Attrs<'_> {
        Attrs::new().family(Family::Name(&self.loaded[usize::from(font)].alias))
    }

    pub fn primary(&mut self) -> Option<u16> {
        let face = self.outlines.map(|_| self.fonts.primary())?;
        self.load(face)
    }

    fn load(&mut self, face: usize) -> Option<u16> {
        if let Some(&known) = self.loaded_by_face.get(&face) {
            return known;
        }
        let mut info = self.fonts.info(face).clone();
        let (family, language) = info.families.first()?.clone();
        let is_heavy = info.weight >= fontdb::Weight::SEMIBOLD;
        let bold = is_heavy || self.fonts.bold;
        let alias = format!("multiplane {face}");
        info.families = vec![(alias.clone(), language)];
        info.style = fontdb::Style::Normal;
        info.weight = fontdb::Weight::NORMAL;
        info.stretch = fontdb::Stretch::Normal;
        info.monospaced = false;
        let id = self.system.db_mut().push_face_info(info);
        let index = self.system.get_font(id, fontdb::Weight::NORMAL).map(|font| {
            self.loaded.push(LoadedFont { font, family, bold, thickened: bold && !is_heavy, alias });
            self.loaded.len() as u16 - 1
        });
        self.loaded_by_face.insert(face, index);
        index
    }

    fn ink(&mut self, glyph: Glyph, advance: f32) -> [f32; 4] {
        let Glyph::Font { font, id } = glyph else { return [0.0; 4] };
        *self.ink.entry(glyph).or_insert_with(|| {
            let mut scaler = self.context.builder(self.loaded[usize::from(font)].font.as_swash()).size(1024.0).build();
            let outline = scaler.scale_color_outline(id).or_else(|| scaler.scale_outline(id));
            match outline.filter(|outline| !outline.points().is_empty()).map(|outline| outline.bounds()) {
                Some(bounds) => [bounds.min.x, -bounds.max.y, bounds.max.x, -bounds.min.y].map(|edge| edge / 1024.0),
                None if scaler.has_color_bitmaps() => [0.0, -0.95, advance, 0.25],
                None => [0.0; 4],
            }
        })
    }
}

fn fallback_glyph(font: &BitmapFont, letter: char, pen: f32, offset: usize) -> ShapedGlyph {
    let letter = if font.has(letter) { letter } else { char::REPLACEMENT_CHARACTER };
    let width = f32::from(font.glyph(letter).width) / 16.0;
    let is_mark = matches!(letter.general_category(), GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark);
    let (x, advance) = if is_mark { (pen - width, 0.0) } else { (pen, width) };
    ShapedGlyph { glyph: Glyph::Fallback(letter), at: [x, 0.0], advance, ink: [0.0, -0.875, width, 0.125], offset }
}

/// Whether a character fills one em square, as ideographs, kana, Hangul syllables and full-width forms do.
pub(crate) fn is_full_width(letter: char) -> bool {
    matches!(letter, '\u{3001}' | '\u{3002}' | '\u{3041}'..='\u{3096}' | '\u{30a1}'..='\u{30fc}' | '\u{4e00}'..='\u{9fff}')
        || matches!(letter, '\u{ac00}'..='\u{d7a3}' | '\u{ff01}'..='\u{ff5e}')
}

fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}
