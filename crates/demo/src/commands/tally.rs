//! Tells the user what became of the comments.

use std::collections::{HashMap, HashSet};

use multiplane_core::{CommentDisplay, CommentKind, Overflow, PlacedComment, hecs::Entity};
use multiplane_player::Player;

/// What `--keep-all` promises, in seconds, as long as the smallest text fits.
const USUAL_LONGEST_WAIT: f64 = 8.0;

/// The comments that come due during a clip, or up to the moment of a still.
#[derive(Default)]
pub struct Tally {
    before: Counts,
    counts: Counts,
    /// Whether it leaves out those that came due before the first frame.
    starts_later: bool,
    /// Each display's time in the first frame.
    starts: HashMap<Entity, f64>,
    /// Those that have been in a frame, by their display and their id.
    seen: HashSet<(Entity, u64)>,
    frames: u64,
    waits: Waits,
}

#[derive(Clone, Copy, Default)]
struct Counts {
    shown: u64,
    merged: u64,
    dropped: u64,
}

impl Tally {
    pub fn new(starts_later: bool) -> Self {
        Self { starts_later, ..Self::default() }
    }

    pub fn count_frame(&mut self, player: &Player) {
        let is_before = self.starts_later && self.frames == 0;
        self.counts = Counts::default();
        for (entity, display) in player.world().query::<(Entity, &CommentDisplay)>().iter() {
            let tally = display.tally();
            self.counts.shown += tally.shown;
            self.counts.merged += tally.merged;
            self.counts.dropped += tally.dropped + tally.evicted;
            let start = *self.starts.entry(entity).or_insert(display.clock.time());
            for placed in display.placed().filter(|placed| !self.starts_later || placed.comment.time > start) {
                if self.seen.insert((entity, placed.id)) {
                    self.waits.count(placed, display);
                }
            }
        }
        if is_before {
            self.before = self.counts;
        }
        self.frames += 1;
    }

    pub fn report(&self) {
        // An eviction takes a comment out of those shown, so a count can fall.
        let shown = self.counts.shown.saturating_sub(self.before.shown);
        let merged = self.counts.merged.saturating_sub(self.before.merged);
        let dropped = self.counts.dropped.saturating_sub(self.before.dropped);
        let total = shown + merged + dropped;
        if total > 0 {
            log::info!("{total} comments: {shown} shown, {merged} merged, {dropped} dropped");
        }
        let unseen = shown.saturating_sub(self.seen.len() as u64);
        if unseen > 0 && self.frames > 1 {
            log::info!(
                "{unseen} of those shown are in no frame: they pass before the clip, or wait for room until after it"
            );
        }
        self.waits.report();
    }
}

/// The comments that `--keep-all` has had to keep waiting for long.
#[derive(Default)]
pub struct Waits {
    late: u64,
    longest: f64,
}

impl Waits {
    pub fn count(&mut self, placed: &PlacedComment, display: &CommentDisplay) {
        let wait = placed.flight.start - placed.comment.time;
        // A card always waits for the comments in its way to pass.
        let is_card = matches!(placed.comment.kind, CommentKind::Paid(_));
        if display.settings.overflow == Overflow::KeepAll && !is_card && wait > USUAL_LONGEST_WAIT + 1e-6 {
            (self.late, self.longest) = (self.late + 1, self.longest.max(wait));
        }
    }

    pub fn report(&self) {
        let Self { late, longest } = self;
        if *late > 0 {
            log::warn!(
                "even the smallest text does not fit, so {late} comments are over {USUAL_LONGEST_WAIT} s late, by up to {longest:.0} s; a larger picture, --merge or a shorter --crossing-time would help"
            );
        }
    }
}
