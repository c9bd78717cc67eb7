use std::f64::consts::{PI, TAU};

use glam::DVec2;

use crate::{
    camera::{Bounds, Camera, Half, Hooks, Nudge, Spring, StepContext, View, ViewBox},
    frame::{Color, Key},
    math::{Rect, clamp, finite_or, positive_or, smooth},
    scene::WorldWrap,
    stage::Stage,
};

/// As the targets part by this fraction of the view more than fits, the halves slide apart and the dividing line
/// thickens.
const PARTING: f64 = 0.04;
/// Two views are drawn together less once their centres are the first fraction of a view apart, and not at all from the
/// second. Such views may be in different rooms.
const TOO_FAR: [f64; 2] = [0.2, 0.4];
/// On top of a zone's offset, a split moves its target no farther from the centre than this fraction of the view.
const MOST_OFFSET: f64 = 0.45;
/// Seconds in which the halves make half of their turn, when the short way round the world changes sides.
const SWING_HALF_LIFE: f64 = 0.4;

/// Makes a camera one half of a screen that splits itself. Give a `Split` to each of two like cameras that follow two
/// targets.
///
/// While the targets fit in one view, the first camera shows that view, and the second camera draws nothing. As the
/// targets part, the screen divides along a line that is perpendicular to the line between them. Both halves turn as
/// the first camera does. When the targets pass half a world apart, the dividing line swings round to the new short
/// way.
///
/// With components, the systems do the rest. Otherwise give each camera the other's target with
/// [`locate`](Self::locate), step both cameras, and call [`divide`](Self::divide).
///
/// A shared view has the mean of the two zooms. Targets that are close together in different rooms keep their sides, so
/// the view then reaches across the border between those rooms. Picking and [`View::contains`](crate::View::contains)
/// know the halves. A renderer of your own has to obey each view's [`clip`](crate::frame::FrameView::clip).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// The other camera.
    pub other: Key,
    /// How far from the view's centre a target may be before the screen splits, as a fraction of the view.
    pub reach: f64,
    /// The colour of the line between the halves.
    pub line_color: Color,
    /// The width of that line, in logical pixels.
    pub line_width: f64,
    state: SplitState,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct SplitState {
    /// Where the other target is at the end of this frame, and where it is at this moment of the frame.
    partner: Option<[DVec2; 2]>,
    /// The vector to the other target when the last substep ended.
    way: Option<DVec2>,
    /// The angle from `way` to the direction that the halves are laid out along.
    swing: Spring,
}

impl Split {
    /// A split that divides the screen when a target is a quarter of the view from the centre.
    pub fn new(other: impl Into<Key>) -> Self {
        Self {
            other: other.into(),
            reach: 0.25,
            line_color: Color::BLACK,
            line_width: 4.0,
            state: SplitState::default(),
        }
    }

    builders! {
        with_reach => reach: f64,
        with_line_color => line_color: Color,
        with_line_width => line_width: f64,
    }

    /// Says where the other camera's target is. Call this before each step.
    pub fn locate(&mut self, other_target: Option<[f64; 2]>) {
        let goal = other_target.map(DVec2::from).filter(|goal| goal.is_finite());
        self.state.partner = goal.map(|goal| [goal, self.state.partner.map_or(goal, |[_, seen]| seen)]);
    }

    /// Joins or divides the views of two cameras that have been stepped. `self` is the first camera's split.
    ///
    /// If the cameras' bounds are a polygon, pass those bounds, so that joining keeps to them.
    pub fn divide(&self, cameras: [&mut Camera; 2], bounds: Option<&Bounds>, stage: &Stage) {
        let [first, second] = cameras;
        let (Some(from), Some(to)) = (first.state.target, second.state.target) else {
            // A camera that has lost its target leaves the screen to the other.
            let lost = if second.state.target.is_none() { second } else { first };
            lost.adjustment.is_joined = true;
            return;
        };
        let own = [&*first, &*second].map(|camera| stage.view(camera));
        // The targets have one direction between them on screen only if the halves are turned alike.
        second.adjustment.roll += own[0].rotation() - own[1].rotation();
        let zoom_ratio = own[1].zoom() / own[0].zoom();
        let projection = View::with_zoom_factor(stage, first, zoom_ratio.sqrt()).projection;
        let in_views =
            |vector: DVec2| finite_or((projection.to_screen_axes(vector) / projection.size()).abs().max_element(), 0.0);
        let shortest = |from: DVec2, to: DVec2| DVec2::from(stage.wrap.shortest(from.into(), to.into()));

        // Each camera lags, leads and zooms in its own way, so where the targets fit, the two views are drawn together.
        let way = shortest(from, to);
        let gap = shortest(own[0].unwrapped, own[1].unwrapped);
        let overshoots = [overshoot(&own[0], from), overshoot(&own[1], to)];
        // Sides do not matter once a teleport, a sequence or a rail has left a view far from its target.
        let minds_sides = 1.0 - smooth(overshoots[0].max(overshoots[1]) - 1.0);
        // Targets that meet have no sides to keep, so they share a view however far apart their cameras are.
        let meeting = (1.0 - smooth(way.length() / self.least_apart(&own[0]))) * minds_sides;
        let parted = smooth((in_views(way * 0.5) - self.valid_reach()) / PARTING)
            .max(smooth((in_views(gap) - TOO_FAR[0]) / (TOO_FAR[1] - TOO_FAR[0])) * (1.0 - meeting));
        for (camera, own, sign) in [(&mut *first, &own[0], 1.0), (&mut *second, &own[1], -1.0)] {
            camera.adjustment.zoom *= zoom_ratio.powf(0.5 * sign * (1.0 - parted));
            let view = stage.view(camera);
            if let Some(walls) = camera.state.bounds.filter(|_| view.visible() != own.visible()) {
                camera.adjustment.offset += Bounds::from(walls).place(&view, view.unwrapped).0 - view.unwrapped;
            }
        }

        let views = [&*first, &*second].map(|camera| stage.view(camera));
        let joining = shortest(views[0].unwrapped, views[1].unwrapped) * (1.0 - parted);
        let closing = joining + self.closing_that_keeps_sides(&views, [from, to], parted) * minds_sides;
        for (half, camera, target, sign) in [(0, &mut *first, from, 1.0), (1, &mut *second, to, -1.0)] {
            let view = &views[half];
            // Drawing the views together must not lose a target that its own camera shows. A shared view shows both
            // targets.
            let mut frame = ViewBox::of(&view.projection);
            frame.half *= 1.0 + overshoots[half].max(overshoots[1 - half] * (1.0 - parted));
            let shared = target + way * (sign * (1.0 - parted));
            let mut drawn = view.unwrapped + closing * (0.5 * sign);
            let walls = camera.state.bounds.map_or(Rect::EVERYTHING, |walls| Bounds::from(walls).centers(view, drawn));
            let allowed = walls.union(&Rect::around(drawn, DVec2::ZERO));
            for point in [shared, target] {
                drawn = frame.showing_within(drawn, point, &allowed).unwrap_or(drawn);
            }
            let polygon = bounds.filter(|bounds| bounds.is_polygon());
            let polygon =
                polygon.filter(|_| drawn != view.unwrapped || own.iter().all(|own| own.visible() != view.visible()));
            camera.adjustment.offset += polygon.map_or(drawn, |bounds| bounds.place(view, drawn).0) - view.unwrapped;
        }

        let views = [&*first, &*second].map(|camera| stage.view(camera));
        let apart =
            in_views(shortest(views[0].unwrapped, views[1].unwrapped)).max(zoom_ratio.ln().abs() * parted * 0.5);
        if parted == 0.0 || apart < 1e-9 {
            second.adjustment.is_joined = true;
            return;
        }
        // The line is half way between the targets as they are shown, so each target is on its own side whatever stops
        // its view.
        let [a, b] = [(views[0], from), (views[1], to)]
            .map(|(view, target)| view.projection.to_screen_axes(target - view.unwrapped) * view.pixels_per_unit());
        let inward = (a - b).try_normalize().unwrap_or(DVec2::NEG_X);
        let line_width = positive_or(self.line_width, 0.0) * views[0].scale_factor * smooth(apart / PARTING);
        let half = Half { through: a.midpoint(b), inward, line_width, line_color: self.line_color };
        first.adjustment.half = Some(half);
        second.adjustment.half = Some(Half { inward: -inward, ..half });
    }

    /// How much more of the gap between the views must close for each target to be on its own side. Two rooms can push
    /// the views so far apart that the left target would be shown to the right of the other.
    fn closing_that_keeps_sides(&self, views: &[View; 2], targets: [DVec2; 2], parted: f64) -> DVec2 {
        let way = views[0].wrap.nearest((targets[1] - targets[0]).into(), self.state.way.unwrap_or_default().into());
        let way = self.swung(way.into());
        let offsets = [0, 1].map(|half| targets[half] - views[half].unwrapped);
        // The gap is measured through the targets, so that the gap goes round the world on the same side as `way` does.
        let gap = offsets[0] + way - offsets[1];
        let along = way.normalize_or_zero();
        let scales = views.map(|view| view.pixels_per_unit());
        let [a, b] = [0, 1].map(|half| offsets[half].dot(along) * scales[half]);
        let missing = (self.least_apart(&views[0]) * scales[0] - (b - a)) / scales[0].midpoint(scales[1]);
        let closing = along * (missing - gap.dot(along) * (1.0 - parted)).min(gap.dot(along) * parted).max(0.0);
        // Between the two centres, a view is inside any rectangle that holds both views.
        Rect::between(DVec2::ZERO, gap * parted).clamp(closing.into()).into()
    }

    /// How far apart, in world units, the targets are shown on a divided screen.
    fn least_apart(&self, view: &View) -> f64 {
        self.valid_reach() * view.projection.size().min_element()
    }

    fn swung(&self, way: DVec2) -> DVec2 {
        DVec2::from_angle(self.state.swing.value).rotate(way)
    }

    /// Forgets where the other target was, so that the next step does not treat a jump from there as travel.
    #[cfg(feature = "serde")]
    pub(crate) fn restart(&mut self) {
        self.state.partner = None;
        self.state.way = None;
    }

    fn valid_reach(&self) -> f64 {
        clamp(finite_or(self.reach, 0.25), 0.01, 0.5)
    }

    /// Chooses the vector from this camera's target to the other target. When that vector changes sides of the world,
    /// the swing absorbs the turn.
    fn steer(&mut self, last: Option<DVec2>, targets: [[f64; 2]; 2], context: &StepContext) -> DVec2 {
        let wrap = context.view.wrap;
        // The two cameras may be on different laps, and must still choose opposite ways.
        let [from, to] = targets.map(|target| DVec2::from(wrap.wrap(target)));
        let (way, has_changed_sides) = wrap.steady_way(to - from, last.unwrap_or(to - from));
        match last {
            None => self.state.swing = Spring::default(),
            Some(last) if has_changed_sides => {
                // Both halves must make a half turn in the same direction, however each half rounds the angle.
                const LEAST: f64 = 0.01 - PI;
                let old = DVec2::from(wrap.nearest(way.into(), last.into()));
                let angle = self.state.swing.value + old.to_angle() - way.to_angle();
                self.state.swing.value = (angle - LEAST).rem_euclid(TAU) + LEAST;
            }
            Some(_) => {}
        }
        self.state.swing.follow(0.0, SWING_HALF_LIFE, context);
        *self.state.way.insert(way)
    }

    pub(crate) fn partner(&self) -> Option<DVec2> {
        self.state.partner.map(|[goal, _]| goal)
    }
}

impl Hooks for Split {
    type Saved = ();
    type Snapshot = ();
    const NUDGES: bool = true;

    /// The other target goes in a straight line during a frame.
    fn advance_input(&mut self, part: f64, wrap: WorldWrap) {
        if let Some([goal, seen]) = &mut self.state.partner {
            *seen += DVec2::from(wrap.shortest((*seen).into(), (*goal).into())) * part;
        }
    }

    /// Aims half of the way to the other target, or as far in that direction as fits.
    fn nudge(&mut self, nudge: &mut Nudge, context: &StepContext) {
        if context.is_cut {
            self.advance_input(1.0, context.view.wrap);
        }
        let last = self.state.way.take().filter(|_| !context.is_cut);
        let Some(([_, seen], target)) = self.state.partner.zip(context.target) else { return };
        let way = self.steer(last, [target, seen.into()], context);
        let half = self.swung(way) * 0.5;
        // After a cut, the view has not yet been given a zone's zoom.
        let projection = context.view.projection.scaled(if context.is_cut { nudge.zoom } else { 1.0 });
        let needed = (projection.to_screen_axes(half) / projection.size()).abs().max_element();
        let before = projection.to_screen_axes(nudge.offset.into());
        let after = before + projection.to_screen_axes(half) * (self.valid_reach() / needed).min(1.0);
        let limit = (projection.size() * MOST_OFFSET.max(self.valid_reach())).max(before.abs());
        nudge.offset = projection.to_world_axes(after.max(-limit).min(limit)).into();
    }
}

/// How far a point is beyond the edge of a view, in half views.
fn overshoot(view: &View, point: DVec2) -> f64 {
    let offset = view.projection.to_screen_axes(point - view.unwrapped);
    positive_or((offset / view.projection.size()).abs().max_element() * 2.0 - 1.0, 0.0)
}
