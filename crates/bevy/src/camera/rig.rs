//! A camera's state.

use multiplane_core::{self as engine, CameraStep, Hands, Impulse, View};

use crate::{
    bevy_prelude::*,
    camera::{BoundsShape, RailPoint, Screen},
};

/// Drives a camera's `Transform` and its orthographic projection's `scale`. Each camera setting requires a rig.
///
/// Query the rig to shake, cut or skip. You may still move, turn and scale the camera yourself: the rig goes on from
/// there. The rig counts as changed in the frames in which its view changes.
#[derive(Component, Debug, Default, Reflect)]
#[reflect(Component, Default, Debug)]
#[require(Transform)]
pub struct CameraRig {
    /// The scale and the rotation before the rig's effects. Both are reflected, so that a scene that is saved in the
    /// middle of a zoom or a turn does not load with that zoom or turn as the camera's own.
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
    /// While the camera has a director, the view that the camera would have with no shots.
    pub own_shot: Option<Box<OwnShot>>,
    /// The shot that is showing or being blended to, unless that is the camera's own.
    pub live_shot: Option<Entity>,
    pub screen: Screen,
    pub view: Option<View>,
    /// The entity that the camera follows, or that its live shot follows.
    pub followed: Option<Entity>,
    /// Whether the camera has been cut since its last step.
    pub is_cut: bool,
    /// The time that the sequence is to seek to, once this frame's settings have been read.
    pub(super) pending_seek: Option<f32>,
    pub(super) built: BuiltFrom,
    pub(super) written: Option<WrittenPose>,
}

#[derive(Debug)]
pub(crate) struct OwnShot {
    pub camera: engine::Camera,
    /// Seconds that a blend back to this shot takes, which is as long as the blend away from it took.
    pub blend_time: f64,
}

impl RigState {
    /// The camera that follows the target, and that the game moves.
    pub fn own_camera(&mut self) -> &mut engine::Camera {
        self.own_shot.as_mut().map_or(&mut self.camera, |own| &mut own.camera)
    }
}

/// The settings that core's behaviours were last built from. Rebuilding a behaviour loses its state, so a behaviour is
/// rebuilt only when these change.
#[derive(Debug, Default)]
pub(super) struct BuiltFrom {
    pub bounds: Option<BoundsShape>,
    /// The rail's points, and whether the rail is curved.
    pub rail: Option<(Vec<RailPoint>, bool)>,
    pub members: Vec<Entity>,
    pub has_shake_settings: bool,
}

/// What a rig last wrote to its entity's components. Any difference in the next frame is the game's doing.
#[derive(Clone, Copy, Debug)]
pub(super) struct WrittenPose {
    pub local: Transform,
    pub global: Affine3A,
    pub scale: f32,
}

impl CameraRig {
    /// Snaps to the target and forgets all motion, as after a respawn. To keep the motion, use [`Warp`](crate::Warp).
    pub fn cut(&mut self) {
        self.state.camera.cut();
        self.state.is_cut = true;
    }

    /// Makes the camera take this long to travel to the [`Target`](crate::Target) that you set in this frame.
    pub fn retarget(&mut self, seconds: f32) {
        self.state.own_camera().retarget(seconds.into());
    }

    /// Shakes the camera. Trauma adds up to 1 and dies away, and the motion goes with the square of the trauma.
    pub fn add_trauma(&mut self, amount: f32) {
        self.state.behaviors.shake.get_or_insert_default().add_trauma(amount.into());
    }

    /// Knocks the view by `push`, as a damped oscillation. The knock fades to nothing at `range` from `origin`.
    pub fn add_impulse(&mut self, push: Vec2, origin: Vec2, range: f32) {
        let impulse = Impulse::new(push).with_origin(origin).with_range(range.into());
        self.state.behaviors.shake.get_or_insert_default().add_impulse(impulse);
    }

    /// Shows what the camera's [`Sequence`](crate::Sequence) would show after playing for this long.
    pub fn seek_sequence(&mut self, seconds: f32) {
        self.state.pending_seek = Some(seconds);
    }

    /// Jumps to the end of the camera's sequence.
    pub fn skip_sequence(&mut self) {
        self.seek_sequence(f32::INFINITY);
    }

    /// Plays the camera's sequence again, setting out from the view that the sequence ends on.
    pub fn replay_sequence(&mut self) {
        self.state.sequence.iter_mut().for_each(engine::Sequence::replay);
    }

    /// The input for dragging, pinching and wheeling a camera that has no target. Positions are in physical pixels from
    /// the viewport's top left.
    pub fn hands(&mut self) -> &mut Hands {
        self.state.hands.get_or_insert_default()
    }

    /// Adds a behaviour of your own, which runs before the bounds apply.
    pub fn add_step(&mut self, step: impl CameraStep) {
        self.state.steps.0.push(Box::new(step));
    }

    /// The [`Shot`](crate::Shot) that is showing or being blended to, or `None` while the camera shows its own view.
    pub fn live_shot(&self) -> Option<Entity> {
        self.state.live_shot
    }

    /// What the camera saw in its last step, in f64. The view's screen is the viewport, in physical pixels.
    pub fn view(&self) -> Option<&View> {
        self.state.view.as_ref()
    }
}
