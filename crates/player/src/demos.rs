//! The built-in scenes, which the feature `demos` adds.

use std::{io, path::Path};

/// The demo that plays when there are no inputs.
#[cfg(feature = "demos")]
pub const FIRST: &str = multiplane_assets::SCENES[0];
#[cfg(not(feature = "demos"))]
pub const FIRST: &str = "demo";

#[cfg(feature = "demos")]
pub fn file(path: &Path) -> io::Result<Vec<u8>> {
    let name = path.to_string_lossy().replace('\\', "/");
    multiplane_assets::file(&name).map(Vec::from).ok_or_else(|| io::ErrorKind::NotFound.into())
}

#[cfg(not(feature = "demos"))]
pub fn file(_: &Path) -> io::Result<Vec<u8>> {
    Err(io::Error::other("this build has no demos; give an input, or turn on multiplane-player's feature `demos`"))
}
