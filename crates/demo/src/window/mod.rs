//! The window.

mod app;
mod clock;
mod cpu;
mod gpu;
mod hud;
mod input;
mod keys;
mod live;
mod player;
mod refresh;
mod watch;

use anyhow::{Result, bail};
pub use input::KEY_HELP;
use winit::event_loop::EventLoop;

use self::{app::App, player::Player};
use crate::{
    cli::{Clip, Play, Render},
    commands, terminal,
};

pub fn play(play: Play) -> Result<()> {
    let Ok(event_loop) = EventLoop::new() else { return without_display(play) };
    let mut app = App::new(Player::open(play)?);
    event_loop.run_app(&mut app)?;
    app.outcome
}

fn without_display(play: Play) -> Result<()> {
    const PICTURE: &str = "multiplane-demo.png";
    if !play.inputs.is_empty() {
        Player::open(play)?;
        bail!("there is no display to open a window on; `multiplane render INPUT -o picture.png` needs none");
    }
    commands::render(&Render { output: PICTURE.into(), over: None, clip: Clip::default(), play })?;
    terminal::say("note", format!("there is no display, so the demo was written to {PICTURE}"));
    Ok(())
}
