//! Loads scenes, layered art and maps through Bevy's asset server.

use std::{io, path::PathBuf, sync::Mutex};

use bevy_asset::{Asset, AssetLoader, AssetPath, LoadContext, ReadAssetBytesError, io::AssetReaderError, io::Reader};
use multiplane_player::{Error, FetchedFiles, Input, Loader, Opening, Options, Player};

use crate::bevy_prelude::*;

/// A scene file, a PSD, OpenRaster or Aseprite file, or a Tiled or LDtk map, with all the files that it refers to.
/// Show it with a [`Backdrop`](crate::Backdrop).
///
/// With Bevy's `file_watcher` feature, a change to any of those files reloads the scene.
#[derive(Asset, TypePath, Debug)]
pub struct BackdropScene {
    options: Options,
    files: FetchedFiles,
    /// The player that the loader opened. The first camera takes it, and so decodes no images on the main thread.
    spare: Mutex<Option<Box<Player>>>,
}

impl BackdropScene {
    pub(super) fn open(&self) -> Result<Player, Error> {
        match self.spare.lock().ok().and_then(|mut spare| spare.take()) {
            Some(player) => Ok(*player),
            None => Player::open(self.options.clone(), &Loader::new(&self.files)),
        }
    }
}

#[derive(TypePath)]
pub(super) struct SceneLoader {
    /// Whether a scene may name files outside the assets' folder. Bevy does not check that for a loader's own reads.
    pub allows_any_path: bool,
}

impl SceneLoader {
    async fn fetch(&self, path: PathBuf, context: &mut LoadContext<'_>) -> io::Result<Vec<u8>> {
        let path = AssetPath::from(path).with_source(context.path().source().clone_owned());
        if path.is_unapproved() && !self.allows_any_path {
            return Err(io::Error::other("the file is outside the assets' folder"));
        }
        context.read_asset_bytes(path).await.map_err(|error| match error {
            ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => io::ErrorKind::NotFound.into(),
            other => io::Error::other(other.to_string()),
        })
    }
}

impl AssetLoader for SceneLoader {
    type Asset = BackdropScene;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<BackdropScene> {
        let path = context.path().path().to_owned();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut files = FetchedFiles::default();
        files.insert(path.clone(), Ok(bytes));
        let mut options = Options::default();
        options.inputs.push(Input::File(path));
        loop {
            match files.try_open(&options)? {
                Opening::Needs(paths) => {
                    for path in paths {
                        files.insert(path.clone(), self.fetch(path, context).await);
                    }
                }
                Opening::Ready(player, warnings) => {
                    warnings.iter().for_each(|warning| log::warn!("{warning}"));
                    return Ok(BackdropScene { options, files, spare: Mutex::new(Some(player)) });
                }
            }
        }
    }

    // Bevy picks this loader by the handle's type. Claiming `toml` or `aseprite` would take those files from other
    // plugins.
}
