//! The layout of `tiles.png`. The maps and `tiles.tsx` refer to tiles by their place, so add new ones in free cells.

use super::{
    decor, ground,
    palette::{LEAF, MAPLE},
    pixels::Pixels,
    ruins, trees,
};
use crate::random::Random;

const TILE: i32 = 16;

pub fn tileset() -> Pixels {
    let mut sheet = Pixels::new(16 * TILE, 14 * TILE);
    let mut put = |mut column: i32, row: i32, pictures: &[Pixels]| {
        for picture in pictures {
            sheet.draw(picture, column * TILE, row * TILE);
            column += picture.width / TILE;
        }
    };
    let times = [0.0, 0.25, 0.5, 0.75];

    put(0, 0, &[ground::ledge(1)]);
    put(1, 0, &[1, 2, 3, 4, 5].map(ground::flat));
    put(6, 0, &[ground::ledge(2).flipped(), ground::slope(1, 6), ground::slope(2, 7)]);
    put(0, 1, &[ground::cliff(1)]);
    put(1, 1, &[11, 12, 13, 14, 15].map(ground::rubble));
    put(6, 1, &[ground::cliff(2).flipped()]);
    put(0, 2, &[ground::cliff(3)]);
    put(1, 2, &[(21, 0), (22, 1), (23, 2), (24, 3), (25, 5)].map(|(seed, stones)| ground::deep(seed, stones)));
    put(6, 2, &[ground::cliff(4).flipped(), ground::cliff_foot(5), ground::far_rock(6), ground::far_rock_top(7)]);

    put(10, 0, &[0, 1, 2, 3].map(|bond| ruins::mossy_block(ruins::BONDS[bond], 30 + bond as u64)));
    put(10, 1, &[0, 1, 2, 3].map(|bond| ruins::block(ruins::BONDS[bond], 3, 40 + bond as u64)));
    put(10, 2, &[0, 1, 2, 3].map(|bond| ruins::block(ruins::BONDS[bond], 2, 50 + bond as u64)));
    for (plank, column) in Pixels::frames_from_grid(decor::PLANKS).into_iter().zip(14..) {
        put(column, 0, &[plank]);
    }
    put(14, 1, &Pixels::frames_from_grid(decor::THORNS).iter().map(decor::thorns).collect::<Vec<_>>());
    put(14, 2, &[decor::post(), decor::banner()]);

    put(0, 3, &Pixels::frames_from_grid(decor::PLANTS).iter().map(decor::standing).collect::<Vec<_>>());
    put(5, 3, &[decor::SIGNPOST, decor::FENCE].map(|grid| decor::standing(&Pixels::from_grid(grid))));
    put(7, 3, &[decor::grass(1, 4, 0.0), decor::grass(2, 5, 0.5), decor::vines(1, 14), trees::bush(1)]);
    put(12, 3, &times.map(decor::torch));
    put(0, 4, &times.map(|time| decor::grass(3, 9, time)));
    put(4, 4, &[1, 2, 3].map(ruins::wall));
    put(
        7,
        4,
        &[ruins::ivied_wall(4), ruins::wall_top(1), ruins::wall_top(2), ruins::wall_end(3), ruins::wall_corner(4)],
    );
    put(12, 4, &[ruins::wall_steps(5), ruins::broken_column()]);

    put(0, 5, &times.map(decor::waterfall));
    put(4, 5, &[ruins::window(), ruins::column(), ruins::statue(), decor::vines(2, 30)]);

    let pine =
        |width, height, seed| trees::pine(width, height, [LEAF[0], LEAF[1], LEAF[2], LEAF[3]], &mut Random::new(seed));
    put(0, 8, &[trees::oak(1), pine(48, 96, 2)]);
    put(8, 10, &[pine(32, 64, 3)]);
    put(10, 8, &[trees::oak(7).recolored(&LEAF, &MAPLE)]);
    sheet
}
