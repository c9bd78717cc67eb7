//! The results of laying comments out.

use glam::DVec2;

use super::{Comment, CommentKind, Flight};
use crate::scene::Transform;

/// A comment that has been given a place on a display.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedComment {
    /// The comment's id within its display. The id stays the same through seeks and resizes.
    pub id: u64,
    /// The comment that was given to the display.
    pub comment: Comment,
    /// The path of the comment's box across the display. In a chat box, its `y` changes as the box scrolls.
    pub flight: Flight,
    /// How many identical comments or gifts this comment stands for. Above 1, the count is shown as ×N.
    pub repeats: u32,
    /// How many later comments have been merged into this one. One gift can add more than 1 to `repeats`.
    pub merged: u32,
    /// The width at the right of the comment's box that is reserved for the ×N repeat count, in logical pixels.
    pub mark_width: f64,
    /// The comment's size relative to its usual size, below 1 if the comment was shrunk to fit. For a positioned
    /// comment, the scale is the display's pixels per pixel of [`Positioning::PLAYER`](super::Positioning::PLAYER).
    pub scale: f64,
    /// Below 1 for a chat box's message that is fading out, and for a positioned comment that would bury the others.
    pub opacity: f64,
}

impl PlacedComment {
    pub(super) fn new(id: u64, comment: &Comment, flight: Flight, scale: f64) -> Self {
        let repeats = comment.count();
        Self { id, comment: comment.clone(), flight, repeats, merged: 0, mark_width: 0.0, scale, opacity: 1.0 }
    }

    /// Returns the comment's transform and opacity at a time. The transform gives the top left corner of the box, and
    /// the rotation and scale about that corner. Unlike `flight`, the result includes a positioned comment's animation.
    pub fn pose_at(&self, time: f64) -> (Transform, f64) {
        let [left, top] = self.flight.rect_at(time).min;
        // A pinned comment that has no repeats yet is centred without the room that is reserved for its ×N count.
        let is_pinned = self.comment.kind == CommentKind::Ordinary && self.flight.is_standing();
        let unused = if is_pinned && self.repeats == 1 { self.mark_width } else { 0.0 };
        let unmoved = (Transform::at([left + unused / 2.0, top]), self.opacity);
        let CommentKind::Positioned(art) = &self.comment.kind else { return unmoved };
        let Some((now, opacity)) = art.at(time - self.flight.start) else { return unmoved };
        let travelled = now - DVec2::from(art.keyframes[0].position);
        let anchor = DVec2::new(self.flight.x[0], self.flight.y) + travelled * self.scale;
        let stretch = DVec2::new(art.yaw.cos(), 1.0);
        let to_anchor = DVec2::from(art.anchor) * DVec2::from(self.flight.size) * stretch;
        let corner = anchor - DVec2::from_angle(art.rotation).rotate(to_anchor);
        (Transform::at(corner).with_rotation(art.rotation).with_scale(stretch.into()), opacity * self.opacity)
    }

    /// Merges a later, identical comment into this comment's ×N repeat count.
    pub(super) fn merge(&mut self, repeat: &Comment) {
        self.repeats = self.repeats.saturating_add(repeat.count());
        self.merged = self.merged.saturating_add(1);
    }
}

/// The outcome of laying out a comment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CommentOutcome {
    /// The comment is shown, on this path.
    Shown(Flight),
    /// The comment was a repeat, and was merged into the comment with this id.
    Merged(u64),
    /// The comment is not shown: there was no room, the display was not accepting comments, or the size was zero.
    Dropped,
    /// The comment had a place, but lost it to the viewer's own comment, or to a change of size or settings.
    Evicted,
}

/// How many comments had each [`CommentOutcome`]. Every comment that has come due is in exactly one count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are named after the outcomes")]
pub struct CommentTally {
    pub shown: u64,
    pub merged: u64,
    pub dropped: u64,
    pub evicted: u64,
}

impl CommentTally {
    pub(super) fn count(&mut self, outcome: CommentOutcome) {
        match outcome {
            CommentOutcome::Shown(_) => self.shown += 1,
            CommentOutcome::Merged(_) => self.merged += 1,
            CommentOutcome::Dropped => self.dropped += 1,
            CommentOutcome::Evicted => self.evicted += 1,
        }
    }

    pub(super) fn evict_one(&mut self) {
        self.shown = self.shown.saturating_sub(1);
        self.evicted += 1;
    }
}
