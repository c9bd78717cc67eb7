//! GPU state that lasts for one frame.

use std::sync::Arc;

use wgpu::BufferUsages;

use crate::{
    uniforms::{DrawUniform, Parameters, UniformLayout},
    upload::{Uploader, length_of},
};

#[derive(Clone, Debug)]
pub(crate) struct Buffers {
    /// The transient batches, then the quads that show the pictures, then the extras of the draws.
    pub quads: wgpu::Buffer,
    pub uniforms: wgpu::Buffer,
    pub uniform_group: wgpu::BindGroup,
    pub material_group: wgpu::BindGroup,
    /// Cloned by each prepared frame and each unfinished pass that reads these buffers. With no clones, they are free.
    pub lease: Arc<()>,
}

/// Queued writes all land before the next submission, so each view prepared for it needs buffers of its own.
#[derive(Debug)]
pub(crate) struct BufferPool {
    pub draw_layout: UniformLayout,
    pub material_layout: UniformLayout,
    sets: Vec<Buffers>,
    uploader: Uploader,
}

impl BufferPool {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            draw_layout: UniformLayout::new(device, wgpu::ShaderStages::VERTEX, &[size_of::<DrawUniform>()]),
            material_layout: UniformLayout::new(device, wgpu::ShaderStages::FRAGMENT, &[size_of::<Parameters>(), 16]),
            sets: Vec::new(),
            uploader: Uploader::new(device),
        }
    }

    /// Buffers that nothing else is reading, filled with these bytes, part after part. `None` if the device has none so large.
    pub fn fill(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        parts: &[&[u8]],
        uniforms: &[u8],
    ) -> Option<Buffers> {
        let length = length_of(parts);
        let usage = self.uploader.usage_for(length);
        let is_free = |set: &Buffers| Arc::strong_count(&set.lease) == 1;
        let fits = |set: &Buffers| set.quads.size() >= length as u64 && set.uniforms.size() >= uniforms.len() as u64;
        self.sets.retain(|set| fits(set) || !is_free(set));
        let free = self.sets.iter().position(|set| is_free(set) && fits(set) && set.quads.usage() == usage);
        let set = match free.map(|index| self.sets.swap_remove(index)) {
            Some(set) if Uploader::reopen(device, &set.quads) => set,
            _ => self.create(device, length, usage, uniforms.len())?,
        };
        self.sets.push(set.clone());
        self.uploader.write(device, queue, parts, &set.quads);
        queue.write_buffer(&set.uniforms, 0, uniforms);
        Some(set)
    }

    fn create(
        &self,
        device: &wgpu::Device,
        quad_bytes: usize,
        quad_usage: BufferUsages,
        uniform_bytes: usize,
    ) -> Option<Buffers> {
        // A buffer that starts mapped must be a whole number of words.
        let limit = device.limits().max_buffer_size & !3;
        let buffer = |bytes: usize, usage: BufferUsages| {
            let size = (bytes as u64).max(4096).next_power_of_two().min(limit);
            let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
            let descriptor = wgpu::BufferDescriptor { label: Some("multiplane"), size, usage, mapped_at_creation };
            (bytes as u64 <= limit).then(|| device.create_buffer(&descriptor))
        };
        let uniform_usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let (quads, uniforms) = (buffer(quad_bytes, quad_usage)?, buffer(uniform_bytes, uniform_usage)?);
        let [uniform_group, material_group] =
            [&self.draw_layout, &self.material_layout].map(|layout| layout.bind(device, &uniforms));
        Some(Buffers { quads, uniforms, uniform_group, material_group, lease: Arc::new(()) })
    }
}
