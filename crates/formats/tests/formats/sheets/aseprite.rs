//! Aseprite's own files, written here from the format's specification.

use multiplane_core::Rect;

use super::rig::*;
use crate::aseprite::*;

/// Frames of 2 x 2, each with its milliseconds and its chunks. The header's own duration is 70.
fn timeline(bits: u16, frames: &[(u16, Vec<Vec<u8>>)]) -> Vec<u8> {
    let mut bytes = [dwords(&[0]), words(&[0xa5e0, frames.len() as u16, 2, 2, bits, 1, 0, 70])].concat();
    bytes.resize(128, 0);
    for (milliseconds, chunks) in frames {
        let body = chunks.concat();
        let head = words(&[0xf1fa, chunks.len() as u16, *milliseconds, 0, 0, 0]);
        bytes.extend([dwords(&[16 + body.len() as u32]), head, body].concat());
    }
    bytes
}

/// A red, a green and a blue frame, the first of which has these chunks too.
fn three_frames(extra: &[Vec<u8>]) -> Vec<u8> {
    let first = [&[LAYER.chunk(), cel(0).filled(RED)], extra].concat();
    timeline(32, &[(100, first), (100, vec![cel(0).filled(GREEN)]), (100, vec![cel(0).filled(BLUE)])])
}

fn text(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// Each has a name, then its first frame, last frame, direction and repeat.
fn tags(tags: &[(&str, [u16; 4])]) -> Vec<u8> {
    let tag = |&(name, [from, to, direction, repeat]): &(&str, [u16; 4])| {
        [words(&[from, to]), vec![direction as u8], words(&[repeat]), vec![0; 10], text(name)].concat()
    };
    chunk(0x2018, &[&words(&[tags.len() as u16, 0, 0, 0, 0]), &tags.iter().flat_map(tag).collect::<Vec<_>>()])
}

fn slice(name: &str, flags: u32, keys: &[&[u32]]) -> Vec<u8> {
    chunk(0x2022, &[&dwords(&[keys.len() as u32, flags, 0]), &text(name), &dwords(&keys.concat())])
}

fn link(cel: Cel, frame: u16) -> Vec<u8> {
    cel.chunk(1, &words(&[frame]))
}

#[track_caller]
fn load(bytes: &[u8]) -> SheetRig {
    SheetRig::with(&[("art/hero.ase", bytes)]).unwrap()
}

#[test]
fn each_frame_has_its_own_cels_and_duration() {
    let frames = [(250, vec![LAYER.chunk(), cel(0).filled(RED)]), (40, vec![]), (0, vec![cel(0).filled(BLUE)])];
    let rig = load(&timeline(32, &frames));
    let got: Vec<_> = rig.sheet.frames.iter().map(|frame| (frame.name.as_str(), frame.duration)).collect();
    assert_eq!(got, [("0", 0.25), ("1", 0.04), ("2", 0.07)]);
    assert_eq!((rig.first_pixels(), rig.warnings()), (vec![RED, CLEAR, BLUE], vec![]));
}

#[test]
fn a_linked_cel_shows_an_earlier_picture_at_its_own_place() {
    let first = vec![LAYER.chunk(), cel(0).filled(RED)];
    let later = [cel(0).filled(BLUE), link(cel(0), 0), link(Cel { x: 1, ..cel(0) }, 2)].map(|cel| (100, vec![cel]));
    let rig = load(&timeline(32, &[&[(100, first)], &later[..]].concat()));
    assert_eq!(rig.sheet.frames[2].image, rig.sheet.frames[0].image);
    assert_eq!(rig.pixels(3), [CLEAR, RED, CLEAR, RED]);
}

#[test]
fn a_palette_holds_from_its_frame_on() {
    let first = vec![palette(&[CLEAR, RED]), LAYER.chunk(), cel(0).image([1, 1], &[1])];
    let second = vec![palette(&[CLEAR, BLUE]), link(cel(0), 0)];
    let rig = load(&timeline(8, &[(100, first), (100, second), (100, vec![link(cel(0), 0)])]));
    assert_eq!(rig.first_pixels(), [RED, BLUE, BLUE]);
}

#[test]
fn tags_keep_their_range_direction_and_repeat() {
    let list = [("ahead", [1, 2, 0, 0]), ("back", [0, 2, 1, 0]), ("sway", [0, 2, 2, 0]), ("歩く", [0, 2, 3, 2])];
    let rig = load(&three_frames(&[tags(&list)]));
    assert_eq!(rig.clip_names(), ["ahead", "back", "sway", "歩く"]);
    let want = [[1, 2, 1, 2, 1, 2], [2, 1, 0, 2, 1, 0], [0, 1, 2, 1, 0, 1], [2, 1, 0, 1, 2, 2]];
    assert_eq!(list.map(|(name, _)| rig.played(name, 6)), want);
}

#[test]
fn a_file_without_tags_is_one_clip_named_after_it() {
    assert_eq!(load(&three_frames(&[])).played("hero", 4), [0, 1, 2, 0]);
}

#[test]
fn slices_keep_their_keys_centres_pivots_and_text() {
    let panel = slice("panel", 3, &[&[1, -2i32 as u32, 3, 10, 20, 1, 2, 8, 16, 5, 6]]);
    let user_data = chunk(0x2020, &[&dwords(&[1]), &text("wood")]);
    let rig = load(&three_frames(&[panel, user_data, slice("hand", 0, &[&[0, 0, 0, 1, 1], &[2, 1, 0, 1, 1]])]));
    let [panel, hand] = &rig.sheet.slices[..] else { panic!("{:?}", rig.sheet.slices) };
    let key = panel.keys[0];
    assert_eq!([&panel.name, &panel.user_data, &hand.user_data], ["panel", "wood", ""]);
    assert_eq!((key.frame, key.rect), (1, Rect::new([-2.0, 3.0], [8.0, 23.0])));
    assert_eq!((key.center, key.pivot), (Some(Rect::new([1.0, 2.0], [9.0, 18.0])), Some([5.0, 6.0])));
    assert_eq!(hand.keys.iter().map(|key| (key.frame, key.rect.min[0])).collect::<Vec<_>>(), [(0, 0.0), (2, 1.0)]);
}

#[test]
fn a_damaged_frame_is_blank_and_the_others_keep_their_places() {
    let cases = [
        (cel(0).image([2, 2], &GREEN), "its picture is damaged or cut off"),
        (cel(5).filled(GREEN), "a cel is on layer 6, but there are 1"),
        (link(cel(0), 9), "a cel links to one that frame 9 does not have"),
    ];
    for (bad, words) in cases {
        let frames = [vec![LAYER.chunk(), cel(0).filled(RED)], vec![bad], vec![cel(0).filled(BLUE)]];
        let rig = load(&timeline(32, &frames.map(|chunks| (100, chunks))));
        assert_eq!([0, 1, 2].map(|frame| rig.pixels(frame)), [[RED; 4], [CLEAR; 4], [BLUE; 4]]);
        rig.warns_once("art/hero.ase: cannot read frame 1: ");
        rig.warns_once(words);
    }
}

#[test]
fn a_file_that_is_cut_off_keeps_its_whole_frames() {
    let whole = three_frames(&[tags(&[("all", [0, 2, 0, 0])])]);
    let rig = load(&whole[..whole.len() - 1]);
    assert_eq!((rig.first_pixels(), rig.played("all", 3)), (vec![RED, GREEN, CLEAR], vec![0, 1, 2]));
    rig.warns_once("cut off after 2 of its 3 frames");
}

#[test]
fn a_damaged_tag_or_slice_costs_only_itself() {
    let cases = [
        (tags(&[("odd", [0, 1, 7, 0])]), "the tag \"odd\" is left out: 7 is not a known direction"),
        (tags(&[("long", [0, 3, 0, 0])]), "from frame 0 to 3, but there are 3 frames"),
        (chunk(0x2018, &[&words(&[1, 0, 0, 0, 0, 0])]), "the list of tags is damaged or cut off"),
        (slice("short", 1, &[&[0, 0, 0, 1, 1]]), "slice 0 is left out"),
    ];
    for (bad, words) in cases {
        let rig = load(&three_frames(&[bad, tags(&[("good", [0, 1, 0, 0])]), slice("good", 0, &[&[0, 0, 0, 1, 1]])]));
        assert_eq!((rig.clip_names(), rig.sheet.slices.len()), (vec!["good"], 1));
        rig.warns_once(words);
    }
}

#[test]
fn a_file_past_a_limit_or_with_no_good_frame_is_refused() {
    let with_header = |fields: &[u16]| {
        let mut bytes = three_frames(&[]);
        bytes[6..12].copy_from_slice(&words(fields));
        bytes
    };
    let mut deep = vec![(100, vec![]); 1001];
    deep[0].1 = vec![LAYER.chunk(); 1000];
    let cases = [
        (with_header(&[3, 20_000, 20_000]), "past 268435456 pixels"),
        (with_header(&[3, 65_282, 1024]), "holds almost none of them"),
        (with_header(&[3, 0, 2]), "its frames are 0 x 2"),
        (timeline(32, &deep), "1001 frames of 1000 layers are more than 1000000 cels"),
        (timeline(32, &[(100, vec![cel(0).filled(RED)])]), "cannot read frame 0"),
        (three_frames(&[])[..100].to_vec(), "its header is damaged or cut off"),
    ];
    for (bytes, words) in cases {
        let refusal = refusal("hero.ase", &bytes);
        assert!(refusal.starts_with("hero.ase: ") && refusal.contains(words), "{refusal}");
    }
}

#[test]
fn any_wrong_byte_after_the_header_gives_an_error_or_all_the_frames() {
    let whole = three_frames(&[tags(&[("all", [0, 2, 2, 2])]), slice("hand", 3, &[&[1; 11]])]);
    for (place, byte) in (128..whole.len()).flat_map(|place| [0, 3, 255].map(|byte| (place, byte))) {
        let mut bytes = whole.clone();
        bytes[place] = byte;
        match SheetRig::with(&[("hero.ase", &bytes)]) {
            Ok(rig) => assert_eq!(rig.sheet.frames.len(), 3),
            Err(problem) => assert!(problem.to_string().starts_with("hero.ase: ")),
        }
    }
}
