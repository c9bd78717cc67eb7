//! The shortest way, for a sprite that differs only in position from an earlier one on its layer.

use glam::DVec2;

use super::{
    Painter,
    order::Order,
    painter::Extras,
    plain::{Tail, Upright, edges, whole},
};
use crate::{Image, Look, Sprite, Transform};

/// Where no two sprites are alike, making a template of each would double their cost. So after the first few that
/// miss, only one in this many makes one.
const MISSES_A_TEMPLATE: u32 = 32;

/// A sprite for which all but the position has been worked out. Crowds are mostly alike.
///
/// It is aligned so that vector instructions can work straight from it. The default matches
/// no sprite, since no image is empty.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(super) struct Template {
    to_center: DVec2,
    /// From its centre.
    corners: [DVec2; 2],
    view_center: DVec2,
    y_sign: DVec2,
    /// How far from the view's centre its own can be for it to show.
    reach: DVec2,
    tail: Tail,
    order: Order,
    of: [u64; 7],
}

/// Every bit that decides a sprite's quad, but for its position.
#[inline(always)]
fn signature(sprite: &Sprite, image: Image, scale: [f64; 2]) -> [u64; 7] {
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
        (sprite.size[0] * scale[0]).to_bits(),
        (sprite.size[1] * scale[1]).to_bits(),
        bytemuck::cast(sprite.anchor),
        pair(u32::from_ne_bytes(sprite.color.into()), sprite.z.to_bits()),
        pair(sprite.material, u32::from_ne_bytes(modes)),
    ]
}

impl Painter<'_> {
    #[inline(always)]
    pub(super) fn plain(&mut self, key: u64, pose: impl Fn() -> Transform, sprite: &Sprite) {
        let Transform { position, rotation, scale } = pose();
        // Asking for room first leaves no call in the way, so nothing has to be put aside on the stack.
        if let (Some(bucket), Sprite { look: Look::Image(image), visible: true, .. }) =
            (self.buckets.get_mut(sprite.layer.index()), sprite)
            && rotation == 0.0
            && bucket.template.of.iter().zip(signature(sprite, *image, scale)).all(|(known, own)| *known == own)
            && bucket.has_room()
        {
            let like = &bucket.template;
            let center = (DVec2::from(position) + like.to_center - like.view_center) * like.y_sign;
            if center.abs().cmplt(like.reach).all() {
                let quad = whole(edges(like.corners.map(|corner| center + corner)), like.tail);
                bucket.push_into_room(like.order.moved(position[1] * like.y_sign.y, key as u32), quad);
            }
            return;
        }
        self.unlike_the_template(key, &pose(), sprite);
    }

    #[inline(never)]
    fn unlike_the_template(&mut self, key: u64, pose: &Transform, sprite: &Sprite) {
        let layer = sprite.layer.index();
        if let Some((canvas, bucket)) = self.canvases.get(layer).zip(self.buckets.get_mut(layer))
            && canvas.plain
            && let Some(upright) = Upright::of(pose, sprite, canvas.view.projection.y_sign)
            && upright.add_to(bucket, key, canvas, self.stage)
        {
            bucket.misses = bucket.misses.wrapping_add(1);
            if bucket.misses < 4 || bucket.misses.is_multiple_of(MISSES_A_TEMPLATE) {
                self.make_template(pose.scale, sprite);
            }
        } else {
            self.place(key, pose, sprite, Extras::default());
        }
    }

    #[inline(never)]
    fn make_template(&mut self, scale: [f64; 2], sprite: &Sprite) {
        let (canvas, bucket) = (&self.canvases[sprite.layer.index()], &mut self.buckets[sprite.layer.index()]);
        let projection = &canvas.view.projection;
        if let Look::Image(image) = sprite.look
            && let Some(upright) = Upright::of(&Transform::default().with_scale(scale), sprite, projection.y_sign)
            && let Some(tail) = upright.tail(bucket, canvas, self.stage)
        {
            bucket.template = Template {
                of: signature(sprite, image, scale),
                to_center: upright.center,
                corners: [-upright.half, upright.half],
                reach: DVec2::from(canvas.window.size()) * 0.5 + upright.half,
                view_center: projection.center,
                y_sign: DVec2::new(1.0, projection.y_sign),
                order: Order::new(sprite.z, 0.0, 0),
                tail,
            };
        }
    }
}
