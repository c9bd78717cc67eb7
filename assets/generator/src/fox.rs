//! The demo's fox: twelve frames of running, then eight of standing. The fox faces right, with its feet at the origin.

use std::f32::consts::TAU;

use crate::canvas::{Canvas, Picture, Point, mix};

pub const PICTURES: &[Picture] = &[("fox", fox)];

const RUNNING: usize = 12;
const STANDING: usize = 8;
const FUR: u32 = 0xff8a3d;
const SHADE: u32 = 0xd65a32;
const CREAM: u32 = 0xfff1dc;
const DARK: u32 = 0x54293f;

fn fox() -> Canvas {
    Canvas::sheet(RUNNING + STANDING, (128.0, 72.0), (72.0, 68.0), |canvas, frame| match frame.checked_sub(RUNNING) {
        None => pose(canvas, frame as f32 / RUNNING as f32 * TAU, 1.0),
        Some(frame) => pose(canvas, frame as f32 / STANDING as f32 * TAU, 0.0),
    })
}

/// Paints one frame of the fox. `phase` is the position in the animation cycle, in radians. `pace` is 1 at a gallop and
/// 0 at rest.
fn pose(canvas: &mut Canvas, phase: f32, pace: f32) {
    let (height, pitch) = (-28.0 + pace * (1.0 - 2.6 * phase.sin()), pace * 6.0 * phase.cos());
    let rise = pitch.to_radians().sin();
    let (hip, shoulder) = ((-15.0, height + 1.0 - 15.0 * rise), (14.0, height + 2.0 + 14.0 * rise));
    leg(canvas, hip, phase + 0.55, pace, -1.0, true);
    leg(canvas, shoulder, phase + 3.3, pace, 1.0, true);
    canvas.rotated((0.0, height), pitch, |canvas| {
        canvas.rotated((-20.0, -3.0), (phase - 1.2).sin() * (4.0 + 7.0 * pace) - 16.0 + 22.0 * pace, tail);
        canvas.on_new_layer(|canvas| {
            canvas.rounded_polygon(
                &[
                    (-26.0, -9.0),
                    (-4.0, -9.0),
                    (12.0, -11.0),
                    (22.0, -19.0),
                    (30.0, -6.0),
                    (22.0, 11.0),
                    (2.0, 9.0),
                    (-10.0, 6.0),
                    (-24.0, 10.0),
                ],
                FUR,
            );
            canvas.clipped(|canvas| {
                canvas.ellipse((-2.0, 12.0), (22.0, 8.0), SHADE);
                canvas.ellipse((27.0, 1.0), (9.0, 12.0), CREAM);
            });
        });
        canvas.rotated((26.0, -16.0 + 3.0 * pace + 0.5 * phase.sin()), -pitch * 0.8, head);
    });
    leg(canvas, hip, phase, pace, -1.0, false);
    leg(canvas, shoulder, phase + 2.75, pace, 1.0, false);
}

/// Paints one leg. `bend` is the direction in which the joint points: backward for a hind leg.
fn leg(canvas: &mut Canvas, top: Point, phase: f32, pace: f32, bend: f32, far: bool) {
    let rest = if far { -5.0 * (1.0 - pace) } else { 0.0 };
    let lift = (4.0 + 8.0 * phase.cos()).max(0.0) + 3.0 * phase.sin().powi(2);
    let foot = (top.0 + rest + pace * (17.0 * phase.sin() + bend * 2.0), -2.0 - pace * lift);
    let (across, down) = (foot.0 - top.0, foot.1 - top.1);
    let length = across.hypot(down);
    let slack = (13.2f32.powi(2) - (length / 2.0).powi(2)).max(0.0).sqrt() * bend * 0.7;
    let joint = (top.0 + across * 0.55 + slack * down / length, top.1 + down * 0.55 - slack * across / length);
    let (fur, sock) = if far { (mix(SHADE, DARK, 0.25), DARK) } else { (FUR, mix(DARK, SHADE, 0.25)) };
    canvas.line(&[joint, foot, (foot.0 + 2.2, foot.1 + 0.3)], 3.6, sock);
    for step in 0..=12 {
        let part = step as f32 / 12.0;
        let center = (top.0 + (joint.0 - top.0) * part, top.1 + (joint.1 - top.1) * part);
        canvas.circle(center, (5.6 - bend) * (1.0 - part) + 2.0 * part, fur);
    }
}

fn tail(canvas: &mut Canvas) {
    canvas.on_new_layer(|canvas| {
        canvas.rounded_polygon(
            &[
                (4.0, -3.0),
                (-8.0, -6.0),
                (-26.0, -13.0),
                (-47.0, -4.0),
                (-47.0, -4.0),
                (-34.0, 9.0),
                (-14.0, 9.0),
                (4.0, 3.0),
            ],
            FUR,
        );
        canvas.clipped(|canvas| {
            canvas.ellipse((-16.0, 11.0), (22.0, 7.5), SHADE);
            canvas.polygon(
                &[
                    (-31.0, -14.0),
                    (-35.0, -6.0),
                    (-30.0, -3.0),
                    (-35.0, 1.0),
                    (-28.0, 12.0),
                    (-50.0, 12.0),
                    (-50.0, -14.0),
                ],
                CREAM,
            );
        });
    });
}

fn head(canvas: &mut Canvas) {
    canvas.polygon(&[(0.0, -6.0), (4.0, -20.0), (8.0, -4.0)], SHADE);
    canvas.on_new_layer(|canvas| {
        canvas.rounded_polygon(
            &[
                (-11.0, 5.0),
                (-9.0, -9.0),
                (6.0, -10.0),
                (11.0, -2.0),
                (22.0, 1.0),
                (22.0, 1.0),
                (18.0, 6.0),
                (2.0, 11.0),
            ],
            FUR,
        );
        canvas.polygon(&[(-8.5, -3.0), (-6.0, -21.0), (3.0, -7.0)], FUR);
        canvas.clipped(|canvas| {
            canvas.rounded_polygon(
                &[(-7.0, 4.0), (2.0, 0.5), (12.0, 3.0), (24.0, 2.5), (20.0, 12.0), (-4.0, 14.0)],
                CREAM,
            );
            canvas.polygon(&[(-5.8, -7.0), (-5.0, -16.0), (-0.6, -8.0)], DARK);
        });
    });
    canvas.circle((21.0, 1.6), 1.8, DARK);
    canvas.ellipse((6.5, -2.2), (1.3, 1.7), DARK);
}
