//! The code that differs between the desktop and a web page. Both modules export the same names.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
#[cfg(target_family = "wasm")]
pub use web::*;

/// The cap on a frame's length in seconds. After a longer stall, the rest of the time is skipped.
pub const LONGEST_STEP: f64 = 0.25;
