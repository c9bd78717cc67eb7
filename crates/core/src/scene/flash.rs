use crate::{frame::Color, math::clamp};

/// Covers a [`Sprite`](crate::Sprite) with a colour that fades away, as when it is hit. Unlike a tint, it can whiten.
///
/// It is worked out from [`Stage::time`](crate::Stage::time), so nothing has to update or remove it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flash {
    /// The colour at the start. Its alpha says how much of the picture it hides.
    pub color: Color,
    /// The stage's time at the start.
    pub start: f64,
    /// The seconds that it takes to fade. With infinity it stays.
    pub duration: f64,
}

impl Flash {
    /// It starts at this time on the stage's clock.
    pub const fn new(color: Color, start: f64, duration: f64) -> Self {
        Self { color, start, duration }
    }

    /// The colour over the sprite at a time on the stage's clock, or `None` before and after.
    pub fn color_at(&self, time: f64) -> Option<Color> {
        let elapsed = time - self.start;
        let alpha = f64::from(self.color.a) * clamp(1.0 - elapsed / self.duration, 0.0, 1.0);
        (0.0..self.duration).contains(&elapsed).then_some(Color { a: alpha.round() as u8, ..self.color })
    }
}
