//! The flags and the subcommands for art.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use multiplane_formats::{CameraMove, DepthMap, export};
use multiplane_player::Options;

use super::BadUsage;

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Art")]
pub struct ArtFlags {
    /// Cut the input picture into parallax planes with this depth map, in which white is near
    #[arg(long, value_name = "IMAGE")]
    pub depth: Option<PathBuf>,
    /// Read the depth map the other way round, so that black is near
    #[arg(long, requires = "depth")]
    pub invert_depth: bool,
    /// How the camera moves [default: run for art that tiles, sway for other art, and a scene's own camera]
    #[arg(long = "move", value_enum, value_name = "MOVE", ignore_case = true)]
    pub camera_move: Option<Move>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Move {
    /// Scroll to the right
    Run,
    /// Swing from side to side
    Sway,
    /// Move in through the layers, and out again
    Push,
    /// Stand still, while layers named cloud, fog, mist, haze or smoke drift
    Still,
}

#[derive(Debug, Args)]
pub struct New {
    /// A folder of images, an .ora, .psd or .aseprite file, or a picture with --depth
    pub source: PathBuf,
    /// The scene file to write
    #[arg(short, long, value_name = "FILE.toml")]
    pub output: PathBuf,
    /// Overwrite existing files
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub art: ArtFlags,
}

#[derive(Debug, Args)]
#[command(after_help = "The page's player is built into this program, so nothing is downloaded or compiled.")]
pub struct Export {
    /// A scene, layered art, or a picture with --depth
    pub input: PathBuf,
    /// The folder to write
    #[arg(short, long, value_name = "FOLDER")]
    pub output: PathBuf,
    /// Let the visitor move the camera
    #[arg(long, value_enum, ignore_case = true, conflicts_with = "camera_move")]
    pub follow: Option<Follow>,
    /// Overwrite existing files
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub art: ArtFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Follow {
    /// The camera moves as the page scrolls
    Scroll,
    /// The camera moves toward the mouse or a finger
    Pointer,
}

impl ArtFlags {
    pub fn check(&self) -> Result<(), BadUsage> {
        match (&self.depth, self.camera_move) {
            (Some(_), Some(Move::Run)) => Err(BadUsage(
                "--move run would open gaps in a picture that is cut by --depth; choose sway, push or still".into(),
            )),
            _ => Ok(()),
        }
    }

    /// The default options, with these flags applied.
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.depth = self.depth.clone().map(|path| DepthMap { path, is_inverted: self.invert_depth });
        options.camera_move = self.camera_move.map(|flag| match flag {
            Move::Run => CameraMove::Run,
            Move::Sway => CameraMove::Sway,
            Move::Push => CameraMove::Push,
            Move::Still => CameraMove::Still,
        });
        options
    }
}

impl From<Follow> for export::Follow {
    fn from(flag: Follow) -> Self {
        match flag {
            Follow::Scroll => Self::Scroll,
            Follow::Pointer => Self::Pointer,
        }
    }
}
