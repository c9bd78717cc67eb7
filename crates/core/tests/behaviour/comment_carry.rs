//! A display that carries its comments over a change of its settings or its size.

use std::collections::BTreeMap;

use multiplane_core::{
    CommentMode::*,
    comment::{CommentTally, Flight},
    *,
};
use proptest::prelude::*;

use crate::{comment_layout::*, support::*};

struct Screen {
    display: CommentDisplay,
    stage: Stage,
}

impl Screen {
    fn new(comments: impl IntoIterator<Item = Comment>, settings: CommentSettings) -> Self {
        let mut display = CommentDisplay::new(settings).with_carry_over(true);
        display.schedule(comments);
        Self { display, stage: Stage::new([1280, 720]) }
    }

    /// Plays on, and gives the box of each comment that shows, by its id.
    fn play_to(&mut self, time: f64) -> BTreeMap<u64, Rect> {
        self.display.clock.snap_to(time);
        self.display.refresh(&self.stage);
        self.display.placed().map(|placed| (placed.id, placed.flight.rect_at(time))).collect()
    }

    fn flights(&self) -> Vec<Flight> {
        self.display.placed().chain(self.display.waiting()).map(|placed| placed.flight).collect()
    }
}

fn card(time: f64) -> Comment {
    comment(time, 320.0, Scroll).with_size([320.0, 72.0]).with_kind(CommentKind::Paid("$5".into()))
}

#[test]
fn a_change_of_speed_keeps_each_position_until_a_seek() {
    // The comment goes 1600 pixels in 8 seconds, and then at half of that speed.
    let mut screen = Screen::new([comment(0.0, 320.0, Scroll)], CommentSettings::default());
    screen.play_to(4.0);
    screen.display.settings.crossing_time = 16.0;
    for (time, left) in [(4.0, 480.0), (3.9, 490.0), (6.0, 280.0)] {
        near_point(screen.play_to(time)[&0].min, [left, 0.0]);
    }
    screen.display.clock.seek(7.0);
    near_point(screen.play_to(7.0)[&0].min, [580.0, 0.0]);
}

#[test]
fn a_change_of_width_keeps_the_position_and_the_velocity_and_centres_what_is_pinned() {
    for (width, crossing_time) in [(640, 8.0), (640, 4.0), (1920, 12.0)] {
        let comments = [Scroll, Reverse, Bottom].map(|mode| comment(0.0, 320.0, mode));
        let mut screen = Screen::new(comments, CommentSettings::default());
        screen.play_to(2.0);
        screen.stage.screen_size[0] = width;
        screen.display.settings.crossing_time = crossing_time;
        screen.play_to(2.0);
        let boxes = screen.play_to(4.5);
        near_point(boxes[&0].min, [380.0, 0.0]);
        near_point(boxes[&1].min, [580.0, 36.0]);
        near_point(boxes[&2].min, [f64::from(width) / 2.0 - 160.0, 684.0]);
    }
}

#[test]
fn a_change_of_scale_scales_everything() {
    let comments = [comment(0.0, 320.0, Scroll), comment(0.0, 320.0, Scroll), card(0.0)];
    let mut screen = Screen::new(comments, CommentSettings::default());
    screen.play_to(2.0);
    screen.stage.screen_size = [2560, 1440];
    screen.display.settings.scale = 2.0;
    screen.play_to(2.0);
    let boxes = screen.play_to(4.0);
    near_point(boxes[&1].min, [960.0, 72.0]);
    near_point(boxes[&1].size(), [640.0, 72.0]);
    near_point(boxes[&2].min, [20.0, 1296.0]);
}

#[test]
fn a_comment_whose_lane_is_gone_takes_a_free_one_or_is_evicted() {
    // Three comments set out together, and so take three lanes. The first one is soon gone.
    let comments =
        [comment(0.0, 320.0, Scroll).with_duration(1.0), comment(0.0, 320.0, Scroll), comment(0.0, 320.0, Scroll)];
    let mut screen = Screen::new(comments, CommentSettings::default());
    near_point(screen.play_to(4.0)[&2].min, [480.0, 72.0]);
    screen.stage.screen_size[1] = 72;
    near_point(screen.play_to(4.0)[&2].min, [480.0, 0.0]);
    screen.stage.screen_size[1] = 36;
    assert_eq!(screen.play_to(4.0).into_keys().collect::<Vec<_>>(), [2]);
    assert!(matches!(screen.display.tally(), CommentTally { shown: 2, evicted: 1, .. }));
}

#[test]
fn every_queued_card_still_shows_whole_after_the_display_has_shrunk() {
    for size in [[1280, 150], [300, 720]] {
        let mut screen = Screen::new((0..24).map(|_| card(0.0)), CommentSettings::default());
        let mut seen = screen.play_to(1.0);
        screen.stage.screen_size = size;
        for step in 10..2000 {
            let boxes = screen.play_to(f64::from(step) / 10.0);
            assert!(boxes.values().all(|card| card.max[0] <= size[0].into() && card.max[1] <= size[1].into()));
            seen.extend(boxes);
        }
        assert_eq!((seen.len(), screen.display.tally().evicted), (24, 0));
    }
}

#[test]
fn a_comment_that_is_scheduled_in_the_past_moves_none_that_were_carried_over() {
    let mut screen = Screen::new([comment(20.0, 320.0, Scroll), comment(25.0, 320.0, Top)], CommentSettings::default());
    screen.play_to(24.0);
    screen.display.settings.crossing_time = 16.0;
    screen.play_to(24.0);
    screen.display.schedule_live([comment(19.0, 320.0, Bottom), comment(1.0, 320.0, Bottom)]);
    let boxes = screen.play_to(26.0);
    near_point(boxes[&0].min, [280.0, 0.0]);
    assert_eq!(boxes.into_keys().collect::<Vec<_>>(), [0, 1, 2]);
    assert!(matches!(screen.display.tally(), CommentTally { shown: 3, dropped: 1, .. }));
}

#[test]
fn a_repeat_is_still_folded_into_a_comment_that_was_carried_over() {
    let first = comment(0.0, 320.0, Scroll);
    let mut screen = Screen::new([first.clone(), first.with_time(3.0)], CommentSettings::for_chat());
    screen.play_to(1.0);
    screen.stage.screen_size[0] = 1500;
    screen.play_to(1.0);
    screen.play_to(4.0);
    assert_eq!(screen.display.placed().map(|placed| placed.repeats).collect::<Vec<_>>(), [2]);
}

#[test]
fn senseless_changes_leave_only_finite_boxes() {
    for value in [0.0, -1.0, f64::NAN, f64::INFINITY, 1e-300, 1e300] {
        let changes: [fn(&mut Screen, f64); 4] = [
            |screen, value| screen.display.settings.scale = value,
            |screen, value| screen.display.settings.crossing_time = value,
            |screen, value| screen.display.settings.line_height = value,
            |screen, value| screen.stage.screen_size = [value as u32; 2],
        ];
        for change in changes {
            let comments = [comment(0.0, 320.0, Scroll), comment(0.0, 320.0, Top).with_own(true), card(0.0)];
            let mut screen = Screen::new(comments, CommentSettings::default());
            screen.play_to(1.0);
            for value in [value, 500.0] {
                change(&mut screen, value);
                assert!(screen.play_to(1.0).values().all(|rect| (rect.min[0] + rect.max[1]).is_finite()), "{value}");
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Change {
    CrossingTime(f64),
    Size([u32; 2]),
    Scale(f64),
    LineHeight(f64),
}

impl Change {
    fn make(self, screen: &mut Screen) {
        match self {
            Self::CrossingTime(seconds) => screen.display.settings.crossing_time = seconds,
            Self::Size(size) => screen.stage.screen_size = size,
            Self::Scale(scale) => screen.display.settings.scale = scale,
            Self::LineHeight(height) => screen.display.settings.line_height = height,
        }
    }
}

/// Each change comes with the seconds that pass before it.
fn any_changes() -> impl Strategy<Value = Vec<(f64, Change)>> {
    let change = prop_oneof![
        (2.0..20.0).prop_map(Change::CrossingTime),
        [300..2000u32, 200..800].prop_map(Change::Size),
        (0.5..2.0).prop_map(Change::Scale),
        (20.0..60.0).prop_map(Change::LineHeight),
    ];
    prop::collection::vec((0.0..4.0, change), 1..8)
}

fn any_chat() -> impl Strategy<Value = Vec<Comment>> {
    (any_comments(), prop::collection::vec(0.0..20.0, 0..8))
        .prop_map(|(comments, cards)| comments.into_iter().chain(cards.into_iter().map(card)).collect())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_overlaps_through_changes(comments in any_chat(), changes in any_changes()) {
        let count = comments.len() as u64;
        let mut screen = Screen::new(comments, CommentSettings::for_chat());
        let mut time = 0.0;
        for (wait, change) in changes {
            change.make(&mut screen);
            for moment in [time, time + wait] {
                screen.play_to(moment);
                // Only what is still to come counts, since a path that was lengthened never ran through its past.
                let rest = |mut flight: Flight| {
                    let start = flight.start.max(moment);
                    flight.x[0] = flight.rect_at(start).min[0];
                    flight.start = start;
                    flight.size[1] -= 1e-5;
                    flight
                };
                let flights: Vec<Flight> = screen.flights().into_iter().map(rest).collect();
                for (index, a) in flights.iter().enumerate() {
                    prop_assert!(flights[..index].iter().all(|b| closest(a, b) > -1e-4), "{a:?}");
                }
            }
            time += wait;
        }
        screen.play_to(40.0);
        let tally = screen.display.tally();
        prop_assert_eq!(tally.shown + tally.merged + tally.dropped + tally.evicted, count);
    }

    #[test]
    fn nothing_jumps_through_changes(comments in any_chat(), changes in any_changes()) {
        let mut screen = Screen::new(comments, CommentSettings::for_chat());
        let mut time = 0.0;
        for (wait, change) in changes {
            time += wait;
            let before = screen.play_to(time);
            let tally = screen.display.tally();
            let old_scale = screen.display.settings.scale;
            change.make(&mut screen);
            let after = screen.play_to(time);
            if let Change::CrossingTime(_) = change {
                prop_assert!(before.keys().eq(after.keys()) && screen.display.tally() == tally);
                before.iter().for_each(|(id, rect)| near_point(after[id].min, rect.min));
            }
            let zoom = screen.display.settings.scale / old_scale;
            let scrolls = |placed: &&PlacedComment| placed.flight.x[0] != placed.flight.x[1] && !placed.comment.own;
            for placed in screen.display.placed().filter(scrolls).filter(|placed| before.contains_key(&placed.id)) {
                near(after[&placed.id].min[0], before[&placed.id].min[0] * zoom, 1e-6);
            }
        }
    }

    #[test]
    fn a_seek_after_changes_shows_what_the_last_settings_alone_would(comments in any_chat(), changes in any_changes(), target in 0.0..30.0f64) {
        let mut screen = Screen::new(comments.clone(), CommentSettings::for_chat());
        let mut time = 0.0;
        for (wait, change) in changes {
            time += wait;
            change.make(&mut screen);
            screen.play_to(time);
        }
        screen.display.clock.seek(target);
        let mut unchanged = Screen::new(comments, screen.display.settings);
        unchanged.stage.screen_size = screen.stage.screen_size;
        prop_assert_eq!(screen.play_to(target), unchanged.play_to(target));
        prop_assert_eq!(screen.display.tally(), unchanged.display.tally());
    }
}
