//! Finds the places in Bevy's sorted draws at which the parts of a frame go.
//!
//! Each z of the frame gets a marker among the camera's transparent items. After sorting, a marker that directly follows
//! another needs no part of its own.

use std::ops::Range;

use bevy_core_pipeline::core_2d::{AlphaMask2d, Opaque2d, Transparent2d};
use bevy_ecs::{query::ROQueryItem, system::lifetimeless::Read};
use bevy_math::FloatOrd;
use bevy_render::{
    Extract,
    render_phase::{
        DrawFunctions, PhaseItemExtraIndex, RenderCommand, RenderCommandResult, TrackedRenderPass,
        ViewBinnedRenderPhases, ViewSortedRenderPhases,
    },
    render_resource::CachedRenderPipelineId,
    sync_world::RenderEntity,
    view::ExtractedView,
};
use multiplane_core::Frame;

use super::{CameraFrame, canvas::Canvas};
use crate::bevy_prelude::*;

/// A camera's frame in the render world.
#[derive(Component, Debug)]
#[require(Canvas)]
pub(super) struct ViewFrame {
    pub frame: Frame,
    /// The frame's z values, as [`CameraFrame::levels`] lists them.
    levels: Vec<(f32, usize)>,
    /// The parts to draw, from back to front.
    pub parts: Vec<Part>,
}

impl ViewFrame {
    /// Whether the first part hides all that is behind it. That part is then shown inside Bevy's own pass.
    pub fn is_opaque(&self) -> bool {
        self.frame.background.a == u8::MAX
    }
}

#[derive(Debug)]
pub(super) struct Part {
    pub first_pass: usize,
    /// The part's z as a value of the depth buffer.
    pub depth: f32,
    /// The game's transparent items between this part and the next.
    pub items_in_front: Range<usize>,
}

pub(super) fn extract(mut commands: Commands, cameras: Extract<Query<(RenderEntity, &Camera, Option<&CameraFrame>)>>) {
    for (view, camera, shown) in &cameras {
        // After a resize, a game's own frame can be one step behind.
        let fits = |shown: &&CameraFrame| camera.physical_viewport_size() == Some(shown.frame.size.into());
        match shown.filter(fits).filter(|shown| camera.is_active && !shown.frame.size.contains(&0)) {
            Some(shown) => {
                let frame = shown.frame.clone();
                commands.entity(view).insert(ViewFrame { frame, levels: shown.levels(), parts: Vec::new() })
            }
            None => commands.entity(view).remove::<(ViewFrame, Canvas)>(),
        };
    }
}

pub(super) fn queue(
    views: Query<(&ExtractedView, &ViewFrame)>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    functions: Res<DrawFunctions<Transparent2d>>,
) {
    for (view, shown) in &views {
        let Some(phase) = phases.get_mut(&view.retained_view_entity) else { continue };
        // A phase keeps one item for each pair of entities, so each marker names the camera and a different number.
        for (&(z, _), number) in shown.levels.iter().zip((0..).filter_map(Entity::from_raw_u32)) {
            phase.add_transient(Transparent2d {
                sort_key: FloatOrd(z),
                entity: (number, view.retained_view_entity.main_entity),
                pipeline: CachedRenderPipelineId::INVALID,
                draw_function: functions.read().id::<ShowCanvas>(),
                batch_range: 0..0,
                extracted_index: usize::MAX,
                extra_index: PhaseItemExtraIndex::None,
                indexed: false,
            });
        }
    }
}

pub(super) fn cut(
    mut views: Query<(&ExtractedView, &mut ViewFrame)>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    opaque: Res<ViewBinnedRenderPhases<Opaque2d>>,
    masked: Res<ViewBinnedRenderPhases<AlphaMask2d>>,
    functions: Res<DrawFunctions<Transparent2d>>,
) {
    let function = functions.read().id::<ShowCanvas>();
    for (view, mut shown) in &mut views {
        let key = &view.retained_view_entity;
        let Some(phase) = phases.get_mut(key) else { continue };
        // Opaque meshes are not among the sorted items, so they may lie between any two markers.
        let has_opaque_meshes = opaque.get(key).is_some_and(|phase| !phase.is_empty())
            || masked.get(key).is_some_and(|phase| !phase.is_empty());
        let is_opaque = shown.is_opaque();
        let ViewFrame { levels, parts, .. } = &mut *shown;
        let count = phase.items.len();
        let markers = phase.items.values_mut().enumerate().filter(|(_, item)| item.draw_function == function);
        parts.clear();
        for ((index, marker), &(z, first_pass)) in markers.zip(&*levels) {
            if let Some(last) = parts.last_mut() {
                if last.items_in_front.start == index && !has_opaque_meshes {
                    last.items_in_front.start += 1;
                    continue;
                }
                last.items_in_front.end = index;
            }
            // Bevy skips as many items as a batch is long. The other markers end Bevy's pass in this way, and
            // `draw_other_parts` goes on from there.
            marker.batch_range = if parts.is_empty() && is_opaque { 0..1 } else { 0..count as u32 + 1 };
            parts.push(Part { first_pass, depth: depth_of(view, z), items_in_front: index + 1..count });
        }
    }
}

fn depth_of(view: &ExtractedView, z: f32) -> f32 {
    let in_view =
        view.world_from_view.affine().inverse().transform_point3(view.world_from_view.translation().with_z(z));
    view.clip_from_view.project_point3(in_view).z.clamp(0.0, 1.0)
}

/// What a marker draws.
pub(super) struct ShowCanvas;

impl RenderCommand<Transparent2d> for ShowCanvas {
    type Param = ();
    type ViewQuery = (Read<ExtractedView>, Read<ViewFrame>, Read<Canvas>);
    type ItemQuery = ();

    fn render<'w>(
        marker: &Transparent2d,
        (view, shown, canvas): ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        (): (),
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        // A marker with a longer batch only ends the pass.
        if let (1, Some(part)) = (marker.batch_range.len(), shown.parts.first()) {
            canvas.show(pass, view, part.depth);
        }
        RenderCommandResult::Success
    }
}
