//! The settings of a surface that reflects.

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

    /// Changes the rate and the current slightly, so that the ripples repeat every `seconds`, as seen by a camera that
    /// travels this far over the water in that time.
    pub fn fit_to_loop(&mut self, seconds: f64, camera_travel: [f64; 2]) {
        if self.rate != 0.0 {
            self.rate = (self.rate.abs() * seconds).round().max(1.0).copysign(self.rate) / seconds;
        }
        for (speed, travel) in self.current.iter_mut().zip(camera_travel) {
            *speed = looping_speed(*speed, self.wavelength, seconds, travel);
        }
    }
}

/// The speed nearest to `speed` at which a pattern passes a travelling camera a whole number of times in `seconds`. A
/// pattern that would pass by an eighth of its period or more is not stopped.
pub(super) fn looping_speed(speed: f64, period: f64, seconds: f64, camera_travel: f64) -> f64 {
    let laps = (speed * seconds - camera_travel) / period;
    let whole = if laps.abs() < 0.125 { 0.0 } else { laps.abs().round().max(1.0).copysign(laps) };
    Some((whole * period + camera_travel) / seconds).filter(|fitted| fitted.is_finite()).unwrap_or(speed)
}
