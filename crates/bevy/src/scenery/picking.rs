//! Lets a pointer reach an entity through any of its copies, and only where the pointer's camera sees that entity.

use bevy_picking::{Pickable, backend::PointerHits};

use crate::{
    bevy_prelude::*,
    scenery::{ParallaxCopy, Sight},
};

/// Gives each copy a `Pickable` while its source has one, since Bevy picks only such sprites.
pub(crate) fn make_copies_pickable(
    mut commands: Commands,
    copies: Query<(Entity, Ref<ParallaxCopy>, Has<Pickable>)>,
    sources: Query<Ref<Pickable>, Without<ParallaxCopy>>,
    mut removed: RemovedComponents<Pickable>,
) {
    let is_any_new = removed.read().count() > 0 || sources.iter().any(|pickable| pickable.is_added());
    if sources.is_empty() && !is_any_new {
        return;
    }
    for (entity, copy, is_pickable) in copies.iter().filter(|(_, copy, _)| is_any_new || copy.is_added()) {
        // A copy may be meant for another camera, so it must not block. The source's own settings apply later.
        match (sources.contains(copy.source), is_pickable) {
            (true, false) => {
                commands.entity(entity).try_insert(Pickable { should_block_lower: false, is_hoverable: true })
            }
            (false, true) => commands.entity(entity).try_remove::<Pickable>(),
            _ => continue,
        };
    }
}

pub(crate) fn redirect_hits(hits: Option<MessageMutator<PointerHits>>, copies: Query<&ParallaxCopy>, sight: Sight) {
    let Some(mut hits) = hits else { return };
    for PointerHits { picks, .. } in hits.read() {
        picks.retain(|(entity, hit)| sight.is_for(hit.camera, *entity));
        for (entity, _) in picks {
            *entity = copies.get(*entity).map_or(*entity, |copy| copy.source);
        }
    }
}
