//! The parallax layers of `sky.tmx`, which all tile seamlessly in x.

use super::{
    palette::Color,
    pixels::{Pixels, banded},
    trees::pine,
};
use crate::random::{Random, periodic_noise};

const WIDTH: i32 = 480;
const SKY: [Color; 10] =
    [0x231e4a, 0x30265a, 0x432f6a, 0x5d3a78, 0x7e4682, 0xa45486, 0xc96884, 0xe88680, 0xf8a982, 0xffcf94];
const SUN: Color = 0xfff0c4;

pub fn pictures() -> [(&'static str, Pixels); 5] {
    [("sky", sky()), ("clouds", clouds()), ("mountains", mountains()), ("hills", hills()), ("forest", forest())]
}

fn noise(seed: u64, bumps: u32, octaves: u32, x: i32) -> f32 {
    periodic_noise(seed, bumps, octaves, x as f32 / WIDTH as f32)
}

fn sky() -> Pixels {
    let mut sky = Pixels::from_fn(WIDTH, 180, |x, y| {
        let from_sun = (x as f32 - 226.5).hypot(y as f32 - 75.5);
        let halo = (1.0 - from_sun / 75.0).max(0.0).powi(2) * 3.6;
        Some(if from_sun < 15.3 { SUN } else { banded(&SKY, (y as f32 / 108.0).powf(1.25) * 8.0 + halo, x, y) })
    });
    let mut random = Random::new(3);
    for star in 0..110 {
        let (x, y) = (random.integer(1, WIDTH - 2), random.integer(1, 55).min(random.integer(1, 70)));
        if star % 14 == 0 {
            sky.rect(x - 1, y, 3, 1, SKY[4]);
            sky.rect(x, y - 1, 1, 3, SKY[4]);
        }
        sky.set(x, y, if star % 7 == 0 { SUN } else { random.pick(&[SKY[4], SKY[5], 0xa898d0]) });
    }
    sky
}

fn clouds() -> Pixels {
    let (mut clouds, mut random) = (Pixels::new(WIDTH, 80), Random::new(8));
    for (x, y, width, tone) in
        [(10, 14, 90, 3), (215, 4, 70, 2), (330, 22, 110, 4), (130, 38, 80, 5), (260, 52, 70, 6), (420, 50, 84, 6)]
    {
        clouds.draw_wrapped(&cloud(width, tone, &mut random), x, y);
    }
    clouds
}

/// Paints clouds, lit from below by the low sun.
fn cloud(width: i32, tone: usize, random: &mut Random) -> Pixels {
    let mut shape = Pixels::new(width, 24);
    for x in (12..width - 12).step_by(9) {
        let middling = 1.0 - (x as f32 / width as f32 * 2.0 - 1.0).abs();
        let radius = 2.5 + middling * random.between(2.0, width as f32 / 9.0);
        let puff = |u: i32, v: i32| {
            (((u - x) as f32 / 1.3).hypot((v - 17) as f32 + radius * 0.4) < radius + 0.3).then_some(SUN)
        };
        shape.draw(&Pixels::from_fn(width, 18, puff), 0, 0);
    }
    shape.rect(0, 17, width, 1, SUN);
    shape.rect(5, 16, width - 12, 1, SUN);
    shape.rect(random.integer(8, 20), 18, width / 2, 1, SUN);
    shape.rect(width / 2, 21, width / 3, 1, SUN);
    shape.map(|x, y, _| {
        let is_rim = shape.get(x + 2, y - 2).is_none();
        Some(SKY[tone + if y > 16 { 2 } else { usize::from(is_rim || y > 14 + x / 9 % 2) }])
    })
}

fn mountains() -> Pixels {
    let mut range = Pixels::new(WIDTH, 140);
    let mut row = |peaks: &[(i32, i32)], shade, light| {
        for &(x, top) in peaks {
            range.draw_wrapped(&peak(x as u64, top, shade, light), x - WIDTH / 2, 0);
        }
    };
    let far = [(20, 30), (95, 22), (170, 36), (235, 42), (300, 28), (370, 34), (440, 20)];
    row(&far, [0xb06488, 0xbc6c88, 0xcc7886], [0xc87488, 0xcc7886, 0xcc7886]);
    let near = [(55, 16), (130, 34), (205, 50), (335, 24), (395, 8), (470, 40)];
    row(&near, [0x7c4c84, 0x8c5486, 0xa45e88], [0xb86c8a, 0xa45e88, 0xa45e88]);
    range
}

/// Paints mountains. Both colour ramps go from the summit down into the haze.
fn peak(seed: u64, top: i32, shade: [Color; 3], light: [Color; 3]) -> Pixels {
    let outline: Vec<f32> =
        (0..WIDTH).map(|x| top as f32 + (x - WIDTH / 2).abs() as f32 * 0.72 + noise(seed, 30, 3, x) * 3.0).collect();
    let ridge: Vec<f32> = (0..140).map(|y| (y - top) as f32 * (0.15 + noise(seed + 1, 60, 2, y) * 0.28)).collect();
    Pixels::from_fn(WIDTH, 140, |x, y| {
        let ramp = if (x - WIDTH / 2) as f32 > ridge[y as usize] { &light } else { &shade };
        (y as f32 > outline[x as usize]).then(|| banded(ramp, (y - 30).max(0) as f32 / 17.0, x, y))
    })
}

fn hills() -> Pixels {
    const HAZE: [Color; 3] = [0x664480, 0x704882, 0x7e4e84];
    let (mut hills, mut random) = (Pixels::new(WIDTH, 110), Random::new(5));
    let tops: Vec<i32> = (0..WIDTH).map(|x| (28.0 + noise(4, 6, 2, x) * 10.0) as i32).collect();
    for (x, &top) in (0..).zip(&tops) {
        hills.rect(x, top, 1, 110, HAZE[0]);
        if noise(9, 10, 1, x) > -0.1 && random.chance(0.35) {
            let height = random.integer(4, 9);
            let fir = Pixels::from_fn(7, 11, |x, y| ((x - 3).abs() * 3 <= y - y % 2).then_some(HAZE[0]));
            hills.draw_wrapped(&fir, x - 3, top - height);
        }
    }
    let tower = Pixels::from_grid(TOWER).map(|_, _, _| Some(HAZE[0]));
    hills.draw(&tower, 300, tops[306] - tower.height + 2);
    hills.map(|x, y, _| Some(banded(&HAZE, (y - 28).max(0) as f32 / 10.0, x, y)))
}

const TOWER: &str = "
    ##.##...........
    ##.##.#.........
    #######.........
    .######.........
    .##.###.........
    .##.###.........
    .######.........
    .######.........
    .########.#.....
    .############...
    .#######..####..
    .######....###..
    .######....###..
    .######....####.
    #######....####.
    ################
    ################
    ################";

fn forest() -> Pixels {
    let (mut forest, mut random) = (Pixels::new(WIDTH, 120), Random::new(6));
    for (ground, dark, light) in [(58, 0x523a74, 0x5c407a), (76, 0x3e3264, 0x48376c)] {
        let mut x = 0;
        while x < WIDTH {
            let height = random.integer(26, 42);
            let tree = pine(height / 2 + 2, height, [dark, dark, dark, light], &mut random);
            forest.draw_wrapped(&tree, x, ground - height + 12 + (noise(ground as u64, 6, 1, x) * 6.0) as i32);
            x += random.integer(5, 14);
        }
        forest.rect(0, ground, WIDTH, 120, dark);
    }
    forest
}
