//! A snowy night: an aurora, mountains, laden firs, a lodge and the snow itself.

use crate::{
    backdrops::{jagged_line, wooded_land},
    canvas::{Canvas, Picture, Point, gradient, mix, rgb, rgba},
    homestead::window,
    plants::{stone, tuft},
    random::{Random, periodic_noise},
};

pub const PICTURES: &[Picture] = &[
    ("night", night),
    ("aurora", aurora),
    ("alps", alps),
    ("taiga", taiga),
    ("firs", firs),
    ("lodge", lodge),
    ("snow", snow),
    ("bank", bank),
];

/// Snow in the shade, and in the light of the moon.
const SNOW: [u32; 2] = [0x7f9fd0, 0xd9e9fb];
const NEEDLES: u32 = 0x0d1f3a;

fn night() -> Canvas {
    let mut canvas = Canvas::new(8.0, 400.0, 1.0);
    let stops = [(0.0, 0x060a24), (150.0, 0x0d1a45), (290.0, 0x1c3a6e), (400.0, 0x4478a4)];
    canvas.rect((0.0, 0.0), (8.0, 400.0), gradient(&stops.map(|(y, color)| (y, rgb(color)))));
    canvas
}

/// A curtain of light that is green at its hem and violet above.
fn aurora() -> Canvas {
    Canvas::from_colors([900, 200], |x, y| {
        let across = x / 2.0;
        let above_hem = 0.42 + 0.36 * periodic_noise(31, 5, 2, across) - y;
        let rays = 0.72 + 0.28 * periodic_noise(32, 46, 2, across + 0.012 * y);
        let strength = (0.62 + 0.5 * periodic_noise(33, 6, 1, across)).clamp(0.0, 1.0);
        let glow = if above_hem < 0.0 { (above_hem / 0.045).exp() } else { (-above_hem / (0.52 * rays)).exp() };
        let color = mix(0x52ffb4, 0x9a6cff, (above_hem / 0.85).clamp(0.0, 1.0));
        rgba(color, (glow * rays * strength * (2.5 * (y + 1.0)).min(1.0)).clamp(0.0, 1.0))
    })
}

fn alps() -> Canvas {
    let (width, foot) = (1800.0, 210.0);
    let mut canvas = Canvas::new(width, foot, 1.25);
    let summits =
        [(930.0, 112.0), (120.0, 84.0), (1330.0, 70.0), (680.0, 74.0), (1600.0, 26.0), (400.0, 8.0), (1110.0, 128.0)];
    for (summit, seed) in summits.into_iter().zip(40..) {
        canvas.tiled(width, |canvas| alp(canvas, &mut Random::new(seed), summit, foot));
    }
    let haze = gradient(&[(50.0, rgba(0x2f5c92, 0.0)), (foot, rgba(0x3f70a2, 0.92))]);
    canvas.clipped(|canvas| canvas.rect((0.0, 0.0), (width, foot), haze));
    canvas
}

fn alp(canvas: &mut Canvas, random: &mut Random, summit: Point, foot: f32) {
    let height = foot - summit.1;
    let mut ridge = |from: Point, reach: f32, rough: Point| {
        jagged_line(random, from, (from.0 + reach * (foot - from.1), foot), (rough.0 * height, rough.1 * height), 5)
    };
    let mut left = ridge(summit, -1.5, (0.0, 0.12));
    let right = ridge(summit, 1.5, (0.0, 0.12));
    let spine = ridge(summit, -0.15, (0.2, 0.0));
    let gullies = [5, 11, 17]
        .map(|at| [&[right[at]][..], &ridge(right[at], -0.1, (0.1, 0.0)), &[(right[at].0 + 34.0, foot)]].concat());
    left.reverse();
    canvas.on_new_layer(|canvas| {
        canvas.polygon(&[&left[..], &[summit], &right].concat(), 0x3d5e9a);
        canvas.clipped(|canvas| {
            let beyond = summit.0 + 2.0 * height;
            canvas.polygon(&[&[(summit.0, 0.0)][..], &spine, &[(beyond, foot), (beyond, 0.0)]].concat(), 0xb4d2f0);
            gullies.iter().for_each(|gully| canvas.polygon(gully, rgba(0x4c70aa, 0.6)));
        });
    });
}

fn taiga() -> Canvas {
    let size = (1500.0, 90.0);
    let mut canvas = Canvas::new(size.0, size.1, 1.3);
    let brush = gradient(&[(20.0, rgb(0x14305a)), (88.0, rgb(0x2b5486))]);
    let skyline = |at: f32| 78.0 + 7.0 * periodic_noise(51, 6, 2, at);
    wooded_land(&mut canvas, size, 6.0, &brush, skyline, |at| 38.0 + 24.0 * periodic_noise(52, 11, 2, at));
    canvas
}

fn firs() -> Canvas {
    Canvas::sheet(3, (180.0, 330.0), (90.0, 320.0), |canvas, frame| {
        let mut random = Random::new(60 + frame as u64);
        let (tiers, height) = (8 + frame, 305.0);
        canvas.rect((-5.0, -60.0), (5.0, 0.0), NEEDLES);
        for tier in (0..tiers).rev() {
            let down = (tier as f32 + 1.0) / tiers as f32;
            let top = -height * (1.0 - 0.9 * (tier as f32 - 0.7).max(0.0) / tiers as f32);
            let reach = (80.0 - 8.0 * frame as f32) * down.powf(0.85) * random.between(0.9, 1.05);
            laden_bough(canvas, &mut random, top, (reach, -height * (1.0 - down * 0.9)));
        }
        canvas.rounded_polygon(&[(-46.0, 5.0), (-10.0, -9.0), (14.0, -8.0), (48.0, 5.0)], mix(SNOW[0], SNOW[1], 0.3));
    })
}

/// Paints one tier of a fir, from its `top` down to a hem that reaches this far to each side.
fn laden_bough(canvas: &mut Canvas, random: &mut Random, top: f32, (reach, hem): Point) {
    let mut skirt = |width: f32, hem: f32, sag: f32| {
        let lobes = 2 * (2 + (reach / 16.0) as i32);
        let point = |step: i32| {
            let across = 2.0 * step as f32 / lobes as f32 - 1.0;
            let notch = if step % 2 == 0 { 0.0 } else { -sag * random.between(0.5, 1.3) };
            (across * width, hem + 5.0 * (1.0 - across * across) + notch)
        };
        let waist = top + (hem - top) * 0.62;
        let mut outline = vec![(width * 0.42, waist), (0.0, top), (0.0, top), (-width * 0.42, waist)];
        outline.extend((0..=lobes).map(point));
        outline
    };
    canvas.polygon(&skirt(reach, hem, 9.0), NEEDLES);
    let snow = skirt(reach * 0.96, hem - 7.0, 17.0);
    canvas.on_new_layer(|canvas| {
        canvas.rounded_polygon(&snow, gradient(&[(top, rgb(0x3f5f98)), (hem, rgb(SNOW[0]))]));
        let lit = gradient(&[(top, rgb(SNOW[0])), (hem - 10.0, rgb(SNOW[1]))]);
        canvas.clipped(|canvas| {
            canvas.polygon(&[(0.0, top), (reach * 0.2, hem + 9.0), (200.0, hem + 9.0), (200.0, top)], lit)
        });
    });
}

fn lodge() -> Canvas {
    Canvas::sheet(1, (340.0, 240.0), (170.0, 228.0), |canvas, _| {
        let wall = [(-116.0, 0.0), (-116.0, -92.0), (-36.0, -176.0), (44.0, -92.0), (130.0, -84.0), (130.0, 0.0)];
        canvas.polygon(&wall, gradient(&[(-170.0, rgb(0x2b2340)), (0.0, rgb(0x6a4448))]));
        canvas.clipped(|canvas| {
            canvas.rect((44.0, -100.0), (130.0, 0.0), rgba(0x161a38, 0.4));
            for y in (1..15).map(|log| log as f32 * -12.0) {
                canvas.line(&[(-116.0, y), (130.0, y)], 1.4, rgba(0x14142e, 0.5));
            }
        });
        canvas.rect((66.0, -178.0), (90.0, -110.0), 0x28305a);
        canvas.rounded_polygon(&[(58.0, -174.0), (62.0, -189.0), (94.0, -189.0), (98.0, -174.0)], SNOW[1]);
        let roof = [
            (-20.0, -146.0),
            (-20.0, -146.0),
            (70.0, -150.0),
            (116.0, -146.0),
            (158.0, -78.0),
            (146.0, -70.0),
            (48.0, -74.0),
        ];
        canvas.rounded_polygon(&roof, gradient(&[(-146.0, rgb(SNOW[1])), (-72.0, rgb(0xa4c0e6))]));
        canvas.line(&[(-128.0, -78.0), (-36.0, -174.0), (56.0, -78.0)], 11.0, 0x14142e);
        canvas.line(&[(-132.0, -86.0), (-36.0, -186.0)], 17.0, 0xa4c0e6);
        canvas.line(&[(-36.0, -186.0), (60.0, -86.0)], 17.0, SNOW[1]);
        let mut random = Random::new(7);
        for x in (0..12).map(|icicle| 64.0 + icicle as f32 * 7.0) {
            canvas.polygon(&[(x, -74.0), (x + 3.5, -74.0), (x + 1.7, random.between(-68.0, -56.0))], 0xb4d2f0);
        }
        canvas.rect((-10.0, -70.0), (28.0, 0.0), 0x14142e);
        canvas.rect((-6.0, -66.0), (24.0, 0.0), 0x9a4a3e);
        window(canvas, (9.0, -50.0), (7.0, 7.0));
        window(canvas, (-66.0, -50.0), (22.0, 17.0));
        window(canvas, (-36.0, -120.0), (11.0, 13.0));
        window(canvas, (88.0, -38.0), (16.0, 13.0));
        let drift =
            [(-168.0, 8.0), (-122.0, -20.0), (-60.0, -6.0), (10.0, 0.0), (70.0, -6.0), (134.0, -18.0), (168.0, 8.0)];
        canvas.rounded_polygon(&drift, mix(SNOW[0], SNOW[1], 0.4));
    })
}

/// Drifted snow, seen from above.
fn snow() -> Canvas {
    const SIDE: f32 = 512.0;
    let mut canvas = Canvas::new(SIDE, SIDE, 1.0);
    canvas.rect((0.0, 0.0), (SIDE, SIDE), mix(SNOW[0], SNOW[1], 0.35));
    canvas.tiled_both_ways(SIDE, |canvas| {
        let mut random = Random::new(70);
        for _ in 0..70 {
            let (x, y) = (random.between(0.0, SIDE), random.between(0.0, SIDE));
            let radii = (random.between(24.0, 80.0), random.between(8.0, 26.0));
            canvas.ellipse((x - 8.0, y + radii.1 * 0.7), radii, rgba(0x5878b8, 0.25));
            canvas.ellipse((x, y), radii, rgba(SNOW[1], 0.3));
        }
    });
    canvas
}

/// The snowy bank of a lake, with stones and dry reeds. The water's edge is the picture's bottom.
fn bank() -> Canvas {
    let (width, waterline) = (1500.0, 64.0);
    let mut canvas = Canvas::new(width, waterline, 1.3);
    let along = |y: &dyn Fn(f32) -> f32| {
        let edge = (-1..=376).map(|step| step as f32 * 4.0).map(|x| (x, y(x / width)));
        edge.chain([(width + 4.0, waterline), (-4.0, waterline)]).collect::<Vec<_>>()
    };
    let snow = gradient(&[(44.0, rgb(SNOW[1])), (waterline, rgb(0x6a8cc4))]);
    canvas.polygon(&along(&|at| 51.0 + 5.0 * periodic_noise(80, 13, 2, at)), snow);
    canvas.polygon(&along(&|at| 62.0 + 2.0 * periodic_noise(81, 37, 2, at)), NEEDLES);
    canvas.tiled(width, |canvas| {
        let mut random = Random::new(82);
        for _ in 0..22 {
            canvas.at((random.between(0.0, width), waterline - 1.0), 1.0, |canvas| {
                let size = random.between(7.0, 17.0);
                if random.chance(0.5) {
                    stone(canvas, size, [0x1b3058, SNOW[1]]);
                } else {
                    tuft(canvas, &mut random, size * 2.6, 7, &0x1b3058.into());
                }
            });
        }
    });
    canvas
}
