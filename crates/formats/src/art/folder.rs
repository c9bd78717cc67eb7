//! Reads layered art from a folder that has one image file for each layer.

use std::path::{Path, PathBuf};

use multiplane_core::Blend;

use super::{Art, Plane, PlaneSprite, Source, decoding::LAYER_LIMIT};
use crate::{
    Files,
    images::StoredImage,
    problem::{Fault, Problem, Result},
    texel_budget::TexelBudget,
};

const EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "webp", "gif", "bmp"];
/// An opaque image whose name contains one of these words can be the backdrop, however small the image is.
const BACKDROPS: [&str; 3] = ["sky", "background", "bg"];
/// Words in the file names of the flattened preview images that come with art packs.
const PREVIEWS: [&str; 6] = ["preview", "sample", "example", "mockup", "screenshot", "thumb"];

struct ImageFile {
    name: String,
    size: [u32; 2],
    is_opaque: bool,
    is_preview: bool,
}

pub(super) fn read(folder: &Path, names: &[PathBuf], files: &dyn Files) -> Result<Art> {
    let mut names: Vec<String> =
        names.iter().filter(|name| is_image(name)).map(|name| name.to_string_lossy().into()).collect();
    if names.len() > LAYER_LIMIT {
        return Err(Problem::new(folder, format!("a folder can have at most {LAYER_LIMIT} images")));
    }
    names.sort();
    names.sort_by(|a, b| alphanumeric_sort::compare_str(stem(a).to_lowercase(), stem(b).to_lowercase()));

    let mut images = Vec::new();
    let mut warnings = Vec::new();
    let mut budget = TexelBudget::default();
    // A word that every file name contains is part of the pack's name, and does not mark a preview.
    let previews: Vec<&str> =
        PREVIEWS.into_iter().filter(|&word| !names.iter().all(|name| mentions(name, &[word]))).collect();
    for name in names {
        let path = folder.join(&name);
        match StoredImage::read(files, &path, budget.for_scenery()).map(StoredImage::into_upright) {
            Ok(pixels) => {
                let size = pixels.dimensions().into();
                let is_opaque = pixels.pixels().all(|pixel| pixel[3] == u8::MAX);
                images.push(ImageFile { size, is_opaque, is_preview: is_opaque && mentions(&name, &previews), name });
            }
            Err(Fault::Damage(cause)) => warnings.push(Problem::new(&path, format!("it is left out: {cause}"))),
            Err(limit) => return Err(Problem::new(&path, limit)),
        }
    }
    if images.is_empty() {
        let cause = "this folder has no PNG, JPEG, WebP, GIF or BMP images; give the one that holds the layers";
        return Err(warnings.into_iter().next().unwrap_or_else(|| Problem::new(folder, cause)));
    }

    let has_backdrop = put_backdrop_first(&mut images);
    // An opaque image of the full height would cover the other layers. A shorter image is a strip of ground or water.
    let tallest = images.iter().filter(|image| !image.is_preview).map(|image| image.size[1]).max().unwrap_or(0);
    let covers = |image: &ImageFile| image.is_preview || image.is_opaque && image.size[1] >= tallest;
    let is_visible = |index: usize| index == 0 && has_backdrop || !covers(&images[index]);
    let visible = (0..images.len()).filter(|&index| is_visible(index));
    let size = [0, 1].map(|axis| visible.clone().map(|index| images[index].size[axis]).max().unwrap_or(1));
    let mut planes = Vec::new();
    for (index, image) in images.iter().enumerate() {
        let is_visible = is_visible(index);
        if !is_visible {
            let cause = "it is opaque and would cover the other layers, so it is hidden";
            warnings.push(Problem::new(&folder.join(&image.name), cause));
        }
        // The backdrop is scaled to fill the height. Other images, such as strips of trees, are aligned to the bottom.
        let scale = if index == 0 && has_backdrop { f64::from(size[1]) / f64::from(image.size[1]) } else { 1.0 };
        let shown = image.size.map(|side| f64::from(side) * scale);
        let position = [(shown[0] - f64::from(size[0])) / 2.0, (f64::from(size[1]) - shown[1]) / 2.0];
        let source = Source::File { name: image.name.clone(), position, scale };
        let sprites = vec![PlaneSprite { source, opacity: 1.0, blend: Blend::Normal }];
        planes.push(Plane { name: stem(&image.name).into(), is_visible, width: shown[0], sprites });
    }
    Ok(Art { warnings, size, is_pixel_art: false, needs_white_paper: false, planes })
}

/// Moves the backdrop, which is the tallest opaque image that is not a strip, to index 0. If the backdrop ends a
/// numbered series, the series runs front to back, and is reversed. Returns whether a backdrop was found.
fn put_backdrop_first(images: &mut [ImageFile]) -> bool {
    let tallest = images.iter().filter(|image| !image.is_preview).map(|image| image.size[1]).max().unwrap_or(0);
    let can_be_backdrop = |&index: &usize| {
        let ImageFile { ref name, size: [_, height], is_opaque, is_preview } = images[index];
        is_opaque && !is_preview && (index == 0 || height > tallest / 2 || mentions(name, &BACKDROPS))
    };
    let candidates = (0..images.len()).rev().filter(can_be_backdrop);
    let Some(backdrop) = candidates.max_by_key(|&index| images[index].size[1]) else { return false };
    let up_to_number = |image: &ImageFile| {
        image.name.split_once(|letter: char| letter.is_ascii_digit()).map(|(start, _)| start.to_lowercase())
    };
    let (before, after) = images.split_at_mut(backdrop + 1);
    let run = up_to_number(&before[backdrop]);
    if run.is_some()
        && before.iter().all(|image| up_to_number(image) == run)
        && after.iter().all(|image| image.is_opaque)
    {
        before.reverse();
    } else {
        before.rotate_right(1);
    }
    true
}

fn mentions(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.to_lowercase().contains(word))
}

fn is_image(name: &Path) -> bool {
    // macOS leaves a hidden metadata file, such as `._sky.png`, beside each file that it copies.
    let is_hidden = name.as_os_str().as_encoded_bytes().starts_with(b".");
    !is_hidden && name.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
