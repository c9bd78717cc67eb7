//! The settings of a surface that reflects.

use crate::scene::LoopSpan;

/// Makes a [`Floor`](crate::Floor), a [`Layer`](crate::Layer) or a [`TileMap`](crate::TileMap) reflect.
///
/// A floor mirrors each plane of the scene at that plane's own shore. A layer or a tile map is water seen from above:
/// it mirrors the sprites on nearer layers about their feet, only where the water is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Water {
    /// The share of the mirror image in the water's colour, from 0 to 1.
    pub reflect: f64,
    /// How far ripples move the mirror image, in world units.
    pub ripple: f64,
    /// The length of a ripple across the screen, in world units. Seen from above, crests are a 16th of this apart.
    pub wavelength: f64,
    /// Ripples a second.
    pub rate: f64,
    /// The velocity at which the ripples drift, in world units a second. A floor uses only x.
    pub current: [f64; 2],
}

impl Default for Water {
    fn default() -> Self {
        Self::new(0.5)
    }
}

impl Water {
    /// Still water that reflects this share.
    pub const fn new(reflect: f64) -> Self {
        Self { reflect, ripple: 0.0, wavelength: 200.0, rate: 0.4, current: [0.0; 2] }
    }

    builders! {
        with_ripple => ripple: f64,
        with_wavelength => wavelength: f64,
        with_rate => rate: f64,
        with_current => current: [f64; 2],
        with_reflect => reflect: f64,
    }

    /// Changes the rate and the current slightly, if that makes the ripples repeat in a loop, as seen by a camera that
    /// travels this far over the water in that time.
    pub fn fit_to_loop(&mut self, span: LoopSpan, camera_travel: [f64; 2]) {
        self.rate = span.fit_rate(self.rate).unwrap_or(self.rate);
        for (speed, travel) in self.current.iter_mut().zip(camera_travel) {
            *speed = span.fit_speed(*speed, self.wavelength, travel);
        }
    }
}
