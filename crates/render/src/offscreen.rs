use std::{
    fmt::Display,
    sync::{Arc, Mutex, mpsc},
};

use multiplane_core::Frame;

use crate::{RenderError, Renderer, TargetSettings, choose_adapter, error::check_size, textures::rgba_texture};

const TARGET: TargetSettings = TargetSettings::new(wgpu::TextureFormat::Rgba8Unorm);

/// A device of its own that turns frames into pixels, for screenshots, clips and tests. Its calls block.
#[derive(Debug)]
pub struct Offscreen {
    adapter: wgpu::AdapterInfo,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    canvas: Option<Canvas>,
    failure: Arc<Mutex<Option<RenderError>>>,
}

#[derive(Debug)]
struct Canvas {
    size: [u32; 2],
    texture: wgpu::Texture,
    readback: wgpu::Buffer,
    row_bytes: u32,
}

impl Offscreen {
    /// Opens the adapter that [`choose_adapter`] gives. wgpu's environment variables, such as `WGPU_BACKEND`, can choose another.
    pub fn new() -> Result<Self, RenderError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = choose_adapter(&instance, None)?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(failed)?;

        // By default wgpu panics on errors such as running out of memory.
        let failure = Arc::new(Mutex::new(None));
        let first_failure = Arc::clone(&failure);
        device.on_uncaptured_error(Arc::new(move |error| {
            if let Ok(mut slot) = first_failure.lock() {
                slot.get_or_insert(failed(error));
            }
        }));
        let renderer = Renderer::new(&device, TARGET);
        Ok(Self { adapter: adapter.get_info(), device, queue, renderer, canvas: None, failure })
    }

    /// What it runs on.
    pub fn adapter(&self) -> &wgpu::AdapterInfo {
        &self.adapter
    }

    /// The device that it has open now.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// Replaces `pixels` with the picture: premultiplied sRGB, four bytes a pixel, row by row from the top.
    ///
    /// If the device fails or has been lost, it opens another and tries once more.
    pub fn render(&mut self, frame: &Frame, pixels: &mut Vec<u8>) -> Result<(), RenderError> {
        match self.attempt(frame, pixels) {
            Err(failure @ RenderError::Device(_)) => {
                *self = Self::new().map_err(|_| failure)?;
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
        check_size(&self.device, frame.size)?;
        let kept = self.canvas.take().filter(|canvas| canvas.size == frame.size);
        let canvas = kept.unwrap_or_else(|| Canvas::new(&self.device, frame.size));
        let done = self.draw(frame, &canvas).and_then(|()| canvas.read(&self.device, pixels));
        if let Some(failure) = self.failure.lock().ok().and_then(|mut slot| slot.take()) {
            return Err(failure);
        }
        self.canvas = done.is_ok().then_some(canvas);
        done
    }

    fn draw(&mut self, frame: &Frame, canvas: &Canvas) -> Result<(), RenderError> {
        let prepared = self.renderer.prepare(&self.device, &self.queue, frame)?;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        prepared.render_to(&mut encoder, &canvas.texture.create_view(&Default::default()));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(canvas.row_bytes), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &canvas.readback, layout };
        encoder.copy_texture_to_buffer(canvas.texture.as_image_copy(), destination, canvas.texture.size());
        self.queue.submit([encoder.finish()]);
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
        Self { size, texture: rgba_texture(device, size, usage), readback, row_bytes }
    }

    fn read(&self, device: &wgpu::Device, pixels: &mut Vec<u8>) -> Result<(), RenderError> {
        let (sender, mapped) = mpsc::channel();
        self.readback.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        device.poll(wgpu::PollType::wait_indefinitely()).map_err(failed)?;
        mapped.try_recv().map_err(failed)?.map_err(failed)?;
        for row in self.readback.get_mapped_range(..).map_err(failed)?.chunks(self.row_bytes as usize) {
            pixels.extend_from_slice(&row[..self.size[0] as usize * 4]);
        }
        self.readback.unmap();
        Ok(())
    }
}

fn failed(cause: impl Display) -> RenderError {
    RenderError::Device(format!("the GPU failed: {cause}"))
}
