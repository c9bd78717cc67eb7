//! Saving and restoring a camera's entity.

use hecs::{Entity, EntityBuilder, NoSuchEntity, World};

use crate::{
    camera::{Behaviors, Camera, Director, Hands, SavedCamera, Sequence, Shot, Split},
    stage::Stage,
};

/// Saves an entity's [`Camera`] with its behaviours, [`Director`], [`Shot`] and [`Sequence`]. `None` if the entity has
/// no camera.
///
/// The [`Target`](crate::Target) is not saved, since an entity handle is valid only in the current run of the game.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let stage = Stage::new([800, 600]);
/// # let hero = world.spawn((Transform::default(),));
/// let camera = world.spawn(presets::top_down(Camera::at([70.0, 0.0]), hero));
/// let saved = save_camera(&world, &stage, camera).unwrap();
///
/// let restored = world.spawn((Target(hero),));
/// restore_camera(&mut world, &stage, restored, &saved).unwrap();
/// assert_eq!(world.get::<&Camera>(restored).unwrap().position, [70.0, 0.0]);
/// ```
pub fn save_camera(world: &World, stage: &Stage, entity: Entity) -> Option<SavedCamera> {
    let entity = world.entity(entity).ok()?;
    let mut saved = SavedCamera::new(&*entity.get::<&Camera>()?, &Behaviors::of(entity), stage);
    if let Some(director) = entity.get::<&Director>() {
        saved = saved.with_director(Director::clone(&director));
    }
    if let Some(shot) = entity.get::<&Shot>() {
        saved = saved.with_shot(*shot);
    }
    if let Some(sequence) = entity.get::<&Sequence>() {
        saved = saved.with_sequence(Sequence::clone(&sequence));
    }
    Some(saved)
}

/// Restores a saved camera onto an entity. The entity loses any behaviour, [`Director`] or [`Shot`] that the save
/// lacks, and keeps its [`Target`](crate::Target) and its other components. See [`SavedCamera::restore`].
///
/// A [`Sequence`] that the save lacks is stopped, and plays again only if you set its time. Any coasting after a drag
/// by [`Hands`] stops. A save of version 2 holds no blend rules, so the entity's director keeps the rules that it has.
pub fn restore_camera(
    world: &mut World,
    stage: &Stage,
    entity: Entity,
    saved: &SavedCamera,
) -> Result<(), NoSuchEntity> {
    Behaviors::remove_from(world, entity);
    let old_director = world.remove_one::<Director>(entity).unwrap_or_default();
    world.remove_one::<Shot>(entity).ok();
    world.get::<&mut Sequence>(entity).map(|mut sequence| sequence.stop()).ok();
    world.get::<&mut Hands>(entity).map(|mut hands| hands.stop()).ok();
    world.get::<&mut Split>(entity).map(|mut split| split.restart()).ok();

    let (mut camera, behaviors) = saved.restore(stage);
    if let Ok(old) = world.get::<&Camera>(entity) {
        camera.effect = old.effect;
        camera.target = old.target;
    }
    let mut parts = EntityBuilder::new();
    behaviors.add_to(parts.add(camera));
    if let Some(director) = saved.director() {
        parts.add(if saved.lacks_blend_rules { director.with_blends(old_director.blends) } else { director });
    }
    if let Some(shot) = saved.shot() {
        parts.add(shot);
    }
    if let Some(sequence) = saved.sequence() {
        parts.add(sequence);
    }
    world.insert(entity, parts.build())
}
