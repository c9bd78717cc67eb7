//! Weather and emitters, through the plain quads that any renderer gets.

use multiplane_core::{hecs::World, *};
use proptest::prelude::*;

use crate::support::*;

/// The centre of each quad in view, in pixels from the middle of the screen.
fn centers(frame: &Frame) -> Vec<[f64; 2]> {
    let center = |corners: [[f32; 2]; 4]| {
        [0, 1].map(|axis| f64::from(corners[0][axis] + corners[2][axis] - frame.size[axis] as f32) / 2.0)
    };
    frame.flatten_all().map(|flat| center(flat.corners())).collect()
}

fn seen(weather: &Weather, stage: &Stage, camera: &Camera) -> Frame {
    let mut frame = Frame::default();
    frame.paint(stage, camera, |painter| painter.weather(weather));
    frame
}

fn extracted(world: &mut World, stage: &mut Stage, dt: f64) -> Frame {
    let mut frame = Frame::default();
    update::<Transform>(world, stage, dt);
    extract::<Transform>(world, stage, &mut frame);
    frame
}

/// Checks that each point of `before` that is well inside the view is in `after`, moved by `shift`.
#[track_caller]
fn has_moved(before: &[[f64; 2]], after: &[[f64; 2]], shift: [f64; 2], within: f64) {
    let inner: Vec<_> = before.iter().filter(|point| point.iter().all(|side| side.abs() < 130.0)).collect();
    assert!(inner.len() > 20, "{} particles", inner.len());
    for [x, y] in inner {
        let is_there = |other: &[f64; 2]| (other[0] - x - shift[0]).hypot(other[1] - y - shift[1]) < within;
        assert!(after.iter().any(is_there), "the particle at {x}, {y} is lost");
    }
}

fn sheet() -> Weather {
    Weather::default().with_depth([2.0; 2]).with_count(1000.0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..seeded() })]

    #[test]
    fn weather_is_as_thick_anywhere_at_any_time(x in -1e9..1e9, time in 0.0..1e6, lap in 0..3u8, seed: u32) {
        let mut stage = Stage::new([1000, 600]);
        (stage.time, stage.wrap) = (time, WorldWrap::new([f64::from(lap) * 2345.0, 0.0]));
        let weather = Weather::default().with_count(3000.0).with_size(1.0).with_velocity([-30.0, 90.0]).with_seed(seed);
        near(centers(&seen(&weather, &stage, &Camera::at([x, 0.0 - x]))).len() as f64, 1800.0, 110.0);
    }

    #[test]
    fn no_value_makes_particles_panic_or_pile_up(
        values in prop::array::uniform8(prop::sample::select(vec![0.0, -1.0, 1e-30, 0.5, 3.0, 1e7, 1e300, f64::NAN, f64::INFINITY])),
    ) {
        let [a, b, c, d, e, f, g, h] = values;
        let (mut world, mut stage) = (World::new(), Stage::new([64, 64]));
        stage.wrap = WorldWrap::new([h, 0.0]);
        let mut weather = Weather::snow().with_count(a).with_size(b).with_depth([c, d]).with_sway([e, f]).with_stretch(g);
        weather.blow([f, g], a, b);
        weather.fit_to_loop(e, [c, d]);
        let emitter = Emitter::smoke().with_rate(a).with_life(b).with_size(c).with_velocity([d, e]).with_drag(f);
        let floor = Floor::new(a, [b, c]).with_tile([d, e]).with_flow([f, g]).with_water(Water::new(d).with_ripple(h));
        world.spawn((weather, emitter.with_start(-g), floor, Transform::at([e, 0.0]), tagged(1, 4.0), Depth(f)));
        world.spawn((Camera::default().with_zoom(d).with_lens(Lens::default().with_dolly(true).with_focus(Focus::new(a, g))),));
        for dt in [0.0, 0.5] {
            let frame = extracted(&mut world, &mut stage, dt);
            frame.plan();
            prop_assert!(frame.quad_count() <= 1 << 24);
        }
    }
}

#[test]
fn weather_moves_as_a_layer_at_its_depth_even_far_away() {
    let mut stage = Stage::new([500, 400]);
    let weather = sheet().with_velocity([60.0, 100.0]);
    let before = centers(&seen(&weather, &stage, &Camera::at([1e8, 0.0])));
    stage.time = 1.0;
    let after = centers(&seen(&weather, &stage, &Camera::at([1e8 + 40.0, -20.0])));
    has_moved(&before, &after, [10.0, 60.0], 0.01);
}

#[test]
fn weather_has_no_seam_in_a_world_that_wraps() {
    let mut stage = Stage::new([500, 400]);
    stage.wrap = WorldWrap::new([3001.0, 0.0]);
    let [before, after] = [2995.0, 4.0].map(|x| centers(&seen(&sheet(), &stage, &Camera::at([x, 0.0]))));
    has_moved(&before, &after, [-5.0, 0.0], 0.01);
}

#[test]
fn a_change_of_wind_carries_the_particles_on_from_where_they_are() {
    let mut stage = Stage::new([500, 400]);
    stage.time = 1000.0;
    let mut weather = sheet().with_velocity([10.0, 0.0]);
    let before = centers(&seen(&weather, &stage, &Camera::default()));
    // The ease is symmetric, so the first two seconds average 30, and the third has 50.
    for _ in 0..3 {
        weather.blow([50.0, 0.0], 2.0, stage.time);
        stage.time += 1.0;
    }
    has_moved(&before, &centers(&seen(&weather, &stage, &Camera::default())), [110.0 / 2.0, 0.0], 0.01);
}

#[test]
fn a_loop_ends_as_it_began_and_keeps_its_thickness() {
    let mut stage = Stage::new([500, 400]);
    let mut weather = Weather::snow().with_count(4000.0);
    weather.fit_to_loop(5.0, [333.0, 0.0]);
    let mut at = |time: f64| {
        stage.time = time;
        centers(&seen(&weather, &stage, &Camera::at([333.0 * time / 5.0, 0.0])))
    };
    let first = at(0.0);
    has_moved(&first, &at(5.0 - 1e-6), [0.0; 2], 0.05);
    near(at(2.5).len() as f64 / first.len() as f64, 1.0, 0.12);
}

#[test]
fn a_zone_thins_the_weather_and_adds_wind_at_any_frame_rate() {
    let run = |thickness: f64, steps: u32| {
        let (mut world, mut stage) = (World::new(), Stage::new([500, 400]));
        let hero = world.spawn((Transform::default(),));
        world.spawn((Camera::default(), Follow::default().with_dead_zone([0.9; 2]), Zoning::default(), Target(hero)));
        world.spawn((sheet(),));
        let before = centers(&extracted(&mut world, &mut stage, 0.0));
        let mut house = Zone::rect(1, Rect::centered([0.0; 2], [50.0; 2]));
        (house.weather, house.wind) = (Some(thickness), Some([20.0, 0.0]));
        world.spawn((Zones::new([house]),));
        (0..steps).for_each(|_| update::<Transform>(&mut world, &mut stage, 6.0 / f64::from(steps)));
        (before, centers(&extracted(&mut world, &mut stage, 0.0)))
    };
    for steps in [6, 360] {
        // The wind lags by the half-life over ln 2.
        let (before, after) = run(1.0, steps);
        has_moved(&before, &after, [20.0 * (6.0 - 0.3 / 2f64.ln()) / 2.0, 0.0], 0.05);
    }
    assert!(run(0.0, 60).1.len() <= 1);
}

#[test]
fn zooming_far_out_fades_the_weather_away() {
    let stage = Stage::new([1280, 720]);
    let counts = [1.0, 0.1, 1e-3].map(|zoom| seen(&sheet(), &stage, &Camera::default().with_zoom(zoom)).quad_count());
    assert!(counts[1] > 80 * counts[0] && counts[2] == 0, "{counts:?}");
}

#[test]
fn particles_fly_on_a_parabola_from_where_they_were_born() {
    for (steps, y_up) in [(1, false), (13, true), (195, false)] {
        let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
        stage.y_up = y_up;
        world.spawn((Camera::default(),));
        let emitter =
            Emitter::default().with_rate(2.0).with_life(1.8).with_velocity([0.0, -100.0]).with_gravity([0.0, 80.0]);
        let hero = world.spawn((Transform::default(), emitter));
        let mut frame = extracted(&mut world, &mut stage, 0.0);
        assert_eq!(centers(&frame), [[0.0; 2]]);
        for _ in 0..steps {
            let dt = 3.25 / f64::from(steps);
            world.get::<&mut Transform>(hero).unwrap().position[0] += 80.0 * dt;
            frame = extracted(&mut world, &mut stage, dt);
        }
        assert_eq!((centers(&frame).len(), frame.sprays.len()), (4, 1));
        for (got, birth) in centers(&frame).into_iter().zip([1.5, 2.0, 2.5, 3.0]) {
            let age = 3.25 - birth;
            near_point(got, [80.0 * birth, -100.0 * age + 40.0 * age * age]);
        }
    }
}

#[test]
fn drag_slows_a_particle_to_its_terminal_speed() {
    for drag in [0.01, 0.2, 3.0] {
        let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
        world.spawn((Camera::default(),));
        let thrown = Emitter::default().with_burst(1).with_life(9.0).with_velocity([100.0, 0.0]);
        stage.burst([0.0; 2], thrown.with_gravity([0.0, 60.0]).with_drag(drag));
        let coasted = (1.0 - f64::exp(-drag * 2.0)) / drag;
        near_point(
            centers(&extracted(&mut world, &mut stage, 2.0))[0],
            [100.0 * coasted, 60.0 * (2.0 - coasted) / drag],
        );
    }
}

#[test]
fn bursts_differ_share_a_draw_and_leave_nothing_behind() {
    let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    world.spawn((Camera::default(),));
    (0..50).for_each(|_| stage.burst([0.0; 2], Emitter::sparks()));
    let frame = extracted(&mut world, &mut stage, 0.2);
    let points = centers(&frame);
    assert_eq!((frame.draws.len(), points.len(), world.len()), (1, 2000, 1));
    assert_ne!(points[..40], points[40..80]);
    assert!(extracted(&mut world, &mut stage, 0.7).draws.is_empty());
    assert!(!format!("{stage:?}").contains("Emitter"));
}

#[test]
fn a_change_of_rate_or_a_teleport_moves_no_living_particle() {
    let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
    world.spawn((Camera::default(),));
    let hero = world.spawn((Transform::default(), Emitter::default().with_rate(10.0).with_life(9.0)));
    [0.0, 0.95].into_iter().for_each(|dt| update::<Transform>(&mut world, &mut stage, dt));
    warp::<Transform>(&mut world, &mut stage, hero, [300.0, 0.0]);
    world.get::<&mut Emitter>(hero).unwrap().rate = 100.0;
    let points = centers(&extracted(&mut world, &mut stage, 1.0));
    assert_eq!(points, [vec![[0.0; 2]; 10], vec![[300.0, 0.0]; 100]].concat());
}
