//! `multiplane bench`. `docs/performance.md` describes the workloads and the modes.

mod game;
mod timer;
mod workloads;

use std::{
    io::{self, Write},
    path::PathBuf,
    time::Instant,
};

use anyhow::Result;
use clap::{Args, ValueEnum};
use multiplane_core::Frame;
use multiplane_raster::Rasterizer;
use multiplane_render::{Renderer, TargetSettings};

use self::{game::Game, timer::Stopwatch};
use crate::{
    cli,
    comments::typesetter_with,
    output::{Format, Shape},
    painter::{Painter, without_false_alarms},
    sources::Sources,
};

#[derive(Debug, Args)]
pub struct Bench {
    #[arg(value_enum)]
    workload: Workload,
    /// How many sprites or comments
    #[arg(value_parser = clap::value_parser!(u32).range(1..=4_000_000))]
    count: u32,
    /// How many frames to measure
    #[arg(value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// Do everything but the driver's work, on wgpu's noop backend
    #[arg(long, conflicts_with = "renderer")]
    noop: bool,
    /// What draws
    #[arg(long, value_enum, default_value = "gpu")]
    renderer: cli::Renderer,
    /// An installed family, or a font file
    #[arg(long, value_name = "NAME|FILE")]
    font: Option<PathBuf>,
    /// Save the last frame, after the timing
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Workload {
    /// Moving sprites, all in view
    Swarm,
    /// Still sprites on eight parallax layers, about 5,000 in view
    World,
    /// Lines of ten ideographs
    Comments,
    /// The swarm, y-sorted, with 1% replaced each frame
    Churn,
}

pub fn run(args: &Bench, started: Instant) -> Result<()> {
    let (count, frames, sources) = (args.count as usize, args.frames as usize, Sources::default());
    let typesetter =
        (args.workload == Workload::Comments).then(|| typesetter_with(args.font.as_deref(), &sources)).transpose()?;
    let mut game = Game::new(args.workload, count, typesetter)?;
    let mut gpu = args.renderer.open(|| Gpu::new(args.noop, args.renderer))?;
    let (mut frame, mut rasterizer, mut pixels) = (Frame::default(), Rasterizer::default(), Vec::new());
    let (mut stopwatch, mut first_frame_ms) = (Stopwatch::new(frames, usage), None);
    for number in 1..=timer::warm_up(frames) + frames {
        game.step(number, &mut frame)?;
        match &mut gpu {
            Some(gpu) => gpu.draw(&frame)?,
            None => rasterizer.render(&frame, &mut pixels)?,
        }
        first_frame_ms.get_or_insert_with(|| timer::ms_since(started));
        stopwatch.end_frame();
    }

    let engine = format!("multiplane-{}", gpu.map_or("cpu", |gpu| gpu.backend.to_str()));
    let visible = frame.quads.len() / if args.workload == Workload::Comments { 10 } else { 1 };
    let line = stopwatch.line(
        &engine,
        &format!("{:?}", args.workload).to_lowercase(),
        count,
        visible,
        first_frame_ms.unwrap_or_default(),
    );
    if let Some(path) = &args.png {
        Painter::new(if args.noop { cli::Renderer::Cpu } else { args.renderer })?.paint(&frame, &mut pixels)?;
        let mut sink = Format::Png.create(
            path,
            &sources.into_paths(),
            Shape { size: frame.size, fps: 1.0, transparent: false },
            None,
        )?;
        sink.write(&pixels)?;
        sink.finish()?;
    }
    Ok(writeln!(io::stdout(), "{line}")?)
}

struct Gpu {
    backend: wgpu::Backend,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    target: wgpu::TextureView,
}

impl Gpu {
    fn new(noop: bool, choice: cli::Renderer) -> Result<Self> {
        let (backend, (device, queue)) = if noop {
            (wgpu::Backend::Noop, wgpu::Device::noop(&Default::default()))
        } else {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
            let adapter = without_false_alarms(|| multiplane_render::choose_adapter(&instance, None))?;
            choice.accept(&adapter.get_info())?;
            let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
            (adapter.get_info().backend, pollster::block_on(adapter.request_device(&descriptor))?)
        };
        let format = wgpu::TextureFormat::Rgba8Unorm;
        let target = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: workloads::WIDTH as u32,
                height: workloads::HEIGHT as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let renderer = Renderer::new(&device, TargetSettings::new(format));
        Ok(Self { backend, device, queue, renderer, target: target.create_view(&Default::default()) })
    }

    /// It waits for the frame to be finished, as the peers do.
    fn draw(&mut self, frame: &Frame) -> Result<()> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.renderer.prepare(&self.device, &self.queue, frame)?.render_to(&mut encoder, &self.target);
        self.queue.submit([encoder.finish()]);
        Ok(self.device.poll(wgpu::PollType::wait_indefinitely()).map(drop)?)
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
