//! Sprites that do not move live in a spatial index, so those out of view cost nothing.

mod index;
mod nearby;

use hecs::{Entity, Or, With, World};

use self::index::SpatialIndex;
pub(crate) use self::nearby::Nearby;
use crate::{Drift, LayerId, ReadTransform, Rect, Sprite, Stage, parallax::Tiling};

/// Marks a sprite that does not move, so that it costs nothing while out of view.
///
/// hecs reports no edits: after changing such a sprite, its transform or its animation, call [`Stage::touch`]. Despawning it needs no
/// call. A sprite with a [`Drift`] counts as moving.
///
/// When spawning a great many, call [`systems::index_still`](crate::systems::index_still) after every 50,000 or so. It
/// moves them within the world, which keeps room for the largest batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Still;

/// Puts indexed sprites in archetypes of their own, which is how new ones are found without a scan.
pub(crate) struct Indexed;

#[derive(Clone, Debug, Default)]
pub(crate) struct Stills {
    index: SpatialIndex,
    touched: Vec<Entity>,
    changed: Vec<Entity>,
    /// It is new after each addition to the index, and no other stage has had it.
    revision: u64,
}

impl Stills {
    /// Replaces `found` with the sprites of a layer that may have a copy in `window`, by id.
    fn near(&self, layer: LayerId, tiling: &Tiling, window: &Rect, found: &mut Vec<Entity>) {
        found.clear();
        let Some(content) = self.index.extent(layer) else { return };
        for [top, bottom] in tiling.stretches(1, &content, window) {
            for [left, right] in tiling.stretches(0, &content, window) {
                self.index.query(layer, &Rect::new([left, top], [right, bottom]), found);
            }
        }
        found.sort_unstable_by_key(|entity| entity.id());
        found.dedup();
    }
}

impl Stage {
    /// Says that a [`Still`] sprite has been changed. It takes effect in the next `present`, at a constant cost.
    pub fn touch(&mut self, entity: Entity) {
        self.tracking.stills.touched.push(entity);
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
    let Stills { index, touched, changed, revision } = &mut stage.tracking.stills;

    changed.extend(world.query_mut::<Entity>().with::<&Indexed>().without::<&Still>());
    changed.extend(world.query_mut::<Entity>().with::<(&Indexed, &Still, &Drift)>());
    for entity in changed.drain(..) {
        let _ = world.remove_one::<Indexed>(entity);
        index.remove(entity);
    }

    // hecs puts an entity that it spawns at the end of its archetype.
    let newcomers = (world.archetypes().filter(|archetype| archetype.has::<Indexed>()))
        .filter_map(|archetype| archetype.ids().last())
        .any(|&id| index.under(id).is_none_or(|known| !world.contains(known)));

    changed.extend(world.query_mut::<Entity>().with::<(&Still, &T, &Sprite)>().without::<Or<&Indexed, &Drift>>());
    for &entity in changed.iter() {
        let _ = world.insert_one(entity, Indexed);
    }

    // Some were indexed by another stage, or have come from another world with their marks on.
    let alive = world.query_mut::<&Indexed>().into_iter().len();
    if alive > index.len() + changed.len() || newcomers {
        changed.clear();
        let all = world.query_mut::<Entity>().with::<&Indexed>();
        changed.extend(all.into_iter().filter(|&entity| index.under(entity.id()) != Some(entity)));
    }

    if !(changed.is_empty() && touched.is_empty()) {
        *revision = crate::texture::fresh_number();
    }
    for entity in changed.drain(..).chain(touched.drain(..)) {
        match world.query_one_mut::<With<Option<(&T, &Sprite)>, &Indexed>>(entity) {
            Ok(Some((transform, sprite))) => {
                let on_screen = stage.layers.get(sprite.layer).is_some_and(|layer| layer.screen_anchor.is_some());
                index.insert(entity, sprite.layer, &sprite.bounds(transform, stage.y_up && !on_screen));
            }
            Ok(None) => index.insert(entity, LayerId::MAP, &Rect::EVERYTHING),
            Err(_) => {}
        }
    }

    if index.len() > alive {
        index.sweep(|entity| world.satisfies::<&Indexed>(entity));
    }
}
