//! The fixed steps in which a camera plays time.

/// The length of a substep, in seconds.
pub(crate) const SUBSTEP: f64 = 1.0 / 480.0;

/// A stretch of time that lies within one frame and within one substep.
#[derive(Clone, Copy)]
pub(crate) struct Slice {
    pub seconds: f64,
    /// The fraction of the target's remaining travel in this frame that happens during the slice.
    pub target_part: f64,
    pub ends_substep: bool,
    /// The fraction of the substep that has passed at the end of the slice.
    pub phase: f64,
}
