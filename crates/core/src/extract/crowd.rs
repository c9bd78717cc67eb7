//! Paints a large number of moving sprites on rayon's threads. The frame is the same as a single thread would make.

use super::{
    bin::Bin,
    layer_order::LayerOrder,
    painter::Painter,
    parallel::{self, MIN_SPRITES, thread_count},
    quad_list::QuadList,
    scratch::{Job, Scratch},
};

/// Each thread gets several jobs, so that a thread that starts late simply takes fewer jobs.
const JOBS_PER_THREAD: usize = 4;
/// The limit on jobs times layers, since each job has a bin for each layer. A world that would need more bins is
/// painted on one thread.
const MAX_BINS: usize = 1 << 14;

/// The number of sprites to put in each job, or `None` if one thread should paint all the sprites.
pub(crate) fn job_size(sprites: usize) -> Option<u32> {
    let threads = Some(thread_count(sprites)).filter(|&threads| threads > 1)?;
    u32::try_from(sprites.div_ceil(threads * JOBS_PER_THREAD).max(MIN_SPRITES / 8)).ok()
}

impl Painter<'_> {
    /// Paints `count` parts in parallel, each with its own painter. Returns false, having added nothing, if the caller
    /// must paint the parts on one thread instead.
    pub(crate) fn paint_in_parallel<P>(
        &mut self,
        count: usize,
        parts: impl Iterator<Item = P> + Send,
        paint: impl Fn(&mut Painter<'_>, P) + Sync,
    ) -> bool {
        let Scratch { bins, orders, jobs, contents, .. } = self.scratch;
        if bins[0].canvas.picking || count * bins.len() > MAX_BINS {
            return false;
        }
        jobs.resize_with(count, Job::default);
        for job in jobs.iter_mut() {
            Bin::set_up_all(&mut job.scratch.bins, bins.iter().map(|bin| bin.canvas));
            job.scratch.contents.deep.clear();
        }
        for order in orders.iter_mut() {
            order.from_threads.resize_with(count, QuadList::default);
        }
        // Between frames, the layer orders own the quad lists. Lend the lists to the jobs, so that their memory is
        // reused.
        swap_lists(jobs, orders);

        let Self { stage, view, followed, .. } = *self;
        let budget = self.copy_budget / count as u32;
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
                bin.flush_queue();
                bin.list.check_order();
            }
        });
        swap_lists(jobs, orders);

        // The choice of copies to drop must not depend on the number of threads. So if a job ran out of copy budget,
        // one thread paints everything again.
        if jobs.iter().any(|job| job.truncated) {
            orders.iter_mut().flat_map(|order| &mut order.from_threads).for_each(QuadList::clear);
            return false;
        }
        jobs.iter_mut().for_each(|job| contents.deep.append(&mut job.scratch.contents.deep));
        self.copy_budget -= jobs.iter().map(|job| job.copies).sum::<u32>();
        true
    }
}

/// Swaps the quad lists between the jobs and the layer orders. Painting needs the lists grouped by job, and sorting
/// needs them grouped by layer.
fn swap_lists(jobs: &mut [Job], orders: &mut [LayerOrder]) {
    for (index, job) in jobs.iter_mut().enumerate() {
        for (bin, order) in job.scratch.bins.iter_mut().zip(&mut *orders) {
            std::mem::swap(&mut bin.list, &mut order.from_threads[index]);
        }
    }
}
