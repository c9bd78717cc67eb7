use anyhow::{Result, bail};
use multiplane_core::{Color, Frame, Stage};

use crate::{
    cli::{BadUsage, Clip, Render},
    output::{self, Format, Shape, Video},
    painter::Painter,
    show::Show,
    sources::Sources,
    terminal,
    tour::Tour,
};

pub fn render(args: &Render) -> Result<()> {
    let format = Format::of(&args.output)?;
    if args.clip.duration.is_some_and(|seconds| seconds > 0.0) && format.is_still() {
        bail!(BadUsage("that kind of file holds one picture; for a clip, write a .gif or an .mp4".into()));
    }
    let (mut play, start) = (args.play.clone(), args.play.view.time);
    let video =
        args.over.as_deref().map(|path| Video::probe(path, start, args.clip.duration, args.clip.fps)).transpose()?;
    if let Some(video) = &video {
        (play.view.size, play.look.background) =
            (Some(video.shown_size), play.look.background.or(Some(Color::TRANSPARENT)));
    }
    let (sources, size) = (Sources::default(), play.view.size_or_default());
    let mut show = Show::open(&play, &sources, Stage::new(size))?;

    let usual_fps = if format == Format::Gif { 25.0 } else { Clip::DEFAULT_FPS };
    let fps = video.as_ref().map_or(args.clip.fps.unwrap_or(usual_fps), |video| video.fps);
    let seconds = match (&video, args.clip.duration) {
        _ if format.is_still() => 0.0,
        (Some(video), _) => video.seconds_to_cover(),
        (None, Some(seconds)) => seconds,
        (None, None) if format == Format::Raw => 0.0,
        (None, None) => Clip::DEFAULT_SECONDS,
    };
    let frames = ((seconds * fps).round() as u64).max(1);

    let mut painter = Painter::new(play.look.renderer)?;
    let shape = Shape { size, fps, transparent: show.stage.background.a < 255 };
    let inputs = [sources.into_paths(), Vec::from_iter(args.over.clone())].concat();
    let mut sink = format.create(&args.output, &inputs, shape, video.as_ref())?;
    let (mut frame, mut pixels, progress) = (Frame::default(), Vec::new(), terminal::progress_bar(frames));
    let tour = show
        .map
        .as_ref()
        .filter(|_| frames > 1 && play.view.camera.is_none())
        .map(|map| Tour::new(map, &show.stage, play.view.zoom));
    for index in 0..frames {
        tour.iter().for_each(|tour| tour.point(show.camera_mut(), index as f64 / (frames - 1) as f64));
        show.advance_to(start + index as f64 / fps);
        show.fill(&mut frame);
        painter.paint(&frame, &mut pixels)?;
        let written = sink.write(&pixels);
        output::stop_if_interrupted().and(written)?;
        progress.inc(1);
        if sink.is_full() {
            break;
        }
    }
    sink.finish()
}
