//! Packs many uniforms into one buffer, and binds them with dynamic offsets.

use std::{f32::consts::FRAC_1_SQRT_2, num::NonZeroU64};

use bytemuck::{Pod, Zeroable};
use multiplane_core::{
    Color, Material,
    frame::{Command, LightMap, ParticleFormula, Toning, Viewport},
};

use super::{
    textures::Binding,
    wgpu::{self, BindGroupDescriptor, BindingType, BufferBindingType},
};

/// The `Settings` uniform of `quad.wgsl`, which holds the values that neighbouring draws mostly share.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub(crate) struct DrawUniform {
    transform: [[f32; 2]; 3],
    target_size: [f32; 2],
    fog: [f32; 4],
    clip: [f32; 3],
    mipmaps: f32,
    texture_size: [f32; 2],
    origin: [f32; 2],
    light: [f32; 4],
    light_placement: [f32; 4],
    light_limits: [f32; 4],
}

impl DrawUniform {
    pub fn new(command: &Command, texture: &Binding, light_atlas: &Binding, target_size: [u32; 2]) -> Self {
        let fractions = |color: Color| <[u8; 4]>::from(color).map(|level| f32::from(level) / 255.0);
        let [red, green, blue, _] = fractions(command.ambient);
        let [light_placement, light_limits] =
            command.light_map.map(|map| placement(&map, light_atlas)).unwrap_or_default();
        Self {
            transform: command.transform,
            target_size: target_size.map(|side| side as f32),
            fog: fractions(command.fog),
            clip: command.clip.unwrap_or_default(),
            mipmaps: texture.mipmaps as f32,
            texture_size: texture.size.map(|side| side as f32),
            origin: command.origin,
            light: [red, green, blue, command.light_map.map_or(1.0, |map| map.peak as f32)],
            light_placement,
            light_limits,
        }
    }
}

/// The `light_placement` and the `light_limits` of a map.
fn placement(map: &LightMap, atlas: &Binding) -> [[f32; 4]; 2] {
    let [x, y] = [0, 1].map(|axis| {
        let (step, first) = (map.step as f32, map.corner[axis] as f32 + 0.5);
        let shift = first - (map.origin[axis] as f32 + 0.5) / step;
        [1.0 / step, shift, first, first + (map.size[axis] - 1) as f32].map(|texels| texels / atlas.size[axis] as f32)
    });
    [[x[0], y[0], x[1], y[1]], [x[2], y[2], x[3], y[3]]]
}

/// The `Toning` uniform of `grade.wgsl`.
pub(crate) fn toning_uniform(toning: &Toning, viewport: Viewport) -> [f32; 8] {
    let [width, height] = viewport.size.map(|side| side as f32 / 2.0);
    let [left, top] = viewport.origin.map(|edge| edge as f32);
    let [across, down] = [width, height].map(|half| FRAC_1_SQRT_2 / half);
    let side = toning.table.map_or(0.0, |table| table.side as f32);
    [left + width, top + height, across, down, toning.glow, toning.vignette, side, 0.0]
}

/// The `parameters` uniform of `material.wgsl`. The material's clock follows the parameters in the buffer.
pub(crate) type Parameters = [[f32; 4]; Material::PARAMETER_LIMIT];

/// The size of the binding that holds the formula of particles, or something smaller: the shading of a floor, or a
/// toning.
pub(crate) const FORMULA_SIZE: usize = size_of::<ParticleFormula>();

/// The layout of a bind group whose uniforms are adjacent in one buffer, and are selected by one dynamic offset.
#[derive(Debug)]
pub(crate) struct UniformLayout {
    pub layout: wgpu::BindGroupLayout,
    /// The size in bytes of each binding. The bindings lie one after another in the buffer.
    sizes: &'static [usize],
}

impl UniformLayout {
    pub fn new(device: &wgpu::Device, visibility: wgpu::ShaderStages, sizes: &'static [usize]) -> Self {
        let entry = |(&size, binding): (&usize, u32)| {
            let min_binding_size = NonZeroU64::new(size as u64);
            let ty = BindingType::Buffer { ty: BufferBindingType::Uniform, has_dynamic_offset: true, min_binding_size };
            wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let entries = &sizes.iter().zip(0..).map(entry).collect::<Vec<_>>();
        let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some("multiplane"), entries };
        Self { layout: device.create_bind_group_layout(&descriptor), sizes }
    }

    pub fn bind(&self, device: &wgpu::Device, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let entry = |binding: usize| {
            let offset = self.sizes[..binding].iter().sum::<usize>() as u64;
            let size = NonZeroU64::new(self.sizes[binding] as u64);
            let resource = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset, size });
            wgpu::BindGroupEntry { binding: binding as u32, resource }
        };
        let entries = &(0..self.sizes.len()).map(entry).collect::<Vec<_>>();
        device.create_bind_group(&BindGroupDescriptor { label: Some("multiplane"), layout: &self.layout, entries })
    }
}

/// Appends a uniform at the next offset that has the device's required alignment, and returns that offset.
pub(crate) fn push_uniform(device: &wgpu::Device, uniforms: &mut Vec<u8>, bytes: &[u8]) -> u32 {
    let offset = uniforms.len().next_multiple_of(device.limits().min_uniform_buffer_offset_alignment as usize);
    uniforms.resize(offset, 0);
    uniforms.extend(bytes);
    offset as u32
}
