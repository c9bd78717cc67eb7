//! Finds the mistakes that would otherwise only show as something missing from the picture.

use std::{any::type_name, fmt};

use foldhash::HashSet;
use hecs::{Entity, Or, World};

use super::tracking::Tracking;

use super::{
    parent::DEPTH_LIMIT,
    still::{Indexed, fingerprint},
};
use crate::{
    camera::Camera,
    ecs::{Parent, Target, world_transform},
    scene::{ReadTransform, Sprite, TileMap},
    stage::Stage,
};

/// How many still sprites one call checks, and how many entities with no transform.
const CHECKS_PER_CALL: u32 = 1024;

/// Something that a host has probably got wrong. It displays as a sentence that says how to put it right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mistake {
    /// A sprite, a tile map or a camera's target lacks the transform type that the systems are called with.
    #[non_exhaustive]
    MissingTransform {
        /// The one that lacks it.
        entity: Entity,
        /// The name of that type.
        expected: &'static str,
    },
    /// A [`Still`](crate::Still) sprite or its transform has been changed without [`Stage::touch`].
    #[non_exhaustive]
    UntouchedStill {
        /// The one that has changed.
        entity: Entity,
    },
    /// An ancestor of an entity with a [`Parent`] is gone or has no transform, or the chain of them does not end.
    #[non_exhaustive]
    LostParent {
        /// The child.
        entity: Entity,
    },
}

impl Mistake {
    /// The entity that it is about.
    pub fn entity(&self) -> Entity {
        let (Self::MissingTransform { entity, .. } | Self::UntouchedStill { entity } | Self::LostParent { entity }) =
            *self;
        entity
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingTransform { entity, expected } => write!(
                f,
                "entity {entity:?} has no {expected}, so it is neither drawn nor followed; give it that type of transform"
            ),
            Self::UntouchedStill { entity } => write!(
                f,
                "the still sprite {entity:?} has changed, but may be drawn as it was; call Stage::touch after changing it"
            ),
            Self::LostParent { entity } => write!(
                f,
                "entity {entity:?} is not drawn: an ancestor is gone or has no transform, or it has more than \
                 {DEPTH_LIMIT}; despawn it, or remove its Parent"
            ),
        }
    }
}

/// Looks for [`Mistake`]s, at a cost that does not grow with the world. It reports each one once.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let mut finder = MistakeFinder::default();
/// let rock = world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [8.0, 8.0]), Still));
/// update::<Transform>(&mut world, &mut stage, 0.0);
/// assert_eq!(finder.check::<Transform>(&world, &stage), []);
///
/// world.get::<&mut Sprite>(rock).unwrap().color = Color::BLACK;
/// assert_eq!(finder.check::<Transform>(&world, &stage)[0].entity(), rock);
/// ```
#[derive(Clone, Debug, Default)]
pub struct MistakeFinder {
    reported: HashSet<Mistake>,
    next_still: u32,
}

impl MistakeFinder {
    /// Call it once a frame, after [`present`](crate::present), with the transform type that you give the systems.
    ///
    /// It checks 1,024 still sprites a call, in turn, so in a large world a stale one is found some frames later. Of the
    /// entities that lack the transform, and of the children, it looks at the first 1,024.
    pub fn check<T: ReadTransform>(&mut self, world: &World, stage: &Stage) -> Vec<Mistake> {
        let mut drawn = world.query::<Entity>().with::<Or<&Sprite, &TileMap>>().without::<&T>();
        let mut cameras = world.query::<&Target>().with::<&Camera>();
        let targets = cameras.iter().map(|target| target.0);
        let followed = targets.filter(|&target| world.contains(target) && !world.satisfies::<&T>(target));
        let missing = followed.chain(&mut drawn).take(CHECKS_PER_CALL as usize);
        let missing = missing.map(|entity| Mistake::MissingTransform { entity, expected: type_name::<T>() });
        let mut children = world.query::<Entity>().with::<(&Parent, &T)>();
        let lost = children
            .iter()
            .take(CHECKS_PER_CALL as usize)
            .filter(|&child| world_transform::<T>(world, child).is_none());
        let missing = missing.chain(lost.map(|entity| Mistake::LostParent { entity }));

        let stills = &Tracking::of(stage).stills;
        let is_stale = |&entity: &Entity| {
            let mut query = world.query_one::<(&Indexed, &T, &Sprite)>(entity);
            let has_changed = query.get().is_ok_and(|(mark, at, sprite)| mark.fingerprint != fingerprint(at, sprite));
            has_changed && !stills.touched.contains(&entity)
        };
        let first = if self.next_still < stills.id_limit { self.next_still } else { 0 };
        self.next_still = stills.id_limit.min(first.saturating_add(CHECKS_PER_CALL));
        let stale = (first..self.next_still).filter_map(|id| stills.under(id)).filter(is_stale);

        let found: Vec<Mistake> = (missing.chain(stale.map(|entity| Mistake::UntouchedStill { entity })))
            .filter(|&mistake| self.reported.insert(mistake))
            .collect();
        if !found.is_empty() {
            self.reported.retain(|mistake| world.contains(mistake.entity()));
        }
        found
    }
}
