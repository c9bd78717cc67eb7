//! Where a show's files come from.

use std::{
    cell::RefCell,
    io,
    path::{Path, PathBuf},
};

use multiplane_formats::{Disk, Files};

/// The disk, remembering each path asked for: those are watched for changes, and never written over.
#[derive(Debug, Default)]
pub struct Sources {
    asked_for: RefCell<Vec<PathBuf>>,
}

impl Sources {
    pub fn into_paths(self) -> Vec<PathBuf> {
        self.asked_for.into_inner()
    }
}

impl Files for Sources {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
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
