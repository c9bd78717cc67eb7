use hecs::{Entity, Or, World};

use super::{Painter, painter::Extras};
use crate::{
    Animation, Camera, DebugShape, Drift, Frame, LayerId, Look, Mosaic, ReadTransform, Sprite, Stage, TileMap,
    Transform, debug, geometry::per_axis, still::Indexed,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    cameras: Vec<(i32, Entity)>,
    stills: Vec<Entity>,
    shapes: Vec<DebugShape>,
}

/// Fills `frame` with what every enabled camera sees, then the comments. Call it after [`present`](crate::present).
///
/// It visits each moving sprite once a camera, and only those [`Still`](crate::Still) sprites that are near a view.
pub fn extract<T: ReadTransform>(world: &World, stage: &Stage, frame: &mut Frame) {
    frame.begin(stage);
    let mut scratch = std::mem::take(&mut frame.scratch.system);
    let cameras = world.view::<&Camera>();
    cameras_in_order(world, &mut scratch.cameras);
    for &(_, entity) in &scratch.cameras {
        let Some(camera) = cameras.get(entity) else { continue };
        frame.paint(stage, camera, |painter| {
            painter.world::<T>(world, entity, &mut scratch.stills);
            if stage.debug_overlay {
                debug::debug_shapes::<T>(world, stage, entity, &mut scratch.shapes);
                debug::paint(&scratch.shapes, stage, &stage.view(camera), painter);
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
    cameras.clear();
    cameras.extend(world.query::<(Entity, &Camera)>().iter().map(|(entity, camera)| (camera.order, entity)));
    cameras.sort_unstable_by_key(|&(order, entity)| (order, entity.id()));
}

impl Painter<'_> {
    pub(crate) fn world<T: ReadTransform>(&mut self, world: &World, camera: Entity, stills: &mut Vec<Entity>) {
        let stage = self.stage;
        let animated = |sprite: &Sprite, animation: Option<&Animation>| {
            let frame = animation.and_then(|animation| animation.frame_at(stage.time));
            Sprite { look: frame.map_or(sprite.look, Look::Image), ..*sprite }
        };

        // The common case has a loop to itself, with no optional components to test.
        type Rare<'a> = Or<&'a Animation, Or<&'a Drift, &'a Mosaic>>;
        for (entity, transform, sprite) in
            &mut world.query::<(Entity, &T, &Sprite)>().without::<Or<&Indexed, Rare<'_>>>()
        {
            self.place(entity.to_bits().get(), &stage.pose(entity, transform), sprite, Extras::default());
        }
        let others = world.query::<(Entity, &T, &Sprite, Option<&Animation>, Option<&Drift>, Option<&Mosaic>)>();
        for (entity, transform, sprite, animation, drift, mosaic) in
            &mut others.with::<Rare<'_>>().without::<&Indexed>()
        {
            let extras = Extras { drifting: drift.map(|drift| (drift, stage.drift_offset(camera, entity))), mosaic };
            self.place(entity.to_bits().get(), &stage.pose(entity, transform), &animated(sprite, animation), extras);
        }

        for (entity, transform, map) in &mut world.query::<(Entity, &T, &TileMap)>() {
            self.tiles(entity.to_bits().get(), &stage.pose(entity, transform), map);
        }

        // The index only says where to look. Reading the live components is what keeps despawned sprites from showing.
        let indexed = world.view::<hecs::With<(&T, &Sprite, Option<&Animation>, Option<&Mosaic>), &Indexed>>();
        for (index, canvas) in self.canvases.iter().enumerate().filter(|(_, canvas)| canvas.shown) {
            let layer = LayerId(index as u16);
            stage.tracking.stills.near(layer, &canvas.view.tiling, &canvas.window, stills);
            for &entity in stills.iter() {
                if let Some((transform, sprite, animation, mosaic)) = indexed.get(entity) {
                    self.place(
                        entity.to_bits().get(),
                        &Transform::read(transform),
                        &animated(sprite, animation),
                        Extras { drifting: None, mosaic },
                    );
                }
            }
        }
    }
}
