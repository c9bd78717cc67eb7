//! A small, complete platformer. `docs/platformer.md` walks through it.
//!
//! `cargo run --example platformer [-- FOLDER]` plays the maps and art in that folder, or in `assets/platformer`.

pub(crate) mod checkpoint;
pub(crate) mod game;
pub(crate) mod hero;
mod hud;
mod terrain;
pub(crate) mod valley;

use std::{env, path::PathBuf};

use multiplane::app::{App, PadButton, Settings, TouchControls};

/// The folder of the game's maps and art. In a web page the folder is relative to the page.
pub(crate) const ASSETS: &str = if cfg!(target_family = "wasm") {
    "assets"
} else {
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/platformer")
};

pub(crate) fn main() -> anyhow::Result<()> {
    let controls = TouchControls::default().with_stick(true).with_button(PadButton::South);
    let app = App::new(Settings::new("The Last Lantern").with_touch_controls(controls))?;
    let folder = env::args_os().nth(1).map_or(ASSETS.into(), PathBuf::from);
    let listed = folder.clone();
    let open = move || game::Platformer::open(&folder, "platformer-save.json".into());
    Ok(app.load_and_run(move || game::files(&listed), open)?)
}
