use std::path::Path;

use crate::{
    art, encoding,
    sniff::{has_key, is_ldtk, root_name},
};

/// The kind of a file, which decides the function that loads the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A scene file, for [`read_scene`](crate::read_scene) or the player crate's `load_scene`.
    Scene,
    /// A Tiled or LDtk map, for [`read_map`](crate::read_map), or for `load_map` with hecs.
    Map,
    /// A comment file, for [`load_comments`](crate::load_comments).
    Comments,
    /// Layered art, for [`read_art`](crate::read_art), which also takes a folder.
    Art,
}

impl FileKind {
    /// The maximum number of bytes that [`of`](Self::of) examines, from the start of the file.
    pub const START_LENGTH: usize = encoding::START_LENGTH;

    /// Detects a file's kind from its content. The extension decides only if the content is not recognised, so that a
    /// damaged file gets its error from the right loader.
    pub fn of(path: &Path, bytes: &[u8]) -> Self {
        let text = encoding::decode_start(bytes);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let has_version = || {
            text.lines().any(|line| {
                line.trim_start().strip_prefix("version").is_some_and(|rest| rest.trim_start().starts_with('='))
            })
        };
        match text.trim_start().as_bytes().first() {
            _ if art::is_layered(bytes) => Self::Art,
            Some(b'<') if matches!(root_name(&text), Some("map" | "tileset" | "template")) => Self::Map,
            Some(b'<') if root_name(&text).is_some() => Self::Comments,
            Some(b'{') if is_ldtk(&text) || has_key(&text, &["layers", "tilewidth", "infinite"]) => Self::Map,
            Some(b'{') if has_key(&text, &["maps", "patterns"]) && has_key(&text, &["fileName", "regexp"]) => Self::Map,
            _ if matches!(&*extension, "tmx" | "tmj" | "ldtk" | "world") => Self::Map,
            _ if matches!(&*extension, "ora" | "kra" | "psd" | "psb" | "ase" | "aseprite") => Self::Art,
            _ if art::is_image(path) => Self::Art,
            _ if extension == "json" && has_key(&text, &["tilewidth", "jsonVersion"]) => Self::Map,
            _ if extension == "toml" || has_version() => Self::Scene,
            _ => Self::Comments,
        }
    }
}
