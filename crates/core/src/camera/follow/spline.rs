//! Centripetal Catmull-Rom splines, which make no loops or cusps however unevenly their points are spaced.

use glam::DVec2;

/// The curve as a polyline, with `steps` segments from each point to the next. No two neighbouring points may be equal.
pub(super) fn flattened(points: &[DVec2], steps: usize) -> Vec<DVec2> {
    let last = points.len() - 1;
    // An open curve goes straight on past its ends.
    let (before, after) = match points[0] == points[last] {
        true => (points[last - 1], points[1]),
        false => (points[0] * 2.0 - points[1], points[last] * 2.0 - points[last - 1]),
    };
    let padded = [&[before], points, &[after]].concat();
    let span = |&[a, b, c, d]: &[DVec2; 4]| {
        let [first, own, third] = [a.distance(b), b.distance(c), c.distance(d)].map(f64::sqrt);
        let leaving = ((b - a) / first - (c - a) / (first + own)) * own + (c - b);
        let arriving = ((d - c) / third - (d - b) / (own + third)) * own + (c - b);
        (0..steps).map(move |step| {
            let t = step as f64 / steps as f64;
            b + (c - b) * (t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * (t * (1.0 - t))
        })
    };
    padded.array_windows().flat_map(span).chain([points[last]]).collect()
}
