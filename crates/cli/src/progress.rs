//! Progress bars, which are shown only when stderr is a terminal.

use std::{
    cell::OnceCell,
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use multiplane_formats::{Disk, Files};

/// Reading a file gets a progress bar only from this many bytes, and measuring only from `MANY_COMMENTS` comments.
const LARGE_FILE: u64 = 8 << 20;
const MANY_COMMENTS: usize = 20_000;

/// A progress bar for rendering this many frames. The bar is hidden for a single frame.
pub fn of_frames(frames: u64) -> ProgressBar {
    if frames > 1 { bar(frames, "{pos}/{len} frames") } else { ProgressBar::hidden() }
}

/// A spinner for work of unknown length, which shows until it is dropped.
pub fn spinner(message: &'static str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_message(message).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    spinner
}

/// Returns a callback for `Loader::with_progress` that shows a progress bar while a long chat is measured.
pub fn of_measuring() -> impl Fn(usize, usize) {
    let measuring = OnceCell::new();
    move |done, all| {
        if all >= MANY_COMMENTS {
            let bar = measuring.get_or_init(|| bar(all as u64, "{pos}/{len} comments measured"));
            if done < all { bar.set_position(done as u64) } else { bar.finish_and_clear() }
        }
    }
}

fn bar(length: u64, count: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {count}, {{eta}} left"));
    style.map_or(ProgressBar::hidden(), |style| {
        ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
    })
}

/// The file system, with a progress bar while a large file is streamed.
pub struct WatchedDisk;

impl Files for WatchedDisk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Disk.read(path)
    }

    fn read_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let file = Disk.read_stream(path)?;
        let length = path.metadata()?.len();
        if length < LARGE_FILE {
            return Ok(file);
        }
        Ok(Box::new(bar(length, "{bytes}/{total_bytes} read").wrap_read(file)))
    }

    fn resolve(&self, path: PathBuf) -> PathBuf {
        Disk.resolve(path)
    }

    fn list_folder(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Disk.list_folder(folder)
    }
}
