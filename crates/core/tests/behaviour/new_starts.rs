//! Respawns, new levels, and worlds and stages that change partners.

use multiplane_core::{comment::CommentTally, hecs::World, *};

use crate::rig::*;

fn fixed_frame(rig: &mut Rig, ticks: u32) {
    (0..ticks).for_each(|_| tick::<Transform>(&mut rig.world, &mut rig.stage));
    present::<Transform>(&mut rig.world, &mut rig.stage, 0.01, 0.5);
}

fn saying(text: &str, stage: &Stage) -> CommentDisplay {
    let mut display = CommentDisplay::default();
    display.send(Comment::new(text).with_size([50.0, 20.0]), stage);
    display
}

fn said(world: &mut World) -> Vec<String> {
    world.query_mut::<&PlacedComment>().into_iter().map(|placed| placed.comment.text.to_string()).collect()
}

#[test]
fn a_cut_lands_on_a_respawned_target_between_fixed_steps() {
    for (ticks, in_group) in [(0, false), (1, false), (1, true)] {
        let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (Follow::eased(0.5),));
        if in_group {
            rig.world.exchange_one::<Target, _>(rig.camera, Group::new([1.0; 2]).with_member(hero, 1.0, 0.0)).unwrap();
        }
        fixed_frame(&mut rig, 2);
        rig.place(hero, [1000.0, 0.0]);
        rig.camera().cut();
        for ticks in [ticks, 1] {
            fixed_frame(&mut rig, ticks);
            assert_eq!((rig.x(), rig.seen(hero)[0]), (1000.0, 1000.0));
        }
    }
}

#[test]
fn cutting_a_director_snaps_its_shot() {
    let mut rig = Rig::new([800, 600]);
    let hero = rig.world.spawn((Transform::default(),));
    rig.world.insert_one(rig.camera, Director::default()).unwrap();
    rig.world.spawn((Camera::default(), Shot::new(rig.camera, 0), Follow::eased(0.5), Target(hero)));
    rig.step(0.0);
    rig.place(hero, [1000.0, 0.0]);
    rig.camera().cut();
    rig.step(0.01);
    assert_eq!(rig.x(), 1000.0);

    // It eases again afterwards: half of a gap in one half-life.
    rig.place(hero, [1200.0, 0.0]);
    rig.step(0.0);
    rig.step(0.5);
    near(rig.x(), 1100.0, 1e-6);
}

#[test]
fn a_fixed_camera_travels_to_its_first_target() {
    let framed = Follow::default().with_screen_offset([-0.25, 0.0]).with_hard_zone([0.1; 2]);
    // Halfway through the travel, or after one half-life, it is halfway from 100 to where it will rest.
    for (follow, travel, rest) in
        [(Follow::default(), 2.0, 500.0), (framed, 2.0, 700.0), (Follow::eased(1.0), 0.0, 500.0)]
    {
        let mut rig = Rig::new([800, 600]);
        let hero = rig.world.spawn((Transform::at([500.0, 0.0]),));
        rig.world.insert_one(rig.camera, follow).unwrap();
        rig.look_at([100.0, 0.0]);
        rig.world.insert_one(rig.camera, Target(hero)).unwrap();
        if travel > 0.0 {
            rig.camera().retarget(travel);
        }
        for (dt, x) in [(0.0, 100.0), (1.0, (100.0 + rest) / 2.0), (60.0, rest)] {
            rig.step(dt);
            near(rig.x(), x, 1e-6);
        }
    }
}

#[test]
fn a_target_that_appears_late_is_snapped_to() {
    let mut rig = Rig::new([800, 600]);
    let hero = rig.world.spawn(());
    rig.world.insert(rig.camera, (Follow::eased(1.0), Target(hero))).unwrap();
    rig.step(0.1);
    rig.world.insert_one(hero, Transform::at([500.0, 0.0])).unwrap();
    rig.step(0.1);
    assert_eq!(rig.x(), 500.0);
}

#[test]
fn a_stage_that_forgets_does_not_mistake_new_entities_for_old() {
    let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], (Follow::eased(0.3),));
    fixed_frame(&mut rig, 1);
    rig.world.clear();
    rig.stage.forget_entities();
    rig.camera = rig.world.spawn((Camera::default(), Follow::eased(0.3), Target(hero)));
    assert_eq!(rig.world.spawn((Transform::at([5000.0, 0.0]),)), hero);
    fixed_frame(&mut rig, 1);
    assert_eq!(rig.x(), 5000.0);
}

#[test]
fn still_sprites_show_under_a_new_stage_and_in_a_new_world() {
    let mut rig = Rig::new([800, 600]);
    let rock = rig.world.spawn((Transform::default(), tagged(1, 8.0), Still));
    rig.world.spawn((Transform::at([f64::NAN; 2]), tagged(2, 8.0), Still));
    let stripped = rig.world.spawn((Transform::default(), tagged(3, 8.0), Still));
    rig.step(0.0);
    rig.world.remove_one::<Sprite>(stripped).unwrap();
    rig.stage = Stage::new([800, 600]);
    rig.step(0.0);
    assert_eq!(rig.order(), [1]);

    let mut other = Rig::new([800, 600]);
    other.world.spawn((Transform::default(), tagged(4, 8.0), Still));
    other.step(0.0);
    other.world.spawn(rig.world.take(rock).unwrap());
    other.step(0.0);
    assert_eq!(other.order(), [4, 1]);
}

#[test]
fn comments_never_despawn_an_entity_of_the_host() {
    let mut rig = Rig::new([800, 600]);
    rig.world.spawn((saying("old", &rig.stage),));
    rig.step(0.1);
    rig.world.clear();
    rig.world.spawn_batch([(Transform::default(),); 5]);
    rig.step(0.1);
    assert_eq!(rig.world.len(), 5);
}

#[test]
fn comment_entities_follow_a_new_stage_a_new_display_and_a_clearing() {
    let mut rig = Rig::new([800, 600]);
    let display = rig.world.spawn((saying("old", &rig.stage),));
    rig.step(0.1);
    rig.stage = Stage::new([800, 600]);
    rig.step(0.1);
    assert_eq!(said(&mut rig.world), ["old"]);

    rig.world.insert_one(display, saying("new", &rig.stage)).unwrap();
    rig.step(0.1);
    assert_eq!(said(&mut rig.world), ["new"]);

    let timed = |text: &str| [Comment::new(text).with_size([50.0, 20.0])];
    let display = rig.world.query_one_mut::<&mut CommentDisplay>(display).unwrap();
    display.schedule(timed("first video"));
    display.refresh(&rig.stage);
    display.clear();
    assert_eq!((display.placed().count(), display.tally()), (0, CommentTally::default()));
    display.schedule(timed("second video"));
    rig.step(0.1);
    assert_eq!(said(&mut rig.world), ["second video"]);
}

#[test]
fn a_parked_room_shows_when_it_is_swapped_back_in() {
    let (mut rig, mut parked) = (Rig::new([800, 600]), World::new());
    let first = rig.world.spawn((Transform::default(), tagged(1, 8.0), Still));
    rig.step(0.0);
    let first = parked.spawn(rig.world.take(first).unwrap());
    let second = rig.world.spawn((Transform::default(), tagged(2, 8.0), Still));
    rig.step(0.0);
    parked.spawn(rig.world.take(second).unwrap());
    rig.world.spawn(parked.take(first).unwrap());
    rig.step(0.0);
    assert_eq!(rig.order(), [1]);
}

#[test]
fn a_grid_round_a_camera_is_there_in_the_frame_of_a_cut() {
    let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], ());
    let grid = Grid::new([1, 1], [1000.0; 2]);
    let field = rig.world.spawn((grid, Target(rig.camera)));
    rig.world.spawn((Transform::default(), tagged(1, 1000.0), GridCell::new(field, [0, 0])));
    rig.place(hero, [9000.0, 0.0]);
    rig.camera().cut();
    rig.step(0.01);
    assert_eq!(rig.order(), [1]);
}

#[test]
fn a_handle_never_names_another_picture() {
    let (mut rig, mut other) = (Rig::new([800, 600]), Rig::new([800, 600]));
    let (foreign, removed) = (other.image([1, 1]), rig.image([1, 1]));
    rig.image([1, 1]);
    assert!(rig.stage.textures.contains(removed) && !rig.stage.textures.contains(foreign));
    rig.stage.textures.remove(removed);
    for _ in 0..66_000 {
        let image = rig.image([1, 1]);
        assert!(!rig.stage.textures.contains(removed));
        rig.stage.textures.remove(image);
    }
}

#[test]
fn a_grid_keeps_up_with_a_warp_between_tick_and_present_and_reports_it_once() {
    let (mut rig, hero) = Rig::following([800, 600], [0.0; 2], ());
    let field = rig.world.spawn((Grid::new([1, 1], [1000.0; 2]), Target(hero)));
    rig.world.spawn((Transform::default(), tagged(1, 1000.0), GridCell::new(field, [0, 0])));
    fixed_frame(&mut rig, 2);
    warp::<Transform>(&mut rig.world, &mut rig.stage, hero, [9000.0, 0.0]);
    for (ticks, reported) in [(0, vec![]), (1, vec![[9, 0]]), (1, vec![])] {
        fixed_frame(&mut rig, ticks);
        assert_eq!(rig.rects(), [[-100.0, -200.0, 900.0, 800.0]]);
        assert_eq!(rig.stage.reports().recycled.iter().map(|moved| moved.to).collect::<Vec<_>>(), reported);
    }
}
