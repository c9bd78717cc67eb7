//! A file that appears whole or not at all.

use std::{
    error::Error,
    fmt, fs,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering},
};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempPath;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C was pressed while an output was being written.
#[derive(Debug)]
pub struct Interrupted;

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted; nothing was written")
    }
}

impl Error for Interrupted {}

pub fn stop_if_interrupted() -> Result<()> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(Interrupted.into()) } else { Ok(()) }
}

/// The output goes to a draft, a temporary file beside the destination. `commit` renames it into place, and dropping
/// deletes it.
#[derive(Debug)]
pub struct AtomicFile {
    draft: TempPath,
    destination: PathBuf,
    as_given: PathBuf,
}

impl AtomicFile {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        Self::create(path, inputs).with_context(|| format!("cannot write {}", path.display()))
    }

    fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if let Some(existing) = &existing {
            ensure!(existing.is_file(), "it is not a plain file");
            ensure!(
                !inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false)),
                "it is an input"
            );
            ensure!(!existing.permissions().readonly(), "it is read-only");
        }
        // Following a link replaces the file that it points to, and keeps the link.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = destination.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;

        // By default Ctrl-C would end the process at once, and leave the draft behind.
        let _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
        let extension =
            path.extension().unwrap_or_default().to_string_lossy().replace(|c: char| !c.is_alphanumeric(), "");
        let suffix = format!(".{}", extension.to_lowercase());
        let draft = tempfile::Builder::new()
            .prefix(".multiplane-")
            .suffix(&suffix)
            .make_in(folder, |path| fs::File::create_new(path));
        let draft = draft?.into_temp_path();
        if let Some(existing) = existing {
            fs::set_permissions(&draft, existing.permissions())?;
        }
        Ok(Self { draft, destination, as_given: path.into() })
    }

    /// Its file name is plain ASCII whatever the destination's is, and has the same extension.
    pub fn draft(&self) -> &Path {
        &self.draft
    }

    pub fn failed(&self, cause: impl fmt::Display) -> anyhow::Error {
        anyhow!("cannot write {}: {cause}", self.as_given.display())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        fs::write(&self.draft, bytes).map_err(|error| self.failed(error))
    }

    pub fn commit(self) -> Result<()> {
        let synced = fs::File::options().write(true).open(&self.draft).and_then(|file| file.sync_all());
        synced.map_err(|error| self.failed(error))?;
        stop_if_interrupted()?;
        self.draft.persist(&self.destination).with_context(|| format!("cannot write {}", self.as_given.display()))
    }
}
