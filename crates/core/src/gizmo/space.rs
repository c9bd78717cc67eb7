//! The debug outlines of what lies between the layers: floors, water, weather, emitters, lights and deep sprites.

use glam::{DVec2, Vec2};

use super::sealed::Outline;
use crate::{
    frame::{LayerId, ParticleFormula},
    gizmo::{DebugFigure, DebugKind, Gizmos},
    math::{Rect, direction},
    parallax::LayerView,
    scene::{Depth, Emitter, Floor, Layer, Light, ReadTransform, Transform, Weather},
};

impl Gizmos<'_> {
    /// Draws a line from a sprite's `position` in the world's plane to where its depth puts it.
    pub fn add_depth(&mut self, Depth(depth): Depth, position: [f64; 2]) {
        let position = self.nearest(position.into());
        if let Some(seen) = self.seen_at_depth(position, depth) {
            self.line(DebugKind::Depth, position, seen);
            self.push(DebugKind::Depth, DebugFigure::Circle(seen.into(), 0.0));
        }
    }

    /// Outlines a light that rides on a transform.
    pub fn add_light(&mut self, transform: &impl ReadTransform, light: &Light) {
        let Some((layer, scale)) = self.plane_of(light.layer, light.depth) else { return };
        let Transform { position, rotation, scale: stretch } = Transform::read(transform);
        let center =
            DVec2::from(position) + direction(rotation).rotate(DVec2::from(light.position) * DVec2::from(stretch));
        let copy = layer.nearest_copy((center * scale).into());
        let seen = |offset: DVec2| DVec2::from(layer.layer_to_world(copy.apply(((center + offset) * scale).into())));
        let middle = seen(DVec2::ZERO);
        self.push(DebugKind::Light, DebugFigure::Circle(middle.into(), seen(DVec2::X * light.radius).distance(middle)));
        for side in [-0.5, 0.5].into_iter().filter(|_| light.cone < std::f64::consts::TAU) {
            let aim = direction(light.direction + light.spin * self.view.time + side * light.cone)
                * DVec2::from(stretch).signum();
            self.line(DebugKind::Light, middle, seen(direction(rotation).rotate(aim) * light.radius));
        }
    }

    /// The view of a layer or of a plane at a depth, and that plane's units to one of the thing that is on it.
    fn plane_of(&self, layer: LayerId, depth: Option<f64>) -> Option<(LayerView, f64)> {
        let own = self.stage.layers.get(layer)?;
        Some(depth.map_or((self.view.layer(own), 1.0), |depth| {
            (self.view.layer(&Layer::new("").with_depth(depth)), 1.0 / depth)
        }))
    }

    /// Outlines water that is seen from above, and that covers `bounds` on a layer.
    pub fn add_water(&mut self, bounds: Rect, layer: LayerId) {
        let Some(layer) = self.stage.layers.get(layer).map(|layer| self.view.layer(layer)) else { return };
        let copy = layer.nearest_copy(bounds.center());
        let [a, b] = [bounds.min, bounds.max].map(|corner| layer.layer_to_world(copy.apply(corner)).into());
        self.push(DebugKind::Water, DebugFigure::Rect(Rect::between(a, b)));
    }

    /// The point of the world's plane that covers a point at a depth, or `None` if the camera has passed that depth.
    fn seen_at_depth(&self, point: DVec2, depth: f64) -> Option<DVec2> {
        let [factor, offset] = self.view.lens.distance_by_depth(self.view.zoom());
        let center = self.view.projection.center;
        Some(factor * depth + offset)
            .filter(|&distance| distance > 0.0)
            .map(|distance| center + (point - center) / distance)
    }

    fn floor_row(&mut self, kind: DebugKind, floor: &Floor, depth: f64) {
        if let Some(seen) = self.seen_at_depth(self.nearest(DVec2::new(0.0, floor.y)), depth) {
            self.line_across(kind, 1, seen.y);
        }
    }
}

impl Outline for Floor {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let is_on_floor = |depth: &f64| (self.depth[0]..self.depth[1]).contains(depth);
        for depth in [1.0, 2.0, 4.0, 8.0].into_iter().filter(is_on_floor).chain(self.depth) {
            gizmos.floor_row(DebugKind::Depth, self, depth);
        }
        let stage = gizmos.stage;
        let is_mirrored = |layer: &&Layer| self.water.is_some() && layer.reflected && layer.screen_anchor.is_none();
        for layer in stage.layers.iter().map(|(_, layer)| layer).filter(is_mirrored) {
            gizmos.floor_row(DebugKind::Water, self, 1.0 / layer.nearness());
        }
    }
}

impl Outline for Weather {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        let view = gizmos.view;
        let wind = if self.obeys_zones { view.air.wind } else { DVec2::ZERO };
        let velocity = (DVec2::from(self.velocity_at(view.time)) + wind) * DVec2::new(1.0, view.projection.y_sign);
        let center = view.projection.center;
        for depth in self.depth {
            if let Some(end) = gizmos.seen_at_depth(center + velocity, depth) {
                gizmos.line(DebugKind::Particles, center, end);
                let radius = end.distance(center) * self.style.size / velocity.length().max(1e-9) * 0.5;
                gizmos.push(DebugKind::Particles, DebugFigure::Circle(end.into(), radius));
            }
        }
    }
}

impl Outline for Emitter {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        const SEGMENTS: u8 = 12;
        let Some((layer, scale)) = gizmos.plane_of(self.layer, self.depth) else { return };
        let (birthplace, turn) = self.birthplace();
        let copy = layer.nearest_copy((birthplace * scale).into());
        let down = DVec2::new(1.0, layer.projection.y_sign);
        let seen = |offset: DVec2| {
            DVec2::from(layer.layer_to_world(copy.apply(((birthplace + offset * down) * scale).into())))
        };
        let half = DVec2::from(self.area) * 0.5;
        gizmos.push(DebugKind::Particles, DebugFigure::Rect(Rect::between(seen(-half), seen(half))));

        let formula = ParticleFormula {
            gravity: self.gravity.map(|side| side as f32),
            drag: self.drag as f32,
            ..Default::default()
        };
        for aim in [-0.5, 0.0, 0.5] {
            let launch: Vec2 = direction(turn * down.y + aim * self.spread).rotate(self.velocity.into()).as_vec2();
            let after = |step: u8| {
                seen(formula.flight(launch, self.life as f32 * f32::from(step) / f32::from(SEGMENTS)).0.as_dvec2())
            };
            (0..SEGMENTS).for_each(|step| gizmos.line(DebugKind::Particles, after(step), after(step + 1)));
        }
    }
}
