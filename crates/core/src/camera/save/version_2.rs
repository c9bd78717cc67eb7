//! Reads version 2 of a save. The format is frozen, and nothing writes it any more.
//!
//! The format has no names or tags. A struct is its fields in the order listed here, a number is little-endian, a list
//! follows its length as a `u64`, an `Option` follows a flag, and an enum follows its variant's number as a byte.

use std::sync::Arc;

use arrayvec::ArrayVec;
use glam::DVec2;

use super::SavedCamera;
use crate::{
    camera::{director::*, lens::*, pixel::*, shake::*, *},
    frame::{Color, Key},
    math::{Curve, Polygon, Rect, checked_points},
    scene::Fog,
};

/// Takes one save off the front of `input`.
pub(super) fn read(input: &mut &[u8]) -> Result<SavedCamera, Damage> {
    let mut camera: Camera = take(input)?;
    let hidden_layers = take(input)?;
    let mut behaviors: Behaviors = take(input)?;
    let mut director: Option<Director> = take(input)?;
    let shot = take(input)?;

    // The rest of the save fills in fields of the parts above.
    camera.lens = take(input)?;
    camera.state.nudges = take(input)?;
    camera.state.last_nudged_target = take(input)?;
    camera.state.picked_shot = take(input)?;
    camera.state.picked_ago = take(input)?;
    behaviors.vehicle = take(input)?;
    behaviors.zoning = take(input)?;
    if let Some(rail) = &mut behaviors.rail {
        rail.speed = take(input)?;
        rail.knots = take(input)?;
    }
    if let Some(director) = &mut director {
        for entry in &mut director.state.stack {
            entry.curve = take(input)?;
            entry.interrupts = take(input)?;
        }
        director.state.overruled = take(input)?;
    }
    let lacks_blend_rules = director.is_some();
    Ok(SavedCamera {
        camera,
        hidden_layers,
        shown_layers: Vec::new(),
        behaviors,
        director,
        lacks_blend_rules,
        shot,
        sequence: None,
    })
}

trait Decode: Sized {
    fn decode(input: &mut &[u8]) -> Result<Self, Damage>;
}

/// Takes one value off the front of `input`.
fn take<T: Decode>(input: &mut &[u8]) -> Result<T, Damage> {
    T::decode(input)
}

/// Implements [`Decode`] for each type with an expression, which reads from the input that is named first.
macro_rules! decode_with {
    ($input:ident; $($(for[$($generics:tt)*])? impl $type:ty => $value:expr;)*) => {$(
        impl $(<$($generics)*>)? Decode for $type {
            fn decode($input: &mut &[u8]) -> Result<Self, Damage> {
                Ok($value)
            }
        }
    )*};
}

/// Implements [`Decode`] for each struct by reading the listed fields in order. Any other fields come after `..`.
macro_rules! decode_fields {
    ($($type:ident { $($field:ident),* } $(..$rest:expr)?;)*) => {
        decode_with! { input; $(impl $type => Self { $($field: take(input)?,)* $(..$rest)? };)* }
    };
}

decode_fields! {
    DVec2 { x, y };
    Rect { min, max };
    Color { r, g, b, a };
    Camera {
        position, zoom, rotation, scaling, viewport, order, enabled, background, settled, continuous, jumps,
        jumps_when_moved, state, adjustment
    } ..Self::default();
    Pose { unwrapped, zoom, rotation };
    Adjustment { offset, roll, zoom, grids } ..Self::default();
    PixelGrids { art, scroll };
    Lens { dolly, fog, focus } ..Self::default();
    Fog { color, density };
    Focus { depth, blur, pull };
    FocusPull { from, to, seconds, elapsed };

    RigState {
        started, following, travels, target, followed, retarget, handover, pending_warp, substep_time, unfinished,
        had_group, shot_target, shot_grids, director_snaps, bounds
    } ..Self::default();
    FollowState { target_velocity, velocity, goal, into_polygon, hard_zone_holds, keeps_in_view };
    Handover { start, progress, duration };
    PartialSubstep { start, position, target, state };
    Checkpoint { position, target, elapsed, state };
    Snapshot { following, handover, behaviors };
    BehaviorSnapshots { focus, landing, rail } ..Self::default();
    FocusSnapshot { settings, state };
    Nudge { offset, zoom, rotation, fence };

    Behaviors {
        follow, group, landing, focus, attractors, rail, one_way, scroll, bounds, zoom, shake, snap
    } ..Self::default();
    Follow {
        half_life, spring, offset, screen_offset, dead_zone, hard_zone, look_ahead, look_ahead_limit,
        look_ahead_half_life
    };
    Group { zoom_range, zoom_half_life, margin, fade_time, state };
    GroupState { members, wanted_zoom } ..Self::default();
    GroupMember { key, weight, radius, path, presence, leaving } ..Self::new(Key(0));
    Landing { grounded, state };
    LandingState { was_grounded, ground };
    ForwardFocus { distance, threshold, half_life, state };
    Attractor { position, radius, inner_radius, strength };
    RailPoint { position, zoom, rotation };
    RailState { segment, along };
    OneWay { direction, state };
    OneWayState { size };
    ForcedScroll { velocity, can_hurry };
    Zoom { half_life, state };
    ZoomState { goal, anchor };
    ShakeState { time, impulses };
    Impulse { push, origin, range, duration, frequency };
    PixelSnap { pixel, smooth, state } ..PixelSnap::default();
    SnapState { exact, shown, to_target };
    Vehicle { turn, heading, turn_half_life, top_speed, top_zoom, zoom_half_life, state };
    VehicleState { interpolated_heading, rotation, log_zoom };
    Zoning { half_life, state };
    ZoningState { log_zoom, offset, fence } ..Self::default();
    Spring { value, speed };

    Slide { progress, from, from_room, to, entrance, enough, visited, ignores_target, has_begun };
    Glide { shown, request, aim, goal, narrow, is_tracking, waypoint };
    GlideRequest { view, wanted, target };
    NarrowPassage { gaps, age };
    Gap { origin, view, free };
    ViewBox { half, rotation, x_axis };

    Director { state } ..Self::default();
    DirectorState { stack, count } ..Self::default();
    ActiveShot { shot, framing, jumps, progress, blend_time } ..Self::default();
    Framing { center, log_zoom, rotation };
    Shot { director, priority, blend_time };
}

decode_with! {
    input;
    impl u8 => *input.split_off_first().ok_or("it ends too soon")?;
    impl u32 => Self::from_le_bytes(take(input)?);
    impl i32 => Self::from_le_bytes(take(input)?);
    impl u64 => Self::from_le_bytes(take(input)?);
    impl f64 => Self::from_le_bytes(take(input)?);
    impl usize => u64::decode(input)?.try_into().map_err(|_| "a count is too large")?;
    impl bool => one_of(&[false, true], input, "a flag is neither 0 nor 1")?;
    impl String => Self::from_utf8(take(input)?).map_err(|_| "a name is not UTF-8")?;
    for[T: Decode] impl Option<T> => bool::decode(input)?.then(|| take(input)).transpose()?;
    for[A: Decode, B: Decode] impl (A, B) => (take(input)?, take(input)?);
    // A list grows only as its items are read, so a false length runs out of input and not out of memory.
    for[T: Decode] impl Vec<T> => (0..usize::decode(input)?).map(|_| take(input)).collect::<Result<_, _>>()?;
    for[T: Decode] impl Arc<[T]> => Vec::<T>::decode(input)?.into();
    for[T: Decode, const N: usize] impl [T; N] => {
        let items: ArrayVec<T, N> = (0..N).map(|_| take(input)).collect::<Result<_, _>>()?;
        items.into_inner().map_err(|_| "it ends too soon")?
    };

    impl Key => Self(take(input)?);
    impl Attractors => Self(take(input)?);
    impl Turn => one_of(&[Self::Never, Self::WithTarget, Self::WithTravel], input, "its way of turning is unknown")?;
    impl Curve => match u8::decode(input)? {
        0 => Self::Smooth,
        1 => Self::Linear,
        2 => Self::EaseIn,
        3 => Self::EaseOut,
        4 => Self::Bezier(take(input)?),
        _ => return Err("its curve is unknown"),
    };
    impl Scaling => match u8::decode(input)? {
        0 => Self::PixelsPerUnit(take(input)?),
        1 => Self::FixedHeight(take(input)?),
        2 => Self::FixedWidth(take(input)?),
        3 => Self::Fit(take(input)?),
        4 => Self::Integer(take(input)?),
        _ => return Err("its scaling is unknown"),
    };
    impl FocusState => match f64::decode(input)? {
        direction @ (1.0 | -1.0) => Self { is_reversed: direction < 0.0, swing: take(input)?, extreme: take(input)? },
        _ => return Err("its focus faces neither way"),
    };
    impl Shake => Self {
        trauma: take(input)?,
        recovery: take(input)?,
        amplitude: take(input)?,
        roll: Some(take(input)?).filter(|&roll| roll != Self::USUAL_ROLL),
        frequency: take(input)?,
        free: take(input)?,
        seed: take(input)?,
        state: take(input)?,
    };
    impl Rail => {
        let half_life = take(input)?;
        let mut rail = Self::new(Vec::<[f64; 2]>::decode(input)?).map_err(|_| "its rail is not a line")?;
        rail.state = take(input)?;
        rail.with_half_life(half_life)
    };
    impl Bounds => {
        let slide_time = take(input)?;
        let cap_zoom = take(input)?;
        let rect = take(input)?;
        let rooms = take(input)?;
        let polygon = take(input)?;
        let state = BoundsState { rect, slide: take(input)?, glide: take(input)?, substep_time: take(input)? };
        Self { slide_time, cap_zoom, rooms, polygon, state }
    };
    // The corners may have been reversed since the test for crossings, which would now round differently.
    impl Polygon => {
        let corners: Arc<[DVec2]> = take(input)?;
        checked_points(corners.iter().map(DVec2::to_array), 3).map_err(|_| "its polygon is not valid")?;
        Self::unchecked(corners)
    };
}

/// The choice that the next byte numbers.
fn one_of<T: Copy>(choices: &[T], input: &mut &[u8], damage: Damage) -> Result<T, Damage> {
    choices.get(usize::from(u8::decode(input)?)).copied().ok_or(damage)
}
