//! The saved game.

use std::{collections::BTreeSet, path::Path};

use anyhow::{Context, Result};
use multiplane::{
    SavedCamera,
    app::{read_save, write_save},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    pub feet: Option<[f64; 2]>,
    pub camera: Option<SavedCamera>,
    /// The sparks that have been collected and the fires that have been lit, as pairs of room name and object id.
    pub done: BTreeSet<(String, String)>,
    pub sparks: u32,
}

impl Checkpoint {
    pub fn read(path: &Path) -> Result<Self> {
        let context = || format!("cannot read {}; move it away to start a new game", path.display());
        let Some(text) = read_save(path).with_context(context)? else { return Ok(Self::default()) };
        serde_json::from_str(&text).with_context(context)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        write_save(path, &serde_json::to_string(self)?).with_context(|| format!("cannot write {}", path.display()))
    }
}
