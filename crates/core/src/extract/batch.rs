//! Puts one layer's quads in order and groups them into draws.

use super::{
    plain::{Stencil, Template},
    sort::Sorter,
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

/// One number that sorts by z, then y, then the tie-break.
#[inline]
pub(super) fn order(z: f32, y: f64, tie_break: u32) -> u128 {
    // Adding zero makes -0 equal to 0. Flipping bits by the sign makes the bit patterns sort as the numbers do.
    let (z, y) = ((z + 0.0).to_bits(), (y + 0.0).to_bits());
    let z = z ^ ((z.cast_signed() >> 31).cast_unsigned() | 1 << 31);
    let y = y ^ ((y.cast_signed() >> 63).cast_unsigned() | 1 << 63);
    u128::from(z) << 96 | u128::from(y) << 32 | u128::from(tie_break)
}

/// The quads of one layer as they arrive.
#[derive(Clone, Debug, Default)]
pub(super) struct Bucket {
    quads: Vec<Quad>,
    orders: Vec<u128>,
    last_order: u128,
    out_of_order: bool,
    /// Each style with the index of its first quad. Neighbours mostly share a style.
    runs: Vec<(Style, usize)>,
    run_of_quad: Vec<u32>,
    sorter: Sorter,
    /// How the last sprite was drawn, as long as its style is that of the last run.
    pub stencil: Option<Stencil>,
    pub template: Option<Template>,
}

impl Bucket {
    #[inline]
    pub fn push(&mut self, order: u128, quad: Quad, style: Style) {
        self.begin_run(style);
        self.push_alike(order, quad);
    }

    #[inline]
    pub fn begin_run(&mut self, style: Style) {
        if self.runs.last().is_none_or(|(last, _)| *last != style) {
            self.runs.push((style, self.quads.len()));
            (self.stencil, self.template) = (None, None);
        }
    }

    /// In the style of the last run.
    #[inline(always)]
    pub fn push_alike(&mut self, order: u128, quad: Quad) {
        self.out_of_order |= order < std::mem::replace(&mut self.last_order, order);
        self.quads.push(quad);
        self.orders.push(order);
    }

    /// Appends the layer to a frame's quads and draws, and empties the bucket.
    pub fn flush(&mut self, layer: LayerId, projection: &Projection, quads: &mut Vec<Quad>, draws: &mut Vec<Draw>) {
        if self.runs.is_empty() {
            return;
        }
        let transform = projection.relative_to_screen().as_affine2().to_cols_array_2d();
        let mut output =
            Output { layer, viewport: projection.viewport, transform, first_draw: draws.len(), quads, draws };
        let ends = self.runs.iter().skip(1).map(|&(_, start)| start).chain([self.quads.len()]);
        let runs = self.runs.iter().zip(ends).map(|((style, start), end)| (style, *start..end));
        if !self.out_of_order {
            runs.for_each(|(style, range)| output.append(style, |all| all.extend_from_slice(&self.quads[range])));
        } else if let [(style, _)] = &self.runs[..] {
            let sorted = self.sorter.sort(&self.orders);
            output.append(style, |all| all.extend(sorted.iter().map(|&index| self.quads[index as usize])));
        } else {
            self.run_of_quad.clear();
            runs.zip(0..).for_each(|((_, range), run)| self.run_of_quad.resize(range.end, run));
            let style = |index: &u32| &self.runs[self.run_of_quad[*index as usize] as usize].0;
            for alike in self.sorter.sort(&self.orders).chunk_by(|a, b| style(a) == style(b)) {
                output
                    .append(style(&alike[0]), |all| all.extend(alike.iter().map(|&index| self.quads[index as usize])));
            }
        }
        self.quads.clear();
        self.orders.clear();
        self.runs.clear();
        (self.last_order, self.out_of_order, self.stencil, self.template) = (0, false, None, None);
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
