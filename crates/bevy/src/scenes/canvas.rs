//! The texture that a camera's frame is drawn on, and the pipeline that copies that texture into Bevy's target.

use std::sync::Mutex;

use bevy_camera::CompositingSpace;
use bevy_core_pipeline::core_2d::CORE_2D_DEPTH_FORMAT;
use bevy_render::{render_phase::TrackedRenderPass, renderer::RenderContext, view::ExtractedView};
use multiplane_core::{Frame, TextureId};
use multiplane_render::{
    RenderError,
    wgpu_29::{Renderer, TargetSettings, wgpu},
};

use crate::bevy_prelude::*;

/// What Bevy's target is like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Target {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub is_hdr: bool,
    pub space: Option<CompositingSpace>,
}

/// A camera's state on the GPU, from the first frame that the camera draws. The state is behind a lock because a system
/// that draws Bevy's items has to borrow the whole world.
#[derive(Component, Debug, Default)]
pub(super) struct Canvas(Mutex<Option<State>>);

#[derive(Debug)]
struct State {
    renderer: Renderer,
    view: wgpu::TextureView,
    target: Target,
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    /// The last error that was logged, so that it is not logged in every frame.
    error: Option<RenderError>,
}

impl Canvas {
    /// Draws a frame on the canvas. `underlay` is Bevy's target, with the name by which the frame reads that target.
    pub fn draw(
        &self,
        context: &mut RenderContext,
        queue: &wgpu::Queue,
        target: Target,
        frame: &Frame,
        underlay: (TextureId, &wgpu::TextureView),
    ) {
        let device = &context.render_device().wgpu_device().clone();
        let Ok(mut state) = self.0.lock() else { return };
        // Eight bits would cut off the game's bright colours, so an HDR camera's layers blend in linear light.
        let format = if target.is_hdr { wgpu::TextureFormat::Rgba16Float } else { wgpu::TextureFormat::Rgba8Unorm };
        state.take_if(|state| state.target != target);
        let state = state.get_or_insert_with(|| {
            let pipeline = copy_pipeline(device, target);
            let (view, group) = texture(device, &pipeline, format, frame.size);
            let renderer = Renderer::new(device, TargetSettings::new(format));
            State { renderer, view, target, pipeline, group, error: None }
        });
        if [state.view.texture().width(), state.view.texture().height()] != frame.size {
            (state.view, state.group) = texture(device, &state.pipeline, format, frame.size);
        }
        state.renderer.bind_external(device, underlay.0, Some(underlay.1));
        if let Err(error) = state.renderer.record(device, queue, context.command_encoder(), frame, &state.view)
            && state.error.replace(error.clone()).is_none_or(|last| last != error)
        {
            log::error!("a backdrop cannot be drawn: {error}");
        }
    }

    /// Copies the canvas over a camera's viewport, except where an opaque mesh is nearer than `depth`.
    pub fn show(&self, pass: &mut TrackedRenderPass<'_>, view: &ExtractedView, depth: f32) {
        let Ok(state) = self.0.lock() else { return };
        let Some(state) = &*state else { return };
        let [x, y, width, height] = view.viewport.as_vec4().into();
        let pass = pass.wgpu_pass();
        pass.set_viewport(x, y, width, height, depth, depth);
        pass.set_pipeline(&state.pipeline);
        pass.set_bind_group(0, &state.group, &[]);
        pass.draw(0..3, 0..1);
        pass.set_viewport(x, y, width, height, 0.0, 1.0);
    }
}

fn texture(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    format: wgpu::TextureFormat,
    [width, height]: [u32; 2],
) -> (wgpu::TextureView, wgpu::BindGroup) {
    let label = Some("multiplane canvas");
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    let view = texture.create_view(&Default::default());
    let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
    let layout = &pipeline.get_bind_group_layout(0);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor { label, layout, entries });
    (view, group)
}

fn copy_pipeline(device: &wgpu::Device, target: Target) -> wgpu::RenderPipeline {
    let label = Some("multiplane canvas");
    let source = wgpu::ShaderSource::Wgsl(multiplane_shaders::COPY.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let decodes = !target.is_hdr && target.space != Some(CompositingSpace::Srgb);
    let constants = &[("DECODES", f64::from(decodes))];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("cover"),
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: CORE_2D_DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some("copy"),
            compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
            targets: &[Some(target.format.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
