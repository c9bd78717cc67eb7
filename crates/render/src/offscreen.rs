//! Renders frames to pixels in memory, with no window.

use std::sync::mpsc;

use multiplane_core::Frame;

use crate::{
    AdapterChoice, Gpu, RenderError, Renderer, TargetSettings,
    draw::textures::{RGBA, check_size, texture_2d},
    gpu::device_failed,
};

const TARGET: TargetSettings = TargetSettings::new(RGBA);

/// A renderer with its own GPU device that turns frames into pixels in memory, for screenshots, clips and tests. All
/// methods block.
///
/// An `Offscreen` cannot bind an external texture. Sprites with an external texture are left out, with one warning
/// through the `log` crate.
#[derive(Debug)]
pub struct Offscreen {
    gpu: Gpu,
    choice: AdapterChoice,
    adapter: wgpu::AdapterInfo,
    renderer: Renderer,
    canvas: Option<Canvas>,
}

/// The texture that frames are drawn to, and the buffer through which the texture's pixels are read back.
#[derive(Debug)]
struct Canvas {
    size: [u32; 2],
    texture: wgpu::Texture,
    readback: wgpu::Buffer,
    row_bytes: u32,
}

impl Offscreen {
    /// Opens the best adapter, as [`Gpu::open`] does. `WGPU_BACKEND` chooses the graphics API.
    pub fn new() -> Result<Self, RenderError> {
        Self::open(AdapterChoice::Any)
    }

    /// Opens an adapter as [`new`](Self::new) does, but `choice` can refuse a software driver.
    pub fn open(choice: AdapterChoice) -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let gpu = Gpu::open(&instance, None, choice)?;
        let renderer = Renderer::new(&gpu.device, TARGET);
        Ok(Self { adapter: gpu.adapter.get_info(), gpu, choice, renderer, canvas: None })
    }

    /// The name, type and backend of the adapter in use.
    pub fn adapter(&self) -> &wgpu::AdapterInfo {
        &self.adapter
    }

    /// The device that is open now. [`render`](Self::render) replaces a device that has been lost.
    pub fn device(&self) -> &wgpu::Device {
        &self.gpu.device
    }

    /// Draws a frame, and replaces `pixels` with the picture: premultiplied sRGB, four bytes a pixel, row by row from
    /// the top.
    ///
    /// If the device fails or has been lost, this method opens a new device and tries once more.
    pub fn render(&mut self, frame: &Frame, pixels: &mut Vec<u8>) -> Result<(), RenderError> {
        match self.attempt(frame, pixels) {
            Err(failure @ RenderError::Device(_)) => {
                *self = Self::open(self.choice).map_err(|_| failure)?;
                self.attempt(frame, pixels)
            }
            done => done,
        }
    }

    fn attempt(&mut self, frame: &Frame, pixels: &mut Vec<u8>) -> Result<(), RenderError> {
        pixels.clear();
        if frame.size.contains(&0) {
            return Ok(());
        }
        check_size(&self.gpu.device, frame.size)?;
        let kept = self.canvas.take().filter(|canvas| canvas.size == frame.size);
        let canvas = kept.unwrap_or_else(|| Canvas::new(&self.gpu.device, frame.size));
        let done = self.draw(frame, &canvas).and_then(|()| canvas.read(&self.gpu.device, pixels));
        self.gpu.check()?;
        self.canvas = done.is_ok().then_some(canvas);
        done
    }

    fn draw(&mut self, frame: &Frame, canvas: &Canvas) -> Result<(), RenderError> {
        self.gpu.draw(&mut self.renderer, frame, &canvas.texture.create_view(&Default::default()))?;
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(canvas.row_bytes), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &canvas.readback, layout };
        encoder.copy_texture_to_buffer(canvas.texture.as_image_copy(), destination, canvas.texture.size());
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl Canvas {
    fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        let row_bytes = (size[0] * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let readback = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("multiplane readback"),
            size: u64::from(row_bytes) * u64::from(size[1]),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        Self { size, texture: texture_2d(device, RGBA, size, 1, usage), readback, row_bytes }
    }

    fn read(&self, device: &wgpu::Device, pixels: &mut Vec<u8>) -> Result<(), RenderError> {
        let (sender, mapped) = mpsc::channel();
        self.readback.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(device_failed)?;
        mapped.try_recv().map_err(device_failed)?.map_err(device_failed)?;
        for row in self.readback.get_mapped_range(..).map_err(device_failed)?.chunks(self.row_bytes as usize) {
            pixels.extend_from_slice(&row[..self.size[0] as usize * 4]);
        }
        self.readback.unmap();
        Ok(())
    }
}
