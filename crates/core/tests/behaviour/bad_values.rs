use multiplane_core::*;
use proptest::prelude::*;

use crate::rig::*;

#[test]
fn a_bad_frame_leaves_the_camera_as_it_was() {
    let (mut rig, hero) = Rig::following([800, 600], [50.0, 0.0], (Follow::eased(0.2).with_look_ahead([0.3; 2]),));
    rig.place(hero, [f64::NAN, 0.0]);
    (rig.camera().zoom, rig.camera().rotation, rig.camera().position[1]) = (-1.0, f64::INFINITY, f64::NAN);
    rig.step(0.1);
    rig.place(hero, [90.0, 0.0]);
    [-1.0, f64::NAN, f64::INFINITY].into_iter().for_each(|dt| rig.step(dt));
    let camera = rig.camera().clone();
    assert_eq!((camera.position, camera.zoom, camera.rotation, rig.stage.time), ([50.0, 0.0], 1.0, 0.0, 0.1));
    rig.step(0.2);
    near(rig.x(), 70.0, 1e-9);
}

#[test]
fn a_camera_whose_target_is_despawned_stays_put() {
    let (mut rig, hero) = Rig::following([800, 600], [50.0, 0.0], (Follow::eased(0.2),));
    rig.world.despawn(hero).unwrap();
    rig.step(1.0);
    assert_eq!(rig.x(), 50.0);
}

fn any_number() -> impl Strategy<Value = f64> {
    let awkward = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, f64::MIN, 5e-324, 0.0, -1.0, 1e30, 1e-30];
    prop_oneof![1 => prop::sample::select(awkward.to_vec()), 3 => 1.0..300.0f64]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_setting_panics_or_poisons_the_camera(numbers in prop::collection::vec(any_number(), 80)) {
        let mut numbers = numbers.into_iter();
        let mut one = || numbers.next().unwrap();
        macro_rules! two { () => { [one(), one()] }; }

        let follow = Follow::eased(one()).with_dead_zone(two!()).with_look_ahead(two!()).with_offset(two!());
        let (mut rig, hero) = Rig::following([64, 64], two!(), (follow, Bounds::new(two!(), two!())));
        let parallax = Parallax::new(two!()).with_origin(two!()).with_autoscroll(two!()).with_limits(Rect::new(two!(), two!()));
        let repeat = Repeat::every(two!()).with_mirror([true, false]).with_start(two!());
        let layer = rig.layer(Layer::new("odd").with_parallax(parallax).with_repeat(repeat));
        let sprite = Sprite::new(rig.image([2, 2])).with_size(two!()).with_layer(layer).with_z(one() as f32);
        let drift = Drift::new(two!(), CameraZone::Fixed(two!())).with_half_life(one());
        rig.world.insert(hero, (sprite, drift, Wraps)).unwrap();
        let grid = rig.world.spawn((Grid::new([3, 3], two!()).with_margin(one()), Target(hero)));
        rig.world.spawn((Transform::at(two!()).with_rotation(one()), sprite, Still, GridCell::new(grid, [0, 0])));
        (rig.stage.wrap, rig.stage.scale_factor, rig.stage.debug_overlay) = (WorldWrap::new(two!()), one(), true);

        for _ in 0..3 {
            rig.place(hero, two!());
            (rig.camera().zoom, rig.camera().rotation) = (one(), one());
            tick::<Transform>(&mut rig.world, &mut rig.stage);
            present::<Transform>(&mut rig.world, &mut rig.stage, one(), one());
            pick::<Transform>(&rig.world, &rig.stage, two!());
            prop_assert!(rig.frame().quads().iter().all(|quad| quad.rect.iter().all(|edge| !edge.is_nan())));
            prop_assert!(rig.camera().position.iter().all(|coordinate| coordinate.is_finite()));
        }

        rig.world.insert(rig.camera, (Follow::default(), Bounds::from(Rect::EVERYTHING))).unwrap();
        rig.stage.wrap = WorldWrap::NONE;
        rig.world.remove_one::<Wraps>(hero).unwrap();
        rig.place(hero, [5.0, 6.0]);
        rig.step(0.1);
        prop_assert_eq!(rig.camera().position, [5.0, 6.0]);
    }
}
