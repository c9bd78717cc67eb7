//! Cameras whose targets, behaviours and windows change while they run.

use multiplane_core::{hecs::Entity, *};

use crate::rig::*;

const SCREEN: [u32; 2] = [800, 600];

/// The camera's x on each of so many frames, counting laps.
fn path(rig: &mut Rig, hero: Entity, velocity: [f64; 2], frames: u32) -> Vec<f64> {
    (0..frames).map(|_| (rig.run(hero, velocity, 1.0 / 60.0), rig.view().unwrapped_center()[0]).1).collect()
}

fn in_rooms(wrap: f64, rooms: &[[f64; 4]], hero: [f64; 2]) -> (Rig, Entity) {
    let rooms = rooms.iter().map(|&[left, top, right, bottom]| Rect::new([left, top], [right, bottom]));
    let (mut rig, hero) = Rig::following(SCREEN, hero, (Follow::eased(0.1), Bounds::rooms(rooms)));
    rig.stage.wrap = WorldWrap::new([wrap, 0.0]);
    (rig, hero)
}

#[test]
fn after_a_cutscene_it_travels_back_from_where_it_stands() {
    let (mut rig, hero) = Rig::following(SCREEN, [0.0; 2], ());
    rig.world.remove_one::<Target>(rig.camera).unwrap();
    rig.look_at([2000.0, 0.0]);
    rig.world.insert_one(rig.camera, Target(hero)).unwrap();
    rig.camera().retarget(3.0);
    rig.step(1.5);
    near(rig.x(), 1000.0, 1e-6);
}

#[test]
fn it_comes_to_rest_when_its_target_dies() {
    let (mut rig, hero) = Rig::following(SCREEN, [0.0; 2], (Follow::sprung(0.3).with_look_ahead([0.5; 2]),));
    let stop = *path(&mut rig, hero, [900.0, 0.0], 120).last().unwrap();
    rig.world.despawn(hero).unwrap();
    rig.step(5.0);
    let next = rig.world.spawn((Transform::at([stop, 0.0]),));
    rig.world.insert_one(rig.camera, Target(next)).unwrap();
    path(&mut rig, next, [0.0; 2], 60).into_iter().for_each(|x| near(x, stop, 1e-6));
}

#[test]
fn a_group_comes_and_goes_without_a_jump() {
    let (mut rig, hero) = Rig::following(SCREEN, [0.0; 2], (Follow::sprung(0.2).with_look_ahead([0.5; 2]),));
    let boss = rig.world.spawn((Transform::at([1600.0, 0.0]),));
    let group = Group::new([0.1, 1.0]).with_margin(0.0).with_member(hero, 1.0, 0.0).with_member(boss, 1.0, 0.0);
    rig.world.insert_one(rig.camera, group.with_zoom_half_life(1.0)).unwrap();
    rig.step(0.0);
    assert_eq!((rig.x(), rig.view().zoom()), (0.0, 1.0));
    // Halfway to a zoom of a half, in ratio.
    rig.step(1.0);
    near(rig.view().zoom(), 0.5f64.sqrt(), 1e-6);
    rig.step(7.0);
    near(rig.x(), 800.0, 1e-3);

    rig.world.remove_one::<Group>(rig.camera).unwrap();
    let back = path(&mut rig, hero, [0.0; 2], 300);
    assert!(back[0] > 790.0 && back.is_sorted_by(|a, b| a >= b) && back[299].abs() < 1e-3, "{back:?}");
}

#[test]
fn an_empty_group_stays_put_and_travels_to_its_first_member() {
    let mut rig = Rig::new(SCREEN);
    let hero = rig.world.spawn((Transform::at([1000.0, 0.0]),));
    rig.world.insert_one(rig.camera, Group::new([1.0; 2]).with_fade_time(2.0)).unwrap();
    rig.step(1.0);
    rig.world.get::<&mut Group>(rig.camera).unwrap().join(hero, 1.0, 0.0);
    for x in [500.0, 1000.0] {
        rig.step(1.0);
        near(rig.x(), x, 1e-6);
    }
    rig.world.get::<&mut Group>(rig.camera).unwrap().leave(hero);
    rig.run(hero, [300.0, 0.0], 5.0);
    near(rig.x(), 1000.0, 1e-6);
}

#[test]
fn a_new_target_does_not_inherit_a_jump() {
    let (mut rig, hero) = Rig::following(SCREEN, [0.0; 2], (Landing::default(),));
    rig.world.insert_one(hero, Grounded(false)).unwrap();
    rig.step(0.1);
    let bird = rig.world.spawn((Transform::default(),));
    rig.world.insert_one(rig.camera, Target(bird)).unwrap();
    path(&mut rig, bird, [0.0, -200.0], 60);
    near(rig.view().center()[1], -200.0, 1e-6);
}

#[test]
fn a_one_way_camera_keeps_its_framing_through_a_resize() {
    let (mut rig, _) = Rig::following(
        SCREEN,
        [0.0; 2],
        (Follow::eased(0.1).with_screen_offset([-0.25, 0.0]), OneWay::new([1.0, 0.0])),
    );
    for width in [1920, 0, 800] {
        rig.stage.screen_size[0] = width;
        rig.step(2.0);
    }
    near(rig.view().world_to_screen([0.0; 2])[0], 200.0, 1e-6);
}

#[test]
fn unequal_rooms_hand_over_as_they_would_in_a_world_that_did_not_wrap() {
    let rooms = [[0.0, 0.0, 2200.0, 600.0], [2200.0, 0.0, 3000.0, 600.0]];
    let unrolled = [[-800.0, 0.0, 0.0, 600.0], rooms[0], rooms[1], [3000.0, 0.0, 5200.0, 600.0]];
    for (x, speed) in [(2220.0, -60.0), (2180.0, 60.0), (20.0, -60.0), (2980.0, 60.0)] {
        let [wrapped, plain] = [in_rooms(3000.0, &rooms, [x, 300.0]), in_rooms(0.0, &unrolled, [x, 300.0])]
            .map(|(mut rig, hero)| path(&mut rig, hero, [speed, 0.0], 120));
        assert!((plain[119] - plain[0]) * speed.signum() > 790.0);
        wrapped.into_iter().zip(plain).for_each(|(wrapped, plain)| near(wrapped, plain, 1e-6));
    }
}

#[test]
fn a_drop_between_floors_that_go_all_the_way_round_is_straight() {
    for x in [100.0, 1500.0, 2900.0] {
        let (mut rig, hero) = Rig::following(SCREEN, [x, 580.0], ());
        rig.stage.wrap = WorldWrap::new([3000.0, 0.0]);
        let floors = [0.0, 600.0].map(|top| Rect::new([0.0, top], [3000.0, top + 600.0]));
        rig.world.insert_one(rig.camera, Bounds::rooms(floors)).unwrap();
        path(&mut rig, hero, [0.0, 60.0], 90).into_iter().for_each(|camera| near(camera, x, 1e-6));
        near(rig.view().center()[1], 900.0, 1e-6);
    }
}

#[test]
fn it_goes_the_long_way_round_where_a_wall_bars_the_short() {
    let (mut rig, _) = in_rooms(3000.0, &[[0.0, 0.0, 2600.0, 600.0]], [400.0, 300.0]);
    let far = rig.world.spawn((Transform::at([2100.0, 300.0]),));
    rig.world.insert_one(rig.camera, Target(far)).unwrap();
    rig.step(5.0);
    near(rig.x(), 2100.0, 1e-6);
}

#[test]
fn a_retarget_goes_through_rooms_at_its_own_pace() {
    let rooms = [0.0, 800.0, 1600.0, 2400.0, 3200.0].map(|left| [left, 0.0, left + 800.0, 600.0]);
    let (mut rig, _) = in_rooms(0.0, &rooms, [400.0, 300.0]);
    let far = rig.world.spawn((Transform::at([3600.0, 300.0]),));
    rig.world.insert_one(rig.camera, Target(far)).unwrap();
    rig.camera().retarget(20.0);
    for x in [2000.0, 3600.0] {
        (0..10).for_each(|_| rig.step(1.0));
        near(rig.x(), x, 1e-6);
    }
}

#[test]
fn a_blend_goes_on_through_a_warp() {
    let mut rig = Rig::new(SCREEN);
    let hero = rig.world.spawn((Transform::default(),));
    rig.world.insert_one(rig.camera, Director::default()).unwrap();
    rig.world.spawn((Camera::default(), Shot::new(rig.camera, 0), Target(hero)));
    rig.step(0.0);
    rig.world.spawn((Camera::default().with_zoom(4.0), Shot::new(rig.camera, 1).with_blend_time(2.0), Target(hero)));
    rig.step(0.5);
    warp::<Transform>(&mut rig.world, &mut rig.stage, hero, [5000.0, 0.0]);
    rig.step(0.5);
    near_point([rig.x(), rig.view().zoom()], [5000.0, 2.0]);
}

#[test]
fn a_camera_draws_only_while_it_is_not_a_shot() {
    let mut rig = Rig::new(SCREEN);
    rig.sprite([0.0; 2], tagged(1, 8.0));
    rig.world.insert_one(rig.camera, Shot::new(7, 0)).unwrap();
    rig.step(0.1);
    assert!(rig.order().is_empty());
    rig.world.remove_one::<Shot>(rig.camera).unwrap();
    assert_eq!(rig.order(), [1]);
}

#[test]
fn pixel_art_holds_a_hero_and_its_hat_still_whichever_camera_snaps() {
    // Whether the director, the shot or both snap, and whether the shot frames a group.
    let set_ups = [(true, false, false), (false, true, false), (true, true, false), (false, true, true)];
    for (smooth, (director, shot, group)) in
        [false, true].into_iter().flat_map(|smooth| set_ups.map(|one| (smooth, one)))
    {
        let mut rig = Rig::new([1280, 720]);
        rig.camera().scaling = Scaling::Integer([320, 180]);
        rig.world.insert_one(rig.camera, Director::default()).unwrap();
        let hero = rig.sprite([0.0; 2], tagged(1, 8.0).with_sub_pixel(group));
        let hat = rig.sprite([0.0, -6.0], tagged(2, 4.0).with_sub_pixel(true));
        let follower = rig.world.spawn((Camera::default(), Shot::new(rig.camera, 0), Follow::eased(0.1)));
        match group {
            true => rig.world.insert_one(follower, Group::new([1.0; 2]).with_member(hero, 1.0, 0.0)).unwrap(),
            false => rig.world.insert_one(follower, Target(hero)).unwrap(),
        }
        for (camera, _) in [(rig.camera, director), (follower, shot)].into_iter().filter(|&(_, snaps)| snaps) {
            rig.world.insert_one(camera, PixelSnap::default().with_smooth(smooth)).unwrap();
        }
        let mut walk = |frame: u32| {
            rig.place(hat, [f64::from(frame + 1) * 0.77, -6.0]);
            rig.run(hero, [0.77 * 60.0, 0.0], 1.0 / 60.0);
            rig.rects().iter().map(|rect| rect[0].round()).collect::<Vec<_>>()
        };
        let lefts: Vec<_> = (0..300).map(&mut walk).skip(200).collect();
        assert!(lefts.iter().all(|now| *now == lefts[0]), "{:?} {lefts:?}", (smooth, director, shot, group));
    }
}
