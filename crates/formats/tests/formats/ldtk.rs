use multiplane_core::*;
use multiplane_formats::*;
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};

use crate::rig::*;

pub fn level(name: &str, layer: Value) -> Value {
    let mut whole = json!({"__identifier": "tiles", "layerDefUid": 1, "__gridSize": 16, "__tilesetDefUid": 5});
    whole.as_object_mut().unwrap().extend(layer.as_object().unwrap().clone());
    json!({"identifier": name, "worldX": 1000, "worldY": 0, "pxWid": 200, "pxHei": 100, "layerInstances": [whole]})
}

pub fn project(mut definition: Value, levels: Value) -> Value {
    definition["uid"] = 1.into();
    let tilesets = json!([{"uid": 5, "relPath": "t.png", "tileGridSize": 16}, {"uid": 6, "relPath": null}]);
    json!({"jsonVersion": "1.5.3", "defs": {"layers": [definition], "tilesets": tilesets}, "levels": levels})
}

#[test]
fn parallax_follows_its_formula_with_and_without_scaling() {
    let layer = json!({"__pxTotalOffsetX": 8, "pxOffsetX": 8, "gridTiles": [{"px": [32, 16], "src": [16, 0]}]});
    // In the level the camera is at (60, 40), and the tile at (40, 16).
    let cases = [
        (json!({"parallaxFactorX": 0.5, "parallaxFactorY": 0.25}), [1000 + 30 + 20, 10 + 8, 16, 0, 8, 8]),
        (
            json!({"parallaxFactorX": 0.5, "parallaxFactorY": 0.2, "parallaxScaling": false}),
            [1040 + (60 - 96) / 2, 16 + (40 - 50) / 5, 16, 0, 16, 16],
        ),
        (json!({"parallaxFactor": -1}), [1000 - 60 + 80, -40 + 32, 16, 0, 32, 32]),
    ];
    for (definition, want) in cases {
        assert_eq!(
            MapRig::new(&project(definition, json!([level("a", layer.clone())])).to_string()).seen([1060.0, 40.0]),
            [want]
        );
    }
}

#[test]
fn tiles_stack_flip_and_stray_from_the_grid() {
    let tiles = json!({"autoLayerTiles": [{"px": [0, 0], "src": [0, 0], "f": 1}, {"px": [0, 0], "src": [16, 0], "f": 2}, {"px": [3, 5], "src": [0, 16]}]});
    let seen = MapRig::new(&project(json!({}), json!([level("a", tiles)])).to_string()).seen([1000.0, 0.0]);
    assert_eq!(seen, [[1000, 0, 15, 0, 16, 16], [1000, 0, 16, 15, 16, 16], [1003, 5, 0, 16, 16, 16]]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 64, ..Default::default() })]

    #[test]
    fn tiles_that_overlap_are_drawn_in_the_order_of_the_file(places in prop::collection::vec([0..60, 0..60], 24)) {
        // Each is told by where it starts in the sheet.
        let tiles: Vec<_> = places.iter().zip(0..).map(|(px, number)| json!({"px": px, "src": [number, 0]})).collect();
        let whole = project(json!({}), json!([level("a", json!({"autoLayerTiles": tiles}))]));
        let seen = MapRig::new(&whole.to_string()).seen([1000.0, 0.0]);
        prop_assert_eq!(seen.len(), places.len());
        for (index, behind) in seen.iter().enumerate() {
            let mut over = seen[index + 1..].iter().filter(|front| (0..2).all(|axis| (front[axis] - behind[axis]).abs() < 16));
            prop_assert!(over.all(|front| front[2] > behind[2]));
        }
    }
}

#[test]
fn a_tile_larger_than_its_cell_meets_it_at_the_pivot() {
    // A tile of 16 on the cell of 8 that starts at (1032, 16).
    for (pivot, flips, corner) in [([0.5, 1.0], 0, [1028, 8]), ([0.0, 0.0], 0, [1032, 16]), ([0.0, 0.0], 1, [1024, 16])]
    {
        let layer = json!({"__gridSize": 8, "gridTiles": [{"px": [32, 16], "src": [0, 0], "f": flips}]});
        let whole = project(json!({"tilePivotX": pivot[0], "tilePivotY": pivot[1]}), json!([level("a", layer)]));
        assert_eq!(MapRig::new(&whole.to_string()).seen([1000.0, 0.0])[0][..2], corner);
    }
}

#[test]
fn a_repeated_background_has_a_copy_on_its_pivot() {
    let level = json!({"pxWid": 100, "pxHei": 20, "bgRelPath": "t.png", "bgPos": "Repeat", "__bgPos": {},
        "bgPivotX": 0.5, "bgPivotY": 1});
    let seen = MapRig::new(&project(json!({}), json!([level])).to_string()).seen([0.0; 2]);
    assert_eq!(seen, [[0, 0, 46, 12, 18, 20], [18, 0, 0, 12, 64, 20], [82, 0, 0, 12, 18, 20]]);
}

#[test]
fn an_entitys_tile_fills_it_in_every_mode() {
    // A tile of 16 x 8 at (16, 0), in an entity of 20 x 4 (or 30 x 8) whose bottom right corner is at (1040, 20).
    let cases: [(_, _, &[[i32; 6]]); 7] = [
        ("Stretch", [20, 4], &[[1020, 16, 16, 0, 20, 4]]),
        ("FitInside", [20, 4], &[[1032, 16, 16, 0, 8, 4]]),
        ("Cover", [32, 4], &[[1008, 16, 16, 6, 32, 4]]),
        ("FullSizeCropped", [20, 4], &[[1024, 16, 16, 4, 16, 4]]),
        ("FullSizeUncropped", [20, 4], &[[1024, 12, 16, 0, 16, 8]]),
        ("Repeat", [20, 4], &[[1020, 16, 16, 0, 16, 4], [1036, 16, 16, 0, 4, 4]]),
        (
            "NineSlice",
            [20, 8],
            &[[1020, 12, 16, 0, 2, 8], [1022, 12, 18, 0, 11, 8], [1033, 12, 18, 0, 4, 8], [1037, 12, 29, 0, 3, 8]],
        ),
    ];
    for (mode, [width, height], want) in cases {
        let entity = json!({"defUid": 9, "px": [40, 20], "__pivot": [1, 1], "width": width, "height": height,
            "__tile": {"tilesetUid": 5, "x": 16, "w": 16, "h": 8}});
        let mut whole = project(json!({}), json!([level("a", json!({"entityInstances": [entity]}))]));
        whole["defs"]["entities"] = json!([{"uid": 9, "tileRenderMode": mode, "nineSliceBorders": [0, 3, 0, 2]}]);
        assert_eq!(MapRig::new(&whole.to_string()).seen([1000.0, 0.0]), want, "{mode}");
    }
}

#[test]
fn external_levels_and_worlds_become_rooms_with_their_values_and_entities() {
    let entity = json!({"__identifier": "Chest", "px": [20, 30], "__pivot": [0.5, 1], "width": 10, "height": 8, "__tile": {"tilesetUid": 6, "w": 1, "h": 1},
        "fieldInstances": [{"__identifier": "items", "__type": "Array<Int>", "__value": [1, null]}]});
    let outside = level(
        "b",
        json!({"__tilesetDefUid": null, "__cWid": 2, "__cHei": 1, "intGridCsv": [0, 7], "entityInstances": [entity]}),
    );
    let mut whole = project(json!({"intGridValues": [{"value": 7, "color": "#0A1400"}]}), json!([]));
    let stub =
        json!({"identifier": "b", "pxWid": 200, "pxHei": 100, "externalRelPath": "a\\b.ldtkl", "layerInstances": null});
    whole["worlds"] = json!([{"worldLayout": "LinearHorizontal", "levels": [level("a", json!({})), stub]}, {"worldLayout": "Spiral", "levels": [level("c", json!({}))]}]);
    let (whole, outside) = (whole.to_string(), outside.to_string());
    let files = [("map", whole.as_bytes()), ("a/b.ldtkl", outside.as_bytes())];
    let mut rig = MapRig::with(&files, MapOptions::default(), false).unwrap();

    assert_eq!(
        rig.map.levels.iter().map(|level| level.rect.min).collect::<Vec<_>>(),
        [[0.0, 0.0], [200.0, 0.0], [1000.0, 356.0]]
    );
    assert!(rig.map.warnings.len() == 1 && rig.map.warnings[0].cause.contains("\"Spiral\" is unknown"));
    assert_eq!(rig.map.camera_bounds(), Bounds::rooms(rig.map.levels.iter().map(|level| level.rect)));
    assert_eq!(rig.seen([200.0, 0.0]), [[216, 0, 10, 20, 16, 16]]);
    assert_eq!(rig.map.items.iter().find_map(|item| item.tiles.as_ref()?.get([1, 0])).unwrap().id, 7);
    let (_, chest) = rig.map.objects().next().unwrap();
    assert_eq!((&*chest.class, chest.bounds()), ("Chest", Rect::new([215.0, 22.0], [225.0, 30.0])));
    assert_eq!(chest.properties["items"], Property::List(vec![Property::Number(1.0), Property::None]));
}

#[test]
fn a_background_is_cropped_and_scaled() {
    let mut painted = level("a", json!({}));
    painted["bgRelPath"] = json!("t.png");
    painted["__bgPos"] = json!({"topLeftPx": [5, 6], "scale": [30, 20], "cropRect": [7, 8, 1, 1]});
    assert_eq!(seen_in(painted), [[1005, 6, 7, 8, 30, 20]]);
}

fn seen_in(level: Value) -> Vec<[i32; 6]> {
    let mut rig = MapRig::new(&project(json!({}), json!([level])).to_string());
    assert_eq!(rig.map.warnings, []);
    rig.seen([1050.0, 0.0])
}

#[test]
fn a_partial_tile_at_the_edge_of_a_tileset_is_not_stretched() {
    // The sheet has 6 x 12 texels of this tile. Mirrored, they are at the far side of the cell.
    for (flips, want) in [(0, [1016, 16, 58, 20, 6, 12]), (3, [1026, 20, 63, 31, 6, 12])] {
        let layer = json!({"gridTiles": [{"px": [16, 16], "src": [58, 20], "f": flips}]});
        assert_eq!(seen_in(level("a", layer)), [want]);
    }
    let entity = json!({"px": [50, 50], "__pivot": [0.5, 1], "width": 32, "height": 32,
        "__tile": {"tilesetUid": 5, "x": 58, "y": 20, "w": 16, "h": 16}});
    assert_eq!(seen_in(level("a", json!({"entityInstances": [entity]}))), [[1034, 18, 58, 20, 12, 24]]);
}

#[test]
fn tiles_are_cut_off_at_the_edge_of_their_level_and_entities_are_not() {
    // The level is 200 x 100.
    let cases: [(_, &[[i32; 6]]); 6] = [
        (json!({"autoLayerTiles": [{"px": [-6, -4], "src": [16, 0]}]}), &[[1000, 0, 22, 4, 10, 12]]),
        (json!({"autoLayerTiles": [{"px": [-6, -4], "src": [16, 0], "f": 3}]}), &[[1000, 0, 25, 11, 10, 12]]),
        (json!({"gridTiles": [{"px": [192, 96]}, {"px": [208, 0]}, {"px": [0, -16]}]}), &[[1192, 96, 0, 0, 8, 4]]),
        (json!({"__pxTotalOffsetX": 14, "gridTiles": [{"px": [176, 0]}]}), &[[1190, 0, 0, 0, 10, 16]]),
        (
            json!({"__tilesetDefUid": null, "__gridSize": 128, "__cWid": 3, "__cHei": 1, "intGridCsv": [0, 1, 1]}),
            &[[1128, 0, 255, 255, 72, 100]],
        ),
        (
            json!({"entityInstances": [{"px": [192, 96], "width": 16, "height": 16, "__tile": {"tilesetUid": 5, "w": 16, "h": 16}}]}),
            &[[1192, 96, 0, 0, 16, 16]],
        ),
    ];
    for (layer, want) in cases {
        assert_eq!(seen_in(level("a", layer.clone())), want, "{layer}");
    }
}

#[test]
fn a_tile_with_a_null_id_is_drawn() {
    let layer = json!({"autoLayerTiles": [{"px": [16, 0], "src": [32, 0], "t": null}]});
    assert_eq!(seen_in(level("a", layer)), [[1016, 0, 32, 0, 16, 16]]);
}

#[test]
fn each_level_names_the_item_with_its_values_among_those_of_its_stacked_tiles() {
    let layer = |value: u32| json!({"__identifier": "Walls", "__cWid": 1, "__cHei": 1, "intGridCsv": [value], "autoLayerTiles": [{"t": 8}, {"t": 9}]});
    let mut upper = level("a", layer(3));
    upper["worldDepth"] = 1.into();
    let rig = MapRig::new(&project(json!({}), json!([upper, level("b", layer(4))])).to_string());
    let value = |level: &Level| rig.map.items[level.int_grids["Walls"]].tiles.as_ref().unwrap().get([0, 0]).unwrap().id;
    assert_eq!(rig.map.levels.iter().map(value).collect::<Vec<_>>(), [3, 4]);
    assert_eq!(rig.map.items.len(), 6);
}

#[test]
fn whole_numbers_may_be_written_with_a_point() {
    let layer =
        json!({"__tilesetDefUid": 5.0, "gridTiles": [{"px": [16.0, 0.0], "src": [32.0, 0.0], "f": 1.0, "t": 2.0}]});
    assert_eq!(seen_in(level("a", layer)), [[1016, 0, 47, 0, 16, 16]]);
}

#[test]
fn ldtk_entities_are_zones_and_rails_whatever_the_case_of_their_fields() {
    let entity = |class: &str, fields: Value| json!({"__identifier": class, "iid": class, "px": [16, 16], "width": 32, "height": 16, "fieldInstances": fields});
    let points = |cells: Value| json!([{"__identifier": "Points", "__type": "Array<Point>", "__value": cells}, {"__identifier": "Straight", "__type": "Bool", "__value": true}]);
    let entities = [
        entity("Camera_zone", json!([{"__identifier": "Zoom", "__type": "Float", "__value": 2}])),
        entity("Track", points(json!([{"cx": 9, "cy": 1}]))),
        entity("Empty", points(json!([]))),
    ];
    let map =
        MapRig::new(&project(json!({}), json!([level("a", json!({"entityInstances": entities}))])).to_string()).map;
    let zones: Vec<_> = map.camera_zones(|_| None).unwrap().iter().map(|zone| (zone.bounds(), zone.zoom)).collect();
    assert_eq!(zones, [(Rect::new([1016.0, 16.0], [1048.0, 32.0]), Some(2.0))]);
    assert_eq!(Vec::from_iter(map.rail_named("track").unwrap().points()), [[1032.0, 24.0], [1152.0, 24.0]]);
    assert!(map.rail_named("empty").unwrap_err().to_string().contains("(id Empty, at 1016, 16), it has no points"));
}
