//! The part of a particle formula that comes from a style, which weather and emitters share.

use std::f64::consts::TAU;

use glam::{DVec2, Vec4};

use crate::{
    extract::{
        Painter,
        canvas::Canvas,
        contents::{ParticleLook, ParticleRun},
    },
    frame::{Color, Filter, ParticleFormula, Quad, Spray},
    math::{clamp, finite_or, positive_or},
    scene::{ParticleShape, ParticleStyle, Stops},
};

/// The most particles in one view.
const PARTICLE_LIMIT: f64 = (1 << 23) as f64;
/// The built-in shapes are blurred by this sigma in pixels, so that a tiny particle glides and does not flicker.
const LEAST_SIGMA: f64 = 0.4;

/// Where and when some particles are seen.
pub(super) struct Setting<'a> {
    pub canvas: &'a Canvas,
    /// The canvas's units to one unit of the style.
    pub scale: f64,
    /// The particles' usual speed in the canvas's units, which stretches them.
    pub speed: f64,
    /// The sigma in pixels by which to blur the particles' image.
    pub blur: f64,
}

impl Painter<'_> {
    /// The look of particles that stand still at one point for ever. Returns `None` if they cannot be seen.
    pub(super) fn look_of(&mut self, style: &ParticleStyle, setting: &Setting<'_>) -> Option<ParticleLook> {
        let Setting { canvas, scale, speed, blur } = *setting;
        let (frame, sheet) = match style.shape {
            ParticleShape::Image(image, sheet) => (Some(image.cells(sheet).next()?), sheet),
            _ => (None, [1, 1]),
        };
        let [width, height] = frame.map_or([1.0; 2], |frame| frame.size().map(f64::from));
        let size =
            DVec2::new(1.0, height / width) * Some(style.size * scale).filter(|&size| size > 0.0 && size < 1e9)?;
        let stretch = positive_or(style.stretch, 0.0);
        let pixels = (size + DVec2::X * speed * stretch) * canvas.view.pixels_per_unit();

        let placed = frame.and_then(|frame| self.stage.textures.placements().of(&frame));
        let is_square = style.shape == ParticleShape::Square;
        let is_sharp = (is_square || placed.is_some()) && blur < LEAST_SIGMA;
        let sigma = if is_square || frame.is_some() { blur } else { blur.hypot(LEAST_SIGMA) };
        let textures = &self.stage.textures;
        let art =
            (!is_sharp).then(|| self.scratch.art.particle(style.shape, (sigma / pixels).into(), textures)).flatten();
        let (texture, source) = match (art, placed) {
            (Some(art), _) => (Some(art.texture), [0, 0, art.size[0], art.size[1]]),
            (None, Some((texture, source))) => (Some(texture), source.map(u32::from)),
            (None, None) => is_square.then_some((None, [0; 4]))?,
        };

        let tint = channels(canvas.tint) * art.map_or(1.0, |art| art.gain);
        let colors = style.color.values.map(|color| (channels(color) * tint).to_array());
        let rate = |per_second: f64| (finite_or(per_second, 0.0) / ParticleFormula::BEATS) as f32;
        let formula = ParticleFormula {
            colors,
            tints_over_life: [[1.0; 4]; 4],
            sizes_over_life: [1.0; 4],
            last_stops: [style.color.last.into(), 0.0, 0.0],
            rates: [style.sway_rate, style.spin / TAU, style.tumble, style.twinkle_rate].map(rate),
            source,
            size: size.as_vec2().into(),
            padding: art.map_or([1.0; 2], |art| art.padding.map(|padding| padding as f32)),
            sway: style.sway.map(|reach| length(reach * scale)),
            sheet,
            columns: u32::MAX,
            flags: if texture.is_none() { Quad::SOLID.into() } else { 0 },
            life: 1.0,
            stretch: stretch as f32,
            twinkle: fraction(style.twinkle),
            size_variation: fraction(style.size_variation),
            share: 1.0,
            thickness: 1.0,
            frame_rate: clamp(positive_or(style.frame_rate, 0.0), 0.0, 1e3) as f32,
            frame_scatter: 1.0,
            ..ParticleFormula::default()
        };
        colors.iter().any(|color| color[3] * 255.0 >= 0.5).then_some(ParticleLook {
            layer: canvas.layer,
            depth: None,
            has_fog: true,
            is_blurred: false,
            texture,
            filter: if art.is_some() { Filter::Linear } else { self.stage.filter },
            blend: style.blend,
            formula,
        })
    }

    /// Adds a spray, unless the view has too many particles already.
    pub(super) fn add_spray(&mut self, look: &ParticleLook, spray: Spray) {
        let contents = &mut self.scratch.contents;
        if contents.particle_count + f64::from(spray.count) > PARTICLE_LIMIT {
            self.truncated = true;
            return;
        }
        contents.particle_count += f64::from(spray.count);
        contents.sprays.push(spray);
        let end = contents.sprays.len();
        match contents.runs.last_mut().filter(|run| run.look == *look) {
            Some(run) => run.sprays.end = end,
            None => contents.runs.push(ParticleRun { look: *look, sprays: end - 1..end }),
        }
    }
}

/// The size of a formula's largest quad, for particles that go no faster than `speed`.
pub(super) fn largest_quad(formula: &ParticleFormula, speed: f64) -> DVec2 {
    let growth = formula.sizes_over_life.into_iter().fold(0.0, f32::max) * (1.0 + formula.size_variation);
    let size = (glam::Vec2::from(formula.size) * growth).as_dvec2() + DVec2::X * speed * f64::from(formula.stretch);
    size * glam::Vec2::from(formula.padding).as_dvec2()
}

/// How far a particle's quad can reach from the particle's path.
pub(super) fn reach_of(formula: &ParticleFormula, speed: f64) -> DVec2 {
    glam::Vec2::from(formula.sway).abs().as_dvec2() + largest_quad(formula, speed).length() * 0.5
}

/// A colour's premultiplied channels, from 0 to 1.
pub(super) fn channels(color: Color) -> Vec4 {
    let straight = Vec4::from(<[u8; 4]>::from(color).map(f32::from)) / 255.0;
    (straight.truncate() * straight.w).extend(straight.w)
}

pub(super) fn tints(stops: &Stops<Color>) -> [[f32; 4]; 4] {
    stops.values.map(|color| channels(color).into())
}

pub(super) fn fraction(value: f64) -> f32 {
    clamp(finite_or(value, 0.0), 0.0, 1.0) as f32
}

/// A length or a speed that is safe to calculate with in f32.
pub(super) fn length(value: f64) -> f32 {
    clamp(finite_or(value, 0.0), -1e9, 1e9) as f32
}

/// The part of a number after its whole turns, from 0 to 1.
pub(super) fn phase(turns: f64) -> f32 {
    finite_or(turns.rem_euclid(1.0), 0.0) as f32
}
