//! What the renderer has to spell in wgpu 31's own way. `on_wgpu_29.rs` has the same items.

pub use wgpu;

pub type VertexBufferSlot = Option<wgpu::VertexBufferLayout<'static>>;

pub const fn vertex_buffer(layout: wgpu::VertexBufferLayout<'static>) -> VertexBufferSlot {
    Some(layout)
}

pub fn is_srgb(format: wgpu::TextureFormat) -> bool {
    format.has_srgb_suffix()
}

/// Returns `None` if the buffer is not mapped, as happens on a lost device.
pub fn mapped_range(slice: wgpu::BufferSlice<'_>) -> Option<wgpu::BufferViewMut> {
    slice.get_mapped_range_mut().ok()
}

/// Completes the fields that every version has.
macro_rules! texture_descriptor {
    ($($fields:tt)*) => { wgpu::TextureDescriptor { $($fields)* texture_binding_view_dimension: None } };
}
pub(crate) use texture_descriptor;
