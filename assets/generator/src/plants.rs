//! Trees, grass and stones, all painted with their base at the origin.

use std::f32::consts::TAU;

use crate::{
    canvas::{Brush, Canvas, Point, mix},
    random::Random,
};

pub fn pine(canvas: &mut Canvas, random: &mut Random, height: f32, brush: &Brush) {
    let (tiers, spread) = ((height.sqrt() * 0.95).max(4.0) as usize, height * random.between(0.15, 0.2));
    let mut sides = [-1.0, 1.0].map(|side: f32| {
        let tier = |tier: usize| {
            let down = (tier as f32 + random.between(0.8, 1.2)) / tiers as f32;
            let (reach, y) =
                (side * spread * down.powf(0.9) * random.between(0.8, 1.15), -height * (1.0 - down * 0.88));
            let step = height / tiers as f32;
            [
                (reach * 0.62, y - step * 0.36),
                (reach, y),
                (reach * 0.66, y - step * 0.02),
                (reach * 0.42, y - step * 0.1),
            ]
        };
        let mut edge: Vec<Point> = (0..tiers).flat_map(tier).collect();
        edge.extend([(side * height * 0.014, -height * 0.11), (side * height * 0.018, height * 0.1)]);
        edge
    });
    sides[0].reverse();
    canvas.polygon(&[&sides[0][..], &[(0.0, -height)], &sides[1]].concat(), brush.clone());
}

/// A mass of leaves, lit from the upper right. `tones` run from shade to light.
pub fn foliage(canvas: &mut Canvas, random: &mut Random, center: Point, (across, down): Point, tones: [u32; 2]) {
    canvas.ellipse(center, (across * 0.8, down * 0.8), tones[0]);
    let mut clumps: Vec<(f32, Point)> = (0..110)
        .map(|_| {
            let ((sin, cos), reach) = (random.between(0.0, TAU).sin_cos(), random.between(0.0, 0.78).sqrt());
            let light = 0.42 + (cos * 0.32 - sin * 0.5) * reach + random.between(-0.1, 0.1);
            (light.clamp(0.0, 1.0), (center.0 + cos * across * reach, center.1 + sin * down * reach))
        })
        .collect();
    clumps.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (light, at) in clumps {
        let radius = across.min(down) * random.between(0.13, 0.24);
        canvas.ellipse(at, (radius * 1.15, radius * 0.85), mix(tones[0], tones[1], (light * 4.0).round() / 4.0));
    }
}

pub fn broadleaf(canvas: &mut Canvas, random: &mut Random, height: f32, bark: u32, tones: [u32; 2]) {
    canvas.at((0.0, 0.0), height / 100.0, |canvas| {
        canvas.polygon(
            &[(-5.5, 0.0), (-3.0, -5.0), (-2.2, -50.0), (2.2, -50.0), (3.0, -5.0), (5.5, 0.0), (0.0, 1.5)],
            bark,
        );
        canvas.line(&[(0.0, -22.0), (-10.0, -33.0), (-18.0, -46.0)], 2.2, bark);
        canvas.line(&[(0.0, -27.0), (11.0, -37.0), (18.0, -48.0)], 2.0, bark);
        let shaded = [tones[0], mix(tones[0], tones[1], 0.7)];
        foliage(canvas, random, (-20.0, -52.0), (23.0, 18.0), shaded);
        foliage(canvas, random, (0.0, -72.0), (30.0, 25.0), tones);
        foliage(canvas, random, (19.0, -51.0), (23.0, 18.0), tones);
    });
}

pub fn tuft(canvas: &mut Canvas, random: &mut Random, height: f32, blades: usize, brush: &Brush) {
    for _ in 0..blades {
        let (lean, tall) = (random.between(-0.55, 0.7) * height, height * random.between(0.5, 1.0));
        let (root, width) = (lean * 0.25, height.sqrt() * 0.32);
        let (left, right, tip) = ((root - width, 2.0), (root + width, 2.0), (lean, -tall));
        let bend = root + lean * 0.1;
        canvas.rounded_polygon(
            &[left, left, (bend - width, -tall * 0.6), tip, tip, (bend + width, -tall * 0.55), right, right],
            brush.clone(),
        );
    }
}

pub fn stone(canvas: &mut Canvas, size: f32, [shade, light]: [u32; 2]) {
    canvas.at((0.0, 0.0), size / 20.0, |canvas| {
        canvas.polygon(
            &[(-20.0, 0.0), (-17.0, -11.0), (-7.0, -20.0), (7.0, -19.0), (17.0, -10.0), (20.0, 0.0), (3.0, 4.0)],
            shade,
        );
        canvas.polygon(&[(1.0, -10.0), (7.0, -19.0), (17.0, -10.0), (20.0, 0.0), (3.0, 4.0)], mix(shade, light, 0.5));
        canvas.polygon(&[(-12.0, -13.0), (-7.0, -20.0), (7.0, -19.0), (14.0, -12.5), (1.0, -10.0)], light);
    });
}

/// A fir seen by day, in tiers with a lit side.
pub fn fir(canvas: &mut Canvas, height: f32, bark: u32, [shade, light]: [u32; 2]) {
    canvas.at((0.0, 0.0), height / 100.0, |canvas| {
        canvas.rect((-3.0, -20.0), (3.0, 1.0), bark);
        for tier in 0..5 {
            let (base, half, up) = (-13.0 - 15.0 * tier as f32, 27.0 - 4.3 * tier as f32, tier as f32 / 8.0);
            let top = (0.0, base - 32.0 + tier as f32);
            let hem = |from: i32, to: i32| {
                (from..=to).map(move |step| {
                    (half * step as f32 / 4.0, base + 4.0 - (step * step) as f32 * 0.25 - (step & 1) as f32 * 2.5)
                })
            };
            canvas.polygon(&hem(-4, 4).chain([top]).collect::<Vec<_>>(), mix(shade, light, up * 0.6));
            canvas.polygon(&hem(1, 4).chain([top]).collect::<Vec<_>>(), mix(shade, light, 0.5 + up));
        }
    });
}
