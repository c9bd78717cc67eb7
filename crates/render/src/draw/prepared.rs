//! Records the draws of an uploaded frame into a render pass.

use std::{
    ops::{Range, RangeBounds},
    sync::Arc,
};

use multiplane_core::{
    Frame, LayerId,
    frame::{Patch, Spray, Viewport},
};

use super::{
    TargetSettings,
    buffers::Buffers,
    wgpu::{self, Color, CommandEncoder, RenderPass, TextureView},
};

/// A frame that has been uploaded to the GPU, ready to be drawn whole or in parts.
///
/// The render pass's target must have the frame's size. Each `render` method leaves the viewport and the scissor
/// rectangle covering the whole target. Set your own pipeline, bind groups and buffers again afterwards.
#[derive(Debug)]
pub struct Prepared<'a> {
    pub(crate) frame: &'a Frame,
    /// The draws that go to the host's render target, as opposed to an intermediate picture.
    pub(crate) draws: Vec<PreparedDraw>,
    pub(crate) states: Vec<DrawState>,
    /// The patches of all draws, including those of intermediate pictures.
    pub(crate) patches: Vec<Patch>,
    pub(crate) buffers: Buffers,
    /// The byte offset in `buffers.quads` at which the draws' offsets start.
    pub(crate) offsets_start: u64,
    /// The byte offset in `buffers.quads` at which the sprays start.
    pub(crate) sprays_start: u64,
    pub(crate) quad_bytes: u64,
    pub(crate) uploaded_bytes: u64,
    pub(crate) texture_leases: Arc<[Arc<()>]>,
    pub(crate) target: TargetSettings,
}

#[derive(Debug)]
pub(crate) struct PreparedDraw {
    /// The draw's index in `Frame::draws`, by which a host selects the draws to render.
    pub draw_index: usize,
    /// The draw's render state, as an index into `Prepared::states`.
    pub state: usize,
    pub source: Source,
    pub first_vertex: u32,
    /// The draw's quads or sprays, as indices into its source.
    pub instances: Range<u32>,
    /// The parts of the draw that show in the whole frame, as indices into `Prepared::patches`.
    pub patches: Range<usize>,
}

/// Where a draw's instances are.
#[derive(Debug, PartialEq)]
pub(crate) enum Source {
    Transient,
    Retained(wgpu::Buffer),
    Sprays,
}

/// A draw's fourth bind group, with the offset of its uniform.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Parameters {
    None,
    Material(u32),
    Formula(u32),
}

/// How much of each draw to encode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    /// Only the patches, which is enough if all the frame's draws are encoded.
    Patches,
    Whole,
}

/// The pipeline, bindings and scissor rectangle of a draw. Neighbouring draws mostly share this state.
#[derive(Debug)]
pub(crate) struct DrawState {
    pub pipeline: wgpu::RenderPipeline,
    /// The same pipeline with no blending, if a draw with this state has an opaque patch.
    pub opaque_pipeline: Option<wgpu::RenderPipeline>,
    pub texture: wgpu::BindGroup,
    pub uniform_offset: u32,
    pub effects: wgpu::BindGroup,
    pub parameters: Parameters,
    pub scissor: Viewport,
}

impl Prepared<'_> {
    /// The number of bytes of quads that were uploaded for this frame. A
    /// [retained](multiplane_core::frame::Batch::Retained) batch counts only in the frame that first uploads it.
    pub fn quad_bytes(&self) -> u64 {
        self.quad_bytes
    }

    /// The number of bytes that were uploaded for this frame, not counting textures: quads, uniforms and the formulas
    /// of particles.
    pub fn uploaded_bytes(&self) -> u64 {
        self.uploaded_bytes
    }

    /// Draws the whole frame into a render pass, without clearing the target. The clear and the hidden parts of the
    /// scenery are left out.
    pub fn render(&self, pass: &mut RenderPass<'_>) {
        self.encode(pass, self.frame.size, &self.draws, Extent::Patches);
    }

    /// Clears `view` to the frame's background and draws the whole frame, in a new render pass that has no other
    /// attachments.
    pub fn render_to(&self, encoder: &mut CommandEncoder, view: &TextureView) {
        self.render(&mut begin_pass(encoder, view, self.target.clear_color(self.frame.background)));
    }

    /// Draws a back-to-front range of layers, such as `..=LayerId::ACTOR`, so that you can draw your own content
    /// between layers. [`Frame::draws_on`] explains how layers are ordered where cameras overlap.
    ///
    /// The layers are drawn whole, even where nearer layers would hide them, so any range can be shown by itself.
    pub fn render_layers(&self, pass: &mut RenderPass<'_>, layers: impl RangeBounds<LayerId>) {
        let mut wanted: Vec<usize> = self.frame.draws_on(layers).map(|(index, _)| index).collect();
        wanted.sort_unstable();
        self.encode(
            pass,
            self.frame.size,
            self.draws.iter().filter(|draw| wanted.binary_search(&draw.draw_index).is_ok()),
            Extent::Whole,
        );
    }

    /// Draws a range of [`Frame::draws`], such as the draws before a [slot](multiplane_core::Draw::slot). A blurred
    /// layer is drawn whole if the range includes the layer's first draw.
    pub fn render_draws(&self, pass: &mut RenderPass<'_>, draws: impl RangeBounds<usize>) {
        self.encode(
            pass,
            self.frame.size,
            self.draws.iter().filter(|draw| draws.contains(&draw.draw_index)),
            Extent::Whole,
        );
    }

    pub(crate) fn encode<'d>(
        &self,
        pass: &mut RenderPass<'_>,
        [width, height]: [u32; 2],
        draws: impl IntoIterator<Item = &'d PreparedDraw>,
        extent: Extent,
    ) {
        if width == 0 || height == 0 {
            return;
        }
        let leases = (self.buffers.lease.clone(), self.texture_leases.clone());
        pass.on_submitted_work_done(move || drop(leases));
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
        pass.set_vertex_buffer(1, self.buffers.quads.slice(self.offsets_start..));

        let mut last: Option<&DrawState> = None;
        let mut last_source = None;
        let mut last_pipeline = None;
        let mut last_scissor = None;
        for PreparedDraw { state, source, first_vertex, instances, patches, .. } in draws {
            if extent == Extent::Patches && patches.is_empty() {
                continue;
            }
            let draw = &self.states[*state];
            if last_source.replace(source) != Some(source) {
                let buffer = match source {
                    Source::Transient => self.buffers.quads.slice(..),
                    Source::Retained(buffer) => buffer.slice(..),
                    Source::Sprays => self.buffers.quads.slice(self.sprays_start..),
                };
                pass.set_vertex_buffer(0, buffer);
            }
            if last.is_none_or(|last| last.uniform_offset != draw.uniform_offset) {
                pass.set_bind_group(0, &self.buffers.uniform_group, &[draw.uniform_offset]);
            }
            if last.is_none_or(|last| last.texture != draw.texture) {
                pass.set_bind_group(1, &draw.texture, &[]);
            }
            if last.is_none_or(|last| last.effects != draw.effects) {
                pass.set_bind_group(2, &draw.effects, &[]);
            }
            match draw.parameters {
                Parameters::None => {}
                Parameters::Material(offset) => pass.set_bind_group(3, &self.buffers.material_group, &[offset; 2]),
                Parameters::Formula(offset) => pass.set_bind_group(3, &self.buffers.formula_group, &[offset]),
            }
            let mut draw_part = |quads: Range<u32>, scissor: Viewport, is_opaque: bool| {
                let pipeline = draw.opaque_pipeline.as_ref().filter(|_| is_opaque).unwrap_or(&draw.pipeline);
                if last_pipeline.replace(pipeline) != Some(pipeline) {
                    pass.set_pipeline(pipeline);
                }
                if last_scissor.replace(scissor) != Some(scissor) {
                    pass.set_scissor_rect(scissor.origin[0], scissor.origin[1], scissor.size[0], scissor.size[1]);
                }
                match source {
                    Source::Sprays => self.draw_sprays(pass, instances.clone()),
                    _ => pass.draw(*first_vertex..first_vertex + 4, quads),
                }
            };
            match extent {
                Extent::Whole => draw_part(instances.clone(), draw.scissor, false),
                Extent::Patches => self.patches[patches.clone()].iter().for_each(|patch| {
                    let quads = instances.start + patch.quads.start..instances.start + patch.quads.end;
                    draw_part(quads, patch.scissor, patch.is_opaque);
                }),
            }
            last = Some(draw);
        }
        pass.set_scissor_rect(0, 0, width, height);
    }

    /// Draws sprays with six vertices for each particle. Every instance of a draw call has as many vertices, so only
    /// sprays of about the same size share a call.
    fn draw_sprays(&self, pass: &mut RenderPass<'_>, sprays: Range<u32>) {
        let size_class = |spray: &Spray| spray.count.max(4).ilog2();
        let mut start = sprays.start;
        for alike in
            self.frame.sprays[start as usize..sprays.end as usize].chunk_by(|a, b| size_class(a) == size_class(b))
        {
            let most = alike.iter().map(|spray| spray.count).max().unwrap_or(0);
            pass.draw(0..6 * most, start..start + alike.len() as u32);
            start += alike.len() as u32;
        }
    }
}

/// Begins a render pass that clears `view`, which is the pass's only attachment.
pub(crate) fn begin_pass<'e>(encoder: &'e mut CommandEncoder, view: &TextureView, clear: Color) -> RenderPass<'e> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
    let attachment = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("multiplane"),
        color_attachments: &[Some(attachment)],
        ..Default::default()
    })
}
