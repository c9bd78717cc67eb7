//! Keeps the components that say how a mesh or a text looks the same on its copies, and a sprite's bounds up to date.
//!
//! A copy gets only those components, and none of the game's. A tile map chunk is a mesh too.

use bevy_asset::prelude::AssetChanged;
use bevy_camera::{primitives::Aabb, visibility::VisibilityClass};
use bevy_ecs::{
    component::{ComponentId, ComponentInfo},
    entity::EntityCloner,
};
use bevy_mesh::{Mesh2d, MeshTag};
use bevy_sprite::Sprite;

use super::copies::Lookalike;
use crate::{
    bevy_prelude::*,
    scenery::{ParallaxCopy, Placements},
};

/// The components that make up a look.
#[derive(Default)]
pub(crate) struct Look {
    ids: Vec<ComponentId>,
    /// How many kinds of component the world had when `ids` was listed.
    known: usize,
}

impl Look {
    fn update(&mut self, world: &mut World) {
        if std::mem::replace(&mut self.known, world.components().len()) == self.known {
            return;
        }
        self.ids = world.register_bundle::<(Mesh2d, MeshTag, Aabb)>().explicit_components().to_vec();
        // The copy of a text has the finished layout and no `Text2d`, so Bevy does not shape the text again.
        #[cfg(feature = "text")]
        {
            use bevy_sprite::{Anchor, Text2dShadow};
            use bevy_text::{ComputedTextBlock, TextBounds, TextLayoutInfo};
            let text = world.register_bundle::<(ComputedTextBlock, TextLayoutInfo, TextBounds, Anchor, Text2dShadow)>();
            self.ids.extend(text.explicit_components());
        }
        // Each kind of material has a component type of its own. Finding those types by name needs no renderer.
        let Some(registry) = world.get_resource::<AppTypeRegistry>().map(|registry| registry.read()) else { return };
        let name = |info: &ComponentInfo| registry.get_type_info(info.type_id()?)?.type_path_table().ident();
        let materials = world.components().iter_registered().filter(|info| name(info) == Some("MeshMaterial2d"));
        self.ids.extend(materials.map(ComponentInfo::id));
    }
}

pub(crate) fn copy_looks(
    world: &mut World,
    copies: &mut QueryState<(Entity, Ref<ParallaxCopy>), With<Lookalike>>,
    mut look: Local<Look>,
) {
    let copies: Vec<_> = copies.iter(world).map(|(entity, copy)| (entity, copy.source, copy.is_added())).collect();
    if !copies.is_empty() {
        look.update(world);
    }
    let (last_run, now) = (world.last_change_tick(), world.change_tick());
    for (copy, source, is_new) in copies {
        let Ok([own, original]) = world.get_entity([copy, source]) else { continue };
        let is_changed = |id: &ComponentId| {
            original.get_change_ticks_by_id(*id).is_some_and(|ticks| is_new || ticks.is_changed(last_run, now))
        };
        let changed: Vec<_> = look.ids.iter().copied().filter(is_changed).collect();
        let lost: Vec<_> =
            look.ids.iter().copied().filter(|&id| own.contains_id(id) && !original.contains_id(id)).collect();
        let class = original.get::<VisibilityClass>().filter(|_| is_new).cloned();
        if !lost.is_empty() {
            world.entity_mut(copy).remove_by_ids(&lost);
        }
        if !changed.is_empty() {
            let mut cloner = EntityCloner::build_opt_in(world);
            cloner.without_required_components(|cloner| _ = cloner.allow_by_ids(changed)).clone_entity(source, copy);
        }
        if let Some(class) = class {
            world.entity_mut(copy).insert(class);
        }
    }
}

/// Makes Bevy measure a layer's sprite again when its image has changed. Bevy would keep the bounds of the old image.
pub(crate) fn remeasure_sprites(
    mut sprites: ParamSet<(Query<Entity, AssetChanged<Sprite>>, Query<&mut Sprite>)>,
    placements: Res<Placements>,
) {
    let stale: Vec<_> = sprites.p0().iter().filter(|&entity| placements.moves.shown(entity).is_some()).collect();
    let mut sprites = sprites.p1();
    let mut stale = sprites.iter_many_mut(stale);
    while let Some(mut sprite) = stale.fetch_next() {
        sprite.set_changed();
    }
}
