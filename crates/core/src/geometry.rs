use glam::{DAffine2, DVec2};

/// An axis-aligned rectangle. A side may be infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The corner with the least x and y.
    pub min: [f64; 2],
    /// The corner with the greatest x and y.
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

    /// Its middle.
    pub fn center(&self) -> [f64; 2] {
        per_axis(|axis| self.min[axis].midpoint(self.max[axis]))
    }

    /// Its width and height.
    pub fn size(&self) -> [f64; 2] {
        per_axis(|axis| self.max[axis] - self.min[axis])
    }

    /// Whether the point is inside or on an edge.
    pub fn contains(&self, point: [f64; 2]) -> bool {
        (0..2).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// Whether the two share more than an edge.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min[0] < other.max[0])
            & (other.min[0] < self.max[0])
            & (self.min[1] < other.max[1])
            & (other.min[1] < self.max[1])
    }

    /// The smallest rectangle that holds both.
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

    /// Four strips, just inside its edges, that do not overlap.
    pub(crate) fn sides(&self, thickness: f64) -> [Self; 4] {
        let Self { min: [left, top], max: [right, bottom] } = *self;
        let (below_top, above_bottom) = (top + thickness, bottom - thickness);
        [
            Self::new([left, top], [right, below_top]),
            Self::new([left, above_bottom], [right, bottom]),
            Self::new([left, below_top], [left + thickness, above_bottom]),
            Self::new([right - thickness, below_top], [right, above_bottom]),
        ]
    }

    #[inline]
    pub(crate) fn around(center: DVec2, half: DVec2) -> Self {
        Self::new((center - half).into(), (center + half).into())
    }
}

/// A 2x3 matrix: it takes (x, y) to `x * x_axis + y * y_axis + translation`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix {
    /// Where one unit along x goes.
    pub x_axis: [f64; 2],
    /// Where one unit along y goes.
    pub y_axis: [f64; 2],
    /// Where the origin goes.
    pub translation: [f64; 2],
}

impl Matrix {
    /// Transforms a point.
    pub fn apply(&self, point: [f64; 2]) -> [f64; 2] {
        self.affine().transform_point2(point.into()).into()
    }

    /// The matrix that undoes this one.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self::from_affine(self.affine().inverse())
    }

    /// The three columns, in the order of glam's `Affine2::from_cols_array_2d`.
    pub fn columns(&self) -> [[f64; 2]; 3] {
        [self.x_axis, self.y_axis, self.translation]
    }

    pub(crate) fn from_affine(affine: DAffine2) -> Self {
        let [x_axis, y_axis, translation] = affine.to_cols_array_2d();
        Self { x_axis, y_axis, translation }
    }

    fn affine(&self) -> DAffine2 {
        DAffine2::from_cols_array_2d(&self.columns())
    }
}

#[inline]
pub(crate) fn per_axis<T>(mut value: impl FnMut(usize) -> T) -> [T; 2] {
    [value(0), value(1)]
}

/// Unlike `f64::clamp` this never panics: a NaN limit is no limit.
#[inline]
pub(crate) fn clamp(value: f64, low: f64, high: f64) -> f64 {
    value.max(low).min(high)
}

#[inline]
pub(crate) fn finite_or(value: f64, fallback: f64) -> f64 {
    if value.is_finite() { value } else { fallback }
}

#[inline]
pub(crate) fn positive_or(value: f64, fallback: f64) -> f64 {
    if value > 0.0 && value.is_finite() { value } else { fallback }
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

/// Where the centre of a span may be so that the span stays between two limits. One that cannot fit is centred.
pub(crate) fn center_range(low: f64, high: f64, half: f64) -> [f64; 2] {
    let (first, last) = (finite_or(low, f64::NEG_INFINITY) + half, finite_or(high, f64::INFINITY) - half);
    if first > last { [low.midpoint(high); 2] } else { [first, last] }
}

/// Why some points do not make a polygon or a rail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeError {
    /// It needs this many different points, and a polygon's must not all be in a line.
    TooFewPoints(usize),
    /// It has more than [`POINT_LIMIT`](Self::POINT_LIMIT).
    TooManyPoints,
    /// A coordinate is not a finite number.
    NotFinite,
    /// The edges that start at these two corners, counted from 0, touch or cross.
    Crosses([usize; 2]),
}

impl ShapeError {
    /// The most points of a polygon or a rail.
    pub const POINT_LIMIT: usize = 1024;
}

impl std::fmt::Display for ShapeError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::TooFewPoints(2) => f.write_str("it needs at least 2 different points"),
            Self::TooFewPoints(count) => write!(f, "it needs at least {count} points that are not in a line"),
            Self::TooManyPoints => write!(f, "it can have at most {} points", Self::POINT_LIMIT),
            Self::NotFinite => f.write_str("a coordinate is not a finite number"),
            Self::Crosses([first, second]) => {
                write!(f, "it crosses itself: the edges from its points {} and {} meet", first + 1, second + 1)
            }
        }
    }
}

impl std::error::Error for ShapeError {}

/// The points, with immediate repeats left out.
pub(crate) fn checked_points(
    points: impl IntoIterator<Item = [f64; 2]>,
    least: usize,
) -> Result<Vec<DVec2>, ShapeError> {
    let mut points: Vec<DVec2> = points.into_iter().take(ShapeError::POINT_LIMIT + 1).map(DVec2::from).collect();
    if points.len() > ShapeError::POINT_LIMIT {
        return Err(ShapeError::TooManyPoints);
    }
    points.dedup();
    match points.iter().all(|point| point.length_squared().is_finite()) {
        false => Err(ShapeError::NotFinite),
        true if points.len() < least => Err(ShapeError::TooFewPoints(least)),
        true => Ok(points),
    }
}
