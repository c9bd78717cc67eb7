use crate::frame::Color;

/// A hit flash: covers a [`Sprite`](crate::Sprite) with a colour that fades away. Unlike a tint, a flash can whiten.
///
/// The fade is computed from [`Stage::time`](crate::Stage::time), so nothing has to update or remove a flash.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flash {
    /// The flash's colour at its start. The alpha says how much of the sprite's own colour is hidden.
    pub color: Color,
    /// The time on the stage's clock at which the flash starts.
    pub start: f64,
    /// The seconds that the flash takes to fade. With infinity, the flash never fades.
    pub duration: f64,
}

impl Flash {
    /// Creates a flash that begins at `start` on the stage's clock, and fades over `duration` seconds.
    pub const fn new(color: Color, start: f64, duration: f64) -> Self {
        Self { color, start, duration }
    }

    /// Returns the colour over the sprite at a time on the stage's clock, or `None` before and after the flash.
    #[inline]
    pub fn color_at(&self, time: f64) -> Option<Color> {
        let elapsed = time - self.start;
        let alpha = || f64::from(self.color.a) * (1.0 - elapsed / self.duration);
        (0.0..self.duration).contains(&elapsed).then(|| Color { a: (alpha() + 0.5) as u8, ..self.color })
    }

    builders! {
        with_color => color: Color,
        with_start => start: f64,
        with_duration => duration: f64,
    }
}
