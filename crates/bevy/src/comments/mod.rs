//! Scrolling comments. Bevy measures and draws each comment's text, and core finds the comment a lane.

mod feed;
mod layout;
mod text;

use bevy_ecs::{prelude::*, schedule::ScheduleConfigs, system::ScheduleSystem};
use bevy_text::TextPipeline;
pub use multiplane_core::{Comment, CommentMode};

pub use self::{
    feed::{CommentFeed, Comments, Tinted},
    text::CommentText,
};

pub(crate) fn systems() -> ScheduleConfigs<ScheduleSystem> {
    (layout::lay_out, text::show)
        .chain()
        .run_if(resource_exists::<TextPipeline>)
        .after(bevy_text::load_font_assets_into_font_collection)
        .before(bevy_text::detect_text_needs_rerender)
}
