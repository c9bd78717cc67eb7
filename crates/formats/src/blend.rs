//! Editors' blend modes: those of the W3C's "Compositing and Blending", with addition, subtraction and division.

use std::array;

pub(crate) use aseprite_loader::binary::blend_mode::BlendMode;
use image::RgbaImage;

/// Red, green and blue from 0 to 1, not premultiplied.
type Rgb = [f32; 3];

/// How one picture is laid on another.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Brush {
    pub mode: BlendMode,
    pub opacity: f32,
    /// Whether the mode counts for more over what is translucent, as in Aseprite.
    pub is_aseprite: bool,
}

/// Draws `image` with its top left corner at `corner`.
pub(crate) fn draw(canvas: &mut RgbaImage, image: &RgbaImage, corner: [i32; 2], brush: Brush) {
    for (x, y, pixel) in image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        let (x, y) = (x.checked_add_signed(corner[0]), y.checked_add_signed(corner[1]));
        if let Some(below) = x.zip(y).and_then(|(x, y)| canvas.get_pixel_mut_checked(x, y)) {
            below.0 = composite(below.0, pixel.0, brush);
        }
    }
}

fn composite(below: [u8; 4], above: [u8; 4], Brush { mode, opacity, is_aseprite }: Brush) -> [u8; 4] {
    if opacity == 1.0 && (below[3] == 0 || above[3] == u8::MAX && mode == BlendMode::Normal) {
        return above;
    }
    let [back @ .., back_alpha] = below.map(|level| f32::from(level) / 255.0);
    let [front @ .., front_alpha] = above.map(|level| f32::from(level) / 255.0);
    let front_alpha = front_alpha * opacity;
    if front_alpha == 0.0 {
        return below;
    }
    // The mode has no effect over nothing. The W3C weighs it by the alpha below alone; Aseprite adds the second term.
    let strength = back_alpha + if is_aseprite { (1.0 - back_alpha) * back_alpha * front_alpha } else { 0.0 };
    let front = mix(front, blend(mode, back, front), strength);
    let alpha = front_alpha + back_alpha * (1.0 - front_alpha);
    let [red, green, blue] = mix(back, front, front_alpha / alpha);
    [red, green, blue, alpha].map(|level| (level * 255.0).round() as u8)
}

fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    array::from_fn(|channel| from[channel] + (to[channel] - from[channel]) * share)
}

fn blend(mode: BlendMode, back: Rgb, front: Rgb) -> Rgb {
    let each = |formula: fn(f32, f32) -> f32| array::from_fn(|channel| formula(back[channel], front[channel]));
    match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => front,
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
        BlendMode::Addition => each(|back, front| (back + front).min(1.0)),
        BlendMode::Subtract => each(|back, front| (back - front).max(0.0)),
        BlendMode::Divide => each(divide),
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
    // A colour that has left the range is moved toward the grey of its luminosity until it fits.
    let (least, most) = extremes(shifted);
    if least < 0.0 {
        mix([wanted; 3], shifted, wanted / (wanted - least))
    } else if most > 1.0 && most > wanted {
        mix([wanted; 3], shifted, (1.0 - wanted) / (most - wanted))
    } else {
        shifted
    }
}
