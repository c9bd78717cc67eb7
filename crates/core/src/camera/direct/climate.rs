//! What zones do to the weather that one camera sees.

use glam::DVec2;

use crate::math::{decay, ease};

/// A factor on the weather's thickness, and a velocity that is added to the weather's own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Conditions {
    pub thickness: f64,
    pub wind: DVec2,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { thickness: 1.0, wind: DVec2::ZERO }
    }
}

/// The conditions of one camera, which ease toward those of the zones that its target is in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Climate {
    pub now: Conditions,
    pub goal: Conditions,
    pub half_life: f64,
    /// How far the zones' wind has carried the weather.
    pub blown: DVec2,
}

impl Climate {
    pub fn advance(&mut self, dt: f64) {
        if self.now == self.goal && self.now.wind == DVec2::ZERO {
            return;
        }
        let decay = decay(self.half_life, dt);
        let toward = |now: f64, goal: f64| if (now - goal).abs() < 1e-9 { goal } else { ease(now, [goal; 2], decay) };
        let Conditions { thickness, wind } = self.now;
        self.now.thickness = toward(thickness, self.goal.thickness);
        self.now.wind = DVec2::new(toward(wind.x, self.goal.wind.x), toward(wind.y, self.goal.wind.y));
        if decay > 0.0 {
            self.blown += (self.goal.wind + (wind - self.now.wind) / decay) * dt;
        }
    }
}
