//! Puts each layer's quads in order, groups them into draws, and copies them into the frame.

use super::{
    batch::{PLACEHOLDER, QuadList, Style},
    paint::Scratch,
    sort::{Entry, Sorter},
    threads,
};
use crate::{
    frame::{Blend, Color, Draw, Filter, Frame, LayerId, Quad, Viewport},
    scene::Layers,
};

impl Scratch {
    /// Appends all that has been painted to a frame.
    pub(super) fn flush(&mut self, layers: &Layers, frame: &mut Frame) {
        let Self { batches, orders, .. } = self;
        for (order, batch) in orders.iter_mut().zip(&*batches) {
            order.check(&batch.list);
        }
        if !threads::sort_layers(orders, batches) {
            for (order, batch) in orders.iter_mut().zip(&mut *batches) {
                order.sort(&mut batch.list);
            }
        }

        let mut end = frame.quads.len() as u32;
        for (layer, _) in layers.iter() {
            let (order, batch) = (&mut orders[layer.index()], &batches[layer.index()]);
            if order.lists(&batch.list).next().is_some() {
                let projection = &batch.canvas.view.projection;
                let transform = projection.relative_to_screen().as_affine2().to_cols_array_2d();
                let mut writer = DrawWriter::new(&mut frame.draws, end, layer, projection.viewport, transform);
                order.write_draws(&batch.list, &mut writer);
                end = writer.end;
            }
        }

        let slices = || layers.iter().flat_map(|(id, _)| orders[id.index()].slices(&batches[id.index()].list));
        if !self.threads.copy_quads(slices, &mut frame.quads) {
            slices().for_each(|slice| slice.append_to(&mut frame.quads));
        }
        if frame.quads.len() > end as usize {
            frame.quads.retain(|quad| quad.flags != PLACEHOLDER);
        }
        orders.iter_mut().flat_map(|order| &mut order.from_threads).for_each(QuadList::clear);
    }
}

/// Quads that go into the frame one after another.
#[derive(Clone, Copy)]
pub(super) enum QuadSlice<'a> {
    InOrder(&'a [Quad]),
    /// Those that the entries name.
    Indexed(&'a [Quad], &'a [Entry]),
}

impl QuadSlice<'_> {
    fn append_to(self, all: &mut Vec<Quad>) {
        match self {
            Self::InOrder(quads) => all.extend_from_slice(quads),
            Self::Indexed(quads, entries) => all.extend(entries.iter().map(|entry| quads[entry.index()])),
        }
    }
}

/// The order of one layer's quads. Its methods take the layer's `own` list, which the calling thread has painted.
#[derive(Clone, Debug, Default)]
pub(super) struct LayerOrder {
    /// What other threads have painted. These come before the layer's own list.
    pub from_threads: Vec<QuadList>,
    /// Sorting moves all the quads into the layer's own list.
    needs_sorting: bool,
    sorter: Sorter,
    run_of_quad: Vec<u32>,
}

impl LayerOrder {
    /// Finds out whether the quads arrived in order.
    fn check(&mut self, own: &QuadList) {
        let last_if_in_order = |before: u128, list: &QuadList| {
            let [first, last] = list.keys.span()?;
            (before <= first).then_some(last)
        };
        let in_order = self.lists(own).try_fold(0, last_if_in_order).is_some();
        self.needs_sorting = !in_order;
    }

    #[cfg(feature = "threads")]
    pub fn quads_to_sort(&self, own: &QuadList) -> usize {
        if self.needs_sorting { self.lists(own).map(|list| list.quads.len()).sum() } else { 0 }
    }

    pub fn sort(&mut self, own: &mut QuadList) {
        if self.needs_sorting {
            for list in &mut self.from_threads {
                own.append(list);
            }
            own.keys.sort(&mut self.sorter);
        }
    }

    /// The lists that are not empty.
    fn lists<'a>(&'a self, own: &'a QuadList) -> impl Iterator<Item = &'a QuadList> {
        self.from_threads.iter().chain([own]).filter(|list| !list.quads.is_empty())
    }

    fn write_draws(&mut self, own: &QuadList, writer: &mut DrawWriter<'_>) {
        if !self.needs_sorting || own.runs.len() == 1 {
            for (style, range) in self.lists(own).flat_map(QuadList::runs).filter(|(_, range)| !range.is_empty()) {
                writer.append(style, range.len());
            }
            return;
        }
        self.run_of_quad.clear();
        for ((_, range), run) in own.runs().zip(0..) {
            self.run_of_quad.resize(range.end, run);
        }
        let style = |entry: &Entry| &own.runs[self.run_of_quad[entry.index()] as usize].0;
        for alike in self.sorter.sorted().chunk_by(|a, b| style(a) == style(b)) {
            writer.append(style(&alike[0]), alike.len());
        }
    }

    fn slices<'a>(&'a self, own: &'a QuadList) -> impl Iterator<Item = QuadSlice<'a>> {
        /// Short enough for threads to share a layer.
        const SLICE_LENGTH: usize = 1 << 14;
        let (sorted, list_count) = if self.needs_sorting { (self.sorter.sorted(), 0) } else { (&[][..], usize::MAX) };
        let in_order = self.lists(own).take(list_count).map(|list| QuadSlice::InOrder(&list.quads));
        in_order.chain(sorted.chunks(SLICE_LENGTH).map(|entries| QuadSlice::Indexed(&own.quads, entries)))
    }
}

/// Appends the draws of one layer, joining those that can be one.
struct DrawWriter<'a> {
    draws: &'a mut Vec<Draw>,
    first_draw: usize,
    /// The number of quads that have a draw so far.
    end: u32,
    layer: LayerId,
    viewport: Viewport,
    transform: [[f32; 2]; 3],
}

impl<'a> DrawWriter<'a> {
    fn new(draws: &'a mut Vec<Draw>, end: u32, layer: LayerId, viewport: Viewport, transform: [[f32; 2]; 3]) -> Self {
        Self { first_draw: draws.len(), draws, end, layer, viewport, transform }
    }

    fn append(&mut self, style: &Style, count: usize) {
        let Style { texture, filter, blend, material, slot, is_placeholder } = *style;
        let start = self.end;
        let end = start + if is_placeholder { 0 } else { count as u32 };
        self.end = end;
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

pub(super) fn fill_viewport(frame: &mut Frame, viewport: Viewport, color: Color, layer: LayerId) {
    let [width, height] = viewport.size.map(|side| side as f32);
    let transform = [[1.0, 0.0], [0.0, 1.0], viewport.origin.map(|edge| edge as f32)];
    let style = Style {
        texture: None,
        filter: Filter::Nearest,
        blend: Blend::Normal,
        material: 0,
        slot: None,
        is_placeholder: false,
    };
    DrawWriter::new(&mut frame.draws, frame.quads.len() as u32, layer, viewport, transform).append(&style, 1);
    let rect = [0.0, 0.0, width, height];
    frame.quads.push(Quad { rect, color: color.premultiplied(), flags: Quad::SOLID, ..Quad::default() });
}
