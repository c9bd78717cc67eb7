//! Writes laid-out comments as ASS subtitles.

use std::collections::BTreeMap;

use multiplane_core::{Color, CommentDisplay, CommentKind, PlacedComment, comment::CommentLayout};
use multiplane_formats::{AssSpan, AssWriter};
use multiplane_text::{TextStyle, Typesetter};

/// About this many comments are sampled to find a file's main font family.
const SAMPLE: usize = 200;

pub fn of(layout: &CommentLayout, display: &CommentDisplay, typesetter: &mut Typesetter, size: [u32; 2]) -> String {
    let mut writer = AssWriter::new(size, &main_family(layout, display, typesetter), typesetter.is_bold());
    let opacity = Color::rgba(255, 255, 255, (display.opacity * 255.0).round() as u8);
    let is_art = |placed: &&PlacedComment| matches!(placed.comment.kind, CommentKind::Positioned(_));
    // Positioned comments are written first, so that they are drawn under the other comments.
    for placed in layout.placed.iter().filter(is_art).chain(layout.placed.iter().filter(|placed| !is_art(placed))) {
        for (rect, color) in typesetter.comment_panels(placed, &display.settings) {
            writer.add_panel(&placed.flight, rect, color.tinted(opacity));
        }
        let runs = typesetter.comment_runs(placed, &display.settings);
        let spans = runs.iter().map(|run| {
            let mut span = AssSpan::new(&run.text, &run.family, run.baseline, run.extent);
            span.color = run.color.tinted(opacity);
            span.bold = run.bold;
            span.outline = (run.outline, TextStyle::default().outline_for(span.color));
            span
        });
        writer.add_comment(placed, &spans.collect::<Vec<_>>());
        if placed.comment.boxed {
            writer.add_box(&placed.flight, placed.comment.color.tinted(opacity));
        }
    }
    writer.finish()
}

/// The font family that covers the most characters. The ASS style names this family, so editors show it and players
/// fall back on it.
fn main_family(layout: &CommentLayout, display: &CommentDisplay, typesetter: &mut Typesetter) -> String {
    let mut letters = BTreeMap::<String, usize>::new();
    for placed in layout.placed.iter().step_by(layout.placed.len() / SAMPLE + 1) {
        for run in typesetter.comment_runs(placed, &display.settings) {
            *letters.entry(run.family).or_default() += run.text.chars().count();
        }
    }
    letters.into_iter().max_by_key(|&(_, count)| count).map_or("sans-serif".into(), |(family, _)| family)
}
