use std::{path::PathBuf, sync::Arc};

use multiplane_core::{ChatBox, Color, CommentDisplay, CommentSettings, Overflow, Rect};
use multiplane_formats::{CommentIntake, EmoteFolder, Files};
use multiplane_text::{Fonts, Typesetter};

use super::BoxPlace;
use crate::Error;

/// The preferred font for comments, which is tried before all other fonts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Font {
    /// The name of an installed font family.
    Family(String),
    /// The path of a TrueType or OpenType file.
    File(PathBuf),
}

/// Options for the appearance and filtering of comments. `None` keeps a scene's own setting, or else the default.
///
/// Lengths are in logical pixels and times in seconds. A lane is one row of comments.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CommentOptions {
    /// The height of a lane. If neither this nor `font_size` is set, a lane is a twentieth of the picture's height, and
    /// shrinks when comments are crowded.
    pub line_height: Option<f64>,
    /// The font size (em size) of a normal comment. By default, the size follows the lane height.
    pub font_size: Option<f64>,
    /// The preferred font.
    pub font: Option<Font>,
    /// Fonts in the form that [`Fonts::packed`] returns. Without the feature `fonts` or these fonts, only Latin, Greek
    /// and Cyrillic text can be drawn, in a pixel font.
    pub packed_fonts: Option<Arc<[u8]>>,
    /// Whether the text is bold.
    pub bold: bool,
    /// Whether to show each sender's name before the text, where the file has names.
    pub names: bool,
    /// A folder of emote images. An image replaces its file name, without the extension, in the text of comments.
    pub emotes: Option<PathBuf>,
    /// The number of seconds to add to the time of every comment from a file.
    pub offset: f64,
    /// The width of the text's outline, in ems.
    pub outline: Option<f64>,
    /// The opacity of comments, from 0 to 1.
    pub opacity: Option<f64>,
    /// The fraction of the picture's height that comments may use, measured from the top.
    pub area: Option<f64>,
    /// The maximum number of lanes.
    pub lanes: Option<u32>,
    /// The minimum distance between two comments in a lane.
    pub gap: Option<f64>,
    /// The time that a scrolling comment takes to cross the picture.
    pub crossing_time: Option<f64>,
    /// The time for which a comment that is pinned to the top or the bottom stays on screen.
    pub pinned_time: Option<f64>,
    /// The time window for merging repeats. A comment is merged into a shown comment with the same text that is at most
    /// this much older.
    pub merge_window: Option<f64>,
    /// The policy for a comment that finds no free lane.
    pub overflow: Option<Overflow>,
    /// Whether comments keep their speed on screen when the playback rate changes.
    pub keep_speed: bool,
    /// Comments that contain one of these words are blocked.
    pub blocked_words: Vec<String>,
    /// Comments that match one of these regular expressions are blocked.
    pub blocked_patterns: Vec<String>,
    /// The ids or names of the senders whose comments are blocked.
    pub blocked_senders: Vec<String>,
    /// The comment modes to block, as Bilibili's mode numbers.
    pub blocked_modes: Vec<u32>,
    /// The paths of block list files. See [`block_list`](multiplane_formats::CommentFilter::block_list).
    pub block_lists: Vec<PathBuf>,
    /// Whether to block gifts and memberships.
    pub no_gifts: bool,
    /// Shows the comments in a chat box at this place, and not in lanes.
    pub chat_box: Option<BoxPlace>,
    /// The colour behind a chat box's messages.
    pub box_color: Option<Color>,
    /// Whether a chat box shows the time of each message.
    pub timestamps: bool,
    /// The time after which a chat box's message fades out.
    pub fade_after: Option<f64>,
    /// Parts of the picture that comments keep off. Only the first [`CommentSettings::AVOIDED_LIMIT`] count.
    pub avoided: Vec<Rect>,
}

impl CommentOptions {
    /// Creates an empty comment display with these options, for a picture of this size in logical pixels.
    pub fn display(&self, size: [f64; 2]) -> CommentDisplay {
        let mut display = Self::usual_display();
        self.apply(&mut display, size);
        self.fit(&mut display, size);
        display
    }

    pub(super) fn usual_display() -> CommentDisplay {
        CommentDisplay::new(CommentSettings::for_chat())
    }

    /// Creates the [`CommentIntake`] that applies the time offset, the senders' names and the block options.
    pub fn intake(&self, files: &dyn Files) -> Result<CommentIntake, Error> {
        let mut intake = CommentIntake::default();
        intake.offset = self.offset;
        intake.names = self.names;
        let filter = &mut intake.filter;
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
        Ok(intake)
    }

    /// Opens the folder that the `emotes` option names. Without that option, the result has no emotes.
    pub fn emote_folder(&self, files: &dyn Files) -> Result<EmoteFolder, Error> {
        Ok(self.emotes.as_ref().map(|folder| EmoteFolder::open(folder, files)).transpose()?.unwrap_or_default())
    }

    /// Creates a typesetter with these font and outline options. Listing the installed fonts is slow, so reuse the
    /// result.
    pub fn typesetter(&self, files: &dyn Files) -> Result<Typesetter, Error> {
        let mut fonts = match self.packed_fonts.clone() {
            Some(packed) => {
                Fonts::from_packed(packed).map_err(|cause| Error::Font("the packed fonts".into(), cause))?
            }
            None if cfg!(feature = "fonts") => Fonts::system(),
            None => Fonts::pixel(),
        };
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

    /// Widens the outline of a chat whose text size nobody has chosen, so that white text can be read over a white video.
    pub fn suit_outline(&self, typesetter: &mut Typesetter, settings: &CommentSettings) {
        const CHAT_OUTLINE: f64 = 0.08;
        // Only text whose size was not chosen may shrink.
        if settings.min_line_height.is_some() {
            typesetter.comment_outline = self.outline.unwrap_or(CHAT_OUTLINE);
        }
    }

    /// Overrides a display's settings, in a picture of this size in logical pixels.
    pub(super) fn apply(&self, display: &mut CommentDisplay, size: [f64; 2]) {
        let settings = &mut display.settings;
        // If only the lane height or only the font size is given, the other size changes in proportion.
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
        if !self.avoided.is_empty() {
            let on_display = |point: [f64; 2]| [0, 1].map(|axis| point[axis] - display.area.min[axis] * size[axis]);
            let parts = self.avoided.iter().map(|part| Rect::new(on_display(part.min), on_display(part.max)));
            display.settings = display.settings.with_avoided(parts);
        }
        self.apply_chat_box(display, size);
    }

    fn apply_chat_box(&self, display: &mut CommentDisplay, size: [f64; 2]) {
        if let Some(place) = self.chat_box {
            let given_ems = place.rect(size).size()[0] / display.settings.font_size;
            let ems = if self.has_size() { given_ems } else { place.usual_ems(size) };
            let chat_box = ChatBox::default().with_width(ems).with_background(place.usual_background());
            display.settings.chat_box = Some(chat_box);
            self.fit(display, size);
        }
        if let Some(chat_box) = &mut display.settings.chat_box {
            chat_box.background = self.box_color.unwrap_or(chat_box.background);
            chat_box.timestamps |= self.timestamps;
            chat_box.fade_after = self.fade_after.or(chat_box.fade_after);
        }
    }

    /// Whether the user gave a text size. That size stays fixed when comments are crowded or the picture is resized.
    fn has_size(&self) -> bool {
        self.line_height.is_some() || self.font_size.is_some()
    }

    /// Moves a chat box to its place, or else scales the text with the picture's size, unless the user gave a text size.
    pub(super) fn fit(&self, CommentDisplay { settings, area, .. }: &mut CommentDisplay, size: [f64; 2]) {
        let [width, height] = size;
        if let Some(Rect { min, max }) = self.chat_box.map(|place| place.rect(size)) {
            *area = Rect::new([min[0] / width, min[1] / height], [max[0] / width, max[1] / height]);
        } else if !self.has_size() {
            // Whole-pixel lanes keep text sharp, and give the glyph cache few sizes to hold during a resize.
            // An upright picture is watched on a phone, where a lane of a sixteenth of its width can still be read.
            settings.scale = (height.min(width * 1.25) / 20.0).floor().max(12.0) / settings.line_height;
            settings.gap = self.gap.unwrap_or(CommentSettings::default().gap) / settings.scale;
        }
    }
}
