//! The sky, and the lights and birds in it.

use std::f32::consts::TAU;

use crate::{
    canvas::{Canvas, Picture, gradient, rgb, rgba},
    random::Random,
};

pub const PICTURES: &[Picture] =
    &[("sky", sky), ("sun", sun), ("glow", glow), ("twinkle", twinkle), ("clouds", clouds), ("bird", bird)];

fn sky() -> Canvas {
    let mut canvas = Canvas::new(8.0, 520.0, 1.0);
    let stops = [
        (0.0, 0x23245c),
        (110.0, 0x47357e),
        (215.0, 0x94508f),
        (300.0, 0xe0718a),
        (375.0, 0xfca17f),
        (450.0, 0xffd495),
    ];
    canvas.rect((0.0, 0.0), (8.0, 520.0), gradient(&stops.map(|(y, color)| (y, rgb(color)))));
    canvas
}

fn sun() -> Canvas {
    Canvas::sheet(1, (200.0, 200.0), (100.0, 100.0), |canvas, _| {
        canvas.circle((0.0, 0.0), 98.0, rgba(0xffe0b0, 0.09));
        canvas.circle((0.0, 0.0), 74.0, rgba(0xffe0b0, 0.16));
        canvas.circle((0.0, 0.0), 54.0, gradient(&[(-54.0, rgb(0xfffbe6)), (54.0, rgb(0xffe3a3))]));
    })
}

fn glow() -> Canvas {
    Canvas::from_opacity(256, 0xffffff, |x, y| (1.0 - x.hypot(y)).max(0.0).powf(2.2))
}

/// A point of light that swells through sixteen frames.
fn twinkle() -> Canvas {
    Canvas::sheet(16, (16.0, 16.0), (8.0, 8.0), |canvas, frame| {
        let strength = 0.2 + 0.8 * frame as f32 / 15.0;
        for ring in 1..8 {
            canvas.circle((0.0, 0.0), ring as f32, rgba(0xffffff, 0.05 * strength));
        }
        canvas.circle((0.0, 0.0), 1.7, rgba(0xffffff, strength));
    })
}

/// Long evening clouds, lit from below.
fn clouds() -> Canvas {
    Canvas::sheet(3, (330.0, 80.0), (165.0, 62.0), |canvas, frame| {
        let mut random = Random::new(frame as u64 + 40);
        let (peak, tall) = (random.between(-45.0, 45.0), [40.0, 27.0, 15.0][frame]);
        for (depth, tones) in [(1.0, [0xc777a6, 0xf59c9c]), (0.55, [0xf09aa0, 0xffd0a6])] {
            let brush = gradient(&[(-tall * depth, rgb(tones[0])), (4.0, rgb(tones[1]))]);
            let mut x: f32 = -130.0;
            while x < 130.0 {
                let height =
                    (3.0 + tall * (-((x - peak * depth) / 68.0).powi(2)).exp() * random.between(0.65, 1.0)) * depth;
                let half = height * 0.75 + 15.0;
                canvas.rounded_polygon(
                    &[
                        (x - half, 2.0),
                        (x - half, 2.0),
                        (x - half * 0.7, -height),
                        (x + half * 0.7, -height),
                        (x + half, 2.0),
                        (x + half, 2.0),
                    ],
                    brush.clone(),
                );
                x += random.between(12.0, 24.0);
            }
        }
        canvas.ellipse((0.0, 2.0), (160.0, 3.2), 0xffd0a6);
        canvas.ellipse((random.between(-60.0, 60.0), 11.0), (85.0, 1.8), rgba(0xffd0a6, 0.75));
    })
}

fn bird() -> Canvas {
    Canvas::sheet(12, (28.0, 24.0), (14.0, 12.0), |canvas, frame| {
        let phase = frame as f32 / 12.0 * TAU;
        for side in [-1.0, 1.0] {
            let tip = (side * 12.0, (phase - 0.7).sin() * 6.0 - 1.0);
            canvas.rounded_polygon(
                &[
                    (0.0, 0.0),
                    (side * 5.0, phase.sin() * 3.0 - 4.5),
                    tip,
                    tip,
                    (side * 5.0, phase.sin() * 3.0 - 0.5),
                    (0.0, 3.0),
                ],
                0x4a2f66,
            );
        }
        canvas.ellipse((0.0, 1.2), (1.8, 1.5), 0x4a2f66);
    })
}
