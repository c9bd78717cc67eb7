//! The definition of the command line.

mod art;
mod bench;
mod comments;
mod encoding;
mod given;
mod help;
mod parse;
mod usage;
mod values;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, builder::PossibleValuesParser};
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

/// Plays and renders 2D parallax scenes, maps, layered art and video comments. With no arguments, it opens the demo.
#[derive(Debug, Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = help::KEYS)]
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
    /// Open a borderless, transparent, always-on-top window, for streaming software
    ///
    /// Drag the window into place while it has the focus. Once it loses the focus, clicks pass through it.
    /// Transparency needs a compositor and a GPU. Without them, the background is chroma-key green.
    /// With --renderer gpu, Mesa 22.3's software driver shows nothing in a transparent window.
    #[arg(long, verbatim_doc_comment)]
    pub overlay: bool,
    /// Like --overlay, but with this chroma-key colour as the background
    ///
    /// Text is drawn without anti-aliasing, so keying leaves no fringe. Text of nearly this colour is made paler.
    #[arg(long, value_name = "COLOR", value_parser = background, verbatim_doc_comment)]
    pub key: Option<Color>,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write a picture or a video, or burn comments into a video
    Render(Box<Render>),
    /// Print the positions of the camera and the named sprites, as one line of JSON for each frame
    Trace(Trace),
    /// Load a file, and report what it holds and what is wrong with it
    Check(Check),
    /// Convert comments to ASS subtitles, or print their layout
    Comments(Box<Comments>),
    /// List a chat's busiest moments, and chart its activity
    Peaks(Box<Peaks>),
    /// Write a scene file for layered art, or for a picture and its depth map
    New(New),
    /// Write a folder with a web page that plays a scene or art
    Export(Export),
    /// Run a benchmark, and print the timings as one line of JSON
    Bench(Bench),
}

#[derive(Clone, Debug, Default, Args)]
pub struct Play {
    /// One scene, map or piece of layered art, and any comment files. - reads comments from stdin [default: the demo]
    #[arg(value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Play a built-in scene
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
#[command(after_long_help = help::OVER)]
pub struct Render {
    /// The file to write. Its extension chooses the format, such as .png, .gif, .mp4 or .webm
    ///
    /// frames/%04d.png writes numbered pictures, and - writes raw RGBA to stdout.
    /// Every format but PNG, GIF and raw RGBA needs ffmpeg.
    #[arg(short, long, value_name = "FILE", verbatim_doc_comment)]
    pub output: PathBuf,
    /// Draw over this video, keeping its frame rate and sound
    ///
    /// With --size, the middle of the video is cropped to fill that size.
    /// For a recording in parts, repeat this flag in order. -o out.mp4 then writes out-1.mp4, out-2.mp4 and so on.
    #[arg(long, value_name = "VIDEO", verbatim_doc_comment)]
    pub over: Vec<PathBuf>,
    /// Hide comments wherever this picture or video is white
    ///
    /// A picture with transparency hides comments where it is opaque. The mask is scaled and cropped to fill the
    /// output. A mask video plays in step with --over, and its last frame stays when it ends.
    #[arg(long, value_name = "FILE", conflicts_with = "chat_box", verbatim_doc_comment)]
    pub mask: Option<PathBuf>,
    /// Write the chat's N busiest moments as numbered clips
    ///
    /// Each clip lasts 30 seconds, or as long as --duration says. -o best.mp4 writes best-1.mp4, best-2.mp4 and so on.
    /// A clip that spans two parts of a recording is written as best-1-1.mp4 and best-1-2.mp4.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1000), verbatim_doc_comment)]
    #[arg(conflicts_with_all = ["time", "loops"])]
    pub peaks: Option<u16>,
    /// Make a seamless loop, in which the last frame leads into the first
    ///
    /// Whatever repeats is sped up or slowed by up to a quarter, so that it ends as it began: layers, animations,
    /// paths, rails, sequences, ripples, emitters and the day. A change of over a tenth is reported. Whatever cannot
    /// be fitted, such as slow clouds, comments and events, cross-fades into its own start during the first fifth of
    /// the clip, for at most 4 seconds. A GIF of pixel art dithers that cross-fade.
    ///
    /// A sway or a push fits any length, and goes less far in a short clip. Each particle of weather fades in and
    /// out once in a loop. A scene with world.wrap plays faster or slower, so that the clip ends just as the camera
    /// is back at its start. A map is crossed there and back.
    ///
    /// With no --duration, the loop lasts one lap of a world that wraps, or one day. Any other scene gets the shortest
    /// length from 5 to 60 seconds that fits most of what repeats.
    #[arg(long = "loop", conflicts_with = "over", verbatim_doc_comment)]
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
    /// Print one line of JSON for each comment, in the file's order
    ///
    /// state           shown, merged, dropped, filtered or unsupported
    /// kind            ordinary, paid, gift or positioned
    /// mode, size      Bilibili's numbers. Modes 1 to 3 scroll, 4 is bottom, 5 top, 6 reverse and 7 positioned.
    ///                 Paid messages and gifts have mode 0.
    /// name, amount    The sender's name and the amount paid, if the comment has them
    /// file            The input, with --each
    /// start, end      When the comment shows. In a chat box, end is null if no later message pushes this one out.
    /// x0, x1          The left edge of the comment's bounding box at start and at end.
    ///                 For a positioned comment, only x0 applies.
    #[arg(long, verbatim_doc_comment)]
    pub json: bool,
    /// Write ASS subtitles, or with --over an .mkv that has them as a track
    ///
    /// The video in the .mkv is copied, not encoded again. The subtitles name this machine's fonts, and show an emote
    /// as its name. libass cannot draw colour emoji, and shows boxes unless a monochrome emoji font is installed.
    #[arg(short, long, value_name = "FILE", verbatim_doc_comment)]
    pub output: Option<PathBuf>,
    /// Fit the comments to this video's size
    #[arg(long, value_name = "VIDEO", conflicts_with_all = ["each", "size"])]
    pub over: Option<PathBuf>,
    /// Convert each input separately, and carry on if one fails
    ///
    /// -o then names a folder. There, a.xml, a.json.gz and a.live_chat.json all give a.ass.
    #[arg(long, verbatim_doc_comment)]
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
    /// Print one line of JSON for each moment, with its start, end and count of comments
    #[arg(long)]
    pub json: bool,
    /// How many moments to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub count: u16,
    /// The length of a moment, in seconds or as M:SS
    #[arg(long, value_name = "S", default_value_t = Peaks::DEFAULT_SECONDS, value_parser = moment)]
    pub duration: f64,
    /// Draw a chart of the chat's activity, with the moments marked
    #[arg(short, long, value_name = "FILE.png")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub filter: FilterFlags,
}

#[derive(Clone, Debug, Default, Args)]
pub struct Clip {
    /// The clip's length, in seconds or as M:SS [default: the whole video or comment file, or else 5]
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = moment)]
    pub duration: Option<f64>,
    /// The frame rate, such as 24 or 30000/1001 [default: 60, or 25 for a GIF, or the rate of the --over video]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = rate)]
    pub fps: Option<f64>,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "View")]
pub struct View {
    /// The picture's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<[u32; 2]>,
    /// Hold the camera at this point in the world, ignoring its target and its bounds
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = point)]
    pub camera: Option<[f64; 2]>,
    /// The magnification: 2 makes things twice as large
    #[arg(long, value_name = "Z", allow_hyphen_values = true, value_parser = number(1e-4..=1e4))]
    pub zoom: Option<f64>,
    /// The time at which to take the picture or start playing, in seconds or as M:SS
    #[arg(long, value_name = "S", default_value_t, allow_hyphen_values = true, value_parser = moment)]
    pub time: f64,
    /// Turn parallax off: every layer moves with the world and is at the world's depth, and sprites do not drift
    #[arg(long)]
    pub no_parallax: bool,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureFlags {
    /// The renderer to draw with
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub renderer: Renderer,
    /// How images are sampled when they are scaled [default: the scene's filter]
    #[arg(long, value_enum, ignore_case = true)]
    pub filter: Option<Filter>,
    /// The background colour: "#rrggbb", or none for transparent [default: the scene's background]
    #[arg(long, value_name = "COLOR", value_parser = background)]
    pub background: Option<Color>,
    /// Multiply camera shake by this number; 0 turns shake off
    #[arg(long, value_name = "STRENGTH", value_parser = number(0.0..=10.0))]
    pub shake: Option<f64>,
    /// Reduce shake, turning and parallax, against motion sickness: 1 is full motion, and 0 the least
    #[arg(long, value_name = "AMOUNT", value_parser = number(0.0..=1.0))]
    pub motion: Option<f64>,
    /// Outline the camera's zones and bounds, and the cells of grids
    #[arg(long)]
    pub debug: bool,
    /// Tint each pixel once for every time that it is drawn: red if blended, green if opaque
    #[arg(long)]
    pub overdraw: bool,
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
