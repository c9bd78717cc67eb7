//! Opens a player for a host that can read files only asynchronously, such as an asset server.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    io,
    path::{Path, PathBuf},
};

use multiplane_formats::{Files, Problem};

use crate::{Error, Loader, Options, Player};

/// An image of one pixel, in PNG. It stands in for an image that has not arrived, so that a trial load goes on and
/// names the other files too. Otherwise each image would cost another load of all the images before it.
const STAND_IN: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0:~\x9bU\
    \0\0\0\nIDATx\x9cc`\0\0\0\x02\0\x01H\xaf\xa4q\0\0\0\0IEND\xaeB`\x82";

/// The files that a host has fetched for a player. They can open the same inputs again with no more fetching.
#[derive(Debug, Default)]
pub struct FetchedFiles {
    files: HashMap<PathBuf, io::Result<Vec<u8>>>,
}

/// The result of [`FetchedFiles::try_open`].
#[derive(Debug)]
pub enum Opening {
    /// The inputs need these files. [Insert](FetchedFiles::insert) each of them, and try again.
    Needs(BTreeSet<PathBuf>),
    /// The player is ready. The problems are warnings.
    Ready(Box<Player>, Vec<Problem>),
}

impl FetchedFiles {
    /// Stores a file's bytes, or the reason why the file could not be fetched.
    pub fn insert(&mut self, path: PathBuf, bytes: io::Result<Vec<u8>>) {
        self.files.insert(path, bytes);
    }

    /// Opens a player if all its files have been fetched, and otherwise says which files to fetch next.
    pub fn try_open(&self, options: &Options) -> Result<Opening, Error> {
        let missing = RefCell::new(BTreeSet::new());
        let read = |path: &Path| {
            if self.files.contains_key(path) {
                return self.read(path);
            }
            missing.borrow_mut().insert(path.to_owned());
            Ok(STAND_IN.to_vec())
        };
        let loader = Loader::new(&read);
        let player = Player::open(options.clone(), &loader);
        match missing.take() {
            missing if missing.is_empty() => Ok(Opening::Ready(Box::new(player?), loader.take_warnings())),
            missing => Ok(Opening::Needs(missing)),
        }
    }
}

impl Files for FetchedFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.files.get(path).ok_or(io::ErrorKind::NotFound)? {
            Ok(bytes) => Ok(bytes.clone()),
            Err(cause) => Err(io::Error::new(cause.kind(), cause.to_string())),
        }
    }
}
