//! The GPU's copies of retained batches.

use std::collections::HashMap;

use multiplane_core::Quad;

use super::wgpu::{self, Buffer, BufferUsages, Device, Queue};

/// A batch's buffer is freed when this many frames in a row have not drawn the batch. The delay lets several stages
/// take turns with one renderer.
const PREPARES_KEPT: u64 = 16;

/// A cache of one vertex buffer for each retained batch. A retained batch never changes, so any number of unfinished
/// passes can read its buffer.
#[derive(Debug, Default)]
pub(crate) struct RetainedBuffers {
    /// The buffers by batch revision, each with the value of `prepares` when the batch was last drawn.
    buffers: HashMap<u64, (Buffer, u64)>,
    prepares: u64,
    /// The number of bytes that have been uploaded since [`begin`](Self::begin).
    pub sent_bytes: u64,
}

impl RetainedBuffers {
    pub fn begin(&mut self) {
        self.prepares += 1;
        self.sent_bytes = 0;
        self.buffers.retain(|_, (_, last_drawn)| self.prepares - *last_drawn <= PREPARES_KEPT);
    }

    /// Returns the buffer of a batch, and uploads the quads if the revision is new. Returns `None` if the quads exceed
    /// the device's largest buffer.
    pub fn get(&mut self, device: &Device, queue: &Queue, revision: u64, quads: &[Quad]) -> Option<Buffer> {
        if let Some((buffer, last_drawn)) = self.buffers.get_mut(&revision) {
            *last_drawn = self.prepares;
            return Some(buffer.clone());
        }
        let size = Some(size_of_val(quads) as u64).filter(|&size| size <= device.limits().max_buffer_size)?;
        let usage = BufferUsages::VERTEX | BufferUsages::COPY_DST;
        let label = Some("multiplane batch");
        let buffer = device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false });
        queue.write_buffer(&buffer, 0, bytemuck::cast_slice(quads));
        self.sent_bytes += size;
        self.buffers.insert(revision, (buffer.clone(), self.prepares));
        Some(buffer)
    }
}
