//! The textures that extraction derives for particles, floors and colour tables, what it reads of images for lights,
//! and a cache of all those.

mod hull;
mod resample;
mod rip_map;
mod shapes;

use std::sync::Arc;

use foldhash::HashMap;
use glam::{DVec2, Vec3};

pub(super) use self::resample::Pixels;
use crate::{
    frame::{Color, Frame, TableTexture, Texture, TextureId},
    math::clamp,
    scene::{ColorTable, ColorTableId, ColorTables, Image, ParticleShape, Textures},
};

/// A texture is freed when this many frames in a row have not used it.
const FRAMES_KEPT: u64 = 256;
/// A particle's blur is rounded to this many steps for each doubling, so that few textures serve every blur.
const BLUR_STEPS: f64 = 4.0;
/// The least and the greatest sigma of a particle's blur, in the particle's own width or height.
const SIGMA_RANGE: [f64; 2] = [1.0 / 128.0, 64.0];
/// The most texels on a side of one blurred frame, and of all the frames together.
const MAX_SIDES: [usize; 2] = [128, 2048];

#[derive(Debug, Default)]
pub(super) struct DerivedArt {
    entries: HashMap<Recipe, Entry>,
    lights: ByImage<Pixels>,
    hulls: ByImage<[DVec2]>,
    frame: u64,
}

/// What has been read of images: for each, the image's revision then, the result, and the frame that last used it.
type ByImage<T> = HashMap<Image, (u64, Arc<T>, u64)>;

/// All that a derived texture depends on. The numbers are the revision of the source image, the blur's steps, and
/// the weights of colour tables in 255ths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Recipe {
    Particle(ParticleShape, u64, [i32; 2]),
    Floor(Image, u64),
    Table([Option<(ColorTableId, u8)>; 3]),
}

#[derive(Debug)]
struct Entry {
    texture: Texture,
    art: Art,
    last_used: u64,
    frames_kept: u64,
}

/// A derived texture.
#[derive(Clone, Copy, Debug)]
pub(super) struct Art {
    pub texture: TextureId,
    /// The texels of one of a particle's frames, or of a floor's sharpest level.
    pub size: [u32; 2],
    /// The size of a frame over the size of the particle in it.
    pub padding: [f64; 2],
    /// A factor on a particle's colour. A blurred image is faint, so it is stored brighter to keep its precision.
    pub gain: f32,
    /// The mean of a floor's image. The alpha is 255 only if every texel is opaque.
    pub mean: Color,
}

impl DerivedArt {
    pub fn begin_frame(&mut self) {
        self.frame += 1;
        self.entries.retain(|_, entry| self.frame - entry.last_used <= entry.frames_kept);
        self.lights.retain(|_, (.., last_used)| self.frame - *last_used <= FRAMES_KEPT);
        self.hulls.retain(|_, (.., last_used)| self.frame - *last_used <= FRAMES_KEPT);
    }

    /// Lists the textures that this frame has used in the frame.
    pub fn list_in(&self, frame: &mut Frame) {
        for entry in self.entries.values().filter(|entry| entry.last_used == self.frame) {
            if frame.texture(entry.art.texture).is_none() {
                frame.textures.push(entry.texture.clone());
            }
        }
    }

    /// A particle's picture, blurred by `sigma` times its own width and height. Returns `None` for an image that is
    /// removed or external.
    pub fn particle(&mut self, shape: ParticleShape, sigma: [f64; 2], textures: &Textures) -> Option<Art> {
        let steps =
            sigma.map(|sigma| (clamp(sigma, SIGMA_RANGE[0], SIGMA_RANGE[1]).log2() * BLUR_STEPS).round() as i32);
        let revision = if let ParticleShape::Image(image, _) = shape { textures.revision(image)? } else { 0 };
        self.get(Recipe::Particle(shape, revision, steps), || {
            let frames = match shape {
                ParticleShape::Image(image, sheet) => {
                    let read = |frame: Image| Some(Pixels::of_texels(frame.size(), &textures.texels_of(frame)?));
                    (image.cells(sheet).map(read).collect::<Option<_>>()?, sheet)
                }
                _ => (vec![shapes::draw(shape)], [1, 1]),
            };
            blurred_frames(&frames.0, frames.1, steps.map(|steps| (f64::from(steps) / BLUR_STEPS).exp2()))
        })
    }

    /// A floor's image as a [`RipMap`](crate::frame::RipMap). Returns `None` for an image that is removed or external.
    pub fn floor(&mut self, image: Image, textures: &Textures) -> Option<Art> {
        self.get(Recipe::Floor(image, textures.revision(image)?), || {
            let (texture, size, mean) = rip_map::build(Pixels::of_texels(image.size(), &textures.texels_of(image)?));
            let art = Art { texture: texture.id(), size, padding: [1.0; 2], gain: 1.0, mean };
            Some((texture, art))
        })
    }

    /// A blend of colour tables by their weights. The rest of the weight leaves colours as they are.
    pub fn table(&mut self, weights: &[Option<(ColorTableId, f32)>; 3], tables: &ColorTables) -> Option<TableTexture> {
        let rounded = |(id, weight): (ColorTableId, f32)| Some((id, (weight * 255.0 + 0.5) as u8));
        let weights =
            weights.map(|table| table.and_then(rounded).filter(|&(id, weight)| weight > 0 && tables.get(id).is_some()));
        let parts =
            || weights.iter().flatten().filter_map(|&(id, weight)| Some((tables.get(id)?, f32::from(weight) / 255.0)));
        let side = parts().map(|(table, _)| table.side()).max()?;
        let art = self.get(Recipe::Table(weights), || Some(blend_tables(&parts().collect::<Vec<_>>(), side)))?;
        Some(TableTexture { texture: art.texture, side })
    }

    /// A light's image, small enough to sample for each texel of a light map.
    pub fn light(&mut self, image: Image, textures: &Textures) -> Option<Arc<Pixels>> {
        read_once(&mut self.lights, image, textures, self.frame, |texels| {
            let whole = Pixels::of_texels(image.size(), texels);
            whole.shrunk(0, whole.size[0].min(MAX_SIDES[0])).shrunk(1, whole.size[1].min(MAX_SIDES[0])).into()
        })
    }

    /// The convex outline of what is opaque in an image, from -1 to 1 on each axis.
    pub fn hull(&mut self, image: Image, textures: &Textures) -> Option<Arc<[DVec2]>> {
        read_once(&mut self.hulls, image, textures, self.frame, |texels| hull::around(image.size(), texels).into())
    }

    fn get(&mut self, recipe: Recipe, make: impl FnOnce() -> Option<(Texture, Art)>) -> Option<Art> {
        if let Some(entry) = self.entries.get_mut(&recipe) {
            entry.last_used = self.frame;
            return Some(entry.art);
        }
        // An image that changes in every frame must not pile up its old textures.
        self.entries.retain(|other, _| !recipe.outdates(other));
        let (texture, art) = make()?;
        // A blend of colour tables seldom comes again.
        let frames_kept = if matches!(recipe, Recipe::Table(_)) { 2 } else { FRAMES_KEPT };
        self.entries.insert(recipe, Entry { texture, art, last_used: self.frame, frames_kept });
        Some(art)
    }
}

impl Recipe {
    fn outdates(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Particle(shape, new, _), Self::Particle(same, old, _)) => shape == same && new != old,
            (Self::Floor(image, new), Self::Floor(same, old)) => image == same && new != old,
            _ => false,
        }
    }
}

fn read_once<T: ?Sized>(
    cache: &mut ByImage<T>,
    image: Image,
    textures: &Textures,
    frame: u64,
    read: impl FnOnce(&[[u8; 4]]) -> Arc<T>,
) -> Option<Arc<T>> {
    let revision = textures.revision(image)?;
    let result = match cache.get(&image).filter(|(known, ..)| *known == revision) {
        Some((_, result, _)) => result.clone(),
        None => read(&textures.texels_of(image)?),
    };
    cache.insert(image, (revision, result.clone(), frame));
    Some(result)
}

fn blend_tables(parts: &[(&ColorTable, f32)], side: u32) -> (Texture, Art) {
    let columns = TableTexture::COLUMNS;
    let size = [side * columns, side * side.div_ceil(columns)];
    let mut texture = Texture::blank(size);
    for y in 0..size[1] {
        for (texel, x) in texture.row_mut(y, 0..size[0]).iter_mut().zip(0..) {
            let color = Vec3::from([x % side, y % side, y / side * columns + x / side].map(|level| level as f32))
                / (side - 1) as f32;
            let changes =
                parts.iter().map(|(table, weight)| (Vec3::from(table.look_up(color.into())) - color) * *weight);
            *texel = ((color + changes.sum::<Vec3>()).extend(1.0) * 255.0 + 0.5).to_array().map(|level| level as u8);
        }
    }
    let art = Art { texture: texture.id(), size, padding: [1.0; 2], gain: 1.0, mean: Color::WHITE };
    (texture, art)
}

/// Blurs each frame with room for the blur to spread, and lays the frames out in `sheet` columns and rows.
fn blurred_frames(frames: &[Pixels], sheet: [u32; 2], sigma: [f64; 2]) -> Option<(Texture, Art)> {
    let padding = sigma.map(|sigma| 1.0 + 6.0 * sigma);
    let size = [0, 1].map(|axis| {
        let most = MAX_SIDES[0].min(MAX_SIDES[1] / sheet[axis].max(1) as usize).max(1);
        ((1.5 * padding[axis] / sigma[axis]) as usize).next_multiple_of(4).min(most)
    });
    let blur =
        |frame: &Pixels| frame.blurred(0, size[0], sigma[0], padding[0]).blurred(1, size[1], sigma[1], padding[1]);
    let blurred: Vec<Pixels> = frames.iter().map(blur).collect();
    let gain = blurred.iter().map(Pixels::peak_alpha).reduce(f32::max).filter(|&peak| peak > 0.0)?;
    let size = size.map(|side| side as u32);
    let mut texture = Texture::blank([size[0] * sheet[0], size[1] * sheet[1]]);
    for (frame, index) in blurred.iter().zip(0..) {
        frame.write_to(&mut texture, [index % sheet[0] * size[0], index / sheet[0] * size[1]], 0, 1.0 / gain);
    }
    let art = Art { texture: texture.id(), size, padding, gain, mean: Color::WHITE };
    Some((texture, art))
}
