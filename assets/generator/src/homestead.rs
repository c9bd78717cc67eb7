//! The props beside the side-scroller's path: a cabin, a tree, a fire and others.

use std::f32::consts::TAU;

use crate::{
    canvas::{Canvas, Picture, Point, gradient, rgb, rgba},
    plants::{broadleaf, stone},
    random::Random,
};

pub const PICTURES: &[Picture] =
    &[("cabin", cabin), ("maple", maple), ("wayside", wayside), ("fire", fire), ("gate", gate)];

const TIMBER: u32 = 0x221c48;

pub fn window(canvas: &mut Canvas, (x, y): Point, (across, down): Point) {
    canvas.rect((x - across - 3.0, y - down - 3.0), (x + across + 3.0, y + down + 4.0), TIMBER);
    canvas.rect(
        (x - across, y - down),
        (x + across, y + down),
        gradient(&[(y - down, rgb(0xffe9a8)), (y + down, rgb(0xffab5c))]),
    );
    canvas.line(&[(x, y - down), (x, y + down)], 2.0, TIMBER);
    canvas.line(&[(x - across, y), (x + across, y)], 2.0, TIMBER);
}

fn cabin() -> Canvas {
    Canvas::sheet(1, (320.0, 240.0), (160.0, 236.0), |canvas, _| {
        canvas.polygon(
            &[(-112.0, 0.0), (-112.0, -88.0), (-35.0, -168.0), (42.0, -88.0), (124.0, -80.0), (124.0, 0.0)],
            0x5d3560,
        );
        canvas.clipped(|canvas| {
            canvas.rect((42.0, -100.0), (124.0, 0.0), 0x4a2d59);
            for log in 1..15 {
                let y = log as f32 * -11.5;
                canvas.line(&[(-112.0, y), (124.0, y)], 1.3, rgba(TIMBER, 0.4));
            }
        });
        canvas.rect((62.0, -168.0), (84.0, -100.0), 0x37295c);
        canvas.rect((81.0, -168.0), (84.0, -100.0), 0xb9678a);
        canvas.rect((58.0, -175.0), (88.0, -166.0), TIMBER);
        canvas.polygon(&[(-6.0, -134.0), (104.0, -134.0), (142.0, -74.0), (52.0, -74.0)], 0x2b2254);
        canvas.line(&[(4.0, -134.0), (104.0, -134.0), (141.0, -75.0)], 1.6, 0xd9798c);
        canvas.line(&[(-124.0, -78.0), (-35.0, -170.0), (54.0, -78.0)], 13.0, TIMBER);
        canvas.line(&[(-34.0, -177.0), (58.0, -82.0)], 1.8, 0xf2938c);
        canvas.rect((-118.0, -9.0), (130.0, 4.0), TIMBER);
        canvas.rect((-10.0, -68.0), (26.0, -8.0), TIMBER);
        canvas.rect((-6.0, -64.0), (22.0, -9.0), 0x8c4560);
        canvas.circle((16.0, -34.0), 1.8, 0xffd58a);
        window(canvas, (8.0, -51.0), (6.0, 6.0));
        window(canvas, (-64.0, -48.0), (20.0, 16.0));
        window(canvas, (-35.0, -116.0), (10.0, 12.0));
        window(canvas, (84.0, -44.0), (14.0, 13.0));
    })
}

fn maple() -> Canvas {
    Canvas::sheet(1, (300.0, 320.0), (150.0, 314.0), |canvas, _| {
        broadleaf(canvas, &mut Random::new(8), 305.0, 0x2a2050, [0x6b2f66, 0xf0836f]);
    })
}

/// Paints a lantern, a fence, a boulder and a tent, side by side.
fn wayside() -> Canvas {
    Canvas::sheet(4, (160.0, 120.0), (80.0, 116.0), |canvas, frame| match frame {
        0 => {
            canvas.line(&[(-20.0, 2.0), (-20.0, -108.0), (4.0, -108.0)], 4.0, TIMBER);
            canvas.line(&[(-20.0, -94.0), (-7.0, -108.0)], 2.0, TIMBER);
            canvas.line(&[(0.0, -108.0), (0.0, -96.0)], 1.4, TIMBER);
            canvas.polygon(&[(-7.0, -92.0), (7.0, -92.0), (5.0, -76.0), (-5.0, -76.0)], 0xffdf94);
            canvas.polygon(&[(-10.0, -91.0), (0.0, -100.0), (10.0, -91.0)], TIMBER);
            canvas.rect((-6.0, -77.0), (6.0, -74.0), TIMBER);
        }
        1 => {
            for y in [-28.0, -14.0] {
                canvas.line(&[(-74.0, y), (0.0, y + 1.5), (74.0, y - 1.0)], 3.4, TIMBER);
            }
            for x in [-66.0f32, -22.0, 23.0, 66.0] {
                canvas.line(&[(x, 2.0), (x + x.sin() * 2.0, -37.0)], 5.0, TIMBER);
            }
        }
        2 => {
            stone(canvas, 44.0, [0x29224f, 0x7b4a80]);
            canvas.at((42.0, 0.0), 1.0, |canvas| stone(canvas, 17.0, [0x231e4d, 0x5a3a72]));
        }
        _ => {
            canvas.polygon(&[(-76.0, 2.0), (-38.0, -72.0), (30.0, -78.0), (-8.0, 2.0)], 0x8a4568);
            canvas.polygon(&[(-10.0, 2.0), (30.0, -78.0), (74.0, 2.0)], 0xe07f6c);
            canvas.polygon(&[(14.0, 2.0), (30.0, -58.0), (50.0, 2.0)], 0x3d2350);
            canvas.line(&[(-40.0, -72.0), (34.0, -79.0)], 2.4, TIMBER);
        }
    })
}

fn fire() -> Canvas {
    Canvas::sheet(12, (48.0, 60.0), (24.0, 56.0), |canvas, frame| {
        let phase = frame as f32 / 12.0 * TAU;
        for (scale, color) in [(1.0, 0xf2603f), (0.7, 0xffa94d), (0.4, 0xfff0b0)] {
            for (x, delay) in [(-7.0, 0.0), (7.0, 2.2), (0.0, 4.0)] {
                let tip = (
                    x * 1.2 + (phase + delay).sin() * 4.0,
                    -40.0 + f32::abs(x) * 1.8 + (phase * 2.0 + delay).cos() * 5.0,
                );
                canvas.at((0.0, -4.0), scale, |canvas| {
                    canvas.rounded_polygon(
                        &[(x - 10.0, 0.0), (x - 8.0, -16.0), tip, tip, (x + 8.0, -16.0), (x + 10.0, 0.0)],
                        color,
                    )
                });
            }
        }
        for side in [-1.0, 1.0] {
            canvas.line(&[(-16.0 * side, 0.0), (13.0 * side, -6.0)], 5.0, TIMBER);
        }
    })
}

/// A ruined gateway, seen side on, that marks where one room ends.
fn gate() -> Canvas {
    Canvas::sheet(1, (120.0, 420.0), (60.0, 416.0), |canvas, _| {
        let mut random = Random::new(6);
        for course in 0..12 {
            let (bottom, half) =
                (course as f32 * -33.0, if matches!(course, 0 | 10) { 54.0 } else { random.between(34.0, 40.0) });
            canvas.rect((-half, bottom - 33.0), (half, bottom + 4.0), TIMBER);
            canvas.rect(
                (3.0 - half, bottom - 30.5),
                (half - 5.0, bottom - 1.0),
                random.pick(&[0x3a2c62, 0x43326a, 0x33285a]),
            );
            canvas.rect((half - 3.0, bottom - 32.0), (half, bottom - 1.0), 0xc9708a);
        }
        for _ in 0..60 {
            let at = (random.between(-44.0, 10.0), -396.0 + random.between(0.0, 1.0).powi(2) * 190.0);
            canvas.ellipse(at, (random.between(4.0, 8.0), 4.0), random.pick(&[0x6b2f66, 0x94486a, 0x552a60]));
        }
    })
}
