//! The workloads on Bevy, headless, rendering to an offscreen image.
//! Bevy's y axis points up, so every y of the workload is negated.

#[path = "../../common/bench.rs"]
mod bench;
mod crowd;
mod tiles;

use bench::{Timer, *};
use bevy::{
    asset::RenderAssetUsages,
    camera::{RenderTarget, visibility::NoCpuCulling},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    prelude::*,
    render::{
        Render, RenderApp, RenderPlugin, RenderSystems,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{Extent3d, PipelineCache, TextureDimension, TextureFormat},
        renderer::{self, RenderDevice, WgpuWrapper},
        settings::{RenderCreation, WgpuSettings},
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    sprite::Anchor,
    sprite_render::{ExtractedSprites, RenderMesh2dInstances},
    tasks::block_on,
    transform::systems::StaticTransformOptimizations,
    window::ExitCondition,
};
use std::{
    sync::{Arc, OnceLock},
    time::Instant,
};

static FIRST_FRAME: OnceLock<Instant> = OnceLock::new();

/// The current frame number. The scene stands still without it.
#[derive(Resource)]
struct Frame(usize);

#[derive(Resource)]
struct CommentRng(Rng);

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Component)]
struct Parallax(f32);

#[derive(Component)]
struct Age(u32);

fn move_swarm(mut sprites: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, Velocity(v)) in &mut sprites {
        let p = &mut transform.translation;
        (p.x, p.y) = (wrap(p.x, v.x, WIDTH), -wrap(-p.y, v.y, HEIGHT));
    }
}

fn pan_world(
    frame: Res<Frame>,
    mut camera: Single<&mut Transform, With<Camera>>,
    mut layers: Query<(&mut Transform, &Parallax), Without<Camera>>,
) {
    let x = frame.0 as f32 * PAN;
    camera.translation.x = x + WIDTH / 2.0;
    for (mut transform, Parallax(factor)) in &mut layers {
        transform.set_if_neq(transform.with_translation(Vec3::X * x * (1.0 - factor)));
    }
}

/// An expired line's entity is reused for the new string.
fn scroll_comments(mut rng: ResMut<CommentRng>, mut lines: Query<(&mut Transform, &mut Age, &mut Text2d)>) {
    for (mut transform, mut age, mut text) in &mut lines {
        age.0 = (age.0 + 1) % LIFE;
        if age.0 == 0 {
            let (top, string) = comment(&mut rng.0);
            (transform.translation.y, text.0) = (-top, string);
        }
        transform.translation.x = comment_left(age.0);
    }
}

/// Ends every rendered frame, and notes the first that had something to draw and all its pipelines.
fn wait_for_gpu(
    device: Res<RenderDevice>,
    pipelines: Res<PipelineCache>,
    extracted: Res<ExtractedSprites>,
    meshes: Res<RenderMesh2dInstances>,
) {
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    if !(extracted.sprites.is_empty() && meshes.is_empty()) && pipelines.waiting_pipelines().next().is_none() {
        FIRST_FRAME.get_or_init(Instant::now);
    }
}

/// A wgpu device that validates, records and copies buffers, but executes no shaders.
fn noop_renderer() -> RenderCreation {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.backends = wgpu::Backends::NOOP;
    descriptor.flags = wgpu::InstanceFlags::empty();
    descriptor.backend_options.noop.enable = true;
    let instance = wgpu::Instance::new(descriptor);
    let adapter = block_on(instance.request_adapter(&default())).unwrap();
    let (device, queue) = block_on(adapter.request_device(&default())).unwrap();
    RenderCreation::manual(
        device.into(),
        renderer::RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        renderer::RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        renderer::RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        renderer::RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    )
}

fn new_app(args: &Args) -> App {
    let render_creation = if args.flag("--noop") {
        noop_renderer()
    } else {
        let (backends, instance_flags) = (Some(wgpu::Backends::VULKAN), wgpu::InstanceFlags::empty());
        WgpuSettings { backends, instance_flags, ..default() }.into()
    };
    // By default a two-core machine would get a single compute thread.
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute.min_threads = bevy::tasks::available_parallelism();
    let mut plugins = DefaultPlugins
        .set(TaskPoolPlugin { task_pool_options })
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() });
    if args.flag("--serial") {
        plugins = plugins.disable::<PipelinedRenderingPlugin>();
    }
    let mut app = App::new();
    // Nearly every transform changes every frame, so tracking static subtrees is wasted work.
    app.add_plugins(plugins).insert_resource(StaticTransformOptimizations::Disabled);
    app.sub_app_mut(RenderApp)
        .add_systems(Render, wait_for_gpu.after(RenderSystems::Render).before(RenderSystems::Cleanup));
    app
}

/// Spawns the workload and returns the render target.
fn populate(app: &mut App, args: &Args) -> Handle<Image> {
    let format = TextureFormat::Rgba8UnormSrgb;
    let ecs = app.world_mut();
    let mut images = ecs.resource_mut::<Assets<Image>>();
    let [width, height] = args.screen();
    let target = images.add(Image::new_target_texture(width, height, format, None));
    let size = Extent3d { width: 16, height: 16, ..default() };
    let usage = RenderAssetUsages::default();
    let image = images.add(Image::new(size, TextureDimension::D2, texture(), format, usage));
    let sprite = |layer, size| {
        let [r, g, b, _] = tint(layer);
        let (color, custom_size) = (Color::srgb_u8(r, g, b).to_linear(), Some(Vec2::splat(size)));
        Sprite { image: image.clone(), color: color.into(), custom_size, ..default() }
    };
    let place = |layer: usize, [x, y]: [f32; 2]| Transform::from_xyz(x, -y, layer as f32);
    let mut camera = ecs.spawn((
        Camera2d,
        Camera { clear_color: Color::BLACK.into(), ..default() },
        RenderTarget::from(target.clone()),
        (Msaa::Off, Tonemapping::None, DebandDither::Disabled),
        place(0, [WIDTH / 2.0, HEIGHT / 2.0]),
    ));
    let running = resource_exists::<Frame>;
    match args.workload.as_str() {
        "swarm" => {
            // Everything is on screen, so the frustum test is skipped.
            camera.insert(NoCpuCulling);
            // Spawning layer by layer gives the depth sort ordered input.
            let mut sprites: Vec<_> = swarm(args.count).collect();
            sprites.sort_by_key(|entry| entry.0);
            ecs.spawn_batch(
                sprites
                    .into_iter()
                    .map(|(layer, p, v)| (sprite(layer, SWARM_SIZE), place(layer, p), Velocity(v.into()))),
            );
            app.add_systems(Update, move_swarm.run_if(running));
        }
        "world" => {
            // Spawning layer by layer keeps the children of one parent adjacent in memory.
            for layer in 0..LAYERS {
                let root = (Parallax(parallax(layer)), Transform::IDENTITY, Visibility::default());
                let parent = ecs.spawn(root).id();
                for (_, p) in world(args.count).filter(|entry| entry.0 == layer) {
                    ecs.spawn((sprite(layer, WORLD_SIZE), place(layer, p), ChildOf(parent)));
                }
            }
            app.add_systems(Update, pan_world.run_if(running));
        }
        "comments" => {
            camera.insert(NoCpuCulling);
            let font = ecs.resource_mut::<Assets<Font>>().add(Font::from_bytes(args.font()));
            let mut rng = Rng::seeded();
            for index in 0..args.count {
                let (age, (top, text)) = (initial_age(index, args.count), comment(&mut rng));
                ecs.spawn((
                    Text2d(text),
                    TextFont::from_font_size(FONT_SIZE).with_font(font.clone()),
                    TextLayout { linebreak: LineBreak::NoWrap, ..default() },
                    Anchor::TOP_LEFT,
                    place(0, [comment_left(age), top]),
                    Age(age),
                ));
            }
            ecs.insert_resource(CommentRng(rng));
            app.add_systems(Update, scroll_comments.run_if(running));
        }
        name => match (Crowd::named(name), Tiling::named(name, args.count)) {
            (Some(crowd), _) => {
                camera.insert(NoCpuCulling);
                let size = Extent3d { width: SHEET_SIDE, height: SHEET_SIDE, ..default() };
                let sheet = Image::new(size, TextureDimension::D2, sheet(), format, usage);
                let sheet = ecs.resource_mut::<Assets<Image>>().add(sheet);
                crowd::spawn(app, crowd, args.count, sheet);
            }
            (_, Some(tiling)) => tiles::spawn(app, tiling),
            _ => panic!("no workload {name}"),
        },
    }
    target
}

fn save_png(app: &mut App, target: Handle<Image>, path: String) {
    let save = move |captured: On<ScreenshotCaptured>| {
        let file = std::fs::File::create(&path).unwrap();
        let mut encoder = png::Encoder::new(file, captured.image.width(), captured.image.height());
        encoder.set_color(png::ColorType::Rgba);
        let pixels = captured.image.data.as_ref().unwrap();
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    };
    app.world_mut().remove_resource::<Frame>();
    let request = app.world_mut().spawn(Screenshot::image(target)).observe(save).id();
    while app.world().get_entity(request).is_ok() {
        app.update();
    }
}

fn main() {
    let start = Instant::now();
    let args = Args::parse();
    let mut app = new_app(&args);
    let target = populate(&mut app, &args);
    app.finish();
    app.cleanup();

    let mut timer = Timer::new(&args);
    for frame in 1..=args.last_frame() {
        app.insert_resource(Frame(frame));
        app.update();
        timer.end_frame();
    }

    let ecs = app.world_mut();
    let mut drawn = ecs.query_filtered::<&ViewVisibility, Or<(With<Sprite>, With<Text2d>)>>();
    let visible = drawn.iter(ecs).filter(|visibility| visibility.get()).count();
    let first_frame = *FIRST_FRAME.get().expect("nothing was drawn") - start;
    let backend = if args.flag("--noop") { "noop" } else { "vulkan" };
    let engine = format!("bevy-{backend}{}", if args.flag("--serial") { "-serial" } else { "" });
    timer.report(&args, &engine, visible, first_frame.as_secs_f64() * 1e3);
    if let Some(path) = args.value("--png") {
        save_png(&mut app, target, path.to_owned());
    }
}
