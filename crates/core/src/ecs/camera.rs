use glam::DVec2;
use hecs::{Entity, World};

use super::{
    behaviors::{RigQuery, rig},
    parent::{Families, ancestry},
    tracking::Tracking,
    wrap::recycle_between_ticks,
};
use crate::{
    camera::{Bounds, Camera, Director, Group, Shot, Split, Turn, Zones},
    frame::Key,
    math::per_axis,
    scene::{ReadTransform, Scalar, Transform, WriteTransform},
    stage::Stage,
};

/// The entity that a [`Camera`] follows, or that a [`Grid`](crate::Grid) stays around.
///
/// When the target changes, the camera eases to the new target. Call [`Camera::cut`] as well to snap, or
/// [`Camera::retarget`] to take longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub Entity);

/// Says whether a target is standing, for the [`Landing`](crate::Landing) of cameras that follow that target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grounded(pub bool);

/// Moves each camera as its behaviours say. A camera whose [`Target`] is gone stays where it is.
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
    let mut zones = std::mem::take(&mut Tracking::of_mut(stage).zones);
    zones.extend(world.query_mut::<&Zones>().into_iter().cloned());
    let families = Families { world, stage: Some(stage), camera: None };
    let position = |entity: Entity| Some(families.pose::<T>(entity)?.position);
    for (parts, target) in &mut world.query::<(RigQuery<'_>, Option<&Target>)>().without::<&Director>() {
        let target = target.map(|target| target.0);
        let mut rig = rig(parts).among(&zones).following(target.map(Key::from));
        if let Some(vehicle) = rig.vehicle.as_mut().filter(|vehicle| vehicle.turn == Turn::WithTarget) {
            vehicle.heading =
                target.and_then(|target| families.pose::<T>(target)).map_or(vehicle.heading, |pose| pose.rotation);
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
    Tracking::of_mut(stage).zones = zones;
}

/// Stops interpolating the targets of cameras that have been cut. After a respawn, a cut must land on the new place,
/// and not part of the way there between two fixed steps.
fn stop_interpolating_after_cuts<T: ReadTransform>(world: &World, stage: &mut Stage) {
    for (camera, target, group) in &mut world.query::<(&Camera, Option<&Target>, Option<&Group>)>() {
        if !camera.was_cut() {
            continue;
        }
        let members = group.into_iter().flat_map(Group::keys).filter_map(Key::entity);
        for entity in members.chain(target.map(|target| target.0)).flat_map(|entity| ancestry(world, entity)) {
            if let Ok(transform) = world.get::<&T>(entity) {
                Tracking::of_mut(stage).poses.restart(entity, Some(Transform::read(&*transform)));
            }
        }
    }
}

fn prepare_shots(world: &World) {
    for (entity, shot) in &mut world.query::<(Entity, &Shot)>() {
        // Two cameras of one archetype cannot be borrowed at once, so the director's camera is copied.
        let director = shot.director.entity().and_then(|director| world.get::<&Camera>(director).ok());
        let Some(director) = director.map(|camera| camera.without_hidden_layers()) else { continue };
        if let Ok(mut camera) = world.get::<&mut Camera>(entity) {
            Director::prepare_shot(&director, &mut camera);
        }
    }
}

/// Gives each camera its final view: inside its bounds, shaken and snapped. Also joins or divides split screens.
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

/// Makes each camera that has a [`Director`] show the best of its shots. Call this system after [`bound`].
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
/// speed, and no frame shows the way between. In a group, only that member moves. Grids are recycled at once, and the
/// next `tick` reports the recycling.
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
    transform.set_position(per_axis(|axis| T::Scalar::from_f64(before[axis] + shift[axis])));
    let shift = DVec2::from(Transform::read(transform).position) - DVec2::from(before);
    Tracking::of_mut(stage).poses.jump(entity, shift.into());
    stage.touch(entity);
    for (camera, target, group) in &mut world.query::<(&mut Camera, Option<&Target>, Option<&mut Group>)>() {
        match group {
            Some(group) => group.warp_member(entity, shift.into()),
            None if target.is_some_and(|target| ancestry(world, target.0).any(|other| other == entity)) => {
                camera.warp(shift.into())
            }
            None => {}
        }
    }
    recycle_between_ticks::<T>(world, stage);
}
