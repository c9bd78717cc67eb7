//! Turns a frame's structure into commands, and into the intermediate pictures that its effects need.
//!
//! Both of our renderers follow a plan, so they agree on what is drawn where, and neither knows about views or passes.

use std::ops::Range;

use crate::frame::{Blend, Blur, Color, Draw, Effects, Filter, Frame, FrameView, Pass, Quad, Viewport};

/// A blurred pass that changes its blend mode more often than this gets one picture for each mode.
const MOST_RUNS: usize = 4;
/// The order of those pictures: shadows go beneath things, and lights over them.
const BLEND_ORDER: [Blend; 4] = [Blend::Multiply, Blend::Normal, Blend::Screen, Blend::Add];

/// The steps that draw a frame with all its effects. Get one from [`Frame::plan`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The intermediate pictures, to be drawn first and in order. The commands of a picture may show an earlier picture.
    pub pictures: Vec<Picture>,
    /// The commands that draw on the target.
    pub commands: Vec<Command>,
}

/// An intermediate picture, which a later [`Command`] uses as its texture.
///
/// Clear a picture of the frame's size to `background`, and run the commands on it. Then cut out the viewport, and blur that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// The part of the target that the picture covers.
    pub viewport: Viewport,
    /// The premultiplied colour to clear the picture to.
    pub background: [u8; 4],
    /// The commands that draw on the picture.
    pub commands: Vec<Command>,
    /// The blur to apply, which may have a sigma of 0.
    pub blur: Blur,
}

/// A draw, together with all that it takes from its pass and its view.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// The quads, and how to sample and blend them.
    pub draw: Draw,
    /// An index into [`Plan::pictures`]. That picture and its [`quad`](Picture::quad) then replace the draw's texture and quads.
    pub picture: Option<usize>,
    /// The index in [`Frame::draws`] of the draw, or of the first draw in the picture.
    pub draw_index: usize,
    /// The matrix from quad coordinates to pixels. It includes the draw's `fine_offset`, but not its `offset`.
    pub transform: [[f32; 2]; 3],
    /// The point of the layer that quad coordinates are measured from, for materials.
    pub origin: [f32; 2],
    /// The pixels that the command may touch. The viewport lies within the target, and is not empty.
    pub viewport: Viewport,
    /// The view's [clip](FrameView::clip).
    pub clip: Option<[f32; 3]>,
    /// Each pixel takes this colour by the share that `fog.a` gives, and keeps its own alpha.
    pub fog: Color,
}

impl Plan {
    /// The most pictures in a plan. A pass or a view that would need more is drawn sharp.
    pub const PICTURE_LIMIT: usize = 64;

    fn add_view(&mut self, frame: &Frame, view: &FrameView) {
        let viewport = view.viewport.within(frame.size);
        if viewport.size.contains(&0) {
            return;
        }
        let mut commands = std::mem::take(&mut self.commands);
        let first = commands.len();
        for pass in frame.passes_of(view) {
            self.add_pass(frame, pass, viewport, &mut commands);
        }
        if view.effects != Effects::NONE && first < commands.len() && self.pictures.len() < Self::PICTURE_LIMIT {
            let own = commands.split_off(first);
            let shown = self.add_picture(own, viewport, Blend::Normal, view.effects.blur);
            commands.push(Command { draw_index: frame.passes_of(view)[0].draws.start, fog: view.effects.fog, ..shown });
        }
        // The clip comes after any blur, so that the line between the halves of a split screen does not darken.
        commands[first..].iter_mut().for_each(|command| command.clip = view.clip);
        self.commands = commands;
    }

    fn add_pass(&mut self, frame: &Frame, pass: &Pass, viewport: Viewport, commands: &mut Vec<Command>) {
        let draws = frame.draws_of(pass);
        let commands_for = |range: Range<usize>| {
            let with_quads = range.filter(|&index| !frame.quads_of(&draws[index]).is_empty());
            with_quads.map(|index| Command::of(&draws[index], pass.draws.start + index, pass, viewport))
        };
        let groups = if pass.effects.blur > 0.0 { blend_groups(draws) } else { Vec::new() };
        if groups.is_empty() || self.pictures.len() + groups.len() > Self::PICTURE_LIMIT {
            return commands.extend(commands_for(0..draws.len()));
        }
        for (range, blend) in groups {
            let draw_index = pass.draws.start + range.start;
            let own = commands_for(range).filter(|command| command.draw.blend == blend).collect();
            commands.push(Command { draw_index, ..self.add_picture(own, viewport, blend, pass.effects.blur) });
        }
    }

    /// Returns the command that shows the picture with this blend mode.
    fn add_picture(&mut self, commands: Vec<Command>, viewport: Viewport, blend: Blend, sigma: f32) -> Command {
        // The background is the colour that changes nothing in that blend mode.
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
        }
    }
}

impl Picture {
    /// The quad that shows the finished picture, which its blur has shrunk, at full size. The `rect` is in pixels.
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
        }
    }
}

impl Frame {
    /// Works out the commands and the intermediate pictures that draw the frame. The cost grows with the number of draws.
    pub fn plan(&self) -> Plan {
        let mut plan = Plan { pictures: Vec::new(), commands: Vec::with_capacity(self.draws.len()) };
        self.views.iter().for_each(|view| plan.add_view(self, view));
        plan
    }
}

/// One picture can be blended in only one way. Each group is a range of the draws, and takes those with its blend mode.
fn blend_groups(draws: &[Draw]) -> Vec<(Range<usize>, Blend)> {
    let runs = draws.chunk_by(|a, b| a.blend == b.blend);
    if runs.clone().count() > MOST_RUNS {
        let used = BLEND_ORDER.into_iter().filter(|&blend| draws.iter().any(|draw| draw.blend == blend));
        return used.map(|blend| (0..draws.len(), blend)).collect();
    }
    let place = |end: &mut usize, run: &[Draw]| {
        *end += run.len();
        Some((*end - run.len()..*end, run[0].blend))
    };
    runs.scan(0, place).collect()
}

/// The scene behind a light or a shadow has its fog already. So those fade toward the colour that changes nothing.
fn fog_for(blend: Blend, fog: Color) -> Color {
    match blend {
        _ if fog.a == 0 => Color::TRANSPARENT,
        Blend::Normal => fog,
        Blend::Multiply => Color { a: fog.a, ..Color::WHITE },
        Blend::Add | Blend::Screen => Color { a: fog.a, ..Color::BLACK },
    }
}
