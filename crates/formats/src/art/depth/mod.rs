//! Cuts one picture into parallax planes by its depth map.
//!
//! 1. `levels` sharpens the edges of the depth map, and gives each pixel a level of depth.
//! 2. `hidden` makes a plane of each level, and continues the plane behind the nearer levels.
//! 3. Each plane is cropped and stored as a PNG file, so that the scene is an ordinary one.

mod hidden;
mod levels;

use std::path::{Path, PathBuf};

use image::{
    GrayImage, Rgba, RgbaImage,
    codecs::png::PngEncoder,
    imageops::{self, FilterType},
};
use multiplane_core::Blend;

use super::{Art, Edges, Plane, PlaneSprite, Source};
use crate::{
    Files, Problem,
    images::StoredImage,
    texel_budget::{TexelBudget, texels_in},
};

/// The most pixels of a picture.
const PIXEL_LIMIT: u64 = 1 << 25;
/// The most levels of depth. A large picture gets fewer, so that its planes have at most [`PLANE_PIXELS`] in all.
const LEVEL_LIMIT: u64 = 16;
const PLANE_PIXELS: u64 = 1 << 27;
/// The farthest plane moves this fraction as fast as the nearest.
const FAR_FACTOR: f64 = 0.35;

/// An image that gives the depth of each pixel of a picture. The two images may differ in size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DepthMap {
    /// The image's file.
    pub path: PathBuf,
    /// Whether black is near. Otherwise white is.
    pub is_inverted: bool,
}

/// Cuts a picture into planes by its depth map, and fills in what lies behind each edge. At rest the planes add up to
/// the picture. The planes are in [`Art::cut_planes`].
///
/// There are up to 16 planes, and fewer for a picture of over 8.4 million pixels. A blurred edge in the depth map is
/// sharpened, and moved to where the picture's colours change. Behind each edge, the farther surface continues as its
/// own mirror image, so nothing is stretched. The filled parts reach far enough for a sway or a push, but not for a
/// run.
pub fn cut_by_depth(picture: impl AsRef<Path>, depth: &DepthMap, files: &dyn Files) -> Result<Art, Problem> {
    let path = picture.as_ref();
    if files.list_folder(path).is_ok_and(|names| !names.is_empty()) {
        return Err(Problem::new(path, "it is a folder, and a depth map cuts one picture"));
    }
    let picture = read(path, files)?.into_upright();
    let mut warnings = Vec::new();
    let map = read_map(&depth.path, files, &mut warnings)?;
    let size @ [width, height] = picture.dimensions().into();
    let stretch = f64::from(map.width()) / f64::from(map.height()) * f64::from(height) / f64::from(width);
    if (stretch - 1.0).abs() > 0.05 {
        let cause =
            format!("it is {} x {}, so it is stretched to the picture's {width} x {height}", map.width(), map.height());
        warnings.push(Problem::new(&depth.path, cause));
    }
    if picture.pixels().filter(|pixel| (16..240).contains(&pixel[3])).count() > picture.pixels().len() / 10 {
        warnings.push(Problem::new(path, "it is translucent, so the edges of its planes show when they move"));
    }
    let mut map = if map.dimensions() == picture.dimensions() {
        map
    } else {
        imageops::resize(&map, width, height, FilterType::Triangle)
    };
    if depth.is_inverted {
        imageops::invert(&mut map);
    }
    let count = (PLANE_PIXELS / texels_in(size)).min(LEVEL_LIMIT) as u8;
    let levels = levels::of(map, &picture, count).ok_or_else(|| Problem::new(path, "it is too small to cut"))?;

    let mut planes = Vec::new();
    let mut cut_planes = Vec::new();
    for level in (0..count).filter(|level| levels.contains(level)) {
        let (pixels, position) = cropped(&hidden::plane(&picture, &levels, level, count, planes.is_empty()));
        let name = format!("plane-{:02}", planes.len() + 1);
        let file_name = format!("{name}.png");
        let mut file = Vec::new();
        pixels.write_with_encoder(PngEncoder::new(&mut file)).map_err(|error| Problem::new(path, error))?;
        cut_planes.push((file_name.clone(), file));

        let source = Source::File { name: file_name, position, scale: 1.0 };
        let factor = FAR_FACTOR + (1.0 - FAR_FACTOR) * f64::from(level) / f64::from(count - 1);
        planes.push(Plane {
            name,
            is_visible: true,
            width: width.into(),
            edges: Edges::Seam,
            depth: Some(factor.recip()),
            sprites: vec![PlaneSprite { source, opacity: 1.0, blend: Blend::Normal }],
        });
    }
    Ok(Art { warnings, cut_planes, ..Art::new(size, planes) })
}

fn read(path: &Path, files: &dyn Files) -> Result<StoredImage, Problem> {
    StoredImage::read(files, path, &mut TexelBudget::of(PIXEL_LIMIT)).map_err(|fault| Problem::new(path, fault))
}

/// Reads a depth map, and spreads its values from 0 to 255. A 16-bit map may use very little of its range.
fn read_map(path: &Path, files: &dyn Files, warnings: &mut Vec<Problem>) -> Result<GrayImage, Problem> {
    let StoredImage { mut pixels, orientation, .. } = read(path, files)?;
    pixels.apply_orientation(orientation);
    let pixels = pixels.into_rgba16();
    let is_colored = |pixel: &&Rgba<u16>| pixel[0].abs_diff(pixel[1]).max(pixel[1].abs_diff(pixel[2])) > u16::MAX / 8;
    if pixels.pixels().filter(is_colored).count() > pixels.pixels().len() / 10 {
        warnings.push(Problem::new(path, "it is in colour, and only its brightness counts; a grey map is more exact"));
    }
    let grey = |pixel: &Rgba<u16>| (u32::from(pixel[0]) + 2 * u32::from(pixel[1]) + u32::from(pixel[2])) / 4;
    let [far, near] = pixels.pixels().map(grey).fold([u32::MAX, 0], |[far, near], own| [far.min(own), near.max(own)]);
    if far >= near {
        return Err(Problem::new(path, "it is all of one grey, so it shows no depth"));
    }
    let level = |x, y| [((grey(&pixels[(x, y)]) - far) * 255 / (near - far)) as u8].into();
    Ok(GrayImage::from_fn(pixels.width(), pixels.height(), level))
}

/// Crops a plane to its paint and a clear margin. Returns the part, and where its centre is from the plane's centre.
fn cropped(plane: &RgbaImage) -> (RgbaImage, [f64; 2]) {
    /// Planes start and end on a grid of this many pixels, which keeps their mipmaps aligned.
    const GRID: u32 = 32;
    let size = [plane.width(), plane.height()];
    let mut low = size;
    let mut high = [0; 2];
    for (x, y, _) in plane.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        low = [low[0].min(x), low[1].min(y)];
        high = [high[0].max(x + 1), high[1].max(y + 1)];
    }
    let low = [0, 1].map(|axis| low[axis].min(high[axis]).saturating_sub(1) / GRID * GRID);
    let high = [0, 1].map(|axis| ((high[axis] / GRID + 1) * GRID).min(size[axis]));
    let part = imageops::crop_imm(plane, low[0], low[1], high[0] - low[0], high[1] - low[1]).to_image();
    (part, [0, 1].map(|axis| (f64::from(low[axis] + high[axis]) - f64::from(size[axis])) / 2.0))
}
