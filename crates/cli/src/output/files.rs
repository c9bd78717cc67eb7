//! Writes several files that belong together.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use multiplane_formats::export::File;

use super::AtomicFile;

/// Returns an error if a file exists and may not be replaced.
pub fn ensure_free(path: &Path, may_replace: bool) -> Result<()> {
    let is_free = may_replace || fs::symlink_metadata(path).is_err();
    ensure!(is_free, "{} exists already; add --force to replace it", path.display());
    Ok(())
}

/// Writes files, and makes their folders. No file is replaced until all have been written as drafts.
pub fn write_all(files: &[File], inputs: &[PathBuf], may_replace: bool) -> Result<()> {
    files.iter().try_for_each(|(path, _)| ensure_free(path, may_replace))?;
    let draft = |(path, bytes): &File| {
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
        let file = AtomicFile::new(path, inputs)?;
        file.write(bytes).map(|()| file)
    };
    files.iter().map(draft).collect::<Result<Vec<_>>>()?.into_iter().try_for_each(AtomicFile::commit)
}
