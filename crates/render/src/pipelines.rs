//! The render pipelines, which are cached for as long as the device lives.

use std::collections::HashMap;

use multiplane_core::{Blend, Filter, Quad};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use crate::{TargetSettings, target::holds_linear_light, textures::RGBA};

/// The layouts of the two vertex buffers: the quads as instances, and each draw's offset, repeated for four vertices.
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

/// The settings that distinguish one render pipeline from another, used as the key of the pipeline cache.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// `None` for a draw with no texture.
    pub filter: Option<Filter>,
    /// `None` for an opaque patch, which replaces what is behind it.
    pub blend: Option<Blend>,
    pub linear_source: bool,
    pub has_fog: bool,
    pub has_clip: bool,
    /// Whether the pipeline draws on an intermediate picture, and not on the host's target.
    pub is_offscreen: bool,
    pub material: Option<wgpu::ShaderModule>,
}

/// The cache of render pipelines. A pipeline is compiled on first use, since most scenes need only one or two variants.
#[derive(Debug)]
pub(crate) struct Pipelines {
    pub target: TargetSettings,
    shader: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    material_layout: wgpu::PipelineLayout,
    compiled: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Pipelines {
    /// `groups` are the bind group layouts for the draw's uniform, the texture and the material's parameters. Only
    /// materials use the last group.
    pub fn new(device: &wgpu::Device, target: TargetSettings, groups: [&wgpu::BindGroupLayout; 3]) -> Self {
        let label = Some("multiplane");
        let source = wgpu::ShaderSource::Wgsl(multiplane_shaders::QUAD.into());
        let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = pipeline_layout(device, &groups[..2]);
        let material_layout = pipeline_layout(device, &groups);
        Self { target, shader, layout, material_layout, compiled: HashMap::new() }
    }

    pub fn get(&mut self, device: &wgpu::Device, variant: Variant) -> wgpu::RenderPipeline {
        if let Some(pipeline) = self.compiled.get(&variant) {
            return pipeline.clone();
        }
        let pipeline = self.compile(device, &variant);
        self.compiled.insert(variant, pipeline.clone());
        pipeline
    }

    pub fn forget(&mut self, material: &wgpu::ShaderModule) {
        self.compiled.retain(|variant, _| variant.material.as_ref() != Some(material));
    }

    fn compile(&self, device: &wgpu::Device, variant: &Variant) -> wgpu::RenderPipeline {
        let target = if variant.is_offscreen { TargetSettings::new(RGBA) } else { self.target };
        let (vertex, fragment, filter) = match variant.filter {
            None => ("place_linear", "fill", 0.0),
            Some(Filter::Nearest) => ("place_exactly", "nearest", 0.0),
            Some(Filter::Sharp) => ("place_exactly", "sharp", 2.0),
            Some(_) => ("place_linear", "linear", 1.0),
        };
        let (module, layout, vertex, fragment) = match &variant.material {
            Some(module) => (module, &self.material_layout, "place_for_material", "fill_with_material"),
            None => (&self.shader, &self.layout, vertex, fragment),
        };
        // Safari 26 draws nothing if a shader stage is given an override constant that the stage's entry point does not
        // use.
        let vertex_constants = Vec::from_iter((vertex != "place_linear").then_some(("DRAW_FILTER", filter)));
        let mut fragment_constants = vec![
            ("LINEAR_TARGET", f64::from(holds_linear_light(target.format))),
            ("CLIP", f64::from(variant.has_clip)),
            ("FOG", f64::from(variant.has_fog)),
        ];
        if variant.material.is_some() || variant.filter.is_some() {
            fragment_constants.push(("LINEAR_SOURCE", f64::from(variant.linear_source)));
        }
        if variant.material.is_some() {
            fragment_constants.push(("DRAW_FILTER", filter));
        }
        let with = |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("multiplane"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: with(&vertex_constants[..]),
                buffers: &VERTEX_BUFFERS,
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: target.depth_format.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: wgpu::StencilState::default(),
                bias: wgpu::DepthBiasState::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.sample_count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: with(&fragment_constants),
                targets: &[Some(wgpu::ColorTargetState {
                    format: target.format,
                    blend: variant.blend.map(blend_state),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

pub(crate) fn pipeline_layout(device: &wgpu::Device, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let label = Some("multiplane");
    let bind_group_layouts = &groups.iter().copied().map(Some).collect::<Vec<_>>();
    device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { label, bind_group_layouts, immediate_size: 0 })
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
