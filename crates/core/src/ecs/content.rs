use hecs::{Entity, World};

use crate::{
    ecs::world_transform,
    frame::LayerId,
    math::Rect,
    scene::{ReadTransform, Sprite, TileMap},
    stage::Stage,
};

/// Measures a layer's sprites and tiles, scale included, and makes the layer repeat edge to edge on each axis that is
/// true in `axes`.
///
/// Returns the content's bounding box. If the layer is empty, returns `None` and changes nothing. The content is
/// measured only once, since a changing period would make distant copies jump. The call visits every sprite in the
/// world.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let fence = stage.layers.add(Layer::new("fence")).unwrap();
/// world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [64.0, 20.0]).with_layer(fence)));
/// repeat_content::<Transform>(&world, &mut stage, fence, [true, false]);
/// assert_eq!(stage.layers[fence].repeat.period, [64.0, 0.0]);
/// ```
pub fn repeat_content<T: ReadTransform>(
    world: &World,
    stage: &mut Stage,
    layer: LayerId,
    axes: [bool; 2],
) -> Option<Rect> {
    let y_up = stage.layers.get(layer)?.screen_anchor.is_none() && stage.y_up;
    let mut maps = world.query::<(Entity, &TileMap)>();
    let tiles = (maps.iter().filter(|(_, map)| map.layer == layer))
        .filter_map(|(entity, map)| map.bounds(&world_transform::<T>(world, entity)?, y_up));
    let content = (world.query::<(Entity, &Sprite)>().iter())
        .filter(|(_, sprite)| sprite.layer == layer)
        .filter_map(|(entity, sprite)| Some(sprite.bounds(&world_transform::<T>(world, entity)?, y_up)))
        .chain(tiles)
        .filter(|bounds| bounds.size().iter().all(|side| side.is_finite()))
        .reduce(|all, bounds| all.union(&bounds))?;
    stage.layers[layer].repeat.fit_to(content, axes);
    Some(content)
}
