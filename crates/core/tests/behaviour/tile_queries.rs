//! Asking a tile map where its cells are.

use multiplane_core::*;
use proptest::prelude::*;

use crate::support::*;

fn layouts() -> Vec<TileLayout> {
    let staggered = [(0.0, false), (0.0, true), (8.0, false), (8.0, true)].into_iter().flat_map(|(side, even)| {
        [TileLayout::staggered_rows([32.0, 20.0], side, even), TileLayout::staggered_columns([32.0, 20.0], side, even)]
    });
    staggered.chain([TileLayout::orthogonal([32.0, 20.0]), TileLayout::isometric([32.0, 20.0])]).collect()
}

/// How far a point is inside a convex outline. It is negative outside.
fn depth(corners: &[[f64; 2]], point: [f64; 2]) -> f64 {
    let side = |a: [f64; 2], b: [f64; 2], at: [f64; 2]| {
        ((b[0] - a[0]) * (at[1] - a[1]) - (b[1] - a[1]) * (at[0] - a[0])) / (b[0] - a[0]).hypot(b[1] - a[1])
    };
    let winding = side(corners[0], corners[1], corners[2]).signum();
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    edges.map(|(&a, &b)| side(a, b, point) * winding).fold(f64::INFINITY, f64::min)
}

#[test]
fn cells_are_where_tiled_draws_them() {
    let center = |layout, cell| TileMap::new(layout).placed(&Transform::at([100.0, 0.0]), false).cell_center(cell);
    assert_eq!(center(TileLayout::orthogonal([32.0, 20.0]), [-1, 2]), [84.0, 50.0]);
    // Odd rows are half a cell to the right, and rows are (20 + 8) / 2 apart.
    assert_eq!(center(TileLayout::staggered_rows([32.0, 20.0], 8.0, false), [2, 3]), [196.0, 52.0]);
    let [a, b] = [[0, 0], [3, 1]].map(|cell| center(TileLayout::isometric([32.0, 20.0]), cell));
    assert_eq!([b[0] - a[0], b[1] - a[1]], [32.0, 40.0]);
}

#[test]
fn a_rectangle_leaves_out_cells_that_it_only_touches() {
    let map = TileMap::new(TileLayout::orthogonal([16.0; 2]));
    let cells = |rect, y_up| map.placed(&Transform::default(), y_up).cells_in(rect).collect::<Vec<_>>();
    assert_eq!(cells(Rect::new([0.0, 16.0], [32.0, 32.0]), false), [[0, 1], [1, 1]]);
    assert_eq!(cells(Rect::new([0.0, 16.0], [32.0, 32.0]), true), [[0, -2], [1, -2]]);
    assert!(cells(Rect::EVERYTHING, false).is_empty() && cells(Rect::new([f64::NAN; 2], [1.0; 2]), false).is_empty());
}

#[test]
fn changing_a_tile_allocates_nothing_and_reads_back() {
    let mut map = TileMap::new(TileLayout::orthogonal([16.0; 2]));
    let [wall, door] = [7, 9].map(|id| map.add_tile(Tile::solid(Color::WHITE, [16.0; 2]).with_id(id)));
    map.set_row([-33, 5], &[wall, wall, wall]);
    assert_eq!(allocation_counter::measure(|| map.set([-32, 5], door)).count_total, 0);
    map.set([-31, 5], 0);
    assert_eq!([-33, -32, -31].map(|x| map.number([x, 5])), [wall, door, 0]);
    assert_eq!(map.iter().map(|(cell, tile)| (cell, tile.id)).collect::<Vec<_>>(), [([-33, 5], 7), ([-32, 5], 9)]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_point_is_inside_its_cell_and_a_cells_middle_leads_back(
        layout in prop::sample::select(layouts()),
        point in [-500.0..500.0, -500.0..500.0],
        scale in [prop::sample::select(&[1.0, -2.0, 0.3]), prop::sample::select(&[1.0, 1.5])],
        y_up: bool,
    ) {
        let map = TileMap::new(layout);
        let placed = map.placed(&Transform::at([13.0, -70.0]).with_scale(scale), y_up);
        let cell = placed.cell_at(point);
        prop_assert!(depth(&placed.cell_corners(cell).collect::<Vec<_>>(), point) > -1e-9);
        prop_assert_eq!(placed.cell_at(placed.cell_center(cell)), cell);
    }

    #[test]
    fn the_cells_in_a_rectangle_are_those_under_its_points(
        layout in prop::sample::select(layouts()),
        center in [-500.0..500.0, -500.0..500.0],
        size in [0.5..70.0, 0.5..70.0],
        y_up: bool,
    ) {
        let (map, rect) = (TileMap::new(layout), Rect::centered(center, size));
        let placed = map.placed(&Transform::at([13.0, -70.0]), y_up);
        let cells: Vec<_> = placed.cells_in(rect).collect();
        let along = |axis: usize, step: u32| rect.min[axis] + size[axis] * f64::from(step) / 35.0;
        let points: Vec<_> = (0..36 * 36).map(|at| [along(0, at % 36), along(1, at / 36)]).collect();
        prop_assert!(points.iter().all(|&point| cells.contains(&placed.cell_at(point))));
        for cell in cells {
            let corners: Vec<_> = placed.cell_corners(cell).collect();
            prop_assert!(points.iter().any(|&point| depth(&corners, point) > -1.5), "{cell:?} is outside");
        }
    }
}

#[test]
fn an_endless_world_holds_only_the_tiles_that_are_left() {
    let mut map = TileMap::new(TileLayout::orthogonal([16.0; 2]));
    let ground = map.add_tile(Tile::solid(Color::WHITE, [16.0; 2]));
    let empty = map.clone();
    let memory = allocation_counter::measure(|| {
        for column in 0..100_000 {
            map.set([column, 3], ground);
            map.set([column - 40, 3], 0);
        }
    });
    // Forty columns touch at most three blocks of 32 x 32 cells, at four bytes a cell.
    assert!(map.cell_bytes() <= 3 * 4096 && memory.bytes_max < 20_000, "{memory:?}");
    assert_eq!(map.iter().count(), 40);
    map.set_row([99_900, 3], &[0; 100]);
    assert_eq!((map.cell_bytes(), map.extent(), map == empty), (0, None, true));
}
