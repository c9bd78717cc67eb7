//! Runs ffmpeg and ffprobe, and parses their error output.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
};

use anyhow::{Result, anyhow, bail, ensure};

use super::pipe;

/// Log messages that mean a write failed even if ffmpeg exits with 0. That happens for the last write before 6.1, and
/// for a playlist's segment in every version.
const WRITE_FAILURES: [&str; 4] =
    ["Error writing trailer", "Error closing file", "Failure occurred when ending segment", "No space left on device"];
/// Log messages that ffmpeg prints after any error. These are ignored, so that they do not crowd out the real cause.
const CONSEQUENCES: [&str; 5] =
    ["Task finished", "Terminating thread", "Could not open encoder", "Nothing was written", "Error sending frames"];
const LINES_KEPT: usize = 6;
const LONGEST_LINE: u64 = 300;

/// Creates an ffmpeg command that prints only errors, with the log level on each line.
pub fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "level+error", "-nostdin"]).stdin(Stdio::null()).stdout(Stdio::null());
    // These settings stop glibc from returning each picture's memory to the system and faulting it back in page by
    // page.
    command.env("MALLOC_MMAP_THRESHOLD_", (32 << 20).to_string());
    command.env("MALLOC_TRIM_THRESHOLD_", (256 << 20).to_string());
    command
}

pub fn ffprobe() -> Command {
    let mut command = Command::new("ffprobe");
    command.args(["-v", "level+error"]).stdin(Stdio::null());
    command
}

/// Runs a command to completion, and returns its stdout.
pub fn output_of(command: Command) -> Result<Vec<u8>> {
    let (mut process, mut stdout) = Process::start_reading(command)?;
    let mut output = Vec::new();
    stdout.read_to_end(&mut output)?;
    process.wait()?;
    Ok(output)
}

/// Returns the text of one of ffmpeg's listings, such as `-encoders` or `-codecs`.
pub fn listing(options: &[&str]) -> Result<String> {
    let mut command = ffmpeg();
    command.args(options);
    Ok(String::from_utf8_lossy(&output_of(command)?).into_owned())
}

/// A running ffmpeg or ffprobe process, which is killed when this value is dropped.
pub struct Process {
    pub child: Child,
    log_reader: Option<JoinHandle<Log>>,
    /// The summary of the process's stderr. Empty until `wait` has returned.
    pub log: Log,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let program = command.get_program().display().to_string();
        let mut child = command.stderr(Stdio::piped()).spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => anyhow!("this needs {program}, which is not on the PATH; install ffmpeg"),
            _ => anyhow!("cannot run {program}: {error}"),
        })?;
        // If nothing read stderr, the pipe would fill up and stall the process.
        let log_reader = child.stderr.take().map(|stderr| thread::spawn(move || Log::read(BufReader::new(stderr))));
        Ok(Self { child, log_reader, log: Log::default() })
    }

    /// Starts a command, and returns the process with a reader for its stdout.
    pub fn start_reading(mut command: Command) -> Result<(Self, Box<dyn Read + Send>)> {
        let (ours, theirs) = pipe::from_ffmpeg()?;
        Ok((Self::start(command.stdout(theirs))?, Box::new(ours)))
    }

    pub fn wait(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        if let Some(reader) = self.log_reader.take() {
            self.log = reader.join().unwrap_or_default();
        }
        if let Some(failure) = &self.log.write_failure {
            bail!("ffmpeg failed: {failure}");
        }
        ensure!(status.success(), "ffmpeg failed ({status}): {}", self.log.cause());
        Ok(())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// A summary of a process's stderr: its progress and its errors.
#[derive(Default)]
pub struct Log {
    /// How many frames were encoded, if the command has `-progress pipe:2`.
    pub frames: Option<u64>,
    /// The most recent distinct errors. Keeping the first errors instead would let early damage in a video hide the
    /// error that stopped ffmpeg.
    errors: VecDeque<String>,
    /// The last line without a log level, such as a library's banner or an error from the dynamic linker.
    unmarked: String,
    write_failure: Option<String>,
}

impl Log {
    fn read(mut stderr: impl BufRead) -> Self {
        let mut log = Self::default();
        let mut line = Vec::new();
        while stderr.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0) {
            log.add(String::from_utf8_lossy(&line).trim());
            line.clear();
        }
        log
    }

    fn add(&mut self, line: &str) {
        let Some((_, error)) = ["[error]", "[fatal]", "[panic]"].iter().find_map(|level| line.split_once(level)) else {
            match line.split_once('=') {
                Some(("frame", count)) => self.frames = count.parse().ok(),
                Some((key, _)) if !key.contains(' ') => {}
                _ => line.clone_into(&mut self.unmarked),
            }
            return;
        };
        let error = error.trim_start_matches([':', ' ']).trim_end_matches('.');
        if WRITE_FAILURES.iter().any(|words| error.contains(words)) {
            self.write_failure.get_or_insert_with(|| error.into());
        }
        let is_known = self.errors.iter().any(|known| known == error);
        if !is_known && !CONSEQUENCES.iter().any(|words| error.starts_with(words)) {
            if self.errors.len() == LINES_KEPT {
                self.errors.pop_front();
            }
            self.errors.push_back(error.into());
        }
    }

    pub fn last_error(&self) -> Option<&str> {
        self.errors.back().map(String::as_str)
    }

    fn cause(&self) -> String {
        if self.errors.is_empty() { self.unmarked.clone() } else { Vec::from(self.errors.clone()).join("; ") }
    }
}
