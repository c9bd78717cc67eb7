//! Decodes the pictures of emotes, from a chat file or a folder.

use std::{io::Cursor, path::Path, sync::Arc};

use image::{
    AnimationDecoder, Frames, ImageDecoder, ImageFormat, ImageResult, RgbaImage,
    codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder},
    imageops,
};
use multiplane_core::Emote;

use crate::{Files, Problem, fault::Fault, files::unreadable, images, problem::quoted, texel_budget::TexelBudget};

/// In pixels. An emote is shown as tall as a line, so a larger picture is shrunk to this.
const LARGEST: [u32; 2] = [768, 128];
/// A frame that is shorter than this many seconds shows for the second figure, as it does in browsers.
const TOO_SHORT: [f64; 2] = [0.015, 0.1];
const EXTENSIONS: [&str; 6] = ["png", "apng", "gif", "webp", "jpg", "jpeg"];

/// Reads the emotes in a folder of `name.png`, `.gif`, `.webp` or `.jpg` that `is_wanted` says yes to. It also gives a
/// warning for each that cannot be read.
pub fn load_emotes(
    folder: impl AsRef<Path>,
    files: &dyn Files,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<(Vec<Emote>, Vec<Problem>), Problem> {
    let (folder, mut budget) = (folder.as_ref(), TexelBudget::default());
    let mut names = files
        .list_folder(folder)
        .map_err(|error| Problem::new(folder, format!("cannot list it as a folder: {error}")))?;
    names.sort();
    let (mut emotes, mut warnings) = (Vec::new(), Vec::new());
    for file in names {
        let is_picture =
            file.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)));
        let (name, path) = (file.file_stem().unwrap_or_default().to_string_lossy(), folder.join(&file));
        if !is_picture || !is_wanted(&name) {
            continue;
        }
        let bytes = files.read(&path).map_err(|error| Fault::Damage(unreadable(&error)));
        match bytes.and_then(|bytes| decode(&name, &bytes, &mut budget)) {
            Ok(emote) => emotes.push(emote),
            Err(Fault::Limit(cause)) => return Err(Problem::new(&path, cause)),
            Err(cause) => warnings.push(Problem::new(&path, shown_as_its_name(&name, &cause))),
        }
    }
    Ok((emotes, warnings))
}

pub(super) fn shown_as_its_name(name: &str, cause: &Fault) -> String {
    format!("the emote {} is shown as its name: {cause}", quoted(name))
}

pub(super) fn decode(name: &str, bytes: &[u8], budget: &mut TexelBudget) -> Result<Emote, Fault> {
    let mut frames = Vec::new();
    if let Ok(Some((size, animation))) = animation(bytes) {
        budget.spend_on_image(size)?;
        // Damage costs the frames after it.
        for frame in animation.map_while(Result::ok) {
            let (above, below) = frame.delay().numer_denom_ms();
            let seconds = f64::from(above) / f64::from(below.max(1)) / 1000.0;
            frames.push((shrunk(frame.into_buffer()), if seconds < TOO_SHORT[0] { TOO_SHORT[1] } else { seconds }));
            budget.spend(size)?;
        }
    }
    if frames.is_empty() {
        frames.push((shrunk(images::decode_flat(bytes, budget)?.0.into_rgba8()), 1.0));
    }
    let size = frames[0].0.dimensions().into();
    Ok(Emote::new(
        name,
        size,
        frames.into_iter().map(|(picture, seconds)| (picture.into_raw(), seconds)).collect::<Arc<_>>(),
    ))
}

/// The size and the frames, if the format can hold an animation and this file does.
fn animation(bytes: &[u8]) -> ImageResult<Option<([u32; 2], Frames<'_>)>> {
    Ok(match image::guess_format(bytes)? {
        ImageFormat::Gif => {
            let decoder = GifDecoder::new(Cursor::new(bytes))?;
            Some((decoder.dimensions().into(), decoder.into_frames()))
        }
        ImageFormat::WebP => {
            let decoder = WebPDecoder::new(Cursor::new(bytes))?;
            decoder.has_animation().then(|| (decoder.dimensions().into(), decoder.into_frames()))
        }
        ImageFormat::Png => match PngDecoder::new(Cursor::new(bytes))? {
            decoder if decoder.is_apng()? => Some((decoder.dimensions().into(), decoder.apng()?.into_frames())),
            _ => None,
        },
        _ => None,
    })
}

fn shrunk(picture: RgbaImage) -> RgbaImage {
    let size = [picture.width(), picture.height()].map(f64::from);
    let scale = (f64::from(LARGEST[0]) / size[0]).min(f64::from(LARGEST[1]) / size[1]);
    let [width, height] = size.map(|side| (side * scale).round().max(1.0) as u32);
    if scale < 1.0 { imageops::thumbnail(&picture, width, height) } else { picture }
}
