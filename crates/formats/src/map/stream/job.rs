//! Reads one level on a background thread.

use std::{
    panic,
    sync::Arc,
    thread::{self, JoinHandle},
};

use multiplane_core::Image;

use crate::{
    Files,
    images::{ImageTable, Images},
    map::{Draft, LevelSet},
    problem::Result,
};

pub(super) type SharedFiles = Arc<dyn Files + Send + Sync>;

#[derive(Debug)]
pub(super) struct Job {
    thread: JoinHandle<Result<Draft>>,
    /// The stage's images that the job may reuse. These images must stay on the stage until the job is done.
    pub borrowed: Vec<Image>,
}

impl Job {
    /// Starts reading a level on a new thread. Returns `None` if no thread can be spawned, as in a browser.
    pub fn start(levels: &Arc<LevelSet>, level: usize, files: &SharedFiles, stored: ImageTable) -> Option<Self> {
        let levels = levels.clone();
        let files = files.clone();
        let borrowed = stored.values().copied().collect();
        let read = move || levels.draft(level, &*files, Images::among(stored));
        Some(Self { thread: thread::Builder::new().name("level".into()).spawn(read).ok()?, borrowed })
    }

    pub fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    pub fn wait(self) -> Result<Draft> {
        self.thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
    }
}
