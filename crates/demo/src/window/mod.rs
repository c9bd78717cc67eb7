//! `multiplane [INPUT...]`: the player in a window.

mod keys;
mod live;
mod mouse;
mod viewer;

use anyhow::{Result, bail};
use multiplane_app::{App, Settings};

use self::viewer::Viewer;
use crate::{
    cli::{Clip, Play, Render},
    commands, load,
    painter::naming_the_flag,
};

pub fn play(play: Play) -> Result<()> {
    let options = play.options(load::live_inputs(&play.inputs));
    let settings = Settings::new("Multiplane").with_size(options.size).with_renderer(play.look.renderer.into());
    match App::new(settings.with_batches(true)) {
        Ok(app) => app.run(Viewer::open(options)?).map_err(naming_the_flag),
        Err(_) if play.inputs.is_empty() => write_demo_picture(play),
        Err(_) => {
            // A mistake in the inputs is the more useful thing to report.
            Viewer::open(options)?;
            bail!("there is no display to open a window on; `multiplane render INPUT -o picture.png` needs none");
        }
    }
}

fn write_demo_picture(play: Play) -> Result<()> {
    const PICTURE: &str = "multiplane-demo.png";
    commands::render(&Render { output: PICTURE.into(), over: None, loops: false, clip: Clip::default(), play })?;
    log::info!("there is no display, so the demo was written to {PICTURE}");
    Ok(())
}
