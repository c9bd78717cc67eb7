use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{
    math::{clamp, finite_or, per_axis},
    scene::{ReadTransform, Transform, WorldWrap},
};

/// Smooths one body between fixed physics steps. The `tick` system does the same for every moving entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interpolator {
    has_started: bool,
    position: Track<DVec2>,
    rotation: Track<f64>,
    scale: Track<DVec2>,
}

impl Interpolator {
    /// Notes where the body is after a physics step. It is taken to have gone the short way round `wrap`.
    pub fn record(&mut self, transform: &impl ReadTransform, wrap: WorldWrap) {
        let now = Transform::read(transform);
        if !std::mem::replace(&mut self.has_started, true) {
            (self.position.last, self.rotation.last, self.scale.last) =
                (now.position.into(), now.rotation, now.scale.into());
        }
        self.position.move_to(now.position, wrap);
        self.rotation.turn_to(now.rotation);
        self.scale.grow_to(now.scale);
    }

    /// Says that the body was moved by `shift` without travelling there, as a recycled cell is.
    pub fn jump(&mut self, shift: [f64; 2]) {
        if self.has_started {
            self.position.last += DVec2::from(shift);
        }
    }

    /// The pose to show, `alpha` of the way from the step before last (0) to the last (1).
    #[inline(always)]
    pub fn pose(&self, transform: &impl ReadTransform, alpha: f64) -> Transform {
        let (now, behind) = (Transform::read(transform), part_of_step_behind(alpha));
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

/// One part of a pose, from step to step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Track<T> {
    pub last: T,
    /// The change during the last step. Taking part of it off the live transform means that a body which the host
    /// moves between steps shows where it now is.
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
        // A change of sign is a sprite turning round, which should not pass through zero width.
        let grew = |axis: usize| match scale[axis] * self.last[axis] {
            product if product >= 0.0 => finite_or(scale[axis] - self.last[axis], 0.0),
            _ => 0.0,
        };
        (self.change, self.last) = (per_axis(grew).into(), scale.into());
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
