//! Small images in floating point, which can be blurred and shrunk along one axis.

use glam::{Vec2, Vec4};

use crate::frame::Texture;

/// An image with premultiplied channels from 0 to 1.
#[derive(Clone, Debug)]
pub(in crate::extract) struct Pixels {
    pub size: [usize; 2],
    pub texels: Vec<Vec4>,
}

impl Pixels {
    /// Converts an image. One that is over 2,032 texels on a side is shrunk by a whole factor, which keeps a rip map
    /// within 4,096.
    pub fn of_texels(size: [u32; 2], texels: &[[u8; 4]]) -> Self {
        const MAX_SIDE: usize = 2032;
        let whole = size.map(|side| side as usize);
        let size = whole.map(|side| side / side.div_ceil(MAX_SIDE));
        let mean = |index: usize| {
            let [columns, rows] = [(0, index % size[0]), (1, index / size[0])]
                .map(|(axis, at)| at * whole[axis] / size[axis]..(at + 1) * whole[axis] / size[axis]);
            let count = (columns.len() * rows.len()) as f32;
            let block = rows.flat_map(|y| &texels[y * whole[0]..][columns.clone()]);
            block.map(|texel| Vec4::from(texel.map(f32::from))).sum::<Vec4>() / (255.0 * count)
        };
        Self { size, texels: (0..size[0] * size[1]).map(mean).collect() }
    }

    /// Blurs along one axis, into `length` texels that span `padding` times the image. `sigma` is in lengths of the
    /// image.
    pub fn blurred(&self, axis: usize, length: usize, sigma: f64, padding: f64) -> Self {
        // This is the integral of the Gaussian, to within 0.0002.
        let below = |x: f64| 0.5 + 0.5 * (0.797_884_56 * x * (1.0 + 0.044_715 * x * x)).tanh();
        let texels = self.size[axis] as f64;
        self.filtered(axis, length, padding, 3.5 * sigma * texels, |offset| below(offset / (sigma * texels)))
    }

    /// Shrinks along one axis to `length` texels, each the mean of what it covers.
    pub fn shrunk(&self, axis: usize, length: usize) -> Self {
        let width = self.size[axis] as f64 / length as f64;
        self.filtered(axis, length, 1.0, width / 2.0, |offset| (offset / width + 0.5).clamp(0.0, 1.0))
    }

    /// Filters with a kernel that reaches `reach` texels to each side. `integral` gives the kernel's weight up to an
    /// offset in texels.
    fn filtered(&self, axis: usize, length: usize, padding: f64, reach: f64, integral: impl Fn(f64) -> f64) -> Self {
        let texels = self.size[axis] as f64;
        let taps_of = |at: usize| {
            let center = (((at as f64 + 0.5) / length as f64 - 0.5) * padding + 0.5) * texels;
            let covered = (center - reach) as usize..((center + reach).ceil() as usize).min(self.size[axis]);
            let weight = |texel: f64| (integral(texel + 1.0 - center) - integral(texel - center)) as f32;
            covered.map(|texel| (texel, weight(texel as f64))).collect::<Vec<_>>()
        };
        let taps: Vec<_> = (0..length).map(taps_of).collect();
        let mut size = self.size;
        size[axis] = length;
        let texel = |index: usize| {
            let mut at = [index % size[0], index / size[0]];
            let weighted = taps[at[axis]].iter().map(|&(texel, weight)| {
                at[axis] = texel;
                self.texels[at[1] * self.size[0] + at[0]] * weight
            });
            weighted.sum()
        };
        Self { size, texels: (0..size[0] * size[1]).map(texel).collect() }
    }

    /// A bilinear sample at a place from 0 to 1 on each axis. Outside that square, the image is transparent.
    pub fn sample(&self, place: Vec2) -> Vec4 {
        if !(place.cmpge(Vec2::ZERO).all() && place.cmple(Vec2::ONE).all()) {
            return Vec4::ZERO;
        }
        let [width, height] = self.size;
        let texel = (place * Vec2::new(width as f32, height as f32) - 0.5).max(Vec2::ZERO);
        let [x, y] = texel.to_array().map(|at| at as usize);
        let at = |x: usize, y: usize| self.texels[y.min(height - 1) * width + x.min(width - 1)];
        let in_row = |y: usize| at(x, y).lerp(at(x + 1, y), texel.x - x as f32);
        in_row(y).lerp(in_row(y + 1), texel.y - y as f32)
    }

    pub fn peak_alpha(&self) -> f32 {
        self.texels.iter().map(|texel| texel.w).fold(0.0, f32::max)
    }

    /// Writes the image times `gain` to a texture at `origin`, inside a border that wraps round the image.
    pub fn write_to(&self, texture: &mut Texture, [left, top]: [u32; 2], border: u32, gain: f32) {
        let [width, height] = self.size.map(|side| side as u32);
        for y in 0..height + 2 * border {
            let source = &self.texels[((y + height - border) % height * width) as usize..][..width as usize];
            let row = texture.row_mut(top - border + y, left - border..left + width + border);
            for (texel, source) in row.iter_mut().zip(source.iter().cycle().skip((width - border) as usize)) {
                *texel = (*source * (gain * 255.0) + 0.5).to_array().map(|level| level as u8);
            }
        }
    }
}
