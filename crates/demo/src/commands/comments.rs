use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail};
use multiplane_core::{Color, CommentDisplay, CommentLayout, Fate, Stage, lay_out_comments};
use multiplane_formats::{AssSpan, AssWriter, CommentRecord};
use multiplane_text::{TextStyle, Typesetter};
use serde_json::{Value, json};

use crate::{
    cli::{BadUsage, Comments},
    comments,
    output::Staged,
    sources::Sources,
    terminal,
};

const STATES: [&str; 5] = ["shown", "merged", "dropped", "filtered", "unsupported"];

pub fn comments(args: &Comments) -> Result<()> {
    if args
        .output
        .as_ref()
        .is_some_and(|path| !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ass")))
    {
        bail!(BadUsage("-o writes subtitles, so its name must end in .ass; for video, use `multiplane render`".into()));
    }
    let (sources, filter, mut display) = (Sources::default(), args.flags.filter()?, CommentDisplay::default());
    let records = args.inputs.iter().map(|path| comments::read(path, &sources)).collect::<Result<Vec<_>>>()?.concat();
    let mut typesetter = args.flags.typesetter(&sources)?;
    args.flags.apply(&mut display);
    args.flags.fit(&mut display.settings, args.size.map(f64::from));

    let is_wanted = |record: &CommentRecord| record.is_supported() && !filter.blocks(record);
    let measured = records
        .iter()
        .filter(|record| is_wanted(record))
        .map(|record| typesetter.measured(record.comment.clone(), &display.settings));
    let layout =
        lay_out_comments(measured, &display.settings, display.viewport(&Stage::new(args.size)).size.map(f64::from));

    if let Some(path) = &args.output {
        let file = Staged::new(path, &sources.into_paths())?;
        file.write(subtitles(&layout, &display, &mut typesetter, args.size).as_bytes())?;
        file.commit()?;
    }

    let (mut out, mut fates, mut counts) =
        (BufWriter::new(io::stdout().lock()), layout.fates.iter(), [0; STATES.len()]);
    for record in &records {
        let fate = is_wanted(record).then(|| fates.next()).flatten();
        let state = match fate {
            Some(Fate::Shown(_)) => 0,
            Some(Fate::Merged(_)) => 1,
            Some(_) => 2,
            None if record.is_supported() => 3,
            None => 4,
        };
        counts[state] += 1;
        if args.json {
            writeln!(out, "{}", terminal::json(&line(record, STATES[state], fate)))?;
        }
    }
    if !args.json {
        let counts: Vec<String> = counts.iter().zip(STATES).map(|(count, state)| format!("{count} {state}")).collect();
        writeln!(out, "{} comments: {}", records.len(), counts.join(", "))?;
    }
    Ok(out.flush()?)
}

fn line(record: &CommentRecord, state: &str, fate: Option<&Fate>) -> Value {
    let CommentRecord { comment, mode, size, sender, .. } = record;
    let mut line = json!({
        "time": comment.time, "mode": mode, "size": size, "color": comment.color.to_string(), "text": &*comment.text,
        "sender": sender, "state": state,
    });
    if let Some(Fate::Shown(flight)) = fate {
        let values = [flight.start, flight.end, flight.x[0], flight.x[1], flight.y, flight.size[0], flight.size[1]];
        ["start", "end", "x0", "x1", "y", "width", "height"]
            .into_iter()
            .zip(values)
            .for_each(|(key, value)| line[key] = value.into());
    }
    line
}

fn subtitles(layout: &CommentLayout, display: &CommentDisplay, typesetter: &mut Typesetter, size: [u32; 2]) -> String {
    let (mut writer, veil) =
        (AssWriter::new(size), Color::rgba(255, 255, 255, (display.opacity * 255.0).round() as u8));
    for placed in &layout.placed {
        let runs = typesetter.comment_runs(placed, &display.settings);
        let spans = runs.iter().map(|run| {
            let mut span = AssSpan::new(&run.text, &run.family, run.baseline, run.extent);
            span.color = run.color.tinted(veil);
            span.outline = (run.size * typesetter.comment_outline, TextStyle::default().outline_for(span.color));
            span
        });
        writer.add_text(&placed.flight, &spans.collect::<Vec<_>>());
        if placed.comment.boxed {
            writer.add_box(&placed.flight, placed.comment.color.tinted(veil));
        }
    }
    writer.finish()
}
