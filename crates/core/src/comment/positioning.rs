//! Comments that their authors have placed and animated.

use std::sync::Arc;

use glam::DVec2;

use crate::math::{clamp, finite_or};

/// How a positioned comment looks and moves. Lengths are in the pixels of a reference video player of size
/// [`PLAYER`](Self::PLAYER), which is scaled to fit the display and centred.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Positioning {
    /// The text to show. The comment's own `text` holds the script that this positioning was parsed from.
    pub text: Arc<str>,
    /// The font's em size, which is also the distance between lines.
    pub font_size: f64,
    /// The keyframes, in order of age. The comment is interpolated linearly between them, and disappears after the
    /// last.
    pub keyframes: Vec<Keyframe>,
    /// The pivot of the comment's box, in fractions of the box from its top left. The pivot stands at the keyframe's
    /// position, and the box rotates about it.
    pub anchor: [f64; 2],
    /// The comment's clockwise rotation, in radians.
    pub rotation: f64,
    /// The comment's rotation about its vertical axis, in radians. There is no perspective, so yaw only narrows the
    /// text.
    pub yaw: f64,
    /// Whether the text has an outline.
    pub outlined: bool,
}

/// The position and opacity of a positioned comment at one moment of its animation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyframe {
    /// The seconds since the comment appeared.
    pub age: f64,
    /// The comment's position, in pixels from the top left of the reference player, [`Positioning::PLAYER`].
    pub position: [f64; 2],
    /// The comment's opacity, from 0 to 1.
    pub opacity: f64,
}

impl Positioning {
    /// The size in pixels of the reference video player: Bilibili's player at the time when such comments were written.
    pub const PLAYER: [f64; 2] = [672.0, 438.0];

    /// Creates a positioning for text that is upright, outlined, and anchored at its top left corner.
    pub fn new(text: impl Into<Arc<str>>, font_size: f64, keyframes: Vec<Keyframe>) -> Self {
        Self { text: text.into(), font_size, keyframes, anchor: [0.0; 2], rotation: 0.0, yaw: 0.0, outlined: true }
    }

    /// Returns the interpolated position and opacity, `age` seconds after the comment appeared.
    pub(super) fn at(&self, age: f64) -> Option<(DVec2, f64)> {
        let next = self.keyframes.partition_point(|keyframe| keyframe.age <= age);
        let from = self.keyframes.get(next.saturating_sub(1))?;
        let to = self.keyframes.get(next).unwrap_or(from);
        let part = clamp(finite_or((age - from.age) / (to.age - from.age), 0.0), 0.0, 1.0);
        let opacity = from.opacity + (to.opacity - from.opacity) * part;
        Some((DVec2::from(from.position).lerp(to.position.into(), part), clamp(opacity, 0.0, 1.0)))
    }
}
