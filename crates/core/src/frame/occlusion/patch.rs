//! Makes patches: a few rectangles over the cells in which a large quad shows, or runs of small quads.

use std::ops::Range;

use super::cells::{CellSet, Cells, Grid};
use crate::frame::Viewport;

/// One more draw call costs about as much as blending this many pixels.
const DRAW_COST: f64 = 3072.0;
/// The cost of a pixel that needs no blending, as a fraction of the cost of a blended pixel.
const OPAQUE_COST: f64 = 0.75;

/// A part of a [`Command`](crate::frame::Command) that shows in the finished picture. To draw a patch, draw its quads
/// with its scissor rectangle.
///
/// Patches give the same picture as whole commands, at any zoom, rotation, fog or blur.
///
/// | What is drawn | Loses its clear parts | Is left out where hidden | Hides what is behind it |
/// |---|---|---|---|
/// | A quad of at least 128 x 128 pixels, or a blurred picture | Yes | Yes | Yes |
/// | Retained tiles | No | Yes, in runs of eight | Yes |
/// | Retained still sprites, and a draw of up to 1,024 small quads | No | Yes | No |
/// | A larger draw of moving sprites | No | No | No |
///
/// A quad hides nothing unless its tint is opaque and its blend mode is `Normal` or `Unlit`. A quad with a material or
/// an external texture never counts as clear or as opaque.
///
/// In the wgpu renderer, `Prepared::render` draws patches, while `render_layers` and `render_draws` draw whole
/// commands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Patch {
    /// Some of the command's quads, counted from the command's first quad.
    pub quads: Range<u32>,
    /// The scissor rectangle, which lies within the command's viewport and is never empty.
    pub scissor: Viewport,
    /// Whether blending can be turned off: each pixel of the patch is opaque, or will be covered by something nearer.
    pub is_opaque: bool,
}

/// The cells in which one quad shows.
pub(super) struct Showing {
    /// The cells that have to be drawn.
    pub wanted: CellSet,
    /// The cells in which the quad is opaque, or is hidden.
    pub opaque: CellSet,
}

impl Showing {
    /// Appends patches for the quad with this index, which cover every wanted cell in `cells` exactly once. Returns the
    /// cost of drawing them.
    ///
    /// The rectangle is halved for as long as two draws of the halves cost less than one draw of the whole.
    pub fn add_patches(&self, grid: &Grid, cells: &Cells, quad: u32, patches: &mut Vec<Patch>) -> f64 {
        let Some((cells, wanted)) = self.wanted.bounds_within(cells) else { return 0.0 };
        let is_opaque = self.opaque.has_all(&cells);
        let pixel_cost = |count: usize, is_opaque: bool| {
            count as f64 * f64::from(grid.side).powi(2) * if is_opaque { OPAQUE_COST } else { 1.0 }
        };
        let whole_cost = DRAW_COST + pixel_cost(cells.count(), is_opaque);
        let least_split_cost = 2.0 * DRAW_COST + pixel_cost(wanted, self.opaque.has_any(&cells));
        if least_split_cost < whole_cost && cells.count() > 1 {
            let first = patches.len();
            let split_cost = cells.halves().iter().map(|half| self.add_patches(grid, half, quad, patches)).sum();
            if split_cost < whole_cost {
                return split_cost;
            }
            patches.truncate(first);
        }
        patches.push(Patch { quads: quad..quad + 1, scissor: grid.pixels_of(&cells), is_opaque });
        whole_cost
    }
}

/// Joins the quads that are drawn whole into patches, from the last quad to the first.
pub(super) struct Runs<'a> {
    pub patches: &'a mut Vec<Patch>,
    scissor: Viewport,
    pub is_opaque: bool,
    /// The quads of the patch that is being built.
    open: Option<Range<u32>>,
    /// The area of the hidden quads that have been passed since the last quad that shows.
    pub hidden_pixels: f64,
}

impl<'a> Runs<'a> {
    pub fn new(patches: &'a mut Vec<Patch>, scissor: Viewport) -> Self {
        Self { patches, scissor, is_opaque: false, open: None, hidden_pixels: 0.0 }
    }

    pub fn show(&mut self, quads: Range<u32>) {
        // Drawing a few hidden quads is cheaper than starting another draw.
        if std::mem::take(&mut self.hidden_pixels) > DRAW_COST {
            self.close();
        }
        self.open = Some(quads.start..self.open.as_ref().map_or(quads.end, |open| open.end));
    }

    pub fn close(&mut self) {
        let quads = self.open.take().filter(|quads| !quads.is_empty());
        self.patches.extend(quads.map(|quads| Patch { quads, scissor: self.scissor, is_opaque: self.is_opaque }));
    }
}
