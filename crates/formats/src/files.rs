use std::{
    fs,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

/// A source of file contents for the loaders. Implement this trait, or pass a closure, to load from an archive or from
/// embedded data.
pub trait Files {
    /// Reads a whole file. `path` is the path that was given to the loader, or a path joined to that file's folder.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Opens a file for streaming, which long chat files need. The default implementation reads the whole file first.
    fn read_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(io::Cursor::new(self.read(path)?)))
    }

    /// Normalises the path of a file that another file refers to, before the path is read. The default implementation
    /// resolves `.` and `..` lexically, as an archive needs.
    fn resolve(&self, path: PathBuf) -> PathBuf {
        let mut tidy = PathBuf::new();
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir if tidy.file_name().is_some() => drop(tidy.pop()),
                _ => tidy.push(part),
            }
        }
        tidy
    }

    /// Lists the names of the files in a folder. Folders of art or emotes need this method, as does a Tiled world with
    /// file name patterns.
    fn list_folder(&self, _folder: &Path) -> io::Result<Vec<PathBuf>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this source of files cannot list a folder"))
    }
}

impl<F: Fn(&Path) -> io::Result<Vec<u8>>> Files for F {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// The file system. A file that another file refers to in the wrong letter case, as Windows allows, is still found.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

const FILE_LIMIT: u64 = 512 << 20;
pub(crate) const STREAM_LIMIT: u64 = 16 << 30;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (mut file, length) = open_at_most(path, FILE_LIMIT)?;
        let mut bytes = Vec::with_capacity(length as usize);
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn read_stream(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(open_at_most(path, STREAM_LIMIT)?.0))
    }

    fn resolve(&self, path: PathBuf) -> PathBuf {
        in_any_case(&path).unwrap_or(path)
    }

    fn list_folder(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        fs::read_dir(Path::new(".").join(folder))?.map(|entry| Ok(entry?.file_name().into())).collect()
    }
}

/// Opens a regular file of at most `limit` bytes, and returns the file and its length.
fn open_at_most(path: &Path, limit: u64) -> io::Result<(io::Take<fs::File>, u64)> {
    // Opening a pipe can block for ever, and a device can be endless.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not a plain file" }));
    }
    if metadata.len() > limit {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than {} MiB", limit >> 20)));
    }
    Ok((fs::File::open(path)?.take(limit), metadata.len()))
}

fn in_any_case(path: &Path) -> Option<PathBuf> {
    const DEEPEST: usize = 256;
    let existing = path.ancestors().take(DEEPEST).find(|folder| folder.as_os_str().is_empty() || folder.exists())?;
    path.strip_prefix(existing).ok()?.iter().try_fold(existing.to_path_buf(), |folder, part| {
        if folder.join(part).exists() {
            return Some(folder.join(part));
        }
        let wanted = part.to_str()?.to_lowercase();
        let mut names = fs::read_dir(Path::new(".").join(&folder)).ok()?.flatten().map(|entry| entry.file_name());
        names.find(|name| name.to_string_lossy().to_lowercase() == wanted).map(|name| folder.join(name))
    })
}

/// Resolves `name` relative to the folder of the file `from`. Both `/` and `\` separate folders.
pub(crate) fn beside(files: &dyn Files, from: &Path, name: &str) -> PathBuf {
    files.resolve(from.parent().unwrap_or(Path::new("")).join(name.replace('\\', "/")))
}

pub(crate) fn unreadable(error: &io::Error) -> String {
    if error.kind() == io::ErrorKind::NotFound { "there is no such file".into() } else { error.to_string() }
}
