//! A damaged save is refused. One whose checksum has been made to fit still does no harm.

use multiplane_core::*;
use serde_json::{Value, json};

use super::{
    game::Game,
    versions::{MOMENTS, stored_saves},
};

fn open(saved: Value) -> Result<SavedCamera, String> {
    serde_json::from_value(saved).map_err(|error| error.to_string())
}

fn with_data(saved: &SavedCamera, data: &str) -> Value {
    let mut value = json!(saved);
    value["data"] = data.into();
    value
}

fn data_of(saved: &SavedCamera) -> String {
    json!(saved)["data"].as_str().unwrap().to_owned()
}

/// A save's bytes without their checksum.
fn bytes_of(saved: &Value) -> Vec<u8> {
    let data = saved["data"].as_str().unwrap();
    (0..data.len() - 8).step_by(2).map(|at| u8::from_str_radix(&data[at..at + 2], 16).unwrap()).collect()
}

/// The data of a save that has these bytes and the right checksum for them.
fn sealed(bytes: &[u8]) -> String {
    let mut crc = u32::MAX;
    for bit in bytes.iter().flat_map(|byte| (0..8).map(move |place| u32::from(byte >> place & 1))) {
        crc = if crc & 1 == bit { crc >> 1 } else { crc >> 1 ^ 0xedb8_8320 };
    }
    let digits = bytes.iter().copied().chain((!crc).to_le_bytes()).flat_map(|byte| [byte / 16, byte % 16]);
    digits.map(|digit| char::from_digit(digit.into(), 16).unwrap()).collect()
}

fn open_sealed(version: u64, bytes: &[u8]) -> Result<SavedCamera, String> {
    open(json!({ "version": version, "data": sealed(bytes) }))
}

#[test]
fn the_checksum_is_the_usual_crc_32() {
    // The standard's check value is cbf43926.
    assert!(sealed(b"123456789").ends_with("2639f4cb"));
    let saved = Game::played(1, 20).save().remove(0);
    assert_eq!(sealed(&bytes_of(&json!(saved))), data_of(&saved));
}

#[test]
fn any_changed_digit_and_any_lost_end_is_refused() {
    let saved = Game::played(1, 20).save().remove(0);
    let data = data_of(&saved);
    for at in 0..data.len() {
        let (before, after) = (&data[..at], &data[at + 1..]);
        let other = if data[at..].starts_with('7') { 'f' } else { '7' };
        for damaged in [format!("{before}{other}{after}"), format!("{before}é{after}"), before.to_owned()] {
            let error = open(with_data(&saved, &damaged)).unwrap_err();
            assert!(error.starts_with("the saved camera is damaged: "), "{error}");
        }
    }
}

#[test]
fn what_is_not_a_save_is_refused() {
    let data = data_of(&Game::played(1, 20).save()[0]);
    for (value, reason) in [
        (json!({ "version": 0, "data": data }), "there is no version 0"),
        (json!({ "version": 1, "data": data }), "there is no version 1"),
        (json!({ "data": data }), "missing field `version`"),
        (json!({ "version": 2 }), "missing field `data`"),
        (json!(-456), "expected a saved camera"),
    ] {
        let error = open(value).unwrap_err();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_save_of_the_wrong_length_is_refused_whatever_its_checksum() {
    for version in [2, 3] {
        let bytes = bytes_of(&stored_saves(version, 0)[0]);
        let error = |bytes: &[u8]| open_sealed(version, bytes).unwrap_err();
        for length in 0..bytes.len() {
            let error = error(&bytes[..length]);
            assert!(error.ends_with("it ends too soon"), "version {version}, {length} bytes: {error}");
        }
        assert!(error(&[&bytes[..], &[0]].concat()).ends_with("it goes on after its end"));
    }
}

/// A CBOR map with one key.
fn field(name: &str, value: &[u8]) -> Vec<u8> {
    [&[0xa1, 0x60 + name.len() as u8], name.as_bytes(), value].concat()
}

#[test]
fn missing_fields_take_their_defaults() {
    // 0xa0 is an empty CBOR map.
    let saved = open_sealed(3, &field("behaviors", &field("vehicle", &field("settings", &[0xa0])))).unwrap();
    let (camera, behaviors) = saved.restore(&Stage::new([800, 600]));
    assert_eq!(camera, Camera::default());
    assert_eq!(behaviors.vehicle, Some(Vehicle::new(1.0, 1.0)));
}

#[test]
fn an_unknown_behaviour_is_refused() {
    let error = open_sealed(3, &field("behaviors", &field("crane", &[0xa0]))).unwrap_err();
    assert!(error.contains("unknown field `crane`"), "{error}");
}

#[test]
fn false_lengths_and_deep_nesting_are_refused_with_little_memory() {
    let endless_list = [0x9b, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0xff];
    let list_of_an_endless_name = [0x81, 0x7b, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0xff];
    let nested_lists = [0x81; 100_000];
    for bytes in [
        field("hidden_layers", &endless_list),
        field("hidden_layers", &list_of_an_endless_name),
        field("unknown", &endless_list),
        field("unknown", &[&nested_lists[..], &[0]].concat()),
    ] {
        let memory = allocation_counter::measure(|| assert!(open_sealed(3, &bytes).is_err()));
        assert!(memory.bytes_max < 2 << 20, "{memory:?}");
    }
}

#[test]
fn a_forged_save_is_refused_or_gives_a_finite_view() {
    forge_each_byte(2, f64::to_le_bytes, f64::from_le_bytes);
    forge_each_byte(3, f64::to_be_bytes, f64::from_be_bytes);
}

fn forge_each_byte(version: u64, encode: fn(f64) -> [u8; 8], decode: fn([u8; 8]) -> f64) {
    let numbers = [f64::NAN, f64::INFINITY, -f64::MAX, 0.0].map(encode);
    let patches: Vec<&[u8]> = numbers.iter().map(|bytes| &bytes[..]).chain([&[1][..], &[9]]).collect();
    let mut opened = 0;
    let mut refused = 0;
    for (moment, &(seed, frame)) in MOMENTS.iter().enumerate() {
        let stored = stored_saves(version, moment);
        let bytes = bytes_of(&stored[0]);
        let saves: Vec<SavedCamera> = serde_json::from_value(stored).unwrap();
        for (at, patch) in (0..bytes.len() - 8).flat_map(|at| patches.iter().map(move |patch| (at, patch))) {
            // Most patches of eight bytes straddle two numbers, and there are too many to try.
            let is_a_number = decode(bytes[at..at + 8].try_into().unwrap()).abs().log10().abs() < 5.0;
            if patch.len() == 8 && !is_a_number {
                continue;
            }
            let mut forged = bytes.clone();
            forged[at..at + patch.len()].copy_from_slice(patch);
            let Ok(forged) = open_sealed(version, &forged) else {
                refused += 1;
                continue;
            };
            opened += 1;
            let mut game = Game::restored(seed, frame, &[&[forged], &saves[1..]].concat(), 0);
            for _ in 0..2 {
                game.step();
                let view = game.views()[0];
                let numbers = [view.center(), view.size(), [view.rotation(), view.zoom()]];
                assert!(numbers.as_flattened().iter().all(|number| number.is_finite()), "{seed} at {at}: {view:?}");
            }
        }
    }
    assert!(opened > 1000 && refused > 100, "{opened} opened and {refused} were refused");
}
