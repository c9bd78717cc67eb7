//! The saves of every version open, whole. A file in `tests/saves` is never changed or removed.

use std::{
    fs,
    path::{Path, PathBuf},
};

use multiplane_core::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::game::Game;
use crate::support::near;

/// Seeds, and the frames at which they are saved. Between them, every optional part of a save is present.
pub const MOMENTS: &[(u64, u32)] = &[(299, 90), (797, 7), (1398, 50), (659, 25), (1400, 90), (1443, 50)];

/// A game's saves, with what the release that wrote them did next.
#[derive(Serialize, Deserialize)]
struct Record {
    seed: u64,
    frame: u32,
    saves: Vec<SavedCamera>,
    settings: Vec<Behaviors>,
    /// See [`go_on`].
    views: Vec<[f64; 4]>,
}

impl Record {
    fn new(&(seed, frame): &(u64, u32)) -> Self {
        let game = Game::played(seed, frame);
        let settings = game.cameras.iter().map(|part| part.behaviors.clone()).collect();
        Self { seed, frame, saves: game.save(), settings, views: go_on(game) }
    }
}

/// Each camera's x, y, scale and rotation after 0, 1, 2, 10 and 40 more frames.
fn go_on(mut game: Game) -> Vec<[f64; 4]> {
    let numbers = |view: &View| [view.center()[0], view.center()[1], view.pixels_per_unit(), view.rotation()];
    let mut views = Vec::new();
    for frames in [0, 1, 1, 8, 30] {
        (0..frames).for_each(|_| game.step());
        views.extend(game.views().iter().map(numbers));
    }
    views
}

fn present_version() -> u64 {
    json!(Game::played(0, 0).save()[0])["version"].as_u64().unwrap()
}

fn file_of(version: u64) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/saves/version-{version}.jsonl"))
}

/// For a version that has no file yet, writes the file and says where to put it.
fn records_of(version: u64) -> Vec<Record> {
    let Ok(text) = fs::read_to_string(file_of(version)) else {
        let name = format!("version-{version}.jsonl");
        assert_eq!(version, present_version(), "tests/saves/{name} is missing");
        let lines = MOMENTS.iter().map(|moment| serde_json::to_string(&Record::new(moment)).unwrap() + "\n");
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::write(&path, lines.collect::<String>()).unwrap();
        panic!("version {version} has no file; copy {} to tests/saves", path.display());
    };
    assert!(!text.is_empty());
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The saves of one of the [`MOMENTS`], as a version wrote them.
pub fn stored_saves(version: u64, moment: usize) -> serde_json::Value {
    let text = fs::read_to_string(file_of(version)).unwrap();
    serde_json::from_str::<serde_json::Value>(text.lines().nth(moment).unwrap()).unwrap()["saves"].take()
}

#[test]
fn the_saves_of_every_version_go_on_as_they_did_then() {
    for Record { seed, frame, saves, settings, views } in (2..=present_version()).flat_map(records_of) {
        let game = Game::restored(seed, frame, &saves, 1000);
        for (part, settings) in game.cameras.iter().zip(&settings) {
            // JSON's parser may be off by a bit, so both sides go through it.
            assert_eq!(&super::through_json(&part.behaviors), settings);
        }
        let now = go_on(game);
        assert_eq!(now.len(), views.len());
        // Platforms differ in the last bits of `exp` and `sin`.
        now.as_flattened().iter().zip(views.as_flattened()).for_each(|(now, then)| near(*now, *then, 1e-6));
    }
}

#[test]
fn the_saves_of_version_2_keep_what_does_not_show_in_a_view() {
    let (stage, records) = (Stage::new([800, 600]), records_of(2));
    let cameras = records.iter().flat_map(|record| &record.saves).map(|saved| saved.restore(&stage).0);
    let Camera { order, enabled, background, hidden_layers, .. } =
        cameras.clone().find(|camera| camera.order != 0).unwrap();
    assert_eq!((order, enabled, background), (-3, true, Some(Color::rgba(1, 2, 3, 4))));
    assert_eq!(hidden_layers, [LayerId::TIP]);
    assert!(cameras.clone().any(|camera| camera.viewport == Rect::new([0.1, 0.0], [0.9, 0.7])));
}

#[test]
fn a_newer_version_is_refused_as_such() {
    let version = present_version();
    let newer = format!("has version {}, and this release reads up to version {version}", version + 1);
    let error = serde_json::from_value::<SavedCamera>(json!({ "version": version + 1, "data": "?" })).unwrap_err();
    assert!(error.to_string().contains(&newer), "{error}");

    let mut bytes = postcard::to_allocvec(&Game::played(0, 0).save()[0]).unwrap();
    bytes[0] += 1;
    assert!(postcard::from_bytes::<SavedCamera>(&bytes).is_err());
}
