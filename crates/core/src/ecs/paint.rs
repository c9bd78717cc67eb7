//! Passes a world's sprites, tile maps, floors, particles and lights to the painter of one camera.

use glam::DVec2;
use hecs::{Entity, Or, PreparedView, With, World};

use super::{
    lookup::with_view,
    parent::{Ancestor, Hierarchy, ancestry},
    poses::Poses,
    still::{Indexed, Stills},
};
use crate::{
    ecs::{FillsView, Parent},
    extract::{Painter, SpriteRef},
    math::{Rect, prefetch_after},
    parallax::Drift,
    scene::{
        Animation, Depth, Emitter, Flash, Floor, Light, Mosaic, Occluder, ReadTransform, Sprite, TileMap, Transform,
        Weather,
    },
    stage::Stage,
};

/// The rarer components of a sprite. A sprite with none of them is *plain*.
type AnyExtra<'a> = Or<&'a Mosaic, Or<&'a Drift, Or<&'a Parent, &'a Depth>>>;
/// Marks the sprites that the loops over moving sprites leave to others.
type Elsewhere<'a> = Or<&'a Indexed, &'a FillsView>;
type Plain<'a, T> = (Entity, &'a T, &'a Sprite, Option<&'a Animation>, Option<&'a Flash>);
type Placing<'a> = (Option<&'a Drift>, Option<&'a Parent>, Option<&'a Depth>);
type Extras<'a> = (Option<&'a Animation>, Option<&'a Mosaic>, Option<&'a Flash>, Placing<'a>);
type WithExtras<'a, T> = (Entity, &'a T, &'a Sprite, Extras<'a>);
type AncestorQuery<T> = (&'static T, Option<&'static Sprite>, Placing<'static>);
type StillQuery<T> = With<
    (&'static T, &'static Sprite, Option<&'static Animation>, Option<&'static Mosaic>, Option<&'static Flash>),
    &'static Indexed,
>;

/// What painting a moving sprite needs besides the sprite's own components.
struct Surroundings<'a, T: ReadTransform> {
    stage: &'a Stage,
    camera: Entity,
    poses: &'a Poses,
    hierarchy: Hierarchy<'a>,
    ancestors: &'a PreparedView<'a, AncestorQuery<T>>,
}

/// For each slot of a layer, the part that is in view if the layer's sprites have mirror images.
#[derive(Default)]
struct MirroredLayers(Vec<Option<Rect>>);

/// A batch of sprites from one hecs archetype, for one thread to paint.
#[cfg(feature = "threads")]
enum Part<P, E> {
    Plain(P),
    WithExtras(E),
}

pub(super) fn paint_world<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, stage: &Stage, camera: Entity) {
    let no_poses = Poses::default();
    let poses = stage.system_state.get().unwrap_or(&no_poses);
    let hierarchy = Hierarchy { world, stage: Some(stage), camera: Some(camera) };
    painter.mirrors_each_sprite = false;
    with_view::<AncestorQuery<T>>(world, |ancestors| {
        let around = Surroundings { stage, camera, poses, hierarchy, ancestors };
        paint_moving(painter, world, &around);
        for (entity, map) in &mut world.query::<(Entity, &TileMap)>() {
            if let Some(pose) = hierarchy.pose::<T>(entity) {
                painter.tiles(entity, &pose, map);
            }
        }
        if painter.has_water() {
            paint_reflections(painter, world, &around);
        }
        paint_lights(painter, world, &around);
    });
    paint_stills::<T>(painter, world, stage);
    paint_space(painter, world);
}

/// Paints the sprites that are not still. With the `threads` feature, a large number of them is painted in parallel.
fn paint_moving<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, around: &Surroundings<'_, T>) {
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

/// Calls `add` with a sprite and all that the sprite has, unless an ancestor of the sprite is missing.
#[inline(never)]
fn with_extras<T: ReadTransform>(
    around: &Surroundings<'_, T>,
    parts: WithExtras<'_, T>,
    add: impl FnOnce(SpriteRef<'_>),
) {
    let Surroundings { stage, camera, poses, hierarchy, ancestors } = *around;
    let (entity, transform, sprite, (animation, mosaic, flash, (drift, parent, depth))) = parts;
    let item = SpriteRef::new(entity, &poses.pose(entity, transform), sprite);
    let item = item.with_animation(animation).with_mosaic(mosaic).with_flash(flash);
    let Some(&parent) = parent else {
        let item = item.with_depth(depth.map(|&depth| poses.depth(entity, depth)).as_ref());
        return add(item.with_drift(drift, drift.and_then(|_| stage.drift_state(camera, entity))));
    };
    let look_up = |entity: Entity| {
        let (transform, sprite, (drift, parent, depth)) = ancestors.get(entity)?;
        let pose = poses.pose(entity, transform);
        let depth = depth.map(|&depth| poses.depth(entity, depth));
        Some(Ancestor { pose, sprite: sprite.copied(), drift: drift.copied(), parent: parent.copied(), depth })
    };
    if let Some(inherited) = hierarchy.parent_pose_among(parent, sprite.layer, &look_up) {
        add(item.with_parent(&inherited));
    }
}

/// Paints the mirror images of the sprites that are not still, for water that is seen from above.
#[inline(never)]
fn paint_reflections<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, around: &Surroundings<'_, T>) {
    /// Sprites are culled before they are interpolated, so the view grows by this share of its size on each side.
    const SLACK: f64 = 0.125;
    around.stage.scratch.with(|MirroredLayers(windows)| {
        windows.clear();
        for (layer, window) in painter.mirrored_layers() {
            windows.resize(layer.index(), None);
            windows.push(Some(window.grown(DVec2::from(window.size()) * SLACK)));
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
    let size = (sprite.size[0] * scale[0]).abs() + (sprite.size[1] * scale[1]).abs();
    let reach = size * f64::from(2.0 + 2.0 * (sprite.anchor[0].abs() + sprite.anchor[1].abs()));
    (window.min[0] - x).max(x - window.max[0]).max(window.min[1] - y).max(y - window.max[1]) < reach
}

/// Paints the lights, and then the occluders that cast their shadows.
fn paint_lights<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, around: &Surroundings<'_, T>) {
    for (entity, light, transform) in
        &mut world.query::<(Entity, &Light, Option<&T>)>().without::<Or<&Parent, &Depth>>()
    {
        painter.light(&transform.map_or(Transform::default(), |own| around.poses.pose(entity, own)), light);
    }
    for (entity, light) in &mut world.query::<(Entity, &Light)>().with::<Or<&Parent, &Depth>>() {
        let root = ancestry(world, entity).last().unwrap_or(entity);
        let depth = world.get::<&Depth>(root).ok().map(|depth| around.poses.depth(root, *depth).0);
        let pose =
            if world.satisfies::<&T>(entity) { around.hierarchy.pose::<T>(entity) } else { Some(Transform::default()) };
        pose.into_iter().for_each(|pose| painter.light(&pose, &Light { depth: depth.or(light.depth), ..*light }));
    }
    if painter.has_shadows() {
        let no_sprite = Sprite::slot([0.0; 2]);
        for (entity, transform, sprite, extras, occluder) in
            &mut world.query::<(Entity, &T, Option<&Sprite>, Extras<'_>, &Occluder)>()
        {
            with_extras(around, (entity, transform, sprite.unwrap_or(&no_sprite), extras), |item| {
                painter.occluder(item, occluder)
            });
        }
    }
}

/// Paints the sprites that fill the view, the floors, the weather and the emitters.
fn paint_space(painter: &mut Painter<'_>, world: &World) {
    world
        .query::<(Entity, &Sprite)>()
        .with::<&FillsView>()
        .iter()
        .for_each(|(entity, sprite)| painter.fill(entity, sprite));
    world.query::<&Floor>().iter().for_each(|floor| painter.floor(floor));
    world.query::<&Weather>().iter().for_each(|weather| painter.weather(weather));
    world.query::<&Emitter>().iter().for_each(|emitter| painter.emitter(emitter));
}

fn paint_stills<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, stage: &Stage) {
    let Some(Stills { index, .. }) = stage.system_state.get() else { return };
    // Despawning a still sprite changes these counts, which invalidates the painter's cache, so the sprite disappears
    // at once.
    let alive = || world.query::<(&T, &Sprite, &Indexed)>();
    let counts = [alive().iter().len(), alive().without::<Or<&Animation, Or<&Mosaic, &Flash>>>().iter().len()];
    if counts[0] == 0 {
        return;
    }
    with_view::<StillQuery<T>>(world, |indexed| {
        painter.stills_as_of(index, counts, |key| {
            let (transform, sprite, animation, mosaic, flash) = indexed.get(key.entity()?)?;
            Some(SpriteRef::new(key, transform, sprite).with_animation(animation).with_mosaic(mosaic).with_flash(flash))
        });
    });
}
