//! Lays out shaped lines of text in a box that holds all their ink, which is the visible extent of the glyphs.

use std::ops::Range;

use multiplane_core::{Color, comment::Emote};

use crate::{
    TextStyle,
    markup::PlainText,
    preferences::is_japanese,
    shaper::{Glyph, ShapedGlyph, Shaper},
    wrap,
};

/// The height of an ideograph's centre above the baseline, in ems. Text is positioned so that this height is the middle
/// of its line.
const MIDDLE: f32 = 0.38;
/// The most ems by which stacked combining marks may extend the text's box upward or downward. Anything beyond is
/// clipped.
const MAX_OVERFLOW: f32 = 1.5;
/// The margin for a glyph's anti-aliased edge, in ems.
const FRINGE: f32 = 0.03;
/// The largest height of an emote, in ems. Below that, an emote is as tall as its line.
const TALLEST_EMOTE: f32 = 1.6;
/// The largest width of an emote, as a multiple of its height.
const WIDEST_EMOTE: f32 = 6.0;

/// A block of laid-out text. The `f32` lengths are in ems, from the top left of the text's box.
pub(crate) struct Layout {
    pub plain: PlainText,
    pub glyphs: Vec<ShapedGlyph>,
    pub size: [f32; 2],
    /// The start of the first line's baseline.
    pub origin: [f32; 2],
    /// The byte offset of each line, and how far right of `origin` the line starts.
    pub lines: Vec<(usize, f32)>,
    pub style: TextStyle,
    /// The top left of the text's box within its mosaic, in the style's units.
    pub corner: [f64; 2],
}

/// A stretch of text in one font and one colour, for writing subtitles that match the drawn text. See
/// [`Typesetter::runs`](crate::Typesetter::runs).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextRun {
    /// The run's characters, in reading order.
    pub text: String,
    /// The start of the baseline of the run's line, from the top left of the text's box. All runs of one line share the
    /// point.
    pub baseline: [f64; 2],
    /// The font's family name.
    pub family: String,
    /// The font's em size.
    pub size: f64,
    /// The font's ascent and descent: how far it reaches above and below the baseline. Subtitle formats size a font by
    /// their sum.
    pub extent: [f64; 2],
    /// The colour of the glyphs.
    pub color: Color,
    /// The width of the glyphs' outline, in the same units as `size`.
    pub outline: f64,
    /// Whether the run is bold, by a bold face or by synthetic bold.
    pub bold: bool,
}

impl Layout {
    /// Lays out text with no emotes. `style` must come from `TextStyle::clamped`.
    pub fn new(shaper: &mut Shaper, text: &str, style: &TextStyle) -> Self {
        Self::of_plain(shaper, PlainText::new(text, style.markup), style, false)
    }

    /// Lays out text whose markup has been parsed. With `shows_emotes`, emote names are replaced by their pictures.
    pub fn of_plain(shaper: &mut Shaper, plain: PlainText, style: &TextStyle, shows_emotes: bool) -> Self {
        let line_height = style.line_height as f32;
        let reach = style.outline as f32 + FRINGE;
        let emote_height = shows_emotes.then(|| (line_height - 2.0 * reach - 1e-3).clamp(0.5, TALLEST_EMOTE));
        let japanese = is_japanese(&plain.text);
        let mut glyphs = Vec::with_capacity(plain.text.len() / 2);
        let [mut width, mut height] = [0f32; 2];
        let share = f32::from(style.align as u8) / 2.0;
        let mut lines = Vec::new();
        let wrapped = wrap::lines(&plain.text, style.wrap.map(|width| (width / style.size) as f32), |paragraph| {
            let mut glyphs = Vec::new();
            shape_line(shaper, &plain, paragraph, japanese, emote_height, &mut glyphs);
            glyphs
        });
        for line in wrapped {
            let first = glyphs.len();
            let own_width = shape_line(shaper, &plain, line.clone(), japanese, emote_height, &mut glyphs);
            for shaped in &mut glyphs[first..] {
                shaped.at = [shaped.at[0] - own_width * share, shaped.at[1] + height];
                shaped.offset += line.start;
            }
            lines.push((line.start, -own_width * share));
            width = width.max(own_width);
            height += line_height;
        }

        let baseline = line_height / 2.0 + MIDDLE;
        let [mut left, mut top, mut right, mut bottom] =
            [-width * share, f32::INFINITY, width * (1.0 - share), f32::NEG_INFINITY];
        for ShapedGlyph { at: [x, y], ink, .. } in glyphs.iter().filter(|shaped| shaped.ink[0] < shaped.ink[2]) {
            left = left.min(x + ink[0]);
            right = right.max(x + ink[2]);
            top = top.min(baseline + y + ink[1] - reach);
            bottom = bottom.max(baseline + y + ink[3] + reach);
        }
        // Glyphs that stick out at the top or the bottom are shifted into the box. The box grows only if the glyphs are
        // too tall to fit.
        let (top, bottom) = (top.max(-MAX_OVERFLOW), bottom.min(height + MAX_OVERFLOW));
        let height = height.max(bottom - top);
        let padding = style.padding.map(|side| side as f32);
        let origin = [padding[0] + reach - left, padding[1] + baseline + (height - bottom).min(0.0).max(-top)];
        for shaped in &mut glyphs {
            shaped.at = [shaped.at[0] + origin[0], shaped.at[1] + origin[1]];
        }
        let size = [right - left + 2.0 * (reach + padding[0]), height + 2.0 * padding[1]];
        Self { plain, glyphs, size, origin, lines, style: *style, corner: [0.0; 2] }
    }

    /// Returns the size of the text's box in the style's units. A height within f32 rounding error of a whole number of
    /// lines is made exact, so that a comment which fills one lane does not take two.
    pub fn box_size(&self) -> [f64; 2] {
        let [width, height] = self.size.map(f64::from);
        let whole_lines = (height / self.style.line_height).round() * self.style.line_height;
        let height = if (height - whole_lines).abs() < 1e-3 { whole_lines } else { height };
        [width, height].map(|ems| ems * self.style.size)
    }

    pub fn runs(mut self, shaper: &mut Shaper) -> Vec<TextRun> {
        let style = self.style;
        let Some(primary) = shaper.primary() else { return Vec::new() };
        self.glyphs.sort_by_key(|shaped| shaped.offset);
        let mut runs: Vec<TextRun> = Vec::new();
        for (offset, letter) in self.plain.text.char_indices().filter(|&(_, letter)| letter != '\n') {
            let line = self.lines.partition_point(|&(start, _)| start <= offset) - 1;
            // Subtitle renderers cannot draw bitmap emoji. Such emoji get the primary font, so that the renderer falls
            // back to a font of its own.
            let is_scalable = |font: u16| shaper.loaded[usize::from(font)].font.as_swash().color_strikes().len() == 0;
            let shaped = self.glyphs[..self.glyphs.partition_point(|shaped| shaped.offset <= offset)].last();
            let font = match shaped.map(|shaped| shaped.glyph) {
                Some(Glyph::Font { font, .. }) if is_scalable(font) => font,
                _ => primary,
            };
            let loaded = &shaper.loaded[usize::from(font)];
            let line_start =
                [self.origin[0] + self.lines[line].1, self.origin[1] + line as f32 * style.line_height as f32];
            let baseline = [0, 1].map(|axis| f64::from(line_start[axis]) * style.size + self.corner[axis]);
            let color = self.plain.color_at(offset).unwrap_or(style.color);
            match runs.last_mut() {
                Some(run) if (run.baseline, run.color, &run.family) == (baseline, color, &loaded.family) => {
                    run.text.push(letter)
                }
                _ => runs.push(TextRun {
                    text: letter.into(),
                    baseline,
                    family: loaded.family.clone(),
                    size: style.size,
                    extent: cell_extent(loaded.font.as_swash()).map(|ems| ems * style.size),
                    color,
                    outline: style.outline * style.size,
                    bold: loaded.bold,
                }),
            }
        }
        runs
    }
}

/// Shapes one line, appends its glyphs, and returns its width in ems. With an `emote_height`, the names of emotes are
/// replaced.
fn shape_line(
    shaper: &mut Shaper,
    plain: &PlainText,
    bytes: Range<usize>,
    japanese: bool,
    emote_height: Option<f32>,
    glyphs: &mut Vec<ShapedGlyph>,
) -> f32 {
    let line = &plain.text[bytes.clone()];
    let Some(height) = emote_height else { return shaper.shape(line, japanese, glyphs) };
    let shape_text = |shaper: &mut Shaper, text: Range<usize>, pen: f32, glyphs: &mut Vec<ShapedGlyph>| {
        let first = glyphs.len();
        let width = shaper.shape(&line[text.clone()], japanese, glyphs);
        for shaped in &mut glyphs[first..] {
            shaped.at[0] += pen;
            shaped.offset += text.start;
        }
        pen + width
    };
    let mut pen = 0.0;
    let mut done = 0;
    let mut last_middle = None;
    for (name, index) in
        shaper.emotes.find_in(line).into_iter().filter(|(name, _)| plain.allows_emote(bytes.start + name.start))
    {
        let Emote { size, stacks, .. } = *shaper.emotes.get(index);
        let width = height * (size[0] as f32 / size[1] as f32).min(WIDEST_EMOTE);
        let stacked_on = last_middle.filter(|_| stacks && line[done..name.start].trim().is_empty());
        let middle = stacked_on.unwrap_or_else(|| {
            pen = shape_text(shaper, done..name.start, pen, glyphs) + width;
            pen - width / 2.0
        });
        let ink = [0.0, -MIDDLE - height / 2.0, width, -MIDDLE + height / 2.0];
        let glyph = Glyph::Emote { index, frame: 0 };
        let advance = if stacked_on.is_some() { 0.0 } else { width };
        glyphs.push(ShapedGlyph { glyph, at: [middle - width / 2.0, 0.0], advance, ink, offset: name.start });
        done = name.end;
        last_middle = Some(middle);
    }
    shape_text(shaper, done..line.len(), pen, glyphs)
}

/// Returns a font's ascent and descent in ems, from usWinAscent and usWinDescent of its OS/2 table if it has them.
fn cell_extent(font: swash::FontRef<'_>) -> [f64; 2] {
    let metrics = font.metrics(&[]);
    let windows = font.table(swash::tag_from_bytes(b"OS/2")).and_then(|table| table.get(74..78));
    let windows = windows.map(|bytes| [0, 2].map(|at| f32::from(i16::from_be_bytes([bytes[at], bytes[at + 1]]))));
    let extent =
        windows.filter(|[ascent, descent]| ascent + descent > 0.0).unwrap_or([metrics.ascent, metrics.descent]);
    extent.map(|units| f64::from(units) / f64::from(metrics.units_per_em.max(1)))
}
