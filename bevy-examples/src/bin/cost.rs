//! How much 10,000 parallax sprites add to Bevy's own frame time: `cost [--noop]`.
//!
//! Two headless apps draw the same sprites, all in view, and take turns in one run. One has the plugin. In the other the
//! sprites stand still and the game moves the camera. `--noop` leaves out the driver, which makes Bevy's share smallest.

use std::sync::Arc;

use bevy::{
    prelude::*,
    render::{
        RenderApp,
        renderer::{self, WgpuWrapper},
        settings::{RenderCreation, WgpuSettings},
    },
    sprite_render::ExtractedSprites,
    tasks::block_on,
};
use bevy_multiplane::prelude::*;
use multiplane_bevy_examples::{
    ASSETS,
    headless::{self, median},
};

const SPRITES: usize = 10_000;
const LAYERS: usize = 8;
const FRAMES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    /// The sprites are the children of eight layers.
    Layers,
    /// Each has a `Parallax`, with one of eight factors.
    Shared,
    /// Each has a `Parallax`, with a factor of its own.
    Distinct,
}

#[derive(Component)]
struct Swaying;

fn main() {
    let noop = std::env::args().any(|argument| argument == "--noop");
    for layout in [Layout::Layers, Layout::Shared, Layout::Distinct] {
        let mut apps = [false, true].map(|has_plugin| new_app(layout, has_plugin, noop));
        let frames: Vec<_> =
            (0..FRAMES + 20).map(|_| apps.each_mut().map(|app| headless::advance(app, 1.0 / 60.0))).skip(20).collect();
        for app in &apps {
            assert_eq!(app.sub_app(RenderApp).world().resource::<ExtractedSprites>().sprites.len(), SPRITES);
        }
        let [alone, with] = [0, 1].map(|app| median(frames.iter().map(|pair| pair[app])));
        let ratio = median(frames.iter().map(|[alone, with]| with / alone));
        println!("{layout:?}: Bevy alone {alone:.2} ms, with the plugin {with:.2} ms, {ratio:.3} times as long");
    }
}

fn new_app(layout: Layout, has_plugin: bool, noop: bool) -> App {
    let render_creation = if noop { noop_renderer() } else { WgpuSettings::default().into() };
    let mut app = headless::app(AssetPlugin { file_path: ASSETS.into(), ..default() }, render_creation, has_plugin);
    app.add_systems(Update, |mut swaying: Single<&mut Transform, With<Swaying>>, mut frame: Local<f32>| {
        *frame += 1.0;
        swaying.translation.x = 30.0 * (*frame / 20.0).sin();
    });

    let target = headless::target(&mut app, [1280, 720]);
    let world = app.world_mut();
    let camera = world.spawn((Camera2d, target, Msaa::Off)).id();
    spawn_sprites(world, layout, has_plugin);
    if has_plugin {
        let hero = world.spawn((Swaying, Transform::default())).id();
        world.entity_mut(camera).insert((Follow::eased(0.1), Target(hero)));
    } else {
        world.entity_mut(camera).insert(Swaying);
    }
    app
}

fn spawn_sprites(world: &mut World, layout: Layout, has_plugin: bool) {
    for layer in 0..LAYERS {
        let parent = world.spawn((Transform::default(), Visibility::default())).id();
        for index in layer * SPRITES / LAYERS..(layer + 1) * SPRITES / LAYERS {
            let [x, y] = [0.754_877_7, 0.569_840_3].map(|step: f64| (index as f64 * step).fract() as f32 - 0.5);
            let sprite = Sprite::from_color(Color::WHITE, Vec2::splat(8.0));
            let mut sprite = world.spawn((sprite, Transform::from_xyz(x * 1200.0, y * 700.0, layer as f32)));
            match layout {
                Layout::Layers => sprite.insert(ChildOf(parent)),
                Layout::Shared if has_plugin => sprite.insert(Parallax::splat(layer as f32 / LAYERS as f32)),
                Layout::Distinct if has_plugin => sprite.insert(Parallax::splat(index as f32 / SPRITES as f32)),
                _ => &mut sprite,
            };
        }
        if has_plugin && layout == Layout::Layers {
            world.entity_mut(parent).insert(Parallax::splat(layer as f32 / LAYERS as f32));
        }
    }
}

/// A device that validates, records and copies buffers, but runs no shaders.
fn noop_renderer() -> RenderCreation {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    (descriptor.backends, descriptor.flags) = (wgpu::Backends::NOOP, wgpu::InstanceFlags::empty());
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
