use std::sync::Arc;

use multiplane_core::{Filter, Frame, TextureId};

use crate::{
    Prepared, RenderError, TargetSettings,
    buffers::{BufferPool, DrawUniform},
    pipelines::{Pipelines, Variant},
    prepared::PreparedDraw,
    textures::GpuTextures,
};

/// Draws frames on one device, into one kind of target. After losing the device, make a new one, which uploads
/// all textures again.
#[derive(Debug)]
pub struct Renderer {
    pipelines: Pipelines,
    textures: GpuTextures,
    buffers: BufferPool,
    uniforms: Vec<u8>,
}

impl Renderer {
    /// A renderer for passes with these attachments. It needs no optional features, and WebGL's limits are enough.
    pub fn new(device: &wgpu::Device, target: TargetSettings) -> Self {
        let (textures, buffers) = (GpuTextures::new(device), BufferPool::new(device));
        let pipelines = Pipelines::new(device, target, [&buffers.layout, &textures.layout]);
        Self { pipelines, textures, buffers, uniforms: Vec::new() }
    }

    /// Supplies the pixels of an [external texture](multiplane_core::Textures::add_external), or with `None` unbinds it.
    ///
    /// The view must be 2D and filterable, in its texture's own format, with premultiplied alpha.
    pub fn bind_external(&mut self, device: &wgpu::Device, id: TextureId, view: Option<&wgpu::TextureView>) {
        self.textures.bind_external(device, id, view);
    }

    /// Uploads a frame's quads, and whatever has changed in the textures that it draws.
    ///
    /// Any number of frames can be prepared and drawn before one submit.
    pub fn prepare<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &'a Frame,
    ) -> Result<Prepared<'a>, RenderError> {
        self.textures.begin(frame);
        self.uniforms.clear();
        let stride = (device.limits().min_uniform_buffer_offset_alignment as usize).max(size_of::<DrawUniform>());
        let mut last_transform = None;
        let mut leases = Vec::new();
        let mut prepared_draws = Vec::with_capacity(frame.draws.len());
        for draw in &frame.draws {
            let scissor = draw.viewport.within(frame.size);
            if frame.quads_of(draw).is_empty() || scissor.size.contains(&0) {
                prepared_draws.push(None);
                continue;
            }
            if last_transform.replace(draw.transform) != Some(draw.transform) {
                let [x_axis, y_axis, translation] = draw.transform;
                let uniform: DrawUniform = [x_axis, y_axis, translation, frame.size.map(|side| side as f32)];
                self.uniforms.extend(bytemuck::bytes_of(&uniform));
                self.uniforms.resize(self.uniforms.len().next_multiple_of(stride), 0);
            }
            let texture = match draw.texture {
                Some(id) => self.textures.get(device, queue, frame, id)?,
                None => &self.textures.blank,
            };
            if !leases.iter().any(|lease| Arc::ptr_eq(lease, &texture.lease)) {
                leases.push(texture.lease.clone());
            }
            // An unbound texture is one clear texel. Only the linear shader is sure to read it at every coordinate.
            let filter = draw.texture.map(|_| if texture.is_blank { Filter::Linear } else { draw.filter });
            prepared_draws.push(Some(PreparedDraw {
                pipeline: self
                    .pipelines
                    .get(device, Variant { filter, blend: draw.blend, linear_source: texture.linear_light }),
                texture: texture.group.clone(),
                uniform_offset: (self.uniforms.len() - stride) as u32,
                scissor,
            }));
        }
        let buffers = self.buffers.fill(device, queue, bytemuck::cast_slice(&frame.quads), &self.uniforms);
        Ok(Prepared {
            frame,
            prepared_draws,
            texture_leases: leases.into(),
            target: self.pipelines.target,
            buffers: buffers.ok_or(RenderError::TooManyQuads(frame.quads.len()))?,
        })
    }
}
