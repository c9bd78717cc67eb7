//! How settings are written with serde. Each module lists its own in a `config.rs`.
//!
//! Games keep these in files, so a key or a default that has been released stays as it is.

mod number;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use self::number::{Number, Pair};
use crate::math::Rect;

/// Implements serde's traits for a struct, from a list of its fields and the [`Form`] of each.
///
/// The keys in parentheses are required, and the expression makes a value from them. A key in braces may be missing, and
/// then leaves that value's field as it is.
macro_rules! settings {
    ($(
        $type:ident $(($($required:ident: $required_form:ty),+))? = $start:expr => { $($key:ident: $form:ty),* $(,)? }
    )+) => {$(
        const _: () = {
            #[allow(unused_imports, reason = "a type may have no keys")]
            use $crate::math::config::*;

            // Serde shows the struct's name in errors and in some formats, so it has the name of the public type.
            type Public = self::$type;
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            struct $type {
                $($($required: $required_form,)+)?
                $(#[serde(default)] $key: Given<$form>,)*
            }

            impl serde::Serialize for Public {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let keys = $type {
                        $($($required: Form::of(&self.$required),)+)?
                        $($key: Given(Some(Form::of(&self.$key))),)*
                    };
                    keys.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for Public {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let $type { $($($required,)+)? $($key,)* } = $type::deserialize(deserializer)?;
                    $($(let $required = $required.value();)+)?
                    #[allow(unused_mut, reason = "a type may have no optional keys")]
                    let mut value = $start;
                    $($key.write_to(&mut value.$key);)*
                    Ok(value)
                }
            }
        };
    )+};
}

/// Implements serde's traits for an enum, from a list of its variants. Some formats number them, so a new one goes last.
macro_rules! choices {
    ($type:ident { $($variant:ident $(($value:ident: $form:ty))?),+ $(,)? }) => {
        const _: () = {
            #[allow(unused_imports, reason = "an enum may hold no values")]
            use $crate::math::config::*;

            type Public = self::$type;
            #[derive(serde::Serialize, serde::Deserialize)]
            #[serde(rename_all = "snake_case")]
            enum $type {
                $($variant $(($form))?,)+
            }

            impl serde::Serialize for Public {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let choice = match self {
                        $(Self::$variant $(($value))? => $type::$variant $((Form::of($value)))?,)+
                    };
                    choice.serialize(serializer)
                }
            }

            impl<'de> serde::Deserialize<'de> for Public {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    Ok(match $type::deserialize(deserializer)? {
                        $($type::$variant $(($value))? => Self::$variant $(($value.value()))?,)+
                    })
                }
            }
        };
    };
}

pub(crate) use {choices, settings};

settings! {
    Rect = Self::default() => { min: Pair, max: Pair }
}

/// What is written in place of a `T`. Most types stand for themselves.
pub(crate) trait Form<T> {
    fn of(value: &T) -> Self;
    fn value(self) -> T;
}

impl<T: Clone> Form<T> for T {
    fn of(value: &T) -> Self {
        value.clone()
    }

    fn value(self) -> T {
        self
    }
}

/// The value of a key that may be missing. Unlike an `Option`, it is written as just that value.
pub(crate) struct Given<F>(pub Option<F>);

impl<F> Given<F> {
    pub fn write_to<T>(self, field: &mut T)
    where
        F: Form<T>,
    {
        if let Some(form) = self.0 {
            *field = form.value();
        }
    }
}

impl<F> Default for Given<F> {
    fn default() -> Self {
        Self(None)
    }
}

impl<F: Serialize> Serialize for Given<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(form) => form.serialize(serializer),
            None => serializer.serialize_none(),
        }
    }
}

impl<'de, F: Deserialize<'de>> Deserialize<'de> for Given<F> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        F::deserialize(deserializer).map(|form| Self(Some(form)))
    }
}
