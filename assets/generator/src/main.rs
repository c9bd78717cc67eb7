//! Paints the demo's art into `assets/art`, and the example game's art into `assets/platformer`. Run
//! `cargo run -p multiplane-art`. The random numbers are seeded, so every run paints the same pictures.

mod backdrops;
mod canvas;
mod field;
mod fox;
mod homestead;
mod plants;
mod platformer;
mod random;
mod sky;
mod survivors;
mod town;
mod winter;
mod woods;

use std::{error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../art");
    fs::create_dir_all(&folder)?;
    let sets = [
        sky::PICTURES,
        backdrops::PICTURES,
        homestead::PICTURES,
        fox::PICTURES,
        field::PICTURES,
        town::PICTURES,
        woods::PICTURES,
        winter::PICTURES,
        survivors::PICTURES,
    ];
    for (name, paint) in sets.concat() {
        paint().save(&folder.join(format!("{name}.png")))?;
    }
    platformer::save(&folder.with_file_name("platformer"))
}
