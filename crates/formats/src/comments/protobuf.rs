//! Reads Bilibili's protobuf comment files, each of which covers six minutes of a video.

use prost::{
    Message,
    encoding::{WireType, decode_key, decode_varint},
};

use super::{Reading, color, fields, positioned};
use crate::problem::Result;

#[derive(Message)]
struct Element {
    #[prost(int32, tag = "2")]
    milliseconds: i32,
    #[prost(uint32, tag = "3")]
    mode: u32,
    #[prost(uint32, tag = "4")]
    size: u32,
    #[prost(uint32, tag = "5")]
    color: u32,
    // The sender and the text are read as bytes, so that invalid UTF-8 does not lose the whole record.
    #[prost(bytes = "vec", tag = "6")]
    sender: Vec<u8>,
    #[prost(bytes = "vec", tag = "7")]
    text: Vec<u8>,
}

/// Takes one top-level field off the front of `rest`. Returns `None` if the field is damaged, and `Some(None)` if the
/// field is not a comment.
fn next_field<'a>(rest: &mut &'a [u8]) -> Option<Option<&'a [u8]>> {
    let (tag, wire) = decode_key(rest).ok().filter(|&(tag, _)| tag < 64)?;
    let length = match wire {
        WireType::Varint => decode_varint(rest).map(|_| 0).ok()?,
        WireType::LengthDelimited => usize::try_from(decode_varint(rest).ok()?).ok()?,
        WireType::ThirtyTwoBit => 4,
        WireType::SixtyFourBit => 8,
        WireType::StartGroup | WireType::EndGroup => return None,
    };
    let content = rest.split_off(..length)?;
    Some((tag == 1 && wire == WireType::LengthDelimited).then_some(content))
}

/// Whether the bytes look like Bilibili's protobuf, which has no signature. Either the first comment must decode, or
/// all the bytes must be well-formed fields of other kinds.
pub(super) fn recognises(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    while !rest.is_empty() {
        match next_field(&mut rest) {
            None => return false,
            Some(Some(first)) => return Element::decode(first).is_ok_and(|element| (1..=9).contains(&element.mode)),
            Some(None) => {}
        }
    }
    // A short text can parse as fields by chance, but text has no control bytes.
    bytes.is_empty() || bytes.iter().any(|&byte| byte < 9 || (14..32).contains(&byte))
}

pub(super) fn read(bytes: &[u8], reading: &mut Reading<'_>) -> Result<()> {
    let mut rest = bytes;
    while !rest.is_empty() {
        let offset = bytes.len() - rest.len();
        let Some(field) = next_field(&mut rest) else {
            reading.warn(None, format!("the file is cut off or damaged at byte {offset}"));
            break;
        };
        match field.map(Element::decode) {
            None => {}
            Some(Err(error)) => reading.warn(None, format!("the comment at byte {offset} is left out: {error}")),
            Some(Ok(element)) => {
                let text = String::from_utf8_lossy(&element.text);
                let mut record = fields::bilibili(f64::from(element.milliseconds) / 1000.0, element.mode, &text);
                record.set_size(Some(element.size.into()));
                record.comment.color = color::decimal(element.color.into());
                record.sender = String::from_utf8_lossy(&element.sender).into();
                positioned::read_bilibili(&mut record, &text);
                reading.push(record)?;
            }
        }
    }
    Ok(())
}
