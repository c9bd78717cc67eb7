//! The arguments of `multiplane bench`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::values::Renderer;

#[derive(Debug, Args)]
pub struct Bench {
    /// What to draw
    #[arg(value_enum)]
    pub workload: Workload,
    /// The number of sprites, comments or the like. For a backdrop or tiles it counts layers, and for map, tiles a side
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4_000_000))]
    pub count: u32,
    /// How many frames to measure
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub frames: u32,
    /// Leave out the graphics driver's work, by drawing with wgpu's noop backend
    #[arg(long, conflicts_with = "renderer")]
    pub noop: bool,
    /// Time only updating the world and building the frame, and draw nothing
    #[arg(long, conflicts_with_all = ["renderer", "noop"])]
    pub no_draw: bool,
    /// The renderer to draw with
    #[arg(long, value_enum, default_value = "gpu")]
    pub renderer: Renderer,
    /// The name of an installed font family, or a font file
    #[arg(long, value_name = "NAME|FILE")]
    pub font: Option<PathBuf>,
    /// Save the last frame, after the timing
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Workload {
    /// Layers of landscape that each fill the screen, with art of 1920 x 1080
    Backdrop,
    /// The backdrop, with art of 960 x 540
    Enlarged,
    /// Lights on a backdrop of eight layers. Up to 100 are in view, and one in ten has shadows
    Lights,
    /// The example game survivors, with COUNT enemies
    Survivors,
    /// Particles of weather, all in view
    Weather,
    /// Particles of one fountain
    Emitter,
    /// A textured floor over half the screen, on which sprites stand at their own depths
    Floor,
    /// The sprites of the floor workload, mirrored in rippling water
    Lake,
    /// Moving sprites, all in view
    Swarm,
    /// Still sprites on eight parallax layers, about 5,000 in view
    World,
    /// Scrolling comments of ten Chinese characters each
    Comments,
    /// The swarm, y-sorted, with 1% replaced each frame
    Churn,
    /// A crowd of moving sprites that are all the same
    Alike,
    /// A crowd of 64 pictures, in many sizes and tints
    Varied,
    /// A crowd of rotating sprites
    Turning,
    /// A crowd that is animated
    Animated,
    /// A crowd that is interpolated between fixed steps
    Interpolated,
    /// A crowd that is varied, turning, animated, interpolated and y-sorted
    Game,
    /// Full-screen layers of 8-pixel tiles, at 3840 x 2160
    Tiles,
    /// A whole tile map, zoomed out
    Map,
    /// A y-sorted, interpolated crowd, to compare with the next six
    Plain,
    /// The plain crowd, in which every other sprite is the child of another
    Children,
    /// The plain crowd with hit flashes, of which one in ten is showing
    Flashes,
    /// Children and flashes together
    Horde,
    /// The children workload, in which each child is a shadow in the multiply blend mode
    Shadows,
    /// COUNT / 3 labels of three digits, which change in every frame
    Labels,
    /// The plain crowd, seen by a second camera too
    Minimap,
}
