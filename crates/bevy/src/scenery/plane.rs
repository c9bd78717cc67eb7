//! Turns a layer's components into core's layer, and that layer into what one camera sees of it.

use multiplane_core::{self as engine, LayerView, parallax::LayerCopy};

use super::{
    members::{Members, Root},
    placements::CameraView,
};
use crate::{bevy_prelude::*, poses::position_of};

/// All that core's layer is built from. Sprites that are spawned together mostly have the same settings, and so share
/// their planes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct LayerSettings {
    parallax: engine::Parallax,
    pub repeat: engine::Repeat,
    depth: Option<f32>,
    scrolled: Option<Scrolled>,
}

/// How far a layer had autoscrolled when its velocity last changed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Scrolled {
    distance: DVec2,
    time: f64,
    velocity: Vec2,
}

/// The autoscroll of each layer that has ever had any.
#[derive(Default)]
pub(super) struct Autoscrolls(EntityHashMap<Scrolled>);

impl Autoscrolls {
    pub fn forget_all_but(&mut self, is_layer: impl Fn(Entity) -> bool) {
        self.0.retain(|&entity, _| is_layer(entity));
    }

    fn of(&mut self, root: &Root, time: f64) -> Option<Scrolled> {
        let velocity = Some(root.parallax.autoscroll).filter(|velocity| velocity.is_finite()).unwrap_or_default();
        if velocity == Vec2::ZERO && !self.0.contains_key(&root.entity) {
            return None;
        }
        let since = self.0.entry(root.entity).or_insert(Scrolled { distance: DVec2::ZERO, time, velocity });
        if since.velocity != velocity {
            let distance = since.distance + since.velocity.as_dvec2() * (time - since.time);
            *since = Scrolled { distance, time, velocity };
        }
        Some(*since)
    }
}

impl LayerSettings {
    /// A new autoscroll velocity applies from `time` on, which is the start of this frame.
    pub fn of(root: &Root, members: &mut Members, autoscrolls: &mut Autoscrolls, time: f64) -> Self {
        let is_measured = root.covers || root.repeat.is_some_and(|repeat| repeat.period.is_none());
        let content = if is_measured { members.content(root.entity) } else { None };
        let repeat = root.repeat.map_or_else(engine::Repeat::default, |repeat| {
            let origin = members.nodes.get(root.entity).map_or(Vec2::ZERO, |node| position_of(&node.pose.affine()));
            repeat.build(origin, content)
        });
        let mut parallax = root.parallax.build().with_cover(root.covers);
        if let Some(content) = content.filter(|_| root.covers && root.parallax.limits.is_none()) {
            for axis in (0..2).filter(|&axis| repeat.period[axis] == 0.0) {
                parallax.limits.min[axis] = content.min[axis];
                parallax.limits.max[axis] = content.max[axis];
            }
        }
        Self { parallax, repeat, depth: root.parallax.depth, scrolled: autoscrolls.of(root, time) }
    }

    pub fn build(&self) -> engine::Layer {
        let mut layer = engine::Layer::new("").with_parallax(self.parallax).with_repeat(self.repeat);
        layer.depth = self.depth.map(f64::from);
        if let Some(Scrolled { distance, time, .. }) = self.scrolled {
            layer.set_autoscrolled(distance.into(), time);
        }
        layer
    }
}

/// A camera's view of a layer, with the mapping from that layer to Bevy's world.
pub(super) struct Plane {
    pub view: LayerView,
    /// A point of the layer is seen in the world at `point * scale + origin`.
    scale: f64,
    origin: DVec2,
}

impl Plane {
    pub fn new(layer: &engine::Layer, camera: &CameraView) -> Self {
        let view = camera.view.layer(layer);
        let origin = DVec2::from(view.layer_to_world([0.0; 2])) + camera.laps;
        Self { view, scale: view.pixels_per_unit() / camera.view.pixels_per_unit(), origin }
    }

    /// The world pose of one copy of an entity. `point` is where on the layer that copy stands.
    pub fn pose(&self, real: &Affine3A, copy: LayerCopy, point: DVec2) -> GlobalTransform {
        let [x, y] = copy.mirrored.map(|mirrored| if mirrored { -self.scale as f32 } else { self.scale as f32 });
        let stretch = Vec3A::new(x, y, 1.0);
        let matrix3 = Mat3A::from_cols(real.x_axis * stretch, real.y_axis * stretch, real.z_axis * stretch);
        let seen = (point * self.scale + self.origin).as_vec2();
        Affine3A { matrix3, translation: Vec3A::new(seen.x, seen.y, real.translation.z) }.into()
    }
}
