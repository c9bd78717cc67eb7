//! The steps of a Gaussian blur, which all renderers share.

/// A picture is downsampled until the blur's sigma, in downsampled pixels, is between this value and twice this value.
/// With a smaller sigma, the coarse pixels would show when the picture is enlarged again.
const MIN_SHRUNK_SIGMA: f32 = 1.5;

/// The parameters of the Gaussian blur of a [`Picture`](super::Picture).
///
/// Downsample the picture by [`shrink`](Self::shrink). Then filter the picture horizontally and vertically with
/// [`weights`](Self::weights). Mirror the picture at its edges, so that the edges do not darken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blur {
    sigma: f32,
}

impl Blur {
    /// The greatest sigma in pixels. A wider blur is clamped to this limit.
    pub const SIGMA_LIMIT: f32 = 256.0;
    /// The radius of the blur's kernel: how many pixels the weights reach to each side.
    pub const RADIUS: usize = 9;

    pub(super) fn new(sigma: f32) -> Self {
        Self { sigma: if sigma > 0.0 { sigma.min(Self::SIGMA_LIMIT) } else { 0.0 } }
    }

    /// The downsampling factor: the side of each square of pixels that is averaged into one pixel. Downsampling keeps a
    /// wide blur cheap.
    pub fn shrink(&self) -> u32 {
        1 << ((self.sigma / MIN_SHRUNK_SIGMA) as u32).max(1).ilog2()
    }

    /// Whether the blur changes nothing.
    pub fn is_none(&self) -> bool {
        self.sigma == 0.0
    }

    /// The distance of the last of the [`weights`](Self::weights) that is not 0.
    pub fn radius(&self) -> usize {
        self.weights().iter().rposition(|&weight| weight > 0.0).unwrap_or(0)
    }

    /// How many pixels away the blur can carry a colour, with its downsampling and upsampling.
    pub fn reach(&self) -> u32 {
        let radius = self.radius() as u32;
        if self.shrink() == 1 { radius } else { (radius + 2) * self.shrink() }
    }

    /// One half of the symmetric kernel: the weights of the downsampled pixels at each distance from the centre, from 0
    /// up. The last weights can be 0.
    pub fn weights(&self) -> [f32; Self::RADIUS + 1] {
        // Downsampling and upsampling by n also blur, with variances of (n² - 1) / 12 and about n² / 6.
        let area = self.shrink().pow(2) as f32;
        let spread = if area > 1.0 { (area - 1.0) / 12.0 + area / 6.0 } else { 0.0 };
        let variance = (self.sigma * self.sigma - spread) / area;

        // Many small steps of diffusion give a kernel with exactly this variance. Sampling a narrow Gaussian curve
        // would not.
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
