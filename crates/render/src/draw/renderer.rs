//! Uploads a frame, and turns the commands of its plan into GPU draws.

use std::{ops::Range, sync::Arc};

use multiplane_core::{
    Filter, Frame, Material, MaterialId, Quad, TextureId,
    frame::{Batch, Command, Patch, Picture, Plan},
};

use super::{
    Prepared, TargetSettings,
    buffers::BufferPool,
    effect_textures::EffectTextures,
    materials::{MaterialShaders, SourceOf},
    pictures::{PictureJob, PictureRenderer},
    pipelines::{Pipelines, Program, Variant},
    prepared::{DrawState, Extent, Parameters, PreparedDraw, Source},
    retained::RetainedBuffers,
    textures::{Binding, GpuTextures, check_size},
    uniforms::{self, DrawUniform, FORMULA_SIZE, push_uniform, toning_uniform},
    upload::length_of,
    wgpu,
};
use crate::{
    RenderError,
    material::{checked_source, whole_source},
};

/// The time that materials read wraps to 0 after this many seconds, which keeps it precise in f32.
const CLOCK_PERIOD: f64 = 3600.0;

/// Draws frames on one device, into one kind of target. If the device is lost, create a new renderer, which uploads all
/// textures and batches again.
#[derive(Debug)]
pub struct Renderer {
    pipelines: Pipelines,
    materials: MaterialShaders,
    pictures: Option<PictureRenderer>,
    textures: GpuTextures,
    effects: EffectTextures,
    buffers: BufferPool,
    retained: RetainedBuffers,
    uniforms: Vec<u8>,
    /// The draws' offsets, each repeated for a quad's four vertices. The first offset is zero.
    offsets: Vec<[[f32; 2]; 4]>,
}

/// The temporary state of one call of [`Renderer::prepare`].
struct Preparation<'a> {
    device: &'a wgpu::Device,
    queue: &'a wgpu::Queue,
    frame: &'a Frame,
    plan: &'a Plan,
    /// For each transient batch, the index of the batch's first quad in the frame's vertex buffer.
    batch_starts: Vec<u32>,
    /// The index in the frame's vertex buffer of the first floor's quad. The quads that show pictures follow the
    /// floors'.
    first_floor_quad: u32,
    jobs: Vec<PictureJob>,
    /// The size of the picture whose commands are being prepared, or `None` for the host's target.
    picture_size: Option<[u32; 2]>,
    light_atlas: Binding,
    /// The most recent group of effects' textures, with the views in it.
    effects: Option<([wgpu::TextureView; 3], wgpu::BindGroup)>,
    states: Vec<DrawState>,
    patches: Vec<Patch>,
    leases: Vec<Arc<()>>,
    /// The most recent draw uniform, with its offset.
    uniform: Option<(DrawUniform, u32)>,
    /// Each material that the frame has used so far, with the offset of its uniform.
    materials: Vec<(MaterialId, u32)>,
}

impl Renderer {
    /// Creates a renderer for render passes with the attachments that `target` describes. The renderer needs no
    /// optional features, and WebGL's limits are enough.
    ///
    /// On an integrated GPU, enable `MAPPABLE_PRIMARY_BUFFERS` on the device. The quads of a large frame are then
    /// written directly into the vertex buffer, with no staging copy.
    pub fn new(device: &wgpu::Device, target: TargetSettings) -> Self {
        Self::with_sources(device, target, checked_source)
    }

    /// Creates a renderer that hands materials to the device unchecked, so a bad material is an error of the device.
    /// A WebGPU page that uses only this constructor downloads no WGSL parser.
    pub fn trusting_materials(device: &wgpu::Device, target: TargetSettings) -> Self {
        Self::with_sources(device, target, |material| Ok(whole_source(material)))
    }

    fn with_sources(device: &wgpu::Device, target: TargetSettings, source_of: SourceOf) -> Self {
        let textures = GpuTextures::new(device);
        let buffers = BufferPool::new(device);
        let effects = EffectTextures::new(device, &textures);
        Self {
            pipelines: Pipelines::new(device, target, &buffers, [&textures.layout, &effects.layout]),
            effects,
            materials: MaterialShaders::new(source_of),
            pictures: None,
            textures,
            buffers,
            retained: RetainedBuffers::default(),
            uniforms: Vec::new(),
            offsets: Vec::new(),
        }
    }

    /// Supplies the pixels of an [external texture](multiplane_core::Textures::add_external), or unbinds the texture if
    /// `view` is `None`.
    ///
    /// The view must be 2D and filterable, in its texture's own format, with premultiplied alpha.
    pub fn bind_external(&mut self, device: &wgpu::Device, id: TextureId, view: Option<&wgpu::TextureView>) {
        self.textures.bind_external(device, id, view);
    }

    /// Uploads a frame's quads, and any changes to the textures and retained batches that the frame draws.
    ///
    /// Any number of frames can be prepared and drawn before one submit. This method already draws the blurred layers,
    /// so first submit your own drawing to any external textures that those layers show.
    pub fn prepare<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &'a Frame,
    ) -> Result<Prepared<'a>, RenderError> {
        let (prepared, jobs) = self.upload(device, queue, frame)?;
        if let Some(pictures) = self.pictures.as_ref().filter(|_| !jobs.is_empty()) {
            let mut encoder = device.create_command_encoder(&Default::default());
            pictures.record(device, &mut encoder, &jobs, &prepared, Extent::Whole);
            queue.submit([encoder.finish()]);
        }
        Ok(prepared)
    }

    /// Records a whole frame in `encoder`: first its intermediate pictures, and then a pass that clears `view` and
    /// draws on it. The frame can therefore show an external texture that `encoder` has only just drawn to.
    ///
    /// A sprite with an unbound external texture is left out, and a material that does not compile is ignored. Each is
    /// reported once, through the `log` crate.
    pub fn record(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Frame,
        view: &wgpu::TextureView,
    ) -> Result<(), RenderError> {
        // Each unbound texture and each bad material gives an error only once, so this loop ends.
        let (prepared, jobs) = loop {
            match self.upload(device, queue, frame) {
                Err(RenderError::UnboundTexture(id)) => log::warn!("{id:?} has no pixels, so it is left out"),
                Err(RenderError::Material(error)) => log::error!("{error}"),
                result => break result?,
            }
        };
        if let Some(pictures) = self.pictures.as_ref().filter(|_| !jobs.is_empty()) {
            pictures.record(device, encoder, &jobs, &prepared, Extent::Patches);
        }
        prepared.render_to(encoder, view);
        Ok(())
    }

    /// Uploads a frame. The returned jobs must draw their pictures before the frame is drawn.
    fn upload<'a>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        frame: &'a Frame,
    ) -> Result<(Prepared<'a>, Vec<PictureJob>), RenderError> {
        self.begin(frame);
        let plan = frame.plan();
        let (mut parts, batch_starts) = transient_quads(frame);
        let transient_bytes = length_of(&parts);
        let light_atlas = self.effects.upload(device, queue, &self.textures, &frame.light_atlas);
        let mut work = Preparation {
            device,
            queue,
            frame,
            plan: &plan,
            batch_starts,
            first_floor_quad: (transient_bytes / size_of::<Quad>()) as u32,
            jobs: Vec::new(),
            picture_size: None,
            light_atlas: light_atlas.unwrap_or_else(|| self.textures.blank.clone()),
            effects: None,
            states: Vec::new(),
            patches: Vec::with_capacity(plan.commands.len()),
            leases: Vec::new(),
            uniform: None,
            materials: Vec::new(),
        };
        for picture in &plan.pictures {
            self.prepare_picture(&mut work, picture)?;
        }
        let draws = self.prepare_commands(&mut work, &plan.commands, None)?;

        let floor_quads = frame.floors.iter().map(|band| band.quad);
        let extra_quads: Vec<Quad> = floor_quads.chain(plan.pictures.iter().map(Picture::quad)).collect();
        parts.push(bytemuck::cast_slice(&extra_quads));
        let sprays_start = length_of(&parts) as u64;
        parts.push(bytemuck::cast_slice(&frame.sprays));
        let offsets_start = length_of(&parts) as u64;
        parts.push(bytemuck::cast_slice(&self.offsets));
        let buffers = self.buffers.fill(device, queue, &parts, &self.uniforms);
        let prepared = Prepared {
            frame,
            draws,
            states: work.states,
            patches: work.patches,
            offsets_start,
            sprays_start,
            uploaded_bytes: (length_of(&parts) + self.uniforms.len()) as u64 + self.retained.sent_bytes,
            quad_bytes: transient_bytes as u64 + self.retained.sent_bytes,
            texture_leases: work.leases.into(),
            target: self.pipelines.target,
            buffers: buffers.ok_or(RenderError::TooManyQuads(transient_bytes / size_of::<Quad>()))?,
        };
        Ok((prepared, work.jobs))
    }

    fn begin(&mut self, frame: &Frame) {
        self.textures.begin(frame);
        self.retained.begin();
        self.materials.begin().for_each(|shader| self.pipelines.forget(&shader));
        self.pictures.iter_mut().for_each(|pictures| pictures.pool.begin());
        self.uniforms.clear();
        self.offsets.clear();
        self.offsets.push(Default::default());
    }

    fn prepare_picture(&mut self, work: &mut Preparation<'_>, picture: &Picture) -> Result<(), RenderError> {
        let device = work.device;
        check_size(device, picture.size)?;
        let draws = self.prepare_commands(work, &picture.commands, Some(picture.size))?;
        let pictures = self.pictures.get_or_insert_with(|| PictureRenderer::new(device, &self.textures));
        work.jobs.push(pictures.job(device, &self.textures, picture, draws, &mut self.uniforms));
        Ok(())
    }

    /// Turns commands into GPU draws, for an intermediate picture of this size or else for the host's target.
    fn prepare_commands(
        &mut self,
        work: &mut Preparation<'_>,
        commands: &[Command],
        picture_size: Option<[u32; 2]>,
    ) -> Result<Vec<PreparedDraw>, RenderError> {
        work.picture_size = picture_size;
        let frame = work.frame;
        let mut prepared = Vec::with_capacity(commands.len());
        let mut last_settings = None;
        for command in commands {
            let Command { ref draw, picture, mask, transform, origin, viewport, fog, clip, .. } = *command;
            let material = material_of(frame, command).map(|_| draw.material);
            let patches = work.plan.patches_of(command);
            let has_opaque = patches.iter().any(|patch| patch.is_opaque);
            let has_formula = frame.floor_of(draw).is_some() || frame.particles_of(draw).is_some();
            let sampling = (draw.texture, picture, mask, draw.filter, has_formula.then_some(draw.batch));
            let shading = (draw.blend, has_opaque, material, fog, clip);
            let effects = (command.ambient, command.light_map.map(|map| map.corner), command.behind);
            let settings = (transform, origin, viewport, sampling, shading, effects);
            if last_settings.replace(settings) != Some(settings) {
                let state = self.state_of(work, command, has_opaque)?;
                work.states.push(state);
            }

            let (source, instances) = self.locate_instances(work, command)?;
            let has_offset = draw.offset != [0.0; 2];
            let first_vertex = if has_offset { 4 * self.offsets.len() as u32 } else { 0 };
            self.offsets.extend(has_offset.then_some([draw.offset; 4]));
            let state = work.states.len() - 1;
            work.patches.extend_from_slice(patches);
            let patches = work.patches.len() - patches.len()..work.patches.len();
            let draw_index = command.draw_index;
            prepared.push(PreparedDraw { draw_index, state, source, first_vertex, instances, patches });
        }
        Ok(prepared)
    }

    /// Finds a command's quads or sprays on the GPU.
    fn locate_instances(
        &mut self,
        work: &Preparation<'_>,
        Command { draw, picture, .. }: &Command,
    ) -> Result<(Source, Range<u32>), RenderError> {
        let frame = work.frame;
        let extra_quad = |index: usize| {
            let quad = work.first_floor_quad + index as u32;
            (Source::Transient, quad..quad + 1)
        };
        if let Some(index) = *picture {
            return Ok(extra_quad(frame.floors.len() + index));
        }
        Ok(match &frame.batches[draw.batch] {
            Batch::Floor(index) => extra_quad(*index),
            Batch::Particles(index) => {
                let sprays = &frame.particles[*index].sprays;
                (Source::Sprays, sprays.start as u32..sprays.end as u32)
            }
            Batch::Retained { quads, revision, .. } => {
                let buffer = self.retained.get(work.device, work.queue, *revision, quads);
                (Source::Retained(buffer.ok_or(RenderError::TooManyQuads(quads.len()))?), draw.quads.clone())
            }
            _ => {
                let start = work.batch_starts[draw.batch];
                (Source::Transient, start + draw.quads.start..start + draw.quads.end)
            }
        })
    }

    /// Chooses a command's shader, and appends the uniform that the shader needs.
    fn program_of(
        &mut self,
        work: &mut Preparation<'_>,
        command: &Command,
    ) -> Result<(Program, Parameters), RenderError> {
        let Preparation { device, frame, .. } = *work;
        let mut with_formula = |program: Program, bytes: &[u8]| {
            let offset = push_uniform(device, &mut self.uniforms, bytes);
            self.uniforms.resize(offset as usize + FORMULA_SIZE, 0);
            Ok((program, Parameters::Formula(offset)))
        };
        if let Some(toning) = &command.toning {
            return with_formula(Program::Grade, bytemuck::bytes_of(&toning_uniform(toning, command.viewport)));
        }
        let draw = Some(&command.draw).filter(|_| command.picture.is_none());
        if let Some(particles) = draw.and_then(|draw| frame.particles_of(draw)) {
            return with_formula(Program::Particles, bytemuck::bytes_of(&particles.formula));
        }
        if let Some(band) = draw.and_then(|draw| frame.floor_of(draw)) {
            let program = if band.reflects.is_some() { Program::Reflection } else { Program::Floor };
            return with_formula(program, bytemuck::bytes_of(&band.shading));
        }
        if let Some(material) = material_of(frame, command)
            && let Some(shader) = self.materials.get(device, material).map_err(RenderError::Material)?
        {
            let offset = self.material_uniform(work, command.draw.material, material);
            return Ok((Program::Material(shader), Parameters::Material(offset)));
        }
        Ok((Program::Quads, Parameters::None))
    }

    fn state_of(
        &mut self,
        work: &mut Preparation<'_>,
        command: &Command,
        has_opaque: bool,
    ) -> Result<DrawState, RenderError> {
        let Preparation { device, queue, frame, .. } = *work;
        let draw = &command.draw;
        let (program, parameters) = self.program_of(work, command)?;
        let texture = match (command.picture.or(command.source), draw.texture) {
            (Some(index), _) => Some(work.jobs[index].result()),
            (None, Some(id)) => Some(self.textures.get(device, queue, frame, id)?),
            (None, None) => None,
        };
        // An unbound texture is replaced by one transparent texel, and only a sampler is sure to read that texel at
        // every coordinate.
        let filter = texture.map(|texture| if texture.is_blank { Filter::Linear } else { draw.filter });
        let texture = texture.cloned().unwrap_or_else(|| self.textures.blank.clone());
        let uniform = DrawUniform::new(command, &texture, &work.light_atlas, work.picture_size.unwrap_or(frame.size));
        let uniform_offset = self.draw_uniform(work, uniform);
        hold(&mut work.leases, &texture);
        let variant = Variant {
            filter,
            blend: Some(draw.blend),
            linear_source: texture.linear_light,
            has_fog: command.fog.a > 0,
            has_clip: command.clip.is_some(),
            mask_sign: command.mask.map_or(0, |mask| if mask.is_inverted { -1 } else { 1 }),
            has_light_map: command.light_map.is_some(),
            is_offscreen: work.picture_size.is_some(),
            program,
        };
        Ok(DrawState {
            opaque_pipeline: has_opaque.then(|| self.pipelines.get(device, Variant { blend: None, ..variant.clone() })),
            pipeline: self.pipelines.get(device, variant),
            texture: texture.group,
            uniform_offset,
            effects: self.effects_of(work, command)?,
            parameters,
            scissor: command.viewport,
        })
    }

    /// Binds the textures that a command's effects read.
    fn effects_of(&mut self, work: &mut Preparation<'_>, command: &Command) -> Result<wgpu::BindGroup, RenderError> {
        let table = command.toning.and_then(|toning| toning.table);
        if command.mask.is_none() && command.light_map.is_none() && command.behind.is_none() && table.is_none() {
            return Ok(self.effects.blank.clone());
        }
        let table = table.map(|table| self.textures.get(work.device, work.queue, work.frame, table.texture).cloned());
        let table = table.transpose()?;
        let picture = |index: Option<usize>| index.map_or(&self.textures.blank, |index| work.jobs[index].result());
        let mask = picture(command.mask.map(|mask| mask.picture));
        let textures = [mask, &work.light_atlas, table.as_ref().unwrap_or(picture(command.behind))];
        let views = textures.map(|texture| texture.view.clone());
        work.effects.take_if(|(last, _)| *last != views);
        textures.iter().for_each(|texture| hold(&mut work.leases, texture));
        Ok(work.effects.get_or_insert_with(|| (views, self.effects.bind(work.device, textures))).1.clone())
    }

    fn draw_uniform(&mut self, work: &mut Preparation<'_>, uniform: DrawUniform) -> u32 {
        work.uniform.take_if(|(last, _)| *last != uniform);
        let push = || (uniform, push_uniform(work.device, &mut self.uniforms, bytemuck::bytes_of(&uniform)));
        work.uniform.get_or_insert_with(push).1
    }

    fn material_uniform(&mut self, work: &mut Preparation<'_>, id: MaterialId, material: &Material) -> u32 {
        if let Some(&(_, offset)) = work.materials.iter().find(|(other, _)| *other == id) {
            return offset;
        }
        let parameters: uniforms::Parameters =
            std::array::from_fn(|at| material.parameters.get(at).copied().unwrap_or_default());
        let offset = push_uniform(work.device, &mut self.uniforms, bytemuck::cast_slice(&parameters));
        self.uniforms.extend(bytemuck::bytes_of(&[work.frame.time.rem_euclid(CLOCK_PERIOD) as f32; 4]));
        work.materials.push((id, offset));
        offset
    }
}

/// Keeps a texture from being reused while the frame is being drawn.
fn hold(leases: &mut Vec<Arc<()>>, texture: &Binding) {
    if !leases.iter().any(|held| Arc::ptr_eq(held, &texture.lease)) {
        leases.push(texture.lease.clone());
    }
}

fn material_of<'f>(frame: &'f Frame, command: &Command) -> Option<&'f Material> {
    Some(command.draw.material).filter(|&id| id != MaterialId::NONE).and_then(|id| frame.materials.get(&id))
}

/// Returns the bytes of each transient batch, in upload order, and the index that each batch's first quad will have in
/// the vertex buffer.
fn transient_quads(frame: &Frame) -> (Vec<&[u8]>, Vec<u32>) {
    let mut parts = Vec::new();
    let mut starts = Vec::with_capacity(frame.batches.len());
    let mut count = 0;
    for batch in &frame.batches {
        starts.push(count as u32);
        if batch.revision().is_none() && !batch.quads().is_empty() {
            count += batch.quads().len();
            parts.push(bytemuck::cast_slice(batch.quads()));
        }
    }
    (parts, starts)
}
