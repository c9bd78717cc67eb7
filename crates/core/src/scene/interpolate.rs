use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{
    math::{clamp, finite_or, per_axis},
    scene::{ReadTransform, Transform, WorldWrap},
};

/// Interpolates one body's transform between fixed physics steps. The `tick` and `present` systems do so for every
/// moving entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interpolator {
    has_started: bool,
    position: Track<DVec2>,
    rotation: Track<f64>,
    scale: Track<DVec2>,
}

impl Interpolator {
    /// Records the body's transform after a physics step. In a world that wraps, the body is assumed to have taken the
    /// shorter way round.
    pub fn record(&mut self, transform: &impl ReadTransform, wrap: WorldWrap) {
        let now = Transform::read(transform);
        if !std::mem::replace(&mut self.has_started, true) {
            self.position.last = now.position.into();
            self.rotation.last = now.rotation;
            self.scale.last = now.scale.into();
        }
        self.position.move_to(now.position, wrap);
        self.rotation.turn_to(now.rotation);
        self.scale.grow_to(now.scale);
    }

    /// Reports that the body was teleported by `shift`, as a recycled grid cell is, so that the move is not
    /// interpolated.
    pub fn jump(&mut self, shift: [f64; 2]) {
        if self.has_started {
            self.position.last += DVec2::from(shift);
        }
    }

    /// Returns the transform to draw, `alpha` of the way from the previous physics step (0) to the latest (1).
    #[inline(always)]
    pub fn pose(&self, transform: &impl ReadTransform, alpha: f64) -> Transform {
        let now = Transform::read(transform);
        let behind = part_of_step_behind(alpha);
        Transform {
            position: (DVec2::from(now.position) - self.position.change * behind).into(),
            rotation: now.rotation - self.rotation.change * behind,
            scale: (DVec2::from(now.scale) - self.scale.change * behind).into(),
        }
    }
}

#[inline(always)]
pub(crate) fn part_of_step_behind(alpha: f64) -> f64 {
    clamp(1.0 - alpha, 0.0, 1.0)
}

/// The interpolation history of one part of a transform: its position, its rotation or its scale.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Track<T> {
    pub last: T,
    /// The change during the last physics step. Interpolation subtracts part of the change from the current transform,
    /// so a body that the host moves between steps shows at its new place.
    pub change: T,
}

impl<T: Default> Track<T> {
    pub fn at(last: T) -> Self {
        Self { last, change: T::default() }
    }
}

impl Track<DVec2> {
    #[inline]
    pub fn move_to(&mut self, position: [f64; 2], wrap: WorldWrap) {
        self.change = wrap.shortest(self.last.into(), position).map(|moved| finite_or(moved, 0.0)).into();
        self.last = position.into();
    }

    #[inline]
    pub fn grow_to(&mut self, scale: [f64; 2]) {
        // A scale that changes sign is a sprite flipping. The flip is not interpolated, or the sprite would shrink to
        // zero width on the way.
        let grew = |axis: usize| match scale[axis] * self.last[axis] {
            product if product >= 0.0 => finite_or(scale[axis] - self.last[axis], 0.0),
            _ => 0.0,
        };
        self.change = per_axis(grew).into();
        self.last = scale.into();
    }
}

impl Track<f64> {
    #[inline(always)]
    pub fn turn_to(&mut self, rotation: f64) {
        let turned = rotation - self.last;
        self.change = if turned.abs() <= PI { turned } else { finite_or((turned + PI).rem_euclid(TAU) - PI, 0.0) };
        self.last = rotation;
    }
}
