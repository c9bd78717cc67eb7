//! The creatures, the lake and the menu of the survivors game.

use std::f32::consts::TAU;

use crate::{
    canvas::{Canvas, Picture, Point, gradient, rgb, rgba},
    random::periodic_noise,
};

pub const PICTURES: &[Picture] = &[("slime", slime), ("lake", lake), ("panel", panel)];

/// A pale slime that hops, for the game to tint.
fn slime() -> Canvas {
    Canvas::sheet(8, (48.0, 52.0), (24.0, 49.0), |canvas, frame| {
        let swing = (frame as f32 / 8.0 * TAU).sin();
        let (across, height, lift) = (19.0 - 2.5 * swing, 31.0 + 5.0 * swing, 6.0 * swing.max(0.0));
        canvas.at((0.0, -lift), 1.0, |canvas| {
            let outline = |grown: f32| {
                let (side, top) = (across + grown, -height - grown);
                [
                    (-side * 1.15, grown),
                    (-side, top * 0.55),
                    (-side * 0.4, top),
                    (side * 0.4, top),
                    (side, top * 0.55),
                    (side * 1.15, grown),
                ]
            };
            canvas.rounded_polygon(&outline(1.6), 0x39304f);
            canvas.rounded_polygon(&outline(0.0), gradient(&[(-height, rgb(0xffffff)), (0.0, rgb(0x9a96b4))]));
            for x in [-1.0, 9.0] {
                canvas.ellipse((x, -height * 0.5), (2.8, 4.2), 0x221a36);
                canvas.circle((x - 0.8, -height * 0.5 - 1.6), 1.1, 0xffffff);
            }
        });
    })
}

fn lake() -> Canvas {
    Canvas::sheet(1, (320.0, 200.0), (160.0, 100.0), |canvas, _| {
        let shore = |radius: f32| -> Vec<Point> {
            let point = |turn: f32| {
                let reach = radius * (1.0 + 0.16 * periodic_noise(7, 5, 2, turn));
                (reach * (turn * TAU).cos(), reach * (turn * TAU).sin() * 0.6)
            };
            (0..64).map(|step| point(step as f32 / 64.0)).collect()
        };
        canvas.rounded_polygon(&shore(135.0), 0x6fa8c0);
        for radius in [131.0, 120.0, 104.0] {
            canvas.rounded_polygon(&shore(radius), rgba(0x2c5c9c, 0.45));
        }
    })
}

/// A rounded frame, to be nine-sliced with borders of 20 texels.
fn panel() -> Canvas {
    Canvas::from_colors([48; 2], |x, y| {
        let [x, y] = [x, y].map(|side| (side.abs() * 24.0 - 6.0).max(0.0));
        let inside = |radius: f32| (radius - x.hypot(y)).clamp(0.0, 1.0);
        rgba(crate::canvas::mix(0xffc880, 0x241c44, inside(15.5)), inside(18.0))
    })
}
