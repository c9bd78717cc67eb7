//! Sums the lights that fall on one surface. Each function is inlined, so that it is compiled for the caller's
//! instruction set.

use std::ops::Range;

use glam::{DAffine2, DVec2, Vec2, Vec3};

use super::{
    placed::{Lights, PlacedLight},
    surface::Surface,
};
use crate::{
    frame::{Color, LightAtlas, LightMap},
    math::Rect,
};

/// The brightest light, as a factor on the art.
const MAX_LIGHT: f32 = 8.0;

/// Where the texels of a map lie on a surface.
#[derive(Debug)]
pub(super) struct Layout {
    pub surface: Surface,
    pub to_pixels: DAffine2,
    pub map: LightMap,
}

/// The working memory in which one thread sums light.
#[derive(Debug, Default)]
pub(super) struct Sums {
    /// The sums of red, green and blue.
    sums: [Vec<f32>; 3],
    /// For one row of one light: each texel's x and y from the light, and its falloff.
    row: [Vec<f32>; 3],
}

impl Sums {
    /// Sums the lights that are `near`, each of which has its box in pixels.
    #[inline(always)]
    pub fn sum(
        &mut self,
        lights: &Lights,
        near: &[(usize, Rect)],
        ambient: Color,
        Layout { surface, to_pixels, map }: &Layout,
    ) {
        let [width, height] = map.size.map(|side| side as usize);
        for (sums, level) in self.sums.iter_mut().zip([ambient.r, ambient.g, ambient.b]) {
            sums.clear();
            sums.resize(width * height, f32::from(level) / 255.0);
        }
        self.row.iter_mut().for_each(|row| row.resize(width, 0.0));
        let step = f64::from(map.step);
        let first_pixel = DVec2::from(map.origin.map(f64::from)) + 0.5;
        let to_quad =
            to_pixels.inverse() * DAffine2::from_scale_angle_translation(DVec2::splat(step), 0.0, first_pixel);

        for &(index, pixels) in near {
            let light = &lights.placed[index];
            let [columns, rows]: [Range<usize>; 2] = [0, 1].map(|axis| {
                let texel = |pixel: f64| ((pixel - first_pixel[axis]) / step) as usize;
                texel(pixels.min[axis])..(texel(pixels.max[axis]) + 2).min(map.size[axis] as usize)
            });
            for y in rows {
                let [xs, ys, falloffs] = self.row.each_mut().map(|row| &mut row[..columns.len()]);
                let start = to_quad.transform_point2(DVec2::new(columns.start as f64, y as f64));
                let ramp = surface.locate(light, start, to_quad.x_axis, [xs, ys, falloffs]);
                match &light.image {
                    None => fall_off(xs, ys, falloffs),
                    Some(_) => falloffs.iter_mut().for_each(|q| *q = (1.0 - *q).max(0.0).powi(2)),
                }
                cut_edges(light, lights, ramp, [xs, ys], falloffs);
                let sums = self.sums.each_mut().map(|sums| &mut sums[y * width..][columns.clone()]);
                add_row(light, [xs, ys, falloffs], sums);
            }
        }
    }

    /// Writes the sums to the atlas, and returns the light that the greatest value stands for.
    #[inline(always)]
    pub fn write(&self, map: &LightMap, atlas: &mut LightAtlas) -> u32 {
        /// Adding this number leaves the nearest integer in the low bits of an f32.
        const ROUNDER: f32 = (1 << 23) as f32;
        // Positive floats sort as their bits do, and comparing integers can be vectorised.
        let greatest = self.sums.iter().map(|sums| sums.iter().fold(0, |most, sum| most.max(sum.to_bits() as i32)));
        let greatest = f32::from_bits(greatest.max().unwrap_or(0) as u32).min(MAX_LIGHT);
        let peak = (greatest.ceil() as u32).next_power_of_two();
        let scale = LightAtlas::FULL as f32 / peak as f32;
        let bits =
            |sum: f32| (if sum < MAX_LIGHT { sum } else { MAX_LIGHT } * scale + ROUNDER).to_bits() & LightAtlas::FULL;
        let [reds, greens, blues] = self.sums.each_ref().map(|sums| sums.chunks_exact(map.size[0] as usize));
        for (((reds, greens), blues), y) in reds.zip(greens).zip(blues).zip(0..) {
            for (((texel, red), green), blue) in atlas.row_mut(map, y).iter_mut().zip(reds).zip(greens).zip(blues) {
                *texel = bits(*red) | bits(*green) << 10 | bits(*blue) << 20;
            }
        }
        peak
    }
}

/// Turns the depth's part of q into the falloff.
#[inline(always)]
fn fall_off(xs: &[f32], ys: &[f32], falloffs: &mut [f32]) {
    for ((falloff, x), y) in falloffs.iter_mut().zip(xs).zip(ys) {
        let left = 1.0 - *falloff - x * x - y * y;
        *falloff = if left > 0.0 { left * left } else { 0.0 };
    }
}

/// Multiplies the falloffs by a light's cone and its shadows.
#[inline(always)]
fn cut_edges(light: &PlacedLight, lights: &Lights, ramp: f32, [xs, ys]: [&[f32]; 2], falloffs: &mut [f32]) {
    let points = || xs.iter().zip(ys).map(|(&x, &y)| Vec2::new(x, y));
    if let Some([dark, full]) = light.cone {
        for (falloff, point) in falloffs.iter_mut().zip(points()) {
            let part = ((point.dot(light.direction) / (point.length() + 1e-12) - dark) / (full - dark).max(1e-9))
                .clamp(0.0, 1.0);
            *falloff = if *falloff > 0.0 { *falloff * part * part * (3.0 - 2.0 * part) } else { 0.0 };
        }
    }
    if let Some((_, shadows)) = light.shadow.map(|index| &lights.shadows[index]) {
        for (falloff, point) in falloffs.iter_mut().zip(points()).filter(|(falloff, _)| **falloff > 0.0) {
            *falloff *= shadows.light_at(point, ramp.max(1e-4));
        }
    }
}

#[inline(always)]
fn add_row(light: &PlacedLight, [xs, ys, falloffs]: [&[f32]; 3], mut sums: [&mut [f32]; 3]) {
    let Some(image) = &light.image else {
        for (sums, strength) in sums.into_iter().zip(light.color.to_array()) {
            sums.iter_mut().zip(falloffs).for_each(|(sum, falloff)| *sum += strength * falloff);
        }
        return;
    };
    let turned_back = light.direction * Vec2::new(1.0, -1.0);
    for (index, falloff) in falloffs.iter().enumerate().filter(|(_, falloff)| **falloff > 0.0) {
        let place = turned_back.rotate(Vec2::new(xs[index], ys[index])) * 0.5 + 0.5;
        let color: Vec3 = image.sample(place).truncate() * light.color * *falloff;
        sums.iter_mut().zip(color.to_array()).for_each(|(sums, channel)| sums[index] += channel);
    }
}
