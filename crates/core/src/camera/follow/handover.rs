use glam::DVec2;

use crate::{camera::SUBSTEP, math::smooth};

/// The eased move of the camera's aim from one target to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Handover {
    /// The vector from the new target to where the move began.
    pub start: DVec2,
    /// The fraction of the move's time that has passed.
    pub progress: f64,
    /// The length of the move, in seconds.
    pub duration: f64,
}

impl Handover {
    pub const NONE: Self = Self { start: DVec2::ZERO, progress: 0.0, duration: 0.0 };

    /// The vector from the target to the point that the camera follows in the target's place.
    pub fn offset(&self) -> DVec2 {
        self.start * (1.0 - smooth(self.progress))
    }

    /// As [`offset`](Self::offset), for a move that began at the end of a substep. The offset is linear within each
    /// substep, as a target's path must be for the frame rate not to matter.
    pub fn straightened_offset(&self) -> DVec2 {
        let substeps = self.duration / SUBSTEP;
        if !(self.progress < 1.0 && substeps >= 1.0) {
            return self.offset();
        }
        let played = self.progress * substeps;
        let [from, to] =
            [played.floor(), played.floor() + 1.0].map(|end| Self { progress: end / substeps, ..*self }.offset());
        from.lerp(to, played.fract())
    }

    pub fn advance(&mut self, dt: f64) {
        self.progress = (self.progress + dt / self.duration).min(1.0);
    }
}
