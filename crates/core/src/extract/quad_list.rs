//! A layer's unsorted quads, with their sort keys and styles.

use std::ops::Range;

use super::{
    order::{SortKey, SortKeys, push_if_room},
    parallel,
    sort::Sorter,
    spare::SpareLists,
};
use crate::frame::{Blend, Filter, Key, MaterialId, Quad, TextureId};

/// The flags that mark a placeholder quad. A placeholder holds a slot's position in the draw order during sorting, and
/// is then removed.
pub(super) const PLACEHOLDER: u16 = u16::MAX;

/// The render state that a quad is drawn with. Neighbouring quads with the same style can share a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub texture: Option<TextureId>,
    pub filter: Filter,
    pub blend: Blend,
    pub material: MaterialId,
    pub slot: Option<Key>,
    pub is_placeholder: bool,
}

/// The quads of one layer, in the order in which they arrived.
#[derive(Clone, Debug, Default)]
pub(super) struct QuadList {
    pub quads: Vec<Quad>,
    pub keys: SortKeys,
    /// The runs of quads that share a style: each style with the index of its first quad.
    pub runs: Vec<(Style, usize)>,
    /// The capacity that `quads` had before a frame took its memory, or `None` if the list still has its memory.
    taken_capacity: Option<usize>,
    /// The first and the last sort key, if [`check_order`](Self::check_order) found that the keys are already sorted.
    pub sorted_range: Option<[u128; 2]>,
}

impl QuadList {
    /// Sets the style of the quads that are pushed next.
    pub fn begin_run(&mut self, style: Style) {
        self.begin_run_at(style, self.quads.len());
    }

    fn begin_run_at(&mut self, style: Style, first: usize) {
        if self.runs.last().is_none_or(|(last, _)| *last != style) {
            self.runs.pop_if(|(_, start)| *start == first);
            self.runs.push((style, first));
        }
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.quads.len() != self.quads.capacity() && self.keys.has_room()
    }

    #[inline(always)]
    pub fn push_if_room(&mut self, quad: Quad, key: SortKey) {
        push_if_room(&mut self.quads, quad);
        self.keys.push_if_room(key);
    }

    /// Records whether the quads are already sorted. The thread that painted the list should call this method, while
    /// the keys are in that thread's CPU cache.
    pub fn check_order(&mut self) {
        self.sorted_range = self.keys.sorted_range();
    }

    /// Moves the quads and their memory out of the list, for a frame to keep.
    pub fn take_quads(&mut self) -> Vec<Quad> {
        self.taken_capacity = Some(self.quads.capacity());
        std::mem::take(&mut self.quads)
    }

    /// If a frame has taken the list's memory, takes replacement memory from the last frame, which is probably still in
    /// the CPU cache.
    pub fn replace_memory(&mut self, spare: &mut SpareLists) {
        if let Some(capacity) = self.taken_capacity.take() {
            self.quads = spare.take_empty(capacity);
        }
    }

    /// The style of the quad with this index.
    pub fn style_of(&self, index: usize) -> &Style {
        &self.runs[self.runs.partition_point(|&(_, start)| start <= index) - 1].0
    }

    pub fn has_slots(&self) -> bool {
        self.runs.iter().any(|(style, _)| style.slot.is_some())
    }

    /// Iterates over the runs of quads that share a style, as each style with its range of quads.
    pub fn runs(&self) -> impl Iterator<Item = (&Style, Range<usize>)> {
        let ends = self.runs.iter().skip(1).map(|&(_, start)| start).chain([self.quads.len()]);
        self.runs.iter().zip(ends).map(|((style, start), end)| (style, *start..end))
    }

    /// Moves the quads of `others` to the end of this list, and fills `sorter` with the draw order of all the quads.
    pub fn append_and_sort(&mut self, others: &mut [Self], sorter: &mut Sorter) {
        let mut count = self.quads.len();
        for other in &*others {
            other.runs.iter().for_each(|&(style, start)| self.begin_run_at(style, count + start));
            count += other.quads.len();
        }
        let sort = || {
            others.iter().for_each(|other| self.keys.append(&other.keys));
            self.keys.sort(sorter);
        };
        parallel::join(count, sort, || others.iter().for_each(|other| self.quads.extend_from_slice(&other.quads)));
        others.iter_mut().for_each(Self::clear);
    }

    pub fn clear(&mut self) {
        self.quads.clear();
        self.keys.clear();
        self.runs.clear();
    }
}
