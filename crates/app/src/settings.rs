use crate::{Error, Overlay, RendererChoice, TouchControls, input::DEAD_ZONE};

/// The settings of the window and of the game loop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The window's title.
    pub title: String,
    /// The window's initial size, in logical pixels. The default is 1280 x 720. In a web page, CSS sets the size
    /// instead.
    pub size: [u32; 2],
    /// The length of a fixed step in seconds, from 0.0001 to 1. The default is 1/60.
    pub step: f64,
    /// The choice between the GPU renderer and the CPU renderer.
    pub renderer: RendererChoice,
    /// Makes the window an overlay: borderless, always on top, and see-through where the frame's background is
    /// transparent. A focused overlay can be dragged with the mouse. An unfocused overlay lets clicks through.
    pub overlay: Option<Overlay>,
    /// How far a stick must lean before it counts, from 0 to 1. The default is 0.15.
    pub dead_zone: f64,
    /// The stick and the buttons to show on a touch screen. By default there are none.
    pub touch_controls: TouchControls,
}

impl Settings {
    /// Creates the default settings, with this window title.
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            size: [1280, 720],
            step: 1.0 / 60.0,
            renderer: RendererChoice::Auto,
            overlay: None,
            dead_zone: DEAD_ZONE,
            touch_controls: TouchControls::default(),
        }
    }

    /// Sets [`size`](Self::size).
    #[must_use]
    pub fn with_size(self, size: [u32; 2]) -> Self {
        Self { size, ..self }
    }

    /// Sets [`step`](Self::step).
    #[must_use]
    pub fn with_step(self, step: f64) -> Self {
        Self { step, ..self }
    }

    /// Sets [`renderer`](Self::renderer).
    #[must_use]
    pub fn with_renderer(self, renderer: RendererChoice) -> Self {
        Self { renderer, ..self }
    }

    /// Sets [`overlay`](Self::overlay).
    #[must_use]
    pub fn with_overlay(self, overlay: Overlay) -> Self {
        Self { overlay: Some(overlay), ..self }
    }

    /// Sets [`dead_zone`](Self::dead_zone).
    #[must_use]
    pub fn with_dead_zone(self, dead_zone: f64) -> Self {
        Self { dead_zone, ..self }
    }

    /// Sets [`touch_controls`](Self::touch_controls).
    #[must_use]
    pub fn with_touch_controls(self, touch_controls: TouchControls) -> Self {
        Self { touch_controls, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if (1e-4..=1.0).contains(&self.step) { Ok(()) } else { Err(Error::InvalidStep(self.step)) }
    }
}
