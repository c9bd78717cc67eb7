//! A camera with bounds keeps its target in view and its view inside, checked with geometry of the tests' own.

use multiplane_core::*;
use proptest::prelude::*;

use crate::rig::*;

type Point = [f64; 2];

fn lerp(from: Point, to: Point, part: f64) -> Point {
    [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * part)
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..polygon.len()).map(|index| (polygon[index], polygon[(index + 1) % polygon.len()]))
}

fn contains(polygon: &[Point], [x, y]: Point) -> bool {
    let crosses = |(a, b): &(Point, Point)| (a[1] > y) != (b[1] > y) && x < lerp(*a, *b, (y - a[1]) / (b[1] - a[1]))[0];
    edges(polygon).filter(crosses).count() % 2 == 1
}

/// Whether the view, moved by `shift` and less a border of `border` pixels, is all inside.
fn is_inside(polygon: &[Point], view: &View, shift: Point, border: f64) -> bool {
    let (matrix, [width, height]) = (view.matrix(), view.viewport().size.map(f64::from));
    let on_screen = |point: Point| matrix.apply([point[0] - shift[0], point[1] - shift[1]]);
    let screen =
        [[border, border], [width - border, border], [width - border, height - border], [border, height - border]];
    let side = |a: Point, b: Point, p: Point| (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]) > 0.0;
    let polygon: Vec<Point> = polygon.iter().map(|&corner| on_screen(corner)).collect();
    let crosses = |(a, b): (Point, Point)| {
        edges(&screen).any(|(c, d)| side(a, b, c) != side(a, b, d) && side(c, d, a) != side(c, d, b))
    };
    contains(&polygon, screen[0]) && !edges(&polygon).any(crosses)
}

fn shows(view: &View, point: Point) -> bool {
    let size = view.viewport().size.map(f64::from);
    Rect::new([-0.01; 2], size.map(|side| side + 0.01)).contains(view.world_to_screen(point))
}

/// Tries the target at 9 x 9 places on the screen.
fn some_view_shows(polygon: &[Point], view: &View, target: Point) -> bool {
    let size = view.viewport().size.map(f64::from);
    (0..81).any(|index| {
        let seen = view.screen_to_world([size[0] * f64::from(index % 9) / 8.0, size[1] * f64::from(index / 9) / 8.0]);
        is_inside(polygon, view, [target[0] - seen[0], target[1] - seen[1]], -0.01)
    })
}

/// The view and the target at 60 frames a second, with a second's rest at the end.
fn walk(rig: &mut Rig, hero: hecs::Entity, route: &[Point], speed: f64) -> Vec<(View, Point)> {
    let legs = route.windows(2).flat_map(|leg| {
        let frames = (distance(leg[0], leg[1]) / speed * 60.0).ceil() as u32;
        (1..=frames).map(move |frame| lerp(leg[0], leg[1], f64::from(frame) / f64::from(frames)))
    });
    let step = |target: Point| {
        rig.place(hero, target);
        rig.step(1.0 / 60.0);
        (rig.view(), target)
    };
    legs.chain([route[route.len() - 1]; 60]).map(step).collect()
}

fn longest_step(frames: &[(View, Point)]) -> f64 {
    frames.windows(2).map(|pair| distance(pair[0].0.center(), pair[1].0.center())).fold(0.0, f64::max)
}

/// An L, a U and a T with corridors `wide` wide, each with a route that keeps `gap` from the inner walls.
fn corridors(wide: f64, wall: f64, gap: f64) -> [(Vec<Point>, Vec<Point>); 3] {
    let (long, right) = (3.0 * wide, wide + wall);
    [
        (
            vec![[0.0, 0.0], [long, 0.0], [long, long], [long - wide, long], [long - wide, wide], [0.0, wide]],
            vec![[gap, wide - gap], [long - wide + gap, wide - gap], [long - wide + gap, long - gap]],
        ),
        (
            vec![
                [0.0, 0.0],
                [wide, 0.0],
                [wide, wide],
                [right, wide],
                [right, 0.0],
                [right + wide, 0.0],
                [right + wide, 2.0 * wide],
                [0.0, 2.0 * wide],
            ],
            vec![[wide - gap, gap], [wide - gap, wide + gap], [right + gap, wide + gap], [right + gap, gap]],
        ),
        (
            vec![
                [0.0, 0.0],
                [long, 0.0],
                [long, wide],
                [2.0 * wide, wide],
                [2.0 * wide, long],
                [wide, long],
                [wide, wide],
                [0.0, wide],
            ],
            vec![
                [gap, wide - gap],
                [2.0 * wide - gap, wide - gap],
                [2.0 * wide - gap, 2.0 * wide],
                [wide + gap, 2.0 * wide],
                [wide + gap, wide - gap],
                [gap, wide - gap],
            ],
        ),
    ]
}

/// A camera in one of five styles, already on its hero.
fn following(style: usize, screen: [u32; 2], start: Point, bounds: Bounds, rotation: f64) -> (Rig, hecs::Entity) {
    let mut rig = Rig::new(screen);
    let (hero, camera) = (rig.world.spawn((Transform::at(start),)), Camera::default().with_rotation(rotation));
    match style {
        0 => rig.world.insert(rig.camera, presets::platformer(camera, hero)),
        1 => rig.world.insert(rig.camera, presets::top_down(camera, hero)),
        _ => rig.world.insert(rig.camera, (camera, Target(hero), Follow::eased([0.0, 0.28, 2.0][style - 2]))),
    }
    .unwrap();
    rig.world.insert_one(rig.camera, bounds).unwrap();
    rig.step(0.0);
    (rig, hero)
}

#[test]
fn a_target_that_hugs_the_walls_of_an_l_a_u_or_a_t_stays_in_view_with_no_jump() {
    for (wall, style) in [1400.0, 20.0].into_iter().flat_map(|wall| (0..5).map(move |style| (wall, style))) {
        for (polygon, route) in corridors(1400.0, wall, 16.0) {
            let (mut rig, hero) =
                following(style, [1280, 720], route[0], Bounds::polygon(polygon.clone()).unwrap(), 0.0);
            let frames = walk(&mut rig, hero, &route, 400.0);
            for (view, target) in &frames {
                assert!(shows(view, *target), "style {style} lost {target:?} in {polygon:?}");
                assert!(is_inside(&polygon, view, [0.0; 2], 0.01), "style {style} showed {:?}", view.visible());
            }
            // Round a thin wall the view has 1300 to go while the target goes 52, in 8 frames.
            let limit = if wall == 20.0 { 260.0 } else { 80.0 };
            assert!(longest_step(&frames) < limit, "style {style} stepped {} in {polygon:?}", longest_step(&frames));
        }
    }
}

#[test]
fn a_target_in_the_middle_of_a_corridor_is_not_affected_by_corners() {
    let [(polygon, route), ..] = corridors(1400.0, 0.0, 700.0);
    let (mut rig, hero) = following(2, [1280, 720], route[0], Bounds::polygon(polygon).unwrap(), 0.0);
    walk(&mut rig, hero, &route, 400.0).into_iter().for_each(|(view, target)| near_point(view.center(), target));
}

#[test]
fn the_view_goes_all_the_way_round_a_deep_wall_when_its_target_changes_arm() {
    let polygon =
        [[0., 0.], [500., 0.], [500., 8000.], [600., 8000.], [600., 0.], [1100., 0.], [1100., 8500.], [0., 8500.]];
    for style in [2, 3] {
        let (mut rig, hero) = following(style, [320, 180], [250.0, 200.0], Bounds::polygon(polygon).unwrap(), 0.0);
        let frames: Vec<_> = (0..6).flat_map(|_| walk(&mut rig, hero, &[[850.0, 200.0]], 1.0)).collect();
        assert!(frames.iter().all(|(view, _)| is_inside(&polygon, view, [0.0; 2], 0.01)));
        assert!(frames.iter().any(|(view, _)| view.center()[1] > 7000.0));
        near(distance(rig.view().center(), [850.0, 200.0]), 0.0, 0.1);
    }
}

#[test]
fn a_teleport_to_a_room_that_no_view_can_reach_is_a_cut() {
    let polygon = crate::camera_shapes::DUMBBELL;
    let (mut rig, hero) = following(2, [400, 300], [500.0; 2], Bounds::polygon(polygon).unwrap(), 0.0);
    rig.place(hero, [2500.0, 500.0]);
    rig.step(0.0);
    near_point(rig.view().center(), [2500.0, 500.0]);
}

#[test]
fn a_teleport_or_a_pan_by_the_host_still_eases() {
    let level = Bounds::polygon([[0.0; 2], [9000.0, 0.0], [9000.0; 2], [0.0, 9000.0]]).unwrap();
    let (mut rig, hero) = Rig::following([400, 300], [1000.0; 2], (Follow::eased(0.5), level));
    rig.place(hero, [3000.0, 1000.0]);
    [0.0, 0.5].into_iter().for_each(|dt| rig.step(dt));
    near(rig.x(), 2000.0, 1e-6);
    rig.step(20.0);
    rig.camera().position[0] = 7000.0;
    rig.step(0.5);
    near(rig.x(), 5000.0, 1e-6);
}

#[test]
fn a_view_that_grows_during_a_slide_stays_inside() {
    let changes: [fn(&mut Rig); 3] =
        [|rig| rig.stage.screen_size = [1920, 1080], |rig| rig.camera().zoom = 0.6, |rig| rig.camera().rotation = 0.2];
    for (change, turns_back) in changes.into_iter().flat_map(|change| [(change, false), (change, true)]) {
        let rooms = Bounds::rooms([0.0, 3000.0].map(|left| Rect::new([left, 0.0], [left + 3000.0, 2000.0])));
        let (mut rig, hero) = Rig::following([1280, 720], [2998.0, 1950.0], (Follow::eased(0.2), rooms));
        for frame in 0..60 {
            if frame == 3 {
                change(&mut rig);
            }
            rig.run(hero, [if turns_back && frame > 0 { -200.0 } else { 200.0 }, 0.0], 1.0 / 60.0);
            near(rig.view().visible().max[1], 2000.0, 1e-6);
        }
    }
}

#[test]
fn a_slide_to_an_infinite_side_is_gradual() {
    let (mut rig, hero) = Rig::following([400, 300], [2000.0, 150.0], (Bounds::new([0.0; 2], [400.0, 300.0]),));
    rig.world.get::<&mut Bounds>(rig.camera).unwrap().slide_to(Rect::new([0.0; 2], [f64::INFINITY, 300.0]));
    let frames = walk(&mut rig, hero, &[[2000.0, 150.0]], 1.0);
    // An even slide over 1800 in 36 frames would take 50 a frame.
    assert!(frames[0].0.center()[0] < 210.0 && longest_step(&frames) < 100.0, "{}", longest_step(&frames));
    near(rig.x(), 2000.0, 1e-6);
}

#[test]
fn a_narrow_place_stays_centred_however_rough_or_slanted() {
    let rough = |x: f64| (x * 12.9898).sin() * 6.0;
    for slope in [0.0, 0.5] {
        let top = (0..=100).map(|step| f64::from(step) * 40.0).map(|x| [x, x * slope - 100.0 + rough(x)]);
        let mut polygon: Vec<Point> = top.clone().chain(top.rev().map(|[x, y]| [x, y + 200.0])).collect();
        // A shaft at the far end makes the whole polygon higher than the view.
        polygon.extend([[-50.0, 2000.0], [-90.0, 2000.0], [-90.0, -100.0]]);
        let route = [1000.0, 3000.0].map(|x| [x, x * slope + 40.0]);
        let (mut rig, hero) = following(2, [640, 360], route[0], Bounds::polygon(polygon).unwrap(), 0.0);
        let frames = walk(&mut rig, hero, &route, 300.0);
        for (view, target) in &frames {
            let [x, y] = view.center();
            assert!((y - x * slope).abs() < 15.0 && shows(view, *target), "{x}, {y} at {target:?}");
        }
        assert!(longest_step(&frames) < 15.0, "{}", longest_step(&frames));
    }
}

/// A star-shaped room, and a route in it that keeps close to its corners.
fn cave() -> impl Strategy<Value = (Vec<Point>, Vec<Point>)> {
    (prop::collection::vec(500.0..1500.0, 5..14), 0.9..0.999).prop_map(|(radii, part): (Vec<f64>, f64)| {
        let angle = |index: usize| std::f64::consts::TAU * index as f64 / radii.len() as f64;
        let corner = |(index, radius): (usize, &f64)| [angle(index).cos() * radius, angle(index).sin() * radius];
        let polygon: Vec<Point> = radii.iter().enumerate().map(corner).collect();
        let route = polygon[..5].iter().map(|&corner| lerp([0.0; 2], corner, part)).collect();
        (polygon, route)
    })
}

fn level() -> impl Strategy<Value = (Vec<Point>, Vec<Point>)> {
    let corridor = (520.0..900.0, 1.0..500.0, 0.5..200.0, 0..3usize);
    prop_oneof![cave(), corridor.prop_map(|(wide, wall, gap, shape)| corridors(wide, wall, gap)[shape].clone())]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, ..seeded() })]

    #[test]
    fn in_a_polygon_the_target_is_in_view_wherever_some_view_shows_it(
        (polygon, route) in level(), style in 0..5usize, speed in 300.0..1500.0, rotation in prop::option::weighted(0.3, -3.0..3.0),
    ) {
        let (mut rig, hero) = following(style, [400, 300], route[0], Bounds::polygon(polygon.clone()).unwrap(), rotation.unwrap_or(0.0));
        for (view, target) in walk(&mut rig, hero, &route, speed) {
            // The view fits everywhere in the corridors, but not in a cave's spikes.
            prop_assert!(polygon[0] != [0.0; 2] || is_inside(&polygon, &view, [0.0; 2], 0.01), "{:?}", view.center());
            prop_assert!(shows(&view, target) || !some_view_shows(&polygon, &view, target), "{target:?} from {:?}", view.center());
        }
    }

    #[test]
    fn in_a_rectangle_a_hard_zone_keeps_the_target_in_view_wherever_some_view_shows_it(
        route in prop::collection::vec([0.0..2000.0, 0.0..2000.0], 4), style in 0..3usize, speed in 300.0..1500.0, rotation in prop::option::weighted(0.5, -3.0..3.0),
    ) {
        let square = [[0.0, 0.0], [2000.0, 0.0], [2000.0, 2000.0], [0.0, 2000.0]];
        let (mut rig, hero) = following(style, [400, 300], route[0], Bounds::new([0.0; 2], [2000.0; 2]), rotation.unwrap_or(0.0));
        for (view, target) in walk(&mut rig, hero, &route, speed) {
            prop_assert!(is_inside(&square, &view, [0.0; 2], 0.01));
            prop_assert!(shows(&view, target) || !some_view_shows(&square, &view, target), "{target:?} from {:?}", view.center());
        }
    }
}

#[test]
fn a_target_cannot_outrun_the_slide_between_rooms() {
    let rooms = [0.0, 1280.0, 2560.0].map(|left| Rect::new([left, 0.0], [left + 1280.0, 720.0]));
    let level = [[0.0, 0.0], [3840.0, 0.0], [3840.0, 720.0], [0.0, 720.0]];
    let route = [[640.0, 360.0], [3200.0, 360.0], [640.0, 360.0]];
    for (speed, slide_time) in [(400.0, 0.6), (850.0, 0.6), (850.0, 1.5), (850.0, 5.0)] {
        for style in 0..3 {
            let bounds = Bounds::rooms(rooms).with_slide_time(slide_time);
            let (mut rig, hero) = following(style, [1280, 720], route[0], bounds, 0.0);
            let frames = walk(&mut rig, hero, &route, speed);
            for (view, target) in &frames {
                // The room changes where a substep ends, so the target may be one substep's travel ahead.
                let ahead = (target[0] - view.center()[0]).abs() - 640.0;
                assert!(ahead <= speed / 480.0 + 1e-6, "{ahead} off screen at {speed}, {slide_time}, {style}");
                assert!(is_inside(&level, view, [0.0; 2], 0.01));
            }
            assert!(longest_step(&frames) < 80.0, "{}", longest_step(&frames));
        }
    }
}

#[test]
fn a_directors_polygon_keeps_the_live_shots_target_in_view() {
    for (polygon, route) in corridors(1400.0, 20.0, 16.0) {
        let mut rig = Rig::new([1280, 720]);
        let hero = rig.world.spawn((Transform::at(route[0]),));
        rig.world.insert(rig.camera, (Director::default(), Bounds::polygon(polygon.clone()).unwrap())).unwrap();
        rig.world.spawn((Camera::default(), Shot::new(rig.camera, 0), Target(hero), Follow::eased(0.3)));
        rig.step(0.0);
        for (view, target) in walk(&mut rig, hero, &route, 400.0) {
            assert!(is_inside(&polygon, &view, [0.0; 2], 0.01), "{:?}", view.center());
            assert!(shows(&view, target), "{target:?} from {:?}", view.center());
        }
    }
}

#[test]
fn a_rough_polygon_that_is_too_small_is_centred() {
    // The second is wider and higher than the view, which still fits nowhere in it.
    for (points, radius, within) in [(32, 300.0, 10.0), (1024, 300.0, 10.0), (320, 700.0, 30.0)] {
        let corner = |index: u32| {
            let angle = std::f64::consts::TAU * f64::from(index) / f64::from(points);
            [angle.cos(), angle.sin()].map(|side| side * (radius + (f64::from(index) * 12.9898).sin() * 10.0))
        };
        let bounds = Bounds::polygon((0..points).map(corner)).unwrap();
        let (mut rig, hero) = following(3, [1280, 720], [0.0; 2], bounds, 0.0);
        for (view, _) in walk(&mut rig, hero, &[[0.0; 2], [200.0, 0.0], [-200.0, 0.0]], 200.0) {
            assert!(view.center()[1].abs() < within && view.center()[0].abs() < within + 60.0, "{:?}", view.center());
        }
    }
}
