use multiplane_core::*;
use proptest::prelude::*;

use crate::rig::*;

fn room(size: f64) -> Bounds {
    Bounds::new([0.0; 2], [size; 2])
}

fn free_camera(screen: [u32; 2], bounds: Bounds) -> Rig {
    let mut rig = Rig::new(screen);
    rig.world.insert_one(rig.camera, bounds).unwrap();
    rig
}

#[test]
fn camera_reaches_the_map_edge_and_never_passes_it() {
    let (mut rig, hero) = Rig::following([800, 600], [1000.0; 2], (Follow::eased(CLASSIC), room(2000.0)));
    for _ in 0..600 {
        rig.run(hero, [400.0, 0.0], 1.0 / 60.0);
        assert!(rig.x() <= 1600.0);
    }
    near(rig.x(), 1600.0, 1e-3);
}

#[test]
fn the_first_frame_is_inside_and_does_not_slide() {
    let (mut rig, _) = Rig::following([400, 300], [50.0, 500.0], (Follow::eased(CLASSIC), room(1000.0)));
    assert_eq!(rig.x(), 200.0);
    rig.step(0.5);
    assert_eq!(rig.x(), 200.0);
}

#[test]
fn an_oversize_view_is_centred() {
    let (rig, _) = Rig::following([1200, 300], [50.0, 300.0], (room(1000.0),));
    assert_eq!(rig.view().center(), [500.0, 300.0]);
}

#[test]
fn a_view_that_grows_is_pushed_in_within_the_frame() {
    let (mut rig, _) = Rig::following([200, 200], [900.0, 500.0], (Follow::eased(CLASSIC), room(1000.0)));
    assert_eq!(rig.x(), 900.0);
    rig.stage.screen_size = [600, 200];
    rig.step(1.0 / 60.0);
    assert_eq!(rig.x(), 700.0);
}

#[test]
fn a_turned_view_keeps_its_corners_inside() {
    let mut rig = free_camera([800, 600], room(2000.0));
    rig.camera().rotation = 45f64.to_radians();
    rig.look_at([0.0, 2000.0]);
    near(rig.x(), 494.97, 0.005);
    near(rig.view().center()[1], 2000.0 - 494.97, 0.005);
}

#[test]
fn a_pan_past_the_edge_reverses_at_once() {
    let mut rig = free_camera([400, 400], room(1000.0));
    rig.look_at([1300.0, 500.0]);
    rig.camera().position[0] -= 1.0;
    rig.step(0.01);
    assert_eq!(rig.x(), 799.0);
}

#[test]
fn an_infinite_side_is_open() {
    let mut rig = free_camera([400, 400], Bounds::new([0.0, f64::NEG_INFINITY], [f64::INFINITY, 300.0]));
    rig.look_at([1e9, 1e9]);
    assert_eq!(rig.view().center(), [1e9, 100.0]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_outside_ever_shows(
        steps in prop::collection::vec((-3e3..3e3f64, -3e3..3e3f64, 0.5..4.0f64, -7.0..7.0f64, 1..900u32, 0.0..0.3f64), 20),
    ) {
        let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (Follow::eased(0.2), room(3000.0)));
        for (x, y, zoom, rotation, width, dt) in steps {
            (rig.camera().zoom, rig.camera().rotation, rig.stage.screen_size) = (zoom, rotation, [width, 600]);
            rig.place(hero, [x, y]);
            rig.step(dt);
            for corner in [[0.0, 0.0], [width.into(), 0.0], [0.0, 600.0], [width.into(), 600.0]] {
                prop_assert!(Rect::new([-1e-6; 2], [3000.000001; 2]).contains(rig.view().screen_to_world(corner)));
            }
        }
    }
}

#[test]
fn any_two_opposite_corners_give_the_same_bounds() {
    assert_eq!(Bounds::new([2000.0, 0.0], [0.0, 900.0]).rect(), Rect::new([0.0; 2], [2000.0, 900.0]));
}
