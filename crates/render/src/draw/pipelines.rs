//! The render pipelines, which are cached for as long as the device lives.

use std::collections::HashMap;

use multiplane_core::{Blend, Filter, Quad, frame::Spray};

use super::{
    TargetSettings,
    buffers::BufferPool,
    target::holds_linear_light,
    textures::RGBA,
    uniforms::UniformLayout,
    version,
    wgpu::{self, BlendComponent, BlendFactor, BlendOperation, BlendState, PrimitiveTopology},
};

/// The layouts of the two vertex buffers: the quads as instances, and each draw's offset, repeated for four vertices.
const VERTEX_BUFFERS: [version::VertexBufferSlot; 2] = [
    version::vertex_buffer(wgpu::VertexBufferLayout {
        array_stride: size_of::<Quad>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint16x4, 2 => Unorm8x4, 3 => Uint16x2],
    }),
    version::vertex_buffer(wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 2]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![4 => Float32x2],
    }),
];

/// The one vertex buffer of particles, which has a spray for each instance.
const SPRAY_BUFFER: [version::VertexBufferSlot; 1] = [version::vertex_buffer(wgpu::VertexBufferLayout {
    array_stride: size_of::<Spray>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x3, 2 => Uint32x3],
})];

/// The shader module that a pipeline runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Program {
    Quads,
    Particles,
    Floor,
    Reflection,
    Grade,
    Material(wgpu::ShaderModule),
}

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
    /// 1 for a mask, -1 for an inverted mask, and 0 for none.
    pub mask_sign: i8,
    pub has_light_map: bool,
    /// Whether the pipeline draws on an intermediate picture, and not on the host's target.
    pub is_offscreen: bool,
    pub program: Program,
}

impl Variant {
    /// The names of the vertex and the fragment entry point.
    fn entry_points(&self) -> [&'static str; 2] {
        let (is_exact, fragment) = match self.filter {
            None => (false, "fill"),
            Some(Filter::Nearest) => (true, "nearest"),
            Some(Filter::Sharp) => (true, "sharp"),
            Some(_) => (false, "linear"),
        };
        match self.program {
            Program::Quads => [if is_exact { "place_exactly" } else { "place_linear" }, fragment],
            Program::Particles => [if is_exact { "place_particle_exactly" } else { "place_particle_linear" }, fragment],
            Program::Floor => ["place_linear", if self.filter.is_some() { "floor_image" } else { "floor_color" }],
            Program::Reflection => ["place_linear", "floor_mirror"],
            Program::Grade => ["place_linear", "tone"],
            Program::Material(_) => ["place_for_material", "fill_with_material"],
        }
    }
}

/// The cache of render pipelines. A pipeline is compiled on first use, since most scenes need only one or two variants.
#[derive(Debug)]
pub(crate) struct Pipelines {
    pub target: TargetSettings,
    /// The engine's shader modules, by the source that is added to `quad.wgsl`.
    modules: HashMap<&'static str, wgpu::ShaderModule>,
    layout: wgpu::PipelineLayout,
    material_layout: wgpu::PipelineLayout,
    formula_layout: wgpu::PipelineLayout,
    compiled: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Pipelines {
    /// The four bind groups of a pipeline are the draw's uniform, the texture, the effects' textures, and then either a
    /// material's parameters or the formula of particles, a floor or a toning. Plain quads have no fourth group.
    pub fn new(
        device: &wgpu::Device,
        target: TargetSettings,
        buffers: &BufferPool,
        textures: [&wgpu::BindGroupLayout; 2],
    ) -> Self {
        let shared = [&buffers.draw_layout.layout, textures[0], textures[1]];
        let with = |last: &UniformLayout| pipeline_layout(device, &[&shared[..], &[&last.layout]].concat());
        Self {
            target,
            modules: HashMap::new(),
            layout: pipeline_layout(device, &shared),
            material_layout: with(&buffers.material_layout),
            formula_layout: with(&buffers.formula_layout),
            compiled: HashMap::new(),
        }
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
        self.compiled.retain(|variant, _| !matches!(&variant.program, Program::Material(own) if own == material));
    }

    fn module(&mut self, device: &wgpu::Device, addition: &'static str) -> wgpu::ShaderModule {
        let compile = || {
            let source = wgpu::ShaderSource::Wgsl([multiplane_shaders::QUAD, addition].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("multiplane"), source })
        };
        self.modules.entry(addition).or_insert_with(compile).clone()
    }

    fn compile(&mut self, device: &wgpu::Device, variant: &Variant) -> wgpu::RenderPipeline {
        let target = if variant.is_offscreen { TargetSettings::new(RGBA) } else { self.target };
        let (module, layout) = match &variant.program {
            Program::Quads => (self.module(device, ""), &self.layout),
            Program::Particles => (self.module(device, multiplane_shaders::PARTICLES), &self.formula_layout),
            Program::Floor | Program::Reflection => {
                (self.module(device, multiplane_shaders::FLOOR), &self.formula_layout)
            }
            Program::Grade => (self.module(device, multiplane_shaders::GRADE), &self.formula_layout),
            Program::Material(module) => (module.clone(), &self.material_layout),
        };
        let module = &module;
        let [vertex, fragment] = variant.entry_points();
        let filter = match variant.filter {
            None | Some(Filter::Nearest) => 0.0,
            Some(Filter::Sharp) => 2.0,
            Some(_) => 1.0,
        };
        // Safari 26 draws nothing if a shader stage is given an override constant that the stage's entry point does not
        // use.
        let vertex_constants = Vec::from_iter((!vertex.ends_with("linear")).then_some(("DRAW_FILTER", filter)));
        let mut fragment_constants = vec![
            ("LINEAR_TARGET", f64::from(holds_linear_light(target.format))),
            ("CLIP", f64::from(variant.has_clip)),
            ("FOG", f64::from(variant.has_fog)),
            ("READS_MASK", f64::from(variant.mask_sign)),
        ];
        if fragment != "tone" {
            fragment_constants.push(("READS_LIGHT", f64::from(variant.has_light_map)));
        }
        if ["linear", "nearest", "sharp", "fill_with_material"].contains(&fragment) {
            fragment_constants.push(("LINEAR_SOURCE", f64::from(variant.linear_source)));
        }
        if ["floor_image", "fill_with_material"].contains(&fragment) {
            fragment_constants.push(("DRAW_FILTER", filter));
        }
        let is_particles = variant.program == Program::Particles;
        let topology = if is_particles { PrimitiveTopology::TriangleList } else { PrimitiveTopology::TriangleStrip };
        let with = |constants| wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("multiplane"),
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: with(&vertex_constants[..]),
                buffers: if is_particles { &SPRAY_BUFFER } else { &VERTEX_BUFFERS },
            },
            primitive: wgpu::PrimitiveState { topology, ..Default::default() },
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
