//! Which copies of a repeating layer touch a view.

use crate::{
    Layer, Rect, WorldWrap,
    geometry::{clamp, finite_or, per_axis},
};

/// Endless repetition of all that is on a layer.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Repeat {
    /// The distance from one copy to the next, or 0 for an axis that does not repeat.
    pub period: [f64; 2],
    /// Whether every other copy is a mirror image, so that any picture joins up with itself.
    pub mirror: [bool; 2],
    /// Where the first copy starts. Mirrors stand here and at every period from here.
    pub start: [f64; 2],
}

impl Repeat {
    /// Plain copies at this period.
    pub const fn every(period: [f64; 2]) -> Self {
        Self { period, mirror: [false; 2], start: [0.0; 2] }
    }

    builders! {
        with_mirror => mirror: [bool; 2],
        with_start => start: [f64; 2],
    }
}

impl From<[f64; 2]> for Repeat {
    fn from(period: [f64; 2]) -> Self {
        Self::every(period)
    }
}

/// One appearance of a layer's content: mirrored about zero on the axes named, then moved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LayerCopy {
    /// In the layer's units.
    pub offset: [f64; 2],
    /// Whether it is a mirror image, on each axis.
    pub mirrored: [bool; 2],
}

impl LayerCopy {
    /// The most copies of one thing that a view shows.
    pub const LIMIT: u32 = 1 << 18;
    /// The most times over that the copies of one thing may cover a view.
    pub const OVERDRAW_LIMIT: u32 = 256;

    /// Where on the layer this copy puts an authored point.
    #[inline]
    pub fn apply(&self, point: [f64; 2]) -> [f64; 2] {
        per_axis(|axis| self.offset[axis] + if self.mirrored[axis] { -point[axis] } else { point[axis] })
    }
}

/// A layer's repetition with only sound values in it, the world's own wrapping included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tiling {
    pub period: [f64; 2],
    /// The position of one mirror, on each axis that has them.
    mirror: [Option<f64>; 2],
}

/// Evenly spaced copies along one axis.
#[derive(Clone, Copy, Default)]
struct Run {
    first_offset: f64,
    step: f64,
    /// A float, because a tiny period gives more than any integer holds.
    count: f64,
    mirrored: bool,
}

impl Run {
    /// The copies at `base + n * step` that bring `content` to overlap `window`.
    fn touching(content: [f64; 2], window: [f64; 2], base: f64, step: f64, mirrored: bool) -> Self {
        let [low, high] = if mirrored { [base - content[1], base - content[0]] } else { content.map(|end| end + base) };
        if step == 0.0 {
            return Self { count: f64::from(low < window[1] && window[0] < high), ..Self::default() };
        }
        let (first, last) = (((window[0] - high) / step).floor() + 1.0, ((window[1] - low) / step).ceil() - 1.0);
        Self { first_offset: base + first * step, step, count: finite_or(last - first + 1.0, 0.0).max(0.0), mirrored }
    }

    fn keep_middle(&mut self, most: f64) {
        if self.count > most {
            self.first_offset += ((self.count - most) / 2.0).floor() * self.step;
            self.count = most;
        }
    }

    fn iter(self) -> impl Iterator<Item = (f64, bool)> {
        (0..self.count as u32).map(move |index| (self.first_offset + f64::from(index) * self.step, self.mirrored))
    }
}

/// The plain and the mirrored run of each axis.
pub(crate) struct Copies {
    runs: [[Run; 2]; 2],
    pub truncated: bool,
}

impl Copies {
    pub fn iter(&self) -> impl Iterator<Item = LayerCopy> + use<> {
        let [columns, rows] = self.runs;
        rows.into_iter().flat_map(Run::iter).flat_map(move |(y, mirror_y)| {
            let row = columns.into_iter().flat_map(Run::iter);
            row.map(move |(x, mirror_x)| LayerCopy { offset: [x, y], mirrored: [mirror_x, mirror_y] })
        })
    }
}

impl Tiling {
    pub fn of(layer: &Layer, wrap: WorldWrap) -> Self {
        let Repeat { period: own, mirror, start } = layer.repeat;
        let period = layer.periods(wrap);
        let mirrors = |axis: usize| mirror[axis] && period[axis] > 0.0 && period[axis] == own[axis];
        Self { period, mirror: per_axis(|axis| mirrors(axis).then(|| finite_or(start[axis], 0.0))) }
    }

    #[inline]
    pub fn repeats(&self) -> bool {
        self.period != [0.0; 2]
    }

    /// The distance after which the layer looks the same again.
    #[cfg(feature = "hecs")]
    pub fn full_period(&self) -> [f64; 2] {
        per_axis(|axis| self.period[axis] * if self.mirror[axis].is_some() { 2.0 } else { 1.0 })
    }

    /// The copies of `content` that overlap `window`, limited to what is reasonable for a view of `view`'s size.
    pub fn copies(&self, content: &Rect, window: &Rect, view: &Rect) -> Copies {
        let mut runs = per_axis(|axis| self.runs(axis, content, window));
        let [columns, rows] = runs.map(|[plain, mirrored]| plain.count + mirrored.count);
        let [across, down] = per_axis(|axis| clamp(content.size()[axis] / view.size()[axis], 0.0, 1.0));
        let most = (f64::from(LayerCopy::OVERDRAW_LIMIT) / (across * down)).min(LayerCopy::LIMIT.into());
        let truncated = columns * rows > most;
        if truncated {
            let most_columns = (most / rows.min(most.sqrt())).min(columns);
            for (runs, most) in runs.iter_mut().zip([most_columns, most / most_columns]) {
                let share = if runs[1].count > 0.0 { most / 2.0 } else { most };
                runs.iter_mut().for_each(|run| run.keep_middle(share.floor().max(1.0)));
            }
        } else if columns * rows == 0.0 {
            runs = Default::default();
        }
        Copies { runs, truncated }
    }

    pub fn nearest(&self, point: [f64; 2], to: [f64; 2]) -> LayerCopy {
        let [x, y] = per_axis(|axis| {
            let (point, to, period) = (point[axis], to[axis], self.period[axis]);
            let laps = |from: f64, step: f64| finite_or(((to - from) / step).round() * step, 0.0);
            let Some(mirror) = self.mirror[axis] else { return (laps(point, period), false) };
            let (plain, mirrored) =
                (laps(point, 2.0 * period), 2.0 * mirror + laps(2.0 * mirror - point, 2.0 * period));
            if (plain + point - to).abs() <= (mirrored - point - to).abs() { (plain, false) } else { (mirrored, true) }
        });
        LayerCopy { offset: [x.0, y.0], mirrored: [x.1, y.1] }
    }

    /// The stretches of `content` along one axis that some copy brings into `window`. They may overlap.
    #[cfg(feature = "hecs")]
    pub fn stretches(&self, axis: usize, content: &Rect, window: &Rect) -> impl Iterator<Item = [f64; 2]> + use<> {
        const MOST_WORTH_SEPARATING: f64 = 64.0;
        let runs = self.runs(axis, content, window);
        let (low, high, period) = (window.min[axis], window.max[axis], self.period[axis]);
        let all = period > 0.0 && (high - low >= period || runs[0].count + runs[1].count > MOST_WORTH_SEPARATING);
        let separate = runs.into_iter().filter(move |_| !all).flat_map(Run::iter).map(move |(offset, mirrored)| {
            if mirrored { [offset - high, offset - low] } else { [low - offset, high - offset] }
        });
        all.then_some([content.min[axis], content.max[axis]]).into_iter().chain(separate)
    }

    fn runs(&self, axis: usize, content: &Rect, window: &Rect) -> [Run; 2] {
        let [content, window] = [content, window].map(|rect| [rect.min[axis], rect.max[axis]]);
        let period = self.period[axis];
        match self.mirror[axis] {
            None => [Run::touching(content, window, 0.0, period, false), Run::default()],
            Some(mirror) => [
                Run::touching(content, window, 0.0, 2.0 * period, false),
                Run::touching(content, window, 2.0 * mirror, 2.0 * period, true),
            ],
        }
    }
}
