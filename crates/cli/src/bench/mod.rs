//! `multiplane bench`. `docs/performance.md` describes the workloads and the modes.

mod backdrop;
mod crowd;
mod features;
mod game;
mod space;
#[path = "../../examples/survivors/game/mod.rs"]
mod survivors;
mod tiles;
mod timer;
mod workloads;

use std::{
    io::{self, Write},
    path::Path,
    time::Instant,
};

use anyhow::Result;
use multiplane_app::{Event, Headless, RendererChoice, Stick};
use multiplane_core::Frame;
use multiplane_formats::Disk;
use multiplane_player::{CommentOptions, Loader};
use multiplane_raster::Rasterizer;
use multiplane_render::{AdapterChoice, Gpu, RenderError, Renderer, TargetSettings};

use crate::{
    cli::{self, Workload},
    load, output, painter,
};

/// A function that advances a workload to the frame with the given number, and extracts that frame.
type Step = Box<dyn FnMut(usize, &mut Frame) -> Result<()>>;

pub fn run(args: &cli::Bench, started: Instant) -> Result<()> {
    let count = args.count as usize;
    let frames = args.frames as usize;
    let loader = Loader::new(&Disk);
    let mut typesetter = None;
    if args.workload == Workload::Comments {
        let mut options = CommentOptions::default();
        options.font = args.font.as_deref().map(cli::font);
        typesetter = Some(load::report(options.typesetter(&loader), &loader)?);
    }
    let name = format!("{:?}", args.workload).to_lowercase();
    let tiling = workloads::Tiling::named(&name, count);
    let mut step: Step = if let Some(crowd) = workloads::Crowd::named(&name) {
        Box::new(crowd::spawn(crowd, count)?)
    } else if let Some(tiling) = tiling {
        Box::new(tiles::spawn(tiling)?)
    } else if let Some(backdrop) = workloads::Backdrop::named(&name, count) {
        Box::new(backdrop::spawn(backdrop, 0)?)
    } else if args.workload == Workload::Survivors {
        play_survivors(count)?
    } else if args.workload == Workload::Lights {
        Box::new(backdrop::spawn(workloads::Backdrop { layers: 8, art: [1920, 1080] }, count)?)
    } else if matches!(args.workload, Workload::Swarm | Workload::World | Workload::Comments | Workload::Churn) {
        let mut game = game::Game::new(args.workload, count, typesetter)?;
        Box::new(move |number, frame| game.step(number, frame))
    } else if matches!(args.workload, Workload::Weather | Workload::Emitter | Workload::Floor | Workload::Lake) {
        Box::new(space::spawn(&name, count)?)
    } else {
        Box::new(features::spawn(args.workload, count)?)
    };
    let size = tiling.map_or([workloads::WIDTH as u32, workloads::HEIGHT as u32], |tiling| tiling.screen);
    let choice = RendererChoice::from(args.renderer);
    let mut gpu = match args {
        cli::Bench { no_draw: true, .. } => None,
        cli::Bench { noop: true, .. } => Some(GpuTarget::noop(size)),
        _ => choice.open_gpu(|choice| GpuTarget::open(choice, size)).map_err(painter::naming_the_flag)?,
    };
    let mut frame = Frame::default();
    let mut rasterizer = Rasterizer::default();
    let mut pixels = Vec::new();
    let mut stopwatch = timer::Stopwatch::new(frames, usage);
    let mut first_frame_ms = None;
    for number in 1..=timer::warm_up(frames) + frames {
        step(number, &mut frame)?;
        match &mut gpu {
            Some(gpu) => gpu.draw(&frame)?,
            None if args.no_draw => {}
            None => rasterizer.render(&frame, &mut pixels)?,
        }
        first_frame_ms.get_or_insert_with(|| timer::ms_since(started));
        stopwatch.end_frame();
    }

    let engine =
        format!("multiplane-{}", gpu.map_or(if args.no_draw { "undrawn" } else { "cpu" }, |gpu| gpu.backend.to_str()));
    let visible = frame.flatten_all().count() / if args.workload == Workload::Comments { 10 } else { 1 };
    let line = stopwatch.line(&engine, &name, count, visible, first_frame_ms.unwrap_or_default());
    if let Some(path) = &args.png {
        let mut painter = painter::Painter::new(if args.noop || args.no_draw { RendererChoice::Cpu } else { choice })?;
        let spec = output::FrameSpec { size: frame.size, fps: 1.0, transparent: false };
        let mut sink = output::Format::Png.create(path, &loader.paths(), spec, None, &cli::EncodingFlags::default())?;
        sink.write(&frame, &mut painter)?;
        sink.finish()?;
    }
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Plays the example game with this many slimes. The fox runs in a circle and cannot lose.
fn play_survivors(slimes: usize) -> Result<Step> {
    let files =
        |path: &Path| Ok(multiplane_assets::file(&path.to_string_lossy()).ok_or(io::ErrorKind::NotFound)?.to_vec());
    let game = survivors::new(&files, slimes)?;
    let mut headless = Headless::new(survivors::settings(), game)?;
    Ok(Box::new(move |number, frame| {
        let (sin, cos) = (number as f64 / 90.0).sin_cos();
        headless.send(Event::StickMoved(0, Stick::Left, [-sin, cos]));
        for player in headless.game.world.query_mut::<&mut survivors::rules::Player>() {
            player.health = survivors::rules::FULL_HEALTH;
        }
        headless.play_into(1.0 / 60.0, frame);
        Ok(())
    }))
}

/// An offscreen render target whose pixels are never read back.
struct GpuTarget {
    backend: wgpu::Backend,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    target: wgpu::TextureView,
    /// The real GPU, which collects device errors. `None` on the noop backend.
    gpu: Option<Gpu>,
}

impl GpuTarget {
    fn open(choice: AdapterChoice, size: [u32; 2]) -> Result<Self, RenderError> {
        #[cfg(target_os = "linux")]
        let _filter = crate::stderr_filter::StderrFilter::start();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let gpu = Gpu::open(&instance, None, choice)?;
        let target = Self::new(gpu.adapter.get_info().backend, gpu.device.clone(), gpu.queue.clone(), size);
        Ok(Self { gpu: Some(gpu), ..target })
    }

    /// Opens wgpu's noop backend, which does everything but the driver's work. Mappable buffers are enabled, as on an
    /// integrated GPU, because otherwise the backend would spend CPU time on copies that a real GPU makes itself.
    fn noop(size: [u32; 2]) -> Self {
        let required_features = wgpu::Features::MAPPABLE_PRIMARY_BUFFERS;
        let (device, queue) = wgpu::Device::noop(&wgpu::DeviceDescriptor { required_features, ..Default::default() });
        Self::new(wgpu::Backend::Noop, device, queue, size)
    }

    fn new(backend: wgpu::Backend, device: wgpu::Device, queue: wgpu::Queue, [width, height]: [u32; 2]) -> Self {
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let renderer = Renderer::new(&device, TargetSettings::new(format));
        Self { backend, device, queue, renderer, target: target.create_view(&Default::default()), gpu: None }
    }

    /// Draws a frame and waits for the GPU to finish, as the benchmarks of the other engines in `peers/` do.
    fn draw(&mut self, frame: &Frame) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.prepare(&self.device, &self.queue, frame)?.render_to(&mut encoder, &self.target);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        if let Some(gpu) = &self.gpu {
            gpu.check()?;
        }
        Ok(())
    }
}

#[cfg(unix)]
fn usage() -> (f64, f64) {
    use nix::sys::{resource, time::TimeValLike};
    let Ok(usage) = resource::getrusage(resource::UsageWho::RUSAGE_SELF) else { return (0.0, 0.0) };
    let per_mib = if cfg!(target_vendor = "apple") { 1024.0 * 1024.0 } else { 1024.0 };
    ((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e3, usage.max_rss() as f64 / per_mib)
}

/// CPU time and memory are reported as 0 where they are not measured.
#[cfg(not(unix))]
fn usage() -> (f64, f64) {
    (0.0, 0.0)
}
