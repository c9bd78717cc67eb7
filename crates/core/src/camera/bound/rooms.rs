//! Which room the view is in, and the slide from one to the next.

use std::sync::Arc;

use glam::DVec2;

use super::slide::Slide;
use crate::{
    camera::{Bounds, View},
    math::Rect,
};

/// A target this near to a border is on it. Round speeds often put one there exactly, and rounding, which depends on the
/// frame rate, must not decide which side that is.
pub(crate) const BORDER: f64 = 1e-7;

impl Bounds {
    pub(super) fn start_slide(&mut self, rect: Rect, entrance: Option<[f64; 2]>) {
        if rect != self.rect {
            self.slide = Some(Slide::new(self.rect, self.slide.as_ref(), rect, entrance));
            self.rect = rect;
        }
    }

    /// Starts a slide, or with `at_once` cuts, if `subject` is in another room.
    pub(crate) fn choose_room(&mut self, subject: DVec2, view: &View, at_once: bool) {
        let Some(rooms) = &self.rooms else { return };
        let away = |room: &Rect| {
            let subject = view.wrap.nearest(subject.into(), room.center());
            DVec2::from(room.clamp(subject)).distance_squared(subject.into())
        };
        let at_once = at_once || self.rect == Rect::EVERYTHING;
        if self.rect != Rect::EVERYTHING && away(&self.rect) <= BORDER * BORDER {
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

    /// As [`choose_room`](Self::choose_room), among the rooms of zones that hold the target, each with its priority.
    /// The best is first. The bounds that it had become a room too, so that the view returns to them.
    pub(crate) fn enter_room(
        &mut self,
        mut rooms: impl Iterator<Item = (Rect, i32)> + Clone,
        target: DVec2,
        view: &View,
        at_once: bool,
    ) {
        let Some((best, highest)) = rooms.clone().next() else {
            // The room may be in a level that loads only once the camera has come there.
            if at_once && self.rooms.as_ref().is_some_and(|own| own.is_empty()) {
                (self.rect, self.slide) = (Rect::EVERYTHING, None);
            }
            return;
        };
        // Where equal rooms overlap, it stays in the one that it has, unless the other lies within that.
        let holds_best = self.rect.union(&best) == self.rect;
        if best == self.rect || !holds_best && rooms.any(|room| room == (self.rect, highest)) {
            return;
        }
        let (own, at_once) = (self.rect, at_once || self.rect == Rect::EVERYTHING);
        self.rooms.get_or_insert_with(|| Arc::from_iter((own != Rect::EVERYTHING).then_some(own)));
        self.start_slide(best, Some(target.into()));
        self.slide.take_if(|_| at_once);
        self.advance(view, 0.0);
    }

    /// The room that it is in or sliding to, if it has rooms.
    pub(crate) fn room(&self) -> Option<Rect> {
        self.rooms.as_ref().map(|_| self.rect).filter(|rect| *rect != Rect::EVERYTHING)
    }

    /// Lets a slide between rooms keep up with a target that has to stay in view. See [`Slide::make_way`].
    pub(crate) fn make_way(&mut self, view: &View, target: Option<DVec2>, seconds: f64) {
        if let (Some(slide), Some(_)) = (&mut self.slide, &self.rooms) {
            slide.make_way(view, target, seconds);
        }
    }

    /// Moves the clock and the slide on.
    pub(crate) fn advance(&mut self, view: &View, dt: f64) {
        self.substep_time += dt;
        let Some(slide) = &mut self.slide else { return };
        slide.observe(view, None);
        slide.progress += if self.slide_time > 0.0 { dt / self.slide_time } else { 1.0 };
        self.slide.take_if(|slide| slide.progress >= 1.0 - 1e-9);
    }
}
