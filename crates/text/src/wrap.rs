//! Breaks text into lines.

use std::ops::Range;

use crate::shaper::ShapedGlyph;

/// Returns the bytes of each line. With a `width` in ems, lines wrap where Unicode allows, and a word that is wider
/// than a line is cut between graphemes. `shape` gives the glyphs of a paragraph, with offsets from its start.
pub(crate) fn lines(
    text: &str,
    width: Option<f32>,
    mut shape: impl FnMut(Range<usize>) -> Vec<ShapedGlyph>,
) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for paragraph in text.split('\n') {
        let mut from = 0;
        let whole = start..start + paragraph.len();
        for to in width.map(|width| breaks(paragraph, shape(whole), width)).unwrap_or_default() {
            lines.push(start + from..start + from + paragraph[from..to].trim_end().len());
            from = to;
        }
        lines.push(start + from..start + paragraph.len());
        start += paragraph.len() + 1;
    }
    lines
}

/// The offsets at which a paragraph starts a new line.
fn breaks(paragraph: &str, mut glyphs: Vec<ShapedGlyph>, width: f32) -> Vec<usize> {
    glyphs.sort_by_key(|shaped| shaped.offset);
    let mut allowed = unicode_linebreak::linebreaks(paragraph).map(|(offset, _)| offset).peekable();
    let mut breaks = Vec::new();
    // The start of the line, and the last place at which it may end, each with the pen's position there.
    let (mut start, mut last_chance) = ((0, 0.0), None);
    let mut pen = 0.0;
    for grapheme in glyphs.chunk_by(|a, b| a.offset == b.offset) {
        let here = (grapheme[0].offset, pen);
        while let Some(offset) = allowed.next_if(|&offset| offset <= here.0) {
            last_chance = Some(here).filter(|_| offset == here.0).or(last_chance);
        }
        pen += grapheme.iter().map(|shaped| shaped.advance).sum::<f32>();
        let is_space = paragraph[here.0..].starts_with(char::is_whitespace);
        while pen - start.1 > width + 1e-4 && here.0 > start.0 && !is_space {
            start = last_chance.take().unwrap_or(here);
            breaks.push(start.0);
        }
    }
    breaks
}
