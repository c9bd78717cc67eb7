//! The settings of a scripted camera move.

use multiplane_core as engine;

use crate::{
    bevy_prelude::*,
    camera::{CameraRig, Easing},
};

/// Takes a camera away from the game for a while. A sequence starts when it is inserted, and again when it is changed.
///
/// The camera goes on following underneath, and the sequence returns to that view. See [`CameraRig::skip_sequence`].
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Sequence {
    /// The steps. Each cue starts when the cues before it have ended.
    pub cues: Vec<Cue>,
    /// Whether the sequence may show what is outside the camera's bounds.
    pub free: bool,
}

/// Makes a camera and its shots run on real time, so that a [`Sequence`], a blend or a shake plays while virtual time is
/// paused or slowed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct RealTime;

/// One step of a [`Sequence`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Cue {
    /// What the cue does.
    pub action: CueAction,
    /// How long the action takes.
    pub seconds: f32,
    /// The action's easing. With `None`, a move is smooth, and a shake dies away evenly.
    pub easing: Option<Easing>,
    /// Whether this cue starts when the cue before it starts.
    pub together: bool,
}

/// What a [`Cue`] does.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[non_exhaustive]
pub enum CueAction {
    /// Moves the view's centre to a world point.
    GoTo(Vec2),
    /// Zooms to a level.
    Zoom(f32),
    /// Shakes with a trauma from 0 to 1.
    Shake(f32),
    /// Holds the view as it is.
    Hold,
    /// Returns to the game's own view. With no such cue, the last view stays until the sequence is removed.
    Back,
}

impl Cue {
    /// A cue that starts when the cues before it have ended.
    pub const fn new(action: CueAction, seconds: f32) -> Self {
        Self { action, seconds, easing: None, together: false }
    }

    fn build(&self) -> engine::Cue {
        let seconds = self.seconds.into();
        let cue = match self.action {
            CueAction::GoTo(point) => engine::Cue::go_to(point, seconds),
            CueAction::Zoom(level) => engine::Cue::zoom(level.into(), seconds),
            CueAction::Shake(trauma) => engine::Cue::shake(trauma.into(), seconds),
            CueAction::Hold => engine::Cue::hold(seconds),
            CueAction::Back => engine::Cue::back(seconds),
        };
        let cue = self.easing.map_or(cue, |easing| cue.with_curve(easing.build()));
        if self.together { cue.together() } else { cue }
    }
}

impl Sequence {
    /// A sequence that stays inside the camera's bounds.
    pub fn new(cues: impl IntoIterator<Item = Cue>) -> Self {
        Self { cues: cues.into_iter().collect(), free: false }
    }

    pub(super) fn build(&self) -> engine::Sequence {
        engine::Sequence::new(self.cues.iter().map(Cue::build)).with_free(self.free)
    }
}
