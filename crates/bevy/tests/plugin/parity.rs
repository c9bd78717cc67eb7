//! One scene goes through the plugin and through core's hecs systems.

use bevy_multiplane::multiplane_core::{self as engine, hecs};

use crate::game::*;

#[test]
fn the_plugin_shows_what_the_hecs_systems_do() {
    let corners =
        [(-600.0, -400.0), (2500.0, -400.0), (2500.0, 2000.0), (1200.0, 2000.0), (1200.0, 500.0), (-600.0, 500.0)];
    let mut game = Game::new();
    let hero = game.spawn((block(16.0, 16.0), Grounded(true)));
    let bounds = Bounds::polygon(corners.map(Vec2::from));
    let camera = game.spawn((Camera2d, presets::platformer(hero), bounds, Zoning::default(), Dolly));
    game.spawn((
        Zone { shape: ZoneShape::Circle(300.0), zoom: Some(1.5), soft_edge: 100.0, ..Default::default() },
        at(900.0, 0.0),
    ));
    let parallax = Parallax { autoscroll: Vec2::new(-20.0, 0.0), ..Parallax::new(0.5, 0.25) };
    let drift =
        Drift { move_zone: Vec2::new(80.0, 0.0), camera_zone: CameraZone::Fixed(Vec2::splat(400.0)), half_life: 0.125 };
    let hill = game.spawn((block(200.0, 100.0), at(30.0, 40.0), parallax, Repeat::every(Vec2::splat(512.0)), drift));

    let (mut world, mut stage) = (hecs::World::new(), engine::Stage::new([800, 600]));
    stage.y_up = true;
    let their_hero = world.spawn((engine::Transform::default(), engine::Grounded(true)));
    let lens = engine::Lens::default().with_dolly(true);
    let their_camera = world.spawn(engine::presets::platformer(engine::Camera::default().with_lens(lens), their_hero));
    let bounds = engine::Bounds::polygon(corners.map(|(x, y)| [x.into(), y.into()])).unwrap();
    world.insert(their_camera, (bounds, engine::Zoning::default())).unwrap();
    let mut zone = engine::Zone::circle(1, [900.0, 0.0], 300.0);
    (zone.zoom, zone.soft_edge) = (Some(1.5), 100.0);
    world.spawn((engine::Zones::new([zone]),));
    let parallax = engine::Parallax::new([0.5, 0.25]).with_autoscroll([-20.0, 0.0]);
    let layer = stage.layers.add(engine::Layer::new("hills").with_parallax(parallax).with_repeat([512.0; 2])).unwrap();
    let drift = engine::Drift::new([80.0, 0.0], engine::CameraZone::Fixed([400.0; 2])).with_half_life(0.125);
    let sprite = engine::Sprite::solid(engine::Color::WHITE, [200.0, 100.0]).with_layer(layer);
    let their_hill = world.spawn((engine::Transform::at([30.0, 40.0]), sprite, drift));

    let (mut time, mut most_zoom) = (0.0, 0f64);
    for frame in 0..240 {
        let dt = [0.015625, 0.03125, 0.0078125][frame % 3];
        time += dt as f32;
        let (place, is_grounded) =
            (Vec2::new(420.0 * time, (time * 4.0).sin().max(0.0) * 150.0), (time * 4.0).sin() < 0.0);
        game.insert(hero, (at(place.x, place.y), Grounded(is_grounded)));
        world.insert(their_hero, (engine::Transform::at(place.as_dvec2()), engine::Grounded(is_grounded))).unwrap();
        if frame == 0 || frame == 100 {
            game.edit::<CameraRig>(camera).add_trauma(0.75);
            world.get::<&mut engine::Shake>(their_camera).unwrap().add_trauma(0.75);
        }
        game.step(dt);
        engine::update::<engine::Transform>(&mut world, &mut stage, dt);

        let view = stage.view(&world.get::<&engine::Camera>(their_camera).unwrap());
        let seen = engine::seen_at::<engine::Transform>(&world, &stage, their_camera, their_hill).unwrap();
        let [x, y] = view.world_to_screen(seen).map(|side| side as f32);
        let pixel_of =
            |place: Vec2| game.get::<Camera>(camera).world_to_viewport(game.get(camera), place.extend(0.0)).unwrap();
        assert!(
            game.places(camera, hill).into_iter().any(|place| pixel_of(place).distance(Vec2::new(x, y)) < 0.05),
            "{frame}"
        );
        let [x, y] = view.world_to_screen(place.as_dvec2()).map(|side| side as f32);
        near(pixel_of(game.shown(hero)), x, y);
        most_zoom = most_zoom.max(view.zoom());
    }
    assert!(most_zoom > 1.3);
}
