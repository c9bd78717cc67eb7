use crate::game::*;

#[derive(Component)]
struct Runner;

/// Its runner goes at 640 a second, in 64 steps a second.
fn running_game() -> (Game, Entity, Entity) {
    let mut game = Game::new();
    game.0.add_systems(FixedUpdate, |mut runner: Single<&mut Transform, With<Runner>>| runner.translation.x += 10.0);
    let hero = game.spawn((Runner, block(10.0, 10.0)));
    let camera = game.spawn((Camera2d, Target(hero)));
    game.step(0.0);
    (game, hero, camera)
}

#[test]
fn a_target_that_moves_in_fixed_steps_is_shown_evenly_and_the_game_sees_the_truth() {
    let (mut game, hero, camera) = running_game();
    game.step(0.02);
    for frame in 3..40 {
        game.step(0.01);
        let time = frame as f32 * 0.01;
        near(game.shown(hero), 640.0 * time - 10.0, 0.0);
        near(game.shown(camera), 640.0 * time - 10.0, 0.0);
        assert_eq!(game.get::<Transform>(hero).translation.x, (f64::from(frame) * 0.64 + 1e-9).floor() as f32 * 10.0);
    }
}

#[test]
fn a_target_that_something_else_interpolates_is_not_delayed_twice() {
    #[derive(Resource, Default)]
    struct Truth(f32);
    let (mut game, hero, camera) = running_game();
    let restore = |mut runner: Single<&mut Transform, With<Runner>>, truth: Res<Truth>| runner.translation.x = truth.0;
    let note = |runner: Single<&Transform, With<Runner>>, mut truth: ResMut<Truth>| truth.0 = runner.translation.x;
    let ease = |mut runner: Single<&mut Transform, With<Runner>>, truth: Res<Truth>, time: Res<Time<Fixed>>| {
        runner.translation.x = truth.0 - 10.0 * (1.0 - time.overstep_fraction());
    };
    game.0
        .init_resource::<Truth>()
        .add_systems(FixedFirst, restore)
        .add_systems(FixedLast, note)
        .add_systems(Update, ease);
    for frame in 1..20 {
        game.step(0.01);
        near(game.shown(hero), 6.4 * frame as f32 - 10.0, 0.0);
        near(game.shown(camera), game.shown(hero).x, 0.0);
    }
}

#[test]
fn a_respawn_in_a_fixed_step_cuts_to_the_new_place() {
    let mut game = Game::new();
    let hero = game.spawn(at(0.0, 0.0));
    let camera = game.spawn((Camera2d, Follow::eased(1.0), Target(hero)));
    game.step(0.0);
    game.0.add_systems(FixedUpdate, move |mut transforms: Query<&mut Transform>, mut rig: Single<&mut CameraRig>| {
        transforms.get_mut(hero).unwrap().translation.x = 5000.0;
        rig.cut();
    });
    game.step(0.02);
    near(game.shown(camera), 5000.0, 0.0);
}

#[test]
fn a_warp_keeps_the_lag() {
    let lag_after = |shift: f32| {
        let (mut game, hero, camera) = running_game();
        game.insert(camera, Follow::eased(0.2));
        game.step(0.5);
        game.world().commands().entity(hero).queue(Warp(Vec2::new(shift, 0.0)));
        game.world().flush();
        game.step(0.004);
        assert!((game.shown(hero).x - shift - 312.56).abs() < 0.01);
        game.shown(hero) - game.shown(camera)
    };
    near(lag_after(5000.0), lag_after(0.0).x, 0.0);
}

#[test]
fn crossing_the_seam_changes_nothing_on_screen() {
    let (mut game, hero, camera) = running_game();
    game.world().resource_mut::<MultiplaneSettings>().wrap = Vec2::new(1000.0, 0.0);
    game.insert(hero, Wraps);
    let post = game.spawn((block(10.0, 10.0), at(50.0, 0.0)));
    let hills = game.spawn((block(300.0, 10.0), Parallax::splat(0.5), Repeat::X));
    (0..14).for_each(|_| game.step(0.1));
    let mut wraps = Vec::new();
    for frame in 141..170 {
        game.step(0.01);
        wraps.extend(game.take::<Wrapped>().iter().map(|wrapped| wrapped.shift.x));
        let (run, center) = (6.4 * frame as f32 - 10.0, game.shown(camera));
        near(game.places(camera, hero)[0] - center, 0.0, 0.0);
        near(game.places(camera, post)[0] - center, 1050.0 - run, 0.0);
        let phase = (game.places(camera, hills)[0].x - center.x + run * 0.5 + 150.0).rem_euclid(300.0);
        assert!((phase - 150.0).abs() < 0.02);
    }
    assert_eq!(wraps, [-1000.0]);
}

#[test]
fn pausing_virtual_time_holds_everything() {
    let (mut game, _, camera) = running_game();
    game.insert(camera, Follow::eased(0.5));
    let clouds = game.spawn((block(10.0, 10.0), Parallax { autoscroll: Vec2::X * 40.0, ..Parallax::splat(0.0) }));
    game.step(0.51);
    near(game.shown(clouds) - game.shown(camera), 20.4, 0.0);
    let before = [camera, clouds].map(|entity| game.shown(entity));
    game.world().resource_mut::<Time<Virtual>>().pause();
    game.step(3.0);
    assert_eq!([camera, clouds].map(|entity| game.shown(entity)), before);
}

#[test]
fn a_grid_spawns_its_cells_and_brings_those_behind_to_the_front() {
    let mut game = Game::new();
    let hero = game.spawn(at(100.0, 0.0));
    let settings = Grid { cell_size: Vec2::splat(24.0), margin: 1.0, ..Default::default() };
    let grid = game.spawn((settings, at(100.0, 0.0), Target(hero)));
    game.step(0.1);
    let first = game.take::<CellPlaced>();
    assert_eq!(first.len(), 9);
    let rock = game.spawn((at(3.0, 0.0), ChildOf(first[0].entity)));

    game.put(hero, 113.5, 0.0);
    game.step(0.1);
    assert_eq!(
        game.take::<CellPlaced>().iter().map(|placed| placed.cell.to_array()).collect::<Vec<_>>(),
        [[2, -1], [2, 0], [2, 1]]
    );
    near(game.shown(rock), 151.0, -24.0);

    game.edit::<Grid>(grid).size = bevy_math::U16Vec2::new(2, 1);
    game.step(0.1);
    assert_eq!((game.count::<GridCell>(), game.count::<CameraRig>()), (2, 0));
}
