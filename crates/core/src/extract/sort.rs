//! A radix sort of indices, which falls back to comparing where there are few or their leading bits tie.

use super::parallel;

/// Below this many, a comparison sort is quicker.
const FEW: usize = 128;
const DIGIT_BITS: u32 = 11;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    /// The leading bits of its rough key.
    lead: u32,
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
    /// Sorts the indices of some items by their `exact` keys. Each also has a rough key, which may tie where the exact
    /// ones differ, but never disagrees with them.
    pub fn sort<K: Ord>(&mut self, rough_keys: impl Iterator<Item = u64>, exact: impl Fn(u32) -> K + Copy + Send) {
        self.rough_keys.clear();
        self.rough_keys.extend(rough_keys);
        self.entries.clear();
        self.entries.extend((0..self.rough_keys.len() as u32).map(|index| Entry { lead: 0, index }));
        self.spare.resize(self.entries.len(), Entry::default());
        let parts = parallel::count_for(self.entries.len());
        sort_in_parts(parts, &mut self.entries, &mut self.spare, &self.rough_keys, exact);
    }

    /// Least first.
    pub fn sorted(&self) -> &[Entry] {
        &self.entries
    }
}

/// Divides the entries into low and high, until each of `parts` threads has a range of keys to itself.
fn sort_in_parts<K: Ord>(
    parts: usize,
    entries: &mut [Entry],
    spare: &mut [Entry],
    keys: &[u64],
    exact: impl Fn(u32) -> K + Copy + Send,
) {
    const SAMPLES: usize = 127;
    let count = entries.len();
    if parts < 2 || parallel::count_for(count) < 2 {
        return sort_entries(entries, spare, keys, exact);
    }
    let mut samples: [u64; SAMPLES] = std::array::from_fn(|at| keys[entries[at * (count / SAMPLES)].index()]);
    let (pivot, mut low_count) = (*samples.select_nth_unstable(SAMPLES / 2).1, 0);
    // Swapping every entry is quicker than a branch that cannot be predicted.
    for at in 0..count {
        let is_low = keys[entries[at].index()] < pivot;
        entries.swap(at, low_count);
        low_count += usize::from(is_low);
    }
    let ((low, high), (low_spare, high_spare)) = (entries.split_at_mut(low_count), spare.split_at_mut(low_count));
    parallel::join(
        count,
        move || sort_in_parts(parts / 2, low, low_spare, keys, exact),
        move || sort_in_parts(parts / 2, high, high_spare, keys, exact),
    );
}

/// Two counting passes over the leading bits in which the keys differ, and then the same for each stretch that ties.
fn sort_entries<K: Ord>(entries: &mut [Entry], spare: &mut [Entry], keys: &[u64], exact: impl Fn(u32) -> K + Copy) {
    let all_keys = entries.iter().map(|entry| keys[entry.index()]);
    let (least, most) = all_keys.fold((u64::MAX, 0), |(least, most), key| (key.min(least), key.max(most)));
    if entries.len() < FEW || least == most {
        return entries.sort_unstable_by_key(|entry| (exact(entry.index), entry.index));
    }
    let shift = (u64::BITS - (most - least).leading_zeros()).saturating_sub(2 * DIGIT_BITS);
    let digit = |lead: u32, pass: u32| (lead >> (pass * DIGIT_BITS)) as usize & ((1 << DIGIT_BITS) - 1);
    let mut starts = [[0u32; 1 << DIGIT_BITS]; 2];
    for Entry { lead, index } in entries.iter_mut() {
        *lead = ((keys[*index as usize] - least) >> shift) as u32;
        starts[0][digit(*lead, 0)] += 1;
        starts[1][digit(*lead, 1)] += 1;
    }
    let mut scatter = |from: &[Entry], to: &mut [Entry], pass: u32| {
        let (starts, mut total) = (&mut starts[pass as usize], 0);
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        for &entry in from {
            let start = &mut starts[digit(entry.lead, pass)];
            to[*start as usize] = entry;
            *start += 1;
        }
    };
    let spare = &mut spare[..entries.len()];
    scatter(entries, spare, 0);
    scatter(spare, entries, 1);
    for tied in entries.chunk_by_mut(|a, b| a.lead == b.lead).filter(|tied| tied.len() > 1) {
        sort_entries(tied, spare, keys, exact);
    }
}
