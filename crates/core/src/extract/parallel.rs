//! Shares work among rayon's threads where that pays. Without the `threads` feature, the caller's thread does it all.

/// With fewer sprites than this, waking the threads costs more than they save.
#[cfg(feature = "threads")]
pub(super) const LEAST_SPRITES: usize = 30_000;

/// How many threads should share the work of this many sprites.
pub(super) fn count_for(sprites: usize) -> usize {
    match sprites {
        #[cfg(feature = "threads")]
        LEAST_SPRITES.. => rayon::current_num_threads(),
        _ => 1,
    }
}

/// Runs both closures, side by side if together they are the work of enough sprites.
pub(super) fn join(sprites: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if count_for(sprites) > 1 {
        #[cfg(feature = "threads")]
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// Each thread takes the next item until there are none. Called from within rayon's pool, this allocates nothing.
#[cfg(feature = "threads")]
pub(super) fn for_each<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    use rayon::prelude::*;

    let items = std::sync::Mutex::new(items);
    let take_turns = || std::iter::from_fn(|| items.lock().ok()?.next()).for_each(&work);
    if rayon::current_thread_index().is_some() {
        return (0..rayon::current_num_threads()).into_par_iter().for_each(|_| take_turns());
    }
    // From outside the pool, a parallel iterator would put this thread to sleep, with its warm cache, and wake another.
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads()).for_each(|_| scope.spawn(|_| take_turns()));
        take_turns();
    });
}

#[cfg(not(feature = "threads"))]
pub(super) fn for_each<T>(items: impl Iterator<Item = T>, work: impl Fn(T)) {
    items.for_each(work);
}
