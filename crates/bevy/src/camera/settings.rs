//! Copies a camera's settings into core's behaviours.

use std::fmt::Display;

use bevy_app::App;
use multiplane_core as engine;

use super::rig::RigState;
use crate::{
    bevy_prelude::*,
    camera::*,
    mirror::{Setting, key_of},
};

macro_rules! camera_settings {
    (mirrored { $($field:ident: $type:ident),* } other { $($other_field:ident: $other_type:ident),* }) => {
        #[derive(QueryData)]
        pub(crate) struct Settings {
            entity: Entity,
            $($field: Option<Ref<'static, $type>>,)*
            $($other_field: Option<Ref<'static, $other_type>>,)*
        }

        pub(crate) fn register_settings(app: &mut App) {
            $(app.register_type::<$type>();)*
            $(app.register_type::<$other_type>();)*
        }

        fn copy_mirrored(settings: &SettingsItem, behaviors: &mut engine::Behaviors) {
            $(copy(&settings.$field, &mut behaviors.$field);)*
        }
    };
}

// The plugin's only list of a camera's behaviours. A mirrored component is copied, field by field, to the field of
// core's `Behaviors` that has the same name. `read_settings` handles each other component by hand.
camera_settings! {
    mirrored {
        follow: Follow, focus: ForwardFocus, one_way: OneWay, scroll: ForcedScroll, snap: PixelSnap, vehicle: Vehicle,
        zoning: Zoning
    }
    other {
        landing: Landing, shake: Shake, zoom: Zoom, group: Group, bounds: Bounds, rail: Rail, attractors: Attractors,
        sequence: Sequence, director: Director, dolly: Dolly
    }
}

pub(crate) fn read_settings(mut cameras: Query<(&mut CameraRig, Settings)>) {
    for (mut rig, settings) in &mut cameras {
        let rig = &mut *rig.bypass_change_detection().state;
        let is_new = rig.view.is_none();
        let behaviors = &mut rig.behaviors;
        copy_mirrored(&settings, behaviors);
        behaviors.landing = settings.landing.as_ref().map(|_| behaviors.landing.unwrap_or_default());
        // A camera with no `Shake` component still shakes when it is given trauma.
        if std::mem::replace(&mut rig.built.has_shake_settings, settings.shake.is_some()) || settings.shake.is_some() {
            copy(&settings.shake, &mut behaviors.shake);
        }
        if let Some(attractors) = if_changed(&settings.attractors, is_new) {
            behaviors.attractors = attractors.map(Attractors::build);
        }
        if let Some(sequence) = if_changed(&settings.sequence, is_new) {
            rig.sequence = sequence.map(Sequence::build);
        }
        if let (Some(time), Some(sequence)) = (rig.pending_seek.take(), &mut rig.sequence) {
            sequence.time = f64::from(time).min(sequence.duration());
        }
        match if_changed(&settings.director, is_new) {
            Some(Some(director)) => rig.director.blends = director.build(),
            Some(None) => {
                if let Some(own) = rig.own_shot.take() {
                    rig.camera = own.camera;
                    rig.director = engine::Director::default();
                    rig.live_shot = None;
                }
            }
            None => {}
        }
        rig.camera.lens.dolly = settings.dolly.is_some();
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

/// `None` if the component is present and unchanged. Otherwise the component, or `Some(None)` if it is absent.
fn if_changed<'a, S>(setting: &'a Option<Ref<S>>, is_new: bool) -> Option<Option<&'a S>> {
    setting.as_ref().is_none_or(|setting| is_new || setting.is_changed()).then_some(setting.as_deref())
}

fn read_zoom(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(zoom) = if_changed(&settings.zoom, is_new) else { return };
    rig.behaviors.zoom = zoom.map(|zoom| {
        let mut easing = engine::Zoom::new(zoom.half_life.into());
        match zoom.about {
            _ if is_new => rig.camera.zoom = zoom.level.into(),
            Some(point) => easing.about(zoom.level.into(), point),
            None => easing.to(zoom.level.into()),
        }
        easing
    });
}

fn read_group(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(group) = if_changed(&settings.group, is_new) else { return };
    let Some(group) = group else {
        rig.behaviors.group = None;
        return;
    };
    let core = rig.behaviors.group.get_or_insert(engine::Group::new([1.0; 2]));
    core.zoom_range = [group.min_zoom, group.max_zoom].map(f64::from);
    core.zoom_half_life = group.zoom_half_life.into();
    core.margin = group.margin.into();
    core.fade_time = group.fade_time.into();
    // The members that stay join again at once, before they have begun to fade.
    rig.built.members.drain(..).for_each(|member| core.leave(key_of(member)));
    for member in &group.members {
        core.join(key_of(member.entity), member.weight.into(), member.radius.into());
        rig.built.members.push(member.entity);
    }
}

fn read_bounds(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(bounds) = if_changed(&settings.bounds, is_new) else { return };
    let shape = bounds.map(|bounds| &bounds.shape);
    if rig.built.bounds.as_ref() != shape {
        rig.built.bounds = shape.cloned();
        rig.behaviors.bounds = shape.and_then(|shape| logged(shape.build(), "Bounds", settings.entity));
    }
    if let (Some(bounds), Some(core)) = (bounds, &mut rig.behaviors.bounds) {
        core.slide_time = bounds.slide_time.into();
        core.cap_zoom = bounds.cap_zoom;
    }
}

fn read_rail(rig: &mut RigState, settings: &SettingsItem, is_new: bool) {
    let Some(rail) = if_changed(&settings.rail, is_new) else { return };
    let shape = rail.map(|rail| (rail.points.clone(), rail.curved));
    if rig.built.rail != shape {
        rig.built.rail = shape;
        rig.behaviors.rail = rail.and_then(|rail| logged(rail.build(), "Rail", settings.entity));
    }
    if let (Some(rail), Some(core)) = (rail, &mut rig.behaviors.rail) {
        core.half_life = rail.half_life.into();
        core.speed = rail.speed.map(f64::from);
    }
}

fn logged<T>(built: Result<T, impl Display>, component: &str, entity: Entity) -> Option<T> {
    built.inspect_err(|error| log::error!("the {component} component of {entity} is ignored: {error}")).ok()
}
