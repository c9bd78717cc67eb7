//! Weather and emitters, which share one style of particle. Neither stores a particle.

mod eased;
mod emitter;
mod presets;
mod style;
mod trail;
mod weather;

pub(crate) use self::trail::Births;
pub use self::{
    emitter::Emitter,
    style::{ParticleShape, ParticleStyle, Stops},
    weather::Weather,
};
