//! Tiled's `.world` files.

use std::{fs, path::Path};

use multiplane_core::*;
use multiplane_formats::*;
use serde_json::{Value, json};

use crate::rig::*;

fn load(world: &Value) -> Result<MapRig, Problem> {
    let texts = [world.to_string(), room(1), room(2)];
    let [world, a, b] = texts.each_ref().map(String::as_bytes);
    MapRig::with(&[("w.world", world), ("a.tmx", a), ("b.tmx", b), ("cut.tmx", &a[..50])], MapOptions::default(), false)
}

#[test]
fn a_worlds_maps_stand_at_their_places_on_shared_layers() {
    let maps = json!([{"fileName": "a.tmx", "x": -40, "y": 8}, {"fileName": "b.tmx", "x": 100, "y": 0, "width": 999, "height": 9}]);
    let mut rig = load(&json!({"type": "world", "maps": maps})).unwrap();
    assert_eq!(rig.seen([0.0; 2]), [[-40, 8, 0, 0, 16, 16], [100, 0, 16, 0, 16, 16]]);
    let map = &rig.map;
    let levels: Vec<_> =
        map.levels.iter().map(|it| (&*it.name, &*it.id, it.rect.max, it.properties["tile"].number())).collect();
    assert_eq!(levels, [("a", "a.tmx", [-8.0, 40.0], Some(1.0)), ("b", "b.tmx", [132.0, 32.0], Some(2.0))]);
    let objects: Vec<_> = map.objects().map(|(item, object)| (item.transform.position, &*object.level)).collect();
    assert_eq!(objects, [([-35.0, 14.0], "a.tmx"), ([105.0, 6.0], "b.tmx")]);
    assert_eq!((map.layers.len(), map.extent), (2, Rect::new([-40.0, 0.0], [132.0, 40.0])));
}

#[test]
fn a_world_is_known_by_its_maps_whatever_its_type_says() {
    let rig = load(&json!({"type": "World", "maps": [{"fileName": "a.tmx", "x": 0, "y": 0}]})).unwrap();
    assert_eq!(rig.map.levels[0].name, "a");
}

#[test]
fn a_damaged_entry_or_map_costs_only_itself() {
    for (entry, words) in [
        (json!({"fileName": "gone.tmx"}), "gone.tmx"),
        (json!({"fileName": "cut.tmx"}), "cut.tmx"),
        (json!({"fileName": "w.world"}), "w.world"),
        (json!({"x": 5}), "in maps[0]: fileName is missing"),
        (json!({"fileName": "b.tmx", "x": "far"}), "in maps[0]"),
    ] {
        let map = load(&json!({"maps": [entry, {"fileName": "a.tmx"}]})).unwrap().map;
        assert_eq!((map.levels.len(), map.warnings.len()), (1, 1), "{:?}", map.warnings);
        assert!(map.warnings[0].to_string().contains(words), "{}", map.warnings[0]);
        assert!(load(&json!({"maps": [entry]})).err().unwrap().to_string().contains(words));
    }
}

#[test]
fn a_world_that_is_empty_or_past_a_limit_is_refused() {
    for (world, words) in [
        (json!({"type": "world"}), "it has no maps"),
        (json!({"maps": vec![json!({"fileName": "a.tmx"}); 65_537]}), "at most 65536 maps"),
        (json!({"patterns": vec![json!({"regexp": "(a)(b)"}); 257]}), "at most 256 patterns"),
        (json!({"patterns": [{"regexp": "(a"}]}), "is not a regular expression with two groups"),
        (json!({"patterns": [{"regexp": "(a)(b)"}]}), "cannot list a folder"),
    ] {
        let problem = load(&world).err().unwrap().to_string();
        assert!(problem.starts_with("w.world") && problem.contains(words), "{problem}");
    }
}

/// The example in Tiled's manual.
#[test]
fn a_pattern_places_the_files_that_match_it() {
    let folder = tempfile::tempdir().unwrap();
    let pattern = json!({"regexp": "ow-p0*(\\d+)-n0*(\\d+)-o0000\\.tmx", "multiplierX": 6400, "multiplierY": 6400, "offsetX": -6400, "offsetY": -6400});
    let world = json!({"patterns": [pattern], "type": "world"}).to_string();
    for (name, text) in [
        ("w.world", world),
        ("ow-p0001-n0003-o0000.tmx", room(1)),
        ("ow-p0012-n0001-o0000.tmx", room(2)),
        ("other.tmx", room(3)),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    fs::write(folder.path().join("t.png"), png(64, 32)).unwrap();
    let map =
        read_map(folder.path().join("w.world"), &Disk, MapOptions::default(), &mut Stage::new([400, 400])).unwrap();
    assert_eq!(map.levels.iter().map(|level| level.rect.min).collect::<Vec<_>>(), [[0.0, 12800.0], [70400.0, 0.0]]);
}

#[test]
fn fetching_the_needed_files_until_none_is_new_is_enough_to_load() {
    let map = tmx(
        "",
        &format!(
            "<tileset firstgid='1' source='../sets/a.tsx'/>{}<objectgroup><object id='1' template='o.tx'/></objectgroup>",
            tiles("1,0,0,0")
        ),
    );
    let sheet = png(64, 32);
    let server: [(&str, &[u8]); 8] = [
        ("w.world", br#"{"maps": [{"fileName": "maps/a.tmx"}]}"#),
        ("maps/a.tmx", map.as_bytes()),
        ("sets/a.tsx", b"<tileset tilewidth='16' tileheight='16'><image source='a.png'/></tileset>"),
        (
            "maps/o.tx",
            b"<template><tileset firstgid='1' source='b.tsx'/><object gid='1' width='8' height='8'/></template>",
        ),
        ("maps/b.tsx", b"<tileset><tile id='0'><image source='b.png'/></tile></tileset>"),
        ("sets/a.png", &sheet),
        ("maps/b.png", &sheet),
        ("unused.png", &sheet),
    ];
    let (mut fetched, mut counts) = (Vec::new(), Vec::new());
    while counts.len() < 6 {
        let needed = needed_files("w.world", &in_memory(&fetched));
        fetched = server.into_iter().filter(|(name, _)| needed.iter().any(|path| path == Path::new(name))).collect();
        counts.push(needed.len());
    }
    assert_eq!((counts, fetched.len()), (vec![1, 2, 4, 6, 7, 7], 7));
    let map = read_map("w.world", &in_memory(&fetched), MapOptions::default(), &mut Stage::new([400, 400])).unwrap();
    assert_eq!((map.warnings.len(), map.files.len()), (0, 7));
}
