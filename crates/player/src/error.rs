use std::{fmt, io, path::PathBuf};

use multiplane_formats::{PatternError, Problem};
use multiplane_text::FontError;

/// The reason that the player's inputs could not be loaded.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input file at this path could not be read.
    Unreadable(PathBuf, io::Error),
    /// A file's content is invalid.
    Invalid(Problem),
    /// There is more than one scene or map among the inputs and the demo.
    SeveralScenes,
    /// This block pattern is not a valid regular expression.
    Pattern(String, PatternError),
    /// The font file at this path could not be read.
    UnreadableFont(PathBuf, io::Error),
    /// The font with this name or path cannot be used.
    Font(String, FontError),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(path, cause) | Self::UnreadableFont(path, cause) => match cause.kind() {
                io::ErrorKind::NotFound => write!(f, "{}: there is no such file", path.display()),
                _ => write!(f, "{}: {cause}", path.display()),
            },
            Self::Invalid(problem) => problem.fmt(f),
            Self::SeveralScenes => f.write_str("give one scene or map at a time; a scene can include a map"),
            Self::Pattern(pattern, cause) => write!(f, "the pattern {pattern}: {cause}"),
            Self::Font(font, cause) => write!(f, "the font {font}: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Invalid(problem)
    }
}
