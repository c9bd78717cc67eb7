use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::nudge::Sprung;
use crate::{
    camera::{Moment, Nudge},
    math::{finite_or, positive_or, shortest_turn, smooth},
};

/// Turns a camera with its target, and zooms it out with speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vehicle {
    /// What it turns with.
    pub turn: Turn,
    /// The target's rotation in radians, for [`Turn::WithTarget`]. The `follow` system sets it.
    pub heading: f64,
    /// Seconds to close half of a turn.
    pub turn_half_life: f64,
    /// The target's speed at which the zoom is multiplied by all of `top_zoom`.
    pub top_speed: f64,
    /// Below 1 it zooms out.
    pub top_zoom: f64,
    /// Seconds to close half of a change of zoom.
    pub zoom_half_life: f64,
    /// The heading at this moment of the frame.
    pub(super) seen: f64,
    pub(super) rotation: Sprung,
    pub(super) log_zoom: Sprung,
}

/// What a [`Vehicle`]'s camera turns with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// Nothing.
    Never,
    /// The target's rotation, so that its picture stays upright.
    #[default]
    WithTarget,
    /// The target's motion, which it keeps pointing up the screen.
    WithTravel,
}

impl Vehicle {
    /// It turns with its target, and at `top_speed` has multiplied the zoom by `top_zoom`.
    pub const fn new(top_speed: f64, top_zoom: f64) -> Self {
        let (turn, rest) = (Turn::WithTarget, Sprung::at(0.0));
        Self {
            turn,
            heading: 0.0,
            turn_half_life: 0.25,
            top_speed,
            top_zoom,
            zoom_half_life: 0.6,
            seen: 0.0,
            rotation: rest,
            log_zoom: rest,
        }
    }

    builders! {
        with_turn => turn: Turn,
        with_turn_half_life => turn_half_life: f64,
        with_zoom_half_life => zoom_half_life: f64,
    }

    /// The target turns evenly through a frame, and has made this part of what was left.
    pub(crate) fn advance(&mut self, part: f64) {
        self.seen += finite_or(shortest_turn(self.seen, self.heading), 0.0) * part;
    }

    pub(crate) fn nudge(&mut self, nudge: &mut Nudge, moment: &Moment) {
        let velocity = DVec2::from(moment.velocity);
        if moment.is_cut {
            self.advance(1.0);
        }
        if self.turn == Turn::WithTravel && velocity.length() > moment.view.size()[1] * 1e-3 {
            self.heading = velocity.to_angle() + FRAC_PI_2 * moment.view.projection.y_sign;
            self.seen = self.heading;
        }
        let goal = if self.turn == Turn::Never { 0.0 } else { self.seen };
        let goal = self.rotation.value + shortest_turn(self.rotation.value, goal);
        nudge.rotation += self.rotation.follow(goal, self.turn_half_life, moment);
        let log_zoom = positive_or(self.top_zoom, 1.0).ln() * smooth(velocity.length() / self.top_speed);
        nudge.zoom *= self.log_zoom.follow(log_zoom, self.zoom_half_life, moment).exp();
    }
}
