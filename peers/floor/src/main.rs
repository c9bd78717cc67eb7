//! The lower bound: update positions and write one 32-byte record per visible sprite.
//! Nothing is sorted, uploaded or drawn.

#[path = "../../common/bench.rs"]
mod bench;

use bench::*;
use std::{hint::black_box, time::Instant};

#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Instance {
    centre: [f32; 2],
    size: [f32; 2],
    uv: [u16; 4],
    tint: [u8; 4],
    layer: u32,
}
const _: () = assert!(size_of::<Instance>() == 32);

struct Position([f32; 2]);
struct Velocity([f32; 2]);

/// The per-sprite data that is copied into the record.
struct Sprite {
    size: [f32; 2],
    uv: [u16; 4],
    tint: [u8; 4],
    layer: u32,
}

impl Sprite {
    fn new(layer: usize, size: f32) -> Self {
        let uv = [0, 0, u16::MAX, u16::MAX];
        Self { size: [size; 2], uv, tint: tint(layer), layer: layer as u32 }
    }

    fn at(&self, centre: [f32; 2]) -> Instance {
        let Self { size, uv, tint, layer } = *self;
        Instance { centre, size, uv, tint, layer }
    }
}

fn swarm_frame<'a>(
    sprites: impl Iterator<Item = (&'a mut Position, &'a Velocity, &'a Sprite)>,
    out: &mut [Instance],
) -> usize {
    let mut written = 0;
    for (Position(p), Velocity(v), sprite) in sprites {
        let mut centre = [p[0] + v[0], p[1] + v[1]];
        // Wrapping is rare, so it stays off the common path.
        if !((0.0..WIDTH).contains(&centre[0]) && (0.0..HEIGHT).contains(&centre[1])) {
            std::hint::cold_path();
            centre = [wrap(p[0], v[0], WIDTH), wrap(p[1], v[1], HEIGHT)];
        }
        *p = centre;
        out[written] = sprite.at(centre);
        written += 1;
    }
    written
}

fn world_frame<'a>(
    sprites: impl Iterator<Item = (&'a Position, &'a Sprite)>,
    camera: f32,
    out: &mut [Instance],
) -> usize {
    let scroll: [f32; LAYERS] = std::array::from_fn(|layer| camera * parallax(layer));
    let mut written = 0;
    for (Position([x, y]), sprite) in sprites {
        let x = x - scroll[sprite.layer as usize];
        if on_screen(x, *y) {
            out[written] = sprite.at([x, *y]);
            written += 1;
        }
    }
    written
}

/// Takes the camera position and the buffer; returns the number of records written.
type Frame = Box<dyn FnMut(f32, &mut [Instance]) -> usize>;

fn build(workload: &str, store: &str, count: usize) -> Frame {
    let moving =
        swarm(count).map(|(l, p, v)| (Position(p), Velocity(v), Sprite::new(l, SWARM_SIZE)));
    let fixed = world(count).map(|(l, p)| (Position(p), Sprite::new(l, WORLD_SIZE)));
    match (workload, store) {
        ("swarm", "vec") => {
            let mut all: Vec<_> = moving.collect();
            Box::new(move |_, out| swarm_frame(all.iter_mut().map(|(p, v, s)| (p, &*v, &*s)), out))
        }
        ("swarm", "hecs") => {
            let mut ecs = hecs::World::new();
            ecs.spawn_batch(moving).for_each(drop);
            Box::new(move |_, out| {
                swarm_frame(ecs.query_mut::<(&mut Position, &Velocity, &Sprite)>().into_iter(), out)
            })
        }
        ("world", "vec") => {
            let all: Vec<_> = fixed.collect();
            Box::new(move |camera, out| world_frame(all.iter().map(|(p, s)| (p, s)), camera, out))
        }
        ("world", "hecs") => {
            let mut ecs = hecs::World::new();
            ecs.spawn_batch(fixed).for_each(drop);
            Box::new(move |camera, out| {
                world_frame(ecs.query_mut::<(&Position, &Sprite)>().into_iter(), camera, out)
            })
        }
        // Each layer is sorted by x once, so a frame touches only the visible run.
        ("world", "sorted") => {
            let mut layers: [Vec<(Position, Sprite)>; LAYERS] = Default::default();
            fixed.for_each(|entry| layers[entry.1.layer as usize].push(entry));
            for layer in &mut layers {
                layer.sort_by(|(Position(a), _), (Position(b), _)| a[0].total_cmp(&b[0]));
            }
            Box::new(move |camera, out| {
                let mut written = 0;
                for (index, layer) in layers.iter().enumerate() {
                    let left = camera * parallax(index);
                    let find = |x| layer.partition_point(|(Position(p), _)| p[0] < left + x);
                    let run = layer[find(-WORLD_SIZE)..find(WIDTH + WORLD_SIZE)].iter();
                    written += world_frame(run.map(|(p, s)| (p, s)), camera, &mut out[written..]);
                }
                written
            })
        }
        _ => panic!("no workload {workload} with store {store}"),
    }
}

fn main() {
    let start = Instant::now();
    let args = Args::parse();
    let store = args.value("--store").unwrap_or("vec");
    let mut run = build(&args.workload, store, args.count);
    let mut buffer = vec![Instance::default(); args.count];
    let (mut visible, mut first_frame_ms) = (0, None);
    let mut timer = Timer::new(&args);
    for frame in 1..=args.last_frame() {
        visible = run(frame as f32 * PAN, &mut buffer);
        black_box(&buffer[..visible]);
        first_frame_ms.get_or_insert_with(|| ms_since(start));
        timer.end_frame();
    }
    timer.report(&args, &format!("floor-{store}"), visible, first_frame_ms.unwrap());
}
