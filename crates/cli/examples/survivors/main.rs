//! A small, complete survivors game. `docs/survivors.md` walks through it.
//!
//! `cargo run --example survivors` plays it. On Linux, add `--features gamepads` for a gamepad.

mod game;

use std::{io, path::Path};

use multiplane::prelude::*;

/// Reads the art that is built into the program, so that a web page has nothing else to fetch.
fn built_in(path: &Path) -> io::Result<Vec<u8>> {
    macro_rules! files {
        ($($name:literal)*) => {
            [$(($name, &include_bytes!(concat!("../../../../assets/art/", $name, ".png"))[..])),*]
        };
    }
    let files = files!("fox" "slime" "trees" "flowers" "undergrowth" "meadow" "lake" "glow" "panel");
    let found = files.iter().find(|(name, _)| path.file_stem() == Some(name.as_ref()));
    Ok(found.ok_or(io::ErrorKind::NotFound)?.1.to_vec())
}

fn main() -> anyhow::Result<()> {
    Ok(App::new(game::settings())?.run(game::new(&built_in, 5000)?)?)
}
