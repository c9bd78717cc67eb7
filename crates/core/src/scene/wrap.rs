use glam::DVec2;

use crate::math::{Rect, finite_or, per_axis};

/// A world that joins up with itself. Its positions run from 0 up to its size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct WorldWrap {
    /// The width and height, or 0 for an axis that does not wrap.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub size: [f64; 2],
}

impl WorldWrap {
    /// A world that does not wrap.
    pub const NONE: Self = Self::new([0.0; 2]);

    /// A world of this width and height. An axis given 0 does not wrap.
    pub const fn new(size: [f64; 2]) -> Self {
        Self { size }
    }

    /// The same place, within the world.
    #[inline]
    pub fn wrap(&self, point: [f64; 2]) -> [f64; 2] {
        per_axis(|axis| match self.period(axis) {
            Some(period) if !(0.0..period).contains(&point[axis]) && point[axis].is_finite() => {
                // The remainder of a tiny negative number rounds up to the period itself.
                Some(point[axis].rem_euclid(period)).filter(|&wrapped| wrapped < period).unwrap_or(0.0)
            }
            _ => point[axis],
        })
    }

    /// The copy of `point` that is nearest to `to`. It may lie outside the world.
    #[inline]
    pub fn nearest(&self, point: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let laps = self.laps_toward(point, to);
        per_axis(|axis| point[axis] + laps[axis])
    }

    /// The shortest way from one point to another.
    #[inline]
    pub fn shortest(&self, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let to = self.nearest(to, from);
        per_axis(|axis| to[axis] - from[axis])
    }

    /// The way between two things that move, and whether it has just changed over to go round the other side.
    ///
    /// The way goes on from `last` until it is clearly the longer one, so things that stay half a world apart do not
    /// make it flicker.
    pub(crate) fn steady_way(&self, way: DVec2, last: DVec2) -> (DVec2, bool) {
        const LONGEST: f64 = 0.52;
        let kept = DVec2::from(self.nearest(way.into(), last.into()));
        let shortest = self.nearest(way.into(), [0.0; 2]);
        let is_too_long = |axis: usize| self.period(axis).is_some_and(|period| kept[axis].abs() > period * LONGEST);
        let steady = DVec2::from(per_axis(|axis| if is_too_long(axis) { shortest[axis] } else { kept[axis] }));
        (steady, steady != kept)
    }

    /// Whether any copy of `rect` touches `place`.
    pub(crate) fn touches(&self, rect: &Rect, place: &Rect) -> bool {
        let copy = rect.moved(self.laps_toward(rect.center(), place.center()).into());
        (0..2).all(|axis| {
            let goes_round = self.period(axis).is_some_and(|period| rect.size()[axis] >= period);
            goes_round || copy.min[axis] <= place.max[axis] && place.min[axis] <= copy.max[axis]
        })
    }

    #[inline]
    pub(crate) fn period(&self, axis: usize) -> Option<f64> {
        Some(self.size[axis]).filter(|&size| size > 0.0 && size.is_finite())
    }

    /// The whole laps, as a distance, that bring `point` nearest to `to`.
    #[inline]
    pub(crate) fn laps_toward(&self, point: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let laps = |axis: usize, period: f64| finite_or(((to[axis] - point[axis]) / period).round() * period, 0.0);
        per_axis(|axis| self.period(axis).map_or(0.0, |period| laps(axis, period)))
    }
}
