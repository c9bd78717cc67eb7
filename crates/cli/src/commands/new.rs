use std::{fs, path::Path};

use anyhow::{Context, Result, bail, ensure};
use multiplane_formats::{Disk, read_art};
use multiplane_player::Loader;

use crate::{cli, output::AtomicFile, terminal};

pub fn new(cli::New { source, output, force }: &cli::New) -> Result<()> {
    if output == Path::new("-") {
        bail!(cli::BadUsage("the scene names its art by a path from its own folder, so -o needs a file".into()));
    }
    let is_free = *force || fs::symlink_metadata(output).is_err();
    ensure!(is_free, "{} exists already; add --force to replace it", output.display());
    let loader = Loader::new(&Disk);
    let art = read_art(source, &loader)?;
    terminal::warn_all(&art.warnings);
    let file = AtomicFile::new(output, &loader.paths())?;
    file.write(art.scene_text(&path_from(output, source)?).as_bytes())?;
    file.commit()
}

/// Returns the path of `source` relative to the folder of `scene`, with forward slashes, which work on every system.
fn path_from(scene: &Path, source: &Path) -> Result<String> {
    let scene = std::path::absolute(scene)?;
    let source = fs::canonicalize(source)?;
    let folder = fs::canonicalize(scene.parent().unwrap_or(&scene))?;
    let path = pathdiff::diff_paths(&source, folder).unwrap_or(source);
    let text = path
        .to_str()
        .with_context(|| format!("{}: a scene file can name only paths that are valid Unicode", path.display()))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}
