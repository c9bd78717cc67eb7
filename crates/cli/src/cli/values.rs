//! The types and parsers of flag values.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use multiplane_app::RendererChoice;
use multiplane_core::{Color, Rect};
use multiplane_raster::Rasterizer;

/// The latest time, and the longest duration, that a flag accepts, in seconds.
pub const MAX_SECONDS: f64 = 1e6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Renderer {
    /// Use a hardware GPU if there is one, and otherwise the CPU
    #[default]
    Auto,
    /// Use wgpu, even if it has only a software driver
    Gpu,
    /// Use the CPU renderer
    Cpu,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Filter {
    /// Nearest-neighbour sampling, for pixel art at a whole scale
    Nearest,
    /// Bilinear sampling with mipmaps, for painted art
    Linear,
    /// Area sampling, which keeps pixel art crisp at any scale
    Sharp,
}

impl From<Renderer> for RendererChoice {
    fn from(flag: Renderer) -> Self {
        match flag {
            Renderer::Auto => Self::Auto,
            Renderer::Gpu => Self::Gpu,
            Renderer::Cpu => Self::Cpu,
        }
    }
}

impl From<Filter> for multiplane_core::Filter {
    fn from(flag: Filter) -> Self {
        match flag {
            Filter::Nearest => Self::Nearest,
            Filter::Linear => Self::Linear,
            Filter::Sharp => Self::Sharp,
        }
    }
}

pub fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
    }
}

/// Parses a time into seconds. Accepts plain seconds, `M:SS` or `H:MM:SS`.
pub fn moment(text: &str) -> Result<f64, &'static str> {
    const RANGE: RangeInclusive<f64> = 0.0..=MAX_SECONDS;
    let seconds = text.splitn(3, ':').try_fold(0.0, |sum, part| Some(sum * 60.0 + number(RANGE)(part).ok()?));
    seconds
        .filter(|seconds| RANGE.contains(seconds))
        .ok_or("expected seconds from 0 to 1000000, or a time such as 1:30")
}

/// Parses a time as [`moment`] does, but also accepts a leading minus sign.
pub fn shift(text: &str) -> Result<f64, &'static str> {
    let (sign, rest) = text.trim().strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    moment(rest).map(|seconds| sign * seconds).map_err(|_| "expected seconds such as -12.5, or a time such as 1:30")
}

pub fn rate(text: &str) -> Result<f64, &'static str> {
    let fraction = pair(text, &['/'], |part| part.parse::<f64>().ok()).map(|[above, below]| above / below);
    let rate = fraction.or_else(|| text.trim().parse().ok()).filter(|rate| (0.01..=1000.0).contains(rate));
    rate.ok_or("expected a number from 0.01 to 1000, or a fraction such as 30000/1001")
}

fn pair<T>(text: &str, separators: &[char], read: impl Fn(&str) -> Option<T>) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([read(first.trim())?, read(second.trim())?])
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=Rasterizer::SIDE_LIMIT).contains(side));
    pair(text, &['x', 'X', '×'], side)
        .ok_or_else(|| format!("expected a size such as 1280x720, with sides from 1 to {}", Rasterizer::SIDE_LIMIT))
}

pub fn point(text: &str) -> Result<[f64; 2], &'static str> {
    pair(text, &[','], |side| number(-1e15..=1e15)(side).ok()).ok_or("expected a point such as 400,-120")
}

pub fn rectangle(text: &str) -> Result<Rect, &'static str> {
    let numbers: Result<Vec<f64>, _> = text.split(',').map(number(0.0..=1e6)).collect();
    match numbers.as_deref() {
        Ok(&[x, y, width, height]) if width >= 1.0 && height >= 1.0 => Ok(Rect::new([x, y], [x + width, y + height])),
        _ => Err("expected X,Y,W,H in pixels from the top left, such as 0,480,320,240"),
    }
}

pub fn background(text: &str) -> Result<Color, &'static str> {
    match text.to_lowercase().as_str() {
        "none" | "transparent" => Ok(Color::TRANSPARENT),
        "black" => Ok(Color::BLACK),
        "white" => Ok(Color::WHITE),
        // Shells treat # as the start of a comment, so the # of a hex colour is optional.
        hex => format!("#{}", hex.trim_start_matches('#')).parse().map_err(|_| "expected \"#rrggbb\" or none"),
    }
}
