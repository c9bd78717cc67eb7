//! Ordinary comments and gifts, with their senders' names.

use multiplane_core::{Color, Comment, CommentSettings};
use unicode_segmentation::UnicodeSegmentation;

use super::design::Design;
use crate::{TextStyle, Typesetter, layout::Layout, markup::PlainText, style::brightness};

/// For a sender who has chosen no colour, or one that is too dark to read on a black outline.
const NAME_COLOR: Color = Color::rgb(190, 205, 235);
const DARKEST_NAME: u32 = 80;
/// In ems.
const LONGEST_NAME: f32 = 12.0;
/// A subscription comes with the site's own sentence and then the viewer's, which is why a gift can have several lines.
const GIFT_WIDTH: f32 = 28.0;
const LONGEST_GIFT: f32 = 100.0;
/// The size of a gift's text, as a fraction of a normal comment's.
const GIFT_SCALE: f64 = 0.75;
/// A line lower than this many ems is too tight for some ordinary letters and their outlines.
const TIGHT_LINE: f64 = 1.4;
/// Text shrinks to this at most, to stay in a tight lane.
const LEAST_FIT: f64 = 0.7;

impl Typesetter {
    pub(super) fn design_line(&mut self, comment: &Comment, settings: &CommentSettings, scale: f64) -> Design {
        let mut style = self.line_style(comment, settings, scale * comment.font_scale);
        style.markup = comment.markup;
        style.padding[0] = if comment.boxed { 0.25 } else { 0.0 };
        // A line break at the end would take a lane for an empty line.
        self.fitted(comment, comment.text.trim_end_matches(['\r', '\n']), style)
    }

    pub(super) fn design_gift(&mut self, comment: &Comment, settings: &CommentSettings, scale: f64) -> Design {
        let (style, text) =
            (self.line_style(comment, settings, scale * GIFT_SCALE), self.cut_to(&comment.text, LONGEST_GIFT));
        let text = self.wrapped(&text, &style, GIFT_WIDTH);
        self.fitted(comment, &text, style)
    }

    fn line_style(&self, comment: &Comment, settings: &CommentSettings, scale: f64) -> TextStyle {
        let style =
            TextStyle::new(settings.font_size * scale).with_color(comment.color).with_outline(self.comment_outline);
        style.with_line_height(settings.line_height / settings.font_size).clamped()
    }

    /// Where a lane is a little lower than the ink, the text shrinks, so that it does not take a second lane.
    fn fitted(&mut self, comment: &Comment, text: &str, mut style: TextStyle) -> Design {
        let mut layout = self.named(comment, text, &style);
        let lines = layout.plain.text.split('\n').count() as f64;
        let fit = lines * style.line_height / f64::from(layout.size[1]);
        if style.line_height < TIGHT_LINE && (LEAST_FIT..0.999).contains(&fit) {
            // In steps, so that few sizes of glyph are needed.
            let fit = (fit * 32.0).floor() / 32.0;
            (style.size, style.line_height) = (style.size * fit, style.line_height / fit);
            layout = self.named(comment, text, &style);
        }
        Design::of_text(layout, style)
    }

    fn named(&mut self, comment: &Comment, text: &str, style: &TextStyle) -> Layout {
        let mut plain = PlainText::new(text, style.markup);
        if let Some(name) = comment.name.as_deref().filter(|name| !name.trim().is_empty()) {
            let color = comment.name_color.filter(|&color| brightness(color) >= DARKEST_NAME).unwrap_or(NAME_COLOR);
            plain = plain.after_name(&self.cut_to(name, LONGEST_NAME), Color { a: comment.color.a, ..color });
        }
        Layout::of_plain(&mut self.shaper, plain, style, true)
    }

    /// The text on one line, with an ellipsis if it is wider than this many ems.
    pub(super) fn cut_to(&mut self, text: &str, ems: f32) -> String {
        let (line, mut glyphs) = (PlainText::new(text.trim(), false).text.replace('\n', " "), Vec::new());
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
