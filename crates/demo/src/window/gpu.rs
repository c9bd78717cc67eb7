//! Shows frames through wgpu.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use multiplane_core::Frame;
use multiplane_render::{Renderer, TargetSettings, choose_adapter};
use wgpu::{CurrentSurfaceTexture, TextureFormat};
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use crate::cli;

pub struct GpuScreen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    failure: Arc<OnceLock<String>>,
}

impl GpuScreen {
    pub fn new(display: OwnedDisplayHandle, window: &Arc<Window>, choice: cli::Renderer) -> Result<Self> {
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display)));
        let surface = instance.create_surface(window.clone()).ok().context("no graphics adapter was found")?;
        let adapter = choose_adapter(&instance, Some(&surface))?;
        choice.accept(&adapter.get_info())?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(format!("the GPU failed: {error}")))));
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(format!("the GPU was lost: {cause}"))));

        let mut config = surface.get_default_config(&adapter, 1, 1).context("the GPU cannot draw to this window")?;
        // A plain format blends on sRGB values, so the window matches `render`.
        let mut formats = surface.get_capabilities(&adapter).formats.into_iter();
        let plain = formats.find(|format| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm));
        (config.format, config.present_mode) = (plain.unwrap_or(config.format), wgpu::PresentMode::AutoVsync);
        let renderer = Renderer::new(&device, TargetSettings::new(config.format));
        Ok(Self { window: window.clone(), surface, config, configured: false, device, queue, renderer, failure })
    }

    /// Returns false while the window cannot be seen. After an error, such as a lost surface or device, make a new one.
    pub fn draw(&mut self, frame: &Frame) -> Result<bool> {
        // No driver can be made to lose a device on demand, so the window's tests ask for it with this file.
        #[cfg(debug_assertions)]
        if std::env::var_os("MULTIPLANE_LOSE_DEVICE").is_some_and(|signal| std::fs::remove_file(signal).is_ok()) {
            self.device.destroy();
        }
        if !self.configured || [self.config.width, self.config.height] != frame.size {
            [self.config.width, self.config.height] = frame.size;
            self.surface.configure(&self.device, &self.config);
        }
        if let Some(failure) = self.failure.get() {
            bail!("{failure}");
        }
        let current = self.surface.get_current_texture();
        self.configured = !matches!(current, CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated);
        let picture = match current {
            CurrentSurfaceTexture::Success(picture) | CurrentSurfaceTexture::Suboptimal(picture) => picture,
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Timeout => return Ok(true),
            CurrentSurfaceTexture::Occluded => return Ok(false),
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => bail!("the window's surface was lost"),
        };
        let prepared = self.renderer.prepare(&self.device, &self.queue, frame)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        prepared.render_to(&mut encoder, &picture.texture.create_view(&Default::default()));
        self.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        self.queue.present(picture);
        Ok(true)
    }
}
