//! The debug outlines of a camera's behaviours.

use glam::DVec2;

use super::sealed::Outline;
use crate::{
    camera::{
        Attractors, Behaviors, Bounds, Camera, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, PixelSnap,
        Rail, Shake, View, Zoning, Zoom, with_behaviors,
    },
    gizmo::{DebugFigure, DebugKind, Gizmos},
    math::Rect,
};

impl Gizmos<'_> {
    /// The view of the camera whose behaviours are being outlined, and that camera's position before shaking and
    /// snapping.
    pub(super) fn owner_view(&self) -> (View, DVec2) {
        (self.stage.view(self.owner), self.nearest(self.owner.position.into()))
    }
}

macro_rules! outline_behaviors {
    ([$($field:ident: $type:ident),*] $others:tt) => {
        fn outline(&self, gizmos: &mut Gizmos<'_>) {
            gizmos.add_by_z(|gizmos, z| {
                $(gizmos.add_at_z(z, self.$field.as_ref());)*
            });
        }
    };
}

impl Outline for Behaviors {
    with_behaviors!(outline_behaviors);
}

impl Outline for PixelSnap {}

impl Outline for Zoning {}

impl Outline for Camera {
    const Z: u8 = 2;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        if let Some((target, following)) = self.state.target.zip(self.state.following) {
            gizmos.dot(DebugKind::Target, target);
            gizmos.line(DebugKind::Aim, gizmos.nearest(target), gizmos.nearest(following.goal));
        }
    }
}

impl Outline for Bounds {
    const Z: u8 = 0;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (rooms, edges) = self.outlines();
        for &room in rooms {
            gizmos.push(DebugKind::Room, DebugFigure::Rect(room));
        }
        let laps = DVec2::from(gizmos.view.wrap.laps_toward(self.rect().center(), gizmos.view.center()));
        for [from, to] in edges {
            gizmos.line(DebugKind::Bounds, from + laps, to + laps);
        }
        if !self.is_polygon() {
            gizmos.push(DebugKind::Bounds, DebugFigure::Rect(self.rect()));
        }
    }
}

impl Outline for Follow {
    const Z: u8 = 1;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (view, center) = gizmos.owner_view();
        let middle = center - self.framing(&view);
        let size = view.projection.size();
        if self.dead_zone != [0.0; 2] {
            let zone = Rect::centered(middle.into(), (DVec2::from(self.dead_zone) * size).into());
            gizmos.push(DebugKind::DeadZone, DebugFigure::Rect(zone));
        }
        if self.hard_zone != [f64::INFINITY; 2] {
            let zone = DVec2::from(self.hard_zone).min(DVec2::splat(4.0)) * size;
            gizmos.turned_box(DebugKind::HardZone, middle, zone, &view);
        }
    }
}

impl Outline for ForwardFocus {
    const Z: u8 = 3;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        if let Some(x) = self.turning_point(gizmos.owner_view().0.size()[0]) {
            gizmos.line_across(DebugKind::Threshold, 0, gizmos.nearest(DVec2::splat(x)).x);
        }
    }
}

impl Outline for Landing {
    const Z: u8 = 4;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        if let Some(y) = self.state.ground {
            gizmos.line_across(DebugKind::Threshold, 1, gizmos.nearest(DVec2::splat(y)).y);
        }
    }
}

impl Outline for OneWay {
    const Z: u8 = 5;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (view, center) = gizmos.owner_view();
        for axis in (0..2).filter(|&axis| self.direction[axis] != 0.0) {
            // The line is just inside the view's edge, so that the line is visible.
            let back = self.direction[axis].signum() * view.size()[axis] * 0.49;
            gizmos.line_across(DebugKind::Scroll, axis, center[axis] - back);
        }
    }
}

impl Outline for ForcedScroll {
    const Z: u8 = 6;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (_, center) = gizmos.owner_view();
        gizmos.line(DebugKind::Scroll, center, center + DVec2::from(self.velocity));
    }
}

impl Outline for Shake {
    const Z: u8 = 7;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let (view, center) = gizmos.owner_view();
        gizmos.line(DebugKind::Shake, center, gizmos.nearest(view.projection.center));
    }
}

impl Outline for Zoom {
    const Z: u8 = 8;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        if let Some(anchor) = self.goal().and(self.state.anchor) {
            gizmos.dot(DebugKind::Aim, anchor.into());
        }
    }
}

impl Outline for Attractors {
    const Z: u8 = 9;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        for attractor in &self.0 {
            for radius in [attractor.inner_radius, attractor.radius] {
                gizmos.circle(DebugKind::Attractor, attractor.position.into(), radius);
            }
        }
    }
}

impl Outline for Group {
    const Z: u8 = 10;
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        for (center, radius) in self.circles() {
            gizmos.circle(DebugKind::Member, center, radius);
        }
    }
}

impl Outline for Rail {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        for (from, to) in self.points().zip(self.points().skip(1)) {
            gizmos.line(DebugKind::Rail, from.into(), to.into());
        }
    }
}
