//! A small, complete platformer. `docs/platformer.md` walks through it.
//!
//! `cargo run --example platformer [-- FOLDER]` plays the maps and art in that folder, or in `assets/platformer`.

pub mod checkpoint;
pub mod game;
pub mod hero;
mod hud;
mod terrain;
pub mod valley;

use std::{env, path::PathBuf};

use multiplane_app::{App, Settings};

pub const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/platformer");

pub fn main() -> anyhow::Result<()> {
    let app = App::new(Settings::new("The Last Lantern"))?;
    let folder = env::args_os().nth(1).map_or(ASSETS.into(), PathBuf::from);
    Ok(app.run(game::Platformer::open(&folder, "platformer-save.json".into())?)?)
}
