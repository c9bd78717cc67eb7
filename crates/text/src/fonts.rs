//! Font fallback: chooses which font draws each character.

use std::{error::Error, fmt, ops::Range, sync::Arc};

use cosmic_text::fontdb::{Database, FaceInfo, ID, Source, Stretch, Style, Weight};
use swash::FontRef;
use unicode_properties::{EmojiStatus, UnicodeEmoji};

use crate::{
    bitmap,
    bitmap_font::{BitmapFont, PACKED_LENGTH},
    preferences,
};

/// The fonts that text may use, in the order in which they are tried.
///
/// After those fonts come the *fallbacks*: monochrome emoji, and a bitmap font that covers Unicode's Basic Multilingual
/// Plane. So text never shows as empty boxes, except with [`Fonts::latin`] and [`Fonts::pixel`].
#[derive(Debug)]
pub struct Fonts {
    database: Database,
    faces: Vec<Face>,
    /// The faces that the user chose, as indices into `faces`. Only the emoji fonts, for emoji, are tried before these.
    preferred: Vec<usize>,
    /// The user's chosen faces for Japanese text. The list differs from `preferred` where a font file has a face for
    /// each language.
    preferred_for_japanese: Vec<usize>,
    japanese: Vec<usize>,
    emoji: Vec<usize>,
    general: Vec<usize>,
    pub(crate) bitmaps: BitmapFont,
    pub(crate) bold: bool,
}

#[derive(Debug)]
struct Face {
    id: ID,
    /// The sorted ranges of code points that the face has, read when the face is first tried. A lookup is then a binary
    /// search, so characters that no font has need no cache of their own.
    coverage: Option<Vec<[u32; 2]>>,
}

fn embedded_latin() -> Source {
    Source::Binary(Arc::new(epaint_default_fonts::UBUNTU_LIGHT))
}

impl Fonts {
    /// Uses the fonts that are installed on this machine, then the embedded fonts.
    pub fn system() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        Self::from_database(database, embedded_latin()).with_embedded_fallbacks()
    }

    /// Uses only the embedded fonts, so text looks the same on every machine and on the web.
    pub fn embedded() -> Self {
        Self::latin().with_embedded_fallbacks()
    }

    /// Uses only the embedded font for Latin, Greek and Cyrillic. A program that creates no other `Fonts` does not link
    /// the fallback fonts, which saves over a megabyte of a web page's download.
    pub fn latin() -> Self {
        Self::from_database(Database::new(), embedded_latin())
    }

    /// Uses only a pixel font for Latin, Greek and Cyrillic, which adds next to nothing to a web page's download.
    pub fn pixel() -> Self {
        Self::only_bitmaps(BitmapFont::alphabets())
    }

    /// Returns all the embedded fonts as bytes, for a web page that fetches them only when it has text to show.
    pub fn packed() -> Vec<u8> {
        let latin = epaint_default_fonts::UBUNTU_LIGHT;
        let length = (latin.len() as u32).to_le_bytes();
        [&BitmapFont::embedded().packed(), &length[..], latin, epaint_default_fonts::NOTO_EMOJI_REGULAR].concat()
    }

    /// Uses the fonts in the bytes that [`packed`](Self::packed) returned.
    pub fn from_packed(packed: Arc<[u8]>) -> Result<Self, FontError> {
        let outlines = packed.get(PACKED_LENGTH..).and_then(<[u8]>::split_first_chunk);
        let outlines = outlines.and_then(|(&length, rest)| rest.split_at_checked(u32::from_le_bytes(length) as usize));
        let [latin, emoji] = <[&[u8]; 2]>::from(outlines.ok_or(FontError::NotAFont)?)
            .map(|font| Source::Binary(Arc::new(font.to_vec())));
        let mut fonts = Self::from_database(Database::new(), latin);
        fonts.add_emoji(emoji);
        Ok(Self { bitmaps: BitmapFont::Packed(packed), ..fonts })
    }

    fn with_embedded_fallbacks(mut self) -> Self {
        self.add_emoji(Source::Binary(Arc::new(epaint_default_fonts::NOTO_EMOJI_REGULAR)));
        Self { bitmaps: BitmapFont::embedded(), ..self }
    }

    fn add_emoji(&mut self, font: Source) {
        let faces = self.load(font);
        self.general.extend(faces.clone());
        self.emoji.extend(faces);
    }

    /// Makes an installed font family the first choice, ahead of all fonts chosen so far.
    pub fn prefer_family(&mut self, family: &str) -> Result<(), FontError> {
        let face = self.family(family).ok_or_else(|| FontError::UnknownFamily(family.into()))?;
        self.preferred.insert(0, face);
        self.preferred_for_japanese.insert(0, face);
        Ok(())
    }

    /// Makes the first font of a TrueType or OpenType file the first choice, ahead of all fonts chosen so far. If the
    /// file is a collection with a Chinese and a Japanese face, each text uses the face for its language.
    pub fn prefer_file(&mut self, bytes: Vec<u8>) -> Result<(), FontError> {
        let faces = self.load(Source::Binary(Arc::new(bytes)));
        let [chinese, japanese] = [" SC", " JP"].map(|language| {
            let is_for_it = |&face: &usize| self.info(face).families.iter().any(|(name, _)| name.ends_with(language));
            faces.clone().find(is_for_it).or(faces.clone().next())
        });
        let (chinese, japanese) = chinese.zip(japanese).ok_or(FontError::NotAFont)?;
        self.preferred.insert(0, chinese);
        self.preferred_for_japanese.insert(0, japanese);
        Ok(())
    }

    /// Switches each family chosen so far to its bold face. A family with no bold face gets synthetic bold.
    pub fn make_bold(&mut self) {
        let bold_face = |face: usize| {
            let own = self.info(face);
            let is_bolder = |other: &FaceInfo| {
                (other.weight == Weight::BOLD && own.weight < Weight::SEMIBOLD)
                    && (other.style, other.stretch, other.families.first())
                        == (own.style, own.stretch, own.families.first())
            };
            (0..self.faces.len()).find(|&other| is_bolder(self.info(other))).unwrap_or(face)
        };
        let bold = |faces: &Vec<usize>| faces.iter().copied().map(bold_face).collect();
        [self.preferred, self.preferred_for_japanese, self.japanese, self.general] =
            [&self.preferred, &self.preferred_for_japanese, &self.japanese, &self.general].map(bold);
        self.bold = true;
    }

    fn only_bitmaps(bitmaps: BitmapFont) -> Self {
        Self {
            database: Database::new(),
            faces: Vec::new(),
            preferred: Vec::new(),
            preferred_for_japanese: Vec::new(),
            japanese: Vec::new(),
            emoji: Vec::new(),
            general: Vec::new(),
            bitmaps,
            bold: false,
        }
    }

    fn from_database(database: Database, latin: Source) -> Self {
        let is_regular = |face: &&FaceInfo| {
            distance_from_regular(face) < 200 && !preferences::NEVER.iter().any(|name| is_named(face, name))
        };
        let mut installed: Vec<&FaceInfo> = database.faces().collect();
        installed.sort_by_key(|face| (!face.post_script_name.contains("Sans"), &face.post_script_name));
        let faces = installed.iter().map(|face| Face { id: face.id, coverage: None }).collect();
        let rest: Vec<usize> = (0..installed.len()).filter(|&index| is_regular(&installed[index])).collect();
        let mut fonts = Self { database, faces, ..Self::only_bitmaps(BitmapFont::None) };

        let [chinese, japanese, others, emoji] =
            [preferences::CHINESE, preferences::JAPANESE, preferences::OTHERS, preferences::EMOJI]
                .map(|names| names.iter().filter_map(|name| fonts.family(name)).collect::<Vec<_>>());
        let latin = Vec::from_iter(fonts.load(latin));
        fonts.general = [&chinese[..], &others, &japanese, &rest, &latin, &emoji].concat();
        fonts.japanese = japanese;
        fonts.emoji = emoji;
        fonts
    }

    fn load(&mut self, source: Source) -> Range<usize> {
        let first = self.faces.len();
        self.faces.extend(self.database.load_font_source(source).into_iter().map(|id| Face { id, coverage: None }));
        first..self.faces.len()
    }

    fn family(&self, name: &str) -> Option<usize> {
        let members = (0..self.faces.len()).filter(|&face| is_named(self.info(face), name.trim()));
        members.min_by_key(|&face| distance_from_regular(self.info(face)))
    }

    pub(crate) fn info(&self, face: usize) -> &FaceInfo {
        self.database.face(self.faces[face].id).expect("faces are never removed")
    }

    /// Returns the primary face, which is used for spaces and for characters that no font has.
    pub(crate) fn primary(&mut self) -> usize {
        self.choose("a", false).or(self.general.last().copied()).unwrap_or(0)
    }

    pub(crate) fn has_outlines(&self) -> bool {
        !self.faces.is_empty()
    }

    /// Returns the first face that has every character of a grapheme, or failing that, the grapheme's first character.
    pub(crate) fn choose(&mut self, grapheme: &str, japanese: bool) -> Option<usize> {
        let Self { database, faces, preferred, preferred_for_japanese, japanese: for_kana, emoji, general, .. } = self;
        let preferred = if japanese { preferred_for_japanese } else { preferred };
        let base = grapheme.chars().next()?;
        let is_emoji = !grapheme.contains('\u{fe0e}') && (grapheme.contains('\u{fe0f}') || shows_as_emoji(base));
        let order =
            [if is_emoji { &emoji[..] } else { &[] }, preferred, if japanese { for_kana } else { &[] }, general];
        let mut first_with = |letters: &str| {
            let mut has_all = |face: usize| {
                letters.chars().filter(|&letter| !is_invisible(letter)).all(|letter| faces[face].has(database, letter))
            };
            order.iter().copied().flatten().copied().find(|&face| has_all(face))
        };
        match first_with(grapheme) {
            None if grapheme.len() > base.len_utf8() => first_with(&grapheme[..base.len_utf8()]),
            found => found,
        }
    }
}

impl Face {
    fn has(&mut self, database: &Database, letter: char) -> bool {
        let read = |data: &[u8], index: u32| FontRef::from_index(data, index as usize).map(coverage);
        let runs =
            self.coverage.get_or_insert_with(|| database.with_face_data(self.id, read).flatten().unwrap_or_default());
        runs.get(runs.partition_point(|run| run[1] < letter.into())).is_some_and(|run| run[0] <= letter.into())
    }
}

fn coverage(font: FontRef<'_>) -> Vec<[u32; 2]> {
    // Some emoji fonts use a format that swash cannot rasterise. Such a font is treated as empty, so that it leaves no
    // blanks.
    let smile = font.charmap().map('😀');
    if smile != 0 && bitmap::from_font(&mut swash::scale::ScaleContext::new(), font, smile, 16.0, false).is_none() {
        return Vec::new();
    }
    let mut runs: Vec<[u32; 2]> = Vec::new();
    font.charmap().enumerate(|letter, glyph| match runs.last_mut() {
        _ if glyph == 0 => {}
        Some(run) if run[1].wrapping_add(1) == letter => run[1] = letter,
        _ => runs.push([letter; 2]),
    });
    runs.sort_unstable();
    runs
}

fn is_named(face: &FaceInfo, name: &str) -> bool {
    let mut names = face.families.iter().map(|(family, _)| family).chain([&face.post_script_name]);
    names.any(|known| known.eq_ignore_ascii_case(name))
}

/// Scores how far a face is from upright, regular weight and normal width. A regular face scores 0.
fn distance_from_regular(face: &FaceInfo) -> u16 {
    face.weight.0.abs_diff(400).min(1000)
        + 1000 * u16::from(face.style != Style::Normal)
        + 500 * u16::from(face.stretch != Stretch::Normal)
}

fn shows_as_emoji(letter: char) -> bool {
    use EmojiStatus::*;
    matches!(
        letter.emoji_status(),
        EmojiPresentation
            | EmojiPresentationAndModifierBase
            | EmojiPresentationAndEmojiComponent
            | EmojiPresentationAndModifierAndEmojiComponent
    )
}

/// Whether a character needs no glyph, as joiners, direction marks and variation selectors do not.
pub(crate) fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}')
        || matches!(letter, '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e0fff}')
}

/// Why a font could not be chosen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FontError {
    /// No installed font has this family name.
    UnknownFamily(String),
    /// The bytes are not a TrueType or OpenType font.
    NotAFont,
}

impl fmt::Display for FontError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownFamily(name) => write!(f, "no installed font is named {name:?}"),
            Self::NotAFont => f.write_str("it is not a TrueType or OpenType font"),
        }
    }
}

impl Error for FontError {}
