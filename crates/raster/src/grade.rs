//! Tones a finished picture. `shaders/grade.wgsl` takes the same steps.

use std::f32::consts::FRAC_1_SQRT_2;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use multiplane_core::frame::{TableTexture, Toning, Viewport};

use crate::{
    gather::Gather,
    simd::{Pixels, load, mix, multiply, smoothstep, splat, weight, whitened, whole},
    texels::Texels,
};

pub(crate) struct Toner<'a> {
    toning: Toning,
    picture: Texels<'a>,
    /// The colour table, with its levels for each channel.
    table: Option<(Gather<'a>, f32)>,
    middle: [f32; 2],
    /// 1 over the distance from the middle to a corner, on each axis.
    to_corner: [f32; 2],
}

impl<'a> Toner<'a> {
    pub fn new(toning: Toning, viewport: Viewport, picture: Texels<'a>, table: Option<Texels<'a>>) -> Self {
        let half = viewport.size.map(|side| side as f32 / 2.0);
        Self {
            toning,
            picture,
            table: table.map(Gather::new).zip(toning.table.map(|table| table.side as f32)),
            middle: [0, 1].map(|axis| viewport.origin[axis] as f32 + half[axis]),
            to_corner: half.map(|half| FRAC_1_SQRT_2 / half),
        }
    }

    /// The colours of the eight pixels that start at (x, y).
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, x: u32, y: u32) -> Pixels<S> {
        let mut color = load(simd, &self.picture.row(y)[x as usize..]);
        if self.toning.glow > 0.0 {
            color = glow(color, self.toning.glow);
        }
        if let Some((table, side)) = &self.table {
            color = looked_up(color, table, *side);
        }
        if self.toning.vignette > 0.0 {
            let xs = f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]) + (x as f32 - self.middle[0]);
            let (across, down) = (xs * self.to_corner[0], (y as f32 + 0.5 - self.middle[1]) * self.to_corner[1]);
            let loss = within(Toning::VIGNETTE_RANGE, (across * across + down * down).sqrt()) * self.toning.vignette;
            color = mix(color, color & splat(simd, [0, 0, 0, 255]), weight(loss));
        }
        color
    }
}

#[inline(always)]
fn within<S: Simd>([start, end]: [f32; 2], value: f32x8<S>) -> f32x8<S> {
    smoothstep((value - start) * (1.0 / (end - start)))
}

/// The position of a channel's byte in a pixel.
const fn shift_of(channel: u32) -> u32 {
    8 * if cfg!(target_endian = "little") { channel } else { 3 - channel }
}

#[inline(always)]
fn channel<S: Simd>(pixels: Pixels<S>, index: u32) -> f32x8<S> {
    ((pixels >> shift_of(index)) & 0xff).bitcast::<i32x8<S>>().to_float()
}

#[inline(always)]
fn glow<S: Simd>(color: Pixels<S>, strength: f32) -> Pixels<S> {
    let brightest = channel(color, 0).max(channel(color, 1)).max(channel(color, 2));
    let factor = within(Toning::GLOW_RANGE, brightest * (1.0 / 255.0)) * strength;
    let mut glow = u32x8::splat(color.simd, 0);
    for index in 0..4 {
        glow |= whole((channel(color, index) * factor + 0.5).min(255.0)) << shift_of(index);
    }
    glow
}

#[inline(always)]
fn looked_up<S: Simd>(color: Pixels<S>, table: &Gather<'_>, side: f32) -> Pixels<S> {
    let last = side - 1.0;
    let scale = f32x8::splat(color.simd, last) / channel(color, 3).max(1.0);
    let red = (channel(color, 0) * scale).min(last) + 0.5;
    let green = (channel(color, 1) * scale).min(last) + 0.5;
    let blue = (channel(color, 2) * scale).min(last);
    let slice = blue.floor().min(last - 1.0);
    let [lower, upper] = [in_slice(table, side, [red, green, slice]), in_slice(table, side, [red, green, slice + 1.0])];
    multiply(mix(lower, upper, weight(blue - slice)), whitened(color))
}

#[inline(always)]
fn in_slice<S: Simd>(table: &Gather<'_>, side: f32, [red, green, slice]: [f32x8<S>; 3]) -> Pixels<S> {
    const COLUMNS: f32 = TableTexture::COLUMNS as f32;
    let row = (slice * (1.0 / COLUMNS)).floor();
    table.bilinear((slice - row * COLUMNS) * side + red, row * side + green)
}
