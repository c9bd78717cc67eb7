//! How a camera obeys the zones that its target is in.

use arrayvec::ArrayVec;
use glam::DVec2;

use crate::{
    camera::{
        BORDER, Bounds, CameraEvent, Climate, Conditions, Events, Hooks, Nudge, Spring, StepContext, Zone, Zones,
        saved_fields,
    },
    frame::Key,
    math::{Rect, center_range, clamp, finite_or, positive_or, safe_coordinate, smooth},
    scene::{IgnoredByEq, Look, LookMix, WorldWrap},
};

/// Where more zones than this overlap, the lowest zones are ignored.
const MOST_AT_ONCE: usize = 8;
/// When a zone's lock is released, the limit on the view's centre moves this many view sizes away, and is then removed.
const OPEN_VIEWS: f64 = 1.0;

/// Makes a camera obey the [`Zones`] that its target is in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Zoning {
    /// Seconds to close half of a change of zoom, offset, lock, weather or look.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub half_life: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(in crate::camera) state: ZoningState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct ZoningState {
    /// The number and the key of each zone that the target is in. Zones are numbered afresh in each run, so a restored
    /// camera enters its zones again.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub inside: IgnoredByEq<[Option<(u64, Key)>; MOST_AT_ONCE]>,
    pub log_zoom: Spring,
    pub offset: [Spring; 2],
    /// For each axis, the least and the greatest centre that locks allow.
    pub fence: [[Option<Spring>; 2]; 2],
}

/// A zone that the target is in.
struct ActiveZone<'a> {
    zone: &'a Zone,
    bounds: Rect,
    number: u64,
    /// The copy of the target that is nearest to the zone, in a world that wraps.
    point: DVec2,
    depth: f64,
}

impl Default for Zoning {
    fn default() -> Self {
        Self { half_life: 0.3, state: ZoningState::default() }
    }
}

impl Hooks for Zoning {
    saved_fields!(state: ZoningState);
    type Snapshot = ();
    /// Zoning needs more than the `nudge` hook is given, so the rig calls `apply_zones` instead.
    const NUDGES: bool = true;

    fn on_warp(&mut self, shift: DVec2) {
        for (sides, shift) in self.state.fence.iter_mut().zip(shift.to_array()) {
            sides.iter_mut().flatten().for_each(|side| side.value += shift);
        }
    }
}

impl Zoning {
    builders! {
        with_half_life => half_life: f64,
    }

    /// The keys of the zones that the target is in, from the lowest zone to the highest.
    pub fn zones(&self) -> impl Iterator<Item = Key> {
        self.state.inside.0.iter().flatten().map(|&(_, key)| key)
    }

    /// Applies the zones that the target is in to the nudge, the climate and the bounds. Returns the shot that those
    /// zones pick.
    pub(crate) fn apply_zones(
        &mut self,
        nudge: &mut Nudge,
        climate: &mut Climate,
        context: &StepContext,
        sets: &[Zones],
        events: &mut Events,
        bounds: Option<&mut Bounds>,
    ) -> Option<Key> {
        let target = context.target.map(DVec2::from);
        let active =
            target.map(|target| self.zones_at(target, sets, context.view.wrap, context.is_cut)).unwrap_or_default();
        self.report(&active, events);
        // A room needs bounds that can slide, which a polygon cannot. Without such bounds, a room is a fence, as a lock
        // is.
        let bounds = bounds.filter(|bounds| !bounds.is_polygon());
        let fences_rooms = bounds.is_none();
        if let Some((bounds, target)) = bounds.zip(target) {
            hand_over_rooms(&active, bounds, target, context);
        }

        let mut log_zoom = 0.0;
        let mut offset = DVec2::ZERO;
        let mut fence = [None; 2];
        let mut conditions: Option<Conditions> = None;
        for ActiveZone { zone, bounds, point, depth, .. } in &active {
            let strength = if zone.soft_edge > 0.0 { smooth(depth / zone.soft_edge) } else { 1.0 };
            if let Some(zoom) = zone.zoom {
                log_zoom += (positive_or(zoom, 1.0).ln() - log_zoom) * strength;
            }
            if let Some(own) = zone.offset {
                offset = offset.lerp(own.map(|side| safe_coordinate(side, 0.0)).into(), strength);
            }
            if zone.weather.is_some() || zone.wind.is_some() || zone.look != Look::default() {
                add_conditions(zone, strength, conditions.get_or_insert_default());
            }
            let laps = target.unwrap_or_default() - *point;
            for axis in 0..2 {
                let [low, high] = [bounds.min, bounds.max].map(|corner| corner[axis] + laps[axis]);
                if zone.lock[axis] && (low + high).is_finite() {
                    fence[axis] = Some([low.midpoint(high); 2]);
                } else if zone.is_room && fences_rooms {
                    fence[axis] = Some(center_range(low, high, context.view.projection.half_extent()[axis]));
                }
            }
        }
        climate.goal = conditions;
        climate.half_life = self.half_life;
        nudge.zoom *= self.state.log_zoom.follow(log_zoom, self.half_life, context).exp();
        for axis in 0..2 {
            nudge.offset[axis] += self.state.offset[axis].follow(offset[axis], self.half_life, context);
            [nudge.fence.min[axis], nudge.fence.max[axis]] = self.move_fence(axis, fence[axis], context);
        }
        active.iter().rev().find_map(|held| held.zone.shot)
    }

    /// The zones that the target is in, from the lowest to the highest.
    fn zones_at<'a>(
        &self,
        target: DVec2,
        sets: &'a [Zones],
        wrap: WorldWrap,
        is_cut: bool,
    ) -> ArrayVec<ActiveZone<'a>, MOST_AT_ONCE> {
        let mut active = ArrayVec::<ActiveZone<'a>, MOST_AT_ONCE>::new();
        let area = |held: &ActiveZone<'_>| finite_or(held.bounds.size()[0] * held.bounds.size()[1], f64::MAX);
        let order = |a: &ActiveZone<'_>, b: &ActiveZone<'_>| {
            a.zone.priority.cmp(&b.zone.priority).then(area(b).total_cmp(&area(a))).then(a.number.cmp(&b.number))
        };
        // A zone with an open side has no middle to be near, so that zone is tested against the target's wrapped
        // position.
        let wrapped = wrap.wrap(target.into());
        let place = Rect::around(wrapped.into(), DVec2::splat(BORDER));
        for &(ref zone, bounds, number) in sets.iter().flat_map(|set| set.near(place, wrap)) {
            let was_inside = !is_cut && self.state.inside.0.iter().flatten().any(|&(other, _)| other == number);
            let point = wrap.nearest(wrapped, bounds.center()).into();
            let held = ActiveZone { zone, bounds, number, point, depth: zone.depth_of(point) };
            if held.depth >= if was_inside { -positive_or(zone.margin, 0.0) - BORDER } else { -BORDER } {
                if let Err(extra) = active.try_push(held)
                    && let Some(higher) = Some(extra.element()).filter(|extra| order(extra, &active[0]).is_gt())
                {
                    active[0] = higher;
                }
                active.sort_unstable_by(order);
            }
        }
        active
    }

    fn report(&mut self, active: &[ActiveZone<'_>], events: &mut Events) {
        let now = std::array::from_fn(|index| active.get(index).map(|held| (held.number, held.zone.key)));
        let before = std::mem::replace(&mut self.state.inside.0, now);
        let changes =
            [(before, now, CameraEvent::LeftZone as fn(Key) -> CameraEvent), (now, before, CameraEvent::EnteredZone)];
        for (these, others, event) in changes {
            let only_these = these.into_iter().filter(|zone| !others.contains(zone)).flatten();
            only_these.for_each(|(_, key)| events.push(event(key)));
        }
    }

    /// Moves one axis of the fence. A fence closes in from where the camera is, so that the camera glides to the lock,
    /// and opens as gently.
    fn move_fence(&mut self, axis: usize, centers: Option<[f64; 2]>, context: &StepContext) -> [f64; 2] {
        let here = context.view.unwrapped[axis];
        let reach = context.view.size()[axis] * OPEN_VIEWS;
        [-1.0, 1.0].map(|outward: f64| {
            let index = usize::from(outward > 0.0);
            let side = &mut self.state.fence[axis][index];
            if let Some(goal) = centers.map(|centers| centers[index]).filter(|goal| goal.is_finite()) {
                let start = Spring::at(goal + outward * clamp((here - goal) * outward, 0.0, f64::MAX));
                return side.get_or_insert(start).follow(goal, self.half_life, context);
            }
            side.iter_mut().for_each(|side| _ = side.follow(here + outward * 2.0 * reach, self.half_life, context));
            side.take_if(|side| (side.value - here) * outward >= reach);
            side.map_or(outward * f64::INFINITY, |side| side.value)
        })
    }
}

/// Lays a zone's weather, wind and look over those of the lower zones.
fn add_conditions(zone: &Zone, strength: f64, conditions: &mut Conditions) {
    if let Some(own) = zone.weather {
        conditions.thickness += (clamp(own, 0.0, 1.0) - conditions.thickness) * strength;
    }
    if let Some(own) = zone.wind {
        conditions.wind = conditions.wind.lerp(own.map(|side| safe_coordinate(side, 0.0)).into(), strength);
    }
    conditions.look = LookMix::of(&zone.look).weighted(|_| strength as f32).over(&conditions.look);
}

/// Gives the bounds the rooms that the target is in. A zone's margin does not count, since the view cannot show the
/// margin.
fn hand_over_rooms(active: &[ActiveZone<'_>], bounds: &mut Bounds, target: DVec2, context: &StepContext) {
    let is_in_box = |held: &ActiveZone<'_>| held.bounds.overlaps(&Rect::around(held.point, DVec2::splat(BORDER)));
    let rooms = active.iter().rev().filter(|held| held.zone.is_room && is_in_box(held));
    let Some(best) = rooms.clone().next() else { return bounds.leave_rooms(&context.view, context.is_cut) };
    // A level may load only after the camera has cut to it. The level's room then appears around a target that has not
    // walked in.
    let last_point = best.point - DVec2::from(context.velocity) * context.dt;
    let has_appeared = bounds.rect() == Rect::EVERYTHING && best.zone.depth_of(last_point) > 0.0;
    let rooms = rooms.map(|held| (held.bounds, held.zone.priority));
    bounds.enter_room(rooms, target, &context.view, context.is_cut || has_appeared);
}
