use std::fmt;

use glam::DVec2;

use crate::{
    camera::{Hooks, PixelGrids, View, saved_fields},
    math::{Rect, clamp, per_axis, positive_or, round_half_up},
    scene::IgnoredByEq,
};

/// How many grid steps the snapped camera may be from the true camera. Holding the target steady takes a little over
/// one step.
const TOLERANCE: f64 = 1.25;

/// Keeps a camera and all that it sees on the grid of the art's pixels, with no flicker of the target.
///
/// Use pixel snapping with [`Scaling::Integer`](crate::Scaling::Integer) and nearest sampling.
///
/// Snapping happens in the frame, so it needs no extra render pass and works in any renderer. A rotated or scaled
/// sprite is therefore drawn finer than the grid.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct PixelSnap {
    /// The size of one pixel of the art, in world units.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub pixel: f64,
    /// Whether the picture scrolls by screen pixels, each layer at its own pace, instead of by whole pixels of the art.
    pub smooth: bool,
    /// `None` before the first frame, and after a cut or a warp.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) state: Option<SnapState>,
    /// The viewport's size in the last frame. The state holds only for a viewport of that size.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) viewport_size: IgnoredByEq<Option<[u32; 2]>>,
}

/// The view's corner in the last frame, in grid steps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SnapState {
    pub exact: DVec2,
    pub shown: DVec2,
    /// The vector from the corner to the snapped target.
    pub to_target: Option<DVec2>,
}

impl PixelSnap {
    /// Snapping that scrolls by whole pixels of this size.
    pub const fn new(pixel: f64) -> Self {
        Self { pixel, smooth: false, state: None, viewport_size: IgnoredByEq(None) }
    }

    builders! {
        with_smooth => smooth: bool,
        with_pixel => pixel: f64,
    }

    /// The snapped centre of the view, and the grids that were used. `walls` is where the centre may be.
    pub(crate) fn snap(&mut self, view: &View, target: Option<DVec2>, walls: &Rect) -> (DVec2, PixelGrids) {
        let art = clamp(positive_or(self.pixel, 1.0), 1e-9, 1e9);
        let step = if self.smooth { art / (art * view.pixels_per_unit()).round().max(1.0) } else { art };
        let half = view.projection.size() * 0.5;
        let exact = (view.unwrapped - half) / step;
        let viewport_size = view.viewport().size;
        if self.viewport_size.0.replace(viewport_size).is_some_and(|last| last != viewport_size) {
            self.state = None;
        }
        let target = target.map(|target| (target / step).map(round_half_up));
        let shown = DVec2::from(per_axis(|axis| {
            let mut shown = round_half_up(exact[axis]);
            if let Some(last) = self.state {
                // Rounding the camera and the target separately makes the target flicker. So the camera keeps its last
                // distance from the target, unless that would move the camera against its true direction.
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
        self.state = Some(SnapState { exact, shown, to_target: target.map(|target| target - shown) });
        (shown * step + half, PixelGrids { art, scroll: step })
    }
}

impl Hooks for PixelSnap {
    saved_fields!(state: Option<SnapState>);
    type Snapshot = ();

    fn on_cut(&mut self) {
        self.state = None;
    }

    fn on_warp(&mut self, _: DVec2) {
        self.state = None;
    }
}

/// Shows what `PartialEq` compares and a save holds.
impl fmt::Debug for PixelSnap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { pixel, smooth, state, viewport_size: _ } = self;
        f.debug_struct("PixelSnap").field("pixel", pixel).field("smooth", smooth).field("state", state).finish()
    }
}

impl Default for PixelSnap {
    fn default() -> Self {
        Self::new(1.0)
    }
}
