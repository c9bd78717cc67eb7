//! Remembers where an emitter has been for as long as its particles live.

use std::collections::VecDeque;

use glam::DVec2;

use crate::scene::WorldWrap;

/// Seconds added to the clock, so that a particle that is due exactly now is born despite rounding.
const CLOCK_ERROR: f64 = 1e-7;
/// A trail keeps about this many samples at most. With a longer life, the samples are farther apart.
const MAX_SAMPLES: f64 = 1024.0;
/// A sample that is this near to the line between its neighbours is dropped.
const STRAIGHT: f64 = 1e-6;

/// An emitter's timing, with valid values.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub start: Option<f64>,
    pub rate: f64,
    pub burst: u32,
    pub life: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    /// The position, counting every lap of a world that wraps.
    pub position: DVec2,
    pub turn: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Sample {
    time: f64,
    place: Place,
    /// The integral of the rate. Particle number n is born when this integral passes n.
    born: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Trail {
    samples: VecDeque<Sample>,
    /// The sample at the emitter's start, where its burst is. `None` until the emitter has started.
    first: Option<Sample>,
    pub has_jumped: bool,
}

/// A run of particles whose birthplaces and ages are evenly spaced.
#[derive(Clone, Copy)]
pub(crate) struct Births {
    pub from: DVec2,
    pub step: DVec2,
    /// The age of the first particle, which is the oldest.
    pub age: f64,
    pub interval: f64,
    pub turn: f64,
    /// The number of the first particle, or `None` for a burst.
    pub number: Option<u64>,
    pub count: u32,
}

impl Trail {
    pub fn record(&mut self, mut place: Place, time: f64, schedule: Schedule, wrap: WorldWrap) {
        let was_rewound = self.samples.back().is_some_and(|last| time < last.time);
        let was_restarted = self.first.zip(schedule.start).is_some_and(|(first, start)| first.time != start);
        if was_rewound || was_restarted {
            *self = Self::default();
        }
        if let Some(&last) = self.samples.back() {
            place.position = wrap.nearest(place.position.into(), last.place.position.into()).into();
            if std::mem::take(&mut self.has_jumped) {
                self.samples.push_back(Sample { place, ..last });
            }
        }
        let now = Sample { time, place, born: 0.0 };
        if self.first.is_none() {
            let start = schedule.start.unwrap_or(time);
            let before = self.samples.drain(..).next_back().filter(|before| before.time <= start && start < time);
            if time < start {
                return self.samples.push_back(now);
            }
            let first = before.map_or(Sample { time: start, ..now }, |before| before.toward(&now, start));
            self.samples.push_back(*self.first.insert(first));
        }
        let last = self.samples[self.samples.len() - 1];
        self.push(Sample { born: last.born + schedule.rate * (time - last.time), ..now }, schedule.life);
        while self.samples.get(1).is_some_and(|second| second.time < time - schedule.life) {
            self.samples.pop_front();
        }
    }

    /// Appends a sample, in place of the last one if that one adds nothing.
    fn push(&mut self, next: Sample, life: f64) {
        let mut latest = self.samples.iter().rev();
        if let (Some(last), Some(before)) = (latest.next(), latest.next()) {
            let expected = before.toward(&next, last.time);
            let is_in_line = expected.place.position.abs_diff_eq(last.place.position, STRAIGHT)
                && (expected.born - last.born).abs() < STRAIGHT
                && before.place.turn == next.place.turn;
            let is_crowded = before.time < last.time && next.time - before.time < life / MAX_SAMPLES;
            if is_in_line || is_crowded || before.time == next.time {
                self.samples.pop_back();
            }
        }
        self.samples.push_back(next);
    }

    pub fn last_place(&self) -> Option<Place> {
        self.samples.back().map(|last| last.place)
    }

    /// The runs of particles that are alive at `time`. An emitter with no samples has always been `at_rest`.
    pub fn births(&self, at_rest: Place, time: f64, schedule: Schedule) -> impl Iterator<Item = Births> + Clone {
        let place = self.last_place().unwrap_or(at_rest);
        let first = self.first.unwrap_or(Sample { time: schedule.start.unwrap_or(0.0), place, born: 0.0 });
        let last = self.first.and(self.samples.back().copied()).unwrap_or(first);
        let end = time + CLOCK_ERROR;
        let ahead = Sample { time: end, born: last.born + schedule.rate * (end - last.time), ..last };

        let age = time - first.time;
        let burst = (schedule.burst > 0 && (-CLOCK_ERROR..schedule.life).contains(&age)).then_some(Births {
            from: first.place.position,
            step: DVec2::ZERO,
            age,
            interval: 0.0,
            turn: first.place.turn,
            number: None,
            count: schedule.burst,
        });
        let recorded = self.samples.iter().copied().zip(self.samples.iter().copied().skip(1));
        let steady =
            recorded.chain([(last, ahead)]).filter_map(move |(from, to)| from.births_until(&to, time, schedule.life));
        burst.into_iter().chain(steady)
    }
}

impl Sample {
    /// The sample at a time between this sample and a later one.
    fn toward(&self, later: &Self, time: f64) -> Self {
        let part = (time - self.time) / (later.time - self.time);
        let place = Place { position: self.place.position.lerp(later.place.position, part), turn: later.place.turn };
        Self { time, place, born: self.born + (later.born - self.born) * part }
    }

    /// The particles that were born between this sample and the next, and are alive at `time`.
    fn births_until(&self, next: &Self, time: f64, life: f64) -> Option<Births> {
        let born = Some(next.born - self.born).filter(|&born| born > 0.0)?;
        let interval = (next.time - self.time) / born;
        let born_by = |time: f64| self.born + (time - self.time) / interval;
        let first = self.born.max(born_by(time - life)).ceil();
        let count =
            Some(next.born.min(born_by(time + 2.0 * CLOCK_ERROR)).ceil() - first).filter(|&count| count > 0.0)?;
        let step = (next.place.position - self.place.position) / born;
        Some(Births {
            from: self.place.position + step * (first - self.born),
            step: if count > 1.0 { step } else { DVec2::ZERO },
            age: time - self.time - interval * (first - self.born),
            interval: interval.min(life),
            turn: next.place.turn,
            number: Some(first as u64),
            count: count as u32,
        })
    }
}
