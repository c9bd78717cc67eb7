//! Serde for a setting that holds floats: `#[serde(with = "crate::math::float")]`.
//!
//! JSON has no infinity, and several settings are infinite by default. So text formats get such floats as strings.

use std::fmt;

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{DeserializeOwned, Error, Unexpected, Visitor},
};

pub(crate) fn serialize<T: Floats, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.wrap().serialize(serializer)
}

pub(crate) fn deserialize<'de, T: Floats, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Wrapped::deserialize(deserializer).map(T::from_wrapped)
}

/// A float, or a pair or an option of floats.
pub(crate) trait Floats: Copy {
    /// The same shape, with a [`Float`] in place of each `f64`.
    type Wrapped: Serialize + DeserializeOwned;

    fn wrap(self) -> Self::Wrapped;
    fn from_wrapped(wrapped: Self::Wrapped) -> Self;
}

impl Floats for f64 {
    type Wrapped = Float;

    fn wrap(self) -> Float {
        Float(self)
    }

    fn from_wrapped(wrapped: Float) -> Self {
        wrapped.0
    }
}

macro_rules! floats_in {
    ($($container:ty => $wrapped:ty),*) => {$(
        impl<T: Floats> Floats for $container {
            type Wrapped = $wrapped;

            fn wrap(self) -> Self::Wrapped {
                self.map(T::wrap)
            }

            fn from_wrapped(wrapped: Self::Wrapped) -> Self {
                wrapped.map(T::from_wrapped)
            }
        }
    )*};
}

floats_in!([T; 2] => [T::Wrapped; 2], Option<T> => Option<T::Wrapped>);

pub(crate) struct Float(f64);

impl Serialize for Float {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            number if number.is_finite() || !serializer.is_human_readable() => serializer.serialize_f64(number),
            f64::INFINITY => serializer.serialize_str("inf"),
            f64::NEG_INFINITY => serializer.serialize_str("-inf"),
            _ => serializer.serialize_str("nan"),
        }
    }
}

impl<'de> Deserialize<'de> for Float {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(FloatVisitor).map(Self)
        } else {
            f64::deserialize(deserializer).map(Self)
        }
    }
}

struct FloatVisitor;

impl Visitor<'_> for FloatVisitor {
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
