//! Draws several blocks of still sprites so that the picture is as if all their quads had been sorted together.
//!
//! The quads within each block are sorted. Between blocks, the order matters only where two quads overlap. So a block
//! is drawn in one piece, except where a quad of a neighbouring block, or another sprite on the layer, has to come
//! between.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::{Span, block::Place, still_block::StillBlock};
use crate::{
    extract::{bin::Bin, order::OrderMark},
    frame::Quad,
    math::Rect,
};

/// One extra draw costs about as much time as uploading this many quads.
const QUADS_PER_DRAW: usize = 16;
/// The most pairs of quads to compare along the border between two blocks.
const PAIR_LIMIT: usize = 1 << 20;

/// The blocks of still sprites that are in view, with the constraints on the order in which their quads are drawn.
#[derive(Debug, Default)]
pub(in crate::extract) struct StillOrder {
    blocks: Vec<Arc<StillBlock>>,
    y_sort: bool,
    /// The ordering constraints between overlapping blocks, sorted by key. The value is `None` if finding them would
    /// take too long.
    constraints: Option<Vec<Constraint>>,
}

/// An ordering constraint: the quads of `block` up to index `end` must be drawn before the quad with the sort key
/// `key`.
#[derive(Clone, Copy, Debug)]
struct Constraint {
    key: u128,
    block: usize,
    end: u32,
}

/// Working memory for [`StillOrder::paint`].
#[derive(Debug, Default)]
pub(in crate::extract) struct Cursors {
    /// The sort keys of the layer's other quads and spans that fall between the still sprites in the draw order.
    cuts: Vec<u128>,
    /// How many quads of each block have been drawn.
    drawn: Vec<u32>,
}

impl StillOrder {
    pub(super) fn new(blocks: Vec<Arc<StillBlock>>, y_sort: bool) -> Self {
        let mut order = Self { blocks, y_sort, constraints: None };
        order.constraints = order.find_constraints();
        order
    }

    pub(super) fn has_blocks(&self, blocks: &[Arc<StillBlock>]) -> bool {
        self.blocks.iter().map(Arc::as_ptr).eq(blocks.iter().map(Arc::as_ptr))
    }

    /// Adds the blocks to `spans`, once the rest of the layer is in `bin`, `spans` and `from_threads`. If that would
    /// take too many draws, the blocks' quads are copied into the bin instead.
    pub fn paint(
        &self,
        bin: &mut Bin,
        spans: &mut Vec<Span>,
        from_threads: impl Iterator<Item = u128>,
        Cursors { cuts, drawn }: &mut Cursors,
    ) {
        let ends = self.blocks.iter().flat_map(|block| [block.keys[0], block.keys[block.keys.len() - 1]]);
        let ends = ends.map(|key| key.exact(self.y_sort));
        let Some((least, most)) = ends.clone().min().zip(ends.max()) else { return };
        let place = Place::of(DVec2::ZERO, &bin.canvas.view.projection);
        let most_draws = self.blocks.iter().map(|block| block.keys.len()).sum::<usize>() / QUADS_PER_DRAW;

        cuts.clear();
        let others = bin.list.keys.iter().chain(from_threads).chain(spans.iter().map(|span| span.before.0));
        for key in others.filter(|key| (least..=most).contains(key)) {
            if cuts.last() != Some(&key) {
                cuts.push(key);
            }
            if cuts.len() * self.blocks.len() > most_draws {
                break;
            }
        }
        cuts.sort_unstable();
        // A child sprite has the same sort key as its root, and only the layer's full sort can tell which of the two is
        // in front.
        let has_tie = || {
            cuts.iter().any(|&cut| {
                (0..self.blocks.len()).any(|block| self.count_before(block, cut) != self.count_before(block, cut + 1))
            })
        };
        let is_cheap = |constraints: &&Vec<Constraint>| {
            constraints.len() + (cuts.len() + 1) * self.blocks.len() <= most_draws && !has_tie()
        };
        let Some(constraints) = self.constraints.as_ref().filter(is_cheap) else {
            return self.paint_plain(bin, &place);
        };

        drawn.clear();
        drawn.resize(self.blocks.len(), 0);
        let mut draw = |Constraint { key, block, end }: Constraint| {
            if drawn[block] < end {
                let quads = std::mem::replace(&mut drawn[block], end)..end;
                let block = self.blocks[block].block.clone();
                spans.push(Span { before: OrderMark::before(key), block, quads, place });
            }
        };
        let mut constraints = constraints.iter().copied().peekable();
        for &cut in cuts.iter().chain([&(most + 1)]) {
            std::iter::from_fn(|| constraints.next_if(|constraint| constraint.key < cut)).for_each(&mut draw);
            (0..self.blocks.len())
                .for_each(|block| draw(Constraint { key: cut, block, end: self.count_before(block, cut) }));
        }
    }

    fn count_before(&self, block: usize, key: u128) -> u32 {
        self.blocks[block].keys.partition_point(|own| own.exact(self.y_sort) < key) as u32
    }

    fn paint_plain(&self, bin: &mut Bin, place: &Place) {
        let [low, high] = bin.canvas.relative_window().map(|corner| corner.as_vec2());
        for StillBlock { block, keys, .. } in self.blocks.iter().map(|block| &**block) {
            let offset = place.offset_of(block);
            let fine = place.fine.as_vec2().into();
            for (style, range) in block.runs_in(0..keys.len() as u32) {
                bin.list.begin_run(*style);
                for index in range.map(|index| index as usize) {
                    let quad = block.batch.quads()[index].moved(offset).moved(fine);
                    let [min, max] = box_of(&quad);
                    if min.cmplt(high).all() && low.cmplt(max).all() {
                        bin.list.quads.push(quad);
                        bin.list.keys.push(keys[index]);
                    }
                }
            }
        }
    }

    fn find_constraints(&self) -> Option<Vec<Constraint>> {
        let mut constraints = Vec::new();
        for (a, b) in (0..self.blocks.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if self.blocks[a].bounds.overlaps(&self.blocks[b].bounds) {
                let (near_b, near_a) = (self.quads_near(a, b), self.quads_near(b, a));
                if near_b.len() * near_a.len() > PAIR_LIMIT {
                    return None;
                }
                for (later, earlier, block) in [(&near_b, &near_a, b), (&near_a, &near_b, a)] {
                    for &(key, bounds, _) in later {
                        let beneath = earlier.iter().rfind(|(own, other, _)| *own < key && other.overlaps(&bounds));
                        constraints.extend(beneath.map(|&(_, _, index)| Constraint { key, block, end: index + 1 }));
                    }
                }
            }
        }
        constraints.sort_unstable_by_key(|constraint| constraint.key);
        Some(constraints)
    }

    /// The sort key, bounding box and index of each quad in block `one` that overlaps the bounding box of block
    /// `other`.
    fn quads_near(&self, one: usize, other: usize) -> Vec<(u128, Rect, u32)> {
        let StillBlock { block, keys, .. } = &*self.blocks[one];
        let other = &self.blocks[other];
        let boxes = block.batch.quads().iter().map(|quad| {
            let [min, max] = box_of(quad).map(|corner| block.origin + corner.as_dvec2());
            Rect::new(min.into(), max.into())
        });
        let near = boxes.zip(keys).zip(0..).filter(|((bounds, _), _)| bounds.overlaps(&other.bounds_with_y_down()));
        near.map(|((bounds, key), index)| (key.exact(self.y_sort), bounds, index)).collect()
    }
}

fn box_of(quad: &Quad) -> [Vec2; 2] {
    let [a, b, c, d] = quad.corners().map(Vec2::from);
    [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
}
