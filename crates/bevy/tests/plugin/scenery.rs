use bevy_camera::{ScalingMode, visibility::RenderLayers};
use bevy_color::Alpha;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::game::*;

#[test]
fn a_layer_and_its_children_follow_the_formula_and_keep_their_transforms() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    let layer = game.spawn((at(10.0, 0.0), Parallax { origin: Vec2::new(100.0, 0.0), ..Parallax::new(0.25, 1.0) }));
    let tree = game.spawn((block(10.0, 10.0), at(5.0, 7.0), ChildOf(layer)));
    for x in [0.0, 300.0, 300.0, 300.0, -40.0] {
        game.put(camera, x, 20.0);
        game.step(0.1);
        near(game.places(camera, tree)[0], 15.0 + 0.75 * (x - 100.0), 7.0);
    }
    assert_eq!([layer, tree].map(|entity| *game.get::<Transform>(entity)), [at(10.0, 0.0), at(5.0, 7.0)]);
    game.world().entity_mut(layer).remove::<Parallax>();
    game.step(0.1);
    near(game.shown(tree), 15.0, 7.0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_repeat_covers_the_view_once_in_every_frame(
        width in 90f32..900.0,
        factor in 0f32..1.5,
        frames in prop::collection::vec((-9000f32..9000.0, 0.3f32..3.0, 200u32..2000), 8),
    ) {
        let mut game = Game::new();
        let camera = game.spawn((Camera2d, Zoom { half_life: 0.0, ..Default::default() }));
        let sky = game.spawn((block(width, 100.0), Parallax::splat(factor), Repeat::X));
        for (x, zoom, window) in frames {
            game.put(camera, x, 0.0);
            game.edit::<Zoom>(camera).level = zoom;
            game.resize(window, 600);
            game.step(0.1);
            let (places, view) = (game.places(camera, sky), game.view(camera));
            prop_assert!(places[0].x - width / 2.0 <= view.min.x + 0.01);
            prop_assert!(places.last().unwrap().x + width / 2.0 >= view.max.x - 0.01);
            prop_assert!(places.windows(2).all(|pair| (pair[1].x - pair[0].x - width).abs() < 0.01));
        }
    }
}

#[test]
fn every_other_copy_is_mirrored_about_the_sprites_edge() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    game.spawn((block(300.0, 10.0), at(20.0, 0.0), Repeat { mirror: BVec2::TRUE, ..Repeat::X }));
    game.step(0.1);
    let poses = game.drawn(camera).into_iter().map(|entity| game.get::<GlobalTransform>(entity).affine());
    let got: Vec<_> = poses.map(|pose| (pose.translation.x, pose.x_axis.x)).collect();
    assert_eq!(got, [(-280.0, -1.0), (20.0, 1.0), (320.0, -1.0)]);
}

#[test]
fn two_cameras_each_see_their_own_parallax_and_nothing_of_the_others() {
    let mut game = Game::new();
    let cameras = [0.0, 200.0].map(|x| game.spawn((Camera2d, at(x, 0.0))));
    let hill = game.spawn((block(10.0, 10.0), Parallax::splat(0.5)));
    let sky = game.spawn((block(500.0, 10.0), Parallax::splat(0.0), Repeat::X));
    let ground = game.spawn((block(10.0, 10.0), Parallax::default()));
    for _ in 0..2 {
        game.step(0.1);
        for (camera, x) in cameras.into_iter().zip([0.0, 200.0]) {
            assert_eq!(game.places(camera, hill), [Vec2::X * x * 0.5]);
            assert_eq!(game.places(camera, sky), [-500.0, 0.0, 500.0].map(|lap| Vec2::X * (x + lap)));
            assert_eq!(game.places(camera, ground), [Vec2::ZERO]);
        }
    }
}

#[test]
fn a_camera_on_other_render_layers_plays_no_part() {
    let mut game = Game::new();
    let hud = game.spawn((Camera2d, Camera { order: -1, ..Default::default() }));
    let camera = game.spawn((Camera2d, at(200.0, 0.0), RenderLayers::layer(3)));
    let sky = game.spawn((block(500.0, 10.0), Parallax::splat(0.0), Repeat::X, RenderLayers::layer(3)));
    game.step(0.1);
    assert_eq!((game.places(camera, sky).len(), game.drawn(hud).len(), game.count::<ParallaxCopy>()), (3, 0, 2));
}

#[test]
fn copies_change_hide_and_go_with_their_source_in_the_same_frame() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    let sky = game.spawn((block(300.0, 10.0), Repeat::X));
    game.step(0.1);
    let shades =
        |game: &Game| game.drawn(camera).iter().map(|&entity| game.get::<Sprite>(entity).color).collect::<Vec<_>>();
    game.edit::<Sprite>(sky).color = Color::BLACK;
    game.step(0.1);
    assert_eq!(shades(&game), [Color::BLACK; 3]);

    game.insert(sky, (Visibility::Hidden, block(300.0, 10.0)));
    game.step(0.1);
    assert_eq!(shades(&game), []);
    game.insert(sky, Visibility::Inherited);
    game.step(0.1);
    assert_eq!(shades(&game), [Color::WHITE; 3]);

    game.world().despawn(sky);
    game.step(0.1);
    assert_eq!(game.count::<Sprite>(), 0);
}

#[test]
fn a_dolly_grows_near_layers_faster_and_fades_one_that_it_reaches() {
    let mut game = Game::new();
    let camera = game.spawn((Camera2d, Dolly, Zoom { level: 2.0, half_life: 0.0, about: None }));
    let far = game.spawn((block(10.0, 10.0), at(100.0, 0.0), Parallax::splat(0.4)));
    let near_by = game.spawn((block(10.0, 10.0), Parallax::splat(1.825)));
    game.step(0.1);
    // On screen the far layer's scale is 2 / (2 + 0.4 (1 - 2)), which is 1.25.
    near(game.places(camera, far)[0], 62.5, 0.0);
    near(game.get::<GlobalTransform>(far).scale().truncate(), 0.625, 0.625);
    let [fading, _] = game.drawn(camera)[..] else { panic!() };
    assert!((game.get::<Sprite>(fading).color.alpha() - 0.5).abs() < 0.01);
    game.edit::<Zoom>(camera).level = 3.0;
    game.step(0.1);
    assert_eq!(game.places(camera, near_by), []);
}

#[test]
fn drift_stops_at_its_zone_and_carries_children() {
    let mut game = Game::new();
    let camera = game.spawn(Camera2d);
    let drift =
        Drift { move_zone: Vec2::new(8.0, 0.0), camera_zone: CameraZone::Fixed(Vec2::new(40.0, 0.0)), half_life: 0.0 };
    let tree = game.spawn((at(100.0, 0.0), drift));
    let nest = game.spawn((block(2.0, 2.0), at(30.0, 9.0), ChildOf(tree)));
    for (x, moved) in [(105.0, 1.0), (300.0, 4.0), (0.0, -4.0)] {
        game.put(camera, x, 0.0);
        game.step(0.1);
        near(game.shown(nest), 130.0 + moved, 9.0);
    }
}

#[test]
fn snapping_holds_the_target_still_on_screen_and_the_rest_on_whole_pixels() {
    let mut game = Game::new();
    let hero = game.spawn(block(10.0, 10.0));
    let rock = game.spawn((block(5.0, 4.0), at(20.3, 0.0)));
    let scaling = projection(ScalingMode::FixedVertical { viewport_height: 150.0 }, 1.0);
    let camera = game.spawn((Camera2d, scaling, Target(hero), PixelSnap::default()));
    for frame in 0..30 {
        game.put(hero, 0.37 * frame as f32, 0.0);
        game.step(0.016);
        assert_eq!(game.shown(hero), game.shown(camera));
        assert_eq!((game.shown(rock).x - 2.5 - game.shown(camera).x).fract(), 0.0);
    }
    assert_eq!(game.shown(camera).x, 11.0);
}

#[test]
fn autoscroll_starts_where_a_layer_is_spawned_and_a_new_speed_makes_no_jump() {
    let mut game = Game::new();
    game.spawn(Camera2d);
    game.step(60.0);
    let cloud = game.spawn((block(10.0, 10.0), Parallax { autoscroll: Vec2::new(-20.0, 0.0), ..Default::default() }));
    game.step(0.05);
    near(game.shown(cloud), -1.0, 0.0);
    game.step(1.95);
    near(game.shown(cloud), -40.0, 0.0);
    for (speed, x) in [(50.0, 10.0), (0.0, 10.0), (-5.0, 5.0)] {
        game.edit::<Parallax>(cloud).autoscroll.x = speed;
        game.step(1.0);
        near(game.shown(cloud), x, 0.0);
    }
}

#[test]
fn a_system_in_update_learns_where_each_camera_sees_an_entity() {
    use bevy_ecs::system::RunSystemOnce;
    let mut game = Game::new();
    let cameras = [1030.0, -4000.0].map(|x| game.spawn((Camera2d, at(x, 0.0))));
    let bird = game.spawn((block(10.0, 10.0), at(5.0, 0.0), Parallax::splat(0.5)));
    let post = game.spawn((block(10.0, 10.0), Repeat::every(Vec2::X * 300.0)));
    let rock = game.spawn((block(10.0, 10.0), at(7.0, 0.0)));
    game.step(0.1);
    game.world().run_schedule(RunFixedMainLoop);
    near(game.shown(bird), 5.0, 0.0);
    let ask =
        move |seen: Seen| cameras.map(|camera| [bird, post, rock].map(|own| seen.position(camera, own).unwrap().x));
    assert_eq!(game.world().run_system_once(ask).unwrap(), [[520.0, 900.0, 7.0], [-1995.0, -3900.0, 7.0]]);
}

#[test]
fn a_covering_layer_hides_the_background_wherever_the_camera_goes() {
    let mut game = Game::new();
    let camera = game.spawn((Camera2d, Zoom { half_life: 0.0, ..Default::default() }));
    let sky = game.spawn((block(1000.0, 700.0), Parallax::splat(0.3), Cover));
    for (x, zoom, width, scale) in [(0.0, 1.0, 800, 1.0), (5000.0, 1.0, 800, 1.0), (-900.0, 0.5, 2000, 4.0)] {
        game.put(camera, x, x);
        game.edit::<Zoom>(camera).level = zoom;
        game.resize(width, 600);
        game.step(0.1);
        near(game.get::<GlobalTransform>(sky).scale().truncate(), scale, scale);
        let art = Rect::from_center_size(game.shown(sky), Vec2::new(1000.0, 700.0) * scale).inflate(0.01);
        assert_eq!(art.union(game.view(camera)), art);
    }
}
