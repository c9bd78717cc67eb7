use glam::DVec2;

use crate::{
    camera::{View, ease_zoom},
    frame::Key,
    math::{clamp, positive_or, safe_coordinate, smooth},
    scene::WorldWrap,
};

/// Follows several targets at once, and zooms to keep them all in view. It takes the place of a single target.
///
/// The camera aims at their weighted mean. Members fade in and out, so the picture never jumps. With none, it stays put.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// The least and the greatest zoom.
    pub zoom_range: [f64; 2],
    /// Seconds to close half of the way to the right zoom.
    pub zoom_half_life: f64,
    /// The part of the view that is left free round the members, from 0 to 0.9.
    pub margin: f64,
    /// Seconds that joining or leaving takes.
    pub fade_time: f64,
    pub(crate) members: Vec<Member>,
    /// The zoom that it last wanted. `None` before its first step.
    pub(crate) wanted_zoom: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Member {
    pub key: Key,
    pub weight: f64,
    pub radius: f64,
    /// Where it is now, and where it will be at the end of the step.
    pub path: Option<[DVec2; 2]>,
    pub presence: f64,
    pub leaving: bool,
}

impl Group {
    /// An empty group that zooms within this range.
    pub const fn new(zoom_range: [f64; 2]) -> Self {
        Self { zoom_range, zoom_half_life: 0.3, margin: 0.15, fade_time: 0.6, members: Vec::new(), wanted_zoom: None }
    }

    builders! {
        with_zoom_half_life => zoom_half_life: f64,
        with_margin => margin: f64,
        with_fade_time => fade_time: f64,
    }

    /// As [`join`](Self::join), for building one.
    #[must_use]
    pub fn with_member(mut self, member: impl Into<Key>, weight: f64, radius: f64) -> Self {
        self.join(member, weight, radius);
        self
    }

    /// Adds a member, with room for a circle of `radius` round it, or changes one. An entity leaves when despawned.
    pub fn join(&mut self, member: impl Into<Key>, weight: f64, radius: f64) {
        let (key, weight, radius) = (member.into(), clamp(weight, 1e-9, 1e9), safe_coordinate(radius, 0.0).max(0.0));
        match self.members.iter_mut().find(|member| member.key == key) {
            Some(member) => (member.weight, member.radius, member.leaving) = (weight, radius, false),
            None => self.members.push(Member { key, weight, radius, path: None, presence: 0.0, leaving: false }),
        }
    }

    /// Fades a member out.
    pub fn leave(&mut self, member: impl Into<Key>) {
        let key = member.into();
        if let Some(member) = self.members.iter_mut().find(|member| member.key == key) {
            member.leaving = true;
        }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.members.iter().map(|member| member.key)
    }

    /// Says where each member is, or `None` for one that has gone. Call it before each step of a
    /// [`CameraRig`](crate::CameraRig).
    pub fn locate(&mut self, mut position: impl FnMut(Key) -> Option<[f64; 2]>) {
        if self.members.iter().all(|member| member.leaving) {
            return;
        }
        for member in &mut self.members {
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
        self.members.iter().filter_map(|member| Some((member.path?[0], member.radius)))
    }

    /// Says that a member has been teleported by `shift`, so that it is not taken to have travelled there.
    pub fn warp_member(&mut self, member: impl Into<Key>, shift: [f64; 2]) {
        let (key, shift) = (member.into(), DVec2::from(shift.map(|side| safe_coordinate(side, 0.0))));
        for member in self.members.iter_mut().filter(|member| member.key == key) {
            member.path = member.path.map(|path| path.map(|end| end + shift));
        }
    }

    /// Moves the members `part` of the rest of their way, in `dt` seconds.
    pub(crate) fn advance(&mut self, part: f64, dt: f64, wrap: WorldWrap) {
        let starting = self.wanted_zoom.is_none();
        let anyone_stays = self.members.iter().any(|member| !member.leaving && member.path.is_some());
        for member in &mut self.members {
            let Some([now, to]) = &mut member.path else { continue };
            *now = DVec2::from(wrap.nearest((*now).into(), (*to).into())).lerp(*to, part);
            let change = if starting { 1.0 } else { positive_or(dt / self.fade_time, f64::from(dt > 0.0)) };
            // The last member to leave does not fade, so that the camera has a place to blend from when another joins.
            member.presence = clamp(
                member.presence + if member.leaving { -change * f64::from(anyone_stays) } else { change },
                0.0,
                1.0,
            );
        }
        self.members.retain(|member| !member.leaving || member.presence > 0.0);
    }

    /// Each with its share, taken the short way round from the first.
    fn present(&self, wrap: WorldWrap) -> impl Iterator<Item = (&Member, DVec2, f64)> {
        let placed = self
            .members
            .iter()
            .filter(|member| member.presence > 0.0)
            .filter_map(|member| Some((member, member.path?[0])));
        let anchor = placed.clone().next().map_or([0.0; 2], |(_, position)| position.into());
        placed.map(move |(member, position)| {
            (member, wrap.nearest(position.into(), anchor).into(), smooth(member.presence))
        })
    }

    pub(crate) fn center(&self, wrap: WorldWrap) -> Option<DVec2> {
        let (sum, total) = self.present(wrap).fold((DVec2::ZERO, 0.0), |(sum, total), (member, position, share)| {
            (sum + position * member.weight * share, total + member.weight * share)
        });
        Some(sum / total).filter(|center| center.is_finite())
    }

    /// The zoom after `dt` seconds. `view` is at the present `zoom`.
    pub(crate) fn zoom(&mut self, zoom: f64, view: &View, dt: f64, snaps: bool) -> f64 {
        let Some(center) = self.center(view.wrap) else { return zoom };
        let reach = |(member, position, share): (&Member, DVec2, f64)| {
            (view.projection.to_screen_axes(position - center).abs() + member.radius) * share
        };
        let needed = self.present(view.wrap).map(reach).fold(DVec2::ZERO, DVec2::max);
        let room = view.projection.size() * zoom * 0.5 * (1.0 - clamp(self.margin, 0.0, 0.9));
        let [least, most] = self.zoom_range.map(|limit| positive_or(limit, 1.0));
        let wanted = clamp((room / needed).min_element(), least.min(most), most.max(least));
        let before = self.wanted_zoom.replace(wanted).unwrap_or(wanted);
        if snaps { wanted } else { ease_zoom(zoom, [before, wanted], self.zoom_half_life, dt) }
    }
}
