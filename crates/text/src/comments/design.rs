//! Breaks each kind of comment into background panels and blocks of text. Measuring, drawing and subtitle export all
//! use the result, so they agree.

use multiplane_core::{Color, Comment, CommentKind, CommentSettings, PlacedComment, Rect, comment::Positioning};

use crate::{TextStyle, Typesetter, layout::Layout};

/// The font size of a ×N repeat count, as a fraction of the comment's font size.
const MARK_SCALE: f64 = 0.75;
/// The font size of a paid card in a corner, as a fraction of a normal comment's, and the card's width in its own ems.
const CARD_SCALE: f64 = 0.78;
const CARD_WIDTH: f64 = 17.3;
/// From the top of a positioned comment to its first baseline, in ems: the height of an ideograph above the baseline.
const ART_ASCENT: f64 = 0.88;

/// The parts of one comment: its overall size, its background panels and its blocks of text.
pub(super) struct Design {
    pub size: [f64; 2],
    pub panels: Vec<(Rect, Color)>,
    pub texts: Vec<Layout>,
}

impl Design {
    pub fn of_text(layout: Layout) -> Self {
        Self { size: layout.box_size(), panels: Vec::new(), texts: vec![layout] }
    }
}

impl Typesetter {
    pub(super) fn design(&mut self, comment: &Comment, settings: &CommentSettings, scale: f64) -> Design {
        if let Some(chat_box) = &settings.chat_box {
            return self.design_message(comment, chat_box, settings.font_size * scale);
        }
        match &comment.kind {
            CommentKind::Paid(amount) => {
                self.design_card(comment, amount, settings.font_size * scale * CARD_SCALE, CARD_WIDTH)
            }
            CommentKind::Gift(_) => self.design_gift(comment, settings, scale),
            CommentKind::Positioned(art) => self.design_art(art, comment.color, scale),
            _ => self.design_line(comment, settings, scale),
        }
    }

    pub(super) fn design_placed(&mut self, placed: &PlacedComment, settings: &CommentSettings) -> Design {
        let is_art = matches!(placed.comment.kind, CommentKind::Positioned(_));
        let scale = placed.scale * if is_art { 1.0 } else { settings.scale };
        let mut design = self.design(&placed.comment, settings, scale);
        if let Some(text) = design.texts.first().filter(|_| placed.repeats > 1 && placed.mark_width > 0.0) {
            design.texts.push(self.mark(placed, text.style, settings.font_size * scale * MARK_SCALE));
        }
        design
    }

    /// Lays out a merged comment's ×N repeat count, in the room that is reserved at the right of the comment.
    fn mark(&mut self, placed: &PlacedComment, style: TextStyle, usual_size: f64) -> Layout {
        let [width, height] = placed.flight.size;
        let mut style = TextStyle { padding: [0.0; 2], line_height: 1.2, ..style };
        let mark = Layout::new(&mut self.shaper, &format!("×{}", placed.repeats), &style);
        // A count that outgrows its room gets a smaller font. The size changes in sixteenths, so that few glyph sizes
        // are rasterised.
        let fits = (placed.mark_width / f64::from(mark.size[0])).min(height / f64::from(mark.size[1]));
        style.size = usual_size * (fits / usual_size * 16.0).floor().clamp(1.0, 16.0) / 16.0;
        let corner = [width - placed.mark_width, (height - f64::from(mark.size[1]) * style.size) / 2.0];
        Layout { style: style.clamped(), corner, ..mark }
    }

    /// Lays out a positioned comment. Authors build text art from many such comments, so the text's origin is fixed and
    /// does not depend on the glyphs' bounds.
    fn design_art(&mut self, art: &Positioning, color: Color, scale: f64) -> Design {
        let outline = if art.outlined { self.comment_outline } else { 0.0 };
        let style = TextStyle::new(art.font_size * scale).with_color(color).with_line_height(1.0).with_outline(outline);
        let layout = Layout::new(&mut self.shaper, &art.text, &style.clamped());
        let [x, y] = layout.origin.map(f64::from);
        Design::of_text(Layout { corner: [-x, ART_ASCENT - y].map(|ems| ems * layout.style.size), ..layout })
    }
}
