//! Lays out a paid message as a card: a header band with the sender and the amount, above the wrapped text.

use multiplane_core::{Color, Comment, Rect};

use super::design::Design;
use crate::{TextStyle, Typesetter, layout::Layout, markup::PlainText, style::brightness};

/// The horizontal and vertical padding around a card's text, in ems.
const PADDING: [f64; 2] = [0.55, 0.2];
const LONGEST_AMOUNT: f32 = 7.0;
/// The tint that darkens a card's colour to give the colour of its header band.
const BAND_SHADE: Color = Color::rgb(205, 205, 205);

impl Typesetter {
    /// Lays out a card that is `ems` wide.
    pub(super) fn design_card(&mut self, comment: &Comment, amount: &str, font_size: f64, ems: f64) -> Design {
        let text_width = (ems - 2.0 * PADDING[0] - 0.2).max(1.0);
        let style_on = |panel: Color| {
            let color = if brightness(panel) > 117 { Color::rgb(20, 20, 20) } else { Color::WHITE };
            TextStyle::new(font_size).with_color(color).with_background(panel, PADDING).clamped()
        };
        let band = style_on(comment.color.tinted(BAND_SHADE));
        let body = style_on(comment.color).with_wrap(text_width * font_size);
        let amount = self.cut_to(amount, LONGEST_AMOUNT.min(text_width as f32));
        let amount = Layout::new(&mut self.shaper, &amount, &band);
        let name = self.cut_to(comment.name.as_deref().unwrap_or_default(), text_width as f32 - amount.size[0] + 0.5);
        let name = Layout::new(&mut self.shaper, &name, &band);
        let text = PlainText::new(comment.text.trim(), false);
        let text = (!text.text.is_empty()).then(|| Layout::of_plain(&mut self.shaper, text, &body, true));

        let [body_width, text_height] = text.as_ref().map_or([0.0; 2], Layout::box_size);
        let width = (ems * body.size).max(body_width);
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
}
