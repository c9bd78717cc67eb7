//! Remembers the mosaics of short texts. A label that changes often, such as a score, mostly returns to texts that some
//! label has shown before.

use foldhash::HashMap;
use multiplane_core::Mosaic;

use crate::TextStyle;

/// The length in bytes of the longest text that is remembered.
const MAX_BYTES: usize = 22;
/// Everything is forgotten when there would be more texts or styles than this.
const MAX_TEXTS: usize = 8192;
const MAX_STYLES: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct RecentTexts {
    /// Each style that is in use, with the scale that it was typeset for.
    styles: Vec<(TextStyle, f64)>,
    mosaics: HashMap<TextKey, Mosaic>,
}

/// A text's bytes padded with zeros, then the text's length, and then the index of its style.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct TextKey([u8; MAX_BYTES + 2]);

impl TextKey {
    fn new(text: &str, style_index: usize) -> Option<Self> {
        let mut bytes = [0; MAX_BYTES + 2];
        bytes[..MAX_BYTES].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        bytes[MAX_BYTES..].copy_from_slice(&[text.len() as u8, style_index as u8]);
        Some(Self(bytes))
    }
}

impl RecentTexts {
    pub fn get(&self, text: &str, style: &TextStyle, scale: f64) -> Option<&Mosaic> {
        self.mosaics.get(&TextKey::new(text, self.index_of(style, scale)?)?)
    }

    pub fn insert(&mut self, text: &str, style: &TextStyle, scale: f64, mosaic: &Mosaic) {
        if self.mosaics.len() == MAX_TEXTS || self.styles.len() == MAX_STYLES {
            self.clear();
        }
        let index = self.index_of(style, scale).unwrap_or(self.styles.len());
        if let Some(key) = TextKey::new(text, index) {
            self.styles.extend((index == self.styles.len()).then_some((*style, scale)));
            self.mosaics.insert(key, mosaic.clone());
        }
    }

    pub fn clear(&mut self) {
        self.styles.clear();
        self.mosaics.clear();
    }

    fn index_of(&self, style: &TextStyle, scale: f64) -> Option<usize> {
        self.styles.iter().position(|(known, known_scale)| *known_scale == scale && known == style)
    }
}
