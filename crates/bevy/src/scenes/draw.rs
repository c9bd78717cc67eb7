//! Draws the parts of a camera's frame, with the game's own sprites between them.

use std::sync::LazyLock;

use bevy_core_pipeline::core_2d::Transparent2d;
use bevy_render::{
    camera::ExtractedCamera,
    render_phase::ViewSortedRenderPhases,
    render_resource::{RenderPassDescriptor, StoreOp},
    renderer::{RenderContext, RenderQueue, ViewQuery},
    view::{ExtractedView, Msaa, ViewDepthTexture, ViewTarget},
};
use multiplane_core::{Frame, TextureId, Textures, frame::Underlay};

use super::{
    canvas::{Canvas, Target},
    phase::ViewFrame,
};
use crate::bevy_prelude::*;

/// The name by which a part of a frame reads Bevy's target.
static PICTURE_SO_FAR: LazyLock<TextureId> =
    LazyLock::new(|| Textures::default().add_external([1, 1]).expect("an empty store has room").1);

#[derive(QueryData)]
pub(super) struct View {
    camera: &'static ExtractedCamera,
    view: &'static ExtractedView,
    target: &'static ViewTarget,
    depth: &'static ViewDepthTexture,
    msaa: &'static Msaa,
    shown: &'static ViewFrame,
    canvas: &'static Canvas,
}

impl ViewItem<'_, '_> {
    /// The frame's parts with these indices.
    fn parts(&self, indices: std::ops::Range<usize>) -> Vec<Frame> {
        let cuts: Vec<usize> = self.shown.parts.iter().skip(1).map(|part| part.first_pass).collect();
        let origin = [self.view.viewport.x as u16, self.view.viewport.y as u16];
        let parts = self.shown.frame.parts(&cuts, Underlay { texture: *PICTURE_SO_FAR, origin });
        parts.take(indices.end).skip(indices.start).collect()
    }

    fn draw_on_canvas(&self, part: &Frame, queue: &RenderQueue, context: &mut RenderContext) {
        let target = Target {
            format: self.view.target_format,
            samples: self.msaa.samples(),
            is_hdr: self.camera.hdr,
            space: self.camera.compositing_space,
        };
        self.canvas.draw(context, queue, target, part, (*PICTURE_SO_FAR, self.target.main_texture_view()));
    }
}

/// Draws an opaque rearmost part on the canvas, for its marker to show inside Bevy's pass.
pub(super) fn draw_rearmost_part(view: ViewQuery<View>, queue: Res<RenderQueue>, mut context: RenderContext) {
    let view = view.into_inner();
    for part in view.parts(0..view.shown.parts.len().min(view.shown.is_opaque().into())) {
        view.draw_on_canvas(&part, &queue, &mut context);
    }
}

/// Draws each part that needs the picture so far, and then the game's items in front of that part.
pub(super) fn draw_other_parts(
    world: &World,
    view: ViewQuery<View>,
    phases: Res<ViewSortedRenderPhases<Transparent2d>>,
    queue: Res<RenderQueue>,
    mut context: RenderContext,
) {
    let entity = view.entity();
    let view = view.into_inner();
    let Some(phase) = phases.get(&view.view.retained_view_entity) else { return };
    let first = usize::from(view.shown.is_opaque());
    // Skipping the rearmost part would still copy the frame to make that part.
    if first >= view.shown.parts.len() {
        return;
    }
    for (frame, part) in view.parts(first..view.shown.parts.len()).iter().zip(view.shown.parts.iter().skip(first)) {
        view.draw_on_canvas(frame, &queue, &mut context);
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("multiplane"),
            color_attachments: &[Some(view.target.get_color_attachment())],
            depth_stencil_attachment: Some(view.depth.get_attachment(StoreOp::Store)),
            ..Default::default()
        });
        view.canvas.show(&mut pass, view.view, part.depth);
        if let Err(error) = phase.render_range(&mut pass, world, entity, part.items_in_front.clone()) {
            log::error!("the sprites in front of a backdrop's layer were not drawn: {error}");
        }
    }
}
