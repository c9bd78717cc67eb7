//! A damaged part of an LDtk project costs only itself, and one warning.

use multiplane_formats::*;
use serde_json::{Value, json};

use crate::{
    ldtk::{level, project},
    rig::*,
};

/// Loads `damaged` beside an intact level, and checks that just `others` quads are drawn beside that level's.
#[track_caller]
fn beside_an_intact_level(damaged: Value, words: &str, others: usize) -> MapRig {
    let intact = level("intact", json!({"gridTiles": [{"px": [80, 80], "src": [48, 16]}]}));
    let mut whole = project(json!({}), json!([damaged, intact]));
    whole["defs"]["tilesets"].as_array_mut().unwrap().push(json!({"uid": 7, "relPath": "no.png"}));
    let whole = whole.to_string();
    let files = [("map", whole.as_bytes()), ("cut.ldtkl", b"{\n\"layerInstances\": [")];
    let mut rig = MapRig::with(&files, MapOptions::default(), false).unwrap_or_else(|problem| panic!("{problem}"));
    let warnings: Vec<String> = rig.map.warnings.iter().map(ToString::to_string).collect();
    assert!(warnings.len() == 1 && warnings[0].contains(words), "{warnings:?} should be one with {words:?}");
    let seen = rig.seen([1000.0, 0.0]);
    assert!(seen.contains(&[1080, 80, 48, 16, 16, 16]) && seen.len() == 1 + others, "{words}: {seen:?}");
    rig
}

#[test]
fn a_bad_tile_costs_itself() {
    let cases = [
        (json!({"src": [64, 0]}), "in the layer \"tiles\" of the level \"a\": the tile at 0, 0 is cut from [64, 0]"),
        (json!({"src": [-1, -1]}), "outside its tileset (the first of 2)"),
        (json!({"px": [null, 0]}), "gridTiles[1] is damaged: invalid type: null, expected f64 (the first of 2)"),
        (json!("tile"), "gridTiles[1] is damaged"),
    ];
    for (tile, words) in cases {
        beside_an_intact_level(level("a", json!({"gridTiles": [{"px": [16, 0]}, tile, tile]})), words, 1);
    }
}

#[test]
fn a_layer_with_no_tileset_or_a_lost_one_costs_its_tiles() {
    let cases = [
        (Value::Null, "it has tiles, but no tileset"),
        (json!(77), "there is no tileset with the uid 77"),
        (json!(7), "cannot read the image \"no.png\""),
    ];
    for (uid, words) in cases {
        beside_an_intact_level(level("a", json!({"__tilesetDefUid": uid, "gridTiles": [{"src": [-1, -1]}]})), words, 0);
    }
}

#[test]
fn an_entity_that_has_lost_its_picture_or_a_field_is_still_there() {
    let cases = [
        (json!({"__tile": {"tilesetUid": 77, "w": 1, "h": 1}}), "uid 77, in the entity \"Door\" at 3, 4"),
        (json!({"__tile": {"tilesetUid": 5, "x": 64, "w": 1, "h": 1}}), "its tile is outside its tileset"),
        (json!({"fieldInstances": [{"__identifier": 5}]}), "fieldInstances[0] is damaged"),
    ];
    for (mut entity, words) in cases {
        entity["__identifier"] = "Door".into();
        entity["px"] = json!([3, 4]);
        let rig = beside_an_intact_level(level("a", json!({"entityInstances": [entity]})), words, 0);
        assert_eq!(rig.map.objects().next().unwrap().1.bounds().min, [1003.0, 4.0]);
    }
}

#[test]
fn a_bad_grid_value_leaves_the_others_in_their_cells() {
    let layer = json!({"__cWid": 3, "__cHei": 1, "intGridCsv": [1, -1, 2]});
    let rig = beside_an_intact_level(level("a", layer), "intGridCsv[1] is damaged", 0);
    let values = rig.map.items[rig.map.levels[0].int_grids["tiles"]].tiles.as_ref().unwrap();
    assert_eq!([0, 1, 2].map(|x| values.get([x, 0]).map(|tile| tile.id)), [Some(1), None, Some(2)]);
}

#[test]
fn a_damaged_entity_layer_or_level_leaves_the_others() {
    let cases = [
        (level("a", json!({"entityInstances": [{"px": "here"}]})), "entityInstances[0] is damaged"),
        (level("a", json!({"__cWid": 2, "__cHei": 2, "intGridCsv": [1]})), "it has 1 values, but its size calls for 4"),
        (level("a", json!({"__gridSize": "big"})), "in the level \"a\": layerInstances[0] is damaged"),
        (json!({"pxWid": "wide"}), "levels[0] is damaged"),
        (json!({"bgRelPath": "no.png", "__bgPos": {}}), "in the background of the level \"\": cannot read the image"),
        (json!({"externalRelPath": "no.ldtkl"}), "cannot read the file \"no.ldtkl\": there is no such file"),
        (json!({"externalRelPath": "cut.ldtkl"}), "\"cut.ldtkl\" at line 2: the JSON is damaged or cut off"),
    ];
    for (damaged, words) in cases {
        beside_an_intact_level(damaged.clone(), words, 0);

        // With nothing else in the project, the damage is an error.
        let alone = project(json!({}), json!([damaged])).to_string();
        let files = [("map", alone.as_bytes()), ("cut.ldtkl", b"{\n\"layerInstances\": [")];
        let refusal = MapRig::with(&files, MapOptions::default(), false).err().expect(words).to_string();
        assert!(refusal.contains(words), "{refusal}");
    }
}
