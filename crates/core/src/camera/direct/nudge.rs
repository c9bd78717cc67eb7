//! The one way in which zones, rails, vehicles, split screens and a game's own steps change a camera.

use std::{fmt::Debug, panic::RefUnwindSafe};

use crate::{
    camera::View,
    math::{Rect, clamp, finite_or, per_axis, positive_or, safe_coordinate, spring},
};

/// A change to a camera's view that lasts one substep. A nudge never changes the camera's own position, zoom or
/// rotation.
///
/// A nudge is applied before following and bounds, so the camera keeps all its guarantees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
#[non_exhaustive]
pub struct Nudge {
    /// A vector in world units that is added to where the camera aims. With no target, the vector is added to the view.
    pub offset: [f64; 2],
    /// A factor on the zoom.
    pub zoom: f64,
    /// An angle in radians that is added to the rotation. [`Stage::motion`](crate::Stage::motion) scales the angle.
    pub rotation: f64,
    /// The rectangle that the view's centre is kept in. Bounds, and keeping the target in view, overrule the fence.
    pub(crate) fence: Rect,
}

/// What a [`CameraStep`] is told about the substep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct StepContext {
    /// What the camera sees, before shaking.
    pub view: View,
    /// Where the camera's target is, counting every lap of a world that wraps.
    pub target: Option<[f64; 2]>,
    /// The target's velocity, not smoothed.
    pub velocity: [f64; 2],
    /// The seconds since the last call: 1/480, more after a stall, and 0 on a cut.
    pub dt: f64,
    /// Whether the camera has just started or been cut, so that a step should snap to its goal.
    pub is_cut: bool,
}

/// A behaviour of a game's own. The step is called once a substep, so even plain easing gives the same path at any
/// frame rate.
///
/// Lend the step to [`CameraRig::with_step`](crate::CameraRig::with_step), or put the step in a [`CameraSteps`].
pub trait CameraStep: Debug + Send + Sync + RefUnwindSafe + 'static {
    /// Adds to what the other behaviours have put in `nudge`. An invalid value, such as NaN, is ignored.
    fn step(&mut self, nudge: &mut Nudge, context: &StepContext);
}

/// Several [`CameraStep`]s, which run in order. As a component, the list gives steps to a camera.
#[derive(Debug, Default)]
pub struct CameraSteps(pub Vec<Box<dyn CameraStep>>);

impl CameraStep for CameraSteps {
    fn step(&mut self, nudge: &mut Nudge, context: &StepContext) {
        self.0.iter_mut().for_each(|step| step.step(nudge, context));
    }
}

impl Default for Nudge {
    fn default() -> Self {
        Self { offset: [0.0; 2], zoom: 1.0, rotation: 0.0, fence: Rect::EVERYTHING }
    }
}

impl Nudge {
    pub(crate) fn made_valid(self) -> Self {
        let offset = self.offset.map(|side| safe_coordinate(side, 0.0));
        let zoom = clamp(positive_or(self.zoom, 1.0), 1e-9, 1e9);
        Self { offset, zoom, rotation: safe_coordinate(self.rotation, 0.0), ..self }
    }

    /// Whether this nudge makes a visible difference. The tail of a spring that is dying away does not.
    pub(crate) fn changes(&self, view: &View) -> bool {
        const INVISIBLE: f64 = 1e-3;
        let offset = self.offset.map(|side| side / view.size()[1]);
        let amounts = [offset[0], offset[1], self.zoom - 1.0, self.rotation];
        self.fence != Rect::EVERYTHING || amounts.iter().any(|amount| amount.abs() > INVISIBLE)
    }

    /// Interpolates between two nudges. A side of the fence that is open in either nudge stays open.
    pub(crate) fn between([from, to]: &[Self; 2], part: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * part;
        let side =
            |from: [f64; 2], to: [f64; 2], open: f64| per_axis(|axis| finite_or(mix(from[axis], to[axis]), open));
        Self {
            offset: per_axis(|axis| mix(from.offset[axis], to.offset[axis])),
            zoom: mix(from.zoom, to.zoom),
            rotation: mix(from.rotation, to.rotation),
            fence: Rect {
                min: side(from.fence.min, to.fence.min, f64::NEG_INFINITY),
                max: side(from.fence.max, to.fence.max, f64::INFINITY),
            },
        }
    }
}

/// A number that follows a goal as a critically damped spring, so that neither the number nor its speed jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Spring {
    pub value: f64,
    pub speed: f64,
}

impl Spring {
    pub const fn at(value: f64) -> Self {
        Self { value, speed: 0.0 }
    }

    pub fn follow(&mut self, goal: f64, half_life: f64, context: &StepContext) -> f64 {
        let [value, speed] = spring([self.value, self.speed], [goal; 2], half_life, context.dt);
        let eases = half_life > 0.0 && !context.is_cut && (value + speed).is_finite();
        *self = if eases { Self { value, speed } } else { Self::at(goal) };
        self.value
    }
}
