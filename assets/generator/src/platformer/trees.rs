//! Trees and bushes, lit from the upper right.

use super::{
    palette::{Color, LEAF, STONE, WOOD},
    pixels::Pixels,
};
use crate::random::Random;

/// A mass of leaves, given by its centre and its radii.
fn foliage(picture: &mut Pixels, [x, y, across, down]: [i32; 4], random: &mut Random) {
    let mut tufts = Vec::new();
    for _ in 0..across * down * 2 / 3 {
        let (u, v) = (random.between(-1.0, 1.0), random.between(-1.0, 1.0));
        if u.hypot(v) < 1.0 {
            let light = 2.1 + 0.7 * u - 1.7 * v + random.between(-0.6, 0.6);
            tufts.push(((light as usize).min(4), x + (u * across as f32) as i32, y + (v * down as f32) as i32));
        }
    }
    tufts.sort_unstable();
    let (large, small) =
        (Pixels::from_grid("..###.. .#####. ####### ####### .##.##. .#..#.."), Pixels::from_grid(".###. ##### .#.##"));
    for (tone, x, y) in tufts {
        let shape = if tone < 4 { &large } else { &small };
        picture.draw(&shape.map(|_, _, _| Some(LEAF[tone])), x - 3, y - 3);
        // A loose leaf beside each tuft breaks up the smooth outline.
        picture.rect(x + random.integer(-5, 4), y + random.integer(-4, 4), 2, 1, LEAF[tone]);
    }
}

/// A trunk or a branch, from its thick end to its thin end.
fn limb(picture: &mut Pixels, from: (i32, i32), to: (i32, i32), thickness: f32) {
    for y in to.1..=from.1 {
        let part = (from.1 - y) as f32 / (from.1 - to.1) as f32;
        let middle = from.0 as f32 + (to.0 - from.0) as f32 * part + (part * 6.0).sin() * 1.5;
        let width = (thickness * (1.0 - 0.45 * part + 0.9 * (-part * 14.0).exp())) as i32;
        let left = middle as i32 - width / 2;
        picture.rect(left, y, width, 1, WOOD[0]);
        picture.rect(left, y, width / 3, 1, STONE[1]);
        picture.set(left + width - 1, y, WOOD[1]);
        if y % 9 < 5 {
            picture.set(left + width - 3 - y / 9 % 2, y, WOOD[1]);
        }
    }
}

/// Paints a tree that is five tiles wide and six high.
pub fn oak(seed: u64) -> Pixels {
    const CROWN: [[i32; 4]; 7] = [
        [40, 38, 24, 12],
        [42, 16, 17, 11],
        [23, 27, 14, 10],
        [58, 30, 15, 10],
        [38, 35, 13, 9],
        [17, 47, 12, 8],
        [61, 49, 13, 8],
    ];
    let (mut tree, mut random) = (Pixels::new(80, 96), Random::new(seed));
    limb(&mut tree, (39, 72), (18, 48), 4.5);
    limb(&mut tree, (40, 68), (60, 50), 4.5);
    limb(&mut tree, (40, 95), (40, 36), 10.0);
    for mass in CROWN {
        foliage(&mut tree, mass, &mut random);
    }
    tree
}

/// Paints a bush that is two tiles wide and one high.
pub fn bush(seed: u64) -> Pixels {
    let (mut bush, mut random) = (Pixels::new(32, 16), Random::new(seed));
    for mass in [[18, 11, 9, 7], [9, 14, 6, 5], [23, 15, 6, 4]] {
        foliage(&mut bush, mass, &mut random);
    }
    bush
}

/// Paints a conifer. The colours in `ramp` go from the shade under the boughs to their lit tips.
pub fn pine(width: i32, height: i32, ramp: [Color; 4], random: &mut Random) -> Pixels {
    let (mut tree, middle, spacing) = (Pixels::new(width, height), width / 2, (height / 9).max(4));
    tree.rect(middle - width / 16, height / 2, width / 8 + 1, height, ramp[0]);
    let tiers = (height * 7 / 8) / spacing - 1;
    for tier in (0..tiers).rev() {
        let reach = ((middle - 1) * (tier + 1) / tiers + random.integer(-1, 0)).max(2);
        for x in -reach..=reach {
            let out = x.abs() as f32 / reach as f32;
            let top = tier * spacing + (out.powf(0.75) * spacing as f32 * 1.7) as i32;
            let bottom = (tier + 2) * spacing - random.integer(0, spacing / 3);
            let length = (bottom - top).max(1);
            tree.rect(middle + x, top + 2, 1, length - i32::from(out > 0.7) * 2 + i32::from(out < 0.5), ramp[0]);
            tree.rect(middle + x, top, 1, length, ramp[if x > -reach / 3 + random.integer(-1, 1) { 2 } else { 1 }]);
            if x > 0 {
                tree.rect(middle + x, top, 1, random.integer(1, (spacing / 3).max(1)), ramp[3]);
            }
        }
    }
    tree
}
