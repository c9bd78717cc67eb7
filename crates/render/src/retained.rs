//! The device's copies of retained batches.

use std::collections::HashMap;

use multiplane_core::Quad;

/// A batch that this many frames in a row have not drawn is freed. It is more than one so that stages can take turns.
const PREPARES_KEPT: u64 = 16;

/// A batch never changes, so any number of unfinished passes can read its buffer.
#[derive(Debug, Default)]
pub(crate) struct RetainedBuffers {
    /// By revision, each with the value of `prepares` when it was last drawn.
    buffers: HashMap<u64, (wgpu::Buffer, u64)>,
    prepares: u64,
    /// What has been sent since [`begin`](Self::begin).
    pub sent_bytes: u64,
}

impl RetainedBuffers {
    pub fn begin(&mut self) {
        (self.prepares, self.sent_bytes) = (self.prepares + 1, 0);
        self.buffers.retain(|_, (_, last_drawn)| self.prepares - *last_drawn <= PREPARES_KEPT);
    }

    /// Uploads the quads if their revision is new. `None` if the device has no buffer so large.
    pub fn get(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        revision: u64,
        quads: &[Quad],
    ) -> Option<wgpu::Buffer> {
        if let Some((buffer, last_drawn)) = self.buffers.get_mut(&revision) {
            *last_drawn = self.prepares;
            return Some(buffer.clone());
        }
        let size = Some(size_of_val(quads) as u64).filter(|&size| size <= device.limits().max_buffer_size)?;
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("multiplane batch"),
            size,
            usage,
            mapped_at_creation: false,
        });
        queue.write_buffer(&buffer, 0, bytemuck::cast_slice(quads));
        self.sent_bytes += size;
        self.buffers.insert(revision, (buffer.clone(), self.prepares));
        Some(buffer)
    }
}
