//! What serde sees of a save: a version, and the save's bytes in hexadecimal. Every version has these two fields, so
//! that any release can tell, in any format, that a save is too new.

use std::fmt::Display;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{SavedCamera, version_2, version_3};

const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
#[serde(rename = "SavedCamera", expecting = "a saved camera")]
struct Envelope {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// The save's bytes, followed by their CRC-32 in little-endian order. A damaged number often looks like a good
    /// number, so only a checksum can tell.
    data: String,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        version @ 0..2 => Err(damaged(format_args!("there is no version {version}"))),
        version @ 2..=VERSION => Ok(version),
        version => Err(D::Error::custom(format_args!(
            "the saved camera has version {version}, and this release reads up to version {VERSION}; open it with a newer one"
        ))),
    }
}

fn damaged<E: Error>(damage: impl Display) -> E {
    E::custom(format_args!("the saved camera is damaged: {damage}"))
}

impl Serialize for SavedCamera {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let data = seal(self).map_err(serde::ser::Error::custom)?;
        Envelope { version: VERSION, data }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for SavedCamera {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        open(&Envelope::deserialize(deserializer)?).map_err(damaged)
    }
}

// `seal` and `open` are not generic, so a game holds one copy of their code however many formats it uses.
fn seal(saved: &SavedCamera) -> Result<String, String> {
    let mut bytes = version_3::write(saved)?;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(to_hex(&bytes))
}

fn open(Envelope { version, data }: &Envelope) -> Result<SavedCamera, String> {
    let bytes = from_hex(data).ok_or("its data is not hexadecimal")?;
    let (mut input, _) = (bytes.split_last_chunk())
        .filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum)
        .ok_or("its checksum does not match")?;
    let saved = if *version == 2 { version_2::read(&mut input)? } else { version_3::read(&mut input)? };
    saved.check()?;
    if input.is_empty() { Ok(saved) } else { Err("it goes on after its end".into()) }
}

fn to_hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}

fn from_hex(text: &str) -> Option<Vec<u8>> {
    let (pairs, []) = text.as_bytes().as_chunks() else { return None };
    let value = |digit: u8| char::from(digit).to_digit(16);
    pairs.iter().map(|&[high, low]| Some((value(high)? * 16 + value(low)?) as u8)).collect()
}
