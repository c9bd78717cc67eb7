//! Colours the pixels of a floor's band, or of a reflection. `shaders/floor.wgsl` takes the same steps.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use multiplane_core::{
    Filter,
    frame::{Command, FloorBand, FloorShading},
};

use crate::{
    gather::Gather,
    simd::{Light, Pixel, Pixels, lit, mix, multiply, smoothstep, splat, weight, whitened, whole},
    texels::Texels,
};

const FARTHEST: f32 = 1e9;
/// A footprint that is this many times a blur's variance, in pixels squared, blurs the image about as much.
const BLUR_VARIANCE: f32 = 5.0;

pub(crate) struct FloorSampler<'a> {
    shading: &'a FloorShading,
    transform: [[f32; 2]; 3],
    /// The size of a pixel in quad coordinates.
    pixel: f32,
    filter: Filter,
    is_reflection: bool,
    /// The rip map or the mirror image.
    texture: Option<Gather<'a>>,
    tint: Pixel,
}

/// The parts of the floor that eight pixels show.
struct Spots<S: Simd> {
    pixel: [f32x8<S>; 2],
    /// The pixels' positions in quad coordinates.
    point: [f32x8<S>; 2],
    distance: f32x8<S>,
    depth: f32x8<S>,
}

impl<'a> FloorSampler<'a> {
    pub fn new(band: &'a FloorBand, command: &Command, texture: Option<Texels<'a>>) -> Self {
        let transform @ [[a, b], ..] = command.transform;
        let ambient = <[u8; 4]>::from(command.ambient);
        Self {
            shading: &band.shading,
            transform,
            pixel: 1.0 / a.hypot(b),
            filter: command.draw.filter,
            is_reflection: band.reflects.is_some(),
            texture: texture.map(Gather::new),
            tint: std::array::from_fn(|channel| (band.shading.tint[channel] * f32::from(ambient[channel]) + 0.5) as u8),
        }
    }

    /// The colours of the eight pixels that start at (x, y).
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, x: u32, y: u32, light: Option<Light<S>>) -> Pixels<S> {
        let spots = self.spots(simd, x, y);
        let picture = match &self.texture {
            None => splat(simd, [255; 4]),
            Some(texture) if self.is_reflection => self.mirror_image(texture, &spots),
            Some(texture) => self.image(texture, &spots),
        };
        let FloorShading { fog, fog_density, fade, .. } = *self.shading;
        let bytes = |color: [f32; 4]| color.map(|channel| (channel * 255.0 + 0.5) as u8);
        let mut color = if self.tint == [255; 4] { picture } else { multiply(picture, splat(simd, self.tint)) };
        if let Some(light) = light {
            color = lit(color, light);
        }
        if fog[3] * fog_density > 0.0 {
            let share = (-exp_of_minus((spots.depth - 1.0).max(0.0) * fog_density) + 1.0) * fog[3];
            let all_fog = multiply(splat(simd, bytes([fog[0], fog[1], fog[2], 1.0])), whitened(color));
            color = mix(color, all_fog, weight(share));
        }
        if fade[0] != 0.0 {
            color = mix(splat(simd, [0; 4]), color, weight(smoothstep(spots.point[1] * fade[0] + fade[1])));
        }
        color
    }

    #[inline(always)]
    fn spots<S: Simd>(&self, simd: S, x: u32, y: u32) -> Spots<S> {
        let FloorShading { height, depth, .. } = *self.shading;
        let [x_axis, y_axis, translation] = self.transform;
        let xs = f32x8::load_array(simd, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5]) + x as f32;
        let pixel = [xs, f32x8::splat(simd, y as f32 + 0.5)];
        let [across, down] = [pixel[0] - translation[0], pixel[1] - translation[1]];
        let area = self.pixel * self.pixel;
        let point = [(across * x_axis[0] + down * x_axis[1]) * area, (across * y_axis[0] + down * y_axis[1]) * area];
        let distance = match height {
            0.0 => f32x8::splat(simd, 1.0),
            _ => (f32x8::splat(simd, height.abs()) / point[1].abs().max(1e-9)).min(FARTHEST),
        };
        Spots { pixel, point, distance, depth: (distance * depth[0] + depth[1]).max(1e-6) }
    }

    #[inline(always)]
    fn image<S: Simd>(&self, texture: &Gather<'_>, Spots { point, distance, depth, .. }: &Spots<S>) -> Pixels<S> {
        let FloorShading { origin, scale, focus, blur, .. } = *self.shading;
        let one = f32x8::splat(depth.simd, 1.0);
        let sigma = (one / *depth - focus) * blur;
        let spread = (sigma * sigma * BLUR_VARIANCE + 1.0).sqrt();
        let slope = one / point[1].abs().max(1e-9);
        let shear = point[0] * slope;
        let pixel = spread * *distance * self.pixel;
        let across =
            self.levels(0, point[0] * *distance * scale[0] + origin[0], (shear * shear + 1.0).sqrt() * pixel, spread);
        let down = self.levels(1, *distance * scale[1] + origin[1], slope * pixel, spread);
        let upper = Self::between_levels(texture, &across, down.places[0]);
        if down.part.simd_eq(0).all_true() {
            upper
        } else {
            mix(upper, Self::between_levels(texture, &across, down.places[1]), down.part)
        }
    }

    /// Where to sample along one axis of the rip map, for pixels that are at `copies` and cover `length` of the floor.
    #[inline(always)]
    fn levels<S: Simd>(&self, axis: usize, copies: f32x8<S>, length: f32x8<S>, spread: f32x8<S>) -> Levels<S> {
        let simd = copies.simd;
        let one = f32x8::splat(simd, 1.0);
        let texels = self.shading.texels[axis];
        let footprint = length * (self.shading.scale[axis].abs() * texels);
        let mut texel = (copies - copies.floor()) * texels;
        if self.filter != Filter::Linear {
            let soft = if self.filter == Filter::Nearest { footprint * (one - one / spread) } else { footprint };
            let width = footprint.simd_lt(1.0).select(soft.max(1e-3), one);
            let edge = (texel + 0.5).floor();
            texel = edge + ((texel - edge) / width).max(-0.5).min(0.5);
        }
        let uv = texel * (1.0 / texels);
        let last = (texels as u32).ilog2() as f32;
        let level = rough_log2(footprint.max(1.0)).min(last);
        let sharper = level.floor();
        let places = [place_in_level(uv, sharper, texels), place_in_level(uv, (sharper + 1.0).min(last), texels)];
        Levels { places, part: weight(level - sharper) }
    }

    #[inline(always)]
    fn between_levels<S: Simd>(texture: &Gather<'_>, across: &Levels<S>, y: f32x8<S>) -> Pixels<S> {
        let sharper = texture.bilinear(across.places[0], y);
        if across.part.simd_eq(0).all_true() {
            sharper
        } else {
            mix(sharper, texture.bilinear(across.places[1], y), across.part)
        }
    }

    #[inline(always)]
    fn mirror_image<S: Simd>(
        &self,
        texture: &Gather<'_>,
        Spots { pixel, point, distance, depth }: &Spots<S>,
    ) -> Pixels<S> {
        let FloorShading { limits, origin, scale, height, ripple, clock, .. } = *self.shading;
        let u = point[0] * *distance * scale[0] + origin[0];
        let v = if height == 0.0 { point[1] } else { rough_log2(*depth) } * scale[1] + origin[1];
        let bend = wave(u + v * 3.0);
        let across = wave(v * 8.0 + clock + bend * 0.3) * 0.6 + wave(v * 19.0 - 2.0 * clock + u) * 0.4;
        let down = wave(v * 13.0 - clock - bend * 0.5) * 0.4;
        let reach = f32x8::splat(u.simd, ripple) / *distance;
        let [x_axis, y_axis, _] = self.transform;
        let x = pixel[0] + (across * x_axis[0] + down * y_axis[0]) * reach;
        let y = pixel[1] + (across * x_axis[1] + down * y_axis[1]) * reach;
        texture.bilinear(x.max(limits[0]).min(limits[2]), y.max(limits[1]).min(limits[3]))
    }
}

/// The places of eight pixels in two neighbouring levels of a rip map, along one axis.
struct Levels<S: Simd> {
    places: [f32x8<S>; 2],
    /// The weight of the second level, out of 256.
    part: u32x8<S>,
}

#[inline(always)]
fn place_in_level<S: Simd>(uv: f32x8<S>, level: f32x8<S>, texels: f32) -> f32x8<S> {
    let halved: f32x8<S> = (whole(-level + 127.0) << 23).bitcast();
    let length = (halved * texels).floor();
    (level - length + texels) * 2.0 + 1.0 + uv * length
}

/// The base 2 logarithm, joined by straight lines between the powers of two.
#[inline(always)]
fn rough_log2<S: Simd>(number: f32x8<S>) -> f32x8<S> {
    let bits: i32x8<S> = number.bitcast();
    let scaled: f32x8<S> = (bits - (127 << 23)).to_float();
    scaled * (1.0 / (1 << 23) as f32)
}

/// A wave from -1 to 1 with a period of 1, made of parabolas.
#[inline(always)]
fn wave<S: Simd>(phase: f32x8<S>) -> f32x8<S> {
    let swing = (phase - phase.floor()) * 2.0 - 1.0;
    swing * (-swing.abs() + 1.0) * 4.0
}

/// `exp(-x)` for an x that is not negative, to within 0.0002.
#[inline(always)]
fn exp_of_minus<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    let eighth = x.min(32.0) * 0.125;
    let mut power = ((eighth * (1.0 / 6.0) + 0.5) * eighth + 1.0) * eighth + 1.0;
    for _ in 0..3 {
        power *= power;
    }
    f32x8::splat(x.simd, 1.0) / power
}
