//! Buffers a layer's newest sprites as a structure of arrays, and turns them into quads several at a time with SIMD.
//!
//! The loops in this file rely on auto-vectorisation, so no function that they call may branch.

use bytemuck::cast;
use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::{
    canvas::Canvas,
    order::{ChildOrder, FamilyOrder, SortKey},
    quad_list::QuadList,
    quad_shape::QuadShape,
};
use crate::{
    frame::{Color, LayerId, Quad, TextureId},
    math::{direction, prefetch},
    scene::{Shape, Sprite, Transform},
};

/// The number of sprites in a full queue, which is small enough for the queues of several layers to stay in the L1
/// cache.
const LENGTH: usize = 32;
type Column<T> = [T; LENGTH];

/// A buffer of sprites that share a style, and need no snapping, repetition or drift. Each field is a column with one
/// row for each sprite.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Queue {
    position: [Column<f64>; 2],
    rotation: Column<f64>,
    /// Each sprite's size, multiplied by its transform's scale.
    size: [Column<f64>; 2],
    /// This column and the next three each pack several of a sprite's fields into 64 bits, so that a push takes fewer
    /// stores.
    anchor: Column<u64>,
    color_and_z: Column<u64>,
    source: Column<u64>,
    modes: Column<u64>,
    tie_break: Column<u32>,
    len: usize,
    /// A bit for each row that holds a child sprite. Only those rows have values in `sort_y` and `family`.
    children: u32,
    /// The y of each child's root, by which the child is y-sorted.
    sort_y: Column<f64>,
    family: Column<FamilyOrder>,
    /// The layer, the texture and the [`settings`] that a sprite must have to join the queue.
    accepts: SpriteFilter,
}

#[derive(Clone, Copy, Debug)]
struct SpriteFilter {
    layer: LayerId,
    texture: TextureId,
    settings: u64,
}

impl Default for SpriteFilter {
    /// A filter that no sprite matches, for a closed queue.
    fn default() -> Self {
        Self { layer: LayerId::MAP, texture: TextureId::NONE, settings: u64::MAX }
    }
}

/// What sets a queued quad apart from the quad of a plain sprite.
#[derive(Clone, Copy)]
pub(super) struct Variation {
    /// The colour that fills the sprite's silhouette, if the quad is a flash.
    pub silhouette: Option<Color>,
    /// The draw order of a child sprite.
    pub child: Option<ChildOrder>,
}

/// The bits of [`modes`] that hold the two flips.
const FLIPS: [u64; 2] = [1 << 32, 1 << 40];
/// A bit that [`modes`] leaves free, which marks a silhouette.
const SILHOUETTE: u64 = 1 << 33;

/// Packs a sprite's material, flips, blend mode and filter into 64 bits. Those fields are adjacent in memory, so the
/// compiler reads them with one load.
#[inline(always)]
fn modes(sprite: &Sprite) -> u64 {
    let bytes = [
        sprite.flip[0].into(),
        sprite.flip[1].into(),
        sprite.blend as u8,
        sprite.filter.map_or(2, |filter| filter as u8),
    ];
    u64::from(sprite.material.0) | u64::from(u32::from_le_bytes(bytes)) << 32
}

/// Packs a sprite's material, blend mode and filter into one number that is quick to compare.
#[inline(always)]
pub(super) fn settings(sprite: &Sprite) -> u64 {
    modes(sprite) & !(FLIPS[0] | FLIPS[1])
}

impl Queue {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn open(&mut self, layer: LayerId, (texture, settings): (TextureId, u64)) {
        self.accepts = SpriteFilter { layer, texture, settings };
    }

    pub fn close(&mut self) {
        self.accepts = SpriteFilter::default();
    }

    #[inline(always)]
    pub fn accepts(&self, sprite: &Sprite, texture: TextureId) -> bool {
        let SpriteFilter { layer, texture: own, settings: wanted } = &self.accepts;
        *own == texture && *wanted == settings(sprite) && layer.is_same_in_slot(&sprite.layer) && sprite.visible
    }

    /// Adds a sprite. Returns whether the queue is now full, in which case the caller must drain the queue.
    #[inline(always)]
    pub fn push(
        &mut self,
        mut tie_break: u32,
        pose: &Transform,
        sprite: &Sprite,
        source: [u16; 4],
        Variation { silhouette, child }: Variation,
    ) -> bool {
        let at = self.len % LENGTH;
        let anchor = cast(sprite.anchor);
        let modes = modes(sprite) | if silhouette.is_some() { SILHOUETTE } else { 0 };
        let mut z = sprite.z;
        if let Some(child) = child {
            (z, tie_break) = (child.z, child.tie_break);
            self.children |= 1 << at;
            self.sort_y[at] = child.y;
            self.family[at] = child.family;
        }
        let color = silhouette.unwrap_or(sprite.color);
        let color_and_z = u64::from(u32::from_ne_bytes(color.into())) | u64::from(z.to_bits()) << 32;
        for axis in 0..2 {
            self.position[axis][at] = pose.position[axis];
            self.size[axis][at] = sprite.size[axis] * pose.scale[axis];
        }
        self.rotation[at] = pose.rotation;
        self.anchor[at] = anchor;
        self.color_and_z[at] = color_and_z;
        self.source[at] = cast(source);
        self.tie_break[at] = tie_break;
        self.modes[at] = modes;
        self.len = at + 1;
        self.len == LENGTH
    }

    /// Empties the queue, and appends the quads of the visible sprites to `list`.
    #[inline(never)]
    pub fn drain(&mut self, canvas: &Canvas, window: [DVec2; 2], list: &mut QuadList) {
        dispatch!(Level::new(), _simd => {
            if self.rotation.iter().fold(false, |any, &rotation| any | (rotation != 0.0)) {
                self.append::<true>(canvas, window, list);
            } else {
                self.append::<false>(canvas, window, list);
            }
        });
        self.len = 0;
        self.children = 0;
    }

    /// Computes and culls the quads. The loop covers every row, including stale rows, because a loop of a fixed length
    /// is quicker.
    #[inline(always)]
    fn append<const ROTATES: bool>(&self, canvas: &Canvas, window: [DVec2; 2], list: &mut QuadList) {
        let projection = canvas.view.projection;
        let colors = self.colors(canvas.tint);
        let mut words = [[0u64; LENGTH]; 3];
        let mut shown = 0u64;
        let mut ranks = [0; LENGTH];
        let mut ys = [0.0; LENGTH];
        for at in 0..LENGTH {
            let pair = |columns: &[Column<f64>; 2]| DVec2::new(columns[0][at], columns[1][at]);
            let turn = if ROTATES { (self.rotation[at], direction(self.rotation[at])) } else { (0.0, DVec2::X) };
            let flip = [self.modes[at] & FLIPS[0] != 0, self.modes[at] & FLIPS[1] != 0];
            let anchor = unpack(self.anchor[at]).map(f32::from_bits);
            let shape = Shape::anchored(pair(&self.position), pair(&self.size), flip, anchor, turn, projection.y_sign);
            let (shape, is_shown) = QuadShape::new(&shape, turn.1, &projection, window);
            let Quad { rect, angle, flags, .. } = shape.quad([0; 4], [0; 4]);
            let flags = flags | if self.modes[at] & SILHOUETTE == 0 { 0 } else { Quad::SILHOUETTE };
            words[0][at] = pack([rect[0].to_bits(), rect[1].to_bits()]);
            words[1][at] = pack([rect[2].to_bits(), rect[3].to_bits()]);
            let [first, second] = if cfg!(target_endian = "little") { [angle, flags] } else { [flags, angle] };
            words[2][at] = pack([colors[at], u32::from(first) | u32::from(second) << 16]);
            shown |= u64::from(is_shown) << at;
            let z = f32::from_bits((self.color_and_z[at] >> 32) as u32);
            SortKey { rank: ranks[at], y: ys[at] } =
                SortKey::new(z, self.position[1][at] * projection.y_sign, self.tie_break[at]);
        }

        let quad = |at: usize| cast::<_, Quad>([words[0][at], words[1][at], self.source[at], words[2][at]]);
        shown &= (1 << self.len) - 1;
        if self.children != 0 {
            let is_child = |at: usize| self.children & 1 << at != 0;
            for (at, y) in ys.iter_mut().enumerate() {
                *y = if is_child(at) { self.sort_y[at] * projection.y_sign } else { *y };
            }
            if self.children == u32::MAX && shown == u32::MAX.into() {
                list.keys.add_families(self.family.iter().copied());
            } else {
                let rows = (0..LENGTH).filter(|at| shown & 1 << at != 0);
                list.keys.add_families(rows.map(|at| if is_child(at) { self.family[at] } else { FamilyOrder::ROOT }));
            }
        }
        if shown == (1 << LENGTH) - 1 {
            list.quads.extend((0..LENGTH).map(quad));
            list.keys.extend_from_columns(&ranks, &ys);
        } else {
            while shown != 0 {
                let at = shown.trailing_zeros() as usize % LENGTH;
                list.quads.push(quad(at));
                list.keys.push(SortKey { rank: ranks[at], y: ys[at] });
                shown &= shown - 1;
            }
        }
        // Prefetch the list's next memory. The next quads are written all at once, and would otherwise miss the cache
        // on every line.
        (0..LENGTH).step_by(2).for_each(|ahead| prefetch(list.quads.as_ptr_range().end.wrapping_add(ahead + 1)));
        list.keys.prefetch(LENGTH);
    }

    /// The colour of each queued sprite, multiplied by the layer's tint and premultiplied by alpha.
    #[inline(always)]
    fn colors(&self, tint: Color) -> Column<u32> {
        let mut colors = [0; LENGTH];
        for (color, both) in colors.iter_mut().zip(&self.color_and_z) {
            *color = *both as u32;
        }
        let least_alpha = colors.iter().fold(u32::MAX, |all, color| all & color).to_ne_bytes()[3];
        if tint != Color::WHITE || least_alpha != 255 {
            for color in &mut colors {
                *color = u32::from_ne_bytes(Color::from(color.to_ne_bytes()).tinted(tint).premultiplied());
            }
        }
        colors
    }
}

/// Splits 64 bits into two halves in memory order, as `cast` would, but with shifts, which the compiler can vectorise.
#[inline(always)]
fn unpack(bits: u64) -> [u32; 2] {
    let [low, high] = [bits as u32, (bits >> 32) as u32];
    if cfg!(target_endian = "little") { [low, high] } else { [high, low] }
}

#[inline(always)]
fn pack([first, second]: [u32; 2]) -> u64 {
    let [low, high] = if cfg!(target_endian = "little") { [first, second] } else { [second, first] };
    u64::from(low) | u64::from(high) << 32
}
