use multiplane_core::{
    Camera, Color, LayerId, Mosaic, ReadTransform, Shot, Sprite, Stage, Still, View,
    hecs::{Entity, Satisfies, World},
    systems,
};

use crate::{Label, LabelState, Typesetter};

pub(super) fn update<T: ReadTransform>(typesetter: &mut Typesetter, world: &mut World, stage: &mut Stage) {
    let mut touched = clear_removed_labels(world, stage);
    add_missing_components(world);

    let cameras = world.query_mut::<&Camera>().without::<&Shot>().into_iter().filter(|camera| camera.enabled);
    let mut views = std::mem::take(&mut typesetter.views);
    views.clear();
    views.extend(cameras.map(|camera| stage.view(camera)));
    // Neighbouring labels are mostly on one layer, so the last layer's scale is kept.
    let mut last: Option<(LayerId, f64)> = None;
    for (entity, transform, label, sprite, mosaic, state, is_still) in
        world.query_mut::<(Entity, &T, &Label, &mut Sprite, &mut Mosaic, &mut LabelState, Satisfies<&Still>)>()
    {
        last.take_if(|(layer, _)| *layer != sprite.layer);
        let (_, pixels_per_unit) =
            *last.get_or_insert_with(|| (sprite.layer, largest_scale(&views, stage, sprite.layer)));
        if typesetter.update_label(label, transform, sprite, state, pixels_per_unit, stage)
            && let Some(fresh) = state.mosaic()
        {
            mosaic.clone_from(fresh);
            if is_still {
                stage.touch(entity);
                touched = true;
            }
        }
    }
    typesetter.views = views;
    if touched {
        systems::index_still::<T>(world, stage);
    }
}

/// The most screen pixels that any camera gives one of a layer's units.
fn largest_scale(views: &[View], stage: &Stage, layer: LayerId) -> f64 {
    let scales = stage
        .layers
        .get(layer)
        .into_iter()
        .flat_map(|layer| views.iter().map(|view| view.layer(layer).pixels_per_unit()));
    scales.reduce(f64::max).unwrap_or(1.0)
}

fn add_missing_components(world: &mut World) {
    let blank = Sprite::solid(Color::WHITE, [0.0; 2]);
    let labels = world.query_mut::<(Entity, Option<&Sprite>)>().with::<&Label>();
    let incomplete = labels.without::<(&Sprite, &Mosaic, &LabelState)>().into_iter();
    let incomplete: Vec<_> = incomplete.map(|(entity, sprite)| (entity, sprite.copied().unwrap_or(blank))).collect();
    for (entity, sprite) in incomplete {
        let _ = world.insert(entity, (sprite, Mosaic::new([0.0; 2], []), LabelState::default()));
    }
}

/// Takes the text off entities whose [`Label`] the host has removed. Returns whether there were any.
fn clear_removed_labels(world: &mut World, stage: &mut Stage) -> bool {
    let mut removed = Vec::new();
    for (entity, state, sprite) in world.query_mut::<(Entity, &LabelState, Option<&mut Sprite>)>().without::<&Label>() {
        // A sprite that kept the size of the text would show as a block of its tint.
        if let Some(sprite) = sprite
            && state.mosaic().is_some_and(|mosaic| mosaic.size() == sprite.size)
        {
            sprite.size = [0.0; 2];
        }
        removed.push(entity);
    }
    for &entity in &removed {
        let _ = world.remove_one::<LabelState>(entity);
        let _ = world.remove_one::<Mosaic>(entity);
        stage.touch(entity);
    }
    !removed.is_empty()
}
