//! GPU state that lasts as long as the device.

use std::collections::HashMap;

use multiplane_core::{Blend, Filter, Quad};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use crate::{TargetSettings, target::holds_linear_light};

/// The quads, and the offsets.
const VERTEX_BUFFERS: [Option<wgpu::VertexBufferLayout<'_>>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Quad>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint16x4, 2 => Unorm8x4, 3 => Uint16x2],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 2]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![4 => Float32x2],
    }),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// `None` for a draw with no texture.
    pub filter: Option<Filter>,
    pub blend: Blend,
    pub linear_source: bool,
    /// Whether its draws have an offset, which comes from a second vertex buffer.
    pub is_moved: bool,
}

/// Each pipeline is compiled when first needed, since most scenes use one or two.
#[derive(Debug)]
pub(crate) struct Pipelines {
    pub target: TargetSettings,
    shader: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    compiled: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, target: TargetSettings, groups: [&wgpu::BindGroupLayout; 2]) -> Self {
        let label = Some("multiplane");
        let source = wgpu::ShaderSource::Wgsl(multiplane_shaders::QUAD.into());
        let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups.map(Some),
            immediate_size: 0,
        });
        Self { target, shader, layout, compiled: HashMap::new() }
    }

    pub fn get(&mut self, device: &wgpu::Device, variant: Variant) -> wgpu::RenderPipeline {
        if let Some(pipeline) = self.compiled.get(&variant) {
            return pipeline.clone();
        }
        let pipeline = self.compile(device, variant);
        self.compiled.insert(variant, pipeline.clone());
        pipeline
    }

    fn compile(&self, device: &wgpu::Device, variant: Variant) -> wgpu::RenderPipeline {
        let constants = [
            ("LINEAR_TARGET", f64::from(holds_linear_light(self.target.format))),
            ("LINEAR_SOURCE", f64::from(variant.linear_source)),
        ];
        let compilation_options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("multiplane"),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: Some(if variant.is_moved { "place_moved" } else { "place" }),
                compilation_options: compilation_options.clone(),
                buffers: &VERTEX_BUFFERS[..1 + usize::from(variant.is_moved)],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: self.target.depth_format.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.target.sample_count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &self.shader,
                entry_point: Some(match variant.filter {
                    None => "fill",
                    Some(Filter::Nearest) => "nearest",
                    Some(_) => "linear",
                }),
                compilation_options,
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.target.format,
                    blend: Some(blend_state(variant.blend)),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blend_state(blend: Blend) -> BlendState {
    use BlendFactor::{Dst, One, OneMinusSrc, OneMinusSrcAlpha, Zero};
    let sum = |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    match blend {
        Blend::Add => BlendState { color: sum(One, One), alpha: sum(One, One) },
        Blend::Multiply => BlendState { color: sum(Dst, OneMinusSrcAlpha), alpha: sum(Zero, One) },
        Blend::Screen => BlendState { color: sum(One, OneMinusSrc), alpha: sum(One, OneMinusSrcAlpha) },
        _ => BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    }
}
