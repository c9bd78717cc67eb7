//! Decodes emote images, from a chat file or a folder.

use std::{
    collections::HashMap,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use image::{
    AnimationDecoder, Frames, ImageDecoder, ImageFormat, ImageResult, RgbaImage, codecs::png::PngDecoder, imageops,
};
use multiplane_core::comment::Emote;

use crate::{
    Files,
    files::unreadable,
    images::StoredImage,
    problem::{Fault, Problem, quoted},
    texel_budget::{TexelBudget, check_declared_size},
};

/// The maximum width and height of an emote in pixels. An emote is only one line tall, so larger images are shrunk.
const MAX_SIZE: [u32; 2] = [768, 128];
/// A frame that lasts fewer seconds than this is shown for [`DEFAULT_FRAME_SECONDS`], as in browsers.
const MIN_FRAME_SECONDS: f64 = 0.015;
const DEFAULT_FRAME_SECONDS: f64 = 0.1;
const EXTENSIONS: [&str; 6] = ["png", "apng", "gif", "webp", "jpg", "jpeg"];

/// A folder of emote images, such as `fox.png` for the emote `fox`. PNG, GIF, WebP and JPEG files are recognised. An
/// image is read only when a text first uses the emote, so unused emotes cost nothing.
#[derive(Debug, Default)]
pub struct EmoteFolder {
    /// The path of each emote that no text has used yet, keyed by the emote's name.
    unread: HashMap<String, PathBuf>,
    budget: TexelBudget,
}

impl EmoteFolder {
    /// Lists the emotes in a folder, without reading any image.
    pub fn open(folder: impl AsRef<Path>, files: &dyn Files) -> Result<Self, Problem> {
        let folder = folder.as_ref();
        let unlisted = |error| Problem::new(folder, format!("cannot list it as a folder: {error}"));
        let mut names = files.list_folder(folder).map_err(unlisted)?;
        names.retain(|file| {
            file.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
        });
        names.sort();
        let entry = |file: PathBuf| (file.file_stem().unwrap_or_default().to_string_lossy().into(), folder.join(file));
        Ok(Self { unread: names.into_iter().map(entry).collect(), budget: TexelBudget::default() })
    }

    /// Reads the emotes that `text` uses and that no earlier call has read. An unreadable emote gives a [`Problem`] to
    /// show as a warning.
    pub fn read_named_in(&mut self, text: &str, files: &dyn Files) -> Vec<Result<Emote, Problem>> {
        if self.unread.is_empty() {
            return Vec::new();
        }
        let named = Emote::find_in(text, |name| self.unread.remove_entry(name));
        let read = |(_, (name, path)): (_, (String, PathBuf))| {
            let bytes = files.read(&path).map_err(|error| Fault::Damage(unreadable(&error)));
            let emote = bytes.and_then(|bytes| decode(&name, &bytes, &mut self.budget));
            emote.map_err(|cause| Problem::new(&path, shown_as_its_name(&name, &cause)))
        };
        named.into_iter().map(read).collect()
    }
}

pub(super) fn shown_as_its_name(name: &str, cause: &Fault) -> String {
    format!("the emote {} is shown as its name: {cause}", quoted(name))
}

/// Decodes one emote, which may be animated. Only the pixels that remain after shrinking are charged to `kept`, the
/// budget that all emotes share.
pub(super) fn decode(name: &str, bytes: &[u8], kept: &mut TexelBudget) -> Result<Emote, Fault> {
    let mut decoded = TexelBudget::default();
    let mut keep = |picture: RgbaImage| {
        let picture = shrunk(picture);
        kept.spend(picture.dimensions().into()).map(|()| picture)
    };
    let mut frames = Vec::new();
    if let Ok(Some((size, animation))) = animation(bytes) {
        decoded.spend_on_image(size)?;
        check_declared_size(size, bytes.len())?;
        // An animation ends at its first damaged frame.
        for frame in animation.map_while(Result::ok) {
            let (numerator, denominator) = frame.delay().numer_denom_ms();
            let stored = f64::from(numerator) / f64::from(denominator.max(1)) / 1000.0;
            let seconds = if stored < MIN_FRAME_SECONDS { DEFAULT_FRAME_SECONDS } else { stored };
            frames.push((keep(frame.into_buffer())?, seconds));
            decoded.spend(size)?;
        }
    }
    if frames.is_empty() {
        frames.push((keep(StoredImage::decode_flat(bytes, &mut decoded)?.into_srgb())?, 1.0));
    }
    let size = frames[0].0.dimensions().into();
    let frames = frames.into_iter().map(|(picture, seconds)| (picture.into_raw(), seconds)).collect::<Arc<_>>();
    Ok(Emote::new(name, size, frames))
}

/// The size and the frames of a GIF, an animated WebP or an animated PNG. Any other image gives `None`.
fn animation(bytes: &[u8]) -> ImageResult<Option<([u32; 2], Frames<'_>)>> {
    Ok(match image::guess_format(bytes)? {
        #[cfg(feature = "more-images")]
        ImageFormat::Gif => {
            let decoder = image::codecs::gif::GifDecoder::new(Cursor::new(bytes))?;
            Some((decoder.dimensions().into(), decoder.into_frames()))
        }
        #[cfg(feature = "more-images")]
        ImageFormat::WebP => {
            let decoder = image::codecs::webp::WebPDecoder::new(Cursor::new(bytes))?;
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
    let scale = (f64::from(MAX_SIZE[0]) / size[0]).min(f64::from(MAX_SIZE[1]) / size[1]);
    let [width, height] = size.map(|side| (side * scale).round().max(1.0) as u32);
    if scale < 1.0 { imageops::thumbnail(&picture, width, height) } else { picture }
}
