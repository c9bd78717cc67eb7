//! What the renderer has to spell in wgpu 29's own way. `on_wgpu_31.rs` has the same items.

pub use wgpu29 as wgpu;

pub type VertexBufferSlot = wgpu::VertexBufferLayout<'static>;

pub const fn vertex_buffer(layout: wgpu::VertexBufferLayout<'static>) -> VertexBufferSlot {
    layout
}

pub fn is_srgb(format: wgpu::TextureFormat) -> bool {
    format.is_srgb()
}

/// This version has no way to report that the buffer is not mapped.
pub fn mapped_range(slice: wgpu::BufferSlice<'_>) -> Option<wgpu::BufferViewMut> {
    Some(slice.get_mapped_range_mut())
}

/// Completes the fields that every version has.
macro_rules! texture_descriptor {
    ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* } };
}
pub(crate) use texture_descriptor;
