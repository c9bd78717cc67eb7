use multiplane_core::{gizmo::DebugOutline, hecs::World, *};
use multiplane_formats::*;
use serde_json::json;

use crate::{ldtk, plain_host::paint, rig::*};

fn spawn_map(text: &str) -> (World, Map) {
    let (mut world, sheet) = (World::new(), png(64, 32));
    let files = [("m", text.as_bytes()), ("t.png", &sheet)];
    let map = load_map("m", &in_memory(&files), MapOptions::default(), &mut world, &mut Stage::new([9, 9])).unwrap();
    (world, map)
}

#[test]
fn shapes_get_outlines_and_unnamed_objects_are_still() {
    let objects =
        "<objectgroup><object name='camera_bounds' x='3' y='4' width='5' height='6'/><object gid='1'/></objectgroup>";
    let (world, map) = spawn_map(&tmx("", &format!("{SHEET}{objects}")));
    let marks = |(entity, _)| (world.satisfies::<&DebugOutline>(entity), world.satisfies::<&Still>(entity));
    assert_eq!(map.objects(&world).map(marks).collect::<Vec<_>>(), [(true, false), (false, true)]);
    assert_eq!(map.camera_bounds(&world).rect(), Rect::new([3.0, 4.0], [8.0, 10.0]));
}

#[test]
fn a_level_names_the_entity_with_its_values() {
    let level = |value: u32| {
        ldtk::level("a", json!({"__cWid": 1, "__cHei": 1, "intGridCsv": [value], "autoLayerTiles": [{"t": 8}]}))
    };
    let (world, map) = spawn_map(&ldtk::project(json!({}), json!([level(3), level(4)])).to_string());
    let value =
        |level: &Level<hecs::Entity>| world.get::<&TileMap>(level.int_grids["tiles"]).unwrap().get([0, 0]).unwrap().id;
    assert_eq!(map.levels.iter().map(value).collect::<Vec<_>>(), [3, 4]);
}

#[test]
fn a_map_within_its_bounds_is_drawn_alike() {
    let entity =
        json!({"defUid": 9, "px": [40, 20], "width": 40, "height": 24, "__tile": {"tilesetUid": 5, "w": 16, "h": 8}});
    let layer =
        json!({"entityInstances": [entity], "autoLayerTiles": [{"px": [0, 0]}, {"px": [0, 0], "src": [16, 0]}]});
    let mut project = ldtk::project(json!({}), json!([ldtk::level("a", layer)]));
    project["defs"]["entities"] = json!([{"uid": 9, "tileRenderMode": "Repeat"}]);

    for text in [map_with_objects(), project.to_string()] {
        for y_up in [false, true] {
            let rig = MapRig::with(&[("m", text.as_bytes())], MapOptions::default(), y_up).unwrap();
            let mut camera = Camera::default();
            CameraRig::new(&mut camera).with(&mut rig.map.camera_bounds()).step(None, &rig.stage, 0.0);
            let mut frame = Frame::default();
            frame.begin(&rig.stage);
            paint(&mut frame, &rig.stage, &camera, &rig.map.items);

            let (mut world, mut stage, sheet) = (World::new(), Stage::new([400, 400]), png(64, 32));
            stage.y_up = y_up;
            let files = [("m", text.as_bytes()), ("t.png", &sheet)];
            let map = load_map("m", &in_memory(&files), MapOptions::default(), &mut world, &mut stage).unwrap();
            world.spawn((Camera::default(), map.camera_bounds(&world)));
            update::<Transform>(&mut world, &mut stage, 0.0);
            let mut extracted = Frame::default();
            extract::<Transform>(&world, &stage, &mut extracted);
            assert_same_frame(&frame, &extracted);
        }
    }
}
