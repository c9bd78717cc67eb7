use std::sync::Arc;

use multiplane_core::{Blur, Draw, Frame, Material, Quad, TextureId};

use crate::{
    Prepared, RenderError, TargetSettings,
    blur::{BlurJob, Blurrer},
    buffers::BufferPool,
    error::check_size,
    material::MaterialShaders,
    pipelines::{Extras, Pipelines, Sampling, Variant},
    prepared::{DrawState, PreparedDraw},
    retained::RetainedBuffers,
    textures::GpuTextures,
    uniforms::{DrawUniform, Parameters, push_uniform},
    upload::length_of,
};

/// A material's clock starts again after this many seconds.
const CLOCK_PERIOD: f64 = 3600.0;

/// Draws frames on one device, into one kind of target. After losing the device, make a new one, which uploads
/// all textures and batches again.
#[derive(Debug)]
pub struct Renderer {
    /// A software driver takes half as long again for the shader that can shrink, even where nothing is shrunk. So there
    /// it pays to look at each quad, and on a GPU it does not.
    is_on_software: bool,
    pipelines: Pipelines,
    materials: MaterialShaders,
    blurrer: Option<Blurrer>,
    textures: GpuTextures,
    buffers: BufferPool,
    retained: RetainedBuffers,
    uniforms: Vec<u8>,
    /// Four copies for each draw that has them, one for each vertex.
    extras: Vec<[Extras; 4]>,
}

/// One call of [`Renderer::prepare`].
struct Preparation<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    frame: &'a Frame,
    states: Vec<DrawState>,
    leases: Vec<Arc<()>>,
    /// The last transform, and each material so far, with the offsets of their uniforms.
    transform: Option<([[f32; 2]; 3], u32)>,
    materials: Vec<(u32, u32)>,
}

impl Renderer {
    /// A renderer for passes with these attachments. It needs no optional features, and WebGL's limits are enough.
    ///
    /// On an integrated GPU, give the device `MAPPABLE_PRIMARY_BUFFERS`. Large frames are then written straight into
    /// the buffer that they are drawn from.
    pub fn new(device: &wgpu::Device, target: TargetSettings) -> Self {
        let (textures, buffers) = (GpuTextures::new(device), BufferPool::new(device));
        let groups = [&buffers.draw_layout.layout, &textures.layout, &buffers.material_layout.layout];
        let (pipelines, (materials, blurrer, retained, uniforms, extras)) =
            (Pipelines::new(device, target, groups), Default::default());
        let adapter = device.adapter_info();
        let is_on_software = adapter.device_type == wgpu::DeviceType::Cpu && adapter.backend != wgpu::Backend::Noop;
        Self { is_on_software, pipelines, materials, blurrer, textures, buffers, retained, uniforms, extras }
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
    /// Any number of frames can be prepared and drawn before one submit. Layers that are out of focus are drawn and
    /// blurred here, so submit what you draw to their external textures first.
    pub fn prepare<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &'a Frame,
    ) -> Result<Prepared<'a>, RenderError> {
        self.begin(frame);
        let (states, leases, transform, materials) = Default::default();
        let mut work = Preparation { device, queue, frame, states, leases, transform, materials };
        let (blurs, (mut parts, starts)) = (frame.blurs(), moving_quads(frame));
        let prepared_draws = self.prepare_draws(&mut work, &starts, &blurs)?;

        let moving_bytes = length_of(&parts);
        let (mut jobs, mut blurred) = (Vec::new(), Vec::new());
        for (blur, quad) in blurs.iter().zip((moving_bytes / size_of::<Quad>()) as u32..) {
            jobs.push(self.prepare_blur(&mut work, blur)?);
            let first_vertex = if blur.clip.is_some() { 4 * self.extras.len() as u32 } else { 0 };
            self.extras.extend(blur.clip.map(|clip| [Extras::with_only(clip); 4]));
            let (state, quads) = (work.states.len() - 1, quad..quad + 1);
            blurred.push((blur.draws.clone(), PreparedDraw { state, retained: None, first_vertex, quads }));
        }
        let blurred_quads: Vec<Quad> = blurs.iter().map(Blur::quad).collect();
        parts.push(bytemuck::cast_slice(&blurred_quads));

        let extras_start = (!self.extras.is_empty()).then_some(length_of(&parts) as u64);
        parts.push(bytemuck::cast_slice(&self.extras));
        let buffers = self.buffers.fill(device, queue, &parts, &self.uniforms);
        let prepared = Prepared {
            frame,
            prepared_draws,
            blurred,
            states: work.states,
            extras_start,
            quad_bytes: moving_bytes as u64 + self.retained.sent_bytes,
            texture_leases: work.leases.into(),
            target: self.pipelines.target,
            buffers: buffers.ok_or(RenderError::TooManyQuads(moving_bytes / size_of::<Quad>()))?,
        };
        if let Some(blurrer) = self.blurrer.as_ref().filter(|_| !jobs.is_empty()) {
            blurrer.run(device, queue, &jobs, &prepared);
        }
        Ok(prepared)
    }

    fn begin(&mut self, frame: &Frame) {
        self.textures.begin(frame);
        self.retained.begin();
        self.materials.begin().for_each(|shader| self.pipelines.forget(&shader));
        self.blurrer.iter_mut().for_each(Blurrer::begin);
        self.uniforms.clear();
        self.extras.clear();
    }

    /// `starts` has each batch's first quad in its buffer.
    fn prepare_draws(
        &mut self,
        work: &mut Preparation<'_>,
        starts: &[u32],
        blurs: &[Blur],
    ) -> Result<Vec<Option<PreparedDraw>>, RenderError> {
        let Preparation { device, queue, frame, .. } = *work;
        let (mut prepared_draws, mut last) = (Vec::with_capacity(frame.draws.len()), None);
        let blurred_until = blurs.last().map_or(0, |blur| blur.draws.end);
        for (index, draw) in frame.draws.iter().enumerate() {
            if frame.quads_of(draw).is_empty() || draw.viewport.within(frame.size).size.contains(&0) {
                prepared_draws.push(None);
                continue;
            }
            let is_offscreen = draw.blur > 0.0 && index < blurred_until;
            let material = material_of(frame, draw).map(|_| draw.material);
            let look =
                (draw.texture, draw.filter, draw.blend, material, draw.fog.a > 0, draw.clip.is_some(), is_offscreen);
            let is_one_tap = self.is_on_software && Sampling::is_one_tap(draw, frame.quads_of(draw));
            let settings = (draw.transform, draw.viewport, look, is_one_tap, has_extras(frame, draw));
            if last.replace(settings) != Some(settings) {
                let state = self.state_of(work, draw, is_offscreen, is_one_tap)?;
                work.states.push(state);
            }

            let batch = draw.batch.map(|index| (&frame.batches[index as usize], starts[index as usize]));
            let retained =
                batch.and_then(|(batch, _)| Some((batch.revision()?, batch.quads()))).map(|(revision, quads)| {
                    self.retained.get(device, queue, revision, quads).ok_or(RenderError::TooManyQuads(quads.len()))
                });
            let start = batch.map_or(0, |(_, start)| start);
            let first_vertex = if has_extras(frame, draw) { 4 * self.extras.len() as u32 } else { 0 };
            self.extras.extend(has_extras(frame, draw).then(|| [Extras::of(draw); 4]));
            prepared_draws.push(Some(PreparedDraw {
                state: work.states.len() - 1,
                retained: retained.transpose()?,
                first_vertex,
                quads: start + draw.quads.start..start + draw.quads.end,
            }));
        }
        Ok(prepared_draws)
    }

    fn state_of(
        &mut self,
        work: &mut Preparation<'_>,
        draw: &Draw,
        is_offscreen: bool,
        is_one_tap: bool,
    ) -> Result<DrawState, RenderError> {
        let Preparation { device, queue, frame, .. } = *work;
        let material = material_of(frame, draw);
        let shader = material.map(|material| self.materials.get(device, material).map_err(RenderError::Material));
        let shader = shader.transpose()?.flatten();
        let material_offset =
            material.filter(|_| shader.is_some()).map(|material| self.material_uniform(work, draw.material, material));
        let uniform_offset = self.draw_uniform(work, draw.transform);

        let texture = match draw.texture {
            Some(id) => self.textures.get(device, queue, frame, id)?,
            None => &self.textures.blank,
        };
        if !work.leases.iter().any(|lease| Arc::ptr_eq(lease, &texture.lease)) {
            work.leases.push(texture.lease.clone());
        }
        let variant = Variant {
            sampling: match draw.texture {
                None => Sampling::None,
                // An unbound texture is one clear texel. Only a sampler is sure to read it at every coordinate.
                Some(_) if texture.is_blank || is_one_tap => Sampling::Bilinear,
                Some(_) => Sampling::of(draw.filter, texture.mipmaps),
            },
            blend: draw.blend,
            linear_source: texture.linear_light,
            has_extras: has_extras(frame, draw),
            has_fog: draw.fog.a > 0,
            has_clip: draw.clip.is_some() && !is_offscreen,
            is_offscreen,
            material: shader,
        };
        Ok(DrawState {
            pipeline: self.pipelines.get(device, variant),
            texture: texture.group.clone(),
            uniform_offset,
            material_offset,
            scissor: draw.viewport.within(frame.size),
        })
    }

    /// Plans a blur, and adds the state that shows its result.
    fn prepare_blur(&mut self, work: &mut Preparation<'_>, blur: &Blur) -> Result<BlurJob, RenderError> {
        let Preparation { device, frame, .. } = *work;
        check_size(device, frame.size)?;
        let blurrer = self.blurrer.get_or_insert_with(|| Blurrer::new(device, &self.textures));
        let job = blurrer.plan(device, &self.textures, blur, frame.size, &mut self.uniforms);
        work.leases.push(job.result().lease.clone());
        let [has_extras, has_clip] = [blur.clip.is_some(); 2];
        let (linear_source, has_fog, is_offscreen, material) = Default::default();
        let (sampling, blend) = (Sampling::Bilinear, blur.blend);
        let variant = Variant { sampling, blend, linear_source, has_extras, has_fog, has_clip, is_offscreen, material };
        let state = DrawState {
            pipeline: self.pipelines.get(device, variant),
            texture: job.result().group.clone(),
            uniform_offset: self.draw_uniform(work, [[1.0, 0.0], [0.0, 1.0], [0.0; 2]]),
            material_offset: None,
            scissor: blur.viewport,
        };
        work.states.push(state);
        Ok(job)
    }

    fn draw_uniform(&mut self, work: &mut Preparation<'_>, transform: [[f32; 2]; 3]) -> u32 {
        work.transform.take_if(|(last, _)| *last != transform);
        let [x_axis, y_axis, translation] = transform;
        let uniform: DrawUniform = [x_axis, y_axis, translation, work.frame.size.map(|side| side as f32)];
        let push = || (transform, push_uniform(work.device, &mut self.uniforms, bytemuck::bytes_of(&uniform)));
        work.transform.get_or_insert_with(push).1
    }

    fn material_uniform(&mut self, work: &mut Preparation<'_>, number: u32, material: &Material) -> u32 {
        if let Some(&(_, offset)) = work.materials.iter().find(|(other, _)| *other == number) {
            return offset;
        }
        let parameters: Parameters = std::array::from_fn(|at| material.parameters.get(at).copied().unwrap_or_default());
        let offset = push_uniform(work.device, &mut self.uniforms, bytemuck::cast_slice(&parameters));
        self.uniforms.extend(bytemuck::bytes_of(&[work.frame.time.rem_euclid(CLOCK_PERIOD) as f32; 4]));
        work.materials.push((number, offset));
        offset
    }
}

fn material_of<'f>(frame: &'f Frame, draw: &Draw) -> Option<&'f Material> {
    if draw.material == 0 { None } else { frame.materials.get(&draw.material) }
}

fn has_extras(frame: &Frame, draw: &Draw) -> bool {
    draw.offset != [0.0; 2] || draw.fog.a > 0 || draw.clip.is_some() || material_of(frame, draw).is_some()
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
