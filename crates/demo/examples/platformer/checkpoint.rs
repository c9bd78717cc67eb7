//! What survives a restart.

use std::{collections::BTreeSet, fs, io::ErrorKind, path::Path};

use anyhow::{Context, Result};
use multiplane_core::SavedCamera;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub feet: Option<[f64; 2]>,
    pub camera: Option<SavedCamera>,
    /// The sparks that are taken and the fires that are lit, each by its room and its id there.
    pub done: BTreeSet<(String, String)>,
    pub sparks: u32,
}

impl Checkpoint {
    pub fn read(path: &Path) -> Result<Self> {
        let context = || format!("cannot read {}; move it away to start a new game", path.display());
        match fs::read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => serde_json::from_slice(&bytes.with_context(context)?).with_context(context),
        }
    }

    /// The old save stays whole until the new one is.
    pub fn write(&self, path: &Path) -> Result<()> {
        let draft = path.with_extension("tmp");
        let written = fs::write(&draft, serde_json::to_vec(self)?).and_then(|()| fs::rename(draft, path));
        written.with_context(|| format!("cannot write {}", path.display()))
    }
}
