use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use multiplane_core::{Stage, comment::lay_out_comments};
use multiplane_formats::{CommentFile, CommentIntake, Disk, Files};
use multiplane_player::{CommentOptions, Loader};
use multiplane_text::Typesetter;

use super::{comment_report::Report, tally::Waits};
use crate::{cli, load, output, progress};

/// The state that all input files of one `multiplane comments` run share.
struct Job<'a> {
    args: &'a cli::Comments,
    video: Option<output::Video>,
    /// The picture's size.
    size: [u32; 2],
    options: CommentOptions,
    intake: CommentIntake,
    /// A cached typesetter, since font discovery is slow. A typesetter that has been given one file's emotes is not
    /// reused.
    typesetter: Option<Typesetter>,
    /// The input files, which an output must never overwrite.
    sources: Vec<PathBuf>,
}

pub fn comments(args: &cli::Comments, given: &cli::GivenFlags) -> Result<()> {
    let is_ass = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ass"));
    match args.output.as_ref().map(is_ass) {
        Some(true) if args.each => bail!(cli::BadUsage("with --each, -o is a folder".into())),
        Some(false) if args.over.is_some() && args.output.as_deref().is_some_and(is_matroska) => {}
        Some(false) if args.over.is_some() => {
            bail!(cli::BadUsage(
                "only an .mkv holds comments as a track; to burn them in, use `multiplane render`".into()
            ))
        }
        Some(false) if !args.each => {
            bail!(cli::BadUsage(
                "-o writes subtitles, so its name must end in .ass, or in .mkv with --over; for video, use `multiplane render`".into()
            ))
        }
        _ => {}
    }
    given.require_effect_in(if args.output.is_some() { cli::Output::Subtitles } else { cli::Output::Layout })?;
    given.require_effect_on_layout(args.flags.chat_box.is_some())?;
    let video = args.over.as_deref().map(|path| output::Video::probe(path, 0.0, None, None)).transpose()?;
    let size = video.as_ref().map_or(args.size, |video| video.shown_size);
    args.flags.check_rectangles(size)?;
    let options = args.flags.options();
    let loader = Loader::new(&Disk);
    let intake = load::report(options.intake(&loader), &loader)?;
    let typesetter = Some(load::report(options.typesetter(&loader), &loader)?);
    let sources = [loader.paths(), args.inputs.clone(), Vec::from_iter(args.over.clone())].concat();
    let mut job = Job { args, video, size, options, intake, typesetter, sources };
    if args.each { job.run_each() } else { job.run(&args.inputs, args.output.as_deref()) }
}

impl Job<'_> {
    fn run_each(&mut self) -> Result<()> {
        let folder = &self.args.output;
        let inputs = &self.args.inputs.iter().map(|input| files_in(input)).collect::<Result<Vec<_>>>()?.concat();
        if let Some(folder) = folder {
            fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        let mut written = HashMap::<PathBuf, &Path>::new();
        let mut failures = 0;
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
                Err(error) if error.is::<output::Interrupted>() || error.is::<io::Error>() => return Err(error),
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
        let measuring = progress::of_measuring();
        let loader = Loader::new(&progress::WatchedDisk).with_progress(&measuring);
        let read = |input| load::report(loader.comments(&input), &loader);
        let file: CommentFile = load::whole_inputs(inputs)?.into_iter().map(read).collect::<Result<_>>()?;
        let mut typesetter =
            self.typesetter.take().map_or_else(|| load::report(self.options.typesetter(&loader), &loader), Ok)?;
        // Subtitles show an emote's name and not its image, so emote images are loaded only when no subtitles are
        // written.
        if output.is_none() {
            let folder = self.options.emote_folder(&loader);
            load::report(folder.map(|mut folder| loader.add_emotes(&file, &mut folder, &mut typesetter)), &loader)?;
        }
        let has_emotes = output.is_none() && !file.emotes.is_empty();

        let display = self.options.display(self.size.map(f64::from));
        self.options.suit_outline(&mut typesetter, &display.settings);
        let size = display.viewport(&Stage::new(self.size)).size.map(f64::from);
        let mut is_laid_out = Vec::with_capacity(file.records.len());
        let layout = {
            let mut measure = loader.measurer(file.records.len(), &mut typesetter);
            let taken = file.records.iter().map(|record| self.intake.comment_for(record, &display.settings));
            let comments = taken.inspect(|comment| is_laid_out.push(comment.is_some())).flatten();
            lay_out_comments(comments.map(|comment| measure(comment, &display.settings)), &display.settings, size)
        };
        if let Some(path) = output {
            let file = output::AtomicFile::new(path, &self.sources)?;
            let subtitles = output::subtitles::of(&layout, &display, &mut typesetter, self.size);
            match self.video.as_ref().filter(|_| is_matroska(path)) {
                Some(video) => output::add_subtitle_track(video, &subtitles, file)?,
                None => file.write(subtitles.as_bytes()).and_then(|()| file.commit())?,
            }
        }
        let mut waits = Waits::default();
        layout.placed.iter().for_each(|placed| waits.count(placed, &display));
        waits.report();
        self.typesetter = (!has_emotes).then_some(typesetter);
        let mut layout_outcomes = layout.outcomes.iter();
        let outcome_of = |is_laid_out: bool| if is_laid_out { layout_outcomes.next().copied() } else { None };
        let outcomes = file.records.iter().zip(is_laid_out.into_iter().map(outcome_of));
        let name = inputs.first().filter(|_| self.args.each).map(|input| input.to_string_lossy());
        let report = Report { offset: self.intake.offset, file: name.as_deref() };
        let printed = match self.args.json {
            true => report.print_lines(outcomes),
            false => report.print_count(outcomes, &layout.outcomes, &display.settings),
        };
        match printed {
            // A closed stdout, as after `| head`, must not stop the remaining subtitle files from being written.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && output.is_some() => Ok(()),
            printed => Ok(printed?),
        }
    }
}

fn is_matroska(path: &Path) -> bool {
    output::Container::of(path).family == output::Family::Matroska
}

/// Expands a folder into the comment files inside, skipping the videos and metadata that recorders keep there. Any
/// other input is returned unchanged.
fn files_in(input: &Path) -> Result<Vec<PathBuf>> {
    const ENDINGS: [&str; 7] = [".xml", ".json", ".jsonl", ".ndjson", ".pb", ".so", ".gz"];
    if !input.is_dir() {
        return Ok(vec![input.into()]);
    }
    let mut names = Disk.list_folder(input).with_context(|| format!("cannot list the folder {}", input.display()))?;
    names.retain(|name| {
        let name = name.to_string_lossy().to_lowercase();
        ENDINGS.iter().any(|ending| name.ends_with(ending)) && !name.starts_with('.') && !name.ends_with(".info.json")
    });
    ensure!(!names.is_empty(), "{}: no file in this folder ends in {}", input.display(), ENDINGS.join(", "));
    names.sort();
    Ok(names.iter().map(|name| input.join(name)).collect())
}

/// The subtitle file's name for a comment file. Video players look for subtitles named like the video, so suffixes such
/// as `.live_chat` and `.gz` are removed.
fn subtitle_name(input: &Path) -> PathBuf {
    let without = |name: PathBuf, extension: &str| {
        if name.extension() == Some(extension.as_ref()) { name.with_extension("") } else { name }
    };
    let name = without(input.file_name().unwrap_or_default().into(), "gz");
    without(name.with_extension(""), "live_chat").with_added_extension("ass")
}
