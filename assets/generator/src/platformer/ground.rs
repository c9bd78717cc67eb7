//! Turf over boulders. No boulder crosses a tile's edge, save one under the turf that all turf tiles share, so any two
//! tiles fit together.

use super::{
    palette::{GREEN, INK, STONE, WALL},
    pixels::Pixels,
};
use crate::random::Random;

/// Paints one stone. `tone` is the index of the stone's main colour in [`STONE`].
fn boulder(width: i32, height: i32, tone: usize, random: &mut Random) -> Pixels {
    let corners = [0; 4].map(|_| random.integer(2, (width.min(height) / 2).max(2)));
    let inside = |x: i32, y: i32| {
        let (right, below) = (width - 1 - x, height - 1 - y);
        let cuts = [x + y, right + y, x + below, right + below];
        x.min(y).min(right).min(below) >= 0 && cuts.iter().zip(corners).all(|(&cut, corner)| cut >= corner - 1)
    };
    Pixels::from_fn(width, height, |x, y| {
        let lit = tone > 1 && !inside(x, y - 1) && y < 2 && x > width / 4;
        let shaded = tone > 1 && (!inside(x, y + 1) || !inside(x - 1, y + 2));
        inside(x, y).then(|| STONE[tone + usize::from(lit) - usize::from(shaded && !lit)])
    })
}

fn put_boulder(tile: &mut Pixels, stone: &Pixels, x: i32, y: i32) {
    let bordered = Pixels::new(stone.width + 2, stone.height + 2).with(stone, 1, 1).outlined(STONE[0]);
    tile.draw(&bordered, x - 1, y - 1);
}

fn soil(width: i32, height: i32) -> Pixels {
    Pixels::from_fn(width, height, |_, _| Some(STONE[0]))
}

/// Fills the gaps with up to `count` stones, the largest first.
fn scatter(tile: &mut Pixels, count: usize, random: &mut Random, tone: impl Fn(i32, i32) -> usize) {
    let (mut placed, largest) = (0, random.integer(7, 11));
    for attempt in 0..400 {
        let width = (largest - attempt / 40).max(3);
        let height = (width * 2 / 3 + random.integer(0, 1)).max(2);
        let (left, top) = (random.integer(0, tile.width - width), random.integer(0, tile.height - height));
        let is_free = |x, y| tile.get(x, y).is_none_or(|color| color == STONE[0]);
        if placed < count && (left - 1..=left + width).all(|x| (top - 1..=top + height).all(|y| is_free(x, y))) {
            let tone = if width < 5 { 1 } else { tone(left + width / 2, top + height / 2) };
            tile.draw(&boulder(width, height, tone, random), left, top);
            placed += 1;
        }
    }
}

/// Paints a tile for the row of ground just under the turf.
pub fn rubble(seed: u64) -> Pixels {
    let mut tile = soil(16, 16);
    scatter(&mut tile, 5, &mut Random::new(seed), |_, y| if y < 9 { 2 } else { 1 });
    tile
}

/// The inside of a hill stays dark, to keep the eye on the surface.
pub fn deep(seed: u64, stones: usize) -> Pixels {
    let mut tile = soil(16, 16);
    scatter(&mut tile, stones, &mut Random::new(seed), |_, _| 1);
    tile
}

/// Paints the wall at the far side of a pit.
pub fn far_rock(seed: u64) -> Pixels {
    deep(seed, 6).recolored(&STONE[..2], &[STONE[1], WALL[0]])
}

/// Paints the top of a pit's far wall, which is ragged and low so that the pit reads as a gap.
pub fn far_rock_top(seed: u64) -> Pixels {
    const TOP: [i32; 16] = [8, 7, 7, 7, 7, 8, 9, 11, 10, 10, 10, 10, 11, 12, 11, 9];
    far_rock(seed).map(|x, y, color| match y - TOP[x as usize] {
        ..0 => None,
        0 => Some(WALL[2]),
        _ => Some(color),
    })
}

/// Ground whose top is at `surface(x)`.
fn turf(width: i32, height: i32, seed: u64, surface: impl Fn(i32) -> i32) -> Pixels {
    let mut random = Random::new(seed);
    let mut tile = soil(width, height).map(|x, y, color| Some(if y < surface(x) + 4 { GREEN[0] } else { color }));
    for x in (0..width).step_by(16) {
        let (stone, left) = (boulder(random.integer(7, 10), random.integer(8, 10), 3, &mut random), x + 4);
        put_boulder(&mut tile, &stone, left, surface(x + 8) + random.integer(4, 6));
    }
    for x in (0..=width).step_by(16) {
        put_boulder(&mut tile, &shared_boulder(), x - 3, surface(x) + 7);
    }
    scatter(&mut tile, 5, &mut random, |x, y| if y < surface(x) + 24 { 2 } else { 1 });
    grow_grass(&mut tile, &mut random, &surface);
    tile.map(|x, y, color| (y >= surface(x)).then_some(color))
}

/// Paints the boulder that crosses the edge between turf tiles. The boulder is symmetric, so flipped tiles also join.
fn shared_boulder() -> Pixels {
    Pixels::from_grid(".3333. 222222 222222 222222 122221 .1111.")
}

fn grow_grass(tile: &mut Pixels, random: &mut Random, surface: impl Fn(i32) -> i32) {
    for x in (0..tile.width).step_by(4) {
        let (length, tip) = (random.integer(4, 6), random.integer(1, 2));
        for blade in 0..4 {
            let (x, length) = (x + blade, length + 1 - (blade - tip).abs());
            let top = surface(x);
            tile.rect(x, top, 1, length + 2, GREEN[0]);
            tile.rect(x, top, 1, length + 1, GREEN[1]);
            tile.rect(x, top, 1, length - 1, GREEN[2]);
            tile.rect(x, top, 1, (length - 3).max(2), GREEN[3]);
            tile.rect(x, top, 1, 1 + i32::from(random.chance(0.2)), GREEN[4]);
        }
    }
}

pub fn flat(seed: u64) -> Pixels {
    turf(16, 16, seed, |_| 0)
}

/// A slope that rises one tile over `run` tiles, with the row of tiles under it.
pub fn slope(run: i32, seed: u64) -> Pixels {
    turf(16 * run, 32, seed, |x| (15 - x / run).max(0))
}

/// Ground with open air on its left.
pub fn cliff(seed: u64) -> Pixels {
    let (mut tile, mut random) = (soil(16, 16), Random::new(seed));
    let split = random.integer(6, 10);
    for (top, height) in [(0, split - 1), (split, 15 - split)] {
        let stone = boulder(random.integer(7, 11), height, 3, &mut random);
        put_boulder(&mut tile, &stone, 1, top);
    }
    scatter(&mut tile, 3, &mut random, |_, _| 2);
    tile.map(|x, y, color| match x {
        0 => (tile.get(1, y) != Some(STONE[0])).then_some(INK),
        _ => Some(color),
    })
}

/// The top of a cliff, with turf that curls over it.
pub fn ledge(seed: u64) -> Pixels {
    let (mut tile, mut random) = (soil(16, 16), Random::new(seed));
    put_boulder(&mut tile, &boulder(11, 11, 3, &mut random), 1, 4);
    put_boulder(&mut tile, &shared_boulder(), 13, 7);
    grow_grass(&mut tile, &mut random, |_| 0);
    tile.draw(&Pixels::from_grid("..LL .LGG LGGG GGGg GgGg gggb gbgb gabb b.ba b.a. a..."), 0, 0);
    tile.map(|x, y, color| (x + y > 1).then_some(color))
}

/// Paints the inner corner where turf on the left meets the foot of a cliff.
pub fn cliff_foot(seed: u64) -> Pixels {
    let mut tile =
        soil(16, 16).with(&Pixels::from_grid("LGGgb.. GGgggb. Gggbgba ggbabba gba.aa. ba..... a......"), 0, 0);
    put_boulder(&mut tile, &shared_boulder(), -3, 7);
    scatter(&mut tile, 4, &mut Random::new(seed), |_, _| 2);
    tile
}
