//! The side-scroller's repeating parallax layers. Farther layers are paler and warmer, and every layer fades into haze
//! at its foot.

use tiny_skia::Transform;

use crate::{
    canvas::{Brush, Canvas, Picture, Point, gradient, rgb, rgba},
    plants::{pine, stone, tuft},
    random::{Random, periodic_noise},
};

pub const PICTURES: &[Picture] = &[
    ("peaks", peaks),
    ("shore", shore),
    ("glints", glints),
    ("hills", hills),
    ("forest", forest),
    ("pines", pines),
    ("ground", ground),
    ("reeds", reeds),
];

const DENSITY: f32 = 1.5;

/// A line from `from` to `to`, roughened by `depth` rounds of midpoint displacement. The points leave out `from`.
pub fn jagged_line(random: &mut Random, from: Point, to: Point, rough: Point, depth: u32) -> Vec<Point> {
    if depth == 0 {
        return vec![to];
    }
    let middle = (
        from.0.midpoint(to.0) + random.between(-rough.0, rough.0),
        from.1.midpoint(to.1) + random.between(-rough.1, rough.1),
    );
    let finer = (rough.0 * 0.56, rough.1 * 0.56);
    [jagged_line(random, from, middle, finer, depth - 1), jagged_line(random, middle, to, finer, depth - 1)].concat()
}

fn mountain(canvas: &mut Canvas, seed: u64, summit: Point, foot: f32) {
    let (mut random, height) = (Random::new(seed), foot - summit.1);
    let mut slope =
        |reach: f32, rough: Point| jagged_line(&mut random, summit, (summit.0 + reach * height, foot), rough, 5);
    let (mut left, right) = (slope(-1.45, (0.0, height * 0.11)), slope(1.45, (0.0, height * 0.11)));
    let mut spine = slope(0.2, (height * 0.2, 0.0));
    left.reverse();
    spine.reverse();
    let snowline = jagged_line(&mut random, (summit.0 - 200.0, 105.0), (summit.0 + 200.0, 95.0), (0.0, 4.0), 5);
    let mut snow: Vec<Point> = snowline.iter().map(|&(x, y)| (x, y + random.between(-20.0, 16.0))).collect();
    snow.extend([(summit.0 + 200.0, 0.0), (summit.0 - 200.0, 0.0)]);
    canvas.on_new_layer(|canvas| {
        canvas.polygon(&[&left[..], &[summit], &right].concat(), 0x7d5596);
        canvas.clipped(|canvas| {
            canvas.polygon(&snow, 0xb896c8);
            let lit = [&spine[..], &[(summit.0, 0.0), (summit.0 + height * 2.0, 0.0), (summit.0 + height * 2.0, foot)]]
                .concat();
            canvas.polygon(&lit, rgba(0xffa9a0, 0.42));
        });
    });
}

fn peaks() -> Canvas {
    let (width, foot) = (2000.0, 290.0);
    let mut canvas = Canvas::new(width, foot, DENSITY);
    let summits = [
        (760.0, 150.0),
        (1130.0, 178.0),
        (1420.0, 140.0),
        (130.0, 78.0),
        (1880.0, 60.0),
        (560.0, 92.0),
        (350.0, 14.0),
        (1690.0, 104.0),
    ];
    for (summit, seed) in summits.into_iter().zip(3..) {
        canvas.tiled(width, |canvas| mountain(canvas, seed, summit, foot));
    }
    let haze = gradient(&[(50.0, rgba(0xe58a96, 0.0)), (190.0, rgba(0xec9394, 0.55)), (280.0, rgba(0xfdb48f, 0.95))]);
    canvas.clipped(|canvas| canvas.rect((0.0, 0.0), (width, foot), haze));
    canvas
}

/// Paints the land below a skyline. `woods` gives the height of the pines at each place.
pub fn wooded_land(
    canvas: &mut Canvas,
    size: Point,
    spacing: f32,
    brush: &Brush,
    skyline: impl Fn(f32) -> f32,
    woods: impl Fn(f32) -> f32,
) {
    let edge = (-1..=size.0 as i32 / 4 + 1).map(|step| step as f32 * 4.0).map(|x| (x, skyline(x / size.0)));
    canvas.polygon(&edge.chain([(size.0 + 4.0, size.1), (-4.0, size.1)]).collect::<Vec<_>>(), brush.clone());
    canvas.tiled(size.0, |canvas| {
        let (mut random, mut x) = (Random::new(size.0 as u64), 0.0);
        while x < size.0 {
            let (ground, height) = (skyline(x / size.0), woods(x / size.0) * random.between(0.6, 1.0));
            if height > spacing * 0.9 {
                // Moving the tree also moves its gradient, so the gradient is moved back to stay level with the land's.
                let foot = (x, ground + height * 0.12);
                canvas.at(foot, 1.0, |canvas| pine(canvas, &mut random, height, &brush.moved_down(-foot.1)));
            }
            x += spacing * random.between(0.4, 1.5);
        }
    });
}

/// The far shore, and the lake that mirrors it.
fn shore() -> Canvas {
    let (width, waterline, bottom) = (1800.0, 90.0, 230.0);
    let mut canvas = Canvas::new(width, bottom, DENSITY);
    let land = |canvas: &mut Canvas, tones: [u32; 2]| {
        let brush = gradient(&[(20.0, rgb(tones[0])), (waterline, rgb(tones[1]))]);
        let skyline = |at: f32| (62.0 + 24.0 * periodic_noise(5, 7, 4, at)).min(waterline - 3.0);
        wooded_land(canvas, (width, waterline), 4.0, &brush, skyline, |at| 9.0 + 12.0 * periodic_noise(6, 14, 2, at));
    };
    canvas.rect(
        (0.0, waterline),
        (width, bottom),
        gradient(&[(waterline, rgb(0xffcf9a)), (150.0, rgb(0xf2988d)), (bottom, rgb(0xa85c93))]),
    );
    canvas.transformed(Transform::from_row(1.0, 0.0, 0.0, -0.6, 0.0, waterline * 1.6), |canvas| {
        land(canvas, [0xd9838f, 0xd98790])
    });
    canvas.tiled(width, |canvas| {
        let mut random = Random::new(9);
        for _ in 0..170 {
            let (x, near) = (random.between(0.0, width), random.between(0.0, 1.0).powi(2));
            canvas.ellipse(
                (x, waterline + 3.0 + near * 110.0),
                (random.between(14.0, 60.0), 0.5 + near * 0.7),
                rgba(0xffd9a8, 0.4),
            );
        }
    });
    land(&mut canvas, [0x9a5a93, 0xcb7b90]);
    canvas.rect((0.0, waterline - 0.4), (width, waterline + 0.8), rgba(0xffe2b0, 0.8));
    canvas
}

/// The sun's reflection on the water.
fn glints() -> Canvas {
    Canvas::sheet(16, (120.0, 90.0), (60.0, 2.0), |canvas, frame| {
        let mut random = Random::new(2);
        for row in 0..20 {
            let swell = (frame as f32 / 16.0 * std::f32::consts::TAU + random.between(0.0, 7.0)).sin();
            let (x, half) = (random.between(-10.0, 10.0) + swell * 3.0, random.between(14.0, 38.0) + swell * 6.0);
            canvas.ellipse((x, row as f32 * 4.3), (half, 1.1), rgba(0xfff6d8, 0.9 - row as f32 * 0.035));
        }
    })
}

fn hills() -> Canvas {
    let size = (1900.0, 220.0);
    let mut canvas = Canvas::new(size.0, size.1, DENSITY);
    let brush = gradient(&[(20.0, rgb(0x5f4088)), (110.0, rgb(0x7f4d8d)), (190.0, rgb(0xb0648f))]);
    wooded_land(
        &mut canvas,
        size,
        8.0,
        &brush,
        |at| 122.0 + 46.0 * periodic_noise(12, 5, 3, at),
        |at| 30.0 + 32.0 * periodic_noise(13, 9, 2, at),
    );
    canvas
}

fn forest() -> Canvas {
    let size = (1700.0, 260.0);
    let mut canvas = Canvas::new(size.0, size.1, DENSITY);
    let brush = gradient(&[(40.0, rgb(0x3b2e6e)), (170.0, rgb(0x4f3779)), (250.0, rgb(0x7d4a86))]);
    wooded_land(
        &mut canvas,
        size,
        19.0,
        &brush,
        |at| 196.0 + 18.0 * periodic_noise(21, 5, 2, at),
        |at| 52.0 + 100.0 * periodic_noise(25, 7, 2, at),
    );
    canvas
}

fn pines() -> Canvas {
    Canvas::sheet(3, (170.0, 380.0), (85.0, 372.0), |canvas, frame| {
        let brush = gradient(&[(-360.0, rgb(0x272457)), (-110.0, rgb(0x2f285f)), (0.0, rgb(0x47326f))]);
        pine(canvas, &mut Random::new(frame as u64 + 70), 366.0, &brush);
    })
}

fn ground() -> Canvas {
    let (width, surface, bottom) = (1200.0, 30.0, 130.0);
    let mut canvas = Canvas::new(width, bottom, DENSITY);
    let earth = gradient(&[(surface, rgb(0x231e4d)), (bottom - 10.0, rgb(0x141233))]);
    canvas.tiled(width, |canvas| {
        let mut random = Random::new(31);
        for (count, tall, color) in [(150, 22.0, 0x372b63), (260, 11.0, 0x231e4d)] {
            for _ in 0..count {
                let (x, height) = (random.between(0.0, width), tall * random.between(0.4, 1.0));
                canvas.at((x, surface), 1.0, |canvas| tuft(canvas, &mut random, height, 4, &color.into()));
            }
        }
    });
    canvas.rect((-2.0, surface), (width + 2.0, bottom), earth);
    canvas.tiled(width, |canvas| {
        let mut random = Random::new(32);
        for _ in 0..46 {
            let at = (random.between(0.0, width), surface + random.between(4.0, 22.0));
            canvas.ellipse(at, (random.between(10.0, 46.0), 1.2), rgba(0x6a4484, 0.3));
        }
        for _ in 0..12 {
            let at = (random.between(0.0, width), surface + random.between(18.0, 56.0));
            canvas.at(at, 1.0, |canvas| stone(canvas, random.between(4.0, 11.0), [0x1f1b47, 0x392d63]));
        }
    });
    canvas
}

/// Paints the foreground, which is the nearest and darkest layer.
fn reeds() -> Canvas {
    let (width, bottom) = (1500.0, 120.0);
    let mut canvas = Canvas::new(width, bottom, DENSITY);
    canvas.tiled(width, |canvas| {
        let (mut random, brush) = (Random::new(51), Brush::from(0x0b0a22));
        for _ in 0..130 {
            let x = random.between(0.0, width);
            let height = (46.0 + 52.0 * periodic_noise(52, 8, 2, x / width)).clamp(16.0, 100.0);
            canvas.at((x, bottom), 1.0, |canvas| {
                tuft(canvas, &mut random, height, 5, &brush);
                if height > 60.0 && random.between(0.0, 1.0) < 0.4 {
                    canvas.rotated((0.0, 0.0), random.between(-10.0, 16.0), |canvas| {
                        canvas.line(&[(0.0, 0.0), (0.0, -height - 14.0)], 1.6, brush.clone());
                        canvas.ellipse((0.0, -height), (3.2, 11.0), brush.clone());
                    });
                }
            });
        }
    });
    canvas
}
