use multiplane_core::*;

use crate::rig::*;

/// Runs a hero at 300 a second with physics at 60 Hz, and returns how far the camera moves in each frame at 144 Hz.
fn camera_steps(wrap: f64) -> Vec<f64> {
    let (mut rig, hero) = Rig::following([200, 200], [0.0; 2], ());
    rig.stage.wrap = WorldWrap::new([wrap, 0.0]);
    rig.world.insert(hero, (Wraps, tagged(1, 10.0))).unwrap();
    let (mut ticks, mut positions) = (0, Vec::new());
    for frame in 0..600 {
        let due = f64::from(frame) * 60.0 / 144.0;
        while f64::from(ticks) <= due {
            rig.place(hero, [rig.position(hero)[0] + 5.0, 0.0]);
            tick::<Transform>(&mut rig.world, &mut rig.stage);
            ticks += 1;
        }
        let before = rig.position(hero);
        present::<Transform>(&mut rig.world, &mut rig.stage, 1.0 / 144.0, due.fract());
        assert_eq!(rig.position(hero), before);
        near(rig.rects()[0][0], 95.0, 1e-4);
        positions.push(rig.view().unwrapped_center()[0]);
    }
    positions[3..].windows(2).map(|pair| pair[1] - pair[0]).collect()
}

#[test]
fn physics_at_60_shows_evenly_at_144_even_across_a_seam() {
    for wrap in [0.0, 402.0] {
        camera_steps(wrap).into_iter().for_each(|step| near(step, 2.083, 5e-4));
    }
}

#[test]
fn rotation_goes_the_short_way_and_turning_round_does_not_shrink() {
    let (mut interpolator, start) = (Interpolator::default(), Transform::default());
    let end = start.with_rotation(-170f64.to_radians()).with_scale([-1.0, 3.0]);
    interpolator.record(&start.with_rotation(170f64.to_radians()), WorldWrap::NONE);
    interpolator.record(&end, WorldWrap::NONE);
    let middle = interpolator.pose(&end, 0.5);
    near(middle.rotation.to_degrees(), -180.0, 1e-9);
    assert_eq!(middle.scale, [-1.0, 2.0]);
}

#[test]
fn teleports_and_recycled_cells_are_never_seen_on_the_way() {
    let mut rig = Rig::new([100, 100]);
    let hero = rig.world.spawn((Transform::default(),));
    let grid = rig.world.spawn((Grid::new([1, 1], [50.0; 2]), Target(hero)));
    let cell = rig.world.spawn((Transform::default(), GridCell::new(grid, [0, 0])));
    tick::<Transform>(&mut rig.world, &mut rig.stage);
    rig.place(hero, [5000.0, 0.0]);
    rig.stage.teleported(hero);
    tick::<Transform>(&mut rig.world, &mut rig.stage);
    present::<Transform>(&mut rig.world, &mut rig.stage, 0.01, 0.5);
    assert_eq!([rig.seen(hero), rig.seen(cell)], [[5000.0, 0.0]; 2]);
}

#[test]
fn a_new_entity_does_not_inherit_the_motion_of_one_with_its_id() {
    let mut rig = Rig::new([100, 100]);
    let old = rig.world.spawn((Transform::default(),));
    tick::<Transform>(&mut rig.world, &mut rig.stage);
    rig.world.despawn(old).unwrap();
    let new = rig.world.spawn((Transform::at([70.0, 0.0]),));
    assert_eq!(old.id(), new.id());
    tick::<Transform>(&mut rig.world, &mut rig.stage);
    present::<Transform>(&mut rig.world, &mut rig.stage, 0.01, 0.5);
    assert_eq!(rig.seen(new), [70.0, 0.0]);
}

#[test]
fn a_cursor_that_moves_between_steps_is_shown_where_it_is() {
    let mut rig = Rig::new([800, 600]);
    let cursor = rig.world.spawn((Transform::default(), Uninterpolated));
    for x in [0.0, 100.0] {
        rig.place(cursor, [x, 0.0]);
        tick::<Transform>(&mut rig.world, &mut rig.stage);
    }
    present::<Transform>(&mut rig.world, &mut rig.stage, 0.01, 0.1);
    assert_eq!(rig.seen(cursor), [100.0, 0.0]);
}
