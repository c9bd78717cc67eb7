//! Prints the result of `multiplane comments`: one JSON line for each record, or a summary of the counts.

use std::io::{self, BufWriter, Write};

use multiplane_core::{CommentKind, CommentSettings, comment::CommentOutcome};
use multiplane_formats::CommentRecord;
use serde_json::{Value, json};

use super::tally::remedy;
use crate::terminal;

/// A comment record and the outcome of its layout. The outcome is `None` for a record that was filtered out or is
/// unsupported.
type Outcome<'r> = (&'r CommentRecord, Option<CommentOutcome>);

#[derive(Clone, Copy)]
enum State {
    Shown,
    Merged,
    Dropped,
    Filtered,
    Unsupported,
}

impl State {
    const ALL: [Self; 5] = [Self::Shown, Self::Merged, Self::Dropped, Self::Filtered, Self::Unsupported];

    fn of((record, fate): Outcome<'_>) -> Self {
        match fate {
            Some(CommentOutcome::Shown(_)) => Self::Shown,
            Some(CommentOutcome::Merged(_)) => Self::Merged,
            Some(_) => Self::Dropped,
            None if record.can_be_shown() => Self::Filtered,
            None => Self::Unsupported,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Shown => "shown",
            Self::Merged => "merged",
            Self::Dropped => "dropped",
            Self::Filtered => "filtered",
            Self::Unsupported => "unsupported",
        }
    }
}

pub struct Report<'a> {
    /// The seconds that `--offset` added to each record's time.
    pub offset: f64,
    /// The name of the input file. Set only with `--each`, where the output covers several files.
    pub file: Option<&'a str>,
}

impl Report<'_> {
    pub fn print_lines<'r>(&self, outcomes: impl Iterator<Item = Outcome<'r>>) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        for outcome in outcomes {
            writeln!(out, "{}", terminal::json(&line(outcome, self.offset, self.file)))?;
        }
        out.flush()
    }

    /// Prints how many comments were shown, merged, dropped and so on. Comments that end before time 0 can never be
    /// seen, so they are not counted.
    pub fn print_count<'r>(
        &self,
        outcomes: impl Iterator<Item = Outcome<'r>>,
        fates: &[CommentOutcome],
        settings: &CommentSettings,
    ) -> io::Result<()> {
        let has_passed = |fate: &CommentOutcome| matches!(fate, CommentOutcome::Shown(flight) if flight.end <= 0.0);
        let is_too_early = |&(record, fate): &Outcome<'_>| match fate {
            Some(CommentOutcome::Merged(into)) => has_passed(&fates[into as usize]),
            Some(fate @ CommentOutcome::Shown(_)) => has_passed(&fate),
            _ => record.comment.time + self.offset + settings.crossing_time <= 0.0,
        };
        let mut too_early = 0;
        let mut counts = [0; State::ALL.len()];
        for outcome in outcomes {
            *(if is_too_early(&outcome) { &mut too_early } else { &mut counts[State::of(outcome) as usize] }) += 1;
        }
        let file = self.file.map(|file| terminal::escape_controls(file) + ": ").unwrap_or_default();
        if too_early > 0 {
            log::info!("{file}{too_early} comments pass before the start, and are not counted; --offset moves them");
        }
        let total: u64 = counts.iter().sum();
        let parts = State::ALL.map(|state| format!("{} {}", counts[state as usize], state.name())).join(", ");
        writeln!(io::stdout(), "{file}{total} comments: {parts}{}", remedy(counts[State::Dropped as usize], settings))
    }
}

fn line(outcome @ (record, fate): Outcome<'_>, offset: f64, file: Option<&str>) -> Value {
    let CommentRecord { comment, mode, size, sender, name, .. } = record;
    let (kind, amount) = match &comment.kind {
        CommentKind::Paid(amount) => ("paid", Some(&**amount)),
        CommentKind::Gift(_) => ("gift", None),
        _ if *mode == 7 => ("positioned", None),
        _ => ("ordinary", None),
    };
    let mut line = json!({
        "time": comment.time + offset, "mode": mode, "size": size, "color": comment.color.to_string(), "text": &*comment.text,
        "sender": sender, "kind": kind, "state": State::of(outcome).name(),
    });
    let name = Some(name.as_str()).filter(|name| !name.is_empty());
    for (key, value) in [("name", name), ("amount", amount), ("file", file)] {
        value.into_iter().for_each(|value| line[key] = value.into());
    }
    if let Some(CommentOutcome::Shown(flight)) = fate {
        let values = [flight.start, flight.end, flight.x[0], flight.x[1], flight.y, flight.size[0], flight.size[1]];
        for (key, value) in ["start", "end", "x0", "x1", "y", "width", "height"].into_iter().zip(values) {
            line[key] = value.into();
        }
    }
    line
}
