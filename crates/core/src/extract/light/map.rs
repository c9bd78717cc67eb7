//! Lays out the light maps of a view, and then has them filled.

use std::{ops::Range, sync::Mutex};

use fearless_simd::{Level, dispatch};
use glam::{Affine2, DAffine2, DVec2};

use super::{
    placed::Lights,
    sum::{Layout, Sums},
    surface::Surface,
};
use crate::{
    extract::parallel,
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
/// This many texels of a map take about as long as one sprite does.
const TEXELS_IN_SPRITE: usize = 3;

/// The working memory for making light maps.
#[derive(Debug, Default)]
pub(in crate::extract) struct LightMapper {
    /// The maps of whole planes that this view has already, by their surface and transform.
    made: Vec<(Surface, [[f32; 2]; 3], Option<usize>)>,
    /// The maps that are still to be filled, each with its index in the frame and its part of `near`.
    unfilled: Vec<(Layout, usize, Range<usize>)>,
    /// The lights on each of those maps, with their boxes in pixels.
    near: Vec<(usize, Rect)>,
    sums: Vec<Sums>,
}

impl LightMapper {
    pub fn begin_view(&mut self, lights: &mut Lights) {
        self.made.clear();
        self.near.clear();
        lights.shadows.iter_mut().for_each(|(_, map)| map.finish());
    }

    /// Returns the index of a map for a pass with this transform, or `None` if only the ambient light falls on the
    /// pass. `part` is a box in quad coordinates, if the map need not cover the whole viewport.
    pub fn map_for(
        &mut self,
        frame: &mut Frame,
        (lights, viewport): (&Lights, Viewport),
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
        let first_light = self.near.len();
        let map = self.lay_out(lights, surface, &to_pixels, &area).and_then(|map| {
            let corner = frame.light_atlas.allocate(map.size);
            frame.truncated |= corner.is_none();
            let (map, index) = (LightMap { corner: corner?, ..map }, frame.light_maps.len());
            frame.light_maps.push(map);
            self.unfilled.push((Layout { surface, to_pixels, map }, index, first_light..self.near.len()));
            Some(index)
        });
        self.made.extend(part.is_none().then_some((surface, transform, map)));
        map
    }

    /// Fills the view's maps.
    pub fn end_view(&mut self, frame: &mut Frame, lights: &Lights, ambient: Color) {
        let texels: u32 = self.unfilled.iter().map(|(layout, ..)| layout.map.size[0] * layout.map.size[1]).sum();
        let threads = parallel::thread_count(texels as usize / TEXELS_IN_SPRITE).min(self.unfilled.len());
        self.sums.resize_with(threads.max(self.sums.len()), Sums::default);
        let (unfilled, output) = (Mutex::new(self.unfilled.drain(..)), Mutex::new(frame));
        let fill = |sums: &mut Sums| {
            while let Some((layout, index, near)) = unfilled.lock().ok().and_then(|mut left| left.next()) {
                dispatch!(Level::new(), _simd => {
                    sums.sum(lights, &self.near[near], ambient, &layout);
                    if let Ok(mut frame) = output.lock() {
                        frame.light_maps[index].peak = sums.write(&layout.map, &mut frame.light_atlas);
                    }
                });
            }
        };
        match &mut self.sums[..threads] {
            sums @ ([] | [_]) => sums.iter_mut().for_each(fill),
            sums => parallel::for_each(sums.iter_mut(), fill),
        }
    }

    /// Finds the lights that fall on an `area` of pixels, and chooses the map's place and step.
    fn lay_out(&mut self, lights: &Lights, surface: Surface, to_pixels: &DAffine2, area: &Rect) -> Option<LightMap> {
        let start = self.near.len();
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
        let bounds = self.near[start..].iter().map(|(_, pixels)| *pixels).reduce(|all, next| all.union(&next))?;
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
}
