//! The arguments of `multiplane bench`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::Renderer;

#[derive(Debug, Args)]
pub struct Bench {
    #[arg(value_enum)]
    pub workload: Workload,
    /// How many sprites or comments
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4_000_000))]
    pub count: u32,
    /// How many frames to measure
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Do everything but the driver's work, on wgpu's noop backend
    #[arg(long, conflicts_with = "renderer")]
    pub noop: bool,
    /// What draws
    #[arg(long, value_enum, default_value = "gpu")]
    pub renderer: Renderer,
    /// An installed family, or a font file
    #[arg(long, value_name = "NAME|FILE")]
    pub font: Option<PathBuf>,
    /// Save the last frame, after the timing
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Workload {
    /// Moving sprites, all in view
    Swarm,
    /// Still sprites on eight parallax layers, about 5,000 in view
    World,
    /// Lines of ten ideographs
    Comments,
    /// The swarm, y-sorted, with 1% replaced each frame
    Churn,
}
