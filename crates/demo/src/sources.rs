//! Where a show's files come from.

use std::{
    cell::RefCell,
    io,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use multiplane_formats::{Disk, FileKind, Files};

/// The disk, remembering each path asked for: those are watched for changes, and never written over.
#[derive(Debug, Default)]
pub struct Sources {
    asked_for: RefCell<Vec<PathBuf>>,
    /// The input that was just read to tell its kind, kept for the loader that asks next.
    peeked: RefCell<Option<(PathBuf, Vec<u8>)>>,
    /// Whether `-` is a stream that the window reads as it comes, not a file to read to its end.
    pub live: bool,
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

impl Sources {
    pub fn live() -> Self {
        Self { live: true, ..Self::default() }
    }

    pub fn kind(&self, path: &Path) -> Result<FileKind> {
        let bytes = self.read(path).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => anyhow!("{}: there is no such file", path.display()),
            _ => anyhow!("{}: {error}", path.display()),
        })?;
        let kind = FileKind::of(path, &bytes);
        self.peeked.replace(Some((path.into(), bytes)));
        Ok(kind)
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.asked_for.into_inner()
    }
}

impl Files for Sources {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some((_, bytes)) = self.peeked.take().filter(|(peeked, _)| peeked == path) {
            return Ok(bytes);
        }
        self.asked_for.borrow_mut().push(path.into());
        Disk.read(path)
    }

    fn resolve(&self, path: PathBuf) -> PathBuf {
        Disk.resolve(path)
    }
}

/// The files that are built into the binary.
pub fn embedded(path: &Path) -> io::Result<Vec<u8>> {
    let name = path.to_string_lossy().replace('\\', "/");
    multiplane_assets::file(&name).map(Vec::from).ok_or_else(|| io::ErrorKind::NotFound.into())
}
