//! Collects one layer's quads as they arrive.

use std::ops::Range;

use super::{
    order::{Order, Orders, push_if_room},
    plain::Stencil,
    template::Template,
};
use crate::{Blend, Filter, Quad, TextureId};

/// The flags of a quad whose style is empty, until it is taken out of the frame.
pub(super) const PLACEHOLDER: u16 = u16::MAX;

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
    pub quads: Vec<Quad>,
    pub orders: Orders,
    /// Each style with the index of its first quad. Neighbours mostly share a style.
    pub runs: Vec<(Style, usize)>,
    /// How the last sprite was drawn, as long as its style is that of the last run.
    pub stencil: Option<Stencil>,
    pub template: Template,
    /// How many sprites have not matched the template.
    pub misses: u32,
}

impl Bucket {
    #[inline]
    pub fn push(&mut self, order: Order, quad: Quad, style: Style) {
        self.begin_run(style);
        self.push_alike(order, if style.empty { Quad { flags: PLACEHOLDER, ..quad } } else { quad });
    }

    #[inline]
    pub fn begin_run(&mut self, style: Style) {
        if self.runs.last().is_none_or(|(last, _)| *last != style) {
            self.runs.pop_if(|(_, start)| *start == self.quads.len());
            self.runs.push((style, self.quads.len()));
            (self.stencil, self.template) = Default::default();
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

    /// As [`push_alike`](Self::push_alike), when it [has room](Self::has_room). It makes no call that could allocate.
    #[inline(always)]
    pub fn push_into_room(&mut self, order: Order, quad: Quad) {
        push_if_room(&mut self.quads, quad);
        self.orders.push_into_room(order);
    }

    /// Each style, with the quads that have it.
    pub fn runs(&self) -> impl Iterator<Item = (&Style, Range<usize>)> {
        let ends = self.runs.iter().skip(1).map(|&(_, start)| start).chain([self.quads.len()]);
        self.runs.iter().zip(ends).map(|((style, start), end)| (style, *start..end))
    }

    pub fn take_from(&mut self, other: &mut Self) {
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
        (self.stencil, self.template, self.misses) = Default::default();
    }
}
