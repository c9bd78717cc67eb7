//! The renderer as middleware, on a device with only WebGL's limits.

use multiplane_core::{frame::Batch, *};
use multiplane_render::{RenderError, Renderer, TargetSettings};
use wgpu::{TextureFormat, TextureUsages, util::DeviceExt};

use crate::{Picture, frame_of};

pub const TESTS: &[(&str, fn())] = crate::support::named![
    two_views_prepared_before_one_submit_both_come_out_right,
    an_image_that_changes_between_two_prepares_shows_both_ways,
    an_srgb_target_with_samples_and_depth_keeps_opaque_colours,
    two_blurred_views_prepared_before_one_submit_both_come_out_right,
    a_range_of_layers_leaves_out_the_rest,
    an_external_texture_must_be_bound_and_keeps_its_colour,
    a_page_beyond_the_device_is_an_error,
    both_ends_of_a_very_large_frame_arrive,
    a_lost_device_that_shares_its_memory_is_no_panic,
];

const SIDE: u32 = 64;
const PLAIN: TargetSettings = TargetSettings::new(TextureFormat::Rgba8Unorm);

struct Host {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    encoder: wgpu::CommandEncoder,
}

fn descriptor(format: TextureFormat, sample_count: u32, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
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
    fn new(target: TargetSettings) -> Self {
        Self::with_features(target, wgpu::Features::empty())
    }

    /// It has those of them that the adapter does.
    fn with_features(target: TargetSettings, features: wgpu::Features) -> Self {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let wanted = wgpu::DeviceDescriptor {
            required_features: features & adapter.features(),
            required_limits: wgpu::Limits::downlevel_webgl2_defaults(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
        let (renderer, encoder) = (Renderer::new(&device, target), device.create_command_encoder(&Default::default()));
        Self { device, queue, renderer, encoder }
    }

    fn target(&self, format: TextureFormat, samples: u32) -> wgpu::TextureView {
        let copied = if samples == 1 { TextureUsages::COPY_SRC } else { TextureUsages::empty() };
        self.device
            .create_texture(&descriptor(format, samples, TextureUsages::RENDER_ATTACHMENT | copied))
            .create_view(&Default::default())
    }

    fn draw(&mut self, frame: &Frame) -> Result<wgpu::TextureView, RenderError> {
        let view = self.target(PLAIN.format, 1);
        self.renderer.prepare(&self.device, &self.queue, frame)?.render_to(&mut self.encoder, &view);
        Ok(view)
    }

    fn read(&mut self, view: &wgpu::TextureView) -> Picture {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (SIDE * SIDE * 4).into(),
            usage,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * 4), ..Default::default() };
        self.encoder.copy_texture_to_buffer(
            view.texture().as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            view.texture().size(),
        );
        self.queue.submit([std::mem::replace(
            &mut self.encoder,
            self.device.create_command_encoder(&Default::default()),
        )
        .finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        Picture { width: SIDE as usize, bytes: buffer.get_mapped_range(..).unwrap().to_vec() }
    }
}

fn attachment<'a>(
    view: &'a wgpu::TextureView,
    resolve_target: Option<&'a wgpu::TextureView>,
    clear: wgpu::Color,
) -> Option<wgpu::RenderPassColorAttachment<'a>> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops })
}

fn block(x: f64, color: [u8; 4]) -> (Transform, Sprite) {
    (Transform::at([x, 0.0]), Sprite::solid(color.into(), [16.0; 2]))
}

fn pile(color: [u8; 4], count: usize) -> Frame {
    let block = (Transform::default(), Sprite::solid(color.into(), [2.0; 2]));
    frame_of(&Stage::new([SIDE; 2]), &Camera::default(), &vec![block; count])
}

fn two_views_prepared_before_one_submit_both_come_out_right() {
    for features in [wgpu::Features::empty(), wgpu::Features::MAPPABLE_PRIMARY_BUFFERS] {
        let mut host = Host::with_features(PLAIN, features);
        // Many quads are uploaded in another way than few.
        for (count, round) in [1, 1, 20_000, 20_000, 1, 20_000].into_iter().zip(0..) {
            // A frame that is prepared and never drawn leaves nothing behind.
            host.renderer.prepare(&host.device, &host.queue, &pile([255; 4], 20_001 - count)).unwrap();
            let colors = [[200, round * 50, 0, 255], [0, round * 50, 200, 255]];
            let views = colors.map(|color| host.draw(&pile(color, count)).unwrap());
            views.iter().zip(colors).for_each(|(view, color)| host.read(view).expect([32, 32], color));
        }
    }
}

fn a_lost_device_that_shares_its_memory_is_no_panic() {
    let mut host = Host::with_features(PLAIN, wgpu::Features::MAPPABLE_PRIMARY_BUFFERS);
    let frame = pile([255; 4], 20_000);
    let view = host.draw(&frame).unwrap();
    host.read(&view).expect([32, 32], [255; 4]);
    host.device.destroy();
    for _ in 0..3 {
        assert_eq!(host.renderer.prepare(&host.device, &host.queue, &frame).unwrap().quad_bytes(), 20_000 * 32);
    }
}

fn two_blurred_views_prepared_before_one_submit_both_come_out_right() {
    let (mut host, stage) = (Host::new(PLAIN), Stage::new([SIDE; 2]));
    for (round, blur) in [(0, 1.0), (1, 1.0), (2, 9.0), (3, 9.0)] {
        let (colors, lens) =
            ([[200, round * 50, 0, 255], [0, round * 50, 200, 255]], Lens::default().with_focus(Focus::new(2.0, blur)));
        let wall = |color: [u8; 4]| [(Transform::default(), Sprite::solid(color.into(), [64.0; 2]))];
        let views =
            colors.map(|color| host.draw(&frame_of(&stage, &Camera::default().with_lens(lens), &wall(color))).unwrap());
        views.iter().zip(colors).for_each(|(view, color)| host.read(view).expect([32, 32], color));
    }
}

fn an_image_that_changes_between_two_prepares_shows_both_ways() {
    let (mut host, mut stage) = (Host::new(PLAIN), Stage::new([SIDE; 2]));
    let image = stage.textures.add([4, 4], &[0; 64]).unwrap();
    for round in 0..3 {
        let colors = [[200, round * 50, 0, 255], [0, round * 50, 200, 255], [9, round * 50, 9, 255]];
        let views = colors.map(|color| {
            stage.textures.update(image, &color.repeat(16)).unwrap();
            host.draw(&frame_of(&stage, &Camera::default(), &[(Transform::default(), Sprite::new(image))])).unwrap()
        });
        views.iter().zip(colors).for_each(|(view, color)| host.read(view).expect([32, 32], color));
    }
}

fn an_srgb_target_with_samples_and_depth_keeps_opaque_colours() {
    let (format, depth) = (TextureFormat::Rgba8UnormSrgb, TextureFormat::Depth32Float);
    let settings = TargetSettings::new(format).with_sample_count(4).with_depth_format(depth);
    let mut host = Host::new(settings);
    let (samples, resolved, depth) = (host.target(format, 4), host.target(format, 1), host.target(depth, 4));
    let sprites = [block(-20.0, [200, 100, 30, 255]), block(20.0, [0, 0, 0, 255]), block(20.0, [255, 255, 255, 128])];
    let frame = frame_of(&Stage::new([SIDE; 2]), &Camera::default(), &sprites);
    let prepared = host.renderer.prepare(&host.device, &host.queue, &frame).unwrap();
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store: wgpu::StoreOp::Discard });
    prepared.render(&mut host.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[attachment(&samples, Some(&resolved), settings.clear_color(Color::rgb(16, 60, 120)))],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    }));
    let picture = host.read(&resolved);
    picture.expect([12, 32], [200, 100, 30, 255]);
    picture.expect([32, 32], [16, 60, 120, 255]);
    // Half of full light, encoded as sRGB.
    picture.expect([52, 32], [188, 188, 188, 255]);
}

fn a_range_of_layers_leaves_out_the_rest() {
    let mut host = Host::new(PLAIN);
    let (at, tip) = block(20.0, [255; 4]);
    let frame = frame_of(
        &Stage::new([SIDE; 2]),
        &Camera::default(),
        &[block(-20.0, [255; 4]), (at, tip.with_layer(LayerId::TIP))],
    );
    let (view, prepared) =
        (host.target(PLAIN.format, 1), host.renderer.prepare(&host.device, &host.queue, &frame).unwrap());
    let pass = wgpu::RenderPassDescriptor {
        color_attachments: &[attachment(&view, None, wgpu::Color::BLACK)],
        ..Default::default()
    };
    prepared.render_layers(&mut host.encoder.begin_render_pass(&pass), LayerId::EFFECT..);
    let picture = host.read(&view);
    picture.expect([12, 32], [0, 0, 0, 255]);
    picture.expect([52, 32], [255; 4]);
}

fn an_external_texture_must_be_bound_and_keeps_its_colour() {
    let (mut host, mut stage) = (Host::new(PLAIN), Stage::new([SIDE; 2]));
    let (image, id) = stage.textures.add_external([SIDE; 2]).unwrap();
    let frame =
        frame_of(&stage, &Camera::default(), &[(Transform::default(), Sprite::new(image)), block(20.0, [255; 4])]);
    assert_eq!(host.draw(&frame), Err(RenderError::UnboundTexture(id)));
    let view = host.draw(&frame).unwrap();
    let without_it = host.read(&view);
    without_it.expect([32, 32], [0, 0, 0, 255]);
    without_it.expect([52, 32], [255; 4]);
    for format in [TextureFormat::Rgba8Unorm, TextureFormat::Rgba8UnormSrgb] {
        let (wanted, texels) =
            (descriptor(format, 1, TextureUsages::TEXTURE_BINDING), [200, 100, 30, 255].repeat(64 * 64));
        let texture = host.device.create_texture_with_data(&host.queue, &wanted, Default::default(), &texels);
        host.renderer.bind_external(&host.device, id, Some(&texture.create_view(&Default::default())));
        let view = host.draw(&frame).unwrap();
        host.read(&view).expect([32, 32], [200, 100, 30, 255]);
    }
}

fn a_page_beyond_the_device_is_an_error() {
    let mut stage = Stage::new([SIDE; 2]);
    stage.textures = Textures::with_page_size(4096);
    let sprite = Sprite::new(stage.textures.add([1, 1], &[255; 4]).unwrap());
    let frame = frame_of(&stage, &Camera::default(), &[(Transform::default(), sprite)]);
    assert!(matches!(
        Host::new(PLAIN).draw(&frame),
        Err(RenderError::TooLarge { size: [4096, 4096], limit: 2048, .. })
    ));
}

fn both_ends_of_a_very_large_frame_arrive() {
    let (mut host, colors) = (Host::new(PLAIN), [[200, 0, 0, 255], [0, 0, 200, 255]]);
    let blocks = [block(-20.0, colors[0]), block(20.0, colors[1])];
    let mut frame = frame_of(&Stage::new([SIDE; 2]), &Camera::default(), &blocks);
    let Batch::Transient(quads) = &mut frame.batches[0] else { panic!("sprites are transient") };
    quads.splice(1..1, vec![Quad::default(); 300_001]);
    frame.draws[0].quads.end = quads.len() as u32;
    let view = host.draw(&frame).unwrap();
    let picture = host.read(&view);
    picture.expect([12, 32], colors[0]);
    picture.expect([52, 32], colors[1]);
}
