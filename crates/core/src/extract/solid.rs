//! Passes of plain rectangles that are fixed to the screen: backgrounds, the line of a split screen and transitions.

use glam::DVec2;

use crate::{
    camera::Half,
    frame::{Batch, Color, Draw, Frame, FrameView, LayerId, Pass, Quad, Viewport},
    math::angle_steps,
};

/// Makes a quad of one colour, rotated about its centre.
pub(super) fn quad(center: DVec2, half_size: DVec2, radians: f64, color: Color) -> Quad {
    let [[left, top], [right, bottom]] =
        [center - half_size, center + half_size].map(|corner| corner.as_vec2().to_array());
    let rect = [left, top, right, bottom];
    Quad { rect, angle: angle_steps(radians), color: color.premultiplied(), flags: Quad::SOLID, ..Quad::default() }
}

pub(super) fn background(viewport: Viewport, color: Color) -> Quad {
    let middle = DVec2::from(viewport.size.map(f64::from)) * 0.5;
    quad(middle, middle, 0.0, color)
}

/// The quad for the line between the halves of a split screen. Each half draws its own side of the line.
pub(super) fn divider(viewport: Viewport, half: &Half) -> Quad {
    let size = DVec2::from(viewport.size.map(f64::from));
    let reach = DVec2::new(half.line_width * 0.5, size.length() + half.through.length());
    quad(size * 0.5 + half.through, reach, half.inward.to_angle(), half.line_color)
}

/// Adds a pass of solid quads, whose coordinates are pixels from the viewport's top left corner.
pub(super) fn add_pass(frame: &mut Frame, viewport: Viewport, layer: LayerId, quads: Vec<Quad>) {
    let transform = [[1.0, 0.0], [0.0, 1.0], viewport.origin.map(|edge| edge as f32)];
    let draws = frame.draws.len()..frame.draws.len() + 1;
    frame.passes.push(Pass::new(layer, transform, draws));
    frame.draws.push(Draw::solid(frame.batches.len(), 0..quads.len() as u32));
    frame.batches.push(Batch::Transient(quads));
}

/// Adds a view of the whole target that shows solid quads in front of every layer.
pub(super) fn add_overlay(frame: &mut Frame, quads: Vec<Quad>) {
    let viewport = Viewport { origin: [0; 2], size: frame.size };
    let passes = frame.passes.len()..frame.passes.len() + 1;
    add_pass(frame, viewport, frame.layers.last().copied().unwrap_or(LayerId::DEBUG), quads);
    frame.views.push(FrameView::new(viewport, passes));
}
