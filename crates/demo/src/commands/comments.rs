use std::io::{self, BufWriter, Write};

use anyhow::{Result, bail};
use multiplane_core::{Color, CommentDisplay, CommentLayout, Fate, Stage, lay_out_comments};
use multiplane_formats::{AssSpan, AssWriter, CommentRecord, Disk};
use multiplane_player::Loader;
use multiplane_text::{TextStyle, Typesetter};
use serde_json::{Value, json};

use crate::{
    cli::{BadUsage, Comments},
    load,
    output::AtomicFile,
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
    let (options, loader) = (args.flags.options(), Loader::new(&Disk));
    let filter = load::report(options.filter(), &loader)?;
    let mut records = Vec::new();
    for input in load::whole_inputs(&args.inputs)? {
        records.extend(load::report(loader.comments(&input), &loader)?);
    }
    let mut typesetter = load::report(options.typesetter(&loader), &loader)?;
    let display = options.display(args.size.map(f64::from));

    let is_wanted = |record: &CommentRecord| record.is_supported() && !filter.blocks(record);
    let measured = records
        .iter()
        .filter(|record| is_wanted(record))
        .map(|record| typesetter.measured(record.comment.clone(), &display.settings));
    let layout =
        lay_out_comments(measured, &display.settings, display.viewport(&Stage::new(args.size)).size.map(f64::from));

    if let Some(path) = &args.output {
        let file = AtomicFile::new(path, &loader.paths())?;
        file.write(subtitles(&layout, &display, &mut typesetter, args.size).as_bytes())?;
        file.commit()?;
    }

    let mut out = BufWriter::new(io::stdout().lock());
    let mut fates = layout.fates.iter();
    let mut counts = [0; STATES.len()];
    for record in &records {
        let fate = if is_wanted(record) { fates.next() } else { None };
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
        for (key, value) in ["start", "end", "x0", "x1", "y", "width", "height"].into_iter().zip(values) {
            line[key] = value.into();
        }
    }
    line
}

fn subtitles(layout: &CommentLayout, display: &CommentDisplay, typesetter: &mut Typesetter, size: [u32; 2]) -> String {
    let mut writer = AssWriter::new(size);
    let opacity = Color::rgba(255, 255, 255, (display.opacity * 255.0).round() as u8);
    for placed in &layout.placed {
        let runs = typesetter.comment_runs(placed, &display.settings);
        let spans = runs.iter().map(|run| {
            let mut span = AssSpan::new(&run.text, &run.family, run.baseline, run.extent);
            span.color = run.color.tinted(opacity);
            span.outline = (run.size * typesetter.comment_outline, TextStyle::default().outline_for(span.color));
            span
        });
        writer.add_text(&placed.flight, &spans.collect::<Vec<_>>());
        if placed.comment.boxed {
            writer.add_box(&placed.flight, placed.comment.color.tinted(opacity));
        }
    }
    writer.finish()
}
