use bevy_camera::{ScalingMode, Viewport};

use crate::game::*;

const LEVEL: Rect = Rect { min: Vec2::ZERO, max: Vec2::new(4000.0, 2000.0) };

#[test]
fn a_target_alone_is_followed_in_the_first_frame_and_z_is_kept() {
    let mut game = Game::new();
    let hero = game.spawn(at(900.0, 40.0));
    let camera = game.spawn((Camera2d, Transform::from_xyz(0.0, 0.0, 7.0), Target(hero)));
    game.step(0.0);
    assert_eq!(game.get::<GlobalTransform>(camera).translation(), Vec3::new(900.0, 40.0, 7.0));
}

#[test]
fn easing_lags_a_steady_target_by_its_speed_times_the_half_life_over_ln_2() {
    for frames_a_second in [10, 144] {
        let mut game = Game::new();
        let hero = game.spawn(at(0.0, 0.0));
        let camera = game.spawn((Camera2d, Follow::eased(0.1), Target(hero)));
        game.step(0.0);
        for frame in 1..=2 * frames_a_second {
            game.put(hero, 300.0 * frame as f32 / frames_a_second as f32, 0.0);
            game.step(1.0 / f64::from(frames_a_second));
        }
        near(game.shown(camera), 600.0 - 30.0 / std::f32::consts::LN_2, 0.0);
    }
}

#[test]
fn every_scaling_mode_reaches_the_corner_of_the_bounds_in_the_frame_of_a_resize() {
    let modes = [
        (ScalingMode::WindowSize, [500.0, 200.0]),
        (ScalingMode::FixedVertical { viewport_height: 180.0 }, [225.0, 90.0]),
        (ScalingMode::FixedHorizontal { viewport_width: 320.0 }, [160.0, 64.0]),
        (ScalingMode::AutoMin { min_width: 320.0, min_height: 180.0 }, [225.0, 90.0]),
        (ScalingMode::AutoMax { max_width: 320.0, max_height: 180.0 }, [160.0, 64.0]),
        (ScalingMode::Fixed { width: 320.0, height: 200.0 }, [160.0, 100.0]),
    ];
    for (mode, [width, height]) in modes {
        let mut game = Game::new();
        let hero = game.spawn(at(1.0, 1.0));
        let camera = game.spawn((Camera2d, projection(mode, 0.5), Target(hero), Bounds::rect(LEVEL)));
        game.step(0.1);
        game.resize(1000, 400);
        game.step(0.1);
        near(game.view(camera).min, 0.0, 0.0);
        near(game.view(camera).max, width, height);
    }
}

#[test]
fn a_viewport_its_origin_and_the_scale_factor_are_respected() {
    let mut game = Game::new();
    game.world().resource_mut::<WindowSize>().1 = 2.0;
    let viewport =
        Viewport { physical_position: UVec2::new(400, 0), physical_size: UVec2::new(400, 600), depth: 0.0..1.0 };
    let from_corner = OrthographicProjection { viewport_origin: Vec2::ZERO, ..OrthographicProjection::default_2d() };
    let (hero, own) = (game.spawn(at(3990.0, 500.0)), Camera { viewport: Some(viewport), ..Default::default() });
    let camera = game.spawn((Camera2d, own, Projection::from(from_corner), Target(hero), Bounds::rect(LEVEL)));
    game.step(0.1);
    near(game.view(camera).min, 3800.0, 350.0);
    near(game.view(camera).max, 4000.0, 650.0);
}

#[test]
fn zoom_shows_in_the_same_frame_on_top_of_the_games_own_scale() {
    let mut game = Game::new();
    let zoom = Zoom { half_life: 1.0, ..Default::default() };
    let camera = game.spawn((Camera2d, projection(ScalingMode::WindowSize, 0.5), zoom));
    game.step(0.0);
    game.edit::<Zoom>(camera).level = 4.0;
    game.step(1.0);
    near(game.view(camera).size(), 200.0, 150.0);

    let Projection::Orthographic(own) = game.edit::<Projection>(camera).into_inner() else { panic!() };
    own.scale = 1.0;
    game.step(0.0);
    near(game.view(camera).size(), 400.0, 300.0);
    game.insert(camera, Zoom { level: 1.0, half_life: 0.0, about: None });
    game.step(0.1);
    near(game.view(camera).size(), 800.0, 600.0);
}

#[test]
fn after_a_resize_a_snapped_camera_rests_where_a_new_one_does() {
    let mut game = Game::new();
    let hero = game.spawn(at(10.0, 20.0));
    let camera = game.spawn((Camera2d, Target(hero), PixelSnap::default()));
    for [width, height] in [[800, 600], [1000, 700], [640, 480], [642, 478]] {
        game.resize(width, height);
        (0..3).for_each(|_| game.step(0.1));
        assert_eq!(game.shown(camera), Vec2::new(10.0, 20.0), "at {width} x {height}");
    }
}

#[test]
fn a_child_target_is_followed_with_no_lag_and_may_be_despawned() {
    let mut game = Game::new();
    let ship = game.spawn(at(0.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)));
    let pilot = game.spawn((at(10.0, 0.0), ChildOf(ship)));
    let camera = game.spawn((Camera2d, Follow::default(), Target(pilot)));
    for x in [0.0, 30.0, 70.0] {
        game.put(ship, x, 0.0);
        game.step(0.1);
        near(game.shown(camera), x, 10.0);
    }
    game.world().despawn(ship);
    game.step(0.1);
    near(game.shown(camera), 70.0, 10.0);
}

#[test]
fn a_camera_that_is_its_targets_child_eases_as_one_that_is_not() {
    let mut game = Game::new();
    let hero = game.spawn((at(0.0, 0.0), Visibility::default()));
    let free = game.spawn((Camera2d, Follow::eased(0.3), Target(hero)));
    let child = game.spawn((Camera2d, Follow::eased(0.3), Target(hero), ChildOf(hero)));
    for frame in 0..10 {
        game.put(hero, 20.0 * frame as f32, 0.0);
        game.step(0.1);
        near(game.shown(child), game.shown(free).x, 0.0);
    }
    assert!(game.shown(free).x < 120.0);
}

#[test]
fn the_game_can_move_a_bounded_camera_and_shaking_leaves_no_trace() {
    let mut game = Game::new();
    let camera = game.spawn((Camera2d, at(1000.0, 1000.0), Bounds::rect(LEVEL)));
    game.edit::<CameraRig>(camera).add_trauma(1.0);
    let mut farthest: f32 = 0.0;
    for _ in 0..20 {
        game.edit::<Transform>(camera).translation.x += 10.0;
        game.step(0.05);
        farthest = farthest.max((game.shown(camera).y - 1000.0).abs());
    }
    assert!(farthest > 3.0);
    near(game.shown(camera), 1200.0, 1000.0);
    game.put(camera, -50.0, 9000.0);
    game.step(0.05);
    near(game.shown(camera), 400.0, 1700.0);
}

#[test]
fn landing_holds_the_height_through_a_jump_and_follows_a_fall() {
    let mut game = Game::new();
    let hero = game.spawn((at(0.0, 0.0), Grounded(true)));
    let camera = game.spawn((Camera2d, Landing, Target(hero)));
    game.step(0.1);
    for (y, grounded, want) in [(80.0, false, 0.0), (-30.0, false, -30.0), (50.0, true, 50.0)] {
        game.insert(hero, (at(0.0, y), Grounded(grounded)));
        game.step(0.1);
        game.step(0.1);
        near(game.shown(camera), 0.0, want);
    }
}

#[test]
fn a_group_is_framed_and_lets_a_member_go() {
    let mut game = Game::new();
    let members = [-800.0, 800.0].map(|x| game.spawn(at(x + 100.0, 0.0)));
    let camera = game.spawn((Camera2d, Group { margin: 0.0, ..Group::new(members) }));
    game.step(0.1);
    near(game.view(camera).min, -700.0, -600.0);
    game.edit::<Group>(camera).members.remove(0);
    game.step(8.0);
    near(game.view(camera).min, 500.0, -300.0);
}

#[test]
fn a_vehicle_stays_upright() {
    let mut game = Game::new();
    let car = game.spawn(at(0.0, 0.0).with_rotation(Quat::from_rotation_z(0.7)));
    let camera = game.spawn((Camera2d, Vehicle::default(), Target(car)));
    game.step(0.1);
    game.step(0.1);
    assert!(game.get::<Transform>(camera).rotation.abs_diff_eq(Quat::from_rotation_z(0.7), 1e-5));
}

#[test]
fn bad_values_and_a_minimised_window_leave_the_camera_as_it_was() {
    let mut game = Game::new();
    let hero = game.spawn(at(100.0, 50.0));
    let crossed = Bounds::polygon([(0.0, 0.0), (9.0, 9.0), (9.0, 0.0), (0.0, 9.0)].map(Vec2::from));
    let camera = game.spawn((Camera2d, Target(hero), crossed, Rail::default(), Zoom::default()));
    game.spawn((block(10.0, 10.0), Parallax::splat(f32::NAN), Repeat::every(Vec2::splat(-1.0))));
    game.step(0.1);
    game.put(hero, f32::NAN, 0.0);
    game.put(camera, f32::INFINITY, f32::NAN);
    game.edit::<Zoom>(camera).level = f32::NAN;
    game.resize(0, 0);
    game.step(0.1);
    game.resize(800, 600);
    game.step(0.1);
    near(game.view(camera).min, -300.0, -250.0);
}

#[test]
fn integer_scaling_letterboxes_the_art_at_a_whole_scale_in_the_same_frame() {
    let mut game = Game::new();
    let camera = game.spawn((Camera2d, IntegerScaling(UVec2::new(320, 180))));
    for (window, viewport) in [([800, 600], [80, 120, 720, 480]), ([1920, 1200], [0, 60, 1920, 1140])] {
        game.resize(window[0], window[1]);
        game.step(0.1);
        let [left, top, right, bottom] = viewport;
        assert_eq!(game.get::<Camera>(camera).physical_viewport_rect(), Some(URect::new(left, top, right, bottom)));
        near(game.view(camera).size(), 320.0, 180.0);
    }
    game.world().entity_mut(camera).remove::<IntegerScaling>();
    game.step(0.1);
    assert!(game.get::<Camera>(camera).viewport.is_none());
    near(game.view(camera).size(), 1920.0, 1200.0);
}

#[test]
fn integer_scaling_stays_inside_the_games_viewport_and_gives_it_back() {
    let mut game = Game::new();
    let camera = game.spawn((Camera2d, IntegerScaling(UVec2::new(160, 90))));
    let area = |game: &Game| game.get::<Camera>(camera).physical_viewport_rect().unwrap();
    game.step(0.1);
    let half = bevy_camera::Viewport {
        physical_position: UVec2::new(400, 0),
        physical_size: UVec2::new(400, 600),
        ..Default::default()
    };
    game.edit::<Camera>(camera).viewport = Some(half);
    (0..3).for_each(|_| game.step(0.1));
    assert_eq!(area(&game), URect::new(440, 210, 760, 390));
    game.world().entity_mut(camera).remove::<IntegerScaling>();
    game.step(0.1);
    assert_eq!(area(&game), URect::new(400, 0, 800, 600));
}
