//! Paints an emitter as sprays: one for its burst, and one for each straight piece of its trail.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2};

use super::formula::{Setting, fraction, largest_quad, length, reach_of, tints};
use crate::{
    extract::{Painter, canvas::Canvas, contents::ParticleLook},
    frame::{ParticleFormula, Spray, hash},
    math::{Rect, clamp, finite_or, positive_or},
    parallax::LayerCopy,
    scene::{Births, Emitter},
};

impl Painter<'_> {
    /// Adds an emitter's particles, unless none of them can be in view.
    pub fn emitter(&mut self, emitter: &Emitter) {
        let Some(layer) = self.shown_layer(emitter.layer).filter(|_| !self.is_picking()) else { return };
        let depth = emitter.depth.map(|depth| positive_or(depth, 1.0));
        let canvas = self.canvas_for(emitter.layer, layer, depth);
        let scale = depth.map_or(1.0, f64::recip);
        let births = emitter.births(self.view.time);
        let ends = births
            .clone()
            .map(|run| Rect::between(run.from * scale, (run.from + run.step * f64::from(run.count)) * scale));
        let Some(birthplaces) = ends.reduce(|all, next| all.union(&next)) else { return };

        let speed = DVec2::from(emitter.velocity.map(|speed| finite_or(speed, 0.0))).length() * scale;
        let Some(look) = self.look_of(&emitter.style, &Setting { canvas: &canvas, scale, speed, blur: 0.0 }) else {
            return;
        };
        let mut look = ParticleLook { depth, formula: emitter_formula(emitter, scale, look.formula), ..look };
        let (range, top_speed) = range_of(&look.formula);
        let copies = canvas.view.tiling.copies(&birthplaces.grown(range), &canvas.window, &canvas.view.visible);

        let view_area = canvas.view.projection.size().element_product();
        let quad_area = largest_quad(&look.formula, top_speed).element_product().min(view_area);
        let overdraw = births.clone().map(|run| f64::from(run.count)).sum::<f64>() * quad_area / view_area;
        look.formula.share = (f64::from(LayerCopy::OVERDRAW_LIMIT) / overdraw).min(1.0) as f32;

        for copy in copies.iter() {
            self.truncated |= copies.truncated || look.formula.share < 1.0;
            for run in births.clone() {
                let Some(left) = self.copy_budget.checked_sub(1) else {
                    self.truncated = true;
                    return;
                };
                self.copy_budget = left;
                self.add_spray(&look, spray_of(&run, emitter, &canvas, scale, &copy));
            }
        }
    }
}

fn emitter_formula(emitter: &Emitter, scale: f64, styled: ParticleFormula) -> ParticleFormula {
    let scaled = |vector: [f64; 2]| vector.map(|side| length(side * scale));
    ParticleFormula {
        tints_over_life: tints(&emitter.color_over_life),
        sizes_over_life: emitter.size_over_life.values.map(|factor| length(factor).max(0.0)),
        last_stops: [styled.last_stops[0], emitter.color_over_life.last.into(), emitter.size_over_life.last.into()],
        area: scaled(emitter.area),
        velocity: scaled(emitter.velocity),
        gravity: scaled(emitter.gravity),
        period: [emitter.period, 0],
        life: length(emitter.schedule().life),
        spread: clamp(finite_or(emitter.spread, 0.0), 0.0, TAU) as f32,
        drag: length(emitter.drag).max(0.0),
        speed_variation: fraction(emitter.speed_variation),
        life_variation: fraction(emitter.life_variation),
        // An animation plays from its first frame, since a particle's birth can be seen.
        frame_scatter: if styled.frame_rate > 0.0 { 0.0 } else { 1.0 },
        ..styled
    }
}

/// How far a particle's quad can get from its birthplace on each axis, and the particle's greatest speed.
fn range_of(formula: &ParticleFormula) -> (DVec2, f64) {
    let launch = Vec2::from(formula.velocity).length() * (1.0 + formula.speed_variation);
    let (fallen, gained) = formula.flight(Vec2::ZERO, formula.life);
    let coasted = launch * formula.life.min(1.0 / formula.drag);
    let top_speed = f64::from(launch + gained.length());
    let travel = fallen.abs() + coasted + Vec2::from(formula.area).abs() * 0.5;
    (travel.as_dvec2() + reach_of(formula, top_speed), top_speed)
}

fn spray_of(run: &Births, emitter: &Emitter, canvas: &Canvas, scale: f64, copy: &LayerCopy) -> Spray {
    let projection = &canvas.view.projection;
    let placed = |point: DVec2| projection.relative(copy.apply((point * scale).into()).into());
    let number = run.number.map_or(0, |number| number.checked_rem(emitter.period.into()).unwrap_or(number));
    Spray {
        from: placed(run.from).as_vec2().into(),
        step: (placed(run.from + run.step) - placed(run.from)).as_vec2().into(),
        age: run.age as f32,
        interval: run.interval as f32,
        turn: ((run.turn * projection.y_sign) % TAU) as f32,
        first: [number as u32, hash(emitter.seed) ^ u32::from(run.number.is_none())],
        count: run.count,
    }
}
