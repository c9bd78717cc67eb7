//! Puts the game together.

mod art;
mod hud;
mod land;
pub mod rules;

use anyhow::Result;
use multiplane::{formats::Files, prelude::*};

use self::{art::Art, hud::Hud, rules::Rules};

pub fn settings() -> Settings {
    let controls = TouchControls::default().with_stick(true).with_button(PadButton::South);
    Settings::new("Dusk").with_touch_controls(controls.with_menu_button(PadButton::Start))
}

pub fn new(files: &dyn Files, slimes: usize) -> Result<HecsGame> {
    let mut game = HecsGame::new();
    let HecsGame { world, stage, .. } = &mut game;
    let art = Art::load(files, stage)?;
    land::spawn(world, stage, &art)?;
    let mut rules = Rules::new(world, stage, art.clone(), slimes)?;
    let mut hud = Hud::new(world, stage, &art, rules.fox)?;
    let report = |outcome: Result<()>| outcome.unwrap_or_else(|error| log::warn!(target: "multiplane", "{error}"));
    game.on_step(move |world, stage, context| report(rules.step(world, stage, context)));
    game.on_frame(move |world, stage, context| report(hud.frame(world, stage, context)));
    Ok(game)
}
