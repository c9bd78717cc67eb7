//! GPU state that lasts for one frame.

use std::{num::NonZeroU64, sync::Arc};

use wgpu::{BufferUsages, util::StagingBelt};

use crate::uniforms::{DrawUniform, Parameters, UniformLayout};

/// `write_buffer` takes fresh memory on each call, which beyond this many bytes costs more than the copying does.
const LARGE_UPLOAD: usize = 1 << 19;

#[derive(Clone, Debug)]
pub(crate) struct Buffers {
    /// The frame's own quads, those of its moving batches, and then the extras of its draws.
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
    /// Staging memory for large uploads, and the size of its chunks.
    belt: Option<(StagingBelt, u64)>,
}

impl BufferPool {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            draw_layout: UniformLayout::new(device, wgpu::ShaderStages::VERTEX, &[size_of::<DrawUniform>()]),
            material_layout: UniformLayout::new(device, wgpu::ShaderStages::FRAGMENT, &[size_of::<Parameters>(), 16]),
            sets: Vec::new(),
            belt: None,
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
        let is_free = |set: &Buffers| Arc::strong_count(&set.lease) == 1;
        let fits = |set: &Buffers| set.quads.size() >= length as u64 && set.uniforms.size() >= uniforms.len() as u64;
        self.sets.retain(|set| fits(set) || !is_free(set));
        let set = match self.sets.iter().find(|set| is_free(set) && fits(set)) {
            Some(set) => set.clone(),
            None => {
                let set = self.create(device, length, uniforms.len())?;
                self.sets.push(set.clone());
                set
            }
        };
        match NonZeroU64::new(length as u64) {
            Some(size) if length >= LARGE_UPLOAD => self.upload_large(device, queue, parts, size, &set.quads),
            Some(size) => queue
                .write_buffer_with(&set.quads, 0, size)
                .into_iter()
                .for_each(|mut view| copy(parts, view.slice(..))),
            None => {}
        }
        queue.write_buffer(&set.uniforms, 0, uniforms);
        Some(set)
    }

    /// Copies through staging memory that is kept from frame to frame.
    fn upload_large(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        parts: &[&[u8]],
        size: NonZeroU64,
        to: &wgpu::Buffer,
    ) {
        self.belt.take_if(|(_, chunk_size)| *chunk_size < to.size());
        let (belt, _) = self.belt.get_or_insert_with(|| (StagingBelt::new(device.clone(), to.size()), to.size()));
        let mut encoder = device.create_command_encoder(&Default::default());
        // The belt's own `write_buffer` panics on a lost device. This does nothing, and the host's callback reports it.
        let staging = belt.allocate(size, NonZeroU64::MIN);
        if let Ok(mut mapped) = staging.get_mapped_range_mut() {
            copy(parts, mapped.slice(..));
            encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), to, 0, size.get());
        }
        belt.finish();
        queue.submit([encoder.finish()]);
        belt.recall();
    }

    fn create(&self, device: &wgpu::Device, quad_bytes: usize, uniform_bytes: usize) -> Option<Buffers> {
        let limit = device.limits().max_buffer_size;
        let buffer = |bytes: usize, usage: BufferUsages| {
            let size = (bytes as u64).max(4096).next_power_of_two().min(limit);
            let usage = usage | BufferUsages::COPY_DST;
            let descriptor =
                wgpu::BufferDescriptor { label: Some("multiplane"), size, usage, mapped_at_creation: false };
            (bytes as u64 <= limit).then(|| device.create_buffer(&descriptor))
        };
        let (quads, uniforms) =
            (buffer(quad_bytes, BufferUsages::VERTEX)?, buffer(uniform_bytes, BufferUsages::UNIFORM)?);
        let [uniform_group, material_group] =
            [&self.draw_layout, &self.material_layout].map(|layout| layout.bind(device, &uniforms));
        Some(Buffers { quads, uniforms, uniform_group, material_group, lease: Arc::new(()) })
    }
}

pub(crate) fn length_of(parts: &[&[u8]]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

fn copy(parts: &[&[u8]], mut to: wgpu::WriteOnly<'_, [u8]>) {
    /// Below this many bytes, waking threads costs more than they save.
    #[cfg(feature = "threads")]
    const LEAST_PARALLEL_BYTES: usize = 1 << 21;
    #[cfg(feature = "threads")]
    if to.len() >= LEAST_PARALLEL_BYTES && rayon::current_num_threads() > 1 {
        let halves;
        let (first, second) = match parts {
            [only] => {
                halves = <[&[u8]; 2]>::from(only.split_at(only.len() / 2));
                halves.split_at(1)
            }
            _ => parts.split_at(parts.len() / 2),
        };
        let (start, end) = to.split_at(length_of(first));
        rayon::join(|| copy(first, start), || copy(second, end));
        return;
    }
    let mut start = 0;
    for part in parts {
        to.slice(start..start + part.len()).copy_from_slice(part);
        start += part.len();
    }
}
