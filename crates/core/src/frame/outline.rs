//! Where the quads of a retained batch lie, so that hidden quads can be left out without visiting each one.

use glam::DVec2;

use super::opacity::{Opacity, OpacityMap};
use crate::{frame::Quad, math::Rect};

/// A summary of a retained batch, which [`Frame::plan`](crate::Frame::plan) uses to leave out what is hidden.
#[derive(Debug)]
pub struct Outline {
    /// The box around all the quads.
    pub(super) bounds: Rect,
    /// The box around each group of [`GROUP_LENGTH`](Self::GROUP_LENGTH) consecutive quads.
    pub(super) groups: Vec<Rect>,
    /// The grid of the batch's opaque tiles, if it has any.
    pub(super) opaque_tiles: Option<OpacityMap>,
    /// Whether every quad is opaque.
    pub(super) is_opaque: bool,
}

impl Outline {
    pub(super) const GROUP_LENGTH: u32 = 8;

    /// Summarises a batch. `opaque` holds those of the quads that are opaque tiles.
    pub(super) fn new(quads: &[Quad], opaque: &[Quad]) -> Self {
        let groups: Vec<Rect> =
            quads.chunks(Self::GROUP_LENGTH as usize).map(|group| union(group.iter().map(Quad::bounds))).collect();
        let bounds = union(groups.iter().copied());
        Self { bounds, groups, opaque_tiles: grid_of(opaque), is_opaque: opaque.len() == quads.len() }
    }
}

fn union(boxes: impl Iterator<Item = Rect>) -> Rect {
    boxes.reduce(|all, next| all.union(&next)).unwrap_or_default()
}

/// Lays a grid over opaque tiles, with cells the size of the first tile. A cell is opaque if a tile fills it.
fn grid_of(opaque: &[Quad]) -> Option<OpacityMap> {
    /// The fraction of a cell by which the f32 edges of a tile may miss the cell's edges.
    const ROUNDING: f64 = 1e-3;
    const QUARTER_TURN: u16 = 1 << 14;
    let fills_its_rect = |quad: &&Quad| {
        let [width, height] = quad.area().size();
        quad.angle == 0 || quad.angle.is_multiple_of(QUARTER_TURN) && (width / height - 1.0).abs() < ROUNDING
    };
    let tiles = || opaque.iter().filter(fills_its_rect).map(Quad::area);
    let area = union(tiles());
    let counts = (DVec2::from(area.size()) / DVec2::from(tiles().next()?.size())).round();
    if !(counts.is_finite() && counts.max_element() <= OpacityMap::SIDE_LIMIT as f64) {
        return None;
    }
    let cell_size = DVec2::from(area.size()) / counts;
    let size = counts.to_array().map(|count| count as usize);
    let mut cells = vec![Opacity::Mixed; size[0] * size[1]];
    for tile in tiles() {
        let [min, max] = [tile.min, tile.max].map(|corner| (DVec2::from(corner) - DVec2::from(area.min)) / cell_size);
        let cell = min.round();
        if min.abs_diff_eq(cell, ROUNDING) && max.abs_diff_eq(cell + 1.0, ROUNDING) {
            cells[cell.y as usize * size[0] + cell.x as usize] = Opacity::Opaque;
        }
    }
    Some(OpacityMap::new(area, cell_size, size, &cells))
}
