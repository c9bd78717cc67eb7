//! Lays out a paid message as a card: a header band with the sender and the amount, above the wrapped text.

use multiplane_core::{Color, Comment, Rect};
use unicode_segmentation::UnicodeSegmentation;

use super::design::Design;
use crate::{TextStyle, Typesetter, layout::Layout, markup::PlainText, shaper::is_full_width, style::brightness};

/// The font size of a paid card, as a fraction of a normal comment's font size.
const TEXT_SCALE: f64 = 0.78;
/// The width at which a card's text wraps, in ems.
const TEXT_WIDTH: f32 = 16.0;
/// The horizontal and vertical padding around a card's text, in ems.
const PADDING: [f64; 2] = [0.55, 0.2];
const LONGEST_AMOUNT: f32 = 7.0;
/// The tint that darkens a card's colour to give the colour of its header band.
const BAND_SHADE: Color = Color::rgb(205, 205, 205);

impl Typesetter {
    pub(super) fn design_card(&mut self, comment: &Comment, amount: &str, font_size: f64) -> Design {
        let style_on = |panel: Color| {
            let color = if brightness(panel) > 140 { Color::rgb(20, 20, 20) } else { Color::WHITE };
            TextStyle::new(font_size * TEXT_SCALE).with_color(color).with_background(panel, PADDING).clamped()
        };
        let band = style_on(comment.color.tinted(BAND_SHADE));
        let body = style_on(comment.color);
        let amount = self.cut_to(amount, LONGEST_AMOUNT);
        let amount = Layout::new(&mut self.shaper, &amount, &band);
        let name = self.cut_to(comment.name.as_deref().unwrap_or_default(), TEXT_WIDTH - amount.size[0] + 0.5);
        let name = Layout::new(&mut self.shaper, &name, &band);
        let text = PlainText::new(&self.wrapped(comment.text.trim(), &body, TEXT_WIDTH), false);
        let text = (!text.text.is_empty()).then(|| Layout::of_plain(&mut self.shaper, text, &body, true));

        let [text_width, text_height] = text.as_ref().map_or([0.0; 2], Layout::box_size);
        let width = ((f64::from(TEXT_WIDTH) + 2.0 * PADDING[0] + 0.2) * body.size).max(text_width);
        let band_height = name.box_size()[1].max(amount.box_size()[1]);
        let size = [width, band_height + text_height];
        let amount = Layout { corner: [width - amount.box_size()[0], 0.0], ..amount };
        let band_panel = (Rect::new([0.0; 2], [width, band_height]), band.background);
        let mut design = Design { size, panels: vec![band_panel], texts: vec![name, amount] };
        if let Some(text) = text {
            // The body's panel reaches a little way under the header band, so that no seam shows between them.
            design.panels.insert(0, (Rect::new([0.0, band_height * 0.95], size), body.background));
            design.texts.push(Layout { corner: [0.0, band_height], ..text });
        }
        design
    }

    /// Wraps text to a width in ems. Lines break after spaces and ideographs, and inside a word only if the word is too
    /// long for a line.
    pub(super) fn wrapped(&mut self, text: &str, style: &TextStyle, ems: f32) -> String {
        let style = TextStyle { padding: [0.0; 2], ..*style };
        let mut width_of =
            |piece: &str| Layout::of_plain(&mut self.shaper, PlainText::new(piece, false), &style, true).advance;
        let mut wrapped = String::new();
        let mut used = 0.0;
        let text = PlainText::new(text, false).text;
        for word in text.split_inclusive(|letter: char| letter.is_whitespace() || is_full_width(letter)) {
            let is_too_long = width_of(word) > ems;
            for piece in if is_too_long { word.graphemes(true).collect() } else { vec![word] } {
                let width = width_of(piece);
                if used + width > ems && used > 0.0 {
                    wrapped.push('\n');
                    used = 0.0;
                }
                wrapped.push_str(piece);
                used = if piece.ends_with('\n') { 0.0 } else { used + width };
            }
        }
        wrapped
    }
}
