//! One level that is being read on a thread of its own.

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
    /// The stage's images that it was told of. It may use them, so they must stay until it is done.
    pub borrowed: Vec<Image>,
}

impl Job {
    /// `None` where there are no threads, as in a browser.
    pub fn start(levels: &Arc<LevelSet>, level: usize, files: &SharedFiles, stored: ImageTable) -> Option<Self> {
        let (levels, files, borrowed) = (levels.clone(), files.clone(), stored.values().copied().collect());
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
