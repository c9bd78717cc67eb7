//! Multiplane's side of the browser benchmark, on WebGL 2 as the peers are. It also gives the peers their art.

#[path = "../../../crates/cli/src/bench/backdrop.rs"]
mod backdrop;
#[path = "../../../crates/cli/src/bench/space.rs"]
mod space;
#[allow(dead_code)]
#[path = "../../../crates/cli/src/bench/workloads.rs"]
mod workloads;

use anyhow::{Context, Result, bail};
use multiplane_core::{Camera, Frame, Layer, Sprite, Stage, Transform, extract, hecs::World, update};
use multiplane_render::{AdapterChoice, Gpu, Renderer, TargetSettings};
use wasm_bindgen::prelude::*;
use workloads::*;

type Step = Box<dyn FnMut(usize, &mut Frame) -> Result<()>>;

struct Velocity([f32; 2]);

fn spawn_swarm(count: usize) -> Result<Step> {
    let mut world = World::new();
    let mut stage = Stage::new([WIDTH as u32, HEIGHT as u32]);
    let disc = Sprite::new(stage.textures.add([16, 16], &texture())?).with_size([SWARM_SIZE.into(); 2]);
    let layers = (0..LAYERS).map(|index| stage.layers.add(Layer::new(index.to_string())));
    let layers = layers.collect::<Result<Vec<_>, _>>()?;
    for (layer, at, velocity) in swarm(count) {
        let sprite = disc.with_layer(layers[layer]).with_color(tint(layer).into());
        world.spawn((Transform::at(at.map(f64::from)), Velocity(velocity), sprite));
    }
    world.spawn((Camera::at([WIDTH, HEIGHT].map(|side| f64::from(side) / 2.0)),));
    Ok(Box::new(move |_, frame| {
        for (Transform { position, .. }, Velocity(velocity)) in world.query_mut::<(&mut Transform, &Velocity)>() {
            *position = [0, 1].map(|axis| wrap(position[axis] as f32, velocity[axis], [WIDTH, HEIGHT][axis]).into());
        }
        update::<Transform>(&mut world, &mut stage, 1.0 / 60.0);
        extract::<Transform>(&world, &stage, frame);
        Ok(())
    }))
}

#[wasm_bindgen]
pub struct Bench {
    step: Step,
    frame: Frame,
    surface: wgpu::Surface<'static>,
    gpu: Gpu,
    renderer: Renderer,
}

impl Bench {
    async fn new(canvas: web_sys::HtmlCanvasElement, workload: &str, count: usize) -> Result<Self> {
        let step: Step = match Backdrop::named(workload, count) {
            Some(backdrop) => Box::new(backdrop::spawn(backdrop, 0)?),
            None if workload == "weather" => Box::new(space::spawn(workload, count)?),
            None => spawn_swarm(count)?,
        };
        let backends = wgpu::Backends::GL;
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let gpu = Gpu::request(&instance, Some(&surface), AdapterChoice::Any).await?;
        let mut config = surface.get_default_config(&gpu.adapter, WIDTH as u32, HEIGHT as u32).context("no WebGL")?;
        config.format = wgpu::TextureFormat::Rgba8Unorm;
        surface.configure(&gpu.device, &config);
        let renderer = Renderer::new(&gpu.device, TargetSettings::new(config.format));
        Ok(Self { step, frame: Frame::default(), surface, gpu, renderer })
    }

    fn draw(&mut self, number: usize) -> Result<()> {
        (self.step)(number, &mut self.frame)?;
        let wgpu::CurrentSurfaceTexture::Success(target) = self.surface.get_current_texture() else {
            bail!("no canvas")
        };
        self.gpu.draw(&mut self.renderer, &self.frame, &target.texture.create_view(&Default::default()))?;
        self.gpu.queue.present(target);
        Ok(self.gpu.check()?)
    }
}

#[wasm_bindgen]
impl Bench {
    pub async fn open(canvas: web_sys::HtmlCanvasElement, workload: String, count: usize) -> Result<Self, String> {
        Self::new(canvas, &workload, count).await.map_err(|error| error.to_string())
    }

    pub fn frame(&mut self, number: usize) -> Result<(), String> {
        self.draw(number).map_err(|error| error.to_string())
    }
}

/// The RGBA pixels of a backdrop's layer, or of the swarm's disc.
#[wasm_bindgen]
pub fn art(workload: &str, count: usize, layer: usize) -> Vec<u8> {
    Backdrop::named(workload, count).map_or_else(texture, |backdrop| backdrop.pixels(layer))
}

/// For each sprite of the swarm, from back to front: its tint as 0xRRGGBB, its centre and its velocity.
#[wasm_bindgen]
pub fn swarm_members(count: usize) -> Vec<f32> {
    let mut members: Vec<_> = swarm(count).collect();
    members.sort_by_key(|&(layer, ..)| layer);
    let rgb = |layer| (u32::from_be_bytes(tint(layer)) >> 8) as f32;
    members.into_iter().flat_map(|(layer, [x, y], [across, down])| [rgb(layer), x, y, across, down]).collect()
}
