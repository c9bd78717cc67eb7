//! Gizmos: debug outlines of the zones, bounds and targets that cameras and scenery work with.

mod camera;
mod direction;
mod paint;
mod scenery;
mod shape;
mod space;

use glam::DVec2;

pub use self::shape::{DebugFigure, DebugKind, DebugOutline, DebugShape};
use crate::{
    camera::{Camera, View},
    math::{QUADRANTS, Rect},
    stage::Stage,
};

/// The highest z of an outline, which is the default for a behaviour that sets no z.
const TOP_Z: u8 = 11;

/// Collects the debug outlines that one camera should show. [`Painter::debug_shapes`](crate::Painter::debug_shapes)
/// draws the outlines.
///
/// ```
/// use multiplane_core::{gizmo::DebugKind, *};
///
/// let stage = Stage::new([800, 600]);
/// let camera = Camera::default();
/// let mut shapes = Vec::new();
/// let mut gizmos = Gizmos::new(&stage, &camera, &mut shapes);
/// gizmos.add(&Bounds::new([0.0, 0.0], [2000.0, 900.0]));
/// gizmos.add(&Grid::new([2, 1], [100.0, 100.0]));
/// assert!(shapes.iter().map(|shape| shape.kind).eq([DebugKind::Bounds, DebugKind::GridCell, DebugKind::GridCell]));
/// ```
#[derive(Debug)]
pub struct Gizmos<'a> {
    stage: &'a Stage,
    /// The view that is being drawn.
    view: View,
    /// The camera whose behaviours are being outlined: the camera that is being drawn, or one of that camera's shots.
    owner: &'a Camera,
    shapes: &'a mut Vec<DebugShape>,
}

/// A type that [`Gizmos::add`] can outline: a camera's behaviour, [`Behaviors`](crate::Behaviors), a
/// [`Grid`](crate::Grid), the seams of a [`WorldWrap`](crate::WorldWrap), a [`DebugOutline`], a
/// [`Floor`](crate::Floor), a [`Weather`](crate::Weather), an [`Emitter`](crate::Emitter), or a [`Camera`], which shows
/// its target and its aim.
pub trait Gizmo: sealed::Outline {}

impl<T: sealed::Outline> Gizmo for T {}

mod sealed {
    pub trait Outline {
        /// The draw order among a camera's behaviours: a higher z is drawn later. Behaviours with the same z keep their
        /// listed order.
        const Z: u8 = super::TOP_Z;

        /// Adds the outline's shapes. By default there are none.
        fn outline(&self, _gizmos: &mut super::Gizmos<'_>) {}
    }
}

impl<T: sealed::Outline> sealed::Outline for Option<T> {
    fn outline(&self, gizmos: &mut Gizmos<'_>) {
        if let Some(thing) = self {
            thing.outline(gizmos);
        }
    }
}

impl<'a> Gizmos<'a> {
    /// Starts collecting outlines for a camera. New outlines are appended to `shapes`.
    pub fn new(stage: &'a Stage, camera: &'a Camera, shapes: &'a mut Vec<DebugShape>) -> Self {
        Self { stage, view: stage.view(camera), owner: camera, shapes }
    }

    /// Adds the outline of a behaviour, a grid or any other [`Gizmo`].
    pub fn add(&mut self, thing: &impl Gizmo) {
        thing.outline(self);
    }

    /// Outlines the area that one of the camera's shots sees.
    pub fn add_shot(&mut self, shot: &Camera) {
        let shot = self.stage.view(shot);
        self.turned_box(DebugKind::Shot, self.nearest(shot.projection.center), shot.projection.size(), &shot);
    }

    /// Returns a collector for the behaviours of one of the camera's shots, which measures zones from that shot's
    /// position.
    pub fn for_shot<'b>(&'b mut self, shot: &'b Camera) -> Gizmos<'b> {
        Gizmos { stage: self.stage, view: self.view, owner: shot, shapes: self.shapes }
    }

    /// Calls `add` once for each z from the lowest up, so that outlines come in draw order. The camera's own outline is
    /// added at the camera's z.
    pub(crate) fn add_by_z(&mut self, add: impl Fn(&mut Self, u8)) {
        for z in 0..=TOP_Z {
            self.add_at_z(z, Some(self.owner));
            add(self, z);
        }
    }

    pub(crate) fn add_at_z<T: Gizmo>(&mut self, z: u8, thing: Option<&T>) {
        thing.filter(|_| T::Z == z).into_iter().for_each(|thing| self.add(thing));
    }

    fn push(&mut self, kind: DebugKind, figure: DebugFigure) {
        self.shapes.push(DebugShape { kind, figure });
    }

    /// The copy of a point that is nearest to the view, in a world that wraps.
    fn nearest(&self, point: DVec2) -> DVec2 {
        self.view.wrap.nearest(point.into(), self.view.center()).into()
    }

    fn line(&mut self, kind: DebugKind, from: DVec2, to: DVec2) {
        self.push(kind, DebugFigure::Line([from.into(), to.into()]));
    }

    /// Adds an infinite line at the coordinate `at` on `axis`: a vertical line for axis 0, and a horizontal line for
    /// axis 1.
    fn line_across(&mut self, kind: DebugKind, axis: usize, at: f64) {
        let mut rect = Rect::EVERYTHING;
        (rect.min[axis], rect.max[axis]) = (at, at);
        self.push(kind, DebugFigure::Rect(rect));
    }

    fn dot(&mut self, kind: DebugKind, point: DVec2) {
        self.push(kind, DebugFigure::Rect(Rect::around(self.nearest(point), DVec2::ZERO)));
    }

    fn circle(&mut self, kind: DebugKind, center: DVec2, radius: f64) {
        self.push(kind, DebugFigure::Circle(self.nearest(center).into(), radius));
    }

    /// Adds the four sides of a box that has the same rotation as `view`.
    fn turned_box(&mut self, kind: DebugKind, center: DVec2, size: DVec2, view: &View) {
        let corners = QUADRANTS.map(|quadrant| center + view.projection.to_world_axes(quadrant * size * 0.5));
        for side in 0..4 {
            self.line(kind, corners[side], corners[(side + 1) % 4]);
        }
    }
}
