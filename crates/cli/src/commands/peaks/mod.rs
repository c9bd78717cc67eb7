//! `multiplane peaks`: lists a chat's busiest moments, and draws its density.

mod chart;
pub mod moments;

use std::io::{self, Write};

use anyhow::{Result, bail};
use multiplane_app::RendererChoice;
use multiplane_player::Loader;
use multiplane_text::timestamp;
use serde_json::json;

use self::moments::Moment;
use crate::{cli, load, output, painter::Painter, progress, terminal};

pub fn peaks(args: &cli::Peaks) -> Result<()> {
    let format = args.output.as_deref().map(|path| output::Format::of(path, false)).transpose()?;
    if format.as_ref().is_some_and(|format| !format.is_still()) {
        let advice = "for clips, use `multiplane render --peaks N`";
        bail!(cli::BadUsage(format!("-o draws one picture, such as density.png; {advice}")));
    }
    if args.duration < 1.0 {
        bail!(cli::BadUsage("--duration must be at least 1 second".into()));
    }
    let loader = Loader::new(&progress::WatchedDisk);
    let inputs = load::whole_inputs(&args.inputs)?;
    let times = load::report(load::comment_times(&inputs, &args.filter.options(), &loader), &loader)?;
    let moments = moments::busiest(&times, args.duration, args.count.into());
    if moments.is_empty() {
        log::info!("there are no comments after 0 s, so there are no busy moments");
    }
    if let Some((path, format)) = args.output.as_ref().zip(format) {
        let spec = output::FrameSpec { size: chart::SIZE, fps: 1.0, transparent: false };
        let mut sink = format.create(path, &loader.paths(), spec, None, &cli::EncodingFlags::default())?;
        sink.write(&chart::draw(&times, &moments), &mut Painter::new(RendererChoice::Cpu)?)?;
        sink.finish()?;
    }

    let length = times.last().map_or(0.0, |&last| last).max(args.duration);
    let usual = moments::count_between(&times, 0.0, f64::INFINITY) as f64 * args.duration / length;
    let mut out = io::stdout().lock();
    for (&Moment { start, end, count }, rank) in moments.iter().zip(1..) {
        if args.json {
            writeln!(out, "{}", json!({ "start": start, "end": end, "count": count }))?;
        } else {
            let [start, end] = [start, end].map(timestamp);
            let ratio = count as f64 / usual;
            let count = terminal::comments(count);
            writeln!(out, "{rank:>3}  {start:>8} to {end:>8}  {count:>15}, {ratio:.1}x the average")?;
        }
    }
    Ok(())
}
