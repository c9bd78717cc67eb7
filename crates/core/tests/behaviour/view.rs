use multiplane_core::*;
use proptest::prelude::*;

use crate::support::*;

#[test]
fn each_resize_policy_shows_what_it_promises() {
    let size = |scaling, screen| Stage::new(screen).view(&Camera::default().with_scaling(scaling)).size();
    assert_eq!(size(Scaling::PixelsPerUnit(20.0), [800, 600]), [40.0, 30.0]);
    assert_eq!(size(Scaling::FixedHeight(10.0), [1200, 600]), [20.0, 10.0]);
    assert_eq!(size(Scaling::FixedWidth(10.0), [1200, 600]), [10.0, 5.0]);
    assert_eq!(size(Scaling::Fit([16.0, 9.0]), [1600, 1600]), [16.0, 16.0]);
    assert_eq!(size(Scaling::Fit([16.0, 9.0]), [1800, 450]), [36.0, 9.0]);
}

#[test]
fn a_denser_display_shows_the_same_world() {
    let mut stage = Stage::new([1600, 1200]);
    stage.scale_factor = 2.0;
    assert_eq!(stage.view(&Camera::default()).size(), [800.0, 600.0]);
}

#[test]
fn turning_the_camera_turns_the_world_the_other_way() {
    let (mut stage, camera) = (Stage::new([200, 200]), Camera::default().with_rotation(90f64.to_radians()));
    near_point(stage.view(&camera).world_to_screen([0.0, 10.0]), [110.0, 100.0]);
    near_point(stage.view(&camera).world_to_screen([10.0, 0.0]), [100.0, 90.0]);
    stage.y_up = true;
    near_point(stage.view(&camera).world_to_screen([0.0, 10.0]), [110.0, 100.0]);
    near_point(stage.view(&camera).world_to_screen([10.0, 0.0]), [100.0, 110.0]);
}

#[test]
fn the_clip_matrix_puts_the_viewports_corners_at_one() {
    let camera = Camera::at([1e8, 50.0]).with_viewport(Rect::new([0.5, 0.0], [1.0; 2]));
    let [x, y, _, w] = Stage::new([800, 200]).view(&camera).clip_matrix([1e8, 0.0]);
    let clip = |point: [f32; 2]| [0, 1].map(|axis| f64::from(x[axis] * point[0] + y[axis] * point[1] + w[axis]));
    near_point(clip([-200.0, -50.0]), [-1.0, 1.0]);
    near_point(clip([200.0, 150.0]), [1.0, -1.0]);
}

#[test]
fn viewports_that_share_an_edge_leave_no_gap() {
    let third = |n: f64| Camera::default().with_viewport(Rect::new([n / 3.0, 0.0], [(n + 1.0) / 3.0, 1.0]));
    let viewports = [0.0, 1.0, 2.0].map(|n| Stage::new([100, 10]).view(&third(n)).viewport());
    assert_eq!(viewports.map(|viewport| (viewport.origin[0], viewport.size[0])), [(0, 33), (33, 34), (67, 33)]);
}

#[test]
fn isometric_cells_have_their_known_corners() {
    let grid = Isometric::new([64.0, 32.0]).with_origin([100.0, 0.0]);
    assert_eq!([grid.to_world([1.0, 0.0]), grid.to_world([0.0, 1.0])], [[132.0, 16.0], [68.0, 16.0]]);
    assert_eq!(
        [grid.cell_at([100.0, 31.0]), grid.cell_at([100.0, 33.0]), grid.cell_at([100.0, -1.0])],
        [[0, 0], [1, 1], [-1, -1]]
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn conversions_agree_in_both_directions(
        point in [-1e4..1e4f64, -1e4..1e4f64], center in [-1e4..1e4f64, -1e4..1e4f64], factor in -1.0..2.0f64,
        zoom in 0.1..9.0f64, rotation in -7.0..7.0f64, y_up: bool, on_screen: bool,
    ) {
        let mut stage = Stage::new([640, 480]);
        stage.y_up = y_up;
        let view = stage.view(&Camera::at(center).with_zoom(zoom).with_rotation(rotation));
        near_point(view.screen_to_world(view.world_to_screen(point)), point);
        near_point(view.matrix().apply(point), view.world_to_screen(point));
        near_point(view.matrix().inverse().apply(point), view.screen_to_world(point));

        let layer = Layer::new("").with_parallax([factor; 2]);
        let layer = view.layer(&if on_screen { layer.with_screen_anchor([0.0; 2]) } else { layer });
        near_point(layer.world_to_layer(layer.layer_to_world(point)), point);
        near_point(layer.screen_to_layer(layer.layer_to_screen(point)), point);
        near_point(layer.matrix().apply(point), view.world_to_screen(layer.layer_to_world(point)));

        let grid = Isometric::new([64.0, if y_up { -32.0 } else { 32.0 }]).with_origin(center);
        near_point(grid.to_world(grid.to_cells(point)), point);
    }
}
