//! Where entities are before Bevy has propagated transforms. A `GlobalTransform` would be a frame old.

use crate::{bevy_prelude::*, mirror::Mirror};

/// The most ancestors to visit, which ends the walk up a hierarchy that loops.
const MOST_ANCESTORS: usize = 1024;

#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    pub transforms: Query<'w, 's, &'static mut Transform>,
    pub parents: Query<'w, 's, &'static ChildOf>,
}

impl Poses<'_, '_> {
    /// The world pose of an entity's parent, or the identity for an entity that has no parent.
    pub fn of_parent(&self, entity: Entity) -> Affine3A {
        let transforms = ancestry(entity, &self.parents).skip(1).map_while(|parent| self.transforms.get(parent).ok());
        transforms.fold(Affine3A::IDENTITY, |inner, outer| outer.compute_affine() * inner)
    }

    pub fn of(&self, entity: Entity) -> Option<Affine3A> {
        Some(self.of_parent(entity) * self.transforms.get(entity).ok()?.compute_affine())
    }

    pub fn position(&self, entity: Entity) -> Option<[f64; 2]> {
        self.of(entity).map(|pose| position_of(&pose).to_core())
    }
}

/// An entity, its parent, and so on up.
pub(crate) fn ancestry(entity: Entity, parents: &Query<&ChildOf>) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |&child| parents.get(child).ok().map(ChildOf::parent)).take(MOST_ANCESTORS)
}

pub(crate) fn position_of(pose: &Affine3A) -> Vec2 {
    pose.translation.truncate()
}

/// A pose's rotation about z. The angle is read from the y axis, because games mirror x to make a sprite face the other
/// way.
pub(crate) fn angle_of(pose: &Affine3A) -> f32 {
    (-pose.y_axis.x).atan2(pose.y_axis.y)
}

pub(crate) fn scale_of(pose: &Affine3A) -> Vec2 {
    Vec2::new(pose.x_axis.length(), pose.y_axis.length())
}
