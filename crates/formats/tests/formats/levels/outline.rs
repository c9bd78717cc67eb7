//! The outline of a layer's solid parts.

use multiplane_core::{scene::TileShape, *};
use multiplane_formats::solid_outline;
use proptest::{prelude::*, test_runner::RngSeed};

type Loop = Vec<[f64; 2]>;

fn edges(corners: &Loop) -> impl Iterator<Item = ([f64; 2], [f64; 2])> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}

/// The shoelace formula, in which a hole counts against the rest.
fn area(loops: &[Loop]) -> f64 {
    loops.iter().flat_map(edges).map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum::<f64>() / 2.0
}

fn length(loops: &[Loop]) -> f64 {
    loops.iter().flat_map(edges).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).sum()
}

fn filled(layout: TileLayout, cells: impl IntoIterator<Item = [i32; 2]>) -> TileMap {
    let mut map = TileMap::new(layout);
    let wall = map.add_tile(Tile::solid(Color::WHITE, [16.0; 2]));
    cells.into_iter().for_each(|cell| map.set(cell, wall));
    map
}

fn outline(map: &TileMap, transform: Transform, y_up: bool) -> Vec<Loop> {
    solid_outline(&map.placed(&transform, y_up), |_, shape| shape.is_none_or(|shape| shape.class.is_empty()))
}

#[test]
fn slopes_merge_with_the_ground_and_other_shapes_are_left_out() {
    let mut map = filled(TileLayout::orthogonal([16.0; 2]), [[0, 1], [1, 1], [2, 1], [1, 0]]);
    let mut slope = Tile::solid(Color::WHITE, [16.0; 2]);
    let [mut thorns, mut line] = [(); 2].map(|()| TileShape::polygon([[0.0, 0.0], [9.0, 0.0], [0.0, 9.0]]));
    (thorns.class, line.closed) = ("thorns".into(), false);
    slope.shapes = [TileShape::polygon([[0.0, 16.0], [16.0, 0.0], [16.0, 16.0]]), thorns, line].into();
    for (x, flipped) in [(0, false), (2, true)] {
        let number = map.add_tile(slope.clone().with_flip([flipped, false]));
        map.set([x, 0], number);
    }
    let mut corners = outline(&map, Transform::default(), false).concat();
    corners.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(corners, [[0.0, 16.0], [0.0, 32.0], [16.0, 0.0], [32.0, 0.0], [48.0, 16.0], [48.0, 32.0]]);
}

#[test]
fn a_block_of_cells_of_any_shape_has_one_loop_and_no_slivers() {
    let layouts = [
        (TileLayout::isometric([31.0, 17.0]), 31.0 * 17.0 / 2.0),
        (TileLayout::staggered_rows([32.0, 16.0], 0.0, false), 256.0),
        (TileLayout::staggered_rows([14.0, 12.0], 6.0, false), 14.0 * 9.0),
        (TileLayout::staggered_columns([60.0, 52.0], 30.0, true), 45.0 * 52.0),
    ];
    for (layout, cell_area) in layouts {
        for transform in [Transform::default(), Transform::at([1e6 + 0.1, -0.3]).with_scale([0.1, 0.7])] {
            let loops = outline(&filled(layout, (0..1600).map(|at| [at % 40 - 20, at / 40 - 20])), transform, false);
            assert_eq!(loops.len(), 1, "{layout:?}");
            let want = 1600.0 * cell_area * transform.scale[0] * transform.scale[1];
            assert!((area(&loops) / want - 1.0).abs() < 1e-5, "{layout:?}: {} should be {want}", area(&loops));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 128, ..Default::default() })]

    #[test]
    fn it_encloses_the_solid_cells_and_runs_only_where_they_meet_empty_ones(
        cells in prop::collection::btree_set([-4..4, -4..4], 0..60),
        y_up: bool,
        mirrored: bool,
    ) {
        let transform = Transform::at([300.0, -8.0]).with_scale([if mirrored { -1.0 } else { 1.0 }, 1.0]);
        let loops = outline(&filled(TileLayout::orthogonal([16.0; 2]), cells.clone()), transform, y_up);
        let neighbours = cells.iter().flat_map(|&[x, y]| [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
        prop_assert_eq!(area(&loops), 256.0 * cells.len() as f64);
        prop_assert_eq!(length(&loops), 16.0 * neighbours.filter(|cell| !cells.contains(cell)).count() as f64);
    }
}
