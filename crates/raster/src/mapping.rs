//! Reads a quad's texels, eight pixels at a time.

use std::ops::Range;

use fearless_simd::{prelude::*, u32x8};
use multiplane_core::{Draw, Filter, Quad, Texture};

use crate::{
    coverage::apply,
    lanes::{LANES, Pixel, Pixels, load, mix, splat, store},
};

/// As in the shader: a pixel centre exactly between two texels takes the later one, whichever way rounding goes.
const TIE_BREAK: f32 = 1.0 / 256.0;

/// Where on its texture each pixel of a quad falls.
pub(crate) struct Mapping<'a> {
    texture: &'a Texture,
    linear: bool,
    /// For each axis of the texture: its change a pixel across and down, and its value at pixel (0, 0).
    planes: [[f32; 3]; 2],
    /// For each axis, the first and last texel that may be read.
    limits: [[f32; 2]; 2],
}

impl<'a> Mapping<'a> {
    #[inline(always)]
    pub fn new(quad: &Quad, draw: &Draw, texture: &'a Texture) -> Self {
        let ([left, top, right, bottom], [x_axis, y_axis, _]) = (quad.rect, draw.transform);
        let (sin, cos) = if quad.angle == 0 { (0.0, 1.0) } else { quad.radians().sin_cos() };
        let turned = [x_axis, y_axis, [0.0; 2]];
        let across = apply(&turned, [cos * (right - left), sin * (right - left)]);
        let down = apply(&turned, [-sin * (bottom - top), cos * (bottom - top)]);
        let middle = apply(&draw.transform, [(left + right) * 0.5, (top + bottom) * 0.5]);
        let area = across[0] * down[1] - across[1] * down[0];
        let linear = draw.filter != Filter::Nearest;

        let (mut planes, mut limits) = ([[0.0; 3]; 2], [[0.0; 2]; 2]);
        for (axis, normal) in [[down[1], -down[0]], [-across[1], across[0]]].into_iter().enumerate() {
            let (start, end) = (f32::from(quad.source[axis]), f32::from(quad.source[axis + 2]));
            let scale = if quad.has([Quad::FLIP_X, Quad::FLIP_Y][axis]) { start - end } else { end - start } / area;
            let (dx, dy) = (normal[0] * scale, normal[1] * scale);
            let origin = (start + end) * 0.5 - (dx * middle[0] + dy * middle[1]);
            let shift = if linear { (dx + dy) * 0.5 - 0.5 } else { (dx + dy) * (0.5 + TIE_BREAK) };
            planes[axis] = [dx, dy, origin + shift];
            let beyond = |side: usize| f32::from(quad.has(Quad::CONTINUES[side]));
            let last = (end - 1.0 + beyond(axis + 2)).min(texture.size()[axis] as f32 - 1.0);
            limits[axis] = [(start - beyond(axis)).max(0.0), last.max(0.0)];
        }
        Self { texture, linear, planes, limits }
    }

    /// The texel before each of eight pixels along one axis, and the weight of the one after it.
    #[inline(always)]
    pub fn taps<S: Simd>(&self, simd: S, axis: usize, x: u32, y: u32) -> (u32x8<S>, u32x8<S>) {
        let ([dx, dy, origin], [first, last]) = (self.planes[axis], self.limits[axis]);
        let xs = fearless_simd::f32x8::load_array(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]) + x as f32;
        let at = (xs * dx + (origin + dy * y as f32)).max_precise(first).min(last);
        let fixed: fearless_simd::i32x8<S> = (at * 256.0 + if self.linear { 0.5 } else { 0.0 }).to_int();
        let fixed: u32x8<S> = fixed.bitcast();
        (fixed >> 8, fixed & if self.linear { 0xff } else { 0 })
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &'a [Pixel] {
        self.texture.row(y).unwrap_or_default()
    }

    /// The first `count` of eight pixels, for a quad at any angle and scale.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, x: u32, y: u32, count: usize) -> Pixels<S> {
        let ((columns, across), (rows, down)) = (self.taps(simd, 0, x, y), self.taps(simd, 1, x, y));
        let (columns, rows) = (columns.to_array(), rows.to_array());
        let texel = |row: &[Pixel], x: u32| row.get(x as usize).map_or(0, |texel| u32::from_ne_bytes(*texel));
        let mut corners = [[0; LANES]; 4];
        for lane in 0..count.min(LANES) {
            let (x, upper) = (columns[lane], self.row(rows[lane]));
            corners[0][lane] = texel(upper, x);
            if self.linear {
                let lower = self.row(rows[lane] + 1);
                (corners[1][lane], corners[2][lane], corners[3][lane]) =
                    (texel(upper, x + 1), texel(lower, x), texel(lower, x + 1));
            }
        }
        let first = u32x8::load_array(simd, corners[0]);
        if !self.linear {
            return first;
        }
        let before = mix(first, u32x8::load_array(simd, corners[2]), down);
        mix(before, mix(u32x8::load_array(simd, corners[1]), u32x8::load_array(simd, corners[3]), down), across)
    }

    /// Whether it has two texels a pixel across and one down, as glyphs do.
    #[inline(always)]
    pub fn is_double_density(&self) -> bool {
        (self.planes[0][0] - 2.0).abs() < 0.01 && (self.planes[1][1] - 1.0).abs() < 1e-5
    }

    /// Whether mixing whole rows is worth it. Far shrunk, most of a row is never read.
    #[inline(always)]
    pub fn reads_densely(&self) -> bool {
        self.planes[0][0].abs() <= 4.0
    }
}

/// Sampling for an upright quad. Its rows all read the same columns, so those are worked out once.
#[derive(Debug, Default)]
pub(crate) struct RowSampler {
    groups: Vec<Group>,
    /// The texels that a row reads.
    columns: Range<usize>,
    /// Those texels, mixed from the two rows of the texture that the row falls between.
    mixed: Vec<Pixel>,
}

/// What eight pixels read.
#[derive(Debug)]
struct Group {
    columns: [u32; LANES],
    weights: [u32; LANES],
    first: usize,
    reach: Reach,
}

#[derive(Debug, PartialEq)]
enum Reach {
    Consecutive,
    /// All within sixteen texels, which are quick to test for being one colour.
    Near,
    Far,
}

impl RowSampler {
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, mapping: &Mapping<'_>, pixels: Range<u32>) {
        self.groups.clear();
        let (mut least, mut greatest) = (usize::MAX, 0);
        for x in pixels.step_by(LANES) {
            let (columns, weights) = mapping.taps(simd, 0, x, 0);
            let in_order = (columns - u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])).simd_eq(columns[0]).all_true();
            let (first, last) = (columns[0].min(columns[7]) as usize, columns[0].max(columns[7]) as usize);
            let reach = match last - first {
                _ if in_order => Reach::Consecutive,
                ..15 => Reach::Near,
                _ => Reach::Far,
            };
            self.groups.push(Group { columns: columns.to_array(), weights: weights.to_array(), first, reach });
            (least, greatest) = (least.min(first), greatest.max(last));
        }
        self.columns = least..greatest + 2;
        self.mixed.resize(self.mixed.len().max(self.columns.end + 2 * LANES), [0; 4]);
    }

    /// Readies a row, and says whether anything in it shows.
    #[inline(always)]
    pub fn next_row<S: Simd>(&mut self, simd: S, mapping: &Mapping<'_>, y: u32) -> bool {
        let (rows, weights) = mapping.taps(simd, 1, 0, y);
        let (upper, lower) = (mapping.row(rows[0]), mapping.row(rows[0] + 1));
        let mut ink = splat(simd, [0; 4]);
        for x in self.columns.clone().step_by(LANES) {
            let mut texels = load(simd, upper.get(x..).unwrap_or_default());
            if weights[0] != 0 {
                texels = mix(texels, load(simd, lower.get(x..).unwrap_or_default()), weights);
            }
            ink |= texels;
            store(texels, &mut self.mixed[x..]);
        }
        !ink.simd_eq(0).all_true()
    }

    /// The row's pixels from `8 * group` on.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, group: usize) -> Pixels<S> {
        let Group { columns, weights, first, reach } = &self.groups[group];
        let (near, weights) = (&self.mixed[*first..], u32x8::load_array_ref(simd, weights));
        if *reach == Reach::Consecutive {
            return mix(load(simd, near), load(simd, &near[1..]), weights);
        }
        let flat = splat(simd, near[0]);
        if *reach == Reach::Near
            && ((load(simd, near) ^ flat) | (load(simd, &near[LANES..]) ^ flat)).simd_eq(0).all_true()
        {
            return flat;
        }
        let (mut before, mut after) = ([0; LANES], [0; LANES]);
        for lane in 0..LANES {
            let pair = &self.mixed[columns[lane] as usize..][..2];
            (before[lane], after[lane]) = (u32::from_ne_bytes(pair[0]), u32::from_ne_bytes(pair[1]));
        }
        mix(u32x8::load_array(simd, before), u32x8::load_array(simd, after), weights)
    }
}
