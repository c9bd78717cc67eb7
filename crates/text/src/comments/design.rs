//! What each kind of comment is made of. Measuring, drawing and subtitles all start from this, so they agree.

use multiplane_core::{Color, Comment, CommentKind, CommentSettings, PlacedComment, Rect, comment::Positioning};

use crate::{TextStyle, Typesetter, layout::Layout};

/// The size of a ×N mark, as a fraction of the text's.
const MARK_SCALE: f64 = 0.75;
/// From the top of a positioned comment to its first baseline, in ems: the height of an ideograph above the baseline.
const ART_ASCENT: f64 = 0.88;

pub(super) struct Design {
    pub size: [f64; 2],
    pub panels: Vec<(Rect, Color)>,
    /// Each with its style and its top left corner.
    pub texts: Vec<(Layout, TextStyle, [f64; 2])>,
}

impl Design {
    pub fn of_text(layout: Layout, style: TextStyle) -> Self {
        Self { size: layout.size_in(&style), panels: Vec::new(), texts: vec![(layout, style, [0.0; 2])] }
    }
}

impl Typesetter {
    pub(super) fn design(&mut self, comment: &Comment, settings: &CommentSettings, scale: f64) -> Design {
        match &comment.kind {
            CommentKind::Paid(amount) => self.design_card(comment, amount, settings.font_size * scale),
            CommentKind::Gift(_) => self.design_gift(comment, settings, scale),
            CommentKind::Positioned(art) => self.design_art(art, comment.color, scale),
            _ => self.design_line(comment, settings, scale),
        }
    }

    pub(super) fn design_placed(&mut self, placed: &PlacedComment, settings: &CommentSettings) -> Design {
        let is_art = matches!(placed.comment.kind, CommentKind::Positioned(_));
        let scale = placed.scale * if is_art { 1.0 } else { settings.scale };
        let mut design = self.design(&placed.comment, settings, scale);
        if let Some(&(_, style, _)) = design.texts.first().filter(|_| placed.repeats > 1 && placed.mark_width > 0.0) {
            design.texts.push(self.mark(placed, style, settings.font_size * scale * MARK_SCALE));
        }
        design
    }

    fn mark(&mut self, placed: &PlacedComment, style: TextStyle, usual_size: f64) -> (Layout, TextStyle, [f64; 2]) {
        let [width, height] = placed.flight.size;
        let mut style = TextStyle { padding: [0.0; 2], line_height: 1.2, ..style };
        let mark = Layout::new(&mut self.shaper, &format!("×{}", placed.repeats), &style);
        // A count that outgrows its room is set smaller, in steps, so that it does not need new glyphs each time.
        let fits = (placed.mark_width / f64::from(mark.size[0])).min(height / f64::from(mark.size[1]));
        style.size = usual_size * (fits / usual_size * 16.0).floor().clamp(1.0, 16.0) / 16.0;
        let corner = [width - placed.mark_width, (height - f64::from(mark.size[1]) * style.size) / 2.0];
        (mark, style.clamped(), corner)
    }

    /// Pictures are built from many of these, so the text starts at the same place whatever its ink.
    fn design_art(&mut self, art: &Positioning, color: Color, scale: f64) -> Design {
        let outline = if art.outlined { self.comment_outline } else { 0.0 };
        let style = TextStyle::new(art.font_size * scale)
            .with_color(color)
            .with_line_height(1.0)
            .with_outline(outline)
            .clamped();
        let layout = Layout::new(&mut self.shaper, &art.text, &style);
        let corner =
            [-f64::from(layout.origin[0]), ART_ASCENT - f64::from(layout.origin[1])].map(|ems| ems * style.size);
        Design { size: layout.size_in(&style), panels: Vec::new(), texts: vec![(layout, style, corner)] }
    }
}
