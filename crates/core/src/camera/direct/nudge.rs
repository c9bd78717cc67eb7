//! The one way in which zones, rails, vehicles, split screens and a game's own steps change a camera.

use std::{fmt::Debug, panic::RefUnwindSafe};

use crate::{
    camera::View,
    math::{Rect, clamp, finite_or, per_axis, positive_or, safe_coordinate, spring},
};

/// A change to a camera that lasts one substep, and never to its own position, zoom or rotation.
///
/// It comes before following and bounds, so the camera keeps all its guarantees.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nudge {
    /// Added to where the camera aims, in world units. With no target, it is added to the view.
    pub offset: [f64; 2],
    /// Multiplies the zoom.
    pub zoom: f64,
    /// Added to the rotation, in radians. [`Stage::motion`](crate::Stage::motion) scales it.
    pub rotation: f64,
    /// Where the view's centre may be. Bounds, and keeping the target in view, overrule it.
    pub(crate) fence: Rect,
}

/// What a [`CameraStep`] knows.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moment {
    /// What the camera sees, before shaking.
    pub view: View,
    /// Where its target is, counting every lap of a world that wraps.
    pub target: Option<[f64; 2]>,
    /// The target's velocity, not smoothed.
    pub velocity: [f64; 2],
    /// The seconds since the last call: 1/480, more after a stall, and 0 on a cut.
    pub dt: f64,
    /// Whether the camera has just started or been cut, so that a step should snap to where it is going.
    pub is_cut: bool,
}

/// A behaviour of a game's own. It is called once a substep, so even plain easing gives the same path at any frame rate.
///
/// Lend it to [`CameraRig::with_step`](crate::CameraRig::with_step), or put it in a [`CameraSteps`].
pub trait CameraStep: Debug + Send + Sync + RefUnwindSafe + 'static {
    /// Adds to what the other behaviours have put in `nudge`. A value that makes no sense is ignored.
    fn step(&mut self, nudge: &mut Nudge, moment: &Moment);
}

/// Several [`CameraStep`]s, which run in order. It is also the component that gives them to a camera.
#[derive(Debug, Default)]
pub struct CameraSteps(pub Vec<Box<dyn CameraStep>>);

impl CameraStep for CameraSteps {
    fn step(&mut self, nudge: &mut Nudge, moment: &Moment) {
        self.0.iter_mut().for_each(|step| step.step(nudge, moment));
    }
}

impl Default for Nudge {
    fn default() -> Self {
        Self { offset: [0.0; 2], zoom: 1.0, rotation: 0.0, fence: Rect::EVERYTHING }
    }
}

impl Nudge {
    pub(crate) fn made_valid(self) -> Self {
        let (offset, zoom) =
            (self.offset.map(|side| safe_coordinate(side, 0.0)), clamp(positive_or(self.zoom, 1.0), 1e-9, 1e9));
        Self { offset, zoom, rotation: safe_coordinate(self.rotation, 0.0), ..self }
    }

    /// Whether this nudge makes a difference that can be seen. What a spring leaves as it dies away does not.
    pub(crate) fn changes(&self, view: &View) -> bool {
        const UNSEEN: f64 = 1e-3;
        let offset = self.offset.map(|side| side / view.size()[1]);
        let amounts = [offset[0], offset[1], self.zoom - 1.0, self.rotation];
        self.fence != Rect::EVERYTHING || amounts.iter().any(|amount| amount.abs() > UNSEEN)
    }

    /// A side of the fence that is open at either end stays open.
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

/// A number that follows a goal as a spring does, so that neither it nor its speed jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Sprung {
    pub value: f64,
    pub speed: f64,
}

impl Sprung {
    pub const fn at(value: f64) -> Self {
        Self { value, speed: 0.0 }
    }

    pub fn follow(&mut self, goal: f64, half_life: f64, moment: &Moment) -> f64 {
        let [value, speed] = spring([self.value, self.speed], [goal; 2], half_life, moment.dt);
        let eases = half_life > 0.0 && !moment.is_cut && (value + speed).is_finite();
        *self = if eases { Self { value, speed } } else { Self::at(goal) };
        self.value
    }
}
