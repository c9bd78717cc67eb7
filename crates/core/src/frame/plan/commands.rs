//! Lists the commands of one view from back to front.

use super::{pictures::Pictures, steps::Command};
use crate::frame::{Blend, Color, Draw, Effects, Frame, FrameView, Mask, Pass, TextureId};

/// The most pictures that one grading needs.
const GRADING_PICTURES: usize = 4;

pub(super) struct Planner<'a> {
    frame: &'a Frame,
    pictures: Pictures<'a>,
    /// The textures that cameras have drawn into, each with the index of its picture.
    images: &'a [(TextureId, usize)],
    /// Each subview that has been met, with the index of its picture once that picture is listed.
    subviews: Vec<(usize, Option<usize>)>,
}

/// The commands of one picture or view so far, and the premultiplied colour that is behind them.
struct List {
    commands: Vec<Command>,
    background: [u8; 4],
}

impl<'a> Planner<'a> {
    pub fn new(frame: &'a Frame, pictures: Pictures<'a>, images: &'a [(TextureId, usize)]) -> Self {
        Self { frame, pictures, images, subviews: Vec::new() }
    }

    pub fn into_shared_pictures(self) -> Vec<usize> {
        self.pictures.shared
    }

    pub fn commands_of(&mut self, view: &FrameView, background: [u8; 4]) -> Vec<Command> {
        let passes = self.frame.passes_of(view);
        let draws = passes.iter().map(|pass| pass.draws.len()).sum();
        let mut list = List { commands: Vec::with_capacity(draws), background };
        for run in passes.chunk_by(|a, b| a.effects.grading == b.effects.grading) {
            let grading = run[0].effects.grading.and_then(|index| self.frame.gradings.get(index));
            let Some(grading) = grading.filter(|_| self.pictures.has_room(GRADING_PICTURES)) else {
                self.add_passes(run, &mut list);
                continue;
            };
            let mut own =
                List { commands: Vec::new(), background: if list.commands.is_empty() { background } else { [0; 4] } };
            self.add_passes(run, &mut own);
            let shown = self.pictures.graded(self.frame, own.commands, own.background, grading);
            list.commands.push(Command { draw_index: run[0].draws.start, ..shown });
        }
        let mut commands = list.commands;
        if view.effects != Effects::NONE && !commands.is_empty() && self.pictures.has_room(1) {
            let shown = self.pictures.blurred(self.frame, commands, Blend::Normal, view.effects.blur);
            commands = vec![Command { draw_index: passes[0].draws.start, fog: view.effects.fog, ..shown }];
            self.finish(&mut commands, 0, &view.effects, None);
        }
        commands
    }

    fn add_passes(&mut self, passes: &[Pass], list: &mut List) {
        let shared =
            |Pass { layer, effects, clip, .. }: &Pass| (*layer, effects.blur, effects.material, effects.mask, *clip);
        for alike in passes.chunk_by(|a, b| shared(a) == shared(b)) {
            let Pass { effects, clip, .. } = alike[0];
            let is_plain = shared(&alike[0]) == shared(&Pass::new(alike[0].layer, alike[0].transform, 0..0));
            let reads_behind =
                |draw: &Draw| self.frame.materials.get(&draw.material).is_some_and(|own| own.reads_behind());
            let mut draws =
                alike.iter().flat_map(|pass| self.frame.draws_of(pass).iter().map(move |draw| (pass, draw)));
            let first_reader = draws.clone().position(|(_, draw)| reads_behind(draw));
            let effect_reads = self.frame.materials.get(&effects.material).is_some_and(|own| own.reads_behind());

            // The draws of a pass with effects have to stay together, so a material there sees only the earlier passes.
            let mut indices = alike.iter().flat_map(|pass| pass.draws.clone());
            for (pass, draw) in draws.by_ref().take(first_reader.filter(|_| is_plain).unwrap_or(0)) {
                list.commands.extend(self.command_of(pass, draw, indices.next().unwrap_or(0)));
            }
            let behind = (first_reader.is_some() || effect_reads).then(|| self.snapshot(list)).flatten();
            let first = list.commands.len();
            for ((pass, draw), index) in draws.zip(indices) {
                list.commands.extend(self.command_of(pass, draw, index).map(|command| Command { behind, ..command }));
            }
            if !is_plain {
                if effects.blur > 0.0 {
                    self.pictures.blur(self.frame, &mut list.commands, first, effects.blur);
                }
                self.finish(&mut list.commands, first, &effects, behind);
                list.commands[first..].iter_mut().for_each(|command| command.clip = clip);
            }
        }
    }

    /// Applies a material and a mask to the commands from `first` on.
    fn finish(&mut self, commands: &mut Vec<Command>, first: usize, effects: &Effects, behind: Option<usize>) {
        if self.frame.materials.contains_key(&effects.material) && first < commands.len() && self.pictures.has_room(1) {
            let shown = self.pictures.through(commands.split_off(first), [0; 4], effects.material);
            commands.push(Command { behind, ..shown });
        }
        let mask = effects.mask.and_then(|mask| Some(Mask { picture: self.picture_of(mask.picture)?, ..mask }));
        commands[first..].iter_mut().for_each(|command| command.mask = mask);
    }

    /// Moves a list's commands into a picture, which the list then shows. Returns the picture's index.
    fn snapshot(&mut self, list: &mut List) -> Option<usize> {
        let shown = self
            .pictures
            .has_room(1)
            .then(|| self.pictures.gather(std::mem::take(&mut list.commands), list.background))?;
        let picture = shown.picture;
        list.commands.push(shown);
        picture
    }

    /// Returns `None` for a draw that shows nothing.
    fn command_of(&mut self, pass: &Pass, draw: &Draw, draw_index: usize) -> Option<Command> {
        let frame = self.frame;
        if frame.quads_of(draw).is_empty() && frame.particles_of(draw).is_none() {
            return None;
        }
        let source = match frame.floor_of(draw).and_then(|band| band.reflects) {
            Some(subview) => Some(self.picture_of(subview)?),
            // A camera cannot show its own image, nor one that a later camera draws.
            None if draw.texture.is_some() && frame.views.iter().any(|view| view.target == draw.texture) => {
                Some(self.images.iter().rfind(|(id, _)| Some(*id) == draw.texture)?.1)
            }
            None => None,
        };
        let light_map = pass.effects.light_map.and_then(|index| frame.light_maps.get(index)).filter(|_| draw.is_lit);
        Some(Command {
            source,
            ambient: if draw.is_lit && light_map.is_none() { pass.effects.ambient } else { Color::WHITE },
            light_map: light_map.copied(),
            transform: pass.transform_of(draw),
            origin: [0, 1].map(|axis| pass.origin[axis] + draw.fine_offset[axis]),
            fog: fog_for(draw.blend, pass.effects.fog),
            ..Command::new(draw.clone(), draw_index, self.pictures.viewport)
        })
    }

    /// The index of a subview's picture, which is listed on first use. Returns `None` for a subview that reads itself,
    /// or if the plan has too many pictures.
    fn picture_of(&mut self, subview: usize) -> Option<usize> {
        if let Some(&(_, picture)) = self.subviews.iter().find(|&&(other, _)| other == subview) {
            return picture;
        }
        let frame = self.frame;
        let own = frame.subviews.get(subview).filter(|_| self.pictures.has_room(1))?;
        let entry = self.subviews.len();
        self.subviews.push((subview, None));
        let mut list = List { commands: Vec::new(), background: own.background.premultiplied() };
        self.add_passes(frame.subview_passes.get(own.passes.clone())?, &mut list);
        self.subviews[entry].1 = Some(self.pictures.share(list.commands, list.background));
        self.subviews[entry].1
    }
}

/// The fog colour for a blend mode. The scene behind a light or a shadow is fogged already, so lights and shadows fade
/// toward the colour that changes nothing.
fn fog_for(blend: Blend, fog: Color) -> Color {
    match blend {
        _ if fog.a == 0 => Color::TRANSPARENT,
        Blend::Normal | Blend::Unlit => fog,
        Blend::Multiply => Color { a: fog.a, ..Color::WHITE },
        Blend::Add | Blend::Screen => Color { a: fog.a, ..Color::BLACK },
    }
}
