//! Dragging, throwing, pinching and the wheel.

use multiplane_core::*;
use proptest::prelude::*;

use crate::support::*;

struct Table {
    camera: Camera,
    hands: Hands,
    bounds: Option<Bounds>,
}

impl Table {
    fn new(camera: Camera) -> Self {
        Self { camera, hands: Hands::default(), bounds: None }
    }

    fn step(&mut self, dt: f64) -> View {
        let stage = Stage::new([800, 600]);
        CameraRig::new(&mut self.camera).with(&mut self.hands).with(&mut self.bounds).step(None, &stage, dt);
        stage.view(&self.camera)
    }
}

fn pixel() -> impl Strategy<Value = [f64; 2]> {
    [0.0..800.0, 0.0..600.0]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_point_under_a_pointer_stays_under_it(from in pixel(), to in pixel(), turn in -3.0..3.0, factor in 0.3..3.0) {
        let mut table = Table::new(Camera::at([70.0, -20.0]).with_rotation(turn));
        let held = table.step(0.0).screen_to_world(from);
        table.hands.press(0, from);
        table.hands.drag(0, to);
        table.hands.zoom_by(factor, to);
        for _ in 0..20 {
            near_point(table.step(0.1).world_to_screen(held), to);
        }
        near(table.step(0.0).zoom(), factor, 1e-9);
    }

    #[test]
    fn no_gesture_shows_what_is_outside_the_bounds(moves in prop::collection::vec((0..2u64, pixel(), 0.2..2.0, any::<bool>()), 12)) {
        let mut table = Table::new(Camera::at([500.0; 2]));
        table.bounds = Some(Bounds::new([0.0; 2], [1000.0; 2]).with_cap_zoom(true));
        for (finger, pixel, factor, lifts) in moves {
            table.hands.press(finger, [400.0, 300.0]);
            table.hands.drag(finger, pixel);
            table.hands.zoom_by(factor, pixel);
            if lifts { table.hands.release(finger) }
            let Rect { min, max } = table.step(0.05).visible();
            prop_assert!([min, max].as_flattened().iter().all(|side| (-1e-6..1000.000001).contains(side)), "{min:?} {max:?}");
        }
    }
}

#[test]
fn a_pinch_keeps_both_points_under_their_fingers() {
    let mut table = Table::new(Camera::default());
    let fingers = [(0, [300.0, 300.0], [100.0, 200.0]), (1, [400.0, 300.0], [400.0, 200.0])];
    fingers.iter().for_each(|&(finger, from, _)| table.hands.press(finger, from));
    fingers.iter().for_each(|&(finger, _, to)| table.hands.drag(finger, to));
    let view = table.step(0.01);
    near_point(view.world_to_screen([-100.0, 0.0]), [100.0, 200.0]);
    near_point(view.world_to_screen([0.0, 0.0]), [400.0, 200.0]);
}

#[test]
fn a_throw_glides_as_far_at_any_frame_rate_and_a_rest_throws_nothing() {
    // At 600 pixels a second and a half-life of 0.2 s it glides 600 x 0.2 / ln 2.
    for (fps, rest, want) in [(10, 0, 173.12), (240, 0, 173.12), (60, 30, 0.0)] {
        let (mut table, dt) = (Table::new(Camera::default()), 1.0 / f64::from(fps));
        table.hands.press(0, [0.0; 2]);
        for frame in 1..=fps + rest {
            table.hands.drag(0, [600.0 * f64::from(frame.min(fps)) * dt, 0.0]);
            table.step(dt);
        }
        table.hands.release(0);
        near((0..5 * fps).map(|_| table.step(dt).center()[0]).last().unwrap(), -600.0 - want, 0.01);
    }
}
