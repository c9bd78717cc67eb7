//! Draws the scene on a canvas with WebGPU.

use multiplane_render::{AdapterChoice, Gpu, Renderer, TargetSettings, wgpu};
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use crate::ScenePlayer;

/// A canvas with its WebGPU device.
#[wasm_bindgen]
#[derive(Debug)]
pub struct GpuCanvas {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    gpu: Gpu,
    renderer: Renderer,
}

#[wasm_bindgen]
impl GpuCanvas {
    /// Opens a device for a canvas. Call this only in a browser that has `navigator.gpu`.
    pub async fn open(canvas: HtmlCanvasElement) -> Result<Self, JsError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let gpu = Gpu::request(&instance, None, AdapterChoice::Any).await?;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let config = surface.get_default_config(&gpu.adapter, 0, 0);
        let mut config = config.ok_or_else(|| JsError::new("the GPU cannot draw to a canvas"))?;
        config.alpha_mode = wgpu::CompositeAlphaMode::PreMultiplied;
        let renderer = Renderer::trusting_materials(&gpu.device, TargetSettings::new(config.format));
        Ok(Self { surface, config, gpu, renderer })
    }

    /// Draws the scene. After an error, the canvas is of no more use.
    pub fn draw(&mut self, player: &mut ScenePlayer) -> Result<(), JsError> {
        player.fill();
        if [self.config.width, self.config.height] != player.frame.size {
            [self.config.width, self.config.height] = player.frame.size;
            self.surface.configure(&self.gpu.device, &self.config);
        }
        self.gpu.check()?;
        let wgpu::CurrentSurfaceTexture::Success(picture) = self.surface.get_current_texture() else {
            return Err(JsError::new("the canvas was lost"));
        };
        self.gpu.draw(&mut self.renderer, &player.frame, &picture.texture.create_view(&Default::default()))?;
        self.gpu.queue.present(picture);
        Ok(())
    }
}
