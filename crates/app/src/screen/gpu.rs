//! Shows frames through wgpu.

use std::sync::Arc;

use multiplane_core::Frame;
use multiplane_render::{
    AdapterChoice, Gpu, RenderError, Renderer, TargetSettings,
    wgpu::{self, CompositeAlphaMode, CurrentSurfaceTexture, TextureFormat},
};
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use crate::platform;

pub struct GpuScreen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    gpu: Gpu,
    renderer: Renderer,
}

impl GpuScreen {
    pub async fn new(
        display: OwnedDisplayHandle,
        window: Arc<Window>,
        choice: AdapterChoice,
        is_transparent: bool,
    ) -> Result<Self, RenderError> {
        let (surface, gpu) = platform::open_gpu(display, window.clone(), choice).await?;

        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or_else(|| failed("the GPU cannot draw to this window"))?;
        // A format with no sRGB conversion blends on sRGB values, so the picture matches the CPU renderer's.
        let mut formats = surface.get_capabilities(&gpu.adapter).formats.into_iter();
        let plain = formats.find(|format| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm));
        config.format = plain.unwrap_or(config.format);
        if is_transparent {
            let modes = surface.get_capabilities(&gpu.adapter).alpha_modes;
            let blending =
                [CompositeAlphaMode::PreMultiplied, CompositeAlphaMode::Inherit, CompositeAlphaMode::PostMultiplied];
            let mode = blending.into_iter().find(|mode| modes.contains(mode));
            config.alpha_mode = mode.ok_or_else(|| failed("the GPU cannot draw a transparent window"))?;
        }
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let renderer = Renderer::new(&gpu.device, TargetSettings::new(config.format));
        Ok(Self { window, surface, config, configured: false, gpu, renderer })
    }

    /// Draws and presents a frame. Returns false while the window is occluded. After an error, such as a lost surface
    /// or device, create a new `GpuScreen`.
    pub fn draw(&mut self, frame: &Frame) -> Result<bool, RenderError> {
        // A test hook: no driver loses a device on demand, so the window tests create this file to simulate the loss.
        #[cfg(debug_assertions)]
        if std::env::var_os("MULTIPLANE_LOSE_DEVICE").is_some_and(|signal| std::fs::remove_file(signal).is_ok()) {
            self.gpu.device.destroy();
        }
        // A game may leave its frame at size zero, and a surface cannot be configured with that size.
        if frame.size.contains(&0) {
            return Ok(true);
        }
        if !self.configured || [self.config.width, self.config.height] != frame.size {
            [self.config.width, self.config.height] = frame.size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        self.gpu.check()?;
        let current = self.surface.get_current_texture();
        self.configured = !matches!(current, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated);
        let picture = match current {
            CurrentSurfaceTexture::Success(picture) | CurrentSurfaceTexture::Suboptimal(picture) => picture,
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Timeout => return Ok(true),
            CurrentSurfaceTexture::Occluded => return Ok(false),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err(failed("the window's surface was lost"));
            }
        };
        self.gpu.draw(&mut self.renderer, frame, &picture.texture.create_view(&Default::default()))?;
        self.window.pre_present_notify();
        self.gpu.queue.present(picture);
        Ok(true)
    }
}

fn failed(cause: &str) -> RenderError {
    RenderError::Device(cause.into())
}
