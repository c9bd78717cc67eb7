//! Puts commands into intermediate pictures, and makes the commands that show those pictures.
//!
//! A blurred picture is shown once, where it was drawn, so it takes part in finding what is hidden. Any other picture
//! is *shared*: several commands may read it, and at other pixels than their own.

use std::ops::Range;

use glam::{Affine2, DVec2};

use super::steps::{Command, Picture, Plan};
use crate::{
    frame::{Blend, Blur, Draw, Filter, Frame, Grading, MaterialId, Toning, Viewport},
    math::Rect,
};

/// A blurred pass gets one picture for each run of draws with the same blend mode. With more runs than this, the pass
/// gets one picture for each blend mode instead.
const MAX_RUNS: usize = 4;
/// The order of a blurred pass's pictures, when there is one for each blend mode: shadows go beneath sprites, and
/// lights over them.
const BLEND_ORDER: [Blend; 4] = [Blend::Multiply, Blend::Normal, Blend::Screen, Blend::Add];

/// A blurred picture is cropped to its contents in steps of this many pixels. Coarse steps let a renderer reuse its
/// textures while the contents move.
const CROP_STEP: f64 = 128.0;

/// The sigma of bloom, as a fraction of the viewport's height.
const BLOOM_SIGMA: f32 = 0.02;

pub(super) struct Pictures<'a> {
    list: &'a mut Vec<Picture>,
    size: [u32; 2],
    pub viewport: Viewport,
    /// The indices of this view's shared pictures, in ascending order.
    pub shared: Vec<usize>,
}

impl<'a> Pictures<'a> {
    pub fn new(list: &'a mut Vec<Picture>, size: [u32; 2], viewport: Viewport) -> Self {
        Self { list, size, viewport, shared: Vec::new() }
    }

    pub fn has_room(&self, count: usize) -> bool {
        self.list.len() + count <= Plan::PICTURE_LIMIT
    }

    /// Adds a shared picture, and returns its index.
    pub fn share(&mut self, commands: Vec<Command>, background: [u8; 4]) -> usize {
        self.list.push(Picture {
            size: self.size,
            viewport: self.viewport,
            background,
            commands,
            blur: Blur::new(0.0),
        });
        self.shared.push(self.list.len() - 1);
        self.list.len() - 1
    }

    /// Adds a shared picture of some commands, and returns the command that shows it.
    pub fn gather(&mut self, commands: Vec<Command>, background: [u8; 4]) -> Command {
        let draw_index = commands.first().map_or(0, |first| first.draw_index);
        Command {
            picture: Some(self.share(commands, background)),
            ..Command::new(Draw::solid(0, 0..0), draw_index, self.viewport)
        }
    }

    /// Adds a picture of some commands, and returns the command that shows it through a material.
    pub fn through(&mut self, commands: Vec<Command>, background: [u8; 4], material: MaterialId) -> Command {
        let shown = self.gather(commands, background);
        Command { draw: Draw { filter: Filter::Linear, material, ..shown.draw }, ..shown }
    }

    /// Adds the pictures that grade some commands, and returns the command that shows the last of them.
    pub fn graded(&mut self, frame: &Frame, commands: Vec<Command>, background: [u8; 4], grading: &Grading) -> Command {
        let mut commands = commands;
        if grading.bloom > 0.0 {
            let sharp = self.gather(commands, background);
            let bright = Command { toning: Some(Toning { glow: grading.bloom, ..Toning::default() }), ..sharp.clone() };
            commands = vec![
                sharp,
                self.blurred(frame, vec![bright], Blend::Screen, BLOOM_SIGMA * self.viewport.size[1] as f32),
            ];
        }
        let has_material = frame.materials.contains_key(&grading.material);
        if grading.toning != Toning::default() || !has_material {
            let toned = Command { toning: Some(grading.toning), ..self.gather(commands, background) };
            if !has_material {
                return toned;
            }
            commands = vec![toned];
        }
        self.through(commands, background, grading.material)
    }

    /// Replaces the commands from `first` on with commands that show blurred pictures of them.
    pub fn blur(&mut self, frame: &Frame, commands: &mut Vec<Command>, first: usize, sigma: f32) {
        let groups = blend_groups(&commands[first..]);
        if !self.has_room(groups.len()) {
            return;
        }
        let sharp = commands.split_off(first);
        for (range, blend) in groups {
            let own = sharp[range.clone()].iter().filter(|command| command.draw.blend == blend).cloned().collect();
            commands
                .push(Command { draw_index: sharp[range.start].draw_index, ..self.blurred(frame, own, blend, sigma) });
        }
    }

    /// Adds a picture of these commands, blurred by `sigma`. Returns the command that shows the picture with this blend
    /// mode.
    pub fn blurred(&mut self, frame: &Frame, commands: Vec<Command>, blend: Blend, sigma: f32) -> Command {
        // The picture is cleared to the colour that changes nothing in its blend mode.
        let background = if blend == Blend::Multiply { [255; 4] } else { [0; 4] };
        let blur = Blur::new(sigma);
        let draw_index = commands.first().map_or(0, |first| first.draw_index);
        let viewport = self.cropped(frame, &commands, blur.reach());
        self.list.push(Picture { size: self.size, viewport, background, commands, blur });
        let draw = Draw { filter: Filter::Linear, blend, ..Draw::solid(0, 0..0) };
        Command { picture: Some(self.list.len() - 1), ..Command::new(draw, draw_index, self.viewport) }
    }

    /// The part of the viewport that some commands can colour after a blur of this reach.
    fn cropped(&self, frame: &Frame, commands: &[Command], reach: u32) -> Viewport {
        let on_screen = |command: &Command| match command.picture {
            Some(_) => Some(self.viewport.area()),
            None => {
                let transform = Affine2::from_cols_array_2d(&command.transform).as_daffine2();
                Some(frame.bounds_of(&command.draw)?.transformed(&transform))
            }
        };
        let Some(bounds) = commands.iter().filter_map(on_screen).reduce(|all, next| all.union(&next)) else {
            return self.viewport;
        };
        let corner = DVec2::from(self.viewport.area().min);
        let Rect { min, max } = bounds.moved(-corner).grown(DVec2::splat(f64::from(reach) + 1.0));
        let steps = [(DVec2::from(min) / CROP_STEP).floor(), (DVec2::from(max) / CROP_STEP).ceil()];
        let cropped =
            self.viewport.part_under(&Rect::between(corner + steps[0] * CROP_STEP, corner + steps[1] * CROP_STEP));
        if cropped.size.contains(&0) { self.viewport } else { cropped }
    }
}

/// Splits a blurred pass into groups, because a picture can have only one blend mode. A group consists of the commands
/// within its range that have its blend mode.
fn blend_groups(commands: &[Command]) -> Vec<(Range<usize>, Blend)> {
    let runs = commands.chunk_by(|a, b| a.draw.blend == b.draw.blend);
    if runs.clone().count() > MAX_RUNS {
        let used = BLEND_ORDER.into_iter().filter(|&blend| commands.iter().any(|command| command.draw.blend == blend));
        return used.map(|blend| (0..commands.len(), blend)).collect();
    }
    let place = |end: &mut usize, run: &[Command]| {
        *end += run.len();
        Some((*end - run.len()..*end, run[0].draw.blend))
    };
    runs.scan(0, place).collect()
}
