//! Turns a frame's views and passes into draw commands, and into the intermediate pictures that the effects need.
//!
//! The GPU and CPU renderers both follow a plan, so they agree on what is drawn where.

use std::ops::Range;

use super::occlusion::{Cutting, Occlusion};
use crate::frame::{Blend, Blur, Color, Draw, Effects, Filter, Frame, FrameView, Pass, Patch, Quad, Viewport};

/// A blurred pass gets one picture for each run of draws with the same blend mode. With more runs than this, the pass
/// gets one picture for each blend mode instead.
const MAX_RUNS: usize = 4;
/// The order of a blurred pass's pictures, when there is one for each blend mode: shadows go beneath sprites, and
/// lights over them.
const BLEND_ORDER: [Blend; 4] = [Blend::Multiply, Blend::Normal, Blend::Screen, Blend::Add];

/// The steps that draw a frame with all its effects. [`Frame::plan`] makes a plan.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The intermediate pictures, to be drawn first and in order. A picture's commands may show an earlier picture.
    pub pictures: Vec<Picture>,
    /// The commands that draw on the render target, after all the pictures are finished.
    pub commands: Vec<Command>,
    /// The patches of all commands. [`patches_of`](Self::patches_of) gives those of one command.
    patches: Vec<Patch>,
}

/// An intermediate (off-screen) picture, which a later [`Command`] uses as its texture.
///
/// To draw the picture, clear a texture of the frame's size to `background`, and run the commands on that texture. Then
/// cut out the viewport, and blur the cut-out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// The part of the target that the picture covers.
    pub viewport: Viewport,
    /// The premultiplied colour to clear the picture to.
    pub background: [u8; 4],
    /// The commands that draw on the picture.
    pub commands: Vec<Command>,
    /// The blur to apply to the picture. With a sigma of 0, the blur changes nothing.
    pub blur: Blur,
}

/// A draw, together with the transform, viewport, clip and fog that the draw takes from its pass and its view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// The quads, and how to sample and blend them.
    pub draw: Draw,
    /// The intermediate picture to show, as an index into [`Plan::pictures`]. If set, the picture and its
    /// [`quad`](Picture::quad) replace the draw's texture and quads.
    pub picture: Option<usize>,
    /// The draw's index in [`Frame::draws`]. A command that shows a picture has the index of the picture's first draw.
    pub draw_index: usize,
    /// The matrix from quad coordinates to pixels. The matrix includes the draw's `fine_offset`, but not the draw's
    /// `offset`.
    pub transform: [[f32; 2]; 3],
    /// The point of the layer that quad coordinates are measured from, for materials.
    pub origin: [f32; 2],
    /// The scissor rectangle of the command, which lies within the target and is never empty.
    pub viewport: Viewport,
    /// The half-plane that clips the command, taken from the view's [`clip`](FrameView::clip).
    pub clip: Option<[f32; 3]>,
    /// The fog's colour. Each pixel is mixed toward this colour by the fraction `fog.a / 255`, and keeps its own alpha.
    pub fog: Color,
    patches: Range<usize>,
}

impl Plan {
    /// The greatest number of pictures in a plan. A pass or a view that would need more pictures is drawn without blur.
    pub const PICTURE_LIMIT: usize = 64;

    /// The parts of a command that show in the finished picture, in drawing order. The rest of the command is clear, or
    /// is hidden by something nearer.
    ///
    /// Drawing only the patches of every command gives the same picture as drawing the commands whole, with fewer
    /// pixels. If you leave any command out, draw the others whole, because that command may hide parts of them.
    pub fn patches_of(&self, command: &Command) -> &[Patch] {
        self.patches.get(command.patches.clone()).unwrap_or_default()
    }

    fn add_view(&mut self, frame: &Frame, view: &FrameView) {
        let viewport = view.viewport.within(frame.size);
        if viewport.size.contains(&0) {
            return;
        }
        let first = self.commands.len();
        let passes = frame.passes_of(view);
        passes.iter().for_each(|pass| self.add_pass(frame, pass, viewport));
        if view.effects != Effects::NONE && first < self.commands.len() && self.pictures.len() < Self::PICTURE_LIMIT {
            let own = self.commands.split_off(first);
            let shown = self.add_picture(own, viewport, Blend::Normal, view.effects.blur);
            self.commands.push(Command { draw_index: passes[0].draws.start, fog: view.effects.fog, ..shown });
        }
        let mut occlusion = Occlusion::new(frame, viewport, Cutting::Scissor);
        find_patches(&mut self.commands[first..], &mut self.pictures, &mut occlusion, &mut self.patches);
        // The clip comes after any blur, so that the line between the halves of a split screen does not darken.
        for command in self.commands[first..].iter_mut().filter(|_| view.clip.is_some()) {
            command.clip = view.clip;
            self.patches[command.patches.clone()].iter_mut().for_each(|patch| patch.is_opaque = false);
        }
    }

    fn add_pass(&mut self, frame: &Frame, pass: &Pass, viewport: Viewport) {
        let draws = frame.draws_of(pass);
        let commands_for = |range: Range<usize>| {
            let with_quads = range.filter(|&index| !frame.quads_of(&draws[index]).is_empty());
            with_quads.map(|index| Command::of(&draws[index], pass.draws.start + index, pass, viewport))
        };
        let groups = if pass.effects.blur > 0.0 { blend_groups(draws) } else { Vec::new() };
        if groups.is_empty() || self.pictures.len() + groups.len() > Self::PICTURE_LIMIT {
            return self.commands.extend(commands_for(0..draws.len()));
        }
        for (range, blend) in groups {
            let draw_index = pass.draws.start + range.start;
            let own = commands_for(range).filter(|command| command.draw.blend == blend).collect();
            let shown = self.add_picture(own, viewport, blend, pass.effects.blur);
            self.commands.push(Command { draw_index, ..shown });
        }
    }

    /// Adds a picture of these commands, blurred by `sigma`. Returns the command that shows the picture with this blend
    /// mode.
    fn add_picture(&mut self, commands: Vec<Command>, viewport: Viewport, blend: Blend, sigma: f32) -> Command {
        // The picture is cleared to the colour that changes nothing in its blend mode.
        let background = if blend == Blend::Multiply { [255; 4] } else { [0; 4] };
        self.pictures.push(Picture { viewport, background, commands, blur: Blur::new(sigma) });
        Command {
            draw: Draw { filter: Filter::Linear, blend, ..Draw::solid(0, 0..0) },
            picture: Some(self.pictures.len() - 1),
            draw_index: 0,
            transform: [[1.0, 0.0], [0.0, 1.0], [0.0; 2]],
            origin: [0.0; 2],
            viewport,
            clip: None,
            fog: Color::TRANSPARENT,
            patches: 0..0,
        }
    }
}

impl Picture {
    /// The quad that stretches the blurred, downsampled picture back over its viewport. The quad's `rect` is in pixels.
    pub fn quad(&self) -> Quad {
        let [x, y] = self.viewport.origin;
        let shrink = self.blur.shrink();
        let [width, height] = self.viewport.size.map(|side| side.div_ceil(shrink));
        let rect = [x, y, x + width * shrink, y + height * shrink].map(|edge| edge as f32);
        Quad { rect, source: [0, 0, width as u16, height as u16], color: [255; 4], ..Quad::default() }
    }
}

impl Command {
    fn of(draw: &Draw, draw_index: usize, pass: &Pass, viewport: Viewport) -> Self {
        Self {
            draw: draw.clone(),
            picture: None,
            draw_index,
            transform: pass.transform_of(draw),
            origin: [0, 1].map(|axis| pass.origin[axis] + draw.fine_offset[axis]),
            viewport,
            clip: None,
            fog: fog_for(draw.blend, pass.effects.fog),
            patches: 0..0,
        }
    }
}

impl Frame {
    /// Works out the commands and intermediate pictures that draw the frame, and which parts of them show. The cost
    /// grows with the number of draws and of large quads.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan { commands: Vec::with_capacity(self.draws.len()), ..Plan::default() };
        self.views.iter().for_each(|view| plan.add_view(self, view));
        plan
    }
}

/// Finds the patches of some commands, and of the pictures that those commands show.
fn find_patches(
    commands: &mut [Command],
    pictures: &mut [Picture],
    occlusion: &mut Occlusion<'_>,
    patches: &mut Vec<Patch>,
) {
    for command in commands.iter_mut().rev() {
        command.patches = match command.picture.and_then(|index| pictures[..=index].split_last_mut()) {
            Some((picture, earlier)) => {
                occlusion.add_picture(command.draw.blend, picture.blur.reach(), patches, |inside, patches| {
                    find_patches(&mut picture.commands, earlier, inside, patches);
                })
            }
            None => occlusion.add_draw(command.draw_index, command.transform, patches),
        };
    }
}

/// Splits a blurred pass into groups, because a picture can have only one blend mode. A group consists of the draws
/// within its range that have its blend mode.
fn blend_groups(draws: &[Draw]) -> Vec<(Range<usize>, Blend)> {
    let runs = draws.chunk_by(|a, b| a.blend == b.blend);
    if runs.clone().count() > MAX_RUNS {
        let used = BLEND_ORDER.into_iter().filter(|&blend| draws.iter().any(|draw| draw.blend == blend));
        return used.map(|blend| (0..draws.len(), blend)).collect();
    }
    let place = |end: &mut usize, run: &[Draw]| {
        *end += run.len();
        Some((*end - run.len()..*end, run[0].blend))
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
