//! Sums the lights that fall on a plane or a floor into a light map.

use std::ops::Range;

use glam::{Affine2, DAffine2, DVec2, Vec2, Vec3};

use super::placed::{Lights, PlacedLight};
use crate::{
    frame::{Color, Frame, LightAtlas, LightMap, Viewport},
    math::Rect,
};

/// A light's radius spans at least this many texels, which keeps the error of interpolation under two levels.
const TEXELS_IN_RADIUS: f64 = 12.0;
/// The greatest step for a light with edges: shadows, a cone or an image.
const EDGED_STEP: f64 = 4.0;
const MAX_STEP: f64 = 16.0;
/// A map has at most about this many texels, unless its step is the greatest.
const MAX_TEXELS: f64 = 160_000.0;
/// The brightest light, as a factor on the art.
const MAX_LIGHT: f32 = 8.0;

/// What the lights fall on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::extract) enum Surface {
    /// A plane that faces the camera, at 1 over this depth.
    Plane(f64),
    /// A plane of particles, which a coarse map is enough for.
    Sheet(f64),
    /// A floor this far below the camera, and the factor and offset that turn a depth into a distance.
    Floor(f64, [f64; 2]),
}

/// The working memory for making light maps.
#[derive(Debug, Default)]
pub(in crate::extract) struct LightMapper {
    /// The maps of whole planes that this view has already, by their surface and transform.
    made: Vec<(Surface, [[f32; 2]; 3], Option<usize>)>,
    /// The lights on the present surface, each with its box in pixels.
    near: Vec<(usize, Rect)>,
    /// The sums of red, green and blue.
    sums: [Vec<f32>; 3],
    /// For one row of one light: each texel's x and y from the light, and its falloff.
    row: [Vec<f32>; 3],
}

impl LightMapper {
    pub fn begin_view(&mut self, lights: &mut Lights) {
        self.made.clear();
        lights.shadows.iter_mut().for_each(|(_, map)| map.finish());
    }

    /// Returns the index of a map for a pass with this transform, or `None` if only the ambient light falls on the
    /// pass. `part` is a box in quad coordinates, if the map need not cover the whole viewport.
    pub fn map_for(
        &mut self,
        frame: &mut Frame,
        (lights, ambient, viewport): (&Lights, Color, Viewport),
        surface: Surface,
        transform: [[f32; 2]; 3],
        part: Option<Rect>,
    ) -> Option<usize> {
        if lights.placed.is_empty() {
            return None;
        }
        if let Some(&(.., map)) = self.made.iter().find(|made| (made.0, made.1) == (surface, transform)) {
            return map;
        }
        let to_pixels = Affine2::from_cols_array_2d(&transform).as_daffine2();
        let area = part.map_or(viewport, |part| viewport.part_under(&part.transformed(&to_pixels))).area();
        let map = self.lay_out(lights, surface, &to_pixels, &area).and_then(|map| {
            let corner = frame.light_atlas.allocate(map.size);
            frame.truncated |= corner.is_none();
            let map = LightMap { corner: corner?, ..map };
            self.sum(lights, ambient, surface, &to_pixels, &map);
            let peak = self.write(&map, &mut frame.light_atlas);
            frame.light_maps.push(LightMap { peak, ..map });
            Some(frame.light_maps.len() - 1)
        });
        self.made.extend(part.is_none().then_some((surface, transform, map)));
        map
    }

    /// Finds the lights that fall on an `area` of pixels, and chooses the map's place and step.
    fn lay_out(&mut self, lights: &Lights, surface: Surface, to_pixels: &DAffine2, area: &Rect) -> Option<LightMap> {
        self.near.clear();
        let mut step = MAX_STEP;
        for (index, light) in lights.placed.iter().enumerate() {
            let Some((bounds, radius)) = surface.lit_by(light) else { continue };
            let pixels = bounds.transformed(to_pixels);
            if pixels.overlaps(area) {
                self.near.push((index, Rect::new(area.clamp(pixels.min), area.clamp(pixels.max))));
                let has_edges = light.shadow.is_some() || light.cone.is_some() || light.image.is_some();
                let smooth_step = radius * to_pixels.x_axis.length() / TEXELS_IN_RADIUS;
                step = step.min(if has_edges { smooth_step.min(EDGED_STEP) } else { smooth_step });
            }
        }
        let bounds = self.near.iter().map(|(_, pixels)| *pixels).reduce(|all, next| all.union(&next))?;
        let extent = DVec2::from(bounds.size());
        let finest = match surface {
            Surface::Sheet(_) => MAX_STEP / 2.0,
            _ => (extent.element_product() / MAX_TEXELS).sqrt().max(extent.x / f64::from(LightAtlas::WIDTH - 8)),
        };
        let step =
            (1 << (step as u32).max(1).ilog2()).max((finest.ceil() as u32).next_power_of_two()).min(MAX_STEP as u32);

        // The texels keep their pixels while lights move, and the map ends in a border that has only the ambient light.
        let first = (DVec2::from(bounds.min) / f64::from(step)).floor() - 1.0;
        let last = (DVec2::from(bounds.max) / f64::from(step)).ceil() + 1.0;
        let origin = first.to_array().map(|texel| texel as i32 * step as i32);
        let size = (last - first + 1.0).to_array().map(|texels| texels as u32);
        Some(LightMap { origin, step, size, corner: [0; 2], peak: 1 })
    }

    fn sum(&mut self, lights: &Lights, ambient: Color, surface: Surface, to_pixels: &DAffine2, map: &LightMap) {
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

        for &(index, pixels) in &self.near {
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
    fn write(&self, map: &LightMap, atlas: &mut LightAtlas) -> u32 {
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

impl Surface {
    /// The box in quad coordinates in which a light falls on the surface, and the least size that it has there.
    fn lit_by(self, light: &PlacedLight) -> Option<(Rect, f64)> {
        match self {
            Self::Plane(nearness) | Self::Sheet(nearness) => {
                let (scale, _) = light.on_plane(nearness)?;
                // The corners of a turned image reach beyond the radius.
                let reach = light.radius * if light.image.is_some() { std::f64::consts::SQRT_2 } else { 1.0 };
                Some((Rect::around(light.center * scale, DVec2::splat(reach * scale)), light.radius * scale))
            }
            Self::Floor(height, [factor, offset]) => {
                let depth = 1.0 / light.nearness;
                let (center, radius) = (light.center * depth, light.radius * depth);
                let [near, far] = [-1.0, 1.0].map(|side| factor * (depth + side * light.reach) + offset);
                let across = |distance: f64| {
                    Rect::around(
                        DVec2::new(center.x, height) / distance.max(1e-3),
                        DVec2::new(radius / distance.max(1e-3), 0.0),
                    )
                };
                let bounds = across(near).union(&across(far));
                let is_lit = light.reach > 0.0 && far > 0.0 && (height - center.y).abs() < radius;
                is_lit.then(|| (bounds, (radius / far).min(bounds.size()[1] / 2.0)))
            }
        }
    }

    /// Fills in where each texel of a row is from a light, in radii, and the part of its q that depth gives. The row
    /// starts at the quad coordinates `start`, and goes on by `step`. Returns the size of a texel in radii.
    fn locate(self, light: &PlacedLight, start: DVec2, step: DVec2, [xs, ys, qs]: [&mut [f32]; 3]) -> f32 {
        let texels = xs.iter_mut().zip(ys).zip(qs).zip(0i32..);
        match self {
            Self::Plane(nearness) | Self::Sheet(nearness) => {
                let (scale, in_depth) = light.on_plane(nearness).unwrap_or((1.0, 1.0));
                let start = ((start / scale - light.center) / light.radius).as_vec2();
                let step = (step / (scale * light.radius)).as_vec2();
                for (((x, y), q), index) in texels {
                    *x = start.x + step.x * index as f32;
                    *y = start.y + step.y * index as f32;
                    *q = in_depth as f32;
                }
                step.length()
            }
            Self::Floor(height, [factor, offset]) => {
                let depth = 1.0 / light.nearness;
                let (center, per_radius) = ((light.center * depth).as_vec2(), (light.nearness / light.radius) as f32);
                let (own_distance, per_reach) =
                    ((factor * depth + offset) as f32, (1.0 / (factor * light.reach)) as f32);
                let (start, step, height) = (start.as_vec2(), step.as_vec2(), height as f32);
                for (((x, y), q), index) in texels {
                    let point = start + step * index as f32;
                    let distance = if height * point.y > 0.0 { (height / point.y).min(1e9) } else { 1e9 };
                    *x = (point.x * distance - center.x) * per_radius;
                    *y = (height - center.y) * per_radius;
                    *q = ((distance - own_distance) * per_reach).powi(2);
                }
                step.length() * own_distance.abs().max(1e-3) * per_radius
            }
        }
    }
}

/// Turns the depth's part of q into the falloff.
fn fall_off(xs: &[f32], ys: &[f32], falloffs: &mut [f32]) {
    for ((falloff, x), y) in falloffs.iter_mut().zip(xs).zip(ys) {
        let left = 1.0 - *falloff - x * x - y * y;
        *falloff = if left > 0.0 { left * left } else { 0.0 };
    }
}

/// Multiplies the falloffs by a light's cone and its shadows.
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
