//! Spreads a large crowd of moving sprites over rayon's threads. The frame comes out the same as on one.

use super::{
    bin::Bin,
    layer_order::LayerOrder,
    painter::Painter,
    parallel::{self, LEAST_SPRITES, count_for},
    quad_list::QuadList,
    scratch::{Job, Scratch},
};

/// Several for each thread, so that one which starts late just takes fewer.
const JOBS_PER_THREAD: usize = 4;
/// Each job has a bin for each layer. A world with so many archetypes and layers that it needs more stays on one thread.
const MOST_BINS: usize = 1 << 14;

/// How many of this many sprites to put in a job, or `None` if one thread should paint them all.
pub(crate) fn job_size(sprites: usize) -> Option<u32> {
    let threads = Some(count_for(sprites)).filter(|&threads| threads > 1)?;
    u32::try_from(sprites.div_ceil(threads * JOBS_PER_THREAD).max(LEAST_SPRITES / 8)).ok()
}

impl Painter<'_> {
    /// Paints each of `count` parts with a painter of its own. Returns false, having added nothing, if it cannot.
    pub(crate) fn paint_in_parallel<P>(
        &mut self,
        count: usize,
        parts: impl Iterator<Item = P> + Send,
        paint: impl Fn(&mut Painter<'_>, P) + Sync,
    ) -> bool {
        let Scratch { bins, orders, jobs, .. } = self.scratch;
        if bins[0].canvas.picking || count * bins.len() > MOST_BINS {
            return false;
        }
        jobs.resize_with(count, Job::default);
        for job in jobs.iter_mut() {
            Bin::set_up_all(&mut job.scratch.bins, bins.iter().map(|bin| bin.canvas));
        }
        for order in orders.iter_mut() {
            order.from_threads.resize_with(count, QuadList::default);
        }
        // The orders hold the lists' memory between frames.
        swap_lists(jobs, orders);

        let (stage, view, followed, budget) = (self.stage, self.view, self.followed, self.copy_budget / count as u32);
        parallel::for_each(parts.zip(jobs.iter_mut()), |(part, job)| {
            for bin in &mut job.scratch.bins {
                bin.list.keys.y_sort = bin.canvas.y_sort;
            }
            let mut painter = Painter::new(stage, view, followed, &mut job.scratch);
            painter.copy_budget = budget;
            paint(&mut painter, part);
            job.copies = budget - painter.copy_budget;
            job.truncated = painter.truncated;
            for bin in &mut job.scratch.bins {
                bin.settle();
                bin.list.check_order();
            }
        });
        swap_lists(jobs, orders);

        // What is left out for want of budget must not depend on the number of threads, so one thread then starts again.
        if jobs.iter().any(|job| job.truncated) {
            orders.iter_mut().flat_map(|order| &mut order.from_threads).for_each(QuadList::clear);
            return false;
        }
        self.copy_budget -= jobs.iter().map(|job| job.copies).sum::<u32>();
        true
    }
}

/// Painting needs the lists job by job, and sorting needs them layer by layer.
fn swap_lists(jobs: &mut [Job], orders: &mut [LayerOrder]) {
    for (index, job) in jobs.iter_mut().enumerate() {
        for (bin, order) in job.scratch.bins.iter_mut().zip(&mut *orders) {
            std::mem::swap(&mut bin.list, &mut order.from_threads[index]);
        }
    }
}
