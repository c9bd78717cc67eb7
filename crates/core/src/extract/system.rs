use std::{any::Any, cell::Cell};

use hecs::{Entity, Or, PreparedQuery, With, World};

use super::{Painter, Upright, painter::Extras};
use crate::{
    Animation, Camera, DebugShape, Drift, Frame, LayerId, Look, Mosaic, ReadTransform, Shot, Sprite, Stage, TileMap,
    Transform, debug,
    geometry::per_axis,
    still::{Indexed, Nearby},
};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    cameras: Vec<(i32, Entity)>,
    /// For each camera, then each layer.
    stills: Vec<Vec<Nearby>>,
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
    let mut scratch = std::mem::take(&mut frame.scratch.system);
    cameras_in_order(world, &mut scratch.cameras);
    scratch.stills.resize_with(scratch.cameras.len(), Vec::new);
    for (&(_, entity), stills) in scratch.cameras.iter().zip(&mut scratch.stills) {
        let Ok(camera) = world.get::<&Camera>(entity) else { continue };
        frame.paint(stage, &camera, |painter| {
            painter.world::<T>(world, entity, stills);
            if stage.debug_overlay {
                debug::debug_shapes::<T>(world, stage, entity, &mut scratch.shapes);
                debug::paint(&scratch.shapes, stage, &stage.view(&camera), painter);
            }
        });
    }
    crate::comment::system::extract(world, stage, frame);
    frame.scratch.system = scratch;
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
    let view = stage.view(&*world.get::<&Camera>(camera).ok()?);
    let pose = stage.pose(entity, &*world.get::<&T>(entity).ok()?);
    let sprite = world.get::<&Sprite>(entity).ok();
    let layer = view.layer(stage.layers.get(sprite.as_ref().map_or(LayerId::ACTOR, |sprite| sprite.layer))?);
    let center = sprite.map_or(pose.position, |sprite| sprite.shape(&pose, layer.projection.y_sign).center.into());
    let copy = layer.nearest_copy(pose.position);
    let drift = world.get::<&Drift>(entity).map_or([0.0; 2], |drift| {
        stage.drift_offset(camera, entity).unwrap_or_else(|| drift.goal(copy.apply(pose.position), &layer))
    });
    Some(layer.layer_to_world(per_axis(|axis| copy.apply(center)[axis] + drift[axis])))
}

/// Back to front.
pub(crate) fn cameras_in_order(world: &World, cameras: &mut Vec<(i32, Entity)>) {
    let mut drawing = world.query::<(Entity, &Camera)>().without::<&Shot>();
    cameras.clear();
    cameras.extend(drawing.iter().map(|(entity, camera)| (camera.order, entity)));
    cameras.sort_unstable_by_key(|&(order, entity)| (order, entity.id()));
}

impl Painter<'_> {
    pub(crate) fn world<T: ReadTransform>(&mut self, world: &World, camera: Entity, stills: &mut Vec<Nearby>) {
        let stage = self.stage;

        self.crowd::<T>(world);
        let others = world.query::<(Entity, &T, &Sprite, Option<&Animation>, Option<&Drift>, Option<&Mosaic>)>();
        for (entity, transform, sprite, animation, drift, mosaic) in
            &mut others.with::<Rare<'_>>().without::<&Indexed>()
        {
            let extras = Extras { drifting: drift.map(|drift| (drift, stage.drift_offset(camera, entity))), mosaic };
            self.place(
                entity.to_bits().get(),
                &stage.pose(entity, transform),
                &animated(sprite, animation, stage),
                extras,
            );
        }

        for (entity, transform, map) in &mut world.query::<(Entity, &T, &TileMap)>() {
            self.tiles(entity, &stage.pose(entity, transform), map);
        }

        self.stills::<T>(world, stills);
    }

    /// The common case has a loop to itself, with no optional components to test.
    fn crowd<T: ReadTransform>(&mut self, world: &World) {
        let mut crowd = world.query::<(Entity, &T, &Sprite)>().without::<Or<&Indexed, Rare<'_>>>();
        #[cfg(feature = "threads")]
        if let Some(size) = super::threads::share_size(crowd.iter().len()) {
            let count = crowd.iter_batched(size).count();
            if self.share_out(count, crowd.iter_batched(size), |painter, batch| painter.plain_sprites(batch)) {
                return;
            }
        }
        // Unlike the iterator over all archetypes, a batch keeps its place in registers.
        crowd.iter_batched(u32::MAX / 2).for_each(|batch| self.plain_sprites(batch));
    }

    #[inline(never)]
    fn plain_sprites<'q, T: ReadTransform>(&mut self, sprites: impl Iterator<Item = (Entity, &'q T, &'q Sprite)>) {
        let stage = self.stage;
        if stage.tracking.poses.is_empty() {
            for (entity, transform, sprite) in sprites {
                self.plain(entity.to_bits().get(), || Transform::read(transform), sprite);
            }
        } else {
            for (entity, transform, sprite) in sprites {
                self.plain(entity.to_bits().get(), || stage.pose(entity, transform), sprite);
            }
        }
    }

    fn stills<T: ReadTransform>(&mut self, world: &World, nearby: &mut Vec<Nearby>) {
        // Despawning changes these counts, which is what keeps a sprite that has gone from showing.
        let alive = || world.query::<(&T, &Sprite, &Indexed)>();
        let counts = [alive().iter().len(), alive().without::<Or<&Animation, &Mosaic>>().iter().len()];
        if counts[0] == 0 {
            return nearby.clear();
        }
        let kept = STILL_QUERY.take().and_then(|kept| kept.downcast::<PreparedQuery<StillQuery<T>>>().ok());
        let (mut query, stage) = (kept.unwrap_or_default(), self.stage);
        let mut borrow = query.query(world);
        let indexed = borrow.view();
        nearby.resize_with(self.canvases.len(), Nearby::default);
        for ((canvas, nearby), index) in
            self.canvases.iter().zip(nearby).zip(0..).filter(|((canvas, _), _)| canvas.shown)
        {
            let read = |entity: Entity| {
                let (transform, sprite, animation, mosaic) = indexed.get(entity)?;
                let upright = Upright::of(&Transform::read(transform), sprite, canvas.view.projection.y_sign);
                Some((entity, upright.filter(|_| animation.is_none() && mosaic.is_none())))
            };
            for (entity, upright) in nearby.get(
                (&stage.tracking.stills, counts),
                (LayerId(index), &canvas.view.tiling, &canvas.window),
                read,
            ) {
                let (key, bucket) = (entity.to_bits().get(), &mut self.buckets[usize::from(index)]);
                if !upright.as_ref().is_some_and(|upright| canvas.plain && upright.add_to(bucket, key, canvas, stage))
                    && let Some((transform, sprite, animation, mosaic)) = indexed.get(*entity)
                {
                    self.place(
                        key,
                        &Transform::read(transform),
                        &animated(sprite, animation, stage),
                        Extras { drifting: None, mosaic },
                    );
                }
            }
        }
        drop(borrow);
        STILL_QUERY.set(Some(query));
    }
}

fn animated(sprite: &Sprite, animation: Option<&Animation>, stage: &Stage) -> Sprite {
    let frame = animation.and_then(|animation| animation.frame_at(stage.time));
    Sprite { look: frame.map_or(sprite.look, Look::Image), ..*sprite }
}

type Rare<'a> = Or<&'a Animation, Or<&'a Drift, &'a Mosaic>>;
type StillQuery<T> =
    With<(&'static T, &'static Sprite, Option<&'static Animation>, Option<&'static Mosaic>), &'static Indexed>;

thread_local! {
    /// Looking entities up quickly needs a table that hecs would allocate on each call. It holds no state, but cannot
    /// be sent between threads, so it is kept here and not in the frame.
    static STILL_QUERY: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}
