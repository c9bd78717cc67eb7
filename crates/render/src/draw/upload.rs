//! Uploads a frame's quads to the GPU: through the queue, through a staging belt, or directly into mapped memory.

use std::num::NonZeroU64;

use super::{
    version,
    wgpu::{self, Buffer, BufferUsages, Device, DeviceType, Features, Queue, util::StagingBelt},
};

/// From this many bytes up, an upload avoids `write_buffer`, whose allocation of fresh staging memory would cost more
/// than the copying.
const LARGE_UPLOAD: usize = 1 << 19;

/// The wgpu feature that lets the CPU write directly into a vertex buffer, if this kind of device shares memory with
/// the CPU. A discrete GPU would read such a buffer slowly.
pub(crate) fn shared_memory(kind: DeviceType) -> Features {
    match kind {
        DeviceType::IntegratedGpu | DeviceType::Cpu => Features::MAPPABLE_PRIMARY_BUFFERS,
        _ => Features::empty(),
    }
}

#[derive(Debug)]
pub(crate) struct Uploader {
    shares_memory: bool,
    /// Staging memory for large uploads, and the size of its chunks.
    belt: Option<(StagingBelt, u64)>,
}

impl Uploader {
    pub fn new(device: &Device) -> Self {
        let shares_memory = device.features().intersects(shared_memory(device.adapter_info().device_type));
        Self { shares_memory, belt: None }
    }

    /// The usage flags for a vertex buffer that will receive `length` bytes. A mappable buffer is never written through
    /// the queue, because a queued write could land after a later direct write.
    pub fn usage_for(&self, length: usize) -> BufferUsages {
        let is_direct = self.shares_memory && length >= LARGE_UPLOAD;
        BufferUsages::VERTEX | if is_direct { BufferUsages::MAP_WRITE } else { BufferUsages::COPY_DST }
    }

    /// Prepares a buffer that no pass is reading for another [`write`](Self::write), by mapping the buffer if it is
    /// mappable. Returns false if the mapping has not finished yet.
    pub fn reopen(device: &Device, buffer: &Buffer) -> bool {
        if !buffer.usage().contains(BufferUsages::MAP_WRITE) {
            return true;
        }
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Write, .., move |result| drop(sender.send(result)));
        let _ = device.poll(wgpu::PollType::Poll);
        // Mapping fails on a lost device. The buffer still counts as ready then, because using a new buffer would raise
        // an error.
        mapped.try_recv().is_ok()
    }

    /// Writes the concatenated `parts` to a buffer. A mappable buffer must already be mapped.
    ///
    /// On a lost device this method does nothing, and the host's callback reports the loss.
    pub fn write(&mut self, device: &Device, queue: &Queue, parts: &[&[u8]], to: &Buffer) {
        let Some(size) = NonZeroU64::new(length_of(parts) as u64) else { return };
        if to.usage().contains(BufferUsages::MAP_WRITE) {
            if copy_to_mapped(parts, to.slice(..size.get())) {
                to.unmap();
            }
        } else if size.get() >= LARGE_UPLOAD as u64 {
            self.write_through_belt(device, queue, parts, size, to);
        } else if let Some(mut view) = queue.write_buffer_with(to, 0, size) {
            copy(parts, view.slice(..));
        }
    }

    /// Uploads through a staging belt, whose memory is reused from frame to frame.
    fn write_through_belt(&mut self, device: &Device, queue: &Queue, parts: &[&[u8]], size: NonZeroU64, to: &Buffer) {
        self.belt.take_if(|(_, chunk_size)| *chunk_size < to.size());
        let (belt, _) = self.belt.get_or_insert_with(|| (StagingBelt::new(device.clone(), to.size()), to.size()));
        let mut encoder = device.create_command_encoder(&Default::default());
        // The belt's own `write_buffer` panics on a lost device.
        let staging = belt.allocate(size, NonZeroU64::MIN);
        if copy_to_mapped(parts, staging) {
            encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), to, 0, size.get());
        }
        belt.finish();
        queue.submit([encoder.finish()]);
        belt.recall();
    }
}

/// Copies the concatenated `parts` into a mapped buffer. Returns false if the buffer was not mapped.
fn copy_to_mapped(parts: &[&[u8]], to: wgpu::BufferSlice<'_>) -> bool {
    version::mapped_range(to).map(|mut mapped| copy(parts, mapped.slice(..))).is_some()
}

pub(crate) fn length_of(parts: &[&[u8]]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

fn copy(parts: &[&[u8]], mut to: wgpu::WriteOnly<'_, [u8]>) {
    /// With fewer bytes to copy than this, waking the threads costs more than they save.
    #[cfg(feature = "threads")]
    const MIN_PARALLEL_BYTES: usize = 1 << 23;
    #[cfg(feature = "threads")]
    if to.len() >= MIN_PARALLEL_BYTES && rayon::current_num_threads() > 1 {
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
