//! Quads that are waiting to be put in order.

use std::ops::Range;

use super::{
    order::{SortKey, SortKeys, push_if_room},
    parallel,
    sort::Sorter,
    spare::SpareLists,
};
use crate::frame::{Blend, Filter, Key, MaterialId, Quad, TextureId};

/// The flags of a quad that only holds a slot's place in the order, until it is taken out of the frame.
pub(super) const PLACEHOLDER: u16 = u16::MAX;

/// The state that a quad is drawn with.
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
    /// Each style with the index of its first quad. Neighbours mostly share a style.
    pub runs: Vec<(Style, usize)>,
    /// The capacity that `quads` had, if a frame has taken its memory.
    taken_capacity: Option<usize>,
    /// The first and the last sort key, if [`check_order`](Self::check_order) found them all in order.
    pub span: Option<[u128; 2]>,
}

impl QuadList {
    /// The quads that follow have this style.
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

    /// The thread that painted it should call this, while the keys are in its cache.
    pub fn check_order(&mut self) {
        self.span = self.keys.span();
    }

    /// Gives the quads to a frame, with their memory.
    pub fn take_quads(&mut self) -> Vec<Quad> {
        self.taken_capacity = Some(self.quads.capacity());
        std::mem::take(&mut self.quads)
    }

    /// Replaces the memory that a frame has taken with that of the last frame, which is likely to be in the cache still.
    pub fn replace_memory(&mut self, spare: &mut SpareLists) {
        if let Some(capacity) = self.taken_capacity.take() {
            self.quads = spare.take_empty(capacity);
        }
    }

    pub fn has_slots(&self) -> bool {
        self.runs.iter().any(|(style, _)| style.slot.is_some())
    }

    /// Each style, with the quads that have it.
    pub fn runs(&self) -> impl Iterator<Item = (&Style, Range<usize>)> {
        let ends = self.runs.iter().skip(1).map(|&(_, start)| start).chain([self.quads.len()]);
        self.runs.iter().zip(ends).map(|((style, start), end)| (style, *start..end))
    }

    /// Moves all of some other lists to the end of this one, and leaves the sorter with the order of the whole.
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
