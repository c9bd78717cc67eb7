use multiplane_core::{math::ShapeError, *};

use crate::rig::*;

/// Two rooms of 1000, joined by a corridor that is 100 high and has its middle at y = 450.
pub const DUMBBELL: [[f64; 2]; 12] = [
    [0., 0.],
    [1000., 0.],
    [1000., 400.],
    [2000., 400.],
    [2000., 0.],
    [3000., 0.],
    [3000., 1000.],
    [2000., 1000.],
    [2000., 500.],
    [1000., 500.],
    [1000., 1000.],
    [0., 1000.],
];
/// Walks through points at 400 a second, and returns the camera's longest step.
fn tour(corners: &[[f64; 2]], points: &[[f64; 2]], follow: Follow, mut each_frame: impl FnMut(&Rig, [f64; 2])) -> f64 {
    let (mut rig, hero) =
        Rig::following([400, 300], points[0], (follow, Bounds::polygon(corners.iter().copied()).unwrap()));
    let mut longest: f64 = 0.0;
    for leg in points.windows(2) {
        let frames = ((leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1]) / 400.0 * 120.0).ceil();
        for frame in 1..=frames as u32 + 240 {
            let (before, part) = (rig.view().center(), (f64::from(frame) / frames).min(1.0));
            rig.place(hero, [0, 1].map(|axis| leg[0][axis] + (leg[1][axis] - leg[0][axis]) * part));
            rig.step(1.0 / 120.0);
            longest = longest.max((rig.x() - before[0]).hypot(rig.view().center()[1] - before[1]));
            each_frame(&rig, rig.position(hero));
        }
        assert!(
            rig.view().visible().contains(leg[1]),
            "the target at {:?} is out of {:?}",
            leg[1],
            rig.view().visible()
        );
    }
    longest
}

#[test]
fn a_narrow_corridor_is_centred_and_entered_without_a_jump() {
    for follow in [Follow::default(), Follow::eased(0.1)] {
        let longest = tour(
            &DUMBBELL,
            &[[20.0, 20.0], [980.0, 410.0], [1500.0, 410.0], [2020.0, 490.0], [2990.0, 990.0]],
            follow,
            |rig, hero| match hero {
                [20.0..=30.0, _] => near_point(rig.view().center(), [200.0, 150.0]),
                [1500.0, _] => near(rig.view().center()[1], 450.0, 0.5),
                _ => {}
            },
        );
        assert!(longest < 20.0, "{longest}");
    }
}

#[test]
fn the_view_goes_round_a_wall_that_the_target_hugs() {
    for follow in [Follow::default(), Follow::eased(0.3)] {
        let longest = tour(
            &HORSESHOE,
            &[[895.0, 100.0], [895.0, 1205.0], [1005.0, 1205.0], [1005.0, 100.0]],
            follow,
            |rig, _| {
                assert!(
                    !rig.view().visible().overlaps(&Rect::new([900.01, 0.0], [999.99, 1199.99])),
                    "{:?}",
                    rig.view().visible()
                );
            },
        );
        assert!(longest < 30.0, "{longest}");
    }
}

#[test]
fn a_polygon_acts_as_a_rectangle_does_in_either_direction() {
    let mut square = vec![[0.0, 0.0], [2000.0, 0.0], [2000.0, 2000.0], [0.0, 2000.0]];
    for (screen, rotation, want) in [
        ([800, 600], std::f64::consts::FRAC_PI_4, [494.975; 2]),
        ([2400, 600], 0.0, [1000.0, 300.0]),
        ([2400, 2600], 0.0, [1000.0; 2]),
    ] {
        square.reverse();
        let (mut rig, _) = Rig::following(screen, [-50.0, 10.0], (Bounds::polygon(square.clone()).unwrap(),));
        rig.camera().rotation = rotation;
        rig.step(0.0);
        (0..2).for_each(|axis| near(rig.view().center()[axis], want[axis], 0.05));
    }
}

#[test]
fn a_bad_polygon_says_why() {
    assert_eq!(Bounds::polygon([[0.0, 0.0], [9.0, 9.0], [9.0, 0.0], [0.0, 9.0]]), Err(ShapeError::Crosses([0, 2])));
    assert_eq!(Bounds::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), Err(ShapeError::TooFewPoints(3)));
    assert_eq!(Bounds::polygon([[0.0, 0.0], [1.0, f64::NAN], [2.0, 0.0]]), Err(ShapeError::NotFinite));
    assert_eq!(Bounds::polygon(std::iter::repeat([0.0; 2])), Err(ShapeError::TooManyPoints));
}

#[test]
fn rooms_hand_over_with_an_eased_slide_that_can_turn_back() {
    for wrap in [WorldWrap::NONE, WorldWrap::new([1200.0, 0.0])] {
        let mut rig = Rig::new([400, 300]);
        let hero = rig.sprite([390.0, 100.0], tagged(1, 1.0));
        let rooms = Bounds::rooms([0.0, 400.0, 800.0].map(|left| Rect::new([left, 0.0], [left + 400.0, 300.0])));
        rig.world.insert(rig.camera, (rooms, Target(hero))).unwrap();
        rig.stage.wrap = wrap;
        let across_the_seam = if wrap == WorldWrap::NONE { 200.0 } else { 100.0 };
        for (x, dt, want) in [
            (390.0, 0.0, 200.0),
            (410.0, 0.15, 262.5),
            (410.0, 0.15, 400.0),
            (390.0, 0.3, 300.0),
            (410.0, 1.0, 600.0),
            (10.0, 1.0, 200.0),
            (-10.0, 0.2, across_the_seam),
        ] {
            rig.place(hero, [x, 100.0]);
            [0.0, dt].into_iter().for_each(|dt| rig.step(dt));
            near(rig.x(), want, if x < 0.0 { 5.0 } else { 1e-6 });
        }
    }
}

#[test]
fn a_zoom_cap_makes_the_view_fit_and_lets_go_again() {
    let (mut rig, _) = Rig::following([1200, 300], [0.0; 2], (Bounds::new([0.0; 2], [1000.0; 2]).with_cap_zoom(true),));
    near_point(rig.view().size(), [1000.0, 250.0]);
    rig.stage.screen_size = [600, 300];
    rig.step(0.0);
    near_point(rig.view().size(), [600.0, 300.0]);
}

#[test]
fn the_overlay_shows_every_behaviour() {
    let (mut rig, hero) = Rig::following(
        [400, 300],
        [9.0; 2],
        (Follow::default().with_hard_zone([0.5; 2]), ForwardFocus::new(0.1, 0.1), OneWay::new([1.0, 0.0])),
    );
    let parts = (
        Rail::new([[0.0; 2], [99.0; 2]]).unwrap(),
        Attractors(vec![Attractor::new([0.0; 2], 9.0)]),
        Group::new([1.0; 2]).with_member(hero, 1.0, 5.0),
    );
    rig.world.insert(rig.camera, parts).unwrap();
    rig.world.insert(rig.camera, (Bounds::rooms([Rect::new([0.0; 2], [900.0; 2])]), Shake::default())).unwrap();
    let shot = rig.camera;
    rig.camera = rig.world.spawn((Camera::default(), Director::default()));
    rig.world.insert_one(shot, Shot::new(rig.camera, 0)).unwrap();
    rig.step(0.1);
    let mut shapes = Vec::new();
    debug_shapes::<Transform>(&rig.world, &rig.stage, rig.camera, &mut shapes);
    for kind in "Bounds Room HardZone Target Aim Threshold Scroll Rail Attractor Member Shot Shake".split(' ') {
        assert!(shapes.iter().any(|shape| format!("{:?}", shape.kind) == kind), "{kind}");
    }
}
