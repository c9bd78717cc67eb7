//! What LDtk saves besides the picture.

use multiplane_core::*;
use multiplane_formats::*;
use serde_json::{Value, json};

use crate::{
    ldtk::{level, project},
    rig::*,
};

#[test]
fn an_int_grid_is_marked_and_names_its_values() {
    let values = json!([{"value": 1, "identifier": "wall", "color": "#ff0000"}, {"value": 4, "identifier": "water", "color": "#0000ff"}]);
    let layer = json!({"__type": "IntGrid", "__cWid": 2, "__cHei": 1, "intGridCsv": [0, 4], "autoLayerTiles": [{"px": [0, 0], "src": [0, 0]}]});
    let map = MapRig::new(&project(json!({"intGridValues": values}), json!([level("a", layer)])).to_string()).map;
    assert_eq!(
        map.editor_layers.iter().map(|layer| layer.kind).collect::<Vec<_>>(),
        [LayerKind::IntGrid, LayerKind::Tiles]
    );

    let layer = &map.editor_layers[0];
    let item = &map.items[layer.items.start];
    let placed = item.tiles.as_ref().unwrap().placed(&item.transform, false);
    let value = placed.map().get(placed.cell_at([1020.0, 8.0])).unwrap().id;
    assert_eq!([value, 1].map(|value| &*layer.tile_data(value).unwrap().class), ["water", "wall"]);
    assert_eq!(layer.tile(1).unwrap().color, Color::rgb(255, 0, 0));
    assert_eq!(map.levels[0].int_grids["tiles"], layer.items.start);
}

#[test]
fn tiles_have_their_enum_tags_and_custom_data() {
    let layer = json!({"gridTiles": [{"px": [0, 0], "src": [16, 16], "t": 5}]});
    let mut whole = project(json!({}), json!([level("a", layer)]));
    let tileset = &mut whole["defs"]["tilesets"][0];
    tileset["enumTags"] = json!([{"enumValueId": "Metal", "tileIds": [5, 6]}, {"enumValueId": "Hot", "tileIds": [5]}]);
    tileset["customData"] = json!([{"tileId": 5, "data": "damage: 2"}]);
    let map = MapRig::new(&whole.to_string()).map;
    let (layer, tile) = (&map.editor_layers[0], map.items[0].tiles.as_ref().unwrap().get([0, 0]).unwrap());
    let data = layer.tile_data(tile.id).unwrap();
    assert_eq!((tile.id, &*data.custom_data), (5, "damage: 2"));
    assert_eq!(data.tags, ["Metal", "Hot"]);
    assert_eq!(layer.tile_data(6).unwrap().tags, ["Metal"]);
    assert_eq!(layer.tile(5).as_ref(), Some(tile));
}

fn castle() -> Value {
    let fields = json!([
        {"__identifier": "path", "__type": "Array<Point>", "__value": [{"cx": 2, "cy": 1}, {"cx": 0, "cy": 3}]},
        {"__identifier": "opens", "__type": "EntityRef", "__value": {"entityIid": "door-iid", "levelIid": "cellar-iid"}},
        {"__identifier": "loot", "__type": "Array<LocalEnum.Item>", "__value": ["Key"]}]);
    let with = |iid: &str, fields: Value| {
        let entity = json!({"__identifier": "Thing", "iid": iid, "px": [8, 8], "width": 16, "height": 16, "fieldInstances": fields});
        json!({"__pxTotalOffsetX": 3, "entityInstances": [entity], "gridTiles": [{"px": [0, 0], "src": [0, 0]}]})
    };
    let (mut hall, mut cellar) =
        (level("Hall", with("lever-iid", fields)), level("Cellar", with("door-iid", json!([]))));
    hall["iid"] = "hall-iid".into();
    hall["__neighbours"] = json!([{"levelIid": "cellar-iid", "dir": "<"}, {"levelIid": "b", "dir": "nw"}, {"levelIid": "c", "dir": "e"}, {"levelIid": "d", "dir": "o"}]);
    (cellar["iid"], cellar["worldDepth"], cellar["worldY"]) = ("cellar-iid".into(), (-1).into(), 50.into());
    project(json!({}), json!([hall, cellar]))
}

#[test]
fn levels_have_ids_depths_and_neighbours() {
    let map = MapRig::new(&castle().to_string()).map;
    assert_eq!(
        map.levels.iter().map(|level| (&*level.id, level.depth)).collect::<Vec<_>>(),
        [("hall-iid", 0), ("cellar-iid", -1)]
    );
    let neighbors: Vec<_> = map.levels[0].neighbors.iter().map(|it| (&*it.level, it.direction)).collect();
    assert_eq!(neighbors, [("cellar-iid", [0, 0, -1]), ("b", [-1, -1, 0]), ("c", [1, 0, 0]), ("d", [0, 0, 0])]);
}

#[test]
fn entities_know_their_level_their_references_and_their_points_in_the_world() {
    for (y_up, down) in [(false, 1.0), (true, -1.0)] {
        let map = MapRig::with(&[("map", castle().to_string().as_bytes())], MapOptions::default(), y_up).unwrap().map;
        let find = |id: &str| map.objects().find(|(_, object)| object.id == id).unwrap().1;
        let lever = find("lever-iid");
        assert_eq!(lever.details.points("path"), [[1043.0, 24.0 * down], [1011.0, 56.0 * down]]);
        assert_eq!(lever.details.type_of("loot"), Some("Item"));
        assert_eq!([&lever.level, &find(&lever.details.references("opens")[0]).level], ["hall-iid", "cellar-iid"]);
    }
}

#[test]
fn one_level_loads_alone_and_reads_only_its_own_file() {
    let mut whole = castle();
    let cellar = whole["levels"][1].to_string();
    for (index, file) in ["hall.ldtkl", "cellar.ldtkl"].into_iter().enumerate() {
        (whole["levels"][index]["layerInstances"], whole["levels"][index]["externalRelPath"]) =
            (Value::Null, file.into());
    }
    let (text, sheet, mut stage) = (whole.to_string(), png(64, 32), Stage::new([400, 400]));
    let files = [("a.ldtk", text.as_bytes()), ("cellar.ldtkl", cellar.as_bytes()), ("t.png", &sheet)];
    let files = in_memory(&files);
    let levels = LevelSet::open("a.ldtk", &files, MapOptions::default(), &stage).unwrap();
    assert_eq!(["Cellar", "cellar-iid"].map(|name| levels.find(name).unwrap()), [1, 1]);
    assert!(levels.find("Celar").unwrap_err().to_string().contains("Cellar"));
    assert_eq!(levels.camera_bounds(-1), Bounds::rooms([Rect::new([1000.0, 50.0], [1200.0, 150.0])]));
    assert_eq!(levels.needed_files(1, &files), ["cellar.ldtkl", "t.png"].map(std::path::Path::new));

    for (index, words) in [(0, "hall.ldtkl"), (2, "it has 2 levels")] {
        assert!(levels.read(index, &files, &mut stage).unwrap_err().to_string().contains(words));
        assert_eq!((&stage.layers, stage.textures.iter().len()), (&Layers::default(), 0));
    }
    let map = levels.read(1, &files, &mut stage).unwrap();
    assert_eq!((map.levels.len(), map.warnings.len(), map.extent.min), (1, 0, [1000.0, 50.0]));
    assert_eq!(map.objects().map(|(item, _)| item.transform.position).collect::<Vec<_>>(), [[1011.0, 58.0]]);
}

/// A scene or a game that gives such a layer parallax relies on this.
#[test]
fn a_layer_with_no_parallax_still_has_its_levels_corner_as_its_origin() {
    let rig = MapRig::new(&castle().to_string());
    assert_eq!(rig.stage.layers[rig.stage.layers.find("tiles").unwrap()].parallax.origin, [1000.0, 50.0]);
}
