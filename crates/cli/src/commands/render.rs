use anyhow::{Result, bail};
use multiplane_core::{Color, Filter, Frame};
use multiplane_player::{Loader, Player};

use super::tally::Tally;
use crate::{cli, load, output, painter::Painter, progress, terminal};

pub fn render(args: &cli::Render, given: &cli::GivenFlags) -> Result<()> {
    let format = output::Format::of(&args.output, args.asks_for_clip())?;
    given.require_effect_in(cli::Output::Pixels)?;
    check_flags(args, &format)?;
    let start = args.play.view.time;
    let duration = if format.is_still() { Some(0.0) } else { args.clip.duration };
    let mut video =
        args.over.as_deref().map(|path| output::Video::probe(path, start, duration, args.clip.fps)).transpose()?;
    let default_fps = if format == output::Format::Gif { 25.0 } else { cli::Clip::DEFAULT_FPS };
    let fps = format.playable_fps(video.as_ref().map_or(args.clip.fps.unwrap_or(default_fps), |video| video.fps));
    let mut options = args.play.options(load::whole_inputs(&args.play.inputs)?);
    if let Some(video) = &mut video {
        video.fps = fps;
        options.size = video.shown_size;
        options.background.get_or_insert(Color::TRANSPARENT);
    }
    let measuring = progress::of_measuring();
    let loader = Loader::new(&progress::WatchedDisk).with_progress(&measuring);
    let mut player = load::open(options, &loader)?;
    given.require_effect_on(&player)?;
    if video.is_none() {
        suit_defaults_to_art(&mut player, args, &format);
    }
    let size = player.stage().screen_size;

    let seconds = match (&video, args.clip.duration) {
        _ if format.is_still() => 0.0,
        (Some(video), _) => video.seconds(),
        (None, Some(seconds)) => seconds,
        (None, None) if format == output::Format::Raw || args.loops => 0.0,
        (None, None) => default_length(&player, start)?,
    };
    let mut frames = ((seconds * fps).round() as u64).max(1);
    if args.loops {
        let made = load::report(player.make_loop(args.clip.duration, fps, &loader), &loader)?;
        made.changes.iter().for_each(|change| log::info!("to loop in {:.1} s, {change}", made.frames as f64 / fps));
        frames = made.frames;
    }

    let mut painter = Painter::new(args.play.picture.renderer.into())?;
    let spec = output::FrameSpec { size, fps, transparent: player.stage().background.a < 255, crf: args.crf };
    let inputs = [loader.paths(), Vec::from_iter(args.over.clone())].concat();
    let mut sink = format.create(&args.output, &inputs, spec, video.as_ref())?;
    let mut frame = Frame::default();
    let mut end_of_loop = Frame::default();
    let progress = progress::of_frames(frames);
    let mut tally = Tally::default();
    let max_frames = video.as_ref().filter(|_| !format.is_still()).map_or(frames, output::Video::max_frames);
    for index in 0..max_frames {
        if args.loops {
            // In a looping clip, the camera's tour across a map goes to the end and back.
            player.tour(1.0 - (1.0 - 2.0 * index as f64 / frames as f64).abs());
        } else if frames > 1 {
            player.tour((index as f64 / (frames - 1) as f64).min(1.0));
        }
        player.advance_to(start + index as f64 / fps);
        terminal::warn_all(player.fill(&mut frame));
        let dissolve = player.fill_dissolve(&mut end_of_loop);
        painter.dissolve_from(&end_of_loop, dissolve)?;
        // A few extra frames are rendered past the video's end. Nobody sees those frames, so their comments are not
        // counted.
        if video.as_ref().is_none_or(|video| index as f64 / fps < video.seconds()) {
            tally.count_frame(&player);
        }
        let written = sink.write(&frame, &mut painter);
        output::stop_if_interrupted().and(written)?;
        progress.set_position(frames.min(index + 1));
        if sink.is_full() {
            break;
        }
    }
    sink.finish()?;
    progress.finish_and_clear();
    tally.report();
    Ok(())
}

/// Chooses the size and the filter where no flag has. A picture that is cut by its depth keeps its shape, and a GIF of
/// pixel art keeps its palette and is small.
fn suit_defaults_to_art(player: &mut Player, args: &cli::Render, format: &output::Format) {
    /// The longest side of a clip of a cut picture.
    const LONGEST_SIDE: f64 = 1920.0;
    let may_resize = args.play.view.size.is_none();
    if let Some(size) = player.filled_size().filter(|_| may_resize && args.play.art.depth.is_some()) {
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
fn check_flags(args: &cli::Render, format: &output::Format) -> Result<()> {
    let asks_for_clip = args.asks_for_clip();
    if format.is_still() && (asks_for_clip || args.clip.fps.is_some()) {
        bail!(cli::BadUsage(
            "that kind of file holds one picture; for --duration, --fps or --loop, write a .gif, an .mp4 or frames/%04d.png".into()
        ));
    }
    if *format == output::Format::Raw && !asks_for_clip && args.clip.fps.is_some() {
        bail!(cli::BadUsage("-o - writes one picture, so --fps needs --duration or --loop".into()));
    }
    if args.over.is_none() && !format.holds_alpha() && args.play.picture.background.is_some_and(|color| color.a < 255) {
        bail!(cli::BadUsage(
            "--background is transparent, and that kind of file is not; .mov, .webm and .mkv can be".into()
        ));
    }
    Ok(())
}
