//! Quads in coordinates of their own, and how those are brought into a view with no crack between neighbours.

use std::{ops::Range, sync::Arc};

use glam::DVec2;

use crate::{
    camera::Projection,
    extract::{
        bin::Bin,
        canvas::Canvas,
        order::OrderMark,
        quad_list::{QuadList, Style},
    },
    frame::Batch,
    math::Rect,
    scene::{Appearance, Image},
    stage::Stage,
};

/// Where a block's [room](room_for) covers more screen pixels than this, its f32 coordinates could be seen to round.
const MOST_PIXELS: f64 = 32_768.0;

#[derive(Debug)]
pub(in crate::extract) struct Block {
    pub batch: Batch,
    /// As in a [`QuadList`].
    runs: Vec<(Style, usize)>,
    /// What its quads are measured from, with y down.
    pub(super) origin: DVec2,
}

/// Some of a block's quads, ready to be drawn.
#[derive(Clone, Debug)]
pub(in crate::extract) struct Span {
    /// It is drawn before the layer's quads from this mark on.
    pub before: OrderMark,
    pub block: Arc<Block>,
    pub quads: Range<u32>,
    pub place: Place,
}

/// Where an origin is from the middle of a view, with y down.
#[derive(Clone, Copy, Debug)]
pub(in crate::extract) struct Place {
    /// Few enough bits that f32 holds it exactly, with a block's origin added.
    coarse: DVec2,
    /// The rest, a small part of a pixel. It goes into the transform that neighbours share.
    pub fine: DVec2,
}

impl Place {
    /// `origin` is on the layer.
    pub(super) fn of(origin: DVec2, projection: &Projection) -> Self {
        let step = Self::step(projection);
        let [origin, center] = [origin, projection.center].map(|point| point * DVec2::new(1.0, projection.y_sign));
        let [coarse_origin, coarse_center] = [origin, center].map(|point| (point / step).round() * step);
        Self { coarse: coarse_origin - coarse_center, fine: (origin - coarse_origin) - (center - coarse_center) }
    }

    /// A power of two, and at most a 64th of a pixel.
    pub(super) fn step(projection: &Projection) -> f64 {
        power_of_two_above(1.0 / (128.0 * projection.pixels_per_unit))
    }

    pub fn offset_of(&self, block: &Block) -> [f32; 2] {
        (self.coarse + block.origin).as_vec2().into()
    }
}

impl Block {
    /// A bin that keeps all that is added to it, which must be within `content` on the layer.
    ///
    /// Its quads' coordinates run from `room` to twice that, where f32 numbers are evenly spaced. So an edge that two
    /// blocks share is rounded to the same place in both.
    pub(super) fn start(canvas: &Canvas, content: &Rect, room: f64) -> Bin {
        let (mut canvas, down) = (*canvas, DVec2::new(1.0, canvas.view.projection.y_sign));
        let corner = (DVec2::from(content.min) * down).min(DVec2::from(content.max) * down);
        let center = ((corner / (room / 8.0)).floor() * (room / 8.0) - room) * down;
        // At this scale the view is so large that nothing is cut to fit it.
        canvas.view.projection = Projection { center, pixels_per_unit: 1.0 / (16.0 * room), ..canvas.view.projection };
        canvas.window = Rect::around(center, DVec2::splat(4.0 * room));
        Bin::new(canvas)
    }

    /// If it is just like `old`, it is `old`, which the renderer has already.
    pub(super) fn finish(bin: &Bin, old: Option<&Arc<Self>>) -> Arc<Self> {
        let (QuadList { quads, runs, .. }, projection) = (&bin.list, &bin.canvas.view.projection);
        let origin = projection.center * DVec2::new(1.0, projection.y_sign);
        let same = old.filter(|old| old.origin == origin && old.runs == *runs && old.batch.quads() == quads);
        same.cloned().unwrap_or_else(|| Arc::new(Self { batch: Batch::retained(quads), runs: runs.clone(), origin }))
    }

    /// Each style among some of its quads, with those that have it.
    pub fn runs_in(&self, quads: Range<u32>) -> impl Iterator<Item = (&Style, Range<u32>)> {
        let first = self.runs.partition_point(|&(_, start)| start <= quads.start as usize).saturating_sub(1);
        let ends = self.runs.iter().skip(first + 1).map(|&(_, start)| start as u32).chain([u32::MAX]);
        (self.runs[first..].iter().zip(ends))
            .map(move |((style, start), end)| (style, quads.start.max(*start as u32)..quads.end.min(end)))
            .take_while(|(_, quads)| !quads.is_empty())
    }
}

/// A power of two that leaves content of this size some slack, or `None` if that is too large for the view's scale.
pub(super) fn room_for(size: [f64; 2], projection: &Projection) -> Option<f64> {
    let room = power_of_two_above(size[0].max(size[1]) * 8.0 / 7.0);
    ((1e-20..1e20).contains(&room) && room * projection.pixels_per_unit <= MOST_PIXELS).then_some(room)
}

pub(super) fn power_of_two_above(number: f64) -> f64 {
    f64::from_bits(number.to_bits() >> 52 << 52) * 2.0
}

/// The images that a block was made from. An image never moves on its page, but it can be removed.
#[derive(Debug, Default)]
pub(super) struct UsedImages(Vec<(Image, bool)>);

impl UsedImages {
    pub fn note(&mut self, appearance: Appearance, stage: &Stage) {
        if let Appearance::Image(image) = appearance
            && self.0.last().is_none_or(|(last, _)| last.handle() != image.handle())
        {
            self.0.push((image, stage.textures.contains(image)));
        }
    }

    pub fn finished(mut self) -> Self {
        self.0.sort_unstable_by_key(|(image, _)| image.handle());
        self.0.dedup_by_key(|(image, _)| image.handle());
        self.0.shrink_to_fit();
        self
    }

    pub fn are_unchanged(&self, stage: &Stage) -> bool {
        self.0.iter().all(|&(image, was_there)| stage.textures.contains(image) == was_there)
    }
}
