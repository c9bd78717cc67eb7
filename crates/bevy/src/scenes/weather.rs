//! The settings of weather.

use bevy_color::{Color, ColorToPacked};
use multiplane_core as engine;

use crate::bevy_prelude::*;

/// Seconds in which the weather eases to a new wind or thickness.
const CHANGE_TIME: f64 = 1.0;

/// Endless snow, rain or other particles, at many depths. Spawn it as an entity of its own, or put it on a camera.
///
/// Every `Camera2d` that shares a render layer with the entity sees the weather. Particles that are deeper than the
/// world are at z = -500, and nearer ones are at z = 500. On a camera with a [`Backdrop`](crate::Backdrop), the weather
/// falls among the scene's layers, and is measured in the scene's units.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(Visibility)]
pub struct Weather {
    /// The look and the motion of the particles.
    pub kind: WeatherKind,
    /// The share of the particles that shows, from 0 to 1. A change fades particles in or out over a second.
    pub thickness: f32,
    /// A velocity that is added to the kind's own, in units a second. A change is eased over a second.
    pub wind: Vec2,
    /// How many particles are seen in 1000 x 1000 units of the view. `None` means the kind's own number.
    pub count: Option<f32>,
    /// The size of a particle at the world's depth. The kinds' own sizes suit a view that is 720 units high.
    pub size: Option<f32>,
    /// The particles' colour. `None` means the kind's own colour.
    pub color: Option<Color>,
}

/// A kind of [`Weather`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each name says what falls or floats")]
pub enum WeatherKind {
    #[default]
    Snow,
    Rain,
    Leaves,
    Petals,
    Dust,
    Fireflies,
    Embers,
    Stars,
}

impl Weather {
    /// Weather with the settings of its kind.
    pub const fn new(kind: WeatherKind) -> Self {
        Self { kind, thickness: 1.0, wind: Vec2::ZERO, count: None, size: None, color: None }
    }

    fn preset(&self) -> engine::Weather {
        match self.kind {
            WeatherKind::Snow => engine::Weather::snow(),
            WeatherKind::Rain => engine::Weather::rain(),
            WeatherKind::Leaves => engine::Weather::leaves(),
            WeatherKind::Petals => engine::Weather::petals(),
            WeatherKind::Dust => engine::Weather::dust(),
            WeatherKind::Fireflies => engine::Weather::fireflies(),
            WeatherKind::Embers => engine::Weather::embers(),
            WeatherKind::Stars => engine::Weather::stars(),
        }
    }

    /// The velocity in core's terms, in which y is down the screen.
    fn velocity(&self) -> [f64; 2] {
        let [x, y] = self.preset().velocity_at(0.0);
        [x + f64::from(self.wind.x), y - f64::from(self.wind.y)]
    }

    pub(super) fn build(&self, seed: u32) -> engine::Weather {
        let mut weather =
            self.preset().with_seed(seed).with_velocity(self.velocity()).with_thickness(self.thickness.into());
        weather.count = self.count.map_or(weather.count, f64::from);
        weather.style.size = self.size.map_or(weather.style.size, f64::from);
        match self.color {
            Some(color) => weather.with_color(engine::Color::from(color.to_srgba().to_u8_array())),
            None => weather,
        }
    }

    /// Brings core's weather from the settings `old` to these, with no jump where that is possible.
    pub(super) fn change(&self, old: &Self, weather: &mut engine::Weather, time: f64) {
        let target = self.build(weather.seed);
        if self.kind != old.kind {
            *weather = target;
            return;
        }
        weather.count = target.count;
        weather.style = target.style;
        if self.wind != old.wind {
            weather.blow(self.velocity(), CHANGE_TIME, time);
        }
        if self.thickness != old.thickness {
            weather.thin_to(self.thickness.into(), CHANGE_TIME, time);
        }
    }
}

impl Default for Weather {
    fn default() -> Self {
        Self::new(WeatherKind::default())
    }
}
