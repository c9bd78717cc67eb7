use multiplane_core::{frame::Viewport, math::ShapeError, *};

use crate::rig::*;

const VIEW: [u32; 2] = [800, 600];

#[test]
fn the_target_never_leaves_the_hard_zone_and_sits_at_the_screen_offset() {
    let (mut rig, hero) =
        Rig::following(VIEW, [0.0; 2], (Follow::eased(5.0).with_hard_zone([0.5; 2]).with_screen_offset([-0.1, 0.2]),));
    near_point(rig.view().world_to_screen([0.0; 2]), [320.0, 420.0]);
    rig.run(hero, [9000.0, 9000.0], 1.0);
    near_point(rig.view().world_to_screen(rig.position(hero)), [520.0, 570.0]);
    rig.camera().rotation = 0.6;
    for velocity in [[9000.0, 0.0], [-9000.0, 9000.0], [-9000.0; 2]] {
        rig.run(hero, velocity, 1.0);
        assert!(
            Rect::centered([320.0, 420.0], [400.01, 300.01]).contains(rig.view().world_to_screen(rig.position(hero)))
        );
    }
}

#[test]
fn a_spring_starts_gently_closes_half_in_its_half_life_and_never_overshoots() {
    let (mut rig, hero) = Rig::following(VIEW, [0.0; 2], (Follow::sprung(0.5),));
    rig.place(hero, [100.0, 0.0]);
    rig.camera().retarget(0.0);
    for (dt, want, within) in [(0.01, 0.0, 0.06), (0.49, 50.0, 1e-6), (30.0, 100.0, 1e-6)] {
        rig.step(dt);
        near(rig.x(), want, within);
    }
    // Its lag is 2 v / w, and (1 + w t) e^(-w t) is a half where w t = 1.678347.
    rig.run(hero, [100.0, 0.0], 20.0);
    near(rig.position(hero)[0] - rig.x(), 200.0 * 0.5 / 1.678347, 1e-3);
}

#[test]
fn look_ahead_is_capped_on_each_axis() {
    let mut follow = Follow::default().with_look_ahead([1.0, 0.5]);
    follow.look_ahead_limit = [0.1, 0.5];
    let (mut rig, hero) = Rig::following(VIEW, [0.0; 2], (follow,));
    rig.run(hero, [300.0, 300.0], 10.0);
    near_point(rig.view().center(), [3080.0, 3150.0]);
}

#[test]
fn a_jump_is_followed_only_on_landing_and_a_fall_at_once() {
    for (y_up, up) in [(false, -1.0), (true, 1.0)] {
        let (mut rig, hero) = Rig::following(VIEW, [0.0; 2], (Follow::default(), Landing::default()));
        rig.stage.y_up = y_up;
        for (grounded, height, want) in
            [(false, 120.0, 0.0), (true, 80.0, 0.0), (true, 80.0, 80.0), (false, 150.0, 80.0), (false, -50.0, -50.0)]
        {
            rig.world.insert_one(hero, Grounded(grounded)).unwrap();
            rig.place(hero, [0.0, height * up]);
            rig.step(0.2);
            near(rig.view().center()[1], want * up, 1e-9);
        }
    }
}

#[test]
fn forward_focus_flips_only_past_its_threshold() {
    let (mut rig, hero) = Rig::following(VIEW, [0.0; 2], (ForwardFocus::new(0.2, 0.1),));
    for (x, want) in [(0.0, 160.0), (500.0, 660.0), (425.0, 585.0), (415.0, 255.0)] {
        rig.place(hero, [x, 0.0]);
        [0.5, 8.0].into_iter().for_each(|dt| rig.step(dt));
        near(rig.x(), want, 1e-3);
    }
}

#[test]
fn one_way_never_goes_back_and_forced_scrolling_never_waits() {
    let mut hurrying = ForcedScroll::new([50.0, 0.0]);
    hurrying.can_hurry = true;
    let rigs = [
        Rig::following(VIEW, [0.0; 2], (OneWay::new([1.0, 0.0]),)),
        Rig::following(VIEW, [0.0; 2], (ForcedScroll::new([50.0, 0.0]),)),
        Rig::following(VIEW, [0.0; 2], (hurrying,)),
    ];
    for ((mut rig, hero), want) in rigs.into_iter().zip([300.0, 100.0, 350.0]) {
        [300.0, -300.0].into_iter().for_each(|speed| rig.run(hero, [speed, 7.0], 1.0));
        near_point(rig.view().center(), [want, 14.0]);
    }
}

#[test]
fn a_rail_holds_the_camera_round_its_corners_and_across_its_join() {
    let square = [[0.0, 0.0], [400.0, 0.0], [400.0, 400.0], [0.0, 400.0], [0.0, 0.0]];
    let (mut rig, hero) = Rig::following(VIEW, [100.0, 20.0], (Rail::new(square).unwrap(),));
    near_point(rig.view().center(), [100.0, 0.0]);
    rig.place(hero, [20.0, 100.0]);
    for _ in 0..300 {
        rig.step(1.0 / 60.0);
        assert!(
            rig.view().center().iter().any(|side| side.abs() < 1e-9) && rig.x() <= 100.0,
            "{:?}",
            rig.view().center()
        );
    }
    near_point(rig.view().center(), [0.0, 100.0]);
    assert_eq!(Rail::new([[1.0; 2]; 3]), Err(ShapeError::TooFewPoints(2)));
}

#[test]
fn an_attractor_takes_over_between_its_two_radii() {
    let (mut rig, hero) = Rig::following(VIEW, [0.0; 2], (Attractors(vec![Attractor::new([1000.0, 0.0], 400.0)]),));
    for (x, want) in [(600.0, 600.0), (700.0, 850.0), (810.0, 1000.0)] {
        rig.place(hero, [x, 0.0]);
        rig.step(0.1);
        near(rig.x(), want, 1e-9);
    }
}

#[test]
fn a_group_is_framed_by_weight_within_its_zoom_range() {
    let mut rig = Rig::new(VIEW);
    let [a, b] = [0.0, 1200.0].map(|x| rig.sprite([x, 0.0], tagged(1, 1.0)));
    let mut group = Group::new([0.25, 2.0]).with_member(a, 1.0, 100.0).with_member(b, 3.0, 0.0);
    group.margin = 0.2;
    rig.world.insert_one(rig.camera, group).unwrap();
    for (x, center, zoom) in [(1200.0, 900.0, 0.32), (40.0, 30.0, 2.0), (8000.0, 6000.0, 0.25)] {
        rig.place(b, [x, 0.0]);
        [0.1, 30.0].into_iter().for_each(|dt| rig.step(dt));
        near_point([rig.x(), rig.camera().zoom], [center, zoom]);
    }
}

#[test]
fn members_that_outrun_the_zoom_are_held_at_the_edge_until_its_range_ends() {
    let mut rig = Rig::new(VIEW);
    let [a, b] = [(); 2].map(|()| rig.sprite([0.0; 2], tagged(1, 1.0)));
    let group = Group::new([0.25, 1.0]).with_zoom_half_life(5.0).with_member(a, 1.0, 0.0).with_member(b, 1.0, 0.0);
    rig.world.insert_one(rig.camera, group).unwrap();
    rig.step(0.0);
    for (apart, zoom) in [(1000.0, 0.8), (2000.0, 0.4), (4000.0, 0.25)] {
        rig.place(b, [apart, 0.0]);
        rig.step(0.5);
        near(rig.view().zoom(), zoom, 1e-9);
    }
}

#[test]
fn the_zoom_eases_to_a_member_that_is_teleported() {
    let mut rig = Rig::new(VIEW);
    let [a, b] = [(); 2].map(|()| rig.sprite([0.0; 2], tagged(1, 1.0)));
    let group = Group::new([0.25, 1.0]).with_margin(0.0).with_member(a, 1.0, 0.0).with_member(b, 1.0, 0.0);
    rig.world.insert_one(rig.camera, group).unwrap();
    rig.step(0.0);
    rig.place(b, [3200.0, 0.0]);
    [0.0, 0.3].into_iter().for_each(|dt| rig.step(dt));
    near(rig.view().zoom(), 0.5, 1e-6);
}

#[test]
fn members_join_leave_and_vanish_without_a_jump() {
    let mut rig = Rig::new(VIEW);
    let [a, b, c] = [0.0, 600.0, 900.0].map(|x| rig.sprite([x, 0.0], tagged(1, 1.0)));
    rig.world.insert_one(rig.camera, Group::new([0.1, 1.0]).with_member(a, 1.0, 0.0)).unwrap();
    let run = |rig: &mut Rig, want: f64| {
        for _ in 0..240 {
            let before = (rig.x(), rig.camera().zoom);
            rig.step(1.0 / 240.0);
            assert!((rig.x() - before.0).abs() < 12.0 && (rig.camera().zoom - before.1).abs() < 0.01);
        }
        near(rig.x(), want, 1e-6);
    };
    run(&mut rig, 0.0);
    rig.world.get::<&mut Group>(rig.camera).unwrap().join(b, 1.0, 0.0);
    run(&mut rig, 300.0);
    rig.world.despawn(a).unwrap();
    run(&mut rig, 600.0);
    rig.world.get::<&mut Group>(rig.camera).unwrap().leave(b);
    run(&mut rig, 600.0);
    rig.world.get::<&mut Group>(rig.camera).unwrap().join(c, 1.0, 0.0);
    run(&mut rig, 900.0);
}

#[test]
fn a_warp_keeps_lag_and_speed_and_shows_no_frame_between() {
    let paths = [0.0, 5000.0].map(|shift| {
        let (mut rig, hero) = Rig::following(
            VIEW,
            [0.0; 2],
            (Follow::sprung(0.3).with_look_ahead([0.2; 2]), ForwardFocus::new(0.1, 0.1)),
        );
        let lags = (0..60).map(|frame| {
            if frame == 30 {
                warp::<Transform>(&mut rig.world, &mut rig.stage, hero, [-shift, 0.0]);
            }
            rig.world.get::<&mut Transform>(hero).unwrap().position[0] += 5.0;
            tick::<Transform>(&mut rig.world, &mut rig.stage);
            present::<Transform>(&mut rig.world, &mut rig.stage, 1.0 / 60.0, 0.5);
            rig.seen(hero)[0] - rig.x()
        });
        lags.collect::<Vec<_>>()
    });
    paths[0].iter().zip(&paths[1]).for_each(|(plain, warped)| near(*warped, *plain, 1e-6));
}

#[test]
fn an_eased_retarget_takes_the_time_given_even_with_a_hard_zone() {
    let (mut rig, _) = Rig::following(VIEW, [0.0; 2], (Follow::default().with_hard_zone([0.1; 2]),));
    let other = rig.sprite([2000.0, 0.0], tagged(1, 1.0));
    rig.world.insert_one(rig.camera, Target(other)).unwrap();
    rig.camera().retarget(2.0);
    for want in [312.5, 1000.0, 1687.5, 2000.0] {
        rig.step(0.5);
        near(rig.x(), want, 1e-6);
    }
}

#[test]
fn a_journey_to_a_target_that_passes_half_a_world_away_keeps_its_course() {
    let [endless, wrapped] = [0.0, 4000.0].map(|width| {
        let (mut rig, _) = Rig::following(VIEW, [0.0; 2], (Follow::eased(1.0),));
        rig.stage.wrap = WorldWrap::new([width, 0.0]);
        let other = rig.sprite([1990.0, 0.0], tagged(1, 1.0));
        rig.world.insert_one(rig.camera, Target(other)).unwrap();
        rig.camera().retarget(20.0);
        rig.step(0.0);
        rig.run(other, [300.0, 0.0], 3.0);
        rig.view().unwrapped_center()
    });
    near_point(wrapped, endless);
}

#[test]
fn integer_scaling_letterboxes() {
    let mut rig = Rig::new([1000, 700]);
    rig.camera().scaling = Scaling::Integer([320, 180]);
    assert_eq!(
        (rig.view().viewport(), rig.view().size()),
        (Viewport { origin: [20, 80], size: [960, 540] }, [320.0, 180.0])
    );
}

#[test]
fn snapping_never_lets_the_target_flicker() {
    for (fps, smooth) in [(60.0, false), (144.0, false), (37.0, false), (60.0, true)] {
        let snap = if smooth { PixelSnap::default().with_smooth(true) } else { PixelSnap::default() };
        let (mut rig, hero) =
            Rig::following([960, 540], [0.0; 2], (Follow::eased(0.105 * std::f64::consts::LN_2), snap));
        rig.camera().scaling = Scaling::Integer([320, 180]);
        rig.world.insert_one(hero, tagged(1, 7.0)).unwrap();
        rig.sprite([200.3, 0.0], tagged(2, 8.0));
        rig.run(hero, [100.0, 0.0], 2.0);
        let frames: Vec<_> = (0..50).map(|_| (rig.run(hero, [100.0, 0.0], 1.0 / fps), rig.rects()).1).collect();
        assert!(frames.iter().all(|rects| (rects[0][0] - frames[0][0][0]).abs() < 1e-3), "{fps}");
        near(frames[0][0][0], 480.0 + 3.0 * (10.5 - 3.5), 6.0);
        let on_grid =
            |step: f64| frames.iter().all(|rects| ((rects[1][0] / step).round() * step - rects[1][0]).abs() < 1e-3);
        assert!(on_grid(1.0) && on_grid(3.0) != smooth && frames.is_sorted_by(|a, b| a[1][0] >= b[1][0]));
    }
}

#[test]
fn a_snapped_camera_at_rest_stays_still_while_its_target_moves() {
    let (mut rig, hero) =
        Rig::following(VIEW, [0.3, 0.0], (Follow::default().with_dead_zone([0.5; 2]), PixelSnap::default()));
    for _ in 0..50 {
        rig.run(hero, [37.0, 0.0], 1.0 / 60.0);
        near(rig.x(), 0.0, 1e-9);
    }
}

#[test]
fn each_preset_keeps_a_fast_hero_in_view_in_any_unit() {
    for (preset, metres) in (0..3).flat_map(|preset| [(preset, 1.0), (preset, 64.0)]) {
        let mut rig = Rig::new(VIEW);
        let (hero, camera) =
            (rig.sprite([0.0; 2], tagged(1, 1.0)), Camera::default().with_scaling(Scaling::PixelsPerUnit(metres)));
        rig.camera = match preset {
            0 => rig.world.spawn(presets::platformer(camera, hero)),
            1 => rig.world.spawn(presets::top_down(camera, hero)),
            _ => rig.world.spawn(presets::runner(camera, hero)),
        };
        for _ in 0..60 {
            rig.run(hero, [4000.0 / metres, -1500.0 / metres], 1.0 / 60.0);
            assert!(rig.view().visible().contains(rig.position(hero)));
        }
    }
}
