use multiplane_core::{Camera, CameraRig, Stage, Zoom};

const HALF_LIFE: f64 = 0.05;
const MIN_ZOOM: f64 = 1.0 / 64.0;
const MAX_ZOOM: f64 = 256.0;
/// Within this relative distance of its goal, the zoom snaps to the goal, so that the picture comes to rest.
const ARRIVED_WITHIN: f64 = 1e-3;

/// The viewer's zoom, as a factor on top of whatever zoom the scene gives its cameras.
///
/// A scene may be easing its own zoom or framing a group, so the factor is eased on a camera that is never shown.
pub struct ViewerZoom {
    camera: Camera,
    easing: Zoom,
    /// The screen pixel that should stay fixed during the zoom.
    pub anchor: Option<[f64; 2]>,
}

impl ViewerZoom {
    pub fn new() -> Self {
        Self { camera: Camera::default(), easing: Zoom::new(HALF_LIFE), anchor: None }
    }

    pub fn factor(&self) -> f64 {
        self.camera.zoom
    }

    pub fn multiply(&mut self, factor: f64, anchor: Option<[f64; 2]>) {
        let goal = self.easing.goal().unwrap_or(self.factor()) * factor;
        self.easing.to(goal.clamp(MIN_ZOOM, MAX_ZOOM));
        self.anchor = anchor;
    }

    /// Eases for `dt` seconds, and returns the ratio by which the factor changed.
    pub fn advance(&mut self, stage: &Stage, dt: f64) -> f64 {
        let Some(goal) = self.easing.goal() else { return 1.0 };
        let before = self.factor();
        if (before / goal - 1.0).abs() < ARRIVED_WITHIN {
            self.camera.zoom = goal;
            self.easing = Zoom::new(HALF_LIFE);
        } else {
            CameraRig::new(&mut self.camera).with(&mut self.easing).step(None, stage, dt);
        }
        self.factor() / before
    }
}
