use multiplane_core::*;

use crate::rig::*;

fn ring(screen: [u32; 2]) -> Rig {
    let mut rig = Rig::new(screen);
    rig.stage.wrap = WorldWrap::new([1000.0, 0.0]);
    rig
}

#[test]
fn a_sprite_across_the_seam_is_seen_the_short_way() {
    let mut rig = ring([400, 100]);
    let sprite = rig.sprite([10.0, 0.0], tagged(1, 10.0));
    rig.look_at([990.0, 0.0]);
    assert_eq!(rig.seen(sprite), [1010.0, 0.0]);
    assert_eq!(rig.rects(), [[215.0, 45.0, 225.0, 55.0]]);
    near_point(rig.view().world_to_screen([10.0, 0.0]), [220.0, 50.0]);
    near_point(rig.view().screen_to_world([220.0, 50.0]), [10.0, 0.0]);
}

#[test]
fn a_sprite_on_the_seam_shows_on_both_sides() {
    let mut rig = ring([1000, 100]);
    rig.sprite([0.0; 2], tagged(1, 10.0));
    rig.look_at([500.0, 0.0]);
    assert_eq!(rig.rects(), [[-5.0, 45.0, 5.0, 55.0], [995.0, 45.0, 1005.0, 55.0]]);
}

#[test]
fn the_lag_does_not_change_across_the_seam_and_wraps_are_reported() {
    let whole_world = Bounds::new([0.0, -1e3], [1000.0, 1e3]);
    let (mut rig, hero) = Rig::following([100, 100], [500.0, 0.0], (Follow::eased(CLASSIC), whole_world));
    rig.stage.wrap = WorldWrap::new([1000.0, 0.0]);
    rig.world.insert_one(hero, Wraps).unwrap();
    let mut shifts = Vec::new();
    for frame in 0..1200 {
        rig.run(hero, [400.0, 0.0], 1.0 / 60.0);
        shifts.extend(rig.stage.reports().jumps.iter().map(|jump| (jump.entity, jump.shift)));
        assert!((0.0..1000.0).contains(&rig.position(hero)[0]) && (0.0..1000.0).contains(&rig.camera().position[0]));
        if frame > 500 {
            near(rig.seen(hero)[0] - rig.x(), 160.0, 1e-4);
        }
    }
    assert_eq!(shifts, [(hero, [-1000.0, 0.0]); 8]);
    near(rig.view().unwrapped_center()[0], 8500.0 - 160.0, 1e-4);
}

#[test]
fn a_repeating_layer_moves_smoothly_as_the_camera_crosses_the_seam() {
    let mut rig = ring([200, 100]);
    let layer = rig.layer(Layer::new("far").with_parallax([0.5; 2]).with_repeat([300.0, 0.0]));
    rig.sprite([200.0, 0.0], tagged(1, 10.0).with_layer(layer));
    rig.look_at([999.0, 0.0]);
    assert_eq!(rig.rects(), [[95.5, 45.0, 105.5, 55.0]]);
    rig.look_at([1.0, 0.0]);
    assert_eq!(rig.rects(), [[94.5, 45.0, 104.5, 55.0]]);
}

#[test]
fn other_content_recurs_at_its_factor_times_the_width() {
    let mut rig = ring([700, 100]);
    let layer = rig.layer(Layer::new("far").with_parallax([0.3; 2]));
    let bird = rig.world.spawn((Transform::at([1200.0, 0.0]), tagged(1, 10.0).with_layer(layer), Wraps));
    rig.look_at([0.0; 2]);
    assert_eq!(rig.rects().iter().map(|rect| rect[0]).collect::<Vec<_>>(), [45.0, 345.0, 645.0]);
    assert_eq!(rig.position(bird), [0.0; 2]);
}

#[test]
fn bounds_smaller_than_the_world_hold_across_the_seam() {
    let mut rig = ring([100, 100]);
    rig.world.insert_one(rig.camera, Bounds::new([900.0, -1e3], [1200.0, 1e3])).unwrap();
    rig.look_at([400.0, 0.0]);
    assert_eq!(rig.x(), 150.0);
}

#[test]
fn a_position_just_below_zero_wraps_to_inside_the_world() {
    assert_eq!(WorldWrap::new([1000.0, 50.0]).wrap([-1e-20, -10.0]), [0.0, 40.0]);
}
