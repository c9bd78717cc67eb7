use multiplane_core::Color;

/// The size, colours and spacing of some text. Lengths are in the units of the text's layer, which are logical pixels
/// on a layer that is fixed to the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// The font size: the size of one em.
    pub size: f64,
    /// The distance from one baseline to the next, in ems.
    pub line_height: f64,
    /// The colour of the glyphs. Colour emoji keep their own colours, and take only the alpha.
    pub color: Color,
    /// The width of the glyphs' outline in ems, up to 0.25. With 0 there is no outline.
    pub outline: f64,
    /// The outline's colour. With `None` the outline is black, or white around very dark text.
    pub outline_color: Option<Color>,
    /// The colour that fills the box behind the text.
    pub background: Color,
    /// The horizontal and vertical padding on each side of the text, in ems.
    pub padding: [f64; 2],
    /// Whether `<color=yellow>...</color>` and `<color=#rrggbb>...</color>` colour a span.
    pub markup: bool,
    /// The width at which lines wrap, not counting the padding. With `None`, only a newline ends a line.
    pub wrap: Option<f64>,
    /// Where each line is within the longest line.
    pub align: Align,
}

/// The horizontal alignment of lines of text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

impl TextStyle {
    /// Creates a style for plain white text of this em size.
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
            wrap: None,
            align: Align::Left,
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

    /// Sets [`size`](Self::size).
    #[must_use]
    pub const fn with_size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    /// Sets [`padding`](Self::padding).
    #[must_use]
    pub const fn with_padding(self, padding: [f64; 2]) -> Self {
        Self { padding, ..self }
    }

    /// Sets [`wrap`](Self::wrap).
    #[must_use]
    pub const fn with_wrap(self, width: f64) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// Sets [`align`](Self::align).
    #[must_use]
    pub const fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Returns the outline colour that this style gives to text of the colour `text`.
    pub fn outline_for(&self, text: Color) -> Color {
        let is_dark = brightness(text) < 48;
        self.outline_color.unwrap_or(Color { a: text.a, ..if is_dark { Color::WHITE } else { Color::BLACK } })
    }

    /// Returns the style with every number finite and clamped to its valid range.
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

/// Returns a colour's perceived brightness (luma), from 0 to 255.
pub(crate) fn brightness(Color { r, g, b, .. }: Color) -> u32 {
    (30 * u32::from(r) + 59 * u32::from(g) + 11 * u32::from(b)) / 100
}

/// Clamps `value` between `low` and `high`. Unlike `f64::clamp`, this function turns NaN into `low`.
pub(crate) fn within(value: f64, low: f64, high: f64) -> f64 {
    value.max(low).min(high)
}
