//! The debug outlines of zones, sequences and the other components that direct a camera.

use glam::DVec2;

use super::sealed::Outline;
use crate::{
    camera::{Area, Hands, Sequence, Split, Vehicle, Zones},
    gizmo::{DebugFigure, DebugKind, Gizmos},
};

impl Outline for Zones {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let view = gizmos.view;
        for (zone, bounds, _) in self.near(view.visible(), view.wrap) {
            let kind = if zone.is_room { DebugKind::Room } else { DebugKind::Zone };
            let laps = DVec2::from(view.wrap.laps_toward(bounds.center(), view.center()));
            match &zone.area {
                Area::Rect(rect) => gizmos.push(kind, DebugFigure::Rect(rect.moved(laps))),
                Area::Circle(center, radius) => gizmos.circle(kind, *center, *radius),
                Area::Polygon(polygon) => {
                    polygon.edges().for_each(|[from, to]| gizmos.line(kind, from + laps, to + laps))
                }
            }
        }
    }
}

impl Outline for Sequence {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let mut from = gizmos.owner_view().1;
        for place in self.places() {
            let to = gizmos.view.wrap.nearest(place.into(), from.into()).into();
            gizmos.line(DebugKind::Sequence, std::mem::replace(&mut from, to), to);
            gizmos.dot(DebugKind::Sequence, to);
        }
    }
}

/// Shows the vehicle's heading: the direction that the camera is rotating to point up the screen.
impl Outline for Vehicle {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (view, center) = gizmos.owner_view();
        let up = DVec2::new(0.0, -view.projection.y_sign * view.size()[1] * 0.25);
        gizmos.line(DebugKind::Aim, center, center + DVec2::from_angle(self.heading).rotate(up));
    }
}

/// Shows the box within which the two targets can move apart before the screen splits, and marks the other target.
impl Outline for Split {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (view, center) = gizmos.owner_view();
        gizmos.turned_box(DebugKind::Threshold, center, view.projection.size() * 2.0 * self.reach, &view);
        self.partner().into_iter().for_each(|other| gizmos.dot(DebugKind::Member, other));
    }
}

/// Shows where the camera will come to rest when it glides on after a drag.
impl Outline for Hands {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (view, center) = gizmos.owner_view();
        let pixels = self.state.velocity * self.glide_half_life / std::f64::consts::LN_2;
        gizmos.line(DebugKind::Scroll, center, center - view.projection.to_world_axes(pixels) / view.pixels_per_unit());
    }
}
