//! Draws screen transitions as solid rectangles, so that any renderer can show them.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{scratch::Scratch, solid};
use crate::{
    frame::{Color, Frame, Quad},
    math::{clamp, finite_or},
    scene::{Transition, TransitionShape},
    stage::Stage,
};

/// The hole of an iris transition is a polygon with this many sides, which is within a pixel of a circle on a 4K
/// screen.
const IRIS_SIDES: u32 = 128;

impl Frame {
    /// Adds the stage's screen transitions in front of everything that has been painted. `extract` calls this method
    /// for you.
    pub fn paint_transitions(&mut self, stage: &Stage) {
        if stage.transitions.iter().all(|transition| transition.closure_at(stage.time) == 0.0) {
            return;
        }
        let mut quads = stage.scratch.with(|scratch: &mut Scratch| scratch.spare.take_empty(IRIS_SIDES as usize));
        for transition in &stage.transitions {
            add_quads(transition, stage.time, stage.screen_size.map(f64::from).into(), &mut quads);
        }
        solid::add_overlay(self, quads);
    }
}

fn add_quads(transition: &Transition, time: f64, size: DVec2, quads: &mut Vec<Quad>) {
    let closure = transition.closure_at(time);
    let opaque = Color { a: u8::MAX, ..transition.color };
    let mut add =
        |center: DVec2, half: DVec2, radians: f64, color: Color| quads.push(solid::quad(center, half, radians, color));
    let middle = size * 0.5;
    let reach = size.length();

    match transition.shape {
        _ if closure == 0.0 => {}
        TransitionShape::Bars(height) => {
            let half = DVec2::new(size.x, size.y * clamp(height, 0.0, 0.5) * closure);
            [0.0, size.y].into_iter().for_each(|y| add(DVec2::new(middle.x, y), half, 0.0, opaque));
        }
        TransitionShape::Fade => {
            add(middle, middle, 0.0, Color { a: (f64::from(transition.color.a) * closure).round() as u8, ..opaque })
        }
        _ if closure == 1.0 => add(middle, middle, 0.0, opaque),
        TransitionShape::Iris(point) => {
            let center = DVec2::from(point.map(|side| clamp(side, 0.0, 1.0))) * size;
            let radius = center.max(size - center).length() * (1.0 - closure);
            for radians in (0..IRIS_SIDES).map(|side| f64::from(side) / f64::from(IRIS_SIDES) * TAU) {
                // Each rectangle around the hole is just wide enough to meet its neighbours at the screen's edge.
                let half = DVec2::new(reach * 0.5, (radius + reach) * TAU / f64::from(IRIS_SIDES) * 0.55);
                add(center + DVec2::from_angle(radians) * (radius + half.x), half, radians, opaque);
            }
        }
        TransitionShape::Wipe(radians) => {
            let is_opening = time > transition.moments()[1];
            let radians = finite_or(radians, 0.0) + if is_opening { 0.0 } else { TAU / 2.0 };
            let way = DVec2::from_angle(radians);
            let edge = middle + way * way.abs().dot(middle) * (1.0 - 2.0 * closure);
            // One large square covers all of the screen that lies beyond the wipe's edge.
            add(edge + way * reach, DVec2::splat(reach), radians, opaque);
        }
    }
}
