//! Groups a layer's quads into draws, with its retained spans in their places among them.

use std::{
    iter::{Peekable, Zip},
    ops::Range,
    slice::Iter,
};

use glam::{DAffine2, DVec2};

use super::{
    canvas::Canvas,
    quad_list::{QuadList, Style},
    retained::Span,
};
use crate::{
    camera::Half,
    frame::{Blend, Blur, Color, Draw, Filter, Frame, LayerId, Quad, QuadBatch, Viewport},
    math::angle_steps,
};

/// A blur with a smaller sigma than this changes no pixel by a whole level.
const LEAST_BLUR: f32 = 0.05;

/// Appends the draws of one layer, joining those that can be one.
pub(super) struct DrawWriter<'a> {
    frame: &'a mut Frame,
    first_draw: usize,
    /// Has all but the quads and the style. Its material is the layer's.
    blank: Draw,
    to_screen: DAffine2,
    /// The number of quads that have a draw so far, in the frame's own list or in the batch that `blank` names.
    end: u32,
    /// How many of the layer's quads have been appended.
    appended: usize,
    /// Each with the number of those that come before it.
    spans: Peekable<Zip<Iter<'a, Span>, Iter<'a, usize>>>,
}

impl<'a> DrawWriter<'a> {
    pub fn new(frame: &'a mut Frame, end: u32, canvas: &Canvas, spans: &'a [Span], places: &'a [usize]) -> Self {
        let (projection, spans) = (&canvas.view.projection, spans.iter().zip(places).peekable());
        let to_screen = projection.relative_to_screen();
        let blur = (canvas.view.blur() as f32).min(Blur::SIGMA_LIMIT);
        let blank = Draw {
            material: canvas.material,
            origin: (projection.center * DVec2::new(1.0, projection.y_sign)).as_vec2().into(),
            fog: canvas.view.fog(),
            blur: if blur < LEAST_BLUR { 0.0 } else { blur },
            ..blank_draw(canvas.layer, projection.viewport, to_screen.as_affine2().to_cols_array_2d())
        };
        Self { first_draw: frame.draws.len(), frame, blank, to_screen, end, appended: 0, spans }
    }

    /// The layer's next quads, which have this style.
    pub fn append(&mut self, style: &Style, mut count: usize) {
        while count > 0 {
            self.append_spans(self.appended);
            let length = self.spans.peek().map_or(count, |&(_, place)| count.min(place - self.appended));
            let start = self.end;
            self.end += if style.is_placeholder { 0 } else { length as u32 };
            self.push(self.blank.clone(), style, start..self.end);
            (self.appended, count) = (self.appended + length, count - length);
        }
    }

    pub fn append_list(&mut self, list: &QuadList) {
        list.runs().for_each(|(style, range)| self.append(style, range.len()));
    }

    /// Gives the frame the list's quads as they are.
    pub fn append_as_batch(&mut self, list: &mut QuadList) {
        let index = self.frame.batches.len();
        self.frame.batches.push(QuadBatch::moving(Vec::new()));
        let end = std::mem::take(&mut self.end);
        self.blank.batch = Some(index as u32);
        self.append_list(list);
        (self.blank.batch, self.end) = (None, end);
        self.frame.batches[index] = QuadBatch::moving(list.lend());
    }

    /// Returns the number of the frame's own quads that have a draw.
    pub fn finish(mut self) -> u32 {
        self.append_spans(usize::MAX);
        self.end
    }

    fn append_spans(&mut self, up_to: usize) {
        while let Some((Span { block, quads, place, .. }, _)) = self.spans.next_if(|&(_, &place)| place <= up_to) {
            let batches = &mut self.frame.batches;
            if batches.last().and_then(QuadBatch::revision) != block.batch.revision() {
                batches.push(block.batch.clone());
            }
            let blank = Draw {
                batch: Some(batches.len() as u32 - 1),
                offset: place.offset_of(block),
                origin: [0, 1].map(|axis| self.blank.origin[axis] + place.fine[axis] as f32),
                transform: (self.to_screen * DAffine2::from_translation(place.fine)).as_affine2().to_cols_array_2d(),
                ..self.blank.clone()
            };
            block.runs_in(quads.clone()).for_each(|(style, quads)| self.push(blank.clone(), style, quads));
        }
    }

    fn push(&mut self, blank: Draw, style: &Style, quads: Range<u32>) {
        let Style { texture, filter, blend, material, slot, .. } = *style;
        let material = if material == 0 { blank.material } else { material };
        // A solid quad ignores the texture, so it can join any draw.
        let joins = |last: &&mut Draw| {
            (last.blend, last.material, last.slot, slot) == (blend, material, None, None)
                && (texture.is_none() || last.texture.is_none() || (last.texture, last.filter) == (texture, filter))
                && (last.batch, last.quads.end, last.offset, last.transform)
                    == (blank.batch, quads.start, blank.offset, blank.transform)
        };
        if let Some(last) = self.frame.draws[self.first_draw..].last_mut().filter(joins) {
            last.quads.end = quads.end;
            if texture.is_some() {
                (last.texture, last.filter) = (texture, filter);
            }
        } else {
            let fog = fog_for(blend, blank.fog);
            self.frame.draws.push(Draw { quads, texture, filter, blend, material, slot, fog, ..blank });
        }
    }
}

/// What is behind a light or a shadow has its fog already. So they fade, toward the colour that changes nothing.
fn fog_for(blend: Blend, fog: Color) -> Color {
    match blend {
        _ if fog.a == 0 => Color::TRANSPARENT,
        Blend::Normal => fog,
        Blend::Multiply => Color { a: fog.a, ..Color::WHITE },
        Blend::Add | Blend::Screen => Color { a: fog.a, ..Color::BLACK },
    }
}

fn blank_draw(layer: LayerId, viewport: Viewport, transform: [[f32; 2]; 3]) -> Draw {
    let (quads, texture, material, slot, batch, offset, origin, blur) = Default::default();
    Draw {
        quads,
        layer,
        texture,
        filter: Filter::Nearest,
        blend: Blend::Normal,
        viewport,
        transform,
        material,
        slot,
        batch,
        offset,
        origin,
        fog: Color::TRANSPARENT,
        blur,
        clip: None,
    }
}

pub(super) fn fill_viewport(frame: &mut Frame, viewport: Viewport, color: Color, layer: LayerId) {
    let ([width, height], first) = (viewport.size.map(|side| side as f32), frame.quads.len());
    let rect = [0.0, 0.0, width, height];
    frame.quads.push(Quad { rect, color: color.premultiplied(), flags: Quad::SOLID, ..Quad::default() });
    fill_with(frame, first, viewport, layer);
}

/// Gives the frame's quads from `first` on a draw. They are solid, and in pixels from the viewport's top left.
pub(super) fn fill_with(frame: &mut Frame, first: usize, viewport: Viewport, layer: LayerId) {
    let transform = [[1.0, 0.0], [0.0, 1.0], viewport.origin.map(|edge| edge as f32)];
    let quads = first as u32..frame.quads.len() as u32;
    frame.draws.extend((!quads.is_empty()).then(|| Draw { quads, ..blank_draw(layer, viewport, transform) }));
}

/// The line between the halves of a split screen. Each half draws its own side of it.
pub(super) fn draw_divider(frame: &mut Frame, viewport: Viewport, half: &Half, layer: LayerId) {
    let size = DVec2::from(viewport.size.map(f64::from));
    let (center, reach) =
        (size * 0.5 + half.through, DVec2::new(half.line_width * 0.5, size.length() + half.through.length()));
    let [[left, top], [right, bottom]] = [center - reach, center + reach].map(|corner| corner.as_vec2().to_array());
    let (rect, angle, first) = ([left, top, right, bottom], angle_steps(half.inward.to_angle()), frame.quads.len());
    frame.quads.push(Quad {
        rect,
        angle,
        color: half.line_color.premultiplied(),
        flags: Quad::SOLID,
        ..Quad::default()
    });
    fill_with(frame, first, viewport, layer);
}
