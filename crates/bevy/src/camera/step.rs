//! Steps core's rigs: first the cameras and shots that follow, and then the directors that blend the shots.

use multiplane_core as engine;

use crate::{
    bevy_prelude::*,
    camera::{AllZones, CameraEvent, CameraMessage, CameraRig, Director, Grounded, Shot, Target},
    mirror::{entity_of, key_of},
    poses::{Poses, angle_of},
    stage::SharedStage,
};

#[derive(SystemParam)]
pub(crate) struct Stepper<'w> {
    stage: ResMut<'w, SharedStage>,
    zones: Res<'w, AllZones>,
    time: Res<'w, Time>,
    messages: MessageWriter<'w, CameraMessage>,
}

impl Stepper<'_> {
    /// Steps one rig. `name_target` tells the rig which entity it follows. A director learns that from its live shot
    /// instead.
    fn step(
        &mut self,
        entity: Entity,
        mut rig: Mut<CameraRig>,
        target: Option<[f64; 2]>,
        name_target: impl FnOnce(engine::CameraRig) -> engine::CameraRig,
    ) {
        let stage = &mut self.stage.0;
        let state = &mut *rig.bypass_change_detection().state;
        state.screen.apply(stage, &mut state.camera);
        let mut core = engine::CameraRig::new(&mut state.camera)
            .with(&mut state.behaviors)
            .with(&mut state.sequence)
            .with(&mut state.hands)
            .among(std::slice::from_ref(&self.zones.index));
        if !state.steps.0.is_empty() {
            core = core.with_step(&mut state.steps);
        }
        name_target(core).step(target, stage, self.time.delta_secs_f64());

        let events = state.camera.events().filter_map(CameraEvent::of);
        self.messages.write_batch(events.map(|event| CameraMessage { camera: entity, event }));
        state.is_cut = false;
        let view = stage.view(&state.camera);
        let framing = |view: engine::View| (view.viewport(), view.matrix());
        if state.view.replace(view).map(framing) != Some(framing(view)) {
            rig.set_changed();
        }
    }
}

pub(crate) fn step_rigs(
    mut rigs: Query<(Entity, &mut CameraRig, Option<&Target>, Option<&Shot>), Without<Director>>,
    directors: Query<&CameraRig, With<Director>>,
    grounded: Query<&Grounded>,
    poses: Poses,
    mut stepper: Stepper,
) {
    for (entity, mut rig, target, shot) in &mut rigs {
        let state = &mut *rig.bypass_change_detection().state;
        let target = target.map(|target| target.0);
        if let Some(director) = shot.and_then(|shot| directors.get(shot.director).ok()) {
            engine::Director::prepare_shot(&director.state.camera, &mut state.camera);
            state.screen = director.state.screen;
        }
        let behaviors = &mut state.behaviors;
        if let Some(group) = &mut behaviors.group {
            group.locate(|member| poses.position(entity_of(member)));
        }
        if let Some(landing) = &mut behaviors.landing {
            landing.grounded = target.and_then(|target| grounded.get(target).ok()).is_none_or(|grounded| grounded.0);
        }
        if let Some(vehicle) = behaviors.vehicle.as_mut().filter(|vehicle| vehicle.turn == engine::Turn::WithTarget)
            && let Some(pose) = target.and_then(|target| poses.of(target))
        {
            vehicle.heading = angle_of(&pose).into();
        }
        state.followed = target;
        let position = target.and_then(|target| poses.position(target));
        stepper.step(entity, rig, position, |rig| rig.following(target.map(key_of)));
    }
}

pub(crate) fn step_directors(
    mut directors: Query<(Entity, &mut CameraRig), With<Director>>,
    shots: Query<(Entity, &Shot, &CameraRig), Without<Director>>,
    mut stepper: Stepper,
) {
    for (entity, mut rig) in &mut directors {
        let stage = &mut stepper.stage.0;
        let state = &mut *rig.bypass_change_detection().state;
        state.screen.apply(stage, &mut state.camera);
        let own = shots.iter().filter(|(_, shot, _)| shot.director == entity);
        let own: Vec<_> = own.map(|(entity, shot, rig)| (key_of(entity), shot.build(), &rig.state.camera)).collect();
        let own = own.iter().map(|(key, shot, camera)| (*key, shot, *camera));
        state.director.direct(&mut state.camera, own, stage, stepper.time.delta_secs_f64());
        let live = state.director.live().and_then(|shot| shots.get(entity_of(shot)).ok());
        state.followed = live.and_then(|(.., rig)| rig.state.followed);
        stepper.step(entity, rig, None, |rig| rig);
    }
}
