//! Both renderers against known pixels, the GPU against the CPU, and the GPU inside a host's pass.

mod batches;
mod depth;
mod direction;
mod filters;
mod host;
mod known;
mod light;
mod materials;
mod occlusion;
mod space;
#[path = "../support/mod.rs"]
mod support;

use std::{
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use multiplane_core::{hecs::World, *};
use multiplane_raster::{Rasterizer, conformance};
use multiplane_render::Offscreen;
use support::trial;

type Draw<'a> = &'a dyn Fn(&Frame) -> Picture;
type Test = fn(Draw<'_>);

struct Picture {
    width: usize,
    bytes: Vec<u8>,
}

impl Picture {
    fn at(&self, [x, y]: [usize; 2]) -> [u8; 4] {
        self.bytes.as_chunks::<4>().0[y * self.width + x]
    }

    #[track_caller]
    fn expect(&self, [x, y]: [usize; 2], want: [u8; 4]) {
        let got = self.at([x, y]);
        assert!((0..4).all(|i| got[i].abs_diff(want[i]) <= 1), "pixel {x},{y} is {got:?}, want {want:?}");
    }
}

fn frame_of(stage: &Stage, camera: &Camera, sprites: &[(Transform, Sprite)]) -> Frame {
    let mut frame = Frame::default();
    frame.begin(stage);
    frame.paint(stage, camera, |painter| {
        sprites.iter().zip(0..).for_each(|((at, sprite), key)| painter.sprite(key, at, sprite))
    });
    frame
}

fn on_cpu(frame: &Frame) -> Picture {
    let mut bytes = Vec::new();
    Rasterizer::default().render(frame, &mut bytes).unwrap();
    Picture { width: frame.size[0] as usize, bytes }
}

fn demo_frame(name: &str) -> Frame {
    let files = |path: &Path| Ok(multiplane_assets::file(&path.to_string_lossy().replace('\\', "/")).unwrap().to_vec());
    let (mut world, mut stage, mut frame) = (World::new(), Stage::new([640, 360]), Frame::default());
    let mut scene = multiplane_player::load_scene(format!("{name}.toml"), &files, &mut world, &mut stage).unwrap();
    [0.0, 1.3].into_iter().for_each(|dt| scene.advance(&mut world, &mut stage, dt));
    extract::<Transform>(&world, &stage, &mut frame);
    assert!(
        frame.flatten().count() > 10 && frame.draws.len() <= 32 * scene.cameras().len() + 2 * frame.passes.len(),
        "{} quads, {} draws",
        frame.flatten().count(),
        frame.draws.len()
    );
    frame
}

/// Each translucent layer and each step of a filter rounds to eight bits, so a few pixels under several of them end up
/// further apart.
fn demo_agrees(frame: &Frame, on_gpu: &dyn Fn(&Frame) -> Picture) {
    let one_in = if frame.plan().pictures.is_empty() { 2000 } else { 400 };
    match conformance::compare(frame, &on_gpu(frame).bytes) {
        Ok(()) => {}
        Err(conformance::Mismatch::Pixels { count, .. }) if count * one_in <= 640 * 360 => {}
        Err(mismatch) => panic!("over one pixel in {one_in}: {mismatch}"),
    }
}

fn the_comparison_notices_a_fault() {
    for case in conformance::cases() {
        let mut shifted = case.frame.clone();
        shifted.passes.iter_mut().for_each(|pass| pass.transform[2][0] += 0.5);
        assert!(conformance::compare(&case.frame, &on_cpu(&shifted).bytes).is_err(), "{}", case.name);
        let mut one_pixel = on_cpu(&case.frame).bytes;
        one_pixel[3] ^= 4;
        assert!(conformance::compare(&case.frame, &one_pixel).is_err(), "{}", case.name);
    }
}

fn a_lost_device_is_replaced_and_misses_no_texture() {
    let (mut gpu, mut stage, mut bytes) = (Offscreen::new().unwrap(), Stage::new([16, 16]), Vec::new());
    let sprite = Sprite::new(stage.textures.add([2, 2], &[200, 100, 30, 255].repeat(4)).unwrap());
    // Many quads are uploaded in another way than few.
    for count in [1, 20_000, 20_000, 1] {
        gpu.render(&frame_of(&stage, &Camera::default(), &vec![(Transform::default(), sprite); count]), &mut bytes)
            .unwrap();
        Picture { width: 16, bytes: bytes.clone() }.expect([8, 8], [200, 100, 30, 255]);
        gpu.device().destroy();
    }
}

fn offscreen_draws_all_but_the_external_textures() {
    let mut stage = Stage::new([64; 2]);
    let mut sprites = vec![(Transform::default(), Sprite::solid(Color::WHITE, [20.0; 2]))];
    for _ in 0..2 {
        let (image, _) = stage.textures.add_external([64; 2]).unwrap();
        sprites.push((Transform::default(), Sprite::new(image)));
    }
    let mut bytes = Vec::new();
    Offscreen::new().unwrap().render(&frame_of(&stage, &Camera::default(), &sprites), &mut bytes).unwrap();
    let picture = Picture { width: 64, bytes };
    picture.expect([32, 32], [255; 4]);
    picture.expect([2, 2], [0, 0, 0, 255]);
}

fn main() {
    let gpu =
        Offscreen::new().ok().inspect(|gpu| eprintln!("adapter: {} on {}", gpu.adapter().name, gpu.adapter().backend));
    let (has_gpu, gpu) = (gpu.is_some(), Arc::new(Mutex::new(gpu)));
    let on_gpu = move |frame: &Frame| {
        let mut bytes = Vec::new();
        gpu.lock().unwrap_or_else(PoisonError::into_inner).as_mut().unwrap().render(frame, &mut bytes).unwrap();
        Picture { width: frame.size[0] as usize, bytes }
    };

    let mut trials = vec![trial("the_comparison_notices_a_fault", true, the_comparison_notices_a_fault)];
    for &(name, test) in
        [known::TESTS, filters::TESTS, depth::TESTS, direction::TESTS, occlusion::TESTS, space::TESTS, light::TESTS]
            .into_iter()
            .flatten()
    {
        let on_gpu = on_gpu.clone();
        trials.push(trial(format!("cpu::{name}"), true, move || test(&on_cpu)));
        trials.push(trial(format!("gpu::{name}"), has_gpu, move || test(&on_gpu)));
    }
    for &(name, test) in materials::TESTS {
        let on_gpu = on_gpu.clone();
        trials.push(trial(format!("gpu::{name}"), has_gpu, move || test(&on_gpu)));
    }
    for case in [conformance::cases(), conformance::optional_cases()].concat() {
        let on_gpu = on_gpu.clone();
        trials.push(trial(format!("gpu_matches_cpu::{}", case.name), has_gpu, move || {
            conformance::compare(&case.frame, &on_gpu(&case.frame).bytes).unwrap()
        }));
    }
    for name in multiplane_assets::SCENES {
        let on_gpu = on_gpu.clone();
        trials.push(trial(format!("gpu_matches_cpu::demo {name}"), has_gpu, move || {
            demo_agrees(&demo_frame(name), &on_gpu)
        }));
    }
    let lost = a_lost_device_is_replaced_and_misses_no_texture;
    trials.push(trial("a_lost_device_is_replaced_and_misses_no_texture", has_gpu, lost));
    let unbound = offscreen_draws_all_but_the_external_textures;
    trials.push(trial("offscreen_draws_all_but_the_external_textures", has_gpu, unbound));
    trials.extend(host::TESTS.iter().map(|&(name, test)| trial(format!("host::{name}"), has_gpu, test)));
    trials.extend(batches::TESTS.iter().map(|&(name, test)| trial(format!("batches::{name}"), has_gpu, test)));
    support::run(trials)
}
