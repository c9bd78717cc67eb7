//! Copies a camera's settings into core's behaviours.

use std::fmt::Display;

use bevy_ecs::{prelude::*, query::QueryData};
use multiplane_core as engine;

use super::rig::RigState;
use crate::{
    camera::*,
    mirror::{Mirror, Setting, key_of},
};

#[derive(QueryData)]
pub(crate) struct Settings {
    entity: Entity,
    follow: Option<Ref<'static, Follow>>,
    focus: Option<Ref<'static, ForwardFocus>>,
    one_way: Option<Ref<'static, OneWay>>,
    scroll: Option<Ref<'static, ForcedScroll>>,
    shake: Option<Ref<'static, Shake>>,
    snap: Option<Ref<'static, PixelSnap>>,
    vehicle: Option<Ref<'static, Vehicle>>,
    zoning: Option<Ref<'static, Zoning>>,
    zoom: Option<Ref<'static, Zoom>>,
    group: Option<Ref<'static, Group>>,
    bounds: Option<Ref<'static, Bounds>>,
    rail: Option<Ref<'static, Rail>>,
    attractors: Option<Ref<'static, Attractors>>,
    sequence: Option<Ref<'static, Sequence>>,
    director: Option<Ref<'static, Director>>,
    has_landing: Has<Landing>,
    has_dolly: Has<Dolly>,
}

/// What core's behaviours were last built from. Building one again loses its place, so other changes must not do that.
#[derive(Debug, Default)]
pub(super) struct Built {
    bounds: Option<BoundsShape>,
    rail: Option<(Vec<RailPoint>, bool)>,
    members: Vec<Member>,
    has_shake_settings: bool,
}

pub(crate) fn read_settings(mut cameras: Query<(&mut CameraRig, Settings)>) {
    for (mut rig, settings) in &mut cameras {
        let rig = &mut *rig.bypass_change_detection().state;
        let (behaviors, is_new) = (&mut rig.behaviors, rig.view.is_none());
        copy(&settings.follow, &mut behaviors.follow);
        copy(&settings.focus, &mut behaviors.focus);
        copy(&settings.one_way, &mut behaviors.one_way);
        copy(&settings.scroll, &mut behaviors.scroll);
        copy(&settings.snap, &mut behaviors.snap);
        copy(&settings.vehicle, &mut behaviors.vehicle);
        copy(&settings.zoning, &mut behaviors.zoning);
        behaviors.landing = settings.has_landing.then(|| behaviors.landing.unwrap_or_default());
        // A camera with no settings for it still shakes when it is given trauma.
        if std::mem::replace(&mut rig.built.has_shake_settings, settings.shake.is_some()) || settings.shake.is_some() {
            copy(&settings.shake, &mut behaviors.shake);
        }
        if let Some(attractors) = news(&settings.attractors, is_new) {
            behaviors.attractors = attractors.map(Attractors::build);
        }
        if let Some(sequence) = news(&settings.sequence, is_new) {
            rig.sequence = sequence.map(Sequence::build);
        }
        if let (Some(time), Some(sequence)) = (rig.sought.take(), &mut rig.sequence) {
            sequence.time = f64::from(time).min(sequence.duration());
        }
        match news(&settings.director, is_new) {
            Some(Some(director)) => rig.blends = director.build(),
            Some(None) => rig.director = engine::Director::default(),
            None => {}
        }
        rig.camera.lens.dolly = settings.has_dolly;
        read_zoom(rig, &settings, is_new);
        read_group(rig, &settings, is_new);
        read_bounds(rig, &settings, is_new);
        read_rail(rig, &settings, is_new);
    }
}

fn copy<S: Setting>(setting: &Option<Ref<S>>, behavior: &mut Option<S::Core>) {
    match setting {
        Some(setting) => setting.write_to(behavior.get_or_insert_with(S::start)),
        None => *behavior = None,
    }
}

/// `None` if the component is there and is as it was.
fn news<'a, S>(setting: &'a Option<Ref<S>>, is_new: bool) -> Option<Option<&'a S>> {
    setting.as_ref().is_none_or(|setting| is_new || setting.is_changed()).then_some(setting.as_deref())
}

fn read_zoom(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(zoom) = news(&settings.zoom, is_new) else { return };
    rig.behaviors.zoom = zoom.map(|zoom| {
        let mut easing = engine::Zoom::new(zoom.half_life.into());
        match zoom.about {
            _ if is_new => rig.camera.zoom = zoom.level.into(),
            Some(point) => easing.about(zoom.level.into(), point.to_core()),
            None => easing.to(zoom.level.into()),
        }
        easing
    });
}

fn read_group(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(group) = news(&settings.group, is_new) else { return };
    let Some(group) = group else {
        rig.behaviors.group = None;
        return;
    };
    let core = rig.behaviors.group.get_or_insert(engine::Group::new([1.0; 2]));
    core.zoom_range = [group.min_zoom, group.max_zoom].map(f64::from);
    [core.zoom_half_life, core.margin, core.fade_time] =
        [group.zoom_half_life, group.margin, group.fade_time].map(f64::from);
    // Those that stay join again at once, before they have begun to fade.
    rig.built.members.iter().for_each(|member| core.leave(key_of(member.entity)));
    group
        .members
        .iter()
        .for_each(|member| core.join(key_of(member.entity), member.weight.into(), member.radius.into()));
    rig.built.members.clone_from(&group.members);
}

fn read_bounds(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(bounds) = news(&settings.bounds, is_new) else { return };
    let shape = bounds.map(|bounds| &bounds.shape);
    if rig.built.bounds.as_ref() != shape {
        rig.built.bounds = shape.cloned();
        rig.behaviors.bounds = shape.and_then(|shape| logged(shape.build(), "Bounds", settings.entity));
    }
    if let (Some(bounds), Some(core)) = (bounds, &mut rig.behaviors.bounds) {
        (core.slide_time, core.cap_zoom) = (bounds.slide_time.into(), bounds.cap_zoom);
    }
}

fn read_rail(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(rail) = news(&settings.rail, is_new) else { return };
    let shape = rail.map(|rail| (rail.points.clone(), rail.curved));
    if rig.built.rail != shape {
        rig.built.rail = shape;
        rig.behaviors.rail = rail.and_then(|rail| logged(rail.build(), "Rail", settings.entity));
    }
    if let (Some(rail), Some(core)) = (rail, &mut rig.behaviors.rail) {
        (core.half_life, core.speed) = (rail.half_life.into(), rail.speed.map(f64::from));
    }
}

fn logged<T>(built: Result<T, impl Display>, component: &str, entity: Entity) -> Option<T> {
    built.inspect_err(|error| log::error!("the {component} component of {entity} is ignored: {error}")).ok()
}
