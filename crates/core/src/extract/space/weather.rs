//! Paints weather as *sheets*: planes at evenly spread depths, each an endless grid with one particle in each cell.
//!
//! A cell's column and row decide where in the cell its particle is. So only the grid's position has to be computed for
//! a frame, in f64, and a sheet costs the same however many particles it has.

use glam::DVec2;

use super::formula::{Setting, fraction, largest_quad, length, phase, reach_of};
use crate::{
    extract::{Painter, canvas::Canvas, contents::ParticleLook},
    frame::{Spray, hash},
    math::{clamp, finite_or, per_axis, positive_or, smooth},
    parallax::LayerCopy,
    scene::Weather,
};

const SHEETS: u32 = 16;
/// The side of the square of the view to which [`Weather::count`] refers.
const COUNTED_SIDE: f64 = 1000.0;
/// Zooming out shows more particles. Weather fades away as it nears this many, or four times its number at zoom 1 if
/// that is more.
const ZOOMED_OUT_LIMIT: f64 = 400_000.0;
/// The seconds in which a particle of a looping clip fades in or out.
const LOOP_FADE: f64 = 0.5;

/// The part of a weather that lies at one depth.
struct Sheet {
    depth: f64,
    seed: u32,
    /// The factor on the weather's velocity.
    pace: f64,
    /// The sheet's share of the weather's particles.
    share: f64,
}

/// One round of a looping clip, or all time if there is no loop.
#[derive(Clone, Copy)]
struct Round {
    /// The seconds since the round began.
    time: f64,
    /// How far the camera had travelled when the round began.
    camera_travel: DVec2,
}

impl Painter<'_> {
    /// Adds the part of a weather that is in view.
    pub fn weather(&mut self, weather: &Weather) {
        let Some(layer) = self.shown_layer(weather.layer).filter(|_| !self.is_picking()) else { return };
        let [near, far] = weather.depth.map(|depth| clamp(positive_or(depth, 1.0), 1e-3, 1e6));
        let count = if near == far && weather.speed_variation == 0.0 { 1 } else { SHEETS };
        for index in 0..count {
            let seed = hash(hash(weather.seed).wrapping_add(index));
            let sheet = Sheet {
                depth: near * (far / near).powf((f64::from(index) + 0.5) / f64::from(count)),
                seed,
                pace: 1.0 + f64::from(fraction(weather.speed_variation)) * (f64::from(seed >> 16) / 32768.0 - 1.0),
                share: 1.0 / f64::from(count),
            };
            let canvas = Canvas::at_depth(&self.view, weather.layer, layer, sheet.depth);
            for round in rounds(weather, self.view.time).into_iter().flatten() {
                self.add_sheet(weather, &sheet, &canvas, round);
            }
        }
    }

    fn add_sheet(&mut self, weather: &Weather, sheet: &Sheet, canvas: &Canvas, round: Round) -> Option<()> {
        let view = self.view;
        let air = if weather.obeys_zones { view.air } else { Default::default() };
        let scale = 1.0 / sheet.depth;
        let velocity = (DVec2::from(weather.velocity_at(view.time)) + air.wind) * sheet.pace * scale;
        let setting = Setting { canvas, scale, speed: velocity.length(), blur: canvas.view.blur() };
        let look = self.look_of(&weather.style, &setting)?;
        let mut formula = look.formula;

        // In a world that wraps, the cells are narrowed to fit a whole number of them into a lap.
        let count = Some(weather.count.min(Weather::COUNT_LIMIT) * sheet.share).filter(|&count| count > 0.0)?;
        let side = (COUNTED_SIDE / count.sqrt()).min(1e9);
        let laps = per_axis(|axis| view.wrap.period(axis).map(|lap| lap * scale).filter(|lap| lap / side < 1e9));
        let period = laps.map(|lap| lap.map_or(0.0, |lap| (lap / side).ceil()));
        let cell = DVec2::from(per_axis(|axis| laps[axis].map_or(side, |lap| lap / period[axis])));

        let camera = (view.unwrapped - round.camera_travel) * DVec2::new(1.0, view.projection.y_sign);
        let center = (camera - (DVec2::from(weather.travel_at(round.time)) + air.blown) * sheet.pace) * scale;
        let half = canvas.view.projection.half_extent() + reach_of(&formula, setting.speed);
        let first = ((center - half) / cell).floor();
        let cells = ((center + half) / cell).floor() - first + 1.0;

        let seen = (2.0 * half / cell).element_product();
        let at_zoom_1 = seen * (canvas.view.pixels_per_unit() / view.unzoomed).powi(2);
        let opacity = smooth(2.0 - 2.0 * seen / (4.0 * at_zoom_1).max(ZOOMED_OUT_LIMIT * sheet.share));
        let thickness = weather.thickness_at(view.time) * air.thickness;
        if !(opacity > 0.0 && thickness > 0.0 && first.is_finite()) {
            return None;
        }
        let overdraw = largest_quad(&formula, setting.speed).element_product() / (side * side * sheet.share);
        let affordable = (f64::from(LayerCopy::OVERDRAW_LIMIT) / overdraw).min(1.0);
        self.truncated |= affordable < 1.0;

        formula.colors = formula.colors.map(|color| color.map(|channel| channel * opacity as f32));
        formula.seed = sheet.seed;
        formula.clocks = formula.rates.map(|rate| phase(f64::from(rate) * round.time));
        let frames = f64::from(formula.sheet[0] * formula.sheet[1]);
        formula.frame_clock = phase(f64::from(formula.frame_rate) * round.time / frames) * frames as f32;
        formula.velocity = velocity.to_array().map(length);
        formula.area = cell.as_vec2().into();
        formula.row_height = cell.y as f32;
        formula.columns = (cells.x as u32).max(1);
        formula.period = period.map(|cells| cells as u32);
        formula.share = (cell.element_product() / (side * side) * affordable) as f32;
        formula.thickness = thickness as f32;
        if let Some((seconds, _)) = weather.looping {
            formula.loop_phase = (round.time / seconds) as f32;
            formula.loop_fade_rate = (seconds / LOOP_FADE).max(8.0) as f32;
        }
        let number = |axis: usize| first[axis].rem_euclid(positive_or(period[axis], 2f64.powi(32))) as u32;
        let spray = Spray {
            from: ((first + 0.5) * cell - center).as_vec2().into(),
            step: [cell.x as f32, 0.0],
            first: per_axis(number),
            count: cells.element_product() as u32,
            ..Spray::default()
        };
        let look = ParticleLook { depth: Some(sheet.depth), has_fog: weather.fog, is_blurred: true, formula, ..look };
        self.add_spray(&look, spray);
        Some(())
    }
}

/// The rounds that have particles at a time. In a loop, those of this round are fading out one by one, and those of the
/// next round are fading in.
fn rounds(weather: &Weather, time: f64) -> [Option<Round>; 2] {
    let Some((seconds, travel)) = weather.looping else {
        return [Some(Round { time, camera_travel: DVec2::ZERO }), None];
    };
    let travel = DVec2::from(travel.map(|side| finite_or(side, 0.0)));
    let this = (time / seconds).floor();
    [this, this + 1.0].map(|round| Some(Round { time: time - round * seconds, camera_travel: travel * round }))
}
