//! Filters a graphics driver's spurious error message out of stderr.
//!
//! Mesa looks for a Wayland display whenever GPUs are listed, and outside a desktop session libwayland then prints an
//! error about `XDG_RUNTIME_DIR`. Only `unsafe` code could set the variable that stops it, so the line is filtered out.

use std::{
    env,
    fs::File,
    io::{self, BufRead, BufReader, Seek, Write},
    os::fd::{AsFd, OwnedFd},
    path::Path,
};

use nix::unistd::dup2_stderr;

/// Redirects stderr to a temporary file. When dropped, the filter prints every captured line but the spurious
/// `XDG_RUNTIME_DIR` error.
pub struct StderrFilter {
    stderr: OwnedFd,
    held_back: File,
}

impl StderrFilter {
    /// Starts capturing stderr. Returns `None` if the spurious error will not occur, or if stderr cannot be redirected.
    pub fn start() -> Option<Self> {
        if env::var_os("XDG_RUNTIME_DIR").is_some_and(|folder| Path::new(&folder).is_absolute()) {
            return None;
        }
        let stderr = io::stderr().as_fd().try_clone_to_owned().ok()?;
        let held_back = tempfile::tempfile().ok()?;
        dup2_stderr(&held_back).ok()?;
        Some(Self { stderr, held_back })
    }

    fn pass_on(&mut self) -> io::Result<()> {
        dup2_stderr(&self.stderr)?;
        self.held_back.rewind()?;
        for line in BufReader::new(&self.held_back).split(b'\n') {
            let line = line?;
            let line = String::from_utf8_lossy(&line);
            if !line.contains("XDG_RUNTIME_DIR") {
                writeln!(io::stderr(), "{line}")?;
            }
        }
        Ok(())
    }
}

impl Drop for StderrFilter {
    fn drop(&mut self) {
        // An error is ignored, because a broken stderr leaves nowhere to report it.
        let _ = self.pass_on();
    }
}
