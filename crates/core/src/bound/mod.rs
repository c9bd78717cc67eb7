//! What a camera's view stays inside.

mod corner;
mod fit;
mod glide;
mod polygon;
mod route;
mod slide;
mod view_box;
mod walls;

use std::sync::Arc;

use glam::DVec2;

#[cfg(feature = "hecs")]
pub(crate) use self::view_box::QUADRANTS;
pub(crate) use self::view_box::ViewBox;
use self::{
    fit::Placement,
    glide::{Glide, Request},
    polygon::Polygon,
    slide::Slide,
};
use crate::{
    Camera, Rect, ShapeError, Stage, View, WorldWrap,
    geometry::{center_range, clamp, finite_or, per_axis, positive_or},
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
    rect: Rect,
    rooms: Option<Arc<[Rect]>>,
    polygon: Option<Polygon>,
    slide: Option<Slide>,
    /// As it was on the last beat.
    glide: Option<Glide>,
    since_beat: f64,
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

    /// The walls for this view, as they were some seconds ago.
    fn rect_for(&self, view: &View, seconds_ago: f64) -> Rect {
        let Some(slide) = &self.slide else { return self.rect };
        // With a cap, the zoom makes the view fit the walls instead.
        let half = (!self.cap_zoom).then(|| view.projection.half_extent());
        slide.rect(slide.progress - positive_or(seconds_ago / self.slide_time, 0.0), half)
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

    fn start_slide(&mut self, rect: Rect, entrance: Option<[f64; 2]>) {
        if rect != self.rect {
            self.slide = Some(Slide::new(self.rect, self.slide.as_ref(), rect, entrance));
            self.rect = rect;
        }
    }

    pub(crate) fn restart(&mut self) {
        (self.slide, self.glide) = (None, None);
    }

    /// Hands over if `subject` is in another room.
    pub(crate) fn choose_room(&mut self, subject: DVec2, view: &View, at_once: bool) {
        let Some(rooms) = &self.rooms else { return };
        let away = |room: &Rect| {
            let subject = view.wrap.nearest(subject.into(), room.center());
            DVec2::from(room.clamp(subject)).distance_squared(subject.into())
        };
        let at_once = at_once || self.rect == Rect::EVERYTHING;
        if self.rect != Rect::EVERYTHING && away(&self.rect) == 0.0 {
            return;
        }
        let nearest =
            rooms.iter().min_by(|a, b| away(a).total_cmp(&away(b))).filter(|room| at_once || away(room) == 0.0);
        if let Some(&room) = nearest {
            self.start_slide(room, Some(subject.into()));
            if at_once {
                self.slide = None;
            }
        }
    }

    pub(crate) fn advance(&mut self, view: &View, dt: f64) {
        self.since_beat += dt;
        let Some(slide) = &mut self.slide else { return };
        slide.observe(view, None);
        slide.progress += if self.slide_time > 0.0 { dt / self.slide_time } else { 1.0 };
        self.slide.take_if(|slide| slide.progress >= 1.0 - 1e-9);
    }

    /// Walls bar the short way round a world that wraps. The copy of a target that a camera at `position` can get to is
    /// the one nearest to this point.
    pub(crate) fn middle_of_reach(&self, position: [f64; 2], wrap: WorldWrap) -> [f64; 2] {
        let (middle, size) = (wrap.nearest(self.rect.center(), position), self.rect.size());
        per_axis(|axis| {
            let is_walled = self.slide.is_none() && wrap.period(axis).is_some_and(|period| size[axis] < period);
            if is_walled && (position[axis] - middle[axis]).abs() <= size[axis] / 2.0 {
                middle[axis]
            } else {
                position[axis]
            }
        })
    }

    /// What the zoom must be multiplied by for the view to fit.
    pub(crate) fn zoom_needed(&self, view: &View) -> f64 {
        if !self.cap_zoom {
            return 1.0;
        }
        let (room, half) = (self.rect().size(), view.projection.half_extent());
        let confines = |axis: &usize| view.wrap.period(*axis).is_none_or(|period| room[*axis] < period);
        (0..2).filter(confines).map(|axis| positive_or(2.0 * half[axis] / room[axis], 1.0)).fold(1.0, f64::max)
    }

    /// Where a rectangle lets the view's centre be, on the lap of the world that is nearest to `near`.
    pub(crate) fn centers(&self, view: &View, near: DVec2) -> Rect {
        self.centers_within(self.rect_for(view, 0.0), view, near)
    }

    /// How fast a handover moves the place where the walls stop a view that is at `position`.
    pub(crate) fn push(&self, view: &View, near: DVec2, position: DVec2) -> DVec2 {
        const INSTANT: f64 = 1e-5;
        let [before, now] = [INSTANT, 0.0].map(|ago| self.centers_within(self.rect_for(view, ago), view, near));
        per_axis(|axis| {
            let wall = |walls: Rect| if position[axis] < now.min[axis] { walls.min[axis] } else { walls.max[axis] };
            let stopped = position[axis] < now.min[axis] || position[axis] > now.max[axis];
            if stopped { finite_or((wall(now) - wall(before)) / INSTANT, 0.0) } else { 0.0 }
        })
        .into()
    }

    fn centers_within(&self, rect: Rect, view: &View, near: DVec2) -> Rect {
        let rect @ Rect { min, max } = if self.polygon.is_some() { Rect::EVERYTHING } else { rect };
        let half = view.projection.half_extent();
        let laps = view.wrap.laps_toward(rect.center(), near.into());
        let [x, y] = per_axis(|axis| match view.wrap.period(axis) {
            None => center_range(min[axis], max[axis], half[axis]),
            Some(period) if max[axis] - min[axis] < period => {
                center_range(min[axis] + laps[axis], max[axis] + laps[axis], half[axis])
            }
            Some(_) => [f64::NEG_INFINITY, f64::INFINITY],
        });
        Rect::new([x[0], y[0]], [x[1], y[1]])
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

    /// Whether all of the view is inside a polygon when it has this centre.
    pub(crate) fn polygon_holds(&self, view: &View, center: DVec2) -> bool {
        let center = center - self.laps(view, center);
        self.polygon.as_ref().is_some_and(|polygon| fit::is_inside(polygon, ViewBox::of(&view.projection), center))
    }

    /// Where a polygon lets a camera come to rest that would like to be at `wanted`, and to show `target`.
    pub(crate) fn resting_place(&self, view: &View, wanted: DVec2, target: Option<DVec2>) -> DVec2 {
        let Some(polygon) = &self.polygon else { return wanted };
        let (request, laps) = self.request(view, wanted, target);
        Glide::resting_place(self.glide.as_ref(), polygon, request) + laps
    }

    /// Where the view is shown for a camera that is at `position` and keeps `target` in view.
    pub(crate) fn shown(&self, view: &View, position: DVec2, target: Option<DVec2>) -> DVec2 {
        let gliding = self.glide_to(view, position, target).map(|(glide, laps)| glide.shown + laps);
        gliding.unwrap_or_else(|| self.place(view, position).0)
    }

    /// Keeps how things stand on a beat. All that happens before the next is worked out from here.
    pub(crate) fn beat(&mut self, view: &View, position: DVec2, subject: DVec2, target: Option<DVec2>) {
        self.glide = self.glide_to(view, position, target).map(|(glide, _)| glide);
        self.since_beat = 0.0;
        if let Some(slide) = &mut self.slide {
            slide.observe(view, Some(subject));
        }
    }

    fn glide_to(&self, view: &View, position: DVec2, target: Option<DVec2>) -> Option<(Glide, DVec2)> {
        let polygon = self.polygon.as_ref()?;
        let (request, laps) = self.request(view, position, target);
        Some((Glide::step(self.glide.as_ref(), polygon, request, clamp(self.since_beat, 0.0, 1e3)), laps))
    }

    /// A request on the polygon's own lap of the world, and the way back from there.
    fn request(&self, view: &View, wanted: DVec2, target: Option<DVec2>) -> (Request, DVec2) {
        let laps = self.laps(view, wanted);
        let target = target.map(|target| target - laps);
        (Request { view: ViewBox::of(&view.projection), wanted: wanted - laps, target }, laps)
    }

    /// As [`centers`](Self::centers), with a handover as far on as it was at the last beat.
    pub(crate) fn centers_on_beat(&self, view: &View, near: DVec2) -> Rect {
        self.centers_within(self.rect_for(view, self.since_beat), view, near)
    }

    fn laps(&self, view: &View, near: DVec2) -> DVec2 {
        view.wrap.laps_toward(self.rect.center(), near.into()).into()
    }

    /// The rooms, and the polygon's edges.
    #[cfg(feature = "hecs")]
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
            since_beat: 0.0,
        }
    }
}
