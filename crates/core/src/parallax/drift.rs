use glam::DVec2;

use crate::{
    math::{clamp, decay, ease_within, finite_or, per_axis, positive_or, safe_step},
    parallax::{LayerCopy, LayerView},
};

/// Parallax for a single prop, confined to a zone. A tree can slide behind a house as the camera passes, yet never
/// stray far from where it was placed.
///
/// With the prop's home H (its transform), move zone M, camera zone Z and the view's centre C, the prop eases toward `H
/// + M * clamp((C - H) / Z, -0.5, 0.5)`. The transform is never written, and each camera sees its own drift.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Drift {
    /// The full width and height of the area that the prop moves in. With a negative size the prop moves against the
    /// camera, as foreground does.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub move_zone: [f64; 2],
    /// The area around the prop in which camera movement makes the prop drift.
    pub camera_zone: CameraZone,
    /// The seconds that the prop takes to close half of the distance to its goal. With zero or less there is no easing.
    #[cfg_attr(feature = "serde", serde(default, with = "crate::math::float"))]
    pub half_life: f64,
}

/// The area around a drifting prop's home position in which camera movement moves the prop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum CameraZone {
    /// A zone of this full width and height. The prop does not move on an axis where the size is 0.
    Fixed(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] [f64; 2]),
    /// A zone sized from the view, so that a prop of this width and height moves only while it is on screen.
    InSight(#[cfg_attr(feature = "serde", serde(with = "crate::math::float"))] [f64; 2]),
}

impl Drift {
    /// Creates a drift, with no easing, that moves a prop across `move_zone` while the camera crosses `camera_zone`.
    pub const fn new(move_zone: [f64; 2], camera_zone: CameraZone) -> Self {
        Self { move_zone, camera_zone, half_life: 0.0 }
    }

    builders! {
        with_half_life => half_life: f64,
        with_move_zone => move_zone: [f64; 2],
        with_camera_zone => camera_zone: CameraZone,
    }

    /// Returns the offset that the prop eases toward, from `home`, its undrifted position on the layer.
    pub fn goal(&self, home: [f64; 2], view: &LayerView) -> [f64; 2] {
        let camera = view.projection.center - DVec2::from(home);
        per_axis(|axis| {
            let reach = self.reach()[axis];
            clamp(camera[axis] * self.slope(axis, view), -reach, reach)
        })
    }

    /// Returns the drift offset of one copy of a prop on a repeating layer. Only the copy nearest the camera uses the
    /// `eased` offset. The other copies are at their goals.
    pub(crate) fn offset_of_copy(
        &self,
        eased: Option<[f64; 2]>,
        home: [f64; 2],
        copy: LayerCopy,
        view: &LayerView,
    ) -> DVec2 {
        let nearest = view.nearest_copy(home).apply(home);
        let home = copy.apply(home);
        let is_nearest = (0..2).all(|axis| (nearest[axis] - home[axis]).abs() <= view.tiling.period[axis] * 1e-6);
        let offset = DVec2::from(eased.filter(|_| is_nearest).unwrap_or_else(|| self.goal(home, view)));
        view.grids.map_or(offset, |grids| (offset / grids.art).round() * grids.art)
    }

    /// Returns the farthest that the prop can drift from its home position, on each axis.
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

/// The easing state of one [`Drift`] for one camera. The prop starts at its goal, and snaps there again after a camera
/// cut.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DriftState {
    pub(crate) offset: [f64; 2],
    /// The camera's position relative to the prop's home, and the camera's count of cuts, at the last step.
    last: Option<(DVec2, u32)>,
}

impl DriftState {
    /// Returns the prop's current offset from home, or `None` before the first step.
    pub(crate) fn eased_offset(&self) -> Option<[f64; 2]> {
        self.last.map(|_| self.offset)
    }

    /// Returns the drift offset of one [copy](LayerView::copies) of the prop, for a host that draws its own sprites.
    pub fn offset_of_copy(&self, drift: &Drift, home: [f64; 2], copy: LayerCopy, view: &LayerView) -> [f64; 2] {
        drift.offset_of_copy(self.eased_offset(), home, copy, view).into()
    }

    /// Advances the easing by `dt` seconds, and returns the prop's offset from `home`. On a repeating layer, the copy
    /// nearest the camera is eased.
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
                let slope = drift.slope(axis, view);
                let reach = drift.reach()[axis];
                let decay = decay(drift.half_life, safe_step(dt));
                ease_within(self.offset[axis], [before * slope, camera[axis] * slope], [-reach, reach], decay)
            });
            eased.filter(|offset| offset.is_finite()).unwrap_or_else(|| drift.goal(home, view)[axis])
        });
        self.offset
    }
}
