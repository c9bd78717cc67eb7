#![no_main]

use multiplane_core::{CommentDisplay, CommentSettings, Overflow, Stage};
use multiplane_formats::{AssSpan, AssWriter, CommentRecord, FileKind, load_comment_stream, load_comments};
use multiplane_fuzz::{MAIN, Parts};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    FileKind::of(MAIN.as_ref(), bytes);
    let file = load_comments(MAIN, &Parts(bytes)).unwrap_or_default();
    let mut records = file.records;
    records.extend(load_comment_stream(MAIN, bytes).unwrap_or_default().records);
    records.push(CommentRecord::from_line(&String::from_utf8_lossy(bytes)));

    let overflow = [Overflow::Drop, Overflow::Wait(1.0), Overflow::KeepAll][bytes.len() % 3];
    let settings = CommentSettings::for_chat().with_overflow(overflow).with_fair(true);
    let (mut display, mut subtitles) = (CommentDisplay::new(settings), AssWriter::new([320, 180], "a", false));
    display.clock.seek(records[0].comment.time + 1.0);
    display.schedule(records.into_iter().map(|CommentRecord { comment, .. }| {
        let size = [comment.text.len() as f64, 1.0].map(|ems| ems * 25.0 * comment.font_scale);
        comment.with_size(size)
    }));
    display.refresh(&Stage::new([320, 180]));
    for placed in display.placed() {
        subtitles.add_comment(placed, &[AssSpan::new(&placed.comment.text, "a", [0.0; 2], [20.0, 5.0])]);
    }
    // No comment can start a line of its own in the subtitles.
    let written = subtitles.finish();
    assert!(written.lines().skip_while(|line| *line != "[Events]").skip(2).all(|line| line.starts_with("Dialogue: ")));
});
