//! Puts one layer's quads in order and groups them into draws.

use std::ops::Range;

use super::{
    order::{Order, Orders},
    plain::Stencil,
    sort::Sorter,
    template::Template,
};
use crate::{Blend, Color, Draw, Filter, LayerId, Quad, TextureId, Viewport, view::Projection};

/// The state that a quad is drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub texture: Option<TextureId>,
    pub filter: Filter,
    pub blend: Blend,
    pub material: u32,
    pub slot: Option<crate::Key>,
    /// The quad only holds a place in the order, and is left out of the frame.
    pub empty: bool,
}

/// Quads of one layer as they arrive.
#[derive(Clone, Debug, Default)]
pub(super) struct Bucket {
    quads: Vec<Quad>,
    pub orders: Orders,
    /// Each style with the index of its first quad. Neighbours mostly share a style.
    runs: Vec<(Style, usize)>,
    /// How the last sprite was drawn, as long as its style is that of the last run.
    pub stencil: Option<Stencil>,
    pub template: Option<Template>,
    /// How many sprites have not matched the template.
    pub misses: u32,
}

impl Bucket {
    #[inline]
    pub fn push(&mut self, order: Order, quad: Quad, style: Style) {
        self.begin_run(style);
        self.push_alike(order, quad);
    }

    #[inline]
    pub fn begin_run(&mut self, style: Style) {
        if self.runs.last().is_none_or(|(last, _)| *last != style) {
            self.runs.pop_if(|(_, start)| *start == self.quads.len());
            self.runs.push((style, self.quads.len()));
            (self.stencil, self.template) = (None, None);
        }
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.quads.len() != self.quads.capacity() && self.orders.has_room()
    }

    /// In the style of the last run.
    #[inline(always)]
    pub fn push_alike(&mut self, order: Order, quad: Quad) {
        self.quads.push(quad);
        self.orders.push(order);
    }

    fn runs(&self) -> impl Iterator<Item = (&Style, Range<usize>)> {
        let ends = self.runs.iter().skip(1).map(|&(_, start)| start).chain([self.quads.len()]);
        self.runs.iter().zip(ends).map(|((style, start), end)| (style, *start..end))
    }

    fn take_from(&mut self, other: &mut Self) {
        for (style, range) in other.runs() {
            self.begin_run(*style);
            self.quads.extend_from_slice(&other.quads[range]);
        }
        self.orders.append(&other.orders);
        other.clear();
    }

    pub fn clear(&mut self) {
        self.quads.clear();
        self.orders.clear();
        self.runs.clear();
        (self.stencil, self.template, self.misses) = (None, None, 0);
    }
}

/// Takes one layer from its buckets into a frame.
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
    pub fn inspect(&mut self, own: &Bucket) {
        let mut filled = self.shares.iter().chain([own]).filter(|bucket| !bucket.quads.is_empty());
        let follows = |before: u128, bucket: &Bucket| {
            bucket.orders.span().filter(|&[first, _]| before <= first).map(|[_, last]| last)
        };
        self.shuffled = filled.try_fold(0, follows).is_none();
    }

    #[cfg(feature = "threads")]
    pub fn quads_to_sort(&self, own: &Bucket) -> usize {
        self.shares.iter().chain([own]).filter(|_| self.shuffled).map(|bucket| bucket.quads.len()).sum()
    }

    pub fn sort(&mut self, own: &mut Bucket) {
        if self.shuffled {
            self.shares.iter_mut().for_each(|share| own.take_from(share));
            own.orders.sort(&mut self.sorter);
        }
    }

    /// Appends the sorted layer to a frame's quads and draws, and empties its buckets.
    pub fn flush(
        &mut self,
        own: &mut Bucket,
        (layer, projection): (LayerId, &Projection),
        quads: &mut Vec<Quad>,
        draws: &mut Vec<Draw>,
    ) {
        if self.shares.iter().chain([&*own]).all(|bucket| bucket.runs.is_empty() && bucket.misses == 0) {
            return;
        }
        let transform = projection.relative_to_screen().as_affine2().to_cols_array_2d();
        let mut output =
            Output { layer, viewport: projection.viewport, transform, first_draw: draws.len(), quads, draws };
        if self.shuffled {
            self.write_sorted(own, &mut output);
        } else {
            for bucket in self.shares.iter().chain([&*own]) {
                for (style, range) in bucket.runs().filter(|(_, range)| !range.is_empty()) {
                    output.append(style, |all| all.extend_from_slice(&bucket.quads[range]));
                }
            }
        }
        self.shares.iter_mut().chain([own]).for_each(Bucket::clear);
    }

    fn write_sorted(&mut self, bucket: &Bucket, output: &mut Output<'_>) {
        let mut sorted = self.sorter.sorted();
        if let [(style, _)] = &bucket.runs[..] {
            return output.append(style, |all| all.extend(sorted.map(|index| bucket.quads[index])));
        }
        self.run_of_quad.clear();
        bucket.runs().zip(0..).for_each(|((_, range), run)| self.run_of_quad.resize(range.end, run));
        let style_of = |index: usize| &bucket.runs[self.run_of_quad[index] as usize].0;
        while let Some(style) = sorted.clone().next().map(style_of) {
            let alike = sorted.clone().take_while(|&index| style_of(index) == style);
            let count = alike.clone().count();
            output.append(style, |all| all.extend(alike.map(|index| bucket.quads[index])));
            sorted.nth(count - 1);
        }
    }
}

struct Output<'a> {
    layer: LayerId,
    viewport: Viewport,
    transform: [[f32; 2]; 3],
    first_draw: usize,
    quads: &'a mut Vec<Quad>,
    draws: &'a mut Vec<Draw>,
}

impl Output<'_> {
    fn append(&mut self, style: &Style, add_quads: impl FnOnce(&mut Vec<Quad>)) {
        let Style { texture, filter, blend, material, slot, empty } = *style;
        let start = self.quads.len() as u32;
        if !empty {
            add_quads(self.quads);
        }
        let end = self.quads.len() as u32;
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
    Output { layer, viewport, transform, first_draw: draws.len(), quads, draws }.append(&style, |all| all.push(quad));
}
