//! A pool of the vertex and uniform buffers that are refilled for each frame.

use std::sync::Arc;

use super::{
    uniforms::{DrawUniform, FORMULA_SIZE, Parameters, UniformLayout},
    upload::{Uploader, length_of},
    wgpu::{self, BufferUsages, Device, Queue},
};

#[derive(Clone, Debug)]
pub(crate) struct Buffers {
    /// The vertex buffer. In order, the buffer holds the transient batches, the quads of floors, the quads that show
    /// intermediate pictures, the sprays of particles and the draws' offsets.
    pub quads: wgpu::Buffer,
    pub uniforms: wgpu::Buffer,
    pub uniform_group: wgpu::BindGroup,
    pub material_group: wgpu::BindGroup,
    pub formula_group: wgpu::BindGroup,
    /// A reference count of the prepared frames and unfinished render passes that read these buffers. The pool reuses
    /// the buffers only when no clone is left.
    pub lease: Arc<()>,
}

/// A pool of per-frame buffers. wgpu performs all queued writes before the next submission, so each frame that is
/// prepared for the same submission needs its own buffers.
#[derive(Debug)]
pub(crate) struct BufferPool {
    pub draw_layout: UniformLayout,
    pub material_layout: UniformLayout,
    pub formula_layout: UniformLayout,
    sets: Vec<Buffers>,
    uploader: Uploader,
}

impl BufferPool {
    pub fn new(device: &Device) -> Self {
        Self {
            draw_layout: UniformLayout::new(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[size_of::<DrawUniform>()]),
            material_layout: UniformLayout::new(device, wgpu::ShaderStages::FRAGMENT, &[size_of::<Parameters>(), 16]),
            formula_layout: UniformLayout::new(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &[FORMULA_SIZE]),
            sets: Vec::new(),
            uploader: Uploader::new(device),
        }
    }

    /// Takes unused buffers from the pool, and uploads the concatenated `parts` as vertex data and `uniforms` as
    /// uniform data. Returns `None` if the data exceeds the device's largest buffer.
    pub fn fill(&mut self, device: &Device, queue: &Queue, parts: &[&[u8]], uniforms: &[u8]) -> Option<Buffers> {
        let length = length_of(parts);
        let usage = self.uploader.usage_for(length);
        let is_free = |set: &Buffers| Arc::strong_count(&set.lease) == 1;
        let fits = |set: &Buffers| set.quads.size() >= length as u64 && set.uniforms.size() >= uniforms.len() as u64;
        self.sets.retain(|set| fits(set) || !is_free(set));
        let free = self.sets.iter().position(|set| is_free(set) && fits(set) && set.quads.usage() == usage);
        let set = match free.map(|index| self.sets.swap_remove(index)) {
            Some(set) if Uploader::reopen(device, &set.quads) => set,
            _ => self.create(device, length, uniforms.len())?,
        };
        self.sets.push(set.clone());
        self.uploader.write(device, queue, parts, &set.quads);
        queue.write_buffer(&set.uniforms, 0, uniforms);
        Some(set)
    }

    fn create(&self, device: &Device, quad_bytes: usize, uniform_bytes: usize) -> Option<Buffers> {
        // The size of a buffer that is mapped at creation must be a multiple of four bytes.
        let limit = device.limits().max_buffer_size & !3;
        let buffer = |bytes: usize, usage: BufferUsages| {
            let size = (bytes as u64).max(4096).next_power_of_two().min(limit);
            let mapped_at_creation = usage.contains(BufferUsages::MAP_WRITE);
            let descriptor = wgpu::BufferDescriptor { label: Some("multiplane"), size, usage, mapped_at_creation };
            (bytes as u64 <= limit).then(|| device.create_buffer(&descriptor))
        };
        let quads = buffer(quad_bytes, self.uploader.usage_for(quad_bytes))?;
        let uniforms = buffer(uniform_bytes, BufferUsages::UNIFORM | BufferUsages::COPY_DST)?;
        let [uniform_group, material_group, formula_group] =
            [&self.draw_layout, &self.material_layout, &self.formula_layout]
                .map(|layout| layout.bind(device, &uniforms));
        Some(Buffers { quads, uniforms, uniform_group, material_group, formula_group, lease: Arc::new(()) })
    }
}
