use std::{cell::RefCell, sync::Once};

use bevy_camera::{primitives::Aabb, visibility::VisibilityClass};

use crate::game::*;

thread_local! {
    static LOGGED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Recorder;

impl log::Log for Recorder {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        if record.target().starts_with("bevy_multiplane") {
            LOGGED.with_borrow_mut(|logged| logged.push(record.args().to_string()));
        }
    }

    fn flush(&self) {}
}

/// What the plugin logs in 200 frames.
fn logged(game: &mut Game) -> Vec<String> {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| log::set_logger(&Recorder).unwrap());
    log::set_max_level(log::LevelFilter::Warn);
    game.0.edit_schedule(PostUpdate, |schedule| {
        schedule.set_executor(bevy_ecs::schedule::SingleThreadedExecutor::new());
    });
    (0..200).for_each(|_| game.step(0.02));
    LOGGED.take()
}

#[track_caller]
fn assert_warns_once(game: &mut Game, words: &str) {
    let logged = logged(game);
    assert!(matches!(&logged[..], [only] if only.contains(words)), "{logged:?}");
}

#[test]
fn settings_that_work_get_no_warning() {
    let mut game = Game::new();
    let hero = game.spawn(block(5.0, 5.0));
    let camera = game.spawn((Camera2d, Target(hero), Follow::default(), Zoning::default()));
    game.spawn(Zone::default());
    game.spawn(Shot::new(camera, 0));
    game.spawn((block(100.0, 5.0), Repeat::X));
    assert_eq!(logged(&mut game), [""; 0]);
}

#[test]
fn each_setting_that_cannot_work_is_reported_once() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    game.spawn(Zone::default());
    assert_warns_once(&mut game, "no camera has Zoning");

    game.insert(camera, Follow::default());
    assert_warns_once(&mut game, "no Target");

    let sprite = game.spawn(block(5.0, 5.0));
    game.spawn(Shot::new(sprite, 0));
    assert_warns_once(&mut game, "is not a Camera");

    struct OtherRenderer;
    let class = VisibilityClass([std::any::TypeId::of::<OtherRenderer>()].into());
    game.spawn((class, Aabb::from_min_max(Vec3::ZERO, Vec3::ONE), Repeat::X));
    assert_warns_once(&mut game, "cannot be repeated");

    game.insert(camera, Projection::Perspective(Default::default()));
    assert_warns_once(&mut game, "orthographic");
}
