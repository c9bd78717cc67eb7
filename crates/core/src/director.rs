use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{
    Bounds, Camera, Key, Stage, View,
    ease::{safe_step, smooth},
};

/// With more blends than this under way, the two oldest are frozen into one.
const MOST_BLENDS: usize = 8;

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
    /// Oldest first.
    takes: [Take; MOST_BLENDS],
    count: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Take {
    /// `None` once it is frozen.
    shot: Option<Key>,
    framing: Framing,
    jumps: u32,
    progress: f64,
    blend_time: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Framing {
    center: DVec2,
    log_zoom: f64,
    rotation: f64,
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
            rotation: near.rotation + (pose.rotation - near.rotation + PI).rem_euclid(TAU) - PI,
            ..framing
        })
    }

    fn toward(self, take: &Take) -> Self {
        let (part, to) = (smooth(take.progress), take.framing);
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
    let Some(bounds) = shot.motion.bounds.map(Bounds::from) else { return own.unwrapped };
    let shown =
        stage.view(&shot.without_hidden_layers().with_viewport(director.viewport).with_scaling(director.scaling));
    let subject = shot.motion.target.unwrap_or(own.unwrapped);
    let stop = |view: &View| bounds.place(view, subject).0;
    bounds.place(&shown, own.unwrapped + stop(&shown) - stop(&own)).0
}

impl Director {
    /// Gives a shot's camera the viewport and scaling of its director's, and cuts it if that has been cut.
    ///
    /// Without hecs, call it before stepping each shot. Otherwise the shot measures its zones against its own view.
    pub fn prepare_shot(director: &Camera, shot: &mut Camera) {
        if director.was_cut() {
            shot.cut();
        }
        (shot.viewport, shot.scaling) = (director.viewport, director.scaling);
        shot.motion.director_snaps = director.adjustment.grids.is_some();
    }

    /// The shot that is showing, or being blended to.
    pub fn live(&self) -> Option<Key> {
        self.takes[..self.count].last()?.shot
    }

    /// Whether more than one shot is in the picture.
    pub fn is_blending(&self) -> bool {
        self.count > 1
    }

    /// Gives `camera` the pose for this frame. Without hecs, [prepare](Self::prepare_shot) and step the shots first,
    /// and step the camera's own rig after.
    pub fn direct<'a>(
        &mut self,
        camera: &mut Camera,
        shots: impl IntoIterator<Item = (Key, &'a Shot, &'a Camera)>,
        stage: &Stage,
        dt: f64,
    ) {
        let (live, mut best, mut live_camera) = (self.live(), None::<(Key, &Shot, &Camera)>, None);
        let (mut jumped, mut takes_jumped) = (false, 0);
        for offered @ (key, shot, view) in shots {
            for take in self.takes[..self.count].iter_mut().filter(|take| take.shot == Some(key)) {
                take.framing = Framing::of(view, camera, Some(take.framing), stage);
                if std::mem::replace(&mut take.jumps, view.jumps()) != view.jumps() {
                    (jumped, takes_jumped) = (jumped || live == Some(key), takes_jumped + 1);
                }
            }
            live_camera = live_camera.or(Some(view).filter(|_| live == Some(key)));
            let rank =
                |(key, shot, _): &(Key, &Shot, &Camera)| (shot.priority, live == Some(*key), std::cmp::Reverse(*key));
            best = best.filter(|best| rank(best) > rank(&(key, shot, view))).or(Some(offered));
        }
        // A blend goes on through a teleport that takes all its shots along.
        let mut ends_blends = jumped && takes_jumped < self.count;
        if let Some((key, shot, view)) = best.filter(|(key, ..)| live != Some(*key)) {
            let framing = Framing::of(view, camera, self.blended(), stage);
            ends_blends |= self.count == 0 || shot.blend_time.is_nan() || shot.blend_time <= 0.0;
            live_camera = Some(view);
            self.push(Take {
                shot: Some(key),
                framing,
                jumps: view.jumps(),
                progress: 0.0,
                blend_time: shot.blend_time,
            });
        }

        let takes = &mut self.takes[..self.count];
        takes.iter_mut().for_each(|take| take.progress += safe_step(dt) / take.blend_time);
        let cut = ends_blends || !camera.is_continuous();
        let hidden = takes.iter().rposition(|take| cut || take.progress >= 1.0).unwrap_or(0);
        takes.copy_within(hidden.., 0);
        self.count -= hidden;
        if let Some(Framing { center, log_zoom, rotation }) = self.blended() {
            if jumped || ends_blends {
                camera.cut();
            }
            camera.motion.followed = live_camera.and_then(|shot| shot.motion.followed);
            camera.motion.of_shot =
                live_camera.map(|shot| (shot.motion.target, shot.adjustment.grids)).unwrap_or_default();
            (camera.position, camera.zoom, camera.rotation) = (center.into(), log_zoom.exp(), rotation);
        }
    }

    fn push(&mut self, take: Take) {
        if self.count == MOST_BLENDS {
            self.takes[1] = Take { shot: None, framing: self.takes[0].framing.toward(&self.takes[1]), ..self.takes[1] };
            self.takes.copy_within(1.., 0);
            self.count -= 1;
        }
        self.takes[self.count] = take;
        self.count += 1;
    }

    fn blended(&self) -> Option<Framing> {
        let (first, later) = self.takes[..self.count].split_first()?;
        Some(later.iter().fold(first.framing, Framing::toward))
    }
}
