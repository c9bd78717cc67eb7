//! The path of one comment across the display, and collision tests between two paths.

use crate::math::Rect;

/// The path of a comment: a box whose left edge moves at constant speed from `x[0]` at `start` to `x[1]` at `end`.
/// Lengths are in logical pixels from the top left of the display.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flight {
    /// The time when the comment appears, in seconds.
    pub start: f64,
    /// The time when the comment has left the display, in seconds.
    pub end: f64,
    /// The x of the box's left edge at `start` and at `end`.
    pub x: [f64; 2],
    /// The y of the box's top edge.
    pub y: f64,
    /// The width and height of the box.
    pub size: [f64; 2],
}

impl Flight {
    /// Returns the comment's box at a time.
    pub fn rect_at(&self, time: f64) -> Rect {
        let left = self.x[0] + self.velocity() * (time - self.start);
        Rect::new([left, self.y], [left + self.size[0], self.y + self.size[1]])
    }

    pub(super) fn velocity(&self) -> f64 {
        (self.x[1] - self.x[0]) / (self.end - self.start)
    }

    pub(super) fn is_standing(&self) -> bool {
        self.x[0] == self.x[1]
    }

    /// Whether the flight takes some time, and all its numbers are finite.
    pub(super) fn is_sound(&self) -> bool {
        self.start < self.end && (self.start + self.end + self.velocity() + self.y + self.size[1]).is_finite()
    }

    /// Whether the boxes of two flights overlap, by more than rounding error, at any time from `from` on.
    pub(super) fn meets(&self, other: &Self, from: f64) -> bool {
        const SLACK: f64 = 1e-6;
        let first = from.max(self.start).max(other.start);
        let last = self.end.min(other.end);
        let shared_height = (self.y + self.size[1]).min(other.y + other.size[1]) - self.y.max(other.y);
        if last - first < SLACK || shared_height < SLACK {
            return false;
        }
        let [early, late] = [first, last].map(|time| self.rect_at(time).min[0] - other.rect_at(time).min[0]);
        early.min(late) < other.size[0] - SLACK && early.max(late) > SLACK - self.size[0]
    }

    /// Returns the time until which the flight blocks its lane. A scrolling comment blocks the lane until it is `gap`
    /// pixels past the display's edge.
    pub(crate) fn blocks_until(&self, gap: f64) -> f64 {
        self.end + if self.is_standing() { 0.0 } else { gap / self.velocity().abs() }
    }

    /// Returns the open range of start delays with which this flight would come within `gap` pixels of `other` in the
    /// same lane. The range may be empty.
    #[inline]
    pub(crate) fn clashing_delays(&self, other: &Self, gap: f64) -> [f64; 2] {
        if (self.x[1] - self.x[0]) * (other.x[1] - other.x[0]) > 0.0 {
            let head_start = other.start - self.start;
            [head_start - other.headway_behind(self, gap), head_start + self.headway_behind(other, gap)]
        } else {
            self.clashing_delays_of_any_paths(other, gap)
        }
    }

    /// The least time by which this flight must set out after a leader that crosses in the same direction. The
    /// leader's tail must be a gap clear of the near edge, and a faster follower must not catch up before the far edge.
    #[inline]
    fn headway_behind(&self, leader: &Self, gap: f64) -> f64 {
        let seconds_a_pixel = |flight: &Self| (flight.end - flight.start) / (flight.x[1] - flight.x[0]).abs();
        let display_width = self.x[0].max(self.x[1]);
        let catching_up = display_width * (seconds_a_pixel(leader) - seconds_a_pixel(self));
        (leader.size[0] + gap) * seconds_a_pixel(leader) + catching_up.max(0.0)
    }

    /// Computes `clashing_delays` for the general case, in which flights may stand still or move in opposite
    /// directions. With a delay d, two flights meet if some time t satisfies six linear conditions: each flight has
    /// started, each still blocks its lane, and each left edge is short of the other's right edge plus the gap. Every
    /// condition bounds t from one side by a line in d, so the flights meet where each lower line is below each upper
    /// line.
    fn clashing_delays_of_any_paths(&self, other: &Self, gap: f64) -> [f64; 2] {
        let mut first = f64::NEG_INFINITY;
        let mut last = f64::INFINITY;
        // Narrows the range to the delays d for which constant + slope * d > 0.
        let mut require = |constant: f64, slope: f64| match slope {
            0.0 if constant > 0.0 => {}
            0.0 => last = f64::NEG_INFINITY,
            0.0.. => first = first.max(-constant / slope),
            _ => last = last.min(-constant / slope),
        };
        // Times are measured from this flight's start, which keeps their precision on a clock that has run for days.
        let other_start = other.start - self.start;
        let velocity = self.velocity();
        // A bound on the time t is a line in the delay d, stored as (constant, slope).
        let mut lower = [(0.0, 1.0), (other_start, 0.0), (f64::NEG_INFINITY, 0.0)];
        let mut upper = [
            (self.blocks_until(gap) - self.start, 1.0),
            (other.blocks_until(gap) - self.start, 0.0),
            (f64::INFINITY, 0.0),
        ];

        // This flight's left edge minus the other flight's left edge is `apart + closing * t - velocity * d`.
        let apart = self.x[0] - other.rect_at(self.start).min[0];
        let closing = velocity - other.velocity();
        let [least, most] = [-self.size[0] - gap - apart, other.size[0] + gap - apart];
        if closing.abs() <= velocity.abs() * 1e-9 {
            require(-least, -velocity);
            require(most, velocity);
        } else {
            let [from, to] = if closing > 0.0 { [least, most] } else { [most, least] };
            lower[2] = (from / closing, velocity / closing);
            upper[2] = (to / closing, velocity / closing);
        }
        for (low, high) in lower.into_iter().flat_map(|low| upper.map(|high| (low, high))) {
            require(high.0 - low.0, high.1 - low.1);
        }
        [first, last]
    }
}
