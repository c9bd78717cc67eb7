//! Resolves the transforms of entities that have a [`Parent`].

use foldhash::HashSet;
use hecs::{Entity, World};

use super::components::Parent;
use crate::{
    extract::{ParentPose, SpriteRef},
    frame::LayerId,
    parallax::Drift,
    scene::{Depth, ReadTransform, Sprite, Transform},
    stage::Stage,
};

/// The most ancestors that an entity can have. The limit also ends the search if the parents form a cycle.
pub(super) const DEPTH_LIMIT: usize = 32;

/// Returns an entity's transform in world coordinates, with its [`Parent`]s applied and no interpolation, as a hit test
/// needs.
///
/// Returns `None` if the entity or an ancestor has been despawned or has no `T`.
pub fn world_transform<T: ReadTransform>(world: &World, entity: Entity) -> Option<Transform> {
    Hierarchy { world, stage: None, camera: None }.pose::<T>(entity)
}

/// Iterates over an entity, its [`Parent`], its grandparent, and so on, up to 32 ancestors.
pub fn ancestry(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    let parent_of = |&child: &Entity| Some(world.get::<&Parent>(child).ok()?.entity);
    std::iter::successors(Some(entity), parent_of).take(DEPTH_LIMIT + 1)
}

/// Despawns some entities, with their children and all further descendants.
///
/// The call looks at every [`Parent`] in the world, so pass all of a step's entities at once.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// let hero = world.spawn((Transform::default(),));
/// let sword = world.spawn((Parent::new(hero),));
/// world.spawn((Parent::new(sword),));
/// despawn_with_children(&mut world, [hero]);
/// assert!(world.is_empty());
/// ```
pub fn despawn_with_children(world: &mut World, entities: impl IntoIterator<Item = Entity>) {
    let mut generation: Vec<Entity> = entities.into_iter().collect();
    while !generation.is_empty() {
        generation.retain(|&entity| world.despawn(entity).is_ok());
        let parents: HashSet<Entity> = generation.drain(..).collect();
        let links = world.query_mut::<(Entity, &Parent)>().into_iter();
        generation.extend(links.filter(|(_, parent)| parents.contains(&parent.entity)).map(|(child, _)| child));
    }
}

impl Parent {
    /// The part of a parent's pose that a child with this link inherits.
    #[inline(always)]
    pub(super) fn pass_on(self, pose: ParentPose) -> ParentPose {
        let pose = if self.own_opacity { pose.opaque() } else { pose };
        if self.position_only { pose.position_only() } else { pose }
    }
}

/// The components of an entity that its children depend on.
pub(super) struct Ancestor {
    pub pose: Transform,
    pub sprite: Option<Sprite>,
    pub drift: Option<Drift>,
    pub parent: Option<Parent>,
    pub depth: Option<Depth>,
}

type LookUp<'a> = dyn Fn(Entity) -> Option<Ancestor> + 'a;

/// Computes world transforms by walking up chains of parents.
#[derive(Clone, Copy)]
pub(super) struct Hierarchy<'a> {
    pub world: &'a World,
    /// The stage whose interpolation to apply. With `None`, transforms are not interpolated.
    pub stage: Option<&'a Stage>,
    /// The camera whose eased drift offset to apply to a root entity. The camera is ignored if there is no stage.
    pub camera: Option<Entity>,
}

impl Hierarchy<'_> {
    /// Returns an entity's transform in world coordinates, with its parents applied.
    pub fn pose<T: ReadTransform>(&self, entity: Entity) -> Option<Transform> {
        let own = self.own_pose(entity, &*self.world.get::<&T>(entity).ok()?);
        match self.world.get::<&Parent>(entity) {
            Ok(parent) => Some(self.parent_pose::<T>(*parent, LayerId::ACTOR)?.place(&own)),
            Err(_) => Some(own),
        }
    }

    /// Returns the transform and drawing state that a child on `layer` inherits from its parent.
    pub fn parent_pose<T: ReadTransform>(&self, parent: Parent, layer: LayerId) -> Option<ParentPose> {
        self.parent_pose_among(parent, layer, &|entity: Entity| {
            let found = self.world.entity(entity).ok()?;
            Some(Ancestor {
                pose: self.own_pose(entity, &*found.get::<&T>()?),
                sprite: found.get::<&Sprite>().as_deref().copied(),
                drift: found.get::<&Drift>().as_deref().copied(),
                parent: found.get::<&Parent>().as_deref().copied(),
                depth: found.get::<&Depth>().as_deref().copied(),
            })
        })
    }

    /// Does the work of [`parent_pose`](Self::parent_pose), with a function that looks up each ancestor.
    pub fn parent_pose_among(&self, parent: Parent, layer: LayerId, look_up: &LookUp<'_>) -> Option<ParentPose> {
        self.climb(parent, layer, look_up, DEPTH_LIMIT)
    }

    fn climb(&self, parent: Parent, layer: LayerId, look_up: &LookUp<'_>, levels_left: usize) -> Option<ParentPose> {
        let levels_left = levels_left.checked_sub(1)?;
        let Ancestor { pose, sprite, drift, parent: grandparent, depth } = look_up(parent.entity)?;
        let above = match grandparent {
            Some(grandparent) => Some(self.climb(grandparent, layer, look_up, levels_left)?),
            None => None,
        };
        let sprite = sprite.unwrap_or(Sprite::slot([0.0; 2]).with_layer(layer));
        let seen_by = self.stage.zip(self.camera).filter(|_| drift.is_some());
        let drift_state = seen_by.and_then(|(stage, camera)| stage.drift_state(camera, parent.entity));
        let item = SpriteRef::new(parent.entity, &pose, &sprite).with_drift(drift.as_ref(), drift_state);
        Some(parent.pass_on(item.with_depth(depth.as_ref()).with_parent(above.as_ref()).as_parent()))
    }

    fn own_pose(&self, entity: Entity, transform: &impl ReadTransform) -> Transform {
        self.stage.map_or_else(|| Transform::read(transform), |stage| stage.pose(entity, transform))
    }
}
