//! Places a child sprite relative to its parent. A root sprite and its descendants are snapped, sorted, repeated and
//! drifted together, by the root's position.

use glam::DVec2;

use crate::{
    frame::{Key, LayerId},
    math::direction,
    parallax::Drift,
    scene::{ReadTransform, Transform},
};

/// The transform, z, opacity and visibility that a child sprite inherits from its parent. Get a pose from
/// [`as_parent`](crate::SpriteRef::as_parent), and pass it to [`with_parent`](crate::SpriteRef::with_parent).
///
/// ```
/// use multiplane_core::*;
///
/// let facing_left = Sprite::solid(Color::WHITE, [16.0, 24.0]).with_flip([true, false]);
/// let blade = Sprite::solid(Color::WHITE, [12.0, 2.0]);
/// let in_hand = Transform::at([10.0, 0.0]);
/// let hero = SpriteRef::new(1, &Transform::at([100.0, 0.0]), &facing_left);
/// let parent = hero.as_parent();
/// assert_eq!(parent.place(&in_hand).position, [90.0, 0.0]);
///
/// let stage = Stage::new([320, 180]);
/// let mut frame = Frame::default();
/// frame.begin(&stage);
/// frame.paint(&stage, &Camera::default(), |painter| {
///     painter.add(hero);
///     painter.add(SpriteRef::new(2, &in_hand, &blade).with_parent(&parent));
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParentPose {
    pub(super) root: Root,
    /// The parent's world transform, with the flips of the parent's sprite as a negative scale.
    pub(super) pose: Transform,
    /// The sum of the z values of the parent and its ancestors, not counting the root.
    pub(super) z: f32,
    /// How many ancestors the parent has.
    pub(super) ancestors: u32,
    pub(super) visible: bool,
    /// The product of the alphas of the parent and its ancestors.
    pub(super) opacity: u8,
}

/// The settings that a whole family of sprites takes from its root, the ancestor that has no parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Root {
    pub key: Key,
    pub position: [f64; 2],
    pub layer: LayerId,
    pub z: f32,
    pub sub_pixel: bool,
    pub drift: Option<Drift>,
    pub eased_drift: Option<[f64; 2]>,
    pub depth: Option<f64>,
    /// How far down the screen the root's feet are from its position.
    pub feet: f64,
}

impl ParentPose {
    /// Keeps the parent's position but drops its rotation, scale and flips, as a name tag or a health bar needs.
    #[inline]
    #[must_use]
    pub fn position_only(self) -> Self {
        Self { pose: Transform::at(self.pose.position), ..self }
    }

    /// Drops the parent's opacity, as the text on a translucent panel needs.
    #[inline]
    #[must_use]
    pub fn opaque(self) -> Self {
        Self { opacity: u8::MAX, ..self }
    }

    /// Converts a child's transform, which is relative to the parent, into a world transform.
    #[inline(always)]
    pub fn place(&self, child: &impl ReadTransform) -> Transform {
        let child = Transform::read(child);
        let scale = DVec2::from(self.pose.scale);
        let offset = DVec2::from(child.position) * scale;
        let offset = if self.pose.rotation == 0.0 { offset } else { direction(self.pose.rotation).rotate(offset) };
        Transform {
            position: (DVec2::from(self.pose.position) + offset).into(),
            // A mirrored parent reverses the direction of the child's rotation.
            rotation: self.pose.rotation + child.rotation * (scale.x * scale.y).signum(),
            scale: (DVec2::from(child.scale) * scale).into(),
        }
    }
}
