use std::cmp::Reverse;

use arrayvec::ArrayVec;
use glam::DVec2;

use crate::{
    camera::{BlendRule, Bounds, Camera, CameraEvent, Climate, Damage, Hooks, View, saved_fields},
    frame::Key,
    math::{Curve, safe_step, shortest_turn, smooth},
    stage::Stage,
};

/// With more blends than this under way, the two oldest are frozen into one.
const MOST_BLENDS: usize = 8;
/// A zone can pick a shot only among this many of a director's shots.
const MOST_PICKED: usize = 256;

/// Makes a camera virtual: the camera draws nothing, and a [`Director`] may cut or blend to it.
///
/// A shot takes its director's viewport and scaling, and may have behaviours of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Shot {
    /// The camera that has the [`Director`].
    pub director: Key,
    /// The shot with the highest priority is shown. In a tie, the shot that is showing stays.
    pub priority: i32,
    /// Seconds that a blend to this shot takes. Zero cuts.
    pub blend_time: f64,
}

impl Shot {
    /// A shot that blends in over a second.
    pub fn new(director: impl Into<Key>, priority: i32) -> Self {
        Self { director: director.into(), priority, blend_time: 1.0 }
    }

    builders! {
        with_blend_time => blend_time: f64,
        with_priority => priority: i32,
    }
}

/// Makes a camera show the best of its [`Shot`]s. The camera's own bounds, shake and snapping apply to the result.
///
/// An interrupted blend carries on underneath the new blend, so neither the view nor its speed jumps.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub struct Director {
    /// Rules for blends between particular shots. If no rule fits, the blend is smooth and takes the new shot's
    /// [`blend_time`](Shot::blend_time).
    pub blends: Vec<BlendRule>,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) state: DirectorState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct DirectorState {
    /// The shots that are in the picture, oldest first. Each shot is blended over the result of those before it.
    pub stack: [ActiveShot; MOST_BLENDS],
    /// How many entries of `stack` are in use.
    pub count: usize,
    /// While a zone picks the shot, the shot that would be live otherwise.
    pub overruled: Option<Key>,
}

/// A shot that is in the picture, with the blend that brings it in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct ActiveShot {
    /// `None` for two old blends that have been frozen into one.
    pub shot: Option<Key>,
    pub framing: Framing,
    /// The count of cuts and warps that the shot's camera had in the last step.
    pub jumps: u32,
    pub progress: f64,
    pub blend_time: f64,
    pub curve: Curve,
    /// Whether another blend was under way when this blend began.
    pub interrupts: bool,
}

/// A shot's pose, in the form that blends linearly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Framing {
    pub center: DVec2,
    pub log_zoom: f64,
    pub rotation: f64,
}

impl Framing {
    /// The shot's framing, taking the short way round from `near` in position and in angle.
    fn of(shot: &Camera, director: &Camera, near: Option<Self>, stage: &Stage) -> Self {
        let wrap = stage.wrap;
        let mut pose = shot.shown_pose(wrap);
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
        let part = entry.curve.at(entry.progress) * sets_out;
        let to = entry.framing;
        let between = |from: f64, to: f64| from + (to - from) * part;
        Self {
            center: self.center.lerp(to.center, part),
            log_zoom: between(self.log_zoom, to.log_zoom),
            rotation: between(self.rotation, to.rotation),
        }
    }
}

/// The centre of a shot that was stepped with a view of another size than its director's. The walls stop the director's
/// view at another place, so the shot is moved by the difference.
fn refitted(shot: &Camera, director: &Camera, stage: &Stage) -> DVec2 {
    let own = stage.view(shot);
    let Some(bounds) = shot.state.bounds.map(Bounds::from) else { return own.unwrapped };
    let shown = stage.view(&shot.without_layer_lists().with_viewport(director.viewport).with_scaling(director.scaling));
    let subject = shot.state.target.unwrap_or(own.unwrapped);
    let stop = |view: &View| bounds.place(view, subject).0;
    bounds.place(&shown, own.unwrapped + stop(&shown) - stop(&own)).0
}

impl Director {
    /// Sets [`blends`](Self::blends).
    #[must_use]
    pub fn with_blends(self, rules: impl IntoIterator<Item = BlendRule>) -> Self {
        Self { blends: rules.into_iter().collect(), ..self }
    }

    /// Gives a shot's camera its director's viewport and scaling, and cuts the shot if the director has been cut.
    ///
    /// The `follow` system does this. With a [`CameraRig`](crate::CameraRig), call this before stepping each shot.
    /// Otherwise the shot measures its dead zone and hard zone against its own view.
    pub fn prepare_shot(director: &Camera, shot: &mut Camera) {
        if director.was_cut() {
            shot.cut();
        }
        shot.viewport = director.viewport;
        shot.scaling = director.scaling;
        shot.target = director.target;
        shot.state.director_snaps = director.adjustment.grids.is_some();
    }

    /// The shot that is showing, or being blended to.
    pub fn live(&self) -> Option<Key> {
        self.state.stack[..self.state.count].last()?.shot
    }

    /// Whether more than one shot is in the picture.
    pub fn is_blending(&self) -> bool {
        self.state.count > 1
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
        let dt = stage.pace.elapsed(dt, stage.pace.real_time.cutscenes);
        camera.events.0 = Default::default();
        camera.events.0.is_begun = true;
        let live = self.live();
        let was_blending = self.is_blending();
        let mut all = ArrayVec::<_, MOST_PICKED>::new();
        let mut picked = None;
        // The seconds since any zone's pick of a shot last changed.
        let mut picked_ago = f64::INFINITY;
        // In a tie, the live shot wins unless only a zone made it live. After that, the lowest key wins.
        let favoured = self.state.overruled.or(live);
        let rank = |key: Key, shot: &Shot| (shot.priority, favoured == Some(key), Reverse(key));
        let mut best: Option<(Key, &Shot, &Camera)> = None;
        let mut live_camera = None;
        let mut live_jumped = false;
        let mut jumped_count = 0;
        for (key, shot, shot_camera) in shots {
            for entry in self.state.active_mut().iter_mut().filter(|entry| entry.shot == Some(key)) {
                entry.framing = Framing::of(shot_camera, camera, Some(entry.framing), stage);
                if entry.jumps != shot_camera.jumps {
                    entry.jumps = shot_camera.jumps;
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
        let mut ends_blends = live_jumped && jumped_count < self.state.count;
        let picked = all.into_iter().find(|&(key, ..)| Some(key) == picked);
        self.state.overruled = picked.and(best).map(|(key, ..)| key);
        let next = picked.or(best).filter(|(key, ..)| live != Some(*key));
        if let Some((key, shot, shot_camera)) = next {
            let rule = BlendRule::best(&self.blends, live, key);
            let blend_time = rule.map_or(shot.blend_time, |rule| rule.seconds);
            let curve = rule.map_or(Curve::Smooth, |rule| rule.curve);
            let framing = Framing::of(shot_camera, camera, self.state.blended(), stage);
            ends_blends |= self.state.count == 0 || blend_time.is_nan() || blend_time <= 0.0;
            live_camera = Some(shot_camera);
            // A zone's blend began when the target crossed its border, part of the way through this frame.
            let late = safe_step(dt) - picked_ago;
            let progress = if late > 0.0 && blend_time > 0.0 { -late / blend_time } else { 0.0 };
            self.state.push(ActiveShot {
                shot: Some(key),
                framing,
                jumps: shot_camera.jumps,
                progress,
                blend_time,
                curve,
                interrupts: was_blending,
            });
            camera.events.0.push(CameraEvent::BlendBegan(key));
        }
        self.state.advance(dt, ends_blends || !camera.continuous);
        if let Some(shot) = self.live().filter(|_| (was_blending || next.is_some()) && !self.is_blending()) {
            camera.events.0.push(CameraEvent::BlendEnded(shot));
        }

        let Some(Framing { center, log_zoom, rotation }) = self.state.blended() else { return };
        if live_jumped || ends_blends {
            camera.cut();
        }
        camera.state.followed = live_camera.and_then(|shot| shot.state.followed);
        camera.state.shot_target = live_camera.and_then(|shot| shot.state.target);
        camera.state.shot_grids = live_camera.and_then(|shot| shot.adjustment.grids);
        if let Some(Climate { goal, half_life, .. }) = live_camera.map(|shot| shot.state.climate) {
            camera.state.climate = Climate { goal, half_life, ..camera.state.climate };
        }
        camera.position = center.into();
        camera.zoom = log_zoom.exp();
        camera.rotation = rotation;
    }
}

impl Hooks for Director {
    saved_fields!(state: DirectorState);
    type Snapshot = ();

    fn check(&self) -> Result<(), Damage> {
        (self.state.count <= MOST_BLENDS).then_some(()).ok_or("it has too many blends")
    }

    fn map_keys(&mut self, new_key: &mut dyn FnMut(Key) -> Key) {
        let DirectorState { stack, count, overruled } = &mut self.state;
        let in_rules = self.blends.iter_mut().flat_map(|rule| [&mut rule.from, &mut rule.to]);
        let keys = stack[..*count].iter_mut().map(|entry| &mut entry.shot).chain([overruled]).chain(in_rules);
        keys.flatten().for_each(|key| *key = new_key(*key));
    }
}

impl DirectorState {
    fn active_mut(&mut self) -> &mut [ActiveShot] {
        &mut self.stack[..self.count]
    }

    /// Moves the blends on, and drops the shots that a finished blend or a cut hides.
    fn advance(&mut self, dt: f64, cut: bool) {
        let stack = self.active_mut();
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
