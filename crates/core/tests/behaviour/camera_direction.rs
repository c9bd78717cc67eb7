use multiplane_core::{hecs::Entity, *};

use crate::rig::*;

fn studio(shots: &[(f64, f64)]) -> (Rig, Vec<Entity>) {
    let mut rig = Rig::new([400, 300]);
    rig.world.insert_one(rig.camera, Director::default()).unwrap();
    let shots = shots
        .iter()
        .map(|&(x, zoom)| rig.world.spawn((Camera::at([x, 0.0]).with_zoom(zoom), Shot::new(rig.camera, 0))))
        .collect();
    rig.step(0.0);
    (rig, shots)
}

fn promote(rig: &mut Rig, shot: Entity, priority: i32) {
    rig.world.get::<&mut Shot>(shot).unwrap().priority = priority;
}

#[test]
fn the_highest_priority_is_blended_to_in_log_zoom_or_cut_to() {
    let (mut rig, shots) = studio(&[(0.0, 1.0), (1000.0, 4.0)]);
    promote(&mut rig, shots[1], 1);
    rig.step(0.5);
    near_point([rig.x(), rig.camera().zoom], [500.0, 2.0]);
    rig.world.insert_one(shots[0], Shot::new(rig.camera, 2).with_blend_time(0.0)).unwrap();
    rig.step(0.0);
    near_point([rig.x(), rig.camera().zoom], [0.0, 1.0]);
    rig.world.despawn(shots[0]).unwrap();
    rig.step(0.5);
    near(rig.x(), 500.0, 1e-9);
}

#[test]
fn interrupting_a_blend_any_number_of_times_makes_no_jump() {
    let (mut rig, shots) = studio(&[(0.0, 1.0), (1000.0, 1.0), (-500.0, 1.0)]);
    for frame in 0..600 {
        promote(&mut rig, shots[frame / 17 % 3], frame as i32);
        let before = rig.x();
        rig.step(1.0 / 240.0);
        assert!((rig.x() - before).abs() < 10.0);
    }
}

#[test]
fn a_blend_never_passes_the_bounds_and_takes_the_short_way_round() {
    let (mut rig, shots) = studio(&[(200.0, 1.0), (950.0, 1.0)]);
    rig.world.insert_one(rig.camera, Bounds::new([0.0, -500.0], [1000.0, 500.0])).unwrap();
    promote(&mut rig, shots[1], 1);
    assert_eq!((0..90).map(|_| (rig.step(1.0 / 60.0), rig.x()).1).fold(0.0, f64::max), 800.0);
    rig.stage.wrap = WorldWrap::new([1000.0, 0.0]);
    promote(&mut rig, shots[0], 2);
    rig.step(0.5);
    near(rig.x(), 75.0, 1e-9);
}

#[test]
fn zooming_about_a_point_holds_it_still_and_halves_the_ratio() {
    let (mut rig, mut zoom) = (Rig::new([400, 300]), Zoom::new(0.5));
    zoom.about(16.0, [100.0, 50.0]);
    rig.world.insert_one(rig.camera, zoom).unwrap();
    for want in [4.0, 8.0] {
        rig.step(0.5);
        near(rig.camera().zoom, want, 1e-6);
        near_point(rig.view().world_to_screen([100.0, 50.0]), [300.0, 200.0]);
    }
}

fn swings(rig: &mut Rig, frames: u32) -> Vec<[f64; 2]> {
    (0..frames).map(|_| (rig.step(1.0 / 240.0), rig.view().center()).1).collect()
}

fn widest(swings: &[[f64; 2]], axis: usize) -> [f64; 2] {
    swings.iter().fold([0.0; 2], |[least, most], center| [center[axis].min(least), center[axis].max(most)])
}

fn shaken(seed: u64, change: impl FnOnce(&mut Rig, &mut Shake)) -> Vec<[f64; 2]> {
    let (mut rig, mut shake) = (Rig::new([400, 300]), Shake::default());
    (shake.trauma, shake.seed) = (1.0, seed);
    change(&mut rig, &mut shake);
    rig.world.insert_one(rig.camera, shake).unwrap();
    let swings = swings(&mut rig, 240);
    assert_eq!(rig.camera().position, [0.0; 2]);
    swings
}

#[test]
fn trauma_is_seeded_bounded_scaled_and_dies_away() {
    let plain = shaken(1, |_, _| {});
    assert!(plain == shaken(1, |_, _| {}) && plain != shaken(2, |_, _| {}) && plain[239] == [0.0; 2]);
    assert!(widest(&plain, 0).iter().all(|swing| (2.0..=15.0).contains(&swing.abs())), "{:?}", widest(&plain, 0));
    near(shaken(1, |rig, _| rig.stage.shake_strength = 0.25)[9][0], plain[9][0] / 4.0, 1e-9);
}

#[test]
fn shake_stops_at_a_wall_unless_it_is_free() {
    let beside_a_wall = |free: bool| {
        let swings = shaken(1, |rig, shake| {
            shake.free = free;
            rig.world.insert_one(rig.camera, Bounds::new([-200.0, -900.0], [900.0; 2])).unwrap();
        });
        widest(&swings, 0).map(|swing| swing.abs() > 1e-6)
    };
    assert_eq!([beside_a_wall(false), beside_a_wall(true)], [[false, true], [true, true]]);
}

#[test]
fn an_impulse_swings_its_way_and_fades_with_distance() {
    for (x, want) in [(0.0, 20.0), (500.0, 10.0), (1000.0, 0.0), (3500.0, 10.0)] {
        let (mut rig, mut shake) = (Rig::new([400, 300]), Shake::default());
        rig.stage.wrap = WorldWrap::new([4000.0, 0.0]);
        shake.add_impulse(Impulse::new([0.0, 20.0]).with_origin([x, 0.0]).with_range(1000.0));
        rig.world.insert_one(rig.camera, shake).unwrap();
        let swings = swings(&mut rig, 120);
        near(widest(&swings, 1)[1], want, 0.3);
        assert_eq!((widest(&swings, 0), swings[119]), ([0.0; 2], [0.0; 2]));
    }
}

#[test]
fn a_shot_is_bounded_for_its_directors_view_with_or_without_being_prepared() {
    for (prepared, hero, want) in [(true, 20.0, 160.0), (false, 20.0, 160.0), (false, 400.0, 400.0)] {
        let (stage, mut director) = (Stage::new([1280, 720]), Director::default());
        let (mut screen, mut shot) = (Camera::default().with_scaling(Scaling::FixedHeight(180.0)), Camera::default());
        if prepared {
            Director::prepare_shot(&screen, &mut shot);
        }
        let mut bounds = Bounds::new([0.0; 2], [4000.0, 1000.0]);
        CameraRig::new(&mut shot).with(&mut bounds).step(Some([hero, 500.0]), &stage, 0.0);
        director.direct(&mut screen, [(Key(1), &Shot::new(0, 0), &shot)], &stage, 0.0);
        near_point(stage.view(&screen).center(), [want, 500.0]);
    }
}

#[test]
fn shake_turns_pixel_art_only_when_asked_to() {
    let turns = |scaling: Scaling, snaps: bool, roll: Option<f64>| {
        let mut rig = Rig::new([1280, 720]);
        let hero = rig.world.spawn((Transform::default(),));
        rig.world.insert(rig.camera, presets::platformer(Camera::default().with_scaling(scaling), hero)).unwrap();
        if snaps {
            rig.world.insert_one(rig.camera, PixelSnap::default()).unwrap();
        }
        let shake = rig.world.query_one_mut::<&mut Shake>(rig.camera).unwrap();
        shake.trauma = 1.0;
        shake.roll = roll;
        rig.step(0.01);
        rig.view().rotation() != 0.0
    };
    let (smooth, pixels) = (Scaling::PixelsPerUnit(4.0), Scaling::Integer([320, 180]));
    assert!(!turns(pixels, false, None) && !turns(smooth, true, None));
    assert!(turns(smooth, false, None) && turns(pixels, true, Some(0.1)));
    assert!(turns(pixels, true, Some(Shake::USUAL_ROLL)));
}
