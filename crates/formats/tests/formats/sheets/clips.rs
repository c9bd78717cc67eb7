use multiplane_core::*;
use serde_json::{Value, json};

use super::rig::*;

fn tagged(tags: Value) -> SheetRig {
    SheetRig::new(&dots(&["a", "b", "c", "d"], json!({"frameTags": tags})))
}

#[test]
fn each_direction_and_repeat_plays_as_in_aseprite() {
    // By the specification, each way of a ping-pong is one repeat.
    let cases = [
        ("forward", "0", [1, 2, 3, 1, 2, 3, 1, 2], None),
        ("reverse", "0", [3, 2, 1, 3, 2, 1, 3, 2], None),
        ("pingpong", "0", [1, 2, 3, 2, 1, 2, 3, 2], None),
        ("pingpong_reverse", "0", [3, 2, 1, 2, 3, 2, 1, 2], None),
        ("forward", "1", [1, 2, 3, 3, 3, 3, 3, 3], Some(3)),
        ("reverse", "2", [3, 2, 1, 3, 2, 1, 1, 1], Some(6)),
        ("pingpong", "1", [1, 2, 3, 3, 3, 3, 3, 3], Some(3)),
        ("pingpong", "2", [1, 2, 3, 2, 1, 1, 1, 1], Some(5)),
        ("pingpong_reverse", "3", [3, 2, 1, 2, 3, 2, 1, 1], Some(7)),
    ];
    for (direction, repeat, frames, end) in cases {
        let rig = tagged(json!([{"name": "go", "from": 1, "to": 3, "direction": direction, "repeat": repeat}]));
        let ended = (0..50).find(|&tenth| rig.sheet.clip("go").unwrap().has_ended(f64::from(tenth) / 10.0));
        assert_eq!((rig.played("go", 8), ended), (frames.into(), end), "{direction} {repeat}");
    }
}

#[test]
fn a_clip_played_by_name_on_every_step_plays_on_and_can_be_made_to_end() {
    let SheetRig { sheet, .. } =
        tagged(json!([{"name": "idle", "from": 0, "to": 0}, {"name": "hit", "from": 1, "to": 3}]));
    let hit_once = || sheet.clip("hit").unwrap().clone().with_playback(Playback::Once);
    let mut animation = sheet.clip("idle").unwrap().clone();
    assert_eq!([5.0, 5.1].map(|time| animation.play(&hit_once(), time)), [true, false]);
    assert_eq!(animation.frame_at(5.15), Some(sheet.frames[2].image));
    assert_eq!([5.29, 5.3].map(|time| animation.has_ended(time)), [false, true]);
}

#[test]
fn an_unknown_name_is_answered_with_the_nearest() {
    let SheetRig { sheet, .. } =
        tagged(json!([{"name": "idle", "from": 0, "to": 0}, {"name": "jump", "from": 1, "to": 3}]));
    assert_eq!(sheet.clip("jmup").unwrap_err().to_string(), r#"a.json: unknown clip "jmup"; did you mean "jump"?"#);
    assert_eq!(sheet.sprite("Idle").unwrap_err().cause, r#"unknown frame or clip "Idle"; did you mean "idle"?"#);
    assert_eq!(tagged(json!([])).sheet.clip("run").unwrap_err().cause, r#"unknown clip "run"; the sheet has no clips"#);
}

#[test]
fn a_sprite_is_found_by_the_name_of_a_frame_before_that_of_a_clip() {
    let tags = json!([{"name": "a", "from": 1, "to": 1}, {"name": "back", "from": 1, "to": 2, "direction": "reverse"}]);
    let SheetRig { sheet, .. } = tagged(tags);
    let looks = ["a", "back"].map(|name| sheet.sprite(name).unwrap().appearance);
    assert_eq!(looks, [0, 2].map(|frame| Appearance::Image(sheet.frames[frame].image)));
}

#[test]
fn without_tags_numbered_frames_make_clips() {
    let names = ["run_10.png", "run_2.png", "tree.png", "run_1.png", "fly/0001", "fly/0002", "rock1.png"];
    let rig = SheetRig::new(&dots(&names, json!({})));
    assert_eq!(rig.clip_names(), ["fly", "run"]);
    assert_eq!(rig.played("run", 4), [3, 1, 0, 3]);
}

#[test]
fn a_table_of_animations_lists_frames_by_name() {
    let mut file = dots(&["a1", "a2", "b"], json!({}));
    file["animations"] = json!({"wave": ["b", "a1", "a3", "b"]});
    let rig = SheetRig::new(&file);
    assert_eq!((rig.clip_names(), rig.played("wave", 5)), (vec!["wave"], vec![2, 0, 2, 2, 0]));
    rig.warns_once(r#"the clip "wave" skips an unknown frame "a3""#);
}
