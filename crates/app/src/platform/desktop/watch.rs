//! Watches files for changes, for live reloading.

use std::{
    collections::{HashMap, HashSet},
    path::{self, Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    time::{Duration, Instant},
};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use same_file::Handle;

/// Editors save in several steps, so a change is reported only after this long without another change.
const DEBOUNCE: Duration = Duration::from_millis(120);
const FOLDER_CHECK_PERIOD: Duration = Duration::from_millis(250);

/// Reports when any file in a set has been saved, for live reloading.
///
/// The watcher also notices a file that is replaced by another (as many editors save), a file that is created later,
/// and a folder that is replaced. If the system cannot watch files, a warning is logged.
///
/// ```no_run
/// let mut watcher = multiplane_app::FileWatcher::new(["level.tmx"]);
///
/// // Every frame:
/// if watcher.changed() {
///     // Load the level again.
/// }
/// ```
#[derive(Debug)]
pub struct FileWatcher {
    files: Vec<PathBuf>,
    /// The identity of each watched folder when watching began, or `None` if the folder was missing. The system sends
    /// no event when another folder takes over the path, so the identities are polled.
    folders: HashMap<PathBuf, Option<Handle>>,
    folders_checked_at: Instant,
    watcher: Option<RecommendedWatcher>,
    sender: Sender<Instant>,
    changes: Receiver<Instant>,
    last_change: Option<Instant>,
}

impl FileWatcher {
    /// Starts watching these files.
    pub fn new(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        let (sender, changes) = mpsc::channel();
        let mut watch = Self {
            files: Vec::new(),
            folders: HashMap::new(),
            folders_checked_at: Instant::now(),
            watcher: None,
            sender,
            changes,
            last_change: None,
        };
        watch.switch_to(files);
        watch
    }

    /// Replaces the set of watched files. A save that has not been reported yet is still reported.
    pub fn switch_to(&mut self, files: impl IntoIterator<Item = impl Into<PathBuf>>) {
        let files: Vec<PathBuf> = files.into_iter().map(Into::into).collect();
        let links_and_targets = files.iter().flat_map(|file| [path::absolute(file), file.canonicalize()]);
        let paths: Vec<PathBuf> = links_and_targets.flatten().collect();
        let folders: HashSet<&Path> = paths.iter().filter_map(|path| path.parent()).collect();
        self.folders = folders.into_iter().map(|folder| (folder.into(), Handle::from_path(folder).ok())).collect();
        self.watcher = start_watcher(&paths, self.sender.clone()).unwrap_or_else(|error| {
            log::warn!("no live reload: {error}");
            None
        });
        self.files = files;
    }

    /// Returns true once after each save, when the files have been unchanged for 0.12 s. Never blocks.
    pub fn changed(&mut self) -> bool {
        if self.a_folder_was_replaced() {
            // The new folder may still be being filled, so the replacement is debounced like any other change.
            self.switch_to(self.files.clone());
            self.last_change = Some(Instant::now());
        }
        self.last_change = self.changes.try_iter().last().max(self.last_change);
        self.last_change.take_if(|change| change.elapsed() >= DEBOUNCE).is_some()
    }

    fn a_folder_was_replaced(&mut self) -> bool {
        if self.folders_checked_at.elapsed() < FOLDER_CHECK_PERIOD {
            return false;
        }
        self.folders_checked_at = Instant::now();
        self.folders.iter().any(|(path, folder)| Handle::from_path(path).ok() != *folder)
    }
}

/// Starts a watcher that sends the time of each change to any of `files`. Returns `None` if none of their folders
/// exists.
///
/// The watcher observes the folders, because a watch on a file ends when an editor replaces that file.
fn start_watcher(files: &[PathBuf], sender: Sender<Instant>) -> notify::Result<Option<RecommendedWatcher>> {
    let files: HashSet<PathBuf> = files.iter().filter_map(|file| in_real_folder(file)).collect();
    let folders: HashSet<PathBuf> = files.iter().filter_map(|file| file.parent()).map(Path::to_path_buf).collect();
    if folders.is_empty() {
        return Ok(None);
    }
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return };
        if !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(|path| files.contains(path)) {
            let _ = sender.send(Instant::now());
        }
    })?;
    for folder in &folders {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok(Some(watcher))
}

/// The file's path with its folder canonicalized, which is the form that the watcher's events use.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
