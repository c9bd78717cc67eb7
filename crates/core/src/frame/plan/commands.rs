//! Lists the commands of one view from back to front, and the pictures that those commands read.

use std::ops::Range;

use glam::{Affine2, DVec2};

use super::steps::{Command, Picture, Plan};
use crate::{
    frame::{Blend, Blur, Color, Draw, Effects, Filter, Frame, FrameView, Pass, Viewport},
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

pub(super) struct Planner<'a> {
    frame: &'a Frame,
    viewport: Viewport,
    pictures: &'a mut Vec<Picture>,
    /// Each subview that has been met, with the index of its picture once that picture is listed.
    subviews: Vec<(usize, Option<usize>)>,
}

impl<'a> Planner<'a> {
    pub fn new(frame: &'a Frame, viewport: Viewport, pictures: &'a mut Vec<Picture>) -> Self {
        Self { frame, viewport, pictures, subviews: Vec::new() }
    }

    /// Appends a view's commands. Returns the indices of the pictures that are subviews, in ascending order.
    pub fn add_view(mut self, view: &FrameView, commands: &mut Vec<Command>) -> Vec<usize> {
        let first = commands.len();
        let passes = self.frame.passes_of(view);
        self.add_passes(passes, commands);
        if view.effects != Effects::NONE && first < commands.len() && self.has_room(1) {
            let own = commands.split_off(first);
            let mask = view.effects.mask.and_then(|subview| self.picture_of(subview));
            let shown = self.add_picture(own, Blend::Normal, view.effects.blur);
            commands.push(Command { draw_index: passes[0].draws.start, fog: view.effects.fog, mask, ..shown });
        }
        let mut pictures: Vec<usize> = self.subviews.iter().filter_map(|&(_, picture)| picture).collect();
        pictures.sort_unstable();
        pictures
    }

    fn has_room(&self, pictures: usize) -> bool {
        self.pictures.len() + pictures <= Plan::PICTURE_LIMIT
    }

    fn add_passes(&mut self, passes: &[Pass], commands: &mut Vec<Command>) {
        let shared = |pass: &Pass| (pass.layer, pass.effects.blur, pass.effects.mask, pass.clip);
        for alike in passes.chunk_by(|a, b| shared(a) == shared(b)) {
            let Pass { effects, clip, .. } = alike[0];
            let mask = effects.mask.and_then(|subview| self.picture_of(subview));
            let first = commands.len();
            alike.iter().for_each(|pass| self.add_draws(pass, commands));
            if effects.blur > 0.0 {
                self.blur(commands, first, effects.blur);
            }
            for command in commands[first..].iter_mut().filter(|_| clip.is_some() || mask.is_some()) {
                command.clip = clip;
                command.mask = mask;
            }
        }
    }

    fn add_draws(&mut self, pass: &Pass, commands: &mut Vec<Command>) {
        let frame = self.frame;
        for (draw, draw_index) in frame.draws_of(pass).iter().zip(pass.draws.start..) {
            if frame.quads_of(draw).is_empty() && frame.particles_of(draw).is_none() {
                continue;
            }
            let reflects = frame.floor_of(draw).and_then(|band| band.reflects);
            let mirror = reflects.and_then(|subview| self.picture_of(subview));
            if reflects.is_none() || mirror.is_some() {
                commands.push(Command {
                    draw: draw.clone(),
                    picture: None,
                    mirror,
                    mask: None,
                    draw_index,
                    transform: pass.transform_of(draw),
                    origin: [0, 1].map(|axis| pass.origin[axis] + draw.fine_offset[axis]),
                    viewport: self.viewport,
                    clip: None,
                    fog: fog_for(draw.blend, pass.effects.fog),
                    patches: 0..0,
                });
            }
        }
    }

    /// Replaces the commands from `first` on with commands that show blurred pictures of them.
    fn blur(&mut self, commands: &mut Vec<Command>, first: usize, sigma: f32) {
        let groups = blend_groups(&commands[first..]);
        if !self.has_room(groups.len()) {
            return;
        }
        let sharp = commands.split_off(first);
        for (range, blend) in groups {
            let own = sharp[range.clone()].iter().filter(|command| command.draw.blend == blend).cloned().collect();
            commands.push(Command { draw_index: sharp[range.start].draw_index, ..self.add_picture(own, blend, sigma) });
        }
    }

    /// The index of a subview's picture, which is listed on first use. Returns `None` for a subview that reads itself,
    /// or if the plan has too many pictures.
    fn picture_of(&mut self, subview: usize) -> Option<usize> {
        if let Some(&(_, picture)) = self.subviews.iter().find(|&&(other, _)| other == subview) {
            return picture;
        }
        let frame = self.frame;
        let own = frame.subviews.get(subview).filter(|_| self.has_room(1))?;
        let entry = self.subviews.len();
        self.subviews.push((subview, None));
        let mut commands = Vec::new();
        self.add_passes(frame.subview_passes.get(own.passes.clone())?, &mut commands);
        let background = own.background.premultiplied();
        self.pictures.push(Picture { viewport: self.viewport, background, commands, blur: Blur::new(0.0) });
        self.subviews[entry].1 = Some(self.pictures.len() - 1);
        self.subviews[entry].1
    }

    /// Adds a picture of these commands, blurred by `sigma`. Returns the command that shows the picture with this blend
    /// mode.
    fn add_picture(&mut self, commands: Vec<Command>, blend: Blend, sigma: f32) -> Command {
        // The picture is cleared to the colour that changes nothing in its blend mode.
        let background = if blend == Blend::Multiply { [255; 4] } else { [0; 4] };
        let blur = Blur::new(sigma);
        let viewport = self.cropped(&commands, blur.reach());
        self.pictures.push(Picture { viewport, background, commands, blur });
        Command {
            draw: Draw { filter: Filter::Linear, blend, ..Draw::solid(0, 0..0) },
            picture: Some(self.pictures.len() - 1),
            mirror: None,
            mask: None,
            draw_index: 0,
            transform: [[1.0, 0.0], [0.0, 1.0], [0.0; 2]],
            origin: [0.0; 2],
            viewport: self.viewport,
            clip: None,
            fog: Color::TRANSPARENT,
            patches: 0..0,
        }
    }

    /// The part of the viewport that some commands can colour after a blur of this reach.
    fn cropped(&self, commands: &[Command], reach: u32) -> Viewport {
        let on_screen = |command: &Command| match command.picture {
            Some(_) => Some(self.viewport.area()),
            None => {
                let transform = Affine2::from_cols_array_2d(&command.transform).as_daffine2();
                Some(self.frame.bounds_of(&command.draw)?.transformed(&transform))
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

/// The fog colour for a blend mode. The scene behind a light or a shadow is fogged already, so lights and shadows fade
/// toward the colour that changes nothing.
fn fog_for(blend: Blend, fog: Color) -> Color {
    match blend {
        _ if fog.a == 0 => Color::TRANSPARENT,
        Blend::Normal => fog,
        Blend::Multiply => Color { a: fog.a, ..Color::WHITE },
        Blend::Add | Blend::Screen => Color { a: fog.a, ..Color::BLACK },
    }
}
