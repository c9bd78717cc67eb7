//! Loads the image of a tileset, a tile or an image layer, from a separate file or from embedded base64 data.

use std::path::Path;

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use super::{Node, Reader, properties, tileset::Picture};
use crate::{
    files::beside,
    problem::{Fault, Place, Result},
};

impl Reader<'_, '_> {
    /// Loads the image that the node `owner` refers to. `path` is the file that contains `owner`.
    pub fn picture_of(&mut self, owner: &Node, path: &Path, place: Place<'_>) -> Result<Picture> {
        let (source, key, data) = match owner.child("image") {
            Some(image) => (image.get("source"), image.get("trans"), image.child("data")),
            None => (owner.get("image"), owner.get("transparentcolor"), None),
        };
        let source = source.unwrap_or_default();
        let key = key.and_then(|key| properties::color(&format!("#{}", key.trim_start_matches('#'))));
        let in_url = source.strip_prefix("data:").and_then(|url| Some(url.split_once(";base64,")?.1));
        let image = match data.map(|data| &*data.text).or(in_url) {
            Some(text) => {
                let bytes = from_base64(text).map_err(|error| format!("its embedded image is not base64: {error}"));
                let image =
                    bytes.map_err(Fault::from).and_then(|bytes| self.builder.images.embedded(&bytes, path, key));
                self.builder.warnings.warn_if_damaged(image, place)?
            }
            None if source.is_empty() => return Ok(Picture::None),
            None => self.builder.image(beside(self.builder.files, path, source), key, place)?,
        };
        Ok(image.map_or(Picture::Unreadable, Picture::Image))
    }
}

pub(super) fn from_base64(text: &str) -> Result<Vec<u8>, base64::DecodeError> {
    let letters: Vec<u8> = text.bytes().filter(|letter| !letter.is_ascii_whitespace() && *letter != b'=').collect();
    STANDARD_NO_PAD.decode(letters)
}
