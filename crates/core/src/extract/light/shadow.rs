//! A light's shadow map: in each direction, the distance at which the light's first shadow starts.
//!
//! A direction is measured as a *diamond angle*, which goes evenly round the square |x| + |y| = 1 and needs no
//! trigonometry. Distances are in the light's radii.

use glam::Vec2;

use crate::math::clamp;

const BINS: usize = 512;
/// The least and greatest distances are kept for blocks of this many bins, so that most texels need one comparison.
const BLOCK: usize = 8;
/// The most bins to each side over which a shadow's edge fades.
const MAX_SOFTNESS: f64 = 32.0;

#[derive(Clone, Debug)]
pub(in crate::extract) struct ShadowMap {
    distances: [f32; BINS],
    /// For each block, the least and the greatest distance that a direction in the block can read.
    ranges: [[f32; 2]; BINS / BLOCK],
    /// Half the width of a shadow's edge, in bins.
    softness: f32,
}

impl ShadowMap {
    /// A map with no shadows, whose edges will fade over twice this many radians.
    pub fn new(softness: f64) -> Self {
        let softness = clamp(softness / std::f64::consts::TAU * BINS as f64, 1.0, MAX_SOFTNESS) as f32;
        Self { distances: [2.0; BINS], ranges: [[2.0; 2]; BINS / BLOCK], softness }
    }

    /// Adds the edges of one occluder, whose ends are measured from the light. The solid is on an edge's right when y
    /// is down.
    ///
    /// A shadow starts where a ray leaves a solid that it has entered. So a solid is lit up to its far side, and a
    /// light shines out of the wall that it is set in.
    pub fn add_occluder<Edges: Iterator<Item = [Vec2; 2]>>(&mut self, edges: impl Fn() -> Edges) {
        /// At a corner, rounding can put a ray's exit just before its entry.
        const SLACK: f32 = 0.999;
        let mut entries = [f32::MAX; BINS];
        for (bin, distance) in edges().flat_map(|[from, to]| crossings([to, from])) {
            entries[bin] = entries[bin].min(distance * SLACK);
        }
        for (bin, distance) in edges().flat_map(crossings).filter(|&(bin, distance)| distance >= entries[bin]) {
            self.distances[bin] = self.distances[bin].min(distance);
        }
    }

    /// Prepares the map for [`light_at`](Self::light_at), after its last edge.
    pub fn finish(&mut self) {
        let reach = self.softness.ceil() as usize + 1;
        for (block, range) in self.ranges.iter_mut().enumerate() {
            let near =
                (0..BLOCK + 2 * reach).map(|offset| self.distances[(block * BLOCK + BINS + offset - reach) % BINS]);
            *range = near.fold([f32::MAX, 0.0], |[least, most], distance| [least.min(distance), most.max(distance)]);
        }
    }

    /// The share of the light that arrives at a point. A shadow sets in over the distance `ramp`.
    #[inline]
    pub fn light_at(&self, point: Vec2, ramp: f32) -> f32 {
        let place = bin_of(point);
        let distance = point.length();
        let [least, most] = self.ranges[place as usize / BLOCK % (BINS / BLOCK)];
        if distance <= least || distance >= most + ramp {
            return f32::from(distance <= least);
        }
        let center = place + BINS as f32 - 0.5;
        let mut light = 0.0;
        let mut total = 0.0;
        for bin in (center - self.softness) as usize + 1..=(center + self.softness) as usize {
            let weight = self.softness - (bin as f32 - center).abs();
            light += weight * (1.0 + (self.distances[bin % BINS] - distance) / ramp).clamp(0.0, 1.0);
            total += weight;
        }
        light / total
    }
}

/// Lists the bins whose rays cross an edge from the edge's right to its left, with the distance to each crossing.
fn crossings([from, to]: [Vec2; 2]) -> impl Iterator<Item = (usize, f32)> {
    let area = from.perp_dot(to);
    let [first, last] = [from, to].map(|end| (bin_of(end) - 0.5).ceil() as usize);
    let bins = (first..if last < first { last + BINS } else { last }).take(if area > 0.0 { BINS / 2 + 1 } else { 0 });
    let crossing = move |bin: usize| (bin % BINS, area / direction_of(bin % BINS).perp_dot(to - from));
    bins.map(crossing).filter(|&(_, distance)| distance >= 0.0)
}

/// The diamond angle of a direction, in bins from +x toward +y.
#[inline]
fn bin_of(Vec2 { x, y }: Vec2) -> f32 {
    let across = x / (x.abs() + y.abs() + 1e-20);
    (if y >= 0.0 { 1.0 - across } else { 3.0 + across }) * (BINS / 4) as f32
}

/// The unit vector through the middle of a bin.
fn direction_of(bin: usize) -> Vec2 {
    let angle = (bin as f32 + 0.5) / (BINS / 4) as f32;
    let x = (angle - 2.0).abs() - 1.0;
    Vec2::new(x, (1.0 - x.abs()).copysign(2.0 - angle)).normalize()
}
