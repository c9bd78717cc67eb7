//! Settings in a game's own config file.

use std::fmt::Debug;

use multiplane_core::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{DT, through_json, through_postcard, through_toml};
use crate::support::HORSESHOE;

/// Checks that `keys` are read as `value`, and that `value` comes back from each format.
#[track_caller]
fn reads_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(keys: Value, value: T) {
    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Config<T> {
        setting: T,
    }

    assert_eq!(serde_json::from_value::<T>(keys).unwrap(), value);
    let config = Config { setting: value };
    assert_eq!(through_json(&config), config);
    assert_eq!(through_postcard(&config), config);
    assert_eq!(through_toml(&config), config);
}

fn error<T: DeserializeOwned + Debug>(keys: Value) -> String {
    serde_json::from_value::<T>(keys).unwrap_err().to_string()
}

#[test]
fn missing_keys_of_behaviours_take_their_defaults() {
    reads_as(json!({}), Behaviors::default());
    reads_as(json!({ "dead_zone": [0.25, 0] }), Follow::default().with_dead_zone([0.25, 0.0]));
    reads_as(json!({ "margin": 0.5 }), Group::new([0.25, 1.0]).with_margin(0.5));
    reads_as(json!({}), Landing::default());
    reads_as(json!({ "distance": 0.25 }), ForwardFocus::new(0.25, 0.0));
    reads_as(json!([{ "position": [1, 2], "radius": 80 }]), Attractors(vec![Attractor::new([1.0, 2.0], 80.0)]));
    reads_as(json!({ "points": [[0, 0], [5, 1]] }), Rail::new([[0.0, 0.0], [5.0, 1.0]]).unwrap());
    reads_as(json!({ "direction": [1, 0] }), OneWay::new([1.0, 0.0]));
    reads_as(json!({ "velocity": [9, 0] }), ForcedScroll::new([9.0, 0.0]));
    reads_as(json!({ "half_life": 0.5 }), Zoom::new(0.5));
    reads_as(json!({ "roll": 0, "seed": 3 }), Shake::default().with_roll(0.0).with_seed(3));
    reads_as(json!({ "push": [0, 4] }), Impulse::new([0.0, 4.0]));
    reads_as(json!({ "smooth": true }), PixelSnap::default().with_smooth(true));
    reads_as(json!({ "fixed_height": 360 }), Scaling::FixedHeight(360.0));
    reads_as(json!({ "integer": [320, 180] }), Scaling::Integer([320, 180]));
}

#[test]
fn bounds_are_a_rectangle_rooms_or_a_polygon() {
    reads_as(json!({}), Bounds::from(Rect::EVERYTHING));
    reads_as(json!({ "min": [0, "-inf"], "max": [9, 5] }), Bounds::new([0.0, f64::NEG_INFINITY], [9.0, 5.0]));
    reads_as(
        json!({ "rooms": [{ "max": [4, 3] }], "slide_time": 2 }),
        Bounds::rooms([Rect::new([0.0; 2], [4.0, 3.0])]).with_slide_time(2.0),
    );
    reads_as(
        json!({ "polygon": HORSESHOE, "cap_zoom": true }),
        Bounds::polygon(HORSESHOE).unwrap().with_cap_zoom(true),
    );
}

#[test]
fn missing_keys_of_scenery_and_comments_take_their_defaults() {
    reads_as(json!({ "name": "sky" }), Layer::new("sky"));
    reads_as(
        json!({
            "name": "hills", "parallax": { "factor": [0.5, 1] }, "repeat": { "period": [640, 0] },
            "screen_anchor": [0, 1], "tint": "#ff800040",
        }),
        (Layer::new("hills").with_parallax([0.5, 1.0]).with_repeat([640.0, 0.0]).with_screen_anchor([0.0, 1.0]))
            .with_tint(Color::rgba(255, 128, 0, 64)),
    );
    reads_as(json!({ "position": [3, 4] }), Transform::at([3.0, 4.0]));
    reads_as(json!({ "size": [2000, 0] }), WorldWrap::new([2000.0, 0.0]));
    reads_as(json!({ "tile": [64, 32] }), Isometric::new([64.0, 32.0]));
    reads_as(
        json!({ "move_zone": [40, 0], "camera_zone": { "in_sight": [8, 8] } }),
        Drift::new([40.0, 0.0], CameraZone::InSight([8.0; 2])),
    );
    reads_as(json!("nearest"), Filter::Nearest);
    reads_as(json!(7), Key(7));
    reads_as(json!({ "overflow": "drop" }), CommentSettings::default());
    reads_as(
        json!({ "lanes": 4, "overflow": { "wait": "inf" } }),
        CommentSettings::default().with_lanes(4).with_overflow(Overflow::Wait(f64::INFINITY)),
    );
}

#[test]
fn settings_leave_out_what_a_camera_is_doing() {
    let (stage, mut camera, mut behaviors) = (Stage::new([800, 600]), Camera::default(), Behaviors::platformer());
    behaviors.shake.as_mut().unwrap().add_trauma(1.0);
    for x in [0.0, -500.0] {
        CameraRig::new(&mut camera).with(&mut behaviors).step(Some([x, 0.0]), &stage, DT);
    }
    assert_ne!(behaviors, Behaviors::platformer());
    assert_eq!(through_postcard(&behaviors), Behaviors::platformer());
}

#[test]
fn the_usual_roll_in_a_config_file_stands_for_none() {
    assert_eq!(json!(Shake::default())["roll"], json!(1.7f64.to_radians()));
    reads_as(json!({ "roll": 1.7f64.to_radians() }), Shake::default());
}

#[test]
fn formats_without_names_keep_the_order_of_the_keys() {
    let bytes = |settings: CommentSettings| postcard::to_allocvec(&settings).unwrap();
    // The last keys are pinned_lanes, limit, fair, min_line_height, chat_box and avoided.
    assert!(
        bytes(CommentSettings::default().with_pinned_lanes(5).with_limit(9).with_fair(true))
            .ends_with(&[5, 9, 1, 0, 0, 0])
    );
    // A shake is four floats, then `free` and `seed`.
    let floats = [1.2, 0.05, 0.5, 22.0].map(f64::to_le_bytes).concat();
    let shake = Shake::default().with_roll(0.5).with_seed(7);
    assert_eq!(postcard::to_allocvec(&shake).unwrap(), [&floats[..], &[0, 7]].concat());
}

#[test]
fn a_bad_setting_is_named() {
    for (error, reason) in [
        (error::<Follow>(json!({ "deadzone": [0, 0] })), "unknown field `deadzone`, expected one of `half_life`"),
        (error::<Zoom>(json!({ "half_life": "slow" })), "\"slow\", expected a number"),
        (error::<Layer>(json!({})), "missing field `name`"),
        (error::<Color>(json!("red")), "a colour is written"),
        (error::<Rail>(json!({ "points": [[0, 0]] })), "bad rail: it needs at least 2"),
        (error::<Bounds>(json!({ "polygon": [[0, 0], [1, 1], [1, 0], [0, 1]] })), "bad polygon: it crosses itself"),
        (error::<Bounds>(json!({ "max": [1, 1], "rooms": [] })), "just one of"),
    ] {
        assert!(error.contains(reason), "{error}");
    }
}
