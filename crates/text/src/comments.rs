use multiplane_core::{
    Comment, CommentDisplay, CommentSettings, Mosaic, OnDisplay, PlacedComment, Stage,
    hecs::{Entity, World},
};

use crate::{TextRun, TextStyle, Typesetter, layout::Layout, typesetter::Forme};

/// A ×N mark is this much smaller than the text.
const MARK_SCALE: f64 = 0.75;

/// What a comment's mosaic was made for.
#[derive(Clone, Copy, PartialEq)]
struct SetFor {
    repeats: u32,
    size: [f64; 2],
    pixels_per_unit: f64,
    epoch: u64,
}

impl Typesetter {
    /// The comment with its size filled in, ready for a display with these settings.
    pub fn measured(&mut self, comment: Comment, settings: &CommentSettings) -> Comment {
        let size = self.measure(&comment.text, &self.comment_style(&comment, settings, 1.0));
        comment.with_size(size)
    }

    /// The text of a placed comment and its mark, for `Frame::paint_comments`. [`update`](Self::update) does this itself.
    pub fn typeset_comment(&mut self, placed: &PlacedComment, settings: &CommentSettings, stage: &mut Stage) -> Mosaic {
        let mut forme = Forme::default();
        for (layout, style, corner) in self.comment_layouts(placed, settings) {
            self.compose(&layout, &style, (corner, stage.scale_factor), &mut stage.textures, &mut forme);
        }
        forme.finish(placed.flight.size)
    }

    /// The fonts and places that [`typeset_comment`](Self::typeset_comment) would use.
    pub fn comment_runs(&mut self, placed: &PlacedComment, settings: &CommentSettings) -> Vec<TextRun> {
        let mut all = Vec::new();
        for (layout, style, [x, y]) in self.comment_layouts(placed, settings) {
            let moved = |run: TextRun| TextRun { baseline: [run.baseline[0] + x, run.baseline[1] + y], ..run };
            all.extend(layout.runs(&mut self.shaper, &style).into_iter().map(moved));
        }
        all
    }

    fn comment_style(&self, comment: &Comment, settings: &CommentSettings, scale: f64) -> TextStyle {
        let mut style = TextStyle::new(settings.font_size * comment.font_scale * scale).with_color(comment.color);
        (style.line_height, style.outline, style.markup) =
            (settings.line_height / settings.font_size, self.comment_outline, comment.markup);
        style.padding[0] = if comment.boxed { 0.25 } else { 0.0 };
        style.sound()
    }

    fn comment_layouts(
        &mut self,
        placed: &PlacedComment,
        settings: &CommentSettings,
    ) -> Vec<(Layout, TextStyle, [f64; 2])> {
        let style = self.comment_style(&placed.comment, settings, settings.scale);
        let mut layouts = vec![(Layout::new(&mut self.shaper, &placed.comment.text, &style), style, [0.0; 2])];
        if placed.repeats > 1 && placed.mark_width > 0.0 {
            let ([width, height], mut style) =
                (placed.flight.size, TextStyle { padding: [0.0; 2], line_height: 1.2, ..style });
            let mark = Layout::new(&mut self.shaper, &format!("×{}", placed.repeats), &style);
            // A count that outgrows its room is set smaller, in steps, so that it does not need new glyphs each time.
            let fits = (placed.mark_width / f64::from(mark.size[0])).min(height / f64::from(mark.size[1]));
            let usual = settings.font_size * settings.scale * MARK_SCALE;
            style.size = usual * (fits / usual * 16.0).floor().clamp(1.0, 16.0) / 16.0;
            let corner = [width - placed.mark_width, (height - f64::from(mark.size[1]) * style.size) / 2.0];
            layouts.push((mark, style.sound(), corner));
        }
        layouts
    }

    pub(crate) fn update_comments(&mut self, world: &mut World, stage: &mut Stage) {
        let mut dressed: Vec<(Entity, (Mosaic, SetFor))> = Vec::new();
        let displays = world.view::<&CommentDisplay>();
        for (entity, placed, on, set_for) in &mut world.query::<(Entity, &PlacedComment, &OnDisplay, Option<&SetFor>)>()
        {
            let wanted = SetFor {
                repeats: placed.repeats,
                size: placed.flight.size,
                pixels_per_unit: stage.scale_factor,
                epoch: self.cache.epoch,
            };
            if set_for != Some(&wanted)
                && let Some(display) = displays.get(on.0).filter(|display| display.visible)
            {
                dressed.push((entity, (self.typeset_comment(placed, &display.settings, stage), wanted)));
            }
        }
        drop(displays);
        dressed.into_iter().for_each(|(entity, parts)| drop(world.insert(entity, parts)));
    }
}
