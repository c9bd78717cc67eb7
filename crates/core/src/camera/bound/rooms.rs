//! Which room the view is in, and the slide from one to the next.

use std::sync::Arc;

use glam::DVec2;

use super::slide::Slide;
use crate::{
    camera::{Bounds, View},
    math::{Rect, center_range, per_axis},
};

/// A target this near to a border counts as on the border. Round speeds often put a target there exactly, and rounding,
/// which depends on the frame rate, must not decide which side the target is on.
pub(crate) const BORDER: f64 = 1e-7;

impl Bounds {
    pub(super) fn start_slide(&mut self, rect: Rect, entrance: Option<[f64; 2]>) {
        if rect != self.state.rect {
            self.state.slide = Some(Slide::new(self.state.rect, self.state.slide.as_ref(), rect, entrance));
            self.state.rect = rect;
        }
    }

    /// Starts a slide if `subject` is in another room. With `at_once`, cuts to that room instead.
    pub(crate) fn choose_room(&mut self, subject: DVec2, view: &View, at_once: bool) {
        let Some(rooms) = &self.rooms else { return };
        let away = |room: &Rect| {
            let subject = view.wrap.nearest(subject.into(), room.center());
            DVec2::from(room.clamp(subject)).distance_squared(subject.into())
        };
        let at_once = at_once || self.state.rect == Rect::EVERYTHING;
        if self.state.rect != Rect::EVERYTHING && away(&self.state.rect) <= BORDER * BORDER {
            return;
        }
        let nearest =
            rooms.iter().min_by(|a, b| away(a).total_cmp(&away(b))).filter(|room| at_once || away(room) == 0.0);
        if let Some(&room) = nearest {
            self.start_slide(room, Some(subject.into()));
            if at_once {
                self.state.slide = None;
            }
        }
    }

    /// As [`choose_room`](Self::choose_room), among the rooms of the zones that hold the target. `rooms` has the best
    /// room first, and each room's priority. The camera's own bounds become a room too, so that the view returns to
    /// them.
    pub(crate) fn enter_room(
        &mut self,
        mut rooms: impl Iterator<Item = (Rect, i32)> + Clone,
        target: DVec2,
        view: &View,
        at_once: bool,
    ) {
        let Some((best, highest)) = rooms.clone().next() else { return };
        // Where rooms of equal priority overlap, the view stays in its present room, unless the other room lies within
        // that.
        let laps = view.wrap.laps_toward(best.center(), self.state.rect.center());
        let holds_best = self.state.rect.union(&best.moved(laps.into())) == self.state.rect;
        if best == self.state.rect || !holds_best && rooms.any(|room| room == (self.state.rect, highest)) {
            return;
        }
        let own = self.state.rect;
        self.rooms.get_or_insert_with(|| Arc::from_iter((own != Rect::EVERYTHING).then_some(own)));
        self.hand_over(best, Some(target.into()), view, at_once);
    }

    /// Sets the view free once the target is in no zone's room, unless the camera has bounds of its own to return to.
    pub(crate) fn leave_rooms(&mut self, view: &View, at_once: bool) {
        let has_no_own = self.rooms.as_ref().is_some_and(|own| own.is_empty());
        if has_no_own && (at_once || self.state.rect != Rect::EVERYTHING) {
            self.hand_over(Rect::EVERYTHING, None, view, at_once);
        }
    }

    fn hand_over(&mut self, room: Rect, entrance: Option<[f64; 2]>, view: &View, at_once: bool) {
        self.start_slide(room, entrance);
        self.state.slide.take_if(|_| at_once);
        self.advance(view, 0.0);
    }

    /// Where the view's centre may be once the walls have opened as far as `place`. A zone's room gives way, and the
    /// camera's own bounds do not.
    pub(crate) fn centers_opened_to(&self, place: &Rect, view: &View) -> Rect {
        let on_this_lap = |rect: Rect| rect.moved(view.wrap.laps_toward(rect.center(), view.unwrapped.into()).into());
        let walls = on_this_lap(self.rect_for(view, 0.0));
        let own = match self.rooms.as_deref() {
            Some([]) => Rect::EVERYTHING,
            Some(&[own]) => on_this_lap(own),
            _ => walls,
        };
        let opened = walls.union(&Rect::new(own.clamp(place.min), own.clamp(place.max)));
        let half = view.projection.half_extent();
        let [x, y] = per_axis(|axis| center_range(opened.min[axis], opened.max[axis], half[axis]));
        Rect::new([x[0], y[0]], [x[1], y[1]]).union(&self.centers(view, view.unwrapped))
    }

    /// Whether a room confines the view, or a slide into or out of one does.
    pub(crate) fn is_among_rooms(&self) -> bool {
        self.rooms.is_some() && (self.state.rect != Rect::EVERYTHING || self.state.slide.is_some())
    }

    /// Whether a slide has been chosen, and has not yet had any time.
    pub(crate) fn is_about_to_slide(&self) -> bool {
        self.state.slide.is_some_and(|slide| slide.progress == 0.0)
    }

    /// The room that the view is in or is sliding to, if the bounds have rooms.
    pub(crate) fn room(&self) -> Option<Rect> {
        self.rooms.as_ref().map(|_| self.state.rect).filter(|rect| *rect != Rect::EVERYTHING)
    }

    /// Lets a slide between rooms keep up with a target that has to stay in view. See [`Slide::make_way`].
    pub(crate) fn make_way(&mut self, view: &View, target: Option<DVec2>, seconds: f64) {
        if let (Some(slide), Some(_)) = (&mut self.state.slide, &self.rooms) {
            slide.make_way(view, target, seconds);
        }
    }

    /// Advances the clock and the slide.
    pub(crate) fn advance(&mut self, view: &View, dt: f64) {
        self.state.substep_time += dt;
        let Some(slide) = &mut self.state.slide else { return };
        slide.observe(view, None);
        slide.progress += if self.slide_time > 0.0 { dt / self.slide_time } else { 1.0 };
        self.state.slide.take_if(|slide| slide.progress >= 1.0 - 1e-9);
    }
}
