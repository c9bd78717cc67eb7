//! The host application's own wgpu code, which does not depend on Multiplane: the device, the attachments and a 3D
//! model.

use std::error::Error;

use multiplane::render::wgpu::{self, TextureFormat, TextureUsages, util::DeviceExt};

pub const SIZE: [u32; 2] = [512, 320];
pub const COLOR: TextureFormat = TextureFormat::Rgba8UnormSrgb;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

pub struct Host {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    model: wgpu::RenderPipeline,
}

fn describe(
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl Host {
    pub fn new() -> Result<Self, Box<dyn Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(
            adapter.request_device(&wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }),
        )?;
        let module = &device.create_shader_module(wgpu::include_wgsl!("model.wgsl"));
        let model = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(COLOR.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        Ok(Self { device, queue, model })
    }

    pub fn banner(&self) -> wgpu::TextureView {
        let descriptor = describe([1, 1], COLOR, 1, TextureUsages::TEXTURE_BINDING);
        self.device
            .create_texture_with_data(&self.queue, &descriptor, Default::default(), &[240, 200, 40, 255])
            .create_view(&Default::default())
    }

    pub fn draw_model(&self, pass: &mut wgpu::RenderPass<'_>, to_clip: [[f32; 4]; 4]) {
        let contents = bytemuck::bytes_of(&to_clip);
        let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }];
        pass.set_pipeline(&self.model);
        let layout = &self.model.get_bind_group_layout(0);
        let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries });
        pass.set_bind_group(0, &bind_group, &[]);
        pass.draw(0..4, 0..6);
    }

    /// Runs one render pass with `draw`, and reads the resulting RGBA pixels back.
    pub fn picture(
        &self,
        clear: wgpu::Color,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Result<Vec<u8>, Box<dyn Error>> {
        let attachment = |format, sample_count, usage: TextureUsages| {
            let descriptor = describe(SIZE, format, sample_count, TextureUsages::RENDER_ATTACHMENT | usage);
            self.device.create_texture(&descriptor).create_view(&Default::default())
        };
        let samples = attachment(COLOR, SAMPLES, TextureUsages::empty());
        let depth = attachment(DEPTH, SAMPLES, TextureUsages::empty());
        let resolved = attachment(COLOR, 1, TextureUsages::COPY_SRC);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let store = wgpu::StoreOp::Store;
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store };
        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &samples,
                depth_slice: None,
                resolve_target: Some(&resolved),
                ops,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops,
                stencil_ops: None,
            }),
            ..Default::default()
        }));

        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (SIZE[0] * SIZE[1] * 4).into(),
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIZE[0] * 4), ..Default::default() };
        encoder.copy_texture_to_buffer(
            resolved.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            resolved.texture().size(),
        );
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
