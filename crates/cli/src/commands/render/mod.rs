//! `multiplane render`: writes a picture, or one or more clips.

mod cuts;

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use multiplane_core::{Color, Filter, Frame};
use multiplane_player::{Loader, Player};
use multiplane_text::timestamp;

use self::cuts::Cut;
use super::tally::Tally;
use crate::{cli, load, output, painter::Painter, progress, terminal};

/// What all the files of one render share.
struct Job<'a> {
    args: &'a cli::Render,
    format: output::Format,
    loader: Loader<'a>,
    player: Player,
    painter: Painter,
    /// The time spent so far in waiting for a video encoder, if the format has one.
    time_in_encoder: Option<Duration>,
}

pub fn render(args: &cli::Render, given: &cli::GivenFlags) -> Result<()> {
    let started = Instant::now();
    let format = output::Format::of(&args.output, args.asks_for_clip())?;
    given.require_effect_in(cli::Output::Pixels)?;
    check_flags(args, given, &format)?;
    let mut options = args.play.options(load::whole_inputs(&args.play.inputs)?);
    let cuts = cuts::plan(args, &options, if format.is_still() { Some(0.0) } else { args.clip.duration })?;
    let mut first_video = video_of(&cuts[0], args, &format)?;
    options.time = cuts[0].start;
    if let Some(video) = &first_video {
        options.size = video.shown_size;
        options.background.get_or_insert(Color::TRANSPARENT);
    }
    args.play.comments.check_rectangles(options.size)?;
    let measuring = progress::of_measuring();
    let loader = Loader::new(&progress::WatchedDisk).with_progress(&measuring);
    let mut player = load::open(options, &loader)?;
    given.require_effect_on(&player)?;
    if first_video.is_none() {
        suit_defaults_to_art(&mut player, args, &format);
    }

    let painter = Painter::new(args.play.picture.renderer.into())?;
    let mut job = Job { args, format, loader, player, painter, time_in_encoder: None };
    for cut in &cuts {
        let video = first_video.take().map_or_else(|| video_of(cut, args, &job.format), |video| Ok(Some(video)))?;
        job.write(cut, video.as_ref())?;
        if cut.output != args.output {
            log::info!("{} starts at {}", cut.output.display(), timestamp(cut.start));
        }
    }
    if let Some(waited) = job.time_in_encoder {
        let [all, waited] = [started.elapsed(), waited].map(|time| time.as_secs_f64());
        let share = waited / all * 100.0;
        log::info!("this took {all:.1} s, of which {waited:.1} s ({share:.0}%) was spent waiting for the encoder");
    }
    Ok(())
}

fn video_of(cut: &Cut<'_>, args: &cli::Render, format: &output::Format) -> Result<Option<output::Video>> {
    let Some((path, start)) = cut.under else { return Ok(None) };
    let mut video = output::Video::probe(path, start, cut.duration, args.clip.fps)?;
    video.fps = format.playable_fps(video.fps);
    video.reframe(args.play.view.size, |height| args.play.comments.side_bars(height));
    Ok(Some(video))
}

impl Job<'_> {
    fn write(&mut self, cut: &Cut<'_>, video: Option<&output::Video>) -> Result<()> {
        let args = self.args;
        let default_fps = if self.format == output::Format::Gif { 25.0 } else { cli::Clip::DEFAULT_FPS };
        let fps =
            video.map_or_else(|| self.format.playable_fps(args.clip.fps.unwrap_or(default_fps)), |video| video.fps);
        video.iter().for_each(|video| self.player.resize(video.shown_size, 1.0));
        let frames = self.count_frames(cut, video, fps)?;

        let Self { player, painter, .. } = self;
        let size = player.stage().screen_size;
        let spec = output::FrameSpec { size, fps, transparent: player.stage().background.a < 255 };
        let mut mask = args.mask.as_deref().map(|path| output::Mask::open(path, size, cut.start, fps)).transpose()?;
        let inputs = [self.loader.paths(), args.over.clone(), Vec::from_iter(args.mask.clone())].concat();
        let mut sink = self.format.create(&cut.output, &inputs, spec, video, &args.encoding)?;
        let mut frame = Frame::default();
        let mut end_of_loop = Frame::default();
        let progress = progress::of_frames(frames);
        let mut tally = Tally::default();
        for index in 0..video.filter(|_| !self.format.is_still()).map_or(frames, output::Video::max_frames) {
            if args.loops {
                // In a looping clip, the camera's tour across a map goes to the end and back.
                player.tour(1.0 - (1.0 - 2.0 * index as f64 / frames as f64).abs());
            } else if frames > 1 {
                player.tour((index as f64 / (frames - 1) as f64).min(1.0));
            }
            player.advance_to(cut.start + index as f64 / fps);
            terminal::warn_all(player.fill(&mut frame));
            let dissolve = player.fill_dissolve(&mut end_of_loop);
            painter.dissolve_from(&end_of_loop, dissolve)?;
            if let Some(mask) = &mut mask {
                painter.set_mask(mask.next()?);
            }
            // A few extra frames are rendered past the video's end. Nobody sees those frames, so their comments are not
            // counted.
            if video.is_none_or(|video| index as f64 / fps < video.seconds()) {
                tally.count_frame(player);
            }
            let written = sink.write(&frame, painter);
            output::stop_if_interrupted().and(written)?;
            progress.set_position(frames.min(index + 1));
            if sink.is_full() {
                break;
            }
        }
        let (waited, finishing) = (sink.time_in_encoder(), Instant::now());
        sink.finish()?;
        self.time_in_encoder = waited.map(|own| own + finishing.elapsed() + self.time_in_encoder.unwrap_or_default());
        progress.finish_and_clear();
        tally.report();
        Ok(())
    }

    /// The number of frames that a cut is expected to have. A loop is fitted here, since that decides its length.
    fn count_frames(&mut self, cut: &Cut<'_>, video: Option<&output::Video>, fps: f64) -> Result<u64> {
        if self.args.loops {
            let made = load::report(self.player.make_loop(cut.duration, fps, &self.loader), &self.loader)?;
            made.changes.iter().for_each(|change| log::info!("to loop in {:.1} s, {change}", made.frames as f64 / fps));
            return Ok(made.frames);
        }
        let seconds = match (video, cut.duration) {
            _ if self.format.is_still() => 0.0,
            (Some(video), _) => video.seconds(),
            (None, Some(seconds)) => seconds,
            (None, None) if self.format == output::Format::Raw => 0.0,
            (None, None) => default_length(&self.player, cut.start)?,
        };
        Ok(((seconds * fps).round() as u64).max(1))
    }
}

/// Chooses the size and the filter where no flag has. A cut picture keeps its shape, and so does upright art that does
/// not tile. A GIF of pixel art keeps its palette and is small.
fn suit_defaults_to_art(player: &mut Player, args: &cli::Render, format: &output::Format) {
    /// The longest side of a clip of a cut picture.
    const LONGEST_SIDE: f64 = 1920.0;
    let may_resize = args.play.view.size.is_none();
    let keeps_shape = |[width, height]: &[f64; 2]| args.play.art.depth.is_some() || height > width;
    if let Some(size) = player.filled_size().filter(|size| may_resize && keeps_shape(size)) {
        let scale = (LONGEST_SIDE / size[0].max(size[1])).min(1.0);
        player.resize(size.map(|side| ((side * scale).round() as u32).max(1)), 1.0);
    }
    if let Some(size) = player.pixel_art_size().filter(|_| *format == output::Format::Gif) {
        player.set_filter(args.play.picture.filter.map_or(Filter::Nearest, Into::into));
        if may_resize {
            player.resize(size, 1.0);
        }
    }
}

/// The default length of a clip in seconds: until the comment file's last comment has gone, and at least five seconds.
fn default_length(player: &Player, start: f64) -> Result<f64> {
    match player.end_of_comments().map(|end| end - start).filter(|&seconds| seconds > 0.0) {
        Some(seconds) if seconds > cli::MAX_SECONDS => {
            bail!("the last comment comes after {:.0} hours; give a --duration, or an --offset", seconds / 3600.0)
        }
        Some(seconds) => Ok(seconds.max(cli::Clip::DEFAULT_SECONDS)),
        None => Ok(cli::Clip::DEFAULT_SECONDS),
    }
}

/// Returns a usage error for flags that cannot take effect in this output format.
fn check_flags(args: &cli::Render, given: &cli::GivenFlags, format: &output::Format) -> Result<()> {
    args.play.art.check()?;
    if !matches!(format, output::Format::Ffmpeg(_)) {
        given.require_no_encoding()?;
    }
    if args.peaks.is_some() && matches!(format, output::Format::Raw | output::Format::PngSequence(_)) {
        bail!(cli::BadUsage("--peaks writes a file for each moment, such as an .mp4 or a .gif".into()));
    }
    if args.mask.is_some() && args.over.is_empty() && args.play.picture.background != Some(Color::TRANSPARENT) {
        bail!(cli::BadUsage("--mask needs something for comments to pass behind: --over, or --background none".into()));
    }
    let asks_for_clip = args.asks_for_clip();
    if format.is_still() && (asks_for_clip || args.clip.fps.is_some()) {
        bail!(cli::BadUsage(
            "this file format holds one picture; for --duration, --fps, --loop or --peaks, write a .gif, an .mp4 or frames/%04d.png".into()
        ));
    }
    if args.loops && args.clip.duration == Some(0.0) {
        bail!(cli::BadUsage("--loop needs a --duration above 0, or none".into()));
    }
    if *format == output::Format::Raw && !asks_for_clip && args.clip.fps.is_some() {
        bail!(cli::BadUsage("-o - writes one picture, so --fps needs --duration or --loop".into()));
    }
    if args.over.is_empty() && !format.holds_alpha() && args.play.picture.background.is_some_and(|color| color.a < 255)
    {
        bail!(cli::BadUsage(
            "--background is transparent, and this file format is opaque; write a .mov, a .webm or an .mkv".into()
        ));
    }
    Ok(())
}
