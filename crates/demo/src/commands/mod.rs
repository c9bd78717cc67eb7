//! The subcommands, one a file.

mod check;
mod render;
mod trace;

pub use check::check;
pub use render::render;
pub use trace::trace;
