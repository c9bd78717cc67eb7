use serde_json::{Value, json};

use super::rig::*;
use crate::{aseprite::CLEAR, rig::png};

#[test]
fn a_damaged_frame_is_blank_and_is_named_with_its_line() {
    let cases = [
        (
            r#"{"frame": {"x": 63, "y": 0, "w": 2, "h": 1}}"#,
            "its 2 x 1 pixels at 63, 0 reach outside the image of 64 x 32",
        ),
        (r#"{"frame": {"x": 0, "y": 0, "w": 40, "h": 1}, "rotated": true}"#, "its 1 x 40 pixels at 0, 0 reach outside"),
        (r#"{"frame": {"x": -1, "y": 0, "w": 1, "h": 1}}"#, r#""x" must be 0 or more, but is -1"#),
        (r#"{"frame": {"x": 0, "y": 0, "w": 1.5, "h": 1}}"#, r#""w" must be a whole number"#),
        (r#"{"frame": {"x": 0, "y": 0, "w": 0, "h": 1}}"#, "it is 0 x 1, and holds no pixels"),
        (r#"{"frame": {"x": 0, "y": 0, "w": 1}}"#, r#""frame" has no "h""#),
        ("7", r#""b" must be an object, but is 7"#),
    ];
    for (bad, words) in cases {
        let text = format!("{{\"frames\": {{\n\"a\": {},\n\"b\": {bad},\n\"c\": {}}}}}", dot("", 0), dot("", 2));
        let rig = SheetRig::with(&[("t.json", text.as_bytes())]).unwrap();
        assert_eq!(rig.first_pixels(), [at(0, 0), CLEAR, at(2, 0)]);
        rig.warns_once(&format!("t.json:3: cannot read the frame \"b\": {words}"));
    }
}

#[test]
fn a_bad_duration_or_pivot_leaves_the_picture() {
    for (key, bad) in [("duration", json!(-5)), ("duration", json!("NaN")), ("pivot", json!("middle"))] {
        let mut frame = dot("a", 4);
        frame[key] = bad;
        let rig = SheetRig::new(&sheet([frame], json!({})));
        let frame = &rig.sheet.frames[0];
        assert_eq!((rig.pixels(0), frame.duration, frame.anchor), (vec![at(4, 0)], 0.1, None));
        rig.warns_once(&format!("\"{key}\" must be"));
    }
}

#[test]
fn a_damaged_tag_or_slice_costs_only_itself() {
    let cases = [
        ("frameTags", json!({"name": "x", "from": 1, "to": 0}), "it runs from frame 1 to 0, which is backwards"),
        (
            "frameTags",
            json!({"name": "x", "from": 0, "to": 1, "direction": "ping-pong"}),
            r#"did you mean "pingpong"?"#,
        ),
        ("frameTags", json!({"from": 0, "to": 1}), r#"a tag is left out: it has no "name""#),
        ("frameTags", json!({"name": "good", "from": 0, "to": 0}), r#"a second clip named "good" is left out"#),
        ("slices", json!({"name": "x", "keys": [{"frame": 0}]}), r#"the slice "x" is left out: it has no "bounds""#),
    ];
    for (list, bad, words) in cases {
        let mut meta = json!({"frameTags": [{"name": "good", "from": 0, "to": 1}], "slices": [{"name": "good"}]});
        meta[list].as_array_mut().unwrap().push(bad);
        let rig = SheetRig::new(&dots(&["a", "b"], meta));
        assert_eq!((rig.clip_names(), rig.played("good", 2), rig.sheet.slices.len()), (vec!["good"], vec![0, 1], 1));
        rig.warns_once(words);
    }
}

#[test]
fn a_missing_part_of_a_multipack_costs_its_own_frames_and_is_listed_for_watching() {
    let pages = json!([{"image": "gone.png", "frames": [dot("a", 1)]}, {"image": "t.png", "frames": [dot("b", 2)]}]);
    let rig = SheetRig::new(&json!({"textures": pages}));
    assert!(is_blank(&rig.pixels(0)) && rig.pixels(1) == [at(2, 0)] && rig.sheet.files.contains(&"gone.png".into()));
    rig.warns_once(r#"cannot read the image "gone.png": there is no such file"#);

    let rig = SheetRig::new(&dots(&["a"], json!({"related_multi_packs": ["a.json", "gone.json"]})));
    assert!(rig.sheet.frames.len() == 1 && rig.sheet.files.contains(&"gone.json".into()));
    rig.warns_once(r#"cannot read the related sheet "gone.json""#);
}

#[test]
fn an_image_from_another_export_is_reported() {
    let rig = SheetRig::new(&dots(&["a"], json!({"size": {"w": 32, "h": 32}})));
    rig.warns_once(r#"the image is 64 x 32, but "size" is 32 x 32; export both files again"#);
}

#[test]
fn a_hundred_warnings_are_listed_and_the_rest_are_counted() {
    let warnings = SheetRig::new(&dots(&["a"], json!({"frameTags": vec![0; 130]}))).warnings();
    assert_eq!(warnings[100..], ["a.json: there are 30 more warnings"]);
}

#[test]
fn what_is_no_sheet_is_refused_by_name_and_cause() {
    let lost_image = format!("{{\"frames\": [{}],\n\"meta\": {{\"image\": \"gone.png\"}}}}", dot("a", 0));
    let deep = format!("{{\"frames\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    let cases: [(&[u8], _); 7] = [
        (b"", "a.json: it is not an Aseprite file or a JSON sheet: it is empty"),
        (b"{\"levels\": []}", "a.json: it is not an Aseprite file or a JSON sheet: it has no \"frames\""),
        (b"{\"frames\": []}", "a.json: it has no frames"),
        (b"{\"frames\":\n[{", "a.json:2: the JSON is damaged or cut off"),
        (&png(1, 1), "a.json: it is an image, not a sheet"),
        (lost_image.as_bytes(), "a.json:2: cannot read the image \"gone.png\": there is no such file"),
        (deep.as_bytes(), "a.json: it names no \"image\", and cannot read the image \"a.png\""),
    ];
    for (bytes, start) in cases {
        let refusal = refusal("a.json", bytes);
        assert!(refusal.starts_with(start), "{refusal}");
    }
}

#[test]
fn a_sheet_past_a_limit_is_refused() {
    let blown_up = |x: usize, side: u32| {
        let mut frame = dot("a", x);
        frame["sourceSize"] = json!({"w": side, "h": side});
        frame
    };
    let key = |frame| json!({"frame": frame, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}});
    let moving = json!({"slices": [{"name": "hand", "keys": (0..1025).map(key).collect::<Value>()}]});
    let mut pages = dots(&["a"], json!({}));
    pages["textures"] = vec![json!({"image": "t.png", "frames": [dot("a", 0)]}); 256].into();
    let cases = [
        (sheet([blown_up(0, 70_000)], json!({})), "each side must be from 1 to 65535"),
        (sheet((0..17).map(|x| blown_up(x, 4096)).collect::<Vec<_>>(), json!({})), "past 268435456 pixels"),
        (sheet([blown_up(0, 16_000)], json!({})), "holds almost none of them"),
        (sheet(vec![blown_up(0, 512); 1025], moving), "past 268435456 pixels"),
        (sheet(vec![0; 65_537], json!({})), r#""frames" has more than 65536 members"#),
        (pages, "at most 256 images"),
        (dots(&["a"], json!({"related_multi_packs": vec!["b.json"; 257]})), "has more than 256 members"),
        (dots(&["a"], json!({"frameTags": [{"name": "x", "from": 0, "to": 0, "repeat": 2e9}]})), "past 1000000 frames"),
    ];
    for (file, words) in cases {
        let refusal = refusal("a.json", file.to_string().as_bytes());
        assert!(refusal.starts_with("a.json") && refusal.contains(words), "{refusal}");
    }
    assert_eq!(refusal("a.json", &vec![b' '; (64 << 20) + 1]), "a.json: a sheet can have at most 64 MiB of JSON");
}
