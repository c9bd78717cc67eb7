use glam::DVec2;

use crate::{
    camera::{CameraEvent, Events, Hooks, saved_fields},
    math::{Curve, Scalar, clamp, finite_or, positive_or, safe_coordinate, to_point},
    scene::{Look, LookMix, WorldWrap},
};

/// Takes a camera away from the game for a while: go there, hold, zoom, pull focus, shake, return.
///
/// The camera goes on following underneath, and the sequence returns to that view. What shows depends only on that view
/// and on [`time`](Self::time), so seeking gives exactly what playing would.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([800, 600]);
/// let mut camera = Camera::default();
/// let cues = [Cue::go_to([900.0, 0.0], 2.0), Cue::zoom(2.0, 2.0).together(), Cue::hold(1.0), Cue::back(1.0)];
/// let mut sequence = Sequence::new(cues);
/// CameraRig::new(&mut camera).with(&mut sequence).step(None, &stage, 2.5);
/// assert_eq!((stage.view(&camera).center(), stage.view(&camera).zoom()), ([900.0, 0.0], 2.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Sequence {
    /// The seconds since the sequence began, which stepping the camera adds to. Below 0, the sequence has yet to begin.
    pub time: f64,
    /// Whether the sequence may show what is outside the camera's bounds, such as another room.
    pub free: bool,
    /// Each cue with the time at which that cue starts.
    cues: Vec<(Cue, f64)>,
    #[cfg_attr(feature = "serde", serde(skip))]
    state: SequenceState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct SequenceState {
    /// How many of the two events, the beginning and the end, have been reported.
    reported: u8,
    /// How many rounds have been played before this round.
    replays: u32,
}

/// One step of a [`Sequence`]. A cue starts when the cues before it have ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cue {
    action: Action,
    seconds: f64,
    curve: Curve,
    is_together: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Action {
    GoTo(DVec2),
    Zoom(f64),
    Focus(f64),
    Shake(f64),
    Hold,
    Back,
    Look(Look),
}

/// The properties of a view that a sequence animates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SequencePose {
    pub center: DVec2,
    pub zoom: f64,
    /// 1 over the depth that is in focus.
    pub nearness: f64,
    pub trauma: f64,
    pub look: LookMix,
}

impl Cue {
    /// Moves the view's centre to a world point.
    pub fn go_to<S: Scalar>(position: impl Into<[S; 2]>, seconds: f64) -> Self {
        let position = to_point(position);
        Self::new(Action::GoTo(position.map(|side| safe_coordinate(side, 0.0)).into()), seconds)
    }

    /// Zooms to a level.
    pub fn zoom(level: f64, seconds: f64) -> Self {
        Self::new(Action::Zoom(clamp(positive_or(level, 1.0), 1e-9, 1e9)), seconds)
    }

    /// Pulls the camera's [`Focus`](crate::Focus), if it has one, to a depth.
    pub fn focus(depth: f64, seconds: f64) -> Self {
        Self::new(Action::Focus(clamp(finite_or(1.0 / depth, 1.0), 0.0, 1e6)), seconds)
    }

    /// Blends the camera's light and colour to a look.
    pub fn look(look: Look, seconds: f64) -> Self {
        Self::new(Action::Look(look), seconds)
    }

    /// Shakes with a trauma from 0 to 1, which dies away during the cue.
    pub fn shake(trauma: f64, seconds: f64) -> Self {
        Self { curve: Curve::Linear, ..Self::new(Action::Shake(clamp(trauma, 0.0, 1.0)), seconds) }
    }

    /// Holds the view as it is for some seconds.
    pub fn hold(seconds: f64) -> Self {
        Self::new(Action::Hold, seconds)
    }

    /// Returns to the game's own view, zoom, focus and look. With no such cue, the sequence's last view stays.
    pub fn back(seconds: f64) -> Self {
        Self::new(Action::Back, seconds)
    }

    /// Makes this cue start when the cue before it starts.
    #[must_use]
    pub fn together(self) -> Self {
        Self { is_together: true, ..self }
    }

    /// Sets the cue's easing, in place of a smooth start and end.
    #[must_use]
    pub fn with_curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }

    fn new(action: Action, seconds: f64) -> Self {
        Self { action, seconds: positive_or(seconds, 0.0), curve: Curve::Smooth, is_together: false }
    }
}

impl Sequence {
    /// A sequence that begins with the camera's next step.
    pub fn new(cues: impl IntoIterator<Item = Cue>) -> Self {
        let mut start = 0.0;
        let mut end = 0.0f64;
        let timed = cues.into_iter().map(|cue| {
            start = if cue.is_together { start } else { end };
            end = end.max(start + cue.seconds);
            (cue, start)
        });
        Self { time: 0.0, free: false, cues: timed.collect(), state: SequenceState::default() }
    }

    builders! {
        with_free => free: bool,
        with_time => time: f64,
    }

    /// The length of one round, in seconds.
    pub fn duration(&self) -> f64 {
        self.cues.iter().map(|(cue, start)| start + cue.seconds).fold(0.0, f64::max)
    }

    /// Makes every cue take `factor` times as long. The sequence stays at the same point of the same cue.
    pub fn stretch(&mut self, factor: f64) {
        let factor = positive_or(factor, 1.0);
        self.time *= factor;
        for (cue, start) in &mut self.cues {
            cue.seconds *= factor;
            *start *= factor;
        }
    }

    /// Whether the sequence has begun and not ended.
    pub fn is_playing(&self) -> bool {
        (0.0..self.duration()).contains(&self.time)
    }

    /// Jumps to the end of the sequence.
    pub fn skip(&mut self) {
        self.time = self.time.max(self.duration());
    }

    /// Starts another round, which sets out from the view that the sequence ends on.
    ///
    /// Setting [`time`](Self::time) to 0 instead goes back to the start of the present round.
    pub fn replay(&mut self) {
        self.time = 0.0;
        self.state.replays = self.state.replays.saturating_add(1);
    }

    /// Gives the view back to the game, and waits until the host sets the time.
    #[cfg(feature = "serde")]
    pub(crate) fn stop(&mut self) {
        self.time = f64::NEG_INFINITY;
        self.state.replays = 0;
    }

    pub(crate) fn advance(&mut self, dt: f64, events: &mut Events) {
        // The host may have set the time back since the last step.
        self.state.reported = self.state.reported.min(self.passed());
        self.time = finite_or(self.time + dt, self.time);
        let due =
            &[CameraEvent::SequenceBegan, CameraEvent::SequenceEnded][self.state.reported.into()..self.passed().into()];
        due.iter().for_each(|&event| events.push(event));
        self.state.reported = self.passed();
    }

    /// Whether the sequence has begun, and has not yet given the view back.
    pub(crate) fn holds_the_view(&self) -> bool {
        let has_begun = self.time >= 0.0 || self.state.replays > 0;
        self.is_playing() || has_begun && self.cues.last().is_some_and(|(cue, _)| cue.action != Action::Back)
    }

    fn passed(&self) -> u8 {
        u8::from(self.time >= 0.0) + u8::from(self.time >= self.duration())
    }

    /// What the sequence shows in place of `own`, the game's own view. `allowed` moves a centre to where the view may
    /// be.
    pub(crate) fn pose(&self, own: SequencePose, wrap: WorldWrap, allowed: impl Fn(DVec2) -> DVec2) -> SequencePose {
        let round = |start: SequencePose, time: f64| self.play_round(start, own, time, wrap, &allowed);
        let mut start = own;
        if self.state.replays > 0 {
            // Every round ends on the same view, but a tour of a world that wraps ends one lap farther on each time.
            start = round(own, f64::INFINITY);
            start.center += (round(start, f64::INFINITY).center - start.center) * f64::from(self.state.replays - 1);
        }
        round(start, self.time)
    }

    /// What a round that set out from `shown` shows at `time`.
    fn play_round(
        &self,
        mut shown: SequencePose,
        own: SequencePose,
        time: f64,
        wrap: WorldWrap,
        allowed: &impl Fn(DVec2) -> DVec2,
    ) -> SequencePose {
        // A shake starts with a jolt, so rounding in the sum of the steps must not decide whether the shake has begun.
        let has_begun = |&&(_, start): &&(Cue, f64)| start <= time + 1e-9;
        for &(Cue { action, seconds, curve, .. }, start) in self.cues.iter().filter(has_begun) {
            let age = (time - start).max(0.0);
            let part = if age < seconds { curve.at(age / seconds) } else { 1.0 };
            let mut goal = shown;
            match action {
                Action::GoTo(point) => goal.center = allowed(wrap.nearest(point.into(), shown.center.into()).into()),
                Action::Zoom(zoom) => goal.zoom = zoom,
                Action::Focus(nearness) => goal.nearness = nearness,
                Action::Shake(trauma) => shown.trauma = shown.trauma.max(trauma * (1.0 - part)),
                Action::Look(look) => goal.look = LookMix::of(&look).over(&shown.look),
                Action::Back => goal = own,
                Action::Hold => {}
            }
            let between = SequencePose {
                center: shown.center.lerp(goal.center, part),
                zoom: shown.zoom * (goal.zoom / shown.zoom).powf(part),
                nearness: shown.nearness + (goal.nearness - shown.nearness) * part,
                trauma: shown.trauma,
                look: if goal.look == shown.look { shown.look } else { shown.look.toward(&goal.look, part) },
            };
            shown = if part == 1.0 { SequencePose { trauma: shown.trauma, ..goal } } else { between };
        }
        shown
    }

    pub(crate) fn places(&self) -> impl Iterator<Item = DVec2> {
        self.cues.iter().filter_map(|(cue, _)| if let Action::GoTo(point) = cue.action { Some(point) } else { None })
    }
}

impl Hooks for Sequence {
    saved_fields!(state: SequenceState);
    type Snapshot = ();
}
