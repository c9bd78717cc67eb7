//! Holds a layer's newest sprites in columns, and turns them into quads several at a time with vector instructions.
//!
//! The loops here are plain ones that the compiler can vectorise, so nothing that they call may branch.

use bytemuck::cast;
use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::{canvas::Canvas, order::SortKey, quad_list::QuadList, quad_shape::QuadShape};
use crate::{
    frame::{Color, Quad},
    math::direction,
    scene::{Shape, Sprite, Transform},
};

/// Few enough that the queues of several layers stay in the fastest cache.
const LENGTH: usize = 32;
type Column<T> = [T; LENGTH];

/// Sprites that share a style, and stand just where their transforms say.
#[derive(Clone, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Queue {
    position: [Column<f64>; 2],
    rotation: Column<f64>,
    /// With the transform's scale.
    size: [Column<f64>; 2],
    /// These three each hold two or more of a sprite's fields, which takes fewer moves than one each.
    anchor: Column<u64>,
    color_and_z: Column<u64>,
    source: Column<u64>,
    tie_break: Column<u32>,
    flip: Column<u16>,
    len: usize,
}

impl Queue {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Returns whether it is full now. It must then be drained.
    #[inline(always)]
    pub fn push(&mut self, tie_break: u32, pose: &Transform, sprite: &Sprite, source: [u16; 4]) -> bool {
        let at = self.len % LENGTH;
        let (anchor, flip) = (cast(sprite.anchor), u16::from(sprite.flip[0]) | u16::from(sprite.flip[1]) << 8);
        let color_and_z = u64::from(u32::from_ne_bytes(sprite.color.into())) | u64::from(sprite.z.to_bits()) << 32;
        for axis in 0..2 {
            self.position[axis][at] = pose.position[axis];
            self.size[axis][at] = sprite.size[axis] * pose.scale[axis];
        }
        (self.rotation[at], self.anchor[at], self.color_and_z[at]) = (pose.rotation, anchor, color_and_z);
        (self.source[at], self.tie_break[at], self.flip[at]) = (cast(source), tie_break, flip);
        self.len = at + 1;
        self.len == LENGTH
    }

    /// Appends the quads of those that show.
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
    }

    /// It works through the whole of each column, stale rows too, since a loop of a known length is quicker.
    #[inline(always)]
    fn append<const TURNS: bool>(&self, canvas: &Canvas, window: [DVec2; 2], list: &mut QuadList) {
        let (projection, colors) = (canvas.view.projection, self.colors(canvas.tint));
        let (mut words, mut shows) = ([[0u64; LENGTH]; 3], [0u64; LENGTH]);
        let (mut ranks, mut ys) = ([0; LENGTH], [0.0; LENGTH]);
        for at in 0..LENGTH {
            let pair = |columns: &[Column<f64>; 2]| DVec2::new(columns[0][at], columns[1][at]);
            let turn = if TURNS { (self.rotation[at], direction(self.rotation[at])) } else { (0.0, DVec2::X) };
            let flip = [self.flip[at] & 1 != 0, self.flip[at] >> 8 != 0];
            let anchor = halves(self.anchor[at]).map(f32::from_bits);
            let shape = Shape::anchored(pair(&self.position), pair(&self.size), flip, anchor, turn, projection.y_sign);
            let (shape, is_shown) = QuadShape::new(&shape, turn.1, &projection, window);
            let Quad { rect, angle, flags, .. } = shape.quad([0; 4], [0; 4]);
            words[0][at] = whole([rect[0].to_bits(), rect[1].to_bits()]);
            words[1][at] = whole([rect[2].to_bits(), rect[3].to_bits()]);
            let [first, second] = if cfg!(target_endian = "little") { [angle, flags] } else { [flags, angle] };
            words[2][at] = whole([colors[at], u32::from(first) | u32::from(second) << 16]);
            shows[at] = u64::from(is_shown & (at < self.len));
            let z = f32::from_bits((self.color_and_z[at] >> 32) as u32);
            SortKey { rank: ranks[at], y: ys[at] } =
                SortKey::new(z, self.position[1][at] * projection.y_sign, self.tie_break[at]);
        }

        let quad = |at: usize| cast::<_, Quad>([words[0][at], words[1][at], self.source[at], words[2][at]]);
        match shows.iter().sum::<u64>() as usize {
            0 => {}
            LENGTH => {
                list.quads.extend((0..LENGTH).map(quad));
                list.keys.extend_from_columns(&ranks, &ys);
            }
            count => {
                let (mut shown, mut next) = ([0; LENGTH], 0);
                for (at, &is_shown) in shows.iter().enumerate() {
                    shown[next % LENGTH] = at;
                    next += is_shown as usize;
                }
                let shown = shown.iter().take(count).map(|at| at % LENGTH);
                list.quads.extend(shown.clone().map(quad));
                list.keys.extend(shown.map(|at| SortKey { rank: ranks[at], y: ys[at] }));
            }
        }
    }

    /// Tinted and premultiplied.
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

/// As `cast`, in shifts, which the compiler can vectorise.
#[inline(always)]
fn halves(whole: u64) -> [u32; 2] {
    let [low, high] = [whole as u32, (whole >> 32) as u32];
    if cfg!(target_endian = "little") { [low, high] } else { [high, low] }
}

#[inline(always)]
fn whole([first, second]: [u32; 2]) -> u64 {
    let [low, high] = if cfg!(target_endian = "little") { [first, second] } else { [second, first] };
    u64::from(low) | u64::from(high) << 32
}
