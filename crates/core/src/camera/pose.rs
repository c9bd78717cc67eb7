//! The camera itself, and how it keeps its pose valid.

use glam::DVec2;

use crate::{
    camera::{CameraEvent, Events, Half, Lens, PixelGrids, RigState, Scaling},
    frame::{Color, LayerId},
    math::{Rect, finite_or, per_axis, positive_or, safe_coordinate},
    scene::{Unseen, WorldWrap},
};

/// A view of the world. Add [`Follow`](crate::Follow) and [`Bounds`](crate::Bounds) beside it, or move it yourself.
///
/// A position, zoom or rotation that makes no sense, such as NaN, is replaced by the last one that did.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The centre of the view, in world units, before shaking and snapping. [`View::center`](crate::View::center) has those.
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
    /// Its dolly, fog and focus. A [`Shot`](crate::Shot) is shown through its director's.
    pub lens: Lens,
    /// The last valid pose, which replaces bad values and counts the laps of a world that wraps.
    pub(super) settled: Pose,
    /// False before the first step and after a cut. `position` is then taken as it is, and not as the nearest copy.
    pub(super) continuous: bool,
    /// Counts cuts and warps.
    pub(super) jumps: u32,
    /// What `jumps` was when the camera was last moved.
    pub(super) jumps_when_moved: u32,
    pub(crate) state: RigState,
    pub(crate) adjustment: Adjustment,
    pub(crate) events: Unseen<Events>,
}

/// From a camera's own pose to the one that is shown. It is worked out afresh in every step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Adjustment {
    pub offset: DVec2,
    pub roll: f64,
    /// A factor.
    pub zoom: f64,
    pub grids: Option<PixelGrids>,
    /// The depth that a sequence has in focus.
    pub focus: Option<f64>,
    pub half: Option<Half>,
    /// Whether it is the second camera of a split screen whose halves are one.
    pub is_joined: bool,
}

impl Default for Adjustment {
    fn default() -> Self {
        Self { offset: DVec2::ZERO, roll: 0.0, zoom: 1.0, grids: None, focus: None, half: None, is_joined: false }
    }
}

/// A camera's pose with only valid values in it.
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
            lens: Lens::default(),
            settled: Pose { unwrapped: [0.0; 2], zoom: 1.0, rotation: 0.0 },
            continuous: false,
            jumps: 0,
            jumps_when_moved: 0,
            state: RigState::default(),
            adjustment: Adjustment::default(),
            events: Unseen::default(),
        }
    }

    builders! {
        with_zoom => zoom: f64,
        with_rotation => rotation: f64,
        with_scaling => scaling: Scaling,
        with_viewport => viewport: Rect,
        with_order => order: i32,
        with_lens => lens: Lens,
    }

    /// Sets [`background`](Self::background).
    #[must_use]
    pub fn with_background(self, background: Color) -> Self {
        Self { background: Some(background), ..self }
    }

    /// Forgets all motion: in the next step the camera snaps to its target, and drifting props to their goals.
    ///
    /// Cutting a [`Director`](crate::Director)'s camera cuts its shots too.
    pub fn cut(&mut self) {
        self.jumps = self.jumps.wrapping_add(1);
        self.continuous = false;
        self.state = RigState::default();
    }

    /// Says that the target has been teleported by `shift`. The camera goes too, with its lag and speed kept.
    ///
    /// The `warp` system moves the target and calls this.
    pub fn warp(&mut self, shift: [f64; 2]) {
        let shift = DVec2::from(shift.map(|side| safe_coordinate(side, 0.0)));
        self.position = (DVec2::from(self.position) + shift).into();
        self.settled.unwrapped = (DVec2::from(self.settled.unwrapped) + shift).into();
        self.state.warp(shift);
        self.jumps = self.jumps.wrapping_add(1);
    }

    /// Says that the next position is another target's. The camera's aim travels there in `seconds`, and the camera
    /// follows it as usual. One that has been running with no target sets out from where it stands.
    pub fn retarget(&mut self, seconds: f64) {
        self.state.retarget = Some(positive_or(seconds, 0.0));
        self.state.travels = self.state.started;
    }

    /// What happened in its last step, in order. It holds the first 16.
    pub fn events(&self) -> impl Iterator<Item = CameraEvent> {
        self.events.0.iter()
    }

    pub(crate) fn draws(&self) -> bool {
        self.enabled && !self.adjustment.is_joined
    }

    /// Accepts the pose that the fields hold: repairs bad values, wraps the position and counts the laps.
    pub(crate) fn settle(&mut self, wrap: WorldWrap) {
        self.move_to(self.pose(wrap).unwrapped, wrap);
    }

    /// A copy that allocates nothing.
    pub(crate) fn without_hidden_layers(&self) -> Self {
        Self { hidden_layers: Vec::new(), ..*self }
    }

    pub(crate) fn jumps(&self) -> u32 {
        self.jumps
    }

    pub(crate) fn jumped_since_last_step(&self) -> bool {
        self.jumps != self.jumps_when_moved
    }

    /// Whether it has been cut since it was last moved.
    pub(crate) fn was_cut(&self) -> bool {
        self.jumped_since_last_step() && !self.continuous
    }

    /// Whether `position` has been written since the camera was last moved.
    pub(crate) fn was_moved_by_host(&self, wrap: WorldWrap) -> bool {
        wrap.wrap(self.position) != wrap.wrap(self.settled.unwrapped)
    }

    pub(crate) fn is_continuous(&self) -> bool {
        self.continuous
    }

    pub(crate) fn shown_pose(&self, wrap: WorldWrap) -> Pose {
        let (pose, Adjustment { offset, roll, zoom, .. }) = (self.pose(wrap), self.adjustment);
        Pose {
            unwrapped: per_axis(|axis| safe_coordinate(pose.unwrapped[axis] + offset[axis], pose.unwrapped[axis])),
            zoom: positive_or(pose.zoom * zoom, pose.zoom),
            rotation: finite_or(pose.rotation + roll, pose.rotation),
        }
    }

    /// The copy of a point that the camera would reach by the short way, unless it has just been cut.
    fn on_this_lap(&self, point: [f64; 2], wrap: WorldWrap) -> [f64; 2] {
        if self.continuous { wrap.nearest(point, self.settled.unwrapped) } else { point }
    }

    pub(crate) fn pose(&self, wrap: WorldWrap) -> Pose {
        let last = self.settled;
        let position = per_axis(|axis| safe_coordinate(self.position[axis], last.unwrapped[axis]));
        Pose {
            unwrapped: self.on_this_lap(position, wrap),
            zoom: positive_or(self.zoom, last.zoom),
            rotation: finite_or(self.rotation, last.rotation),
        }
    }

    pub(crate) fn move_to(&mut self, unwrapped: [f64; 2], wrap: WorldWrap) {
        let pose = self.pose(wrap);
        let unwrapped = per_axis(|axis| safe_coordinate(unwrapped[axis], pose.unwrapped[axis]));
        self.settled = Pose { unwrapped, ..pose };
        (self.continuous, self.jumps_when_moved) = (true, self.jumps);
        (self.position, self.zoom, self.rotation) = (wrap.wrap(unwrapped), pose.zoom, pose.rotation);
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::at([0.0; 2])
    }
}
