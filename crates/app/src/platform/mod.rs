//! All that differs between the desktop and a web page. Both modules give the same names.

#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use desktop::*;
#[cfg(target_family = "wasm")]
pub use web::*;

/// A stall longer than this many seconds is skipped, not played through.
pub const LONGEST_STEP: f64 = 0.25;
