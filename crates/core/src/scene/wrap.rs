use glam::DVec2;

use crate::math::{Rect, finite_or, per_axis};

/// The size of a world that wraps around, so that leaving one edge enters at the opposite edge. Positions run from 0 up
/// to the size.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct WorldWrap {
    /// The world's width and height, or 0 for an axis that does not wrap.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub size: [f64; 2],
}

impl WorldWrap {
    /// A world that does not wrap.
    pub const NONE: Self = Self::new([0.0; 2]);

    /// Creates a wrap for a world of this width and height. An axis of size 0 does not wrap.
    pub const fn new(size: [f64; 2]) -> Self {
        Self { size }
    }

    /// Wraps a point into the world, so that each wrapping coordinate is at least 0 and less than the size.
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

    /// Returns `point` shifted by whole world sizes to be as near as possible to `to`. The result may lie outside the
    /// world.
    #[inline]
    pub fn nearest(&self, point: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let laps = self.laps_toward(point, to);
        per_axis(|axis| point[axis] + laps[axis])
    }

    /// Returns the shortest vector from one point to another, which may cross the world's edge.
    #[inline]
    pub fn shortest(&self, from: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let to = self.nearest(to, from);
        per_axis(|axis| to[axis] - from[axis])
    }

    /// Chooses which way round the world the vector `way` between two moving things should go. Returns the vector, and
    /// whether it has just switched to the other side.
    ///
    /// The choice has hysteresis: it stays with the direction of `last` until that is clearly longer, so that things
    /// half a world apart do not make it flicker.
    pub(crate) fn steady_way(&self, way: DVec2, last: DVec2) -> (DVec2, bool) {
        const LONGEST: f64 = 0.52;
        let kept = DVec2::from(self.nearest(way.into(), last.into()));
        let shortest = self.nearest(way.into(), [0.0; 2]);
        let is_too_long = |axis: usize| self.period(axis).is_some_and(|period| kept[axis].abs() > period * LONGEST);
        let steady = DVec2::from(per_axis(|axis| if is_too_long(axis) { shortest[axis] } else { kept[axis] }));
        (steady, steady != kept)
    }

    /// Whether `rect`, shifted by any whole number of world sizes, touches `place`.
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

    /// Returns the offset, a whole number of world sizes on each axis, that brings `point` nearest to `to`.
    #[inline]
    pub(crate) fn laps_toward(&self, point: [f64; 2], to: [f64; 2]) -> [f64; 2] {
        let laps = |axis: usize, period: f64| finite_or(((to[axis] - point[axis]) / period).round() * period, 0.0);
        per_axis(|axis| self.period(axis).map_or(0.0, |period| laps(axis, period)))
    }
}
