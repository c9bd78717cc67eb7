use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;
use multiplane_core::{CommentDisplay, CommentSettings, Overflow};
use multiplane_formats::{CommentFilter, Files};
use multiplane_text::{Fonts, Typesetter};

use crate::cli::{BadUsage, number};

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Comments")]
pub struct CommentFlags {
    /// The height of a lane [default: a twentieth of the picture]
    #[arg(long, value_name = "PX", value_parser = number(4.0..=1024.0))]
    line_height: Option<f64>,
    /// The em size of a normal comment [default: to suit the lane]
    #[arg(long, value_name = "PX", value_parser = number(4.0..=1024.0))]
    font_size: Option<f64>,
    /// An installed family, or a font file
    #[arg(long, value_name = "NAME|FILE")]
    font: Option<PathBuf>,
    /// The outline's width in ems [default: 0.05]
    #[arg(long, value_name = "EMS", value_parser = number(0.0..=0.25))]
    outline: Option<f64>,
    /// From 0 to 1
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
    /// Fold identical text into a shown comment at most S seconds older [default: 0, off]
    #[arg(long, value_name = "S", value_parser = number(0.0..=1e3))]
    merge: Option<f64>,
    /// Let a comment wait up to S seconds for room [default: 0, off]
    #[arg(long, value_name = "S", value_parser = number(0.0..=1e3))]
    max_delay: Option<f64>,
    /// Put a comment with no room in a random lane, where it overlaps
    #[arg(long, value_name = "SEED", conflicts_with = "max_delay")]
    random_lanes: Option<u64>,
    /// Keep the speed on screen when the playback rate changes
    #[arg(long)]
    keep_speed: bool,
    /// Leave out comments that contain this
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    block_word: Vec<String>,
    /// Leave out comments that match this regular expression
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    block_pattern: Vec<String>,
    /// Leave out a sender
    #[arg(long, value_name = "ID")]
    block_sender: Vec<String>,
    /// Leave out scroll, bottom, top or reverse, or a mode by its number
    #[arg(long, value_name = "MODE", value_delimiter = ',', value_parser = modes)]
    block_mode: Vec<[u32; 2]>,
}

/// The first and the last of Bilibili's numbers for it.
fn modes(text: &str) -> Result<[u32; 2], &'static str> {
    match text.trim().to_lowercase().as_str() {
        "scroll" => Ok([1, 3]),
        "bottom" => Ok([4, 4]),
        "top" => Ok([5, 5]),
        "reverse" => Ok([6, 6]),
        other => other.parse().map(|mode| [mode; 2]).map_err(|_| "expected scroll, bottom, top, reverse or a number"),
    }
}

impl CommentFlags {
    /// Changes only what a flag names, so that a scene's own settings otherwise stand.
    pub fn apply(&self, display: &mut CommentDisplay) {
        let settings = &mut display.settings;
        let ems_a_lane = settings.line_height / settings.font_size;
        settings.font_size =
            self.font_size.or(self.line_height.map(|height| height / ems_a_lane)).unwrap_or(settings.font_size);
        settings.line_height =
            self.line_height.or(self.font_size.map(|size| (size * ems_a_lane).round())).unwrap_or(settings.line_height);
        settings.lanes = self.lanes.or(settings.lanes);
        settings.crossing_time = self.crossing_time.unwrap_or(settings.crossing_time);
        settings.pinned_time = self.pinned_time.unwrap_or(settings.pinned_time);
        settings.merge_window = self.merge.unwrap_or(settings.merge_window);
        settings.overflow = self
            .random_lanes
            .map(Overflow::RandomLane)
            .or(self.max_delay.map(Overflow::Wait))
            .unwrap_or(settings.overflow);
        settings.gap = self.gap.unwrap_or(settings.gap);
        display.area.max[1] = self.area.unwrap_or(display.area.max[1]);
        display.opacity = self.opacity.unwrap_or(display.opacity);
        display.keep_speed |= self.keep_speed;
    }

    /// Unless a size was given, text grows with the picture. `size` is in logical pixels.
    pub fn fit(&self, settings: &mut CommentSettings, [width, height]: [f64; 2]) {
        if self.line_height.or(self.font_size).is_none() {
            // Whole-pixel lanes keep text sharp, and give the glyph cache few sizes to hold during a resize.
            settings.scale = (height.min(width * 0.75) / 20.0).floor().max(12.0) / settings.line_height;
            settings.gap = self.gap.unwrap_or(CommentSettings::default().gap) / settings.scale;
        }
    }

    pub fn filter(&self) -> Result<CommentFilter> {
        let mut filter = CommentFilter::default();
        self.block_word.iter().for_each(|word| filter.block_word(word));
        self.block_sender.iter().for_each(|sender| filter.block_sender(sender));
        self.block_mode.iter().flat_map(|&[first, last]| first..=last).for_each(|mode| filter.block_mode(mode));
        for pattern in &self.block_pattern {
            filter.block_pattern(pattern).map_err(|error| BadUsage(format!("--block-pattern {pattern}: {error}")))?;
        }
        Ok(filter)
    }

    pub fn typesetter(&self, files: &dyn Files) -> Result<Typesetter> {
        let mut typesetter = typesetter_with(self.font.as_deref(), files)?;
        typesetter.comment_outline = self.outline.unwrap_or(typesetter.comment_outline);
        Ok(typesetter)
    }
}

pub fn typesetter_with(font: Option<&Path>, files: &dyn Files) -> Result<Typesetter> {
    let mut fonts = Fonts::system();
    if let Some(font) = font {
        prefer(&mut fonts, font, files).with_context(|| format!("--font {}", font.display()))?;
    }
    Ok(Typesetter::new(fonts))
}

fn prefer(fonts: &mut Fonts, font: &Path, files: &dyn Files) -> Result<()> {
    if font.exists() {
        return Ok(fonts.prefer_file(files.read(font)?)?);
    }
    fonts.prefer_family(&font.to_string_lossy()).map_err(|error| anyhow!("there is no such file, and {error}"))
}
