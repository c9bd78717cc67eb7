//! Reorders quads that do not overlap, so that quads with the same style can share a draw.
//!
//! A y-sorted crowd in which each sprite has a shadow of another style would take a draw for every quad. The order of
//! two quads shows only where they overlap, so each quad may join the earliest draw of its style that does not come
//! before anything beneath the quad.

use std::ops::Range;

use glam::DVec2;

use crate::{
    frame::{Batch, Draw, Frame, Quad},
    math::Rect,
};

/// Fewer draws in a row than this are left alone.
const MIN_DRAWS: usize = 64;
/// Draws with more quads than this on average are left alone, because reordering a quad costs a fraction of a draw.
const MAX_MEAN_LENGTH: usize = 16;
/// The limit on different styles in a row of draws, which keeps the search for a style short.
const MAX_STYLES: usize = 32;
/// The most columns or rows of the grid in which overlaps are found.
const MAX_GRID_SIDE: f64 = 256.0;

/// The working memory for merging draws.
#[derive(Debug, Default)]
pub(super) struct Merger {
    /// For each cell of the grid, the last of the merged draws that has a quad there.
    topmost: Vec<u32>,
    /// The merged draws. Until the end, `quads.end` counts a draw's quads.
    merged: Vec<Draw>,
    /// For each style, the indices of its merged draws in ascending order.
    by_style: Vec<Vec<u32>>,
    /// Each quad with the index of its merged draw.
    assigned: Vec<(Quad, u32)>,
    old_draws: Vec<Draw>,
}

impl Merger {
    /// Merges the draws of the passes from `first_pass` on, which must be the frame's last passes.
    pub fn merge(&mut self, frame: &mut Frame, first_pass: usize) {
        let Frame { passes, draws, batches, .. } = frame;
        let passes = &mut passes[first_pass..];
        let Some(start) = passes.iter().position(|pass| pass.draws.len() >= MIN_DRAWS) else { return };
        let first_draw = passes[start].draws.start;
        let mut old_draws = std::mem::take(&mut self.old_draws);
        old_draws.clear();
        old_draws.extend(draws.drain(first_draw..));
        for pass in &mut passes[start..] {
            let own = &old_draws[pass.draws.start - first_draw..pass.draws.end - first_draw];
            pass.draws.start = draws.len();
            let follows =
                |a: &Draw, b: &Draw| (a.batch, a.quads.end, a.slot, b.slot) == (b.batch, b.quads.start, None, None);
            for row in own.chunk_by(follows) {
                let quads = row[0].quads.start as usize..row[row.len() - 1].quads.end as usize;
                // The pictures of a blurred pass depend on the order of its blend modes.
                let is_worthwhile =
                    row.len() >= MIN_DRAWS && quads.len() <= row.len() * MAX_MEAN_LENGTH && pass.effects.blur == 0.0;
                let has_merged = match &mut batches[row[0].batch] {
                    Batch::Transient(batch) if is_worthwhile => self.merge_row(row, batch, quads).is_some(),
                    _ => false,
                };
                draws.extend_from_slice(if has_merged { &self.merged } else { row });
            }
            pass.draws.end = draws.len();
        }
        self.old_draws = old_draws;
    }

    /// Reorders the `range` of a batch that a row of draws shows, and fills `merged` with the new draws. Returns
    /// `None`, having changed no quad, if the row has too many styles.
    fn merge_row(&mut self, row: &[Draw], batch: &mut [Quad], range: Range<usize>) -> Option<()> {
        let grid = Grid::over(&batch[range.clone()]);
        self.topmost.clear();
        self.topmost.resize(grid.size[0] * grid.size[1], 0);
        self.merged.clear();
        self.assigned.clear();
        self.by_style.resize_with(MAX_STYLES, Vec::new);
        self.by_style.iter_mut().for_each(Vec::clear);
        let style_of = |draw: &Draw| (draw.texture, draw.filter, draw.blend, draw.is_lit, draw.material);
        for draw in row {
            let fits = |own: &&mut Vec<u32>| {
                own.first().is_none_or(|&first| style_of(&self.merged[first as usize]) == style_of(draw))
            };
            let own = self.by_style.iter_mut().find(fits)?;
            for quad in &batch[draw.quads.start as usize..draw.quads.end as usize] {
                let rows = grid.rows_under(quad);
                let beneath = rows.clone().flat_map(|cells| &self.topmost[cells]).fold(0, |last, &draw| draw.max(last));
                if own.last().is_none_or(|&last| last < beneath) {
                    own.push(self.merged.len() as u32);
                    self.merged.push(Draw { quads: 0..0, ..draw.clone() });
                }
                let chosen = own[own.partition_point(|&index| index < beneath)];
                rows.for_each(|cells| self.topmost[cells].fill(chosen));
                self.merged[chosen as usize].quads.end += 1;
                self.assigned.push((*quad, chosen));
            }
        }

        let mut start = range.start as u32;
        for draw in &mut self.merged {
            start += std::mem::replace(&mut draw.quads, start..start).end;
        }
        for &(quad, draw) in &self.assigned {
            let end = &mut self.merged[draw as usize].quads.end;
            batch[*end as usize] = quad;
            *end += 1;
        }
        Some(())
    }
}

/// A grid over some quads, whose cells are about half as wide as a quad.
struct Grid {
    origin: DVec2,
    cells_per_unit: DVec2,
    size: [usize; 2],
}

impl Grid {
    fn over(quads: &[Quad]) -> Self {
        /// The grid is fitted to about this many quads. Any others outside the grid count as lying on its edge.
        const SAMPLES: usize = 256;
        let samples = quads.iter().step_by(quads.len().div_ceil(SAMPLES)).map(Quad::area);
        let centers = samples.clone().map(|area| Rect::new(area.center(), area.center()));
        let area = centers.reduce(|all, next| all.union(&next)).unwrap_or_default();
        let mean_size = samples.clone().map(|area| DVec2::from(area.size())).sum::<DVec2>() / samples.len() as f64;
        let cell_size = (mean_size * 0.5).max(DVec2::from(area.size()) / MAX_GRID_SIDE);
        let size = (DVec2::from(area.size()) / cell_size).to_array().map(|cells| cells as usize + 1);
        Self { origin: area.min.into(), cells_per_unit: cell_size.recip(), size }
    }

    /// The indices of the cells that a quad may touch, as a range for each row.
    #[inline]
    fn rows_under(&self, quad: &Quad) -> impl Iterator<Item = Range<usize>> + Clone + use<> {
        let Rect { min, max } = quad.bounds();
        let [[left, top], [right, bottom]] = [min, max].map(|corner| {
            let cell = (DVec2::from(corner) - self.origin) * self.cells_per_unit;
            [0, 1].map(|axis| (cell[axis] as u32 as usize).min(self.size[axis] - 1))
        });
        let columns = self.size[0];
        (top..bottom + 1).map(move |row| row * columns + left.min(right)..row * columns + right + 1)
    }
}
