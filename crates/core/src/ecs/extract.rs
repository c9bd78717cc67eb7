use std::{any::Any, cell::Cell};

use hecs::{Entity, Or, PreparedQuery, With, World};

use super::{
    comments::paint_comments,
    parent::Hierarchy,
    poses::Poses,
    still::{Indexed, Stills},
};
use crate::{
    camera::{Camera, Shot},
    ecs::{Parent, debug_shapes},
    extract::{Painter, SpriteRef},
    frame::Frame,
    gizmo::DebugShape,
    math::prefetch_after,
    parallax::Drift,
    scene::{Animation, Flash, Mosaic, ReadTransform, Sprite, TileMap, Transform},
    stage::Stage,
};

/// Buffers that `extract` reuses from frame to frame. The stage stores the buffers.
#[derive(Default)]
struct Scratch {
    cameras: Vec<(i32, Entity)>,
    shapes: Vec<DebugShape>,
}

/// Fills `frame` with what every enabled camera sees, then the comments and transitions. Call this system after
/// [`present`](crate::present).
///
/// The system visits each moving sprite once per camera, but only those [`Still`](crate::Still) sprites that are near a
/// view.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let mut frame = Frame::default();
/// world.spawn((Camera::default(),));
/// world.spawn_batch([0.0, 9000.0].map(|x| (Transform::at([x, 0.0]), Sprite::solid(Color::WHITE, [8.0, 8.0]))));
/// extract::<Transform>(&world, &stage, &mut frame);
/// assert_eq!(frame.quad_count(), 1);
/// ```
pub fn extract<T: ReadTransform>(world: &World, stage: &Stage, frame: &mut Frame) {
    frame.begin(stage);
    stage.scratch.with(|Scratch { cameras, shapes }| {
        cameras_in_order(world, cameras);
        for &(_, entity) in cameras.iter() {
            let Ok(camera) = world.get::<&Camera>(entity) else { continue };
            frame.paint(stage, &camera, |painter| {
                paint_world::<T>(painter, world, stage, entity);
                if stage.debug_overlay {
                    debug_shapes::<T>(world, stage, entity, shapes);
                    painter.debug_shapes(shapes);
                }
            });
        }
    });
    paint_comments(world, stage, frame);
    frame.paint_transitions(stage);
}

/// Returns the world position at which a camera sees the centre of an entity's sprite, with interpolation, parallax and
/// drift applied. On a repeating layer, the nearest copy is used. An entity with no sprite counts as a point on the
/// `actor` layer.
///
/// Returns `None` if `camera` has no [`Camera`] or `entity` has no `T`.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let far = stage.layers.add(Layer::new("far").with_parallax([0.5, 1.0])).unwrap();
/// let hill = world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [8.0, 8.0]).with_layer(far)));
/// let camera = world.spawn((Camera::at([800.0, 0.0]),));
/// assert_eq!(seen_at::<Transform>(&world, &stage, camera, hill), Some([400.0, 0.0]));
/// ```
pub fn seen_at<T: ReadTransform>(world: &World, stage: &Stage, camera: Entity, entity: Entity) -> Option<[f64; 2]> {
    let pose = stage.pose(entity, &*world.get::<&T>(entity).ok()?);
    let sprite = world.get::<&Sprite>(entity).map_or(Sprite::slot([0.0; 2]), |sprite| *sprite);
    let drift = world.get::<&Drift>(entity).ok();
    let state = stage.drift_state(camera, entity);
    let hierarchy = Hierarchy { world, stage: Some(stage), camera: Some(camera) };
    let parent = match world.get::<&Parent>(entity) {
        Ok(parent) => Some(hierarchy.parent_pose::<T>(*parent, sprite.layer)?),
        Err(_) => None,
    };
    let item = SpriteRef::new(entity, &pose, &sprite).with_drift(drift.as_deref(), state).with_parent(parent.as_ref());
    item.seen_at(stage, &*world.get::<&Camera>(camera).ok()?)
}

/// Fills `cameras` with the order and entity of each camera that draws, back to front. A director's shots do not draw.
pub(super) fn cameras_in_order(world: &World, cameras: &mut Vec<(i32, Entity)>) {
    let mut drawing = world.query::<(Entity, &Camera)>().without::<&Shot>();
    cameras.clear();
    cameras.extend(drawing.iter().map(|(entity, camera)| (camera.order, entity)));
    cameras.sort_unstable_by_key(|&(order, entity)| (order, entity.id()));
}

/// The rarer components that keep a sprite off the fast drawing path.
type Extras<'a> = Or<&'a Mosaic, Or<&'a Flash, Or<&'a Drift, &'a Parent>>>;
type EachExtra<'a> =
    (Option<&'a Animation>, Option<&'a Mosaic>, Option<&'a Flash>, Option<&'a Drift>, Option<&'a Parent>);

pub(super) fn paint_world<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, stage: &Stage, camera: Entity) {
    let no_poses = Poses::default();
    let poses = stage.system_state.get().unwrap_or(&no_poses);
    let hierarchy = Hierarchy { world, stage: Some(stage), camera: Some(camera) };
    paint_crowd::<T>(painter, world, poses);

    let mut others = world.query::<(Entity, &T, &Sprite, EachExtra<'_>)>().with::<Extras<'_>>().without::<&Indexed>();
    for (entity, transform, sprite, (animation, mosaic, flash, drift, parent)) in &mut others {
        let item = SpriteRef::new(entity, &poses.pose(entity, transform), sprite);
        let item = item.with_animation(animation).with_mosaic(mosaic).with_flash(flash);
        match parent {
            None => painter.add(item.with_drift(drift, drift.and_then(|_| stage.drift_state(camera, entity)))),
            Some(&parent) => {
                if let Some(parent) = hierarchy.parent_pose::<T>(parent, sprite.layer) {
                    painter.add(item.with_parent(&parent));
                }
            }
        }
    }
    for (entity, map) in &mut world.query::<(Entity, &TileMap)>() {
        if let Some(pose) = hierarchy.pose::<T>(entity) {
            painter.tiles(entity, &pose, map);
        }
    }
    paint_stills::<T>(painter, world, stage);
}

/// Paints the moving sprites that have no mosaic, flash, drift or parent. With the `threads` feature, a large number of
/// them is painted in parallel.
fn paint_crowd<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, poses: &Poses) {
    let mut crowd = world.query::<(Entity, &T, &Sprite, Option<&Animation>)>().without::<Or<&Indexed, Extras<'_>>>();
    #[cfg(feature = "threads")]
    if let Some(size) = crate::extract::job_size(crowd.iter().len()) {
        let count = crowd.iter_batched(size).count();
        if painter.paint_in_parallel(count, crowd.iter_batched(size), |painter, part| paint_part(painter, poses, part))
        {
            return;
        }
    }
    // Looping over one archetype at a time is quicker than hecs's iterator over all of them.
    for archetype in crowd.iter_batched(u32::MAX / 2) {
        paint_part(painter, poses, archetype);
    }
}

/// Paints a batch of sprites from one hecs archetype, so either all are animated or none is. Each case has its own
/// monomorphised loop, from which the compiler removes the unused work.
fn paint_part<'q, T: ReadTransform>(
    painter: &mut Painter<'_>,
    poses: &Poses,
    mut sprites: impl Iterator<Item = (Entity, &'q T, &'q Sprite, Option<&'q Animation>)>,
) {
    let Some((entity, transform, sprite, animation)) = sprites.next() else { return };
    painter.add_alone(entity.into(), &poses.pose(entity, transform), sprite, animation);
    match (animation.is_some(), !poses.is_empty()) {
        (false, false) => paint_sprites::<T, false, false>(painter, poses, sprites),
        (false, true) => paint_sprites::<T, false, true>(painter, poses, sprites),
        (true, false) => paint_sprites::<T, true, false>(painter, poses, sprites),
        (true, true) => paint_sprites::<T, true, true>(painter, poses, sprites),
    }
}

#[inline(never)]
fn paint_sprites<'q, T: ReadTransform, const ANIMATED: bool, const INTERPOLATED: bool>(
    painter: &mut Painter<'_>,
    poses: &Poses,
    mut sprites: impl Iterator<Item = (Entity, &'q T, &'q Sprite, Option<&'q Animation>)>,
) {
    loop {
        let mut queues = painter.queues();
        let (entity, transform, sprite, animation) = loop {
            let Some((entity, transform, sprite, animation)) = sprites.next() else { return };
            let animation = if ANIMATED { animation.inspect(|&animation| prefetch_after(animation)) } else { None };
            prefetch_after(sprite);
            let pose = if INTERPOLATED { poses.pose(entity, transform) } else { Transform::read(transform) };
            if !queues.add(entity.id(), &pose, sprite, animation) {
                break (entity, transform, sprite, animation);
            }
        };
        painter.add_alone(entity.into(), &poses.pose(entity, transform), sprite, animation);
    }
}

type StillQuery<T> = With<
    (&'static T, &'static Sprite, Option<&'static Animation>, Option<&'static Mosaic>, Option<&'static Flash>),
    &'static Indexed,
>;

thread_local! {
    /// A cached query for still sprites, which saves hecs from allocating on each call. A prepared query is not `Send`,
    /// so it is thread-local instead of being stored in the stage.
    static STILL_QUERY: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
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
    let kept = STILL_QUERY.take().and_then(|kept| kept.downcast::<PreparedQuery<StillQuery<T>>>().ok());
    let mut query = kept.unwrap_or_default();
    let mut borrow = query.query(world);
    let indexed = borrow.view();
    painter.stills_as_of(index, counts, |key| {
        let (transform, sprite, animation, mosaic, flash) = indexed.get(key.entity()?)?;
        Some(SpriteRef::new(key, transform, sprite).with_animation(animation).with_mosaic(mosaic).with_flash(flash))
    });
    drop(borrow);
    STILL_QUERY.set(Some(query));
}
