use std::{fmt, io, path::Path};

use crate::{Problem, files, problem::quoted};

/// The reason that a part of a file could not be read. The caller adds the file name and the line.
#[derive(Debug)]
pub(crate) enum Fault {
    /// The part is damaged, and the rest of the file can load without that part.
    Damage(String),
    /// The part exceeds one of the limits in `docs/limits.md`, so loading has to stop.
    Limit(String),
}

impl Fault {
    /// Changes the fault's message, and keeps the fault's variant.
    pub fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Damage(cause) => Self::Damage(reword(cause)),
            Self::Limit(cause) => Self::Limit(reword(cause)),
        }
    }

    pub fn unreadable(error: &io::Error) -> Self {
        let cause = files::unreadable(error);
        if error.kind() == io::ErrorKind::FileTooLarge { Self::Limit(cause) } else { Self::Damage(cause) }
    }
}

impl From<String> for Fault {
    fn from(cause: String) -> Self {
        Self::Damage(cause)
    }
}

impl From<&str> for Fault {
    fn from(cause: &str) -> Self {
        Self::Damage(cause.into())
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Damage(cause) | Self::Limit(cause)) = self;
        f.write_str(cause)
    }
}

/// The reason that a whole file could not be read, with the line number if that is known.
#[derive(Debug)]
pub(crate) struct FileFault {
    pub line: Option<usize>,
    pub fault: Fault,
}

impl FileFault {
    /// Describes a JSON parse error. `serde_json` says only what it expected, so the text at the error is quoted too.
    pub fn bad_json(text: &str, error: &serde_json::Error) -> Self {
        let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
        let found = line.get(error.column().saturating_sub(1)..).unwrap_or_default().trim();
        let cause = if !error.is_syntax() {
            format!("the JSON is damaged or cut off: {error}")
        } else if found.starts_with("```") {
            "this is not valid JSON: remove the Markdown fence around it".into()
        } else if found.starts_with(['/', '#']) {
            format!("this is not valid JSON: remove the comment {}", quoted(found))
        } else {
            format!("this is not valid JSON: {error}, at {}", quoted(found))
        };
        Self { line: Some(error.line()), fault: Fault::Damage(cause) }
    }

    /// Converts the fault into the error for `file`, when that is the file that the user opened.
    pub fn into_problem(self, file: &Path) -> Problem {
        Problem { line: self.line, ..Problem::new(file, self.fault) }
    }

    /// Converts the fault into a fault of the file that refers to `file`. `what` is the role of `file`, such as
    /// "tileset".
    pub fn into_fault(self, what: &str, file: &Path) -> Fault {
        let line = self.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        self.fault.reworded(|cause| format!("cannot read the {what} \"{}\"{line}: {cause}", file.display()))
    }
}

impl From<Fault> for FileFault {
    fn from(fault: Fault) -> Self {
        Self { line: None, fault }
    }
}
