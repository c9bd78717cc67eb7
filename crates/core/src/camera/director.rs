use std::cmp::Reverse;

use arrayvec::ArrayVec;
use glam::DVec2;

use crate::{
    camera::{Blends, Bounds, Camera, CameraEvent, View},
    frame::Key,
    math::{Curve, safe_step, shortest_turn, smooth},
    stage::Stage,
};

/// With more blends than this under way, the two oldest are frozen into one.
const MOST_BLENDS: usize = 8;
/// A zone can pick one of this many of a director's shots.
const MOST_PICKED: usize = 256;

/// Makes a camera a virtual one: it draws nothing, and a [`Director`] may cut or blend to it.
///
/// It takes its director's viewport and scaling, and has any behaviours of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The camera that has the [`Director`].
    pub director: Key,
    /// The highest is shown. Of equals, the one that is showing stays.
    pub priority: i32,
    /// Seconds to blend to it. Zero cuts.
    pub blend_time: f64,
}

impl Shot {
    /// It blends in over a second.
    pub fn new(director: impl Into<Key>, priority: i32) -> Self {
        Self { director: director.into(), priority, blend_time: 1.0 }
    }

    builders! {
        with_blend_time => blend_time: f64,
    }
}

/// Makes a camera show the best of its [`Shot`]s. Its own bounds, shake and snapping apply to the result.
///
/// A blend that is interrupted carries on underneath the new one, so neither the view nor its speed jumps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Director {
    /// The shots that are in the picture, oldest first. Each is blended over the result of those before it.
    pub(super) stack: [ActiveShot; MOST_BLENDS],
    pub(super) count: usize,
    /// While a zone picks the shot, the one that would be live otherwise.
    pub(super) overruled: Option<Key>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ActiveShot {
    /// `None` once it is frozen.
    pub shot: Option<Key>,
    pub framing: Framing,
    pub jumps: u32,
    pub progress: f64,
    pub blend_time: f64,
    pub curve: Curve,
    /// Whether another blend was under way when it began.
    pub interrupts: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Framing {
    pub center: DVec2,
    pub log_zoom: f64,
    pub rotation: f64,
}

impl Framing {
    /// The short way round from `near`, in position and in angle.
    fn of(shot: &Camera, director: &Camera, near: Option<Self>, stage: &Stage) -> Self {
        let (mut pose, wrap) = (shot.shown_pose(stage.wrap), stage.wrap);
        if (shot.viewport, shot.scaling) != (director.viewport, director.scaling) {
            pose.unwrapped = refitted(shot, director, stage).into();
        }
        let framing = Self { center: pose.unwrapped.into(), log_zoom: pose.zoom.ln(), rotation: pose.rotation };
        near.map_or(framing, |near| Self {
            center: wrap.nearest(pose.unwrapped, near.center.into()).into(),
            rotation: near.rotation + shortest_turn(near.rotation, pose.rotation),
            ..framing
        })
    }

    fn toward(self, entry: &ActiveShot) -> Self {
        let sets_out =
            if entry.interrupts && entry.curve != Curve::Smooth { smooth(entry.progress * 4.0) } else { 1.0 };
        let (part, to) = (entry.curve.at(entry.progress) * sets_out, entry.framing);
        let between = |from: f64, to: f64| from + (to - from) * part;
        Self {
            center: self.center.lerp(to.center, part),
            log_zoom: between(self.log_zoom, to.log_zoom),
            rotation: between(self.rotation, to.rotation),
        }
    }
}

/// The centre of a shot that was stepped with a view of another size than its director's. The walls stop the
/// director's view somewhere else, so the shot is moved by the difference.
fn refitted(shot: &Camera, director: &Camera, stage: &Stage) -> DVec2 {
    let own = stage.view(shot);
    let Some(bounds) = shot.state.bounds.map(Bounds::from) else { return own.unwrapped };
    let shown =
        stage.view(&shot.without_hidden_layers().with_viewport(director.viewport).with_scaling(director.scaling));
    let subject = shot.state.target.unwrap_or(own.unwrapped);
    let stop = |view: &View| bounds.place(view, subject).0;
    bounds.place(&shown, own.unwrapped + stop(&shown) - stop(&own)).0
}

impl Director {
    /// Gives a shot's camera the viewport and scaling of its director's, and cuts it if that has been cut.
    ///
    /// The `follow` system does this. With a [`CameraRig`](crate::CameraRig), call it before stepping
    /// each shot. Otherwise the shot measures its zones against its own view.
    pub fn prepare_shot(director: &Camera, shot: &mut Camera) {
        if director.was_cut() {
            shot.cut();
        }
        (shot.viewport, shot.scaling) = (director.viewport, director.scaling);
        shot.state.director_snaps = director.adjustment.grids.is_some();
    }

    /// The shot that is showing, or being blended to.
    pub fn live(&self) -> Option<Key> {
        self.stack[..self.count].last()?.shot
    }

    /// Whether more than one shot is in the picture.
    pub fn is_blending(&self) -> bool {
        self.count > 1
    }

    /// Gives `camera` the pose for this frame. [Prepare](Self::prepare_shot) and step the shots first,
    /// and step the camera's own rig after.
    pub fn direct<'a>(
        &mut self,
        camera: &mut Camera,
        shots: impl IntoIterator<Item = (Key, &'a Shot, &'a Camera)>,
        stage: &Stage,
        dt: f64,
    ) {
        self.direct_with(&Blends::default(), camera, shots, stage, dt);
    }

    /// As [`direct`](Self::direct), with rules for the blends.
    pub fn direct_with<'a>(
        &mut self,
        blends: &Blends,
        camera: &mut Camera,
        shots: impl IntoIterator<Item = (Key, &'a Shot, &'a Camera)>,
        stage: &Stage,
        dt: f64,
    ) {
        camera.events.0 = Default::default();
        camera.events.0.is_begun = true;
        let (live, was_blending) = (self.live(), self.is_blending());
        // The shot that a zone picks, and how long ago any zone's pick last changed.
        let (mut all, mut picked, mut picked_ago) = (ArrayVec::<_, MOST_PICKED>::new(), None, f64::INFINITY);
        // Of equal priorities, the live shot wins unless only a zone made it so, and then the lowest key.
        let favoured = self.overruled.or(live);
        let rank = |key: Key, shot: &Shot| (shot.priority, favoured == Some(key), Reverse(key));
        let mut best: Option<(Key, &Shot, &Camera)> = None;
        let (mut live_camera, mut live_jumped, mut jumped_count) = (None, false, 0);
        for (key, shot, shot_camera) in shots {
            for entry in self.stack[..self.count].iter_mut().filter(|entry| entry.shot == Some(key)) {
                entry.framing = Framing::of(shot_camera, camera, Some(entry.framing), stage);
                if entry.jumps != shot_camera.jumps() {
                    entry.jumps = shot_camera.jumps();
                    live_jumped |= live == Some(key);
                    jumped_count += 1;
                }
            }
            let _ = all.try_push((key, shot, shot_camera));
            picked = picked.or(shot_camera.state.picked_shot);
            picked_ago = shot_camera.state.picked_ago.map_or(picked_ago, |ago| ago.min(picked_ago));
            if live == Some(key) {
                live_camera.get_or_insert(shot_camera);
            }
            if best.is_none_or(|(best_key, best_shot, _)| rank(key, shot) >= rank(best_key, best_shot)) {
                best = Some((key, shot, shot_camera));
            }
        }
        // A blend goes on through a teleport that takes all its shots along.
        let mut ends_blends = live_jumped && jumped_count < self.count;
        let picked = all.into_iter().find(|&(key, ..)| Some(key) == picked);
        self.overruled = picked.and(best).map(|(key, ..)| key);
        let next = picked.or(best).filter(|(key, ..)| live != Some(*key));
        if let Some((key, shot, shot_camera)) = next {
            let rule = blends.rule_for(live, key);
            let (blend_time, curve) = rule.map_or((shot.blend_time, Curve::Smooth), |rule| (rule.seconds, rule.curve));
            let framing = Framing::of(shot_camera, camera, self.blended(), stage);
            ends_blends |= self.count == 0 || blend_time.is_nan() || blend_time <= 0.0;
            live_camera = Some(shot_camera);
            let jumps = shot_camera.jumps();
            // A zone's blend began when the target crossed its border, part of the way through this frame.
            let late = safe_step(dt) - picked_ago;
            let progress = if late > 0.0 && blend_time > 0.0 { -late / blend_time } else { 0.0 };
            self.push(ActiveShot {
                shot: Some(key),
                framing,
                jumps,
                progress,
                blend_time,
                curve,
                interrupts: was_blending,
            });
            camera.events.0.push(CameraEvent::BlendBegan(key));
        }
        self.advance(dt, ends_blends || !camera.is_continuous());
        if let Some(shot) = self.live().filter(|_| (was_blending || next.is_some()) && !self.is_blending()) {
            camera.events.0.push(CameraEvent::BlendEnded(shot));
        }

        let Some(Framing { center, log_zoom, rotation }) = self.blended() else { return };
        if live_jumped || ends_blends {
            camera.cut();
        }
        camera.state.followed = live_camera.and_then(|shot| shot.state.followed);
        camera.state.shot_target = live_camera.and_then(|shot| shot.state.target);
        camera.state.shot_grids = live_camera.and_then(|shot| shot.adjustment.grids);
        camera.position = center.into();
        camera.zoom = log_zoom.exp();
        camera.rotation = rotation;
    }

    /// Moves the blends on, and drops the shots that a finished blend or a cut hides.
    fn advance(&mut self, dt: f64, cut: bool) {
        let stack = &mut self.stack[..self.count];
        for entry in &mut *stack {
            entry.progress += safe_step(dt) / entry.blend_time;
        }
        let hidden = stack.iter().rposition(|entry| cut || entry.progress >= 1.0).unwrap_or(0);
        stack.copy_within(hidden.., 0);
        self.count -= hidden;
    }

    fn push(&mut self, entry: ActiveShot) {
        if self.count == MOST_BLENDS {
            self.stack[1] =
                ActiveShot { shot: None, framing: self.stack[0].framing.toward(&self.stack[1]), ..self.stack[1] };
            self.stack.copy_within(1.., 0);
            self.count -= 1;
        }
        self.stack[self.count] = entry;
        self.count += 1;
    }

    fn blended(&self) -> Option<Framing> {
        let (first, later) = self.stack[..self.count].split_first()?;
        Some(later.iter().fold(first.framing, Framing::toward))
    }
}
