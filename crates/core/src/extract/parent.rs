//! Places a child from its parent. A family is snapped, sorted, repeated and drifted as one, by its root.

use glam::DVec2;

use crate::{
    frame::{Key, LayerId},
    parallax::Drift,
    scene::{ReadTransform, Transform},
};

/// All that a child takes from its parent. Get it from [`as_parent`](crate::SpriteRef::as_parent), for
/// [`with_parent`](crate::SpriteRef::with_parent).
///
/// ```
/// use multiplane_core::*;
///
/// let (body, blade) = (Sprite::solid(Color::WHITE, [16.0, 24.0]), Sprite::solid(Color::WHITE, [12.0, 2.0]));
/// let (facing_left, in_hand) = (body.with_flip([true, false]), Transform::at([10.0, 0.0]));
/// let hero = SpriteRef::new(1, &Transform::at([100.0, 0.0]), &facing_left);
/// let parent = hero.as_parent();
/// assert_eq!(parent.place(&in_hand).position, [90.0, 0.0]);
///
/// let (stage, mut frame) = (Stage::new([320, 180]), Frame::default());
/// frame.begin(&stage);
/// frame.paint(&stage, &Camera::default(), |painter| {
///     painter.add(hero);
///     painter.add(SpriteRef::new(2, &in_hand, &blade).with_parent(&parent));
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParentPose {
    pub(super) root: Root,
    /// The parent's place in the world, with its sprite's flips as a negative scale.
    pub(super) pose: Transform,
    /// The sum of the z of the parent and its ancestors, but for the root.
    pub(super) z: f32,
    /// How many ancestors the parent has.
    pub(super) depth: u32,
    pub(super) visible: bool,
}

/// The ancestor that has no parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Root {
    pub key: Key,
    pub position: [f64; 2],
    pub layer: LayerId,
    pub z: f32,
    pub sub_pixel: bool,
    pub drift: Option<Drift>,
    pub eased_drift: Option<[f64; 2]>,
}

impl ParentPose {
    /// Leaves out the parent's rotation, scale and flips, as a name or a health bar needs.
    #[must_use]
    pub fn position_only(self) -> Self {
        Self { pose: Transform::at(self.pose.position), ..self }
    }

    /// Where in the world a child with this transform is.
    pub fn place(&self, child: &impl ReadTransform) -> Transform {
        let (child, scale) = (Transform::read(child), DVec2::from(self.pose.scale));
        let offset = DVec2::from_angle(self.pose.rotation).rotate(DVec2::from(child.position) * scale);
        Transform {
            position: (DVec2::from(self.pose.position) + offset).into(),
            // In a mirror, a turn goes the other way.
            rotation: self.pose.rotation + child.rotation * (scale.x * scale.y).signum(),
            scale: (DVec2::from(child.scale) * scale).into(),
        }
    }
}
