//! Zones, and the blends and events that they bring about.

use multiplane_core::{hecs::Entity, *};

use crate::rig::*;

fn strip(key: u64, from: f64, to: f64, change: impl FnOnce(&mut Zone)) -> Zone {
    let mut zone = Zone::rect(key, Rect::new([from, -1000.0], [to, 1000.0]));
    change(&mut zone);
    zone
}

/// The camera sticks to its hero, and heeds zones at once.
fn among(zones: impl IntoIterator<Item = Zone>) -> (Rig, Entity) {
    let (mut rig, hero) =
        Rig::following([400, 300], [0.0; 2], (Follow::eased(0.0), Zoning::default().with_half_life(0.0)));
    rig.world.spawn((Zones::new(zones),));
    (rig, hero)
}

fn walk(rig: &mut Rig, hero: Entity, to: [f64; 2]) -> Vec<CameraEvent> {
    rig.place(hero, to);
    let step = |dt| {
        rig.step(dt);
        rig.camera().events().collect::<Vec<_>>()
    };
    [1.0, 1.0].map(step).concat()
}

#[test]
fn a_higher_zone_replaces_only_what_it_sets() {
    let wide = strip(1, 100.0, 900.0, |zone| (zone.zoom, zone.offset) = (Some(2.0), Some([30.0, 0.0])));
    let high = strip(2, 500.0, 2000.0, |zone| (zone.zoom, zone.priority) = (Some(0.5), 1));
    let (mut rig, hero) = among([wide, high]);
    for (x, center, zoom) in [(300.0, 330.0, 2.0), (700.0, 730.0, 0.5), (1500.0, 1500.0, 0.5), (2500.0, 2500.0, 1.0)] {
        walk(&mut rig, hero, [x, 0.0]);
        near_point([rig.x(), rig.view().zoom()], [center, zoom]);
    }
    assert_eq!(rig.camera().zoom, 1.0);
}

#[test]
fn half_way_into_a_soft_edge_is_half_the_effect() {
    let mut round = Zone::circle(1, [1000.0, 0.0], 500.0);
    (round.zoom, round.offset, round.soft_edge) = (Some(4.0), Some([0.0, 60.0]), 200.0);
    let (mut rig, hero) = among([round]);
    walk(&mut rig, hero, [600.0, 0.0]);
    near_point([rig.view().center()[1], rig.view().zoom()], [30.0, 2.0]);
}

#[test]
fn pacing_on_a_border_enters_once() {
    let (mut rig, hero) = among([strip(7, 100.0, 500.0, |_| ())]);
    let events = [105.0, 95.0, 105.0, 85.0, 105.0].map(|x| walk(&mut rig, hero, [x, 0.0])).concat();
    assert_eq!(events, [CameraEvent::EnteredZone(Key(7))]);
    assert_eq!(walk(&mut rig, hero, [70.0, 0.0]), [CameraEvent::LeftZone(Key(7))]);
}

#[test]
fn a_lock_holds_the_middle_until_the_target_would_be_lost() {
    let (mut rig, hero) = among([strip(1, 100.0, 900.0, |zone| zone.lock = [false, true])]);
    walk(&mut rig, hero, [300.0, 100.0]);
    near_point(rig.view().center(), [300.0, 0.0]);
    walk(&mut rig, hero, [300.0, 400.0]);
    near(rig.view().world_to_screen([300.0, 400.0])[1], 285.0, 1e-3);
    walk(&mut rig, hero, [0.0, 100.0]);
    near_point(rig.view().center(), [0.0, 100.0]);
}

#[test]
fn each_room_becomes_the_bounds_in_turn() {
    let rooms = [(1, -100.0, 600.0), (2, 700.0, 1500.0)]
        .map(|(key, from, to)| strip(key, from, to, |zone| zone.is_room = true));
    let second = rooms[1].bounds();
    let (mut rig, hero) = among(rooms);
    rig.world.insert_one(rig.camera, Bounds::rooms([])).unwrap();
    for x in [550.0, 590.0] {
        walk(&mut rig, hero, [x, 0.0]);
        near(rig.x(), 400.0, 1e-3);
    }
    assert!(walk(&mut rig, hero, [750.0, 0.0]).contains(&CameraEvent::ChangedRoom(second)));
    near(rig.x(), 900.0, 1e-3);
}

fn room(key: u64, from: f64, to: f64, priority: i32) -> Zone {
    strip(key, from, to, |zone| (zone.is_room, zone.priority) = (true, priority))
}

#[test]
fn after_a_room_the_cameras_own_bounds_hold_again() {
    let [left, right] = [[-500.0, 1000.0], [1000.0, 3000.0]].map(|[from, to]| Rect::new([from, -1000.0], [to, 1000.0]));
    let corners = [[-500.0, -1000.0], [3000.0, -1000.0], [3000.0, 1000.0], [-500.0, 1000.0]];
    for own in [Bounds::rooms([left, right]), left.union(&right).into(), Bounds::polygon(corners).unwrap()] {
        let (mut rig, hero) = among([room(1, 300.0, 1000.0, 0)]);
        rig.world.insert_one(rig.camera, own).unwrap();
        for (x, want) in
            [(350.0, 500.0), (950.0, 800.0), (1500.0, 1500.0), (2950.0, 2800.0), (400.0, 500.0), (-450.0, -300.0)]
        {
            walk(&mut rig, hero, [x, 0.0]);
            near(rig.x(), want, 1e-3);
        }
    }
}

#[test]
fn a_room_within_another_or_a_higher_one_takes_over_and_an_equal_one_waits() {
    for (second, want) in
        [(room(2, 500.0, 1000.0, 0), 700.0), (room(2, 500.0, 9000.0, 1), 700.0), (room(2, 500.0, 2100.0, 0), 550.0)]
    {
        let (mut rig, hero) = among([room(1, -500.0, 2000.0, 0), second]);
        rig.world.insert_one(rig.camera, Bounds::rooms([])).unwrap();
        for (x, want) in [(0.0, 0.0), (550.0, want), (400.0, 400.0)] {
            walk(&mut rig, hero, [x, 0.0]);
            near(rig.x(), want, 1e-3);
        }
    }
}

#[test]
fn a_slide_into_a_room_is_the_same_at_any_frame_rate_even_from_a_round_place() {
    for (start, as_zones) in [(100.0, true), (100.0, false), (100.37, true), (100.37, false)] {
        let places = [32, 96, 13, 192, 768, 1].map(|steps| {
            let rooms = [room(1, -200.0, 400.0, 0), room(2, 400.0, 1000.0, 0)];
            let own = Bounds::rooms(rooms.iter().filter(|_| !as_zones).map(Zone::bounds));
            let (mut rig, hero) = Rig::following([400, 300], [start, 0.0], (Follow::default(), Zoning::default(), own));
            rig.world.spawn((Zones::new(rooms.into_iter().filter(|_| as_zones)),));
            (0..steps).for_each(|_| rig.run(hero, [100.0, 0.0], 3.2 / f64::from(steps)));
            rig.x()
        });
        assert!(places.iter().all(|x| (x - places[0]).abs() < 0.1), "{start} {as_zones}: {places:?}");
    }
}

#[test]
fn a_zone_covers_the_same_places_on_whichever_lap_it_is_given() {
    for left in [-500.0, 3500.0, 11_500.0] {
        // The zone with an open side is in the same tree, and must not hide the other.
        let (mut rig, hero) = among([
            strip(1, left, left + 1000.0, |zone| zone.zoom = Some(2.0)),
            strip(2, f64::NEG_INFINITY, 9.0, |_| ()),
        ]);
        rig.stage.wrap = WorldWrap::new([4000.0, 0.0]);
        for (x, zoom) in [(3400.0, 1.0), (3600.0, 2.0), (400.0, 2.0), (600.0, 1.0)] {
            walk(&mut rig, hero, [x, 0.0]);
            near(rig.view().zoom(), zoom, 1e-9);
        }
    }
}

#[test]
fn a_lock_and_a_room_hold_on_both_sides_of_the_seam() {
    let lock = strip(1, -150.0, 150.0, |zone| zone.lock = [true, false]);
    for (zone, places) in
        [(lock, [(3900.0, 0.0), (100.0, 0.0)]), (room(1, -500.0, 500.0, 0), [(3550.0, -300.0), (450.0, 300.0)])]
    {
        let (mut rig, hero) = among([zone]);
        rig.stage.wrap = WorldWrap::new([4000.0, 0.0]);
        rig.world.insert_one(rig.camera, Bounds::rooms([])).unwrap();
        for (x, want) in places {
            walk(&mut rig, hero, [x, 0.0]);
            near(rig.view().unwrapped_center()[0], want, 1e-3);
        }
    }
}

#[test]
fn a_target_that_runs_through_a_lock_or_a_room_stays_in_view_with_no_jump() {
    let lock = strip(1, 500.0, 2000.0, |zone| zone.lock = [true; 2]);
    let room = room(1, 500.0, 2000.0, 0);
    for (zone, bounds) in [(lock, None), (room.clone(), None), (room, Some(Bounds::rooms([])))] {
        for speed in [300.0, 410.0, 530.0, 650.0] {
            let (mut rig, hero) = Rig::following([400, 300], [0.0; 2], (Follow::eased(0.2), Zoning::default()));
            rig.world.spawn((Zones::new([zone.clone()]),));
            bounds.iter().for_each(|bounds| rig.world.insert_one(rig.camera, bounds.clone()).unwrap());
            while rig.position(hero)[0] < 5000.0 {
                let before = rig.x();
                rig.run(hero, [speed, 0.0], 1.0 / 60.0);
                let ahead = rig.position(hero)[0] - rig.x();
                assert!(ahead.abs() < 200.001 && (rig.x() - before).abs() < 40.0, "{ahead} from {before} at {speed}");
            }
            near(rig.position(hero)[0] - rig.x(), speed * 0.2 / std::f64::consts::LN_2, 0.01);
        }
    }
}

#[test]
fn a_camera_that_a_lock_has_given_way_to_sets_out_gently_for_a_new_target() {
    let (mut rig, hero) = among([strip(1, 100.0, 2100.0, |zone| zone.lock = [true, false])]);
    walk(&mut rig, hero, [2000.0, 0.0]);
    let other = rig.world.spawn((Transform::at([1100.0, 0.0]),));
    rig.world.insert_one(rig.camera, Target(other)).unwrap();
    rig.camera().retarget(2.0);
    // Half way through the journey the aim is at 1550, and the lock gives way at 0.9 of half of the view.
    rig.step(1.0);
    near(rig.x(), 1550.0 - 180.0, 1e-3);
}

#[test]
fn a_room_holds_a_camera_that_has_no_bounds() {
    let (mut rig, hero) = among([room(1, 300.0, 1000.0, 0)]);
    for (x, want) in [(350.0, 500.0), (950.0, 800.0), (1500.0, 1500.0)] {
        walk(&mut rig, hero, [x, 0.0]);
        near(rig.x(), want, 1e-3);
    }
}

#[test]
fn a_room_that_loads_around_the_target_is_cut_to() {
    let (mut rig, _) = Rig::following([400, 300], [350.0, 0.0], (Zoning::default(), Bounds::rooms([])));
    rig.world.spawn((Zones::new([room(1, 300.0, 1000.0, 0)]),));
    rig.step(1.0 / 60.0);
    near(rig.x(), 500.0, 1e-9);
}

#[test]
fn away_from_its_zones_a_camera_lags_as_far_as_its_half_life_gives() {
    let (mut rig, hero) =
        Rig::following([400, 300], [0.0; 2], (Follow::eased(CLASSIC), Zoning::default(), Bounds::rooms([])));
    rig.world.spawn((Zones::new([room(1, -900.0, -300.0, 0)]),));
    (0..100).for_each(|_| rig.run(hero, [1000.0, 0.0], 0.1));
    near(rig.position(hero)[0] - rig.x(), 1000.0 / 2.5, 1e-3);
}

#[test]
fn the_overlay_draws_a_zone_beyond_the_seam_where_it_is_seen() {
    let mut stage = Stage::new([400, 300]);
    stage.wrap = WorldWrap::new([4000.0, 0.0]);
    let mut shapes = Vec::new();
    Gizmos::new(&stage, &Camera::at([3950.0, 0.0]), &mut shapes).add(&Zones::new([strip(1, 20.0, 90.0, |_| ())]));
    assert_eq!(shapes.iter().map(rect_of).collect::<Vec<_>>(), [Rect::new([4020.0, -1000.0], [4090.0, 1000.0])]);
}

/// A director with shots that stand at x = 0, 1000 and 2000.
fn three_shots(rules: impl FnOnce([Key; 3]) -> Vec<BlendRule>) -> (Rig, [Entity; 3]) {
    let mut rig = Rig::new([400, 300]);
    let shots =
        [0, 1, 2].map(|at| rig.world.spawn((Camera::at([f64::from(at) * 1000.0, 0.0]), Shot::new(rig.camera, -at))));
    rig.world.insert_one(rig.camera, Director::default().with_blends(rules(shots.map(Key::from)))).unwrap();
    rig.step(0.0);
    (rig, shots)
}

fn raise(rig: &mut Rig, shot: Entity, priority: i32) {
    rig.world.get::<&mut Shot>(shot).unwrap().priority = priority;
}

#[test]
fn a_pair_of_shots_has_its_own_curve_and_time() {
    // CSS's `ease` is 0.8024 of the way after half of its time.
    let ease = Curve::Bezier([0.25, 0.1, 0.25, 1.0]);
    let (mut rig, shots) = three_shots(|[a, b, _]| {
        vec![BlendRule::new(None, None, 4.0, Curve::Linear), BlendRule::new(Some(a), Some(b), 2.0, ease)]
    });
    raise(&mut rig, shots[1], 1);
    rig.step(1.0);
    near(rig.x(), 802.4, 0.05);
    assert!(rig.camera().events().eq([CameraEvent::BlendBegan(shots[1].into())]));
    rig.step(1.0);
    assert!(rig.camera().events().eq([CameraEvent::BlendEnded(shots[1].into())]));
    raise(&mut rig, shots[2], 2);
    rig.step(1.0);
    near(rig.x(), 1250.0, 1e-6);
}

#[test]
fn interrupting_a_blend_keeps_the_place_and_the_speed() {
    let (mut rig, shots) = three_shots(|_| vec![BlendRule::new(None, None, 2.0, Curve::Linear)]);
    raise(&mut rig, shots[1], 1);
    rig.step(1.0);
    raise(&mut rig, shots[2], 2);
    rig.step(1e-4);
    near((rig.x() - 500.0) / 1e-4, 500.0, 0.1);
}

#[test]
fn a_zone_picks_a_shot_while_the_target_is_in_it() {
    let (mut rig, shots) = three_shots(|_| Vec::new());
    let hero = rig.world.spawn((Transform::default(),));
    raise(&mut rig, shots[2], 0);
    rig.world.insert(shots[0], (Target(hero), Follow::eased(0.0), Zoning::default())).unwrap();
    rig.world.spawn((Zones::new([strip(1, 100.0, 500.0, |zone| zone.shot = Some(shots[2].into()))]),));
    for (x, want) in [(0.0, 0.0), (300.0, 2000.0), (700.0, 700.0)] {
        walk(&mut rig, hero, [x, 0.0]);
        near(rig.x(), want, 1e-3);
    }
}

#[test]
fn a_vehicle_turns_with_its_target_and_comfort_scales_that_down() {
    let (mut rig, hero) = Rig::following([400, 300], [0.0; 2], (Follow::eased(0.1), Vehicle::new(500.0, 0.5)));
    rig.world.get::<&mut Transform>(hero).unwrap().rotation = 1.0;
    (0..200).for_each(|_| rig.run(hero, [500.0, 0.0], 0.1));
    near_point([rig.view().rotation(), rig.view().zoom()], [1.0, 0.5]);
    rig.stage.motion = 0.25;
    (0..200).for_each(|_| rig.run(hero, [0.0; 2], 0.1));
    near_point([rig.view().rotation(), rig.view().zoom()], [0.25, 1.0]);
}

#[test]
fn with_no_motion_nothing_shakes_and_a_backdrop_keeps_still() {
    let mut shake = Shake::default().with_recovery(0.0);
    shake.add_trauma(1.0);
    let (mut rig, _) = Rig::following([400, 300], [1000.0, 0.0], (Follow::eased(0.0), shake));
    let hills = rig.layer(Layer::new("hills").with_parallax([0.2, 1.0]).with_repeat([5000.0, 0.0]));
    for (motion, offset) in [(1.0, 800.0), (0.5, 900.0), (0.0, 1000.0)] {
        (rig.stage.motion, rig.stage.shake_strength) = (motion, if motion == 0.0 { 1.0 } else { 0.0 });
        rig.step(0.37);
        near_point([rig.x(), rig.layer_view(hills).offset()[0]], [1000.0, offset]);
    }
}
