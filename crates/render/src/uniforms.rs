//! Uniforms, many to a buffer.

use std::num::NonZeroU64;

use multiplane_core::Material;

/// The shader's `Draw`: the transform's three columns, then the target's size.
pub(crate) type DrawUniform = [[f32; 2]; 4];
/// The shader's `parameters`. Its clock follows them in the buffer.
pub(crate) type Parameters = [[f32; 4]; Material::PARAMETER_LIMIT];

/// A kind of bind group whose uniforms all move together through one buffer, by dynamic offsets.
#[derive(Debug)]
pub(crate) struct UniformLayout {
    pub layout: wgpu::BindGroupLayout,
    /// The bytes of each binding. They lie one after another.
    sizes: &'static [usize],
}

impl UniformLayout {
    pub fn new(device: &wgpu::Device, visibility: wgpu::ShaderStages, sizes: &'static [usize]) -> Self {
        let entry = |(&size, binding): (&usize, u32)| {
            let (ty, min_binding_size) = (wgpu::BufferBindingType::Uniform, NonZeroU64::new(size as u64));
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: true, min_binding_size };
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let entries = &sizes.iter().zip(0..).map(entry).collect::<Vec<_>>();
        Self {
            layout: device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("multiplane"), entries }),
            sizes,
        }
    }

    pub fn bind(&self, device: &wgpu::Device, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let entry = |binding: usize| {
            let (offset, size) = (self.sizes[..binding].iter().sum::<usize>() as u64, self.sizes[binding] as u64);
            let resource =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size: NonZeroU64::new(size) });
            wgpu::BindGroupEntry { binding: binding as u32, resource }
        };
        let entries = &(0..self.sizes.len()).map(entry).collect::<Vec<_>>();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("multiplane"),
            layout: &self.layout,
            entries,
        })
    }
}

/// Appends a uniform where the device can bind it, and returns its offset.
pub(crate) fn push_uniform(device: &wgpu::Device, uniforms: &mut Vec<u8>, bytes: &[u8]) -> u32 {
    let offset = uniforms.len().next_multiple_of(device.limits().min_uniform_buffer_offset_alignment as usize);
    uniforms.resize(offset, 0);
    uniforms.extend(bytes);
    offset as u32
}
