use hecs::{Component, Entity, EntityRef, World};

use crate::{
    camera::{
        Attractors, Bounds, Camera, Director, Follow, ForcedScroll, ForwardFocus, Group, Hands, Landing, OneWay, Rail,
        Sequence, Shake, Shot, Split, Vehicle, Zones, Zoom,
    },
    frame::LayerId,
    gizmo::{DebugOutline, DebugShape, Gizmo, Gizmos},
    parallax::{Drift, Grid},
    scene::{ReadTransform, Sprite},
    stage::Stage,
};

/// Replaces `shapes` with those of one camera. [`Stage::debug_overlay`] draws the same ones.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let (camera, mut shapes) = (world.spawn((Camera::default(), Bounds::new([0.0, 0.0], [2000.0, 900.0]))), Vec::new());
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

    // A director is shown with the frames of its shots, and the behaviours of the live one.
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
    for (prop, transform, drift, sprite) in &mut world.query::<(Entity, &T, &Drift, Option<&Sprite>)>() {
        let layer = sprite.map_or(LayerId::ACTOR, |sprite| sprite.layer);
        gizmos.add_drift(drift, stage.pose(prop, transform).position, layer);
    }
}

fn add_behaviors(gizmos: &mut Gizmos<'_>, entity: EntityRef<'_>) {
    add::<Bounds>(gizmos, entity);
    add::<Follow>(gizmos, entity);
    add::<Camera>(gizmos, entity);
    add::<ForwardFocus>(gizmos, entity);
    add::<Landing>(gizmos, entity);
    add::<OneWay>(gizmos, entity);
    add::<ForcedScroll>(gizmos, entity);
    add::<Shake>(gizmos, entity);
    add::<Zoom>(gizmos, entity);
    add::<Attractors>(gizmos, entity);
    add::<Group>(gizmos, entity);
    add::<Rail>(gizmos, entity);
    add::<Vehicle>(gizmos, entity);
    add::<Split>(gizmos, entity);
    add::<Sequence>(gizmos, entity);
    add::<Hands>(gizmos, entity);
}

fn add<C: Component + Gizmo>(gizmos: &mut Gizmos<'_>, entity: EntityRef<'_>) {
    if let Some(component) = entity.get::<&C>() {
        gizmos.add(&*component);
    }
}
