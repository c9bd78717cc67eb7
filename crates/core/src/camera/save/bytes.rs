//! Values as bytes, the same on every platform: numbers with their lowest byte first, and lists after their length.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::DVec2;

/// What is wrong with a save.
pub(crate) type Damage = &'static str;

pub(crate) trait Stored: Sized {
    fn write(&self, output: &mut Vec<u8>);

    /// Takes one value off the front of `input`.
    fn read(input: &mut &[u8]) -> Result<Self, Damage>;
}

/// Stores structs as the listed fields, in the listed order.
///
/// The list names every field with its type, so a change to the struct stops the build instead of changing the saves.
/// Fields after `except` are not stored, and come back as their defaults. A value must pass the test after `where`.
macro_rules! layout {
    ($(
        $type:ident { $($field:ident: $field_type:ty),+ $(,)? }
        $(except { $($unstored:ident),+ })?
        $(where $is_valid:expr, else $damage:literal)?;
    )+) => {$(
        impl $crate::camera::save::Stored for $type {
            fn write(&self, output: &mut Vec<u8>) {
                $(<$field_type as $crate::camera::save::Stored>::write(&self.$field, output);)+
            }

            fn read(input: &mut &[u8]) -> Result<Self, $crate::camera::save::Damage> {
                $(let $field: $field_type = $crate::camera::save::Stored::read(input)?;)+
                $($is_valid.then_some(()).ok_or($damage)?;)?
                Ok(Self { $($field,)+ $($($unstored: Default::default(),)+)? })
            }
        }
    )+};
}

pub(crate) use layout;

macro_rules! numbers {
    ($($type:ty),+) => {$(
        impl Stored for $type {
            fn write(&self, output: &mut Vec<u8>) {
                output.extend(self.to_le_bytes());
            }

            fn read(input: &mut &[u8]) -> Result<Self, Damage> {
                let (bytes, rest) = input.split_first_chunk().ok_or("it ends too soon")?;
                *input = rest;
                Ok(Self::from_le_bytes(*bytes))
            }
        }
    )+};
}

numbers!(u8, u32, i32, u64, f64);

layout! {
    DVec2 { x: f64, y: f64 };
}

impl Stored for usize {
    fn write(&self, output: &mut Vec<u8>) {
        (*self as u64).write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        u64::read(input)?.try_into().map_err(|_| "a count is too large")
    }
}

impl Stored for bool {
    fn write(&self, output: &mut Vec<u8>) {
        u8::from(*self).write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        match u8::read(input)? {
            0 => Ok(false),
            1 => Ok(true),
            _ => Err("a flag is neither 0 nor 1"),
        }
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, output: &mut Vec<u8>) {
        self.is_some().write(output);
        if let Some(value) = self {
            value.write(output);
        }
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        bool::read(input)?.then(|| T::read(input)).transpose()
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn write(&self, output: &mut Vec<u8>) {
        self.0.write(output);
        self.1.write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        Ok((A::read(input)?, B::read(input)?))
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn write(&self, output: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(output));
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        let items: ArrayVec<T, N> = (0..N).map(|_| T::read(input)).collect::<Result<_, _>>()?;
        items.into_inner().map_err(|_| "it ends too soon")
    }
}

fn write_list<T: Stored>(items: &[T], output: &mut Vec<u8>) {
    items.len().write(output);
    items.iter().for_each(|item| item.write(output));
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, output: &mut Vec<u8>) {
        write_list(self, output);
    }

    /// It grows only as items are read, so a false length runs out of input and not out of memory.
    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        (0..usize::read(input)?).map(|_| T::read(input)).collect()
    }
}

impl<T: Stored> Stored for Arc<[T]> {
    fn write(&self, output: &mut Vec<u8>) {
        write_list(self, output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        Vec::read(input).map(Self::from)
    }
}

impl Stored for String {
    fn write(&self, output: &mut Vec<u8>) {
        write_list(self.as_bytes(), output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        Self::from_utf8(Vec::read(input)?).map_err(|_| "a name is not UTF-8")
    }
}
