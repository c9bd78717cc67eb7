//! Where the inputs' chat box goes in the picture.

use multiplane_core::{ChatBox, Color, Rect};

/// The place of a chat box in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BoxPlace {
    /// A strip down the left side, as wide as [`side_width`](Self::side_width) says.
    Left,
    /// Such a strip down the right side.
    Right,
    /// The whole picture.
    Full,
    /// A rectangle of logical pixels.
    At(Rect),
}

impl BoxPlace {
    /// The width of a box at the side of a picture of this height, or 0 for any other box. The width is even, as most
    /// video codecs need.
    pub fn side_width(self, height: f64) -> f64 {
        const SHARE_OF_HEIGHT: f64 = 0.44;
        const NARROWEST: f64 = 260.0;
        match self {
            Self::Left | Self::Right => ((height * SHARE_OF_HEIGHT).max(NARROWEST) / 2.0).round() * 2.0,
            Self::Full | Self::At(_) => 0.0,
        }
    }

    /// The box in a picture of this size, in logical pixels. What lies outside the picture is cut off.
    pub(crate) fn rect(self, size @ [width, height]: [f64; 2]) -> Rect {
        let picture = Rect::new([0.0; 2], size);
        let rect = match self {
            Self::Left => Rect::new([0.0; 2], [self.side_width(height), height]),
            Self::Right => Rect::new([width - self.side_width(height), 0.0], size),
            Self::Full => picture,
            Self::At(rect) => rect,
        };
        Rect::new(picture.clamp(rect.min), picture.clamp(rect.max))
    }

    /// The width of the box in ems, if no text size is given. A wide box gets longer lines, and not huge text.
    pub(crate) fn usual_ems(self, size: [f64; 2]) -> f64 {
        const EMS_IN_PICTURE: f64 = 24.0;
        const SMALLEST_EM: f64 = 13.0;
        let width = self.rect(size).size()[0];
        let largest_em = (size[0].min(size[1]) / EMS_IN_PICTURE).max(SMALLEST_EM);
        width / (width / ChatBox::default().width).clamp(SMALLEST_EM, largest_em)
    }

    /// The colour behind the messages, unless another is given.
    pub(crate) fn usual_background(self) -> Color {
        match self {
            Self::Left | Self::Right => ChatBox::SOLID,
            Self::Full => Color::TRANSPARENT,
            Self::At(_) => ChatBox::TRANSLUCENT,
        }
    }
}
