//! Shares a large crowd of moving sprites out among rayon's threads. The frame comes out the same as on one.

use std::sync::Mutex;

use rayon::prelude::*;

use super::{
    Painter,
    batch::{Bucket, Collator},
};

/// With fewer sprites than this, waking the threads costs more than they save.
const WORTHWHILE: usize = 30_000;
/// Several for each thread, so that one which starts late just takes fewer.
const SHARES_A_THREAD: usize = 4;
/// Each share has a bucket for each layer, so a world of very many archetypes and layers stays on one thread.
const MOST_BUCKETS: usize = 1 << 14;

/// The buckets of one share, by layer, and what painting it cost.
#[derive(Clone, Debug, Default)]
pub(super) struct Share {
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
        if self.picking || count * self.canvases.len() > MOST_BUCKETS {
            return false;
        }
        self.shares.resize_with(count, Share::default);
        self.shares.iter_mut().for_each(|share| share.buckets.resize_with(self.canvases.len(), Bucket::default));
        self.collators.iter_mut().for_each(|collator| collator.shares.resize_with(count, Bucket::default));
        trade_buckets(self.shares, self.collators);

        let (stage, canvases, followed) = (self.stage, self.canvases, self.followed);
        let (budget, queue) = (self.copy_budget / count as u32, Mutex::new(batches.zip(self.shares.iter_mut())));
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| {
            while let Some((batch, share)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                let mut no_shares = Vec::new();
                let mut painter = Painter::new(stage, canvases, &mut share.buckets, &mut [], &mut no_shares);
                (painter.copy_budget, painter.followed) = (budget, followed);
                paint(&mut painter, batch);
                (share.copies, share.truncated) = (budget - painter.copy_budget, painter.truncated);
            }
        });
        drop(queue);

        // What is left out for want of budget must not depend on how the work was shared.
        let whole = !self.shares.iter().any(|share| share.truncated);
        if whole {
            self.copy_budget -= self.shares.iter().map(|share| share.copies).sum::<u32>();
        } else {
            self.shares.iter_mut().flat_map(|share| &mut share.buckets).for_each(Bucket::clear);
        }
        trade_buckets(self.shares, self.collators);
        whole
    }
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
