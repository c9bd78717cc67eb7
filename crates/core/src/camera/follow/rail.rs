use std::sync::Arc;

use glam::DVec2;

use super::spline;
use crate::{
    camera::Nudge,
    math::{ShapeError, checked_points, clamp, decay, ease, finite_or, positive_or, smooth},
    scene::WorldWrap,
};

/// The most points of a curve. Each stretch between them then has eight straight lines.
const CURVE_LIMIT: usize = 128;
/// A curve is left for another stretch of it only when the aim is this many times nearer to that.
const NEARER: f64 = 2.0;

/// Keeps a camera on a line of points, as near as it can be to where it would otherwise aim.
///
/// It eases along the line, so it never cuts a corner. A line that ends where it starts is a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Rail {
    /// Seconds to close half of the distance along the line.
    pub half_life: f64,
    /// With a speed, the camera rides it by itself at so many units a second. It starts nearest its target, or
    /// with none, at the end that it moves away from.
    pub speed: Option<f64>,
    /// For a curve: the points that it goes through, each with its distance from the start.
    pub(crate) knots: Option<Arc<[(RailPoint, f64)]>>,
    /// Each point with its distance from the start.
    pub(super) points: Arc<[(DVec2, f64)]>,
    /// The segment that is nearest to the aim, and how far along the line the camera is.
    pub(crate) state: Option<(usize, f64)>,
}

/// A point that a [curved](Rail::curve) rail goes through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RailPoint {
    /// Where it is.
    pub position: [f64; 2],
    /// Multiplies the camera's zoom there.
    pub zoom: f64,
    /// Added to the camera's rotation there, in radians.
    pub rotation: f64,
}

impl From<[f64; 2]> for RailPoint {
    fn from(position: [f64; 2]) -> Self {
        Self { position, zoom: 1.0, rotation: 0.0 }
    }
}

impl RailPoint {
    builders! {
        with_zoom => zoom: f64,
        with_rotation => rotation: f64,
    }
}

impl Rail {
    /// A smooth curve through from 2 to 128 points. It is closed if the last is the first again.
    ///
    /// Where it doubles back, the camera keeps to the stretch that it is on, until its aim is twice as near to another.
    pub fn curve(points: impl IntoIterator<Item = impl Into<RailPoint>>) -> Result<Self, ShapeError> {
        let mut knots: Vec<RailPoint> = points.into_iter().take(CURVE_LIMIT + 1).map(Into::into).collect();
        if knots.len() > CURVE_LIMIT {
            return Err(ShapeError::TooManyCurvePoints);
        }
        knots.dedup_by_key(|knot| knot.position);
        let through = checked_points(knots.iter().map(|knot| knot.position), 2)?;
        let steps = ((ShapeError::POINT_LIMIT - 1) / (through.len() - 1)).min(64);
        let line = spline::flattened(&through, steps);
        let length_of = |span: &[DVec2]| span.windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>();
        let distances = (0..knots.len()).map(|knot| length_of(&line[..=knot * steps]));
        let knots = Some(knots.iter().copied().zip(distances).collect());
        Ok(Self { knots, ..Self::new(line.iter().map(DVec2::to_array))? })
    }

    /// It needs from 2 to 1024 different points.
    pub fn new(points: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        let points = checked_points(points, 2)?;
        let measured = points.iter().scan((points[0], 0.0), |last: &mut (DVec2, f64), &point| {
            *last = (point, last.1 + last.0.distance(point));
            Some(*last)
        });
        Ok(Self { half_life: 0.2, speed: None, knots: None, points: measured.collect(), state: None })
    }

    builders! {
        with_half_life => half_life: f64,
    }

    /// Sets [`speed`](Self::speed).
    #[must_use]
    pub fn with_speed(self, speed: f64) -> Self {
        Self { speed: Some(speed), ..self }
    }

    /// Its points, in order. For a curve, those of the short straight lines that stand for it.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f64; 2]> + Clone {
        self.points.iter().map(|(point, _)| point.to_array())
    }

    /// The distance along the line of a segment's point that is nearest to `aim`, and how far off that is.
    fn project(&self, segment: usize, aim: DVec2, wrap: WorldWrap) -> (f64, f64) {
        let [(from, start), (to, end)] = [self.points[segment], self.points[segment + 1]];
        let (aim, direction) =
            (DVec2::from(wrap.nearest(aim.into(), from.midpoint(to).into())), (to - from) / (end - start));
        let along = clamp((aim - from).dot(direction), 0.0, end - start);
        (start + along, aim.distance_squared(from + direction * along))
    }

    /// Picks the segment that is nearest to the aim.
    pub(crate) fn decide(&mut self, aim: DVec2, wrap: WorldWrap) {
        let remoteness = |segment: &usize| self.project(*segment, aim, wrap).1;
        let count = self.points.len() - 1;
        let mut segment = (0..count).min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).unwrap_or(0);
        if let Some((mut own, _)) = self.state.filter(|_| self.knots.is_some()) {
            let is_closed = self.laps(wrap).period(0).is_some();
            let beside = |own: usize| {
                [(own + 1) % count, (own + count - 1) % count]
                    .into_iter()
                    .filter(move |other| is_closed || other.abs_diff(own) == 1)
            };
            while let Some(nearer) = beside(own).find(|other| remoteness(other) < remoteness(&own)) {
                own = nearer;
            }
            if remoteness(&own) <= remoteness(&segment) * NEARER * NEARER {
                segment = own;
            }
        }
        self.state = Some((segment, self.state.map_or_else(|| self.project(segment, aim, wrap).0, |(_, along)| along)));
    }

    /// Distances along it wrap in x if it is closed.
    fn laps(&self, wrap: WorldWrap) -> WorldWrap {
        let [(first, _), (last, length)] = [self.points[0], self.points[self.points.len() - 1]];
        WorldWrap::new([if wrap.shortest(first.into(), last.into()) == [0.0; 2] { length } else { 0.0 }, 0.0])
    }

    /// The camera's position after `dt` seconds at the rail's own speed, if it has one.
    pub(crate) fn scroll(&mut self, target: Option<DVec2>, wrap: WorldWrap, dt: f64) -> Option<DVec2> {
        let speed = finite_or(self.speed?, 0.0);
        if let Some(target) = target.filter(|_| self.state.is_none()) {
            self.decide(target, wrap);
        }
        let length = self.points[self.points.len() - 1].1;
        let (segment, along) = self.state.unwrap_or((0, if speed < 0.0 { length } else { 0.0 }));
        let along = self.laps(wrap).wrap([finite_or(along + speed * dt, along), 0.0])[0];
        let along = clamp(along, 0.0, length);
        self.state = Some((segment, along));
        Some(self.point_at(along))
    }

    /// Adds the zoom and the turn of the place that the camera has come to.
    pub(crate) fn nudge(&self, nudge: &mut Nudge) {
        let Some((knots, (_, along))) = self.knots.as_ref().zip(self.state) else { return };
        let next = knots.partition_point(|&(_, distance)| distance <= along).clamp(1, knots.len() - 1);
        let [(from, start), (to, end)] = [knots[next - 1], knots[next]];
        let (part, [near, far]) =
            (smooth((along - start) / (end - start)), [from.zoom, to.zoom].map(|zoom| positive_or(zoom, 1.0)));
        nudge.zoom *= near * (far / near).powf(part);
        nudge.rotation += finite_or(from.rotation + (to.rotation - from.rotation) * part, 0.0);
    }

    /// The camera's position after a step in which its aim went from one point to another.
    pub(crate) fn ride(&mut self, aims: [DVec2; 2], wrap: WorldWrap, dt: f64) -> DVec2 {
        if self.state.is_none() {
            self.decide(aims[0], wrap);
        }
        let (segment, along) = self.state.unwrap_or_default();
        let laps = self.laps(wrap);
        let goals = aims.map(|aim| laps.nearest([self.project(segment, aim, wrap).0, 0.0], [along, 0.0])[0]);
        let along = laps.wrap([ease(along, goals, decay(self.half_life, dt)), 0.0])[0];
        self.state = Some((segment, along));
        self.point_at(along)
    }

    fn point_at(&self, along: f64) -> DVec2 {
        let next = self.points.partition_point(|&(_, distance)| distance <= along).clamp(1, self.points.len() - 1);
        let [(from, start), (to, end)] = [self.points[next - 1], self.points[next]];
        from.lerp(to, (along - start) / (end - start))
    }
}
