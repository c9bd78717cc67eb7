//! Comments that their authors have placed and animated.

use std::sync::Arc;

use glam::DVec2;

use crate::{
    comment::{CommentKind, PlacedComment},
    math::{clamp, finite_or},
    scene::Transform,
};

/// How a positioned comment looks and moves. Lengths are in the pixels of a [player](Self::PLAYER), which is scaled to
/// fit the display, and centred.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Positioning {
    /// What is shown. The comment's own text is the script that this was read from.
    pub text: Arc<str>,
    /// The em size, which is also the distance between lines.
    pub font_size: f64,
    /// In order of age. It changes evenly from each to the next, and is gone after the last.
    pub keyframes: Vec<Keyframe>,
    /// The point of its box that is at the position, and that it turns about, in fractions from the top left.
    pub anchor: [f64; 2],
    /// Clockwise, in radians.
    pub rotation: f64,
    /// A turn about its upright axis, in radians. It is shown with no perspective, so it makes the text narrower.
    pub yaw: f64,
    /// Whether it has an outline.
    pub outlined: bool,
}

/// A moment of a [`Positioning`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    /// The seconds since it appeared.
    pub age: f64,
    /// From the player's top left.
    pub position: [f64; 2],
    /// From 0 to 1.
    pub opacity: f64,
}

impl Positioning {
    /// The size of Bilibili's player when such comments were written.
    pub const PLAYER: [f64; 2] = [672.0, 438.0];

    /// Upright and outlined, and placed by its top left corner.
    pub fn new(text: impl Into<Arc<str>>, font_size: f64, keyframes: Vec<Keyframe>) -> Self {
        Self { text: text.into(), font_size, keyframes, anchor: [0.0; 2], rotation: 0.0, yaw: 0.0, outlined: true }
    }

    fn at(&self, age: f64) -> Option<(DVec2, f64)> {
        let next = self.keyframes.partition_point(|keyframe| keyframe.age <= age);
        let from = self.keyframes.get(next.saturating_sub(1))?;
        let to = self.keyframes.get(next).unwrap_or(from);
        let part = clamp(finite_or((age - from.age) / (to.age - from.age), 0.0), 0.0, 1.0);
        let opacity = from.opacity + (to.opacity - from.opacity) * part;
        Some((DVec2::from(from.position).lerp(to.position.into(), part), clamp(opacity, 0.0, 1.0)))
    }
}

impl PlacedComment {
    /// Where its box's top left corner is at a time, how the box is turned and stretched about that, and its opacity.
    /// Unlike its flight, this knows the moves of a positioned comment.
    pub fn pose_at(&self, time: f64) -> (Transform, f64) {
        let [left, top] = self.flight.rect_at(time).min;
        // A pinned comment's text is centred, though its box keeps room for a mark that it has not earned.
        let is_pinned = self.comment.kind == CommentKind::Ordinary && self.flight.is_standing();
        let unused = if is_pinned && self.repeats == 1 { self.mark_width } else { 0.0 };
        let unmoved = (Transform::at([left + unused / 2.0, top]), 1.0);
        let CommentKind::Positioned(art) = &self.comment.kind else { return unmoved };
        let (Some(first), Some((now, opacity))) = (art.keyframes.first(), art.at(time - self.flight.start)) else {
            return unmoved;
        };
        let anchor = DVec2::new(self.flight.x[0], self.flight.y) + (now - DVec2::from(first.position)) * self.scale;
        let stretch = DVec2::new(art.yaw.cos(), 1.0);
        let to_anchor = DVec2::from(art.anchor) * DVec2::from(self.flight.size) * stretch;
        let corner = anchor - DVec2::from_angle(art.rotation).rotate(to_anchor);
        (Transform::at(corner.into()).with_rotation(art.rotation).with_scale(stretch.into()), opacity)
    }
}
