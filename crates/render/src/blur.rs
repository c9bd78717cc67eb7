//! Draws the layers that are out of focus off screen, and blurs them. The host's pass then shows each as one quad.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use multiplane_core::{Blur, Viewport};

use crate::{
    Prepared,
    prepared::begin_pass,
    textures::{Binding, GpuTextures, RGBA, rgba_texture},
    uniforms::{UniformLayout, push_uniform},
};

/// A texture that this many frames in a row have not needed is freed.
const PREPARES_KEPT: u64 = 64;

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

/// A texture to draw to and then to read.
#[derive(Clone, Debug)]
pub(crate) struct Canvas {
    view: wgpu::TextureView,
    pub binding: Binding,
}

/// The work for one [`Blur`].
#[derive(Debug)]
pub(crate) struct BlurJob {
    blur: Blur,
    /// It has the frame's size, and takes the draws.
    sharp: Canvas,
    /// Each with the offset of its uniform. It reads what the one before it has written.
    passes: Vec<(u32, Canvas)>,
}

impl BlurJob {
    pub fn result(&self) -> &Binding {
        &self.passes.last().map_or(&self.sharp, |(_, canvas)| canvas).binding
    }
}

/// It is made when a frame first has a blur.
#[derive(Debug)]
pub(crate) struct Blurrer {
    pipeline: wgpu::RenderPipeline,
    layout: UniformLayout,
    /// Each with its size, and the value of `prepares` when it was last used. One whose lease is shared is in use.
    canvases: Vec<(Canvas, [u32; 2], u64)>,
    prepares: u64,
}

impl Blurrer {
    pub fn new(device: &wgpu::Device, textures: &GpuTextures) -> Self {
        let label = Some("multiplane blur");
        let source = wgpu::ShaderSource::Wgsl(multiplane_shaders::BLUR.into());
        let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        let layout = UniformLayout::new(device, wgpu::ShaderStages::FRAGMENT, &[size_of::<PassUniform>()]);
        let bind_group_layouts = &[Some(&layout.layout), Some(&textures.layout)];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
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
        Self { pipeline, layout, canvases: Vec::new(), prepares: 0 }
    }

    pub fn begin(&mut self) {
        self.prepares += 1;
        self.canvases.retain(|(.., last_used)| self.prepares - last_used <= PREPARES_KEPT);
    }

    /// Chooses the textures of a blur, and appends its uniforms. Keep the lease of its result, and of no other.
    pub fn plan(
        &mut self,
        device: &wgpu::Device,
        textures: &GpuTextures,
        blur: &Blur,
        frame_size: [u32; 2],
        uniforms: &mut Vec<u8>,
    ) -> BlurJob {
        let mut weights = [0.0; 12];
        weights[..=Blur::RADIUS].copy_from_slice(&blur.weights());
        let radius = weights.iter().rposition(|&weight| weight > 0.0).unwrap_or(0) as u32;
        let shrinking = [(1, blur.shrink()), (0, blur.shrink())].into_iter().filter(|&(_, shrink)| shrink > 1);

        let (sharp, Viewport { mut origin, mut size }) = (self.canvas(device, textures, frame_size), blur.viewport);
        let mut passes = Vec::new();
        for (axis, shrink) in shrinking.chain([(0, 1), (1, 1)]) {
            let uniform = PassUniform { origin, size, axis: [1 - axis as u32, axis as u32], shrink, radius, weights };
            (origin, size[axis]) = ([0; 2], size[axis].div_ceil(shrink));
            passes.push((
                push_uniform(device, uniforms, bytemuck::bytes_of(&uniform)),
                self.canvas(device, textures, size),
            ));
        }

        // Blurs are submitted at once and in order, so the next can reuse all but the result.
        let mut job = BlurJob { blur: blur.clone(), sharp, passes };
        let canvases = job.passes.iter_mut().rev().skip(1).map(|(_, canvas)| canvas);
        canvases.chain([&mut job.sharp]).for_each(|canvas| canvas.binding.lease = Arc::default());
        job
    }

    /// Submits the jobs of a frame.
    pub fn run(&self, device: &wgpu::Device, queue: &wgpu::Queue, jobs: &[BlurJob], prepared: &Prepared<'_>) {
        let uniforms = self.layout.bind(device, &prepared.buffers.uniforms);
        let mut encoder = device.create_command_encoder(&Default::default());
        for job in jobs {
            let [r, g, b, a] = job.blur.background().map(|level| f64::from(level) / 255.0);
            let draws = job.blur.draws.clone().filter(|&index| prepared.frame.draws[index].blend == job.blur.blend);
            prepared.encode(
                &mut begin_pass(&mut encoder, &job.sharp.view, wgpu::Color { r, g, b, a }),
                draws.flat_map(|index| &prepared.prepared_draws[index]),
            );

            let mut source = &job.sharp;
            for (offset, target) in &job.passes {
                let mut pass = begin_pass(&mut encoder, &target.view, wgpu::Color::TRANSPARENT);
                pass.set_pipeline(&self.pipeline);
                pass.set_bind_group(0, &uniforms, &[*offset]);
                pass.set_bind_group(1, &source.binding.group, &[]);
                pass.draw(0..3, 0..1);
                source = target;
            }
        }
        queue.submit([encoder.finish()]);
    }

    fn canvas(&mut self, device: &wgpu::Device, textures: &GpuTextures, size: [u32; 2]) -> Canvas {
        let is_free = |canvas: &Canvas| Arc::strong_count(&canvas.binding.lease) == 1;
        if let Some((canvas, _, last_used)) =
            self.canvases.iter_mut().find(|(canvas, own, _)| *own == size && is_free(canvas))
        {
            *last_used = self.prepares;
            return canvas.clone();
        }
        // While a window is being resized, textures of its old sizes would pile up.
        self.canvases.retain(|(.., last_used)| self.prepares - last_used <= 2);
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
        let view = rgba_texture(device, size, 1, usage).create_view(&Default::default());
        let canvas = Canvas { binding: textures.bind(device, &view), view };
        self.canvases.push((canvas.clone(), size, self.prepares));
        canvas
    }
}
