//! Saving and restoring the cameras of a hecs world.

use multiplane_core::{
    hecs::{Entity, NoSuchEntity, World},
    *,
};

use super::{DT, through_json};

/// Moves the hero to where it is in this frame, and gives the view.
fn play(world: &mut World, stage: &mut Stage, [hero, camera]: [Entity; 2], frame: u32) -> ([f64; 2], f64, f64) {
    let time = f64::from(frame) * DT;
    world.get::<&mut Transform>(hero).unwrap().position = [900.0 * time.sin(), -200.0 * (3.0 * time).sin().abs()];
    update::<Transform>(world, stage, DT);
    let view = stage.view(&world.get::<&Camera>(camera).unwrap());
    (view.center(), view.zoom(), view.rotation())
}

/// A world that gives out other entities than a new one.
fn another_run() -> (World, Stage) {
    let mut world = World::new();
    world.spawn_batch([(); 7]).for_each(drop);
    (world, Stage::new([800, 600]))
}

#[test]
fn a_camera_restored_in_mid_jump_follows_the_new_hero_as_it_did_the_old() {
    let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    let hero = world.spawn((Transform::default(), Grounded(false)));
    let camera = world.spawn(presets::platformer(Camera::default(), hero));
    world.get::<&mut Shake>(camera).unwrap().add_trauma(1.0);
    for frame in 0..20 {
        play(&mut world, &mut stage, [hero, camera], frame);
    }
    let saved = through_json(&save_camera(&world, &stage, camera).unwrap());

    let (mut new_world, mut new_stage) = another_run();
    let new_hero = new_world.spawn((Transform::default(), Grounded(false)));
    let new_camera = new_world.spawn((Target(new_hero),));
    restore_camera(&mut new_world, &new_stage, new_camera, &saved).unwrap();
    for frame in 20..200 {
        assert_eq!(
            play(&mut new_world, &mut new_stage, [new_hero, new_camera], frame),
            play(&mut world, &mut stage, [hero, camera], frame)
        );
    }
}

#[test]
fn a_blend_to_a_group_goes_on_under_new_entities() {
    let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    let [hero, boss] = [[0.0; 2], [1500.0, 0.0]].map(|position| world.spawn((Transform::at(position),)));
    let screen = world.spawn((Camera::default(), Director::default()));
    let close = world.spawn((Camera::default(), Follow::sprung(0.2), Target(hero), Shot::new(screen, 0)));
    play(&mut world, &mut stage, [hero, screen], 0);
    let group = Group::new([0.2, 1.0]).with_member(hero, 1.0, 50.0).with_member(boss, 2.0, 200.0);
    let wide = world.spawn((Camera::default(), group, Shot::new(screen, 1)));
    for frame in 1..30 {
        play(&mut world, &mut stage, [hero, screen], frame);
    }
    assert!(world.get::<&Director>(screen).unwrap().is_blending());

    let (mut new_world, mut new_stage) = another_run();
    let [new_boss, new_hero] = [[1500.0, 0.0], [0.0; 2]].map(|position| new_world.spawn((Transform::at(position),)));
    let [new_wide, new_close, new_screen] = [(); 3].map(|()| new_world.spawn(()));
    new_world.insert_one(new_close, Target(new_hero)).unwrap();
    let pairs = [(screen, new_screen), (close, new_close), (wide, new_wide), (hero, new_hero), (boss, new_boss)];
    let new_key = |key: Key| pairs.iter().find(|(old, _)| key == (*old).into()).unwrap().1.into();
    for &(old, new) in &pairs[..3] {
        let saved = through_json(&save_camera(&world, &stage, old).unwrap()).map_keys(new_key);
        restore_camera(&mut new_world, &new_stage, new, &saved).unwrap();
    }
    for frame in 30..120 {
        assert_eq!(
            play(&mut new_world, &mut new_stage, [new_hero, new_screen], frame),
            play(&mut world, &mut stage, [hero, screen], frame)
        );
    }
}

#[test]
fn restoring_removes_the_behaviours_that_the_save_lacks_and_keeps_the_rest() {
    let (mut world, stage) = another_run();
    let hero = world.spawn((Transform::default(),));
    let camera = world.spawn((Camera::default(), Follow::eased(0.3), Target(hero), "the game's own"));
    let saved = save_camera(&world, &stage, camera).unwrap();
    let later = (Follow::eased(9.0), Shake::default(), Director::default(), Shot::new(hero, 0));
    world.insert(camera, later).unwrap();

    restore_camera(&mut world, &stage, camera, &saved).unwrap();
    assert_eq!(*world.get::<&Follow>(camera).unwrap(), Follow::eased(0.3));
    assert!(world.satisfies::<(&Camera, &Target, &&str)>(camera));
    assert_eq!(world.entity(camera).unwrap().len(), 4);
}

#[test]
fn an_entity_that_is_gone_or_is_no_camera_is_reported() {
    let (mut world, stage) = another_run();
    let (camera, hero) = (world.spawn((Camera::default(),)), world.spawn((Transform::default(),)));
    let saved = save_camera(&world, &stage, camera).unwrap();
    world.despawn(camera).unwrap();
    assert_eq!([camera, hero].map(|entity| save_camera(&world, &stage, entity)), [None, None]);
    assert_eq!(restore_camera(&mut world, &stage, camera, &saved), Err(NoSuchEntity));
}

#[test]
fn loading_takes_the_view_back_from_a_later_sequence_or_throw() {
    let (mut world, mut stage) = another_run();
    let camera = world.spawn((Camera::at([70.0, 0.0]), Hands::default()));
    let mut center_after = |world: &mut World, dt: f64| {
        update::<Transform>(world, &mut stage, dt);
        stage.view(&world.get::<&Camera>(camera).unwrap()).center()
    };
    let saved = save_camera(&world, &Stage::new([800, 600]), camera).unwrap();
    world.insert_one(camera, Sequence::new([Cue::go_to([900.0, 0.0], 1.0), Cue::hold(60.0)])).unwrap();
    let hands = world.query_one_mut::<&mut Hands>(camera).unwrap();
    hands.press(0, [400.0, 300.0]);
    hands.drag(0, [450.0, 300.0]);
    hands.release(0);
    center_after(&mut world, DT);

    restore_camera(&mut world, &Stage::new([800, 600]), camera, &saved).unwrap();
    assert_eq!(center_after(&mut world, 2.0), [70.0, 0.0]);
    world.get::<&mut Sequence>(camera).unwrap().time = 5.0;
    assert_eq!(center_after(&mut world, 0.0), [900.0, 0.0]);
}

#[test]
fn a_sequence_that_was_playing_goes_on_from_the_save() {
    let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    let hero = world.spawn((Transform::default(),));
    let cues = [Cue::shake(1.0, 0.2), Cue::back(0.2), Cue::hold(0.1), Cue::focus(2.0, 0.1), Cue::zoom(2.0, 0.5)];
    let mut sequence = Sequence::new(cues.into_iter().chain([Cue::go_to([900.0, 40.0], 0.5).together()]));
    sequence.replay();
    let camera = world.spawn((Camera::default(), Target(hero), sequence));
    for frame in 0..5 {
        play(&mut world, &mut stage, [hero, camera], frame);
    }
    let saved = through_json(&save_camera(&world, &stage, camera).unwrap());

    let (mut new_world, mut new_stage) = another_run();
    let new_hero = new_world.spawn((Transform::default(),));
    let new_camera = new_world.spawn((Target(new_hero), Sequence::new([Cue::go_to([-500.0; 2], 9.0)])));
    restore_camera(&mut new_world, &new_stage, new_camera, &saved).unwrap();
    for frame in 5..90 {
        assert_eq!(
            play(&mut new_world, &mut new_stage, [new_hero, new_camera], frame),
            play(&mut world, &mut stage, [hero, camera], frame)
        );
    }
}
