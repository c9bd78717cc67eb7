//! Puts each layer's quads in order, groups them into draws, and copies them into the frame.

use super::{
    Scratch,
    bucket::{Bucket, PLACEHOLDER, Style},
    sort::{Entry, Sorter},
    threads,
};
use crate::{Blend, Color, Draw, Filter, LayerId, Layers, Quad, Viewport};

impl Scratch {
    /// Appends all that has been painted to a frame's quads and draws, and empties the buckets.
    pub(super) fn flush(&mut self, layers: &Layers, quads: &mut Vec<Quad>, draws: &mut Vec<Draw>) {
        let Self { canvases, buckets, collators, crew, .. } = self;
        collators.iter_mut().zip(&*buckets).for_each(|(collator, bucket)| collator.inspect(bucket));
        if !threads::sort_layers(collators, buckets) {
            collators.iter_mut().zip(&mut *buckets).for_each(|(collator, bucket)| collator.sort(bucket));
        }

        let mut end = quads.len() as u32;
        for (layer, _) in layers.iter() {
            let (collator, own) = (&mut collators[layer.index()], &buckets[layer.index()]);
            if collator.filled(own).next().is_some() {
                let projection = &canvases[layer.index()].view.projection;
                let transform = projection.relative_to_screen().as_affine2().to_cols_array_2d();
                let (viewport, first_draw) = (projection.viewport, draws.len());
                collator.list_draws(own, &mut Output { layer, viewport, transform, first_draw, end: &mut end, draws });
            }
        }

        let parcels = || layers.iter().flat_map(|(id, _)| collators[id.index()].parcels(&buckets[id.index()]));
        if !crew.copy_out(parcels, quads) {
            parcels().for_each(|parcel| parcel.append_to(quads));
        }
        if quads.len() > end as usize {
            quads.retain(|quad| quad.flags != PLACEHOLDER);
        }
        collators.iter_mut().flat_map(|collator| &mut collator.shares).chain(buckets).for_each(Bucket::clear);
    }
}

/// Quads that go into the frame one after another.
#[derive(Clone, Copy)]
pub(super) enum Parcel<'a> {
    InOrder(&'a [Quad]),
    Picked(&'a [Quad], &'a [Entry]),
}

impl Parcel<'_> {
    fn append_to(self, all: &mut Vec<Quad>) {
        match self {
            Self::InOrder(quads) => all.extend_from_slice(quads),
            Self::Picked(quads, entries) => all.extend(entries.iter().map(|entry| quads[entry.index()])),
        }
    }
}

/// The order of one layer's quads.
#[derive(Clone, Debug, Default)]
pub(super) struct Collator {
    /// What other threads have painted, beside the layer's own bucket.
    pub shares: Vec<Bucket>,
    /// Whether it arrived out of order. Sorting then puts it all in the layer's own bucket.
    shuffled: bool,
    sorter: Sorter,
    run_of_quad: Vec<u32>,
}

impl Collator {
    /// Finds out whether the layer arrived in order.
    fn inspect(&mut self, own: &Bucket) {
        let follows = |before: u128, bucket: &Bucket| {
            bucket.orders.span().filter(|&[first, _]| before <= first).map(|[_, last]| last)
        };
        let in_order = self.filled(own).try_fold(0, follows).is_some();
        self.shuffled = !in_order;
    }

    #[cfg(feature = "threads")]
    pub fn quads_to_sort(&self, own: &Bucket) -> usize {
        self.filled(own).filter(|_| self.shuffled).map(|bucket| bucket.quads.len()).sum()
    }

    pub fn sort(&mut self, own: &mut Bucket) {
        if self.shuffled {
            self.shares.iter_mut().for_each(|share| own.take_from(share));
            own.orders.sort(&mut self.sorter);
        }
    }

    fn filled<'a>(&'a self, own: &'a Bucket) -> impl Iterator<Item = &'a Bucket> {
        self.shares.iter().chain([own]).filter(|bucket| !bucket.quads.is_empty())
    }

    fn list_draws(&mut self, own: &Bucket, output: &mut Output<'_>) {
        if !self.shuffled || own.runs.len() == 1 {
            let runs = self.filled(own).flat_map(Bucket::runs).filter(|(_, range)| !range.is_empty());
            return runs.for_each(|(style, range)| output.append(style, range.len()));
        }
        self.run_of_quad.clear();
        own.runs().zip(0..).for_each(|((_, range), run)| self.run_of_quad.resize(range.end, run));
        let style = |entry: &Entry| &own.runs[self.run_of_quad[entry.index()] as usize].0;
        for alike in self.sorter.sorted().chunk_by(|a, b| style(a) == style(b)) {
            output.append(style(&alike[0]), alike.len());
        }
    }

    fn parcels<'a>(&'a self, own: &'a Bucket) -> impl Iterator<Item = Parcel<'a>> {
        const PICKED_AT_ONCE: usize = 1 << 14;
        let sorted = if self.shuffled { self.sorter.sorted() } else { &[] };
        let in_order = self.filled(own).filter(|_| !self.shuffled).map(|bucket| Parcel::InOrder(&bucket.quads));
        in_order.chain(sorted.chunks(PICKED_AT_ONCE).map(|entries| Parcel::Picked(&own.quads, entries)))
    }
}

struct Output<'a> {
    layer: LayerId,
    viewport: Viewport,
    transform: [[f32; 2]; 3],
    first_draw: usize,
    /// Of the quads that have a draw so far.
    end: &'a mut u32,
    draws: &'a mut Vec<Draw>,
}

impl Output<'_> {
    fn append(&mut self, style: &Style, count: usize) {
        let Style { texture, filter, blend, material, slot, empty } = *style;
        let end = *self.end + if empty { 0 } else { count as u32 };
        let start = std::mem::replace(self.end, end);
        // A solid quad ignores the texture, so it can join any draw.
        let joins = |last: &&mut Draw| {
            (last.blend, last.material, last.slot, slot) == (blend, material, None, None)
                && (texture.is_none() || last.texture.is_none() || (last.texture, last.filter) == (texture, filter))
        };
        if let Some(last) = self.draws[self.first_draw..].last_mut().filter(joins) {
            last.quads.end = end;
            if texture.is_some() {
                (last.texture, last.filter) = (texture, filter);
            }
        } else {
            let Self { layer, viewport, transform, .. } = *self;
            self.draws.push(Draw {
                quads: start..end,
                layer,
                texture,
                filter,
                blend,
                viewport,
                transform,
                material,
                slot,
            });
        }
    }
}

pub(super) fn fill_viewport(
    viewport: Viewport,
    color: Color,
    layer: LayerId,
    quads: &mut Vec<Quad>,
    draws: &mut Vec<Draw>,
) {
    let [width, height] = viewport.size.map(|side| side as f32);
    let quad =
        Quad { rect: [0.0, 0.0, width, height], color: color.premultiplied(), flags: Quad::SOLID, ..Quad::default() };
    let transform = [[1.0, 0.0], [0.0, 1.0], viewport.origin.map(|edge| edge as f32)];
    let style =
        Style { texture: None, filter: Filter::Nearest, blend: Blend::Normal, material: 0, slot: None, empty: false };
    Output { layer, viewport, transform, first_draw: draws.len(), end: &mut (quads.len() as u32), draws }
        .append(&style, 1);
    quads.push(quad);
}
