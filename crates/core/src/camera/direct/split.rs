use glam::DVec2;

use crate::{
    camera::{Bounds, Camera, Moment, Nudge, View},
    frame::{Color, Key, Viewport},
    math::{clamp, finite_or, positive_or, smooth},
    scene::WorldWrap,
    stage::Stage,
};

/// As the targets part by this much of the view more than fits, the halves slide apart and their line thickens.
const PARTING: f64 = 0.04;
/// Views whose centres are farther apart than these parts of the view are drawn together less, and then not at all.
/// They may be in different rooms.
const TOO_FAR: [f64; 2] = [0.2, 0.4];

/// Makes a camera one half of a screen that splits itself. Give one to each of two like cameras that follow two targets.
///
/// While the targets fit in one view, the first camera shows that, and the second draws nothing. As they part, the
/// screen divides along a line that is square to the way between them. Both halves turn as the first camera does.
///
/// As a component, the systems do the rest. Otherwise [`locate`](Self::locate) each other's targets, step both cameras, and
/// [`divide`](Self::divide).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    /// The other camera.
    pub other: Key,
    /// How far from the view's centre a target may be before the screen splits, as a fraction of the view.
    pub reach: f64,
    /// The colour of the line between the halves.
    pub line_color: Color,
    /// Its width in logical pixels.
    pub line_width: f64,
    /// Where the other target is at the end of this frame, and at this moment of it.
    partner: Option<[DVec2; 2]>,
}

/// One side of a line through a viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Half {
    /// A point of the line, in pixels from the viewport's middle.
    pub through: DVec2,
    /// Of length 1.
    pub inward: DVec2,
    /// In screen pixels.
    pub line_width: f64,
    pub line_color: Color,
}

impl Half {
    /// See [`Draw::clip`](crate::Draw::clip).
    pub fn clip(&self, Viewport { origin, size }: Viewport) -> [f32; 3] {
        // A line through the centres of pixels would leave them to neither half.
        const OFF_CENTRE: DVec2 = DVec2::new(1.0 / 61.0, 1.0 / 97.0);
        let point =
            DVec2::from(origin.map(f64::from)) + DVec2::from(size.map(f64::from)) * 0.5 + self.through + OFF_CENTRE;
        self.inward.extend(-self.inward.dot(point)).as_vec3().into()
    }
}

impl Split {
    /// The screen splits when a target is a quarter of the view from its centre.
    pub fn new(other: impl Into<Key>) -> Self {
        Self { other: other.into(), reach: 0.25, line_color: Color::BLACK, line_width: 4.0, partner: None }
    }

    builders! {
        with_reach => reach: f64,
        with_line_color => line_color: Color,
        with_line_width => line_width: f64,
    }

    /// Says where the other camera's target is. Call it before each step.
    pub fn locate(&mut self, other_target: Option<[f64; 2]>) {
        let goal = other_target.map(DVec2::from).filter(|goal| goal.is_finite());
        self.partner = goal.map(|goal| [goal, self.partner.map_or(goal, |[_, seen]| seen)]);
    }

    /// Joins or divides the views of two cameras that have been stepped. `self` is the first one's.
    ///
    /// If they have bounds that are a polygon, pass those, so that joining keeps to them.
    pub fn divide(&self, cameras: [&mut Camera; 2], bounds: Option<&Bounds>, stage: &Stage) {
        let [first, second] = cameras;
        let (Some(from), Some(to)) = (first.state.target, second.state.target) else {
            // A camera that has lost its target leaves the screen to the other.
            let lost = if second.state.target.is_none() { second } else { first };
            lost.adjustment.is_joined = true;
            return;
        };
        let own = [&*first, &*second].map(|camera| stage.view(camera));
        // Only if the halves are turned alike is there one way between the targets on the screen.
        second.adjustment.roll += own[0].rotation() - own[1].rotation();
        let zoom_ratio = own[1].zoom() / own[0].zoom();
        let projection = View::with_zoom_factor(stage, first, zoom_ratio.sqrt()).projection;
        let in_views =
            |vector: DVec2| finite_or((projection.to_screen_axes(vector) / projection.size()).abs().max_element(), 0.0);
        let shortest = |from: DVec2, to: DVec2| DVec2::from(stage.wrap.shortest(from.into(), to.into()));

        // Each camera lags, leads and zooms in its own way, so where the targets fit, the two are drawn to one view.
        let (way, gap) = (shortest(from, to), shortest(own[0].unwrapped, own[1].unwrapped));
        let parted = smooth((in_views(way * 0.5) - self.valid_reach()) / PARTING)
            .max(smooth((in_views(gap) - TOO_FAR[0]) / (TOO_FAR[1] - TOO_FAR[0])));
        for (camera, own, sign) in [(&mut *first, &own[0], 1.0), (&mut *second, &own[1], -1.0)] {
            camera.adjustment.zoom *= zoom_ratio.powf(0.5 * sign * (1.0 - parted));
            let view = stage.view(camera);
            if let Some(walls) = camera.state.bounds.filter(|_| view.visible() != own.visible()) {
                camera.adjustment.offset += Bounds::from(walls).place(&view, view.unwrapped).0 - view.unwrapped;
            }
        }

        let views = [&*first, &*second].map(|camera| stage.view(camera));
        let gap = shortest(views[0].unwrapped, views[1].unwrapped);
        let drawn_in = (1.0 - parted).max(self.part_that_keeps_sides(&views, [from, to], way, gap));
        for (camera, view, sign) in [(&mut *first, &views[0], 1.0), (&mut *second, &views[1], -1.0)] {
            let drawn = view.unwrapped + gap * (0.5 * sign * drawn_in);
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
        // The line is half way between the targets as they are shown, so each is on its own side whatever stops its view.
        let [a, b] = [(views[0], from), (views[1], to)]
            .map(|(view, target)| view.projection.to_screen_axes(target - view.unwrapped) * view.pixels_per_unit());
        let inward = (a - b).try_normalize().unwrap_or(DVec2::NEG_X);
        let line_width = positive_or(self.line_width, 0.0) * views[0].scale_factor * smooth(apart / PARTING);
        let half = Half { through: a.midpoint(b), inward, line_width, line_color: self.line_color };
        (first.adjustment.half, second.adjustment.half) = (Some(half), Some(Half { inward: -inward, ..half }));
    }

    /// The part of the `gap` between the views that must close for each target to be on its own side. Two rooms can push
    /// the views so far apart that the left target would be shown to the right of the other.
    fn part_that_keeps_sides(&self, views: &[View; 2], targets: [DVec2; 2], way: DVec2, gap: DVec2) -> f64 {
        let (along, scales) = (way.normalize_or_zero(), views.map(|view| view.pixels_per_unit()));
        let [a, b] = [0, 1].map(|half| (targets[half] - views[half].unwrapped).dot(along) * scales[half]);
        let least = self.valid_reach() * views[0].projection.size().min_element() * scales[0];
        let opened_by_all = gap.dot(along) * scales[0].midpoint(scales[1]);
        if opened_by_all > 0.0 { clamp((least - (b - a)) / opened_by_all, 0.0, 1.0) } else { 0.0 }
    }

    fn valid_reach(&self) -> f64 {
        clamp(finite_or(self.reach, 0.25), 0.01, 0.5)
    }

    /// The other target goes straight through a frame, and has gone this part of what was left.
    pub(crate) fn advance(&mut self, part: f64, wrap: WorldWrap) {
        if let Some([goal, seen]) = &mut self.partner {
            *seen += DVec2::from(wrap.shortest((*seen).into(), (*goal).into())) * part;
        }
    }

    /// Aims half of the way to the other target, or as far that way as fits.
    pub(crate) fn nudge(&mut self, nudge: &mut Nudge, moment: &Moment) {
        if moment.is_cut {
            self.advance(1.0, moment.view.wrap);
        }
        let Some(([_, seen], target)) = self.partner.zip(moment.target) else { return };
        let (half, projection) =
            (DVec2::from(moment.view.wrap.shortest(target, seen.into())) * 0.5, moment.view.projection);
        let needed = (projection.to_screen_axes(half) / projection.size()).abs().max_element();
        nudge.offset = (DVec2::from(nudge.offset) + half * (self.valid_reach() / needed).min(1.0)).into();
    }

    pub(crate) fn partner(&self) -> Option<DVec2> {
        self.partner.map(|[goal, _]| goal)
    }
}
