//! The blend modes of image editors: those in the W3C's "Compositing and Blending", and Photoshop's additional modes.

use std::array;

use image::RgbaImage;

/// Red, green, blue and alpha, not premultiplied.
pub(crate) type Pixel = [u8; 4];
/// Red, green and blue from 0 to 1, not premultiplied.
type Rgb = [f32; 3];

pub(crate) const CLEAR: Pixel = [0; 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
    LinearBurn,
    DarkerColor,
    LighterColor,
    VividLight,
    LinearLight,
    PinLight,
    HardMix,
    /// The Porter-Duff "plus" operator, which adds alphas as well as colours.
    Plus,
    /// The Porter-Duff "destination out" operator, which erases wherever the layer has pixels.
    Erase,
    /// The Porter-Duff "destination in" operator, which erases wherever the layer is transparent.
    EraseOutside,
}

impl BlendMode {
    pub fn erases(self) -> bool {
        matches!(self, Self::Erase | Self::EraseOutside)
    }
}

/// The settings for blending one picture onto another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Brush {
    pub mode: BlendMode,
    /// The layer's opacity, which fades the result after blending.
    pub opacity: f32,
    /// Photoshop's fill opacity. In modes such as dodge and burn, fill weakens the colour before blending, and so
    /// differs from `opacity`.
    pub fill: f32,
    /// Whether a pixel's alpha acts as `fill`, and not as `opacity`.
    pub alpha_is_fill: bool,
    /// Whether to use Aseprite's formula, in which the blend mode has more effect over a translucent backdrop.
    pub is_aseprite: bool,
}

impl Brush {
    pub const PLAIN: Self =
        Self { mode: BlendMode::Normal, opacity: 1.0, fill: 1.0, alpha_is_fill: false, is_aseprite: false };
}

/// Draws `image` with its top left corner at `corner`.
pub(crate) fn draw(canvas: &mut RgbaImage, image: &RgbaImage, corner: [i32; 2], brush: Brush) {
    for (x, y, pixel) in image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        let position = x.checked_add_signed(corner[0]).zip(y.checked_add_signed(corner[1]));
        if let Some(below) = position.and_then(|(x, y)| canvas.get_pixel_mut_checked(x, y)) {
            below.0 = composite(below.0, pixel.0, brush);
        }
    }
}

pub(crate) fn composite(below: Pixel, above: Pixel, brush: Brush) -> Pixel {
    let Brush { mode, opacity, fill, alpha_is_fill, is_aseprite } = brush;
    if above[3] == 0 && mode != BlendMode::EraseOutside {
        return below;
    }
    let replaces = below[3] == 0 && !mode.erases() || above[3] == u8::MAX && mode == BlendMode::Normal;
    if replaces && opacity * fill == 1.0 {
        return above;
    }
    let [back @ .., back_alpha] = below.map(fraction);
    let [front @ .., own_alpha] = above.map(fraction);
    let front_alpha = own_alpha * opacity * fill;
    match mode {
        BlendMode::Erase => return faded(below, 1.0 - front_alpha),
        BlendMode::EraseOutside => return faded(below, front_alpha),
        BlendMode::Plus => {
            let sum = array::from_fn(|channel| back[channel] * back_alpha + front[channel] * front_alpha);
            return unpremultiplied(sum, (back_alpha + front_alpha).min(1.0));
        }
        _ => {}
    }
    let coverage = if alpha_is_fill { opacity } else { opacity * own_alpha };
    let fill = if alpha_is_fill { fill * own_alpha } else { fill };
    // The W3C's formula weights the blend mode by the backdrop's alpha alone. Aseprite adds the second term.
    let strength = back_alpha + if is_aseprite { (1.0 - back_alpha) * back_alpha * front_alpha } else { 0.0 };
    let painted = mix(front.map(|level| level * fill), blend_with_fill(mode, back, front, fill), strength);
    let color = mix(back.map(|level| level * back_alpha), painted, coverage);
    unpremultiplied(color, front_alpha + back_alpha * (1.0 - front_alpha))
}

/// Interpolates between two pixels with premultiplied alpha. A `share` of 0 gives `from`, and 1 gives `to`.
pub(crate) fn cross_fade(from: Pixel, to: Pixel, share: f32) -> Pixel {
    if from == to || share == 1.0 {
        return to;
    }
    let [from @ .., from_alpha] = from.map(fraction);
    let [to @ .., to_alpha] = to.map(fraction);
    let color = mix(from.map(|level| level * from_alpha), to.map(|level| level * to_alpha), share);
    unpremultiplied(color, from_alpha + (to_alpha - from_alpha) * share)
}

/// The pixel with its alpha multiplied by `share`.
pub(crate) fn faded([red, green, blue, alpha]: Pixel, share: f32) -> Pixel {
    match level_of(fraction(alpha) * share) {
        0 => CLEAR,
        alpha => [red, green, blue, alpha],
    }
}

pub(crate) fn fraction(level: u8) -> f32 {
    f32::from(level) / 255.0
}

pub(crate) fn level_of(fraction: f32) -> u8 {
    (fraction * 255.0 + 0.5) as u8
}

fn unpremultiplied([red, green, blue]: Rgb, alpha: f32) -> Pixel {
    if level_of(alpha) == 0 { CLEAR } else { [red / alpha, green / alpha, blue / alpha, alpha].map(level_of) }
}

fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

/// Blends two colours with Photoshop's fill opacity. In eight modes, a lower fill moves the front colour toward the
/// colour that has no effect in that mode. In the other modes, fill fades the result.
fn blend_with_fill(mode: BlendMode, back: Rgb, front: Rgb, fill: f32) -> Rgb {
    let from_neutral = |neutral: f32| blend(mode, back, mix([neutral; 3], front, fill));
    match mode {
        _ if fill == 1.0 => blend(mode, back, front),
        BlendMode::Addition | BlendMode::ColorDodge | BlendMode::Difference => from_neutral(0.0),
        BlendMode::VividLight | BlendMode::LinearLight => from_neutral(0.5),
        BlendMode::ColorBurn | BlendMode::LinearBurn => from_neutral(1.0),
        BlendMode::HardMix => {
            array::from_fn(|channel| ((back[channel] - (1.0 - front[channel]) * fill) / (1.0 - fill)).clamp(0.0, 1.0))
        }
        _ => mix(back, blend(mode, back, front), fill),
    }
}

fn blend(mode: BlendMode, back: Rgb, front: Rgb) -> Rgb {
    let each = |formula: fn(f32, f32) -> f32| array::from_fn(|channel| formula(back[channel], front[channel]));
    match mode {
        BlendMode::Normal => front,
        BlendMode::Erase | BlendMode::EraseOutside => back,
        BlendMode::Multiply => each(|back, front| back * front),
        BlendMode::Screen => each(screen),
        BlendMode::Overlay => each(|back, front| hard_light(front, back)),
        BlendMode::Darken => each(f32::min),
        BlendMode::Lighten => each(f32::max),
        BlendMode::ColorDodge => each(|back, front| divide(back, 1.0 - front)),
        BlendMode::ColorBurn => each(|back, front| 1.0 - divide(1.0 - back, front)),
        BlendMode::HardLight => each(hard_light),
        BlendMode::SoftLight => each(soft_light),
        BlendMode::Difference => each(|back, front| (back - front).abs()),
        BlendMode::Exclusion => each(|back, front| back + front - 2.0 * back * front),
        BlendMode::Hue => with_luminosity(with_saturation(front, saturation(back)), luminosity(back)),
        BlendMode::Saturation => with_luminosity(with_saturation(back, saturation(front)), luminosity(back)),
        BlendMode::Color => with_luminosity(front, luminosity(back)),
        BlendMode::Luminosity => with_luminosity(back, luminosity(front)),
        BlendMode::Addition | BlendMode::Plus => each(|back, front| (back + front).min(1.0)),
        BlendMode::Subtract => each(|back, front| (back - front).max(0.0)),
        BlendMode::Divide => each(divide),
        BlendMode::LinearBurn => each(|back, front| (back + front - 1.0).max(0.0)),
        BlendMode::DarkerColor if luminosity(front) < luminosity(back) => front,
        BlendMode::LighterColor if luminosity(front) > luminosity(back) => front,
        BlendMode::DarkerColor | BlendMode::LighterColor => back,
        BlendMode::VividLight => each(vivid_light),
        BlendMode::LinearLight => each(|back, front| (back + 2.0 * front - 1.0).clamp(0.0, 1.0)),
        BlendMode::PinLight => each(|back, front| back.max(2.0 * front - 1.0).min(2.0 * front)),
        BlendMode::HardMix => each(|back, front| f32::from(burn_or_dodge(back, front) >= 0.5)),
    }
}

fn screen(back: f32, front: f32) -> f32 {
    back + front - back * front
}

fn divide(level: f32, by: f32) -> f32 {
    if level == 0.0 { 0.0 } else { (level / by).min(1.0) }
}

fn hard_light(back: f32, front: f32) -> f32 {
    if front <= 0.5 { back * 2.0 * front } else { screen(back, 2.0 * front - 1.0) }
}

/// The vivid light blend mode. A pure black or white front value is kept, whatever the back value is.
fn vivid_light(back: f32, front: f32) -> f32 {
    if front == 0.0 || front == 1.0 { front } else { burn_or_dodge(back, front) }
}

fn burn_or_dodge(back: f32, front: f32) -> f32 {
    if front <= 0.5 { 1.0 - divide(1.0 - back, 2.0 * front) } else { divide(back, 2.0 - 2.0 * front) }
}

fn soft_light(back: f32, front: f32) -> f32 {
    if front <= 0.5 {
        return back - (1.0 - 2.0 * front) * back * (1.0 - back);
    }
    let lightest = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
    back + (2.0 * front - 1.0) * (lightest - back)
}

fn luminosity([red, green, blue]: Rgb) -> f32 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

fn extremes([red, green, blue]: Rgb) -> (f32, f32) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturation(color: Rgb) -> f32 {
    let (least, most) = extremes(color);
    most - least
}

fn with_saturation(color: Rgb, wanted: f32) -> Rgb {
    let (least, most) = extremes(color);
    if most > least { color.map(|level| (level - least) * wanted / (most - least)) } else { [0.0; 3] }
}

fn with_luminosity(color: Rgb, wanted: f32) -> Rgb {
    let shift = wanted - luminosity(color);
    let shifted = color.map(|level| level + shift);
    // A colour that is out of range is moved toward the grey of the same luminosity until the colour fits.
    let (least, most) = extremes(shifted);
    if least < 0.0 {
        mix([wanted; 3], shifted, wanted / (wanted - least))
    } else if most > 1.0 && most > wanted {
        mix([wanted; 3], shifted, (1.0 - wanted) / (most - wanted))
    } else {
        shifted
    }
}
