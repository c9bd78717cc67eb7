//! The slide of the bounds from one rectangle to the next.

use glam::DVec2;

use crate::{
    camera::{View, ViewBox},
    math::{Rect, center_range, clamp, finite_or, per_axis, smooth},
};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Slide {
    /// The fraction of the slide's time that has passed.
    pub progress: f64,
    /// The rectangle that the slide sets out from. Once the slide has begun, this is just what the view showed.
    pub from: Rect,
    /// All the room that there was round `from`, for a view that grows during the slide.
    pub from_room: Rect,
    pub to: Rect,
    /// A point in the new room, on the camera's lap of a world that wraps.
    pub entrance: Option<[f64; 2]>,
    /// The view has all the room that it needs once the walls are outside this box. The box stands in for an infinite
    /// side.
    pub enough: Rect,
    /// Where in the new room the target has been. The walls open to this box, so that the target cannot outrun the
    /// slide.
    pub visited: Option<Rect>,
    /// Whether the target has been teleported, or need not be in view. The rest of the slide then goes by the clock
    /// alone.
    pub ignores_target: bool,
    pub has_begun: bool,
}

impl Slide {
    /// A slide to `to` from a rectangle, or from wherever another slide has got to.
    pub fn new(from: Rect, interrupted: Option<&Self>, to: Rect, entrance: Option<[f64; 2]>) -> Self {
        let (from, from_room) = interrupted.map_or((from, from), |slide| {
            (slide.rect(slide.progress, None), slide.between(&slide.from_room, slide.progress))
        });
        Self { from, from_room, to, entrance, enough: Rect::EVERYTHING, ..Self::default() }
    }

    /// Tells the slide what the view shows and where the camera's subject is.
    pub fn observe(&mut self, view: &View, subject: Option<DVec2>) {
        let shown = Rect::centered(view.unwrapped_center(), view.visible().size());
        if !self.has_begun {
            self.begin(view, &shown);
        }
        if subject.is_some() || !self.has_begun {
            self.enough = Rect::around(subject.unwrap_or(view.unwrapped), DVec2::from(shown.size()) * 1.5);
        }
        self.has_begun = true;
    }

    /// Opens the walls as far as a target that has to stay in view. The target has moved for at most `seconds`.
    pub fn make_way(&mut self, view: &View, target: Option<DVec2>, seconds: f64) {
        let Some(target) = target.filter(|_| !self.ignores_target) else {
            self.ignores_target = true;
            return;
        };
        let target = self.to.clamp(view.wrap.nearest(target.into(), self.to.center()));
        let outside = DVec2::from(self.rect(self.progress, None).clamp(target)).distance(target.into());
        self.ignores_target = ViewBox::of(&view.projection).is_teleport(outside, seconds);
        if !self.ignores_target {
            let point = Rect::new(target, target);
            self.visited = Some(self.visited.map_or(point, |visited| visited.union(&point)));
        }
    }

    /// The walls at some progress, leaving room for a view of this half size, as far as the old room did.
    pub fn rect(&self, progress: f64, half: Option<DVec2>) -> Rect {
        let mut from = self.from;
        for axis in 0..2 {
            if let Some(half) = half.filter(|half| from.size()[axis] < 2.0 * half[axis] * (1.0 - 1e-12)) {
                let [low, high] = [self.from_room.min[axis], self.from_room.max[axis]];
                let [first, last] = center_range(low, high, half[axis]);
                let center = clamp(from.center()[axis], first, last);
                from.min[axis] = (center - half[axis]).max(low);
                from.max[axis] = (center + half[axis]).min(high);
            }
        }
        self.between(&from, progress)
    }

    fn between(&self, from: &Rect, progress: f64) -> Rect {
        let open = from.union(&self.enough);
        let side = |from: f64, to: f64, open: f64| {
            let to = finite_or(to, open);
            finite_or(from + (to - from) * smooth(progress), if from.is_finite() { to } else { from })
        };
        let walls = Rect::new(
            per_axis(|axis| side(from.min[axis], self.to.min[axis], open.min[axis])),
            per_axis(|axis| side(from.max[axis], self.to.max[axis], open.max[axis])),
        );
        self.visited.map_or(walls, |visited| walls.union(&visited))
    }

    /// Shrinks `from` to what is in view, so that the slide is as gentle in a large room as in a small room. In a world
    /// that wraps, also puts both rooms on one lap.
    fn begin(&mut self, view: &View, shown: &Rect) {
        let goes_round =
            |rect: &Rect, axis: usize| view.wrap.period(axis).is_some_and(|period| rect.size()[axis] >= period);
        // A room that goes all the way round the world has no walls, so the walls open as they do toward an infinite
        // side.
        for axis in 0..2 {
            if goes_round(&self.to, axis) {
                [self.to.min[axis], self.to.max[axis]] = [f64::NEG_INFINITY, f64::INFINITY];
            }
        }
        let from_laps = view.wrap.laps_toward(self.from.center(), shown.center());
        let to_laps = view.wrap.laps_toward(self.to.center(), self.entrance.unwrap_or(shown.center()));
        for axis in 0..2 {
            let walls_of = |rect: &Rect| match goes_round(rect, axis) {
                true => [f64::NEG_INFINITY, f64::INFINITY],
                false => [rect.min[axis], rect.max[axis]].map(|wall| wall + from_laps[axis] - to_laps[axis]),
            };
            let walls = walls_of(&self.from);
            [self.from_room.min[axis], self.from_room.max[axis]] = walls_of(&self.from_room);
            [self.from.min[axis], self.from.max[axis]] =
                [shown.min[axis], shown.max[axis]].map(|edge| clamp(edge - to_laps[axis], walls[0], walls[1]));
        }
    }
}
