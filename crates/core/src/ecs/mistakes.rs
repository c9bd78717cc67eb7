//! Finds mistakes in a host's use of the engine, which would otherwise show only as something missing from the picture.

use std::{
    any::type_name,
    fmt,
    sync::{Mutex, PoisonError},
};

use foldhash::HashSet;
use hecs::{Component, Entity, Or, Query, Without, World};

use super::{
    parent::DEPTH_LIMIT,
    still::{Indexed, Stills, fingerprint},
};
use crate::{
    camera::Camera,
    ecs::{FillsView, Parent, Target, world_transform},
    scene::{ReadTransform, Sprite, TileMap},
    stage::Stage,
};

/// Roughly how many entities one call to `check` examines for each kind of mistake.
const CHECKS_PER_CALL: u32 = 1024;

/// A registry of other crates' components that show nothing until the host calls a system for them.
static NEEDED_SYSTEMS: Mutex<Vec<NeededSystem>> = Mutex::new(Vec::new());

#[derive(Clone, Copy)]
struct NeededSystem {
    /// Finds an entity that has the component but has not been processed by the system yet.
    find_waiting: fn(&World) -> Option<Entity>,
    component: &'static str,
    system: &'static str,
}

/// A probable mistake in the host's use of the engine. `Display` gives a sentence that says how to fix the mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mistake {
    /// A sprite, a tile map or a camera's target lacks the transform type that the systems are called with.
    #[non_exhaustive]
    MissingTransform {
        /// The entity that lacks the transform.
        entity: Entity,
        /// The name of the transform type that the entity lacks.
        expected: &'static str,
    },
    /// A [`Still`](crate::Still) sprite or its transform has been changed without [`Stage::touch`].
    #[non_exhaustive]
    UntouchedStill {
        /// The still sprite's entity.
        entity: Entity,
    },
    /// An entity with a [`Parent`] has an ancestor that is despawned or has no transform, or its chain of parents is
    /// too long or is a cycle.
    #[non_exhaustive]
    LostParent {
        /// The child entity, which is not drawn.
        entity: Entity,
    },
    /// A child sprite and its parent are on different layers, and only one of those layers is fixed to the screen.
    #[non_exhaustive]
    StrayChild {
        /// The child entity, which is not drawn beside its parent.
        entity: Entity,
    },
    /// An entity has a component, such as a `Label`, whose system is not being called.
    #[non_exhaustive]
    MissingSystem {
        /// An example of an entity that is waiting for the system.
        entity: Entity,
        /// The name of the component's type.
        component: &'static str,
        /// The name of the function that the host should call on every frame.
        system: &'static str,
    },
}

impl Mistake {
    /// Returns the entity that the mistake concerns.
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
                 {DEPTH_LIMIT}; use despawn_with_children, or remove its Parent"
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

/// Looks for [`Mistake`]s, at a cost per frame that does not grow with the world. Each mistake is reported once.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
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
    /// The index of the batch of entities at which the next search for missing transforms resumes.
    next_untransformed: usize,
    next_child: usize,
    /// The entities that were waiting for a system at the last call.
    waiting: Vec<Mistake>,
}

impl MistakeFinder {
    /// Returns the mistakes that are newly found. Call this once per frame, just before [`extract`](crate::extract()),
    /// with the transform type that you give the systems.
    ///
    /// A call checks about 1,024 entities for each kind of mistake, and the next call continues from there. So in a
    /// large world a mistake may be found some frames late.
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

    /// Registers a component `C` that shows nothing until the function named `system` has added an `Added` component to
    /// the same entity. Every finder then reports an entity that lacks `Added` on two checks in a row.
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
        let drawn =
            next_turn::<Without<Or<&Sprite, &TileMap>, Or<&T, &FillsView>>>(world, &mut self.next_untransformed);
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
        let Some(stills) = stage.system_state.get::<Stills>() else { return Vec::new() };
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

    /// Finds entities whose system is never called. A new entity may be processed later in the frame, so only an entity
    /// that was also waiting at the last check counts.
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

/// Returns the next portion of the entities that match `Q`, in round-robin order. `next_batch` keeps the position
/// between calls.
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
