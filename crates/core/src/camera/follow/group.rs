use glam::DVec2;

use crate::{
    camera::{Handover, Hooks, View, ViewBox, ease_zoom, saved_fields},
    frame::Key,
    math::{Rect, clamp, per_axis, positive_or, safe_coordinate, smooth},
    scene::WorldWrap,
};

/// Follows several targets at once, and zooms to keep them all in view. A group takes the place of a single target.
///
/// The camera aims at the members' weighted mean. Members fade in and out, so the picture never jumps. With no members,
/// the camera stays put. The zoom is eased, but within its range it never lets a member that is in view leave the view.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Group {
    /// The least and the greatest zoom.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub zoom_range: [f64; 2],
    /// Seconds to close half of the gap to the zoom that frames the members.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub zoom_half_life: f64,
    /// The fraction of the view that is left free round the members, from 0 to 0.9.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub margin: f64,
    /// Seconds that a member takes to fade in or out.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub fade_time: f64,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(in crate::camera) state: GroupState,
}

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct GroupState {
    pub members: Vec<GroupMember>,
    /// The zoom that framed the members in the last step. `None` before the first step and after a cut.
    pub wanted_zoom: Option<f64>,
    /// False at first, and from a teleport, until the eased zoom shows all the members again.
    pub keeps_in_view: bool,
    /// The move to a new middle, after members have passed half a world apart.
    pub handover: Handover,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct GroupMember {
    pub key: Key,
    pub weight: f64,
    pub radius: f64,
    /// Where the member is now, and where the member will be at the end of the frame.
    pub path: Option<[DVec2; 2]>,
    /// How far the member has faded in, from 0 to 1.
    pub presence: f64,
    pub leaving: bool,
    /// The vector from the first member when the last substep ended. In a world that wraps, this vector picks the
    /// member's copy.
    pub from_first: DVec2,
}

impl Group {
    /// An empty group that zooms within this range.
    pub const fn new(zoom_range: [f64; 2]) -> Self {
        let state =
            GroupState { members: Vec::new(), wanted_zoom: None, keeps_in_view: false, handover: Handover::NONE };
        Self { zoom_range, zoom_half_life: 0.3, margin: 0.15, fade_time: 0.6, state }
    }

    builders! {
        with_zoom_half_life => zoom_half_life: f64,
        with_margin => margin: f64,
        with_fade_time => fade_time: f64,
        with_zoom_range => zoom_range: [f64; 2],
    }

    /// The group with one more member. See [`join`](Self::join).
    #[must_use]
    pub fn with_member(mut self, member: impl Into<Key>, weight: f64, radius: f64) -> Self {
        self.join(member, weight, radius);
        self
    }

    /// Adds or changes a member. The view keeps room for a circle of `radius` round the member. An entity leaves the
    /// group when it is despawned.
    pub fn join(&mut self, member: impl Into<Key>, weight: f64, radius: f64) {
        let key = member.into();
        let members = &mut self.state.members;
        let index = members.iter().position(|member| member.key == key).unwrap_or_else(|| {
            members.push(GroupMember::new(key));
            members.len() - 1
        });
        members[index].weight = clamp(weight, 1e-9, 1e9);
        members[index].radius = safe_coordinate(radius, 0.0).max(0.0);
        members[index].leaving = false;
    }

    /// Fades a member out.
    pub fn leave(&mut self, member: impl Into<Key>) {
        let key = member.into();
        if let Some(member) = self.state.members.iter_mut().find(|member| member.key == key) {
            member.leaving = true;
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.state.members.iter().map(|member| member.key)
    }

    /// Asks `position` where each member is. `None` means that the member has gone. Call this before each step of a
    /// [`CameraRig`](crate::CameraRig).
    pub fn locate(&mut self, mut position: impl FnMut(Key) -> Option<[f64; 2]>) {
        if self.state.members.iter().all(|member| member.leaving) {
            return;
        }
        for member in &mut self.state.members {
            match position(member.key).map(DVec2::from) {
                Some(to) if to.is_finite() => {
                    let to = to.map(|side| safe_coordinate(side, 0.0));
                    member.path = Some([member.path.map_or(to, |[now, _]| now), to]);
                }
                Some(_) => {}
                None => member.leaving = true,
            }
        }
    }

    /// Each member's position and radius.
    pub(crate) fn circles(&self) -> impl Iterator<Item = (DVec2, f64)> {
        self.state.members.iter().filter_map(|member| Some((member.path?[0], member.radius)))
    }

    /// Says that a member has been teleported by `shift`, so that the jump does not count as travel.
    pub fn warp_member(&mut self, member: impl Into<Key>, shift: [f64; 2]) {
        let key = member.into();
        let shift = DVec2::from(shift.map(|side| safe_coordinate(side, 0.0)));
        for member in self.state.members.iter_mut().filter(|member| member.key == key) {
            member.path = member.path.map(|path| path.map(|end| end + shift));
            self.state.keeps_in_view = false;
        }
    }

    /// Whether the group has not yet framed its members, since it was made or since a cut.
    pub(crate) fn is_starting(&self) -> bool {
        self.state.wanted_zoom.is_none()
    }

    /// Moves the members by the fraction `part` of their remaining travel, in `dt` seconds.
    pub(crate) fn advance(&mut self, part: f64, dt: f64, view: &View) {
        self.state.handover.advance(dt);
        let starting = self.is_starting();
        let anyone_stays = self.state.members.iter().any(|member| !member.leaving && member.path.is_some());
        for member in &mut self.state.members {
            let Some([now, to]) = &mut member.path else { continue };
            let from = DVec2::from(view.wrap.nearest((*now).into(), (*to).into()));
            *now = from.lerp(*to, part);
            self.state.keeps_in_view &= !ViewBox::of(&view.projection).is_teleport(from.distance(*to) * part, dt);
            let change = if starting { 1.0 } else { positive_or(dt / self.fade_time, f64::from(dt > 0.0)) };
            // The last member to leave does not fade, so that the camera has a place to blend from when another joins.
            let change = if member.leaving { -change * f64::from(anyone_stays) } else { change };
            member.presence = clamp(member.presence + change, 0.0, 1.0);
        }
        self.state.members.retain(|member| !member.leaving || member.presence > 0.0);
    }

    /// Each member that is present, with its position on the first member's lap of the world, and its fade from 0 to 1.
    fn present(&self, wrap: WorldWrap) -> impl Iterator<Item = (&GroupMember, DVec2, f64)> {
        let placed = self.state.members.iter().filter_map(|member| Some((member, member.position()?)));
        let anchor = placed.clone().next().map_or(DVec2::ZERO, |(first, position)| position - first.from_first);
        placed.map(move |(member, position)| {
            (member, wrap.nearest(position.into(), (anchor + member.from_first).into()).into(), smooth(member.presence))
        })
    }

    /// Takes each member the short way round from the first member. If that moves the group's middle, a handover to the
    /// new middle begins.
    pub(crate) fn regroup(&mut self, wrap: WorldWrap) {
        if wrap == WorldWrap::NONE {
            return;
        }
        let first = self.state.members.iter().find_map(|member| Some((member.from_first, member.position()?)));
        let Some(((first, anchor), before)) = first.zip(self.followed_point(wrap)) else { return };
        let mut has_changed = false;
        for member in &mut self.state.members {
            let Some(position) = member.position() else { continue };
            let (way, changes) = wrap.steady_way(position - anchor, member.from_first - first);
            member.from_first = way;
            has_changed |= changes;
        }
        if has_changed && let Some(center) = self.center(wrap) {
            self.state.handover =
                Handover { start: before - center, progress: 0.0, duration: positive_or(self.fade_time, 0.0) };
        }
    }

    /// The group's middle, or during a handover the point that is on its way there.
    pub(crate) fn followed_point(&self, wrap: WorldWrap) -> Option<DVec2> {
        Some(self.center(wrap)? + self.state.handover.straightened_offset())
    }

    fn center(&self, wrap: WorldWrap) -> Option<DVec2> {
        let (sum, total) = self.present(wrap).fold((DVec2::ZERO, 0.0), |(sum, total), (member, position, share)| {
            (sum + position * member.weight * share, total + member.weight * share)
        });
        Some(sum / total).filter(|center| center.is_finite())
    }

    /// The zoom after `dt` seconds. `view` is at the present `zoom`.
    pub(crate) fn zoom(&mut self, zoom: f64, view: &View, dt: f64, snaps: bool) -> f64 {
        let Some(center) = self.center(view.wrap) else { return zoom };
        let reach = |(member, position, share): (&GroupMember, DVec2, f64)| {
            (view.projection.to_screen_axes(position - center).abs() + member.radius) * share
        };
        let needed = self.present(view.wrap).map(reach).fold(DVec2::ZERO, DVec2::max);
        let room = view.projection.size() * zoom * 0.5 * (1.0 - clamp(self.margin, 0.0, 0.9));
        let [least, most] = self.valid_range();
        let wanted = clamp((room / needed).min_element(), least, most);
        let before = self.state.wanted_zoom.replace(wanted).unwrap_or(wanted);
        self.state.keeps_in_view |= snaps;
        if snaps { wanted } else { ease_zoom(zoom, [before, wanted], self.zoom_half_life, dt) }
    }

    /// The factor that `zoom` needs so that no member leaves `view`, as far as the zoom range allows.
    pub(crate) fn zoom_to_show_members(&mut self, zoom: f64, view: &View) -> f64 {
        let ways = self.ways_from(view).map(|way| view.projection.to_screen_axes(way).abs());
        let Some(needed) = ways.reduce(DVec2::max) else { return 1.0 };
        let [least, _] = self.valid_range();
        let factor = clamp((view.projection.size() * 0.5 / needed).min_element(), least / zoom, 1.0);
        self.state.keeps_in_view |= factor == 1.0;
        if self.state.keeps_in_view { factor } else { 1.0 }
    }

    /// The box around the members and the view's centre, on the view's lap of the world.
    pub(crate) fn extent(&self, view: &View) -> Rect {
        // A member that is half a world away is about to change sides, so that member fades out first.
        let fade = |way: f64, period: f64| smooth((0.5 - way.abs() / period) * 10.0);
        let fades = |way: DVec2| per_axis(|axis| view.wrap.period(axis).map_or(1.0, |period| fade(way[axis], period)));
        let ways = self.ways_from(view).map(|way| Rect::between(DVec2::ZERO, way * DVec2::from(fades(way))));
        ways.fold(Rect::default(), |all, way| all.union(&way)).moved(view.unwrapped)
    }

    /// The vector from the view's centre to each member, shortened for a member that is fading.
    fn ways_from(&self, view: &View) -> impl Iterator<Item = DVec2> {
        let way_to = |position: DVec2| DVec2::from(view.wrap.shortest(view.center(), position.into()));
        self.present(view.wrap).map(move |(_, position, share)| way_to(position) * share)
    }

    fn valid_range(&self) -> [f64; 2] {
        let [one, other] = self.zoom_range.map(|limit| positive_or(limit, 1.0));
        [one.min(other), one.max(other)]
    }
}

impl Default for Group {
    fn default() -> Self {
        Self::new([0.25, 1.0])
    }
}

impl Hooks for Group {
    saved_fields!(state: GroupState);
    type Snapshot = ();

    fn on_cut(&mut self) {
        self.state.wanted_zoom = None;
        self.state.handover = Handover::NONE;
        self.state.members.iter_mut().for_each(|member| member.from_first = DVec2::ZERO);
    }

    fn map_keys(&mut self, new_key: &mut dyn FnMut(Key) -> Key) {
        self.state.members.iter_mut().for_each(|member| member.key = new_key(member.key));
    }
}

impl GroupMember {
    pub fn new(key: Key) -> Self {
        Self { key, weight: 1.0, radius: 0.0, path: None, presence: 0.0, leaving: false, from_first: DVec2::ZERO }
    }

    /// Where the member is, if the member is present.
    fn position(&self) -> Option<DVec2> {
        self.path.map(|[now, _]| now).filter(|_| self.presence > 0.0)
    }
}
