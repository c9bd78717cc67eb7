//! Finds the parts of one view's commands that show, from front to back.

use std::ops::Range;

use glam::{Affine2, DVec2, Vec2};

use super::steps::{Command, Picture, Plan};
use crate::{
    frame::{
        Blend, Frame, MaterialId, Patch, Viewport,
        occlusion::{Cutting, Occlusion},
    },
    math::Rect,
};

struct Finder<'a> {
    frame: &'a Frame,
    patches: &'a mut Vec<Patch>,
    /// The indices of the view's shared pictures.
    shared: &'a [usize],
    /// The rectangles of pixels that are read of the shared pictures, each with the picture's index.
    reads: Vec<(usize, Rect)>,
}

impl Plan {
    /// Finds the patches of a view's commands, and of the pictures that those commands read.
    pub(super) fn find_patches(
        &mut self,
        frame: &Frame,
        viewport: Viewport,
        commands: &mut [Command],
        shared: &[usize],
    ) {
        let mut finder = Finder { frame, patches: &mut self.patches, shared, reads: Vec::new() };
        finder.visit(commands, &mut self.pictures, &mut Occlusion::new(frame, viewport, Cutting::Scissor));
        // A picture is read only by later pictures, so going backward meets every reader first.
        for &index in shared.iter().rev() {
            let (earlier, [picture, ..]) = self.pictures.split_at_mut(index) else { continue };
            let reads = finder.reads.iter().filter(|&&(other, _)| other == index);
            let mut occlusion = Occlusion::new(frame, viewport, Cutting::Scissor);
            occlusion.cover_all_but(&reads.map(|&(_, pixels)| pixels).collect::<Vec<_>>());
            finder.visit(&mut picture.commands, earlier, &mut occlusion);
        }
    }
}

impl Finder<'_> {
    fn visit(&mut self, commands: &mut [Command], pictures: &mut [Picture], occlusion: &mut Occlusion<'_>) {
        for command in commands.iter_mut().rev() {
            command.patches = occlusion.clipped(command.clip, |occlusion| self.add(command, pictures, occlusion));
            if command.clip.is_some() {
                self.patches[command.patches.clone()].iter_mut().for_each(|patch| patch.is_opaque = false);
            }
            if !self.shared.is_empty() {
                self.note_reads(command);
            }
        }
    }

    fn add(&mut self, command: &Command, pictures: &mut [Picture], occlusion: &mut Occlusion<'_>) -> Range<usize> {
        let is_masked = command.mask.is_some();
        let Some((picture, earlier)) = command.picture.and_then(|index| pictures[..=index].split_last_mut()) else {
            return occlusion.add_draw(command.draw_index, command.transform, is_masked, self.patches);
        };
        let can_hide = command.draw.blend == Blend::Normal && command.draw.material == MaterialId::NONE && !is_masked;
        if self.shared.contains(&earlier.len()) {
            let keeps_alpha = command.toning.is_none_or(|toning| toning.glow == 0.0);
            return occlusion.add_viewport(can_hide && keeps_alpha && picture.background[3] == u8::MAX, self.patches);
        }
        occlusion.add_picture(can_hide, picture.blur.reach(), self.patches, |inside, patches| {
            let mut finder = Finder { frame: self.frame, patches, shared: self.shared, reads: Vec::new() };
            finder.visit(&mut picture.commands, earlier, inside);
            self.reads.append(&mut finder.reads);
        })
    }

    fn note_reads(&mut self, command: &Command) {
        let transform = Affine2::from_cols_array_2d(&command.transform).as_daffine2();
        let band = self.frame.floor_of(&command.draw).filter(|_| command.picture.is_none());
        let bounds = band.map_or(Rect::EVERYTHING, |band| band.quad.area().transformed(&transform));
        // Ripples are largest in the row that is farthest from the horizon.
        let ripple = band.map_or(0.0, |band| {
            let [_, top, _, bottom] = band.quad.rect.map(f32::abs);
            let height = band.shading.height.abs();
            let scale = if height == 0.0 { 1.0 } else { top.max(bottom) / height };
            1.1 * band.shading.ripple * scale * Vec2::from(command.transform[0]).length()
        });
        for patch in &self.patches[command.patches.clone()] {
            let pixels = patch.scissor.part_under(&bounds).area();
            self.reads.extend(command.mask.map(|mask| (mask.picture, pixels)));
            // A material can read any pixel.
            let shown = if command.draw.material == MaterialId::NONE { pixels } else { command.viewport.area() };
            self.reads.extend(command.picture.map(|picture| (picture, shown)));
            self.reads.extend(command.behind.map(|behind| (behind, command.viewport.area())));
            let rippled = pixels.grown(DVec2::splat(f64::from(ripple) + 1.0));
            self.reads.extend(command.source.map(|source| (source, rippled)));
        }
    }
}
