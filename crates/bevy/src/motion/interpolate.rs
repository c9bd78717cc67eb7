//! Smooths what moves in fixed steps.

use bevy_time::Fixed;
use multiplane_core::{self as engine, Interpolator, WorldWrap};

use crate::{
    bevy_prelude::*,
    camera::{CameraRig, Group, Shot, Target, followed_by},
    mirror::Mirror,
    poses::{ancestry, angle_of},
    stage::SharedStage,
};

/// Shows an entity that moves in `FixedUpdate` between its last two steps, so that it does not jitter.
///
/// Whatever a camera follows gets this component automatically, as do its ancestors. Add the component to other things
/// that move in fixed steps. Your systems still see the true `Transform`. A position or a rotation that is changed
/// outside the fixed steps is shown as it is, so the component does nothing to an entity that moves in `Update`, or
/// that a physics plugin interpolates.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default, Debug, Clone)]
pub struct Interpolated {
    #[reflect(ignore)]
    interpolator: Interpolator,
    /// The transform as the last fixed step left it.
    #[reflect(ignore)]
    stepped: Option<Transform>,
    /// The true transform and the transform that was shown in its place, in the last frame.
    #[reflect(ignore)]
    swap: Option<[Transform; 2]>,
    /// Whether `swap` differs from that of the frame before.
    #[reflect(ignore)]
    is_swap_new: bool,
}

impl Interpolated {
    /// Says that the entity has gone from one place to another without travelling.
    pub(super) fn jump(&mut self, from: Vec3, to: Vec3) {
        self.interpolator.jump((to - from).truncate().to_core());
        if let Some(stepped) = self.stepped.as_mut().filter(|stepped| stepped.translation == from) {
            stepped.translation = to;
        }
    }

    fn shown(&self, real: Transform, alpha: f64) -> Transform {
        let Some(stepped) = self.stepped else { return real };
        let now = flat(&real);
        let between = self.interpolator.pose(&now, alpha);
        let mut shown = real;
        if stepped.translation.truncate() == real.translation.truncate() {
            shown.translation = Vec2::from_core(between.position).extend(real.translation.z);
        }
        if stepped.rotation == real.rotation && between.rotation != now.rotation {
            shown.rotation = Quat::from_rotation_z((between.rotation - now.rotation) as f32) * real.rotation;
        }
        if shown.is_finite() { shown } else { real }
    }
}

fn flat(transform: &Transform) -> engine::Transform {
    let rotation = angle_of(&transform.with_scale(Vec3::ONE).compute_affine());
    engine::Transform::at(transform.translation.truncate()).with_rotation(rotation.into())
}

/// Records each body at the start of a fixed step, so that motion between steps does not count as part of a step.
pub(crate) fn begin_fixed_step(mut bodies: Query<(&mut Interpolated, &Transform)>) {
    for (mut body, transform) in &mut bodies {
        let interpolator = &mut body.bypass_change_detection().interpolator;
        *interpolator = Interpolator::default();
        interpolator.record(&flat(transform), WorldWrap::NONE);
    }
}

pub(crate) fn end_fixed_step(mut bodies: Query<(&mut Interpolated, &Transform)>, stage: Res<SharedStage>) {
    for (mut body, transform) in &mut bodies {
        let body = body.bypass_change_detection();
        body.interpolator.record(&flat(transform), stage.0.wrap);
        body.stepped = Some(*transform);
    }
}

pub(crate) fn interpolate(
    mut bodies: Query<(&mut Interpolated, &mut Transform)>,
    cameras: Query<(&CameraRig, Option<&Target>, Option<&Group>, Option<&Shot>)>,
    parents: Query<&ChildOf>,
    time: Res<Time<Fixed>>,
) {
    // After a respawn, a cut must land on the new place, and not part of the way there.
    for (rig, target, group, shot) in &cameras {
        let director = shot.and_then(|shot| cameras.get(shot.director).ok());
        if rig.state.is_cut || director.is_some_and(|(director, ..)| director.state.is_cut) {
            let mut followed =
                bodies.iter_many_mut(followed_by(target, group).flat_map(|entity| ancestry(entity, &parents)));
            while let Some((mut body, _)) = followed.fetch_next() {
                body.bypass_change_detection().stepped = None;
            }
        }
    }
    for (mut body, mut transform) in &mut bodies {
        let body = body.bypass_change_detection();
        let real = *transform;
        let shown = body.shown(real, time.overstep_fraction_f64());
        let swap = (shown != real && real.is_finite()).then_some([real, shown]);
        body.is_swap_new = std::mem::replace(&mut body.swap, swap) != swap;
        *transform.bypass_change_detection() = shown;
        if body.is_swap_new {
            transform.set_changed();
        }
    }
}

/// Puts back the true transforms. The change is flagged again, so that a physics plugin's own propagation finds the
/// true place.
pub(crate) fn end_interpolation(mut bodies: Query<(&Interpolated, &mut Transform)>) {
    for (body, mut transform) in &mut bodies {
        let Some([real, shown]) = body.swap else { continue };
        let now = transform.bypass_change_detection();
        if now.translation == shown.translation {
            now.translation = real.translation;
        }
        if now.rotation == shown.rotation {
            now.rotation = real.rotation;
        }
        if body.is_swap_new {
            transform.set_changed();
        }
    }
}
