use std::{path::PathBuf, sync::Arc};

use multiplane_core::{CommentDisplay, CommentSettings, Overflow};
use multiplane_formats::{CommentFilter, CommentIntake, EmoteFolder, Files};
use multiplane_text::{Fonts, Typesetter};

use crate::Error;

/// A font to try before all others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Font {
    /// An installed family.
    Family(String),
    /// A TrueType or OpenType file.
    File(PathBuf),
}

/// The look of comments, and which to leave out. `None` keeps a scene's own setting, or else the default.
///
/// Lengths are in logical pixels and times in seconds. A lane is one row of comments.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CommentOptions {
    /// The height of a lane. With neither this nor a font size, it is a twentieth of the picture, and
    /// shrinks in a rush.
    pub line_height: Option<f64>,
    /// The em size of a normal comment. By default it suits the lane.
    pub font_size: Option<f64>,
    /// The font.
    pub font: Option<Font>,
    /// What [`Fonts::packed_fallbacks`] gave. Without the feature `fonts`, text has only Latin, Greek and Cyrillic until
    /// these are given.
    pub fallback_fonts: Option<Arc<[u8]>>,
    /// Whether the text is bold.
    pub bold: bool,
    /// Shows each sender's name before the text, where the file has names.
    pub names: bool,
    /// A folder of pictures, each shown in place of its name.
    pub emotes: Option<PathBuf>,
    /// Added to the time of every comment of a file.
    pub offset: f64,
    /// The outline's width in ems.
    pub outline: Option<f64>,
    /// From 0 to 1.
    pub opacity: Option<f64>,
    /// The part of the picture's height to use, from the top.
    pub area: Option<f64>,
    /// The most lanes to use.
    pub lanes: Option<u32>,
    /// The least distance between two comments.
    pub gap: Option<f64>,
    /// How long a comment takes to cross the picture.
    pub crossing_time: Option<f64>,
    /// How long a pinned comment stands.
    pub pinned_time: Option<f64>,
    /// Folds identical text into a shown comment that is at most this much older.
    pub merge_window: Option<f64>,
    /// What happens to a comment that finds no room.
    pub overflow: Option<Overflow>,
    /// Keeps the speed on screen when the playback rate changes.
    pub keep_speed: bool,
    /// Leaves out comments that contain one of these.
    pub blocked_words: Vec<String>,
    /// Leaves out comments that match one of these regular expressions.
    pub blocked_patterns: Vec<String>,
    /// Leaves out these senders.
    pub blocked_senders: Vec<String>,
    /// Leaves out these modes, by Bilibili's numbers.
    pub blocked_modes: Vec<u32>,
    /// Leaves out what these files list. See [`CommentFilter::block_list`].
    pub block_lists: Vec<PathBuf>,
    /// Leaves out gifts and memberships.
    pub no_gifts: bool,
}

impl CommentOptions {
    /// An empty display with these options, for a picture of this size in logical pixels.
    pub fn display(&self, size: [f64; 2]) -> CommentDisplay {
        let mut display = Self::usual_display();
        self.apply(&mut display);
        self.fit(&mut display.settings, size);
        display
    }

    pub(super) fn usual_display() -> CommentDisplay {
        CommentDisplay::new(CommentSettings::for_chat())
    }

    /// The intake that shifts and names comments, and leaves out what is blocked.
    pub fn intake(&self, files: &dyn Files) -> Result<CommentIntake, Error> {
        let mut intake = CommentIntake::default();
        intake.filter = self.filter(files)?;
        intake.offset = self.offset;
        intake.names = self.names;
        Ok(intake)
    }

    /// The folder of emotes, which is empty if none was named.
    pub fn emote_folder(&self, files: &dyn Files) -> Result<EmoteFolder, Error> {
        Ok(self.emotes.as_ref().map(|folder| EmoteFolder::open(folder, files)).transpose()?.unwrap_or_default())
    }

    fn filter(&self, files: &dyn Files) -> Result<CommentFilter, Error> {
        let mut filter = CommentFilter::default();
        if self.no_gifts {
            filter.block_gifts();
        }
        for path in &self.block_lists {
            filter.block_list(path, files)?;
        }
        for word in &self.blocked_words {
            filter.block_word(word);
        }
        for sender in &self.blocked_senders {
            filter.block_sender(sender);
        }
        for &mode in &self.blocked_modes {
            filter.block_mode(mode);
        }
        for pattern in &self.blocked_patterns {
            filter.block_pattern(pattern).map_err(|cause| Error::Pattern(pattern.clone(), cause))?;
        }
        Ok(filter)
    }

    /// A typesetter with this font and outline. It lists the installed fonts, which is slow, so keep it.
    pub fn typesetter(&self, files: &dyn Files) -> Result<Typesetter, Error> {
        let mut fonts = if cfg!(feature = "fonts") { Fonts::system() } else { Fonts::latin() };
        if let Some(packed) = &self.fallback_fonts {
            fonts.add_fallbacks(packed.clone()).map_err(|cause| Error::Font("the fallback fonts".into(), cause))?;
        }
        match &self.font {
            Some(Font::Family(name)) => fonts.prefer_family(name).map_err(|cause| Error::Font(name.clone(), cause))?,
            Some(Font::File(path)) => {
                let bytes = files.read(path).map_err(|cause| Error::UnreadableFont(path.clone(), cause))?;
                fonts.prefer_file(bytes).map_err(|cause| Error::Font(path.display().to_string(), cause))?;
            }
            None => {}
        }
        if self.bold {
            fonts.make_bold();
        }
        let mut typesetter = Typesetter::new(fonts);
        typesetter.comment_outline = self.outline.unwrap_or(typesetter.comment_outline);
        Ok(typesetter)
    }

    pub(super) fn apply(&self, display: &mut CommentDisplay) {
        let settings = &mut display.settings;
        // If only one of the two sizes is given, the other keeps its proportion.
        let ems_per_lane = settings.line_height / settings.font_size;
        if let Some(height) = self.line_height {
            settings.line_height = height;
            settings.font_size = self.font_size.unwrap_or(height / ems_per_lane);
        } else if let Some(size) = self.font_size {
            settings.line_height = (size * ems_per_lane).round();
            settings.font_size = size;
        }
        settings.min_line_height.take_if(|_| self.has_size());
        settings.lanes = self.lanes.or(settings.lanes);
        settings.crossing_time = self.crossing_time.unwrap_or(settings.crossing_time);
        settings.pinned_time = self.pinned_time.unwrap_or(settings.pinned_time);
        settings.merge_window = self.merge_window.unwrap_or(settings.merge_window);
        settings.overflow = self.overflow.unwrap_or(settings.overflow);
        settings.gap = self.gap.unwrap_or(settings.gap);
        display.area.max[1] = self.area.unwrap_or(display.area.max[1]);
        display.opacity = self.opacity.unwrap_or(display.opacity);
        display.keep_speed |= self.keep_speed;
    }

    /// A size that the user gives is kept, in a rush and at any size of the picture.
    fn has_size(&self) -> bool {
        self.line_height.is_some() || self.font_size.is_some()
    }

    /// Scales the text with the picture, unless a size was given.
    pub(super) fn fit(&self, settings: &mut CommentSettings, [width, height]: [f64; 2]) {
        if !self.has_size() {
            // Whole-pixel lanes keep text sharp, and give the glyph cache few sizes to hold during a resize.
            settings.scale = (height.min(width * 0.75) / 20.0).floor().max(12.0) / settings.line_height;
            settings.gap = self.gap.unwrap_or(CommentSettings::default().gap) / settings.scale;
        }
    }
}
