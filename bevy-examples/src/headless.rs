//! Bevy's real renderer with no window, for tests and benchmarks.

use std::{
    sync::mpsc,
    time::{Duration, Instant},
};

use bevy::{
    asset::LoadState,
    camera::RenderTarget,
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::TextureFormat,
        renderer::RenderDevice,
        settings::RenderCreation,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_multiplane::prelude::*;

/// An app whose clock stands still until [`advance`] is called.
pub fn app(assets: AssetPlugin, render_creation: RenderCreation, has_plugin: bool) -> App {
    let plugins = DefaultPlugins
        .set(assets)
        .set(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() });
    let mut app = App::new();
    app.add_plugins(plugins.disable::<WinitPlugin>().disable::<LogPlugin>().disable::<PipelinedRenderingPlugin>());
    if has_plugin {
        app.add_plugins(MultiplanePlugin);
    }
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    app.finish();
    app.cleanup();
    app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
    app
}

/// Adds an image for cameras to draw into.
pub fn target(app: &mut App, [width, height]: [u32; 2]) -> RenderTarget {
    let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
    app.world_mut().resource_mut::<Assets<Image>>().add(image).into()
}

/// Plays one frame of this length, and waits until the driver has drawn it. Returns the milliseconds that took.
pub fn advance(app: &mut App, seconds: f64) -> f64 {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)));
    let start = Instant::now();
    app.update();
    app.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
    start.elapsed().as_secs_f64() * 1000.0
}

/// Loads a scene from the app's folder.
pub fn load(app: &mut App, path: &str) -> Result<Handle<BackdropScene>, String> {
    let server = app.world().resource::<AssetServer>().clone();
    let scene = server.load(path.to_owned());
    loop {
        advance(app, 0.0);
        match server.load_state(&scene) {
            LoadState::Loaded => return Ok(scene),
            LoadState::Failed(error) => return Err(error.to_string()),
            _ => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}

/// The RGBA pixels that the cameras draw into a target, once Bevy has settled.
pub fn pixels(app: &mut App, target: &RenderTarget) -> Vec<u8> {
    for _ in 0..3 {
        advance(app, 0.0);
    }
    let (sender, receiver) = mpsc::channel();
    app.world_mut().spawn(Screenshot(target.clone())).observe(move |shot: On<ScreenshotCaptured>| {
        sender.send(shot.image.data.clone().unwrap_or_default()).expect("the receiver waits");
    });
    loop {
        advance(app, 0.0);
        if let Ok(pixels) = receiver.try_recv() {
            return pixels;
        }
    }
}

/// The middle one of some timings.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
