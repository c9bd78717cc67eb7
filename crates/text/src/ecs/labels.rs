use multiplane_core::{
    Camera, Color, LayerId, Mosaic, Parent, PicksParent, ReadTransform, Shot, Sprite, Stage, Still, TileMap, View,
    frame::Viewport,
    hecs::{Entity, Satisfies, World},
    seen_at,
    systems::{self, ancestry},
    world_transform,
};

use crate::{Label, LabelState, Typesetter};

/// Marks a label that inherits its parent's layer, and holds the layer that was last inherited. If the sprite's layer
/// differs from this one, the host has chosen a layer, and inheritance stops.
struct InheritedLayer(LayerId);

pub(super) fn update<T: ReadTransform>(typesetter: &mut Typesetter, world: &mut World, stage: &mut Stage) {
    let mut touched = clear_removed_labels(world, stage);
    add_missing_components(world, stage);
    touched |= inherit_layers(world, stage);

    let cameras = world.query_mut::<&Camera>().without::<&Shot>().into_iter().filter(|camera| camera.enabled);
    let mut views = std::mem::take(&mut typesetter.views);
    views.clear();
    views.extend(cameras.map(|camera| stage.view(camera)));
    // Consecutive labels are mostly on the same layer, so the last layer's scale is cached.
    let mut last: Option<(LayerId, f64)> = None;
    let mut to_shape = Vec::new();
    for (entity, transform, label, sprite, mosaic, state, is_still) in
        world.query_mut::<(Entity, &T, &Label, &mut Sprite, &mut Mosaic, &mut LabelState, Satisfies<&Still>)>()
    {
        last.take_if(|(layer, _)| *layer != sprite.layer);
        let (_, pixels_per_unit) =
            *last.get_or_insert_with(|| (sprite.layer, largest_scale(&views, stage, sprite.layer)));
        let Some(scale) = typesetter.scale_to_typeset_at(label, transform, sprite, state, pixels_per_unit, stage)
        else {
            continue;
        };
        match typesetter.cache.texts.get(label.text(), label.style(), scale).filter(|_| !is_still) {
            Some(known) => {
                mosaic.clone_from(known);
                typesetter.show(label, known.clone(), scale, sprite, state);
            }
            None => to_shape.push((entity, scale, is_still || sprite.size == [0.0; 2])),
        }
    }
    if !to_shape.is_empty() {
        let cameras: Vec<Entity> =
            world.query_mut::<Entity>().with::<&Camera>().without::<&Shot>().into_iter().collect();
        let can_wait = |label: Entity| {
            !cameras.is_empty()
                && cameras.iter().all(|&camera| is_far_from::<T>(world, stage, camera, label) == Some(true))
        };
        to_shape.retain(|&(entity, _, is_needed)| is_needed || !can_wait(entity));
    }
    for (entity, scale, _) in to_shape {
        let parts =
            world.query_one_mut::<(&Label, &mut Sprite, &mut Mosaic, &mut LabelState, Satisfies<&Still>)>(entity);
        let Ok((label, sprite, mosaic, state, is_still)) = parts else { continue };
        typesetter.typeset_label(label, scale, sprite, state, stage);
        state.mosaic().into_iter().for_each(|fresh| mosaic.clone_from(fresh));
        if is_still {
            stage.touch(entity);
            touched = true;
        }
    }
    typesetter.views = views;
    if touched {
        systems::index_still::<T>(world, stage);
    }
}

/// Whether a label in the world is so far outside a camera's view that neither its old text nor its new text can show.
fn is_far_from<T: ReadTransform>(world: &World, stage: &Stage, camera: Entity, entity: Entity) -> Option<bool> {
    /// No character is wider or higher than this many ems for each of its bytes.
    const EMS_PER_BYTE: f64 = 4.0;
    let (label, sprite) = (world.get::<&Label>(entity).ok()?, world.get::<&Sprite>(entity).ok()?);
    let layer = stage.layers.get(sprite.layer).filter(|layer| layer.screen_anchor.is_none())?;
    let view = stage.view(&*world.get::<&Camera>(camera).ok()?);
    let style = label.style().clamped();
    let ems = label.text().len() as f64 * EMS_PER_BYTE.max(style.line_height);
    let margins = style.line_height + 2.0 * (style.outline + style.padding[0] + style.padding[1]);
    let longest = (ems + margins) * style.size + sprite.size[0] + sprite.size[1];
    let [across, down] = world_transform::<T>(world, entity)?.scale.map(f64::abs);
    let anchor = sprite.anchor.map(|fraction| f64::from(fraction - 0.5).abs());
    let reach = longest * (1.0 + anchor[0] + anchor[1]) * across.max(down) * view.layer(layer).pixels_per_unit();
    let pixel = view.world_to_screen(seen_at::<T>(world, stage, camera, entity)?);
    let Viewport { origin, size } = view.viewport();
    let is_beyond = |axis: usize| {
        let half = f64::from(size[axis]) / 2.0;
        (pixel[axis] - f64::from(origin[axis]) - half).abs() > half + reach
    };
    Some(is_beyond(0) || is_beyond(1))
}

/// Returns the largest scale at which any camera shows a layer, in screen pixels per unit.
fn largest_scale(views: &[View], stage: &Stage, layer: LayerId) -> f64 {
    let Some(layer) = stage.layers.get(layer) else { return 1.0 };
    let scales = views.iter().map(|view| view.layer(layer).pixels_per_unit());
    scales.reduce(f64::max).unwrap_or(1.0)
}

fn add_missing_components(world: &mut World, stage: &Stage) {
    let blank = Sprite::solid(Color::WHITE, [0.0; 2]);
    let labels = world.query_mut::<(Entity, &Label, Option<&Sprite>)>();
    let incomplete = labels.without::<(&Sprite, &Mosaic, &LabelState)>().into_iter();
    let incomplete: Vec<_> = incomplete
        .map(|(entity, label, given)| {
            (entity, given.copied(), label.placing(*given.unwrap_or(&blank)), label.has_layer())
        })
        .collect();
    for (entity, given, sprite, has_layer) in incomplete {
        // A host may add a sprite only to set an anchor or a tint, leaving the default layer. Under a parent that is
        // fixed to the screen, that layer cannot be intended, so the label inherits its parent's layer.
        let is_under_hud = || {
            let layer = layer_above(world, entity).and_then(|layer| stage.layers.get(layer));
            layer.is_some_and(|layer| layer.screen_anchor.is_some())
        };
        let inherits = !has_layer && given.is_none_or(|sprite| sprite.layer == blank.layer && is_under_hud());
        let parts = (sprite, Mosaic::new([0.0; 2], []), LabelState::default(), PicksParent);
        let _ = world.insert(entity, parts);
        if inherits {
            let _ = world.insert_one(entity, InheritedLayer(blank.layer));
        }
    }
}

/// Returns the layer of the nearest ancestor whose sprite or tile map has a layer that is not inherited.
fn layer_above(world: &World, entity: Entity) -> Option<LayerId> {
    ancestry(world, entity).skip(1).find_map(|ancestor| {
        let mut parts = world.query_one::<(Option<&Sprite>, Option<&TileMap>, Option<&InheritedLayer>)>(ancestor);
        let (sprite, map, inherited) = parts.get().ok()?;
        let layer = sprite.map(|sprite| sprite.layer).or(map.map(|map| map.layer))?;
        inherited.is_none_or(|inherited| inherited.0 != layer).then_some(layer)
    })
}

/// Keeps child labels on their parents' layers. Returns whether any label changed layer.
fn inherit_layers(world: &mut World, stage: &mut Stage) -> bool {
    let mut children = world.query::<(Entity, &Sprite, &InheritedLayer)>().with::<&Parent>();
    let following = children.iter().filter(|(_, sprite, inherited)| sprite.layer == inherited.0);
    let moves: Vec<_> = following
        .filter_map(|(entity, sprite, _)| Some((entity, layer_above(world, entity).filter(|&to| to != sprite.layer)?)))
        .collect();
    drop(children);
    for &(entity, layer) in &moves {
        if let Ok((sprite, inherited)) = world.query_one_mut::<(&mut Sprite, &mut InheritedLayer)>(entity) {
            sprite.layer = layer;
            inherited.0 = layer;
            stage.touch(entity);
        }
    }
    !moves.is_empty()
}

/// Removes the typeset text from entities whose [`Label`] the host has removed. Returns whether there were any such
/// entities.
fn clear_removed_labels(world: &mut World, stage: &mut Stage) -> bool {
    let mut removed = Vec::new();
    for (entity, state, sprite) in world.query_mut::<(Entity, &LabelState, Option<&mut Sprite>)>().without::<&Label>() {
        // The sprite's size is reset, or the sprite would show as a solid rectangle where the text was.
        if let Some(sprite) = sprite
            && state.mosaic().is_some_and(|mosaic| mosaic.size() == sprite.size)
        {
            sprite.size = [0.0; 2];
        }
        removed.push(entity);
    }
    for &entity in &removed {
        let _ = world.remove_one::<LabelState>(entity);
        let _ = world.remove_one::<PicksParent>(entity);
        let _ = world.remove_one::<Mosaic>(entity);
        let _ = world.remove_one::<InheritedLayer>(entity);
        stage.touch(entity);
    }
    !removed.is_empty()
}
