//! Asks for memory before it is needed.
//!
//! The rest of a game pushes the sprites out of the cache in every frame, and the processor does not look far enough
//! ahead by itself. Prefetching takes about a fifth off the time of 100,000 sprites.

/// Starts to load what lies a little after `item` in its array.
#[inline(always)]
pub(crate) fn prefetch_after<T>(item: &T) {
    prefetch(std::ptr::from_ref(item).wrapping_add(48));
}

#[inline(always)]
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "stable Rust has no safe way to prefetch"))]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it is only a hint, which is harmless at any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}
