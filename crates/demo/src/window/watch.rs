//! Notices when a show's files are saved.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::terminal;

/// Editors save in several steps, so a reload waits for this much quiet.
const QUIET: Duration = Duration::from_millis(120);

pub struct Watch {
    _watcher: Option<RecommendedWatcher>,
    changes: Receiver<Instant>,
    last_change: Option<Instant>,
}

impl Watch {
    /// Folders are watched, not files, because many editors save by replacing the file.
    pub fn new(files: &[PathBuf]) -> Self {
        let links_and_targets = files.iter().flat_map(|file| [in_real_folder(file), file.canonicalize().ok()]);
        let files: HashSet<PathBuf> = links_and_targets.flatten().collect();
        let folders: HashSet<PathBuf> = files.iter().filter_map(|file| file.parent()).map(Path::to_path_buf).collect();
        let (sender, changes) = mpsc::channel();
        let on_event = move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            if !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(|path| files.contains(path)) {
                let _ = sender.send(Instant::now());
            }
        };
        let watcher = (!folders.is_empty()).then(|| -> notify::Result<RecommendedWatcher> {
            let mut watcher = notify::recommended_watcher(on_event)?;
            folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
            Ok(watcher)
        });
        let watcher =
            watcher.transpose().inspect_err(|error| terminal::say("warning", format!("no live reload: {error}")));
        Self { _watcher: watcher.ok().flatten(), changes, last_change: None }
    }

    /// True once after each save.
    pub fn saved(&mut self) -> bool {
        self.last_change = self.changes.try_iter().last().or(self.last_change);
        self.last_change.take_if(|change| change.elapsed() >= QUIET).is_some()
    }
}

/// The path that events will name. For a file in a missing folder, that is the first folder that has yet to appear.
fn in_real_folder(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    file.ancestors().find_map(|path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
