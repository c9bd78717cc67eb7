//! JSON has no infinity, and several settings are infinite by default. So text formats get such numbers as strings.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, Unexpected, Visitor},
};

use super::Form;

#[derive(Clone, Copy)]
pub(crate) struct Number(pub f64);

pub(crate) type Pair = [Number; 2];

impl Form<f64> for Number {
    fn of(value: &f64) -> Self {
        Self(*value)
    }

    fn value(self) -> f64 {
        self.0
    }
}

impl Form<[f64; 2]> for Pair {
    fn of(value: &[f64; 2]) -> Self {
        value.map(Number)
    }

    fn value(self) -> [f64; 2] {
        self.map(|number| number.0)
    }
}

impl Form<Option<f64>> for Option<Number> {
    fn of(value: &Option<f64>) -> Self {
        value.map(Number)
    }

    fn value(self) -> Option<f64> {
        self.map(|number| number.0)
    }
}

impl Form<Option<[f64; 2]>> for Option<Pair> {
    fn of(value: &Option<[f64; 2]>) -> Self {
        value.as_ref().map(Form::of)
    }

    fn value(self) -> Option<[f64; 2]> {
        self.map(Form::value)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            number if number.is_finite() || !serializer.is_human_readable() => serializer.serialize_f64(number),
            f64::INFINITY => serializer.serialize_str("inf"),
            f64::NEG_INFINITY => serializer.serialize_str("-inf"),
            _ => serializer.serialize_str("nan"),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NumberVisitor).map(Self)
        } else {
            f64::deserialize(deserializer).map(Self)
        }
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, \"inf\" or \"-inf\"")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<f64, E> {
        match text {
            "inf" => Ok(f64::INFINITY),
            "-inf" => Ok(f64::NEG_INFINITY),
            "nan" => Ok(f64::NAN),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}
