use glam::DVec2;

use crate::{
    camera::{Camera, Hooks},
    math::{clamp, decay, positive_or},
    stage::Stage,
};

/// The half-life, in seconds, of the smoothing of a drag's speed. A pointer that rests before its release throws
/// nothing.
const SPEED_HALF_LIFE: f64 = 0.03;
const WHEEL_HALF_LIFE: f64 = 0.05;
/// A throw that is slower than this, in logical pixels a second, is ignored.
const LEAST_THROW: f64 = 60.0;

/// Lets a player drag, throw, pinch and wheel a camera that has no target. The world point under a pointer stays under
/// that pointer, as far as the camera's bounds allow.
///
/// Report what the pointers do, in screen pixels. The camera moves in its next step.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([800, 600]);
/// let mut camera = Camera::default();
/// let mut hands = Hands::default();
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
    pub(crate) state: HandsState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HandsState {
    /// The id and the position of each pointer that is down. A third pointer is ignored.
    pointers: [Option<(u64, DVec2)>; 2],
    /// What the pointers have done since the last step, if any pointer has moved.
    gesture: Option<Gesture>,
    /// The speed of a drag or a throw, in screen pixels a second.
    pub velocity: DVec2,
    /// The logarithm of the zoom that the wheel has yet to make, and the pixel to zoom about.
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
        Self { glide_half_life: 0.2, zoom_range: [1.0 / 64.0, 256.0], state: HandsState::default() }
    }
}

impl Hooks for Hands {
    type Saved = ();
    type Snapshot = ();
}

impl Hands {
    builders! {
        with_glide_half_life => glide_half_life: f64,
        with_zoom_range => zoom_range: [f64; 2],
    }

    /// Reports that a finger or a button went down, which stops a throw. `pointer` is any number that tells this
    /// pointer from the others.
    pub fn press(&mut self, pointer: u64, pixel: [f64; 2]) {
        self.release(pointer);
        if let Some(free) =
            self.state.pointers.iter_mut().find(|slot| slot.is_none()).filter(|_| DVec2::from(pixel).is_finite())
        {
            *free = Some((pointer, pixel.into()));
            self.state.velocity = DVec2::ZERO;
        }
    }

    /// Reports that a pointer moved. A pointer that is not down is ignored.
    pub fn drag(&mut self, pointer: u64, pixel: [f64; 2]) {
        let (before, spread_before) = self.grip();
        let Some((_, at)) =
            self.state.pointers.iter_mut().flatten().find(|(own, _)| *own == pointer && DVec2::from(pixel).is_finite())
        else {
            return;
        };
        *at = pixel.into();
        let (to, spread) = self.grip();
        let Gesture { from, to: last, scale } =
            self.state.gesture.unwrap_or(Gesture { from: before, to: before, scale: 1.0 });
        // The grip jumps when a finger comes or goes.
        self.state.gesture = Some(Gesture {
            from: from + (before - last) / scale,
            to,
            scale: scale * positive_or(spread / spread_before, 1.0),
        });
    }

    /// Reports that a pointer came up. If the last pointer comes up while moving, the view glides on.
    pub fn release(&mut self, pointer: u64) {
        self.state.pointers.iter_mut().for_each(|slot| _ = slot.take_if(|(own, _)| *own == pointer));
    }

    /// Starts an eased zoom by a factor, about a pixel, as a wheel or a touchpad's pinch asks.
    pub fn zoom_by(&mut self, factor: f64, pixel: [f64; 2]) {
        if DVec2::from(pixel).is_finite() {
            self.state.wheel = (self.state.wheel.0 + positive_or(factor, 1.0).ln(), pixel.into());
        }
    }

    /// Ends a throw and a wheel's zoom, and drops what the pointers have done since the last step.
    #[cfg(feature = "serde")]
    pub(crate) fn stop(&mut self) {
        self.state = HandsState { pointers: self.state.pointers, ..HandsState::default() };
    }

    /// The middle of the pointers, and the distance between them.
    fn grip(&self) -> (DVec2, f64) {
        match self.state.pointers {
            [Some((_, a)), Some((_, b))] => (a.midpoint(b), a.distance(b)),
            [one, other] => (one.or(other).unwrap_or_default().1, 0.0),
        }
    }

    pub(crate) fn advance(&mut self, camera: &mut Camera, stage: &Stage, dt: f64) {
        let lost_in = |half_life: f64| if dt > 0.0 { -(-decay(half_life, dt)).exp_m1() } else { 0.0 };
        let gesture = self.state.gesture.take();
        if gesture.is_some() || self.state.pointers != [None; 2] {
            let shift = gesture.map_or(DVec2::ZERO, |gesture| gesture.to - gesture.from);
            self.state.velocity += (shift / dt.max(1e-9) - self.state.velocity) * lost_in(SPEED_HALF_LIFE);
            if self.state.velocity.length() < LEAST_THROW * stage.scale_factor && shift == DVec2::ZERO {
                self.state.velocity = DVec2::ZERO;
            }
        } else if self.state.velocity != DVec2::ZERO {
            let glide = self.state.velocity * lost_in(self.glide_half_life) * positive_or(self.glide_half_life, 0.0)
                / std::f64::consts::LN_2;
            self.apply(Gesture { from: DVec2::ZERO, to: glide, scale: 1.0 }, camera, stage);
            self.state.velocity *= 1.0 - lost_in(self.glide_half_life);
            self.state.velocity = if self.state.velocity.length() < 0.01 { DVec2::ZERO } else { self.state.velocity };
        }
        gesture.into_iter().for_each(|gesture| self.apply(gesture, camera, stage));

        let (left, pixel) = self.state.wheel;
        if left != 0.0 {
            let made = if left.abs() < 1e-4 { left } else { left * lost_in(WHEEL_HALF_LIFE) };
            self.state.wheel.0 -= made;
            self.apply(Gesture { from: pixel, to: pixel, scale: made.exp() }, camera, stage);
        }
    }

    fn apply(&self, Gesture { from, to, scale }: Gesture, camera: &mut Camera, stage: &Stage) {
        let under = |camera: &Camera, pixel: DVec2| {
            let view = stage.view(camera);
            DVec2::from(view.projection.unproject(pixel.into())) - view.projection.center
        };
        let held = under(camera, from);
        let pose = camera.pose(stage.wrap);
        // Bounds may cap the zoom that is shown. Starting from the capped zoom makes a gesture take effect at once.
        let cap = std::mem::replace(&mut camera.adjustment.zoom, 1.0) / camera.state.nudges[0].zoom;
        let [least, most] = self.zoom_range;
        camera.zoom = clamp(pose.zoom * cap * scale, least.min(pose.zoom), most.max(pose.zoom));
        camera.adjustment.zoom = camera.state.nudges[0].zoom;
        camera.move_to((DVec2::from(pose.unwrapped) + held - under(camera, to)).into(), stage.wrap);
    }
}
