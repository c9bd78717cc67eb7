//! The player's inputs, and the loader that reads them.

use std::{
    cell::RefCell,
    fmt,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use multiplane_formats::{CommentFile, FileKind, Files, Problem, load_comment_stream, load_comments};

use crate::Error;

/// One input for the player: a file, piped comments or live comments.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// The path of a scene, a map, layered art or a comment file. The kind is detected from the file's content.
    File(PathBuf),
    /// Comments that were read from a pipe: a name to use in warnings, and all the bytes. The bytes are a comment file,
    /// or have one comment on each line.
    Piped(String, Arc<[u8]>),
    /// Comments that arrive during playback, through [`Player::send_comment`](crate::Player::send_comment).
    Live,
}

/// Reads the files for one load, and records their paths and warnings. The records remain if the load fails.
pub struct Loader<'a> {
    files: &'a dyn Files,
    paths: RefCell<Vec<PathBuf>>,
    warnings: RefCell<Vec<Problem>>,
    pub(crate) progress: &'a dyn Fn(usize, usize),
}

impl<'a> Loader<'a> {
    /// Creates a loader that reads from `files`, such as `multiplane_formats::Disk`.
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, paths: RefCell::default(), warnings: RefCell::default(), progress: &|_, _| {} }
    }

    /// Sets a callback for the slow step of measuring comments. The callback gets the number done and the total.
    #[must_use]
    pub fn with_progress(self, progress: &'a dyn Fn(usize, usize)) -> Self {
        Self { progress, ..self }
    }

    /// Every path that the loader has tried to read, even if the file was missing. Watch these paths for live
    /// reloading, and do not overwrite them with output.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.paths.borrow().clone()
    }

    /// Returns and clears the warnings: the problems in the files that did not stop the load.
    pub fn take_warnings(&self) -> Vec<Problem> {
        self.warnings.take()
    }

    /// Detects whether a file is a scene, a map, layered art or comments. A folder counts as layered art.
    pub fn kind(&self, path: &Path) -> Result<FileKind, Error> {
        let mut start = Vec::new();
        match self.read_stream(path).and_then(|file| file.take(FileKind::START_LENGTH as u64).read_to_end(&mut start)) {
            Ok(_) => Ok(FileKind::of(path, &start)),
            Err(_) if !path.as_os_str().is_empty() && self.list_folder(path).is_ok() => Ok(FileKind::Art),
            Err(cause) => Err(Error::Unreadable(path.into(), cause)),
        }
    }

    /// Reads the comments of an input. A live input gives an empty file.
    pub fn comments(&self, input: &Input) -> Result<CommentFile, Error> {
        let file = match input {
            Input::File(path) => load_comments(path, self)?,
            Input::Piped(name, bytes) => load_comment_stream(name, bytes)?,
            Input::Live => return Ok(CommentFile::default()),
        };
        self.add_warnings(&file.warnings);
        Ok(file)
    }

    fn note(&self, path: &Path) {
        let mut paths = self.paths.borrow_mut();
        if paths.last().is_none_or(|last| last != path) {
            paths.push(path.into());
        }
    }

    pub(crate) fn add_warnings(&self, warnings: &[Problem]) {
        self.warnings.borrow_mut().extend_from_slice(warnings);
    }
}

impl Files for Loader<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.note(path);
        self.files.read(path)
    }

    fn read_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.note(path);
        self.files.read_stream(path)
    }

    fn resolve(&self, path: PathBuf) -> PathBuf {
        self.files.resolve(path)
    }

    fn list_folder(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list_folder(folder)
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loader").field("paths", &self.paths).field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
