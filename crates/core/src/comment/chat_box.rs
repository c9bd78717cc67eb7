//! The settings of a chat box.

use crate::{frame::Color, math::positive_or};

/// Makes a display a chat box: messages stack up from the bottom, and older ones scroll out at the top.
///
/// Set [`CommentSettings::chat_box`](crate::CommentSettings::chat_box) before you measure comments, since a message
/// wraps to the box. The box is scaled to the display's width. It shows every scheduled message but positioned ones,
/// and the settings for lanes do not apply to it.
///
/// ```
/// use multiplane_core::*;
///
/// // The box is 20 ems of 25 pixels wide, so it fits this display at a scale of 1.
/// let stage = Stage::new([500, 300]);
/// let mut display = CommentDisplay::new(CommentSettings::default().with_chat_box(ChatBox::default()));
/// display.schedule([1.0, 2.0].map(|time| Comment::new("hello").with_size([500.0, 40.0]).with_time(time)));
/// display.clock.seek(3.0);
/// display.refresh(&stage);
/// assert!(display.placed().map(|placed| placed.flight.y).eq([220.0, 260.0]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct ChatBox {
    /// The box's width, in ems of [`CommentSettings::font_size`](crate::CommentSettings::font_size).
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub width: f64,
    /// The colour behind the messages. Text is made lighter or darker until it can be read on this colour.
    pub background: Color,
    /// Whether each message starts with its [`time`](crate::Comment::time).
    pub timestamps: bool,
    /// The seconds after which a message fades out. With `None`, it stays until newer messages push it out.
    pub fade_after: Option<f64>,
}

impl ChatBox {
    /// A dark background that hides what is behind the box.
    pub const SOLID: Color = Color::rgb(24, 24, 27);
    /// A dark background through which a video still shows. This is the default.
    pub const TRANSLUCENT: Color = Color::rgba(12, 12, 14, 160);

    /// The box's width in ems, or the default if [`width`](Self::width) is not above 0.
    pub fn ems(&self) -> f64 {
        positive_or(self.width, Self::default().width)
    }

    builders! {
        with_width => width: f64,
        with_background => background: Color,
        with_timestamps => timestamps: bool,
        with_fade_after => fade_after: f64 as Some,
    }
}

impl Default for ChatBox {
    fn default() -> Self {
        Self { width: 20.0, background: Self::TRANSLUCENT, timestamps: false, fade_after: None }
    }
}
