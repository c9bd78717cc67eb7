//! Particles as a function of time. `shaders/particles.wgsl` has the same formula, step for step.

use std::{f32::consts::TAU, ops::Range};

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use crate::frame::Quad;

/// The particles of a [`Batch`](super::Batch): weather at one depth, or an emitter's output. No particle is stored.
///
/// [`Frame::particle_quads`](crate::Frame::particle_quads) computes the particles on the CPU. To compute them on the
/// GPU, give the formula and the sprays to `shaders/particles.wgsl`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particles {
    /// How all the particles look and move.
    pub formula: ParticleFormula,
    /// Where and when the particles were born, as indices into [`Frame::sprays`](crate::Frame::sprays).
    pub sprays: Range<usize>,
}

/// A run of particles whose birthplaces and ages are evenly spaced. A spray can be uploaded as GPU instance data.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Spray {
    /// The birthplace of the first particle.
    pub(crate) from: [f32; 2],
    /// The distance from one birthplace to the next.
    pub(crate) step: [f32; 2],
    /// The age of the first particle, in seconds.
    pub(crate) age: f32,
    /// The seconds from one birth to the next.
    pub(crate) interval: f32,
    /// The angle that is added to the direction of the velocity, in radians.
    pub(crate) turn: f32,
    /// The column and row of the first particle, from which the random numbers come.
    pub(crate) first: [u32; 2],
    /// The number of particles.
    pub count: u32,
}

/// The constants of the particle formula. The layout is that of `Formula` in `shaders/particles.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct ParticleFormula {
    /// The premultiplied colours that each particle picks its own from.
    pub(crate) colors: [[f32; 4]; 4],
    pub(crate) tints_over_life: [[f32; 4]; 4],
    pub(crate) sizes_over_life: [f32; 4],
    /// The index of the last stop in `colors`, in `tints_over_life` and in `sizes_over_life`.
    pub(crate) last_stops: [f32; 3],
    pub(crate) seed: u32,
    /// The rates of swaying, spinning, tumbling and twinkling, in [`BEATS`](Self::BEATS) of cycles a second.
    pub(crate) rates: [f32; 4],
    /// The phases of the same four motions at an age of 0, from 0 to 1.
    pub(crate) clocks: [f32; 4],
    /// The texels of the first frame.
    pub(crate) source: [u32; 4],
    /// The size of the box around a birthplace in which a particle starts.
    pub(crate) area: [f32; 2],
    pub(crate) velocity: [f32; 2],
    pub(crate) gravity: [f32; 2],
    pub(crate) size: [f32; 2],
    /// The size of a quad over the size of its particle. A blurred image needs a margin.
    pub(crate) padding: [f32; 2],
    pub(crate) sway: [f32; 2],
    /// The number of columns and rows after which the random numbers repeat, or 0 if they never do.
    pub(crate) period: [u32; 2],
    /// The columns and rows of frames in the image.
    pub(crate) sheet: [u32; 2],
    /// A spray starts a new row of birthplaces after this many particles.
    pub(crate) columns: u32,
    pub(crate) flags: u32,
    pub(crate) row_height: f32,
    pub(crate) life: f32,
    pub(crate) spread: f32,
    pub(crate) drag: f32,
    pub(crate) stretch: f32,
    pub(crate) twinkle: f32,
    pub(crate) speed_variation: f32,
    pub(crate) size_variation: f32,
    pub(crate) life_variation: f32,
    /// The share of the particles that exist.
    pub(crate) share: f32,
    /// The share of the existing particles that show. Those near the threshold are faded.
    pub(crate) thickness: f32,
    pub(crate) frame_rate: f32,
    /// The frame at an age of 0.
    pub(crate) frame_clock: f32,
    /// 1 if each particle starts on a random frame, and otherwise 0.
    pub(crate) frame_scatter: f32,
    /// In a looping clip, a particle shows while this phase plus a random number is between 0 and 1.
    pub(crate) loop_phase: f32,
    /// How fast a particle fades in and out in a looping clip, or 0 if there is no loop.
    pub(crate) loop_fade_rate: f32,
    pub(crate) unused: [f32; 2],
}

impl ParticleFormula {
    /// Each particle takes from 12 to 19 cycles of a motion while that motion's clock goes round once. Whole numbers
    /// let the clock wrap with no jump, which keeps it precise in f32.
    pub(crate) const BEATS: f64 = 16.0;

    /// The quad of a spray's particle with this index, or `None` if that particle does not show.
    #[inline]
    pub fn quad(&self, spray: &Spray, index: u32) -> Option<Quad> {
        let cell = [index % self.columns, index / self.columns];
        let mut random = Random::new(self, spray, cell);
        let [rank, stagger] = random.pair();
        let [lifetime, speed] = random.pair();
        let age = spray.age - index as f32 * spray.interval;
        let progress = age / (self.life * (1.0 - self.life_variation * lifetime));
        let mut opacity = self.presence(rank, stagger);
        if opacity <= 0.0 || progress >= 1.0 {
            return None;
        }

        let birthplace = Vec2::from(spray.from)
            + Vec2::from(spray.step) * cell[0] as f32
            + Vec2::new(0.0, self.row_height * cell[1] as f32)
            + (Vec2::from(random.pair()) - 0.5) * Vec2::from(self.area);
        let [aim, scale] = random.pair();
        let launch = Vec2::from_angle(spray.turn + self.spread * (aim - 0.5)).rotate(self.velocity.into());
        let (travel, velocity) = self.flight(launch * varied(self.speed_variation, speed), age);

        let [swaying, spinning] = random.pair();
        let [tumbling, twinkling] = random.pair();
        let phase = |motion: usize, random: f32| {
            random * 64.0 + (self.clocks[motion] + age * self.rates[motion]) * (12.0 + (random * 8.0).floor())
        };
        let sway = Vec2::new(wave(phase(0, swaying)), wave(phase(0, spinning))) * Vec2::from(self.sway);
        let center = birthplace + travel + sway;
        opacity *= 1.0 - self.twinkle * (0.5 + 0.5 * wave(phase(3, twinkling)));

        let (stop, part) = between_stops(self.last_stops[2], progress);
        let grown = self.sizes_over_life[stop] * (1.0 - part) + self.sizes_over_life[stop + 1] * part;
        let mut size = Vec2::from(self.size) * (varied(self.size_variation, scale) * grown);
        let mut turns = 0.0;
        if self.stretch > 0.0 {
            size.x += velocity.length() * self.stretch;
            turns = velocity.y.atan2(velocity.x + 1e-9) / TAU;
        } else if self.rates[1] != 0.0 {
            turns = phase(1, spinning) * if swaying < 0.5 { -1.0 } else { 1.0 };
        }
        if self.rates[2] != 0.0 {
            size.y *= 0.2 + 0.8 * wave(phase(2, tumbling)).abs();
        }
        let half = size * Vec2::from(self.padding) * 0.5;

        let [shade, pose] = random.pair();
        let color = mix_of(&self.colors, self.last_stops[0], shade)
            * mix_of(&self.tints_over_life, self.last_stops[1], progress);
        Some(Quad {
            rect: [center.x - half.x, center.y - half.y, center.x + half.x, center.y + half.y],
            source: self.frame(pose, age),
            color: (color * (opacity * 255.0) + 0.5).to_array().map(|level| level as u8),
            angle: ((turns - turns.floor()) * 65536.0) as u32 as u16,
            flags: self.flags as u16,
        })
    }

    /// How far a particle has faded in, given the weather's thickness and the phase of a looping clip.
    #[inline]
    fn presence(&self, rank: f32, stagger: f32) -> f32 {
        /// While the thickness changes, this share of the particles is fading at any moment.
        const FADING: f32 = 0.125;
        if rank >= self.share {
            return 0.0;
        }
        let by_thickness = ((self.thickness * (1.0 + FADING) - rank / self.share) / FADING).min(1.0);
        let phase = self.loop_phase + stagger;
        let in_loop = if self.loop_fade_rate > 0.0 { phase.min(1.0 - phase) * self.loop_fade_rate } else { 1.0 };
        by_thickness.min(in_loop)
    }

    /// The distance that a particle has travelled at an age, and the particle's velocity then.
    #[inline]
    pub(crate) fn flight(&self, launch: Vec2, age: f32) -> (Vec2, Vec2) {
        let gravity = Vec2::from(self.gravity);
        let decay = self.drag * age;
        // These are the first and second integrals of exp(-drag t). With little drag, a series is more precise.
        let (coasted, fallen) = if decay < 0.125 {
            let fallen = 0.5 - decay * (1.0 / 6.0 - decay * (1.0 / 24.0 - decay / 120.0));
            (age * (1.0 - decay * fallen), age * age * fallen)
        } else {
            let coasted = (1.0 - (-decay).exp()) / self.drag;
            (coasted, (age - coasted) / self.drag)
        };
        (launch * coasted + gravity * fallen, launch * (1.0 - self.drag * coasted) + gravity * coasted)
    }

    /// The texels of the frame that a particle shows.
    #[inline]
    fn frame(&self, random: f32, age: f32) -> [u16; 4] {
        let [columns, rows] = self.sheet;
        let count = columns * rows;
        let frame =
            (random * self.frame_scatter * count as f32 + self.frame_clock + age * self.frame_rate) as u32 % count;
        let [left, top, right, bottom] = self.source;
        let [x, y] = [frame % columns * (right - left), frame / columns * (bottom - top)];
        [left + x, top + y, right + x, bottom + y].map(|edge| edge as u16)
    }
}

/// The random numbers of one particle.
struct Random(u32);

impl Random {
    #[inline]
    fn new(formula: &ParticleFormula, spray: &Spray, cell: [u32; 2]) -> Self {
        let [column, row] = [0, 1].map(|axis| {
            let number = spray.first[axis].wrapping_add(cell[axis]);
            number.checked_rem(formula.period[axis]).unwrap_or(number)
        });
        Self(hash(column.wrapping_add(hash(row.wrapping_add(formula.seed)))))
    }

    /// The next two numbers, each at least 0 and less than 1.
    #[inline]
    fn pair(&mut self) -> [f32; 2] {
        self.0 = hash(self.0);
        [self.0 & 0xffff, self.0 >> 16].map(|bits| bits as f32 / 65536.0)
    }
}

/// Scrambles the bits of a number, with the output function of the PCG generators.
#[inline]
pub(crate) fn hash(number: u32) -> u32 {
    let state = number.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
    let word = ((state >> ((state >> 28) + 4)) ^ state).wrapping_mul(277_803_737);
    (word >> 22) ^ word
}

/// A wave from -1 to 1 with a period of 1, made of parabolas. Unlike a sine, the wave is the same on every device.
#[inline]
fn wave(phase: f32) -> f32 {
    let signed = (phase - phase.floor()) * 2.0 - 1.0;
    4.0 * signed * (1.0 - signed.abs())
}

#[inline]
fn varied(variation: f32, random: f32) -> f32 {
    1.0 + variation * (2.0 * random - 1.0)
}

/// The stop before a place from 0 to 1, and the part of the way to the next stop.
#[inline]
fn between_stops(last_stop: f32, place: f32) -> (usize, f32) {
    let scaled = place.max(0.0) * last_stop;
    let stop = scaled.floor().min(2.0);
    (stop as usize, scaled - stop)
}

#[inline]
fn mix_of(stops: &[[f32; 4]; 4], last_stop: f32, place: f32) -> Vec4 {
    let (stop, part) = between_stops(last_stop, place);
    Vec4::from(stops[stop]).lerp(stops[stop + 1].into(), part)
}
