//! Steps core's rigs: first the cameras and shots that follow, and then the directors that blend the shots.

use bevy_time::{Real, Virtual};
use multiplane_core as engine;

use super::rig::{OwnShot, RigState};
use crate::{
    bevy_prelude::*,
    camera::{AllZones, CameraEvent, CameraMessage, CameraRig, Director, Grounded, RealTime, Shot, Target},
    mirror::{entity_of, key_of},
    poses::{Poses, angle_of},
    stage::SharedStage,
};

#[derive(SystemParam)]
pub(crate) struct Stepper<'w, 's> {
    stage: ResMut<'w, SharedStage>,
    zones: Res<'w, AllZones>,
    time: Res<'w, Time<Virtual>>,
    real_time: Res<'w, Time<Real>>,
    on_real_time: Query<'w, 's, (), With<RealTime>>,
    grounded: Query<'w, 's, &'static Grounded>,
    poses: Poses<'w, 's>,
    messages: MessageWriter<'w, CameraMessage>,
}

impl Stepper<'_, '_> {
    /// The seconds that have passed for a camera.
    fn seconds_for(&self, camera: Entity) -> f64 {
        let real = self.real_time.delta().min(self.time.max_delta());
        if self.on_real_time.contains(camera) { real } else { self.time.delta() }.as_secs_f64()
    }

    /// Tells the behaviours about what they follow, and returns the target's position.
    fn locate(&self, behaviors: &mut engine::Behaviors, target: Option<Entity>) -> Option<[f64; 2]> {
        if let Some(group) = &mut behaviors.group {
            group.locate(|member| self.poses.position(entity_of(member)));
        }
        if let Some(landing) = &mut behaviors.landing {
            let grounded = target.and_then(|target| self.grounded.get(target).ok());
            landing.grounded = grounded.is_none_or(|grounded| grounded.0);
        }
        if let Some(vehicle) = behaviors.vehicle.as_mut().filter(|vehicle| vehicle.turn == engine::Turn::WithTarget)
            && let Some(pose) = target.and_then(|target| self.poses.of(target))
        {
            vehicle.heading = angle_of(&pose).into();
        }
        self.poses.position(target?)
    }

    /// Steps the camera that follows the target. That is the camera which is shown, unless the rig has a director.
    fn follow(&mut self, entity: Entity, state: &mut RigState, target: Option<Entity>, seconds: f64) {
        let position = self.locate(&mut state.behaviors, target);
        let (camera, sequence) = match &mut state.own_shot {
            Some(own) => (&mut own.camera, &mut None),
            None => (&mut state.camera, &mut state.sequence),
        };
        let mut core = engine::CameraRig::new(camera)
            .with(&mut state.behaviors)
            .with(sequence)
            .with(&mut state.hands)
            .among(std::slice::from_ref(&self.zones.index));
        if !state.steps.0.is_empty() {
            core = core.with_step(&mut state.steps);
        }
        core.following(target.map(key_of)).step(position, &self.stage.0, seconds);
        self.report(entity, camera);
    }

    fn report(&mut self, entity: Entity, camera: &engine::Camera) {
        let events = camera.events().filter_map(CameraEvent::of);
        self.messages.write_batch(events.map(|event| CameraMessage { camera: entity, event }));
    }

    /// Stores the view that a rig has arrived at, and marks the rig as changed if that view is new.
    fn finish(&self, mut rig: Mut<CameraRig>) {
        let state = &mut *rig.bypass_change_detection().state;
        state.is_cut = false;
        let view = self.stage.0.view(&state.camera);
        let framing = |view: engine::View| (view.viewport(), view.matrix());
        if state.view.replace(view).map(framing) != Some(framing(view)) {
            rig.set_changed();
        }
    }
}

pub(crate) fn step_rigs(
    mut rigs: Query<(Entity, &mut CameraRig, Option<&Target>, Option<&Shot>), Without<Director>>,
    directors: Query<&CameraRig, With<Director>>,
    mut stepper: Stepper,
) {
    for (entity, mut rig, target, shot) in &mut rigs {
        let state = &mut *rig.bypass_change_detection().state;
        if let Some(director) = shot.and_then(|shot| directors.get(shot.director).ok()) {
            engine::Director::prepare_shot(&director.state.camera, &mut state.camera);
            state.screen = director.state.screen;
        }
        state.screen.apply(&mut stepper.stage.0, &mut state.camera);
        state.followed = target.map(|target| target.0);
        let seconds = stepper.seconds_for(shot.map_or(entity, |shot| shot.director));
        stepper.follow(entity, state, state.followed, seconds);
        stepper.finish(rig);
    }
}

pub(crate) fn step_directors(
    mut directors: Query<(Entity, &mut CameraRig, Option<&Target>), With<Director>>,
    shots: Query<(Entity, &Shot, &CameraRig), Without<Director>>,
    mut stepper: Stepper,
) {
    for (entity, mut rig, target) in &mut directors {
        let state = &mut *rig.bypass_change_detection().state;
        let seconds = stepper.seconds_for(entity);
        let target = target.map(|target| target.0);
        state.screen.apply(&mut stepper.stage.0, &mut state.camera);

        // Bounds, shake and snapping apply to the blend. The other behaviours move the camera's own shot.
        let mut outer = engine::Behaviors::default();
        swap_outer(&mut outer, &mut state.behaviors);
        let own =
            state.own_shot.get_or_insert_with(|| OwnShot { camera: state.camera.clone(), blend_time: 1.0 }.into());
        engine::Director::prepare_shot(&state.camera, &mut own.camera);
        stepper.follow(entity, state, target, seconds);

        let others = shots.iter().filter(|(_, shot, _)| shot.director == entity);
        let others: Vec<_> = others.map(|(entity, shot, rig)| (entity, shot.build(), &*rig.state)).collect();
        direct(entity, state, target, &others, &stepper.stage.0, seconds);

        engine::CameraRig::new(&mut state.camera)
            .with(&mut outer)
            .with(&mut state.sequence)
            .step(None, &stepper.stage.0, seconds);
        swap_outer(&mut outer, &mut state.behaviors);
        stepper.report(entity, &state.camera);
        stepper.finish(rig);
    }
}

fn swap_outer(first: &mut engine::Behaviors, second: &mut engine::Behaviors) {
    std::mem::swap(&mut first.bounds, &mut second.bounds);
    std::mem::swap(&mut first.shake, &mut second.shake);
    std::mem::swap(&mut first.snap, &mut second.snap);
}

/// Blends a camera's own shot and its other shots.
fn direct(
    entity: Entity,
    state: &mut RigState,
    target: Option<Entity>,
    others: &[(Entity, engine::Shot, &RigState)],
    stage: &engine::Stage,
    seconds: f64,
) {
    let RigState { own_shot: Some(own), behaviors, director, camera, .. } = state else { return };
    let follows =
        target.is_some() || behaviors.group.is_some() || behaviors.rail.is_some() || behaviors.scroll.is_some();
    let shot = engine::Shot::new(key_of(entity), if follows { 0 } else { i32::MIN }).with_blend_time(own.blend_time);
    let own_entry = (key_of(entity), &shot, &own.camera);
    if follows && director.live().is_none() {
        // The camera's own shot was showing before there was a director, so the first other shot blends in from it.
        director.direct(&mut camera.clone(), [own_entry], stage, 0.0);
    }
    let all = others.iter().map(|(entity, shot, state)| (key_of(*entity), shot, &state.camera)).chain([own_entry]);
    director.direct(camera, all, stage, seconds);

    let live = others.iter().find(|(entity, ..)| Some(key_of(*entity)) == director.live());
    own.blend_time = live.map_or(own.blend_time, |(_, shot, _)| shot.blend_time);
    state.live_shot = live.map(|(entity, ..)| *entity);
    state.followed = live.map_or(target, |(.., shot)| shot.followed);
}
