//! Measures and shows overdraw: how often a renderer fills each pixel.

use glam::{Affine2, DVec2, Vec2};

use super::solid;
use crate::{
    frame::{Color, Frame},
    math::Rect,
};

const BLENDED: Color = Color::rgba(255, 0, 0, 40);
const OPAQUE: Color = Color::rgba(0, 255, 0, 40);

impl Frame {
    /// How many times the target's area a renderer fills if it draws the [patches](crate::frame::Plan::patches_of) of
    /// the frame's plan, including those of intermediate pictures. A turned quad counts as the box around it.
    pub fn overdraw(&self) -> f64 {
        let mut pixels = 0.0;
        self.for_each_fill(|area, _| pixels += area.size().iter().product::<f64>());
        pixels / (f64::from(self.size[0]) * f64::from(self.size[1])).max(1.0)
    }

    /// Tints each pixel once for every time that it is filled: red where it is blended, and green where it is not.
    /// `extract` calls this method if [`Stage::debug_overdraw`](crate::Stage::debug_overdraw) is set.
    pub fn paint_overdraw(&mut self) {
        let mut quads = Vec::new();
        self.for_each_fill(|area, is_opaque| {
            let color = if is_opaque { OPAQUE } else { BLENDED };
            quads.push(solid::quad(area.center().into(), DVec2::from(area.size()) * 0.5, 0.0, color));
        });
        solid::add_overlay(self, quads);
    }

    /// Calls `visit` with the pixels of each quad of each patch, and with whether the patch is opaque.
    fn for_each_fill(&self, mut visit: impl FnMut(Rect, bool)) {
        let plan = self.plan();
        for command in plan.pictures.iter().flat_map(|picture| &picture.commands).chain(&plan.commands) {
            let transform = Affine2::from_cols_array_2d(&command.transform).as_daffine2();
            let offset = Vec2::from(command.draw.offset).as_dvec2();
            let picture = command.picture.map(|index| plan.pictures[index].quad());
            let particles = self.particles_of(&command.draw).filter(|_| picture.is_none());
            let computed: Vec<_> = particles.into_iter().flat_map(|particles| self.particle_quads(particles)).collect();
            let quads = match (&picture, particles) {
                (Some(_), _) => picture.as_slice(),
                (None, Some(_)) => &computed,
                (None, None) => self.quads_of(&command.draw),
            };
            for patch in plan.patches_of(command) {
                let scissor = patch.scissor.area();
                for quad in quads.iter().skip(patch.quads.start as usize).take(patch.quads.len()) {
                    let bounds = quad.bounds().moved(offset).transformed(&transform);
                    if bounds.overlaps(&scissor) {
                        visit(Rect::new(scissor.clamp(bounds.min), scissor.clamp(bounds.max)), patch.is_opaque);
                    }
                }
            }
        }
    }
}
