use anyhow::{Result, bail};
use multiplane_core::{Frame, Stage};

use crate::{
    cli::{BadUsage, Clip, Render},
    output::{self, Format, Shape},
    painter::Painter,
    show::Show,
    sources::Sources,
    terminal,
};

pub fn render(args: &Render) -> Result<()> {
    let format = Format::of(&args.output)?;
    let fps = args.clip.fps.unwrap_or(if format == Format::Gif { 25.0 } else { Clip::DEFAULT_FPS });
    let seconds = match args.clip.duration {
        Some(seconds) if seconds > 0.0 && format.is_still() => {
            bail!(BadUsage("that kind of file holds one picture; for a clip, write a .gif or an .mp4".into()))
        }
        Some(seconds) => seconds,
        None if format.is_still() || format == Format::Raw => 0.0,
        None => Clip::DEFAULT_SECONDS,
    };
    let frames = ((seconds * fps).round() as u64).max(1);

    let (sources, size) = (Sources::default(), args.play.view.size_or_default());
    let mut show = Show::open(&args.play, &sources, Stage::new(size))?;
    let mut painter = Painter::new(args.play.look.renderer)?;
    let shape = Shape { size, fps, transparent: show.stage.background.a < 255 };
    let mut sink = format.create(&args.output, &sources.into_paths(), shape)?;

    let (mut frame, mut pixels, progress) = (Frame::default(), Vec::new(), terminal::progress_bar(frames));
    for index in 0..frames {
        show.advance_to(args.play.view.time + index as f64 / fps);
        show.fill(&mut frame);
        painter.paint(&frame, &mut pixels)?;
        let written = sink.write(&pixels);
        output::stop_if_interrupted().and(written)?;
        progress.inc(1);
    }
    sink.finish()
}
