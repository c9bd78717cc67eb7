//! What was loaded can be taken away, and leaves nothing behind.

use multiplane_core::*;
use multiplane_formats::*;

use crate::rig::*;

fn read_room(stage: &mut Stage) -> MapData {
    read_map(
        "a.tmx",
        &in_memory(&[("a.tmx", room(1).as_bytes()), ("t.png", &png(64, 32))]),
        MapOptions::default(),
        stage,
    )
    .unwrap()
}

#[test]
fn an_unloaded_layer_is_not_found_and_its_id_names_no_other() {
    let mut stage = Stage::new([400, 400]);
    let first = read_room(&mut stage);
    let stale = first.layers[0];
    first.unload(&mut stage);
    assert_eq!(stage.layers, Layers::default());

    let second = read_room(&mut stage);
    assert_eq!(stage.layers.find("ground"), Ok(second.layers[0]));
    assert_eq!(stage.layers.get(stale), None);
    assert_eq!(stage.layers.get(read_room(&mut Stage::new([400, 400])).layers[0]), None);
}

#[test]
fn unloading_one_copy_of_a_map_leaves_the_other() {
    let mut stage = Stage::new([400, 400]);
    let [first, map] = [(); 2].map(|()| read_room(&mut stage));
    first.clone().unload(&mut stage);
    // The second call finds nothing of its own, although others have taken its places.
    let third = read_room(&mut stage);
    first.unload(&mut stage);
    for map in [map, third] {
        assert_eq!(MapRig { stage: stage.clone(), map }.seen([0.0; 2]), [[0, 0, 0, 0, 16, 16]]);
    }
}

#[test]
fn a_scene_loads_twice_and_each_copy_has_its_own_layers() {
    let text = b"version = 1\n[[layer]]\nname = 'hills'\nparallax = [0.5, 0]\n[[sprite]]\nlayer = 'hills'\nimage = 'art/sheet.png'";
    let mut stage = Stage::new([400, 400]);
    let [first, second] =
        [(); 2].map(|()| with_scene_files(text, |files| read_scene("level.toml", files, &mut stage)).unwrap());
    let [old, new] = [&first, &second].map(|scene| scene.sprites().next().unwrap().sprite.unwrap().layer);
    first.unload(&mut stage);
    assert_eq!([old, new].map(|id| stage.layers.get(id).map(|layer| layer.parallax.factor)), [None, Some([0.5, 0.0])]);
    second.unload(&mut stage);
    assert_eq!(stage.layers, Layers::default());
}
