/// How to read a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MapOptions {
    /// Whether a Tiled map's parallax origin is added or subtracted. With `None` the origin is added if Tiled 1.11 or
    /// later saved the map, so the map looks as it did in its editor.
    pub add_parallax_origin: Option<bool>,
}

impl MapOptions {
    /// Sets [`add_parallax_origin`](Self::add_parallax_origin).
    #[must_use]
    pub const fn with_add_parallax_origin(self, add_parallax_origin: bool) -> Self {
        Self { add_parallax_origin: Some(add_parallax_origin) }
    }
}
