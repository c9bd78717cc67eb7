//! Retained and transient batches on the device.

use multiplane_core::{frame::Batch, hecs::World, *};
use multiplane_render::{Offscreen, Renderer, TargetSettings};

use crate::on_cpu;

pub const TESTS: &[(&str, fn())] = crate::support::named![
    batches_give_the_picture_that_plain_quads_do_near_and_far,
    panning_sends_only_what_arrives_and_a_second_renderer_gets_all,
    a_million_particles_upload_no_more_than_a_thousand,
];

/// A row of 16 blocks of 32 x 32 tiles, and with `sprites` some that stand still and a crowd.
/// A slot among its tiles keeps a map from being retained.
fn scene(far: f64, sprites: bool, is_retained: bool) -> (World, Stage) {
    let (mut world, mut stage) = (World::new(), Stage::new([320, 200]));
    stage.filter = Filter::Nearest;
    let texels: Vec<u8> =
        (0..1024u32).flat_map(|at| [at * 7, at * 29 / 5, at / 4, 255].map(|level| level as u8)).collect();
    let cells: Vec<_> = stage.textures.add([32, 32], &texels).unwrap().cells([4, 4]).collect();
    let mut map = TileMap::new(TileLayout::orthogonal([8.0; 2]));
    let numbers: Vec<_> = cells.iter().map(|&cell| map.add_tile(Tile::new(cell))).collect();
    for y in 0..32 {
        map.set_row([0, y], &Vec::from_iter((0..512).map(|x| numbers[(x * x + y as usize) % 13])));
    }
    if !is_retained {
        let mut slot = Tile::solid(Color::WHITE, [1.0; 2]);
        slot.appearance = Appearance::Slot;
        map.add_tile(slot);
    }
    world.spawn((Transform::at([far; 2]), map));
    for n in 0..if sprites { 9000 } else { 0 } {
        let at = Transform::at([n * 7919 % 701, n * 104_729 % 251].map(|side: usize| far + side as f64));
        match Sprite::new(cells[n % 16].region([0, 0], [3, 3]).unwrap()).with_anchor([0.0; 2]) {
            sprite if n % 3 == 0 && is_retained => world.spawn((at, sprite, Still)),
            sprite if n % 3 == 0 => world.spawn((at, sprite)),
            sprite => world.spawn((at, sprite.with_layer(LayerId::EFFECT))),
        };
    }
    world.spawn((Camera::default(),));
    (world, stage)
}

fn frame_at(position: [f64; 2], zoom: f64, (world, stage): &mut (World, Stage)) -> Frame {
    world.query_mut::<&mut Camera>().into_iter().for_each(|camera| *camera = Camera::at(position).with_zoom(zoom));
    update::<Transform>(world, stage, 0.0);
    let mut frame = Frame::default();
    extract::<Transform>(world, stage, &mut frame);
    frame
}

fn batches_give_the_picture_that_plain_quads_do_near_and_far() {
    let mut gpu = Offscreen::new().unwrap();
    for (far, x, zoom) in [(0.0, 250.0, 1.0), (1e8, 250.5, 1.0), (1e8, 261.3, 3.0), (-1e8, 300.77, 0.83)] {
        let [plain, batched] =
            [false, true].map(|retained| frame_at([far + x, far + 120.0], zoom, &mut scene(far, true, retained)));
        let retained = |frame: &Frame| frame.batches.iter().filter_map(Batch::revision).count();
        assert!(retained(&batched) >= 2 && retained(&plain) == 0);
        let mut on_gpu = |frame: &Frame| {
            let mut bytes = Vec::new();
            gpu.render(frame, &mut bytes).unwrap();
            bytes
        };
        let (want, got) = (on_gpu(&plain), on_gpu(&batched));
        gpu.device().destroy();
        let mut after_loss = Vec::new();
        gpu.render(&batched, &mut after_loss).unwrap();
        assert!(got == want && after_loss == want, "{far} {x} {zoom}");
        assert!(on_cpu(&batched).bytes == on_cpu(&plain).bytes, "{far} {x} {zoom}");
    }
}

fn panning_sends_only_what_arrives_and_a_second_renderer_gets_all() {
    const BLOCK: u64 = 32 * 32 * 32;
    let (device, queue) = wgpu::Device::noop(&Default::default());
    let [mut first, mut second] =
        [(); 2].map(|()| Renderer::new(&device, TargetSettings::new(wgpu::TextureFormat::Rgba8Unorm)));
    let mut scene = scene(1e8, false, true);
    let mut sent = |renderer: &mut Renderer, x: u32| {
        let frame = frame_at([1e8 + f64::from(x), 1e8 + 120.0], 1.0, &mut scene);
        renderer.prepare(&device, &queue, &frame).unwrap().quad_bytes()
    };
    assert_eq!(sent(&mut first, 200), 2 * BLOCK);
    let bytes: Vec<_> = (201..4000).map(|x| sent(&mut first, x)).filter(|&bytes| bytes > 0).collect();
    assert_eq!(bytes, [BLOCK; 14]);
    assert_eq!(sent(&mut second, 3900), 2 * BLOCK);
}

fn a_million_particles_upload_no_more_than_a_thousand() {
    let (device, queue) = wgpu::Device::noop(&Default::default());
    let mut renderer = Renderer::new(&device, TargetSettings::new(wgpu::TextureFormat::Rgba8Unorm));
    let [few, many] = [1e3, 1e6].map(|count| {
        let mut scene = (World::new(), Stage::new([1000, 1000]));
        scene.0.spawn((Camera::default(),));
        scene.0.spawn((Weather::snow().with_count(count).with_size(2.0),));
        scene.0.spawn((Emitter::default().with_rate(count).with_start(-1.0).with_size(1.0),));
        let frame = frame_at([0.0; 2], 1.0, &mut scene);
        assert!(frame.quad_count() as f64 > 1.9 * count);
        let prepared = renderer.prepare(&device, &queue, &frame).unwrap();
        (prepared.quad_bytes(), prepared.uploaded_bytes())
    });
    assert!(few == many && many.0 == 0 && many.1 < 20_000, "{few:?} and {many:?}");
}
