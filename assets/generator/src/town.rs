//! An island town at 45 degrees. Lengths are in cells of 128 x 64, and heights in scene units.

use tiny_skia::Transform;

use crate::{
    canvas::{Brush, Canvas, Picture, Point, gradient, mix, rgb, rgba},
    field::shadow,
    plants::tuft,
    random::Random,
};

pub const PICTURES: &[Picture] = &[
    ("island", island),
    ("waves", waves),
    ("houses", houses),
    ("windows", windows),
    ("lighthouse", lighthouse),
    ("furniture", furniture),
    ("fountain", fountain),
    ("marker", marker),
];

const CELLS: i32 = 14;
const DUSK: u32 = 0x43356e;
const LAMPLIGHT: u32 = 0xffdf94;

/// Projects a point of the town to its position in the picture.
fn iso(x: f32, y: f32, height: f32) -> Point {
    ((x - y) * 64.0, (x + y) * 32.0 - height)
}

fn face(canvas: &mut Canvas, corners: &[(f32, f32, f32)], brush: impl Into<Brush>) {
    canvas.polygon(&corners.iter().map(|&(x, y, height)| iso(x, y, height)).collect::<Vec<_>>(), brush);
}

/// Paints on the ground plane, with coordinates in isometric cells.
fn on_ground(canvas: &mut Canvas, height: f32, paint: impl FnOnce(&mut Canvas)) {
    canvas.transformed(Transform::from_row(64.0, 32.0, -64.0, 32.0, 0.0, -height), paint);
}

/// Paints the two visible walls of a box that is centred on the origin.
///
/// `paint` gets a wall's colour and whether it is lit, and draws in scene units from the middle of the wall's foot.
fn walls(canvas: &mut Canvas, half: f32, color: u32, mut paint: impl FnMut(&mut Canvas, u32, bool)) {
    for (side, tone) in [(-1.0, mix(color, DUSK, 0.42)), (1.0, color)] {
        let wall = Transform::from_row(1.0, -0.5 * side, 0.0, 1.0, side * half * 64.0, half * 32.0);
        canvas.transformed(wall, |canvas| paint(canvas, tone, side > 0.0));
    }
}

fn is_paved(x: i32, y: i32) -> bool {
    let (from_middle, street) = ((x - 7).abs().max((y - 7).abs()), 1..CELLS);
    from_middle <= 2 || (x == 7 && street.contains(&y)) || (y == 7 && street.contains(&x))
}

fn island() -> Canvas {
    let (mut canvas, mut random, side) = (Canvas::new(1920.0, 1040.0, 1.5), Random::new(3), CELLS as f32);
    canvas.at((960.0, 16.0), 1.0, |canvas| {
        for (margin, opacity) in [(0.45, 0.1), (0.26, 0.14), (0.09, 0.6)] {
            on_ground(canvas, -60.0, |canvas| {
                canvas.rect((-margin, -margin), (side + margin, side + margin), rgba(0xd8f0ea, opacity))
            });
        }
        canvas.at(iso(side / 2.0, side / 2.0, 0.0), 1.0, |canvas| {
            walls(canvas, side / 2.0, 0xc08a80, |canvas, tone, lit| {
                canvas.rect(
                    (-448.0, 0.0),
                    (448.0, 60.0),
                    gradient(&[(0.0, rgb(tone)), (60.0, rgb(mix(tone, DUSK, 0.5)))]),
                );
                for _ in 0..110 {
                    let (x, y) = (random.between(-444.0, 410.0), 12.0 * random.between(1.0, 4.9).floor());
                    canvas.rect(
                        (x, y),
                        (x + random.between(14.0, 34.0), y + 9.0),
                        rgba(random.pick(&[0xffe0c0, DUSK]), 0.13),
                    );
                }
                let turf = if lit { 0x5f9068 } else { 0x466e66 };
                for lobe in 0..64 {
                    canvas.ellipse((lobe as f32 * 13.9 - 438.0, 1.0), (10.0, random.between(5.0, 11.0)), turf);
                }
            });
        });
        on_ground(canvas, 0.0, |canvas| canvas.rect((0.0, 0.0), (side, side), 0x7fa86c));
        for (x, y) in (0..CELLS).flat_map(|x| (0..CELLS).map(move |y| (x, y))) {
            canvas.at(iso(x as f32, y as f32, 0.0), 1.0, |canvas| cell(canvas, &mut random, is_paved(x, y)));
        }
    });
    canvas
}

fn cell(canvas: &mut Canvas, random: &mut Random, paved: bool) {
    let ground =
        if paved { rgb(0xb8938f) } else { rgba(random.pick(&[0x6a9868, 0x9bba6e]), random.between(0.1, 0.45)) };
    on_ground(canvas, 0.0, |canvas| canvas.rect((-0.004, -0.004), (1.004, 1.004), ground));
    for index in 0..if paved { 9 } else { 3 } {
        if paved {
            let (x, y, tone) =
                ((index % 3) as f32 / 3.0, (index / 3) as f32 / 3.0, mix(0xd3ae9e, 0xedcdb0, random.between(0.0, 1.0)));
            on_ground(canvas, 0.0, |canvas| canvas.rect((x + 0.018, y + 0.018), (x + 0.315, y + 0.315), tone));
        } else {
            let (at, tone) =
                (iso(random.between(0.2, 0.8), random.between(0.2, 0.8), 0.0), random.pick(&[0x5f9068, 0xa9c274]));
            canvas.at(at, 1.0, |canvas| tuft(canvas, random, 8.0, 3, &tone.into()));
        }
    }
}

fn waves() -> Canvas {
    Canvas::sheet(16, (64.0, 12.0), (32.0, 6.0), |canvas, frame| {
        let swell = frame as f32 / 15.0;
        canvas.ellipse((0.0, -1.5), (10.0 + 18.0 * swell, 1.3), rgba(0xffd9c0, 0.5 * swell));
        canvas.ellipse((8.0, 3.0), (5.0 + 10.0 * swell, 1.0), rgba(0xffd9c0, 0.3 * swell));
    })
}

fn pane(canvas: &mut Canvas, (x, y): Point, glass: u32) {
    canvas.rect((x - 9.0, y - 12.0), (x + 9.0, y + 13.0), 0x5a3a58);
    for (left, top) in [(-7.0, -10.0), (0.7, -10.0), (-7.0, 0.7), (0.7, 0.7)] {
        canvas.rect((x + left, y + top), (x + left + 6.3, y + top + 9.3), glass);
    }
}

fn houses() -> Canvas {
    let styles = [(0xffe6c4, 0xd9604f, 1), (0xffc9a8, 0x4f7f96, 2), (0xf5d98f, 0x8f4a72, 1), (0xf7e8dc, 0xe58a52, 2)];
    Canvas::sheet(4, (300.0, 290.0), (150.0, 220.0), |canvas, frame| {
        let ((plaster, tiles, floors), mut random) = (styles[frame], Random::new(frame as u64));
        let (half, eaves) = (0.8, 22.0 + 44.0 * floors as f32);
        let ridge = eaves + 56.0;
        face(canvas, &[(-0.8, -0.8, 0.0), (0.86, 0.86, 0.0), (0.5, 1.45, 0.0), (-0.85, 1.45, 0.0)], rgba(DUSK, 0.3));
        walls(canvas, half, plaster, |canvas, tone, lit| {
            let gable = if lit { -eaves } else { -ridge };
            canvas.polygon(&[(-51.2, 0.0), (-51.2, -eaves), (0.0, gable), (51.2, -eaves), (51.2, 0.0)], tone);
            canvas.rect((-51.2, -9.0), (51.2, 0.0), mix(tone, DUSK, 0.3));
            for (floor, x) in (0..floors).flat_map(|floor| [(floor, -25.0), (floor, 25.0)]) {
                if floor == 0 && x < 0.0 && lit {
                    canvas.rounded_polygon(
                        &[(-37.0, 0.0), (-37.0, 0.0), (-37.0, -44.0), (-13.0, -44.0), (-13.0, 0.0), (-13.0, 0.0)],
                        mix(tiles, DUSK, 0.4),
                    );
                } else {
                    pane(canvas, (x, -33.0 - 44.0 * floor as f32), random.pick(&[LAMPLIGHT, LAMPLIGHT, 0x8fa3c8]));
                }
            }
            if !lit {
                canvas.circle((0.0, -eaves - 16.0), 8.0, 0x5a3a58);
                canvas.circle((0.0, -eaves - 16.0), 5.8, LAMPLIGHT);
            }
        });
        face(
            canvas,
            &[(0.0, -0.92, ridge), (0.0, 0.92, ridge), (-0.94, 0.92, eaves - 8.0), (-0.94, -0.92, eaves - 8.0)],
            mix(tiles, DUSK, 0.45),
        );
        for row in 0..7 {
            let [(x, top), (end, bottom)] =
                [row, row + 1].map(|row| row as f32 / 7.0).map(|part| (0.94 * part, ridge - 64.0 * part));
            let strip = [(x, -0.92, top), (x, 0.92, top), (0.94, 0.92, eaves - 8.0), (0.94, -0.92, eaves - 8.0)];
            face(canvas, &strip, mix(tiles, 0xffd9a8, 0.24 - row as f32 * 0.035));
            canvas.line(&[iso(end, -0.92, bottom), iso(end, 0.92, bottom)], 2.2, mix(tiles, DUSK, 0.3));
        }
        canvas.line(
            &[iso(-0.94, 0.92, eaves - 8.0), iso(0.0, 0.92, ridge), iso(0.94, 0.92, eaves - 8.0)],
            4.0,
            mix(tiles, DUSK, 0.55),
        );
        canvas.at(iso(0.34, -0.4, ridge - 27.0), 1.0, |canvas| {
            walls(canvas, 0.11, 0xd9b0a0, |canvas, tone, _| canvas.rect((-7.1, -36.0), (7.1, 0.0), tone));
            on_ground(canvas, 36.0, |canvas| canvas.rect((-0.11, -0.11), (0.11, 0.11), DUSK));
        });
    })
}

/// The lit panes of the houses, which are drawn over them and stay bright at night.
fn windows() -> Canvas {
    houses().only(LAMPLIGHT)
}

fn lighthouse() -> Canvas {
    Canvas::sheet(1, (160.0, 340.0), (80.0, 308.0), |canvas, _| {
        shadow(canvas, 58.0);
        canvas.on_new_layer(|canvas| {
            for step in 0..=220 {
                let (radius, color) = (42.0 - step as f32 * 0.075, [0xfff0dc, 0xdd5a52][step / 45 % 2]);
                canvas.ellipse((0.0, -(step as f32)), (radius, radius * 0.5), color);
            }
            canvas.clipped(|canvas| {
                canvas.polygon(&[(-50.0, 30.0), (-8.0, 30.0), (-4.0, -240.0), (-50.0, -240.0)], rgba(DUSK, 0.35))
            });
        });
        canvas.line(&[(14.0, 10.0), (14.0, -10.0)], 18.0, 0x5a3a58);
        for y in [-90.0, -176.0] {
            canvas.line(&[(10.0, y), (10.0, y + 7.0)], 8.0, LAMPLIGHT);
        }
        canvas.ellipse((0.0, -221.0), (36.0, 17.0), DUSK);
        canvas.ellipse((0.0, -225.0), (36.0, 17.0), 0x6a5590);
        canvas.line(&[(0.0, -236.0), (0.0, -256.0)], 36.0, 0xfff0b8);
        for x in [-17.0, -5.0, 9.0, 17.0] {
            canvas.line(&[(x, -222.0), (x, -260.0)], 1.6, DUSK);
        }
        canvas.rounded_polygon(
            &[(0.0, -296.0), (0.0, -296.0), (28.0, -262.0), (24.0, -250.0), (-24.0, -250.0), (-28.0, -262.0)],
            0xb8475a,
        );
    })
}

/// A street lamp, and two market stalls.
fn furniture() -> Canvas {
    Canvas::sheet(3, (130.0, 150.0), (65.0, 115.0), |canvas, frame| {
        let Some(&stripe) = [0xdd5a52, 0x4f8fa0].get(frame.wrapping_sub(1)) else {
            shadow(canvas, 12.0);
            canvas.line(&[(0.0, 0.0), (0.0, -78.0)], 3.6, DUSK);
            canvas.line(&[(0.0, -1.0), (0.0, -12.0)], 7.0, DUSK);
            canvas.polygon(&[(-8.0, -93.0), (8.0, -93.0), (5.0, -77.0), (-5.0, -77.0)], LAMPLIGHT);
            canvas.polygon(&[(-11.0, -92.0), (0.0, -103.0), (11.0, -92.0)], DUSK);
            return;
        };
        shadow(canvas, 46.0);
        walls(canvas, 0.33, 0xc48a66, |canvas, tone, _| canvas.rect((-21.2, -22.0), (21.2, 0.0), tone));
        on_ground(canvas, 22.0, |canvas| canvas.rect((-0.33, -0.33), (0.33, 0.33), 0x8a5a58));
        let mut random = Random::new(frame as u64);
        for _ in 0..40 {
            canvas.circle(
                iso(random.between(-0.25, 0.25), random.between(-0.25, 0.25), 25.0),
                3.6,
                random.pick(&[0xffa94d, 0xe85a4f, 0xb7cf66]),
            );
        }
        for (x, y) in [(-0.33, 0.33), (0.33, 0.33), (0.33, -0.33)] {
            canvas.line(&[iso(x, y, 0.0), iso(x, y, 68.0)], 2.6, 0x5a3a58);
        }
        for strip in 0..7 {
            let (y, color) = (strip as f32 * 0.12 - 0.42, [stripe, 0xfff0dc][strip % 2]);
            face(
                canvas,
                &[
                    (-0.42, y, 80.0),
                    (-0.42, y + 0.125, 80.0),
                    (0.44, y + 0.125, 64.0),
                    (0.44, y + 0.125, 57.0),
                    (0.44, y, 57.0),
                    (0.44, y, 64.0),
                ],
                color,
            );
        }
    })
}

fn fountain() -> Canvas {
    Canvas::sheet(12, (130.0, 130.0), (65.0, 95.0), |canvas, frame| {
        let phase = frame as f32 / 12.0;
        for step in 0..=14 {
            canvas.ellipse((0.0, -(step as f32)), (56.0, 28.0), if step < 14 { 0x9a86a8 } else { 0xeedcd8 });
        }
        canvas.ellipse((0.0, -13.0), (47.0, 22.5), 0x5aa8c0);
        canvas.ellipse((0.0, -13.0), (18.0 + 26.0 * phase, 9.0 + 12.0 * phase), rgba(0xd8f4f4, 0.5 * (1.0 - phase)));
        canvas.line(&[(0.0, -15.0), (0.0, -44.0)], 10.0, 0xb7a2b8);
        canvas.ellipse((0.0, -46.0), (19.0, 9.0), 0xeedcd8);
        canvas.ellipse((0.0, -47.0), (14.0, 6.0), 0x7cc4d4);
        for (jet, drop) in (0..8).flat_map(|jet| (0..9).map(move |drop| (jet as f32, drop as f32))) {
            let (part, (sin, cos)) = ((drop + (phase * 2.0).fract()) / 9.0, (jet * 0.785 + 0.4).sin_cos());
            canvas.circle(
                (cos * 32.0 * part, -50.0 + (36.0 + sin * 14.0) * part - 150.0 * part * (1.0 - part)),
                1.5,
                rgba(0xe6fbff, 0.85),
            );
        }
    })
}

/// Paints the marker that shows where a click has sent the hero.
fn marker() -> Canvas {
    Canvas::sheet(1, (72.0, 40.0), (36.0, 20.0), |canvas, _| {
        let diamond = [(-32.0, 0.0), (0.0, -16.0), (32.0, 0.0), (0.0, 16.0), (-32.0, 0.0)];
        canvas.polygon(&diamond, rgba(0xffffff, 0.25));
        canvas.line(&diamond, 2.5, 0xffffff);
    })
}
