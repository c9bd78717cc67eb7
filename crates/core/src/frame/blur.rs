//! How the blurred draws of a frame become pictures to blur, and how each is blurred.

use std::ops::Range;

use crate::frame::{Blend, Draw, Frame, Quad, Viewport};

/// A picture is shrunk until the blur is between this many of its pixels and twice that. Any less, and its pixels
/// would show when it is enlarged again.
const LEAST_SHRUNK_SIGMA: f32 = 1.5;
/// A layer that changes its blend mode more often than this is drawn mode by mode.
const MOST_RUNS: usize = 4;
/// Shadows go beneath things, and lights over them.
const MODES: [Blend; 4] = [Blend::Multiply, Blend::Normal, Blend::Screen, Blend::Add];

/// Draws that are blurred as one picture. See [`Frame::blurs`].
///
/// Fill a picture of the viewport's size with [`background`](Self::background), and do the draws on it. Shrink it by
/// [`shrink`](Self::shrink), filter it across and down with [`weights`](Self::weights). Mirror it at its edges, so that
/// they do not darken. In place of the draws, draw it as [`quad`](Self::quad) with linear sampling and `blend`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blur {
    /// Indices into [`Frame::draws`]. Of these, it has the draws that have its blend mode.
    pub draws: Range<usize>,
    /// How its draws combine with each other, and the result with what is behind.
    pub blend: Blend,
    /// That of its draws.
    pub viewport: Viewport,
    /// That of its draws. It applies to the result, and not to them, so that the line does not darken.
    pub clip: Option<[f32; 3]>,
    sigma: f32,
}

impl Blur {
    /// The most that a frame has. Any further draws are left sharp.
    pub const LIMIT: usize = 64;
    /// The greatest [`Draw::blur`].
    pub const SIGMA_LIMIT: f32 = 256.0;
    /// How far its weights reach to each side.
    pub const RADIUS: usize = 9;

    /// The premultiplied colour that changes nothing in its blend mode.
    pub fn background(&self) -> [u8; 4] {
        if self.blend == Blend::Multiply { [255; 4] } else { [0; 4] }
    }

    /// The side of the squares of pixels that each become one, by their mean. It keeps a wide blur cheap.
    pub fn shrink(&self) -> u32 {
        1 << ((self.sigma / LEAST_SHRUNK_SIGMA) as u32).max(1).ilog2()
    }

    /// Shows the shrunk picture, as a texture of its own, at its full size. Its `rect` is in pixels of the target.
    pub fn quad(&self) -> Quad {
        let (Viewport { origin: [x, y], size }, shrink) = (self.viewport, self.shrink());
        let [width, height] = size.map(|side| side.div_ceil(shrink));
        let rect = [x, y, x + width * shrink, y + height * shrink].map(|edge| edge as f32);
        Quad { rect, source: [0, 0, width as u16, height as u16], color: [255; 4], ..Quad::default() }
    }

    /// The weight of a shrunk pixel itself, and then those of its neighbours on each side. The last ones can be 0.
    pub fn weights(&self) -> [f32; Self::RADIUS + 1] {
        // Shrinking and enlarging blur too, with variances of (n² - 1) / 12 and about n² / 6.
        let area = self.shrink().pow(2) as f32;
        let spread = if area > 1.0 { (area - 1.0) / 12.0 + area / 6.0 } else { 0.0 };
        let variance = (self.sigma * self.sigma - spread) / area;

        // Many small steps of diffusion give just this variance. Sampling the bell curve would not, where it is narrow.
        let steps = (variance * 3.0).ceil().max(1.0);
        let (share, mut weights) = (variance / (2.0 * steps), [0.0; 2 * Self::RADIUS]);
        weights[0] = 1.0;
        for _ in 0..steps as u32 {
            let at = |distance: usize| weights.get(distance).copied().unwrap_or(0.0);
            weights = std::array::from_fn(|n| at(n) + share * (at(n.abs_diff(1)) + at(n + 1) - 2.0 * at(n)));
        }
        let radius = ((variance.sqrt() * 3.0).ceil() as usize).min(Self::RADIUS);
        let total = weights[..=radius].iter().sum::<f32>() * 2.0 - weights[0];
        std::array::from_fn(|distance| if distance <= radius { weights[distance] / total } else { 0.0 })
    }
}

impl Frame {
    /// The pictures to blur, in drawing order. A layer gives one, or up to four if it mixes blend modes.
    pub fn blurs(&self) -> Vec<Blur> {
        let picture = |draw: &Draw| (draw.blur, draw.layer, draw.viewport, draw.clip);
        let (mut blurs, mut end) = (Vec::new(), 0);
        for layer in self.draws.chunk_by(|a, b| picture(a) == picture(b)) {
            let start = end;
            end += layer.len();
            let viewport = layer[0].viewport.within(self.size);
            if layer[0].blur > 0.0 && !viewport.size.contains(&0) {
                let sigma = layer[0].blur.min(Blur::SIGMA_LIMIT);
                let parts = parts_of(layer, start);
                if blurs.len() + parts.len() > Blur::LIMIT {
                    break;
                }
                blurs.extend(parts.into_iter().map(|(draws, blend)| Blur {
                    draws,
                    blend,
                    viewport,
                    clip: layer[0].clip,
                    sigma,
                }));
            }
        }
        blurs
    }
}

/// `start` is the index of the layer's first draw.
fn parts_of(layer: &[Draw], start: usize) -> Vec<(Range<usize>, Blend)> {
    let runs = layer.chunk_by(|a, b| a.blend == b.blend);
    if runs.clone().count() > MOST_RUNS {
        let used = MODES.into_iter().filter(|&mode| layer.iter().any(|draw| draw.blend == mode));
        return used.map(|mode| (start..start + layer.len(), mode)).collect();
    }
    let place = |end: &mut usize, run: &[Draw]| {
        *end += run.len();
        Some((*end - run.len()..*end, run[0].blend))
    };
    runs.scan(start, place).collect()
}
