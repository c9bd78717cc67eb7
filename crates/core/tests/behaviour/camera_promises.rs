//! The camera's guarantees, over random combinations of all the behaviours.

use std::sync::LazyLock;

use multiplane_core::*;
use proptest::{option::weighted, prelude::*};

use crate::support::*;

#[derive(Clone, Debug, PartialEq)]
struct Parts {
    camera: Camera,
    follow: Follow,
    landing: Option<Landing>,
    focus: Option<ForwardFocus>,
    one_way: Option<OneWay>,
    scroll: Option<ForcedScroll>,
    rail: Option<Rail>,
    attractors: Option<Attractors>,
    group: Option<Group>,
    bounds: Option<Bounds>,
    zoom: Option<Zoom>,
    shake: Option<Shake>,
    snap: Option<PixelSnap>,
    vehicle: Option<Vehicle>,
    zoning: Option<Zoning>,
    sequence: Option<Sequence>,
}

/// They overlap, and between them use every shape and every effect but rooms and shots.
static ZONES: LazyLock<[Zones; 1]> = LazyLock::new(|| {
    let mut close = Zone::rect(1, Rect::new([200.0; 2], [1100.0, 1300.0]));
    let mut aside = Zone::circle(2, [1200.0, 1000.0], 500.0);
    let mut hall = Zone::polygon(3, [[600.0, 1200.0], [1900.0, 1400.0], [900.0, 1900.0]]).unwrap();
    (close.zoom, aside.offset, aside.soft_edge, aside.zoom) = (Some(1.6), Some([90.0, -40.0]), 200.0, Some(0.8));
    (hall.lock, hall.priority) = ([false, true], 1);
    [Zones::new([close, aside, hall])]
});

impl Parts {
    fn step(&mut self, stage: &Stage, target: [f64; 2], grounded: bool, dt: f64) -> View {
        self.group.iter_mut().for_each(|group| group.locate(|key| Some([target[0] + 90.0 * key.0 as f64, target[1]])));
        self.landing.iter_mut().for_each(|landing| landing.grounded = grounded);
        (CameraRig::new(&mut self.camera).with(&mut self.follow).with(&mut self.landing).with(&mut self.focus))
            .with(&mut self.one_way)
            .with(&mut self.scroll)
            .with(&mut self.rail)
            .with(&mut self.attractors)
            .with(&mut self.group)
            .with(&mut self.bounds)
            .with(&mut self.zoom)
            .with(&mut self.shake)
            .with(&mut self.snap)
            .with(&mut self.vehicle)
            .with(&mut self.zoning)
            .with(&mut self.sequence)
            .among(&*ZONES)
            .step(Some(target), stage, dt);
        stage.view(&self.camera)
    }

    /// The view after each frame, as the target spends a second on each leg. The second leg is a jump.
    fn play(&mut self, stage: &Stage, route: &[[f64; 2]], fps: u32) -> Vec<View> {
        let mut views = vec![self.step(stage, route[0], true, 0.0)];
        for ((leg, index), frame) in route.windows(2).zip(0..).flat_map(|leg| (1..=fps).map(move |frame| (leg, frame)))
        {
            let target =
                [0, 1].map(|axis| leg[0][axis] + (leg[1][axis] - leg[0][axis]) * f64::from(frame) / f64::from(fps));
            views.push(self.step(stage, stage.wrap.wrap(target), index != 1 || frame == fps, 1.0 / f64::from(fps)));
        }
        views
    }
}

fn point() -> impl Strategy<Value = [f64; 2]> {
    [0.0..2000.0, 0.0..2000.0]
}

fn route() -> impl Strategy<Value = Vec<[f64; 2]>> {
    (point(), prop::collection::vec([-600.0..600.0, -600.0..600.0], 3)).prop_map(|(start, legs)| {
        legs.iter().fold(vec![start], |route, leg: &[f64; 2]| {
            [&route[..], &[[route[route.len() - 1][0] + leg[0], route[route.len() - 1][1] + leg[1]]]].concat()
        })
    })
}

fn square() -> Bounds {
    Bounds::new([0.0; 2], [2000.0; 2])
}

fn rooms() -> Bounds {
    Bounds::rooms([
        Rect::new([0.0; 2], [1000.0, 2000.0]),
        Rect::new([1000.0, 0.0], [2000.0, 900.0]),
        Rect::new([1000.0, 900.0], [2000.0; 2]),
    ])
}

fn horseshoe() -> Bounds {
    Bounds::polygon(HORSESHOE).unwrap()
}

fn parts(bounds: Vec<Option<Bounds>>) -> impl Strategy<Value = Parts> {
    let follow = (
        0.03..0.5,
        any::<bool>(),
        weighted(0.5, 0.0..0.4),
        weighted(0.4, 0.3..0.9),
        weighted(0.5, 0.0..0.6),
        -0.2..0.2,
    )
        .prop_map(|(half_life, spring, dead, hard, ahead, offset)| {
            let follow = if spring { Follow::sprung(half_life) } else { Follow::eased(half_life) };
            follow
                .with_dead_zone([dead.unwrap_or(0.0); 2])
                .with_hard_zone([hard.unwrap_or(f64::INFINITY); 2])
                .with_look_ahead([ahead.unwrap_or(0.0); 2])
                .with_screen_offset([offset; 2])
        });
    let platformer = (
        weighted(0.3, Just(Landing::default())),
        weighted(0.3, (0.0..0.3, 0.0..0.2).prop_map(|(distance, threshold)| ForwardFocus::new(distance, threshold))),
        weighted(0.15, Just(OneWay::new([1.0, 0.0]))),
        weighted(
            0.15,
            (-200.0..200.0, any::<bool>()).prop_map(|(speed, can_hurry)| {
                let mut scroll = ForcedScroll::new([speed, 0.0]);
                scroll.can_hurry = can_hurry;
                scroll
            }),
        ),
        weighted(0.15, Just(Rail::new([[100.0, 900.0], [700.0, 300.0], [1200.0, 1500.0], [1900.0, 1000.0]]).unwrap())),
        weighted(0.3, point().prop_map(|point| Attractors(vec![Attractor::new(point, 600.0)]))),
    );
    let zoom = weighted(
        0.3,
        (0.7..2.0).prop_map(|level| {
            let mut zoom = Zoom::new(0.3);
            zoom.to(level);
            zoom
        }),
    );
    let shake = weighted(
        0.4,
        any::<u64>().prop_map(|seed| {
            let mut shake = Shake::default();
            (shake.trauma, shake.recovery, shake.seed) = (1.0, 0.3, seed);
            shake
        }),
    );
    let group = weighted(0.2, Just(Group::new([0.7, 2.0]).with_member(0, 1.0, 50.0).with_member(3, 2.0, 0.0)));
    (follow, platformer, group, prop::sample::select(bounds), zoom, shake, weighted(0.3, -3.0..3.0)).prop_map(
        |(follow, (landing, focus, one_way, scroll, rail, attractors), group, bounds, zoom, shake, rotation)| {
            let camera = Camera::default().with_rotation(rotation.unwrap_or(0.0));
            Parts {
                camera,
                follow,
                landing,
                focus,
                one_way,
                scroll,
                rail,
                attractors,
                group,
                bounds,
                zoom,
                shake,
                snap: None,
                vehicle: None,
                zoning: None,
                sequence: None,
            }
        },
    )
}

/// As [`parts`], with zones, a curved rail, a vehicle or a sequence too.
fn directed(bounds: Vec<Option<Bounds>>) -> impl Strategy<Value = Parts> {
    let turns = prop::sample::select(vec![Turn::Never, Turn::WithTravel]);
    let vehicle = weighted(0.4, (turns, 0.7..1.3).prop_map(|(turn, zoom)| Vehicle::new(600.0, zoom).with_turn(turn)));
    let cues =
        |(place, zoom)| [Cue::go_to(place, 1.0), Cue::zoom(zoom, 1.5).together(), Cue::shake(1.0, 0.5), Cue::back(0.8)];
    let sequence = weighted(0.3, (point(), 0.7..2.0).prop_map(move |goal| Sequence::new(cues(goal))));
    let bend = RailPoint::from([1200.0, 1500.0]).with_zoom(1.4).with_rotation(0.3);
    let curve = Rail::curve([[100.0, 900.0].into(), [700.0, 300.0].into(), bend, [1900.0, 1000.0].into()]).unwrap();
    let rail = weighted(0.25, prop::sample::select(vec![curve.clone(), curve.with_speed(400.0)]));
    let zoning = weighted(0.7, Just(Zoning::default()));
    (parts(bounds), vehicle, zoning, sequence, rail).prop_map(|(parts, vehicle, zoning, sequence, rail)| Parts {
        vehicle,
        zoning,
        sequence,
        rail,
        ..parts
    })
}

/// The farthest that the paths at 70 and at 240 frames a second come from that at 10. Frames at 70 fall between beats.
fn disagreements(parts: &Parts, route: &[[f64; 2]]) -> [f64; 2] {
    let [slow, odd, fast] = [10, 70, 240].map(|fps| {
        parts
            .clone()
            .play(&Stage::new([400, 300]), route, fps)
            .into_iter()
            .step_by(fps as usize / 10)
            .map(|view| view.center())
            .collect::<Vec<_>>()
    });
    [odd, fast].map(|path| slow.iter().zip(path).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).fold(0.0, f64::max))
}

fn corners(view: &View) -> [[f64; 2]; 4] {
    let [width, height] = view.viewport().size.map(f64::from);
    [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(|pixel| view.matrix().inverse().apply(pixel))
}

fn outside_the_horseshoe(view: &View) -> Option<[f64; 2]> {
    let ([a, b, c, d], wall) = (corners(view), Rect::new([900.01, -9.0], [999.99, 1199.99]));
    let along = |[from, to]: [[f64; 2]; 2]| {
        (0..50).map(move |step| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(step) / 50.0))
    };
    let mut rim = [[a, b], [b, c], [c, d], [d, a]].into_iter().flat_map(along);
    rim.find(|&point| wall.contains(point) || !Rect::new([-0.01; 2], [2000.01; 2]).contains(point))
}

#[test]
fn a_turned_view_fits_all_round_the_end_of_a_wall() {
    let stage = Stage::new([400, 300]);
    for (x, y) in (700..=1200).step_by(10).flat_map(|x| (900..=1500).step_by(10).map(move |y| (x, y))) {
        for turn in 0..16 {
            let mut camera = Camera::at([x, y].map(f64::from)).with_rotation(f64::from(turn) * 0.2);
            horseshoe().confine(&mut camera, &stage);
            assert_eq!(outside_the_horseshoe(&stage.view(&camera)), None, "from {x}, {y} at turn {turn}");
        }
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_path_is_the_same_at_any_frame_rate(parts in parts(vec![None, Some(square()), Some(square().with_cap_zoom(true)), Some(rooms())]), route in route()) {
        let apart = disagreements(&parts, &route);
        prop_assert!(apart[0].max(apart[1]) < 0.1, "{apart:?}");
    }

    #[test]
    fn a_directed_camera_has_one_path_at_any_frame_rate(parts in directed(vec![None, Some(square()), Some(rooms())]), route in route()) {
        let apart = disagreements(&parts, &route);
        prop_assert!(apart[0].max(apart[1]) < 0.1, "{apart:?}");
    }

    #[test]
    fn a_directed_camera_stays_inside_and_allocates_nothing(mut parts in directed(vec![Some(square().with_cap_zoom(true))]), route in route()) {
        let stage = Stage::new([400, 300]);
        for view in parts.play(&stage, &route, 10) {
            prop_assert!(corners(&view).as_flattened().iter().all(|side| (-1e-3..=2000.001).contains(side)), "{:?}", corners(&view));
        }
        prop_assert_eq!(allocation_counter::measure(|| _ = parts.step(&stage, route[0], true, 0.1)).count_total, 0);
    }

    #[test]
    fn zones_and_vehicles_keep_the_target_in_view(parts in directed(vec![None]), route in route()) {
        let follow = Follow::sprung(0.2).with_hard_zone([0.8; 2]);
        let mut parts = Parts { follow, rail: None, sequence: None, scroll: None, one_way: None, group: None, shake: None, ..parts };
        for (view, frame) in parts.play(&Stage::new([400, 300]), &route, 10).iter().skip(1).zip(1usize..) {
            let (leg, part) = ((frame - 1) / 10, ((frame - 1) % 10 + 1) as f64 / 10.0);
            let pixel = view.world_to_screen([0, 1].map(|axis| route[leg][axis] + (route[leg + 1][axis] - route[leg][axis]) * part));
            prop_assert!(view.contains(pixel), "{pixel:?} in frame {frame}");
        }
    }

    #[test]
    fn bad_values_in_direction_leave_the_view_finite(
        mut parts in directed(vec![None, Some(square())]), route in route(),
        bad in prop::sample::select(vec![f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -1.0, 0.0, f64::MAX]),
    ) {
        let mut stage = Stage::new([400, 300]);
        stage.motion = bad;
        parts.zoning = Some(Zoning::default().with_half_life(bad));
        parts.vehicle = Some(Vehicle::new(bad, bad).with_turn_half_life(bad).with_zoom_half_life(bad));
        parts.vehicle.iter_mut().for_each(|vehicle| vehicle.heading = bad);
        parts.rail = Rail::curve([RailPoint::from([0.0; 2]).with_zoom(bad).with_rotation(bad), [900.0; 2].into()]).ok().map(|rail| rail.with_speed(bad));
        parts.sequence = Some(Sequence::new([Cue::go_to([bad; 2], bad), Cue::zoom(bad, 1.0).with_curve(Curve::Bezier([bad; 4])), Cue::shake(bad, 1.0)]));
        for view in parts.play(&stage, &route, 2) {
            prop_assert!(corners(&view).as_flattened().iter().all(|side| side.is_finite()), "{view:?}");
        }
    }

    #[test]
    fn the_view_stays_inside_through_zoom_turns_resizes_and_shake(
        mut parts in parts(vec![Some(square()), Some(rooms()), Some(Bounds::polygon([[0.0; 2], [2000.0, 0.0], [2000.0; 2], [0.0, 2000.0]]).unwrap())]),
        route in route(), sizes in prop::collection::vec([100..440u32, 100..440u32], 3), snaps: bool,
    ) {
        parts.snap = (snaps && parts.camera.rotation == 0.0).then(PixelSnap::default);
        for (leg, size) in route.windows(2).zip(sizes) {
            for view in parts.play(&Stage::new(size), leg, 10) {
                prop_assert!(corners(&view).as_flattened().iter().all(|side| (-1e-3..=2000.001).contains(side)), "{:?}", corners(&view));
            }
        }
    }

    #[test]
    fn an_interrupted_blend_stays_inside_and_is_the_same_at_any_frame_rate(
        shots in [parts(vec![None]), parts(vec![Some(square())])], shake in any::<u64>(), route in route(), blend_time in 0.2..1.5,
    ) {
        let [slow, fast] = [10, 240].map(|fps: u32| {
            let (stage, mut shots, mut views) = (Stage::new([400, 300]), shots.clone(), Vec::new());
            let (mut camera, mut director, mut bounds) = (Camera::default(), Director::default(), square());
            let mut shake = Shake::default().with_seed(shake).with_recovery(0.0);
            shake.add_trauma(1.0);
            for frame in 0..=2 * fps {
                let (time, dt) = (f64::from(frame) / f64::from(fps), f64::from(frame.min(1)) / f64::from(fps));
                for (shot, leg) in shots.iter_mut().zip([0, 2]) {
                    shot.step(&stage, [0, 1].map(|axis| route[leg][axis] + (route[leg + 1][axis] - route[leg][axis]) * time / 2.0), true, dt);
                }
                // The other shot takes over every half second.
                let ranks = [0, 1].map(|key| Shot::new(9, i32::from(frame.saturating_sub(1) * 2 / fps % 2 == key)).with_blend_time(blend_time));
                director.direct(&mut camera, [0, 1].map(|key| (Key(key as u64), &ranks[key], &shots[key].camera)), &stage, dt);
                CameraRig::new(&mut camera).with(&mut bounds).with(&mut shake).step(None, &stage, dt);
                views.extend((frame % (fps / 10) == 0).then(|| stage.view(&camera)));
            }
            views
        });
        for (slow, fast) in slow.iter().zip(&fast) {
            prop_assert!(corners(slow).as_flattened().iter().all(|side| (-1e-3..=2000.001).contains(side)), "{:?}", corners(slow));
            prop_assert!((0..2).all(|axis| (slow.center()[axis] - fast.center()[axis]).abs() < 0.1), "{:?} {:?}", slow.center(), fast.center());
        }
    }

    #[test]
    fn a_wrapped_world_has_the_path_of_an_endless_one(mut parts in parts(vec![None]), route in route()) {
        // The others are placed in the world, and so recur in one that wraps.
        (parts.rail, parts.attractors) = (None, None);
        let mut wrapped = Stage::new([400, 300]);
        wrapped.wrap = WorldWrap::new([2100.0, 2100.0]);
        parts.scroll = None;
        if route.iter().any(|point| (point[0] - route[0][0]).abs() >= 400.0) {
            parts.one_way = None;
        }
        for (endless, round) in parts.clone().play(&Stage::new([400, 300]), &route, 10).iter().zip(parts.play(&wrapped, &route, 10)) {
            near_point(round.unwrapped_center(), endless.center());
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn in_a_concave_polygon_the_view_stays_inside_at_any_frame_rate(mut parts in parts(vec![Some(horseshoe())]), route in route(), snaps: bool) {
        let apart = disagreements(&parts, &route);
        prop_assert!(apart[0].max(apart[1]) < 0.1, "{apart:?}");
        parts.snap = snaps.then(PixelSnap::default);
        for view in parts.clone().play(&Stage::new([400, 300]), &route, 30) {
            prop_assert_eq!(outside_the_horseshoe(&view), None);
        }
    }

    #[test]
    fn a_clone_replays_exactly_and_a_step_allocates_nothing(mut parts in parts(vec![Some(rooms()), Some(horseshoe())]), route in route()) {
        let stage = Stage::new([400, 300]);
        parts.snap = Some(PixelSnap::default());
        parts.play(&stage, &route[..2], 10);
        let mut saved = parts.clone();
        prop_assert_eq!(parts.play(&stage, &route[1..], 10), saved.play(&stage, &route[1..], 10));
        prop_assert_eq!(allocation_counter::measure(|| _ = parts.step(&stage, route[0], true, 0.1)).count_total, 0);
    }
}

#[test]
#[ignore = "it is slow; with --nocapture it prints the figures of docs/camera.md"]
fn frame_rate_survey() {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let sets = [
        ("rectangle or none", vec![None, Some(square()), Some(square().with_cap_zoom(true))]),
        ("rooms", vec![Some(rooms())]),
        ("concave polygon", vec![Some(horseshoe())]),
    ];
    let mut failures = 0;
    for (name, bounds) in sets {
        let cases = (0..2000).map(|_| (parts(bounds.clone()), route()).new_tree(&mut runner).unwrap().current());
        let figures: Vec<[f64; 2]> = cases.map(|(parts, route)| disagreements(&parts, &route)).collect();
        for (rate, fps) in [70, 240].into_iter().enumerate() {
            let over = figures.iter().filter(|figure| figure[rate] > 0.1).count();
            let worst = figures.iter().map(|figure| figure[rate]).fold(0.0, f64::max);
            println!("{name}, 10 against {fps}: worst {worst:.6}, and {over} of 2000 over 0.1");
            failures += over;
        }
    }
    assert_eq!(failures, 0);
}
