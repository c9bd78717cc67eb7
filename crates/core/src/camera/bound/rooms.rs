//! Which room the view is in, and the slide from one to the next.

use std::sync::Arc;

use glam::DVec2;

use super::slide::Slide;
use crate::{
    camera::{Bounds, View},
    math::Rect,
};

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

    /// As [`choose_room`](Self::choose_room), among the rooms of zones that hold the target. The best is first.
    pub(crate) fn enter_room(&mut self, mut rooms: impl Iterator<Item = Rect> + Clone, target: DVec2, at_once: bool) {
        let has_only_these = self.rooms.as_ref().is_some_and(|own| own.is_empty());
        match rooms.clone().next() {
            // The room may be in a level that loads only once the camera has come there.
            None if at_once && has_only_these => (self.rect, self.slide) = (Rect::EVERYTHING, None),
            Some(best) if !rooms.any(|room| room == self.rect) => {
                let at_once = at_once || self.rect == Rect::EVERYTHING;
                self.start_slide(best, Some(target.into()));
                self.slide.take_if(|_| at_once);
                if !has_only_these {
                    (self.rooms, self.polygon, self.glide) = (Some(Arc::default()), None, None);
                }
            }
            _ => {}
        }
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
