//! Checks the points of a polygon or a rail.

use glam::DVec2;

/// Why some points do not make a polygon or a rail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeError {
    /// The shape needs this many different points, and a polygon's points must not all be in a line.
    TooFewPoints(usize),
    /// The shape has more than [`POINT_LIMIT`](Self::POINT_LIMIT) points.
    TooManyPoints,
    /// A coordinate is not a finite number.
    NotFinite,
    /// The edges that start at these two corners, counted from 0, touch or cross.
    Crosses([usize; 2]),
    /// A curve has more than 128 points.
    TooManyCurvePoints,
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
            Self::TooManyCurvePoints => f.write_str("a curve can have at most 128 points"),
            Self::NotFinite => f.write_str("a coordinate is not a finite number"),
            Self::Crosses([first, second]) => {
                write!(f, "it crosses itself: the edges from its points {} and {} meet", first + 1, second + 1)
            }
        }
    }
}

impl std::error::Error for ShapeError {}

/// The points without immediate repeats, if they are finite and there are from `least` to the limit of them.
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
