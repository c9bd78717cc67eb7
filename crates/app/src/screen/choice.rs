use multiplane_render::{AdapterChoice, RenderError};

use crate::Error;

/// The choice between the GPU renderer and the CPU renderer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RendererChoice {
    /// Uses a hardware GPU if there is one. Otherwise falls back to the CPU renderer, with a note in the log.
    #[default]
    Auto,
    /// Always uses wgpu, even on a software driver. Having no adapter is an error.
    Gpu,
    /// Always uses the CPU renderer.
    Cpu,
}

impl RendererChoice {
    /// Applies this choice to a renderer of your own, such as `multiplane_render::Offscreen`, by the same rules as for
    /// the window. Returns the value from `open`, or `None` if the CPU should draw.
    pub fn open_gpu<T>(self, open: impl FnOnce(AdapterChoice) -> Result<T, RenderError>) -> Result<Option<T>, Error> {
        let adapters = match self {
            Self::Cpu => return Ok(None),
            Self::Gpu => AdapterChoice::Any,
            // In a web page the CPU renderer has only one thread, so even a software driver, which has many, is
            // preferred.
            Self::Auto if cfg!(target_family = "wasm") => AdapterChoice::Any,
            // On the desktop, the CPU renderer is faster than a software GPU driver.
            Self::Auto => AdapterChoice::RealGpu,
        };
        match open(adapters) {
            Ok(gpu) => Ok(Some(gpu)),
            Err(cause) if self == Self::Gpu => Err(Error::Gpu(cause)),
            Err(cause) => {
                log::info!("{cause}; drawing on the CPU");
                Ok(None)
            }
        }
    }
}
