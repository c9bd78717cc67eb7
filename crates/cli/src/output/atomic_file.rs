//! Atomic file output: a file appears complete or not at all.

use std::{
    error::Error,
    fmt, fs,
    path::{Path, PathBuf},
    process,
    sync::{Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;

/// The state that the Ctrl-C handler shares with the code that writes files.
struct Drafts {
    open: usize,
    is_interrupted: bool,
}

fn drafts() -> MutexGuard<'static, Drafts> {
    static DRAFTS: Mutex<Drafts> = Mutex::new(Drafts { open: 0, is_interrupted: false });
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The error for Ctrl-C being pressed while an output file was being written.
#[derive(Debug)]
pub struct Interrupted;

impl Interrupted {
    const EXIT_STATUS: i32 = 130;
}

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("interrupted; the unfinished file was not written")
    }
}

impl Error for Interrupted {}

pub fn stop_if_interrupted() -> Result<()> {
    if drafts().is_interrupted { Err(Interrupted.into()) } else { Ok(()) }
}

/// While this guard lives, Ctrl-C sets a flag instead of ending the process, so that the draft file can be deleted
/// first.
#[derive(Debug)]
struct ExitGuard;

impl ExitGuard {
    fn new() -> Self {
        drafts().open += 1;
        // A Ctrl-C handler cannot be removed, so while no draft is open the handler must end the process itself.
        let _ = ctrlc::set_handler(|| {
            let mut drafts = drafts();
            if drafts.open == 0 {
                process::exit(Interrupted::EXIT_STATUS);
            }
            drafts.is_interrupted = true;
        });
        Self
    }
}

impl Drop for ExitGuard {
    fn drop(&mut self) {
        drafts().open -= 1;
    }
}

/// An output file that is first written as a draft, in a temporary folder beside the destination. `commit` moves the
/// draft into place, with any companion files such as a playlist's segments. Dropping the value deletes the temporary
/// folder.
#[derive(Debug)]
pub struct AtomicFile {
    // Fields are dropped in order, so the folder is deleted before the guard lets Ctrl-C end the process again.
    folder: TempDir,
    _guard: ExitGuard,
    /// The temporary file to write. Its name is `draft`, with the destination's extension.
    pub draft: PathBuf,
    pub destination: PathBuf,
    as_given: PathBuf,
    inputs: Vec<PathBuf>,
}

impl AtomicFile {
    pub fn new(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        ensure_replaceable(path, inputs)?;
        Self::create(path, inputs).with_context(|| cannot_write(path))
    }

    fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        // Symbolic links are resolved, so that the link is kept and its target is replaced.
        let destination = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let parent = destination.parent().filter(|folder| folder.is_dir()).context("its folder does not exist")?;

        let guard = ExitGuard::new();
        let folder = tempfile::Builder::new().prefix(".multiplane-").tempdir_in(parent)?;
        let extension =
            path.extension().unwrap_or_default().to_string_lossy().replace(|c: char| !c.is_alphanumeric(), "");
        let draft = folder.path().join("draft").with_extension(extension.to_lowercase());
        fs::File::create_new(&draft)?;
        if let Ok(existing) = fs::metadata(path) {
            fs::set_permissions(&draft, existing.permissions())?;
        }
        Ok(Self { folder, _guard: guard, draft, destination, as_given: path.into(), inputs: inputs.into() })
    }

    pub fn failed(&self, cause: impl fmt::Display) -> anyhow::Error {
        anyhow!("{}: {cause}", cannot_write(&self.as_given))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        fs::write(&self.draft, bytes).map_err(|error| self.failed(error))
    }

    pub fn commit(self) -> Result<()> {
        let moves = self.prepare_moves().with_context(|| cannot_write(&self.as_given))?;
        stop_if_interrupted()?;
        for (from, to) in moves {
            fs::rename(from, to).map_err(|error| self.failed(error))?;
        }
        drop(self);
        // A Ctrl-C during the renaming came too late to stop this file, but must still stop the next file from being
        // written.
        if drafts().is_interrupted {
            process::exit(Interrupted::EXIT_STATUS);
        }
        Ok(())
    }

    /// Syncs each written file to disk, and returns the renames to perform. The draft comes last, so a playlist never
    /// appears before its segments.
    fn prepare_moves(&self) -> Result<Vec<(PathBuf, PathBuf)>> {
        let mut moves = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.path() != self.draft {
                let to = self.destination.with_file_name(entry.file_name());
                ensure_replaceable(&to, &self.inputs)?;
                moves.push((entry.path(), to));
            }
        }
        moves.push((self.draft.clone(), self.destination.clone()));
        for (from, _) in &moves {
            fs::File::options().write(true).open(from)?.sync_all()?;
        }
        Ok(moves)
    }
}

/// Returns an error if writing to this path would replace an input, or anything but a writable file.
pub fn ensure_replaceable(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(existing) = fs::metadata(path) else { return Ok(()) };
    let is_input = inputs.iter().any(|input| same_file::is_same_file(input, path).unwrap_or(false));
    ensure!(existing.is_file(), "{}: it is not a plain file", cannot_write(path));
    ensure!(!is_input, "{}: it is an input", cannot_write(path));
    ensure!(!existing.permissions().readonly(), "{}: it is read-only", cannot_write(path));
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
