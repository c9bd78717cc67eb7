use std::{
    ops::{Range, RangeBounds},
    sync::Arc,
};

use multiplane_core::{Frame, LayerId, frame::Viewport};

use crate::{TargetSettings, buffers::Buffers};

/// A frame that is on the device, ready to be drawn whole or in parts.
///
/// The pass's target must have the frame's size. Each call leaves the viewport and the scissor over the whole target.
/// Set your own pipeline, bind groups and buffers again after it.
#[derive(Debug)]
pub struct Prepared<'a> {
    pub(crate) frame: &'a Frame,
    /// The draws on the host's target.
    pub(crate) draws: Vec<PreparedDraw>,
    pub(crate) states: Vec<DrawState>,
    pub(crate) buffers: Buffers,
    /// Where the draws' extras start in `buffers.quads`, if any has them.
    pub(crate) extras_start: Option<u64>,
    pub(crate) quad_bytes: u64,
    pub(crate) texture_leases: Arc<[Arc<()>]>,
    pub(crate) target: TargetSettings,
}

#[derive(Debug)]
pub(crate) struct PreparedDraw {
    /// The index in the frame's draws at which this draw has its turn.
    pub draw_index: usize,
    /// An index into `states`.
    pub state: usize,
    /// The buffer of a retained batch, or `None` for the buffer of transient quads.
    pub retained: Option<wgpu::Buffer>,
    pub first_vertex: u32,
    pub quads: Range<u32>,
}

/// What neighbouring draws mostly share.
#[derive(Debug)]
pub(crate) struct DrawState {
    pub pipeline: wgpu::RenderPipeline,
    pub texture: wgpu::BindGroup,
    pub uniform_offset: u32,
    pub material_offset: Option<u32>,
    pub scissor: Viewport,
}

impl Prepared<'_> {
    /// The bytes of quads that were sent to the device for it. A [retained](multiplane_core::frame::Batch::Retained) batch
    /// counts only the first time.
    pub fn quad_bytes(&self) -> u64 {
        self.quad_bytes
    }

    /// Draws all of it.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.render_draws(pass, ..);
    }

    /// Clears `view` to the frame's background and draws all of it, in a pass of its own with no other attachments.
    pub fn render_to(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) {
        self.render(&mut begin_pass(encoder, view, self.target.clear_color(self.frame.background)));
    }

    /// Draws a back-to-front range of layers, such as `..=LayerId::ACTOR`, so that your own things can come between.
    /// [`Frame::draws_on`] says what that means where cameras overlap.
    pub fn render_layers(&self, pass: &mut wgpu::RenderPass<'_>, layers: impl RangeBounds<LayerId>) {
        let wanted: Vec<usize> = self.frame.draws_on(layers).map(|(index, _)| index).collect();
        self.encode(pass, self.draws.iter().filter(|draw| wanted.binary_search(&draw.draw_index).is_ok()));
    }

    /// Draws a range of [`Frame::draws`], such as those before a [slot](multiplane_core::Draw::slot). A layer that is
    /// out of focus is drawn whole, with its first draw.
    pub fn render_draws(&self, pass: &mut wgpu::RenderPass<'_>, draws: impl RangeBounds<usize>) {
        self.encode(pass, self.draws.iter().filter(|draw| draws.contains(&draw.draw_index)));
    }

    pub(crate) fn encode<'d>(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        draws: impl IntoIterator<Item = &'d PreparedDraw>,
    ) {
        let [width, height] = self.frame.size;
        if width == 0 || height == 0 {
            return;
        }
        let leases = (self.buffers.lease.clone(), self.texture_leases.clone());
        pass.on_submitted_work_done(move || drop(leases));
        pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
        if let Some(start) = self.extras_start {
            pass.set_vertex_buffer(1, self.buffers.quads.slice(start..));
        }

        let (mut last, mut last_buffer): (Option<&DrawState>, _) = (None, None);
        for PreparedDraw { state, retained, first_vertex, quads, .. } in draws {
            let (draw, buffer) = (&self.states[*state], retained.as_ref().unwrap_or(&self.buffers.quads));
            if last_buffer.replace(buffer) != Some(buffer) {
                pass.set_vertex_buffer(0, buffer.slice(..));
            }
            if last.is_none_or(|last| last.pipeline != draw.pipeline) {
                pass.set_pipeline(&draw.pipeline);
            }
            if last.is_none_or(|last| last.uniform_offset != draw.uniform_offset) {
                pass.set_bind_group(0, &self.buffers.uniform_group, &[draw.uniform_offset]);
            }
            if last.is_none_or(|last| last.texture != draw.texture) {
                pass.set_bind_group(1, &draw.texture, &[]);
            }
            if let Some(offset) = draw.material_offset {
                pass.set_bind_group(2, &self.buffers.material_group, &[offset; 2]);
            }
            if last.is_none_or(|last| last.scissor != draw.scissor) {
                let Viewport { origin, size } = draw.scissor;
                pass.set_scissor_rect(origin[0], origin[1], size[0], size[1]);
            }
            pass.draw(*first_vertex..first_vertex + 4, quads.clone());
            last = Some(draw);
        }
        pass.set_scissor_rect(0, 0, width, height);
    }
}

/// A pass that clears its one attachment.
pub(crate) fn begin_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    clear: wgpu::Color,
) -> wgpu::RenderPass<'e> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("multiplane"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops,
        })],
        ..Default::default()
    })
}
