//! The subcommands of `multiplane`.

mod check;
mod comment_report;
mod comments;
mod export;
mod new;
mod peaks;
mod render;
mod tally;
mod trace;

pub use check::check;
pub use comments::comments;
pub use export::export;
pub use new::new;
pub use peaks::peaks;
pub use render::render;
pub use trace::trace;
