//! Paints the sprites that are not still, one hecs archetype at a time.

use hecs::{Or, World};

use super::parts::{AnyExtra, Elsewhere, Plain, Surroundings, WithExtras, with_extras};
use crate::{
    ecs::poses::Poses,
    extract::{Painter, SpriteRef},
    math::prefetch_after,
    scene::{ReadTransform, Sprite, Transform},
};

/// A batch of sprites from one hecs archetype, for one thread to paint.
#[cfg(feature = "threads")]
enum Part<P, E> {
    Plain(P),
    WithExtras(E),
}

/// Paints the sprites that are not still. With the `threads` feature, a large number of them is painted in parallel.
pub(super) fn paint_moving<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, around: &Surroundings<'_, T>) {
    let mut plain = world.query::<Plain<'_, T>>().without::<Or<Elsewhere<'_>, AnyExtra<'_>>>();
    let mut others = world.query::<WithExtras<'_, T>>().with::<AnyExtra<'_>>().without::<Elsewhere<'_>>();
    #[cfg(feature = "threads")]
    if let Some(size) = crate::extract::job_size(plain.iter().len() + others.iter().len()) {
        let count = plain.iter_batched(size).count() + others.iter_batched(size).count();
        let parts = plain.iter_batched(size).map(Part::Plain).chain(others.iter_batched(size).map(Part::WithExtras));
        let paint = |painter: &mut Painter<'_>, part| match part {
            Part::Plain(sprites) => paint_plain(painter, around.poses, sprites),
            Part::WithExtras(sprites) => paint_with_extras(painter, around, sprites),
        };
        if painter.paint_in_parallel(count, parts, paint) {
            return;
        }
    }
    // Looping over one archetype at a time is quicker than hecs's iterator over all of them.
    let mut ahead = world.query::<&Sprite>().with::<&T>().without::<Or<Elsewhere<'_>, AnyExtra<'_>>>();
    for (sprites, same) in plain.iter_batched(u32::MAX / 2).zip(ahead.iter_batched(u32::MAX / 2)) {
        if shows_any(painter, same) {
            paint_plain(painter, around.poses, sprites);
        }
    }
    let mut ahead = world.query::<&Sprite>().with::<(&T, AnyExtra<'_>)>().without::<Elsewhere<'_>>();
    for (sprites, same) in others.iter_batched(u32::MAX / 2).zip(ahead.iter_batched(u32::MAX / 2)) {
        if shows_any(painter, same) {
            paint_with_extras(painter, around, sprites);
        }
    }
}

/// Whether the camera shows the layer of any of some sprites. This loop is much quicker than those that paint, which
/// helps a minimap that leaves out a crowd.
fn shows_any<'q>(painter: &mut Painter<'_>, mut sprites: impl Iterator<Item = &'q Sprite>) -> bool {
    let queues = painter.queues();
    let mut last = None;
    sprites.any(|sprite| {
        prefetch_after(sprite);
        last.replace(sprite.layer) != Some(sprite.layer) && !queues.hides(sprite.layer)
    })
}

/// Paints a batch of plain sprites from one hecs archetype, so all have the same components. Each common case has its
/// own monomorphised loop, from which the compiler removes the unused work.
fn paint_plain<'q, T: ReadTransform>(
    painter: &mut Painter<'_>,
    poses: &Poses,
    mut sprites: impl Iterator<Item = Plain<'q, T>>,
) {
    let Some(first @ (.., animation, flash)) = sprites.next() else { return };
    add_plain(painter, poses, first);
    match (animation.is_some(), !poses.is_empty(), flash.is_some()) {
        (false, false, false) => paint_sprites::<T, false, false, false>(painter, poses, sprites),
        (false, true, false) => paint_sprites::<T, false, true, false>(painter, poses, sprites),
        (true, false, false) => paint_sprites::<T, true, false, false>(painter, poses, sprites),
        (true, true, false) => paint_sprites::<T, true, true, false>(painter, poses, sprites),
        (_, _, true) => paint_sprites::<T, true, true, true>(painter, poses, sprites),
    }
}

#[inline(never)]
fn paint_sprites<'q, T: ReadTransform, const ANIMATED: bool, const INTERPOLATED: bool, const FLASHING: bool>(
    painter: &mut Painter<'_>,
    poses: &Poses,
    mut sprites: impl Iterator<Item = Plain<'q, T>>,
) {
    loop {
        let mut queues = painter.queues();
        let refused = loop {
            let Some(parts @ (entity, transform, sprite, animation, flash)) = sprites.next() else { return };
            let animation = if ANIMATED { animation.inspect(|&animation| prefetch_after(animation)) } else { None };
            prefetch_after(sprite);
            let pose = if INTERPOLATED { poses.pose(entity, transform) } else { Transform::read(transform) };
            let item = SpriteRef::new(entity, &pose, sprite).with_animation(animation);
            if !queues.add(&item.with_flash(flash.filter(|_| FLASHING))) {
                break parts;
            }
        };
        add_plain(painter, poses, refused);
    }
}

#[inline(never)]
fn add_plain<T: ReadTransform>(painter: &mut Painter<'_>, poses: &Poses, parts: Plain<'_, T>) {
    let (entity, transform, sprite, animation, flash) = parts;
    painter.add(
        SpriteRef::new(entity, &poses.pose(entity, transform), sprite).with_animation(animation).with_flash(flash),
    );
}

/// Paints a batch of sprites from one hecs archetype that has a mosaic, a drift, a parent or a depth.
#[inline(never)]
fn paint_with_extras<'q, T: ReadTransform>(
    painter: &mut Painter<'_>,
    around: &Surroundings<'_, T>,
    mut sprites: impl Iterator<Item = WithExtras<'q, T>>,
) {
    let Surroundings { poses, ancestors, .. } = *around;
    loop {
        let mut queues = painter.queues();
        // This loop handles the commonest case: the child of a root sprite that does not drift.
        let refused = loop {
            let Some(parts) = sprites.next() else { return };
            let (entity, transform, sprite, (animation, None, flash, (_, Some(parent), _))) = parts else {
                break parts;
            };
            let Some((root_transform, Some(root), (None, None, None))) = ancestors.get(parent.entity) else {
                break parts;
            };
            prefetch_after(sprite);
            let root = SpriteRef::new(parent.entity, &poses.pose(parent.entity, root_transform), root);
            let item = SpriteRef::new(entity, &poses.pose(entity, transform), sprite).with_animation(animation);
            if !queues.add(&item.with_flash(flash).with_parent(&parent.pass_on(root.as_parent()))) {
                break parts;
            }
        };
        with_extras(around, refused, |item| painter.add(item));
    }
}
