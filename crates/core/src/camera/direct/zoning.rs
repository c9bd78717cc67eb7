//! How a camera heeds the zones that its target is in.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::nudge::Sprung;
use crate::{
    camera::{BORDER, Bounds, Camera, CameraEvent, Moment, Nudge, Zone, Zones},
    frame::Key,
    math::{Rect, center_range, clamp, finite_or, positive_or, safe_coordinate, smooth},
    scene::{Unseen, WorldWrap},
};

/// Of more zones than this at one point, the lowest are ignored.
const MOST_AT_ONCE: usize = 8;
/// A lock that is let go draws back to this many views away, and is then gone.
const OPEN_VIEWS: f64 = 1.0;

/// Makes a camera heed the [`Zones`] that its target is in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zoning {
    /// Seconds to close half of a change of zoom, offset or lock.
    pub half_life: f64,
    /// The number and the key of each zone that the target is in.
    pub(super) inside: Unseen<[Option<(u64, Key)>; MOST_AT_ONCE]>,
    pub(super) log_zoom: Sprung,
    pub(super) offset: [Sprung; 2],
    /// For each axis, the least and the greatest centre that locks allow.
    pub(super) fence: [[Option<Sprung>; 2]; 2],
}

struct Holding<'a> {
    zone: &'a Zone,
    bounds: Rect,
    number: u64,
    /// The copy of the target that is nearest to the zone, in a world that wraps.
    point: DVec2,
    depth: f64,
}

impl Default for Zoning {
    fn default() -> Self {
        let (inside, log_zoom, offset, fence) = Default::default();
        Self { half_life: 0.3, inside, log_zoom, offset, fence }
    }
}

impl Zoning {
    builders! {
        with_half_life => half_life: f64,
    }

    /// The keys of the zones that the target is in, from the lowest to the highest.
    pub fn zones(&self) -> impl Iterator<Item = Key> {
        self.inside.0.iter().flatten().map(|&(_, key)| key)
    }

    pub(crate) fn warp(&mut self, shift: DVec2) {
        for (sides, shift) in self.fence.iter_mut().zip(shift.to_array()) {
            sides.iter_mut().flatten().for_each(|side| side.value += shift);
        }
    }

    pub(crate) fn nudge(
        &mut self,
        nudge: &mut Nudge,
        moment: &Moment,
        sets: &[Zones],
        camera: &mut Camera,
        bounds: Option<&mut Bounds>,
    ) {
        let target = moment.target.map(DVec2::from);
        let holding =
            target.map(|target| self.holding(target, sets, moment.view.wrap, moment.is_cut)).unwrap_or_default();
        self.report(&holding, camera);
        camera.state.want_shot(holding.iter().rev().find_map(|held| held.zone.shot));
        // Without bounds that can slide, which a polygon cannot, a room is a fence, as a lock is.
        let bounds = bounds.filter(|bounds| !bounds.is_polygon());
        let fences_rooms = bounds.is_none();
        if let Some((bounds, target)) = bounds.zip(target) {
            hand_over_rooms(&holding, bounds, target, moment);
        }

        let (mut log_zoom, mut offset, mut fence) = (0.0, DVec2::ZERO, [None; 2]);
        for Holding { zone, bounds, point, depth, .. } in &holding {
            let strength = if zone.soft_edge > 0.0 { smooth(depth / zone.soft_edge) } else { 1.0 };
            if let Some(zoom) = zone.zoom {
                log_zoom += (positive_or(zoom, 1.0).ln() - log_zoom) * strength;
            }
            if let Some(own) = zone.offset {
                offset = offset.lerp(own.map(|side| safe_coordinate(side, 0.0)).into(), strength);
            }
            let laps = target.unwrap_or_default() - *point;
            for axis in 0..2 {
                let (low, high) = (bounds.min[axis] + laps[axis], bounds.max[axis] + laps[axis]);
                if zone.lock[axis] && (low + high).is_finite() {
                    fence[axis] = Some([low.midpoint(high); 2]);
                } else if zone.is_room && fences_rooms {
                    fence[axis] = Some(center_range(low, high, moment.view.projection.half_extent()[axis]));
                }
            }
        }
        nudge.zoom *= self.log_zoom.follow(log_zoom, self.half_life, moment).exp();
        for axis in 0..2 {
            nudge.offset[axis] += self.offset[axis].follow(offset[axis], self.half_life, moment);
            [nudge.fence.min[axis], nudge.fence.max[axis]] = self.move_fence(axis, fence[axis], moment);
        }
    }

    /// From the lowest to the highest.
    fn holding<'a>(
        &self,
        target: DVec2,
        sets: &'a [Zones],
        wrap: WorldWrap,
        is_cut: bool,
    ) -> ArrayVec<Holding<'a>, MOST_AT_ONCE> {
        let mut holding = ArrayVec::<Holding<'a>, MOST_AT_ONCE>::new();
        let area = |held: &Holding<'_>| finite_or(held.bounds.size()[0] * held.bounds.size()[1], f64::MAX);
        let order = |a: &Holding<'_>, b: &Holding<'_>| {
            a.zone.priority.cmp(&b.zone.priority).then(area(b).total_cmp(&area(a))).then(a.number.cmp(&b.number))
        };
        // A zone with an open side has no middle to be near, and is tested against the place within the world.
        let wrapped = wrap.wrap(target.into());
        let place = Rect::around(wrapped.into(), DVec2::splat(BORDER));
        for &(ref zone, bounds, number) in sets.iter().flat_map(|set| set.near(place, wrap)) {
            let was_inside = !is_cut && self.inside.0.iter().flatten().any(|&(other, _)| other == number);
            let point = wrap.nearest(wrapped, bounds.center()).into();
            let held = Holding { zone, bounds, number, point, depth: zone.depth_of(point) };
            if held.depth >= if was_inside { -positive_or(zone.margin, 0.0) - BORDER } else { -BORDER } {
                if let Err(extra) = holding.try_push(held)
                    && let Some(higher) = Some(extra.element()).filter(|extra| order(extra, &holding[0]).is_gt())
                {
                    holding[0] = higher;
                }
                holding.sort_unstable_by(order);
            }
        }
        holding
    }

    fn report(&mut self, holding: &[Holding<'_>], camera: &mut Camera) {
        let now = std::array::from_fn(|index| holding.get(index).map(|held| (held.number, held.zone.key)));
        let before = std::mem::replace(&mut self.inside.0, now);
        let changes =
            [(before, now, CameraEvent::LeftZone as fn(Key) -> CameraEvent), (now, before, CameraEvent::EnteredZone)];
        for (these, others, event) in changes {
            let only_these = these.into_iter().filter(|zone| !others.contains(zone)).flatten();
            only_these.for_each(|(_, key)| camera.events.0.push(event(key)));
        }
    }

    /// A fence closes in from where the camera is, so that the camera glides there, and lets go as gently.
    fn move_fence(&mut self, axis: usize, centers: Option<[f64; 2]>, moment: &Moment) -> [f64; 2] {
        let (here, reach) = (moment.view.unwrapped[axis], moment.view.size()[axis] * OPEN_VIEWS);
        [-1.0, 1.0].map(|outward: f64| {
            let index = usize::from(outward > 0.0);
            let side = &mut self.fence[axis][index];
            if let Some(goal) = centers.map(|centers| centers[index]).filter(|goal| goal.is_finite()) {
                let start = Sprung::at(goal + outward * clamp((here - goal) * outward, 0.0, f64::MAX));
                return side.get_or_insert(start).follow(goal, self.half_life, moment);
            }
            side.iter_mut().for_each(|side| _ = side.follow(here + outward * 2.0 * reach, self.half_life, moment));
            side.take_if(|side| (side.value - here) * outward >= reach);
            side.map_or(outward * f64::INFINITY, |side| side.value)
        })
    }
}

/// Gives the bounds the rooms that the target is in. A zone's margin does not count, since the view cannot show it.
fn hand_over_rooms(holding: &[Holding<'_>], bounds: &mut Bounds, target: DVec2, moment: &Moment) {
    let is_in_box = |held: &Holding<'_>| held.bounds.overlaps(&Rect::around(held.point, DVec2::splat(BORDER)));
    let rooms = holding.iter().rev().filter(|held| held.zone.is_room && is_in_box(held));
    let Some(best) = rooms.clone().next() else { return bounds.leave_rooms(&moment.view, moment.is_cut) };
    // A level may load only once the camera has cut to it. Its room then appears around a target that has not walked in.
    let last_point = best.point - DVec2::from(moment.velocity) * moment.dt;
    let has_appeared = bounds.rect() == Rect::EVERYTHING && best.zone.depth_of(last_point) > 0.0;
    let rooms = rooms.map(|held| (held.bounds, held.zone.priority));
    bounds.enter_room(rooms, target, &moment.view, moment.is_cut || has_appeared);
}
