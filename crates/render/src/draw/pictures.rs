//! Draws a plan's intermediate pictures, and blurs them. A later command then shows each picture as one quad.

use std::{collections::HashMap, sync::Arc};

use bytemuck::{Pod, Zeroable};
use multiplane_core::frame::{Blur, Picture, Viewport};

use super::{
    picture_pool::PicturePool,
    pipelines::pipeline_layout,
    prepared::{Extent, Prepared, PreparedDraw, begin_pass},
    textures::{Binding, GpuTextures, RGBA},
    uniforms::{UniformLayout, push_uniform},
    wgpu,
};

/// The uniform for one step of a blur. The layout matches `Pass` in `blur.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct PassUniform {
    origin: [u32; 2],
    size: [u32; 2],
    axis: [u32; 2],
    shrink: u32,
    padding: u32,
    weights: [f32; 12],
}

/// The draws, textures and blur steps that produce one [`Picture`].
#[derive(Debug)]
pub(crate) struct PictureJob {
    background: [u8; 4],
    draws: Vec<PreparedDraw>,
    /// The texture that the picture's draws are rendered to before blurring.
    drawn: Binding,
    steps: Vec<BlurStep>,
}

/// One step of a blur, which reads the target of the previous step.
#[derive(Debug)]
struct BlurStep {
    pipeline: wgpu::RenderPipeline,
    uniform_offset: u32,
    target: Binding,
}

impl PictureJob {
    pub fn result(&self) -> &Binding {
        self.steps.last().map_or(&self.drawn, |step| &step.target)
    }
}

/// Draws and blurs intermediate pictures. The renderer creates this state only when a frame first needs a picture.
#[derive(Debug)]
pub(crate) struct PictureRenderer {
    shader: wgpu::ShaderModule,
    pipeline_layout: wgpu::PipelineLayout,
    /// The blur's pipelines, by the radius of their kernel.
    pipelines: HashMap<usize, wgpu::RenderPipeline>,
    layout: UniformLayout,
    pub pool: PicturePool,
}

impl PictureRenderer {
    pub fn new(device: &wgpu::Device, textures: &GpuTextures) -> Self {
        let label = Some("multiplane blur");
        let source = wgpu::ShaderSource::Wgsl(multiplane_shaders::BLUR.into());
        let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = UniformLayout::new(device, wgpu::ShaderStages::FRAGMENT, &[size_of::<PassUniform>()]);
        let pipeline_layout = pipeline_layout(device, &[&layout.layout, &textures.layout]);
        Self { shader, pipeline_layout, pipelines: HashMap::new(), layout, pool: PicturePool::default() }
    }

    /// The pipeline that filters with a kernel of this radius, or that downsamples if the radius is 0.
    fn pipeline(&mut self, device: &wgpu::Device, radius: usize) -> wgpu::RenderPipeline {
        let compile = || {
            let constants = &[("RADIUS", radius as f64)];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("multiplane blur"),
                layout: Some(&self.pipeline_layout),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: Some("cover"),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: Some("apply"),
                    compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
                    targets: &[Some(RGBA.into())],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        self.pipelines.entry(radius).or_insert_with(compile).clone()
    }

    /// Chooses the textures for a picture, and appends the blur's uniforms. The caller must hold the lease of the job's
    /// result for as long as the result is in use.
    pub fn job(
        &mut self,
        device: &wgpu::Device,
        textures: &GpuTextures,
        picture: &Picture,
        draws: Vec<PreparedDraw>,
        uniforms: &mut Vec<u8>,
    ) -> PictureJob {
        let blur = picture.blur;
        let mut weights = [0.0; 12];
        weights[..=Blur::RADIUS].copy_from_slice(&blur.weights());
        let shrinking = [(1, blur.shrink()), (0, blur.shrink())].into_iter().filter(|&(_, shrink)| shrink > 1);

        let mut drawn = self.pool.lend(device, textures, picture.size);
        if blur.is_none() {
            return PictureJob { background: picture.background, draws, drawn, steps: Vec::new() };
        }
        let Viewport { mut origin, mut size } = picture.viewport;
        let mut steps = Vec::new();
        for (axis, shrink) in shrinking.chain([(0, 1), (1, 1)]) {
            let direction = [1 - axis as u32, axis as u32];
            let uniform = PassUniform { origin, size, axis: direction, shrink, padding: 0, weights };
            origin = [0; 2];
            size[axis] = size[axis].div_ceil(shrink);
            steps.push(BlurStep {
                pipeline: self.pipeline(device, if shrink > 1 { 0 } else { blur.radius() }),
                uniform_offset: push_uniform(device, uniforms, bytemuck::bytes_of(&uniform)),
                target: self.pool.lend(device, textures, size),
            });
        }

        // Jobs run in order, so the next job can reuse every texture except the result. Release the leases of the other
        // textures.
        let intermediate = steps.iter_mut().rev().skip(1).map(|step| &mut step.target);
        intermediate.chain([&mut drawn]).for_each(|target| target.lease = Arc::default());
        PictureJob { background: picture.background, draws, drawn, steps }
    }

    /// Records the passes that draw and blur the pictures of a frame.
    pub fn record(
        &self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        jobs: &[PictureJob],
        prepared: &Prepared<'_>,
        extent: Extent,
    ) {
        let uniforms = self.layout.bind(device, &prepared.buffers.uniforms);
        for job in jobs {
            let [r, g, b, a] = job.background.map(|level| f64::from(level) / 255.0);
            let background = wgpu::Color { r, g, b, a };
            let mut pass = begin_pass(encoder, &job.drawn.view, background);
            prepared.encode(&mut pass, job.drawn.size, &job.draws, extent);
            drop(pass);

            let mut source = &job.drawn;
            for BlurStep { pipeline, uniform_offset, target } in &job.steps {
                let mut pass = begin_pass(encoder, &target.view, wgpu::Color::TRANSPARENT);
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &uniforms, &[*uniform_offset]);
                pass.set_bind_group(1, &source.group, &[]);
                pass.draw(0..3, 0..1);
                source = target;
            }
        }
    }
}
