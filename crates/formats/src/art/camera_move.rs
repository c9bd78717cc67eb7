//! The ways in which a camera can move over art.

use super::order::words_in;

/// How the camera moves over layered art.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CameraMove {
    /// The camera scrolls to the right for ever.
    Run,
    /// The camera moves in a little, and then swings from side to side.
    Sway,
    /// The camera moves in through the layers, and out again.
    Push,
    /// The camera stands still.
    Still,
}

/// A view at which a swaying or pushing camera turns round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TurningPoint {
    /// How far the camera is to the right of its rest position.
    pub x: f64,
    /// The zoom, relative to the zoom at rest.
    pub zoom: f64,
}

/// A layer with "cloud" in its name drifts, unless the camera runs. So does one with a word that ends in one of these.
const DRIFTERS: [&str; 6] = ["fog", "foggy", "mist", "misty", "haze", "smoke"];

impl CameraMove {
    /// The usual length of a sway or a push, there and back, in seconds.
    pub const SECONDS: f64 = 12.0;

    /// The camera's speed to the right, in a view of this height.
    pub fn speed(self, height: f64) -> Option<f64> {
        const SECONDS_PER_HEIGHT: f64 = 5.0;
        /// A pixel-art character runs at about this speed.
        const MIN_SPEED: f64 = 128.0;
        (self == Self::Run).then(|| (height / SECONDS_PER_HEIGHT).max(MIN_SPEED))
    }

    /// The two ends of a move that goes there and back in `seconds`, in a view of this width. Neither end shows
    /// anything that the view at rest does not. A shorter move goes less far, so that it is no faster.
    pub fn turning_points(self, width: f64, seconds: f64) -> Option<[TurningPoint; 2]> {
        const SWAY_ZOOM: f64 = 0.1;
        const PUSH_ZOOM: f64 = 0.2;
        let strength = (seconds / Self::SECONDS).min(1.0);
        match self {
            Self::Sway => {
                let zoom = 1.0 + SWAY_ZOOM * strength;
                let margin = width / 2.0 * (1.0 - 1.0 / zoom);
                Some([margin, -margin].map(|x| TurningPoint { x, zoom }))
            }
            Self::Push => Some([1.0 + PUSH_ZOOM * strength, 1.0].map(|zoom| TurningPoint { x: 0.0, zoom })),
            Self::Run | Self::Still => None,
        }
    }

    /// The speed at which a layer of this name scrolls by itself, in a view of this height. Only clouds and their like
    /// do.
    pub fn drift(self, layer_name: &str, height: f64) -> Option<f64> {
        const SECONDS_PER_HEIGHT: f64 = 60.0;
        let drifts = |word: &String| {
            word.contains("cloud") || DRIFTERS.iter().any(|end| word.trim_end_matches('s').ends_with(end))
        };
        (self != Self::Run && words_in(layer_name).iter().any(drifts)).then(|| -height / SECONDS_PER_HEIGHT)
    }
}
