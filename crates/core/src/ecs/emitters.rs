//! Tells emitters where their entities are.

use hecs::{Entity, Satisfies, World};

use super::parent::{Hierarchy, ancestry};
use crate::{
    scene::{Depth, Emitter, ReadTransform, Transform},
    stage::Stage,
};

/// Records where each [`Emitter`] is now, so that its particles stay where they were born. An emitter whose entity has
/// no `T` stays at its own position.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
/// # let mut frame = Frame::default();
/// world.spawn((Camera::default(),));
/// world.spawn((Transform::at([50.0, 0.0]), Emitter::default().with_burst(3)));
/// systems::emit::<Transform>(&world, &stage);
/// extract::<Transform>(&world, &stage, &mut frame);
/// assert_eq!(frame.flatten().map(|flat| flat.corners()[0]).collect::<Vec<_>>(), [[448.0, 298.0]; 3]);
/// ```
pub fn emit<T: ReadTransform>(world: &World, stage: &Stage) {
    let hierarchy = Hierarchy { world, stage: Some(stage), camera: None };
    for (entity, emitter, has_transform) in &mut world.query::<(Entity, &mut Emitter, Satisfies<&T>)>() {
        let depth = ancestry(world, entity).last().and_then(|root| world.get::<&Depth>(root).ok());
        emitter.depth = depth.map(|depth| depth.0).or(emitter.depth);
        let wrap = if emitter.depth.is_some() { stage.wrap } else { stage.wrap_on(emitter.layer) };
        let pose = if has_transform { hierarchy.pose::<T>(entity) } else { Some(Transform::default()) };
        match pose {
            Some(pose) => emitter.ride(&pose, stage.time, wrap),
            // An ancestor has been despawned. The particles that are in the air live on.
            None => emitter.rate = 0.0,
        }
    }
}
