//! A game's assets and saves on the desktop, where both are ordinary files.

use std::{fs, io, path::Path};

/// Reads one of the game's files. Pass `&read_asset` to the loaders of `multiplane-formats`, in place of `&Disk`.
///
/// In a web page the path is relative to the page, and [`App::load_and_run`](crate::App::load_and_run) must have
/// fetched the file first.
pub fn read_asset(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

/// Reads the text that [`write_save`] last wrote to this path. Returns `None` if nothing has been saved there.
pub fn read_save(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

/// Saves text to a file, or to a web page's local storage. The write is atomic, so a crash cannot corrupt the old save.
pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_added_extension("tmp");
    fs::write(&draft, text).and_then(|()| fs::rename(draft, path))
}

/// Gives the player a file.
pub(crate) fn hand_over(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes)
}
