//! Keeps comments off the parts of a display that must stay clear.

use glam::DVec2;

use super::{Lanes, search::Request};
use crate::{
    comment::{Flight, Positioning},
    math::Rect,
};

impl Lanes {
    /// Whether a flight would pass through an avoided part.
    pub(super) fn trespasses(&self, &Flight { x, y, size, .. }: &Flight) -> bool {
        self.is_avoided(&Rect::new([x[0].min(x[1]), y], [x[0].max(x[1]) + size[0], y + size[1]]))
    }

    /// Whether a request may take the lanes from index `first`.
    pub(super) fn is_open(&self, request: &Request, first: usize) -> bool {
        !self.avoids_any || !self.trespasses(&self.put_in_lanes(request, first, 0.0).flight)
    }

    /// Whether a positioned comment could touch an avoided part on its way from one keyframe to the next.
    pub(super) fn art_trespasses(&self, art: &Positioning, flight: &Flight, scale: f64) -> bool {
        let size = DVec2::from(flight.size);
        let is_turned = art.rotation != 0.0 || art.yaw != 0.0;
        let before = if is_turned { DVec2::splat(size.length()) } else { size * DVec2::from(art.anchor) };
        let after = if is_turned { before } else { size - before };
        let origin = DVec2::new(flight.x[0], flight.y) - DVec2::from(art.keyframes[0].position) * scale;
        let pivots = art.keyframes.iter().map(|keyframe| origin + DVec2::from(keyframe.position) * scale);
        let mut legs = pivots.clone().zip(pivots.clone().skip(1).chain(pivots.clone().next_back()));
        legs.any(|(from, to)| {
            self.is_avoided(&Rect::new((from.min(to) - before).into(), (from.max(to) + after).into()))
        })
    }

    fn is_avoided(&self, area: &Rect) -> bool {
        self.settings.avoided_parts().any(|part| part.overlaps(area))
    }
}
