use std::sync::Arc;

use glam::DVec2;

use crate::{
    math::{ShapeError, checked_points, clamp, decay, ease},
    scene::WorldWrap,
};

/// Keeps a camera on a line of points, as near as it can be to where it would otherwise aim.
///
/// It eases along the line, so it never cuts a corner. A line that ends where it starts is a loop.
#[derive(Clone, Debug, PartialEq)]
pub struct Rail {
    /// Seconds to close half of the distance along the line.
    pub half_life: f64,
    /// Each point with its distance from the start.
    pub(super) points: Arc<[(DVec2, f64)]>,
    /// The segment that is nearest to the aim, and how far along the line the camera is.
    pub(crate) state: Option<(usize, f64)>,
}

impl Rail {
    /// It needs from 2 to 1024 different points.
    pub fn new(points: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        let points = checked_points(points, 2)?;
        let measured = points.iter().scan((points[0], 0.0), |last: &mut (DVec2, f64), &point| {
            *last = (point, last.1 + last.0.distance(point));
            Some(*last)
        });
        Ok(Self { half_life: 0.2, points: measured.collect(), state: None })
    }

    builders! {
        with_half_life => half_life: f64,
    }

    /// Its points, in order.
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
        let segment = (0..self.points.len() - 1).min_by(|a, b| remoteness(a).total_cmp(&remoteness(b))).unwrap_or(0);
        self.state = Some((segment, self.state.map_or_else(|| self.project(segment, aim, wrap).0, |(_, along)| along)));
    }

    /// The camera's position after a step in which its aim went from one point to another.
    pub(crate) fn ride(&mut self, aims: [DVec2; 2], wrap: WorldWrap, dt: f64) -> DVec2 {
        if self.state.is_none() {
            self.decide(aims[0], wrap);
        }
        let (segment, along) = self.state.unwrap_or_default();
        let [(first, _), (last, length)] = [self.points[0], self.points[self.points.len() - 1]];
        let closed = wrap.shortest(first.into(), last.into()) == [0.0; 2];
        let laps = WorldWrap::new([if closed { length } else { 0.0 }, 0.0]);
        let goals = aims.map(|aim| laps.nearest([self.project(segment, aim, wrap).0, 0.0], [along, 0.0])[0]);
        let along = laps.wrap([ease(along, goals, decay(self.half_life, dt)), 0.0])[0];
        self.state = Some((segment, along));

        let next = self.points.partition_point(|&(_, distance)| distance <= along).clamp(1, self.points.len() - 1);
        let [(from, start), (to, end)] = [self.points[next - 1], self.points[next]];
        from.lerp(to, (along - start) / (end - start))
    }
}
