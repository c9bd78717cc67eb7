//! The time of day, as a function of the clock.

use super::{mix::LookMix, settings::Look};
use crate::math::finite_or;

/// A cycle of looks that every camera takes. Put it in [`Stage::day`](crate::Stage::day).
///
/// Each setting is mixed evenly between the keys that have it, and the last key leads back to the first.
///
/// ```
/// use multiplane_core::*;
///
/// let mut stage = Stage::new([800, 600]);
/// let keys = [(0.0, Color::WHITE), (0.5, Color::rgb(55, 55, 155))];
/// stage.day = Some(Day::new(120.0, keys.map(|(at, ambient)| (at, Look::default().with_ambient(ambient)))));
/// stage.time = 90.0;
/// assert_eq!(stage.look_of(&Camera::default()).ambient, Some(Color::rgb(155, 155, 205)));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Day {
    /// The seconds that one day takes.
    pub length: f64,
    /// The part of the day, from 0 to 1, that has passed when the stage's clock is 0.
    pub start: f64,
    /// The looks in the order of the day, each with its part of the day.
    keys: Vec<(f64, LookMix)>,
}

impl Day {
    /// A day of this many seconds. A key is a part of the day from 0 to 1, and the look that the day has then.
    pub fn new(length: f64, keys: impl IntoIterator<Item = (f64, Look)>) -> Self {
        let key = |(at, look): (f64, Look)| (finite_or(at, 0.0).clamp(0.0, 1.0), LookMix::of(&look));
        let mut keys: Vec<_> = keys.into_iter().map(key).collect();
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { length, start: 0.0, keys }
    }

    builders! {
        with_start => start: f64,
    }

    /// The part of the day, from 0 to 1, that has passed at a time on the stage's clock.
    pub fn part_at(&self, time: f64) -> f64 {
        finite_or((self.start + finite_or(time / self.length, 0.0)).rem_euclid(1.0), 0.0)
    }

    pub(crate) fn mix_at(&self, time: f64) -> LookMix {
        let now = self.part_at(time);
        let (passed, coming) = self.keys.split_at(self.keys.partition_point(|&(at, _)| at <= now));
        let mix_of = |setting: usize| {
            let mut from_now = coming.iter().map(|key| (key.0, key)).chain(passed.iter().map(|key| (key.0 + 1.0, key)));
            let has_it = |(_, (_, mix)): &(f64, &(f64, LookMix))| mix.has(setting);
            let (next_at, (_, next)) = from_now.clone().find(has_it)?;
            let (last_at, (_, last)) = from_now.rfind(has_it)?;
            let part = finite_or((now - (last_at - 1.0)) / (next_at - (last_at - 1.0)), 0.0);
            Some(last.toward(next, part).weighted(|other| f32::from(other == setting)))
        };
        (0..LookMix::SETTING_COUNT).filter_map(mix_of).fold(LookMix::default(), |all, next| all.plus(&next))
    }
}
