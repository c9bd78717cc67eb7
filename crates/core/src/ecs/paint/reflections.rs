//! Paints the mirror images of moving sprites.

use hecs::{Or, World};

use super::parts::{AnyExtra, Elsewhere, Plain, Surroundings, WithExtras, with_extras};
use crate::{
    extract::{Painter, SpriteRef},
    math::{Rect, prefetch_after},
    scene::{ReadTransform, Sprite, Transform},
};

/// For each slot of a layer, the part in which mirror images can be seen, if the layer's sprites have any.
#[derive(Default)]
struct MirroredLayers(Vec<Option<Rect>>);

/// Paints the mirror images of the sprites that are not still, for water that is seen from above.
#[inline(never)]
pub(super) fn paint_reflections<T: ReadTransform>(
    painter: &mut Painter<'_>,
    world: &World,
    around: &Surroundings<'_, T>,
) {
    around.stage.scratch.with(|MirroredLayers(windows)| {
        windows.clear();
        for (layer, window) in painter.mirrored_layers() {
            windows.resize(layer.index(), None);
            windows.push(Some(window));
        }
        if windows.is_empty() {
            return;
        }
        let window_of = |sprite: &Sprite| windows.get(sprite.layer.index())?.as_ref();
        for sprites in
            world.query::<Plain<'_, T>>().without::<Or<Elsewhere<'_>, AnyExtra<'_>>>().iter_batched(u32::MAX / 2)
        {
            for (entity, transform, sprite, animation, flash) in sprites {
                prefetch_after(sprite);
                if window_of(sprite).is_some_and(|window| may_mirror_into(window, &Transform::read(transform), sprite))
                {
                    let item = SpriteRef::new(entity, &around.poses.pose(entity, transform), sprite);
                    painter.reflect(item.with_animation(animation).with_flash(flash));
                }
            }
        }
        let mut others = world.query::<WithExtras<'_, T>>().with::<AnyExtra<'_>>().without::<Elsewhere<'_>>();
        for sprites in others.iter_batched(u32::MAX / 2) {
            for parts in sprites {
                prefetch_after(parts.2);
                if window_of(parts.2).is_some() {
                    with_extras(around, parts, |item| painter.reflect(item));
                }
            }
        }
    });
}

/// A quick and generous test of whether a plain sprite's mirror image can touch a rectangle.
#[inline(always)]
fn may_mirror_into(window: &Rect, Transform { position: [x, y], scale, .. }: &Transform, sprite: &Sprite) -> bool {
    let from_anchor =
        |axis: usize| (sprite.size[axis] * scale[axis]).abs() * f64::from(0.5 + (sprite.anchor[axis] - 0.5).abs());
    // At any rotation the sprite is within this radius of its position, and so are the feet that it is mirrored about.
    let radius = from_anchor(0) + from_anchor(1);
    (window.min[0] - x).max(x - window.max[0]) < radius && (window.min[1] - y).max(y - window.max[1]) < 3.0 * radius
}
