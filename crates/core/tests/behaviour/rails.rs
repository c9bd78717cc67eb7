//! Curved rails.

use std::f64::consts::TAU;

use multiplane_core::*;

use crate::support::*;

fn ride(rail: &mut Rail, camera: &mut Camera, target: Option<[f64; 2]>, dt: f64) -> View {
    let stage = Stage::new([400, 300]);
    CameraRig::new(camera).with(&mut Follow::eased(0.0)).with(rail).step(target, &stage, dt);
    stage.view(camera)
}

#[test]
fn a_ring_of_points_is_a_circle_that_is_ridden_at_an_even_speed() {
    let on_circle = |turn: f64| [turn.cos() * 1000.0, turn.sin() * 1000.0];
    let mut rail =
        Rail::curve((0..=24).map(|point| on_circle(f64::from(point % 24) / 24.0 * TAU))).unwrap().with_speed(500.0);
    let mut camera = Camera::default();
    for second in 1..=20 {
        let ([x, y], want) = (ride(&mut rail, &mut camera, None, 1.0).center(), on_circle(f64::from(second) * 0.5));
        assert!((x - want[0]).hypot(y - want[1]) < 1.0, "{x}, {y} after {second} s");
    }
}

#[test]
fn the_camera_keeps_to_its_own_side_of_a_hairpin() {
    let points =
        [[0.0, 0.0], [500.0, 0.0], [1000.0, 0.0], [1100.0, 100.0], [1000.0, 200.0], [500.0, 200.0], [0.0, 200.0]];
    let (mut rail, mut camera) = (Rail::curve(points).unwrap(), Camera::default());
    for y in [0.0, 90.0, 110.0, 90.0, 120.0] {
        near_point(ride(&mut rail, &mut camera, Some([250.0, y]), 5.0).center(), [250.0, 0.0]);
    }
    // For the far side it goes round the bend.
    let path: Vec<_> = (0..3000).map(|_| ride(&mut rail, &mut camera, Some([250.0, 200.0]), 0.002).center()).collect();
    assert!(path.windows(2).all(|pair| (pair[0][0] - pair[1][0]).hypot(pair[0][1] - pair[1][1]) < 15.0));
    near_point(path[2999], [250.0, 200.0]);
}

#[test]
fn zoom_and_turn_vary_along_it() {
    let end = RailPoint::from([1000.0, 0.0]).with_zoom(4.0).with_rotation(0.6);
    let (mut rail, mut camera) = (Rail::curve([[0.0; 2].into(), end]).unwrap(), Camera::default());
    for (x, want) in [(0.0, [1.0, 0.0]), (500.0, [2.0, 0.3]), (1200.0, [4.0, 0.6])] {
        let view = [9.0; 2].map(|dt| ride(&mut rail, &mut camera, Some([x, 0.0]), dt))[1];
        near_point([view.zoom(), view.rotation()], want);
    }
}

#[test]
fn a_curve_of_no_length_is_refused() {
    for points in [vec![], vec![[5.0; 2]], vec![[5.0; 2]; 3], vec![[0.0; 2], [f64::NAN; 2]]] {
        assert!(Rail::curve(points).is_err());
    }
}
