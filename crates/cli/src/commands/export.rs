use std::{
    cell::RefCell,
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Result, bail};
use image::{DynamicImage, RgbaImage, codecs::jpeg::JpegEncoder};
use multiplane_app::RendererChoice;
use multiplane_core::{Frame, Stage};
use multiplane_formats::{
    Disk, FileKind, Files,
    export::{File, Page, lay_out},
    read_scene,
};
use multiplane_player::{ArtScene, Input, Loader, Options, Player};

use crate::{cli, load, output, painter::Painter, terminal};

/// The script of the `<multiplane-scene>` element, with its wasm inside. `web/build player` brings it up to date.
const PLAYER: &[u8] = include_bytes!("../../player/multiplane-scene.js");
const JPEG_QUALITY: u8 = 85;

pub fn export(args: &cli::Export) -> Result<()> {
    args.art.check()?;
    let loader = Loader::new(&Disk);
    let scene = lay_out(gather(args, &loader)?);
    terminal::warn_all(loader.take_warnings());

    // Playing from the exported files alone shows that none is missing.
    let exported = |path: &Path| match scene.iter().find(|(own, _)| own == path) {
        Some((_, bytes)) => Ok(bytes.to_vec()),
        None => Err(io::ErrorKind::NotFound.into()),
    };
    let mut options = Options::default();
    options.inputs.push(Input::File(scene[0].0.clone()));
    let mut player = Player::open(options, &Loader::new(&exported))?;
    load::check_materials(player.stage())?;
    if player.has_text() {
        log::warn!("the page's player has no fonts, so it leaves out comments and a map's text");
    }

    let input = fs::canonicalize(&args.input)?;
    let name = input.file_stem().unwrap_or_default().to_string_lossy();
    let title = player.scene().caption().unwrap_or(&name).to_owned();
    let still = still_picture(&mut player)?;
    let page = Page { title: &title, scene, still: &still, player: PLAYER, follow: args.follow.map(Into::into) };
    let files: Vec<File> = page.into_files().into_iter().map(|(path, bytes)| (args.output.join(path), bytes)).collect();
    output::write_all(&files, &loader.paths(), args.force)?;
    log::info!("open {}, or put its folder on a web server", args.output.join("index.html").display());
    Ok(())
}

/// The input's scene and every file that the scene reads, by their paths from the scene's folder.
fn gather(args: &cli::Export, loader: &Loader<'_>) -> Result<Vec<File>> {
    match loader.kind(&args.input)? {
        kind if kind == FileKind::Art || args.art.depth.is_some() => {
            let mut scene = ArtScene::read(&args.input, &args.art.options(), loader)?;
            let mut folder = PathBuf::new();
            if scene.art.cut_planes.is_empty() {
                folder = fs::canonicalize(&args.input)?;
                scene.source = folder.file_name().unwrap_or_default().into();
                folder.pop();
            }
            Recorder::files_of(scene.read(Path::new(""))?, "scene.toml".as_ref(), &folder, &scene)
        }
        FileKind::Scene if args.art.camera_move.is_some() => {
            bail!(cli::BadUsage("--move cannot take effect: a scene is exported as it is written".into()))
        }
        FileKind::Scene => {
            // This first reading reports mistakes under the paths that the user knows.
            terminal::warn_all(read_scene(&args.input, loader, &mut Stage::new([1, 1]))?.warnings);
            let folder = args.input.parent().unwrap_or(Path::new(""));
            Recorder::files_of(
                loader.read(&args.input)?,
                args.input.file_name().unwrap_or_default().as_ref(),
                folder,
                loader,
            )
        }
        _ => bail!("{}: only a scene or art can be exported; name this file in a scene", args.input.display()),
    }
}

/// Reads files from a folder, and keeps each under the path that a web page will ask for.
struct Recorder<'a> {
    folder: &'a Path,
    source: &'a dyn Files,
    files: RefCell<Vec<File>>,
}

impl<'a> Recorder<'a> {
    fn files_of(scene: Vec<u8>, name: &Path, folder: &'a Path, source: &'a dyn Files) -> Result<Vec<File>> {
        let recorder = Self { folder, source, files: vec![(name.into(), scene.into())].into() };
        read_scene(name, &recorder, &mut Stage::new([1, 1]))?;
        Ok(recorder.files.into_inner())
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        if let Some((_, bytes)) = self.files.borrow().iter().find(|(known, _)| known == path) {
            return Ok(bytes.to_vec());
        }
        let bytes = self.source.read(&self.source.resolve(self.folder.join(path)))?;
        self.files.borrow_mut().push((path.into(), bytes[..].into()));
        Ok(bytes)
    }
}

fn still_picture(player: &mut Player) -> Result<Vec<u8>> {
    let mut frame = Frame::default();
    player.fill(&mut frame);
    let mut picture = RgbaImage::new(frame.size[0], frame.size[1]);
    picture.copy_from_slice(Painter::new(RendererChoice::Auto)?.paint(&frame)?);
    let mut file = Vec::new();
    DynamicImage::from(picture)
        .into_rgb8()
        .write_with_encoder(JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY))?;
    Ok(file)
}
