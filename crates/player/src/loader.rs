//! Where the inputs' bytes come from.

use std::{
    cell::RefCell,
    fmt,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use multiplane_formats::{CommentFile, FileKind, Files, Problem, load_comment_stream, load_comments};

use crate::Error;

/// One thing to play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// A scene, a map, layered art or a comment file. Its content tells which.
    File(PathBuf),
    /// Comments that were read to their end from a pipe: a name for messages, and the bytes. They can be a comment
    /// file, or one comment a line.
    Piped(String, Arc<[u8]>),
    /// Comments that arrive while it plays, through [`Player::send_comment`](crate::Player::send_comment).
    Live,
}

/// Reads files for one load, and keeps their paths and the warnings about them, also when the load fails.
pub struct Loader<'a> {
    files: &'a dyn Files,
    paths: RefCell<Vec<PathBuf>>,
    warnings: RefCell<Vec<Problem>>,
    progress: &'a dyn Fn(usize, usize),
}

impl<'a> Loader<'a> {
    /// It reads from `files`, such as `multiplane_formats::Disk`.
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, paths: RefCell::default(), warnings: RefCell::default(), progress: &|_, _| {} }
    }

    /// Measuring a long chat takes a while. This is told how many comments are done, and how many there are.
    #[must_use]
    pub fn with_progress(self, progress: &'a dyn Fn(usize, usize)) -> Self {
        Self { progress, ..self }
    }

    /// Every path that was asked for, found or not. Watch these for live reloading, and do not write over them.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.paths.borrow().clone()
    }

    /// What was odd in the files but did not stop them loading, since the last call.
    pub fn take_warnings(&self) -> Vec<Problem> {
        self.warnings.take()
    }

    /// Whether a file is a scene, a map, layered art or comments. A folder is art.
    pub fn kind(&self, path: &Path) -> Result<FileKind, Error> {
        let mut start = Vec::new();
        match self.read_stream(path).and_then(|file| file.take(FileKind::START_LENGTH as u64).read_to_end(&mut start)) {
            Ok(_) => Ok(FileKind::of(path, &start)),
            Err(_) if !path.as_os_str().is_empty() && self.list_folder(path).is_ok() => Ok(FileKind::Art),
            Err(cause) => Err(Error::Unreadable(path.into(), cause)),
        }
    }

    /// The comments of an input. A live one has none yet.
    pub fn comments(&self, input: &Input) -> Result<CommentFile, Error> {
        let file = match input {
            Input::File(path) => load_comments(path, self)?,
            Input::Piped(name, bytes) => load_comment_stream(name, bytes)?,
            Input::Live => return Ok(CommentFile::default()),
        };
        self.add_warnings(&file.warnings);
        Ok(file)
    }

    pub(crate) fn report_progress(&self, done: usize, all: usize) {
        (self.progress)(done, all);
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
