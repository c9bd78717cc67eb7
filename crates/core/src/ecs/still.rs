//! Keeps a [`StillIndex`] of the sprites that are marked [`Still`].

use std::hash::BuildHasher;

use hecs::{Entity, Or, World};

use super::tracking::Tracking;
use crate::{
    ecs::Parent,
    extract::StillIndex,
    frame::LayerId,
    math::Rect,
    parallax::Drift,
    scene::{Appearance, ReadTransform, Sprite, Transform},
    stage::Stage,
};

/// How many ids one frame checks for despawned sprites.
const SWEEP_LENGTH: u32 = 1024;

/// Marks a sprite that does not move, so that it costs nothing while out of view.
///
/// hecs reports no edits: after changing such a sprite, its transform or its animation, call [`Stage::touch`].
/// Despawning it needs no call. A sprite with a [`Drift`] or a [`Parent`] counts as moving.
///
/// When spawning a great many, call [`systems::index_still`](crate::systems::index_still) after every 50,000 or so. It
/// moves them within the world, which keeps room for the largest batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Still;

/// Marks a sprite that is in the index. That puts it in another archetype, so new ones are found without a scan.
pub(super) struct Indexed {
    /// Of the sprite and its transform when they were last indexed.
    pub fingerprint: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Stills {
    pub index: StillIndex,
    pub touched: Vec<Entity>,
    /// Every entity in the index has a lower id than this.
    pub id_limit: u32,
    /// Working memory.
    changed: Vec<Entity>,
    next_to_sweep: u32,
}

impl Stills {
    /// The entity that the index holds under an id.
    pub fn under(&self, id: u32) -> Option<Entity> {
        self.index.under(id)?.entity()
    }

    /// Marks the sprites that have become still, unmarks those that no longer are, and lists the new ones in `changed`.
    fn find_changes<T: ReadTransform>(&mut self, world: &mut World) {
        self.changed.extend(world.query_mut::<Entity>().with::<&Indexed>().without::<&Still>());
        self.changed.extend(world.query_mut::<Entity>().with::<(&Indexed, &Still, Or<&Drift, &Parent>)>());
        for entity in self.changed.drain(..) {
            let _ = world.remove_one::<Indexed>(entity);
            self.index.forget(entity.id());
        }

        // A sprite can arrive already marked, from another world. hecs puts it at the end of its archetype.
        let mut last_ids = (world.archetypes().filter(|archetype| archetype.has::<Indexed>()))
            .filter_map(|archetype| archetype.ids().last());
        let has_arrivals = last_ids.any(|&id| self.under(id).is_none_or(|known| !world.contains(known)));
        drop(last_ids);

        self.changed.extend(
            world.query_mut::<Entity>().with::<(&Still, &T, &Sprite)>().without::<Or<&Indexed, Or<&Drift, &Parent>>>(),
        );
        for &entity in &self.changed {
            let _ = world.insert_one(entity, Indexed { fingerprint: 0 });
        }

        // More marks than entries means that another stage has indexed some.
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
                // It has lost its sprite. It is counted, so that marks and entries agree, but never found.
                None => self.index.insert_bounds(entity.into(), LayerId::MAP, &Rect::EVERYTHING),
            }
        }
    }

    /// Checks the next few entities, and forgets those that are gone.
    fn sweep(&mut self, world: &World) {
        for _ in 0..SWEEP_LENGTH.min(self.id_limit) {
            self.next_to_sweep = (self.next_to_sweep + 1) % self.id_limit;
            if self.under(self.next_to_sweep).is_some_and(|entity| !world.satisfies::<&Indexed>(entity)) {
                self.index.forget(self.next_to_sweep);
            }
        }
    }
}

/// A hash of all that decides how a still sprite is drawn.
pub(super) fn fingerprint(transform: &impl ReadTransform, sprite: &Sprite) -> u32 {
    let Transform { position, rotation, scale } = Transform::read(transform);
    let Sprite { size, anchor, color, z, material, flip, blend, filter, appearance, layer, visible, sub_pixel } =
        *sprite;
    let numbers =
        [position, scale, size, anchor.map(f64::from), [rotation, z.into()]].map(|pair| pair.map(f64::to_bits));
    let image = if let Appearance::Image(image) = appearance { Some(image) } else { None };
    let rest = (color, material, flip, blend, filter, image, appearance == Appearance::Slot, layer, visible, sub_pixel);
    foldhash::quality::FixedState::default().hash_one((numbers, rest)) as u32
}

impl Stage {
    /// Says that a [`Still`] sprite has been changed. It takes effect in the next `present`, at a constant cost.
    pub fn touch(&mut self, entity: Entity) {
        Tracking::of_mut(self).stills.touched.push(entity);
    }
}

/// Brings the index of [`Still`] sprites up to date. Its cost depends on what changed, not on how many there are.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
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
    let mut stills = std::mem::take(&mut Tracking::of_mut(stage).stills);
    stills.find_changes::<T>(world);
    stills.index_changes::<T>(world, stage);
    if stills.index.len() > world.query_mut::<&Indexed>().into_iter().len() {
        stills.sweep(world);
    }
    Tracking::of_mut(stage).stills = stills;
}
