//! The ways in which a frame's quads reach a buffer on the device.

use std::num::NonZeroU64;

use wgpu::{BufferUsages, DeviceType, Features, util::StagingBelt};

/// `write_buffer` takes fresh memory on each call, which beyond this many bytes costs more than the copying does.
const LARGE_UPLOAD: usize = 1 << 19;

/// The feature that lets the CPU write into a vertex buffer, if that suits this kind of device. A discrete GPU would
/// read such a buffer slowly.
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
    pub fn new(device: &wgpu::Device) -> Self {
        let shares_memory = device.features().intersects(shared_memory(device.adapter_info().device_type));
        Self { shares_memory, belt: None }
    }

    /// The usage of a buffer that is to take this many bytes. One that can be mapped is never written through the
    /// queue, since such a write could land after a later one that is made directly.
    pub fn usage_for(&self, length: usize) -> BufferUsages {
        let is_direct = self.shares_memory && length >= LARGE_UPLOAD;
        BufferUsages::VERTEX | if is_direct { BufferUsages::MAP_WRITE } else { BufferUsages::COPY_DST }
    }

    /// Makes a buffer that no pass is reading ready for another [`write`](Self::write). Returns false if it cannot yet.
    pub fn reopen(device: &wgpu::Device, buffer: &wgpu::Buffer) -> bool {
        if !buffer.usage().contains(BufferUsages::MAP_WRITE) {
            return true;
        }
        let (sender, mapped) = std::sync::mpsc::channel();
        buffer.map_async(wgpu::MapMode::Write, .., move |result| drop(sender.send(result)));
        let _ = device.poll(wgpu::PollType::Poll);
        // Mapping fails on a lost device. The buffer is then kept, since using a new one would raise an error.
        mapped.try_recv().is_ok()
    }

    /// Fills a buffer with these bytes, part after part. If it can be mapped, it must be.
    ///
    /// On a lost device this does nothing, and the host's callback reports the loss.
    pub fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, parts: &[&[u8]], to: &wgpu::Buffer) {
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

    /// Copies through staging memory that is kept from frame to frame.
    fn write_through_belt(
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

/// Returns whether it was mapped.
fn copy_to_mapped(parts: &[&[u8]], to: wgpu::BufferSlice<'_>) -> bool {
    to.get_mapped_range_mut().map(|mut mapped| copy(parts, mapped.slice(..))).is_ok()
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
