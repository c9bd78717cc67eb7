//! Shares a large crowd of moving sprites out among rayon's threads. The frame comes out the same as on one.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{Bucket, Collator, Painter, collate::Parcel};
use crate::Quad;

/// With fewer sprites than this, waking the threads costs more than they save.
const WORTHWHILE: usize = 30_000;
/// This many quads are copied in the time that one sprite is painted.
const COPIES_A_SPRITE: usize = 6;
/// Several for each thread, so that one which starts late just takes fewer.
const SHARES_A_THREAD: usize = 4;
/// Each share has a bucket for each layer, so a world of very many archetypes and layers stays on one thread.
const MOST_BUCKETS: usize = 1 << 14;

/// What the threads keep from frame to frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Crew {
    shares: Vec<Share>,
    /// The quads of an earlier frame. Threads can write only where there is something already.
    stale: Vec<Quad>,
}

/// The buckets of one share, by layer, and what painting it cost.
#[derive(Clone, Debug, Default)]
struct Share {
    buckets: Vec<Bucket>,
    copies: u32,
    truncated: bool,
}

/// How many of this many sprites to put in a share, or `None` if one thread should paint them all.
pub(super) fn share_size(sprites: usize) -> Option<u32> {
    let threads = (sprites >= WORTHWHILE).then(rayon::current_num_threads).filter(|&threads| threads > 1)?;
    u32::try_from(sprites.div_ceil(threads * SHARES_A_THREAD).max(WORTHWHILE / 8)).ok()
}

impl Painter<'_> {
    /// Paints each of `count` batches into buckets of its own. Returns false, having added nothing, if it cannot.
    pub(super) fn share_out<B>(
        &mut self,
        count: usize,
        batches: impl Iterator<Item = B> + Send,
        paint: impl Fn(&mut Painter<'_>, B) + Sync,
    ) -> bool {
        let (stage, canvases, followed) = (self.stage, self.canvases, self.followed);
        let fits = !self.picking && count * canvases.len() <= MOST_BUCKETS;
        let Some((Crew { shares, .. }, collators)) = self.helpers.as_mut().filter(|_| fits) else { return false };
        shares.resize_with(count, Share::default);
        shares.iter_mut().for_each(|share| share.buckets.resize_with(canvases.len(), Bucket::default));
        collators.iter_mut().for_each(|collator| collator.shares.resize_with(count, Bucket::default));
        trade_buckets(shares, collators);

        let budget = self.copy_budget / count as u32;
        take_turns(batches.zip(shares.iter_mut()), |(batch, share)| {
            let mut painter = Painter::new(stage, canvases, &mut share.buckets, None);
            (painter.copy_budget, painter.followed) = (budget, followed);
            paint(&mut painter, batch);
            (share.copies, share.truncated) = (budget - painter.copy_budget, painter.truncated);
        });

        // What is left out for want of budget must not depend on how the work was shared.
        let whole = !shares.iter().any(|share| share.truncated);
        if whole {
            self.copy_budget -= shares.iter().map(|share| share.copies).sum::<u32>();
        } else {
            shares.iter_mut().flat_map(|share| &mut share.buckets).for_each(Bucket::clear);
        }
        trade_buckets(shares, collators);
        whole
    }
}

impl Crew {
    /// Empties a frame's quads.
    pub fn empty(&mut self, quads: &mut Vec<Quad>) {
        if share_size(quads.len() / COPIES_A_SPRITE).is_some() {
            std::mem::swap(quads, &mut self.stale);
        }
        quads.clear();
    }

    /// Appends the parcels to a frame's quads. Returns false, having added nothing, if one thread would be as quick.
    pub(super) fn copy_out<'a, I>(&mut self, parcels: impl Fn() -> I, quads: &mut Vec<Quad>) -> bool
    where
        I: Iterator<Item = Parcel<'a>> + Send,
    {
        let count = if self.stale.len() < WORTHWHILE { 0 } else { parcels().map(Parcel::len).sum() };
        if share_size(count / COPIES_A_SPRITE).is_none() || quads.len() > count / 8 || self.stale.len() < count / 2 {
            return false;
        }
        self.stale.resize(quads.len() + count, Quad::default());
        let (earlier, mut rest) = self.stale.split_at_mut(quads.len());
        earlier.copy_from_slice(quads);
        let jobs = parcels().map_while(|parcel| Some((parcel, rest.split_off_mut(..parcel.len())?)));
        take_turns(jobs, |(parcel, place)| parcel.copy_to(place));
        std::mem::swap(quads, &mut self.stale);
        true
    }
}

impl Parcel<'_> {
    fn len(self) -> usize {
        match self {
            Self::InOrder(quads) => quads.len(),
            Self::Picked(_, entries) => entries.len(),
        }
    }

    fn copy_to(self, place: &mut [Quad]) {
        match self {
            Self::InOrder(quads) => place.copy_from_slice(quads),
            Self::Picked(quads, entries) => {
                place.iter_mut().zip(entries).for_each(|(quad, entry)| *quad = quads[entry.index()]);
            }
        }
    }
}

/// Each thread takes the next job until there are none. Unlike rayon's `par_bridge`, this allocates nothing.
fn take_turns<J>(jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
    let jobs = Mutex::new(jobs);
    (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
        std::iter::from_fn(|| jobs.lock().ok()?.next()).for_each(&work);
    });
}

/// Painting needs the buckets share by share, and collating needs them layer by layer.
fn trade_buckets(shares: &mut [Share], collators: &mut [Collator]) {
    for (index, share) in shares.iter_mut().enumerate() {
        for (bucket, collator) in share.buckets.iter_mut().zip(&mut *collators) {
            std::mem::swap(bucket, &mut collator.shares[index]);
        }
    }
}

/// Sorts the layers side by side, if that pays.
pub(super) fn sort_layers(collators: &mut [Collator], buckets: &mut [Bucket]) -> bool {
    let to_sort = collators.iter().zip(&*buckets).map(|(collator, bucket)| collator.quads_to_sort(bucket));
    let (total, largest) = to_sort.fold((0, 0), |(total, largest), count| (total + count, count.max(largest)));
    let pays = share_size(2 * (total - largest)).is_some();
    if pays {
        collators.par_iter_mut().zip(buckets).for_each(|(collator, bucket)| collator.sort(bucket));
    }
    pays
}
