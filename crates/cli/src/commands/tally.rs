//! Tells the user what became of the comments.

use std::collections::HashMap;

use multiplane_core::{CommentDisplay, CommentKind, CommentSettings, Overflow, PlacedComment, hecs::Entity};
use multiplane_player::Player;

/// What `--keep-all` promises, in seconds, as long as the smallest text fits.
const USUAL_LONGEST_WAIT: f64 = 8.0;

/// What to do about dropped comments, to follow their count. It is empty if there are none.
pub fn remedy(dropped: u64, settings: &CommentSettings) -> String {
    match settings.overflow {
        _ if dropped == 0 => String::new(),
        Overflow::KeepAll => {
            format!("; at most {} can show or wait at once, so give a larger picture or block some", settings.limit)
        }
        _ => "; --keep-all shows them all".into(),
    }
}

/// Counts the comments that can be seen in a picture or a clip, and those that would have been if they had found room.
#[derive(Default)]
pub struct Tally {
    displays: HashMap<Entity, DisplayTally>,
    waits: Waits,
}

struct DisplayTally {
    settings: CommentSettings,
    /// For the id of each comment that has been in a frame, how many were folded into it by then.
    seen: HashMap<u64, u32>,
    /// The comments that were dropped so long before the first frame that they would have been gone by then.
    dropped_long_before: u64,
    dropped_in_all: u64,
    scheduled_times: Option<[f64; 2]>,
}

impl Tally {
    pub fn count_frame(&mut self, player: &Player) {
        for (entity, display) in player.world().query::<(Entity, &CommentDisplay)>().iter() {
            let time = display.clock.time();
            let dropped_in_all = display.tally().dropped;
            let tally = self.displays.entry(entity).or_insert_with(|| DisplayTally {
                settings: display.settings,
                seen: HashMap::new(),
                dropped_long_before: dropped_in_all
                    - display.dropped_since(time - display.settings.crossing_time) as u64,
                dropped_in_all,
                scheduled_times: display.scheduled_times(),
            });
            tally.dropped_in_all = dropped_in_all;
            for placed in display.placed().filter(|placed| is_in_sight(placed, time)) {
                if tally.seen.insert(placed.id, placed.merged).is_none() {
                    self.waits.count(placed, display);
                }
            }
        }
    }

    pub fn report(&self) {
        let dropped_on = |display: &DisplayTally| display.dropped_in_all.saturating_sub(display.dropped_long_before);
        let seen = || self.displays.values().flat_map(|display| display.seen.values());
        let shown = seen().count() as u64;
        let merged: u64 = seen().copied().map(u64::from).sum();
        let dropped: u64 = self.displays.values().map(dropped_on).sum();
        let total = shown + merged + dropped;
        if let Some(worst) = self.displays.values().max_by_key(|display| dropped_on(display)).filter(|_| total > 0) {
            let remedy = remedy(dropped, &worst.settings);
            log::info!("{total} comments: {shown} shown, {merged} merged, {dropped} dropped{remedy}");
        } else if let Some([first, last]) = self.displays.values().find_map(|display| display.scheduled_times) {
            log::info!("no comment can be seen; they come from {first:.1} s to {last:.1} s, so try --time or --offset");
        }
        self.waits.report();
    }
}

/// A scrolling comment is still wholly outside the picture at the moment when it starts.
fn is_in_sight(placed: &PlacedComment, time: f64) -> bool {
    let flight = &placed.flight;
    time < flight.end && (time > flight.start || flight.x[0] == flight.x[1])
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
                "even the smallest text does not fit, so {late} comments are over {USUAL_LONGEST_WAIT} s late, by up to {longest:.0} s; a larger picture or a shorter --crossing-time would help"
            );
        }
    }
}
