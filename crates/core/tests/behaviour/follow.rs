use multiplane_core::*;
use proptest::prelude::*;

use crate::rig::*;

#[test]
fn lag_settles_at_160_at_every_frame_rate_and_across_a_long_frame() {
    for fps in [30, 60, 144, 240] {
        let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (Follow::eased(CLASSIC),));
        (0..10 * fps).for_each(|_| rig.run(hero, [400.0, 0.0], 1.0 / f64::from(fps)));
        near(rig.position(hero)[0] - rig.x(), 160.0, 1e-6);
        rig.run(hero, [400.0, 0.0], 0.1);
        near(rig.position(hero)[0] - rig.x(), 160.0, 1e-6);
    }
}

#[test]
fn a_fast_rate_closes_most_of_the_gap_and_never_overshoots() {
    let after = |dt| {
        let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (Follow::eased(2f64.ln() / 20.0),));
        rig.run(hero, [0.0; 2], 0.0);
        rig.place(hero, [100.0, 0.0]);
        rig.step(0.0);
        rig.step(dt);
        rig.x()
    };
    near(after(0.1), 86.47, 0.005);
    for dt in [1e-12, 0.05, 1.0, 1e9] {
        assert!((0.0..=100.0).contains(&after(dt)));
    }
}

#[test]
fn a_new_target_is_eased_to_unless_the_camera_cuts() {
    let (mut rig, _) = Rig::following([800, 600], [0.0; 2], (Follow::eased(1.0),));
    let other = rig.world.spawn((Transform::at([1000.0, 0.0]),));
    rig.world.insert_one(rig.camera, Target(other)).unwrap();
    rig.step(1.0);
    near(rig.x(), 500.0, 1e-9);
    rig.camera().cut();
    rig.step(0.01);
    assert_eq!(rig.x(), 1000.0);
}

#[test]
fn a_target_alone_is_followed_rigidly() {
    let (mut rig, hero) = Rig::following([800, 600], [3.0, 4.0], ());
    rig.run(hero, [100.0, 0.0], 0.5);
    assert_eq!(rig.view().center(), [53.0, 4.0]);
}

#[test]
fn the_dead_zone_holds_the_camera_until_the_target_reaches_its_edge() {
    let follow = Follow::default().with_dead_zone([0.25, 0.0]).with_offset([0.0, -30.0]);
    let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (follow,));
    for (x, camera) in [(99.0, 0.0), (250.0, 150.0), (60.0, 150.0), (0.0, 100.0)] {
        rig.place(hero, [x, 0.0]);
        rig.step(0.1);
        assert_eq!(rig.view().center(), [camera, -30.0]);
    }
}

#[test]
fn look_ahead_leads_by_seconds_of_velocity_up_to_half_a_view() {
    for (speed, lead) in [(200.0, 60.0), (5000.0, 400.0)] {
        let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (Follow::default().with_look_ahead([0.3, 0.0]),));
        (0..100).for_each(|_| rig.run(hero, [speed, 0.0], 0.1));
        near(rig.x() - rig.position(hero)[0], lead, 1e-6);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_path_is_the_same_at_10_and_240_frames_a_second(
        speeds in prop::collection::vec(-900.0..900.0f64, 6),
        half_life in 0.0..0.6f64,
        dead_zone in prop_oneof![Just(0.0), 0.0..0.5f64],
        look_ahead in prop_oneof![Just(0.0), 0.0..0.5f64],
    ) {
        let [slow, fast] = [10, 240].map(|fps| {
            let follow = Follow::eased(half_life).with_dead_zone([dead_zone, 0.0]).with_look_ahead([look_ahead, 0.0]);
            let bounds = Bounds::new([-700.0, -1e4], [700.0, 1e4]);
            let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (follow, bounds));
            let leg = |&speed: &f64| {
                (0..fps / 2).for_each(|_| rig.run(hero, [speed, 0.0], 1.0 / f64::from(fps)));
                rig.x()
            };
            speeds.iter().map(leg).collect::<Vec<_>>()
        });
        let within = if look_ahead == 0.0 { 1e-6 } else { 0.01 };
        slow.iter().zip(fast).for_each(|(&slow, fast)| near(slow, fast, within));
    }

    #[test]
    fn easing_into_a_wall_matches_brute_force_integration(speed in 100.0..2000.0f64, half_life in 0.05..1.0f64) {
        let bounds = Bounds::new([-1e4; 2], [700.0, 1e4]);
        let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (Follow::eased(half_life), bounds));
        rig.run(hero, [speed, 0.0], 1.0);
        let rate = 2f64.ln() / half_life;
        let brute = (0..100_000).fold(0.0, |x, step| x + 1e-5 * rate * ((speed * f64::from(step) * 1e-5).min(300.0) - x));
        near(rig.x(), brute, 0.02);
    }
}
