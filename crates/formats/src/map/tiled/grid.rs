//! The shape of a map's cells.

use multiplane_core::{Rect, TileLayout};

use super::node::Node;
use crate::problem::quoted;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub layout: TileLayout,
    pub cell: [f64; 2],
    pub isometric: bool,
    pub hexagonal: bool,
    /// Where the top corner of an isometric map is, so that its left corner is at 0.
    pub origin_x: f64,
}

impl Grid {
    pub fn read(map: &Node, rows: f64) -> Result<Self, String> {
        let cell = [map.whole("tilewidth", 1..=65_535, None)?, map.whole("tileheight", 1..=65_535, None)?]
            .map(|side| side as f64);
        let orientation = map.get("orientation").unwrap_or("orthogonal");
        let (isometric, hexagonal, order) =
            (orientation == "isometric", orientation == "hexagonal", map.get("renderorder").unwrap_or_default());
        let layout = match orientation {
            "orthogonal" => {
                TileLayout::orthogonal(cell).with_backward([order.starts_with("left"), order.ends_with("up")])
            }
            "isometric" => TileLayout::isometric(cell),
            "staggered" | "hexagonal" => {
                // Tiled keeps these grids on whole pixels by rounding odd sizes down.
                let even = |length: f64| (length / 2.0).floor().max(1.0) * 2.0;
                let (axis, side) = (
                    usize::from(map.get("staggeraxis") != Some("x")),
                    if hexagonal { map.number("hexsidelength", 0.0)? } else { 0.0 },
                );
                let side = side - (even(cell[axis]) - side).rem_euclid(2.0);
                [TileLayout::staggered_columns, TileLayout::staggered_rows][axis](
                    cell.map(even),
                    side,
                    map.get("staggerindex") == Some("even"),
                )
            }
            other => return Err(format!("the orientation {} is not supported", quoted(other))),
        };
        Ok(Self { layout, cell, isometric, hexagonal, origin_x: if isometric { rows * cell[0] / 2.0 } else { 0.0 } })
    }

    /// On an isometric map, objects are measured along the cells' edges, in units of a cell's height.
    pub fn project(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self.isometric { [(x - y) * self.cell[0] / self.cell[1] / 2.0, (x + y) / 2.0] } else { [x, y] }
    }

    pub fn extent(&self, size: [i64; 2]) -> Rect {
        let [right, bottom] = size.map(|side| (side as i32 - 1).max(0));
        let cells = [[right, bottom], [right, 0], [right, bottom.min(1)], [right.min(1), bottom], [0, bottom]];
        let far = cells.into_iter().fold(Rect::default(), |all, cell| all.union(&self.layout.cell_box(cell))).max;
        Rect::new([0.0; 2], [far[0] + self.origin_x, far[1]])
    }
}
