use hecs::{Entity, EntityRef, World};

use super::parent::{ancestry, world_transform};
use crate::{
    camera::{self, Camera, Director, Shot, Zones, with_behaviors},
    frame::LayerId,
    gizmo::{DebugOutline, DebugShape, Gizmos},
    parallax::{Drift, Grid},
    scene::{Depth, Emitter, Floor, Light, ReadTransform, Sprite, TileMap, Weather},
    stage::Stage,
};

/// Fills `shapes` with the debug outlines for one camera, replacing its contents. [`Stage::debug_overlay`] draws the
/// same shapes.
///
/// ```
/// # use multiplane_core::{gizmo::DebugKind, hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let camera = world.spawn((Camera::default(), Bounds::new([0.0, 0.0], [2000.0, 900.0])));
/// let mut shapes = Vec::new();
/// debug_shapes::<Transform>(&world, &stage, camera, &mut shapes);
/// assert!(shapes.iter().any(|shape| shape.kind == DebugKind::Bounds));
/// ```
pub fn debug_shapes<T: ReadTransform>(world: &World, stage: &Stage, camera: Entity, shapes: &mut Vec<DebugShape>) {
    shapes.clear();
    let Ok(own_camera) = world.get::<&Camera>(camera) else { return };
    let mut gizmos = Gizmos::new(stage, &own_camera, shapes);
    for outline in &mut world.query::<&DebugOutline>() {
        gizmos.add(outline);
    }

    // For a camera with a director, the overlay outlines the view of each shot, and shows the live shot's behaviours.
    for (_, shot) in world.query::<(&Shot, &Camera)>().iter().filter(|(shot, _)| shot.director == camera.into()) {
        gizmos.add_shot(shot);
    }
    let live = world.get::<&Director>(camera).ok().and_then(|director| director.live()?.entity());
    for entity in [Some(camera), live].into_iter().flatten().filter_map(|entity| world.entity(entity).ok()) {
        if let Some(owner) = entity.get::<&Camera>() {
            add_behaviors(&mut gizmos.for_shot(&owner), entity);
        }
    }

    for zones in &mut world.query::<&Zones>() {
        gizmos.add(zones);
    }
    for grid in &mut world.query::<&Grid>() {
        gizmos.add(grid);
    }
    gizmos.add(&stage.wrap);
    add_space::<T>(&mut gizmos, world, stage);
    for (prop, transform, drift, sprite) in &mut world.query::<(Entity, &T, &Drift, Option<&Sprite>)>() {
        let layer = sprite.map_or(LayerId::ACTOR, |sprite| sprite.layer);
        gizmos.add_drift(drift, stage.pose(prop, transform).position, layer);
    }
}

fn add_space<T: ReadTransform>(gizmos: &mut Gizmos<'_>, world: &World, stage: &Stage) {
    world.query::<&Floor>().iter().for_each(|floor| gizmos.add(floor));
    world.query::<&Weather>().iter().for_each(|weather| gizmos.add(weather));
    world.query::<&Emitter>().iter().for_each(|emitter| gizmos.add(emitter));
    for (entity, light) in &mut world.query::<(Entity, &Light)>() {
        let depth = ancestry(world, entity).last().and_then(|root| Some(world.get::<&Depth>(root).ok()?.0));
        let pose = world_transform::<T>(world, entity).unwrap_or_default();
        gizmos.add_light(&pose, &Light { depth: depth.or(light.depth), ..*light });
    }
    for (entity, transform, depth) in &mut world.query::<(Entity, &T, &Depth)>() {
        gizmos.add_depth(*depth, stage.pose(entity, transform).position);
    }
    for (entity, map) in &mut world.query::<(Entity, &TileMap)>() {
        let is_water = map.water.is_some() || stage.layers.get(map.layer).is_some_and(|layer| layer.water.is_some());
        let pose = is_water.then(|| world_transform::<T>(world, entity)).flatten();
        pose.and_then(|pose| map.bounds(&pose, stage.y_up))
            .into_iter()
            .for_each(|bounds| gizmos.add_water(bounds, map.layer));
    }
    for (entity, sprite) in &mut world.query::<(Entity, &Sprite)>() {
        let is_water = stage.layers.get(sprite.layer).is_some_and(|layer| layer.water.is_some());
        let pose = is_water.then(|| world_transform::<T>(world, entity)).flatten();
        pose.into_iter().for_each(|pose| gizmos.add_water(sprite.bounds(&pose, stage.y_up), sprite.layer));
    }
}

macro_rules! define_add_behaviors {
    ($([$($field:ident: $type:ident),*])*) => {
        fn add_behaviors(gizmos: &mut Gizmos<'_>, entity: EntityRef<'_>) {
            gizmos.add_by_z(|gizmos, z| {
                $($(gizmos.add_at_z(z, entity.get::<&camera::$type>().as_deref());)*)*
            });
        }
    };
}

with_behaviors!(define_add_behaviors);
