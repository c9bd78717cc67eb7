//! An autumn meadow, seen from above.

use std::f32::consts::TAU;

use crate::{
    canvas::{Canvas, Picture, Point, rgba},
    plants::{broadleaf, fir, foliage, stone, tuft},
    random::{Random, periodic_noise},
};

pub const PICTURES: &[Picture] =
    &[("meadow", meadow), ("trees", trees), ("undergrowth", undergrowth), ("flowers", flowers), ("leaf", leaf)];

const SHADOW: u32 = 0x27395c;

fn patch(canvas: &mut Canvas, seed: u64, radius: f32, color: u32) {
    let rim = (0..48).map(|step| step as f32 / 48.0).map(|turn| {
        let reach = radius * (1.0 + 0.3 * periodic_noise(seed, 6, 3, turn));
        (reach * (turn * TAU).cos(), reach * (turn * TAU).sin() * 0.55)
    });
    canvas.rounded_polygon(&rim.collect::<Vec<Point>>(), rgba(color, 0.42));
}

/// Paints one cell of the meadow's ground, which tiles seamlessly on both axes.
fn meadow() -> Canvas {
    const SIDE: f32 = 1024.0;
    let mut canvas = Canvas::new(SIDE, SIDE, 1.5);
    canvas.rect((0.0, 0.0), (SIDE, SIDE), 0x7fa564);
    let mut random = Random::new(4);
    for index in 0..560 {
        let (x, y) = (random.between(0.0, SIDE), random.between(0.0, SIDE));
        let (size, color) = (random.between(0.4, 1.0), random.pick(&[0x6a9865, 0x5f9068, 0x97b566, 0xb0c06c]));
        for y in [y - SIDE, y, y + SIDE] {
            canvas.tiled(SIDE, |canvas| {
                canvas.at((x, y), 1.0, |canvas| match index {
                    ..44 => patch(canvas, index, 190.0 * size, color),
                    _ => tuft(canvas, &mut Random::new(index), 13.0 * size, 4, &color.into()),
                });
            });
        }
    }
    canvas
}

pub fn shadow(canvas: &mut Canvas, radius: f32) {
    canvas.ellipse((-radius * 0.3, radius * 0.06), (radius, radius * 0.36), rgba(SHADOW, 0.28));
}

fn trees() -> Canvas {
    Canvas::sheet(5, (200.0, 220.0), (100.0, 188.0), |canvas, frame| {
        shadow(canvas, if frame < 3 { 68.0 } else { 50.0 });
        match [[0xa8404f, 0xff9d5c], [0xbf7240, 0xffd970], [0x7a3562, 0xf07a72]].get(frame) {
            Some(&tones) => broadleaf(canvas, &mut Random::new(frame as u64), 178.0, 0x55364a, tones),
            None => fir(canvas, [180.0, 140.0][frame - 3], 0x55364a, [0x24505c, 0x58a07a]),
        }
    })
}

fn undergrowth() -> Canvas {
    Canvas::sheet(4, (96.0, 64.0), (48.0, 48.0), |canvas, frame| {
        let mut random = Random::new(frame as u64 + 20);
        shadow(canvas, [32.0, 28.0, 28.0, 14.0][frame]);
        match frame {
            0 => foliage(canvas, &mut random, (0.0, -18.0), (34.0, 23.0), [0x33665e, 0x86b86e]),
            1 => foliage(canvas, &mut random, (0.0, -15.0), (28.0, 20.0), [0x9a4a4c, 0xf2a05c]),
            2 => stone(canvas, 26.0, [0x62648c, 0xcdbfc4]),
            _ => {
                canvas.at((-7.0, 0.0), 1.0, toadstool);
                canvas.at((8.0, 3.0), 0.7, toadstool);
            }
        }
    })
}

fn toadstool(canvas: &mut Canvas) {
    canvas.line(&[(0.0, -1.0), (0.0, -11.0)], 5.0, 0xfff1dc);
    canvas.rounded_polygon(&[(-12.0, -8.0), (-9.0, -21.0), (9.0, -21.0), (12.0, -8.0)], 0xdd4f4a);
    for spot in [(-4.0, -15.0), (3.0, -17.5), (6.0, -12.5)] {
        canvas.circle(spot, 1.5, 0xfff1dc);
    }
}

fn flowers() -> Canvas {
    Canvas::sheet(4, (110.0, 80.0), (55.0, 48.0), |canvas, frame| {
        let mut random = Random::new(frame as u64 + 60);
        for _ in 0..11 {
            canvas.at((random.between(-42.0, 42.0), random.between(-20.0, 24.0)), random.between(0.7, 1.1), |canvas| {
                tuft(canvas, &mut random, 13.0, 3, &[0x4f8462, 0xd3c874][frame / 3].into());
                let Some(&color) = [0xfff6e4, 0xffd65c, 0xc9a2f0].get(frame) else { return };
                for petal in 0..5 {
                    let (x, y) = (petal as f32 / 5.0 * TAU).sin_cos();
                    canvas.circle((x * 2.6, y * 2.2 - 12.0), 1.9, color);
                }
                canvas.circle((0.0, -12.0), 1.4, 0xe8873d);
            });
        }
    })
}

/// A leaf that tumbles once in sixteen frames.
fn leaf() -> Canvas {
    Canvas::sheet(16, (20.0, 20.0), (10.0, 10.0), |canvas, frame| {
        let phase = frame as f32 / 16.0 * TAU;
        let half = 2.0 + 3.5 * phase.cos().abs();
        canvas.rotated((0.0, 0.0), phase.to_degrees() / 2.0, |canvas| {
            canvas.rounded_polygon(
                &[(-8.0, 0.0), (-8.0, 0.0), (0.0, -half), (8.0, 0.0), (8.0, 0.0), (0.0, half)],
                0xffffff,
            );
        });
    })
}
