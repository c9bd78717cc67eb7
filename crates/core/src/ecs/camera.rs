use glam::DVec2;
use hecs::{Entity, World};

use super::{
    behaviors::{RigQuery, rig},
    components::{Grounded, Target},
    parent::{Hierarchy, ancestry},
    poses::Poses,
    wrap::{move_to, recycle_grids},
};
use crate::{
    camera::{Bounds, Camera, Director, Group, Shot, Split, Turn, Zones},
    frame::Key,
    math::per_axis,
    scene::{Emitter, ReadTransform, Transform, WriteTransform},
    stage::Stage,
};

/// Moves each camera according to its behaviours. A camera whose [`Target`] has been despawned stays where it is.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let hero = world.spawn((Transform::default(),));
/// let camera = world.spawn((Camera::default(), Follow::default().with_dead_zone([0.25, 0.0]), Target(hero)));
/// for x in [0.0, 150.0] {
///     world.get::<&mut Transform>(hero).unwrap().position[0] = x;
///     systems::follow::<Transform>(&mut world, &mut stage, 0.1);
/// }
/// assert_eq!(world.get::<&Camera>(camera).unwrap().position, [50.0, 0.0]);
/// ```
pub fn follow<T: ReadTransform>(world: &mut World, stage: &mut Stage, dt: f64) {
    prepare_shots(world);
    stop_interpolating_after_cuts::<T>(world, stage);
    let mut zones: Vec<Zones> = std::mem::take(stage.system_state.get_or_default());
    zones.extend(world.query_mut::<&Zones>().into_iter().cloned());
    let hierarchy = Hierarchy { world, stage: Some(stage), camera: None };
    let position = |entity: Entity| Some(hierarchy.pose::<T>(entity)?.position);
    for (parts, target) in &mut world.query::<(RigQuery<'_>, Option<&Target>)>().without::<&Director>() {
        let target = target.map(|target| target.0);
        let mut rig = rig(parts).among(&zones).following(target.map(Key::from));
        if let Some(vehicle) = rig.vehicle.as_mut().filter(|vehicle| vehicle.turn == Turn::WithTarget) {
            vehicle.heading =
                target.and_then(|target| hierarchy.pose::<T>(target)).map_or(vehicle.heading, |pose| pose.rotation);
        }
        if let Some(split) = &mut rig.split {
            let other_target = split.other.entity().and_then(|other| world.get::<&Target>(other).ok());
            split.locate(other_target.and_then(|target| position(target.0)));
        }
        if let Some(group) = &mut rig.group {
            group.locate(|key| position(key.entity()?));
        }
        if let Some(landing) = &mut rig.landing
            && let Some(grounded) = target.and_then(|target| world.get::<&Grounded>(target).ok())
        {
            landing.grounded = grounded.0;
        }
        rig.advance(target.and_then(position), stage, dt);
    }
    zones.clear();
    *stage.system_state.get_or_default() = zones;
}

/// Resets the interpolation of the targets of cameras that have been cut. After a respawn, the camera must snap to the
/// target's new position, and not to a point between two fixed steps.
fn stop_interpolating_after_cuts<T: ReadTransform>(world: &World, stage: &mut Stage) {
    for (camera, target, group) in &mut world.query::<(&Camera, Option<&Target>, Option<&Group>)>() {
        if !camera.was_cut() {
            continue;
        }
        let members = group.into_iter().flat_map(Group::keys).filter_map(Key::entity);
        for entity in members.chain(target.map(|target| target.0)).flat_map(|entity| ancestry(world, entity)) {
            if let Ok(transform) = world.get::<&T>(entity) {
                stage.system_state.get_or_default::<Poses>().restart(entity, Some(Transform::read(&*transform)));
            }
        }
    }
}

fn prepare_shots(world: &World) {
    for (entity, shot) in &mut world.query::<(Entity, &Shot)>() {
        // Two cameras of one archetype cannot be borrowed at once, so the director's camera is copied.
        let director = shot.director.entity().and_then(|director| world.get::<&Camera>(director).ok());
        let Some(director) = director.map(|camera| camera.without_layer_lists()) else { continue };
        if let Ok(mut camera) = world.get::<&mut Camera>(entity) {
            Director::prepare_shot(&director, &mut camera);
        }
    }
}

/// Computes each camera's final view: clamped to its bounds, shaken and snapped to pixels. The system also joins or
/// divides split screens.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let camera = world.spawn((Camera::at([50.0, 50.0]), Bounds::new([0.0, 0.0], [2000.0, 900.0])));
/// systems::bound(&mut world, &stage);
/// assert_eq!(world.get::<&Camera>(camera).unwrap().position, [400.0, 300.0]);
/// ```
pub fn bound(world: &mut World, stage: &Stage) {
    for parts in world.query_mut::<RigQuery<'_>>().without::<&Director>() {
        rig(parts).finish(stage);
    }
    let mut splits = world.query::<(Entity, &Split, Option<&Bounds>)>();
    for (entity, split, bounds) in &mut splits {
        let Some(other) = split.other.entity().filter(|&other| other != entity) else { continue };
        if let [Some(first), Some(second)] = world.view::<&mut Camera>().get_disjoint_mut([entity, other])
            && (first.order, entity) < (second.order, other)
        {
            split.divide([first, second], bounds, stage);
        }
    }
}

/// Makes each camera that has a [`Director`] show its highest-priority shot. Call this system after [`bound`].
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let screen = world.spawn((Camera::default(), Director::default()));
/// world.spawn((Camera::at([0.0, 0.0]), Shot::new(screen, 0)));
/// systems::direct(&mut world, &stage, 0.0);
///
/// world.spawn((Camera::at([600.0, 0.0]), Shot::new(screen, 1).with_blend_time(2.0)));
/// systems::direct(&mut world, &stage, 1.0);
/// assert_eq!(world.get::<&Camera>(screen).unwrap().position, [300.0, 0.0]);
/// ```
pub fn direct(world: &mut World, stage: &Stage, dt: f64) {
    for (entity, parts, director) in &mut world.query::<(Entity, RigQuery<'_>, &mut Director)>() {
        let mut shots = world.query::<(Entity, &Shot, &Camera)>().without::<&Director>();
        let own = shots.iter().filter(|(_, shot, _)| shot.director == entity.into());
        director.direct(parts.0, own.map(|(key, shot, camera)| (key.into(), shot, camera)), stage, dt);
        rig(parts).step(None, stage, dt);
    }
}

/// Teleports an entity by `shift`, along with every camera that follows the entity. The cameras keep their lag and
/// speed, and the move is not interpolated. A camera that frames a group stays, and only that member moves. Grids are
/// recycled at once, and the next `tick` reports the recycling.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// let hero = world.spawn((Transform::default(),));
/// let camera = world.spawn((Camera::default(), Follow::eased(0.3), Target(hero)));
/// update::<Transform>(&mut world, &mut stage, 0.0);
/// warp::<Transform>(&mut world, &mut stage, hero, [5000.0, 0.0]);
/// assert_eq!(world.get::<&Camera>(camera).unwrap().position, [5000.0, 0.0]);
/// ```
pub fn warp<T: WriteTransform>(world: &mut World, stage: &mut Stage, entity: Entity, shift: [f64; 2]) {
    let Ok(transform) = world.query_one_mut::<&mut T>(entity) else { return };
    if !DVec2::from(shift).is_finite() {
        return;
    }
    let before = Transform::read(transform).position;
    let shift = move_to(transform, per_axis(|axis| before[axis] + shift[axis]));
    stage.system_state.get_or_default::<Poses>().jump(entity, shift);
    stage.touch(entity);
    for (camera, target, group) in &mut world.query::<(&mut Camera, Option<&Target>, Option<&mut Group>)>() {
        if let Some(group) = group {
            group.warp_member(entity, shift);
        } else if target.is_some_and(|target| ancestry(world, target.0).any(|other| other == entity)) {
            camera.warp(shift);
        }
    }
    for (rider, emitter) in &mut world.query::<(Entity, &mut Emitter)>() {
        if ancestry(world, rider).any(|other| other == entity) {
            emitter.teleported();
        }
    }
    recycle_grids::<T>(world, stage);
}
