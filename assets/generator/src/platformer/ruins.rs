//! Masonry: solid blocks to stand on, and the dim walls and columns behind them.

use super::{
    palette::{GREEN, LEAF, STONE, WALL},
    pixels::Pixels,
};
use crate::random::Random;

/// The left, top, width and height of the stones in a solid tile.
pub const BONDS: [&[[i32; 4]]; 4] = [
    &[[0, 0, 16, 16]],
    &[[0, 0, 16, 8], [0, 8, 7, 8], [7, 8, 9, 8]],
    &[[0, 0, 10, 9], [10, 0, 6, 9], [0, 9, 16, 7]],
    &[[0, 0, 16, 10], [0, 10, 10, 6], [10, 10, 6, 6]],
];

/// Paints one block of masonry. `tone` is the index of the block's main colour in [`STONE`].
pub fn block(bond: &[[i32; 4]], tone: usize, seed: u64) -> Pixels {
    let (mut tile, mut random) = (Pixels::from_fn(16, 16, |_, _| Some(STONE[0])), Random::new(seed));
    for &[left, top, width, height] in bond {
        let (right, bottom, chip) = (width - 2, height - 2, random.integer(1, 3));
        let mut stone = Pixels::from_fn(width - 1, height - 1, |x, y| {
            let is_chipped = x + bottom - y < chip || (x == 0 || x == right) && (y == 0 || y == bottom);
            let tone = if y == bottom || x == 0 {
                tone - 1
            } else if y == 0 || x == right && y < 4 {
                tone + 1
            } else {
                tone
            };
            (!is_chipped).then_some(STONE[tone])
        });
        for _ in 0..width * height / 60 {
            let (x, y) = (random.integer(1, right - 2), random.integer(2, bottom - 1));
            stone.rect(x, y, random.integer(1, 3), 1, STONE[tone - 1]);
        }
        tile.draw(&stone, left, top);
    }
    tile
}

pub fn mossy_block(bond: &[[i32; 4]], seed: u64) -> Pixels {
    let (mut tile, mut random) = (block(bond, 3, seed), Random::new(seed));
    tile.rect(0, 0, 16, 1, STONE[5]);
    tile.rect(0, 1, 15, 1, STONE[4]);
    let start = random.integer(-3, 6);
    for x in start..start + random.integer(9, 14) {
        let length = random.pick(&[2, 3, 3, 4, 6]);
        tile.rect(x, 0, 1, length + 1, GREEN[1]);
        tile.rect(x, 0, 1, length, GREEN[2]);
        tile.rect(x, 0, 1, length.min(4) - 1, GREEN[3]);
        tile.set(x, 0, GREEN[4]);
    }
    tile
}

/// Paints a brick wall, with only the bricks whose left and top coordinates `keep` accepts.
fn bricks(width: i32, height: i32, seed: u64, keep: impl Fn(i32, i32) -> bool) -> Pixels {
    let (mut wall, mut random) = (Pixels::new(width, height), Random::new(seed));
    for top in (0..height).step_by(4) {
        for left in (-(top % 8)..width).step_by(8).filter(|&left| keep(left, top)) {
            // A brick that two tiles share must have the same colour in both.
            let is_shared = left < 0 || left + 8 > width;
            wall.rect(left, top, 8, 4, WALL[0]);
            wall.rect(left, top, 7, 3, WALL[if is_shared { 1 } else { random.pick(&[0, 1, 1, 1, 1, 2]) }]);
            if !keep(left + 4, top - 4) || !keep(left - 4, top - 4) {
                wall.rect(left, top, 7, 1, WALL[3]);
            }
        }
    }
    wall
}

pub fn wall(seed: u64) -> Pixels {
    bricks(16, 16, seed, |_, _| true)
}

pub fn ivied_wall(seed: u64) -> Pixels {
    let (mut tile, mut random) = (wall(seed), Random::new(seed));
    for _ in 0..14 {
        let (x, y) = (random.integer(0, 7) + random.integer(0, 6), random.integer(0, 13));
        tile.rect(x, y + 1, 2, 2, LEAF[1]);
        tile.rect(x, y, 3, 1, LEAF[random.pick(&[1, 2, 2])]);
    }
    tile
}

pub fn wall_top(seed: u64) -> Pixels {
    bricks(16, 16, seed, |left, top| top >= 8 || top == 4 && left == 4 && seed.is_multiple_of(2))
}

/// The broken left end of a wall.
pub fn wall_end(seed: u64) -> Pixels {
    bricks(16, 16, seed, |left, top| left >= if top == 8 { 0 } else { 4 })
}

pub fn wall_corner(seed: u64) -> Pixels {
    bricks(16, 16, seed, |left, top| top >= 8 && left >= 4)
}

/// A wall that has crumbled into steps, rising to the right.
pub fn wall_steps(seed: u64) -> Pixels {
    bricks(16, 16, seed, |left, top| left + top >= 8 && left >= 0 || top >= 8)
}

/// Paints a piece of wall that is two tiles wide and three high, with the sky showing through.
pub fn window() -> Pixels {
    bricks(32, 48, 5, |_, _| true).map(|x, y, color| {
        let (across, up) = (x as f32 - 15.5, (17.0 - y as f32).max(0.0));
        let radius = across.hypot(up);
        let is_joint = if up > 0.0 { (up.atan2(across) * 2.23).fract() < 0.16 } else { y % 6 == 0 };
        match y {
            42 if radius < 15.0 => Some(WALL[3]),
            43..45 if radius < 15.0 => Some(WALL[2]),
            ..42 if radius < 9.5 => None,
            ..42 if radius < 10.5 => Some(WALL[3]),
            ..42 if radius < 14.5 => Some(WALL[if is_joint { 0 } else { 2 }]),
            ..46 if radius < 15.5 => Some(WALL[0]),
            _ => Some(color),
        }
    })
}

/// Paints a column: the capital, shaft and base, from the top down.
pub fn column() -> Pixels {
    let mut column = Pixels::new(16, 48);
    let flutes = Pixels::from_grid("6778788989");
    for y in 0..48 {
        column.draw(&flutes, 3, y);
    }
    column.rect(3, 23, 10, 1, WALL[0]);
    let capital =
        "9999999999999999 7888888888888889 6777777777777778 .66666666666666. ..778888888999.. ...6666666666...";
    let base = "..788888899999.. ..666667777778.. .78888888999999. .67777778888889. .66777777778888.";
    column.with(&Pixels::from_grid(capital), 0, 0).with(&Pixels::from_grid(base), 0, 43)
}

pub fn broken_column() -> Pixels {
    const BREAK: [i32; 10] = [9, 8, 8, 9, 6, 5, 3, 3, 4, 6];
    let column = column();
    Pixels::from_fn(16, 16, |x, y| {
        let color = column.get(x, y + 16)?;
        let depth = y - BREAK[x as usize - 3];
        (depth >= 0).then_some(if depth < 1 + x % 2 { LEAF[3] } else { color })
    })
}

/// A stone fox, one tile wide and two high.
pub fn statue() -> Pixels {
    const STATUE: &str = "
        .....4...4....
        .....44.44....
        .....42343....
        .....344444...
        ....33441444..
        ....2334444451
        .....2234443..
        ......2222....
        .44..233444...
        443..233444...
        433.2333444...
        33..2332343...
        332233323.3...
        233233332.3...
        .22233322.3...
        ..22233343444.
        GLLGG555555554
        gGgg4g44444443
        .b2b2222222222
        ..33333333333.
        ..33222222233.
        ..3g333333333.
        .GgG444444444.
        .gb3333333333.";
    Pixels::new(16, 32).with(&Pixels::from_grid(STATUE), 1, 8).outlined(STONE[1])
}
