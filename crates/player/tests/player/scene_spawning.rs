//! What `load_scene` puts into a world and a stage.

use multiplane_core::{hecs::World, *};
use multiplane_formats::{MapOptions, load_map};
use multiplane_player::{load_scene, load_scene_as};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::rig::*;

#[test]
fn an_automatic_period_includes_what_the_host_has_on_the_layer() {
    let (mut world, mut stage) = (World::new(), Stage::new([9, 9]));
    world.spawn((Transform::at([100.0, 0.0]), Sprite::solid(Color::WHITE, [10.0; 2])));
    let text =
        b"version = 1\nlayer = { name = 'actor', repeat = ['auto', 0] }\nsprite = { color = '#fff', size = [4, 4] }";
    load_scene("a", &in_memory(&[("a", text)]), &mut world, &mut stage).unwrap();
    assert_eq!(stage.layers[LayerId::ACTOR].repeat.period, [107.0, 0.0]);
}

#[test]
fn missing_keys_have_no_effect() {
    let mut rig = Rig::new(
        "[camera]\nfollow = 'a'\n[[layer]]\nname = 'far'\n[[sprite]]\nname = 'a'\nlayer = 'far'\nimage = 'art/sheet.png'\nvelocity = [7, 0]",
    );
    rig.advance(1.0);
    near(rig.view().center(), [7.0, 0.0]);
    assert_eq!(rig.frame().flatten().map(|flat| flat.quad.rect).collect::<Vec<_>>(), [[-32.0, -16.0, 32.0, 16.0]]);
}

#[test]
fn sprites_keep_the_order_of_the_file_in_a_used_world() {
    let (mut world, mut stage, mut frame) = (World::new(), Stage::new([9, 9]), Frame::default());
    let earlier: Vec<_> = (0..9).map(|_| world.spawn(())).collect();
    earlier.into_iter().for_each(|entity| world.despawn(entity).unwrap());
    let text = b"version = 1\nsprite = [{ color = '#100', size = [1, 1] }, { color = '#200', size = [1, 1] }]";
    load_scene("a", &in_memory(&[("a", text)]), &mut world, &mut stage).unwrap();
    extract::<Transform>(&world, &stage, &mut frame);
    assert_eq!(
        (frame.flatten().next().unwrap().quad.color[0], frame.flatten().nth(1).unwrap().quad.color[0], world.len()),
        (0x11, 0x22, 3)
    );
}

#[test]
fn a_failed_load_changes_nothing() {
    let text =
        b"version = 1\nbackground = '#123'\n[[layer]]\nname = 'a'\n[[sprite]]\nname = 'b'\n[camera]\nfollow = 'c'";
    let (mut world, mut stage) = (World::new(), Stage::new([1, 1]));
    assert!(load_scene("a.toml", &in_memory(&[("a.toml", text)]), &mut world, &mut stage).is_err());
    assert_eq!((world.len(), stage.layers, stage.background), (0, Layers::default(), Color::BLACK));
}

#[test]
fn a_map_leaves_the_colour_of_the_letterbox_alone() {
    let (bars, sky) = (Color::rgb(1, 2, 3), Color::rgb(0x12, 0x34, 0x56));
    let ldtk = r##"{"jsonVersion": "1.5.3", "bgColor": "#123456", "levels": [{}]}"##;
    for text in [&tmx("backgroundcolor='#123456'", ""), ldtk] {
        let (mut world, mut stage) = (World::new(), Stage::new([20, 20]));
        stage.background = bars;
        let scene = b"version = 1\nmap = 'm'\ncamera = [{ pixel_art = [8, 8] }, { viewport = { min = [0, 0], max = [0.2, 0.2] } }]";
        let files = [("m", text.as_bytes()), ("s", scene)];
        let map = load_map("m", &in_memory(&files), MapOptions::default(), &mut world, &mut stage).unwrap();
        assert_eq!((stage.background, map.background), (bars, Some(sky)));

        let scene = load_scene("s", &in_memory(&files), &mut world, &mut stage).unwrap();
        let behind: Vec<_> =
            scene.cameras().iter().map(|&camera| world.get::<&Camera>(camera).unwrap().background).collect();
        assert_eq!((stage.background, behind), (bars, vec![Some(sky), None]));

        // The default black is kept only where it is a letterbox.
        for (world, want) in [(&mut world, Color::BLACK), (&mut World::new(), sky)] {
            let mut stage = Stage::new([20, 20]);
            load_map("m", &in_memory(&files), MapOptions::default(), world, &mut stage).unwrap();
            assert_eq!(stage.background, want);
        }
    }
}

#[test]
fn a_scene_adds_a_camera_and_sprites_to_a_map() {
    let map = tmx(
        "backgroundcolor='#123456'",
        &format!(
            "{SHEET}{}<objectgroup><object name='start' x='900' y='7'><point/></object><object name='yard' x='0' y='0' width='50' height='40'/></objectgroup>",
            tiles("1,0,0,0")
        ),
    );
    let scene = b"version = 1\nmap = 'a.tmx'\ncamera = { follow = 'start', bounds = 'yard' }\nlayer = [{ name = 'sky' }, { name = 'ground', y_sort = true }]";
    let (mut world, mut stage, sheet) = (World::new(), Stage::new([20, 20]), png(64, 32));
    let mut scene = load_scene(
        "s",
        &in_memory(&[("s", scene), ("a.tmx", map.as_bytes()), ("t.png", &sheet)]),
        &mut world,
        &mut stage,
    )
    .unwrap();
    scene.advance(&mut world, &mut stage, 0.0);
    assert_eq!(
        (world.get::<&Camera>(scene.cameras()[0]).unwrap().position, stage.background),
        ([40.0, 10.0], Color::rgb(0x12, 0x34, 0x56))
    );
    assert_eq!(
        stage.layers.iter().take(2).map(|(_, layer)| (layer.name(), layer.y_sort)).collect::<Vec<_>>(),
        [("sky", false), ("ground", true)]
    );
}

#[test]
fn the_feed_follows_its_weights() {
    let mut rig = Rig::new(
        "[comments]\nfeed = { every = 0.2, lines = ['a'], boxed = 0.2, colors = [['#fff', 80], ['#ff0', 10], ['#f00', 2]], modes = [['scroll', 80], ['reverse', 5]] }",
    );
    let mut all = Vec::new();
    rig.advance(799.9);
    rig.scene.deliver_comments(&mut rig.world, &rig.stage, |comment, _| {
        all.push(comment.clone());
        comment
    });
    let share = |test: fn(&&Comment) -> bool| all.iter().filter(test).count() as f64 / 4000.0;
    let shares = [
        share(|c| c.boxed),
        share(|c| c.color == Color::WHITE),
        share(|c| c.color.g == 0),
        share(|c| c.mode == CommentMode::Reverse),
    ];
    assert!(
        all.len() == 4000
            && shares
                .iter()
                .zip([0.2, 80.0 / 92.0, 2.0 / 92.0, 5.0 / 85.0])
                .all(|(got, want)| (got - want).abs() < 0.015),
        "{shares:?}"
    );
}

fn with_hill_files<T>(load: impl FnOnce(&dyn multiplane_formats::Files) -> T) -> T {
    let scene = b"version = 1\nmap = 'a.tmx'\n[[layer]]\nname = 'hills'\n[[sprite]]\nname = 'hill'\nlayer = 'hills'\nimage = 't.png'\nposition = [7, 9]";
    load(&in_memory(&[("s.toml", scene), ("a.tmx", room(1).as_bytes()), ("t.png", &png(64, 32))]))
}

#[test]
fn a_thousand_loads_of_a_scene_leave_no_memory_behind() {
    let (mut world, mut stage, mut frame) = (World::new(), Stage::new([400, 400]), Frame::default());
    stage.textures = Textures::with_page_size(128);
    world.spawn((Transform::default(), Sprite::new(stage.textures.add([2, 2], &[255; 16]).unwrap())));
    world.spawn((Camera::default(),));
    let mut play_frame = |world: &mut World, stage: &mut Stage| {
        tick::<Transform>(world, stage);
        present::<Transform>(world, stage, 0.01, 1.0);
        extract::<Transform>(world, stage, &mut frame);
        [world.len() as usize, stage.layers.iter().len(), frame.flatten().count()]
    };
    with_hill_files(|files| {
        let mut rounds = |count| {
            for _ in 0..count {
                let scene = load_scene("s.toml", files, &mut world, &mut stage).unwrap();
                assert_eq!(play_frame(&mut world, &mut stage)[1], 8);
                scene.unload(&mut world, &mut stage);
                assert_eq!(play_frame(&mut world, &mut stage), [2, 5, 1]);
            }
        };
        rounds(20);
        assert_eq!(allocation_counter::measure(|| rounds(1000)).bytes_current, 0);
    });
}

#[test]
fn a_scene_loads_straight_into_the_hosts_transform() {
    struct Body([f64; 2]);

    impl ReadTransform for Body {
        type Scalar = f64;

        fn position(&self) -> [f64; 2] {
            self.0
        }
    }

    impl From<Transform> for Body {
        fn from(transform: Transform) -> Self {
            Self(transform.position)
        }
    }

    let (mut world, mut stage) = (World::new(), Stage::new([400, 400]));
    let scene = with_hill_files(|files| load_scene_as::<Body>("s.toml", files, &mut world, &mut stage)).unwrap();
    assert_eq!(world.get::<&Body>(scene.find("hill").unwrap()).unwrap().0, [7.0, 9.0]);
    assert_eq!(world.query_mut::<&Transform>().into_iter().count(), 0);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_numbers_give_an_error_or_a_finite_camera(numbers in prop::collection::vec(prop::sample::select(
        vec!["1", "2", "1", "3", "0.5", "1", "0.001", "1e9", "1000", "7", "40", "1", "2", "0"]), 40)
    ) {
        let template = "version = 1\n[world]\nwrap = [_, _]\n[camera]\nfollow = 'a'\nhalf_life = _\nlook_ahead = _\n\
            [[layer]]\nname = 'actor'\nrepeat = [_, 0]\nautoscroll = [_, _]\n[[sprite]]\nname = 'a'\ncolor = '#fff'\nsize = [_, _]\n\
            path = { speed = _, points = [[_, _], { to = [_, _], jump = _, wait = _ }] }\ndrift = { move_zone = [_, _] }";
        let text = numbers.iter().fold(template.replace(" _", " @").replace("[_", "[@"), |text, number| text.replacen('@', number, 1));
        if let Ok(mut rig) = Rig::try_bytes(text.as_bytes()) {
            rig.advance(0.01);
            prop_assert!(rig.view().center().iter().all(|side| side.is_finite()));
        }
    }
}
