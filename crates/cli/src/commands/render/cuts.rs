//! Decides which files a render writes: one for each busy moment, and one for each part of a recording.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use multiplane_formats::{Disk, FileKind};
use multiplane_player::{Input, Loader, Options};
use multiplane_text::timestamp;

use crate::{
    cli,
    commands::peaks::moments,
    load,
    output::{Video, ensure_replaceable},
};

/// A file that a render writes.
pub struct Cut<'a> {
    /// The time of the first frame, on the clock of the scene and the comments.
    pub start: f64,
    pub duration: Option<f64>,
    /// The video to draw over, and the time in it of the first frame.
    pub under: Option<(&'a Path, f64)>,
    pub output: PathBuf,
}

/// A video that is part of a recording, and goes on from where the video before it ends.
struct Part<'a> {
    path: Option<&'a Path>,
    start: f64,
    /// The time after which the video may have no picture. Its sound can go on for a little longer.
    last_picture: f64,
    end: f64,
}

/// The cuts in order of time. There is at least one. `duration` is 0 for a single picture.
pub fn plan<'a>(args: &'a cli::Render, options: &Options, duration: Option<f64>) -> Result<Vec<Cut<'a>>> {
    let parts = parts_of(args)?;
    let end = parts.last().map_or(f64::INFINITY, |last| last.end);
    let spans = match args.peaks {
        Some(count) => busy_spans(options, duration.unwrap_or(cli::Peaks::DEFAULT_SECONDS), count.into(), end)?,
        None => vec![(options.time, duration)],
    };
    let mut cuts = Vec::new();
    let digits = |count: usize| count.to_string().len();
    let rank_digits = digits(spans.len());
    for ((from, duration), rank) in spans.into_iter().zip(1..) {
        let to = duration.map(|seconds| from + seconds);
        let left = &parts[parts.partition_point(|part| part.last_picture <= from)..];
        // The first part counts even if the span ends before it starts, as a single picture at a join does.
        let reached = left.iter().skip(1).take_while(|part| to.is_none_or(|to| part.start < to)).count();
        let pieces = &left[..left.len().min(1 + reached)];
        for (part, number) in pieces.iter().zip(1..) {
            let start = from.max(part.start);
            let duration = duration.map(|seconds| (seconds - (start - from)).max(0.0));
            let rank = args.peaks.map(|_| format!("-{rank:0rank_digits$}"));
            let number = (pieces.len() > 1).then(|| format!("-{number:00$}", digits(pieces.len())));
            let output = with_suffix(&args.output, &String::from_iter(rank.into_iter().chain(number)));
            ensure_replaceable(&output, &args.over)?;
            cuts.push(Cut { start, duration, under: part.path.map(|path| (path, start - part.start)), output });
        }
    }
    ensure!(!cuts.is_empty(), "there is no picture at --time {}, since the videos end at {end:.1} s", options.time);
    cuts.sort_by(|a, b| a.start.total_cmp(&b.start));
    Ok(cuts)
}

/// Adds a suffix to a file's name, before its extension.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let (Some(stem), Some(extension)) = (path.file_stem(), path.extension()) else { return path.into() };
    path.with_file_name([stem, suffix.as_ref(), ".".as_ref(), extension].into_iter().collect::<OsString>())
}

fn parts_of(args: &cli::Render) -> Result<Vec<Part<'_>>> {
    // Finding a live recording's length means reading all of it, so that is done only where the length matters.
    if args.over.is_empty() || args.over.len() == 1 && args.peaks.is_none() {
        return Ok(vec![Part {
            path: args.over.first().map(PathBuf::as_path),
            start: 0.0,
            last_picture: f64::INFINITY,
            end: f64::INFINITY,
        }]);
    }
    let mut parts: Vec<Part<'_>> = Vec::new();
    for path in &args.over {
        let start = parts.last().map_or(0.0, |last| last.end);
        let video = Video::probe(path, 0.0, None, None)?;
        let end = start + video.seconds();
        parts.push(Part { path: Some(path), start, last_picture: end - 0.5 / video.fps, end });
    }
    Ok(parts)
}

/// The start and the length of the busiest moments before `end`, busiest first.
fn busy_spans(options: &Options, seconds: f64, count: usize, end: f64) -> Result<Vec<(f64, Option<f64>)>> {
    if seconds < 1.0 {
        bail!(cli::BadUsage("with --peaks, --duration must be at least 1 second".into()));
    }
    // The player reads these files again, and reports their warnings then.
    let loader = Loader::new(&Disk);
    let is_chat = |input: &&Input| !matches!(input, Input::File(path) if loader.kind(path).is_ok_and(|kind| kind != FileKind::Comments));
    let chats: Vec<Input> = options.inputs.iter().filter(is_chat).cloned().collect();
    if chats.is_empty() {
        bail!(cli::BadUsage("--peaks cannot take effect: there is no comment file".into()));
    }
    let mut times = load::report(load::comment_times(&chats, &options.comments, &loader), &Loader::new(&Disk))?;
    let missed = moments::busiest(&times, seconds, count).into_iter().find(|moment| moment.start >= end);
    times.retain(|&time| time < end.min(cli::MAX_SECONDS));
    let moments = moments::busiest(&times, seconds, count);
    if let Some(missed) = missed.filter(|_| !moments.is_empty()) {
        let [end, missed] = [end, missed.start].map(timestamp);
        log::info!("the chat is busy at {missed}, but the video ends at {end}, so only the first {end} is searched");
    }
    ensure!(!moments.is_empty(), "no comment falls within the video, so there are no busy moments; try --offset");
    if moments.len() < count {
        log::info!("the chat has only {} of the {count} moments, since moments do not overlap", moments.len());
    }
    Ok(moments.iter().map(|moment| (moment.start, Some(seconds))).collect())
}
