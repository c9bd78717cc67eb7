//! Parents and children.

use hecs::{Entity, World};

use super::tracking::Tracking;
use crate::{
    extract::{ParentPose, SpriteRef},
    frame::LayerId,
    parallax::Drift,
    scene::{ReadTransform, Sprite, Transform},
    stage::Stage,
};

/// How many ancestors an entity can have. It also ends the search in a chain that comes back on itself.
pub(super) const DEPTH_LIMIT: usize = 32;

/// Makes an entity's transform relative to another's, as a sword's is to its hero's.
///
/// A child keeps its exact offset through interpolation, snapping, wrapping and drift. It turns, scales, flips and hides
/// with its parent. On its root's layer it is drawn just in front of its parent, or just behind if its z is below 0,
/// and y-sorting puts nothing between them. It is not drawn if an ancestor is gone, or if it has more than 32.
///
/// A [`TileMap`](crate::TileMap) takes only its position and scale from a parent.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// let facing_left = Sprite::solid(Color::WHITE, [16.0, 24.0]).with_flip([true, false]);
/// let hero = world.spawn((Transform::at([100.0, 0.0]), facing_left));
/// let sword = world.spawn((Transform::at([10.0, 0.0]), Sprite::solid(Color::WHITE, [12.0, 2.0]), Parent::new(hero)));
/// assert_eq!(world_transform::<Transform>(&world, sword).unwrap().position, [90.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parent {
    /// The parent. It needs a transform, and need not have a sprite.
    pub entity: Entity,
    /// Leaves out the parent's rotation, scale and flips, as a name or a health bar needs.
    pub position_only: bool,
}

impl Parent {
    /// The child goes with this entity in every way.
    pub const fn new(entity: Entity) -> Self {
        Self { entity, position_only: false }
    }

    builders! {
        with_position_only => position_only: bool,
    }
}

/// Where an entity is in the world, through any [`Parent`]s and with no interpolation: what a hit test needs.
///
/// `None` if it or an ancestor is gone or has no `T`.
pub fn world_transform<T: ReadTransform>(world: &World, entity: Entity) -> Option<Transform> {
    Families { world, stage: None, camera: None }.pose::<T>(entity)
}

/// An entity, its [`Parent`], that one's parent, and so on. The chain ends after 32 ancestors.
pub fn ancestry(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent_of = |&child: &Entity| Some(world.get::<&Parent>(child).ok()?.entity);
    std::iter::successors(Some(entity), parent_of).take(DEPTH_LIMIT + 1)
}

/// Follows chains of parents.
#[derive(Clone, Copy)]
pub(super) struct Families<'a> {
    pub world: &'a World,
    /// With a stage, poses are interpolated.
    pub stage: Option<&'a Stage>,
    /// With a camera too, a root has drifted as that camera sees it.
    pub camera: Option<Entity>,
}

impl Families<'_> {
    /// An entity's pose in the world.
    pub fn pose<T: ReadTransform>(&self, entity: Entity) -> Option<Transform> {
        let own = self.own_pose(entity, &*self.world.get::<&T>(entity).ok()?);
        match self.world.get::<&Parent>(entity) {
            Ok(parent) => Some(self.parent_pose::<T>(*parent, LayerId::ACTOR)?.place(&own)),
            Err(_) => Some(own),
        }
    }

    /// What a child on `layer` takes from its parent.
    pub fn parent_pose<T: ReadTransform>(&self, parent: Parent, layer: LayerId) -> Option<ParentPose> {
        self.climb::<T>(parent, layer, DEPTH_LIMIT)
    }

    fn climb<T: ReadTransform>(&self, parent: Parent, layer: LayerId, levels_left: usize) -> Option<ParentPose> {
        let (levels_left, entity) = (levels_left.checked_sub(1)?, self.world.entity(parent.entity).ok()?);
        let above = match entity.get::<&Parent>() {
            Some(grandparent) => Some(self.climb::<T>(*grandparent, layer, levels_left)?),
            None => None,
        };
        let sprite = entity.get::<&Sprite>().map_or(Sprite::slot([0.0; 2]).with_layer(layer), |sprite| *sprite);
        let drift = entity.get::<&Drift>();
        let seen_by = self.stage.zip(self.camera).filter(|_| drift.is_some());
        let drift_state = seen_by.and_then(|(stage, camera)| Tracking::of(stage).drifts.get(camera, parent.entity));
        let item = SpriteRef::new(parent.entity, &self.own_pose(parent.entity, &*entity.get::<&T>()?), &sprite);
        let pose = item.with_drift(drift.as_deref(), drift_state).with_parent(above.as_ref()).as_parent();
        Some(if parent.position_only { pose.position_only() } else { pose })
    }

    fn own_pose(&self, entity: Entity, transform: &impl ReadTransform) -> Transform {
        self.stage.map_or_else(|| Transform::read(transform), |stage| stage.pose(entity, transform))
    }
}
