//! Finds the mistakes that would otherwise only show as something missing from the picture.

use std::{
    any::type_name,
    fmt,
    sync::{Mutex, PoisonError},
};

use foldhash::HashSet;
use hecs::{Component, Entity, Or, Query, Without, World};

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

/// About how many entities of each kind one call checks.
const CHECKS_PER_CALL: u32 = 1024;

/// The components of other crates that show nothing until the host calls a system for them.
static NEEDED_SYSTEMS: Mutex<Vec<NeededSystem>> = Mutex::new(Vec::new());

#[derive(Clone, Copy)]
struct NeededSystem {
    /// Finds an entity that the system has not seen yet.
    find_waiting: fn(&World) -> Option<Entity>,
    component: &'static str,
    system: &'static str,
}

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
    /// A sprite and its parent are on different layers, of which only one is fixed to the screen.
    #[non_exhaustive]
    StrayChild {
        /// The child.
        entity: Entity,
    },
    /// An entity has a component, such as a `Label`, whose system is not being called.
    #[non_exhaustive]
    MissingSystem {
        /// One of the entities that wait for the system.
        entity: Entity,
        /// The component's type.
        component: &'static str,
        /// The function to call.
        system: &'static str,
    },
}

impl Mistake {
    /// The entity that it is about.
    pub fn entity(&self) -> Entity {
        let (Self::MissingTransform { entity, .. }
        | Self::UntouchedStill { entity }
        | Self::LostParent { entity }
        | Self::StrayChild { entity }
        | Self::MissingSystem { entity, .. }) = *self;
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
            Self::StrayChild { entity } => write!(
                f,
                "entity {entity:?} is not drawn beside its parent, because only one of their layers is fixed to the \
                 screen; give its sprite the parent's layer"
            ),
            Self::MissingSystem { entity, component, system } => {
                write!(f, "entity {entity:?} has a {component} that is never drawn; call {system} on every frame")
            }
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
    /// The batches at which the next call goes on.
    next_untransformed: usize,
    next_child: usize,
    /// The entities that were waiting for a system at the last call.
    waiting: Vec<Mistake>,
}

impl MistakeFinder {
    /// Call it once a frame, just before [`extract`](crate::extract()), with the transform type that you give the systems.
    ///
    /// A call checks about 1,024 entities of each kind, in turn, so in a large world a mistake is found some frames later.
    pub fn check<T: ReadTransform>(&mut self, world: &World, stage: &Stage) -> Vec<Mistake> {
        let mut found = self.missing_transforms::<T>(world);
        found.extend(self.misplaced_children::<T>(world, stage));
        found.extend(self.untouched_stills::<T>(world, stage));
        found.extend(self.missing_systems(world));
        found.retain(|&mistake| self.reported.insert(mistake));
        if !found.is_empty() {
            self.reported.retain(|mistake| world.contains(mistake.entity()));
        }
        found
    }

    /// For the author of a component `C` that shows nothing until `system` has added an `Added` beside it. From now on,
    /// every finder reports an entity that has been waiting for that for two calls.
    pub fn expect_system<C: Component, Added: Component>(system: &'static str) {
        let find_waiting = |world: &World| world.query::<Entity>().with::<&C>().without::<&Added>().iter().next();
        let needed = NeededSystem { find_waiting, component: type_name::<C>(), system };
        let mut all = NEEDED_SYSTEMS.lock().unwrap_or_else(PoisonError::into_inner);
        if all.iter().all(|known| known.component != needed.component) {
            all.push(needed);
        }
    }

    fn missing_transforms<T: ReadTransform>(&mut self, world: &World) -> Vec<Mistake> {
        let mut cameras = world.query::<&Target>().with::<&Camera>();
        let targets = cameras.iter().map(|target| target.0);
        let followed = targets.filter(|&target| world.contains(target) && !world.satisfies::<&T>(target));
        let drawn = next_turn::<Without<Or<&Sprite, &TileMap>, &T>>(world, &mut self.next_untransformed);
        followed.chain(drawn).map(|entity| Mistake::MissingTransform { entity, expected: type_name::<T>() }).collect()
    }

    fn misplaced_children<T: ReadTransform>(&mut self, world: &World, stage: &Stage) -> Vec<Mistake> {
        let is_on_screen = |entity: Entity| {
            let layer = stage.layers.get(world.get::<&Sprite>(entity).ok()?.layer)?;
            Some(layer.screen_anchor.is_some())
        };
        let mistake_of = |entity: Entity| {
            if world_transform::<T>(world, entity).is_none() {
                return Some(Mistake::LostParent { entity });
            }
            let parent = world.get::<&Parent>(entity).ok()?.entity;
            (is_on_screen(entity)? != is_on_screen(parent)?).then_some(Mistake::StrayChild { entity })
        };
        next_turn::<(&Parent, &T)>(world, &mut self.next_child).into_iter().filter_map(mistake_of).collect()
    }

    fn untouched_stills<T: ReadTransform>(&mut self, world: &World, stage: &Stage) -> Vec<Mistake> {
        let stills = &Tracking::of(stage).stills;
        let is_stale = |&entity: &Entity| {
            let mut query = world.query_one::<(&Indexed, &T, &Sprite)>(entity);
            let has_changed = query.get().is_ok_and(|(mark, at, sprite)| mark.fingerprint != fingerprint(at, sprite));
            has_changed && !stills.touched.contains(&entity)
        };
        let first = if self.next_still < stills.id_limit { self.next_still } else { 0 };
        self.next_still = stills.id_limit.min(first.saturating_add(CHECKS_PER_CALL));
        let stale = (first..self.next_still).filter_map(|id| stills.under(id)).filter(is_stale);
        stale.map(|entity| Mistake::UntouchedStill { entity }).collect()
    }

    /// A new entity waits for its system until later in the frame, so only one that was waiting last time counts.
    fn missing_systems(&mut self, world: &World) -> Vec<Mistake> {
        let needed = NEEDED_SYSTEMS.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting_for = |&NeededSystem { find_waiting, component, system }: &NeededSystem| {
            find_waiting(world).map(|entity| Mistake::MissingSystem { entity, component, system })
        };
        let mut before = std::mem::replace(&mut self.waiting, needed.iter().filter_map(waiting_for).collect());
        before.retain(|mistake| self.waiting.contains(mistake));
        before
    }
}

/// The entities that match `Q` and whose turn it is. `next_batch` keeps the place from one call to the next.
fn next_turn<Q: Query>(world: &World, next_batch: &mut usize) -> Vec<Entity> {
    let mut query = world.query::<Entity>().with::<Q>();
    let mut entities = Vec::new();
    for batch in query.iter_batched(CHECKS_PER_CALL).skip(*next_batch) {
        if entities.len() >= CHECKS_PER_CALL as usize {
            return entities;
        }
        entities.extend(batch);
        *next_batch += 1;
    }
    *next_batch = 0;
    entities
}
