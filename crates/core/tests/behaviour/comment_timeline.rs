use multiplane_core::{
    CommentMode::*,
    comment::{CommentOutcome, CommentTally, MediaClock, lay_out_comments},
    hecs::Entity,
    *,
};
use proptest::prelude::*;

use crate::{comment_layout::*, rig::*};

fn showing(comments: impl IntoIterator<Item = Comment>, settings: CommentSettings) -> (Rig, Entity) {
    let (mut rig, mut display) = (Rig::new([1280, 720]), CommentDisplay::new(settings));
    display.schedule(comments);
    let entity = rig.world.spawn((display,));
    (rig, entity)
}

impl Rig {
    fn display(&mut self, entity: Entity) -> &mut CommentDisplay {
        self.world.query_one_mut::<&mut CommentDisplay>(entity).unwrap()
    }

    fn send(&mut self, entity: Entity, comment: Comment) -> CommentOutcome {
        self.world.get::<&mut CommentDisplay>(entity).unwrap().send(comment, &self.stage)
    }

    /// Gives each comment a plain fill for its text.
    fn dress(&mut self) -> Vec<PlacedComment> {
        let mut placed: Vec<_> = self
            .world
            .query_mut::<(Entity, &PlacedComment)>()
            .into_iter()
            .map(|(entity, placed)| (entity, placed.clone()))
            .collect();
        for (entity, PlacedComment { flight, .. }) in &placed {
            let fill = Mosaic::new(flight.size, [(Rect::new([0.0; 2], flight.size), None, Color::WHITE)]);
            self.world.insert_one(*entity, fill).unwrap();
        }
        placed.sort_by_key(|(_, placed)| placed.id);
        placed.into_iter().map(|(_, placed)| placed).collect()
    }
}

#[test]
fn five_repeats_become_one_comment_that_counts_up() {
    let repeats = (0..5).map(|n| comment(0.0, 100.0, Scroll).with_time(f64::from(n) * 0.7));
    let (mut rig, display) = showing(repeats, settings(|settings| settings.merge_window = 3.0));
    for (dt, count) in [(1.0, 2), (2.0, 5)] {
        rig.step(dt);
        assert!(matches!(rig.dress()[..], [PlacedComment { repeats, mark_width: 25.0, .. }] if repeats == count));
    }
    assert!(matches!(rig.display(display).tally(), CommentTally { shown: 1, merged: 4, dropped: 0, .. }));
}

#[test]
fn a_paused_display_seeks_resizes_and_stays_paused() {
    let (mut rig, display) = showing([comment(10.0, 200.0, Top)], CommentSettings::default());
    rig.display(display).clock.paused = true;
    rig.display(display).clock.seek(12.0);
    for (width, left) in [(1280, 540.0), (800, 300.0)] {
        rig.stage.screen_size[0] = width;
        rig.step(9.0);
        rig.dress();
        assert_eq!(rig.rects(), [[left, 0.0, left + 200.0, 36.0]]);
    }
}

#[test]
fn live_comments_keep_flying_through_a_resize() {
    let (mut rig, display) = showing([], CommentSettings::default());
    rig.send(display, comment(99.0, 200.0, Scroll));
    rig.step(2.0);
    (rig.stage.screen_size, rig.stage.scale_factor) = ([1200, 800], 2.0);
    rig.step(2.0);
    rig.dress();
    assert_eq!(rig.rects(), [[400.0, 0.0, 800.0, 72.0]]);
}

#[test]
fn at_double_rate_an_option_keeps_the_speed_on_screen() {
    let usual = comment(0.0, 320.0, Scroll);
    let quick = usual.clone().with_duration(4.0);
    for (comment, keep_speed, left) in
        [(&usual, false, 880.0), (&usual, true, 1080.0), (&quick, false, 480.0), (&quick, true, 880.0)]
    {
        let (mut rig, display) = showing([comment.clone()], CommentSettings::default());
        (rig.display(display).clock.rate, rig.display(display).keep_speed) = (2.0, keep_speed);
        rig.step(1.0);
        rig.dress();
        near(rig.rects()[0][0], left, 1e-3);
    }
}

#[test]
fn the_clock_moves_on_every_refresh_and_never_drifts_from_a_slower_one() {
    let mut clock = MediaClock::default();
    clock.rate = 1.24;
    // The player's crystal is a little fast, and it reports only at its own 24 frames a second.
    let media = |frame: u32| f64::from(frame) / 60.0 * 1.24 * 1.002;
    for frame in 0..4 * 60 * 60 {
        clock.follow((media(frame) * 24.0).floor() / 24.0);
        let before = clock.time();
        clock.advance(1.0 / 60.0);
        near(clock.time() - before, 1.24 / 60.0, 0.001);
        near(clock.time(), media(frame + 1), 0.02);
    }
    (0..600).for_each(|_| clock.advance(1.0 / 60.0));
    near(clock.time(), media(4 * 60 * 60), 0.7);
    clock.follow(7.0);
    assert_eq!(clock.time(), 7.0);
}

#[test]
fn stopping_the_intake_hiding_and_despawning_are_separate() {
    let (mut rig, display) =
        showing([comment(0.0, 100.0, Scroll), comment(2.0, 100.0, Scroll)], settings(|settings| settings.linger = 1.0));
    rig.step(1.0);
    (rig.display(display).accepting, rig.display(display).opacity) = (false, 0.5);
    rig.step(3.0);
    assert_eq!(rig.send(display, comment(0.0, 9.0, Top)), CommentOutcome::Dropped);
    assert_eq!(
        (rig.dress().len(), rig.frame().quads()[0].color, rig.display(display).tally().dropped),
        (1, [128; 4], 2)
    );
    rig.display(display).visible = false;
    assert!(rig.frame().flatten().next().is_none());
    for (dt, left) in [(4.9, 1), (0.2, 0)] {
        rig.step(dt);
        assert_eq!(rig.dress().len(), left);
    }
}

/// Each thing that makes a display lay its comments out afresh.
const CHANGES: [fn(&mut Rig, Entity); 4] = [
    |rig, _| rig.stage.screen_size[0] += 100,
    |rig, _| rig.stage.scale_factor *= 1.25,
    |rig, display| rig.display(display).schedule([comment(99.0, 100.0, Scroll)]),
    |rig, display| rig.display(display).settings.gap += 1.0,
];

fn times_on_show(rig: &mut Rig) -> Vec<f64> {
    rig.step(0.0);
    let mut times: Vec<f64> = rig.dress().iter().map(|placed| placed.comment.time).collect();
    times.sort_by(f64::total_cmp);
    times
}

#[test]
fn a_fresh_layout_keeps_what_a_closed_display_showed_and_dropped() {
    for change in CHANGES {
        let scheduled = [0.0, 2.0, 4.0].map(|time| comment(time, 100.0, Scroll));
        let (mut rig, display) = showing(scheduled, CommentSettings::default());
        rig.step(1.0);
        rig.send(display, comment(0.0, 50.0, Scroll));
        rig.display(display).accepting = false;
        rig.step(2.0);
        change(&mut rig, display);
        assert_eq!(times_on_show(&mut rig), [0.0, 1.0]);

        rig.display(display).accepting = true;
        rig.step(2.0);
        change(&mut rig, display);
        assert_eq!(times_on_show(&mut rig), [0.0, 1.0, 4.0]);
        assert!(matches!(rig.display(display).tally(), CommentTally { shown: 3, dropped: 1, evicted: 0, .. }));
    }
}

#[test]
fn a_closed_display_drops_a_comment_that_is_scheduled_in_the_past() {
    let (mut rig, display) = showing([comment(0.0, 100.0, Scroll)], CommentSettings::default());
    rig.step(2.0);
    rig.send(display, comment(0.0, 50.0, Scroll));
    rig.display(display).accepting = false;
    rig.display(display).schedule([comment(1.0, 100.0, Scroll)]);
    assert_eq!(times_on_show(&mut rig), [0.0, 2.0]);
}

#[test]
fn after_a_rewind_comments_meet_the_display_as_it_is_now() {
    // There are enough comments for a seek to start from a checkpoint.
    let comments = (0..9000).map(|n| comment(f64::from(n), 100.0, Top));
    let (mut rig, display) = showing(comments, CommentSettings::default());
    let mut seek = |time: f64, accepting: bool| {
        rig.display(display).accepting = accepting;
        rig.display(display).clock.seek(time);
        (times_on_show(&mut rig).len(), rig.display(display).tally().dropped)
    };
    assert_eq!(seek(8999.5, true), (5, 0));
    assert_eq!(seek(99.5, false), (5, 0));
    assert_eq!(seek(8999.5, false), (0, 8900));
    assert_eq!(seek(4999.5, true), (0, 4900));
    assert_eq!(seek(8999.5, true), (5, 4900));
}

#[test]
fn a_lingering_live_comment_outlasts_a_fresh_layout() {
    for change in CHANGES {
        let (mut rig, display) = showing([], CommentSettings::default().with_linger(2.0));
        rig.send(display, comment(0.0, 100.0, Top));
        rig.step(6.0);
        change(&mut rig, display);
        assert_eq!(times_on_show(&mut rig), [0.0]);
    }
}

#[test]
fn displays_keep_to_their_own_areas_and_take_their_comments_with_them() {
    let mut boxed = comment(0.0, 100.0, Top);
    boxed.boxed = true;
    let (mut rig, first) = showing([boxed], CommentSettings::default());
    let mut lower = CommentDisplay::default();
    lower.area = Rect::new([0.5, 0.5], [1.0, 1.0]);
    lower.schedule([comment(0.0, 100.0, Top)]);
    rig.world.spawn((lower,));
    rig.step(1.0);
    assert_eq!((rig.dress().len(), rig.frame().flatten().count()), (2, 6));
    rig.world.despawn(first).unwrap();
    rig.step(1.0);
    assert_eq!((rig.dress().len(), rig.rects()), (1, vec![[910.0, 360.0, 1010.0, 396.0]]));
}

#[test]
fn a_flood_is_all_accounted_for_in_bounded_memory() {
    for overflow in [Overflow::Drop, Overflow::Wait(2.0), Overflow::RandomLane(1)] {
        let (mut rig, display) = showing(
            [],
            settings(|settings| (settings.overflow, settings.merge_window, settings.limit) = (overflow, 1.0, 500)),
        );
        let text: std::sync::Arc<str> = "the same".into();
        for frame in 0..50 {
            for n in 0..2000 {
                rig.send(
                    display,
                    if n % 2 == 0 {
                        Comment::new(text.clone()).with_size([1.0; 2])
                    } else {
                        comment(frame.into(), n.into(), Scroll)
                    },
                );
            }
            rig.step(0.02);
        }
        let tally = rig.display(display).tally();
        assert_eq!(tally.shown + tally.merged + tally.dropped + tally.evicted, 100_000);
        assert!(
            tally.merged > 49_000 && rig.world.len() <= 502 && std::sync::Arc::strong_count(&text) < 9,
            "{tally:?}"
        );
    }
}

#[test]
fn seeking_through_a_long_timeline_matches_its_layout() {
    let comments: Vec<_> =
        (0..9000).map(|n| comment(f64::from(n) / 30.0, f64::from(n % 17 * 40 + 50), Scroll)).collect();
    let outcomes = lay_out_comments(comments.clone(), &CommentSettings::default(), [1280.0, 720.0]).outcomes;
    let (mut rig, display) = showing(comments, CommentSettings::default());
    for time in [290.0, 70.0, 140.0, 3.0, 210.0] {
        rig.display(display).clock.seek(time);
        rig.step(0.0);
        let expected = outcomes.iter().filter(
            |outcome| matches!(outcome, CommentOutcome::Shown(flight) if (flight.start..flight.end).contains(&time)),
        );
        assert_eq!(
            rig.dress().iter().map(|placed| CommentOutcome::Shown(placed.flight)).collect::<Vec<_>>(),
            expected.copied().collect::<Vec<_>>()
        );
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn seeking_shows_what_playing_shows(comments in any_comments(), steps in 0..100u32, elsewhere in 0.0..30.0f64, random: bool) {
        let overflow = if random { Overflow::RandomLane(3) } else { Overflow::Wait(1.5) };
        let settings = settings(|settings| (settings.overflow, settings.merge_window, settings.lanes) = (overflow, 2.0, Some(6)));
        let ((mut played, first), (mut sought, second)) = (showing(comments.clone(), settings), showing(comments, settings));
        (0..=steps).for_each(|_| played.step(0.25));
        for time in [elsewhere, f64::from(steps + 1) * 0.25] {
            sought.display(second).clock.seek(time);
            sought.step(0.0);
        }
        prop_assert_eq!(played.dress(), sought.dress());
        prop_assert_eq!(played.display(first).tally(), sought.display(second).tally());
    }
}

#[test]
fn the_entities_that_a_game_spawns_after_comments_have_finished_are_the_same_in_every_run() {
    let run = || {
        let comments = (0..16).map(|number| Comment::new(number.to_string()).with_size([60.0, 30.0]));
        let (mut rig, _) = showing(comments, CommentSettings::default());
        for (dt, flying) in [(1.0, 16), (20.0, 0)] {
            systems::comments(&mut rig.world, &mut rig.stage, dt);
            assert_eq!(rig.world.query_mut::<&PlacedComment>().into_iter().len(), flying);
        }
        [(); 16].map(|()| rig.world.spawn(()))
    };
    assert_eq!(run(), run());
}

#[test]
fn a_long_timeline_that_is_scheduled_in_pieces_shows_what_the_whole_would() {
    let said = |n: u32| {
        Comment::new((n % 97).to_string()).with_size([f64::from(n % 17 * 20 + 50), 36.0]).with_time(f64::from(n) / 20.0)
    };
    let (mut whole, known) = showing((0..6000).map(said), CommentSettings::for_chat());
    let (mut pieces, growing) = showing([], CommentSettings::for_chat());
    whole.step(299.0);
    pieces.step(299.0);
    for first in (0..6000).step_by(1030) {
        pieces.display(growing).schedule((first..6000.min(first + 1030)).map(said));
        pieces.step(0.0);
    }
    assert_eq!(whole.dress(), pieces.dress());
    assert_eq!(whole.display(known).tally(), pieces.display(growing).tally());
}
