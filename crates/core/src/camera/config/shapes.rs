//! Bounds and rails, whose points are checked as they are read.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use crate::{
    camera::{Bounds, Rail, RailPoint},
    math::{
        Rect,
        config::{Form, Given, Number, Pair},
    },
};

#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "Bounds", expecting = "struct Bounds", default, deny_unknown_fields)]
struct BoundsKeys {
    min: Option<Pair>,
    max: Option<Pair>,
    rooms: Option<Vec<Rect>>,
    polygon: Option<Vec<[f64; 2]>>,
    slide_time: Given<Number>,
    cap_zoom: bool,
}

impl Serialize for Bounds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rect = (self.rooms.is_none() && self.polygon.is_none()).then_some(self.rect);
        let keys = BoundsKeys {
            min: rect.map(|rect| rect.min.map(Number)),
            max: rect.map(|rect| rect.max.map(Number)),
            rooms: self.rooms.as_deref().map(<[Rect]>::to_vec),
            polygon: self.polygon.as_ref().map(|polygon| polygon.edges().map(|[corner, _]| corner.into()).collect()),
            slide_time: Given(Some(Number(self.slide_time))),
            cap_zoom: self.cap_zoom,
        };
        keys.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bounds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let BoundsKeys { min, max, rooms, polygon, slide_time, cap_zoom } = BoundsKeys::deserialize(deserializer)?;
        let mut bounds = match (min.or(max), rooms, polygon) {
            (_, None, None) => {
                let open = Rect::EVERYTHING;
                Rect::new(min.map_or(open.min, Form::value), max.map_or(open.max, Form::value)).into()
            }
            (None, Some(rooms), None) => Self::rooms(rooms),
            (None, None, Some(corners)) => {
                Self::polygon(corners).map_err(|error| D::Error::custom(format_args!("bad polygon: {error}")))?
            }
            _ => return Err(D::Error::custom("bounds take just one of `min` with `max`, `rooms` and `polygon`")),
        };
        slide_time.write_to(&mut bounds.slide_time);
        Ok(bounds.with_cap_zoom(cap_zoom))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rail", expecting = "struct Rail", deny_unknown_fields)]
struct RailKeys {
    #[serde(default)]
    points: Vec<[f64; 2]>,
    #[serde(default)]
    half_life: Given<Number>,
    curve: Option<Vec<RailPoint>>,
    speed: Option<f64>,
}

impl Serialize for Rail {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let curve: Option<Vec<RailPoint>> =
            self.knots.as_ref().map(|knots| knots.iter().map(|&(knot, _)| knot).collect());
        let points = self.points().filter(|_| curve.is_none()).collect();
        RailKeys { points, half_life: Given(Some(Number(self.half_life))), curve, speed: self.speed }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Rail {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let RailKeys { points, half_life, curve, speed } = RailKeys::deserialize(deserializer)?;
        let mut rail = curve
            .map_or_else(|| Self::new(points), Self::curve)
            .map_err(|error| D::Error::custom(format_args!("bad rail: {error}")))?;
        half_life.write_to(&mut rail.half_life);
        rail.speed = speed;
        Ok(rail)
    }
}
