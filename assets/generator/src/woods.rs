//! The layers of a forest at sunrise. Every layer has a gap in the middle, for the camera to pass through.

use crate::{
    canvas::{Brush, Canvas, Picture, Point, gradient, mix, rgb, rgba},
    plants::{foliage, pine, stone, tuft},
    random::{Random, periodic_noise},
};

pub const PICTURES: &[Picture] =
    &[("grove", grove), ("thicket", thicket), ("treeline", treeline), ("sunbeams", sunbeams), ("moss", moss)];

const WIDTH: f32 = 1400.0;
/// How far the ground is below the top of a plane, and how far the plane goes on below it.
const GROUND: f32 = 640.0;
const SOIL: f32 = 60.0;

fn grove() -> Canvas {
    plane(3, &[(-610.0, 30.0), (-420.0, 20.0), (-205.0, 27.0), (265.0, 22.0), (450.0, 34.0)])
}

fn thicket() -> Canvas {
    plane(8, &[(-560.0, 24.0), (-310.0, 36.0), (190.0, 25.0), (370.0, 17.0), (630.0, 29.0)])
}

/// Paints a layer of trees. A tree is given as its distance from the middle and half the width of its trunk.
fn plane(seed: u64, trees: &[Point]) -> Canvas {
    let mut canvas = Canvas::new(WIDTH, GROUND + SOIL, 1.4);
    let ground_at = |x: f32| 7.0 * periodic_noise(seed, 7, 3, x / WIDTH);
    canvas.tiled(WIDTH, |canvas| {
        let mut random = Random::new(seed);
        canvas.at((WIDTH / 2.0, GROUND), 1.0, |canvas| {
            for &(x, half) in trees {
                canvas.at((x, ground_at(x)), 1.0, |canvas| tree(canvas, &mut random, half, -x.signum()));
            }
        });
    });
    canvas.tiled(WIDTH, |canvas| {
        let mut random = Random::new(seed + 1);
        canvas.at((WIDTH / 2.0, GROUND), 1.0, |canvas| {
            let edge = (-176..=176).map(|step| step as f32 * 4.0).map(|x| (x, ground_at(x)));
            let soil = gradient(&[(-6.0, rgb(0x7fa548)), (10.0, rgb(0x3f6f3e)), (SOIL - 6.0, rgb(0x1b3d33))]);
            canvas.polygon(&edge.chain([(704.0, SOIL), (-704.0, SOIL)]).collect::<Vec<_>>(), soil);
            for _ in 0..150 {
                let x = random.between(-WIDTH / 2.0, WIDTH / 2.0);
                canvas.at((x, ground_at(x) + random.between(2.0, 12.0)), 1.0, |canvas| {
                    undergrowth(canvas, &mut random, x.abs() < 110.0)
                });
            }
        });
    });
    canvas
}

/// Paints one tree. `inward` is the side of the tree that faces the path, and so the sun.
fn tree(canvas: &mut Canvas, random: &mut Random, half: f32, inward: f32) {
    let (lean, seed) = (random.between(-0.04, 0.04), random.integer(0, 999) as u64);
    let edge = |side: f32, up: f32| {
        let width = half * (0.62 + 0.38 * (1.0 - up / GROUND) + 0.75 * (-up / 22.0).exp());
        (lean * up + side * width + 7.0 * periodic_noise(seed, 4, 2, up / 900.0), 8.0 - up)
    };
    let strip = |from: f32, to: f32, [low, high]: [f32; 2]| {
        let heights = || (0..=48).map(|step| low + (high - low) * (step as f32 / 48.0).powi(2));
        heights().map(|up| edge(from, up)).chain(heights().rev().map(|up| edge(to, up))).collect::<Vec<_>>()
    };
    let whole = [0.0, GROUND - 90.0];
    for up in [random.between(250.0, 310.0), random.between(370.0, 440.0)] {
        let (side, (x, y)) = (if up < 330.0 { inward } else { -inward }, edge(0.0, up));
        let tip = (x + side * random.between(95.0, 135.0), y - random.between(60.0, 90.0));
        canvas.rounded_polygon(
            &[
                (x, y + 14.0),
                (x, y + 14.0),
                (x + side * 70.0, y - 14.0),
                tip,
                tip,
                (x + side * 62.0, y - 24.0),
                (x, y - 10.0),
                (x, y - 10.0),
            ],
            0x22302f,
        );
        foliage(canvas, random, tip, (74.0, 34.0), [0x1f4a3a, 0x9cc04e]);
    }
    canvas.polygon(&strip(-1.0, 1.0, whole), 0x22302f);
    canvas.polygon(&strip(inward * 0.3, inward, whole), 0x3b4538);
    canvas.polygon(&strip(inward * 0.82, inward, whole), 0xc9a55e);
    for _ in 0..22 {
        let (side, up) = (random.between(-0.85, 0.7) * inward, random.between(0.0, 420.0));
        canvas.polygon(&strip(side, side + 0.06, [up, up + random.between(30.0, 110.0)]), rgba(0x101c1f, 0.45));
    }
    for (across, up) in [(-95.0, 520.0), (95.0, 530.0), (0.0, 560.0)] {
        foliage(canvas, random, (edge(0.0, up).0 + across, -up), (130.0, 70.0), [0x173a33, 0x6fa047]);
    }
}

fn undergrowth(canvas: &mut Canvas, random: &mut Random, is_on_path: bool) {
    let green = Brush::from(mix(0x2b5a3c, 0x9cc04e, random.between(0.0, 1.0)));
    let height = random.between(7.0, 17.0);
    match random.integer(0, 19) {
        _ if is_on_path => tuft(canvas, random, height * 0.6, 5, &green),
        0 => stone(canvas, height, [0x3c4f4c, 0xa9ad8a]),
        1..=3 => fern(canvas, random, height * 3.6, &green),
        4..=6 => {
            canvas.line(&[(0.0, 0.0), (1.5, -height * 1.3)], 0.9, green);
            canvas.circle((1.5, -height * 1.3), 2.3, random.pick(&[0xfff4d6, 0xffd45e, 0xc9b6ff]));
        }
        _ => tuft(canvas, random, height, 7, &green),
    }
}

fn fern(canvas: &mut Canvas, random: &mut Random, length: f32, brush: &Brush) {
    for frond in -2..=2 {
        let lean = frond as f32 * 0.36 + random.between(-0.12, 0.12);
        let along =
            |part: f32| (lean * length * part * (0.5 + 0.6 * part), -length * part * (1.0 - 0.62 * lean.abs() * part));
        for part in (2..14).map(|leaf| leaf as f32 / 14.0) {
            let ((x, y), (next_x, next_y)) = (along(part), along(part + 0.07));
            let reach = 2.4 * (1.05 - part);
            let (across, down) = ((next_y - y) * reach, (x - next_x) * reach);
            canvas.polygon(
                &[(x, y), (next_x + across, next_y + down), (next_x, next_y), (next_x - across, next_y - down)],
                brush.clone(),
            );
        }
    }
}

fn treeline() -> Canvas {
    let (height, ground) = (520.0, 470.0);
    let mut canvas = Canvas::new(WIDTH, height, 1.0);
    canvas.tiled(WIDTH, |canvas| {
        let (mut random, mut x) = (Random::new(5), 0.0);
        while x < WIDTH {
            // The trees are lower toward the middle, where the sun stands.
            let tall = random.between(0.62, 1.0) * (200.0 + 260.0 * ((x - WIDTH / 2.0).abs() / 330.0).min(1.0));
            let brush = gradient(&[(-tall, rgb(0x2d6450)), (0.0, rgb(0x4c8058))]);
            canvas.at((x, ground), 1.0, |canvas| pine(canvas, &mut random, tall, &brush));
            x += random.between(35.0, 85.0);
        }
    });
    canvas.rect(
        (0.0, ground - 4.0),
        (WIDTH, height),
        gradient(&[(ground, rgb(0x86ab55)), (height - 4.0, rgb(0x5c8c4c))]),
    );
    canvas
}

/// Rays from the middle of the picture.
fn sunbeams() -> Canvas {
    Canvas::from_opacity(512, 0xffffff, |x, y| {
        let rays = periodic_noise(2, 26, 2, y.atan2(x) / std::f32::consts::TAU).max(0.0);
        rays * (1.0 - x.hypot(y)).max(0.0).powf(1.3) * (x.hypot(y) * 7.0).min(1.0)
    })
}

/// The forest's floor, seen from above: moss, fallen leaves and spots of sun, with a path up the middle.
fn moss() -> Canvas {
    const SIDE: f32 = 1000.0;
    let mut canvas = Canvas::new(SIDE, SIDE, 0.9);
    canvas.rect((0.0, 0.0), (SIDE, SIDE), 0x3d6a3c);
    let scatter = |canvas: &mut Canvas, seed: u64, count: u32, radii: [f32; 2], tones: &[u32], alpha: f32| {
        canvas.tiled_both_ways(SIDE, |canvas| {
            let mut random = Random::new(seed);
            for _ in 0..count {
                let (center, radius) =
                    ((random.between(0.0, SIDE), random.between(0.0, SIDE)), random.between(radii[0], radii[1]));
                canvas.ellipse(center, (radius, radius * random.between(0.6, 1.3)), rgba(random.pick(tones), alpha));
            }
        });
    };
    scatter(&mut canvas, 1, 130, [30.0, 80.0], &[0x27503a, 0x32603c, 0x4c7c40, 0x5c8c44], 0.55);
    let edge = |side: f32, y: f32| {
        let bend = 26.0 * periodic_noise(4, 3, 1, y / SIDE);
        (SIDE / 2.0 + bend + side * (52.0 + 16.0 * periodic_noise((8.0 + side) as u64, 9, 3, y / SIDE)), y)
    };
    for (width, color) in [(1.3, rgba(0x7f8f4a, 0.6)), (1.0, rgb(0x9a8a52)), (0.55, rgba(0xb89f62, 0.6))] {
        let rows = || (0..=125).map(|row| row as f32 * 8.0);
        canvas.polygon(
            &rows().map(|y| edge(-width, y)).chain(rows().rev().map(|y| edge(width, y))).collect::<Vec<_>>(),
            color,
        );
    }
    scatter(&mut canvas, 2, 70, [14.0, 42.0], &[0xd8dc78, 0xb4cc5c], 0.3);
    scatter(&mut canvas, 3, 900, [2.5, 7.0], &[0x27503a, 0x6fa047, 0x4c7c40], 0.6);
    scatter(&mut canvas, 5, 240, [2.0, 4.5], &[0xc98a3e, 0xe0b85a, 0x8a5a34, 0xf2ecc8], 0.9);
    canvas
}
