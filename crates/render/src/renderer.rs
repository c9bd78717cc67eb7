use std::sync::Arc;

use multiplane_core::{Draw, Filter, Frame, Quad, TextureId};

use crate::{
    Prepared, RenderError, TargetSettings,
    buffers::{BufferPool, DrawUniform, length_of},
    pipelines::{Pipelines, Variant},
    prepared::{DrawState, PreparedDraw},
    retained::RetainedBuffers,
    textures::GpuTextures,
};

/// Draws frames on one device, into one kind of target. After losing the device, make a new one, which uploads
/// all textures and batches again.
#[derive(Debug)]
pub struct Renderer {
    pipelines: Pipelines,
    textures: GpuTextures,
    buffers: BufferPool,
    retained: RetainedBuffers,
    uniforms: Vec<u8>,
    /// Four copies of each offset, one for each vertex.
    offsets: Vec<[[f32; 2]; 4]>,
}

impl Renderer {
    /// A renderer for passes with these attachments. It needs no optional features, and WebGL's limits are enough.
    pub fn new(device: &wgpu::Device, target: TargetSettings) -> Self {
        let (textures, buffers) = (GpuTextures::new(device), BufferPool::new(device));
        let pipelines = Pipelines::new(device, target, [&buffers.layout, &textures.layout]);
        Self {
            pipelines,
            textures,
            buffers,
            retained: RetainedBuffers::default(),
            uniforms: Vec::new(),
            offsets: Vec::new(),
        }
    }

    /// Supplies the pixels of an [external texture](multiplane_core::Textures::add_external), or with `None` unbinds it.
    ///
    /// The view must be 2D and filterable, in its texture's own format, with premultiplied alpha.
    pub fn bind_external(&mut self, device: &wgpu::Device, id: TextureId, view: Option<&wgpu::TextureView>) {
        self.textures.bind_external(device, id, view);
    }

    /// Uploads a frame's quads, and whatever has changed in the textures and the retained batches that it draws.
    /// For those, set [`Frame::accepts_batches`].
    ///
    /// Any number of frames can be prepared and drawn before one submit.
    pub fn prepare<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &'a Frame,
    ) -> Result<Prepared<'a>, RenderError> {
        self.textures.begin(frame);
        self.retained.begin();
        self.uniforms.clear();
        self.offsets.clear();
        let (mut parts, starts) = moving_quads(frame);
        let (mut states, mut leases, mut last) = (Vec::new(), Vec::new(), None::<&Draw>);
        let mut prepared_draws = Vec::with_capacity(frame.draws.len());
        for draw in &frame.draws {
            if frame.quads_of(draw).is_empty() || draw.viewport.within(frame.size).size.contains(&0) {
                prepared_draws.push(None);
                continue;
            }
            let settings =
                |draw: &Draw| (draw.transform, draw.viewport, draw.texture, draw.filter, draw.blend, is_moved(draw));
            if last.is_none_or(|last| last.transform != draw.transform) {
                self.add_uniform(device, draw, frame);
            }
            if last.replace(draw).is_none_or(|last| settings(last) != settings(draw)) {
                states.push(self.state_of(device, queue, draw, frame, &mut leases)?);
            }

            let batch = draw.batch.map(|index| (&frame.batches[index as usize], starts[index as usize]));
            let retained =
                batch.and_then(|(batch, _)| Some((batch.revision()?, batch.quads()))).map(|(revision, quads)| {
                    self.retained.get(device, queue, revision, quads).ok_or(RenderError::TooManyQuads(quads.len()))
                });
            let start = batch.map_or(0, |(_, start)| start);
            let first_vertex = if is_moved(draw) { 4 * self.offsets.len() as u32 } else { 0 };
            self.offsets.extend(is_moved(draw).then_some([draw.offset; 4]));
            let quads = start + draw.quads.start..start + draw.quads.end;
            prepared_draws.push(Some(PreparedDraw {
                state: states.len() - 1,
                retained: retained.transpose()?,
                first_vertex,
                quads,
            }));
        }

        let moving_bytes = length_of(&parts);
        parts.push(bytemuck::cast_slice(&self.offsets));
        let buffers = self.buffers.fill(device, queue, &parts, &self.uniforms);
        Ok(Prepared {
            frame,
            prepared_draws,
            states,
            offsets_start: (!self.offsets.is_empty()).then_some(moving_bytes as u64),
            quad_bytes: moving_bytes as u64 + self.retained.sent_bytes,
            texture_leases: leases.into(),
            target: self.pipelines.target,
            buffers: buffers.ok_or(RenderError::TooManyQuads(moving_bytes / size_of::<Quad>()))?,
        })
    }

    fn add_uniform(&mut self, device: &wgpu::Device, draw: &Draw, frame: &Frame) {
        let [x_axis, y_axis, translation] = draw.transform;
        let uniform: DrawUniform = [x_axis, y_axis, translation, frame.size.map(|side| side as f32)];
        let alignment = device.limits().min_uniform_buffer_offset_alignment as usize;
        self.uniforms.resize(self.uniforms.len().next_multiple_of(alignment), 0);
        self.uniforms.extend(bytemuck::bytes_of(&uniform));
    }

    /// The draw's uniform must be the last one.
    fn state_of(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        draw: &Draw,
        frame: &Frame,
        leases: &mut Vec<Arc<()>>,
    ) -> Result<DrawState, RenderError> {
        let texture = match draw.texture {
            Some(id) => self.textures.get(device, queue, frame, id)?,
            None => &self.textures.blank,
        };
        if !leases.iter().any(|lease| Arc::ptr_eq(lease, &texture.lease)) {
            leases.push(texture.lease.clone());
        }
        // An unbound texture is one clear texel. Only the linear shader is sure to read it at every coordinate.
        let filter = draw.texture.map(|_| if texture.is_blank { Filter::Linear } else { draw.filter });
        let variant =
            Variant { filter, blend: draw.blend, linear_source: texture.linear_light, is_moved: is_moved(draw) };
        Ok(DrawState {
            pipeline: self.pipelines.get(device, variant),
            texture: texture.group.clone(),
            uniform_offset: (self.uniforms.len() - size_of::<DrawUniform>()) as u32,
            scissor: draw.viewport.within(frame.size),
        })
    }
}

fn is_moved(draw: &Draw) -> bool {
    draw.offset != [0.0; 2]
}

/// The bytes of the quads that are sent with each frame, and for each batch the index of its first quad in its buffer.
fn moving_quads(frame: &Frame) -> (Vec<&[u8]>, Vec<u32>) {
    let (mut parts, mut count) = (vec![bytemuck::cast_slice(&frame.quads)], frame.quads.len());
    let mut starts = vec![0; frame.batches.len()];
    for (batch, start) in frame.batches.iter().zip(&mut starts).filter(|(batch, _)| batch.revision().is_none()) {
        *start = count as u32;
        count += batch.quads().len();
        parts.push(bytemuck::cast_slice(batch.quads()));
    }
    (parts, starts)
}
