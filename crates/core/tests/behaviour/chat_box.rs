//! A display that is a chat box.

use std::collections::HashSet;

use multiplane_core::{comment::*, *};
use oorandom::Rand32;

/// The default box is 500 wide, so it fits this size at a scale of 1.
const SIZE: [u32; 2] = [500, 400];

fn message(time: f64, height: f64) -> Comment {
    Comment::new("same").with_size([500.0, height]).with_time(time)
}

fn chat(chat_box: ChatBox, messages: impl IntoIterator<Item = Comment>) -> CommentDisplay {
    let mut display = CommentDisplay::new(CommentSettings::for_chat().with_chat_box(chat_box));
    display.schedule(messages);
    display
}

fn at(display: &mut CommentDisplay, time: f64, size: [u32; 2]) -> Vec<PlacedComment> {
    display.clock.seek(time);
    display.refresh(&Stage::new(size));
    display.placed().cloned().collect()
}

fn tops(placed: &[PlacedComment]) -> Vec<f64> {
    placed.iter().map(|placed| (placed.flight.y * 1e6).round() / 1e6).collect()
}

#[test]
fn a_message_slides_in_at_the_bottom_and_pushes_the_others_up() {
    let mut display = chat(ChatBox::default(), [message(1.0, 40.0), message(5.0, 100.0)]);
    assert_eq!(at(&mut display, 0.9, SIZE), []);
    assert_eq!(tops(&at(&mut display, 4.0, SIZE)), [360.0]);
    assert_eq!(tops(&at(&mut display, 5.15, SIZE)), [310.0, 350.0]);
    assert_eq!(tops(&at(&mut display, 1e6, SIZE)), [260.0, 300.0]);
    let halved = at(&mut display, 6.0, [250, 60]);
    assert_eq!((tops(&halved), halved[1].flight.size, halved[1].scale), (vec![-10.0, 10.0], [250.0, 50.0], 0.5));
}

#[test]
fn a_message_can_fade() {
    let mut display = chat(ChatBox::default().with_fade_after(3.0), [message(1.0, 40.0)]);
    let opacities =
        [3.9, 4.5, 5.0].map(|time| at(&mut display, time, SIZE).first().map(|placed| placed.pose_at(time).1));
    assert_eq!(opacities, [Some(1.0), Some(0.5), None]);
}

#[test]
fn every_message_of_any_chat_is_seen_with_no_gap_or_overlap_and_a_seek_shows_the_same() {
    for seed in 0..6 {
        let mut random = Rand32::new(seed);
        // A third of the messages come in one instant.
        let mut one = |index: u32| {
            let time = if index.is_multiple_of(3) { 10.0 } else { f64::from(random.rand_range(0..30_000)) / 1000.0 };
            message(time, 45.0 * f64::from(random.rand_range(1..4)))
        };
        let messages: Vec<Comment> = (0..600).map(&mut one).collect();
        let layout = lay_out_comments(messages.clone(), &chat(ChatBox::default(), []).settings, [500.0, 400.0]);
        let mut playing = chat(ChatBox::default(), messages.clone());
        let mut seen = HashSet::new();
        for frame in 0..35 * 60 {
            let time = f64::from(frame) / 60.0;
            let placed = at(&mut playing, time, SIZE);
            for pair in placed.windows(2) {
                assert!((pair[0].flight.y + pair[0].flight.size[1] - pair[1].flight.y).abs() < 1e-6);
            }
            for own in &placed {
                let CommentOutcome::Shown(flight) = layout.outcomes[own.id as usize] else { panic!("it is not shown") };
                assert!(own.comment.time <= flight.start && (flight.start..flight.end).contains(&time));
                assert!(flight.start - own.comment.time < 6.0, "it is late");
                seen.insert(own.id);
            }
            if frame % 200 == 0 {
                assert_eq!(at(&mut chat(ChatBox::default(), messages.clone()), time, SIZE), placed);
            }
        }
        assert_eq!((seen.len(), playing.tally().shown, playing.tally().dropped), (600, 600, 0));
    }
}

#[test]
fn live_messages_show_as_scheduled_ones_do_and_are_forgotten() {
    let times = || (0..3000).map(|index| f64::from(index) / 40.0);
    let mut scheduled = chat(ChatBox::default(), times().map(|time| message(time, 45.0)));
    let mut live = chat(ChatBox::default(), []);
    for time in times() {
        live.clock.seek(time);
        assert!(matches!(live.send(message(0.0, 45.0), &Stage::new(SIZE)), CommentOutcome::Shown(_)));
        assert_eq!(tops(&at(&mut live, time, SIZE)), tops(&at(&mut scheduled, time, SIZE)), "at {time}");
    }
    assert!(live.scheduled().len() < 400 && live.tally().shown == 3000);
}

#[test]
fn a_paused_box_holds_a_bounded_number_of_live_messages() {
    let mut live = chat(ChatBox::default(), []);
    live.settings.limit = 100;
    for _ in 0..2000 {
        live.send(message(0.0, 45.0), &Stage::new(SIZE));
    }
    assert!(live.scheduled().len() < 400);
}
