//! The definition and parsing of the command line.

mod art;
mod bench;
mod comments;
mod encoding;
mod given;
mod usage;
mod values;

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, builder::PossibleValuesParser, error};
use multiplane_core::Color;
use multiplane_player::{Input, Options};

use self::values::{Filter, Renderer, background, moment, number, point, rate, size};
pub use self::{
    art::{ArtFlags, Export, New},
    bench::{Bench, Workload},
    comments::{CommentFlags, FilterFlags, font},
    encoding::{EncodingFlags, FfmpegOption},
    given::{GivenFlags, Output},
    usage::BadUsage,
    values::MAX_SECONDS,
};

const KEY_HELP: &str = "\
Keys:
  arrows, WASD   move and jump, or pan      click   walk there
  Tab, 1 to 9    switch demo scene          drag    pan
  + - wheel      zoom                       Space   pause
  G              debug overlay              R       restart
  J L            seek comments              [ ]     playback rate
  C              hide comments              H       hide help
  F, F11         full screen                Esc     leave full screen, or quit
  Enter          skip a sequence            O       show overdraw
WASD goes by place. Where a layout lacks a letter or has it there, press the key in its place on a US keyboard.";

/// Plays and renders scrolling 2D scenes and comments. With no arguments, it opens the demo.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = KEY_HELP)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub window: Window,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Window")]
pub struct Window {
    /// Play a video behind the comments, without its sound
    #[arg(long, value_name = "VIDEO", requires = "inputs", conflicts_with_all = ["overlay", "key"])]
    pub over: Option<PathBuf>,
    /// For streaming software: no border, over other windows, and transparent or else on green
    #[arg(long)]
    pub overlay: bool,
    /// Like --overlay, but on this chroma-key colour
    #[arg(long, value_name = "COLOR", value_parser = background)]
    pub key: Option<Color>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a picture or a clip
    Render(Box<Render>),
    /// Print the camera and the named sprites, one JSON line a frame
    Trace(Trace),
    /// Load a file, and report its content and its problems
    Check(Check),
    /// Lay out comments, and print the layout or write it as ASS subtitles
    Comments(Box<Comments>),
    /// List a chat's busiest moments, and draw its density
    Peaks(Box<Peaks>),
    /// Write the scene that layered art, or a picture with its depth map, shows as
    New(New),
    /// Write a folder with a web page that plays a scene or art
    Export(Export),
    /// Time a workload, and print one line of JSON
    Bench(Bench),
}

#[derive(Clone, Debug, Default, Args)]
pub struct Play {
    /// A scene, a map or layered art, comment files, or - for comments on stdin [default: the demo]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// A built-in scene
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(multiplane_assets::SCENES))]
    pub demo: Option<String>,
    #[command(flatten)]
    pub art: ArtFlags,
    #[command(flatten)]
    pub view: View,
    #[command(flatten)]
    pub picture: PictureFlags,
    #[command(flatten)]
    pub comments: CommentFlags,
}

#[derive(Debug, Default, Args)]
pub struct Render {
    /// .png, .gif, or frames/%04d.png for numbered pictures; other extensions go through ffmpeg; - is raw RGBA on stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// Draw over a video, keeping its rate and sound; --size crops it to fill. Repeat this for a recording in parts
    #[arg(long, value_name = "VIDEO")]
    pub over: Vec<PathBuf>,
    /// Let comments pass behind what is white in this picture or video
    #[arg(long, value_name = "FILE", conflicts_with = "chat_box")]
    pub mask: Option<PathBuf>,
    /// Write the chat's N busiest moments as numbered clips, each as long as --duration [default: 30 s]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000), conflicts_with_all = ["time", "loops"])]
    pub peaks: Option<u16>,
    /// Make the last frame lead into the first. With no --duration, it chooses one
    #[arg(long = "loop", conflicts_with = "over")]
    pub loops: bool,
    #[command(flatten)]
    pub clip: Clip,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub encoding: EncodingFlags,
}

#[derive(Debug, Args)]
pub struct Trace {
    /// A scene file
    pub scene: PathBuf,
    #[command(flatten)]
    pub clip: Clip,
    #[command(flatten)]
    pub view: View,
}

#[derive(Debug, Args)]
pub struct Check {
    /// A scene, a map, layered art or a comment file
    pub input: PathBuf,
    /// Report as one line of JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Debug, Args)]
pub struct Comments {
    /// Comment files, or - for stdin. With --each, also folders of them
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Print one line of JSON for every record
    #[arg(long)]
    pub json: bool,
    /// Write ASS subtitles. With --over, an .mkv gets the video as it is and the subtitles as a track
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Lay out for this video's size
    #[arg(long, value_name = "VIDEO", conflicts_with_all = ["each", "size"])]
    pub over: Option<PathBuf>,
    /// Treat each input alone, and go on after one that fails. -o is then a folder, where a.xml gives a.ass
    #[arg(long)]
    pub each: bool,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = size, default_value = "1280x720")]
    pub size: [u32; 2],
    #[command(flatten)]
    pub flags: CommentFlags,
}

#[derive(Debug, Args)]
#[command(after_help = "`multiplane render CHAT --over VIDEO --peaks N` cuts these moments as clips.")]
pub struct Peaks {
    /// Comment files, or - for stdin
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Print one line of JSON for each moment
    #[arg(long)]
    pub json: bool,
    /// The most moments to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub count: u16,
    /// The length of a moment, in seconds or as M:SS
    #[arg(long, value_name = "S", default_value_t = Peaks::DEFAULT_SECONDS, value_parser = moment)]
    pub duration: f64,
    /// Draw the chat's density, with the moments marked
    #[arg(short, long, value_name = "FILE.png")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub filter: FilterFlags,
}

#[derive(Clone, Debug, Default, Args)]
pub struct Clip {
    /// The length, in seconds or as M:SS [default: all of a video or a comment file, or else 5]
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = moment)]
    pub duration: Option<f64>,
    /// Frames a second, such as 24 or 30000/1001 [default: 60; 25 for a GIF, which holds at most 50; a video's own]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = rate)]
    pub fps: Option<f64>,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "View")]
pub struct View {
    /// The view's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Fix the view's centre, overriding follow and bounds
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = point)]
    pub camera: Option<[f64; 2]>,
    /// The magnification: 2 makes things twice as large
    #[arg(long, value_name = "Z", allow_hyphen_values = true, value_parser = number(1e-4..=1e4))]
    pub zoom: Option<f64>,
    /// The moment of a still, or the start of a clip, in seconds or as M:SS
    #[arg(long, value_name = "S", default_value_t, allow_hyphen_values = true, value_parser = moment)]
    pub time: f64,
    /// Put every layer at factor 1, and stop props drifting
    #[arg(long)]
    pub no_parallax: bool,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureFlags {
    /// The renderer to draw with
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub renderer: Renderer,
    /// Texture sampling [default: the scene's]
    #[arg(long, value_enum, ignore_case = true)]
    pub filter: Option<Filter>,
    /// "#rrggbb", or none for transparent [default: the scene's]
    #[arg(long, value_name = "COLOR", value_parser = background)]
    pub background: Option<Color>,
    /// The strength of camera shake; 0 turns it off
    #[arg(long, value_name = "STRENGTH", value_parser = number(0.0..=10.0))]
    pub shake: Option<f64>,
    /// From 1 down to 0: less shake, turning and parallax, against motion sickness
    #[arg(long, value_name = "AMOUNT", value_parser = number(0.0..=1.0))]
    pub motion: Option<f64>,
    /// Draw zones, bounds and grid cells
    #[arg(long)]
    pub debug: bool,
    /// Tint each pixel once for every time that it is drawn: red if blended, green if opaque
    #[arg(long)]
    pub overdraw: bool,
}

impl Cli {
    /// Parses the process's arguments, and lists the flags that were typed. Exits on bad usage, or after printing the
    /// help or the version.
    pub fn from_command_line() -> (Self, GivenFlags) {
        let mut definition = Self::command();
        let matches = definition.try_get_matches_from_mut(std::env::args_os());
        let matches = matches.unwrap_or_else(|error| misplaced_flag(&error).unwrap_or(error).exit());
        let cli = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        (cli, GivenFlags::of(&definition, &matches))
    }
}

/// If an unknown flag belongs to another subcommand, returns an error that names that subcommand. clap would only
/// suggest a flag with a similar spelling.
fn misplaced_flag(error: &clap::Error) -> Option<clap::Error> {
    if error.kind() != error::ErrorKind::UnknownArgument {
        return None;
    }
    let flag = error.get(error::ContextKind::InvalidArg)?.to_string();
    let is_flag = |arg: &clap::Arg| {
        arg.get_long().is_some_and(|long| flag == format!("--{long}"))
            || arg.get_short().is_some_and(|short| flag == format!("-{short}"))
    };
    let owners: Vec<String> = Cli::command()
        .get_subcommands()
        .filter(|command| command.get_arguments().any(is_flag))
        .map(|command| format!("`multiplane {}`", command.get_name()))
        .collect();
    if owners.is_empty() {
        return None;
    }
    let message = format!("{flag} does not apply here; start the command with {}\n", owners.join(" or "));
    Some(clap::Error::raw(error::ErrorKind::UnknownArgument, message))
}

impl Play {
    /// Converts these flags to the player's options.
    pub fn options(&self, inputs: Vec<Input>) -> Options {
        let mut options = self.art.options();
        options.inputs = inputs;
        options.demo.clone_from(&self.demo);
        options.size = self.view.size.unwrap_or(options.size);
        options.time = self.view.time;
        options.camera = self.view.camera;
        options.zoom = self.view.zoom;
        options.no_parallax = self.view.no_parallax;
        options.filter = self.picture.filter.map(Into::into);
        options.background = self.picture.background;
        options.shake = self.picture.shake;
        options.motion = self.picture.motion;
        options.debug = self.picture.debug;
        options.overdraw = self.picture.overdraw;
        options.comments = self.comments.options();
        options
    }
}

impl Render {
    pub fn asks_for_clip(&self) -> bool {
        self.loops || self.peaks.is_some() || self.clip.duration.is_some_and(|seconds| seconds > 0.0)
    }
}

impl Peaks {
    pub const DEFAULT_SECONDS: f64 = 30.0;
}

impl Clip {
    pub const DEFAULT_SECONDS: f64 = 5.0;
    pub const DEFAULT_FPS: f64 = 60.0;
}
