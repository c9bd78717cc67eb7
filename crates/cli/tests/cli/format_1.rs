//! Scenes of format 1 play as they did in the first release. `format_1/README.md` says how the recordings were made.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use image::{
    RgbaImage,
    codecs::png::{CompressionType, FilterType, PngEncoder},
};
use libtest_mimic::Trial;
use serde_json::Value;

use crate::{support::trial, workshop::*};

const SCENES: &[&str] = &[
    "bounds", "comments", "events", "every_key", "follow", "grid", "isometric", "layers", "screens", "sprites", "wrap",
];
const SHARED_FILES: &[&str] = &["comments.xml", "fonts.conf", "lines.txt", "map.tmx", "sheet.png"];

const WIDTH: u32 = 192;
const HEIGHT: u32 = 128;

/// In world units. It allows for arithmetic that is done in another order.
const TRACE_TOLERANCE: f64 = 1e-6;
/// In levels of a channel. A glyph's outline and its fill can each round the other way.
const PIXEL_TOLERANCE: u8 = 2;

pub fn trials() -> impl Iterator<Item = Trial> {
    SCENES.iter().flat_map(|&name| {
        // Only on Linux does `fonts.conf` hide the installed fonts.
        let is_reproducible = cfg!(target_os = "linux") || !matches!(name, "comments" | "every_key");
        [
            trial(format!("format_1::{name}_traces_as_released"), true, move || traces_as_released(name)),
            trial(format!("format_1::{name}_looks_as_released"), is_reproducible, move || looks_as_released(name)),
        ]
    })
}

fn traces_as_released(name: &str) {
    let trace = |program: &str| String::from_utf8(play(program, name, "trace --fps 4")).unwrap();
    let recording = folder().join(format!("released/{name}.jsonl"));
    if let Some(released) = recorder_of(&recording) {
        fs::write(&recording, trace(&released)).unwrap();
    }
    let parse = |lines: String| lines.lines().map(|line| line.parse::<Value>().unwrap()).collect::<Value>();
    let mut expected = parse(fs::read_to_string(recording).unwrap());
    let found = parse(trace(env!("CARGO_BIN_EXE_multiplane")));
    if name == "bounds" {
        // At 2 s the release's slow slide had left the hero, at x = 260, off screen. The view's edge now keeps up.
        expected[8]["cameras"][7]["camera"][0] = (260 - WIDTH / 2).into();
        // A substep ends with the hero exactly on the rooms' border, and rounding made the release start its slides then.
        // They now start a substep later at any frame rate, and a slide covers under a unit in that time.
        for (line, camera) in [(8, 6), (8, 7), (9, 7), (10, 6), (10, 7)] {
            let (found, expected) = (&found[line]["cameras"][camera], &mut expected[line]["cameras"][camera]);
            assert_matches(&found["camera"], &expected["camera"], "a sliding camera", 1.0);
            expected["camera"] = found["camera"].clone();
        }
    }
    if name == "follow" {
        // From 1 s to 2 s the release's group zoomed out too slowly, and lost the hero. The hero is now at the view's edge.
        for line in 4..=8 {
            let x_of = |point: &Value| point[0].as_f64().unwrap();
            let distance = x_of(&expected[line]["sprites"]["hero"]) - x_of(&expected[line]["cameras"][16]["camera"]);
            expected[line]["cameras"][16]["zoom"] = (f64::from(WIDTH / 2) / distance).into();
        }
    }
    assert_matches(&found, &expected, "lines", TRACE_TOLERANCE);
}

/// A later release may add keys to a trace, so only the expected ones are compared.
fn assert_matches(found: &Value, expected: &Value, path: &str, tolerance: f64) {
    match (found, expected) {
        (Value::Object(_), Value::Object(members)) => {
            for (key, member) in members {
                assert_matches(&found[key], member, &format!("{path}.{key}"), tolerance);
            }
        }
        (Value::Array(found), Value::Array(expected)) => {
            assert_eq!(found.len(), expected.len(), "the length of {path}");
            for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
                assert_matches(found, expected, &format!("{path}[{index}]"), tolerance);
            }
        }
        (Value::Number(found), Value::Number(expected)) => {
            let error = (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs();
            assert!(error <= tolerance, "{path} is {found}, and was {expected}");
        }
        _ => assert_eq!(found, expected, "{path}"),
    }
}

fn looks_as_released(name: &str) {
    // The frames of a raw clip follow each other row by row, so they read as one tall picture.
    let filmstrip = |program: &str| {
        let pixels = play(program, name, "render --fps 2 --renderer cpu -o -");
        RgbaImage::from_raw(WIDTH, pixels.len() as u32 / (4 * WIDTH), pixels).unwrap()
    };
    let recording = folder().join(format!("released/{name}.png"));
    if let Some(released) = recorder_of(&recording) {
        let (pictures, file) = (filmstrip(&released), fs::File::create(&recording).unwrap());
        let smallest = PngEncoder::new_with_quality(file, CompressionType::Best, FilterType::NoFilter);
        pictures.write_with_encoder(smallest).unwrap();
    }
    let expected = image::open(recording).unwrap().into_rgba8();
    let found = filmstrip(env!("CARGO_BIN_EXE_multiplane"));
    assert_eq!(found.dimensions(), expected.dimensions());

    let differs = |a: [u8; 4], b: [u8; 4]| (0..4).any(|channel| a[channel].abs_diff(b[channel]) > PIXEL_TOLERANCE);
    // The README lists the results that have been corrected.
    let is_corrected = |y: u32| name == "bounds" && y / HEIGHT == 4 || name == "every_key" && y < 32;
    let mut compared = found.enumerate_pixels().filter(|&(_, y, _)| !is_corrected(y));
    if let Some((x, y, pixel)) = compared.find(|&(x, y, pixel)| differs(pixel.0, expected[(x, y)].0)) {
        let saved = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("format_1_{name}.png"));
        found.save(&saved).unwrap();
        let (frame, row) = (y / HEIGHT, y % HEIGHT);
        panic!("in frame {frame}, ({x}, {row}) is {pixel:?}, and was {:?}; see {saved:?}", expected[(x, y)]);
    }
}

/// Runs a command on the first four seconds of a scene, and returns its output.
fn play(program: &str, name: &str, command: &str) -> Vec<u8> {
    let workshop = Workshop::new();
    for file in SHARED_FILES {
        fs::copy(folder().join(file), workshop.path(file)).unwrap();
    }
    let scene = match name {
        "every_key" => Path::new(env!("CARGO_MANIFEST_DIR")).join("../formats/tests/formats/format_1.toml"),
        _ => folder().join(format!("{name}.toml")),
    };
    fs::copy(scene, workshop.path("scene.toml")).unwrap();
    let mut command = workshop.program(program, &format!("{command} scene.toml --size {WIDTH}x{HEIGHT} --duration 4"));
    expect(command.env("FONTCONFIG_FILE", workshop.path("fonts.conf")), 0, "").stdout
}

/// The released binary, if one is given and this recording has yet to be made.
fn recorder_of(recording: &Path) -> Option<String> {
    if recording.exists() { None } else { env::var("MULTIPLANE_RELEASED").ok() }
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/format_1")
}
