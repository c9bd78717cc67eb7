//! Planks, thorns and small decorations.

use std::f32::consts::TAU;

use super::{
    palette::{GREEN, INK, WATER},
    pixels::Pixels,
    things::flame,
};
use crate::random::Random;

/// The pixel grids of a plank's left end and middle.
pub const PLANKS: &str = "
    .WWWWWWWWWWWWWWw WWWWWWWwWWWWWWWw
    wWw5wwwwvvwwwwwv wwwwwwwvww5wwwwv
    vwwuwwwwwwwwvwwv wvvwwwwvwwuwwvwv
    uvvvvvvvvvvvvvvu vvvvvvvuvvvvvvvu
    .############### ################
    ....uWwWu....... ................
    ....uwWwu....... ................";

pub const THORNS: &str = "
    ................ ................
    ...c.......c.... .......c........
    ...P...c...P.... ..c....P.....c..
    ..pP...P..pP.... ..P...pP.....P..
    ..pPp.pP..pp..c. ..Pp..pPp...pP..
    c.mpp.pPp.mpp.P. ..ppp.mpp.c.pp..
    .Ppmppmpppmmppp. .ppmpppmppP.ppm.
    .mppm.mmpm.pppm. pmm.mmppmmppmmpp
    ppmmppm.mppmm.pp m.mppm.mppm.mm.m
    mm.mmmmmm.mmmmmm mmmm.mmmm.mmmmmm";

/// Two clumps of flowers, mushrooms, a rock and a fern.
pub const PLANTS: &str = "
    ...c............ ................ ................ ................ ................
    ..cyc........... ..........T..... ....WWWw........ ................ ....GG....GG....
    ...c......c..... ...T.....TiT.... ...WcWWcw....... ................ ...g..G..G..g...
    ...g.....cyc.... ..TiT.....t..... ..WWWWWwww...... .....GLLG4...... .GG...g.Gg..GGG.
    ...g..P...c..... ...t...T..g..... ..vwwcwwvv.WWw.. ....Gggg4443.... g..Gg.g.g..Gg..g
    .G.g.PyP..g..... ...g..TiT.g.G... .....55...WcWww. ...2b3b33443.... ....gGbgb.gg....
    ..gg..P...g.G... .G.g...g..gg.... .....c5....55... ...233333332.44. ..gg.gbgbgb.gg..
    ...g..g...gg.... ..gg...g..g..... .....c5....c5... ..12233322222332 .b..bbbbbbbb..b.";

pub const SIGNPOST: &str = "
    ......uu........
    .uuuuuuuuuuuu...
    .uWWWWWWWWWWWu..
    .uwwwwwwwcwwwwu.
    .uwwcccccccwwwwu
    .uwwwwwwwcwwwvu.
    .uvvvvvvvvvvvu..
    .uuuuuuuuuuuu...
    .....uvvu.......
    .....uvwu.......
    .....uvwu.......
    .....uvwu.......
    .....uvwu.......";

pub const FENCE: &str = "
    ...vw...........
    ...uv......vw...
    vvvuvvvv...uvvvv
    uuuuvuuuvvvuvuuu
    ...uv...uuuuv...
    ...uv......uv...
    vvvuvvvvvvvuvvvv
    uuuuvuuuuuuuvuuu
    ...uv......uv...
    ...uv......uv...";

const BANNER: &str = "
    vwwwwwwwwwwv
    .mmmmmmmmmm.
    .mppppppppm.
    .mpWppppWpm.
    .mpWWppWWpm.
    .mpWWWWWWpm.
    .mpWmWWmWpm.
    .mpWWWWWWpm.
    .mppWWWWppm.
    .mpppWWpppm.
    .mppppppppm.
    .mpppmmpppm.
    .mppm..mppm.
    .mpm....mpm.
    .mm......mm.
    .m..........";

/// Places a picture on the bottom edge of a tile.
pub fn standing(picture: &Pixels) -> Pixels {
    Pixels::new(16, 16).with(picture, 0, 16 - picture.height)
}

pub fn thorns(picture: &Pixels) -> Pixels {
    standing(picture).outlined(INK)
}

pub fn banner() -> Pixels {
    Pixels::new(16, 16).with(&Pixels::from_grid(BANNER), 2, 0)
}

/// Paints the support that holds up the left end of a plank.
pub fn post() -> Pixels {
    let (plain, knotted) = (Pixels::from_grid("1uuv"), Pixels::from_grid("1u1u"));
    (0..16).fold(Pixels::new(16, 16), |tile, y| tile.with(if y % 11 == 3 { &knotted } else { &plain }, 5, y))
}

/// Paints one frame of an animated tile. `time` goes from 0 to 1 over one loop.
pub fn torch(time: f32) -> Pixels {
    let bracket = Pixels::from_grid("#wWWw# .#vw#. ..uv.. .#uv#. ..uv.. ..##..");
    Pixels::new(16, 16).with(&flame(8, 10, time), 4, 0).with(&bracket, 5, 10)
}

pub fn grass(seed: u64, tallest: i32, time: f32) -> Pixels {
    let (mut tile, mut random) = (Pixels::new(16, 16), Random::new(seed));
    for root in [2, 4, 5, 8, 10, 11, 13] {
        let (height, tone) = (random.integer(tallest / 3, tallest), random.pick(&[2, 2, 3]));
        let lean = random.between(-1.2, 1.2) + (time * TAU + root as f32 * 0.2).sin() * 1.1;
        for up in 0..height {
            let x = root + (lean * (up as f32 / tallest as f32).powi(2) * 1.4).round() as i32;
            tile.set(x, 15 - up, GREEN[tone + usize::from(up >= height * 2 / 3)]);
        }
    }
    tile
}

/// Three strands that hang for up to `length` pixels.
pub fn vines(seed: u64, length: i32) -> Pixels {
    let (mut tile, mut random) = (Pixels::new(16, (length + 15) / 16 * 16), Random::new(seed));
    let leaf = Pixels::from_grid("Gg gb");
    for (root, length) in [(3, length * 2 / 3), (8, length), (12, length / 2)] {
        for y in 0..length - 1 {
            let x = root + (y + root) / 5 % 2;
            tile.set(x, y, GREEN[1]);
            if y % 3 == 1 {
                tile.draw(&leaf, x + random.pick(&[-2, 0, 1]), y);
            }
        }
    }
    tile
}

/// A spout, the stream and its splash, from the top down. The stream's tile repeats.
pub fn waterfall(time: f32) -> Pixels {
    const STREAKS: [i32; 8] = [3, 11, 6, 14, 1, 9, 4, 12];
    let fallen = (time * 16.0) as i32;
    let mut fall = Pixels::from_fn(16, 48, |x, y| {
        let place = (y + STREAKS.get(usize::try_from(x - 4).ok()?)? - fallen).rem_euclid(16);
        let tone =
            if x == 4 || x == 11 { usize::from(place < 5) } else { usize::from(place < 11) + usize::from(place < 3) };
        (y > 7).then_some(WATER[tone])
    });
    let spout = "...344443... .3320000233. 332000000233 320000000023 320tttttt023 32tTiiTTit23 22........22";
    fall.draw(&Pixels::from_grid(spout), 2, 3);
    for x in 0..16 {
        let wave = (time * TAU + x as f32 * 1.7).sin();
        let height = (5.5 - (x as f32 - 7.5).abs() * 0.5 + wave * 1.3) as i32;
        fall.rect(x, 48 - height, 1, height, WATER[2]);
        fall.rect(x, 48 - height / 3, 1, height, WATER[1]);
        if wave > 0.8 {
            fall.set(x, 45 - height, WATER[2]);
        }
    }
    fall
}
