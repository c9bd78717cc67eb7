//! Opens the GPU for a window.

use std::sync::Arc;

use multiplane_render::{AdapterChoice, Gpu, RenderError, wgpu};
use winit::{event_loop::OwnedDisplayHandle, window::Window};

pub async fn open_gpu(
    display: OwnedDisplayHandle,
    window: Arc<Window>,
    choice: AdapterChoice,
) -> Result<(wgpu::Surface<'static>, Gpu), RenderError> {
    // OpenGL finds no adapter unless the instance is given the display handle.
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
    let surface =
        instance.create_surface(window).map_err(|_| RenderError::Device("no graphics adapter was found".into()))?;
    let gpu = Gpu::request(&instance, Some(&surface), choice).await?;
    Ok((surface, gpu))
}
