//! Compares what Bevy shows with the picture of Multiplane's own wgpu renderer.
//!
//! The CPU renderer is no reference for a whole scene, because rounding adds up over a deep stack of layers.

use bevy::{
    prelude::*,
    render::renderer::{RenderDevice, RenderQueue},
};
use bevy_multiplane::multiplane_core::Frame;
use multiplane_raster::conformance::TOLERANCE;
use multiplane_render::wgpu_29::{Renderer, TargetSettings};

/// Draws a frame whole, with none of the plugin's code, and returns its RGBA pixels.
pub fn pixels(device: &RenderDevice, queue: &RenderQueue, frame: &Frame) -> Result<Vec<u8>> {
    let device = device.wgpu_device();
    let [width, height] = frame.size;
    let mut descriptor =
        Image::new_target_texture(width, height, wgpu::TextureFormat::Rgba8Unorm, None).texture_descriptor;
    descriptor.usage |= wgpu::TextureUsages::COPY_SRC;
    let texture = device.create_texture(&descriptor);
    let row_bytes = RenderDevice::align_copy_bytes_per_row(4 * width as usize);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: row_bytes as u64 * u64::from(height),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });

    let mut encoder = device.create_command_encoder(&default());
    let mut renderer = Renderer::new(device, TargetSettings::new(texture.format()));
    renderer.record(device, queue, &mut encoder, frame, &texture.create_view(&default()))?;
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes as u32), ..default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
    device.poll(wgpu::PollType::wait_indefinitely())?;
    mapped.recv()??;
    Ok(buffer.get_mapped_range(..).chunks(row_bytes).flat_map(|row| &row[..4 * width as usize]).copied().collect())
}

/// The indices of the pixels at which two pictures differ by more than the conformance kit allows.
pub fn differences(first: &[u8], second: &[u8]) -> Vec<usize> {
    assert_eq!(first.len(), second.len(), "the pictures have different sizes");
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > TOLERANCE);
    first
        .chunks(4)
        .zip(second.chunks(4))
        .enumerate()
        .filter(|(_, pair)| differs(pair))
        .map(|(index, _)| index)
        .collect()
}
