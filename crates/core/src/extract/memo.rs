//! Remembers a quad that a layer has made, so that a sprite which differs only in position can reuse it.

use glam::DVec2;

use super::order::SortKey;
use crate::{
    frame::Quad,
    scene::{Look, Sprite, Transform},
};

/// Every bit that decides an unturned sprite's quad, but for its position.
pub(super) type Signature = [u64; 7];

/// `None` for a sprite that is never remembered.
#[inline(always)]
pub(super) fn signature(sprite: &Sprite, pose: &Transform) -> Option<Signature> {
    let Sprite { look: Look::Image(image), visible: true, .. } = *sprite else { return None };
    let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
    let filter = sprite.filter.map_or(2, |filter| filter as u8);
    let modes = [sprite.flip[0].into(), sprite.flip[1].into(), sprite.blend as u8, filter];
    let [region, handle] = image.bits();
    (pose.rotation == 0.0).then_some([
        region,
        handle,
        (sprite.size[0] * pose.scale[0]).to_bits(),
        (sprite.size[1] * pose.scale[1]).to_bits(),
        bytemuck::cast(sprite.anchor),
        pair(u32::from_ne_bytes(sprite.color.into()), sprite.z.to_bits()),
        pair(sprite.material, u32::from_ne_bytes(modes)),
    ])
}

/// It is aligned so that vector instructions can work straight from it. The default matches no sprite.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(16))]
pub(super) struct QuadMemo {
    /// From the sprite's position.
    pub to_center: DVec2,
    /// From its centre.
    pub corners: [DVec2; 2],
    pub view_center: DVec2,
    pub y_sign: DVec2,
    /// How far from the view's centre its own can be for it to show.
    pub reach: DVec2,
    pub quad: Quad,
    pub sort_key: SortKey,
    pub signature: Signature,
}

impl QuadMemo {
    #[inline(always)]
    pub fn matches(&self, signature: Signature) -> bool {
        self.signature.iter().zip(signature).all(|(known, own)| *known == own)
    }

    /// The quad and its place in the order at another position, if it shows there.
    #[inline(always)]
    pub fn moved_to(&self, position: [f64; 2], tie_break: u32) -> Option<(Quad, SortKey)> {
        let center = (DVec2::from(position) + self.to_center - self.view_center) * self.y_sign;
        let [min, max] = self.corners.map(|corner| center + corner);
        let rect = [min.x, min.y, max.x, max.y].map(|edge| edge as f32);
        // Two 16-byte halves are quicker to store than five fields.
        let [_, rest]: [[u64; 2]; 2] = bytemuck::cast(self.quad);
        let quad = bytemuck::cast([bytemuck::cast::<_, [u64; 2]>(rect), rest]);
        center
            .abs()
            .cmplt(self.reach)
            .all()
            .then(|| (quad, self.sort_key.moved(position[1] * self.y_sign.y, tie_break)))
    }
}
