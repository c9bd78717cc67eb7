use multiplane_core::*;
use multiplane_formats::*;

use crate::rig::*;

#[test]
fn layers_go_behind_the_standard_ones_unless_placed() {
    let rig = scene(
        "layer = [{ name = 'a' }, { name = 'fog', in_front_of = 'actor' }, { name = 'b' }, { name = 'actor', y_sort = true }]",
    );
    let names: Vec<_> = rig.stage.layers.iter().map(|(_, layer)| layer.name()).collect();
    assert_eq!(names, ["a", "b", "map", "actor", "fog", "effect", "tip", "debug"]);
    assert!(rig.stage.layers[LayerId::ACTOR].y_sort);
}

#[test]
fn an_automatic_period_is_the_scaled_size_of_the_content() {
    let rig = scene(
        "layer = [{ name = 'map', repeat = ['auto', 0], mirror = true }]\nsprite = [{ layer = 'map', image = 'art/sheet.png', scale = 1.5, position = [100, 0] }]",
    );
    let repeat = rig.stage.layers[LayerId::MAP].repeat;
    assert_eq!((repeat.period, repeat.start[0]), ([96.0, 0.0], 52.0));
}

#[test]
fn sheets_count_frames_row_by_row_within_the_region() {
    let mut rig = scene(
        "sprite = [{ image = 'art/sheet.png', region = [16, 0, 48, 32], sheet = [3, 2], animation = { frames = [0, 4], fps = 2 } }]",
    );
    let first_texel = |frame: Frame| {
        let [left, top, ..] = frame.flatten().next().unwrap().quad.source;
        frame.textures[0].row(top.into()).unwrap()[usize::from(left)]
    };
    assert_eq!(first_texel(rig.frame()), [16, 0, 9, 255]);
    rig.step(0.5);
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
    ];
    for bytes in saves {
        let rig = try_scene(&bytes).unwrap();
        assert_eq!((rig.find("主人公").unwrap().transform.position, &rig.scene.warnings[..]), ([3.0, 4.0], &[][..]));
    }
    let legacy = try_scene(b"version = 1\n# d\xe9cor \xe0 l'arri\xe8re\n[[sprite]]\nname = 'h\xe9ros'").unwrap();
    assert!(legacy.find("héros").is_some() && legacy.scene.warnings[0].cause.contains("windows-1252"));
}

#[test]
fn an_image_is_found_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("Art")).unwrap();
    std::fs::write(folder.path().join("Art/Tree.PNG"), png(3, 5)).unwrap();
    std::fs::write(folder.path().join("a.toml"), "version = 1\n[[sprite]]\nimage = 'art/tree.png'").unwrap();
    let scene = read_scene(folder.path().join("a.toml"), &Disk, &mut Stage::new([1, 1])).unwrap();
    assert_eq!(scene.sprites().next().unwrap().sprite.unwrap().size, [3.0, 5.0]);
}

#[test]
fn a_scatters_default_seed_is_the_number_of_things_before_it() {
    let places = |seed: &str| -> Vec<_> {
        let host = scene(&format!(
            "grid = {{ name = 'g', size = [2, 1], cell = [9, 9] }}\n[[sprite]]\nname = 'a'\n[[sprite]]\ncolor = '#fff'\nsize = [1, 1]\n\
             scatter = {{ count = 3, area = {{ min = [0, 0], max = [9, 9] }}{seed} }}"
        ));
        host.scene.sprites().map(|item| item.transform.position).collect()
    };
    // Before it are the grid, its two cells and one sprite.
    assert_eq!(places(""), places(", seed = 4"));
    assert_ne!(places(""), places(", seed = 3"));
}

#[test]
fn only_sprites_that_nothing_moves_are_still() {
    let host = scene(
        "sprite = [{ name = 'rock' }, { name = 'hero', control = { speed = 1, marker = 'flag' } }, \
         { color = '#fff', size = [1, 1], positions = [] }, { name = 'flag' }, { name = 'bird', velocity = [1, 0] }, { name = 'tree' }]",
    );
    assert_eq!(host.scene.sprites().map(|item| item.still).collect::<Vec<_>>(), [true, false, false, false, true]);
}

#[test]
fn a_camera_follows_a_sprite_within_its_bounds() {
    let host = scene(
        "camera = { follow = 'a', bounds = { min = [0, 0], max = [2000, 2000] } }\nsprite = { name = 'a', position = [900, 5] }",
    );
    near(host.scene.cameras[0].camera.position, [900.0, 300.0]);
}

#[test]
fn another_host_can_read_a_scenes_motion_controls_and_events() {
    let host = scene(
        "camera = { follow = 'hero', shake = { on_landing = 0.25 } }\n\
         event = { time = 3, every = 5, warp = { sprite = 'hero', by = [7, 0] } }\n\
         [[sprite]]\nname = 'hero'\nfaces = 'left'\ncontrol = { speed = 9, marker = 'flag' }\n\
         path = { speed = 40, loop = false, points = [{ to = [10, 20], jump = 5, wait = 1 }] }\n[[sprite]]\nname = 'flag'",
    );
    let SceneData { sprite_tables, events, cameras, .. } = &host.scene;
    let [hero, flag] = ["hero", "flag"].map(|name| host.find(name).unwrap().key);

    let waypoints = [Waypoint { to: [10.0, 20.0], jump: 5.0, wait: 1.0, depth: None }].into();
    assert_eq!(sprite_tables[0].movement, Some(Movement::Path(WalkPath { waypoints, speed: 40.0, loops: false })));
    assert_eq!(sprite_tables[0].animation.faces_right, Some(false));
    assert_eq!(sprite_tables[0].control.map(|control| (control.speed, control.marker)), Some((9.0, Some(flag))));
    assert_eq!(cameras[0].landing_trauma, Some(0.25));
    assert_eq!((events[0].time, events[0].every, events[0].camera), (3.0, Some(5.0), cameras[0].key));
    assert!(matches!(events[0].actions[..], [EventAction::Warp { sprite, shift: [7.0, 0.0] }] if sprite == hero));
}
