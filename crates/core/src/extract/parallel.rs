//! Shares work among rayon's threads where that is faster. Without the `threads` feature, the calling thread does all
//! the work.

#[cfg(feature = "threads")]
use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering},
};

/// With fewer sprites than this, waking the threads costs more than they save.
#[cfg(feature = "threads")]
pub(super) const MIN_SPRITES: usize = 30_000;

/// How many threads should share the work of this many sprites.
pub(super) fn thread_count(sprites: usize) -> usize {
    match sprites {
        #[cfg(feature = "threads")]
        MIN_SPRITES.. => rayon::current_num_threads(),
        _ => 1,
    }
}

/// Runs both closures, in parallel if the number of `sprites` that they handle makes threads worthwhile.
pub(super) fn join(sprites: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if thread_count(sprites) > 1 {
        #[cfg(feature = "threads")]
        if rayon::current_thread_index().is_some() {
            rayon::join(first, second);
        } else {
            let second = Mutex::new(Some(second));
            with_helpers(1, first, || {
                second.lock().ok().and_then(|mut second| second.take()).map_or((), |second| second())
            });
        }
    } else {
        first();
        second();
    }
}

/// Runs `work` on every item in parallel: each thread takes the next item until none are left. When called from within
/// rayon's pool, this function allocates nothing.
#[cfg(feature = "threads")]
pub(super) fn for_each<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    use rayon::prelude::*;

    let items = Mutex::new(items);
    let take_turns = || std::iter::from_fn(|| items.lock().ok()?.next()).for_each(&work);
    if rayon::current_thread_index().is_some() {
        return (0..rayon::current_num_threads()).into_par_iter().for_each(|_| take_turns());
    }
    with_helpers(rayon::current_num_threads() - 1, || {}, take_turns);
}

/// Runs `shared` on `count` of rayon's threads, while the calling thread runs `own` and then `shared` too.
///
/// From outside the pool, rayon's own methods would put the calling thread to sleep, which wastes its warm CPU cache.
/// Waking it again also takes longer than a helper needs to finish, so the calling thread waits by yielding.
#[cfg(feature = "threads")]
fn with_helpers(count: usize, own: impl FnOnce(), shared: impl Fn() + Sync) {
    const MAX_YIELDS: usize = 1000;
    let finished = AtomicUsize::new(0);
    rayon::in_place_scope(|scope| {
        for _ in 0..count {
            scope.spawn(|_| {
                shared();
                finished.fetch_add(1, Ordering::Relaxed);
            });
        }
        own();
        shared();
        (0..MAX_YIELDS).take_while(|_| finished.load(Ordering::Relaxed) < count).for_each(|_| std::thread::yield_now());
    });
}

#[cfg(not(feature = "threads"))]
pub(super) fn for_each<T>(items: impl Iterator<Item = T>, work: impl Fn(T)) {
    items.for_each(work);
}
