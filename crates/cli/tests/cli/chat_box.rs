//! `--box`, with no video.

use std::io::Cursor;

use base64::{Engine, prelude::BASE64_STANDARD};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::workshop::*;

pub const TESTS: Tests = crate::support::named![
    badges_come_from_the_file_or_a_folder_and_a_note_says_how_to_get_them,
    long_messages_wrap_inside_the_box_in_any_script,
    a_dark_name_is_made_readable,
    a_name_is_readable_in_a_translucent_box_over_white,
    a_scene_can_have_a_box,
    flags_of_lanes_and_of_a_box_do_not_mix,
];

const ALONE: &str = "--box full --size 400x600 --background none --time 20 -o a.png";

fn square(color: [u8; 4]) -> RgbaImage {
    RgbaImage::from_pixel(18, 18, Rgba(color))
}

fn twitch(messages: &[Value], embedded: Value) -> String {
    let item =
        |message| json!({ "content_offset_seconds": 1, "commenter": { "display_name": "████" }, "message": message });
    json!({ "comments": Vec::from_iter(messages.iter().map(item)), "embeddedData": embedded }).to_string()
}

/// The left, top, right and bottom of the pixels that pass a test.
pub fn extent(picture: &RgbaImage, test: impl Fn([u8; 4]) -> bool) -> Option<[u32; 4]> {
    let found = picture.enumerate_pixels().filter(|(.., pixel)| test(pixel.0)).map(|(x, y, _)| [x, y, x + 1, y + 1]);
    found.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
}

fn badges_come_from_the_file_or_a_folder_and_a_note_says_how_to_get_them() {
    const COLORS: [[u8; 4]; 3] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]];
    let workshop = Workshop::new();
    let encoded = |color| {
        let mut file = Cursor::new(Vec::new());
        square(color).write_to(&mut file, ImageFormat::Png).unwrap();
        BASE64_STANDARD.encode(file.into_inner())
    };
    let badges = ["subscriber", "vip", "moderator"].map(|name| json!({ "_id": name, "version": "6" }));
    let messages = [json!({ "body": "hi", "user_badges": badges })];
    // TwitchDownloader's new form of a badge, and its old one.
    let embedded = json!({ "twitchBadges": [
        { "name": "subscriber", "versions": { "0": { "bytes": encoded(COLORS[2]) }, "6": { "bytes": encoded(COLORS[0]) } } },
        { "name": "vip", "versions": { "6": encoded(COLORS[1]) } },
    ] });
    workshop.write("chat.json", twitch(&messages, embedded));
    std::fs::create_dir(workshop.path("pictures")).unwrap();
    square(COLORS[2]).save(workshop.path("pictures/badge-moderator.png")).unwrap();
    let said = expect(&mut workshop.command(&format!("render chat.json --emotes pictures {ALONE}")), 0, "").stderr;
    let lefts = COLORS.map(|color| extent(&workshop.picture("a.png"), |pixel| pixel == color).unwrap()[0]);
    assert!(lefts.is_sorted() && lefts[0] < 20 && !String::from_utf8_lossy(&said).contains("--emotes"), "{lefts:?}");

    workshop.write("chat.json", twitch(&messages, Value::Null));
    expect(&mut workshop.command(&format!("render chat.json {ALONE}")), 0, "--embed-images");
}

fn long_messages_wrap_inside_the_box_in_any_script() {
    let workshop = Workshop::new();
    std::fs::create_dir(workshop.path("pictures")).unwrap();
    square([255, 0, 0, 255]).save(workshop.path("pictures/e.png")).unwrap();
    for text in
        ["some words ".repeat(9), "w".repeat(70), "弾幕が流れる。".repeat(8), "שלום עולם ".repeat(12), ":e:".repeat(40)]
    {
        for bits in [0, 100] {
            workshop.write("chat.json", twitch(&[json!({ "body": text, "bits_spent": bits })], Value::Null));
            workshop.run(&format!("render chat.json --emotes pictures --font-size 20 {ALONE}"));
            let [left, top, right, bottom] = extent(&workshop.picture("a.png"), |pixel| pixel[3] > 0).unwrap();
            let lines = (bottom - top) / 26;
            assert!(
                left >= 8 && (320..396).contains(&right) && (3..9).contains(&lines),
                "{text}: {left} {right} {lines}"
            );
        }
    }
}

fn a_name_is_readable_in_a_translucent_box_over_white() {
    let workshop = Workshop::new();
    workshop.write("chat.json", twitch(&[json!({ "body": ".", "user_color": "#0000FF" })], Value::Null));
    workshop.run("render chat.json --box 0,0,400,600 --size 400x600 --background #ffffff --time 20 -o a.png");
    let picture = workshop.picture("a.png");
    assert!((101..=104).contains(&picture.get_pixel(200, 20)[0]), "{:?}", picture.get_pixel(200, 20));
    // By WCAG's formula, blue has a contrast of 3 with that grey once red and green are 180.
    let name = picture.pixels().filter(|pixel| pixel[2] == 255 && pixel[0] < 230).map(|pixel| pixel[0]).min();
    assert!((180..220).contains(&name.unwrap()), "{name:?}");
}

fn a_dark_name_is_made_readable() {
    let workshop = Workshop::new();
    workshop.write("chat.json", twitch(&[json!({ "body": ".", "user_color": "#0000FF" })], Value::Null));
    workshop.run(&format!("render chat.json --box-color #000000 {ALONE}"));
    // By WCAG's formula, blue has a contrast of 2.4 with black. It reaches 4.5 once red and green are 94.
    let brightest = workshop
        .picture("a.png")
        .pixels()
        .filter(|pixel| pixel[2] == 255 && pixel[0] < 200)
        .map(|pixel| pixel[0])
        .min();
    assert!((94..125).contains(&brightest.unwrap()), "{brightest:?}");
}

fn a_scene_can_have_a_box() {
    let workshop = Workshop::new();
    workshop.write("chat.json", twitch(&[json!({ "body": "hi" })], Value::Null));
    let table = "[comments]\nfile = 'chat.json'\narea = { min = [0.5, 0], max = [1, 0.5] }\nbox = { color = '#008', fade_after = 5 }";
    workshop.write("scene.toml", format!("version = 1\n{table}"));
    for (time, has_text) in [(3, true), (8, false)] {
        workshop.run(&format!("render scene.toml --size 800x400 --time {time} -o a.png"));
        let picture = workshop.picture("a.png");
        assert_eq!(extent(&picture, |pixel| pixel == [0, 0, 136, 255]), Some([400, 0, 800, 200]));
        assert_eq!(extent(&picture, |pixel| pixel[0] > 100).is_some_and(|found| found[1] > 160), has_text);
    }
}

fn flags_of_lanes_and_of_a_box_do_not_mix() {
    let workshop = Workshop::new();
    workshop.write("chat.json", twitch(&[json!({ "body": "hi" })], Value::Null));
    for (arguments, words) in [
        ("render chat.json --box right --keep-all -o a.png", "--keep-all cannot take effect"),
        ("render chat.json --timestamps -o a.png", "add --box right"),
        ("render chat.json --box 2000,0,300,300 -o a.png", "outside the picture of 1280 x 720"),
        ("render chat.json --avoid 1,2,3 -o a.png", "expected X,Y,W,H"),
        ("comments chat.json --box right -o a.ass", "subtitles cannot hold a chat box"),
    ] {
        workshop.refuse(arguments, 2, words);
    }
}
