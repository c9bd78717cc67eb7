use glam::{DAffine2, DVec2};

use crate::math::{clamp, finite_or, per_axis};

/// The signs of a box's corners, in order round the box.
pub(crate) const QUADRANTS: [DVec2; 4] = [DVec2::ONE, DVec2::new(-1.0, 1.0), DVec2::NEG_ONE, DVec2::new(1.0, -1.0)];

/// An axis-aligned rectangle. A side may be infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Rect {
    /// The corner with the least x and y.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub min: [f64; 2],
    /// The corner with the greatest x and y.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub max: [f64; 2],
}

impl Rect {
    /// The whole plane.
    pub const EVERYTHING: Self = Self::new([f64::NEG_INFINITY; 2], [f64::INFINITY; 2]);

    /// The rectangle from its least corner to its greatest.
    pub const fn new(min: [f64; 2], max: [f64; 2]) -> Self {
        Self { min, max }
    }

    /// The rectangle of a full width and height around a point.
    #[inline]
    pub fn centered(center: [f64; 2], size: [f64; 2]) -> Self {
        Self::around(center.into(), DVec2::from(size) * 0.5)
    }

    /// The rectangle's middle.
    pub fn center(&self) -> [f64; 2] {
        per_axis(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    /// The rectangle's width and height.
    pub fn size(&self) -> [f64; 2] {
        per_axis(|axis| self.max[axis] - self.min[axis])
    }

    /// Whether the point is inside or on an edge.
    pub fn contains(&self, point: [f64; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// Whether the two rectangles share more than an edge.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min[0] < other.max[0])
            & (other.min[0] < self.max[0])
            & (self.min[1] < other.max[1])
            & (other.min[1] < self.max[1])
    }

    /// The smallest rectangle that holds both rectangles.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(
            per_axis(|axis| self.min[axis].min(other.min[axis])),
            per_axis(|axis| self.max[axis].max(other.max[axis])),
        )
    }

    /// The point of the rectangle that is nearest to `point`.
    pub fn clamp(&self, point: [f64; 2]) -> [f64; 2] {
        per_axis(|axis| clamp(point[axis], self.min[axis], self.max[axis]))
    }

    /// Whether the two rectangles have any point in common.
    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        (self.min[0] <= other.max[0])
            & (other.min[0] <= self.max[0])
            & (self.min[1] <= other.max[1])
            & (other.min[1] <= self.max[1])
    }

    pub(crate) fn moved(&self, shift: DVec2) -> Self {
        Self::new((DVec2::from(self.min) + shift).into(), (DVec2::from(self.max) + shift).into())
    }

    /// The box around this rectangle after a transform.
    #[inline]
    pub(crate) fn transformed(&self, transform: &DAffine2) -> Self {
        let half = transform.matrix2.abs() * (DVec2::from(self.size()) * 0.5);
        Self::around(transform.transform_point2(self.center().into()), half)
    }

    /// This rectangle with each side moved outward by `margin`.
    #[inline]
    pub(crate) fn grown(&self, margin: DVec2) -> Self {
        Self::new((DVec2::from(self.min) - margin).into(), (DVec2::from(self.max) + margin).into())
    }

    /// Four strips just inside the rectangle's edges. The strips do not overlap.
    pub(crate) fn sides(&self, thickness: f64) -> [Self; 4] {
        let Self { min: [left, top], max: [right, bottom] } = *self;
        let below_top = top + thickness;
        let above_bottom = bottom - thickness;
        [
            Self::new([left, top], [right, below_top]),
            Self::new([left, above_bottom], [right, bottom]),
            Self::new([left, below_top], [left + thickness, above_bottom]),
            Self::new([right - thickness, below_top], [right, above_bottom]),
        ]
    }

    /// The rectangle between any two opposite corners.
    pub(crate) fn between(a: DVec2, b: DVec2) -> Self {
        Self::new(a.min(b).into(), a.max(b).into())
    }

    #[inline]
    pub(crate) fn around(center: DVec2, half: DVec2) -> Self {
        Self::new((center - half).into(), (center + half).into())
    }
}

/// Half the size of the box around a turned rectangle.
#[inline]
pub(crate) fn turned_half(half: DVec2, angle: f64) -> DVec2 {
    if angle == 0.0 {
        return half;
    }
    let turn = DVec2::from_angle(angle).abs();
    DVec2::new(half.dot(turn), half.x * turn.y + half.y * turn.x)
}

/// Where the centre of a span may be so that the span stays between two limits. A span that cannot fit is centred.
pub(crate) fn center_range(low: f64, high: f64, half: f64) -> [f64; 2] {
    let first = finite_or(low, f64::NEG_INFINITY) + half;
    let last = finite_or(high, f64::INFINITY) - half;
    if first > last { [low.midpoint(high); 2] } else { [first, last] }
}
