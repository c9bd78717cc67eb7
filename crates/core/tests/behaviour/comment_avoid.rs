//! Comments keep off the avoided parts of a display.

use multiplane_core::{comment::*, *};
use oorandom::Rand32;

#[test]
fn no_comment_of_any_kind_touches_an_avoided_part() {
    let overflows = [Overflow::Drop, Overflow::Wait(4.0), Overflow::RandomLane(1), Overflow::KeepAll];
    for (seed, overflow) in (0..16).zip(overflows.into_iter().cycle()) {
        let mut random = Rand32::new(seed);
        let mut up_to = |most: u32| f64::from(random.rand_range(0..most));
        let parts = [0; 2].map(|_| Rect::centered([up_to(1280), up_to(720)], [50.0 + up_to(300), 20.0 + up_to(200)]));
        let comment = |index: usize| {
            let modes = [CommentMode::Scroll, CommentMode::Reverse, CommentMode::Top, CommentMode::Bottom];
            let keyframes = [0.0, 3.0].map(|age| Keyframe { age, position: [up_to(672), up_to(438)], opacity: 1.0 });
            let kind = match index % 23 {
                0 => CommentKind::Paid("$5".into()),
                1 => CommentKind::Gift(1),
                2 => CommentKind::Positioned(Positioning::new("art", 20.0, keyframes.into()).into()),
                _ => CommentKind::Ordinary,
            };
            let plain =
                Comment::new(index.to_string()).with_size([40.0 + up_to(300), 36.0]).with_time(up_to(3000) / 100.0);
            plain.with_mode(modes[index % 4]).with_kind(kind).with_own(index.is_multiple_of(97))
        };
        let settings = CommentSettings::for_chat().with_overflow(overflow).with_avoided(parts);
        let layout = lay_out_comments((0..600).map(comment), &settings, [1280.0, 720.0]);
        assert!(layout.placed.len() > 60, "only {} are shown", layout.placed.len());
        for placed in &layout.placed {
            for step in 0..50 {
                let Flight { start, end, size, .. } = placed.flight;
                let [x, y] = placed.pose_at(start + (end - start) * f64::from(step) / 50.0).0.position;
                let rect = Rect::new([x + 0.01, y + 0.01], [x + size[0] - 0.01, y + size[1] - 0.01]);
                assert!(!parts.iter().any(|part| part.overlaps(&rect)), "{placed:?} with the seed {seed}");
            }
        }
    }
}

#[test]
fn a_card_moves_up_or_across_to_keep_off_a_part() {
    let card = Comment::new("thanks").with_size([300.0, 72.0]).with_kind(CommentKind::Paid("$5".into()));
    let corner_of = |part: Rect| {
        let layout =
            lay_out_comments([card.clone()], &CommentSettings::default().with_avoided([part]), [1280.0, 720.0]);
        layout.placed[0].flight.rect_at(0.0).min
    };
    assert_eq!(corner_of(Rect::new([0.0, 360.0], [400.0, 720.0])), [10.0, 288.0]);
    assert_eq!(corner_of(Rect::new([0.0, 0.0], [400.0, 720.0])), [970.0, 648.0]);
}

#[test]
fn positioned_comments_that_are_kept_in_a_flood_are_faint() {
    let keyframes = [0.0, 5.0].map(|age| Keyframe { age, position: [0.0; 2], opacity: 1.0 });
    let art = Comment::new("art").with_size([672.0, 438.0]).with_time(2.0);
    let art = art.with_kind(CommentKind::Positioned(Positioning::new("art", 20.0, keyframes.into()).into()));
    let opacity_among = |count: u32| {
        let crowd = (0..count).map(|index| Comment::new(index.to_string()).with_size([300.0, 36.0]).with_time(1.0));
        let settings = CommentSettings::for_chat().with_overflow(Overflow::KeepAll);
        lay_out_comments(crowd.chain([art.clone()]), &settings, [672.0, 438.0]).placed.pop().unwrap().pose_at(3.0).1
    };
    assert_eq!([opacity_among(3), opacity_among(2000)], [1.0, 0.1]);
}
