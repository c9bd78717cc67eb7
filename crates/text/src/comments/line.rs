//! Lays out ordinary comments and gifts, with their senders' names.

use multiplane_core::{Color, Comment, CommentSettings};
use unicode_segmentation::UnicodeSegmentation;

use super::design::Design;
use crate::{TextStyle, Typesetter, layout::Layout, markup::PlainText, style::brightness};

/// The colour of a sender's name, if the sender chose no colour or one too dark to read against a black outline.
const NAME_COLOR: Color = Color::rgb(190, 205, 235);
const DARKEST_NAME: u32 = 80;
/// The width in ems beyond which a sender's name is cut off with an ellipsis.
pub(super) const LONGEST_NAME: f32 = 12.0;
/// The width in ems at which a gift's text wraps. A subscription has both the site's sentence and the viewer's, so a
/// gift can need several lines.
const GIFT_WIDTH: f64 = 28.0;
const LONGEST_GIFT: f32 = 100.0;
/// The size of a gift's text, as a fraction of a normal comment's.
const GIFT_SCALE: f64 = 0.75;
/// A line height below this many ems is too small for some ordinary letters with their outlines.
const TIGHT_LINE: f64 = 1.4;
/// The smallest factor by which text is shrunk to stay within one low lane.
const LEAST_FIT: f64 = 0.7;

impl Typesetter {
    pub(super) fn design_line(&mut self, comment: &Comment, settings: &CommentSettings, scale: f64) -> Design {
        let mut style = self.line_style(comment, settings, scale * comment.font_scale);
        style.markup = comment.markup;
        style.padding[0] = if comment.boxed { 0.25 } else { 0.0 };
        // Trailing line breaks are trimmed, since an empty last line would take up a lane.
        self.fitted(comment, comment.text.trim_end_matches(['\r', '\n']), style)
    }

    pub(super) fn design_gift(&mut self, comment: &Comment, settings: &CommentSettings, scale: f64) -> Design {
        let style = self.line_style(comment, settings, scale * GIFT_SCALE);
        let text = self.cut_to(&comment.text, LONGEST_GIFT);
        self.fitted(comment, &text, style.with_wrap(GIFT_WIDTH * style.size))
    }

    fn line_style(&self, comment: &Comment, settings: &CommentSettings, scale: f64) -> TextStyle {
        let style =
            TextStyle::new(settings.font_size * scale).with_color(comment.color).with_outline(self.comment_outline);
        style.with_line_height(settings.line_height / settings.font_size).clamped()
    }

    /// Lays out a comment's name and text. If the glyphs are slightly taller than the lane, the text shrinks so that it
    /// does not take a second lane.
    fn fitted(&mut self, comment: &Comment, text: &str, mut style: TextStyle) -> Design {
        let mut layout = self.named(comment, text, &style);
        let lines = layout.lines.len() as f64;
        let fit = lines * style.line_height / f64::from(layout.size[1]);
        if style.line_height < TIGHT_LINE && (LEAST_FIT..0.999).contains(&fit) {
            // The factor is rounded down to a multiple of 1/32, so that few glyph sizes are rasterised.
            let fit = (fit * 32.0).floor() / 32.0;
            style.size *= fit;
            style.wrap = style.wrap.map(|width| width * fit);
            style.line_height /= fit;
            layout = self.named(comment, text, &style);
        }
        Design::of_text(layout)
    }

    fn named(&mut self, comment: &Comment, text: &str, style: &TextStyle) -> Layout {
        let mut plain = PlainText::new(text, style.markup);
        if let Some(name) = comment.name.as_deref().filter(|name| !name.trim().is_empty()) {
            let color = comment.name_color.filter(|&color| brightness(color) >= DARKEST_NAME).unwrap_or(NAME_COLOR);
            plain = plain.after_name(&self.cut_to(name, LONGEST_NAME), Color { a: comment.color.a, ..color });
        }
        Layout::of_plain(&mut self.shaper, plain, style, true)
    }

    /// Returns the text on one line, cut off with an ellipsis if it is wider than `ems`.
    pub(super) fn cut_to(&mut self, text: &str, ems: f32) -> String {
        let line = PlainText::new(text.trim(), false).text.replace('\n', " ");
        let mut glyphs = Vec::new();
        if self.shaper.shape(&line, false, &mut glyphs) <= ems {
            return line;
        }
        let mut width = 1.0;
        let fits = |grapheme: &&str| {
            width += self.shaper.shape(grapheme, false, &mut glyphs);
            width <= ems
        };
        line.graphemes(true).take_while(fits).chain(["…"]).collect()
    }
}
