//! Uploads a frame, and records its passes.

mod commands;

use std::sync::Arc;

use multiplane_core::{
    Frame, MaterialId, Quad, TextureId,
    frame::{Patch, Picture, Plan},
};

use super::{
    Prepared, TargetSettings,
    buffers::BufferPool,
    effect_textures::EffectTextures,
    materials::{MaterialShaders, SourceOf},
    pictures::{PictureJob, PictureRenderer},
    pipelines::Pipelines,
    prepared::{DrawState, Extent},
    retained::RetainedBuffers,
    textures::{Binding, GpuTextures},
    uniforms::DrawUniform,
    upload::length_of,
    wgpu,
};
use crate::{
    RenderError,
    material::{checked_source, whole_source},
};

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
