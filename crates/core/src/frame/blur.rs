//! The steps of a Gaussian blur, which all renderers share.

/// A picture is shrunk until the blur's sigma is between this many of its pixels and twice that. With a smaller sigma, the
/// shrunk pixels would show when the picture is enlarged again.
const LEAST_SHRUNK_SIGMA: f32 = 1.5;

/// How to blur a [`Picture`](super::Picture).
///
/// Shrink the picture by [`shrink`](Self::shrink). Then filter it across and down with [`weights`](Self::weights), and
/// mirror it at its edges, so that they do not darken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blur {
    sigma: f32,
}

impl Blur {
    /// The greatest sigma in pixels. A wider blur is cut to this.
    pub const SIGMA_LIMIT: f32 = 256.0;
    /// How many pixels the weights reach to each side.
    pub const RADIUS: usize = 9;

    pub(super) fn new(sigma: f32) -> Self {
        Self { sigma: if sigma > 0.0 { sigma.min(Self::SIGMA_LIMIT) } else { 0.0 } }
    }

    /// The side of each square of pixels that is averaged into one pixel. Shrinking keeps a wide blur cheap.
    pub fn shrink(&self) -> u32 {
        1 << ((self.sigma / LEAST_SHRUNK_SIGMA) as u32).max(1).ilog2()
    }

    /// The weight of a shrunk pixel itself, and then those of its neighbours on each side. The last ones can be 0.
    pub fn weights(&self) -> [f32; Self::RADIUS + 1] {
        // Shrinking and enlarging blur too, with variances of (n² - 1) / 12 and about n² / 6.
        let area = self.shrink().pow(2) as f32;
        let spread = if area > 1.0 { (area - 1.0) / 12.0 + area / 6.0 } else { 0.0 };
        let variance = (self.sigma * self.sigma - spread) / area;

        // Many small steps of diffusion give just this variance. Sampling the bell curve would not, where it is narrow.
        let steps = (variance * 3.0).ceil().max(1.0);
        let share = variance / (2.0 * steps);
        let mut weights = [0.0; 2 * Self::RADIUS];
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
