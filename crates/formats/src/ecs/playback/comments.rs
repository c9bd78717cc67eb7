//! Gives comment displays what has come due.

use multiplane_core::{Comment, CommentDisplay, CommentSettings, Stage, hecs::World};

use crate::CommentFeed;

/// After a long jump in time, only this many of a feed's latest comments are sent.
const MAX_CATCH_UP: u64 = 4096;

/// What a display has yet to be given.
pub(crate) struct PendingComments {
    from_file: Vec<Comment>,
    feed: Option<CommentFeed>,
    /// The number of the feed's next comment.
    next: u64,
}

impl PendingComments {
    pub fn new(from_file: Vec<Comment>, feed: Option<CommentFeed>) -> Self {
        Self { from_file, feed, next: 0 }
    }
}

pub(super) fn deliver(world: &mut World, stage: &Stage, measure: &mut dyn FnMut(Comment, &CommentSettings) -> Comment) {
    for (display, pending) in world.query_mut::<(&mut CommentDisplay, &mut PendingComments)>() {
        let settings = display.settings;
        if !pending.from_file.is_empty() {
            let comments = std::mem::take(&mut pending.from_file);
            display.schedule(comments.into_iter().map(|comment| measure(comment, &settings)));
        }
        let Some(feed) = &pending.feed else { continue };
        let due = (display.clock.time() / feed.every + 1.0 + 1e-9) as u64;
        for number in pending.next.max(due.saturating_sub(MAX_CATCH_UP))..due {
            display.send_at(number as f64 * feed.every, measure(feed.comment(number), &settings), stage);
        }
        pending.next = due;
    }
}
