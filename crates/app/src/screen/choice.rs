use multiplane_render::{AdapterChoice, RenderError};

use crate::Error;

/// What draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RendererChoice {
    /// A real GPU if there is one. Otherwise the CPU renderer, with a note in the log.
    #[default]
    Auto,
    /// wgpu, even on a software driver. With no adapter, it is an error.
    Gpu,
    /// The CPU renderer.
    Cpu,
}

impl RendererChoice {
    /// Makes this choice for a renderer of your own, such as `multiplane_render::Offscreen`, as it is made for the
    /// window. It returns what `open` gives, or `None` if the CPU should draw.
    pub fn open_gpu<T>(self, open: impl FnOnce(AdapterChoice) -> Result<T, RenderError>) -> Result<Option<T>, Error> {
        let adapters = match self {
            Self::Cpu => return Ok(None),
            Self::Gpu => AdapterChoice::Any,
            // In a web page the CPU renderer has one thread, and a software driver has many.
            Self::Auto if cfg!(target_family = "wasm") => AdapterChoice::Any,
            // Our own CPU renderer is faster than a driver that imitates a GPU.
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
