//! Asks core where each camera sees each entity of each layer.

use std::collections::HashMap;

use multiplane_core::{self as engine, DriftState, LayerView, WorldWrap, parallax::LayerCopy};

use super::{
    members::{Anchor, Members, NodeItem},
    placements::{CameraView, WantedCopy},
};
use crate::{
    bevy_prelude::*,
    mirror::{Mirror, Setting},
    poses::position_of,
    scenery::{Drift, Parallax, Placements, Repeat},
    stage::SharedStage,
};

/// The most copies in a frame. Each copy is an entity, so the number needs a limit.
const MOST_COPIES: usize = 1 << 17;

/// One layer as one camera sees it.
struct Plane {
    view: LayerView,
    /// A point of the layer is seen in the world at `point * scale + origin`.
    scale: f64,
    origin: DVec2,
}

impl Plane {
    fn new(layer: &engine::Layer, camera: &CameraView) -> Self {
        let view = camera.view.layer(layer);
        let origin = DVec2::from(view.layer_to_world([0.0; 2])) + camera.laps;
        Self { view, scale: view.pixels_per_unit() / camera.view.pixels_per_unit(), origin }
    }

    /// The world pose of one copy of an entity. `point` is where on the layer that copy stands.
    fn pose(&self, real: &Affine3A, copy: LayerCopy, point: DVec2) -> GlobalTransform {
        let [x, y] = copy.mirrored.map(|mirrored| if mirrored { -self.scale as f32 } else { self.scale as f32 });
        let stretch = Vec3A::new(x, y, 1.0);
        let matrix3 = Mat3A::from_cols(real.x_axis * stretch, real.y_axis * stretch, real.z_axis * stretch);
        let seen = (point * self.scale + self.origin).as_vec2();
        Affine3A { matrix3, translation: Vec3A::new(seen.x, seen.y, real.translation.z) }.into()
    }
}

/// The easing of each drifting entity, keyed by camera and entity. Each frame carries over the states that are still in
/// use.
#[derive(Default)]
pub(crate) struct Drifts {
    states: HashMap<[Entity; 2], DriftState>,
    last: HashMap<[Entity; 2], DriftState>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    roots: Vec<(Entity, Parallax, Option<Repeat>)>,
    /// The layer that `planes` were built for. Sprites that are spawned together mostly have the same settings.
    layer: Option<(Parallax, engine::Repeat)>,
    planes: Vec<Plane>,
    drifts: Drifts,
}

pub(crate) fn place(
    mut members: Members,
    drifting: Query<&Drift>,
    mut placements: ResMut<Placements>,
    stage: Res<SharedStage>,
    time: Res<Time>,
    mut scratch: Local<Scratch>,
) {
    let placements = &mut *placements;
    let Scratch { roots, layer, planes, drifts } = &mut *scratch;
    let views = std::mem::take(&mut placements.views);
    placements.copies.clear();
    placements.hidden.clear();
    std::mem::swap(&mut drifts.states, &mut drifts.last);
    drifts.states.clear();
    *layer = None;

    let wraps = stage.0.wrap != WorldWrap::NONE;
    members.roots(wraps || views.iter().any(|view| view.snaps), roots);
    for &(root, parallax, repeat) in roots.iter() {
        let repeat = repeat.map_or_else(engine::Repeat::default, |repeat| {
            let origin = members.nodes.get(root).map_or(Vec2::ZERO, |node| position_of(&node.pose.affine()));
            repeat.build(origin, || members.content(root))
        });
        if layer.replace((parallax, repeat)) != *layer {
            let built = parallax.build(repeat);
            planes.clear();
            planes.extend(views.iter().map(|view| Plane::new(&built, view)));
        }
        let repeats = wraps || repeat.period != [0.0; 2];
        members.walk(root, &views, |entity, mut node, anchor| {
            let drift = if anchor.has_drift { drifting.get(anchor.entity).ok().map(Setting::to_new) } else { None };
            let mut shown = None;
            for (camera, plane) in views.iter().zip(&*planes) {
                if !camera.layers.intersects(node.layers.unwrap_or_default()) {
                    continue;
                }
                let drift = drift.map(|drift| {
                    let key = [camera.camera, anchor.entity];
                    let state = drifts.states.entry(key).or_insert_with(|| {
                        let mut state = drifts.last.get(&key).copied().unwrap_or_default();
                        state.step(&drift, anchor.position.to_core(), &plane.view, time.delta_secs_f64());
                        state
                    });
                    (drift, *state)
                });
                EntityInView { entity, node: &node, anchor, camera, plane, drift, repeats }
                    .record(&mut shown, placements);
            }
            if let Some(shown) = shown.filter(|shown| shown.translation_vec3a().is_finite()) {
                placements.moves.show(entity, &mut node.pose, shown);
            }
        });
    }
    for entity in placements.moves.finish() {
        if let Ok(mut node) = members.nodes.get_mut(entity) {
            node.pose.set_changed();
        }
    }
    placements.views = views;
}

/// One entity as one camera sees it.
struct EntityInView<'a, 'w, 's> {
    entity: Entity,
    node: &'a NodeItem<'w, 's>,
    anchor: Anchor,
    camera: &'a CameraView,
    plane: &'a Plane,
    drift: Option<(engine::Drift, DriftState)>,
    repeats: bool,
}

impl EntityInView<'_, '_, '_> {
    /// Records where the camera sees the entity. The first camera sets `shown`, where the entity itself goes. Each
    /// other appearance gets a copy.
    fn record(&self, shown: &mut Option<GlobalTransform>, placements: &mut Placements) {
        let view = &self.plane.view;
        let real = self.node.pose.affine();
        let snap = if self.camera.snaps { self.snap() } else { DVec2::ZERO };
        let position = position_of(&real).as_dvec2() + snap;
        let pose_of = |copy: LayerCopy| {
            let offset = |(drift, state): &(engine::Drift, DriftState)| {
                state.offset_of_copy(drift, self.anchor.position.to_core(), copy, view)
            };
            let drifted = DVec2::from(self.drift.as_ref().map_or([0.0; 2], offset));
            self.plane.pose(&real, copy, DVec2::from(copy.apply(position.into())) + drifted)
        };
        let nearest = || pose_of(if self.repeats { view.nearest_copy(position.into()) } else { LayerCopy::default() });

        let opacity = view.opacity() as f32;
        let is_simple = shown.is_none() && !self.repeats && opacity == 1.0;
        let can_be_copied = self.node.is_sprite && self.node.visibility.is_some_and(|visibility| visibility.get());
        let Some(bounds) = (!is_simple && can_be_copied).then(|| self.reach(snap)).flatten() else {
            shown.get_or_insert_with(nearest);
            if opacity == 0.0 {
                placements.hidden.insert((self.camera.camera, self.entity));
            }
            return;
        };
        let is_first = shown.is_none();
        let mut sees_itself = false;
        for copy in view.copies(bounds).take_while(|_| opacity > 0.0) {
            let pose = pose_of(copy);
            if opacity == 1.0 && !sees_itself && *shown.get_or_insert(pose) == pose {
                sees_itself = true;
            } else if placements.copies.len() < MOST_COPIES {
                placements.copies.push(WantedCopy { source: self.entity, camera: self.camera.camera, pose, opacity });
            } else {
                break;
            }
        }
        // With no copy in sight, the first camera leaves the entity out of sight too.
        if !(sees_itself || is_first && opacity == 1.0) {
            placements.hidden.insert((self.camera.camera, self.entity));
        }
        shown.get_or_insert_with(nearest);
    }

    /// How far pixel snapping moves the entity.
    fn snap(&self) -> DVec2 {
        let position = position_of(&self.node.pose.affine()).to_core();
        let bounds = self.node.bounds().unwrap_or(engine::Rect::new(position, position));
        let is_followed = self.camera.followed == Some(self.anchor.entity);
        self.plane.view.snap(self.anchor.position.to_core(), bounds, is_followed).into()
    }

    /// The box that the entity stays in, however it drifts.
    fn reach(&self, snap: DVec2) -> Option<engine::Rect> {
        let engine::Rect { min, max } = self.node.bounds()?;
        let drift = self.drift.map_or(DVec2::ZERO, |(drift, _)| drift.reach().into());
        Some(engine::Rect::new((DVec2::from(min) + snap - drift).into(), (DVec2::from(max) + snap + drift).into()))
    }
}
