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
    /// Show a chat box instead of scrolling comments. PLACE is left, right, full or X,Y,W,H
    ///
    /// left, right   An opaque box beside the video. The picture gets wider by 0.44 of its height, and by at least
    ///               260 pixels. With no video, the box covers that side of the picture.
    /// X,Y,W,H       A translucent box over the picture, in pixels from the top left
    /// full          A box that fills the picture, and has no background
    #[arg(long = "box", value_name = "PLACE", value_parser = box_place, verbatim_doc_comment)]
    pub chat_box: Option<BoxPlace>,
    /// The chat box's background: "#rrggbb", "#rrggbbaa" or none [default: a dark colour]
    ///
    /// Text is made lighter or darker until it is readable on this background.
    #[arg(long, value_name = "COLOR", value_parser = background, verbatim_doc_comment)]
    box_color: Option<Color>,
    /// In the chat box, show each message's time
    #[arg(long)]
    timestamps: bool,
    /// In the chat box, fade a message out after S seconds
    #[arg(long, value_name = "S", value_parser = number(0.1..=1e5))]
    fade_after: Option<f64>,
    /// The height of a lane, which is one row of comments. This also sets the font size
    ///
    /// By default, a lane is 1/20 of the picture's height and at most 1/16 of its width. Lanes shrink when the chat
    /// is busy: at 1920x1080, from 54 pixels to as few as 30. A height that you give does not shrink.
    #[arg(long, value_name = "PX", value_parser = number(4.0..=1024.0), verbatim_doc_comment)]
    line_height: Option<f64>,
    /// The font size of a normal comment [default: to fit the lane, or about 40 letters a line in a chat box]
    #[arg(long, value_name = "PX", value_parser = number(4.0..=1024.0))]
    font_size: Option<f64>,
    /// The name of an installed font family, or a font file
    ///
    /// A character that this font lacks comes from the installed fonts, and then from built-in fonts that cover
    /// Unicode's basic plane. With no emoji font installed, emoji are monochrome, and those newer than Unicode 6 show
    /// as a replacement mark. If emoji stay monochrome, install the bitmap version of Noto Color Emoji: the vector
    /// formats COLRv1 and SVG are not supported. With no Arabic font, letters are not joined. Text with Japanese words
    /// in kana gets a Japanese font, and other CJK text a Chinese font.
    #[arg(long, value_name = "NAME|FILE", verbatim_doc_comment)]
    font: Option<PathBuf>,
    /// Use bold text
    #[arg(long)]
    bold: bool,
    /// Show the sender's name before each comment, in the sender's colour unless that is too dark
    #[arg(long)]
    names: bool,
    /// A folder of pictures for emotes and badges
    ///
    /// fox.png, .gif, .webp or .jpg replaces the word fox, and also :fox: and [fox] anywhere in a comment.
    /// A Twitch badge is named like badge-subscriber.6.png, or badge-subscriber.png for every version.
    /// YouTube's badges are badge-owner, badge-moderator, badge-verified and badge-member.
    #[arg(long, value_name = "FOLDER", verbatim_doc_comment)]
    emotes: Option<PathBuf>,
    /// The width of the text's outline, as a fraction of the font size [default: 0.08]
    ///
    /// The default is 0.05 if you set the text's size, and for the comments of a scene's feed.
    #[arg(long, value_name = "FRACTION", value_parser = number(0.0..=0.25), verbatim_doc_comment)]
    outline: Option<f64>,
    /// The comments' opacity, from 0 to 1
    #[arg(long, value_parser = number(0.0..=1.0))]
    opacity: Option<f64>,
    /// Use only this fraction of the picture's height, from the top
    #[arg(long, value_name = "FRACTION", value_parser = number(0.01..=1.0))]
    area: Option<f64>,
    /// Use at most this many lanes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4096))]
    lanes: Option<u32>,
    /// The minimum distance between two comments [default: 20]
    #[arg(long, value_name = "PX", value_parser = number(0.0..=1e4))]
    gap: Option<f64>,
    /// The seconds that a scrolling comment takes to cross the picture [default: 8]
    ///
    /// A comment's speed is the picture's width plus its own width, divided by this time. A comment takes the first
    /// lane in which it stays --gap away from every other comment. A tall comment takes several lanes.
    #[arg(long, value_name = "S", value_parser = number(0.1..=1e3), verbatim_doc_comment)]
    crossing_time: Option<f64>,
    /// The seconds for which a comment that is pinned to the top or the bottom shows [default: 5]
    ///
    /// Pinned comments use the half of the lanes nearest their edge, and scroll if there is no room. Once most lanes
    /// are busy, the first and the last lane are kept for pinned comments.
    #[arg(long, value_name = "S", value_parser = number(0.1..=1e3), verbatim_doc_comment)]
    pinned_time: Option<f64>,
    /// Merge repeats of a comment within S seconds, and mark it with their count; 0 turns this off [default: 8]
    ///
    /// Bottom comments merge only with each other. With --names, only repeats from one sender are merged.
    #[arg(long, value_name = "S", value_parser = number(0.0..=1e3), verbatim_doc_comment)]
    merge: Option<f64>,
    /// Let a comment wait up to S seconds for a free lane before it is dropped [default: 4]
    #[arg(long, value_name = "S", value_parser = number(0.0..=1e3))]
    max_delay: Option<f64>,
    /// When no lane is free, put a comment in a random lane at once. Only this flag lets comments overlap
    #[arg(long, value_name = "SEED", conflicts_with = "max_delay")]
    random_lanes: Option<u64>,
    /// Never drop a comment, however busy the chat is
    ///
    /// Text shrinks as far as a lane of 8 pixels, even if you gave a size, and a comment waits up to 8 seconds.
    /// If that is not enough, comments wait longer, with a warning, up to a limit of 10,000 comments at once.
    #[arg(long, conflicts_with_all = ["max_delay", "random_lanes"], verbatim_doc_comment)]
    keep_all: bool,
    /// In the window, keep the comments' speed the same when the playback rate changes
    #[arg(long)]
    keep_speed: bool,
    /// Keep comments out of this rectangle, in pixels from the top left. Can be given up to 8 times
    ///
    /// Scrolling comments use none of the lanes that pass through the rectangle. Paid messages and pinned comments
    /// are placed clear of it. A positioned comment that would touch it is dropped.
    #[arg(long, value_name = "X,Y,W,H", value_parser = rectangle, verbatim_doc_comment)]
    avoid: Vec<Rect>,
    #[command(flatten)]
    pub filter: FilterFlags,
}

/// The flags that choose a file's comments, and shift their times.
#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = HEADING, about = None, long_about = None)]
pub struct FilterFlags {
    /// Show every comment this much later, in seconds or as M:SS. A negative time shows comments earlier
    #[arg(long, value_name = "T", default_value_t, hide_default_value = true, allow_hyphen_values = true, value_parser = shift)]
    offset: f64,
    /// Leave out comments that contain this text, in any letter case. Every --block flag can be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    block_word: Vec<String>,
    /// Leave out comments that match this regular expression
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    block_pattern: Vec<String>,
    /// Leave out what this file lists. Each line is a word, /a pattern/ or @a sender
    ///
    /// A line that starts with # is a note. After a leading backslash, the rest of the line is always a word.
    #[arg(long, value_name = "FILE", verbatim_doc_comment)]
    block_list: Vec<PathBuf>,
    /// Leave out gifts, subscriptions and memberships
    ///
    /// Without this flag, each shows at the bottom right for 4 seconds, and repeats from one sender add up.
    /// A gift that would have to wait over 8 seconds scrolls instead.
    #[arg(long, verbatim_doc_comment)]
    no_gifts: bool,
    /// Leave out a sender's comments, by id, name or login
    #[arg(long, value_name = "ID")]
    block_sender: Vec<String>,
    /// Leave out one kind of comment: scroll, bottom, top, reverse, positioned, or a Bilibili mode number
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
