//! Following's part of a saved camera. Read the rules in `camera/save/mod.rs` before you change it.

use glam::DVec2;

use super::group::Member;
use crate::{
    camera::{
        Attractor, Attractors, Follow, FollowState, ForcedScroll, ForwardFocus, Group, Landing, OneWay, Rail,
        save::{Damage, Stored, layout},
    },
    frame::Key,
};

layout! {
    Follow {
        half_life: [f64; 2],
        spring: bool,
        offset: [f64; 2],
        screen_offset: [f64; 2],
        dead_zone: [f64; 2],
        hard_zone: [f64; 2],
        look_ahead: [f64; 2],
        look_ahead_limit: [f64; 2],
        look_ahead_half_life: f64,
    };
    FollowState {
        target_velocity: DVec2,
        velocity: DVec2,
        goal: DVec2,
        into_polygon: DVec2,
        hard_zone_holds: bool,
        keeps_in_view: bool,
    };

    Group {
        zoom_range: [f64; 2],
        zoom_half_life: f64,
        margin: f64,
        fade_time: f64,
        members: Vec<Member>,
        wanted_zoom: Option<f64>,
    } except { keeps_in_view, handover };
    Member { key: Key, weight: f64, radius: f64, path: Option<[DVec2; 2]>, presence: f64, leaving: bool } except { from_first };

    Landing { grounded: bool, was_grounded: bool, ground: Option<f64> };
    ForwardFocus { distance: f64, threshold: f64, half_life: f64, direction: f64, swing: f64, extreme: Option<f64> }
        where direction.abs() == 1.0, else "its focus faces neither way";
    Attractor { position: [f64; 2], radius: f64, inner_radius: f64, strength: f64 };
    OneWay { direction: [f64; 2], size: Option<DVec2> };
    ForcedScroll { velocity: [f64; 2], can_hurry: bool };
}

impl Stored for Attractors {
    fn write(&self, output: &mut Vec<u8>) {
        self.0.write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        Vec::<Attractor>::read(input).map(Self)
    }
}

/// The distances along it are measured again, which gives the same bits. Its speed and its knots came with version 2.
impl Stored for Rail {
    fn write(&self, output: &mut Vec<u8>) {
        let Self { half_life, points: _, state, speed: _, knots: _ } = self;
        half_life.write(output);
        self.points().collect::<Vec<_>>().write(output);
        state.write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        let half_life = f64::read(input)?;
        let rail = Self::new(Vec::<[f64; 2]>::read(input)?).map_err(|_| "its rail is not a line")?;
        let state = Option::<(usize, f64)>::read(input)?;
        if state.is_some_and(|(segment, _)| segment >= rail.points.len() - 1) {
            return Err("it is off its rail");
        }
        Ok(Self { half_life, state, ..rail })
    }
}
