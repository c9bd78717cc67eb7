//! JSON sheets, laid out as Aseprite and TexturePacker write them.

use std::{io::Cursor, path::Path};

use image::{RgbaImage, imageops};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Map, Value, json};

use super::rig::*;
use crate::{aseprite::CLEAR, rig::png};

#[test]
fn a_hash_and_an_array_give_the_same_frames_in_the_order_of_the_file() {
    let mut array = [dot("z", 5), dot("a", 7)];
    array[0]["duration"] = 250.into();
    let hash = json!({"z": {"frame": array[0]["frame"], "duration": 250}, "a": {"frame": array[1]["frame"]}});
    for frames in [json!(array), hash] {
        let rig = SheetRig::new(&sheet(frames, json!({})));
        let got: Vec<_> = rig.sheet.frames.iter().map(|frame| (frame.name.as_str(), frame.duration)).collect();
        assert_eq!(got, [("z", 0.25), ("a", 0.1)]);
        assert_eq!((rig.first_pixels(), rig.warnings()), (vec![at(5, 0), at(7, 0)], vec![]));
        assert_eq!(rig.sheet.files, ["a.json", "t.png"].map(Path::new));
    }
}

#[test]
fn keys_that_a_formatter_has_sorted_are_put_back_in_the_order_of_their_numbers() {
    let mut frames: Map<_, _> = (0..12).map(|x| (format!("hero {x}.aseprite"), dot("", x))).collect();
    frames.sort_keys();
    let rig = SheetRig::new(&sheet(frames, json!({})));
    assert_eq!(rig.first_pixels(), (0..12).map(|x| at(x, 0)).collect::<Vec<_>>());
}

#[test]
fn frames_that_share_a_key_keep_their_places() {
    // Aseprite writes this if the names count the frames within each tag.
    let frames = [0, 1, 2, 3].map(|x| format!(r#""hero {}": {}"#, x % 2, dot("", x))).join(",");
    let text = format!(r#"{{"frames": {{{frames}}}}}"#);
    let rig = SheetRig::with(&[("t.json", text.as_bytes())]).unwrap();
    assert_eq!((rig.first_pixels(), rig.warnings()), ([0, 1, 2, 3].map(|x| at(x, 0)).into(), vec![]));
}

#[test]
fn a_trimmed_and_rotated_frame_is_restored() {
    // It is 2 x 3 when upright, and lies on the page as 3 x 2 with its top to the right.
    let frame = json!({
        "frame": {"x": 10, "y": 20, "w": 2, "h": 3},
        "rotated": true,
        "trimmed": true,
        "spriteSourceSize": {"x": 1, "y": 0, "w": 2, "h": 3},
        "sourceSize": {"w": 3, "h": 4},
    });
    let rows =
        [[CLEAR, at(12, 20), at(12, 21)], [CLEAR, at(11, 20), at(11, 21)], [CLEAR, at(10, 20), at(10, 21)], [CLEAR; 3]];
    assert_eq!(SheetRig::new(&sheet([frame], json!({}))).pixels(0), rows.concat());
}

#[test]
fn the_inner_padding_of_aseprite_is_taken_off() {
    let frame = json!({
        "frame": {"x": 10, "y": 20, "w": 6, "h": 5},
        "trimmed": false,
        "spriteSourceSize": {"x": 0, "y": 0, "w": 2, "h": 1},
        "sourceSize": {"w": 2, "h": 1},
    });
    assert_eq!(SheetRig::new(&sheet([frame], json!({}))).pixels(0), [at(12, 22), at(13, 22)]);
}

#[test]
fn a_pivot_or_an_anchor_becomes_the_anchor_of_the_sprite() {
    let mut frames = [dot("a", 0), dot("b", 0), dot("c", 0)];
    frames[0]["pivot"] = json!({"x": 0.5, "y": 1});
    frames[1]["anchor"] = json!({"x": 0.25, "y": 0});
    let rig = SheetRig::new(&sheet(frames, json!({})));
    let anchors = ["a", "b", "c"].map(|name| rig.sheet.sprite(name).unwrap().anchor);
    assert_eq!(anchors, [[0.5, 1.0], [0.25, 0.0], [0.5, 0.5]]);
}

#[test]
fn a_multipack_is_one_sheet_whether_it_has_one_file_or_several() {
    let animations = json!({"run": ["b", "a"]});
    let pack = |frame: Value, image: &str, other: &str| json!({"frames": [frame], "animations": animations, "meta": {"image": image, "related_multi_packs": [other]}});
    let first = pack(dot("a", 1), "../t.png", "b.json").to_string();
    let second = pack(dot("b", 2), "u.png", "a.json").to_string();
    let pages = json!([{"image": "../t.png", "frames": [dot("a", 1)]}, {"image": "u.png", "frames": [dot("b", 2)]}]);
    for text in [first, json!({"textures": pages, "animations": animations}).to_string()] {
        let files = [("art/a.json", text.as_bytes()), ("art/b.json", second.as_bytes()), ("art/u.png", &png(3, 1))];
        let rig = SheetRig::with(&files).unwrap();
        assert_eq!((rig.first_pixels(), rig.warnings()), (vec![at(1, 0), at(2, 0)], vec![]));
        assert_eq!(rig.played("run", 2), [1, 0]);
    }
}

#[test]
fn an_image_named_by_a_full_path_on_another_machine_is_found_beside_the_sheet() {
    for path in [r"C:\Users\ana\art\t.png", "/Users/ana/art/t.png"] {
        let rig = SheetRig::new(&json!({"frames": [dot("a", 3)], "meta": {"image": path}}));
        assert_eq!((rig.first_pixels(), rig.warnings()), (vec![at(3, 0)], vec![]));
    }
}

#[test]
fn a_byte_order_mark_crlf_and_utf16_change_nothing() {
    let text = format!("\u{feff}{:#}", dots(&["épée"], json!({}))).replace('\n', "\r\n");
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        let rig = SheetRig::with(&[("a.json", &bytes)]).unwrap();
        assert_eq!((rig.sheet.frames[0].name.as_str(), rig.warnings()), ("épée", vec![]));
    }
}

#[test]
fn unloading_frees_its_own_images_and_no_others() {
    let SheetRig { mut stage, mut sheet } = SheetRig::new(&dots(&["a", "b"], json!({})));
    let other = stage.textures.add([1, 1], &[255; 4]).unwrap();
    let images = [sheet.frames[0].image, sheet.frames[1].image, other];
    sheet.frames[0].image = other;
    sheet.unload(&mut stage);
    assert_eq!(images.map(|image| stage.textures.contains(image)), [false, false, true]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn a_picture_that_is_trimmed_turned_and_packed_comes_back_the_same(
        [w, h] in [1..9u32, 1..9],
        [left, top, right, bottom] in [0..4u32, 0..4, 0..4, 0..4],
        [x, y] in [0..5u32, 0..5],
        rotated: bool,
    ) {
        let kept = RgbaImage::from_fn(w, h, |x, y| at(x as u8, y as u8).into());
        let mut whole = RgbaImage::new(left + w + right, top + h + bottom);
        imageops::replace(&mut whole, &kept, left.into(), top.into());

        // The part touches the far edges of a white page, so reading past it either shows or is refused.
        let packed = if rotated { imageops::rotate90(&kept) } else { kept };
        let mut page = RgbaImage::from_pixel(x + packed.width(), y + packed.height(), [255; 4].into());
        imageops::replace(&mut page, &packed, x.into(), y.into());
        let mut bytes = Cursor::new(Vec::new());
        page.write_to(&mut bytes, image::ImageFormat::Png).unwrap();

        let file = json!({"frames": [{
            "frame": {"x": x, "y": y, "w": w, "h": h},
            "rotated": rotated,
            "trimmed": whole.dimensions() != (w, h),
            "spriteSourceSize": {"x": left, "y": top, "w": w, "h": h},
            "sourceSize": {"w": whole.width(), "h": whole.height()},
        }]});
        let rig = SheetRig::with(&[("a.json", file.to_string().as_bytes()), ("a.png", bytes.get_ref())]).unwrap();
        prop_assert_eq!(rig.sheet.frames[0].image.size(), [whole.width(), whole.height()]);
        prop_assert_eq!(rig.pixels(0).concat(), whole.into_raw());
    }
}
