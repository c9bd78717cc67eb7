//! What zones and a sequence do to the weather, the light and the colour that one camera sees.

use glam::DVec2;

use crate::{
    math::{decay, ease},
    scene::LookMix,
};

/// What the zones that a camera's target is in ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Conditions {
    pub thickness: f64,
    pub wind: DVec2,
    pub look: LookMix,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { thickness: 1.0, wind: DVec2::ZERO, look: LookMix::default() }
    }
}

/// What zones do to the weather now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Air {
    /// A factor on the weather's thickness.
    pub thickness: f64,
    /// A velocity that is added to the weather's own.
    pub wind: DVec2,
    /// How far that wind has carried the weather.
    pub blown: DVec2,
}

impl Default for Air {
    fn default() -> Self {
        Self { thickness: 1.0, wind: DVec2::ZERO, blown: DVec2::ZERO }
    }
}

/// The air and the look of one camera, which ease toward a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Climate {
    pub air: Air,
    pub look: LookMix,
    /// `None` where no zone asks for anything.
    pub goal: Option<Conditions>,
    pub half_life: f64,
    /// The look that the camera's sequence shows, which every step computes afresh.
    pub sequence: LookMix,
}

impl Climate {
    /// Jumps to the goal.
    pub fn snap(&mut self) {
        let Conditions { thickness, wind, look } = self.goal.unwrap_or_default();
        self.air = Air { thickness, wind, ..self.air };
        self.look = look;
    }

    pub fn advance(&mut self, dt: f64) {
        let Air { thickness, wind, .. } = self.air;
        if self.goal.is_none() && thickness == 1.0 && wind == DVec2::ZERO && self.look.is_empty() {
            return;
        }
        let goal = self.goal.unwrap_or_default();
        let decay = decay(self.half_life, dt);
        let toward = |now: f64, goal: f64| if (now - goal).abs() < 1e-9 { goal } else { ease(now, [goal; 2], decay) };
        self.air.thickness = toward(thickness, goal.thickness);
        self.air.wind = DVec2::new(toward(wind.x, goal.wind.x), toward(wind.y, goal.wind.y));
        if decay > 0.0 {
            self.air.blown += (goal.wind + (wind - self.air.wind) / decay) * dt;
        }
        self.look =
            if self.look.is_near(&goal.look) { goal.look } else { goal.look.toward(&self.look, (-decay).exp()) };
    }
}
