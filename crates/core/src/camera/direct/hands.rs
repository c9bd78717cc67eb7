use glam::DVec2;

use crate::{
    camera::Camera,
    math::{clamp, decay, positive_or},
    stage::Stage,
};

/// The half-life in seconds of the smoothing of a drag's speed. A pointer that rests before it lets go throws nothing.
const SPEED_HALF_LIFE: f64 = 0.03;
const WHEEL_HALF_LIFE: f64 = 0.05;
/// A slower throw than this, in logical pixels a second, is taken for none.
const LEAST_THROW: f64 = 60.0;

/// Lets a player drag, throw, pinch and wheel a camera that has no target. The point under a pointer stays under it, as
/// far as the camera's bounds allow.
///
/// Tell it what the pointers do, in screen pixels. The camera's next step moves.
///
/// ```
/// use multiplane_core::*;
///
/// let (stage, mut camera, mut hands) = (Stage::new([800, 600]), Camera::default(), Hands::default());
/// hands.press(0, [400.0, 300.0]);
/// hands.drag(0, [450.0, 300.0]);
/// CameraRig::new(&mut camera).with(&mut hands).step(None, &stage, 1.0 / 60.0);
/// assert_eq!(camera.position, [-50.0, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hands {
    /// Seconds in which a throw loses half of its speed. At 0 there is no inertia.
    pub glide_half_life: f64,
    /// The least and the greatest zoom.
    pub zoom_range: [f64; 2],
    /// A third is ignored.
    pointers: [Option<(u64, DVec2)>; 2],
    /// What the pointers have done since the last step, if any has been down.
    gesture: Option<Gesture>,
    /// In screen pixels a second.
    pub(crate) velocity: DVec2,
    /// The logarithm of the zoom that the wheel has yet to make, and where.
    wheel: (f64, DVec2),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Gesture {
    /// The pixel whose world point goes to `to`.
    from: DVec2,
    to: DVec2,
    scale: f64,
}

impl Default for Hands {
    fn default() -> Self {
        let (pointers, gesture, velocity, wheel) = Default::default();
        Self { glide_half_life: 0.2, zoom_range: [1.0 / 64.0, 256.0], pointers, gesture, velocity, wheel }
    }
}

impl Hands {
    builders! {
        with_glide_half_life => glide_half_life: f64,
        with_zoom_range => zoom_range: [f64; 2],
    }

    /// A finger or a button went down, which stops a throw. `pointer` is any number that tells it from the others.
    pub fn press(&mut self, pointer: u64, pixel: [f64; 2]) {
        self.release(pointer);
        if let Some(free) =
            self.pointers.iter_mut().find(|slot| slot.is_none()).filter(|_| DVec2::from(pixel).is_finite())
        {
            (*free, self.velocity) = (Some((pointer, pixel.into())), DVec2::ZERO);
        }
    }

    /// It moved. One that is not down is ignored.
    pub fn drag(&mut self, pointer: u64, pixel: [f64; 2]) {
        let (before, spread_before) = self.grip();
        let Some((_, at)) =
            self.pointers.iter_mut().flatten().find(|(own, _)| *own == pointer && DVec2::from(pixel).is_finite())
        else {
            return;
        };
        *at = pixel.into();
        let (to, spread) = self.grip();
        let Gesture { from, to: last, scale } =
            self.gesture.unwrap_or(Gesture { from: before, to: before, scale: 1.0 });
        // The grip jumps when a finger comes or goes.
        self.gesture = Some(Gesture {
            from: from + (before - last) / scale,
            to,
            scale: scale * positive_or(spread / spread_before, 1.0),
        });
    }

    /// It came up. If it was the last and was moving, the view glides on.
    pub fn release(&mut self, pointer: u64) {
        self.pointers.iter_mut().for_each(|slot| _ = slot.take_if(|(own, _)| *own == pointer));
    }

    /// Starts an eased zoom by a factor, about a pixel, as a wheel or a touchpad's pinch asks.
    pub fn zoom_by(&mut self, factor: f64, pixel: [f64; 2]) {
        if DVec2::from(pixel).is_finite() {
            self.wheel = (self.wheel.0 + positive_or(factor, 1.0).ln(), pixel.into());
        }
    }

    /// Ends a throw and a wheel's zoom, and drops what the pointers have done since the last step.
    #[cfg(all(feature = "serde", feature = "hecs"))]
    pub(crate) fn stop(&mut self) {
        self.gesture = None;
        self.velocity = DVec2::ZERO;
        self.wheel = Default::default();
    }

    /// The middle of the pointers, and the distance between them.
    fn grip(&self) -> (DVec2, f64) {
        match self.pointers {
            [Some((_, a)), Some((_, b))] => (a.midpoint(b), a.distance(b)),
            [one, other] => (one.or(other).unwrap_or_default().1, 0.0),
        }
    }

    pub(crate) fn advance(&mut self, camera: &mut Camera, stage: &Stage, dt: f64) {
        let lost_in = |half_life: f64| if dt > 0.0 { -(-decay(half_life, dt)).exp_m1() } else { 0.0 };
        let gesture = self.gesture.take();
        if gesture.is_some() || self.pointers != [None; 2] {
            let shift = gesture.map_or(DVec2::ZERO, |gesture| gesture.to - gesture.from);
            self.velocity += (shift / dt.max(1e-9) - self.velocity) * lost_in(SPEED_HALF_LIFE);
            if self.velocity.length() < LEAST_THROW * stage.scale_factor && shift == DVec2::ZERO {
                self.velocity = DVec2::ZERO;
            }
        } else if self.velocity != DVec2::ZERO {
            let glide = self.velocity * lost_in(self.glide_half_life) * positive_or(self.glide_half_life, 0.0)
                / std::f64::consts::LN_2;
            self.apply(Gesture { from: DVec2::ZERO, to: glide, scale: 1.0 }, camera, stage);
            self.velocity *= 1.0 - lost_in(self.glide_half_life);
            self.velocity = if self.velocity.length() < 0.01 { DVec2::ZERO } else { self.velocity };
        }
        gesture.into_iter().for_each(|gesture| self.apply(gesture, camera, stage));

        let (left, pixel) = self.wheel;
        if left != 0.0 {
            let made = if left.abs() < 1e-4 { left } else { left * lost_in(WHEEL_HALF_LIFE) };
            self.wheel.0 -= made;
            self.apply(Gesture { from: pixel, to: pixel, scale: made.exp() }, camera, stage);
        }
    }

    fn apply(&self, Gesture { from, to, scale }: Gesture, camera: &mut Camera, stage: &Stage) {
        let under = |camera: &Camera, pixel: DVec2| {
            let view = stage.view(camera);
            DVec2::from(view.projection.unproject(pixel.into())) - view.projection.center
        };
        let (held, pose) = (under(camera, from), camera.pose(stage.wrap));
        // Bounds may cap the zoom that is shown. Going on from that leaves no travel that does nothing.
        let cap = std::mem::replace(&mut camera.adjustment.zoom, 1.0) / camera.state.nudges[0].zoom;
        let [least, most] = self.zoom_range;
        camera.zoom = clamp(pose.zoom * cap * scale, least.min(pose.zoom), most.max(pose.zoom));
        camera.adjustment.zoom = camera.state.nudges[0].zoom;
        camera.move_to((DVec2::from(pose.unwrapped) + held - under(camera, to)).into(), stage.wrap);
    }
}
