//! Counts and reports how many comments were shown, merged and dropped.

use std::collections::HashMap;

use multiplane_core::{CommentDisplay, CommentKind, CommentSettings, Overflow, PlacedComment, hecs::Entity};
use multiplane_player::Player;

/// The longest delay in seconds that `--keep-all` promises, provided that the comments fit at the smallest text size.
const USUAL_LONGEST_WAIT: f64 = 8.0;

/// The advice to print after the number of dropped comments. Empty if no comment was dropped.
pub fn remedy(dropped: u64, settings: &CommentSettings) -> String {
    match settings.overflow {
        _ if dropped == 0 => String::new(),
        _ if settings.avoided != CommentSettings::default().avoided => {
            "; comments cannot scroll in the lanes that pass through --avoid, so avoid fewer rows, or use --mask".into()
        }
        Overflow::KeepAll => {
            format!("; at most {} can show or wait at once, so give a larger picture or block some", settings.limit)
        }
        _ => "; --keep-all shows them all".into(),
    }
}

/// Counts the comments that are visible in a rendered picture or clip, and the comments that were dropped from it for
/// lack of room.
#[derive(Default)]
pub struct Tally {
    displays: HashMap<Entity, DisplayTally>,
    waits: Waits,
}

struct DisplayTally {
    settings: CommentSettings,
    /// Maps the id of each comment seen so far to the number of duplicates that were merged into that comment.
    seen: HashMap<u64, u32>,
    /// The number of comments dropped so long before the first frame that they would already have left the screen.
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
            log::info!(
                "{}: {shown} shown, {merged} merged, {dropped} dropped{remedy}",
                crate::terminal::comments(total)
            );
        } else if let Some([first, last]) = self.displays.values().find_map(|display| display.scheduled_times) {
            log::info!("no comment can be seen; they come from {first:.1} s to {last:.1} s, so try --time or --offset");
        }
        self.waits.report();
    }
}

/// Whether a comment is visible at `time`. At exactly its start time, a scrolling comment is still outside the picture.
fn is_in_sight(placed: &PlacedComment, time: f64) -> bool {
    let flight = &placed.flight;
    time < flight.end && (time > flight.start || flight.x[0] == flight.x[1])
}

/// Counts the comments that `--keep-all` delayed by more than the promised time.
#[derive(Default)]
pub struct Waits {
    late: u64,
    longest: f64,
}

impl Waits {
    pub fn count(&mut self, placed: &PlacedComment, display: &CommentDisplay) {
        let wait = placed.flight.start - placed.comment.time;
        // A paid message's card always waits for the comments in its way, so its delay is not counted.
        let is_card = matches!(placed.comment.kind, CommentKind::Paid(_));
        if display.settings.overflow == Overflow::KeepAll && !is_card && wait > USUAL_LONGEST_WAIT + 1e-6 {
            self.late += 1;
            self.longest = self.longest.max(wait);
        }
    }

    pub fn report(&self) {
        let Self { late, longest } = self;
        if *late > 0 {
            log::warn!(
                "even the smallest text does not fit, so {} will be over {USUAL_LONGEST_WAIT} s late, by up to {longest:.0} s; a larger picture or a shorter --crossing-time would help",
                crate::terminal::comments(late)
            );
        }
    }
}
