//! `multiplane [INPUT...]`: plays the inputs in a window.

mod keys;
mod live;
mod mouse;
mod video;
mod viewer;

use anyhow::{Result, bail};
use multiplane_app::{App, Overlay, Settings};
use multiplane_core::Color;

use self::{video::Playback, viewer::Viewer};
use crate::{cli, commands, load, painter::naming_the_flag};

pub fn play(play: cli::Play, window: &cli::Window, given: &cli::GivenFlags) -> Result<()> {
    given.require_effect_in(cli::Output::Window { is_keyed: window.key.is_some() })?;
    play.art.check()?;
    let mut options = play.options(load::live_inputs(&play.inputs)?);
    let video = window.over.as_deref().map(|path| Playback::open(path, options.time, options.size)).transpose()?;
    let with_box = |[width, height]: [u32; 2]| [width + play.comments.side_bars(height).iter().sum::<u32>(), height];
    options.size = play.view.size.or(video.as_ref().map(|video| with_box(video.size))).unwrap_or(options.size);
    play.comments.check_rectangles(options.size)?;
    let mut settings = Settings::new("Multiplane").with_size(options.size).with_renderer(play.picture.renderer.into());
    settings.overlay = window.key.map(Overlay::Key).or(window.overlay.then_some(Overlay::Transparent));
    let is_overlay = settings.overlay.is_some();
    if is_overlay {
        options.background.get_or_insert(Color::TRANSPARENT);
    }
    let open = |options, video| {
        let viewer = Viewer::open(options, video, !is_overlay)?;
        // With no input the flags are not checked, because Tab can switch to any demo, including the demo with
        // comments.
        if !play.inputs.is_empty() {
            given.require_effect_on(&viewer.player)?;
        }
        anyhow::Ok(viewer)
    };
    match App::new(settings) {
        Ok(app) => app.run(open(options, video)?).map_err(naming_the_flag),
        Err(_) if play.inputs.is_empty() => write_demo_picture(play, given),
        Err(_) => {
            // The inputs are loaded first, because a mistake in them is more useful to report than the missing display.
            open(options, None)?;
            bail!("there is no display to open a window on; `multiplane render INPUT -o picture.png` needs none");
        }
    }
}

fn write_demo_picture(play: cli::Play, given: &cli::GivenFlags) -> Result<()> {
    const PICTURE: &str = "multiplane-demo.png";
    commands::render(&cli::Render { output: PICTURE.into(), play, ..cli::Render::default() }, given)?;
    log::info!("there is no display, so the demo was written to {PICTURE}");
    Ok(())
}
