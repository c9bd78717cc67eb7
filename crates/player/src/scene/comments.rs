//! Gives comment displays the comments that are due.

use multiplane_core::{Comment, CommentDisplay, CommentSettings, Stage, hecs::World};
use multiplane_formats::{CommentFeed, CommentFile};

use super::Scene;

/// After a long jump in time, only this many of a feed's latest comments are sent.
const MAX_CATCH_UP: u64 = 4096;

/// A component that holds the comments for the [`CommentDisplay`] on the same entity. [`Scene::deliver_comments`]
/// passes the comments to the display.
#[derive(Clone, Debug)]
pub struct CommentSource {
    /// A comment file. The first delivery takes out the file's records and schedules them, so give the file's emotes
    /// to your typesetter before that.
    pub file: Option<CommentFile>,
    /// A feed, which generates an endless series of comments at a fixed interval.
    pub feed: Option<CommentFeed>,
    /// The number of the feed's next comment.
    next: u64,
}

impl CommentSource {
    /// Creates a source that has delivered no comments yet.
    pub fn new(file: Option<CommentFile>, feed: Option<CommentFeed>) -> Self {
        Self { file, feed, next: 0 }
    }
}

impl Scene {
    /// Gives the scene's comment displays the comments that are due from their files and feeds. Call this after each
    /// [`advance`](Self::advance).
    ///
    /// `measure` fills in a comment's size, as the text crate's `Typesetter::measured` does.
    pub fn deliver_comments(
        &mut self,
        world: &mut World,
        stage: &Stage,
        mut measure: impl FnMut(Comment, &CommentSettings) -> Comment,
    ) {
        let intake = &self.comment_intake;
        for (display, source) in world.query_mut::<(&mut CommentDisplay, &mut CommentSource)>() {
            let settings = display.settings;
            if let Some(file) = source.file.as_mut().filter(|file| !file.records.is_empty()) {
                let comments = std::mem::take(&mut file.records)
                    .into_iter()
                    .filter_map(|record| intake.comment_for(&record, &settings));
                display.schedule(comments.map(|comment| measure(comment, &settings)));
            }
            let Some(feed) = &source.feed else { continue };
            let due = (display.clock.time() / feed.every + 1.0 + 1e-9) as u64;
            for number in source.next.max(due.saturating_sub(MAX_CATCH_UP))..due {
                if let Some(comment) = intake.comment(&feed.comment(number).into()) {
                    let time = number as f64 * feed.every;
                    display.send_at(time, measure(comment.with_time(time), &settings), stage);
                }
            }
            source.next = due;
        }
    }
}
