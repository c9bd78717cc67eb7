//! The debug outlines of scenery: drifting props, grids, the world's seams and custom lines.

use super::sealed::Outline;
use crate::{
    frame::LayerId,
    gizmo::{DebugFigure, DebugKind, DebugOutline, Gizmos},
    math::Rect,
    parallax::{Drift, Grid},
    scene::WorldWrap,
};

impl Gizmos<'_> {
    /// Outlines the camera zone and the move zone of a drifting prop, whose resting position on `layer` is `home`.
    pub fn add_drift(&mut self, drift: &Drift, home: [f64; 2], layer: LayerId) {
        let Some(layer) = self.stage.layers.get(layer).map(|layer| self.view.layer(layer)) else { return };
        let home = layer.layer_to_world(layer.nearest_copy(home).apply(home));
        self.push(DebugKind::CameraZone, DebugFigure::Rect(Rect::centered(home, drift.camera_zone_size(&layer))));
        self.push(DebugKind::MoveZone, DebugFigure::Rect(Rect::centered(home, drift.move_zone.map(f64::abs))));
    }
}

impl Outline for Grid {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        for cell in self.cells() {
            let rect = Rect::centered(self.cell_center(cell), self.cell_size());
            gizmos.push(DebugKind::GridCell, DebugFigure::Rect(rect));
        }
    }
}

impl Outline for WorldWrap {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        for axis in (0..2).filter(|&axis| self.period(axis).is_some()) {
            gizmos.line_across(DebugKind::Seam, axis, self.nearest([0.0; 2], gizmos.view.center())[axis]);
        }
    }
}

impl Outline for DebugOutline {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let Some(layer) = gizmos.stage.layers.get(self.layer).map(|layer| gizmos.view.layer(layer)) else { return };
        let points = self.points.iter().map(|&point| layer.layer_to_world(point));
        let count = self.points.len().saturating_sub(usize::from(!self.closed));
        for (from, to) in points.clone().zip(points.cycle().skip(1)).take(count) {
            let figure = if from == to { DebugFigure::Circle(from, 0.0) } else { DebugFigure::Line([from, to]) };
            gizmos.push(DebugKind::Outline, figure);
        }
    }
}
