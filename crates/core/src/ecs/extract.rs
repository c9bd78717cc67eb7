use hecs::{Entity, World};

use super::{comments::paint_comments, paint::paint_world, parent::Hierarchy};
use crate::{
    camera::{Camera, Shot},
    ecs::{Parent, debug_shapes},
    extract::SpriteRef,
    frame::Frame,
    gizmo::DebugShape,
    parallax::Drift,
    scene::{Depth, ReadTransform, Sprite},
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
            frame.paint_at(stage, &camera, None, |painter| {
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
    if stage.debug_overdraw {
        frame.paint_overdraw();
    }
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
    item.with_depth(world.get::<&Depth>(entity).ok().as_deref()).seen_at(stage, &*world.get::<&Camera>(camera).ok()?)
}

/// Fills `cameras` with the order and entity of each camera that draws, back to front. A director's shots do not draw.
pub(super) fn cameras_in_order(world: &World, cameras: &mut Vec<(i32, Entity)>) {
    let mut drawing = world.query::<(Entity, &Camera)>().without::<&Shot>();
    cameras.clear();
    cameras.extend(drawing.iter().map(|(entity, camera)| (camera.order, entity)));
    cameras.sort_unstable_by_key(|&(order, entity)| (order, entity.id()));
}
