use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{
    math::{clamp, finite_or, per_axis},
    scene::{ReadTransform, Transform, WorldWrap},
};

/// Smooths one body between fixed physics steps. The `tick` system keeps one for every moving entity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interpolator {
    last: Option<Transform>,
    /// The change during the last step. Taking part of it off the live transform means that a body which the host
    /// moves between steps shows where it now is.
    moved: DVec2,
    turned: f64,
    grew: DVec2,
}

impl Interpolator {
    /// Notes where the body is after a physics step. It is taken to have gone the short way round `wrap`.
    pub fn record(&mut self, transform: &impl ReadTransform, wrap: WorldWrap) {
        let now = Transform::read(transform);
        let last = self.last.replace(now).unwrap_or(now);
        self.moved = wrap.shortest(last.position, now.position).map(|moved| finite_or(moved, 0.0)).into();
        self.turned = finite_or(now.rotation - last.rotation, 0.0);
        if self.turned.abs() > PI {
            self.turned = (self.turned + PI).rem_euclid(TAU) - PI;
        }
        // A change of sign is a sprite turning round, which should not pass through zero width.
        let grew = |axis: usize| match now.scale[axis] * last.scale[axis] {
            product if product >= 0.0 => finite_or(now.scale[axis] - last.scale[axis], 0.0),
            _ => 0.0,
        };
        self.grew = per_axis(grew).into();
    }

    /// Says that the body was moved by `shift` without travelling there, as a recycled cell is.
    pub fn jump(&mut self, shift: [f64; 2]) {
        if let Some(last) = &mut self.last {
            last.position = per_axis(|axis| last.position[axis] + shift[axis]);
        }
    }

    /// The pose to show, `alpha` of the way from the step before last (0) to the last (1).
    #[inline(always)]
    pub fn pose(&self, transform: &impl ReadTransform, alpha: f64) -> Transform {
        let now = Transform::read(transform);
        let behind = clamp(1.0 - alpha, 0.0, 1.0);
        Transform {
            position: (DVec2::from(now.position) - self.moved * behind).into(),
            rotation: now.rotation - self.turned * behind,
            scale: (DVec2::from(now.scale) - self.grew * behind).into(),
        }
    }
}
