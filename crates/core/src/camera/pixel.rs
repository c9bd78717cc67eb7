use glam::DVec2;

use crate::{
    camera::View,
    math::{Rect, clamp, per_axis, positive_or, round_half_up},
};

/// How many grid steps the snapped camera may be from the true one. It needs a little over one to hold the target steady.
const TOLERANCE: f64 = 1.25;

/// Keeps a camera and all that it sees on the grid of the art's pixels, with no flicker of the target.
///
/// Use it with [`Scaling::Integer`](crate::Scaling::Integer) and nearest sampling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelSnap {
    /// The size of one pixel of the art, in world units.
    pub pixel: f64,
    /// Whether the picture scrolls by screen pixels, each layer at its own pace, instead of by whole pixels of the art.
    pub smooth: bool,
    pub(crate) last: Option<Snapped>,
}

/// The view's corner in the last frame, in grid steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Snapped {
    pub(super) exact: DVec2,
    pub(super) shown: DVec2,
    /// From the corner to the snapped target.
    pub(super) to_target: Option<DVec2>,
}

/// The grids that extraction snaps to, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PixelGrids {
    pub art: f64,
    /// For layers and for the camera's target. It is finer than the art's when scrolling is smooth.
    pub scroll: f64,
}

impl PixelSnap {
    /// Scrolls by whole pixels of this size.
    pub const fn new(pixel: f64) -> Self {
        Self { pixel, smooth: false, last: None }
    }

    builders! {
        with_smooth => smooth: bool,
    }

    /// The centre to show. `walls` is where the centre may be.
    pub(crate) fn snap(&mut self, view: &View, target: Option<DVec2>, walls: &Rect) -> (DVec2, PixelGrids) {
        let art = clamp(positive_or(self.pixel, 1.0), 1e-9, 1e9);
        let step = if self.smooth { art / (art * view.pixels_per_unit()).round().max(1.0) } else { art };
        let half = view.projection.size() * 0.5;
        let (exact, target) = ((view.unwrapped - half) / step, target.map(|target| (target / step).map(round_half_up)));
        let shown = DVec2::from(per_axis(|axis| {
            let mut shown = round_half_up(exact[axis]);
            if let Some(last) = self.last {
                // Rounding the camera and the target separately makes the target flicker. So the camera keeps its last
                // distance from the target, unless that would move it against its true direction.
                let steady =
                    target.zip(last.to_target).map_or(shown, |(target, to_target)| target[axis] - to_target[axis]);
                let moved = exact[axis] - last.exact[axis];
                let onward = if (steady - last.shown[axis]) * moved > 1e-9 { steady } else { last.shown[axis] };
                shown = clamp(onward, (exact[axis] - TOLERANCE).ceil(), (exact[axis] + TOLERANCE).floor());
            }
            let [first, last] = [walls.min[axis], walls.max[axis]].map(|wall| (wall - half[axis]) / step);
            let [first, last] = [(first - 1e-6).ceil(), (last + 1e-6).floor()];
            // At a wall, the edge of the level matters more than the target.
            match exact[axis] {
                _ if first > last => round_half_up(exact[axis]),
                at if at < first + 0.01 => first,
                at if at > last - 0.01 => last,
                _ => clamp(shown, first, last),
            }
        }));
        self.last = Some(Snapped { exact, shown, to_target: target.map(|target| target - shown) });
        (shown * step + half, PixelGrids { art, scroll: step })
    }
}

impl Default for PixelSnap {
    fn default() -> Self {
        Self::new(1.0)
    }
}
