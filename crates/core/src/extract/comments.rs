//! Paints scrolling comments (danmaku) as an overlay.

use crate::{
    comment::{CommentDisplay, CommentKind, PlacedComment},
    extract::SpriteRef,
    frame::{Color, Filter, Frame, FrameView, LayerId},
    math::{Rect, clamp, positive_or},
    scene::{Layer, Mosaic, Sprite, Transform},
    stage::Stage,
};

impl Frame {
    /// Adds a display's comments, each with the mosaic that shows its text. `extract` calls this method for you.
    pub fn paint_comments<'a>(
        &mut self,
        stage: &Stage,
        display: &CommentDisplay,
        comments: impl IntoIterator<Item = (&'a PlacedComment, Option<&'a Mosaic>)>,
    ) {
        if !display.visible {
            return;
        }
        let time = display.clock.time();
        let pixel = 1.0 / positive_or(stage.scale_factor, 1.0);
        let tint = Color::rgba(255, 255, 255, (clamp(display.opacity, 0.0, 1.0) * 255.0).round() as u8);
        let sprite = |color: Color, size: [f64; 2]| {
            Sprite::solid(color, size).with_anchor([0.0; 2]).with_layer(display.layer).with_filter(Filter::Linear)
        };
        self.paint_overlay(stage, display.area, display.layer, |painter| {
            if let Some(chat_box) = display.settings.chat_box.filter(|chat_box| chat_box.background.a > 0) {
                let size = display.viewport(stage).size.map(|side| f64::from(side) * pixel);
                let background = sprite(chat_box.background.tinted(tint), size).with_z(-2.0);
                painter.sprite(0, &Transform::default(), &background);
            }
            for (placed, text) in comments.into_iter().filter(|(placed, _)| time < placed.flight.end) {
                let (pose, opacity) = placed.pose_at(time);
                let tint = Color { a: (f64::from(tint.a) * opacity).round() as u8, ..tint };
                if let CommentKind::Positioned(_) = placed.comment.kind {
                    if let Some(text) = text {
                        let behind = sprite(tint, text.size()).with_z(-1.0);
                        painter.add(SpriteRef::new(placed.id, &pose, &behind).with_mosaic(text));
                    }
                    continue;
                }
                // Text moves by fractions of a pixel horizontally, but is snapped to whole pixel rows, which keeps it
                // sharp.
                let [left, top] = pose.position;
                let corner = [left, (top / pixel).round() * pixel];
                if let Some(text) = text {
                    let line = sprite(tint, text.size());
                    painter.add(SpriteRef::new(placed.id, &Transform::at(corner), &line).with_mosaic(text));
                }
                if !placed.comment.boxed {
                    continue;
                }
                let unused = if placed.repeats > 1 { 0.0 } else { placed.mark_width };
                let [width, height] = [placed.flight.size[0] - unused, placed.flight.size[1]];
                let outline = Rect::new(corner, [left + width, corner[1] + height]);
                for side in outline.sides((height / 28.0).clamp(1.0, 2.0)) {
                    let line = sprite(placed.comment.color.tinted(tint), side.size());
                    painter.sprite(placed.id, &Transform::at(side.min), &line);
                }
            }
        });
        self.lift_over_comments(stage);
    }

    /// Moves the passes that belong over the comments, which are the last view, into views of their own after it.
    fn lift_over_comments(&mut self, stage: &Stage) {
        let is_lifted = |(_, layer): &(LayerId, &Layer)| layer.over_comments;
        let lifted = || stage.layers.iter().skip_while(|layer| !is_lifted(layer)).map(|(id, _)| id);
        if lifted().next().is_none() {
            return;
        }
        for index in 0..self.views.len() - 1 {
            let view = self.views[index].clone();
            let first = view.passes.clone().find(|&pass| lifted().any(|id| id == self.passes[pass].layer));
            if let Some(first) = first.filter(|_| view.target.is_none()) {
                self.views[index].passes.end = first;
                self.views.push(FrameView { passes: first..view.passes.end, ..view });
            }
        }
    }
}
