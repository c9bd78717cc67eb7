//! The pixel art of the example game. The game's maps are edited in Tiled, and are not generated here.

mod backdrops;
mod decor;
mod ground;
mod hero;
mod palette;
mod pixels;
mod ruins;
mod sheet;
mod things;
mod tiles;
mod trees;

use std::{error::Error, fs, path::Path};

pub fn save(folder: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir_all(folder)?;
    hero::sheet().save(folder, "hero")?;
    things::sheet().save(folder, "things")?;
    tiles::tileset().save(&folder.join("tiles.png"))?;
    for (name, picture) in backdrops::pictures() {
        picture.save(&folder.join(format!("{name}.png")))?;
    }
    Ok(())
}
