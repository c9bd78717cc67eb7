//! A paid message: a band with the sender and the amount, over the wrapped text.

use multiplane_core::{Color, Comment, Rect};
use unicode_segmentation::UnicodeSegmentation;

use super::design::Design;
use crate::{TextStyle, Typesetter, layout::Layout, markup::PlainText, shaper::is_full_width, style::brightness};

/// The size of its text, as a fraction of a normal comment's.
const TEXT_SCALE: f64 = 0.78;
/// In ems: the width of its text, and the room round that.
const TEXT_WIDTH: f32 = 16.0;
const PADDING: [f64; 2] = [0.55, 0.2];
const LONGEST_AMOUNT: f32 = 7.0;
/// The band is the card's colour times this.
const BAND_SHADE: Color = Color::rgb(205, 205, 205);

impl Typesetter {
    pub(super) fn design_card(&mut self, comment: &Comment, amount: &str, font_size: f64) -> Design {
        let style_on = |panel: Color| {
            let color = if brightness(panel) > 140 { Color::rgb(20, 20, 20) } else { Color::WHITE };
            TextStyle::new(font_size * TEXT_SCALE).with_color(color).with_background(panel, PADDING).clamped()
        };
        let (band, body) = (style_on(comment.color.tinted(BAND_SHADE)), style_on(comment.color));
        let amount = self.cut_to(amount, LONGEST_AMOUNT);
        let amount = Layout::new(&mut self.shaper, &amount, &band);
        let name = self.cut_to(comment.name.as_deref().unwrap_or_default(), TEXT_WIDTH - amount.size[0] + 0.5);
        let name = Layout::new(&mut self.shaper, &name, &band);
        let text = PlainText::new(&self.wrapped(comment.text.trim(), &body, TEXT_WIDTH), false);
        let text = (!text.text.is_empty()).then(|| Layout::of_plain(&mut self.shaper, text, &body, true));

        let [text_width, text_height] = text.as_ref().map_or([0.0; 2], |text| text.size_in(&body));
        let width = ((f64::from(TEXT_WIDTH) + 2.0 * PADDING[0] + 0.2) * body.size).max(text_width);
        let band_height = name.size_in(&band)[1].max(amount.size_in(&band)[1]);
        let size = [width, band_height + text_height];
        let amount_corner = [width - amount.size_in(&band)[0], 0.0];
        let mut design = Design {
            size,
            panels: vec![(Rect::new([0.0; 2], [width, band_height]), band.background)],
            texts: vec![(name, band, [0.0; 2]), (amount, band, amount_corner)],
        };
        if let Some(text) = text {
            // It reaches a little way under the band, so that no crack shows between them.
            design.panels.insert(0, (Rect::new([0.0, band_height * 0.95], size), body.background));
            design.texts.push((text, body, [0.0, band_height]));
        }
        design
    }

    /// Breaks lines after spaces and ideographs, and inside a word only if that is too long for a line.
    pub(super) fn wrapped(&mut self, text: &str, style: &TextStyle, ems: f32) -> String {
        let (text, style) = (PlainText::new(text, false).text, TextStyle { padding: [0.0; 2], ..*style });
        let mut width_of =
            |piece: &str| Layout::of_plain(&mut self.shaper, PlainText::new(piece, false), &style, true).advance;
        let (mut wrapped, mut used) = (String::new(), 0.0);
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
