//! Writes passes to the frame, with the light that falls on them and their masks.

use crate::{
    extract::light::{LightMapper, Lights, Surface},
    frame::{Color, Draw, Frame, Pass, Subview, Viewport},
};

pub(super) struct PassCopier<'a> {
    pub frame: &'a mut Frame,
    /// The view's draws in the order in which they were made, and the index that the first of them had.
    pub unsorted: (&'a [Draw], usize),
    pub lights: &'a Lights,
    pub mapper: &'a mut LightMapper,
    pub ambient: Color,
    pub viewport: Viewport,
}

impl PassCopier<'_> {
    /// Copies a pass's draws from the unsorted list to the end of the frame, and returns the pass that shows the
    /// copies.
    pub fn copy(&mut self, pass: &Pass) -> Pass {
        let (unsorted, first) = self.unsorted;
        let start = self.frame.draws.len();
        self.frame.draws.extend_from_slice(&unsorted[pass.draws.start - first..pass.draws.end - first]);
        Pass { draws: start..self.frame.draws.len(), ..pass.clone() }
    }

    /// Gives a written pass its light. With `is_small`, its light map covers only its own quads.
    pub fn light(&mut self, mut pass: Pass, surface: Option<Surface>, is_small: bool) -> Pass {
        let draws = self.frame.draws_of(&pass);
        if let Some(surface) = surface.filter(|_| draws.iter().any(|draw| draw.is_lit)) {
            let boxes = draws.iter().filter(|_| is_small).filter_map(|draw| self.frame.bounds_of(draw));
            let part = boxes.reduce(|all, next| all.union(&next));
            let lighting = (self.lights, self.viewport);
            pass.effects.ambient = self.ambient;
            pass.effects.light_map = self.mapper.map_for(self.frame, lighting, surface, pass.transform, part);
        }
        pass
    }

    /// Adds a subview of the passes that `write` returns one by one, and returns its index.
    pub fn add_subview<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> Pass,
    ) -> usize {
        let first = self.frame.subview_passes.len();
        for item in items {
            let pass = write(self, item);
            self.frame.subview_passes.push(pass);
        }
        self.frame
            .subviews
            .push(Subview { passes: first..self.frame.subview_passes.len(), background: Color::TRANSPARENT });
        self.frame.subviews.len() - 1
    }
}
