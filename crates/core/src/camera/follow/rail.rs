use std::sync::Arc;

use glam::DVec2;

use super::spline;
use crate::{
    camera::{Damage, Hooks, Nudge, StepContext, saved_fields},
    math::{ShapeError, checked_points, clamp, decay, ease, finite_or, positive_or, smooth},
    scene::WorldWrap,
};

/// The most points of a curve. At this limit, each stretch between two points is flattened to eight segments.
const CURVE_LIMIT: usize = 128;
/// The camera leaves its stretch of a curve for another stretch only when the aim is this many times nearer to the
/// other.
const NEARER: f64 = 2.0;

/// Keeps a camera on a polyline, as near as possible to where the camera would otherwise aim.
///
/// The camera eases along the line, so it never cuts a corner. A line that ends where it starts is a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Rail {
    /// Seconds to close half of the distance along the line.
    pub half_life: f64,
    /// With a speed, the camera rides the rail by itself, at so many units a second. The camera starts nearest its
    /// target, or with no target at the end that it moves away from.
    pub speed: Option<f64>,
    /// For a curve: the points that the curve goes through, each with its distance from the start.
    pub(crate) knots: Option<Arc<[(RailPoint, f64)]>>,
    /// Each point of the polyline, with its distance from the start.
    points: Arc<[(DVec2, f64)]>,
    /// `None` until the camera has found its place on the rail.
    pub(in crate::camera) state: Option<RailState>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct RailState {
    /// The segment that is nearest to the aim.
    pub segment: usize,
    /// The camera's distance from the start of the line.
    pub along: f64,
}

/// A point that a [curved](Rail::curve) rail goes through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct RailPoint {
    /// Where the point is, in world units.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub position: [f64; 2],
    /// The factor on the camera's zoom at this point.
    #[cfg_attr(feature = "serde", serde(default = "RailPoint::default_zoom", with = "crate::math::float"))]
    pub zoom: f64,
    /// The angle that is added to the camera's rotation at this point, in radians.
    #[cfg_attr(feature = "serde", serde(default, with = "crate::math::float"))]
    pub rotation: f64,
}

impl From<[f64; 2]> for RailPoint {
    fn from(position: [f64; 2]) -> Self {
        Self { position, zoom: Self::default_zoom(), rotation: 0.0 }
    }
}

impl RailPoint {
    builders! {
        with_zoom => zoom: f64,
        with_rotation => rotation: f64,
    }

    const fn default_zoom() -> f64 {
        1.0
    }
}

impl Rail {
    /// A smooth curve through 2 to 128 points. The curve is closed if the last point is the first again.
    ///
    /// Where the curve doubles back, the camera keeps to its own stretch until the aim is twice as near to another
    /// stretch.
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

    /// A rail of straight segments between 2 to 1024 different points.
    pub fn new(points: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        let points = checked_points(points, 2)?;
        let measured = points.iter().scan((points[0], 0.0), |last: &mut (DVec2, f64), &point| {
            *last = (point, last.1 + last.0.distance(point));
            Some(*last)
        });
        Ok(Self {
            half_life: Self::default_half_life(),
            speed: None,
            knots: None,
            points: measured.collect(),
            state: None,
        })
    }

    pub(in crate::camera) const fn default_half_life() -> f64 {
        0.2
    }

    builders! {
        with_half_life => half_life: f64,
        with_speed => speed: f64 as Some,
    }

    /// The rail's points, in order. For a curve, the ends of the short segments that approximate the curve.
    pub fn points(&self) -> impl ExactSizeIterator<Item = [f64; 2]> + Clone {
        self.points.iter().map(|(point, _)| point.to_array())
    }

    /// Finds the point of a segment that is nearest to `aim`. Returns that point's distance along the line, and its
    /// squared distance from `aim`.
    fn project(&self, segment: usize, aim: DVec2, wrap: WorldWrap) -> (f64, f64) {
        let [(from, start), (to, end)] = [self.points[segment], self.points[segment + 1]];
        let aim = DVec2::from(wrap.nearest(aim.into(), from.midpoint(to).into()));
        let direction = (to - from) / (end - start);
        let along = clamp((aim - from).dot(direction), 0.0, end - start);
        (start + along, aim.distance_squared(from + direction * along))
    }

    /// Picks the segment that is nearest to the aim.
    pub(crate) fn decide(&mut self, aim: DVec2, wrap: WorldWrap) {
        let remoteness = |segment: &usize| self.project(*segment, aim, wrap).1;
        let count = self.points.len() - 1;
        let mut segment = (0..count).min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).unwrap_or(0);
        if let Some(RailState { segment: mut own, .. }) = self.state.filter(|_| self.knots.is_some()) {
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
        let along = self.state.map_or_else(|| self.project(segment, aim, wrap).0, |state| state.along);
        self.state = Some(RailState { segment, along });
    }

    /// Places the camera on a curve ahead of the first nudge, because a curve's zoom depends on that place.
    pub(crate) fn start_on_curve(&mut self, target: DVec2, wrap: WorldWrap) {
        if self.knots.is_some() && self.state.is_none() {
            self.decide(target, wrap);
        }
    }

    /// The wrapping of distances along the rail, as x. Only a closed rail wraps.
    fn laps(&self, wrap: WorldWrap) -> WorldWrap {
        let [(first, _), (last, length)] = [self.points[0], self.points[self.points.len() - 1]];
        WorldWrap::new([if wrap.shortest(first.into(), last.into()) == [0.0; 2] { length } else { 0.0 }, 0.0])
    }

    /// The camera's position after `dt` seconds at the rail's own speed. `None` if the rail has no speed.
    pub(crate) fn scroll(&mut self, target: Option<DVec2>, wrap: WorldWrap, dt: f64) -> Option<DVec2> {
        let speed = finite_or(self.speed?, 0.0);
        if let Some(target) = target.filter(|_| self.state.is_none()) {
            self.decide(target, wrap);
        }
        let length = self.points[self.points.len() - 1].1;
        let RailState { segment, along } =
            self.state.unwrap_or(RailState { segment: 0, along: if speed < 0.0 { length } else { 0.0 } });
        let along = self.laps(wrap).wrap([finite_or(along + speed * dt, along), 0.0])[0];
        let along = clamp(along, 0.0, length);
        self.state = Some(RailState { segment, along });
        Some(self.point_at(along))
    }

    /// The camera's position after a step in which the aim went from one point to another.
    pub(crate) fn ride(&mut self, aims: [DVec2; 2], wrap: WorldWrap, dt: f64) -> DVec2 {
        if self.state.is_none() {
            self.decide(aims[0], wrap);
        }
        let RailState { segment, along } = self.state.unwrap_or_default();
        let laps = self.laps(wrap);
        let goals = aims.map(|aim| laps.nearest([self.project(segment, aim, wrap).0, 0.0], [along, 0.0])[0]);
        let along = laps.wrap([ease(along, goals, decay(self.half_life, dt)), 0.0])[0];
        self.state = Some(RailState { segment, along });
        self.point_at(along)
    }

    fn point_at(&self, along: f64) -> DVec2 {
        let next = self.points.partition_point(|&(_, distance)| distance <= along).clamp(1, self.points.len() - 1);
        let [(from, start), (to, end)] = [self.points[next - 1], self.points[next]];
        from.lerp(to, (along - start) / (end - start))
    }

    fn has_segment(&self, state: &RailState) -> bool {
        state.segment < self.points.len() - 1
    }
}

impl Hooks for Rail {
    saved_fields!(state: Option<RailState>);
    type Snapshot = RailState;
    const NUDGES: bool = true;

    fn on_cut(&mut self) {
        self.state = None;
    }

    /// A camera that rides the rail by itself keeps its place.
    fn on_warp(&mut self, _: DVec2) {
        self.state.take_if(|_| self.speed.is_none());
    }

    /// Adds the zoom and the rotation that a curve has at the camera's place.
    fn nudge(&mut self, nudge: &mut Nudge, _: &StepContext) {
        let Some((knots, RailState { along, .. })) = self.knots.as_ref().zip(self.state) else { return };
        let next = knots.partition_point(|&(_, distance)| distance <= along).clamp(1, knots.len() - 1);
        let [(from, start), (to, end)] = [knots[next - 1], knots[next]];
        let part = smooth((along - start) / (end - start));
        let [near, far] = [from.zoom, to.zoom].map(|zoom| positive_or(zoom, 1.0));
        nudge.zoom *= near * (far / near).powf(part);
        nudge.rotation += finite_or(from.rotation + (to.rotation - from.rotation) * part, 0.0);
    }

    fn snapshot(&self) -> Option<RailState> {
        self.state
    }

    /// The snapshot may come from a damaged save, or from another rail.
    fn rewind(&mut self, snapshot: Option<RailState>) {
        self.state = snapshot.filter(|state| self.has_segment(state));
    }

    fn check(&self) -> Result<(), Damage> {
        if self.knots.as_ref().is_some_and(|knots| knots.len() < 2) {
            return Err("its rail is not a curve");
        }
        self.state.is_none_or(|state| self.has_segment(&state)).then_some(()).ok_or("it is off its rail")
    }
}
