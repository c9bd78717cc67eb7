use std::fmt;

use multiplane_render::RenderError;

/// The reason why a game could not start or continue.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// [`Settings::step`](crate::Settings::step) is out of range. The field is the value that was given.
    InvalidStep(f64),
    /// There is no display to open a window on. The text gives the system's reason.
    NoDisplay(String),
    /// The window could not be opened or drawn to. The text says what failed, and why.
    Window(String),
    /// [`RendererChoice::Gpu`](crate::RendererChoice::Gpu) was asked for, but there is no GPU or it keeps failing.
    Gpu(RenderError),
    /// The `open` closure of [`App::load_and_run`](crate::App::load_and_run) returned an error with this message.
    Load(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::InvalidStep(step) => write!(f, "the fixed step is {step} seconds, but must be from 0.0001 to 1"),
            Self::NoDisplay(cause) => write!(f, "there is no display to open a window on: {cause}"),
            Self::Window(cause) | Self::Load(cause) => f.write_str(cause),
            Self::Gpu(cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for Error {}
