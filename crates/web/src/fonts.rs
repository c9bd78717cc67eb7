//! The fallback fonts, as a separate wasm module. The playground fetches this module only for a scene that has text.

use multiplane_text::Fonts;
use wasm_bindgen::prelude::*;

fn main() {}

/// Returns the packed fallback fonts, to pass to `Playground::add_fallback_fonts`.
#[wasm_bindgen]
pub fn fallback_fonts() -> Vec<u8> {
    Fonts::packed_fallbacks()
}
