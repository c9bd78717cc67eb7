//! The command-line flags that control comments.

use std::path::{Path, PathBuf};

use clap::Args;
use multiplane_core::{Color, CommentSettings, Overflow, Rect};
use multiplane_player::{BoxPlace, CommentOptions, Font};

use super::{
    BadUsage,
    values::{background, number, rectangle, shift},
};

pub(super) const HEADING: &str = "Comments";

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = HEADING)]
pub struct CommentFlags {
    /// Show a chat box in place of flying comments: left or right of the video, at X,Y,W,H over it, or full
    #[arg(long = "box", value_name = "PLACE", value_parser = box_place)]
    pub chat_box: Option<BoxPlace>,
    /// The chat box's background: "#rrggbb", "#rrggbbaa" or none [default: dark]
    #[arg(long, value_name = "COLOR", value_parser = background)]
    box_color: Option<Color>,
    /// In the chat box, show each message's time
    #[arg(long)]
    timestamps: bool,
    /// In the chat box, fade a message out after S seconds
    #[arg(long, value_name = "S", value_parser = number(0.1..=1e5))]
    fade_after: Option<f64>,
    /// The height of a lane [default: a twentieth of the picture, and down to 5/9 of that in a rush]
    #[arg(long, value_name = "PX", value_parser = number(4.0..=1024.0))]
    line_height: Option<f64>,
    /// The em size of a normal comment [default: to suit the lane]
    #[arg(long, value_name = "PX", value_parser = number(4.0..=1024.0))]
    font_size: Option<f64>,
    /// An installed family, or a font file
    #[arg(long, value_name = "NAME|FILE")]
    font: Option<PathBuf>,
    /// Use bold text
    #[arg(long)]
    bold: bool,
    /// Show each sender's name
    #[arg(long)]
    names: bool,
    /// A folder of name.png, .gif or .webp, each shown in place of its name
    #[arg(long, value_name = "FOLDER")]
    emotes: Option<PathBuf>,
    /// The outline's width in ems [default: 0.08, or 0.05 with a given text size]
    #[arg(long, value_name = "EMS", value_parser = number(0.0..=0.25))]
    outline: Option<f64>,
    /// The comments' opacity, from 0 to 1
    #[arg(long, value_parser = number(0.0..=1.0))]
    opacity: Option<f64>,
    /// The part of the picture's height to use, from the top
    #[arg(long, value_name = "FRACTION", value_parser = number(0.01..=1.0))]
    area: Option<f64>,
    /// The most lanes to use
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4096))]
    lanes: Option<u32>,
    /// The least distance between two comments [default: 20]
    #[arg(long, value_name = "PX", value_parser = number(0.0..=1e4))]
    gap: Option<f64>,
    /// Seconds to cross the picture [default: 8]
    #[arg(long, value_name = "S", value_parser = number(0.1..=1e3))]
    crossing_time: Option<f64>,
    /// Seconds that a pinned comment stands [default: 5]
    #[arg(long, value_name = "S", value_parser = number(0.1..=1e3))]
    pinned_time: Option<f64>,
    /// Fold identical text into a shown comment at most S seconds older; 0 turns it off [default: 8]
    #[arg(long, value_name = "S", value_parser = number(0.0..=1e3))]
    merge: Option<f64>,
    /// Let a comment wait up to S seconds for room [default: 4]
    #[arg(long, value_name = "S", value_parser = number(0.0..=1e3))]
    max_delay: Option<f64>,
    /// Put a comment with no room in a random lane at once, where it overlaps
    #[arg(long, value_name = "SEED", conflicts_with = "max_delay")]
    random_lanes: Option<u64>,
    /// Drop nothing: in a rush, shrink even a given size as far as needed, and wait up to 8 seconds
    #[arg(long, conflicts_with_all = ["max_delay", "random_lanes"])]
    keep_all: bool,
    /// Keep the speed on screen when the playback rate changes
    #[arg(long)]
    keep_speed: bool,
    /// Keep comments off this rectangle of pixels. It can be repeated
    #[arg(long, value_name = "X,Y,W,H", value_parser = rectangle)]
    avoid: Vec<Rect>,
    #[command(flatten)]
    pub filter: FilterFlags,
}

/// The flags that choose a file's comments, and shift their times.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = HEADING, about = None, long_about = None)]
pub struct FilterFlags {
    /// Add this to every comment's time: seconds, negative too, or M:SS
    #[arg(long, value_name = "T", default_value_t, hide_default_value = true, allow_hyphen_values = true, value_parser = shift)]
    offset: f64,
    /// Leave out comments that contain this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    block_word: Vec<String>,
    /// Leave out comments that match this regular expression
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    block_pattern: Vec<String>,
    /// Leave out what a file lists, one a line: a word, /a pattern/ or @a sender
    #[arg(long, value_name = "FILE")]
    block_list: Vec<PathBuf>,
    /// Leave out gifts and memberships
    #[arg(long)]
    no_gifts: bool,
    /// Leave out a sender, by id or by name
    #[arg(long, value_name = "ID")]
    block_sender: Vec<String>,
    /// Leave out scroll, bottom, top, reverse or positioned, or a mode by its number
    #[arg(long, value_name = "MODE", value_delimiter = ',', value_parser = modes)]
    block_mode: Vec<[u32; 2]>,
}

fn box_place(text: &str) -> Result<BoxPlace, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "left" => Ok(BoxPlace::Left),
        "right" => Ok(BoxPlace::Right),
        "full" => Ok(BoxPlace::Full),
        other => rectangle(other).map(BoxPlace::At).map_err(|_| "expected left, right, full or X,Y,W,H in pixels"),
    }
}

/// Parses a mode name or number into the first and last of Bilibili's comment mode numbers that it stands for.
fn modes(text: &str) -> Result<[u32; 2], &'static str> {
    match text.trim().to_lowercase().as_str() {
        "scroll" => Ok([1, 3]),
        "bottom" => Ok([4, 4]),
        "top" => Ok([5, 5]),
        "reverse" => Ok([6, 6]),
        "positioned" => Ok([7, 7]),
        other => other
            .parse()
            .map(|mode| [mode; 2])
            .map_err(|_| "expected scroll, bottom, top, reverse, positioned or a number"),
    }
}

impl CommentFlags {
    pub fn options(&self) -> CommentOptions {
        let mut options = self.filter.options();
        options.chat_box = self.chat_box;
        options.box_color = self.box_color;
        options.timestamps = self.timestamps;
        options.fade_after = self.fade_after;
        options.avoided.clone_from(&self.avoid);
        options.line_height = self.line_height;
        options.font_size = self.font_size;
        options.font = self.font.as_deref().map(font);
        options.outline = self.outline;
        options.opacity = self.opacity;
        options.area = self.area;
        options.lanes = self.lanes;
        options.gap = self.gap;
        options.crossing_time = self.crossing_time;
        options.pinned_time = self.pinned_time;
        options.merge_window = self.merge;
        options.overflow = self.random_lanes.map(Overflow::RandomLane).or(self.max_delay.map(Overflow::Wait));
        options.overflow = self.keep_all.then_some(Overflow::KeepAll).or(options.overflow);
        options.bold = self.bold;
        options.names = self.names;
        options.emotes.clone_from(&self.emotes);
        options.keep_speed = self.keep_speed;
        options
    }

    /// The pixels that a chat box adds at the left and at the right of a video of this height.
    pub fn side_bars(&self, height: u32) -> [u32; 2] {
        let width = self.chat_box.map_or(0, |place| place.side_width(height.into()) as u32);
        if self.chat_box == Some(BoxPlace::Left) { [width, 0] } else { [0, width] }
    }

    /// Returns a usage error for a rectangle that misses a picture of this size, and for too many rectangles.
    pub fn check_rectangles(&self, size @ [width, height]: [u32; 2]) -> Result<(), BadUsage> {
        let limit = CommentSettings::AVOIDED_LIMIT;
        if self.avoid.len() > limit {
            return Err(BadUsage(format!("--avoid can be given at most {limit} times")));
        }
        let chat_box = self.chat_box.iter().filter_map(|place| match place {
            BoxPlace::At(rect) => Some(("box", rect)),
            _ => None,
        });
        let mut all = self.avoid.iter().map(|rect| ("avoid", rect)).chain(chat_box);
        match all.find(|(_, rect)| (0..2).any(|axis| rect.min[axis] >= size[axis].into())) {
            Some((flag, Rect { min: [x, y], .. })) => {
                Err(BadUsage(format!("--{flag} starts at {x},{y}, which is outside the picture of {width} x {height}")))
            }
            None => Ok(()),
        }
    }
}

impl FilterFlags {
    pub fn options(&self) -> CommentOptions {
        let mut options = CommentOptions::default();
        options.no_gifts = self.no_gifts;
        options.offset = self.offset;
        options.block_lists.clone_from(&self.block_list);
        options.blocked_words.clone_from(&self.block_word);
        options.blocked_patterns.clone_from(&self.block_pattern);
        options.blocked_senders.clone_from(&self.block_sender);
        options.blocked_modes = self.block_mode.iter().flat_map(|&[first, last]| first..=last).collect();
        options
    }
}

/// Interprets the value of `--font`: as a font file if that file exists, and otherwise as a family name.
pub fn font(name: &Path) -> Font {
    if name.exists() { Font::File(name.into()) } else { Font::Family(name.to_string_lossy().into()) }
}
