//! A camera's state.

use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use multiplane_core::{self as engine, CameraStep, Hands, Impulse, View};

use super::{drive::Written, settings::Built};
use crate::{
    camera::Screen,
    mirror::{Mirror, entity_of},
};

/// Drives a camera's `Transform` and its orthographic projection's `scale`. Each of a camera's settings requires it.
///
/// Query it to shake, cut or skip. You may still move, turn and scale the camera yourself: the rig goes on from there.
/// It counts as changed in the frames in which its view does.
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component, Default, Debug)]
#[require(Transform)]
pub struct CameraRig {
    /// A scene that is saved in the middle of a zoom or a turn must not load with that as the camera's own.
    pub(super) unzoomed_scale: Option<f32>,
    pub(super) own_rotation: Option<f32>,
    #[reflect(ignore)]
    pub(crate) state: Box<RigState>,
}

#[derive(Debug, Default)]
pub(crate) struct RigState {
    pub camera: engine::Camera,
    pub behaviors: engine::Behaviors,
    pub sequence: Option<engine::Sequence>,
    pub hands: Option<Hands>,
    pub steps: engine::CameraSteps,
    pub director: engine::Director,
    pub blends: engine::Blends,
    pub screen: Screen,
    pub view: Option<View>,
    /// The entity that it follows, or that its live shot does.
    pub followed: Option<Entity>,
    /// Whether it has been cut since its last step.
    pub is_cut: bool,
    /// Where the sequence is to go once this frame's settings have been read.
    pub(super) sought: Option<f32>,
    pub(super) built: Built,
    pub(super) written: Option<Written>,
}

impl CameraRig {
    /// Snaps to the target and forgets all motion, as after a respawn. To keep the motion, use [`Warp`](crate::Warp).
    pub fn cut(&mut self) {
        self.state.camera.cut();
        self.state.is_cut = true;
    }

    /// Takes this long to travel to the [`Target`](crate::Target) that you set in this frame.
    pub fn retarget(&mut self, seconds: f32) {
        self.state.camera.retarget(seconds.into());
    }

    /// Shakes. Trauma adds up to 1 and dies away, and the shaking is its square.
    pub fn add_trauma(&mut self, amount: f32) {
        self.state.behaviors.shake.get_or_insert_default().add_trauma(amount.into());
    }

    /// Knocks the view by `push`, and lets it ring out. It fades to nothing at `range` from `origin`.
    pub fn add_impulse(&mut self, push: Vec2, origin: Vec2, range: f32) {
        let impulse = Impulse::new(push.to_core()).with_origin(origin.to_core()).with_range(range.into());
        self.state.behaviors.shake.get_or_insert_default().add_impulse(impulse);
    }

    /// Shows what its [`Sequence`](crate::Sequence) would after playing for this long.
    pub fn seek_sequence(&mut self, seconds: f32) {
        self.state.sought = Some(seconds);
    }

    /// Jumps to the end of its sequence.
    pub fn skip_sequence(&mut self) {
        self.seek_sequence(f32::INFINITY);
    }

    /// Plays its sequence again, setting out from the view that the sequence ends on.
    pub fn replay_sequence(&mut self) {
        self.state.sequence.iter_mut().for_each(engine::Sequence::replay);
    }

    /// For dragging, pinching and wheeling a camera that has no target. Give it physical pixels from the viewport's top left.
    pub fn hands(&mut self) -> &mut Hands {
        self.state.hands.get_or_insert_default()
    }

    /// Adds a behaviour of your own, which runs before the bounds apply.
    pub fn add_step(&mut self, step: impl CameraStep) {
        self.state.steps.0.push(Box::new(step));
    }

    /// The [`Shot`](crate::Shot) that is showing, or being blended to.
    pub fn live_shot(&self) -> Option<Entity> {
        self.state.director.live().map(entity_of)
    }

    /// What it saw in its last step, in f64. Its screen is the viewport, in physical pixels.
    pub fn view(&self) -> Option<&View> {
        self.state.view.as_ref()
    }
}
