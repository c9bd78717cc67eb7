//! A radix sort of indices. Short lists, and items whose leading bits tie, fall back to a comparison sort.

use std::cmp::Ordering;

use super::parallel;

/// With fewer items than this, a comparison sort is quicker than a radix sort.
const MIN_RADIX_LENGTH: usize = 128;
const DIGIT_BITS: u32 = 11;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    /// The leading bits of the item's rough key, which the radix passes sort by.
    prefix: u32,
    index: u32,
}

impl Entry {
    #[inline]
    pub fn index(&self) -> usize {
        self.index as usize
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sorter {
    rough_keys: Vec<u64>,
    entries: Vec<Entry>,
    spare: Vec<Entry>,
}

impl Sorter {
    /// Sorts the indices of some items by the `exact` comparison, in which no two items are equal. Each item also has a
    /// rough key for the radix sort. Rough keys may tie, but must never give the opposite order.
    pub fn sort(&mut self, rough_keys: impl Iterator<Item = u64>, exact: impl Fn(u32, u32) -> Ordering + Copy + Send) {
        self.rough_keys.clear();
        self.rough_keys.extend(rough_keys);
        self.entries.clear();
        self.entries.extend((0..self.rough_keys.len() as u32).map(|index| Entry { prefix: 0, index }));
        self.spare.resize(self.entries.len(), Entry::default());
        let parts = parallel::thread_count(self.entries.len());
        sort_in_parts(parts, &mut self.entries, &mut self.spare, &self.rough_keys, exact);
    }

    /// The result of the last sort, in ascending order.
    pub fn sorted(&self) -> &[Entry] {
        &self.entries
    }
}

/// Partitions the entries around a pivot, recursively, until each of `parts` threads has its own range of keys to sort.
fn sort_in_parts(
    parts: usize,
    entries: &mut [Entry],
    spare: &mut [Entry],
    keys: &[u64],
    exact: impl Fn(u32, u32) -> Ordering + Copy + Send,
) {
    const SAMPLES: usize = 127;
    let count = entries.len();
    if parts < 2 || parallel::thread_count(count) < 2 {
        return sort_entries(entries, spare, keys, exact);
    }
    let mut samples: [u64; SAMPLES] = std::array::from_fn(|at| keys[entries[at * (count / SAMPLES)].index()]);
    let pivot = *samples.select_nth_unstable(SAMPLES / 2).1;
    let mut low_count = 0;
    // Swapping every entry is quicker than a branch that cannot be predicted.
    for at in 0..count {
        let is_low = keys[entries[at].index()] < pivot;
        entries.swap(at, low_count);
        low_count += usize::from(is_low);
    }
    let (low, high) = entries.split_at_mut(low_count);
    let (low_spare, high_spare) = spare.split_at_mut(low_count);
    parallel::join(
        count,
        move || sort_in_parts(parts / 2, low, low_spare, keys, exact),
        move || sort_in_parts(parts / 2, high, high_spare, keys, exact),
    );
}

/// Radix-sorts the entries in two passes over the leading bits in which the keys differ, and then recurses into each
/// run of entries that tie.
fn sort_entries(entries: &mut [Entry], spare: &mut [Entry], keys: &[u64], exact: impl Fn(u32, u32) -> Ordering + Copy) {
    let compare_all = |entries: &mut [Entry]| entries.sort_unstable_by(|a, b| exact(a.index, b.index));
    if entries.len() < MIN_RADIX_LENGTH {
        return compare_all(entries);
    }
    let all_keys = entries.iter().map(|entry| keys[entry.index()]);
    let (least, most) = all_keys.fold((u64::MAX, 0), |(least, most), key| (key.min(least), key.max(most)));
    if least == most {
        return compare_all(entries);
    }
    let shift = (u64::BITS - (most - least).leading_zeros()).saturating_sub(2 * DIGIT_BITS);
    let digit = |prefix: u32, pass: u32| (prefix >> (pass * DIGIT_BITS)) as usize & ((1 << DIGIT_BITS) - 1);
    let mut starts = [[0u32; 1 << DIGIT_BITS]; 2];
    for Entry { prefix, index } in entries.iter_mut() {
        *prefix = ((keys[*index as usize] - least) >> shift) as u32;
        starts[0][digit(*prefix, 0)] += 1;
        starts[1][digit(*prefix, 1)] += 1;
    }
    let mut scatter = |from: &[Entry], to: &mut [Entry], pass: u32| {
        let starts = &mut starts[pass as usize];
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for &entry in from {
            let start = &mut starts[digit(entry.prefix, pass)];
            to[*start as usize] = entry;
            *start += 1;
        }
    };
    let spare = &mut spare[..entries.len()];
    scatter(entries, spare, 0);
    scatter(spare, entries, 1);
    for tied in entries.chunk_by_mut(|a, b| a.prefix == b.prefix) {
        match tied {
            [_] => {}
            // Pairs are common, because a sprite ties with its flash and with its child.
            [a, b] if exact(a.index, b.index).is_gt() => std::mem::swap(a, b),
            [_, _] => {}
            _ => sort_entries(tied, spare, keys, exact),
        }
    }
}
