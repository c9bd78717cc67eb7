//! Moves that are not travel: crossing the seam of a world that wraps, and teleports.

use bevy_ecs::system::RunSystemOnce;

use crate::{
    bevy_prelude::*,
    camera::{CameraRig, Target},
    mirror::{Mirror, key_of},
    motion::Interpolated,
    poses::{Poses, ancestry},
    stage::SharedStage,
};

/// Keeps an entity's position inside a world that [wraps](crate::MultiplaneSettings::wrap).
///
/// Without `Wraps` the entity is still drawn and followed correctly, but its coordinates grow without end. Do not use
/// `Wraps` on a [`Parallax`](crate::Parallax) layer, whose laps are of another length.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Transform)]
pub struct Wraps;

/// An entity that [`Wraps`] has crossed the seam.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wrapped {
    /// The entity that moved.
    pub entity: Entity,
    /// The vector that was added to the entity's position in the world.
    pub shift: Vec2,
}

/// Teleports an entity by this vector, along with every camera that follows the entity. The cameras keep their lag and
/// speed, and no frame shows the way between: `commands.entity(hero).queue(Warp(shift))`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warp(pub Vec2);

impl EntityCommand for Warp {
    type Out = ();

    fn apply(self, entity: EntityWorldMut) {
        let id = entity.id();
        if let Err(error) = entity.into_world_mut().run_system_once_with(warp, (id, self.0)) {
            log::error!("{id} was not warped: {error}");
        }
    }
}

fn warp(
    In((entity, shift)): In<(Entity, Vec2)>,
    mut poses: Poses,
    mut bodies: Query<&mut Interpolated>,
    mut cameras: Query<(&mut CameraRig, Option<&Target>)>,
) {
    if !jump(entity, shift, &mut poses, &mut bodies) {
        return;
    }
    for (mut rig, target) in &mut cameras {
        let state = &mut *rig.bypass_change_detection().state;
        if let Some(group) = &mut state.behaviors.group {
            group.warp_member(key_of(entity), shift.to_core());
        } else if target.is_some_and(|target| ancestry(target.0, &poses.parents).any(|other| other == entity)) {
            state.own_camera().warp(shift.to_core());
        }
    }
}

pub(crate) fn wrap(
    wrapping: Query<Entity, With<Wraps>>,
    mut poses: Poses,
    mut bodies: Query<&mut Interpolated>,
    stage: Res<SharedStage>,
    mut messages: MessageWriter<Wrapped>,
) {
    for entity in &wrapping {
        let Some(position) = poses.position(entity) else { continue };
        let shift = (DVec2::from(stage.0.wrap.wrap(position)) - DVec2::from(position)).as_vec2();
        if shift != Vec2::ZERO && jump(entity, shift, &mut poses, &mut bodies) {
            messages.write(Wrapped { entity, shift });
        }
    }
}

/// Moves an entity by `shift` in the world, with no interpolation. Returns whether the move could be made.
fn jump(entity: Entity, shift: Vec2, poses: &mut Poses, bodies: &mut Query<&mut Interpolated>) -> bool {
    let shift = poses.of_parent(entity).inverse().transform_vector3(shift.extend(0.0));
    let Some(mut transform) = poses.transforms.get_mut(entity).ok().filter(|_| shift.is_finite()) else { return false };
    if let Ok(mut body) = bodies.get_mut(entity) {
        body.bypass_change_detection().jump(transform.translation, transform.translation + shift);
    }
    transform.translation += shift;
    true
}
