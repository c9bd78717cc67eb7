//! Where a rectangle or a room lets the view be.

use glam::DVec2;

use crate::{
    camera::{Bounds, View},
    math::{Rect, center_range, finite_or, per_axis, positive_or},
    scene::WorldWrap,
};

impl Bounds {
    /// The walls for this view, as they were some seconds ago.
    pub(super) fn rect_for(&self, view: &View, seconds_ago: f64) -> Rect {
        let Some(slide) = &self.state.slide else { return self.state.rect };
        // With a cap, the zoom makes the view fit the walls instead.
        let half = (!self.cap_zoom).then(|| view.projection.half_extent());
        slide.rect(slide.progress - positive_or(seconds_ago / self.slide_time, 0.0), half)
    }

    /// The point to measure from when choosing a copy of the target, for a camera at `position`. In a world that wraps,
    /// a wall can block the short way round, so the nearest copy may be out of reach.
    pub(crate) fn middle_of_reach(&self, position: [f64; 2], wrap: WorldWrap) -> [f64; 2] {
        let middle = wrap.nearest(self.state.rect.center(), position);
        let size = self.state.rect.size();
        per_axis(|axis| {
            let is_walled = self.state.slide.is_none() && wrap.period(axis).is_some_and(|period| size[axis] < period);
            if is_walled && (position[axis] - middle[axis]).abs() <= size[axis] / 2.0 {
                middle[axis]
            } else {
                position[axis]
            }
        })
    }

    /// The factor that the zoom needs for the view to fit.
    pub(crate) fn zoom_needed(&self, view: &View) -> f64 {
        if !self.cap_zoom {
            return 1.0;
        }
        let room = self.rect().size();
        let half = view.projection.half_extent();
        let confines = |axis: &usize| view.wrap.period(*axis).is_none_or(|period| room[*axis] < period);
        (0..2).filter(confines).map(|axis| positive_or(2.0 * half[axis] / room[axis], 1.0)).fold(1.0, f64::max)
    }

    /// Where a rectangle lets the view's centre be, on the lap of the world that is nearest to `near`.
    pub(crate) fn centers(&self, view: &View, near: DVec2) -> Rect {
        self.centers_within(self.rect_for(view, 0.0), view, near)
    }

    /// The velocity of the walls that stop a view at `position`. The velocity is zero except during a slide.
    pub(crate) fn wall_velocity(&self, view: &View, near: DVec2, position: DVec2) -> DVec2 {
        const INSTANT: f64 = 1e-5;
        let [before, now] = [INSTANT, 0.0].map(|ago| self.centers_within(self.rect_for(view, ago), view, near));
        per_axis(|axis| {
            let wall = |walls: Rect| if position[axis] < now.min[axis] { walls.min[axis] } else { walls.max[axis] };
            let stopped = position[axis] < now.min[axis] || position[axis] > now.max[axis];
            if stopped { finite_or((wall(now) - wall(before)) / INSTANT, 0.0) } else { 0.0 }
        })
        .into()
    }

    fn centers_within(&self, rect: Rect, view: &View, near: DVec2) -> Rect {
        let rect @ Rect { min, max } = if self.polygon.is_some() { Rect::EVERYTHING } else { rect };
        let half = view.projection.half_extent();
        let laps = view.wrap.laps_toward(rect.center(), near.into());
        // Sliding walls may come to be a whole world apart. Releasing the view at that moment would make the view jump.
        let is_sliding = self.state.slide.is_some_and(|slide| slide.has_begun);
        let [x, y] = per_axis(|axis| match view.wrap.period(axis) {
            None => center_range(min[axis], max[axis], half[axis]),
            Some(period) if max[axis] - min[axis] < period || is_sliding => {
                center_range(min[axis] + laps[axis], max[axis] + laps[axis], half[axis])
            }
            Some(_) => [f64::NEG_INFINITY, f64::INFINITY],
        });
        Rect::new([x[0], y[0]], [x[1], y[1]])
    }

    /// As [`centers`](Self::centers), with a slide as it stood at the start of this substep.
    pub(crate) fn centers_at_substep_start(&self, view: &View, near: DVec2) -> Rect {
        self.centers_within(self.rect_for(view, self.state.substep_time), view, near)
    }
}
