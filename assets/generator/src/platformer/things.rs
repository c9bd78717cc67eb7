//! Every sprite but the hero.

use std::f32::consts::TAU;

use super::{
    palette::{BERRY, Color, FIRE, INK, STONE},
    pixels::{Pixels, banded},
    sheet::{FrameNames, Playback, Sheet, Tag},
};

const LANTERNS: &str = "
    ...u... ...u... ...u...
    ..u.u.. ..u.u.. ..u.u..
    ..#w#.. ..#w#.. ..#w#..
    .#wWw#. .#wWw#. .#wWw#.
    #uoyou# #uyyou# #uooou#
    #oycyo# #occyo# #Ooyyo#
    #occco# #yccyo# #oycco#
    #Oycyo# #oycyO# #OycyO#
    .#vwv#. .#vwv#. .#vwv#.
    ..###.. ..###.. ..###..";

const SPARKS: &str = "
    ............ .....o...... ......O..... ............
    .....o...... ............ ............ ....o.......
    .....pp..... ......p..... ......pp.... .....p......
    ....pop..... .....pop.... .....pop.... ....pop.....
    ...poyop.... ....poyp.... ....poyop... ....pyop....
    ...pycyop... ...poycop... ...poycyp... ...pocyop..o
    ..poccccop.. o.poycccop.. ..poccccop.. ..pocccyop..
    ..pyccccyp.. ..pyccccyp.. ..pyccccyp.O ..pyccccyp..
    ..poyccyop.. ..poyccyop.. ..poyccyop.. ..poyccyop..
    .O.poyyop... ...poyyop... ...poyyop... ...poyyop...
    ....pppp.... ....pppp..O. ....pppp.... ....pppp....
    ............ ............ ............ ............";

/// The shrine's pixel grid. The window has the colours of fire, which are swapped for stone colours in the unlit
/// shrine.
const SHRINE: &str = "
    ................
    .......55.......
    .......43.......
    .....GLL543.....
    ...GGGg544433...
    .5Ggg4g44433334.
    .43b33333332223.
    ....11111111....
    ....4OooooO3....
    ....4oyyyyo3....
    ....4oyccyo3....
    ....4oyccyo3....
    ....3OoyyoO2....
    ...5554444433...
    ...3333322222...
    .....111111.....
    ......4332......
    ......4432......
    .....pPPppm.....
    ......43pm......
    ......44P2......
    ......44p2......
    ......4332......
    ......4432......
    ......G432......
    ......g4g2......
    .....GgG543.....
    .....4g3332.....
    ...LGG5544443...
    ...Gg4g333332...
    ..GgG43333g2G2..
    ..gb333222bgb2..";

/// The left half of the sprite's pixel grid. The right half is a shaded mirror image.
const BEACON: &str = "
    ...W........u...
    ...Ww...v..uvu.v
    ....Ww.uvvuuvvuv
    ....WWWWWWWWWWWW
    ....vvvvvvvvvvvv
    .....wWwvwWwvwWw
    ......wwwwwwwwww
    ........vvvvvvvv
    ...........uuuuu
    ........55555555
    ........43333333
    ..........111111
    ..........444343
    ..........44O444
    ..........44OO44
    ..........44OOOO
    ..........44O2OO
    ..........434OOO
    ..........44444O
    ..........G44344
    .........GgG4444
    ......LGGGg55555
    ......Gg4g443444
    ......g333332333
    ..LLGG5555555555
    ..GGg4g444344444
    ..gb333333233333";

const BEETLE: &str = "
    ................
    ....pPPPp.....c.
    ..pPccPPPp....c.
    .pPPcPPmPpp..5c.
    .pPPPPPPppp335..
    .pPmPPppmpm3y3..
    .ppppppppmm232..
    ..mmmmmmmm222...";

const BEETLE_LEGS: &str = "
    ...3..3..3.. ...3..3..3.. ...3..3..3.. ...3..3..3..
    ..3...3...3. ...3.3...3.. ....3.3.3... ...3...3.3..
    ..4...4...4. ...4.....4.. ....4.4.4... ...4.....4..";

const HEART: &str = "
    ..##.##..
    .#PP#PP#.
    #PcPPPPp#
    #PPPPPPp#
    .#PPPPp#.
    ..#PPp#..
    ...#p#...
    ....#....";

pub fn sheet() -> Sheet {
    let (shrine, heart) = (Pixels::from_grid(SHRINE).outlined(INK), Pixels::from_grid(HEART));
    let dimmed = shrine.recolored(&FIRE[2..], &FIRE[1..]);
    let beetle = |legs| Pixels::new(16, 12).with(&Pixels::from_grid(BEETLE), 0, 1).with(&legs, 0, 9).outlined(INK);
    let blaze = |frame| Pixels::new(32, 48).with(&flame(22, 25, frame as f32 / 6.0), 5, 0).with(&beacon(FIRE[3]), 0, 0);
    let tags = vec![
        Tag::new("lantern", Playback::Loop, 130, Pixels::frames_from_grid(LANTERNS)),
        Tag::still("glow", glow()),
        Tag::new("spark", Playback::Loop, 120, Pixels::frames_from_grid(SPARKS)),
        Tag::new("burst", Playback::Once, 60, (0..5).map(burst)),
        Tag::still("shrine_dark", shrine.recolored(&FIRE, &[INK, INK, STONE[0], STONE[0], STONE[1]])),
        Tag::new("shrine_lit", Playback::Loop, 140, [shrine.clone(), shrine, dimmed]),
        Tag::still("beacon_dark", beacon(STONE[2])),
        Tag::new("beacon_lit", Playback::Loop, 90, (0..6).map(blaze)),
        Tag::new("beetle", Playback::Loop, 120, Pixels::frames_from_grid(BEETLE_LEGS).into_iter().map(beetle)),
        Tag::still("heart", heart.clone()),
        Tag::still("heart_empty", heart.recolored(&[BERRY[1], BERRY[2], FIRE[4]], &[STONE[1], STONE[2], STONE[3]])),
    ];
    Sheet { tags, frame_names: FrameNames::ByTag, points: Vec::new() }
}

/// `emblem` is the colour of the fox's head on the pedestal.
fn beacon(emblem: Color) -> Pixels {
    let left = Pixels::from_grid(BEACON);
    let right = left.flipped().map(|x, _, color| Some(if x > 3 && color == STONE[4] { STONE[3] } else { color }));
    Pixels::new(32, 48).with(&left, 0, 21).with(&right, 16, 21).outlined(INK).recolored(&[FIRE[1]], &[emblem])
}

/// Paints one frame of the animation. `time` goes from 0 to 1 over one loop.
pub fn flame(width: i32, height: i32, time: f32) -> Pixels {
    Pixels::from_fn(width, height, |x, y| {
        let (across, up) = ((x as f32 + 0.5) / width as f32 * 2.0 - 1.0, 1.0 - (y as f32 + 0.5) / height as f32);
        let bent = across + 0.28 * up * (up * 7.0 - time * TAU).sin();
        let tongues = 0.22 * up * (bent * 9.0 + time * TAU).cos();
        let heat = 0.95 - bent * bent - up * (1.0 + bent.abs() * 0.3) - up.powi(6) * 0.2 + tongues;
        (heat > 0.0).then(|| FIRE[((heat * 5.0 + 0.6) as usize).min(4)])
    })
}

/// Paints a glow. The colours are dark because the sprite is drawn with additive blending.
fn glow() -> Pixels {
    const LIGHT: [Color; 6] = [0, 0x140904, 0x281408, 0x40230c, 0x5c3612, 0x7c501c];
    Pixels::from_fn(48, 48, |x, y| {
        let nearness = (1.0 - (x as f32 - 23.5).hypot(y as f32 - 23.5) / 25.5).max(0.0);
        Some(banded(&LIGHT, nearness.powf(1.15) * 6.0, x, y)).filter(|&color| color != 0)
    })
}

fn burst(frame: usize) -> Pixels {
    let (inner, outer) = [(0.0, 3.5), (3.0, 5.5), (5.0, 7.0), (6.2, 8.0), (7.2, 8.2)][frame];
    Pixels::from_fn(16, 16, |x, y| {
        let (across, down) = ((x as f32 - 7.5).abs(), (y as f32 - 7.5).abs());
        let on_ray = frame < 2 || across.min(down) < 1.0 || across == down;
        (on_ray && (inner..outer).contains(&across.hypot(down))).then_some(FIRE[[4, 4, 3, 3, 2][frame]])
    })
}
