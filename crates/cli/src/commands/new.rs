use std::{fs, path::Path};

use anyhow::{Context, Result, bail};
use multiplane_formats::Disk;
use multiplane_player::{ArtScene, Loader};

use crate::{cli, output, terminal};

pub fn new(cli::New { source, output, force, art }: &cli::New) -> Result<()> {
    if !output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        let advice = "for a picture or a clip, use `multiplane render`";
        bail!(cli::BadUsage(format!("-o {}: a scene is a file whose name ends in .toml; {advice}", output.display())));
    }
    art.check()?;
    output::ensure_free(output, *force)?;
    let loader = Loader::new(&Disk);
    let art = ArtScene::read(source, &art.options(), &loader)?.art;
    terminal::warn_all(loader.take_warnings());
    if let Some(evidence) = &art.ordered_by {
        log::info!("the layers' order comes from {evidence}");
    }

    let mut files = Vec::new();
    let source = if art.cut_planes.is_empty() {
        path_from(output, source)?
    } else {
        let folder = format!("{}-planes", output.file_stem().unwrap_or_default().to_string_lossy());
        let path_of = |name: &String| output.with_file_name(&folder).join(name);
        files.extend(art.cut_planes.iter().map(|(name, bytes)| (path_of(name), bytes[..].into())));
        folder
    };
    files.push((output.clone(), art.scene_text(&source).into_bytes().into()));
    output::write_all(&files, &loader.paths(), *force)
}

/// Returns the path of `source` relative to the folder of `scene`, with forward slashes, which work on every system.
fn path_from(scene: &Path, source: &Path) -> Result<String> {
    let scene = std::path::absolute(scene)?;
    let source = fs::canonicalize(source)?;
    let folder = scene.parent().unwrap_or(&scene);
    let folder = fs::canonicalize(folder).with_context(|| format!("cannot write to {}", folder.display()))?;
    let path = pathdiff::diff_paths(&source, folder).unwrap_or(source);
    let text = path
        .to_str()
        .with_context(|| format!("{}: a scene file can name only paths that are valid Unicode", path.display()))?;
    Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
}
