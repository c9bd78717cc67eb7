use multiplane_core::{hecs::Entity, *};

use crate::rig::*;

fn orchard(zone: CameraZone) -> (Rig, Entity) {
    let mut rig = Rig::new([800, 600]);
    let drift = Drift::new([8.0, 8.0], zone).with_half_life(2f64.ln() / 8.0);
    let tree = rig.world.spawn((Transform::at([100.0, 0.0]), tagged(1, 10.0), drift));
    (rig, tree)
}

const ZONE: CameraZone = CameraZone::Fixed([40.0, 0.0]);

#[test]
fn a_prop_starts_at_its_goal_and_an_axis_with_no_zone_stays_put() {
    for (camera, goal) in [(0, 96), (80, 96), (90, 98), (100, 100), (105, 101), (120, 104), (500, 104)] {
        let (mut rig, tree) = orchard(ZONE);
        rig.look_at([camera.into(), 7.0]);
        assert_eq!(rig.seen(tree), [goal.into(), 0.0]);
        assert_eq!(rig.rects()[0][0], f64::from(goal - 5 - camera + 400));
        assert_eq!(rig.position(tree), [100.0, 0.0]);
    }
}

#[test]
fn it_closes_the_same_share_of_the_gap_at_every_frame_rate() {
    for frames in [1, 6, 12, 48] {
        let (mut rig, tree) = orchard(ZONE);
        rig.look_at([0.0; 2]);
        rig.look_at([500.0, 0.0]);
        (0..frames).for_each(|_| rig.step(0.2 / f64::from(frames)));
        near((rig.seen(tree)[0] - 96.0) / 8.0, 0.7981, 5e-5);
    }
}

#[test]
fn a_camera_passing_through_the_zone_gives_the_same_drift_at_every_frame_rate() {
    let [one, many] = [1, 500].map(|frames| {
        let (mut rig, tree) = orchard(ZONE);
        rig.look_at([0.0; 2]);
        for frame in 1..=frames {
            rig.camera().position[0] = 130.0 * f64::from(frame) / f64::from(frames);
            rig.step(0.5 / f64::from(frames));
        }
        rig.seen(tree)[0]
    });
    assert!(one > 97.0 && one < 103.0);
    near(one, many, 1e-9);
}

#[test]
fn each_camera_has_its_own_drift_and_a_cut_resets_it() {
    let (mut rig, tree) = orchard(ZONE);
    let other = rig.world.spawn((Camera::at([105.0, 0.0]),));
    rig.look_at([0.0; 2]);
    rig.look_at([500.0, 0.0]);
    assert_eq!(rig.stage.drift_offset(rig.camera, tree), Some([-4.0, 0.0]));
    assert_eq!(rig.stage.drift_offset(other, tree), Some([1.0, 0.0]));
    rig.camera().cut();
    rig.step(0.0);
    assert_eq!(rig.stage.drift_offset(rig.camera, tree), Some([4.0, 0.0]));
}

#[test]
fn a_zone_from_the_view_ends_just_as_the_prop_leaves_sight() {
    let (mut rig, tree) = orchard(CameraZone::InSight([10.0; 2]));
    rig.look_at([509.0, 0.0]);
    assert_eq!(rig.seen(tree)[0], 104.0);
    assert_eq!(rig.view().visible().min[0], 109.0);
    rig.camera().cut();
    rig.look_at([508.0, 0.0]);
    assert!(rig.seen(tree)[0] < 104.0);
    assert_eq!(rig.rects().len(), 1);
}

#[test]
fn each_copy_of_a_prop_drifts_toward_the_camera() {
    let (mut rig, _) = orchard(ZONE);
    rig.stage.layers[LayerId::ACTOR].repeat = Repeat::every([300.0, 0.0]);
    rig.look_at([105.0, 0.0]);
    let middles: Vec<_> = rig.rects().iter().map(|rect| rect[0] + 5.0 - 400.0 + 105.0).collect();
    assert_eq!(middles, [-196.0, 101.0, 396.0]);
}

#[test]
fn the_overlay_draws_the_move_zone_in_cyan_and_the_camera_zone_in_yellow() {
    let (mut rig, _) = orchard(ZONE);
    rig.look_at([0.0; 2]);
    let mut shapes = Vec::new();
    debug_shapes::<Transform>(&rig.world, &rig.stage, rig.camera, &mut shapes);
    let got: Vec<_> = shapes.iter().map(|shape| (shape.kind.color().to_string(), rect_of(shape))).collect();
    let want = [("#ffff00", Rect::new([80.0, 0.0], [120.0, 0.0])), ("#00ffff", Rect::new([96.0, -4.0], [104.0, 4.0]))];
    assert_eq!(got, want.map(|(color, rect)| (color.to_string(), rect)));
    rig.stage.debug_overlay = true;
    assert_eq!(rig.frame().quads().iter().filter(|quad| quad.color == [0, 255, 255, 255]).count(), 4);
}
