//! Gizmos: outlines of the zones, bounds and targets that cameras and scenery work with.

mod camera;
mod direction;
mod paint;
mod scenery;
mod shape;

use glam::DVec2;

pub use self::shape::{DebugFigure, DebugKind, DebugOutline, DebugShape};
use crate::{
    camera::{Camera, View},
    math::{QUADRANTS, Rect},
    stage::Stage,
};

/// The z of a behaviour's outline that names none.
const TOP_Z: u8 = 11;

/// Collects the outlines that one camera should show. [`Painter::debug_shapes`](crate::Painter::debug_shapes) draws
/// them.
///
/// ```
/// use multiplane_core::*;
///
/// let (stage, camera, mut shapes) = (Stage::new([800, 600]), Camera::default(), Vec::new());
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
    /// The camera whose behaviours are being added: the one that is being drawn, or one of its shots.
    owner: &'a Camera,
    shapes: &'a mut Vec<DebugShape>,
}

/// What [`Gizmos::add`] can outline: a camera's behaviour, [`Behaviors`](crate::Behaviors), a [`Grid`](crate::Grid),
/// the seams of a [`WorldWrap`](crate::WorldWrap), a [`DebugOutline`], or a [`Camera`] for its target and its aim.
pub trait Gizmo: sealed::Outline {}

impl<T: sealed::Outline> Gizmo for T {}

mod sealed {
    pub trait Outline {
        /// Among a camera's behaviours, an outline with a higher z is drawn later. Ties keep the order of the list.
        const Z: u8 = super::TOP_Z;

        fn outline(&self, gizmos: &mut super::Gizmos<'_>);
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
    /// It appends to `shapes`.
    pub fn new(stage: &'a Stage, camera: &'a Camera, shapes: &'a mut Vec<DebugShape>) -> Self {
        Self { stage, view: stage.view(camera), owner: camera, shapes }
    }

    /// Outlines something.
    pub fn add(&mut self, thing: &impl Gizmo) {
        thing.outline(self);
    }

    /// Outlines what one of the camera's shots sees.
    pub fn add_shot(&mut self, shot: &Camera) {
        let shot = self.stage.view(shot);
        self.turned_box(DebugKind::Shot, self.nearest(shot.projection.center), shot.projection.size(), &shot);
    }

    /// For adding the behaviours of one of the camera's shots, whose zones are measured from that shot.
    pub fn for_shot<'b>(&'b mut self, shot: &'b Camera) -> Gizmos<'b> {
        Gizmos { stage: self.stage, view: self.view, owner: shot, shapes: self.shapes }
    }

    /// Calls `add` with each z from the lowest up, and outlines the camera itself at its own z.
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

    /// An endless line across one axis.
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

    /// A box that is turned as `view` is.
    fn turned_box(&mut self, kind: DebugKind, center: DVec2, size: DVec2, view: &View) {
        let corners = QUADRANTS.map(|quadrant| center + view.projection.to_world_axes(quadrant * size * 0.5));
        for side in 0..4 {
            self.line(kind, corners[side], corners[(side + 1) % 4]);
        }
    }
}
