use multiplane_core::*;
use multiplane_formats::{Disk, load_sheet};
use serde_json::json;

use super::rig::*;

/// Four frames of 20 x 10 with the same pixels. The hand comes on the second, moves on the third and hides on the last.
fn hero() -> SheetRig {
    let frames = vec![json!({"frame": {"x": 0, "y": 0, "w": 20, "h": 10}}); 4];
    let key = |frame, x, w| json!({"frame": frame, "bounds": {"x": x, "y": 1, "w": w, "h": 2}});
    let slices = json!([{"name": "hand", "keys": [key(1, 15, 4), key(2, 3, 4), key(3, 0, 0)]}]);
    SheetRig::new(&sheet(frames, json!({"frameTags": [{"name": "wave", "from": 0, "to": 3}], "slices": slices})))
}

fn hand(rig: &mut SheetRig, sprite: Sprite, time: f64) -> Option<Rect> {
    rig.stage.time = time;
    rig.sheet.slice_rect("hand", &sprite, rig.sheet.clip("wave").unwrap(), &rig.stage).unwrap()
}

#[test]
fn a_slice_follows_the_frames_even_where_their_pixels_are_the_same() {
    let mut rig = hero();
    rig.stage.y_up = true;
    let sprite = rig.sheet.sprite("wave").unwrap();
    let (right, left) = (Rect::new([5.0, 2.0], [9.0, 4.0]), Rect::new([-7.0, 2.0], [-3.0, 4.0]));
    let seen = [0.05, 0.15, 0.25, 0.35, 0.55].map(|time| hand(&mut rig, sprite, time));
    assert_eq!(seen, [None, Some(right), Some(left), None, Some(right)]);
}

#[test]
fn a_slice_is_measured_from_the_anchor_at_the_size_of_the_sprite_without_its_flips() {
    let mut rig = hero();
    let sprite = rig.sheet.sprite("wave").unwrap().with_flip([true, false]);
    assert_eq!(hand(&mut rig, sprite, 0.15), Some(Rect::new([5.0, -4.0], [9.0, -2.0])));
    let standing = sprite.with_anchor([0.5, 1.0]).with_size([40.0, 20.0]);
    assert_eq!(hand(&mut rig, standing, 0.15), Some(Rect::new([10.0, -18.0], [18.0, -14.0])));
}

#[test]
fn an_unknown_slice_is_an_error() {
    let SheetRig { sheet, stage } = hero();
    let found = sheet.slice_rect("hnad", &sheet.sprite("wave").unwrap(), sheet.clip("wave").unwrap(), &stage);
    assert_eq!(found.unwrap_err().to_string(), r#"a.json: unknown slice "hnad"; did you mean "hand"?"#);
}

#[test]
fn a_json_slice_keeps_its_centre_pivot_and_text() {
    let key = json!({
        "frame": 0,
        "bounds": {"x": -2, "y": 3, "w": 10, "h": 20},
        "center": {"x": 1, "y": 2, "w": 8, "h": 16},
        "pivot": {"x": 5, "y": 6},
    });
    let rig = SheetRig::new(&dots(&["a"], json!({"slices": [{"name": "panel", "data": "wood", "keys": [key]}]})));
    let (slice, key) = (&rig.sheet.slices[0], rig.sheet.slices[0].keys[0]);
    assert_eq!((slice.user_data.as_str(), key.rect), ("wood", Rect::new([-2.0, 3.0], [8.0, 23.0])));
    assert_eq!((key.center, key.pivot), (Some(Rect::new([1.0, 2.0], [9.0, 18.0])), Some([5.0, 6.0])));
}

#[test]
fn the_platformer_loads_cleanly_and_its_hero_holds_a_hand_out_in_front() {
    let mut stage = small_stage();
    stage.y_up = true;
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/platformer");
    let [hero, things] = ["hero", "things"].map(|name| load_sheet(format!("{folder}/{name}.json"), &Disk, &mut stage));
    let (hero, things) = (hero.unwrap(), things.unwrap());
    assert_eq!([&hero.warnings, &things.warnings], [&vec![]; 2]);
    assert_eq!(things.sprite("lantern").unwrap().size, [7.0, 10.0]);

    // The hand is the pixel at 19, 13 of a frame of 24 x 24.
    let hand = hero.slice_rect("hand", &hero.sprite("run").unwrap(), hero.clip("run").unwrap(), &stage);
    assert_eq!(hand.unwrap().unwrap().center(), [7.5, -1.5]);
}
