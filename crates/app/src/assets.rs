//! A game's own files, on the desktop and in a web page alike.

use std::{io, path::Path};

use crate::platform::files;

/// Reads one of the game's files. Give `&read_asset` to the loaders of `multiplane-formats`, in place of `&Disk`.
///
/// In a web page the path is relative to the page, and [`App::load_and_run`](crate::App::load_and_run) must have
/// fetched it.
pub fn read_asset(path: &Path) -> io::Result<Vec<u8>> {
    files::read_asset(path)
}

/// What [`write_save`] last wrote to this path, or `None` if it never has.
pub fn read_save(path: &Path) -> io::Result<Option<String>> {
    files::read_save(path)
}

/// Keeps a text in a file, or in a web page's local storage. The old save stays whole until the new one is.
pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    files::write_save(path, text)
}
