use std::{fs, io, path::Path};

pub fn read_asset(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

pub fn read_save(path: &Path) -> io::Result<Option<String>> {
    match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        text => text.map(Some),
    }
}

pub fn write_save(path: &Path, text: &str) -> io::Result<()> {
    let draft = path.with_added_extension("tmp");
    fs::write(&draft, text).and_then(|()| fs::rename(draft, path))
}
