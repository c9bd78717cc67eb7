//! Runs ffmpeg and ffprobe, and reads what they say.

use std::{
    collections::VecDeque,
    io::{self, BufRead, BufReader, Read},
    process::{Child, Command, Stdio},
    thread::{self, JoinHandle},
};

use anyhow::{Result, anyhow, bail, ensure};

use super::pipe;

/// Before 6.1, ffmpeg exits with 0 when its last write fails. Every version does so when a playlist's segment fails.
const WRITE_FAILURES: [&str; 4] =
    ["Error writing trailer", "Error closing file", "Failure occurred when ending segment", "No space left on device"];
/// Lines that follow from any error, and would crowd out its cause.
const CONSEQUENCES: [&str; 5] =
    ["Task finished", "Terminating thread", "Could not open encoder", "Nothing was written", "Error sending frames"];
const LINES_KEPT: usize = 6;
const LONGEST_LINE: u64 = 300;

/// An ffmpeg command that prints only errors, each marked with its level.
pub fn ffmpeg() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "level+error", "-nostdin"]).stdin(Stdio::null()).stdout(Stdio::null());
    // Otherwise glibc gives the memory of each picture back to the system, and takes it again page by page.
    command.env("MALLOC_MMAP_THRESHOLD_", (32 << 20).to_string());
    command.env("MALLOC_TRIM_THRESHOLD_", (256 << 20).to_string());
    command
}

pub fn ffprobe() -> Command {
    let mut command = Command::new("ffprobe");
    command.args(["-v", "level+error"]).stdin(Stdio::null());
    command
}

/// Runs a command to its end, and returns what it printed.
pub fn output_of(command: Command) -> Result<Vec<u8>> {
    let (mut process, mut stdout) = Process::start_reading(command)?;
    let mut output = Vec::new();
    stdout.read_to_end(&mut output)?;
    process.wait()?;
    Ok(output)
}

/// A running ffmpeg or ffprobe, which is stopped when dropped.
pub struct Process {
    pub child: Child,
    log_reader: Option<JoinHandle<Log>>,
    /// Empty until the process has been waited for.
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

    /// Starts a command, and returns the other end of its stdout.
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

/// What is worth keeping of a process's stderr.
#[derive(Default)]
pub struct Log {
    /// How many frames were encoded, if the command has `-progress pipe:2`.
    pub frames: Option<u64>,
    /// The last few errors. Damage early in a video would otherwise hide the error that stopped ffmpeg.
    errors: VecDeque<String>,
    /// The last line that has no level, such as a library's banner or the complaint of the system's loader.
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
