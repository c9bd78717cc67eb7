//! Paints the demo's art into `assets/art`, and the example game's into `assets/platformer`. Run it with
//! `cargo run -p multiplane-art`. It is seeded, so it always paints the same.

mod backdrops;
mod canvas;
mod field;
mod fox;
mod homestead;
mod plants;
mod platformer;
mod random;
mod sky;
mod town;
mod woods;

use std::{error::Error, fs, path::Path};

use canvas::Canvas;

type Picture = (&'static str, fn() -> Canvas);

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
    ];
    for (name, paint) in sets.concat() {
        paint().save(&folder.join(format!("{name}.png")))?;
    }
    platformer::save(&folder.with_file_name("platformer"))
}
