//! Draws a plan's intermediate pictures, and blurs them. A later command then shows each picture as one quad.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use multiplane_core::frame::{Blur, Picture, Viewport};

use crate::{
    picture_pool::{PicturePool, RenderTexture},
    prepared::{Prepared, PreparedDraw, begin_pass},
    textures::{Binding, GpuTextures, RGBA},
    uniforms::{UniformLayout, push_uniform},
};

/// The shader's `Pass`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
struct PassUniform {
    origin: [u32; 2],
    size: [u32; 2],
    axis: [u32; 2],
    shrink: u32,
    radius: u32,
    weights: [f32; 12],
}

/// The work for one [`Picture`].
#[derive(Debug)]
pub(crate) struct PictureJob {
    background: [u8; 4],
    draws: Vec<PreparedDraw>,
    /// The texture that takes the draws. It has the frame's size.
    drawn: RenderTexture,
    /// The offset of the uniform and the target of each step of the blur. A step reads the target of the step before.
    steps: Vec<(u32, RenderTexture)>,
}

impl PictureJob {
    pub fn result(&self) -> &Binding {
        &self.steps.last().map_or(&self.drawn, |(_, target)| target).binding
    }
}

/// The renderer makes this when a frame first needs a picture.
#[derive(Debug)]
pub(crate) struct PictureRenderer {
    blur_pipeline: wgpu::RenderPipeline,
    layout: UniformLayout,
    pub pool: PicturePool,
}

impl PictureRenderer {
    pub fn new(device: &wgpu::Device, textures: &GpuTextures) -> Self {
        let label = Some("multiplane blur");
        let source = wgpu::ShaderSource::Wgsl(multiplane_shaders::BLUR.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = UniformLayout::new(device, wgpu::ShaderStages::FRAGMENT, &[size_of::<PassUniform>()]);
        let bind_group_layouts = &[Some(&layout.layout), Some(&textures.layout)];
        let blur_pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts,
                immediate_size: 0,
            })),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(RGBA.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self { blur_pipeline, layout, pool: PicturePool::default() }
    }

    /// Chooses the textures of a picture, and appends its uniforms. The caller must keep the lease of the job's result.
    pub fn job(
        &mut self,
        device: &wgpu::Device,
        textures: &GpuTextures,
        picture: &Picture,
        draws: Vec<PreparedDraw>,
        frame_size: [u32; 2],
        uniforms: &mut Vec<u8>,
    ) -> PictureJob {
        let blur = picture.blur;
        let mut weights = [0.0; 12];
        weights[..=Blur::RADIUS].copy_from_slice(&blur.weights());
        let radius = weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0) as u32;
        let shrinking = [(1, blur.shrink()), (0, blur.shrink())].into_iter().filter(|&(_, shrink)| shrink > 1);

        let mut drawn = self.pool.lend(device, textures, frame_size);
        let Viewport { mut origin, mut size } = picture.viewport;
        let mut steps = Vec::new();
        for (axis, shrink) in shrinking.chain([(0, 1), (1, 1)]) {
            let uniform = PassUniform { origin, size, axis: [1 - axis as u32, axis as u32], shrink, radius, weights };
            origin = [0; 2];
            size[axis] = size[axis].div_ceil(shrink);
            let offset = push_uniform(device, uniforms, bytemuck::bytes_of(&uniform));
            steps.push((offset, self.pool.lend(device, textures, size)));
        }

        // Jobs are submitted at once and in order, so the next job can reuse every texture but the result.
        let intermediate = steps.iter_mut().rev().skip(1).map(|(_, target)| target);
        intermediate.chain([&mut drawn]).for_each(|target| target.binding.lease = Arc::default());
        PictureJob { background: picture.background, draws, drawn, steps }
    }

    /// Submits the jobs of a frame.
    pub fn run(&self, device: &wgpu::Device, queue: &wgpu::Queue, jobs: &[PictureJob], prepared: &Prepared<'_>) {
        let uniforms = self.layout.bind(device, &prepared.buffers.uniforms);
        let mut encoder = device.create_command_encoder(&Default::default());
        for job in jobs {
            let [r, g, b, a] = job.background.map(|level| f64::from(level) / 255.0);
            prepared.encode(&mut begin_pass(&mut encoder, &job.drawn.view, wgpu::Color { r, g, b, a }), &job.draws);

            let mut source = &job.drawn;
            for (offset, target) in &job.steps {
                let mut pass = begin_pass(&mut encoder, &target.view, wgpu::Color::TRANSPARENT);
                pass.set_pipeline(&self.blur_pipeline);
                pass.set_bind_group(0, &uniforms, &[*offset]);
                pass.set_bind_group(1, &source.binding.group, &[]);
                pass.draw(0..3, 0..1);
                source = target;
            }
        }
        queue.submit([encoder.finish()]);
    }
}
