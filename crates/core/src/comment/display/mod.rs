mod chat_box;
mod playback;

use super::{
    lanes::Lanes,
    stack::Stack,
    timeline::{self, Scheduled},
};
use crate::{
    camera::viewport_in_pixels,
    comment::{Comment, CommentOutcome, CommentSettings, CommentTally, MediaClock, PlacedComment},
    frame::{LayerId, Viewport},
    math::{Rect, clamp, positive_or},
    stage::Stage,
};

/// The bit that is set in the id of a live comment, which came from `send` and is not on the timeline.
const LIVE_BIT: u64 = 1 << 63;

/// An area of the screen in which comments scroll, drawn over the pictures of all cameras. The comments cross it in
/// lanes, or stack up in a [`ChatBox`](crate::ChatBox).
///
/// Comments can be scheduled on a timeline, sent live, or both. The layout depends only on the comments, the settings,
/// the display's size and the clock's time. So a seek shows exactly what playing up to that time would show.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([1280, 720]);
/// let mut display = CommentDisplay::default();
/// display.schedule([Comment::new("first!").with_size([200.0, 36.0]).with_time(10.0)]);
/// display.clock.seek(14.0);
/// display.refresh(&stage);
/// assert_eq!(display.placed().next().unwrap().flight.rect_at(14.0).min, [540.0, 0.0]);
/// ```
#[derive(Clone, Debug)]
pub struct CommentDisplay {
    /// The layout settings. A change lays all comments out again, unless [`carry_over`](Self::carry_over) is on.
    pub settings: CommentSettings,
    /// Whether comments that are showing or waiting continue from where they are when the settings or the display's
    /// size change. Only later comments then use the new layout, until a seek lays out all comments again.
    ///
    /// | A change of | What a carried comment does |
    /// |---|---|
    /// | `crossing_time` | The comment stays where it is, and its remaining time is stretched to match. |
    /// | The width | A scrolling comment keeps its position and its velocity, even if `crossing_time` changes in step with the width. A pinned comment is centred again. |
    /// | The height | A bottom comment, a paid card or a gift keeps its distance from the bottom. |
    /// | `scale` | The comment's size and position are scaled. |
    ///
    /// A comment that no longer fits takes the nearest free lane, or is evicted. Paid cards and the viewer's own
    /// comments have priority. Until the next seek, a newly scheduled comment whose time is within the last
    /// `crossing_time` starts at once.
    pub carry_over: bool,
    /// The part of the screen that the display covers, in fractions of the screen from its top left.
    pub area: Rect,
    /// The display's playback clock. Use the clock to pause, seek, set the rate, or follow a video.
    pub clock: MediaClock,
    /// Whether comments keep their speed on screen at any playback rate.
    pub keep_speed: bool,
    /// Whether new comments are accepted. While false, new comments are dropped and those on screen finish. A scheduled
    /// comment that was dropped gets another chance only when the clock goes back to before its time.
    pub accepting: bool,
    /// Whether comments are drawn. Hidden comments are still laid out and keep moving.
    pub visible: bool,
    /// The opacity of all the comments, from 0 to 1.
    pub opacity: f64,
    /// The layer that comments are drawn on. Comments take the layer's tint and visibility, but not its scrolling or
    /// its depth.
    pub layer: LayerId,
    timeline: Vec<Scheduled>,
    state: State,
    /// Saved layout states, from which a seek can replay the timeline. No checkpoint holds a live comment.
    checkpoints: Vec<State>,
    /// The settings, the time multiplier (`pace`) and the display size that the current layout was made for.
    laid_out_for: Option<(CommentSettings, f64, [f64; 2])>,
    /// The time from which newly scheduled comments have made the layout out of date. Infinity means up to date.
    stale_from: f64,
    /// The layout of a chat box, which takes the place of `state`.
    stack: Stack,
    /// How many comments on the timeline are live messages of a chat box.
    live_in_box: usize,
    live_tally: CommentTally,
    next_id: u64,
}

/// The state of the layout at one point on the timeline.
#[derive(Clone, Debug)]
struct State {
    lanes: Lanes,
    /// The timeline index of the next comment to lay out.
    next: usize,
    tally: CommentTally,
    /// Whether a live comment has been laid out. A seek does not replay those, so the state cannot be a checkpoint.
    has_seen_live: bool,
    /// Whether comments were carried over from an earlier size or settings. A replay would give a different layout, so
    /// the state cannot be a checkpoint.
    is_carried: bool,
}

impl State {
    fn new(settings: CommentSettings, pace: f64, size: [f64; 2]) -> Self {
        let lanes = Lanes::new(settings, pace, size);
        Self { lanes, next: 0, tally: CommentTally::default(), has_seen_live: false, is_carried: false }
    }
}

impl CommentDisplay {
    /// Creates a display that covers the whole screen, on the `tip` layer.
    pub fn new(settings: CommentSettings) -> Self {
        Self {
            settings,
            carry_over: false,
            area: Rect::new([0.0; 2], [1.0; 2]),
            clock: MediaClock::default(),
            keep_speed: false,
            accepting: true,
            visible: true,
            opacity: 1.0,
            layer: LayerId::TIP,
            timeline: Vec::new(),
            state: State::new(settings.resolved(1.0), 1.0, [0.0; 2]),
            checkpoints: Vec::new(),
            laid_out_for: None,
            stale_from: f64::INFINITY,
            stack: Stack::default(),
            live_in_box: 0,
            live_tally: CommentTally::default(),
            next_id: 0,
        }
    }

    builders! {
        with_carry_over => carry_over: bool,
        with_area => area: Rect,
        with_keep_speed => keep_speed: bool,
        with_opacity => opacity: f64,
        with_layer => layer: LayerId,
        with_accepting => accepting: bool,
        with_visible => visible: bool,
    }

    /// Adds comments to the timeline, in any order. Each comment's size must be filled in. The display keeps the
    /// comments, so that they show again after a seek.
    ///
    /// Adding a comment before one that has already come due, or a repeat of such a comment, lays out all later
    /// comments again, which may move comments on screen.
    pub fn schedule(&mut self, comments: impl IntoIterator<Item = Comment>) {
        self.extend_timeline(comments, false);
    }

    /// Like [`schedule`](Self::schedule), for comments that arrive during playback and should show again after a seek.
    /// Each comment reserves room for a ×N repeat count, so a later repeat moves nothing on screen.
    pub fn schedule_live(&mut self, comments: impl IntoIterator<Item = Comment>) {
        self.extend_timeline(comments, true);
    }

    fn extend_timeline(&mut self, comments: impl IntoIterator<Item = Comment>, is_live: bool) {
        let before = self.timeline.len();
        let earliest = timeline::extend(&mut self.timeline, (self.next_id..).zip(comments), is_live);
        self.next_id += (self.timeline.len() - before) as u64;
        self.stack.forget_from(self.timeline.partition_point(|scheduled| scheduled.comment.time < earliest));
        let Some((settings, ..)) = self.laid_out_for else { return };
        let window = settings.merge_window;
        let unaffected = self.timeline.partition_point(|scheduled| earliest - scheduled.comment.time > window);
        let first_recounted = timeline::count_repeats(&mut self.timeline[unaffected..], window);
        if earliest < self.state.lanes.now || first_recounted <= self.state.lanes.now {
            self.stale_from = self.stale_from.min(earliest).min(first_recounted);
        }
    }

    /// Removes every comment and resets the tally, as a new video or a new block list needs. The clock keeps running.
    pub fn clear(&mut self) {
        self.timeline = Vec::new();
        self.stack = Stack::default();
        self.live_in_box = 0;
        self.checkpoints.clear();
        self.state = State::new(self.state.lanes.settings, 1.0, [0.0; 2]);
        self.live_tally = CommentTally::default();
        self.laid_out_for = None;
    }

    /// Sends a live comment now, ignoring its `time`. The comment's size must be filled in. The display forgets the
    /// comment once it has left the screen.
    pub fn send(&mut self, comment: Comment, stage: &Stage) -> CommentOutcome {
        self.send_at(self.clock.time(), comment, stage)
    }

    /// Like [`send`](Self::send), for a comment that arrived at `time`, between two frames.
    pub fn send_at(&mut self, time: f64, comment: Comment, stage: &Stage) -> CommentOutcome {
        self.refresh(stage);
        self.next_id += 1;
        let comment = comment.with_time(clamp(time, f64::NEG_INFINITY, self.clock.time()).max(self.state.lanes.now));
        let outcome = match self.window(stage) {
            _ if !self.accepting => CommentOutcome::Dropped,
            Some(window) => self.send_to_box(comment, &window),
            None => self.offer_live(LIVE_BIT | self.next_id, &comment),
        };
        self.live_tally.count(outcome);
        outcome
    }

    /// Brings the layout up to date with the clock, the settings and the screen's size. The `present` system calls
    /// this.
    pub fn refresh(&mut self, stage: &Stage) {
        match self.window(stage) {
            Some(window) => self.refresh_box(&window),
            None => self.refresh_lanes(stage),
        }
    }

    /// Returns the comments that are on screen, or lingering after leaving it, oldest first.
    pub fn placed(&self) -> impl Iterator<Item = &PlacedComment> {
        let time = self.clock.time();
        let linger = self.state.lanes.settings.linger;
        let all = self.state.lanes.placed.values();
        all.filter(move |placed| (placed.flight.start..placed.flight.end + linger).contains(&time))
            .chain(&self.stack.placed)
    }

    /// Returns the comments that have been given a lane and are waiting for their turn to appear, oldest first.
    pub fn waiting(&self) -> impl Iterator<Item = &PlacedComment> {
        let time = self.clock.time();
        self.state.lanes.placed.values().filter(move |placed| time < placed.flight.start)
    }

    /// Returns how many comments have been shown, merged, dropped and evicted, counting live comments and the scheduled
    /// comments that have come due.
    pub fn tally(&self) -> CommentTally {
        let mut scheduled = self.state.tally;
        if self.settings.chat_box.is_some() {
            scheduled.shown = self.due_by(self.clock.time()).saturating_sub(self.live_in_box) as u64;
        }
        CommentTally {
            shown: scheduled.shown + self.live_tally.shown,
            merged: scheduled.merged + self.live_tally.merged,
            dropped: scheduled.dropped + self.live_tally.dropped,
            evicted: scheduled.evicted + self.live_tally.evicted,
        }
    }

    /// Counts the scheduled comments that came due between `time` and now and were dropped.
    pub fn dropped_since(&self, time: f64) -> usize {
        let due = self.timeline[..self.state.next].iter().rev();
        due.take_while(|due| due.comment.time > time).filter(|due| due.was_dropped).count()
    }

    /// The scheduled comments, in order of time.
    pub fn scheduled(&self) -> impl ExactSizeIterator<Item = &Comment> {
        self.timeline.iter().map(|scheduled| &scheduled.comment)
    }

    /// The times of the first and the last scheduled comment.
    pub fn scheduled_times(&self) -> Option<[f64; 2]> {
        Some([self.timeline.first()?.comment.time, self.timeline.last()?.comment.time])
    }

    /// Returns the time when the last scheduled comment will have left the screen, with the settings and the size of
    /// the last [`refresh`](Self::refresh). The call lays out the whole timeline. In a chat box, the last message
    /// counts as staying for [`CommentSettings::pinned_time`].
    pub fn end_time(&self) -> Option<f64> {
        if self.settings.chat_box.is_some() {
            return Some(self.stack.end_time()? + positive_or(self.settings.pinned_time, 0.0));
        }
        let (settings, pace, size) = self.laid_out_for?;
        let mut lanes = Lanes::new(settings, pace, size);
        let end_of = |due: &Scheduled| match lanes.offer(due.id, &due.comment, due.repeats) {
            CommentOutcome::Shown(flight) => Some(flight.end),
            _ => None,
        };
        self.timeline.iter().filter_map(end_of).reduce(f64::max)
    }

    /// Returns the rectangle of screen pixels that the display covers.
    pub fn viewport(&self, stage: &Stage) -> Viewport {
        viewport_in_pixels(self.area, stage.screen_size)
    }

    fn logical_size(&self, stage: &Stage) -> [f64; 2] {
        self.viewport(stage).size.map(|side| f64::from(side) / positive_or(stage.scale_factor, 1.0))
    }

    /// The number of comments on the timeline that are due by this time.
    fn due_by(&self, time: f64) -> usize {
        self.timeline.partition_point(|scheduled| scheduled.comment.time <= time)
    }
}

impl Default for CommentDisplay {
    fn default() -> Self {
        Self::new(CommentSettings::default())
    }
}
