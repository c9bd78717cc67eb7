//! Spreads a large crowd of moving sprites over rayon's threads. The frame comes out the same as on one.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{
    bin::Bin,
    output::{LayerOrder, QuadSlice},
    paint::Scratch,
    quad_list::QuadList,
};
use crate::{extract::Painter, frame::Quad};

/// With fewer sprites than this, waking the threads costs more than they save.
const LEAST_SPRITES: usize = 30_000;
/// This many quads are copied in the time that one sprite is painted: if they are in order, and if they are not.
const COPIES_PER_SPRITE: [usize; 2] = [6, 2];
/// Several for each thread, so that one which starts late just takes fewer.
const JOBS_PER_THREAD: usize = 4;
/// Each job has a bin for each layer. A world with so many archetypes and layers that it needs more stays on one thread.
const MOST_BINS: usize = 1 << 14;

/// What the threads keep from frame to frame.
#[derive(Debug, Default)]
pub(super) struct ThreadScratch {
    jobs: Vec<Job>,
    /// The quads of an earlier frame. Safe code can only write to memory that has been initialised, so threads write
    /// over these.
    old_quads: Vec<Quad>,
    /// Whether the last frame had enough to copy for threads to pay.
    wants_old_quads: bool,
}

/// One part of the crowd, and what painting it cost.
#[derive(Debug, Default)]
struct Job {
    scratch: Scratch,
    copies: u32,
    truncated: bool,
}

/// How many threads should share the work of this many sprites.
pub(super) fn count_for(sprites: usize) -> usize {
    if sprites >= LEAST_SPRITES { rayon::current_num_threads() } else { 1 }
}

/// Does both, side by side if they are the work of enough sprites.
pub(super) fn join(sprites: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if count_for(sprites) > 1 {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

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
        let Scratch { bins, orders, threads: ThreadScratch { jobs, .. }, .. } = self.scratch;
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
        for_each_in_parallel(parts.zip(jobs.iter_mut()), |(part, job)| {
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

impl ThreadScratch {
    /// Empties a frame's quads, and keeps them to write over if threads are likely to.
    pub fn recycle(&mut self, quads: &mut Vec<Quad>) {
        if std::mem::take(&mut self.wants_old_quads) {
            std::mem::swap(quads, &mut self.old_quads);
        }
        quads.clear();
    }

    /// Appends the slices to a frame's quads. Returns false, having added nothing, if one thread would be as quick.
    pub fn copy_quads<'a, I>(&mut self, slices: impl Fn() -> I, quads: &mut Vec<Quad>) -> bool
    where
        I: Iterator<Item = QuadSlice<'a>> + Send,
    {
        let (count, work) = slices().fold((0, 0), |(count, work), slice| (count + slice.len(), work + slice.work()));
        let is_worthwhile = count_for(work) > 1;
        self.wants_old_quads |= is_worthwhile;
        if !is_worthwhile || quads.len() > count / 8 || self.old_quads.len() < count / 2 {
            return false;
        }
        self.old_quads.resize(quads.len() + count, Quad::default());
        let (earlier, mut rest) = self.old_quads.split_at_mut(quads.len());
        earlier.copy_from_slice(quads);
        let copies = slices().map_while(|slice| Some((slice, rest.split_off_mut(..slice.len())?)));
        for_each_in_parallel(copies, |(slice, place)| slice.copy_to(place));
        std::mem::swap(quads, &mut self.old_quads);
        true
    }
}

impl QuadSlice<'_> {
    fn len(self) -> usize {
        match self {
            Self::InOrder(quads) => quads.len(),
            Self::Indexed(_, entries) => entries.len(),
        }
    }

    /// In sprites that could be painted in the time that it takes to copy.
    fn work(self) -> usize {
        self.len() / COPIES_PER_SPRITE[usize::from(matches!(self, Self::Indexed(..)))]
    }

    fn copy_to(self, place: &mut [Quad]) {
        match self {
            Self::InOrder(quads) => place.copy_from_slice(quads),
            Self::Indexed(quads, entries) => {
                for (quad, entry) in place.iter_mut().zip(entries) {
                    *quad = quads[entry.index()];
                }
            }
        }
    }
}

/// Each thread takes the next item until there are none. Within the pool, this allocates nothing.
fn for_each_in_parallel<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let items = Mutex::new(items);
    let take_turns = || std::iter::from_fn(|| items.lock().ok()?.next()).for_each(&work);
    if rayon::current_thread_index().is_some() {
        return (0..rayon::current_num_threads()).into_par_iter().for_each(|_| take_turns());
    }
    // From outside the pool, that would put this thread to sleep, with its warm cache, and wait for another to wake.
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| take_turns()));
        take_turns();
    });
}

/// Painting needs the lists job by job, and sorting needs them layer by layer.
fn swap_lists(jobs: &mut [Job], orders: &mut [LayerOrder]) {
    for (index, job) in jobs.iter_mut().enumerate() {
        for (bin, order) in job.scratch.bins.iter_mut().zip(&mut *orders) {
            std::mem::swap(&mut bin.list, &mut order.from_threads[index]);
        }
    }
}

/// Sorts the layers side by side, if there is enough work outside the largest one. Returns whether it did.
pub(super) fn sort_layers(orders: &mut [LayerOrder], bins: &mut [Bin]) -> bool {
    let counts = orders.iter().zip(&*bins).map(|(order, bin)| order.quads_to_sort(&bin.list));
    let (total, largest) = counts.fold((0, 0), |(total, largest), count| (total + count, count.max(largest)));
    let is_worthwhile = count_for(2 * (total - largest)) > 1;
    if is_worthwhile {
        orders.par_iter_mut().zip(bins).for_each(|(order, bin)| order.sort(&mut bin.list));
    }
    is_worthwhile
}
