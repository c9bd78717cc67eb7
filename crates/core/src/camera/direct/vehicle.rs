use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use crate::{
    camera::{Hooks, Nudge, Spring, StepContext, saved_fields},
    math::{finite_or, positive_or, shortest_turn, smooth},
    scene::WorldWrap,
};

/// Turns a camera with its target, and zooms the camera out with the target's speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Vehicle {
    /// What the camera turns with.
    pub turn: Turn,
    /// The target's rotation in radians, for [`Turn::WithTarget`]. The `follow` system sets this field.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub heading: f64,
    /// Seconds to close half of a turn.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub turn_half_life: f64,
    /// The target's speed at which the zoom is multiplied by all of `top_zoom`.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub top_speed: f64,
    /// The factor on the zoom at top speed. A factor below 1 zooms out.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub top_zoom: f64,
    /// Seconds to close half of a change of zoom.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub zoom_half_life: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(in crate::camera) state: VehicleState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct VehicleState {
    /// The heading at this moment of the frame.
    pub interpolated_heading: f64,
    pub rotation: Spring,
    pub log_zoom: Spring,
}

/// What a [`Vehicle`]'s camera turns with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Turn {
    /// The camera does not turn.
    Never,
    /// The camera turns with the target's rotation, so that the target stays upright on screen.
    #[default]
    WithTarget,
    /// The camera turns so that the target's motion points up the screen.
    WithTravel,
}

impl Vehicle {
    /// A camera that turns with its target, and whose zoom is multiplied by `top_zoom` at `top_speed`.
    pub const fn new(top_speed: f64, top_zoom: f64) -> Self {
        let state = VehicleState { interpolated_heading: 0.0, rotation: Spring::at(0.0), log_zoom: Spring::at(0.0) };
        Self {
            turn: Turn::WithTarget,
            heading: 0.0,
            turn_half_life: 0.25,
            top_speed,
            top_zoom,
            zoom_half_life: 0.6,
            state,
        }
    }

    builders! {
        with_turn => turn: Turn,
        with_turn_half_life => turn_half_life: f64,
        with_zoom_half_life => zoom_half_life: f64,
        with_heading => heading: f64,
    }
}

impl Default for Vehicle {
    /// The camera turns with its target, and does not zoom.
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

impl Hooks for Vehicle {
    saved_fields!(heading: f64, state: VehicleState);
    type Snapshot = ();
    const NUDGES: bool = true;

    /// The target turns at an even rate during a frame.
    fn advance_input(&mut self, part: f64, _: WorldWrap) {
        let heading = &mut self.state.interpolated_heading;
        *heading += finite_or(shortest_turn(*heading, self.heading), 0.0) * part;
    }

    fn nudge(&mut self, nudge: &mut Nudge, context: &StepContext) {
        let velocity = DVec2::from(context.velocity);
        if context.is_cut {
            self.advance_input(1.0, context.view.wrap);
        }
        let state = &mut self.state;
        if self.turn == Turn::WithTravel && velocity.length() > context.view.size()[1] * 1e-3 {
            self.heading = velocity.to_angle() + FRAC_PI_2 * context.view.projection.y_sign;
            state.interpolated_heading = self.heading;
        }
        let goal = if self.turn == Turn::Never { 0.0 } else { state.interpolated_heading };
        let goal = state.rotation.value + shortest_turn(state.rotation.value, goal);
        nudge.rotation += state.rotation.follow(goal, self.turn_half_life, context);
        let log_zoom = positive_or(self.top_zoom, 1.0).ln() * smooth(velocity.length() / self.top_speed);
        nudge.zoom *= state.log_zoom.follow(log_zoom, self.zoom_half_life, context).exp();
    }
}
