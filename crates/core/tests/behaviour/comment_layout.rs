use multiplane_core::{
    CommentMode::*,
    comment::{CommentOutcome, Flight, lay_out_comments},
    *,
};
use proptest::prelude::*;

use crate::support::*;

const SCREEN: [f64; 2] = [1280.0, 720.0];

pub fn comment(time: f64, width: f64, mode: CommentMode) -> Comment {
    Comment::new(format!("{time} {width}")).with_size([width, 36.0]).with_time(time).with_mode(mode)
}

pub fn settings(change: impl FnOnce(&mut CommentSettings)) -> CommentSettings {
    let mut settings = CommentSettings::default();
    change(&mut settings);
    settings
}

pub fn flights(outcomes: &[CommentOutcome]) -> Vec<Flight> {
    outcomes
        .iter()
        .filter_map(|outcome| if let CommentOutcome::Shown(flight) = outcome { Some(*flight) } else { None })
        .collect()
}

pub fn lay_out(
    comments: impl IntoIterator<Item = Comment>,
    change: impl FnOnce(&mut CommentSettings),
) -> Vec<CommentOutcome> {
    lay_out_comments(comments, &settings(change), SCREEN).outcomes
}

fn one_patient_lane(settings: &mut CommentSettings) {
    (settings.lanes, settings.overflow) = (Some(1), Overflow::Wait(60.0));
}

#[test]
fn a_follower_waits_just_as_long_as_the_formula_says() {
    for (first, second, wait) in
        [(200.0, 200.0, 1.189189), (400.0, 100.0, 2.0), (100.0, 400.0, 2.020704), (50.0, 1500.0, 4.436848)]
    {
        for (mode, epoch) in [(Scroll, 0.0), (Reverse, 0.0), (Scroll, 864_000.0)] {
            let outcomes = lay_out([comment(epoch, first, mode), comment(epoch, second, mode)], one_patient_lane);
            near(flights(&outcomes)[1].start - epoch, wait, 1e-6);
        }
    }
}

#[test]
fn opposite_and_pinned_comments_wait_for_each_other() {
    let second_start = |first, second| {
        flights(&lay_out([comment(0.0, 320.0, first), comment(0.0, 320.0, second)], one_patient_lane))[1].start
    };
    near(second_start(Scroll, Reverse), 8.1, 1e-6);
    near(second_start(Top, Top), 5.0, 1e-6);
    // At 200 a second, a scroller is a gap short of the pinned box after 2.3 s, and a gap past it after 5.7 s.
    near(second_start(Top, Scroll), 2.7, 1e-6);
    near(second_start(Scroll, Top), 5.7, 1e-6);
}

#[test]
fn a_comment_that_would_catch_up_or_be_caught_takes_the_next_lane() {
    for (first, second, time) in [(2.0, 30.0, 0.5), (60.0, 1.0, 3.0)] {
        let outcomes = lay_out([comment(0.0, first * 25.0, Scroll), comment(time, second * 25.0, Scroll)], |_| {});
        assert_eq!(flights(&outcomes).iter().map(|flight| flight.y).collect::<Vec<_>>(), [0.0, 36.0]);
    }
}

#[test]
fn a_comment_with_its_own_duration_holds_its_lane_for_that_long() {
    let pair = |mode, seconds| {
        let first = comment(0.0, 320.0, mode).with_duration(seconds);
        flights(&lay_out([first, comment(0.0, 320.0, mode)], one_patient_lane))
    };
    let pinned = pair(Top, 12.0);
    assert_eq!([pinned[0].end, pinned[1].start, pinned[1].end], [12.0, 12.0, 17.0]);
    // The first moves at 100 a second and the second at 200: (320 + 20) / 100 + 1280 / 100 - 1280 / 200.
    near(pair(Scroll, 16.0)[1].start, 9.8, 1e-6);
    for senseless in [0.0, -1.0, f64::NAN] {
        assert_eq!(pair(Scroll, senseless)[0].end, 8.0);
    }
    for extreme in [1e-300, f64::INFINITY] {
        assert!(pair(Scroll, extreme)[0].rect_at(0.001).min[0].is_finite());
    }
}

#[test]
fn a_hundred_at_once_fill_the_lanes_and_the_rest_are_dropped() {
    let outcomes = lay_out(vec![comment(0.0, 100.0, Scroll); 100], |settings| settings.pinned_lanes = 0);
    assert_eq!(
        (flights(&outcomes).len(), outcomes.iter().filter(|outcome| **outcome == CommentOutcome::Dropped).count()),
        (20, 80)
    );
}

#[test]
fn lanes_are_counted_aligned_and_shared_by_tall_comments() {
    let comments =
        [comment(0.0, 99.0, Top).with_size([99.0, 60.0]), comment(0.0, 99.0, Top), comment(0.0, 99.0, Bottom)];
    let outcomes = lay_out(comments, |settings| (settings.lanes, settings.align) = (Some(10), 0.5));
    assert_eq!(flights(&outcomes).iter().map(|flight| flight.y).collect::<Vec<_>>(), [186.0, 252.0, 504.0]);
    assert_eq!(flights(&outcomes)[0].x, [590.5; 2]);
}

#[test]
fn a_pinned_comment_with_no_room_may_scroll() {
    let scrolled = |allowed: bool| {
        let outcomes = lay_out(vec![comment(0.0, 99.0, Top); 12], |settings| settings.pinned_may_scroll = allowed);
        flights(&outcomes).iter().filter(|flight| flight.x[0] != flight.x[1]).count()
    };
    assert_eq!((scrolled(true), scrolled(false)), (2, 0));
}

#[test]
fn a_flood_of_scrollers_does_not_starve_pinned_comments() {
    let flood = (0..6000).map(|n| comment(f64::from(n) / 100.0, 200.0, Scroll));
    let outcomes = lay_out([comment(30.0, 300.0, Top), comment(50.0, 300.0, Bottom)].into_iter().chain(flood), |_| {});
    assert_eq!(
        flights(&outcomes[..2]).iter().map(|flight| (flight.x, flight.y)).collect::<Vec<_>>(),
        [([490.0; 2], 0.0), ([490.0; 2], 684.0)]
    );
}

#[test]
fn the_viewers_own_comment_evicts_what_it_would_hit() {
    let mut own = comment(0.1, 100.0, Scroll);
    own.own = true;
    let outcomes =
        lay_out([comment(0.0, 100.0, Scroll), comment(0.0, 100.0, Scroll), own], |settings| settings.lanes = Some(2));
    assert!(
        matches!(
            outcomes[..],
            [
                CommentOutcome::Evicted,
                CommentOutcome::Shown(_),
                CommentOutcome::Shown(Flight { start: 0.1, y: 0.0, .. })
            ]
        ),
        "{outcomes:?}"
    );
}

#[test]
fn random_lanes_show_everything_and_follow_their_seed() {
    let with_seed = |seed| {
        flights(&lay_out(vec![comment(0.0, 100.0, Scroll); 100], |settings| {
            settings.overflow = Overflow::RandomLane(seed)
        }))
    };
    assert!(with_seed(1).len() == 100 && with_seed(1) == with_seed(1) && with_seed(1) != with_seed(2));
}

pub fn any_comments() -> impl Strategy<Value = Vec<Comment>> {
    let modes = prop::sample::select(vec![Scroll, Scroll, Scroll, Reverse, Top, Bottom]);
    let durations = prop::option::weighted(0.2, 0.1..30.0);
    let one = (0.0..20.0, 0..12, 1.0..1600.0, 10.0..90.0, modes, prop::bool::weighted(0.03), durations).prop_map(
        |(time, word, width, height, mode, own, duration)| {
            let mut comment =
                Comment::new(format!("{word}")).with_time(time).with_size([width, height]).with_mode(mode);
            comment.own = own;
            comment.duration = duration;
            comment
        },
    );
    prop::collection::vec(one, 0..80)
}

/// How near two boxes in the same lanes come sideways, found by looking at many moments.
pub fn closest(a: &Flight, b: &Flight) -> f64 {
    let (from, to) = (a.start.max(b.start), a.end.min(b.end));
    if from >= to - 1e-6 || a.y >= b.y + b.size[1] || b.y >= a.y + a.size[1] {
        return f64::INFINITY;
    }
    let apart = |time: f64| {
        (a.rect_at(time).min[0] - b.rect_at(time).max[0]).max(b.rect_at(time).min[0] - a.rect_at(time).max[0])
    };
    (0..=400).map(|step| apart(from + (to - from) * f64::from(step) / 400.0)).fold(f64::INFINITY, f64::min)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_two_comments_come_within_the_gap(comments in any_comments(), wait in 0.0..3.0f64, merge in 0.0..3.0f64, lanes in 1..12u32) {
        let outcomes = lay_out(comments.clone(), |settings| (settings.overflow, settings.merge_window, settings.lanes) = (Overflow::Wait(wait), merge, Some(lanes)));
        for (comment, outcome) in comments.iter().zip(&outcomes) {
            match outcome {
                CommentOutcome::Shown(flight) => prop_assert!((0.0..=wait + 1e-9).contains(&(flight.start - comment.time))),
                CommentOutcome::Merged(into) => prop_assert!(comments[*into as usize].text == comment.text && !comment.own),
                other => prop_assert!(!comment.own || *other == CommentOutcome::Evicted),
            }
        }
        let flights = flights(&outcomes);
        for (index, a) in flights.iter().enumerate() {
            prop_assert!(flights[..index].iter().all(|b| closest(a, b) >= 20.0 - 1e-4));
        }
    }

    #[test]
    fn nothing_waits_longer_than_it_has_to(pair in any_comments().prop_filter("two", |all| all.len() > 1), lead in 0.0..4.0f64) {
        let [a, b] = [(0, 0.0), (1, lead)].map(|(index, time)| comment(time, pair[index].size[0], pair[index].mode));
        let flights = flights(&lay_out([a, b], one_patient_lane));
        if flights[1].start > lead + 0.06 {
            let (mut longer, mut sooner) = (flights[0], flights[1]);
            (sooner.start, sooner.end) = (sooner.start - 0.05, sooner.end - 0.05);
            // The first still counts until it is a gap past the edge.
            let direction = (longer.x[1] - longer.x[0]) / (1280.0 + longer.size[0]);
            (longer.x[1], longer.end) = (longer.x[1] + direction * 20.0, longer.end + direction.abs() * 160.0 / (1280.0 + longer.size[0]));
            prop_assert!(closest(&longer, &sooner) < 20.0);
        }
    }
}

#[test]
fn an_unmeasured_comment_is_dropped_and_not_drawn_over_others() {
    assert_eq!(CommentDisplay::default().send(Comment::new("hi"), &Stage::new([800, 600])), CommentOutcome::Dropped);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, ..seeded() })]

    #[test]
    fn comments_scheduled_while_it_plays_are_laid_out_as_if_all_were_known(comments in any_comments(), merge in 0..2u8) {
        let stage = Stage::new([1280, 720]);
        let [mut known, mut growing] = [(); 2].map(|()| CommentDisplay::new(settings(|all| all.merge_window = merge.into())));
        for (index, comment) in comments.iter().enumerate() {
            growing.schedule([comment.clone()]);
            known.clear();
            known.schedule(comments[..=index].to_vec());
            let [known, growing] = [&mut known, &mut growing].map(|display| {
                display.clock.seek(index as f64 * 0.4);
                display.refresh(&stage);
                display.placed().map(|placed| (placed.flight, placed.repeats)).collect::<Vec<_>>()
            });
            prop_assert_eq!(known, growing);
        }
    }
}
