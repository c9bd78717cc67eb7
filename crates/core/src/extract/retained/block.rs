//! Blocks of cached quads in local coordinates, and the offsets that place blocks in a view with no crack between
//! neighbours.

use std::{hash::BuildHasher, ops::Range, sync::Arc};

use foldhash::quality::FixedState;
use glam::DVec2;

use crate::{
    camera::Projection,
    extract::{
        bin::Bin,
        canvas::Canvas,
        order::OrderMark,
        quad_list::{QuadList, Style},
    },
    frame::{Batch, Quad},
    math::Rect,
    scene::{Appearance, Image},
    stage::Stage,
};

/// The limit on a block's [coordinate range](room_for) in screen pixels. In a larger block, the rounding of f32
/// coordinates could become visible.
const MAX_PIXELS: f64 = 32_768.0;

/// A retained batch of tiles or still sprites, with the styles of its quads.
#[derive(Debug)]
pub(in crate::extract) struct Block {
    pub batch: Batch,
    /// The runs of quads that share a style: each style with the index of its first quad.
    runs: Vec<(Style, usize)>,
    /// The point that the block's quad coordinates are measured from, with y down.
    pub(super) origin: DVec2,
    /// A hash of the block's opaque quads. New pixels in an image can change those while every quad stays the same.
    opaque_hash: u64,
}

/// A range of a block's quads, with its position in the view and in the layer's draw order.
#[derive(Clone, Debug)]
pub(in crate::extract) struct Span {
    /// The span's position in the draw order: the span is drawn before the layer's transient quads from this mark on.
    pub before: OrderMark,
    pub block: Arc<Block>,
    pub quads: Range<u32>,
    pub place: Place,
}

/// The offset from a view's centre to an origin, with y down. The offset is split into two parts to keep its precision
/// in f32.
#[derive(Clone, Copy, Debug)]
pub(in crate::extract) struct Place {
    /// The offset rounded to so few bits that f32 holds it exactly, even with a block's origin added.
    coarse: DVec2,
    /// The remainder of the offset, a small fraction of a pixel. The remainder goes into the transform that
    /// neighbouring blocks share.
    pub fine: DVec2,
}

impl Place {
    /// Splits the offset from the view's centre to `origin`, which is in layer coordinates.
    pub(super) fn of(origin: DVec2, projection: &Projection) -> Self {
        let step = Self::step(projection);
        let [origin, center] = [origin, projection.center].map(|point| point * DVec2::new(1.0, projection.y_sign));
        let [coarse_origin, coarse_center] = [origin, center].map(|point| (point / step).round() * step);
        Self { coarse: coarse_origin - coarse_center, fine: (origin - coarse_origin) - (center - coarse_center) }
    }

    /// The step that the coarse offset is rounded to: a power of two that is at most a 64th of a pixel.
    pub(super) fn step(projection: &Projection) -> f64 {
        power_of_two_above(1.0 / (128.0 * projection.pixels_per_unit))
    }

    pub fn offset_of(&self, block: &Block) -> [f32; 2] {
        (self.coarse + block.origin).as_vec2().into()
    }
}

impl Block {
    /// Creates the bin in which a block's quads are built. The bin culls nothing within `content`, which is in layer
    /// coordinates and must contain every quad.
    ///
    /// The quads' coordinates run from `room` to twice `room`, where f32 numbers are evenly spaced. So an edge that two
    /// blocks share is rounded to the same place in both blocks.
    pub(super) fn start(canvas: &Canvas, content: &Rect, room: f64) -> Bin {
        let mut canvas = *canvas;
        let down = DVec2::new(1.0, canvas.view.projection.y_sign);
        let corner = (DVec2::from(content.min) * down).min(DVec2::from(content.max) * down);
        let center = ((corner / (room / 8.0)).floor() * (room / 8.0) - room) * down;
        // This scale makes the view so large that no solid quad is clipped to the view.
        canvas.view.projection = Projection { center, pixels_per_unit: 1.0 / (16.0 * room), ..canvas.view.projection };
        canvas.window = Rect::around(center, DVec2::splat(4.0 * room));
        Bin::new(canvas)
    }

    /// Turns a bin's quads into a block. `opaque` holds those of the quads that hide what is behind them. If the result
    /// equals `old`, returns `old`, so that the renderer need not upload the block again.
    pub(super) fn finish(bin: &Bin, opaque: &[Quad], old: Option<&Arc<Self>>) -> Arc<Self> {
        let QuadList { quads, runs, .. } = &bin.list;
        let projection = &bin.canvas.view.projection;
        let origin = projection.center * DVec2::new(1.0, projection.y_sign);
        let opaque_hash = FixedState::default().hash_one(bytemuck::cast_slice::<_, u8>(opaque));
        let is_same = |old: &&Arc<Self>| {
            (old.origin, old.opaque_hash) == (origin, opaque_hash) && old.runs == *runs && old.batch.quads() == quads
        };
        let new = || Arc::new(Self { batch: Batch::retained(quads, opaque), runs: runs.clone(), origin, opaque_hash });
        old.filter(is_same).cloned().unwrap_or_else(new)
    }

    /// Splits a range of the block's quads into runs that share a style.
    pub fn runs_in(&self, quads: Range<u32>) -> impl Iterator<Item = (&Style, Range<u32>)> {
        let first = self.runs.partition_point(|&(_, start)| start <= quads.start as usize).saturating_sub(1);
        let ends = self.runs.iter().skip(first + 1).map(|&(_, start)| start as u32).chain([u32::MAX]);
        (self.runs[first..].iter().zip(ends))
            .map(move |((style, start), end)| (style, quads.start.max(*start as u32)..quads.end.min(end)))
            .take_while(|(_, quads)| !quads.is_empty())
    }
}

/// The coordinate range for a block: a power of two that holds content of this size with some slack. Returns `None` if
/// the range is too large for f32 at the view's scale.
pub(super) fn room_for(size: [f64; 2], projection: &Projection) -> Option<f64> {
    let room = power_of_two_above(size[0].max(size[1]) * 8.0 / 7.0);
    ((1e-20..1e20).contains(&room) && room * projection.pixels_per_unit <= MAX_PIXELS).then_some(room)
}

pub(super) fn power_of_two_above(number: f64) -> f64 {
    f64::from_bits(number.to_bits() >> 52 << 52) * 2.0
}

/// The images that a block was built from, each with its revision at that time. Removing an image, or changing its
/// pixels, invalidates the block.
#[derive(Debug, Default)]
pub(super) struct UsedImages(Vec<(Image, Option<u64>)>);

impl UsedImages {
    pub fn note(&mut self, appearance: Appearance, stage: &Stage) {
        if let Appearance::Image(image) = appearance
            && self.0.last().is_none_or(|(last, _)| last.handle() != image.handle())
        {
            self.0.push((image, stage.textures.revision(image)));
        }
    }

    pub fn finished(mut self) -> Self {
        self.0.sort_unstable_by_key(|(image, _)| image.handle());
        self.0.dedup_by_key(|(image, _)| image.handle());
        self.0.shrink_to_fit();
        self
    }

    pub fn are_unchanged(&self, stage: &Stage) -> bool {
        self.0.iter().all(|&(image, revision)| stage.textures.revision(image) == revision)
    }
}
