//! Stacks shaped lines in a box that holds all their ink.

use std::ops::Range;

use multiplane_core::{Color, comment::Emote};

use crate::{
    TextStyle,
    markup::PlainText,
    preferences::is_japanese,
    shaper::{Glyph, ShapedGlyph, Shaper},
};

/// The middle of an ideograph is this many ems above the baseline. It goes in the middle of its line.
const MIDDLE: f32 = 0.38;
/// Stacked marks may make the box this many ems taller on each side. What is beyond that is cut off.
const MAX_OVERFLOW: f32 = 1.5;
/// Room for the soft edge of a glyph.
const FRINGE: f32 = 0.03;
/// In ems. An emote is as tall as its line, up to this, and at most this many times as wide.
const TALLEST_EMOTE: f32 = 1.6;
const WIDEST_EMOTE: f32 = 6.0;

/// In ems, from the top left of the box.
pub(crate) struct Layout {
    pub plain: PlainText,
    pub glyphs: Vec<ShapedGlyph>,
    pub size: [f32; 2],
    /// How far the longest line moves the pen.
    pub advance: f32,
    /// Where the first line starts.
    pub origin: [f32; 2],
    line_height: f32,
}

/// A stretch of text in one font and one colour, for writing subtitles that match. See [`Typesetter::runs`](crate::Typesetter::runs).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextRun {
    /// Its characters, in reading order.
    pub text: String,
    /// The start of its line's baseline, from the top left of the box. Runs of one line share it.
    pub baseline: [f64; 2],
    /// The font's family name.
    pub family: String,
    /// The em size.
    pub size: f64,
    /// How far the font's cell reaches above and below the baseline. Subtitle formats size a font by their sum.
    pub extent: [f64; 2],
    /// The colour of the glyphs.
    pub color: Color,
    /// The width of their outline.
    pub outline: f64,
    /// Whether the font is a bold one, or is to be made so.
    pub bold: bool,
}

impl Layout {
    /// `style` must have been clamped.
    pub fn new(shaper: &mut Shaper, text: &str, style: &TextStyle) -> Self {
        Self::of_plain(shaper, PlainText::new(text, style.markup), style, false)
    }

    /// With `shows_emotes`, their names are replaced by their pictures.
    pub fn of_plain(shaper: &mut Shaper, plain: PlainText, style: &TextStyle, shows_emotes: bool) -> Self {
        let (line_height, reach) = (style.line_height as f32, style.outline as f32 + FRINGE);
        let emote_height = shows_emotes.then(|| (line_height - 2.0 * reach - 1e-3).clamp(0.5, TALLEST_EMOTE));
        let japanese = is_japanese(&plain.text);
        let (mut glyphs, mut start, mut width, mut height) = (Vec::with_capacity(plain.text.len() / 2), 0, 0f32, 0.0);
        for line in plain.text.split('\n') {
            let (first, emotes) =
                (glyphs.len(), emote_height.map(|height| (height, plain.name_length.saturating_sub(start))));
            width = width.max(shape_line(shaper, line, japanese, emotes, &mut glyphs));
            for shaped in &mut glyphs[first..] {
                shaped.at[1] += height;
                shaped.offset += start;
            }
            start += line.len() + 1;
            height += line_height;
        }

        let baseline = line_height / 2.0 + MIDDLE;
        let [mut left, mut top, mut right, mut bottom] = [0.0, f32::INFINITY, width, f32::NEG_INFINITY];
        for ShapedGlyph { at: [x, y], ink, .. } in glyphs.iter().filter(|shaped| shaped.ink[0] < shaped.ink[2]) {
            left = left.min(x + ink[0]);
            right = right.max(x + ink[2]);
            top = top.min(baseline + y + ink[1] - reach);
            bottom = bottom.max(baseline + y + ink[3] + reach);
        }
        // Ink that is only off centre is moved into the box. The box grows only for ink that is too tall for it.
        let (top, bottom) = (top.max(-MAX_OVERFLOW), bottom.min(height + MAX_OVERFLOW));
        let height = height.max(bottom - top);
        let padding = style.padding.map(|side| side as f32);
        let origin = [padding[0] + reach - left, padding[1] + baseline + (height - bottom).min(0.0).max(-top)];
        for shaped in &mut glyphs {
            shaped.at = [shaped.at[0] + origin[0], shaped.at[1] + origin[1]];
        }
        Self {
            plain,
            glyphs,
            size: [right - left + 2.0 * (reach + padding[0]), height + 2.0 * padding[1]],
            advance: width,
            origin,
            line_height,
        }
    }

    /// The box in the style's units. Rounding away f32's noise keeps a line that fills its lane from taking two.
    pub fn size_in(&self, style: &TextStyle) -> [f64; 2] {
        let lines = (f64::from(self.size[1]) / style.line_height).round();
        let exact = (f64::from(self.size[1]) - lines * style.line_height).abs() < 1e-3;
        [f64::from(self.size[0]), if exact { lines * style.line_height } else { self.size[1].into() }]
            .map(|ems| ems * style.size)
    }

    pub fn runs(mut self, shaper: &mut Shaper, style: &TextStyle) -> Vec<TextRun> {
        let Some(primary) = shaper.primary() else { return Vec::new() };
        self.glyphs.sort_by_key(|shaped| shaped.offset);
        let (mut runs, mut line): (Vec<TextRun>, f32) = (Vec::new(), 0.0);
        for (offset, letter) in self.plain.text.char_indices() {
            if letter == '\n' {
                line += 1.0;
                continue;
            }
            // Subtitle renderers cannot draw bitmap emoji, and find a font of their own for those.
            let font = match self.glyphs[..self.glyphs.partition_point(|shaped| shaped.offset <= offset)]
                .last()
                .map(|shaped| shaped.glyph)
            {
                Some(Glyph::Font { font, .. })
                    if shaper.loaded[usize::from(font)].font.as_swash().color_strikes().len() == 0 =>
                {
                    font
                }
                _ => primary,
            };
            let loaded = &shaper.loaded[usize::from(font)];
            let baseline =
                [self.origin[0], self.origin[1] + line * self.line_height].map(|ems| f64::from(ems) * style.size);
            let color = self.plain.color_at(offset).unwrap_or(style.color);
            match runs.last_mut() {
                Some(run) if (run.baseline, run.color, &run.family) == (baseline, color, &loaded.family) => {
                    run.text.push(letter)
                }
                _ => {
                    let extent = cell_extent(loaded.font.as_swash()).map(|ems| ems * style.size);
                    runs.push(TextRun {
                        text: letter.into(),
                        baseline,
                        family: loaded.family.clone(),
                        size: style.size,
                        extent,
                        color,
                        outline: style.outline * style.size,
                        bold: loaded.bold,
                    });
                }
            }
        }
        runs
    }
}

/// Appends the glyphs, and returns the line's width. `emotes` has their height, and the offset from which they show.
fn shape_line(
    shaper: &mut Shaper,
    line: &str,
    japanese: bool,
    emotes: Option<(f32, usize)>,
    glyphs: &mut Vec<ShapedGlyph>,
) -> f32 {
    let Some((height, from)) = emotes else { return shaper.shape(line, japanese, glyphs) };
    let shape_text = |shaper: &mut Shaper, text: Range<usize>, pen: f32, glyphs: &mut Vec<ShapedGlyph>| {
        let (first, width) = (glyphs.len(), shaper.shape(&line[text.clone()], japanese, glyphs));
        for shaped in &mut glyphs[first..] {
            (shaped.at[0], shaped.offset) = (shaped.at[0] + pen, shaped.offset + text.start);
        }
        pen + width
    };
    let (mut pen, mut done, mut last_middle) = (0.0, 0, None);
    for (name, index) in shaper.emotes.find_in(line).into_iter().filter(|(name, _)| name.start >= from) {
        let Emote { size, stacks, .. } = *shaper.emotes.get(index);
        let width = height * (size[0] as f32 / size[1] as f32).min(WIDEST_EMOTE);
        let stacked_on = last_middle.filter(|_| stacks && line[done..name.start].trim().is_empty());
        let middle = stacked_on.unwrap_or_else(|| {
            pen = shape_text(shaper, done..name.start, pen, glyphs) + width;
            pen - width / 2.0
        });
        let ink = [0.0, -MIDDLE - height / 2.0, width, -MIDDLE + height / 2.0];
        let glyph = Glyph::Emote { index, frame: 0 };
        glyphs.push(ShapedGlyph { glyph, at: [middle - width / 2.0, 0.0], advance: width, ink, offset: name.start });
        (done, last_middle) = (name.end, Some(middle));
    }
    shape_text(shaper, done..line.len(), pen, glyphs)
}

/// usWinAscent and usWinDescent of the OS/2 table, in ems.
fn cell_extent(font: swash::FontRef<'_>) -> [f64; 2] {
    let metrics = font.metrics(&[]);
    let windows = font.table(swash::tag_from_bytes(b"OS/2")).and_then(|table| table.get(74..78));
    let windows = windows.map(|bytes| [0, 2].map(|at| f32::from(i16::from_be_bytes([bytes[at], bytes[at + 1]]))));
    let extent =
        windows.filter(|[ascent, descent]| ascent + descent > 0.0).unwrap_or([metrics.ascent, metrics.descent]);
    extent.map(|units| f64::from(units) / f64::from(metrics.units_per_em.max(1)))
}
