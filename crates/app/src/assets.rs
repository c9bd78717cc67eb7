//! A game's own files, on the desktop and in a web page alike.

use std::{io, path::Path};

use crate::platform::files;

/// Reads one of the game's files. Pass `&read_asset` to the loaders of `multiplane-formats`, in place of `&Disk`.
///
/// In a web page the path is relative to the page, and [`App::load_and_run`](crate::App::load_and_run) must have
/// fetched the file first.
pub fn read_asset(path: &Path) -> io::Result<Vec<u8>> {
    files::read_asset(path)
}

/// Reads the text that [`write_save`] last wrote to this path. Returns `None` if nothing has been saved there.
pub fn read_save(path: &Path) -> io::Result<Option<String>> {
    files::read_save(path)
}

/// Saves text to a file, or to a web page's local storage. The write is atomic, so a crash cannot corrupt the old save.
pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    files::write_save(path, text)
}
