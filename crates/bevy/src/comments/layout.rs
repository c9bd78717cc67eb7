//! Measures new comments, and runs each display.

use bevy_asset::Assets;
use bevy_color::Color;
use bevy_text::{ComputedTextBlock, Font, FontCx, LayoutCx, TextLayout, TextPipeline};
use multiplane_core::Comment;

use super::text::SHADOW;
use crate::{
    bevy_prelude::*,
    comments::{CommentFeed, Comments},
    mirror::Mirror,
    stage::SharedStage,
};

#[derive(SystemParam)]
pub(super) struct TextMeasurer<'w, 's> {
    pipeline: ResMut<'w, TextPipeline>,
    fonts: Res<'w, Assets<Font>>,
    font_context: ResMut<'w, FontCx>,
    layout_context: ResMut<'w, LayoutCx>,
    block: Local<'s, ComputedTextBlock>,
}

impl TextMeasurer<'_, '_> {
    /// A copy of the comment with its size set. `None` until the font has loaded.
    fn measured(&mut self, comment: &Comment, settings: &Comments) -> Option<Comment> {
        let font = settings.font_of(comment);
        let entity = Entity::PLACEHOLDER;
        let span = (entity, 0, &*comment.text, &font, Color::WHITE, Default::default(), Default::default());
        let measure = self.pipeline.create_text_measure(
            entity,
            &self.fonts,
            std::iter::once(span),
            1.0,
            &TextLayout::no_wrap(),
            &mut self.block,
            &mut self.font_context,
            &mut self.layout_context,
            Vec2::ZERO,
            0.0,
        );
        Some(comment.clone().with_size((measure.ok()?.max + SHADOW).to_core()))
    }
}

pub(super) fn lay_out(
    mut cameras: Query<(&Comments, &mut CommentFeed, &Camera)>,
    mut measurer: TextMeasurer,
    mut stage: ResMut<SharedStage>,
    time: Res<Time>,
) {
    for (settings, mut feed, camera) in &mut cameras {
        let feed = feed.bypass_change_detection();
        let stage = &mut stage.0;
        feed.screen.resize(camera);
        stage.screen_size = feed.screen.pixels.into();
        stage.scale_factor = feed.screen.scale_factor.into();
        settings.write_to(&mut feed.display);
        feed.display.clock.advance(time.delta_secs_f64());

        let font = Some(settings.font_of(&Comment::new("")));
        if feed.measured_in != font {
            feed.measured_in = font;
            feed.scheduled = 0;
            feed.display.clear();
        }
        let unscheduled = feed.timeline[feed.scheduled..].iter();
        let measured: Vec<_> = unscheduled.map_while(|comment| measurer.measured(comment, settings)).collect();
        if !measured.is_empty() {
            feed.scheduled += measured.len();
            feed.display.schedule(measured);
        }
        while let Some(comment) = feed.live.front().and_then(|comment| measurer.measured(comment, settings)) {
            feed.live.pop_front();
            feed.display.send(comment, stage);
        }
        feed.display.refresh(stage);
    }
}
