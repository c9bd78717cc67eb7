//! Prints the result of `multiplane comments`: one JSON line for each record, or a summary of the counts.

use std::io::{self, BufWriter, Write};

use multiplane_core::{CommentKind, CommentSettings, comment::CommentOutcome};
use multiplane_formats::CommentRecord;
use serde_json::{Value, json};

use super::tally::remedy;
use crate::terminal;

/// A comment record and the outcome of its layout. The outcome is `None` for a record that was filtered out or is
/// unsupported.
type Entry<'r> = (&'r CommentRecord, Option<CommentOutcome>);

#[derive(Clone, Copy)]
enum State {
    Shown,
    Merged,
    Dropped,
    Filtered,
    Unsupported,
}

impl State {
    /// The name of each state, in the order of the variants.
    const NAMES: [&str; 5] = ["shown", "merged", "dropped", "filtered", "unsupported"];

    fn of((record, outcome): Entry<'_>) -> Self {
        match outcome {
            Some(CommentOutcome::Shown(_)) => Self::Shown,
            Some(CommentOutcome::Merged(_)) => Self::Merged,
            Some(_) => Self::Dropped,
            None if record.can_be_shown() => Self::Filtered,
            None => Self::Unsupported,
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
    pub fn print_lines<'r>(&self, entries: impl Iterator<Item = Entry<'r>>) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        for entry in entries {
            writeln!(out, "{}", terminal::json(&line(entry, self.offset, self.file)))?;
        }
        out.flush()
    }

    /// Prints how many comments were shown, merged, dropped and so on. Comments that end before time 0 can never be
    /// seen, so they are not counted.
    pub fn print_count<'r>(
        &self,
        entries: impl Iterator<Item = Entry<'r>>,
        outcomes: &[CommentOutcome],
        settings: &CommentSettings,
    ) -> io::Result<()> {
        let has_passed =
            |outcome: &CommentOutcome| matches!(outcome, CommentOutcome::Shown(flight) if flight.end <= 0.0);
        let is_too_early = |&(record, outcome): &Entry<'_>| match outcome {
            Some(CommentOutcome::Merged(into)) => has_passed(&outcomes[into as usize]),
            Some(outcome @ CommentOutcome::Shown(_)) => has_passed(&outcome),
            _ => record.comment.time + self.offset + settings.crossing_time <= 0.0,
        };
        let mut too_early = 0;
        let mut counts = [0; State::NAMES.len()];
        for entry in entries {
            *(if is_too_early(&entry) { &mut too_early } else { &mut counts[State::of(entry) as usize] }) += 1;
        }
        let file = self.file.map(|file| terminal::escape_controls(file) + ": ").unwrap_or_default();
        if too_early > 0 {
            log::info!(
                "{file}the start comes after {}, which the counts leave out; --offset moves the chat",
                crate::terminal::comments(too_early)
            );
        }
        let total: u64 = counts.iter().sum();
        let parts: Vec<String> =
            counts.iter().zip(State::NAMES).map(|(count, name)| format!("{count} {name}")).collect();
        let remedy = remedy(counts[State::Dropped as usize], settings);
        writeln!(io::stdout(), "{file}{}: {}{remedy}", crate::terminal::comments(total), parts.join(", "))
    }
}

fn line(entry @ (record, outcome): Entry<'_>, offset: f64, file: Option<&str>) -> Value {
    let CommentRecord { comment, mode, size, sender, name, .. } = record;
    let (kind, amount) = match &comment.kind {
        CommentKind::Paid(amount) => ("paid", Some(&**amount)),
        CommentKind::Gift(_) => ("gift", None),
        _ if *mode == 7 => ("positioned", None),
        _ => ("ordinary", None),
    };
    let mut line = json!({
        "time": comment.time + offset, "mode": mode, "size": size, "color": comment.color.to_string(), "text": &*comment.text,
        "sender": sender, "kind": kind, "state": State::NAMES[State::of(entry) as usize],
    });
    let name = Some(name.as_str()).filter(|name| !name.is_empty());
    for (key, value) in [("name", name), ("amount", amount), ("file", file)] {
        value.into_iter().for_each(|value| line[key] = value.into());
    }
    if let Some(CommentOutcome::Shown(flight)) = outcome {
        let values = [flight.start, flight.end, flight.x[0], flight.x[1], flight.y, flight.size[0], flight.size[1]];
        for (key, value) in ["start", "end", "x0", "x1", "y", "width", "height"].into_iter().zip(values) {
            line[key] = value.into();
        }
    }
    line
}
