//! What a camera's view stays inside.

mod corner;
mod fit;
mod glide;
mod polygon;
mod rectangle;
mod rooms;
mod route;
mod slide;
mod view_box;
mod walls;

use std::sync::Arc;

use glam::DVec2;

pub(crate) use self::{fit::*, glide::*, rooms::BORDER, slide::Slide, view_box::ViewBox};
use crate::{
    camera::{Hooks, View, saved_fields},
    math::{Polygon, Rect, Scalar, ShapeError, to_point},
};

/// A rectangle, rooms or a polygon that a camera's view reaches and never leaves, at any zoom, rotation or size.
///
/// A view that is too large for the bounds is centred on that axis. An infinite side is open. Where the world wraps, a
/// rectangle as large as the world does not confine that axis.
///
/// During a slide between two rooms, the view stays inside the box around both rooms. The slide speeds up if the target
/// would outrun it.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([800, 600]);
/// let mut camera = Camera::default();
/// let mut bounds = Bounds::new([0.0, 0.0], [2000.0, 600.0]);
/// CameraRig::new(&mut camera).with(&mut bounds).step(Some([1990.0, 300.0]), &stage, 1.0 / 60.0);
/// assert_eq!(camera.position, [1600.0, 300.0]); // half a view from the right wall
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// Seconds that the slide from one room to the next takes.
    pub slide_time: f64,
    /// Whether to zoom in as far as is needed for the view to fit. For a polygon, the view has to fit the box around
    /// the polygon.
    pub cap_zoom: bool,
    pub(super) rooms: Option<Arc<[Rect]>>,
    pub(super) polygon: Option<Polygon>,
    pub(super) state: BoundsState,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct BoundsState {
    /// The rectangle or room that the view is in or is sliding to, or the box around the polygon.
    pub rect: Rect,
    pub slide: Option<Slide>,
    /// The glide as it was at the start of this substep.
    pub glide: Option<Glide>,
    /// Seconds since the start of this substep.
    pub substep_time: f64,
}

impl Bounds {
    /// The bounds between any two opposite corners, in world units.
    pub fn new<S: Scalar>(corner: impl Into<[S; 2]>, opposite: impl Into<[S; 2]>) -> Self {
        let corner = to_point(corner);
        let opposite = to_point(opposite);
        let [corner, opposite] = [corner, opposite].map(DVec2::from);
        let swapped = corner.cmpgt(opposite);
        Rect::new(DVec2::select(swapped, opposite, corner).into(), DVec2::select(swapped, corner, opposite).into())
            .into()
    }

    /// Bounds in which the view stays in the room that holds the target, and slides to the next room when the target
    /// enters that room.
    ///
    /// While the target is between rooms, the view stays in the last room. With no rooms, the view is free.
    pub fn rooms(rooms: impl IntoIterator<Item = Rect>) -> Self {
        Self { rooms: Some(rooms.into_iter().collect()), ..Rect::EVERYTHING.into() }
    }

    /// A polygon of up to 1024 corners, in either direction. The polygon may be concave, but must not cross itself.
    ///
    /// The view is centred in a corridor that is too narrow for it. Where the right place for the view changes
    /// abruptly, as at a corridor's mouth, the view glides there, round any corner in the way. The target stays in
    /// view.
    ///
    /// When the target is close to an inward corner, the view moves on past the corner at about four times the target's
    /// speed, in case the target turns there. To keep this rare, draw the polygon a little outside the walls. After a
    /// teleport, the view goes round the walls in between, or cuts if it fits through no passage.
    pub fn polygon(corners: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        let polygon = Polygon::new(corners)?;
        Ok(Self { polygon: Some(polygon.clone()), ..polygon.bounds().into() })
    }

    builders! {
        with_slide_time => slide_time: f64,
        with_cap_zoom => cap_zoom: bool,
    }

    /// The rectangle as it stands now, or the box around the polygon.
    pub fn rect(&self) -> Rect {
        self.state.slide.map_or(self.state.rect, |slide| slide.rect(slide.progress, None))
    }

    /// Slides to another rectangle, as between rooms. The rectangle replaces any rooms or polygon.
    pub fn slide_to(&mut self, rect: Rect) {
        self.rooms = None;
        self.polygon = None;
        self.state.glide = None;
        self.start_slide(rect, None);
    }

    pub(super) const fn default_slide_time() -> f64 {
        0.6
    }

    pub(crate) fn is_polygon(&self) -> bool {
        self.polygon.is_some()
    }

    /// The allowed centre that is nearest to `wanted`, and whether all of the view is inside there.
    pub(crate) fn place(&self, view: &View, wanted: DVec2) -> (DVec2, bool) {
        let Some(polygon) = &self.polygon else {
            let room = self.rect_for(view, 0.0).size();
            let half = view.projection.half_extent();
            let is_short = |axis: usize| {
                room[axis] < 2.0 * half[axis] * (1.0 - 1e-12)
                    && view.wrap.period(axis).is_none_or(|period| room[axis] < period)
            };
            return (self.centers(view, wanted).clamp(wanted.into()).into(), !(0..2).any(is_short));
        };
        let laps = self.laps(view, wanted);
        let view = ViewBox::of(&view.projection);
        let placement = fit::place(polygon, view, wanted - laps, None);
        (placement.center(wanted - laps, view.half) + laps, matches!(placement, Placement::Inside(_)))
    }

    /// Where the view is shown for a camera that is at `position` and keeps `target` in view.
    pub(crate) fn shown(&self, view: &View, position: DVec2, target: Option<DVec2>) -> DVec2 {
        let gliding = self.glide_to(view, position, target).map(|(glide, laps)| glide.shown + laps);
        gliding.unwrap_or_else(|| self.place(view, position).0)
    }

    /// Stores the glide and the slide's view. A frame that ends in the next substep is computed from those.
    pub(crate) fn end_substep(&mut self, view: &View, position: DVec2, subject: DVec2, target: Option<DVec2>) {
        self.state.glide = self.glide_to(view, position, target).map(|(glide, _)| glide);
        self.state.substep_time = 0.0;
        if let Some(slide) = &mut self.state.slide {
            slide.observe(view, Some(subject));
        }
    }

    /// The rooms, and the polygon's edges.
    pub(crate) fn outlines(&self) -> (&[Rect], impl Iterator<Item = [DVec2; 2]>) {
        (self.rooms.as_deref().unwrap_or_default(), self.polygon.iter().flat_map(Polygon::edges))
    }
}

impl From<Rect> for Bounds {
    fn from(rect: Rect) -> Self {
        let state = BoundsState { rect, slide: None, glide: None, substep_time: 0.0 };
        Self { slide_time: Self::default_slide_time(), cap_zoom: false, rooms: None, polygon: None, state }
    }
}

impl Hooks for Bounds {
    saved_fields!(state: BoundsState);
    type Snapshot = ();

    fn on_cut(&mut self) {
        self.state.slide = None;
        self.state.glide = None;
    }

    fn on_warp(&mut self, _: DVec2) {
        self.on_cut();
    }
}
