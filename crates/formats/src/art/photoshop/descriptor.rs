//! Photoshop's descriptors: the trees of keys and values in which Photoshop stores styles, fills and artboards.

use super::input::Input;
use crate::{blend::Pixel, problem::Fault};

/// The maximum size of a descriptor in bytes. Real styles, fills and artboards are far below this and the depth limit.
const BYTE_LIMIT: usize = 4 << 20;
const DEPTH_LIMIT: usize = 16;

pub(super) enum Descriptor<'a> {
    Object(Vec<(&'a [u8], Self)>),
    List(Vec<Self>),
    Number(f64),
    Bool(bool),
    Enum(&'a [u8]),
    /// A value that this reader skips, such as text or raw data.
    Other,
}

impl<'a> Descriptor<'a> {
    /// Reads a descriptor from input that starts with the descriptor's version number.
    pub fn read(mut input: Input<'a>) -> Result<Self, Fault> {
        input.u32()?;
        Self::object(&mut input.take_up_to(BYTE_LIMIT), 0)
    }

    fn object(input: &mut Input<'a>, depth: usize) -> Result<Self, Fault> {
        let _name = input.utf16()?;
        let _class = key(input)?;
        let items = (0..input.u32()?).map(|_| Ok((key(input)?, Self::value(input, depth + 1)?)));
        items.collect::<Result<_, _>>().map(Self::Object)
    }

    fn value(input: &mut Input<'a>, depth: usize) -> Result<Self, Fault> {
        Ok(match &input.array()? {
            _ if depth > DEPTH_LIMIT => return Err("it is nested too deeply".into()),
            b"Objc" | b"GlbO" => Self::object(input, depth)?,
            b"VlLs" => Self::List((0..input.u32()?).map(|_| Self::value(input, depth + 1)).collect::<Result<_, _>>()?),
            b"doub" => Self::Number(input.f64()?),
            b"UntF" => {
                let _unit = input.u32()?;
                Self::Number(input.f64()?)
            }
            b"long" => Self::Number(input.u32()?.cast_signed().into()),
            b"bool" => Self::Bool(input.u8()? != 0),
            b"enum" => {
                let _kind = key(input)?;
                Self::Enum(key(input)?)
            }
            b"comp" => input.take(8).map(|_| Self::Other)?,
            b"TEXT" => input.utf16().map(|_| Self::Other)?,
            b"tdta" | b"alis" => input.section().map(|_| Self::Other)?,
            _ => return Err("it has a value of an unknown type".into()),
        })
    }

    pub fn get(&self, wanted: &str) -> Option<&Self> {
        let Self::Object(items) = self else { return None };
        items.iter().find(|(key, _)| *key == wanted.as_bytes()).map(|(_, value)| value)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        if let Self::Number(number) = self.get(key)? { number.is_finite().then_some(*number) } else { None }
    }

    pub fn switch(&self, key: &str) -> Option<bool> {
        if let Self::Bool(is_on) = self.get(key)? { Some(*is_on) } else { None }
    }

    pub fn choice(&self, key: &str) -> Option<&'a [u8]> {
        if let Self::Enum(choice) = self.get(key)? { Some(choice) } else { None }
    }

    /// The colour of a fill, an overlay or an artboard, or `None` unless the colour is stored as RGB or as a grey.
    pub fn color(&self) -> Option<Pixel> {
        let color = self.get("Clr ")?;
        let level = |key: &str, fraction_key: &str| {
            let gray = color.number("Gry ").map(|percent| 255.0 - 2.55 * percent);
            let level = color.number(key).or(color.number(fraction_key).map(|fraction| fraction * 255.0)).or(gray)?;
            Some(level.round() as u8)
        };
        Some([level("Rd  ", "redFloat")?, level("Grn ", "greenFloat")?, level("Bl  ", "blueFloat")?, u8::MAX])
    }
}

/// Reads a length-prefixed key. A stored length of 0 means that the key has four bytes.
fn key<'a>(input: &mut Input<'a>) -> Result<&'a [u8], Fault> {
    let length = input.u32()? as usize;
    Ok(input.take(if length == 0 { 4 } else { length })?.bytes)
}
