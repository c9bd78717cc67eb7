//! The fonts, as a separate wasm module. The playground fetches this module only for a scene that has text.

use multiplane_text::Fonts;
use wasm_bindgen::prelude::*;

fn main() {}

/// Returns the packed fonts, to pass to `Playground::add_packed_fonts`.
#[wasm_bindgen]
pub fn packed_fonts() -> Vec<u8> {
    Fonts::packed()
}
