//! Which copies of a repeating layer touch a view.

use crate::{
    frame::LayerId,
    math::{Rect, clamp, finite_or, per_axis, positive_or},
    scene::{Layer, Repeat, Shape, WorldWrap},
    stage::Stage,
};

/// A copy of a repeating layer's content. The content is mirrored about zero on the `mirrored` axes, then moved by
/// `offset`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LayerCopy {
    /// How far the copy is moved from the original, in the layer's units.
    pub offset: [f64; 2],
    /// Whether the copy is a mirror image, on each axis.
    pub mirrored: [bool; 2],
}

impl LayerCopy {
    /// The most copies of one sprite or tile map that a view shows.
    pub const LIMIT: u32 = 1 << 18;
    /// The overdraw limit: the copies of one sprite or tile map may add up to at most this many times the view's area.
    pub const OVERDRAW_LIMIT: u32 = 256;

    /// Maps a point of the original content to its position in this copy.
    #[inline]
    pub fn apply(&self, point: [f64; 2]) -> [f64; 2] {
        per_axis(|axis| self.offset[axis] + if self.mirrored[axis] { -point[axis] } else { point[axis] })
    }

    /// Maps a sprite's rectangle to its position, rotation and flips in this copy.
    pub(crate) fn apply_to_shape(&self, shape: &Shape) -> Shape {
        let [mirror_x, mirror_y] = self.mirrored;
        Shape {
            center: self.apply(shape.center.into()).into(),
            half: shape.half,
            rotation: if mirror_x == mirror_y { shape.rotation } else { -shape.rotation },
            flip: [shape.flip[0] ^ mirror_x, shape.flip[1] ^ mirror_y],
        }
    }
}

impl Stage {
    /// Returns the wrap for a layer: the period by which something on the layer can move without changing the picture.
    /// Use the result to wrap that thing's position, and pass it to the thing's [`Interpolator`](crate::Interpolator).
    #[inline]
    pub fn wrap_on(&self, layer: LayerId) -> WorldWrap {
        self.layers.get(layer).map_or(self.wrap, |layer| WorldWrap::new(Tiling::of(layer, self.wrap).full_period()))
    }
}

/// A layer's repetition settings, validated. In a world that wraps, a layer with no period of its own repeats once for
/// each trip round the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tiling {
    pub period: [f64; 2],
    /// The position of one line of reflection, on each axis whose copies are mirrored.
    mirror: [Option<f64>; 2],
}

/// Evenly spaced copies of some content along one axis.
#[derive(Clone, Copy, Default)]
struct Run {
    first_offset: f64,
    step: f64,
    /// The number of copies. The count is a float, because a tiny period gives more copies than any integer holds.
    count: f64,
    mirrored: bool,
}

impl Run {
    /// Finds the offsets `base + n * step` at which a copy of the interval `content` overlaps the interval `window`.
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

/// The visible copies of some content: for each axis, a run of plain copies and a run of mirrored copies.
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
        let wrap = if layer.screen_anchor.is_some() { WorldWrap::NONE } else { wrap };
        let lap = |axis: usize| wrap.period(axis).unwrap_or(0.0) * layer.parallax.factor[axis].abs();
        let period = per_axis(|axis| positive_or(own[axis], positive_or(lap(axis), 0.0)));
        let mirrors = |axis: usize| mirror[axis] && period[axis] > 0.0 && period[axis] == own[axis];
        Self { period, mirror: per_axis(|axis| mirrors(axis).then(|| finite_or(start[axis], 0.0))) }
    }

    #[inline]
    pub fn repeats(&self) -> bool {
        self.period != [0.0; 2]
    }

    pub fn mirrors(&self) -> bool {
        self.mirror != [None; 2]
    }

    /// The distance after which the layer looks the same again.
    fn full_period(&self) -> [f64; 2] {
        per_axis(|axis| self.period[axis] * if self.mirror[axis].is_some() { 2.0 } else { 1.0 })
    }

    /// Returns the copies of `content` that overlap `window`. Their number is capped by `LayerCopy`'s limits, with
    /// overdraw measured against `view`.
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
            let point = point[axis];
            let to = to[axis];
            let period = self.period[axis];
            let laps = |from: f64, step: f64| finite_or(((to - from) / step).round() * step, 0.0);
            let Some(mirror) = self.mirror[axis] else { return (laps(point, period), false) };
            let plain = laps(point, 2.0 * period);
            let mirrored = 2.0 * mirror + laps(2.0 * mirror - point, 2.0 * period);
            if (plain + point - to).abs() <= (mirrored - point - to).abs() { (plain, false) } else { (mirrored, true) }
        });
        LayerCopy { offset: [x.0, y.0], mirrored: [x.1, y.1] }
    }

    /// Returns the intervals of `content`, along one axis, that are inside `window` in some copy. The intervals may
    /// overlap.
    pub fn stretches(&self, axis: usize, content: &Rect, window: &Rect) -> impl Iterator<Item = [f64; 2]> + use<> {
        const MOST_WORTH_SEPARATING: f64 = 64.0;
        let runs = self.runs(axis, content, window);
        let [low, high] = [window.min[axis], window.max[axis]];
        let period = self.period[axis];
        let all = period > 0.0 && (high - low >= period || runs[0].count + runs[1].count > MOST_WORTH_SEPARATING);
        let runs = if all { Default::default() } else { runs };
        let separate = runs.into_iter().flat_map(Run::iter).map(move |(offset, mirrored)| {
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
