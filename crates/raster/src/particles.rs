//! Computes the quads of a frame's particles, on all threads.

use multiplane_core::{
    Frame, Quad,
    frame::{Batch, Plan},
};
use rayon::prelude::*;

/// The fewest particles that are worth a thread.
const PARTICLES_IN_JOB: usize = 4096;

/// The quads of each of a frame's particles, in the order of `Frame::particles`.
#[derive(Debug, Default)]
pub(crate) struct ParticleQuads(pub Vec<Vec<Quad>>);

impl ParticleQuads {
    /// Computes the particles that the plan draws. A particle that does not show gets a quad with no area.
    pub fn compute(&mut self, frame: &Frame, plan: &Plan) {
        self.0.resize_with(frame.particles.len(), Vec::new);
        let mut is_drawn = vec![false; frame.particles.len()];
        for command in plan.pictures.iter().flat_map(|picture| &picture.commands).chain(&plan.commands) {
            if let Some(&Batch::Particles(index)) = frame.batches.get(command.draw.batch) {
                is_drawn[index] |= !plan.patches_of(command).is_empty();
            }
        }
        let all = self.0.par_iter_mut().zip(&frame.particles).zip(is_drawn);
        all.filter(|(_, is_drawn)| *is_drawn).for_each(|((quads, particles), _)| {
            quads.clear();
            for spray in frame.sprays_of(particles) {
                let quad = |index: u32| particles.formula.quad(spray, index).unwrap_or_default();
                quads.par_extend((0..spray.count).into_par_iter().with_min_len(PARTICLES_IN_JOB).map(quad));
            }
        });
    }
}
