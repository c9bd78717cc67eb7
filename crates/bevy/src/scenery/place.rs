//! Asks core where each camera sees each entity of each layer.

use std::collections::HashMap;

use multiplane_core::{self as engine, DriftState, WorldWrap, parallax::LayerCopy};

use super::{
    copies::Copyable,
    members::{Anchor, Members, NodeItem, Root},
    placements::{CameraView, WantedCopy},
    plane::{Autoscrolls, LayerSettings, Plane},
};
use crate::{
    bevy_prelude::*,
    mirror::{Mirror, Setting},
    poses::position_of,
    scenery::{Drift, Parallax, Placements},
    stage::SharedStage,
};

/// Bevy needs a frame to prepare a new mesh, so its copies are made this far outside the view, in fractions of the view.
const HEAD_START: f64 = 0.125;

/// The most copies in a frame. Each copy is an entity, so the number needs a limit.
const MOST_COPIES: usize = 1 << 17;

/// The easing of each drifting entity, keyed by camera and entity. Each frame carries over the states that are still in
/// use.
#[derive(Default)]
pub(crate) struct Drifts {
    states: HashMap<[Entity; 2], DriftState>,
    last: HashMap<[Entity; 2], DriftState>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    roots: Vec<Root>,
    autoscrolls: Autoscrolls,
    planes: Vec<Plane>,
    drifts: Drifts,
}

pub(crate) fn place(
    mut members: Members,
    drifting: Query<&Drift>,
    layers: Query<(), With<Parallax>>,
    copyable: Query<(), Copyable>,
    mut placements: ResMut<Placements>,
    stage: Res<SharedStage>,
    (time, mut scratch): (Res<Time>, Local<Scratch>),
) {
    let placements = &mut *placements;
    let Scratch { roots, autoscrolls, planes, drifts } = &mut *scratch;
    let views = std::mem::take(&mut placements.views);
    placements.copies.clear();
    placements.hidden.clear();
    std::mem::swap(&mut drifts.states, &mut drifts.last);
    drifts.states.clear();
    autoscrolls.forget_all_but(|entity| layers.contains(entity));

    let wraps = stage.0.wrap != WorldWrap::NONE;
    members.roots(wraps || views.iter().any(|view| view.snaps), roots);
    let mut last_settings = None;
    for root in roots.iter() {
        let settings = LayerSettings::of(root, &mut members, autoscrolls, stage.0.time - time.delta_secs_f64());
        if last_settings.replace(settings) != Some(settings) {
            let built = settings.build();
            planes.clear();
            planes.extend(views.iter().map(|view| Plane::new(&built, view)));
        }
        let repeats = wraps || settings.repeat.period != [0.0; 2];
        members.walk(root.entity, &views, |entity, mut node, anchor| {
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
                let seen = EntityInView { entity, node: &node, anchor, camera, plane, drift, repeats };
                seen.record(&mut shown, placements, || node.is_sprite || copyable.contains(entity));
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
    /// Records where the camera sees the entity. The main camera sets `shown`, where the entity itself goes. Each other
    /// appearance gets a copy.
    fn record(&self, shown: &mut Option<GlobalTransform>, placements: &mut Placements, is_copyable: impl Fn() -> bool) {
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
        let nearest = pose_of(if self.repeats { view.nearest_copy(position.into()) } else { LayerCopy::default() });
        let is_in_place = *shown.get_or_insert(nearest) == nearest;

        // Only a sprite can fade.
        let opacity = if self.node.is_sprite { view.opacity() } else { view.opacity().ceil() } as f32;
        let sees_itself = is_in_place && opacity == 1.0;
        let is_visible = self.node.visibility.is_some_and(|visibility| visibility.get());
        let needs_copies = (self.repeats || !sees_itself) && is_visible && opacity > 0.0 && is_copyable();
        let bounds = if needs_copies { self.reach(snap) } else { None };
        if opacity == 0.0 || bounds.is_some() && !sees_itself {
            placements.hidden.insert((self.camera.camera, self.entity), nearest);
        }
        let poses = bounds.into_iter().flat_map(|bounds| view.copies(bounds)).map(pose_of);
        let room = MOST_COPIES - placements.copies.len();
        for pose in poses.filter(|&pose| !sees_itself || pose != nearest).take(room) {
            placements.copies.push(WantedCopy { source: self.entity, camera: self.camera.camera, pose, opacity });
        }
    }

    /// How far pixel snapping moves the entity.
    fn snap(&self) -> DVec2 {
        let position = position_of(&self.node.pose.affine()).to_core();
        let bounds = self.node.bounds().unwrap_or(engine::Rect::new(position, position));
        let is_followed = self.camera.followed == Some(self.anchor.entity);
        self.plane.view.snap(self.anchor.position.to_core(), bounds, is_followed).into()
    }

    /// The box that the entity stays in however it drifts, with any head start.
    fn reach(&self, snap: DVec2) -> Option<engine::Rect> {
        let engine::Rect { min, max } = self.node.bounds()?;
        let drift = self.drift.map_or(DVec2::ZERO, |(drift, _)| drift.reach().into());
        let head_start = if self.node.is_sprite { 0.0 } else { HEAD_START };
        let margin = drift + DVec2::from(self.plane.view.visible().size()) * head_start;
        Some(engine::Rect::new((DVec2::from(min) + snap - margin).into(), (DVec2::from(max) + snap + margin).into()))
    }
}
