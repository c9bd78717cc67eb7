//! Shares work among rayon's threads where that is faster. Without the `threads` feature, the calling thread does all
//! the work.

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
        rayon::join(first, second);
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

    let items = std::sync::Mutex::new(items);
    let take_turns = || std::iter::from_fn(|| items.lock().ok()?.next()).for_each(&work);
    if rayon::current_thread_index().is_some() {
        return (0..rayon::current_num_threads()).into_par_iter().for_each(|_| take_turns());
    }
    // From outside the pool, a parallel iterator would put the calling thread to sleep and waste its warm CPU cache. A
    // scope lets the calling thread work too.
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| take_turns()));
        take_turns();
    });
}

#[cfg(not(feature = "threads"))]
pub(super) fn for_each<T>(items: impl Iterator<Item = T>, work: impl Fn(T)) {
    items.for_each(work);
}
