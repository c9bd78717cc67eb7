//! What a camera's view stays inside.

mod corner;
mod fit;
mod glide;
#[cfg(feature = "serde")]
mod layout;
mod polygon;
mod rectangle;
mod rooms;
mod route;
mod slide;
mod view_box;
mod walls;

use std::sync::Arc;

use glam::DVec2;

use self::{fit::Placement, glide::Glide, slide::Slide};
pub(crate) use self::{rooms::BORDER, view_box::ViewBox};
use crate::{
    camera::{Camera, View},
    math::{Polygon, Rect, ShapeError},
    stage::Stage,
};

/// A rectangle, rooms or a polygon that a camera's view reaches and never leaves, at any zoom, rotation or size.
///
/// A view too large for it is centred on that axis. An infinite side is open. Where the world wraps, a rectangle as
/// large as the world does not confine that axis.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// Seconds that a handover from one room to the next takes.
    pub slide_time: f64,
    /// Whether to zoom in as far as is needed for the view to fit. For a polygon, to fit the box around it.
    pub cap_zoom: bool,
    /// The room that it is in or sliding to, or the box around the polygon.
    pub(super) rect: Rect,
    pub(super) rooms: Option<Arc<[Rect]>>,
    pub(super) polygon: Option<Polygon>,
    slide: Option<Slide>,
    /// As it was at the start of this substep.
    glide: Option<Glide>,
    /// Seconds since the start of this substep.
    substep_time: f64,
}

impl Bounds {
    /// The bounds between any two opposite corners, in world units.
    pub fn new(corner: [f64; 2], opposite: [f64; 2]) -> Self {
        let (corner, opposite) = (DVec2::from(corner), DVec2::from(opposite));
        let swapped = corner.cmpgt(opposite);
        Rect::new(DVec2::select(swapped, opposite, corner).into(), DVec2::select(swapped, corner, opposite).into())
            .into()
    }

    /// The view stays in the room that holds the target, and slides to the next when the target enters it.
    ///
    /// Between rooms it stays in the last. With no rooms it is free.
    pub fn rooms(rooms: impl IntoIterator<Item = Rect>) -> Self {
        Self { rooms: Some(rooms.into_iter().collect()), ..Rect::EVERYTHING.into() }
    }

    /// A polygon of up to 1024 corners, in either direction. It may be concave, but must not cross itself.
    ///
    /// The view is centred in a corridor that is too narrow for it. Where the right place for it changes abruptly, as
    /// at a corridor's mouth, it glides there, round any corner in the way. It keeps the camera's target in view.
    pub fn polygon(corners: impl IntoIterator<Item = [f64; 2]>) -> Result<Self, ShapeError> {
        let polygon = Polygon::new(corners)?;
        Ok(Self { polygon: Some(polygon.clone()), ..polygon.bounds().into() })
    }

    builders! {
        with_slide_time => slide_time: f64,
        with_cap_zoom => cap_zoom: bool,
    }

    /// The rectangle as it stands in this moment, or the box around the polygon.
    pub fn rect(&self) -> Rect {
        self.slide.map_or(self.rect, |slide| slide.rect(slide.progress, None))
    }

    /// Hands over to another rectangle, as between rooms.
    pub fn slide_to(&mut self, rect: Rect) {
        (self.rooms, self.polygon, self.glide) = (None, None, None);
        self.start_slide(rect, None);
    }

    /// Moves the camera the least distance that brings its view inside.
    pub fn confine(&self, camera: &mut Camera, stage: &Stage) {
        let view = stage.view(camera);
        camera.move_to(self.place(&view, camera.pose(stage.wrap).unwrapped.into()).0.into(), stage.wrap);
    }

    pub(crate) fn restart(&mut self) {
        (self.slide, self.glide) = (None, None);
    }

    pub(crate) fn is_polygon(&self) -> bool {
        self.polygon.is_some()
    }

    /// The centre nearest to `wanted` that is allowed, and whether all of the view is inside there.
    pub(crate) fn place(&self, view: &View, wanted: DVec2) -> (DVec2, bool) {
        let Some(polygon) = &self.polygon else {
            let (room, half) = (self.rect_for(view, 0.0).size(), view.projection.half_extent());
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

    /// Saves the glide and the slide's view. A frame that ends in the next substep is worked out from these.
    pub(crate) fn end_substep(&mut self, view: &View, position: DVec2, subject: DVec2, target: Option<DVec2>) {
        self.glide = self.glide_to(view, position, target).map(|(glide, _)| glide);
        self.substep_time = 0.0;
        if let Some(slide) = &mut self.slide {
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
        Self {
            slide_time: 0.6,
            cap_zoom: false,
            rect,
            rooms: None,
            polygon: None,
            slide: None,
            glide: None,
            substep_time: 0.0,
        }
    }
}
