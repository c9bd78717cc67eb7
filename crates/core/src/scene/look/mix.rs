//! Blends looks, as premultiplied colours are blended: each setting has a weight, and its numbers are times that
//! weight.

use std::ops::Range;

use super::{
    color_table::ColorTableId,
    settings::{Fog, Grade, Look},
};
use crate::{frame::Color, math::clamp};

/// Where each of a look's five settings is among a mix's numbers. The first number of each is its weight.
const SETTINGS: [Range<usize>; 5] = [0..4, 4..6, 6..12, 12..17, 17..20];
const GRADE: usize = 4;

/// A blend of looks. The default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LookMix {
    numbers: [f32; 20],
    /// The heaviest colour tables, each with its weight. The rest of the grade's weight leaves colours as they are.
    pub tables: [Option<(ColorTableId, f32)>; 3],
}

impl LookMix {
    pub const SETTING_COUNT: usize = SETTINGS.len();

    pub fn of(look: &Look) -> Self {
        let channels = |color: Color| <[u8; 4]>::from(color).map(|level| f64::from(level) / 255.0);
        let premultiplied = |color: Color| {
            let [r, g, b, a] = channels(color);
            [r * a, g * a, b * a, a]
        };
        let mut mix = Self::default();
        let mut set = |setting: usize, numbers: &[f64]| {
            let own = mix.numbers[SETTINGS[setting].clone()].iter_mut();
            own.zip([1.0].iter().chain(numbers)).for_each(|(own, number)| *own = clamp(*number, 0.0, 1e9) as f32);
        };
        look.ambient.into_iter().for_each(|color| set(0, &channels(color)));
        look.lights.into_iter().for_each(|factor| set(1, &[factor]));
        if let Some(Fog { color, density }) = look.fog {
            let [r, g, b, a] = premultiplied(color);
            set(2, &[r, g, b, a, density * a]);
        }
        look.background.into_iter().for_each(|color| set(3, &premultiplied(color)));
        look.grade.into_iter().for_each(|grade| set(GRADE, &[grade.bloom, grade.vignette]));
        mix.tables[0] = look.grade.and_then(|grade| grade.table).map(|table| (table, 1.0));
        mix
    }

    /// The look that the mix gives, as far as it has any weight. Its table is the heaviest one.
    pub fn look(&self) -> Look {
        let values = |setting: usize| {
            let numbers = &self.numbers[SETTINGS[setting].clone()];
            let value = |index: usize| numbers.get(index + 1).map_or(0.0, |number| f64::from(number / numbers[0]));
            (numbers[0] > 0.0).then(|| std::array::from_fn::<f64, 5, _>(value))
        };
        let color = |channels: [f64; 4]| Color::from(channels.map(|channel| (channel * 255.0 + 0.5) as u8));
        let straight = |[r, g, b, a, _]: [f64; 5]| color([r / a, g / a, b / a, a]);
        Look {
            ambient: values(0).map(|[r, g, b, ..]| color([r, g, b, 1.0])),
            lights: values(1).map(|[factor, ..]| factor),
            fog: values(2).filter(|fog| fog[3] > 0.0).map(|fog| Fog::new(straight(fog), fog[4] / fog[3])),
            background: values(3).map(straight),
            grade: values(GRADE).map(|[bloom, vignette, ..]| Grade {
                bloom,
                vignette,
                table: self.tables[0].map(|(id, _)| id),
            }),
        }
    }

    pub fn is_empty(&self) -> bool {
        (0..SETTINGS.len()).all(|setting| !self.has(setting))
    }

    pub fn has(&self, setting: usize) -> bool {
        self.numbers[SETTINGS[setting].start] > 0.0
    }

    /// The mix that is this part of the way to another.
    pub fn toward(&self, other: &Self, part: f64) -> Self {
        self.weighted(|_| 1.0 - part as f32).plus(&other.weighted(|_| part as f32))
    }

    /// This mix laid over another, which shows as far as this one lacks weight.
    pub fn over(&self, under: &Self) -> Self {
        self.plus(&under.weighted(|setting| (1.0 - self.numbers[SETTINGS[setting].start]).max(0.0)))
    }

    /// Multiplies each setting by its own factor.
    pub fn weighted(&self, factor: impl Fn(usize) -> f32) -> Self {
        let mut mix = *self;
        for (setting, range) in SETTINGS.into_iter().enumerate() {
            mix.numbers[range].iter_mut().for_each(|number| *number *= factor(setting));
        }
        mix.tables.iter_mut().flatten().for_each(|(_, weight)| *weight *= factor(GRADE));
        mix
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut tables = arrayvec::ArrayVec::<(ColorTableId, f32), 6>::new();
        for &(id, weight) in self.tables.iter().chain(&other.tables).flatten().filter(|(_, weight)| *weight > 0.0) {
            match tables.iter_mut().find(|(other, _)| *other == id) {
                Some((_, sum)) => *sum += weight,
                None => tables.push((id, weight)),
            }
        }
        tables.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        Self {
            numbers: std::array::from_fn(|index| self.numbers[index] + other.numbers[index]),
            tables: std::array::from_fn(|index| tables.get(index).copied()),
        }
    }

    /// Whether no difference from another mix could be seen.
    pub fn is_near(&self, other: &Self) -> bool {
        let weight_in = |mix: &Self, id: ColorTableId| {
            mix.tables.iter().flatten().find(|(other, _)| *other == id).map_or(0.0, |own| own.1)
        };
        let mut tables = self.tables.iter().chain(&other.tables).flatten();
        self.numbers.iter().zip(other.numbers).all(|(own, other)| (own - other).abs() <= 5e-4 * other.max(1.0))
            && tables.all(|&(id, _)| (weight_in(self, id) - weight_in(other, id)).abs() <= 5e-4)
    }
}
