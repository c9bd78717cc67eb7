//! The platformer's fox, assembled from body parts and facing right.

use super::{
    palette::{BERRY, FIRE, INK, WATER, WOOD},
    pixels::Pixels,
    sheet::{FrameNames, Playback, Sheet, Tag},
};

/// The lantern hangs from this pixel, so the front paw does not bob with the body.
const HAND: (i32, i32) = (19, 13);

/// The fox's three heads: calm, with its ears blown back, and wincing.
const HEADS: &str = "
    .u.....u..... ............. .............
    .uu...uu..... uu...uu...... .............
    .OcO..rOO.... uOcO.uOO..... uu...uu......
    .OccOOOOO.... .OccOOOOO.... uOccOOOOO....
    .OOOooooOO... .OOOooooOO... .OOOoo#oOO...
    rOOOOOO#OO... rOOOOOO#OO... rOOOOOO#OO...
    OOOOOOO#OOoo# OOOOOOO#OOoo# OOOOOO#OOOoo#
    ccOOOccccccc. ccOOOccccccc. ccOOOccccccc.
    .5ccccccc5... .5ccccccc5... .5ccccc##....";

const TORSO: &str = "
    tTTTTTT.
    .ttTTt..
    .rOOcc..
    .rOOccc.
    .rOOccc.
    .rOOcc5.
    .rrOOO..";

const ARM: &str = "
    ....Ovv
    OOOOrv.";

/// The fox's tail poses, from upright to trailing.
const TAILS: &str = "
    .cc..... ........ ........ ........
    ccc..... cc...... ........ ........
    cccO.... cccO.... ........ ........
    cOoOO... ccOoO... cccoo... ...oo...
    OOOOO... cOOOOO.. ccOOOOO. .cOOOOO.
    rOOOOO.. .OOOOOO. .cOOOOOO ccOOOOOO
    .rOOOOOO .rrOOOOO ..rrOOrr cccOOrrr
    ..rrrrrr ...rrrrr ....rr.. cc5rr...";

/// The loose end of the scarf: hanging, two ripples, and lifted.
const SCARVES: &str = "
    ....... ....... ....... ..TT...
    ....... TT..... ....... ..tTT..
    ......T tTTT.TT ..TTTTT ...tTTT
    .....TT ..ttTTt TTTt.tt .....tt
    .....Tt ....... tt..... .......";

/// The fox's leg poses: standing, rising and falling.
const LEGS: &str = "
    ...rOOOr.... ...rOOOOO... ...rOOOOr...
    ...OO.rr.... ..OOO..rv... ..OOO..rrv..
    ...Or.rr.... ..Or...vv... ..vv....vvv.
    ...vv.uu.... .vv......... ..vv........
    ...vvvuuu... .v.......... ............";

const RUNNING_LEGS: &str = "
    ...rrOOO.... ...rrOOO.... ...rOOrr.... ...OOOrr.... ...OOOrr.... ...rrOOOO...
    ..rrr.OOO... .uurrOO..... ..OOO.rrr... ..OOO.rrr... .vvOOrr..... ..rrr.OOO...
    uurr...OOv.. .uu..OO..... .vOO...uu... vvOO...rru.. .vv..rr..... .urr...vv...
    uu......vvv. .....vv..... .vv....uu... vv......uuu. .....uu..... .uu....vv...
    ........vv.. .....vvv.... .v.......... ........uu.. .....uuu.... .u..........";

pub fn sheet() -> Sheet {
    let [heads, tails, scarves, legs, running] =
        [HEADS, TAILS, SCARVES, LEGS, RUNNING_LEGS].map(Pixels::frames_from_grid);
    let pose = |head: usize, tail: usize, scarf: usize, legs: &Pixels, bob: i32| {
        Pixels::new(24, 24)
            .with(&tails[tail], 1, 12 + bob)
            .with(legs, 6, 19)
            .with(&Pixels::from_grid(TORSO), 8, 12 + bob)
            .with(&scarves[scarf], 2, 9 + bob)
            .with(&Pixels::from_grid(ARM), HAND.0 - 6, HAND.1)
            .with(&heads[head], 6, 3 + bob)
            .outlined(INK)
    };
    let idle = [(0, 0), (1, 0), (1, 1), (2, 1)].map(|(tail, bob)| pose(0, tail, 0, &legs[0], bob));
    let run = (0..6).map(|frame| {
        pose(frame % 3 / 2, [2, 1, 3][frame % 3], 1 + frame / 2 % 2, &running[frame], [0, 1, 0][frame % 3])
    });
    let hurt = pose(2, 0, 3, &legs[2], 0);
    let flash = hurt
        .recolored(&[FIRE[0], FIRE[1], FIRE[2], WOOD[0], WOOD[1], WATER[0], WATER[1]], &[FIRE[4]; 7])
        .recolored(&[INK], &[BERRY[1]]);
    Sheet {
        tags: vec![
            Tag::new("idle", Playback::PingPong, 180, idle),
            Tag::new("run", Playback::Loop, 80, run),
            Tag::new("jump", Playback::Loop, 90, [1, 2].map(|scarf| pose(1, 3, scarf, &legs[1], 0))),
            Tag::new("fall", Playback::Loop, 90, [3, 1].map(|scarf| pose(0, 0, scarf, &legs[2], 0))),
            Tag::new("hurt", Playback::Once, 100, [flash.clone(), hurt.clone(), flash, hurt]),
        ],
        frame_names: FrameNames::Numbered,
        points: vec![("hand", HAND)],
    }
}
