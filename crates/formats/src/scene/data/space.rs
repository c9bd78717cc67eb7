use multiplane_core::{Emitter, Key, Light, Weather};

/// A `[[weather]]` table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WeatherData {
    /// The key by which events refer to the weather.
    pub key: Key,
    /// The weather's name.
    pub name: Option<String>,
    /// The weather at the scene's start.
    pub weather: Weather,
}

/// An `[[emitter]]` table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EmitterData {
    /// The emitter's own key.
    pub key: Key,
    /// The sprite or map object that the emitter rides on. Pass its position to `Emitter::ride` in each frame.
    pub on: Option<Key>,
    /// The emitter's settings.
    pub emitter: Emitter,
}

/// One light of a `[[light]]` table. The lights of a map are in the map's items.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LightData {
    /// The light's own key.
    pub key: Key,
    /// The sprite or map object that the light rides on. Pass its transform to `Painter::light`.
    pub on: Option<Key>,
    /// The light's settings.
    pub light: Light,
}
