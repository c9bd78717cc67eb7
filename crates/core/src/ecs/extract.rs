use std::{any::Any, cell::Cell};

use hecs::{Entity, Or, PreparedQuery, With, World};

use super::{comments::paint_comments, poses::Poses, still::Indexed, tracking::Tracking};
use crate::{
    camera::{Camera, Shot},
    ecs::debug_shapes,
    extract::{DebugShape, Painter, SpriteRef, StillIndex},
    frame::Frame,
    parallax::Drift,
    scene::{Animation, Mosaic, ReadTransform, Sprite, TileMap},
    stage::Stage,
};

/// Working memory, which the stage keeps from frame to frame.
#[derive(Default)]
struct Scratch {
    cameras: Vec<(i32, Entity)>,
    shapes: Vec<DebugShape>,
}

/// Fills `frame` with what every enabled camera sees, then the comments. Call it after [`present`](crate::present).
///
/// It visits each moving sprite once a camera, and only those [`Still`](crate::Still) sprites that are near a view.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let mut frame = Frame::default();
/// world.spawn((Camera::default(),));
/// world.spawn_batch([0.0, 9000.0].map(|x| (Transform::at([x, 0.0]), Sprite::solid(Color::WHITE, [8.0, 8.0]))));
/// extract::<Transform>(&world, &stage, &mut frame);
/// assert_eq!(frame.quads.len(), 1);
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
}

/// Where in the world a camera sees the middle of an entity's sprite, with interpolation, parallax and drift applied.
/// Of several copies it is the nearest. With no sprite, it is the entity's position on the `actor` layer.
///
/// `None` if `camera` has no [`Camera`] or `entity` has no `T`.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let far = stage.layers.add(Layer::new("far").with_parallax([0.5, 1.0])).unwrap();
/// let hill = world.spawn((Transform::default(), Sprite::solid(Color::WHITE, [8.0, 8.0]).with_layer(far)));
/// let camera = world.spawn((Camera::at([800.0, 0.0]),));
/// assert_eq!(seen_at::<Transform>(&world, &stage, camera, hill), Some([400.0, 0.0]));
/// ```
pub fn seen_at<T: ReadTransform>(world: &World, stage: &Stage, camera: Entity, entity: Entity) -> Option<[f64; 2]> {
    let pose = stage.pose(entity, &*world.get::<&T>(entity).ok()?);
    let sprite = world.get::<&Sprite>(entity).map_or(Sprite::slot([0.0; 2]), |sprite| *sprite);
    let drift = world.get::<&Drift>(entity).ok();
    let state = Tracking::of(stage).drifts.get(camera, entity);
    let item = SpriteRef::new(entity, &pose, &sprite).with_drift(drift.as_deref(), state);
    item.seen_at(stage, &*world.get::<&Camera>(camera).ok()?)
}

/// Back to front.
pub(super) fn cameras_in_order(world: &World, cameras: &mut Vec<(i32, Entity)>) {
    let mut drawing = world.query::<(Entity, &Camera)>().without::<&Shot>();
    cameras.clear();
    cameras.extend(drawing.iter().map(|(entity, camera)| (camera.order, entity)));
    cameras.sort_unstable_by_key(|&(order, entity)| (order, entity.id()));
}

/// The components that only some sprites have.
type Extras<'a> = Or<&'a Animation, Or<&'a Drift, &'a Mosaic>>;

pub(super) fn paint_world<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, stage: &Stage, camera: Entity) {
    let Tracking { poses, drifts, stills, .. } = Tracking::of(stage);
    paint_crowd::<T>(painter, world, poses);

    let others = world.query::<(Entity, &T, &Sprite, Option<&Animation>, Option<&Drift>, Option<&Mosaic>)>();
    for (entity, transform, sprite, animation, drift, mosaic) in &mut others.with::<Extras<'_>>().without::<&Indexed>()
    {
        let item = SpriteRef::new(entity, &poses.pose(entity, transform), sprite);
        let drift_state = drift.and_then(|_| drifts.get(camera, entity));
        painter.add(item.with_animation(animation).with_mosaic(mosaic).with_drift(drift, drift_state));
    }
    for (entity, transform, map) in &mut world.query::<(Entity, &T, &TileMap)>() {
        painter.tiles(entity, &poses.pose(entity, transform), map);
    }
    paint_stills::<T>(painter, world, &stills.index);
}

/// The moving sprites with no extras. They have a loop to themselves, with no optional components to test.
fn paint_crowd<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, poses: &Poses) {
    let mut crowd = world.query::<(Entity, &T, &Sprite)>().without::<Or<&Indexed, Extras<'_>>>();
    #[cfg(feature = "threads")]
    if let Some(size) = crate::extract::job_size(crowd.iter().len()) {
        let count = crowd.iter_batched(size).count();
        if painter
            .paint_in_parallel(count, crowd.iter_batched(size), |painter, part| paint_sprites(painter, poses, part))
        {
            return;
        }
    }
    // Looping over one archetype at a time is quicker than hecs's iterator over all of them.
    for archetype in crowd.iter_batched(u32::MAX / 2) {
        paint_sprites(painter, poses, archetype);
    }
}

#[inline(never)]
fn paint_sprites<'q, T: ReadTransform>(
    painter: &mut Painter<'_>,
    poses: &Poses,
    sprites: impl Iterator<Item = (Entity, &'q T, &'q Sprite)>,
) {
    if poses.is_empty() {
        for (entity, transform, sprite) in sprites {
            painter.sprite(entity, transform, sprite);
        }
    } else {
        for (entity, transform, sprite) in sprites {
            painter.sprite(entity, &poses.pose(entity, transform), sprite);
        }
    }
}

type StillQuery<T> =
    With<(&'static T, &'static Sprite, Option<&'static Animation>, Option<&'static Mosaic>), &'static Indexed>;

thread_local! {
    /// A prepared query saves hecs from allocating a table on each call. It cannot be sent between threads, so it is
    /// kept here and not in the stage.
    static STILL_QUERY: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

fn paint_stills<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, index: &StillIndex) {
    // Despawning a sprite changes these counts. The painter then drops its copies, so the sprite does not linger.
    let alive = || world.query::<(&T, &Sprite, &Indexed)>();
    let counts = [alive().iter().len(), alive().without::<Or<&Animation, &Mosaic>>().iter().len()];
    if counts[0] == 0 {
        return;
    }
    let kept = STILL_QUERY.take().and_then(|kept| kept.downcast::<PreparedQuery<StillQuery<T>>>().ok());
    let mut query = kept.unwrap_or_default();
    let mut borrow = query.query(world);
    let indexed = borrow.view();
    painter.stills_as_of(index, counts, |key| {
        let (transform, sprite, animation, mosaic) = indexed.get(key.entity()?)?;
        Some(SpriteRef::new(key, transform, sprite).with_animation(animation).with_mosaic(mosaic))
    });
    drop(borrow);
    STILL_QUERY.set(Some(query));
}
