//! Where a polygon lets the view be. These methods turn the rig's questions into calls to `fit` and `glide`.

use glam::DVec2;

use super::{
    fit,
    glide::{Glide, GlideRequest},
};
use crate::{
    camera::{Bounds, View, ViewBox},
    math::clamp,
};

impl Bounds {
    /// Whether all of the view is inside a polygon when it has this centre.
    pub(crate) fn polygon_holds(&self, view: &View, center: DVec2) -> bool {
        let center = center - self.laps(view, center);
        self.polygon.as_ref().is_some_and(|polygon| fit::is_inside(polygon, ViewBox::of(&view.projection), center))
    }

    /// Where a polygon lets a camera come to rest, if the camera wants to be at `wanted` and to show `target`.
    pub(crate) fn resting_place(&self, view: &View, wanted: DVec2, target: Option<DVec2>) -> DVec2 {
        let Some(polygon) = &self.polygon else { return wanted };
        let (request, laps) = self.request(view, wanted, target);
        Glide::resting_place(self.state.glide.as_ref(), polygon, request) + laps
    }

    /// The glide as it stands now, and the laps of a world that wraps to add to the glide's positions.
    pub(super) fn glide_to(&self, view: &View, position: DVec2, target: Option<DVec2>) -> Option<(Glide, DVec2)> {
        let polygon = self.polygon.as_ref()?;
        let (request, laps) = self.request(view, position, target);
        Some((Glide::step(self.state.glide.as_ref(), polygon, request, clamp(self.state.substep_time, 0.0, 1e3)), laps))
    }

    /// A request on the polygon's own lap of the world, and the vector back to the camera's lap.
    fn request(&self, view: &View, wanted: DVec2, target: Option<DVec2>) -> (GlideRequest, DVec2) {
        let laps = self.laps(view, wanted);
        let target = target.map(|target| target - laps);
        (GlideRequest { view: ViewBox::of(&view.projection), wanted: wanted - laps, target }, laps)
    }

    /// The whole laps of a world that wraps between the polygon and `near`.
    pub(super) fn laps(&self, view: &View, near: DVec2) -> DVec2 {
        view.wrap.laps_toward(self.state.rect.center(), near.into()).into()
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::{
        camera::{Camera, CameraRig, Follow},
        math::EDGES_READ,
        stage::Stage,
    };

    /// The number of edges that are read while a target runs along the wall of a round cave with teeth of this length.
    fn work_in_a_cave(points: u32, teeth: f64) -> u64 {
        let corner = |index: u32| {
            DVec2::from_angle(TAU * f64::from(index) / f64::from(points)) * (2000.0 + teeth * f64::from(index % 2))
        };
        let mut bounds = Bounds::polygon((0..points).map(|index| corner(index).into())).unwrap();
        let mut camera = Camera::default();
        let stage = Stage::new([1280, 720]);
        EDGES_READ.set(0);
        for frame in 0..30 {
            let target = [1500.0, 1000.0 - 40.0 * f64::from(frame)];
            CameraRig::new(&mut camera).with(&mut Follow::eased(0.2)).with(&mut bounds).step(Some(target), &stage, 0.1);
        }
        EDGES_READ.get()
    }

    #[test]
    fn work_grows_no_faster_than_n_log_n_in_the_points() {
        for teeth in [0.0, 300.0] {
            let [few, many] = [100, 1000].map(|points| work_in_a_cave(points, teeth));
            // From 100 to 1000, n log n grows 15 times, and a square 100 times.
            assert!(many <= 15 * few, "{few} became {many} with teeth of {teeth}");
        }
    }
}
