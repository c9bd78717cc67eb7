//! Who gets room when there is too little, and the comments that must.

use multiplane_core::{
    CommentMode::*,
    comment::{CommentLayout, CommentOutcome, Emote, Flight, Keyframe, Positioning, lay_out_comments},
    *,
};
use proptest::prelude::*;

use crate::{comment_layout::*, support::*};

/// So many a second for some seconds, with widths from 50 to 500 in a scrambled order.
fn rush(rate: u32, seconds: u32) -> Vec<Comment> {
    let one = |index: u32| comment(f64::from(index) / f64::from(rate), 50.0 + f64::from(index * 37 % 91) * 5.0, Scroll);
    (0..rate * seconds).map(one).collect()
}

fn card(time: f64) -> Comment {
    comment(time, 320.0, Scroll).with_size([320.0, 60.0]).with_kind(CommentKind::Paid("$5".into()))
}

fn assert_apart(flights: &[Flight]) {
    for (index, a) in flights.iter().enumerate() {
        let beside = |b: &&Flight| a.y + 1e-6 < b.y + b.size[1] && b.y + 1e-6 < a.y + a.size[1];
        assert!(flights[..index].iter().filter(beside).all(|b| closest(a, b) >= 0.0), "{a:?}");
    }
}

#[test]
fn in_a_fair_rush_long_comments_survive_at_least_half_as_often_as_short() {
    let comments = rush(60, 60);
    let long_over_short = |fair: bool| {
        let outcomes = lay_out(comments.clone(), |settings| settings.fair = fair);
        let shown = |widths: std::ops::Range<f64>| {
            flights(&outcomes).iter().filter(|flight| widths.contains(&flight.size[0])).count()
        };
        shown(390.0..505.0) as f64 / shown(50.0..165.0) as f64
    };
    assert!(long_over_short(false) < 0.2 && long_over_short(true) >= 0.5, "{}", long_over_short(true));
}

#[test]
fn fairness_changes_nothing_while_there_is_room() {
    assert_eq!(lay_out(rush(4, 60), |settings| settings.fair = true), lay_out(rush(4, 60), |_| {}));
}

fn as_chat(comments: Vec<Comment>) -> CommentLayout {
    lay_out_comments(comments, &CommentSettings::for_chat(), [1280.0, 720.0])
}

#[test]
fn a_chat_shrinks_to_lanes_of_twenty_pixels_in_a_rush_and_loses_nothing_that_fits() {
    let comments: Vec<_> = rush(20, 30).into_iter().chain([comment(60.0, 300.0, Scroll)]).collect();
    assert!(
        lay_out(comments.clone(), |_| {}).iter().filter(|&&outcome| outcome == CommentOutcome::Dropped).count() > 100
    );
    let flights = flights(&as_chat(comments.clone()).outcomes);
    assert_eq!(flights.len(), comments.len());
    for (flight, comment) in flights.iter().zip(&comments) {
        assert!(flight.start - comment.time <= 4.0 && flight.size[1] >= 20.0 && flight.y + flight.size[1] <= 720.001);
    }
    assert_eq!([flights[0].size[1], flights[500].size[1], flights[600].size[1]], [36.0, 20.0, 36.0]);
    assert_apart(&flights);
}

#[test]
fn a_comment_that_may_not_shrink_keeps_its_size_among_those_that_do() {
    let mut comments = rush(20, 30);
    comments.iter_mut().step_by(10).for_each(|comment| comment.may_shrink = false);
    let placed = as_chat(comments).placed;
    let (others, kept): (Vec<_>, Vec<_>) = placed.iter().partition(|placed| placed.comment.may_shrink);
    assert!(kept.len() > 50 && kept.iter().all(|placed| placed.flight.size[1] == 36.0), "{}", kept.len());
    assert!(others.iter().any(|placed| placed.flight.size[1] == 20.0));
    assert_apart(&placed.iter().map(|placed| placed.flight).collect::<Vec<_>>());
}

#[test]
fn pictures_with_no_text_are_not_folded_and_keep_no_room_for_a_mark() {
    let placed = as_chat(vec![Comment::new("").with_size([100.0, 36.0]); 2]).placed;
    assert_eq!(placed.iter().map(|placed| placed.flight.size[0]).collect::<Vec<_>>(), [100.0; 2]);
}

#[test]
fn a_bottom_comment_is_folded_only_with_other_bottom_comments() {
    let repeat = |mode| Comment::new("again").with_size([100.0, 36.0]).with_mode(mode);
    let placed = as_chat([Top, Bottom, Scroll, Top, Bottom].map(repeat).into()).placed;
    assert_eq!(
        Vec::from_iter(placed.iter().map(|placed| (placed.comment.mode, placed.repeats))),
        [(Top, 3), (Bottom, 2)]
    );
}

#[test]
fn one_slow_comment_or_one_that_is_too_tall_to_show_is_no_rush() {
    let slow = CommentSettings::for_chat().with_crossing_time(200.0);
    let giant = comment(0.0, 2000.0, Scroll).with_size([2000.0, 3000.0]);
    for (settings, before) in [(slow, None), (CommentSettings::for_chat(), Some(giant))] {
        let comments = before.into_iter().chain([comment(0.1, 400.0, Scroll)]);
        let outcomes = lay_out_comments(comments, &settings, [1280.0, 720.0]).outcomes;
        assert!(matches!(flights(&outcomes)[..], [Flight { size: [400.0, 36.0], .. }]), "{outcomes:?}");
    }
}

#[test]
fn a_quiet_chat_is_laid_out_at_full_size_with_no_wait() {
    assert_eq!(as_chat(rush(4, 60)).outcomes, lay_out(rush(4, 60), |_| {}));
}

#[test]
fn pinned_comments_of_a_busy_chat_stay_pinned() {
    let pinned =
        (0..60).map(|second| comment(f64::from(second) + 0.01, 250.0, if second % 5 == 0 { Bottom } else { Top }));
    let flights = flights(&as_chat(pinned.chain(rush(8, 60)).collect()).outcomes[..60]);
    let standing = flights.iter().filter(|flight| flight.x[0] == flight.x[1]).count();
    assert!(flights.len() == 60 && standing >= 54, "{standing} of {}", flights.len());
}

#[test]
fn repeats_fold_despite_an_invisible_ending_but_not_across_shown_names() {
    let said = |text: &str| Comment::new(text).with_size([99.0, 36.0]);
    let comments = vec![
        said("gg"),
        said("gg \u{e0000}"),
        said("gg \u{34f}"),
        said("gg\n"),
        said("gg").with_name("bo"),
        said("g g"),
    ];
    let counts: Vec<_> = as_chat(comments).placed.iter().map(|placed| (placed.repeats, placed.merged)).collect();
    assert_eq!(counts, [(4, 3), (1, 0), (1, 0)]);
}

#[test]
fn a_repeat_that_arrives_during_playback_moves_nothing() {
    let stage = Stage::new([1280, 720]);
    let mut display = CommentDisplay::new(CommentSettings::for_chat());
    let said = |time: f64| Comment::new("gg").with_size([200.0, 36.0]).with_mode(Top).with_time(time);
    let mut shown = Vec::new();
    for time in [1.0, 2.0] {
        display.clock.seek(time);
        display.schedule_live([said(time)]);
        display.refresh(&stage);
        shown.extend(display.placed().cloned());
    }
    assert_eq!((shown[0].flight, shown[1].repeats, shown.len()), (shown[1].flight, 2, 2));
    // With no mark to show, the text itself is centred.
    assert_eq!(shown[0].pose_at(1.5).0.position[0], 540.0);
}

#[test]
fn keeping_all_shrinks_a_rush_and_leaves_what_follows_whole() {
    let comments: Vec<_> = rush(100, 12).into_iter().chain([comment(60.0, 300.0, Scroll)]).collect();
    let flights = flights(&lay_out(comments.clone(), |settings| settings.overflow = Overflow::KeepAll));
    assert_eq!(flights.len(), comments.len());
    for (flight, comment) in flights.iter().zip(&comments) {
        assert!(flight.start - comment.time <= 8.0 && flight.size[1] >= 8.0 && flight.y + flight.size[1] <= 720.001);
    }
    assert_eq!(flights[1200].size, [300.0, 36.0]);
    assert_apart(&flights);
}

#[test]
fn a_flood_beyond_any_size_waits_longer_and_is_still_kept() {
    let flood = (0..300).map(|_| comment(0.0, 900.0, Scroll));
    let flights =
        flights(&lay_out(flood, |settings| (settings.overflow, settings.lanes) = (Overflow::KeepAll, Some(2))));
    assert!(flights.len() == 300 && flights[299].start > 8.0);
    assert_apart(&flights);
}

#[test]
fn cards_show_in_order_at_the_bottom_left_through_any_rush() {
    let comments: Vec<_> = (0..60).map(|index| card(5.0 + f64::from(index) * 0.1)).chain(rush(40, 20)).collect();
    let outcomes = lay_out(comments, |_| {});
    let cards = flights(&outcomes[..60]);
    assert_eq!(cards.len(), 60);
    assert!(cards.iter().all(|card| card.x == [10.0; 2] && card.y >= 720.0 * 0.6 && card.start < 120.0));
    assert!(cards.windows(2).all(|pair| pair[0].start <= pair[1].start));
    assert_apart(&flights(&outcomes));
}

#[test]
fn positioned_comments_give_way_only_while_most_others_are_dropped() {
    let keyframes = [0.0, 4.0].map(|age| Keyframe { age, position: [0.0; 2], opacity: 1.0 });
    let art = CommentKind::Positioned(Positioning::new("art", 25.0, keyframes.into()).into());
    let shown = |rate, overflow| {
        let arts = [5.0, 13.0].map(|time| comment(time, 100.0, Scroll).with_kind(art.clone()));
        let outcomes = lay_out(arts.into_iter().chain(rush(rate, 10)), |settings| settings.overflow = overflow);
        [0, 1].map(|index| matches!(outcomes[index], CommentOutcome::Shown(_)))
    };
    assert_eq!(shown(200, Overflow::Drop), [false, true]);
    assert_eq!(shown(200, Overflow::KeepAll), [true, true]);
    assert_eq!(shown(3, Overflow::Drop), [true, true]);
}

#[test]
fn a_card_shrinks_to_fit_one_lane() {
    let flight = flights(&lay_out([card(1.0)], |settings| settings.lanes = Some(1)))[0];
    assert_eq!((flight.start, flight.end, flight.size), (1.0, 11.0, [192.0, 36.0]));
}

#[test]
fn gifts_from_one_sender_add_up_in_one_line() {
    let gift = |time: f64, name: &str, count: u32| {
        Comment::new("rose").with_time(time).with_size([90.0, 27.0]).with_name(name).with_kind(CommentKind::Gift(count))
    };
    let gifts = [gift(0.0, "ann", 3), gift(1.0, "bo", 1), gift(2.0, "ann", 10), gift(30.0, "ann", 1)];
    let layout = lay_out_comments(gifts, &CommentSettings::default(), [1280.0, 720.0]);
    assert_eq!(
        layout.placed.iter().map(|placed| (placed.id, placed.repeats)).collect::<Vec<_>>(),
        [(0, 13), (1, 1), (3, 1)]
    );
    assert!(layout.placed.iter().all(|placed| placed.flight.x[0] > 1000.0 && placed.flight.y >= 612.0));
}

#[test]
fn when_all_are_kept_a_storm_of_gifts_scrolls_and_one_long_comment_stays_whole() {
    let keep_all = |settings: &mut CommentSettings| settings.overflow = Overflow::KeepAll;
    let gift = |at: u32| {
        comment(f64::from(at) / 10.0, 200.0, Scroll).with_name(at.to_string()).with_kind(CommentKind::Gift(1))
    };
    let gifts = flights(&lay_out((0..600).map(gift), keep_all));
    assert!(gifts.len() == 600 && gifts.iter().zip(0..).all(|(gift, at)| gift.start - f64::from(at) / 10.0 <= 8.0));
    assert_apart(&gifts);
    assert_eq!(flights(&lay_out([comment(0.0, 9000.0, Scroll)], keep_all))[0].size, [9000.0, 36.0]);
}

#[test]
fn emotes_are_whole_words_or_enclosed() {
    let text = "Kappa Kappas kappa 12:30:a::a:[a]x a\nKappa";
    let found = Emote::find_in(text, |name| ["Kappa", "a"].contains(&name).then_some(()));
    let found: Vec<_> = found.into_iter().map(|(place, ())| &text[place]).collect();
    assert_eq!(found, ["Kappa", ":a:", ":a:", "[a]", "a", "Kappa"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, ..seeded() })]

    #[test]
    fn comments_of_mixed_sizes_never_overlap(comments in any_comments(), lanes in 1..12u32, lowest in 8.0..40.0, wait in 0.0..4.0) {
        let settings = CommentSettings::for_chat().with_lanes(lanes).with_min_line_height(Some(lowest)).with_overflow(Overflow::Wait(wait));
        assert_apart(&flights(&lay_out_comments(comments, &settings, [1280.0, 720.0]).outcomes));
    }

    #[test]
    fn nothing_is_dropped_or_overlaps_when_all_are_kept(mut comments in any_comments(), lanes in 1..12u32, paid in 0..9usize) {
        comments.retain(|comment| !comment.own);
        for (index, comment) in comments.iter_mut().enumerate().take(paid) {
            comment.kind = if index % 2 == 0 { CommentKind::Paid("".into()) } else { CommentKind::Gift(1) };
        }
        let outcomes = lay_out(comments, |settings| (settings.overflow, settings.lanes) = (Overflow::KeepAll, Some(lanes)));
        prop_assert!(!outcomes.contains(&CommentOutcome::Dropped));
        assert_apart(&flights(&outcomes));
    }
}
