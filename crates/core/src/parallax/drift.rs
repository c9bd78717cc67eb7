use glam::DVec2;

use crate::{
    math::{clamp, decay, ease_within, finite_or, per_axis, positive_or, safe_step},
    parallax::{LayerCopy, LayerView},
};

/// Parallax confined to a zone: a tree that slides behind a house, yet is still there when the player comes from afar.
///
/// With the prop's home H (its transform), move zone M, camera zone Z and the view's centre C, it eases toward
/// `H + M * clamp((C - H) / Z, -0.5, 0.5)`. The transform is never written, and each camera sees its own drift.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Drift {
    /// The full width and height that the prop moves in. A negative one moves against the camera, as foreground does.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub move_zone: [f64; 2],
    /// The part of the camera's travel in which it moves.
    pub camera_zone: CameraZone,
    /// Seconds to close half of the gap to the goal. Zero or less sticks to it.
    #[cfg_attr(feature = "serde", serde(default, with = "crate::math::float"))]
    pub half_life: f64,
}

/// The zone around a drifting prop's home in which the camera moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum CameraZone {
    /// A full width and height. The prop does not move on an axis where this is 0.
    Fixed(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] [f64; 2]),
    /// Follows the view's size, so that a prop of this width and height moves just while it is in sight.
    InSight(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] [f64; 2]),
}

impl Drift {
    /// Drifts within `move_zone` while the camera crosses `camera_zone`, with no easing.
    pub const fn new(move_zone: [f64; 2], camera_zone: CameraZone) -> Self {
        Self { move_zone, camera_zone, half_life: 0.0 }
    }

    builders! {
        with_half_life => half_life: f64,
    }

    /// The offset from `home`, a point on the layer, that the prop eases toward.
    pub fn goal(&self, home: [f64; 2], view: &LayerView) -> [f64; 2] {
        let camera = view.projection.center - DVec2::from(home);
        per_axis(|axis| {
            let reach = self.reach()[axis];
            clamp(camera[axis] * self.slope(axis, view), -reach, reach)
        })
    }

    /// How far one copy of a prop has drifted. Only the copy nearest the camera is eased; the others are at their
    /// goals.
    pub(crate) fn offset_of_copy(
        &self,
        eased: Option<[f64; 2]>,
        home: [f64; 2],
        copy: LayerCopy,
        view: &LayerView,
    ) -> DVec2 {
        let (nearest, home) = (view.nearest_copy(home).apply(home), copy.apply(home));
        let is_nearest = (0..2).all(|axis| (nearest[axis] - home[axis]).abs() <= view.tiling.period[axis] * 1e-6);
        let offset = DVec2::from(eased.filter(|_| is_nearest).unwrap_or_else(|| self.goal(home, view)));
        view.grids.map_or(offset, |grids| (offset / grids.art).round() * grids.art)
    }

    /// The farthest that it goes from home, on each axis.
    pub fn reach(&self) -> [f64; 2] {
        self.move_zone.map(|side| finite_or(side, 0.0).abs() * 0.5)
    }

    pub(crate) fn camera_zone_size(&self, view: &LayerView) -> [f64; 2] {
        per_axis(|axis| match self.camera_zone {
            CameraZone::Fixed(size) => positive_or(size[axis], 0.0),
            CameraZone::InSight(size) => {
                positive_or(view.visible.size()[axis] + self.move_zone[axis] + size[axis], 0.0)
            }
        })
    }

    fn slope(&self, axis: usize, view: &LayerView) -> f64 {
        finite_or(self.move_zone[axis] / self.camera_zone_size(view)[axis], 0.0)
    }
}

/// The easing of one [`Drift`] as one camera sees it. It starts at its goal, and again after a cut.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DriftState {
    pub(crate) offset: [f64; 2],
    /// The camera's position from home, and its count of cuts, at the last step.
    last: Option<(DVec2, u32)>,
}

impl DriftState {
    /// `None` before the first step.
    pub(crate) fn eased_offset(&self) -> Option<[f64; 2]> {
        self.last.map(|_| self.offset)
    }

    /// How far from its place one [copy](LayerView::copies) of the prop is seen, for a host that draws its own sprites.
    pub fn offset_of_copy(&self, drift: &Drift, home: [f64; 2], copy: LayerCopy, view: &LayerView) -> [f64; 2] {
        drift.offset_of_copy(self.eased_offset(), home, copy, view).into()
    }

    /// Eases through `dt` seconds and returns the offset from `home`. Of several copies, it eases the nearest.
    pub fn step(&mut self, drift: &Drift, home: [f64; 2], view: &LayerView, dt: f64) -> [f64; 2] {
        let home = view.nearest_copy(home).apply(home);
        let camera = view.projection.center - DVec2::from(home);
        if !camera.is_finite() {
            return self.offset;
        }
        let last = self.last.replace((camera, view.cuts)).filter(|&(_, cuts)| cuts == view.cuts);
        self.offset = per_axis(|axis| {
            let period = positive_or(view.tiling.period[axis], f64::INFINITY);
            let eased =
                last.map(|(before, _)| before[axis]).filter(|before| (camera[axis] - before).abs() < period * 0.5);
            let eased = eased.map(|before| {
                let (slope, reach) = (drift.slope(axis, view), drift.reach()[axis]);
                let decay = decay(drift.half_life, safe_step(dt));
                ease_within(self.offset[axis], [before * slope, camera[axis] * slope], [-reach, reach], decay)
            });
            eased.filter(|offset| offset.is_finite()).unwrap_or_else(|| drift.goal(home, view)[axis])
        });
        self.offset
    }
}
