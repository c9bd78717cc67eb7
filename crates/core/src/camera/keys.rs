//! Serde for the behaviours whose keys in a config file are not simply their fields.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{
    camera::{Attractor, Bounds, Rail, RailPoint},
    math::{Rect, float},
};

/// Reads a number whose key may be missing. Unlike an `Option`, such a number is stored with no tag.
fn given<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    float::deserialize(deserializer).map(Some)
}

#[derive(Deserialize)]
#[serde(rename = "Attractor", expecting = "struct Attractor", deny_unknown_fields)]
struct AttractorKeys {
    #[serde(with = "float")]
    position: [f64; 2],
    #[serde(with = "float")]
    radius: f64,
    #[serde(default, deserialize_with = "given")]
    inner_radius: Option<f64>,
    #[serde(default, deserialize_with = "given")]
    strength: Option<f64>,
}

impl<'de> Deserialize<'de> for Attractor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let keys = AttractorKeys::deserialize(deserializer)?;
        let usual = Self::new(keys.position, keys.radius);
        let inner_radius = keys.inner_radius.unwrap_or(usual.inner_radius);
        Ok(Self { inner_radius, strength: keys.strength.unwrap_or(usual.strength), ..usual })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Bounds", expecting = "struct Bounds", deny_unknown_fields)]
struct BoundsKeys {
    #[serde(default, with = "float")]
    min: Option<[f64; 2]>,
    #[serde(default, with = "float")]
    max: Option<[f64; 2]>,
    rooms: Option<Vec<Rect>>,
    polygon: Option<Vec<[f64; 2]>>,
    #[serde(default = "Bounds::default_slide_time", with = "float")]
    slide_time: f64,
    #[serde(default)]
    cap_zoom: bool,
}

impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rect = (self.rooms.is_none() && self.polygon.is_none()).then_some(self.state.rect);
        let keys = BoundsKeys {
            min: rect.map(|rect| rect.min),
            max: rect.map(|rect| rect.max),
            rooms: self.rooms.as_deref().map(<[Rect]>::to_vec),
            polygon: self.polygon.as_ref().map(|polygon| polygon.edges().map(|[corner, _]| corner.into()).collect()),
            slide_time: self.slide_time,
            cap_zoom: self.cap_zoom,
        };
        keys.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bounds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let BoundsKeys { min, max, rooms, polygon, slide_time, cap_zoom } = BoundsKeys::deserialize(deserializer)?;
        let bounds = match (min.or(max), rooms, polygon) {
            (_, None, None) => {
                Rect::new(min.unwrap_or(Rect::EVERYTHING.min), max.unwrap_or(Rect::EVERYTHING.max)).into()
            }
            (None, Some(rooms), None) => Self::rooms(rooms),
            // A polygon may have been written with its corners reversed, and the test for crossings rounds differently
            // in each direction. Trying both directions accepts every polygon that was once accepted.
            (None, None, Some(corners)) => Self::polygon(corners.clone())
                .or_else(|error| Self::polygon(corners.into_iter().rev()).map_err(|_| error))
                .map_err(|error| D::Error::custom(format_args!("bad polygon: {error}")))?,
            _ => return Err(D::Error::custom("bounds take just one of `min` with `max`, `rooms` and `polygon`")),
        };
        Ok(bounds.with_slide_time(slide_time).with_cap_zoom(cap_zoom))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rail", expecting = "struct Rail", deny_unknown_fields)]
struct RailKeys {
    #[serde(default)]
    points: Vec<[f64; 2]>,
    #[serde(default = "Rail::default_half_life", with = "float")]
    half_life: f64,
    curve: Option<Vec<RailPoint>>,
    speed: Option<f64>,
}

impl Serialize for Rail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let curve: Option<Vec<RailPoint>> =
            self.knots.as_ref().map(|knots| knots.iter().map(|&(knot, _)| knot).collect());
        let points = self.points().filter(|_| curve.is_none()).collect();
        RailKeys { points, half_life: self.half_life, curve, speed: self.speed }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rail {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RailKeys { points, half_life, curve, speed } = RailKeys::deserialize(deserializer)?;
        let mut rail = curve
            .map_or_else(|| Self::new(points), Self::curve)
            .map_err(|error| D::Error::custom(format_args!("bad rail: {error}")))?;
        rail.speed = speed;
        Ok(rail.with_half_life(half_life))
    }
}
