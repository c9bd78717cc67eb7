//! A project's files, and a record of those that one load asks for.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    rc::Rc,
};

use multiplane_formats::Files;

const IMAGES: [&str; 6] = ["png", "jpg", "jpeg", "gif", "bmp", "webp"];

/// Files by path. A clone shares their bytes.
#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// The visitor's files.
    pub own: BTreeMap<PathBuf, Rc<[u8]>>,
    /// The demos' files that the page has fetched for this project, by their paths from the scene's folder.
    pub borrowed: BTreeMap<PathBuf, Rc<[u8]>>,
}

/// What a load got when it asked for a path.
#[derive(Clone, Debug)]
pub enum Found {
    Own(Rc<[u8]>),
    Borrowed(Rc<[u8]>),
    Nothing,
}

/// Each path that a load asked for, other than the scene's.
#[derive(Clone, Debug, Default)]
pub struct Reads(pub BTreeMap<PathBuf, Found>);

/// Gives the files to one load, with the editor's text as the scene.
#[derive(Debug)]
pub struct Reader<'a> {
    folder: &'a Folder,
    scene_path: &'a Path,
    scene_text: &'a str,
    reads: RefCell<Reads>,
}

impl Folder {
    /// Files that are dropped one by one lose their folders. So if no file has exactly this path, this
    /// returns the file of the same name whose parent folders match the path best.
    fn find_own(&self, path: &Path) -> Option<&Rc<[u8]>> {
        let shared_parts = |own: &Path| {
            own.iter().rev().zip(path.iter().rev()).take_while(|(own, asked)| own.eq_ignore_ascii_case(asked)).count()
        };
        let namesakes = self.own.iter().rev().filter(|(own, _)| shared_parts(own) > 0);
        self.own.get(path).or_else(|| Some(namesakes.max_by_key(|(own, _)| shared_parts(own))?.1))
    }

    pub fn reader<'a>(&'a self, scene_path: &'a Path, scene_text: &'a str) -> Reader<'a> {
        Reader { folder: self, scene_path, scene_text, reads: RefCell::default() }
    }

    /// A reader for a map, art or comments.
    pub fn plain_reader(&self) -> Reader<'_> {
        self.reader(Path::new(""), "")
    }
}

impl Found {
    pub fn bytes(&self) -> Option<&Rc<[u8]>> {
        match self {
            Self::Own(bytes) | Self::Borrowed(bytes) => Some(bytes),
            Self::Nothing => None,
        }
    }
}

impl Reads {
    pub fn missing(&self) -> Vec<PathBuf> {
        self.paths(|found| matches!(found, Found::Nothing))
    }

    pub fn borrowed(&self) -> Vec<PathBuf> {
        self.paths(|found| matches!(found, Found::Borrowed(_)))
    }

    pub fn own(&self) -> Vec<PathBuf> {
        self.paths(|found| matches!(found, Found::Own(_)))
    }

    fn paths(&self, is_wanted: fn(&Found) -> bool) -> Vec<PathBuf> {
        self.0.iter().filter(|(_, found)| is_wanted(found)).map(|(path, _)| path.clone()).collect()
    }
}

impl Reader<'_> {
    pub fn into_reads(self) -> Reads {
        self.reads.into_inner()
    }

    fn find(&self, path: &Path) -> Found {
        if let Some(bytes) = self.folder.find_own(path) {
            return Found::Own(bytes.clone());
        }
        let from_scene = self.scene_path.parent().and_then(|folder| path.strip_prefix(folder).ok());
        from_scene.and_then(|path| self.folder.borrowed.get(path)).cloned().map_or(Found::Nothing, Found::Borrowed)
    }
}

impl Files for Reader<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if path == self.scene_path {
            return Ok(self.scene_text.into());
        }
        let found = self.find(path);
        let bytes = found.bytes().map(|bytes| bytes.to_vec());
        self.reads.borrow_mut().0.insert(path.into(), found);
        bytes.ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn list_folder(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = self.resolve(folder.into());
        let name_inside = |path: &PathBuf| Some(path.strip_prefix(&folder).ok()?.iter().next()?.into());
        let mut names: Vec<PathBuf> = self.folder.own.keys().filter_map(name_inside).collect();
        names.dedup();
        if names.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(names) }
    }
}

pub fn is_image(path: &Path) -> bool {
    has_extension(path, &IMAGES)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
