use crate::{
    Camera, Rect, Stage, View,
    geometry::{center_range, per_axis},
};

/// A rectangle that a camera's view reaches and never leaves, at any zoom, rotation or size.
///
/// A view too large for it is centred on that axis. An infinite side is open. Where the world wraps, bounds as large
/// as the world do not confine that axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    rect: Rect,
}

impl Bounds {
    /// The bounds between two corners, in world units.
    pub fn new(min: [f64; 2], max: [f64; 2]) -> Self {
        Self { rect: Rect::new(min, max) }
    }

    /// The box around the bounds.
    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// Moves the camera the least distance that brings its view inside.
    pub fn confine(&self, camera: &mut Camera, stage: &Stage) {
        let view = stage.view(camera);
        let center = view.unwrapped_center();
        camera.move_to(self.centers(&view, center).clamp(center), stage.wrap);
    }

    /// Where the view's centre may be, on the lap of the world that is nearest to `near`.
    pub(crate) fn centers(&self, view: &View, near: [f64; 2]) -> Rect {
        let Rect { min, max } = self.rect;
        let half = view.projection.half_extent();
        let laps = view.wrap.laps_toward(self.rect.center(), near);
        let [x, y] = per_axis(|axis| match view.wrap.period(axis) {
            None => center_range(min[axis], max[axis], half[axis]),
            Some(period) if max[axis] - min[axis] < period => {
                center_range(min[axis] + laps[axis], max[axis] + laps[axis], half[axis])
            }
            Some(_) => [f64::NEG_INFINITY, f64::INFINITY],
        });
        Rect::new([x[0], y[0]], [x[1], y[1]])
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        Self { rect }
    }
}

/// Gives every camera its final pose: inside its [`Bounds`], if it has any, and [settled](Camera::settle).
#[cfg(feature = "hecs")]
pub fn bound(world: &mut hecs::World, stage: &Stage) {
    for (camera, bounds) in world.query_mut::<(&mut Camera, Option<&Bounds>)>() {
        match bounds {
            Some(bounds) => bounds.confine(camera, stage),
            None => camera.settle(stage.wrap),
        }
    }
}
