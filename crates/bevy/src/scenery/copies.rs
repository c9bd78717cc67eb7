//! The entities that stand in for the other appearances of a sprite, a mesh or a text.

use bevy_camera::visibility::{InheritedVisibility, NoFrustumCulling};
use bevy_color::Alpha;
use bevy_mesh::Mesh2d;
use bevy_sprite::{Anchor, Sprite};

use crate::{
    bevy_prelude::*,
    scenery::{OnlyFor, Placements},
};

/// An unneeded copy stays hidden for this many frames before it is despawned, since scrolling soon needs a copy again.
const IDLE_FRAMES: u32 = 120;

/// The entities that can be copied.
#[cfg(feature = "text")]
pub(crate) type Copyable = Or<(With<Sprite>, With<Mesh2d>, With<bevy_sprite::Text2d>)>;
#[cfg(not(feature = "text"))]
pub(crate) type Copyable = Or<(With<Sprite>, With<Mesh2d>)>;

/// Marks an entity that the plugin has spawned, to show a sprite, a mesh or a text a second time or to a second camera.
///
/// Leave copies out of your queries and saved scenes. Picking events go to a copy's source.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct ParallaxCopy {
    /// The entity that the copy shows.
    pub source: Entity,
    /// The opacity that the copy is shown with. `None` while the copy is hidden, and so may
    /// miss a change to its source.
    opacity: Option<f32>,
}

/// Marks the copy of a mesh or a text, which gets its components from `look.rs`.
#[derive(Component, Debug)]
#[require(Transform, Visibility)]
pub(crate) struct Lookalike;

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct CopyParts {
    copy: &'static mut ParallaxCopy,
    sprite: Option<(&'static mut Sprite, &'static mut Anchor)>,
    layers: &'static mut RenderLayers,
    camera: &'static mut OnlyFor,
    pose: &'static mut GlobalTransform,
    visibility: &'static mut InheritedVisibility,
}

/// The copies of one entity.
#[derive(Default)]
pub(crate) struct Pool {
    entities: Vec<Entity>,
    /// How many of the copies this frame shows.
    used: usize,
    /// The number of frames for which some of the copies have not been needed.
    idle: u32,
}

pub(crate) fn show_copies(
    mut commands: Commands,
    placements: Res<Placements>,
    sources: Query<(Option<(Ref<Sprite>, &Anchor)>, Option<&RenderLayers>), (Copyable, Without<ParallaxCopy>)>,
    mut copies: Query<CopyParts>,
    mut pools: Local<EntityHashMap<Pool>>,
) {
    for wanted in placements.copies.chunk_by(|a, b| a.source == b.source) {
        let source = wanted[0].source;
        let Ok((sprite, layers)) = sources.get(source) else { continue };
        let pool = pools.entry(source).or_default();
        let layers = layers.unwrap_or_default();
        pool.entities.retain(|&entity| copies.contains(entity));
        pool.used = wanted.len();
        for (index, wanted) in wanted.iter().enumerate() {
            let copy = ParallaxCopy { source, opacity: Some(wanted.opacity) };
            let faded = |sprite: &Sprite| Sprite {
                color: sprite.color.with_alpha(sprite.color.alpha() * wanted.opacity),
                ..sprite.clone()
            };
            let Some(mut parts) = pool.entities.get(index).and_then(|&entity| copies.get_mut(entity).ok()) else {
                // The copy is culled already, and Bevy has finished computing this frame's inherited visibility.
                let shown = (wanted.pose, OnlyFor(wanted.camera), InheritedVisibility::VISIBLE, NoFrustumCulling);
                let common = (copy, layers.clone(), shown);
                pool.entities.push(match &sprite {
                    Some((sprite, anchor)) => commands.spawn((common, faded(sprite), **anchor)).id(),
                    None => commands.spawn((common, Lookalike)).id(),
                });
                continue;
            };
            let was_stale = parts.copy.set_if_neq(copy);
            if let (Some((sprite, anchor)), Some((own, own_anchor))) = (&sprite, &mut parts.sprite) {
                if was_stale || sprite.is_changed() {
                    **own = faded(sprite);
                }
                own_anchor.set_if_neq(**anchor);
            }
            if *parts.layers != *layers {
                *parts.layers = layers.clone();
            }
            parts.camera.set_if_neq(OnlyFor(wanted.camera));
            parts.pose.set_if_neq(wanted.pose);
            parts.visibility.set_if_neq(InheritedVisibility::VISIBLE);
        }
    }
    pools.retain(|&source, pool| {
        let used = std::mem::take(&mut pool.used);
        pool.idle = if used < pool.entities.len() { pool.idle + 1 } else { 0 };
        let mut unused = copies.iter_many_mut(&pool.entities[used..]);
        while let Some(mut parts) = unused.fetch_next() {
            parts.visibility.set_if_neq(InheritedVisibility::HIDDEN);
            parts.copy.set_if_neq(ParallaxCopy { source, opacity: None });
        }
        if pool.idle > IDLE_FRAMES || !sources.contains(source) {
            for entity in pool.entities.drain(used..) {
                commands.entity(entity).try_despawn();
            }
        }
        !pool.entities.is_empty()
    });
}
