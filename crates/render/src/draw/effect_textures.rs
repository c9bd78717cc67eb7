//! The textures that a draw's effects read: a mask, the light atlas, and the picture behind or a colour table.

use std::sync::Arc;

use multiplane_core::frame::LightAtlas;

use super::{
    textures::{Binding, GpuTextures, texture_2d, texture_entry},
    wgpu::{self, BindGroup, Device, Queue, TextureFormat, TextureUsages},
};

/// A copy of the light atlas has at least this many rows, so that it is seldom replaced.
const LEAST_ROWS: u32 = 256;

/// Makes the third bind group of every pipeline.
#[derive(Debug)]
pub(crate) struct EffectTextures {
    pub layout: wgpu::BindGroupLayout,
    /// The group of a draw with no effects.
    pub blank: BindGroup,
    /// The copies of the light atlas. Each frame that is prepared for one submission needs its own copy.
    atlases: Vec<Binding>,
}

impl EffectTextures {
    pub fn new(device: &Device, textures: &GpuTextures) -> Self {
        let entries = &[0, 1, 2].map(texture_entry);
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        Self { blank: bind(device, &layout, [&textures.blank; 3]), layout, atlases: Vec::new() }
    }

    /// Binds `mask`, `light_atlas` and `companion` of `quad.wgsl`.
    pub fn bind(&self, device: &Device, textures: [&Binding; 3]) -> BindGroup {
        bind(device, &self.layout, textures)
    }

    /// Uploads a frame's light atlas, unless the frame has no light maps.
    pub fn upload(
        &mut self,
        device: &Device,
        queue: &Queue,
        textures: &GpuTextures,
        atlas: &LightAtlas,
    ) -> Option<Binding> {
        let [width, height] = Some(atlas.used()).filter(|size| !size.contains(&0))?;
        let is_free = |copy: &Binding| Arc::strong_count(&copy.lease) == 1;
        self.atlases.retain(|copy| copy.size[1] >= height || !is_free(copy));
        let copy = self.atlases.iter().find(|copy| is_free(copy)).cloned().unwrap_or_else(|| {
            let size = [LightAtlas::WIDTH, height.next_power_of_two().max(LEAST_ROWS)];
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let texture = texture_2d(device, TextureFormat::Rgb10a2Unorm, size, 1, usage);
            let copy = textures.bind(device, &texture.create_view(&Default::default()));
            self.atlases.push(copy.clone());
            copy
        });
        queue.write_texture(
            copy.view.texture().as_image_copy(),
            bytemuck::cast_slice(&atlas.texels()[..(height * LightAtlas::WIDTH) as usize]),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(LightAtlas::WIDTH * 4), rows_per_image: None },
            wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        );
        Some(copy)
    }
}

fn bind(device: &Device, layout: &wgpu::BindGroupLayout, textures: [&Binding; 3]) -> BindGroup {
    let entries = &[0, 1, 2].map(|binding: u32| wgpu::BindGroupEntry {
        binding,
        resource: wgpu::BindingResource::TextureView(&textures[binding as usize].view),
    });
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("multiplane effects"), layout, entries })
}
