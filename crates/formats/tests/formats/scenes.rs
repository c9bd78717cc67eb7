use multiplane_core::{hecs::World, *};
use multiplane_formats::{Disk, load_scene};

use crate::rig::*;

#[test]
fn missing_keys_have_no_effect() {
    let mut rig = Rig::new(
        "[camera]\nfollow = 'a'\n[[layer]]\nname = 'far'\n[[sprite]]\nname = 'a'\nlayer = 'far'\nimage = 'art/sheet.png'\nvelocity = [7, 0]",
    );
    rig.advance(1.0);
    near(rig.view().center(), [7.0, 0.0]);
    assert_eq!(rig.frame().quads.iter().map(|quad| quad.rect).collect::<Vec<_>>(), [[-32.0, -16.0, 32.0, 16.0]]);
}

#[test]
fn layers_go_behind_the_standard_ones_unless_placed() {
    let rig = Rig::new(
        "layer = [{ name = 'a' }, { name = 'fog', in_front_of = 'actor' }, { name = 'b' }, { name = 'actor', y_sort = true }]",
    );
    let names: Vec<_> = rig.stage.layers.iter().map(|(_, layer)| layer.name()).collect();
    assert_eq!(names, ["a", "b", "map", "actor", "fog", "effect", "tip", "debug"]);
    assert!(rig.stage.layers[LayerId::ACTOR].y_sort);
}

#[test]
fn an_automatic_period_is_the_scaled_size_of_the_content() {
    let rig = Rig::new(
        "layer = [{ name = 'map', repeat = ['auto', 0], mirror = true }]\nsprite = [{ layer = 'map', image = 'art/sheet.png', scale = 1.5, position = [100, 0] }]",
    );
    let repeat = rig.stage.layers[LayerId::MAP].repeat;
    assert_eq!((repeat.period, repeat.start[0]), ([96.0, 0.0], 52.0));
}

#[test]
fn sheets_count_frames_row_by_row_within_the_region() {
    let mut rig = Rig::new(
        "sprite = [{ image = 'art/sheet.png', region = [16, 0, 48, 32], sheet = [3, 2], animation = { frames = [0, 4], fps = 2 } }]",
    );
    let first_texel = |frame: Frame| {
        let [left, top, ..] = frame.quads[0].source;
        frame.textures[0].row(top.into()).unwrap()[usize::from(left)]
    };
    assert_eq!(first_texel(rig.frame()), [16, 0, 9, 255]);
    rig.advance(0.5);
    assert_eq!(first_texel(rig.frame()), [32, 16, 9, 255]);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text =
        "version = 1\n# 場面\n[[sprite]]\nname = '主人公'\nimage = '.\\art\\..\\art\\sheet.png'\nposition = [3, 4]\n";
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let saves = [
        marked.clone().into(),
        text.replace('\n', "\r").into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
    ];
    for bytes in saves {
        let rig = Rig::try_bytes(&bytes).unwrap();
        assert_eq!((rig.at("主人公"), rig.scene.warnings()), ([3.0, 4.0], &[][..]));
    }
    let legacy = Rig::try_bytes(b"version = 1\n# d\xe9cor \xe0 l'arri\xe8re\n[[sprite]]\nname = 'h\xe9ros'").unwrap();
    assert!(legacy.scene.find("héros").is_some() && legacy.scene.warnings()[0].cause.contains("windows-1252"));
}

#[test]
fn an_image_is_found_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("Art")).unwrap();
    std::fs::write(folder.path().join("Art/Tree.PNG"), png(3, 5)).unwrap();
    std::fs::write(folder.path().join("a.toml"), "version = 1\n[[sprite]]\nimage = 'art/tree.png'").unwrap();
    let mut world = World::new();
    load_scene(folder.path().join("a.toml"), &Disk, &mut world, &mut Stage::new([1, 1])).unwrap();
    assert_eq!(world.query_mut::<&Sprite>().into_iter().next().unwrap().size, [3.0, 5.0]);
}

#[test]
fn sprites_keep_the_order_of_the_file_in_a_used_world() {
    let (mut world, mut stage, mut frame) = (World::new(), Stage::new([9, 9]), Frame::default());
    let earlier: Vec<_> = (0..9).map(|_| world.spawn(())).collect();
    earlier.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    let text = b"version = 1\nsprite = [{ color = '#100', size = [1, 1] }, { color = '#200', size = [1, 1] }]";
    load_scene("a", &in_memory(&[("a", text)]), &mut world, &mut stage).unwrap();
    extract::<Transform>(&world, &stage, &mut frame);
    assert_eq!((frame.quads[0].color[0], frame.quads[1].color[0], world.len()), (0x11, 0x22, 3));
}
