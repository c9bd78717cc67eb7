//! Maintains the spatial index, a [`StillIndex`], of the sprites that are marked [`Still`].

use std::hash::BuildHasher;

use hecs::{Entity, Or, World};

use crate::{
    ecs::{Parent, Still},
    extract::StillIndex,
    frame::LayerId,
    math::Rect,
    parallax::Drift,
    scene::{Appearance, Depth, ReadTransform, Sprite, Transform},
    stage::Stage,
};

/// How many entity ids are checked on each frame for still sprites that have been despawned.
const SWEEP_LENGTH: u32 = 1024;

/// Marks a still sprite that is in the spatial index. The mark moves the sprite to another hecs archetype, so unindexed
/// sprites are found without a scan.
pub(super) struct Indexed {
    /// A hash of the sprite and its transform when they were last indexed, for detecting unreported edits.
    pub fingerprint: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stills {
    pub index: StillIndex,
    pub touched: Vec<Entity>,
    /// An upper bound, exclusive, on the ids of the entities in the index.
    pub id_limit: u32,
    /// A reused buffer of the entities that need indexing.
    changed: Vec<Entity>,
    next_to_sweep: u32,
}

impl Stills {
    /// Returns the indexed entity that has this entity id, if any.
    pub fn under(&self, id: u32) -> Option<Entity> {
        self.index.under(id)?.entity()
    }

    /// Adds `Indexed` to the sprites that have become still, removes it from those that are no longer still, and lists
    /// the sprites to index in `changed`.
    fn find_changes<T: ReadTransform>(&mut self, world: &mut World) {
        self.changed.extend(world.query_mut::<Entity>().with::<&Indexed>().without::<&Still>());
        self.changed.extend(world.query_mut::<Entity>().with::<(&Indexed, &Still, Or<&Drift, Or<&Parent, &Depth>>)>());
        for entity in self.changed.drain(..) {
            let _ = world.remove_one::<Indexed>(entity);
            self.index.forget(entity.id());
        }

        // A sprite that is moved in from another world may already have `Indexed`. hecs appends such a sprite to its
        // archetype, so checking each archetype's last entity detects it.
        let mut last_ids = (world.archetypes().filter(|archetype| archetype.has::<Indexed>()))
            .filter_map(|archetype| archetype.ids().last());
        let has_arrivals = last_ids.any(|&id| self.under(id).is_none_or(|known| !world.contains(known)));
        drop(last_ids);

        let unindexed = world.query_mut::<Entity>().with::<(&Still, &T, &Sprite)>().without::<&Indexed>();
        self.changed.extend(unindexed.without::<Or<&Drift, Or<&Parent, &Depth>>>());
        for &entity in &self.changed {
            let _ = world.insert_one(entity, Indexed { fingerprint: 0 });
        }

        // If more entities have `Indexed` than this index holds, another stage marked some, and they must be indexed
        // here too.
        if has_arrivals || world.query_mut::<&Indexed>().into_iter().len() > self.index.len() + self.changed.len() {
            self.changed.clear();
            let all = world.query_mut::<Entity>().with::<&Indexed>().into_iter();
            self.changed.extend(all.filter(|&entity| self.index.under(entity.id()) != Some(entity.into())));
        }
    }

    fn index_changes<T: ReadTransform>(&mut self, world: &mut World, stage: &Stage) {
        for entity in self.changed.drain(..).chain(self.touched.drain(..)) {
            let Ok((mark, parts)) = world.query_one_mut::<(&mut Indexed, Option<(&T, &Sprite)>)>(entity) else {
                continue;
            };
            self.id_limit = self.id_limit.max(entity.id() + 1);
            match parts {
                Some((transform, sprite)) => {
                    let pose = Transform::read(transform);
                    mark.fingerprint = fingerprint(&pose, sprite);
                    self.index.insert(entity, &pose, sprite, stage);
                }
                // The entity has lost its sprite or transform. A placeholder entry, which no search finds, keeps the
                // size of the index equal to the number of `Indexed` entities.
                None => self.index.insert_bounds(entity.into(), LayerId::MAP, &Rect::EVERYTHING),
            }
        }
    }

    /// Checks the next `SWEEP_LENGTH` entity ids, and removes despawned entities from the index.
    fn sweep(&mut self, world: &World) {
        for _ in 0..SWEEP_LENGTH.min(self.id_limit) {
            self.next_to_sweep = (self.next_to_sweep + 1) % self.id_limit;
            if self.under(self.next_to_sweep).is_some_and(|entity| !world.satisfies::<&Indexed>(entity)) {
                self.index.forget(self.next_to_sweep);
            }
        }
    }
}

/// Returns a hash of every field of a transform and a sprite, so that a change to a still sprite can be detected.
pub(super) fn fingerprint(transform: &impl ReadTransform, sprite: &Sprite) -> u32 {
    let Transform { position, rotation, scale } = Transform::read(transform);
    let Sprite { size, anchor, color, z, material, flip, blend, filter, appearance, layer, visible, sub_pixel } =
        *sprite;
    let numbers =
        [position, scale, size, anchor.map(f64::from), [rotation, z.into()]].map(|pair| pair.map(f64::to_bits));
    let is_slot = appearance == Appearance::Slot;
    let rest = (color, material, flip, blend, filter, appearance.image(), is_slot, layer, visible, sub_pixel);
    foldhash::quality::FixedState::default().hash_one((numbers, rest)) as u32
}

impl Stage {
    /// Reports that you have changed a [`Still`] sprite or its transform. The next `present` indexes the sprite again,
    /// at a constant cost.
    pub fn touch(&mut self, entity: Entity) {
        self.system_state.get_or_default::<Stills>().touched.push(entity);
    }
}

/// Brings the spatial index of [`Still`] sprites up to date. The cost depends on how many sprites changed, not on how
/// many there are.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// world.spawn((Camera::default(),));
/// let rock = world.spawn((Transform::at([9000.0, 0.0]), Sprite::solid(Color::WHITE, [8.0, 8.0]), Still));
/// systems::index_still::<Transform>(&mut world, &mut stage);
///
/// world.get::<&mut Transform>(rock).unwrap().position = [0.0, 0.0];
/// stage.touch(rock);
/// systems::index_still::<Transform>(&mut world, &mut stage);
/// assert_eq!(pick::<Transform>(&world, &stage, [400.0, 300.0]), Some(rock));
/// ```
pub fn index_still<T: ReadTransform>(world: &mut World, stage: &mut Stage) {
    let mut stills: Stills = std::mem::take(stage.system_state.get_or_default());
    stills.find_changes::<T>(world);
    stills.index_changes::<T>(world, stage);
    if stills.index.len() > world.query_mut::<&Indexed>().into_iter().len() {
        stills.sweep(world);
    }
    *stage.system_state.get_or_default() = stills;
}
