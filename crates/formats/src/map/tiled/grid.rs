//! The grid of a Tiled map: orthogonal, isometric, staggered or hexagonal.

use multiplane_core::{Rect, TileLayout};

use super::node::Node;
use crate::problem::quoted;

#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub layout: TileLayout,
    pub cell: [f64; 2],
    pub isometric: bool,
    pub hexagonal: bool,
    /// The x of an isometric map's top corner, chosen so that the map's left corner is at x = 0. Other maps have 0.
    pub origin_x: f64,
}

impl Grid {
    pub fn read(map: &Node, rows: f64) -> Result<Self, String> {
        let cell = [map.whole("tilewidth", 1..=65_535, None)?, map.whole("tileheight", 1..=65_535, None)?]
            .map(|side| side as f64);
        let orientation = map.get("orientation").unwrap_or("orthogonal");
        let isometric = orientation == "isometric";
        let hexagonal = orientation == "hexagonal";
        let order = map.get("renderorder").unwrap_or_default();
        let layout = match orientation {
            "orthogonal" => {
                TileLayout::orthogonal(cell).with_backward([order.starts_with("left"), order.ends_with("up")])
            }
            "isometric" => TileLayout::isometric(cell),
            "staggered" | "hexagonal" => {
                // Tiled keeps staggered and hexagonal grids on whole pixels by rounding odd sizes down.
                let even = |length: f64| (length / 2.0).floor().max(1.0) * 2.0;
                let axis = usize::from(map.get("staggeraxis") != Some("x"));
                let side = if hexagonal { map.number("hexsidelength", 0.0)? } else { 0.0 };
                let side = side - (even(cell[axis]) - side).rem_euclid(2.0);
                let staggered = if axis == 0 { TileLayout::staggered_columns } else { TileLayout::staggered_rows };
                staggered(cell.map(even), side, map.get("staggerindex") == Some("even"))
            }
            other => return Err(format!("the orientation {} is not supported", quoted(other))),
        };
        Ok(Self { layout, cell, isometric, hexagonal, origin_x: if isometric { rows * cell[0] / 2.0 } else { 0.0 } })
    }

    /// Converts an object's position from Tiled's coordinates to pixels. Only an isometric map changes the position.
    pub fn project(&self, point: [f64; 2]) -> [f64; 2] {
        if self.isometric { project_isometric(point, self.cell) } else { point }
    }

    pub fn extent(&self, size: [i64; 2]) -> Rect {
        let [right, bottom] = size.map(|side| (side as i32 - 1).max(0));
        let cells = [[right, bottom], [right, 0], [right, bottom.min(1)], [right.min(1), bottom], [0, bottom]];
        let far = cells.into_iter().fold(Rect::default(), |all, cell| all.union(&self.layout.cell_box(cell))).max;
        Rect::new([0.0; 2], [far[0] + self.origin_x, far[1]])
    }
}

/// Converts isometric coordinates to pixels. Tiled measures them along the cells' edges, in units of a cell's height.
pub(super) fn project_isometric([x, y]: [f64; 2], cell: [f64; 2]) -> [f64; 2] {
    [(x - y) * cell[0] / cell[1] / 2.0, (x + y) / 2.0]
}
