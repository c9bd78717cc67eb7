//! The camera itself, how its pose is kept valid, and the view that the pose gives.

use glam::DVec2;

use crate::{
    camera::{
        CameraEvent, Climate, Events, Focus, Half, Lens, PixelGrids, Projection, RigState, SCALE_RANGE, Scaling, View,
        viewport_in_pixels,
    },
    frame::{Color, LayerId, MaterialId},
    math::{Rect, Scalar, clamp, finite_or, per_axis, positive_or, safe_coordinate, to_point},
    scene::{Fog, IgnoredByEq, Image, Look, LookMix, WorldWrap},
    stage::Stage,
};

/// A view of the world. Add [`Follow`](crate::Follow) and [`Bounds`](crate::Bounds) beside the camera, or move the
/// camera yourself.
///
/// An invalid position, zoom or rotation, such as NaN, is replaced by the last valid one.
///
/// ```
/// use multiplane_core::*;
///
/// // The view is 360 units high in any window, so here one unit covers two pixels.
/// let camera = Camera::at([500.0, 0.0]).with_scaling(Scaling::FixedHeight(360.0));
/// let view = Stage::new([1280, 720]).view(&camera);
/// assert_eq!(view.screen_to_world([0.0, 0.0]), [180.0, -180.0]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The centre of the view, in world units, before shaking and snapping. [`View::center`](crate::View::center)
    /// includes those.
    pub position: [f64; 2],
    /// The magnification: 2 makes things twice as large.
    pub zoom: f64,
    /// The camera's angle in radians, from +x toward +y. The world appears to turn the other way.
    pub rotation: f64,
    /// How large a world unit is on screen at zoom 1.
    pub scaling: Scaling,
    /// The part of the screen that the camera draws to, in fractions from the top left.
    pub viewport: Rect,
    /// A camera with a higher order draws over a camera with a lower order.
    pub order: i32,
    /// A disabled camera still moves, but draws nothing.
    pub enabled: bool,
    /// A colour that is painted over the viewport before anything else, as a minimap needs.
    pub background: Option<Color>,
    /// Layers that this camera leaves out.
    pub hidden_layers: Vec<LayerId>,
    /// Unless this is empty, the only layers that this camera shows.
    pub shown_layers: Vec<LayerId>,
    /// Whether the camera shows the HUD even if an earlier camera has, or if it draws into an image. The HUD is the
    /// layers in front of `actor` that are fixed to the screen. Listing a layer in `shown_layers` does the same.
    pub repeats_hud: bool,
    /// The camera's dolly, fog, focus, light and grade. A [`Shot`](crate::Shot) is shown through its director's lens.
    pub lens: Lens,
    /// A material for the camera's graded picture, in which `image(uv)` reads that picture. A save leaves it out.
    pub effect: MaterialId,
    /// An image from [`Textures::add_target`](crate::Textures::add_target) that the camera draws into, in place of the
    /// screen. Sprites can show that image. A save leaves it out.
    pub target: Option<Image>,
    /// The last valid pose, which replaces bad values and counts the laps of a world that wraps.
    pub(super) settled: Pose,
    /// False before the first step and after a cut. `position` is then taken literally, and not as its copy on the
    /// nearest lap.
    pub(super) continuous: bool,
    /// The number of cuts and warps so far.
    pub(super) jumps: u32,
    /// What `jumps` was when the camera was last moved.
    pub(super) jumps_when_moved: u32,
    pub(crate) state: RigState,
    pub(crate) adjustment: Adjustment,
    pub(crate) events: IgnoredByEq<Events>,
}

/// The difference between a camera's own pose and the pose that is shown. Every step computes the adjustment afresh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default))]
pub(crate) struct Adjustment {
    pub offset: DVec2,
    pub roll: f64,
    /// The factor that multiplies the camera's zoom.
    pub zoom: f64,
    pub grids: Option<PixelGrids>,
    /// The depth that a sequence has in focus.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub focus: Option<f64>,
    /// The side of a split screen that the camera draws.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub half: Option<Half>,
    /// Whether this is the second camera of a split screen whose halves have merged into one view.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub is_joined: bool,
}

impl Default for Adjustment {
    fn default() -> Self {
        Self { offset: DVec2::ZERO, roll: 0.0, zoom: 1.0, grids: None, focus: None, half: None, is_joined: false }
    }
}

/// A camera's pose with only valid values in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pose {
    /// The position, counting every lap of a world that wraps.
    pub unwrapped: [f64; 2],
    pub zoom: f64,
    pub rotation: f64,
}

impl Camera {
    /// A camera over the whole screen, at one pixel a unit.
    pub fn at<S: Scalar>(position: impl Into<[S; 2]>) -> Self {
        let position = to_point(position);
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
            shown_layers: Vec::new(),
            repeats_hud: false,
            lens: Lens::default(),
            effect: MaterialId::NONE,
            target: None,
            settled: Pose { unwrapped: [0.0; 2], zoom: 1.0, rotation: 0.0 },
            continuous: false,
            jumps: 0,
            jumps_when_moved: 0,
            state: RigState::default(),
            adjustment: Adjustment::default(),
            events: IgnoredByEq::default(),
        }
    }

    builders! {
        with_zoom => zoom: f64,
        with_rotation => rotation: f64,
        with_scaling => scaling: Scaling,
        with_viewport => viewport: Rect,
        with_order => order: i32,
        with_background => background: Color as Some,
        with_lens => lens: Lens,
        with_effect => effect: MaterialId,
        with_target => target: Image as Some,
        with_enabled => enabled: bool,
        with_repeats_hud => repeats_hud: bool,
    }

    converting_builders! {
        with_position => position: point,
        with_hidden_layers => hidden_layers: Vec<LayerId>,
        with_shown_layers => shown_layers: Vec<LayerId>,
    }

    /// Forgets all motion: in the next step the camera snaps to its target, and drifting props snap to their goals.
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

    /// Says that the next position belongs to another target. The camera's aim travels there in `seconds`, and the
    /// camera follows the aim as usual. A camera that has been running with no target sets out from where it stands.
    pub fn retarget(&mut self, seconds: f64) {
        self.state.retarget = Some(positive_or(seconds, 0.0));
        self.state.travels = self.state.started;
    }

    /// The first 16 events of the camera's last step, in order.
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

    /// A copy of the camera that allocates nothing.
    pub(crate) fn without_layer_lists(&self) -> Self {
        Self { hidden_layers: Vec::new(), shown_layers: Vec::new(), ..*self }
    }

    pub(crate) fn jumped_since_last_step(&self) -> bool {
        self.jumps != self.jumps_when_moved
    }

    /// Whether the camera has been cut since it was last moved.
    pub(crate) fn was_cut(&self) -> bool {
        self.jumped_since_last_step() && !self.continuous
    }

    /// Whether `position` has been written since the camera was last moved.
    pub(crate) fn was_moved_by_host(&self, wrap: WorldWrap) -> bool {
        wrap.wrap(self.position) != wrap.wrap(self.settled.unwrapped)
    }

    /// Refuses a camera from a save if the camera holds values that no step could have left.
    #[cfg(feature = "serde")]
    pub(super) fn check(&self) -> Result<(), crate::camera::Damage> {
        let is_positive = |number: f64| number > 0.0 && number.is_finite();
        let Pose { unwrapped, zoom, rotation } = self.settled;
        let mut grids = self.adjustment.grids.iter().chain(&self.state.shot_grids);
        if !(DVec2::from(unwrapped).is_finite() && is_positive(zoom) && rotation.is_finite()) {
            Err("its pose is not valid")
        } else if !grids.all(|grids| is_positive(grids.art) && is_positive(grids.scroll)) {
            Err("its pixels have no size")
        } else if !(0.0..=crate::camera::SUBSTEP).contains(&self.state.substep_time) {
            Err("its clock is outside a substep")
        } else {
            Ok(())
        }
    }

    pub(crate) fn shown_pose(&self, wrap: WorldWrap) -> Pose {
        let pose = self.pose(wrap);
        let Adjustment { offset, roll, zoom, .. } = self.adjustment;
        Pose {
            unwrapped: per_axis(|axis| safe_coordinate(pose.unwrapped[axis] + offset[axis], pose.unwrapped[axis])),
            zoom: positive_or(pose.zoom * zoom, pose.zoom),
            rotation: finite_or(pose.rotation + roll, pose.rotation),
        }
    }

    /// The copy of a point that the camera would reach by the short way. Just after a cut, the point itself.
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
        self.continuous = true;
        self.jumps_when_moved = self.jumps;
        self.position = wrap.wrap(unwrapped);
        self.zoom = pose.zoom;
        self.rotation = pose.rotation;
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self::at([0.0; 2])
    }
}

impl Stage {
    /// What a camera sees now. The view is computed afresh, cheaply, so it is never stale.
    pub fn view(&self, camera: &Camera) -> View {
        View::with_zoom_factor(self, camera, 1.0)
    }

    /// The light and the colour that a camera shows now: its own, under those of the day, its zones and its sequence.
    /// Every setting but the fog is `Some`. While colour tables blend, the grade has the heaviest one.
    pub fn look_of(&self, camera: &Camera) -> Look {
        self.mix_of(camera).look()
    }

    /// What the day, a camera's zones and its sequence change of the camera's own look.
    pub(crate) fn changes_to(&self, camera: &Camera) -> LookMix {
        let Climate { look, sequence, .. } = &camera.state.climate;
        let of_camera = if look.is_empty() { *sequence } else { sequence.over(look) };
        self.day.as_ref().map_or(of_camera, |day| of_camera.over(&day.mix_at(self.time)))
    }

    pub(crate) fn mix_of(&self, camera: &Camera) -> LookMix {
        let Lens { fog, ambient, grade, .. } = camera.lens;
        let fog = fog.unwrap_or(Fog::new(Color::TRANSPARENT, 0.0));
        let own = Look::default().with_ambient(ambient).with_lights(1.0).with_fog(fog).with_grade(grade);
        self.changes_to(camera).over(&LookMix::of(&own.with_background(camera.background.unwrap_or(self.background))))
    }
}

impl View {
    pub(crate) fn with_zoom_factor(stage: &Stage, camera: &Camera, factor: f64) -> Self {
        let pose = camera.shown_pose(stage.wrap);
        let size = camera.target.map_or(stage.screen_size, |image| image.size());
        let viewport = camera.scaling.letterbox(viewport_in_pixels(camera.viewport, size));
        let scale_factor = if camera.target.is_some() { 1.0 } else { positive_or(stage.scale_factor, 1.0) };
        let unzoomed = camera.scaling.pixels_per_unit(viewport.size.map(f64::from), scale_factor);
        let projection = Projection {
            viewport,
            center: stage.wrap.wrap(pose.unwrapped).into(),
            pixels_per_unit: clamp(unzoomed * pose.zoom * factor, SCALE_RANGE[0], SCALE_RANGE[1]),
            rotation: pose.rotation,
            y_sign: if stage.y_up { -1.0 } else { 1.0 },
        };
        let directed = |focus: Focus| Focus { depth: camera.adjustment.focus.unwrap_or(focus.depth), ..focus };
        Self {
            projection,
            unwrapped: pose.unwrapped.into(),
            wrap: stage.wrap,
            time: finite_or(stage.time, 0.0),
            scale_factor,
            zoom: pose.zoom * factor,
            unzoomed: clamp(unzoomed, SCALE_RANGE[0], SCALE_RANGE[1]),
            cuts: camera.jumps,
            grids: camera.adjustment.grids,
            lens: Lens { focus: camera.lens.focus.map(directed), ..camera.lens },
            half: camera.adjustment.half,
            is_joined: camera.adjustment.is_joined,
            motion: stage.motion_scale(),
            air: camera.state.climate.air,
        }
    }
}
