//! The short way for the usual sprite: upright, and drawn like the one before it on its layer.
//!
//! It gives the same quads as the general way. Values are kept in registers and written whole, because a quad that is
//! put together in memory and then copied costs twice as much.

use glam::DVec2;

use super::{
    Canvas, Painter,
    batch::{self, Bucket, Style},
    painter::Extras,
};
use crate::{Blend, Color, Filter, Image, Look, Quad, Sprite, Stage, TextureId, Transform};

/// The second half of a quad: its source, colour, angle and flags.
type Tail = [u64; 2];

/// All that sprites which look alike have in common, worked out once.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stencil {
    of: [u64; 3],
    tail: Tail,
}

/// A visible, upright sprite that shows an image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Upright {
    center: DVec2,
    half: DVec2,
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

    #[inline(always)]
    fn appearance(&self) -> [u64; 3] {
        let ([region, handle], color) = (self.image.bits(), u32::from_ne_bytes(self.color.into()));
        let modes = self.blend as u64 | self.filter.map_or(0xff, |filter| filter as u64) << 8;
        [region, handle | modes << 48, u64::from(color) << 32 | u64::from(self.material)]
    }

    #[inline(always)]
    fn flagged(&self, tail: Tail) -> Tail {
        [tail[0], tail[1] | bytemuck::cast::<_, u64>([0, 0, 0, self.flags])]
    }

    /// Returns false, having added nothing, for an image that is in several pieces.
    #[inline(always)]
    pub(super) fn add_to(&self, bucket: &mut Bucket, key: u64, canvas: &Canvas, stage: &Stage) -> bool {
        let (window, low, high) = (&canvas.window, self.center - self.half, self.center + self.half);
        if !((low.x < window.max[0]) & (window.min[0] < high.x) & (low.y < window.max[1]) & (window.min[1] < high.y)) {
            return true;
        }
        let of = self.appearance();
        let tail = match &bucket.stencil {
            Some(Stencil { of: known, tail }) if (known[0] ^ of[0]) | (known[1] ^ of[1]) | (known[2] ^ of[2]) == 0 => {
                *tail
            }
            _ => {
                let style = (self.filter.unwrap_or(stage.filter), self.blend, self.material);
                let Some(tail) = cut_stencil(bucket, of, self.image, self.color.tinted(canvas.tint), style, stage)
                else {
                    return false;
                };
                tail
            }
        };
        let center = canvas.view.projection.relative(self.center);
        let (min, max) = ((center - self.half).as_vec2(), (center + self.half).as_vec2());
        let order = batch::order(self.z, if canvas.y_sort { self.y } else { 0.0 }, key as u32);
        bucket.push_alike(order, whole([min.x, min.y, max.x, max.y], self.flagged(tail)));
        true
    }
}

#[inline(always)]
fn whole(rect: [f32; 4], tail: Tail) -> Quad {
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
    of: [u64; 3],
    image: Image,
    color: Color,
    (filter, blend, material): (Filter, Blend, u32),
    stage: &Stage,
) -> Option<Tail> {
    let (texture, source) = stage.textures.in_one_piece(image)?;
    bucket.begin_run(Style { texture: Some(texture), filter, blend, material, slot: None, empty: false });
    Some(bucket.stencil.insert(Stencil { of, tail: tail_of(source, color.premultiplied()) }).tail)
}

/// The last sprite of a layer, for which all but the position has been worked out. Crowds are mostly alike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Template {
    of: [u64; 9],
    to_center: DVec2,
    half: DVec2,
    window: [DVec2; 2],
    view_center: DVec2,
    y_sign: DVec2,
    /// Its order on a layer that is not y-sorted, but for the tie-break; or its z on one that is.
    order: Result<u128, f32>,
    tail: Tail,
}

/// Every bit that decides a sprite's quad, but for its position.
#[inline(always)]
fn signature(sprite: &Sprite, image: Image, scale: [f64; 2]) -> [u64; 9] {
    let ([region, handle], pair) = (image.bits(), |low: u32, high: u32| u64::from(low) | u64::from(high) << 32);
    let modes = [
        sprite.flip[0].into(),
        sprite.flip[1].into(),
        sprite.blend as u8,
        sprite.filter.map_or(2, |filter| filter as u8),
    ];
    [
        region,
        handle,
        sprite.size[0].to_bits(),
        sprite.size[1].to_bits(),
        bytemuck::cast(sprite.anchor),
        pair(u32::from_ne_bytes(sprite.color.into()), sprite.z.to_bits()),
        pair(sprite.material, u32::from_ne_bytes(modes)),
        scale[0].to_bits(),
        scale[1].to_bits(),
    ]
}

impl Painter<'_> {
    #[inline(always)]
    pub(super) fn plain(&mut self, key: u64, pose: impl Fn() -> Transform, sprite: &Sprite) {
        let Transform { position, rotation, scale } = pose();
        if let (Some(bucket), Sprite { look: Look::Image(image), visible: true, .. }) =
            (self.buckets.get_mut(sprite.layer.index()), sprite)
            && let Some(like) = &bucket.template
            && rotation == 0.0
            && like.of.iter().zip(signature(sprite, *image, scale)).all(|(known, own)| *known == own)
        {
            let center = DVec2::from(position) + like.to_center;
            let (low, high, [min, max]) = (center - like.half, center + like.half, like.window);
            if low.x < max.x && low.y < max.y && min.x < high.x && min.y < high.y {
                let center = (center - like.view_center) * like.y_sign;
                let (min, max) = ((center - like.half).as_vec2(), (center + like.half).as_vec2());
                let order = like.order.unwrap_or_else(|z| batch::order(z, position[1] * like.y_sign.y, 0))
                    | u128::from(key as u32);
                bucket.push_alike(order, whole([min.x, min.y, max.x, max.y], like.tail));
            }
            return;
        }
        self.unlike_the_last(key, &pose(), sprite);
    }

    #[inline(never)]
    fn unlike_the_last(&mut self, key: u64, pose: &Transform, sprite: &Sprite) {
        let layer = sprite.layer.index();
        if let Some((canvas, bucket)) = self.canvases.get(layer).zip(self.buckets.get_mut(layer))
            && canvas.plain
            && let Some(own) =
                Upright::of(&Transform { position: [0.0; 2], ..*pose }, sprite, canvas.view.projection.y_sign)
        {
            let (projection, position) = (&canvas.view.projection, DVec2::from(pose.position));
            if (Upright { center: position + own.center, y: position.y * projection.y_sign, ..own })
                .add_to(bucket, key, canvas, self.stage)
            {
                if let Some(Stencil { tail, .. }) = bucket.stencil.filter(|stencil| stencil.of == own.appearance()) {
                    bucket.template = Some(Template {
                        of: signature(sprite, own.image, pose.scale),
                        to_center: own.center,
                        half: own.half,
                        window: [canvas.window.min.into(), canvas.window.max.into()],
                        view_center: projection.center,
                        y_sign: DVec2::new(1.0, projection.y_sign),
                        order: if canvas.y_sort { Err(own.z) } else { Ok(batch::order(own.z, 0.0, 0)) },
                        tail: own.flagged(tail),
                    });
                }
                return;
            }
        }
        self.place(key, pose, sprite, Extras::default());
    }
}

/// The usual case for text: an upright mosaic of small images, with this centre and size relative to the view.
pub(super) fn add_parts(
    bucket: &mut Bucket,
    order: u128,
    mosaic: &crate::Mosaic,
    ([x, y], [width, height]): ([f32; 2], [f32; 2]),
    tint: Color,
    style: Style,
    stage: &Stage,
) {
    let (mut last_color, mut last_texture) = ((Color::TRANSPARENT, [0; 4]), None::<TextureId>);
    for part in mosaic.parts.iter() {
        let Some((texture, source)) = part.image.and_then(|image| stage.textures.in_one_piece(image)) else { continue };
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
}
