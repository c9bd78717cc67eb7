//! Reads layered art from a folder that has one image file for each layer.

use std::path::{Path, PathBuf};

use multiplane_core::Blend;

use super::{
    Art, Edges, Plane, PlaneSprite, Source,
    decoding::LAYER_LIMIT,
    order::{self, Evidence},
    thumbnail::{Sheet, Thumbnail},
};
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
/// Words in the names of images that come with a pack, and are none of its layers.
const STRAYS: [&str; 2] = ["logo", "icon"];

/// The folder in which a pack keeps its layers, beside its preview.
const LAYERS: &str = "layers";
/// An image counts as opaque from this mean alpha on. Resizing often leaves a sky's outer rows a little clear.
const OPAQUE: f64 = 0.99;
/// Layers are compared with previews and with each other only if there are at most this many, and at most this many
/// pictures are tried as the preview.
const COMPARED_LIMITS: [usize; 2] = [40, 4];

struct ImageFile {
    /// The file's path from the folder that was opened.
    name: String,
    size: [u32; 2],
    /// The mean alpha, from 0 to 1.
    opacity: f64,
    is_named_preview: bool,
    is_stray: bool,
    edges: Edges,
    thumbnail: Thumbnail,
}

/// Some of a folder's images as layers.
struct Stack<'a> {
    /// The images in natural order.
    images: Vec<&'a ImageFile>,
    backdrop: Option<usize>,
    size: [u32; 2],
    /// The indices of the images, from the back.
    order: Vec<usize>,
    evidence: Evidence,
}

pub(super) fn read(folder: &Path, names: &[PathBuf], files: &dyn Files) -> Result<Art> {
    let mut reader = Reader { folder, files, budget: TexelBudget::default(), warnings: Vec::new() };
    let is_layers = |name: &&Path| name.as_os_str().eq_ignore_ascii_case(LAYERS);
    let images_in =
        |inner: &str| image_names(&files.list_folder(&folder.join(inner)).unwrap_or_default(), &format!("{inner}/"));
    let inner = names.iter().map(PathBuf::as_path).find(is_layers).map(|name| images_in(&name.to_string_lossy()));
    let (layers, beside) = match inner.filter(|names| !names.is_empty()) {
        Some(layers) => (layers, image_names(names, "")),
        None if folder.file_name().map(Path::new).filter(is_layers).is_some() => {
            (image_names(names, ""), images_in(".."))
        }
        None => (image_names(names, ""), Vec::new()),
    };
    if layers.len() > LAYER_LIMIT {
        return Err(Problem::new(folder, format!("a folder can have at most {LAYER_LIMIT} images")));
    }
    let images = reader.read_all(&layers)?;
    let mut warnings = std::mem::take(&mut reader.warnings);
    if images.is_empty() {
        let cause = "this folder has no PNG, JPEG, WebP, GIF or BMP images; give the one that holds the layers";
        return Err(warnings.into_iter().next().unwrap_or_else(|| Problem::new(folder, cause)));
    }
    // What lies beside the layers may be anything, so its faults are no concern of the art's.
    let beside = reader.read_all(&beside[..beside.len().min(COMPARED_LIMITS[1])]).unwrap_or_default();
    let previews = beside.iter().chain(images.iter().filter(|image| image.is_opaque())).take(COMPARED_LIMITS[1]);
    let matches = previews.filter_map(|preview| Stack::like(preview, &images));
    let best = matches.min_by(|a, b| a.1.total_cmp(&b.1));
    let stack = best.map_or_else(|| Stack::new(images.iter().collect()), |(stack, _)| stack);

    let mut warn = |image: &ImageFile, cause: &str| warnings.push(Problem::new(&folder.join(&image.name), cause));
    let mut planes: Vec<Plane> = stack.order.iter().map(|&index| stack.plane(stack.images[index], true)).collect();
    for image in images.iter().filter(|image| stack.images.iter().all(|shown| shown.name != image.name)) {
        if image.is_stray {
            warn(image, "its name suggests a logo or an icon, so it is hidden");
        } else if stack.evidence != Evidence::Preview(image.name.clone()) {
            warn(image, "it is opaque and would cover the other layers, so it is hidden");
        }
        planes.push(stack.plane(image, false));
    }
    for [index, cover] in stack.sheets().map(|sheets| order::nearly_hidden(&sheets, &stack.order)).unwrap_or_default() {
        let cause = format!("it is nearly hidden by the layers in front of it, such as {}", stack.images[cover].name);
        warn(stack.images[index], &cause);
    }
    if stack.evidence == Evidence::Coverage {
        let cause = "no preview or name gives the layers' order, so those that cover more go behind; number them to change that";
        warnings.push(Problem::new(folder, cause));
    }
    if images.iter().all(|image| image.opacity == 0.0) {
        warnings.push(Problem::new(folder, "all its images are wholly transparent"));
    }
    let ordered_by = Some(stack.evidence.describe());
    Ok(Art { warnings, ordered_by, ..Art::new(stack.size, planes) })
}

struct Reader<'a> {
    folder: &'a Path,
    files: &'a dyn Files,
    budget: TexelBudget,
    warnings: Vec<Problem>,
}

impl Reader<'_> {
    fn read_all(&mut self, names: &[String]) -> Result<Vec<ImageFile>> {
        // A word that every file name contains is part of the pack's name, and does not mark a preview.
        let previews: Vec<&str> =
            PREVIEWS.into_iter().filter(|&word| !names.iter().all(|name| mentions(name, &[word]))).collect();
        let is_stray = |name: &String| order::words_in(name).iter().any(|word| STRAYS.contains(&word.as_str()));
        let has_layers = !names.iter().all(is_stray);
        let mut images = Vec::new();
        for name in names {
            let path = self.folder.join(name);
            match StoredImage::read(self.files, &path, self.budget.for_scenery()).map(StoredImage::into_upright) {
                Ok(pixels) => images.push(ImageFile {
                    name: name.clone(),
                    size: pixels.dimensions().into(),
                    opacity: pixels.pixels().map(|pixel| u64::from(pixel[3])).sum::<u64>() as f64
                        / 255.0
                        / pixels.pixels().len() as f64,
                    is_named_preview: mentions(name, &previews),
                    is_stray: has_layers && is_stray(name),
                    edges: Edges::of(pixels.dimensions().into(), |x, y| pixels[(x, y)].0),
                    thumbnail: Thumbnail::of(pixels),
                }),
                Err(Fault::Damage(cause)) => {
                    self.warnings.push(Problem::new(&path, format!("it is left out: {cause}")))
                }
                Err(limit) => return Err(Problem::new(&path, limit)),
            }
        }
        Ok(images)
    }
}

impl ImageFile {
    fn is_opaque(&self) -> bool {
        self.opacity >= OPAQUE
    }

    /// The file's name without its folder and its extension.
    fn title(&self) -> &str {
        stem(self.name.rsplit('/').next().unwrap_or_default())
    }
}

impl<'a> Stack<'a> {
    /// Stacks images by their names, and leaves out those that would cover all the others.
    fn new(mut images: Vec<&'a ImageFile>) -> Self {
        images.retain(|image| !(image.is_stray || image.is_named_preview && image.is_opaque()));
        let tallest = images.iter().map(|image| image.size[1]).max().unwrap_or(0);
        let clear = images.iter().filter(|image| !image.is_opaque());
        let canvas = clear.map(|image| image.size).max_by_key(|size| size[1]);
        // An opaque image that is low is a strip of ground or water, unless it is first or is named as a backdrop.
        let is_named = |image: &ImageFile| mentions(image.title(), &BACKDROPS);
        let can_be_backdrop = |&(index, image): &(usize, &&ImageFile)| {
            image.is_opaque() && (index == 0 || image.size[1] > tallest / 2 || is_named(image))
        };
        // A larger picture may be a render or an advertisement, so one of the clear layers' own size is preferred.
        let candidates = images.iter().enumerate().rev().filter(can_be_backdrop).map(|(_, &image)| image);
        let backdrop = candidates.max_by_key(|image| (Some(image.size) == canvas || is_named(image), image.size[1]));
        let height = backdrop.map_or(0, |image| image.size[1]).max(canvas.map_or(0, |size| size[1]));
        let backdrop = backdrop.map(|image| &image.name);
        images.retain(|image| Some(&image.name) == backdrop || !(image.is_opaque() && image.size[1] > height * 3 / 4));

        let backdrop = images.iter().position(|image| Some(&image.name) == backdrop);
        let size = [0, 1].map(|axis| images.iter().map(|image| image.size[axis]).max().unwrap_or(1));
        let titles: Vec<&str> = images.iter().map(|image| image.title()).collect();
        let coverage = |index: usize| images[index].opacity as f32 * images[index].size[1] as f32;
        let (order, evidence) = order::by_names(&titles, backdrop, coverage);
        Self { images, backdrop, size, order, evidence }
    }

    /// Stacks the other images to match a preview. Returns the stack with its difference from the preview.
    fn like(preview: &ImageFile, images: &'a [ImageFile]) -> Option<(Self, f32)> {
        let stack = Self::new(images.iter().filter(|image| image.name != preview.name).collect());
        let sheets = stack.sheets().filter(|sheets| sheets.len() > 2)?;
        let [picture, blank] = [preview.thumbnail.laid_out([1.0; 2]), Sheet::blank()];
        let (order, difference) = order::by_preview(&sheets, stack.order.clone(), &picture)?;
        // A second sky can resemble the whole picture, but the layers bring the stack no nearer to it.
        let is_shown = difference < picture.difference_from([&sheets[order[0]], &blank, &blank]) / 2.0;
        is_shown.then(|| (Self { order, evidence: Evidence::Preview(preview.name.clone()), ..stack }, difference))
    }

    /// The backdrop is scaled to fill the height. Other images, such as strips of trees, keep their size.
    fn scale_of(&self, image: &ImageFile) -> f64 {
        let is_backdrop = self.backdrop.is_some_and(|index| self.images[index].name == image.name);
        if is_backdrop { f64::from(self.size[1]) / f64::from(image.size[1]) } else { 1.0 }
    }

    fn sheets(&self) -> Option<Vec<Sheet>> {
        let sheet = |image: &&ImageFile| {
            image.thumbnail.laid_out(
                [0, 1].map(|axis| f64::from(image.size[axis]) * self.scale_of(image) / f64::from(self.size[axis])),
            )
        };
        (self.images.len() <= COMPARED_LIMITS[0]).then(|| self.images.iter().map(sheet).collect())
    }

    /// An image as a plane, at the bottom left of the canvas.
    fn plane(&self, image: &ImageFile, is_visible: bool) -> Plane {
        let scale = self.scale_of(image);
        let shown = image.size.map(|side| f64::from(side) * scale);
        let position = [(shown[0] - f64::from(self.size[0])) / 2.0, (f64::from(self.size[1]) - shown[1]) / 2.0];
        let source = Source::File { name: image.name.clone(), position, scale };
        let sprites = vec![PlaneSprite { source, opacity: 1.0, blend: Blend::Normal }];
        Plane { name: image.title().into(), is_visible, width: shown[0], edges: image.edges, depth: None, sprites }
    }
}

/// The images among some files, in natural order, each after a prefix.
fn image_names(names: &[PathBuf], prefix: &str) -> Vec<String> {
    let mut names: Vec<String> =
        names.iter().filter(|name| is_image(name)).map(|name| format!("{prefix}{}", name.display())).collect();
    names.sort();
    names.sort_by(|a, b| alphanumeric_sort::compare_str(stem(a).to_lowercase(), stem(b).to_lowercase()));
    names
}

fn mentions(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.to_lowercase().contains(word))
}

pub(crate) fn is_image(name: &Path) -> bool {
    // macOS leaves a hidden metadata file, such as `._sky.png`, beside each file that it copies.
    let is_hidden = name.as_os_str().as_encoded_bytes().starts_with(b".");
    !is_hidden && name.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
