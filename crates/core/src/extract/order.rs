//! The draw order within a layer: by z, then by y if the layer is y-sorted, then by a tie-break. A child sprite sorts
//! with its root ancestor, and then by its position within that family.

use std::cmp::Ordering;

use crate::math::{ROUNDER, prefetch};

/// The key that gives a quad's position in its layer's draw order.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SortKey {
    /// The sprite's z in the high 32 bits, and the tie-break in the low 32 bits.
    pub rank: u64,
    /// The sprite's y for y-sorting, which grows down the screen.
    pub y: f64,
}

impl SortKey {
    #[inline(always)]
    pub fn new(z: f32, y: f64, tie_break: u32) -> Self {
        Self { rank: u64::from(sortable(z)) << 32 | u64::from(tie_break), y }
    }

    /// Packs z, y and the tie-break into one integer that sorts in draw order.
    #[inline]
    pub fn exact(self, y_sort: bool) -> u128 {
        let y = if y_sort { (self.y + 0.0).to_bits() } else { 0 };
        let y = y ^ ((y.cast_signed() >> 63).cast_unsigned() | 1 << 63);
        u128::from(self.rank >> 32) << 96 | u128::from(y) << 32 | u128::from(self.rank as u32)
    }
}

#[inline(always)]
const fn sortable(z: f32) -> u32 {
    // Adding zero makes -0 equal to 0. Flipping bits according to the sign makes the integers sort as the floats do.
    let z = (z + 0.0).to_bits();
    z ^ ((z.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// A quad's position in the draw order of its family (a root sprite and its descendants): by z relative to the root,
/// then parents before children, then by a tie-break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FamilyOrder(u64, u64);

impl FamilyOrder {
    pub const ROOT: Self = Self::new(0.0, 0, 0);

    #[inline(always)]
    pub const fn new(z: f32, depth: u32, tie_break: u32) -> Self {
        Self((sortable(z) as u64) << 32 | depth as u64, tie_break as u64)
    }
}

impl Default for FamilyOrder {
    fn default() -> Self {
        Self::ROOT
    }
}

/// The values by which a child sprite is sorted.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChildOrder {
    pub z: f32,
    /// The y on the layer, before the layer's direction of y is applied.
    pub y: f64,
    pub tie_break: u32,
    pub family: FamilyOrder,
}

/// A position in a layer's complete draw order: the packed sort key, then the position within a family, then the order
/// of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OrderMark(pub u128, FamilyOrder, usize);

impl OrderMark {
    /// The position before every quad that has this sort key.
    pub fn before(key: u128) -> Self {
        Self(key, FamilyOrder(0, 0), 0)
    }

    pub fn after_all_arrivals(self) -> Self {
        Self(self.0, self.1, usize::MAX)
    }

    /// The position of a quad with this sort key that arrives after `count` other quads.
    pub fn arriving(key: u128, count: usize) -> Self {
        Self(key, FamilyOrder::ROOT, count)
    }
}

/// The sort keys of a layer's quads, in the order in which the quads arrived.
#[derive(Clone, Debug, Default)]
pub(super) struct SortKeys {
    pub y_sort: bool,
    ranks: Vec<u64>,
    /// The y of each quad. The list is empty unless the layer is y-sorted.
    ys: Vec<f64>,
    /// Each quad's position within its family. The list ends at the last child, so a layer with no children pays
    /// nothing.
    families: Vec<FamilyOrder>,
}

impl SortKeys {
    #[inline(always)]
    pub fn push(&mut self, SortKey { rank, y }: SortKey) {
        self.ranks.push(rank);
        if self.y_sort {
            self.ys.push(y);
        }
    }

    /// Whether another key fits without allocating.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.ranks.len() != self.ranks.capacity() && !(self.y_sort && self.ys.len() == self.ys.capacity())
    }

    #[inline(always)]
    pub fn push_if_room(&mut self, SortKey { rank, y }: SortKey) {
        push_if_room(&mut self.ranks, rank);
        if self.y_sort {
            push_if_room(&mut self.ys, y);
        }
    }

    /// Appends a copy of the key at `index`.
    pub fn repeat(&mut self, index: usize) {
        self.push(self.get(index));
    }

    #[inline]
    pub fn get(&self, index: usize) -> SortKey {
        SortKey { rank: self.ranks[index], y: self.ys.get(index).copied().unwrap_or_default() }
    }

    /// Iterates over the keys, each packed into one integer.
    pub fn iter(&self) -> impl Iterator<Item = u128> {
        (0..self.ranks.len() as u32).map(|index| self.exact(index))
    }

    /// Makes the quads from `first` on sort as a child does. Their y must be the child's already.
    pub fn join_family(&mut self, first: usize, child: ChildOrder) {
        if first < self.ranks.len() && child.family != FamilyOrder::ROOT {
            self.ranks[first..].fill(SortKey::new(child.z, 0.0, child.tie_break).rank);
            self.families.resize(first, FamilyOrder::ROOT);
            self.families.resize(self.ranks.len(), child.family);
        }
    }

    /// Sets the family positions of the keys that will be pushed next.
    #[inline(always)]
    pub fn add_families(&mut self, families: impl Iterator<Item = FamilyOrder> + Clone) {
        if families.clone().any(|family| family != FamilyOrder::ROOT) {
            self.families.resize(self.ranks.len(), FamilyOrder::ROOT);
            self.families.extend(families);
        }
    }

    /// Prefetches the memory that the next `count` keys will be written to.
    #[inline(always)]
    pub fn prefetch(&self, count: usize) {
        for ahead in (7..count).step_by(8) {
            prefetch(self.ranks.as_ptr_range().end.wrapping_add(ahead));
            prefetch(self.ys.as_ptr_range().end.wrapping_add(ahead));
        }
    }

    #[inline(always)]
    pub fn extend_from_columns(&mut self, ranks: &[u64], ys: &[f64]) {
        self.ranks.extend_from_slice(ranks);
        if self.y_sort {
            self.ys.extend_from_slice(ys);
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.add_families(other.families.iter().copied());
        self.ranks.extend_from_slice(&other.ranks);
        self.ys.extend_from_slice(&other.ys);
    }

    pub fn clear(&mut self) {
        self.ranks.clear();
        self.ys.clear();
        self.families.clear();
    }

    /// The first and the last key, or `None` unless the keys are known to be sorted already.
    pub fn sorted_range(&self) -> Option<[u128; 2]> {
        if self.ranks.is_empty() || !self.families.is_empty() {
            return None;
        }
        let count = self.ranks.len() as u32;
        let sorted =
            if self.y_sort { (0..count).is_sorted_by_key(|at| self.exact(at)) } else { self.ranks.is_sorted() };
        sorted.then(|| [self.exact(0), self.exact(count - 1)])
    }

    #[inline]
    pub fn mark(&self, index: u32) -> OrderMark {
        OrderMark(self.exact(index), self.family(index), index as usize)
    }

    #[inline]
    fn family(&self, index: u32) -> FamilyOrder {
        self.families.get(index as usize).copied().unwrap_or_default()
    }

    /// Compares two keys as their [marks](Self::mark) would compare.
    #[inline(always)]
    fn compare(&self, a: u32, b: u32) -> Ordering {
        let [first, second] = [a, b].map(|index| self.get(index as usize));
        let in_family = || self.family(a).cmp(&self.family(b)).then(a.cmp(&b));
        // Keys that the radix sort could not separate are mostly the very same.
        if first.rank == second.rank && first.y == second.y {
            return in_family();
        }
        first.exact(self.y_sort).cmp(&second.exact(self.y_sort)).then_with(in_family)
    }

    /// Counts the keys that come before `mark`, by binary search. The keys must be sorted.
    pub fn count_before(&self, mark: OrderMark) -> usize {
        let (mut low, mut high) = (0, self.ranks.len() as u32);
        while low < high {
            let middle = low.midpoint(high);
            if self.mark(middle) < mark { low = middle + 1 } else { high = middle }
        }
        low as usize
    }

    /// The key at `index`, packed into one integer.
    #[inline]
    pub fn exact(&self, index: u32) -> u128 {
        self.get(index as usize).exact(self.y_sort)
    }

    /// Fills the sorter with the indices of the keys, in draw order. The sort is stable.
    pub fn sort(&self, sorter: &mut super::sort::Sorter) {
        let exact = |a: u32, b: u32| self.compare(a, b);
        if !self.y_sort {
            return sorter.sort(self.ranks.iter().copied(), exact);
        }
        let [top, bottom] = min_and_max(&self.ys);
        let scale = f64::from(u32::MAX) / (bottom - top);
        // Rounding by adding a large constant can be vectorised, and a cast cannot.
        let height = |y: f64| ((y - top) * scale + ROUNDER).to_bits() as u32;
        sorter.sort(self.ranks.iter().zip(&self.ys).map(|(rank, &y)| rank >> 32 << 32 | u64::from(height(y))), exact);
    }
}

/// The minimum and the maximum of some numbers. Several running results are kept, because with only one, each
/// comparison would wait for the previous comparison.
fn min_and_max(numbers: &[f64]) -> [f64; 2] {
    const LANES: usize = 8;
    let (mut least, mut most) = ([f64::INFINITY; LANES], [f64::NEG_INFINITY; LANES]);
    let mut include = |numbers: &[f64]| {
        for ((least, most), &number) in least.iter_mut().zip(&mut most).zip(numbers) {
            *least = if number < *least { number } else { *least };
            *most = if number > *most { number } else { *most };
        }
    };
    let (chunks, rest) = numbers.as_chunks::<LANES>();
    chunks.iter().for_each(|chunk| include(chunk));
    include(rest);
    [least.into_iter().fold(f64::INFINITY, f64::min), most.into_iter().fold(f64::NEG_INFINITY, f64::max)]
}

/// Pushes an item if the list has spare capacity. Unlike `push`, this function never calls the allocator, so the
/// compiler need not save registers around a call.
#[inline(always)]
pub(super) fn push_if_room<T>(list: &mut Vec<T>, item: T) {
    if list.len() != list.capacity() {
        list.push(item);
    }
}
