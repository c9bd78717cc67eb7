use crate::{
    Color, LayerId, Rect, WorldWrap,
    geometry::{clamp, finite_or, per_axis, positive_or},
};

/// How much of the world a camera shows at zoom 1, and what happens when its viewport is resized.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scaling {
    /// One world unit covers this many logical pixels, so a larger viewport shows more.
    PixelsPerUnit(f64),
    /// The view is always this many units high.
    FixedHeight(f64),
    /// The view is always this many units wide.
    FixedWidth(f64),
    /// All of this width and height is always shown, and more along one axis if the shapes differ.
    Fit([f64; 2]),
}

impl Scaling {
    pub(crate) fn pixels_per_unit(self, [width, height]: [f64; 2], scale_factor: f64) -> f64 {
        let scale = match self {
            Self::PixelsPerUnit(pixels) => pixels * scale_factor,
            Self::FixedHeight(units) => height / units,
            Self::FixedWidth(units) => width / units,
            Self::Fit([across, down]) => (width / across).min(height / down),
        };
        positive_or(scale, scale_factor)
    }
}

/// A view of the world. Add [`Follow`](crate::Follow) and [`Bounds`](crate::Bounds) beside it, or move it yourself.
///
/// A position, zoom or rotation that makes no sense, such as NaN, is replaced by the last one that did.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The centre of the view, in world units.
    pub position: [f64; 2],
    /// 2 makes things twice as large.
    pub zoom: f64,
    /// In radians, from +x toward +y. The world appears to turn the other way.
    pub rotation: f64,
    /// The size of a world unit.
    pub scaling: Scaling,
    /// The part of the screen that it draws to, in fractions from the top left.
    pub viewport: Rect,
    /// A camera with a higher order draws over one with a lower.
    pub order: i32,
    /// A disabled camera still moves, but draws nothing.
    pub enabled: bool,
    /// Painted over the viewport first, as a minimap needs.
    pub background: Option<Color>,
    /// Layers that this camera leaves out.
    pub hidden_layers: Vec<LayerId>,
    settled: Pose,
    /// False until the first settling and after a cut, when `position` is taken as it stands, whole laps included.
    continuous: bool,
    cuts: u32,
}

/// A camera's pose with only sound values in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    /// The position, counting every lap of a world that wraps.
    pub unwrapped: [f64; 2],
    pub zoom: f64,
    pub rotation: f64,
}

impl Camera {
    /// A camera over the whole screen, at one pixel a unit.
    pub fn at(position: [f64; 2]) -> Self {
        Self {
            position,
            zoom: 1.0,
            rotation: 0.0,
            scaling: Scaling::PixelsPerUnit(1.0),
            viewport: Rect::new([0.0; 2], [1.0; 2]),
            order: 0,
            enabled: true,
            background: None,
            hidden_layers: Vec::new(),
            settled: Pose { unwrapped: [0.0; 2], zoom: 1.0, rotation: 0.0 },
            continuous: false,
            cuts: 0,
        }
    }

    /// Sets [`zoom`](Self::zoom).
    #[must_use]
    pub fn with_zoom(self, zoom: f64) -> Self {
        Self { zoom, ..self }
    }

    /// Sets [`rotation`](Self::rotation).
    #[must_use]
    pub fn with_rotation(self, rotation: f64) -> Self {
        Self { rotation, ..self }
    }

    /// Sets [`scaling`](Self::scaling).
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// Sets [`viewport`](Self::viewport).
    #[must_use]
    pub fn with_viewport(self, viewport: Rect) -> Self {
        Self { viewport, ..self }
    }

    /// Sets [`order`](Self::order).
    #[must_use]
    pub fn with_order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// Forgets all motion: in the next step the camera snaps to its target, and drifting props to their goals.
    pub fn cut(&mut self) {
        self.cuts = self.cuts.wrapping_add(1);
        self.continuous = false;
    }

    /// Accepts the pose that the fields hold: repairs bad values, wraps the position and counts the laps.
    ///
    /// The `bound` system does this for every camera. Without hecs, call it once a frame on a camera that you move
    /// yourself.
    pub fn settle(&mut self, wrap: WorldWrap) {
        self.move_to(self.pose(wrap).unwrapped, wrap);
    }

    pub(crate) fn cuts(&self) -> u32 {
        self.cuts
    }

    /// The copy of a point that the camera would reach by the short way, unless it has just been cut.
    pub(crate) fn on_this_lap(&self, point: [f64; 2], wrap: WorldWrap) -> [f64; 2] {
        if self.continuous { wrap.nearest(point, self.settled.unwrapped) } else { point }
    }

    pub(crate) fn pose(&self, wrap: WorldWrap) -> Pose {
        let last = self.settled;
        let position = per_axis(|axis| reachable_or(self.position[axis], last.unwrapped[axis]));
        Pose {
            unwrapped: self.on_this_lap(position, wrap),
            zoom: positive_or(self.zoom, last.zoom),
            rotation: finite_or(self.rotation, last.rotation),
        }
    }

    pub(crate) fn move_to(&mut self, unwrapped: [f64; 2], wrap: WorldWrap) {
        let pose = self.pose(wrap);
        let unwrapped = per_axis(|axis| reachable_or(unwrapped[axis], pose.unwrapped[axis]));
        self.settled = Pose { unwrapped, ..pose };
        self.continuous = true;
        (self.position, self.zoom, self.rotation) = (wrap.wrap(unwrapped), pose.zoom, pose.rotation);
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::at([0.0; 2])
    }
}

/// Far beyond any world, yet small enough that no sum or product of positions overflows.
const FARTHEST: f64 = 1e100;

pub(crate) fn reachable_or(coordinate: f64, fallback: f64) -> f64 {
    clamp(finite_or(coordinate, fallback), -FARTHEST, FARTHEST)
}
