use multiplane_core::Color;

/// How text is set. Lengths are in the units of its layer: logical pixels on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// The em size.
    pub size: f64,
    /// From one baseline to the next, in ems.
    pub line_height: f64,
    /// The colour of the glyphs. Colour emoji take only its opacity.
    pub color: Color,
    /// The width of the outline in ems, up to a quarter. 0 is none.
    pub outline: f64,
    /// `None` is black, or white for text too dark to show on black.
    pub outline_color: Option<Color>,
    /// Fills the box behind the text.
    pub background: Color,
    /// Room on each side, across and down, in ems.
    pub padding: [f64; 2],
    /// Whether `<color=yellow>...</color>` and `<color=#rrggbb>...</color>` colour a span.
    pub markup: bool,
}

impl TextStyle {
    /// Plain white text of this em size.
    pub const fn new(size: f64) -> Self {
        Self {
            size,
            line_height: 1.3,
            color: Color::WHITE,
            outline: 0.0,
            outline_color: None,
            background: Color::TRANSPARENT,
            padding: [0.0; 2],
            markup: false,
        }
    }

    /// Sets [`color`](Self::color).
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`outline`](Self::outline).
    #[must_use]
    pub const fn with_outline(self, outline: f64) -> Self {
        Self { outline, ..self }
    }

    /// Sets [`background`](Self::background) and [`padding`](Self::padding).
    #[must_use]
    pub const fn with_background(self, background: Color, padding: [f64; 2]) -> Self {
        Self { background, padding, ..self }
    }

    /// Sets [`line_height`](Self::line_height).
    #[must_use]
    pub const fn with_line_height(self, line_height: f64) -> Self {
        Self { line_height, ..self }
    }

    /// Sets [`outline_color`](Self::outline_color).
    #[must_use]
    pub const fn with_outline_color(self, color: Color) -> Self {
        Self { outline_color: Some(color), ..self }
    }

    /// Sets [`markup`](Self::markup).
    #[must_use]
    pub const fn with_markup(self, markup: bool) -> Self {
        Self { markup, ..self }
    }

    /// The colour of the outline round text of this colour.
    pub fn outline_for(&self, text: Color) -> Color {
        let is_dark = brightness(text) < 48;
        self.outline_color.unwrap_or(Color { a: text.a, ..if is_dark { Color::WHITE } else { Color::BLACK } })
    }

    /// With every number finite and in its range.
    pub(crate) fn clamped(&self) -> Self {
        Self {
            size: within(self.size, 1e-6, 1e6),
            line_height: within(self.line_height, 0.0, 100.0),
            outline: within(self.outline, 0.0, 0.25),
            padding: self.padding.map(|side| within(side, 0.0, 100.0)),
            ..*self
        }
    }
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new(16.0)
    }
}

/// From 0 to 255.
pub(crate) fn brightness(Color { r, g, b, .. }: Color) -> u32 {
    (30 * u32::from(r) + 59 * u32::from(g) + 11 * u32::from(b)) / 100
}

/// A NaN comes out as `low`.
pub(crate) fn within(value: f64, low: f64, high: f64) -> f64 {
    value.max(low).min(high)
}
