use std::{
    collections::HashMap,
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use multiplane_core::{CommentKind, Fate, Stage, lay_out_comments};
use multiplane_formats::{CommentFilter, CommentRecord, Disk};
use multiplane_player::{CommentOptions, Loader};
use multiplane_text::Typesetter;
use serde_json::{Value, json};

use super::tally::Waits;
use crate::{
    cli::{BadUsage, Comments},
    load,
    output::{AtomicFile, Interrupted, subtitles},
    progress::WatchedDisk,
    terminal,
};

const STATES: [&str; 5] = ["shown", "merged", "dropped", "filtered", "unsupported"];

/// What all the files of a batch share.
struct Job<'a> {
    args: &'a Comments,
    options: CommentOptions,
    filter: CommentFilter,
    /// Looking for fonts is slow, so one is kept for as long as it has been given no emotes.
    typesetter: Option<Typesetter>,
    /// The files that must not be written over.
    sources: Vec<PathBuf>,
}

pub fn comments(args: &Comments) -> Result<()> {
    let is_ass = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ass"));
    match args.output.as_ref().map(is_ass) {
        Some(true) if args.each => bail!(BadUsage("with --each, -o is a folder".into())),
        Some(false) if !args.each => {
            bail!(BadUsage(
                "-o writes subtitles, so its name must end in .ass; for video, use `multiplane render`".into()
            ))
        }
        _ => {}
    }
    let (options, loader) = (args.flags.options(), Loader::new(&Disk));
    let filter = load::report(options.filter(&loader), &loader)?;
    let typesetter = Some(load::report(options.typesetter(&loader), &loader)?);
    let mut job = Job { args, options, filter, typesetter, sources: [loader.paths(), args.inputs.clone()].concat() };
    if args.each { job.run_each() } else { job.run(&args.inputs, args.output.as_deref()) }
}

impl Job<'_> {
    fn run_each(&mut self) -> Result<()> {
        let Comments { inputs, output: folder, .. } = self.args;
        if let Some(folder) = folder {
            fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let (mut written, mut failures) = (HashMap::<PathBuf, &Path>::new(), 0);
        for input in inputs {
            let output = folder.as_ref().map(|folder| folder.join(subtitle_name(input)));
            let outcome = match output.as_ref().and_then(|output| written.get_key_value(output)) {
                Some((output, first)) => {
                    Err(anyhow!("{}: {} has been written for {}", input.display(), output.display(), first.display()))
                }
                None => self.run(std::slice::from_ref(input), output.as_deref()),
            };
            match outcome {
                Ok(()) => written.extend(output.map(|output| (output, input.as_path()))),
                Err(error) if error.is::<Interrupted>() || error.is::<io::Error>() => return Err(error),
                Err(error) => {
                    log::error!("{error:#}");
                    failures += 1;
                }
            }
        }
        ensure!(failures == 0, "{failures} of {} files failed", inputs.len());
        Ok(())
    }

    fn run(&mut self, inputs: &[PathBuf], output: Option<&Path>) -> Result<()> {
        let disk = WatchedDisk::default();
        let measuring = |done, all| disk.show_measuring(done, all);
        let loader = Loader::new(&disk).with_progress(&measuring);
        let read = |input| load::report(loader.comments(&input), &loader);
        let files = load::whole_inputs(inputs)?.into_iter().map(read).collect::<Result<Vec<_>>>()?;
        let mut typesetter =
            self.typesetter.take().map_or_else(|| load::report(self.options.typesetter(&loader), &loader), Ok)?;
        // Subtitles show an emote's name, so that is what needs room.
        if output.is_none() {
            load::report(self.options.add_emotes(&files, false, &mut typesetter, &loader), &loader)?;
        }
        let has_emotes = output.is_none() && files.iter().any(|file| !file.emotes.is_empty());

        let (records, display) = (self.options.records(files), self.options.display(self.args.size.map(f64::from)));
        let measured = loader.measured(records.iter(), &self.filter, display.settings, &mut typesetter);
        let size = display.viewport(&Stage::new(self.args.size)).size.map(f64::from);
        let layout = lay_out_comments(measured, &display.settings, size);
        if let Some(path) = output {
            let file = AtomicFile::new(path, &self.sources)?;
            file.write(subtitles::of(&layout, &display, &mut typesetter, self.args.size).as_bytes())?;
            file.commit()?;
        }
        let mut waits = Waits::default();
        layout.placed.iter().for_each(|placed| waits.count(placed, &display));
        waits.report();
        self.typesetter = (!has_emotes).then_some(typesetter);
        self.print(&records, &layout.fates, inputs.first().filter(|_| self.args.each))
    }

    fn print(&self, records: &[CommentRecord], fates: &[Fate], file: Option<&PathBuf>) -> Result<()> {
        let (mut out, mut fates) = (BufWriter::new(io::stdout().lock()), fates.iter());
        let (file, mut counts) = (file.map(|file| file.to_string_lossy()), [0; STATES.len()]);
        for record in records {
            let fate = if record.can_be_shown() && !self.filter.blocks(record) { fates.next() } else { None };
            let state = match fate {
                Some(Fate::Shown(_)) => 0,
                Some(Fate::Merged(_)) => 1,
                Some(_) => 2,
                None if record.can_be_shown() => 3,
                None => 4,
            };
            counts[state] += 1;
            if self.args.json {
                writeln!(out, "{}", terminal::json(&line(record, STATES[state], fate, file.as_deref())))?;
            }
        }
        if !self.args.json {
            let counts: Vec<String> =
                counts.iter().zip(STATES).map(|(count, state)| format!("{count} {state}")).collect();
            let file = file.map(|file| terminal::escape_controls(&file) + ": ").unwrap_or_default();
            writeln!(out, "{file}{} comments: {}", records.len(), counts.join(", "))?;
        }
        Ok(out.flush()?)
    }
}

/// Players look for subtitles with the video's name, so what recorders add to that is taken off.
fn subtitle_name(input: &Path) -> PathBuf {
    let without = |name: PathBuf, extension: &str| {
        if name.extension() == Some(extension.as_ref()) { name.with_extension("") } else { name }
    };
    let name = without(input.file_name().unwrap_or_default().into(), "gz");
    without(name.with_extension(""), "live_chat").with_added_extension("ass")
}

fn line(record: &CommentRecord, state: &str, fate: Option<&Fate>, file: Option<&str>) -> Value {
    let CommentRecord { comment, mode, size, sender, name, .. } = record;
    let (kind, amount) = match &comment.kind {
        CommentKind::Paid(amount) => ("paid", Some(&**amount)),
        CommentKind::Gift(_) => ("gift", None),
        _ if *mode == 7 => ("positioned", None),
        _ => ("ordinary", None),
    };
    let mut line = json!({
        "time": comment.time, "mode": mode, "size": size, "color": comment.color.to_string(), "text": &*comment.text,
        "sender": sender, "kind": kind, "state": state,
    });
    let name = Some(name.as_str()).filter(|name| !name.is_empty());
    for (key, value) in [("name", name), ("amount", amount), ("file", file)] {
        value.into_iter().for_each(|value| line[key] = value.into());
    }
    if let Some(Fate::Shown(flight)) = fate {
        let values = [flight.start, flight.end, flight.x[0], flight.x[1], flight.y, flight.size[0], flight.size[1]];
        for (key, value) in ["start", "end", "x0", "x1", "y", "width", "height"].into_iter().zip(values) {
            line[key] = value.into();
        }
    }
    line
}
