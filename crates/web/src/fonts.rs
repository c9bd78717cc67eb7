//! The fallback fonts, in a module of their own. The playground fetches it only for a scene that has text.

use multiplane_text::Fonts;
use wasm_bindgen::prelude::*;

fn main() {}

/// The bytes that `Playground::add_fallback_fonts` takes.
#[wasm_bindgen]
pub fn fallback_fonts() -> Vec<u8> {
    Fonts::packed_fallbacks()
}
