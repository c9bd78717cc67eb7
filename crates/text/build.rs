//! Packs the first pages of Unifont for `Typesetter::pixel_font`, so that a program can have them without the rest.

use std::{env, error::Error, fs, path::Path};

/// Latin, Greek and Cyrillic come before this code point.
const END: u32 = 0x500;

fn main() -> Result<(), Box<dyn Error>> {
    let mut rows = Vec::new();
    for letter in (0..END).filter_map(char::from_u32) {
        match unifont::get_glyph(letter) {
            Some(unifont::Glyph::Halfwidth(glyph)) => rows.extend(glyph),
            _ => rows.extend([0; 16]),
        }
    }
    println!("cargo::rerun-if-changed=build.rs");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("pixel_font"), rows)?)
}
