//! The short way for the usual sprite: upright, and drawn like the one before it on its layer.
//!
//! It gives the same quads as the general way. Values are kept in registers and written whole, because a quad that is
//! put together in memory and then copied costs twice as much.

use glam::DVec2;

use super::{
    Canvas,
    bucket::{Bucket, Style},
    order::Order,
};
use crate::{Blend, Color, Filter, Image, Look, Quad, Sprite, Stage, TextureId, Transform};

/// The second half of a quad: its source, colour, angle and flags.
pub(super) type Tail = [u64; 2];

/// What sprites of one image and one style have in common, worked out once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stencil {
    of: [u64; 2],
    /// The image's place on its page, twice over, to add to a region's edges in one go.
    origin: u64,
}

/// A visible, upright sprite that shows an image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Upright {
    pub(super) center: DVec2,
    pub(super) half: DVec2,
    y: f64,
    z: f32,
    flags: u16,
    image: Image,
    color: Color,
    material: u32,
    blend: Blend,
    filter: Option<Filter>,
}

impl Upright {
    #[inline(always)]
    pub fn of(pose: &Transform, sprite: &Sprite, y_sign: f64) -> Option<Self> {
        let Sprite { look: Look::Image(image), visible: true, color, material, blend, filter, z, .. } = *sprite else {
            return None;
        };
        let shape = sprite.shape(&Transform { rotation: 0.0, ..*pose }, y_sign);
        let flags = u16::from(shape.flip[0]) * Quad::FLIP_X + u16::from(shape.flip[1]) * Quad::FLIP_Y;
        let sound = (pose.rotation == 0.0)
            & (shape.half.x > 0.0)
            & (shape.half.y > 0.0)
            & (shape.half.x + shape.half.y < f64::INFINITY);
        sound.then_some(Self {
            center: shape.center,
            half: shape.half,
            y: pose.position[1] * y_sign,
            z,
            flags,
            image,
            color,
            material,
            blend,
            filter,
        })
    }

    /// Returns false, having added nothing, for an image that is in several pieces.
    #[inline(always)]
    pub(super) fn add_to(&self, bucket: &mut Bucket, key: u64, canvas: &Canvas, stage: &Stage) -> bool {
        if !touches([canvas.window.min.into(), canvas.window.max.into()], self.center, self.half) {
            return true;
        }
        let Some(tail) = self.tail(bucket, canvas, stage) else { return false };
        let center = canvas.view.projection.relative(self.center);
        let quad = whole(edges([center - self.half, center + self.half]), tail);
        bucket.push_alike(Order::new(self.z, self.y, key as u32), quad);
        true
    }

    /// It also starts a run of its style, unless the bucket is on one.
    #[inline(always)]
    pub(super) fn tail(&self, bucket: &mut Bucket, canvas: &Canvas, stage: &Stage) -> Option<Tail> {
        let [region, handle] = self.image.bits();
        let modes = self.blend as u64 | self.filter.map_or(0xff, |filter| filter as u64) << 8;
        let of = [handle, u64::from(self.material) | modes << 32];
        let origin = match &bucket.stencil {
            Some(known) if known.of[0] == of[0] && known.of[1] == of[1] => known.origin,
            _ => {
                let style = (self.filter.unwrap_or(stage.filter), self.blend, self.material);
                cut_stencil(bucket, of, self.image, style, stage)?
            }
        };
        let color = if canvas.tint == Color::WHITE { self.color } else { self.color.tinted(canvas.tint) };
        let rest = [u32::from_ne_bytes(color.premultiplied()), bytemuck::cast([0, self.flags])];
        Some([region + origin, bytemuck::cast(rest)])
    }
}

#[inline(always)]
fn touches([min, max]: [DVec2; 2], center: DVec2, half: DVec2) -> bool {
    let (low, high) = (center - half, center + half);
    (low.x < max.x) & (low.y < max.y) & (min.x < high.x) & (min.y < high.y)
}

#[inline(always)]
pub(super) fn edges([min, max]: [DVec2; 2]) -> [f32; 4] {
    [min.x, min.y, max.x, max.y].map(|edge| edge as f32)
}

#[inline(always)]
pub(super) fn whole(rect: [f32; 4], tail: Tail) -> Quad {
    let [first, second]: [u64; 2] = bytemuck::cast(rect);
    bytemuck::cast([first, second, tail[0], tail[1]])
}

#[inline(always)]
fn tail_of(source: [u16; 4], color: [u8; 4]) -> Tail {
    [bytemuck::cast(source), bytemuck::cast([u32::from_ne_bytes(color), 0])]
}

#[inline(never)]
fn cut_stencil(
    bucket: &mut Bucket,
    of: [u64; 2],
    image: Image,
    (filter, blend, material): (Filter, Blend, u32),
    stage: &Stage,
) -> Option<u64> {
    let (texture, source) = stage.textures.in_one_piece(image)?;
    bucket.begin_run(Style { texture: Some(texture), filter, blend, material, slot: None, empty: false });
    let origin = bytemuck::cast::<_, u64>(source) - image.bits()[0];
    Some(bucket.stencil.insert(Stencil { of, origin }).origin)
}

/// The usual case for text: an upright mosaic of small images, with this centre and size relative to the view.
///
/// It stops at the first part that is not an image in one piece, and returns the parts from there on.
pub(super) fn add_parts<'a>(
    bucket: &mut Bucket,
    order: Order,
    parts: &'a [crate::mosaic::Part],
    ([x, y], [width, height]): ([f32; 2], [f32; 2]),
    tint: Color,
    style: Style,
    stage: &Stage,
) -> &'a [crate::mosaic::Part] {
    let (mut last_color, mut last_texture) = ((Color::TRANSPARENT, [0; 4]), None::<TextureId>);
    for (index, part) in parts.iter().enumerate() {
        let Some((texture, source)) = part.image.and_then(|image| stage.textures.in_one_piece(image)) else {
            return &parts[index..];
        };
        if last_color.0 != part.color {
            last_color = (part.color, part.color.tinted(tint).premultiplied());
        }
        if last_texture.replace(texture) != Some(texture) {
            bucket.begin_run(Style { texture: Some(texture), ..style });
        }
        let [left, top, right, bottom] = part.rect;
        bucket.push_alike(
            order,
            whole(
                [x + left * width, y + top * height, x + right * width, y + bottom * height],
                tail_of(source, last_color.1),
            ),
        );
    }
    &[]
}
