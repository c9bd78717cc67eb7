use crate::game::*;

fn events(game: &mut Game) -> Vec<CameraEvent> {
    game.take::<CameraMessage>().into_iter().map(|message| message.event).collect()
}

#[test]
fn a_zone_zooms_and_is_reported_once_whatever_other_zones_do() {
    let mut game = Game::new();
    let hero = game.spawn(at(0.0, 0.0));
    let camera = game.spawn((Camera2d, Target(hero), Zoning { half_life: 0.0 }));
    let room = game.spawn(at(400.0, 0.0));
    let zone =
        game.spawn((Zone { shape: ZoneShape::Circle(50.0), zoom: Some(2.0), ..Default::default() }, ChildOf(room)));
    game.step(0.1);
    assert_eq!(events(&mut game), []);

    game.put(room, 10.0, 0.0);
    game.step(0.1);
    assert_eq!(game.take::<CameraMessage>(), [CameraMessage { camera, event: CameraEvent::EnteredZone(zone) }]);
    near(game.view(camera).size(), 400.0, 300.0);

    game.spawn((Zone::default(), at(900.0, 0.0)));
    game.put(room, 20.0, 0.0);
    game.step(0.1);
    assert_eq!(events(&mut game), []);

    game.world().despawn(zone);
    game.step(0.1);
    assert_eq!(events(&mut game), [CameraEvent::LeftZone(zone)]);
    near(game.view(camera).size(), 800.0, 600.0);
}

#[test]
fn a_turned_zone_covers_what_its_transform_says() {
    let mut game = Game::new();
    let hero = game.spawn(at(70.0, -70.0));
    game.spawn((Camera2d, Target(hero), Zoning::default()));
    let strip = Zone { shape: ZoneShape::Rectangle(Vec2::new(300.0, 20.0)), ..Default::default() };
    let zone = game.spawn((strip, Transform::from_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_4))));
    game.step(0.1);
    assert_eq!(events(&mut game), []);
    game.put(hero, 70.0, 70.0);
    game.step(0.1);
    assert_eq!(events(&mut game), [CameraEvent::EnteredZone(zone)]);
}

#[test]
fn rooms_hand_over() {
    let mut game = Game::new();
    let rooms = [0.0, 1000.0].map(|left| Rect::new(left, 0.0, left + 1000.0, 600.0));
    let hero = game.spawn(at(990.0, 100.0));
    let camera = game.spawn((Camera2d, Target(hero), Bounds::rooms(rooms)));
    game.step(0.1);
    near(game.shown(camera), 600.0, 300.0);
    events(&mut game);
    game.put(hero, 1010.0, 100.0);
    game.step(0.1);
    assert_eq!(events(&mut game), [CameraEvent::ChangedRoom(rooms[1])]);
    game.step(1.0);
    near(game.shown(camera), 1400.0, 300.0);
}

#[test]
fn shots_blend_by_their_rule() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    game.spawn((Shot::new(camera, 0), at(100.0, 0.0)));
    game.step(0.0);
    near(game.shown(camera), 100.0, 0.0);
    events(&mut game);

    let boss = game.spawn((Shot::new(camera, 1), at(500.0, 0.0)));
    game.edit::<Director>(camera).blends.push(BlendRule {
        from: None,
        to: Some(boss),
        seconds: 4.0,
        easing: Easing::Linear,
    });
    game.step(1.0);
    near(game.shown(camera), 200.0, 0.0);
    assert_eq!(events(&mut game), [CameraEvent::BlendBegan(boss)]);
    game.step(3.5);
    assert_eq!(events(&mut game), [CameraEvent::BlendEnded(boss)]);
    assert_eq!(game.get::<CameraRig>(camera).live_shot(), Some(boss));
}

#[test]
fn a_sequence_goes_there_can_be_sought_and_is_skipped() {
    let mut game = Game::new();
    let cues = [Cue::new(CueAction::GoTo(Vec2::new(600.0, 0.0)), 2.0), Cue::new(CueAction::Back, 2.0)];
    let camera = game.spawn((Camera2d, Sequence::new(cues)));
    game.step(1.0);
    near(game.shown(camera), 300.0, 0.0);
    game.edit::<CameraRig>(camera).seek_sequence(2.0);
    game.step(0.0);
    near(game.shown(camera), 600.0, 0.0);
    game.edit::<CameraRig>(camera).skip_sequence();
    game.step(0.0);
    near(game.shown(camera), 0.0, 0.0);
    assert_eq!(events(&mut game).last(), Some(&CameraEvent::SequenceEnded));
}

#[test]
fn a_rail_keeps_its_place_when_its_speed_changes() {
    let mut game = Game::new();
    let rail = Rail { speed: Some(100.0), ..Rail::line([Vec2::ZERO, Vec2::new(3000.0, 4000.0)]) };
    let camera = game.spawn((Camera2d, rail));
    game.step(0.0);
    game.step(1.0);
    game.edit::<Rail>(camera).speed = Some(400.0);
    game.step(1.0);
    near(game.shown(camera), 300.0, 400.0);
}

#[test]
fn a_following_camera_blends_to_a_higher_shot_and_back_when_the_shot_is_despawned() {
    let mut game = Game::new();
    let hero = game.spawn(at(100.0, 0.0));
    let camera = game.spawn((Camera2d, Target(hero)));
    game.step(0.1);
    events(&mut game);
    let boss = game.spawn((Shot::new(camera, 1), at(500.0, 0.0), Zoom { level: 2.0, ..Default::default() }));
    game.step(0.5);
    near(game.shown(camera), 300.0, 0.0);
    game.step(0.6);
    near(game.shown(camera), 500.0, 0.0);
    assert_eq!(events(&mut game), [CameraEvent::BlendBegan(boss), CameraEvent::BlendEnded(boss)]);

    game.world().despawn(boss);
    game.put(hero, -100.0, 0.0);
    game.step(0.5);
    near(game.shown(camera), 200.0, 0.0);
    game.step(0.6);
    game.put(hero, -150.0, 30.0);
    game.step(0.1);
    near(game.shown(camera), -150.0, 30.0);
    near(game.view(camera).size(), 800.0, 600.0);
}

#[test]
fn a_following_camera_goes_on_until_a_zone_picks_its_waiting_shot() {
    let mut game = Game::new();
    let hero = game.spawn(at(0.0, 0.0));
    let camera = game.spawn((Camera2d, Target(hero), Zoning::default()));
    let vista = game.spawn((Shot { blend_time: 0.0, ..Shot::new(camera, 0) }, at(0.0, 900.0)));
    let zone = Zone { shape: ZoneShape::Circle(50.0), shot: Some(vista), ..Default::default() };
    game.spawn((zone, at(400.0, 0.0)));
    for (x, seen) in [(0.0, [0.0, 0.0]), (200.0, [200.0, 0.0]), (400.0, [0.0, 900.0]), (700.0, [700.0, 0.0])] {
        game.put(hero, x, 0.0);
        (0..3).for_each(|_| game.step(1.0));
        near(game.shown(camera), seen[0], seen[1]);
    }
}

#[test]
fn a_camera_that_the_game_moves_is_free_again_after_its_last_shot() {
    let mut game = Game::new();
    let camera = game.spawn((Camera2d, at(20.0, 0.0)));
    let shot = game.spawn((Shot::new(camera, -5), at(500.0, 0.0)));
    game.step(0.1);
    near(game.shown(camera), 500.0, 0.0);
    game.world().despawn(shot);
    (0..2).for_each(|_| game.step(1.0));
    near(game.shown(camera), 20.0, 0.0);
    game.put(camera, 70.0, 5.0);
    (0..2).for_each(|_| game.step(0.1));
    near(game.shown(camera), 70.0, 5.0);
}

#[test]
fn only_a_camera_on_real_time_plays_its_cutscene_while_the_game_is_paused() {
    let mut game = Game::new();
    let sequence = Sequence::new([Cue::new(CueAction::GoTo(Vec2::new(600.0, 0.0)), 2.0)]);
    let cameras = [game.spawn((Camera2d, sequence.clone())), game.spawn((Camera2d, sequence, RealTime))];
    game.world().resource_mut::<Time<Virtual>>().pause();
    game.step(1.0);
    assert_eq!(cameras.map(|camera| game.shown(camera).x), [0.0, 300.0]);
}
