//! Occlusion culling: finds the parts of a view's draws that are neither clear nor hidden.
//!
//! The view is divided into `cells`, and its draws are visited from front to back. Each large quad and each block of
//! tiles is a `surface`, which is clear, opaque or mixed over a cell. A cell in which a surface is opaque is *covered*,
//! and nothing behind it is drawn there. The rest of a draw becomes `patch`es.
//!
//! A patch keeps the quad as it is and only scissors it, so every pixel is computed just as it would be with no
//! culling.

mod cells;
mod patch;
mod surface;

use std::ops::Range;

use foldhash::HashMap;
use glam::{Affine2, Vec2};

pub use self::patch::Patch;
use self::{
    cells::{CellSet, Cells, Grid},
    patch::{Runs, Showing},
    surface::{Gap, Surface},
};
use super::{opacity::Opacity, outline::Outline};
use crate::{
    frame::{Batch, Blend, Draw, Frame, MaterialId, Quad, Viewport},
    math::Rect,
};

/// A quad with fewer pixels than this is drawn whole or not at all, and hides nothing.
const MIN_SURFACE_PIXELS: f32 = 128.0 * 128.0;
/// A transient draw with more quads than this is a crowd of small sprites, and is not examined.
const MAX_EXAMINED_QUADS: usize = 1024;

/// How a renderer limits a quad to a patch.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cutting {
    Scissor,
    /// The quad is cut at the nearest edges of its texels. A patch then needs a margin of half a texel.
    AtTexels,
}

/// What the nearer draws of one view have covered so far.
pub(super) struct Occlusion<'a> {
    frame: &'a Frame,
    grid: Grid,
    cutting: Cutting,
    covered: CellSet,
    covers_anything: bool,
    /// The cells that are covered in part, by column and row.
    gaps: HashMap<[usize; 2], Gap>,
    /// The cells that the patches may draw in. Only an intermediate picture records them.
    drawn: Option<CellSet>,
}

/// A draw, with what is needed to place its quads on the screen.
struct PlacedDraw<'a> {
    draw: &'a Draw,
    transform: Affine2,
    /// Whether an opaque texel of the draw replaces what is behind it.
    can_hide: bool,
}

impl PlacedDraw<'_> {
    /// The box in pixels around a box of the draw's quad coordinates.
    fn on_screen(&self, bounds: &Rect) -> Rect {
        bounds.moved(Vec2::from(self.draw.offset).as_dvec2()).transformed(&self.transform.as_daffine2())
    }
}

impl<'a> Occlusion<'a> {
    pub fn new(frame: &'a Frame, viewport: Viewport, cutting: Cutting) -> Self {
        let grid = Grid::new(viewport);
        let covered = CellSet::empty(&grid);
        Self { frame, grid, cutting, covered, covers_anything: false, gaps: HashMap::default(), drawn: None }
    }

    /// Covers all but some rectangles of pixels, which are all that will be read of the picture.
    pub fn cover_all_but(&mut self, needed: &[Rect]) {
        let mut cells = CellSet::empty(&self.grid);
        needed.iter().for_each(|pixels| cells.insert(&self.grid.touched_by(pixels)));
        self.covered = cells.inverted();
        self.covers_anything = true;
    }

    /// Runs `add` for something that shows only inside a half-plane, and so neither is drawn nor hides anything
    /// outside.
    pub fn clipped<R>(&mut self, clip: Option<[f32; 3]>, add: impl FnOnce(&mut Self) -> R) -> R {
        let Some(clip) = clip else { return add(self) };
        let before = self.covered.clone();
        let gaps = std::mem::take(&mut self.gaps);
        self.covered.insert_all(&CellSet::inside(&self.grid, clip.map(|factor| -factor)));
        self.covers_anything = true;
        let result = add(self);
        self.covered.remove_all(&CellSet::inside(&self.grid, clip).inverted());
        self.covered.insert_all(&before);
        self.gaps = gaps;
        result
    }

    /// Appends the patches of the frame's draw with this index, which lies behind all draws that were added before.
    /// Returns the indices of the new patches. A draw that `is_masked` hides nothing.
    pub fn add_draw(
        &mut self,
        index: usize,
        transform: [[f32; 2]; 3],
        is_masked: bool,
        patches: &mut Vec<Patch>,
    ) -> Range<usize> {
        let draw = &self.frame.draws[index];
        let can_hide = draw.blend == Blend::Normal && draw.material == MaterialId::NONE && !is_masked;
        let placed = PlacedDraw { draw, transform: Affine2::from_cols_array_2d(&transform), can_hide };
        let first = patches.len();
        let mut runs = Runs::new(patches, self.grid.viewport);
        match self.frame.batches.get(draw.batch) {
            Some(Batch::Retained { outline, .. }) => {
                self.add_retained(&placed, outline, &mut runs);
                // A block that takes several draws must not hide its own earlier draws.
                let before = index.checked_sub(1).map(|before| &self.frame.draws[before]);
                let is_first = before.is_none_or(|before| (before.batch, before.offset) != (draw.batch, draw.offset));
                if let Some(tiles) = outline.opaque_tiles.as_ref().filter(|_| can_hide && is_first)
                    && let Some(surface) = Surface::of_tiles(tiles, draw.offset, &placed.transform)
                {
                    self.examine(&surface, &self.grid.touched_by(&surface.bounds), true, &mut |_, _| {});
                }
            }
            Some(Batch::Particles(_)) => {
                self.add_whole(0..draw.quads.end, &self.grid.viewport.area(), &mut runs);
                runs.close();
            }
            _ => self.add_transient(&placed, &mut runs),
        }
        patches[first..].reverse();
        first..patches.len()
    }

    /// Appends the patches of a quad that fills the viewport, and whose pixels are not known unless it `is_opaque`.
    pub fn add_viewport(&mut self, is_opaque: bool, patches: &mut Vec<Patch>) -> Range<usize> {
        let first = patches.len();
        let wanted = self.covered.clone().inverted();
        if is_opaque {
            self.covered.insert(&self.grid.all());
            self.covers_anything = true;
        }
        let opaque = if is_opaque { self.covered.clone() } else { CellSet::empty(&self.grid) };
        self.add_patches(&Showing { wanted, opaque }, 0, patches);
        first..patches.len()
    }

    /// Appends the patches of the quad that shows an intermediate picture. `add_contents` adds the picture's own draws,
    /// and `blur_reach` is how many pixels the picture's blur spreads them by.
    pub fn add_picture(
        &mut self,
        can_hide: bool,
        blur_reach: u32,
        patches: &mut Vec<Patch>,
        add_contents: impl FnOnce(&mut Self, &mut Vec<Patch>),
    ) -> Range<usize> {
        let steps = blur_reach.div_ceil(self.grid.side);
        let mut inside = Self::new(self.frame, self.grid.viewport, self.cutting);
        inside.covered = self.covered.clone().shrunk(steps);
        inside.covers_anything = self.covers_anything;
        inside.drawn = Some(CellSet::empty(&self.grid));
        add_contents(&mut inside, patches);

        let mut wanted = inside.drawn.map_or_else(|| CellSet::empty(&self.grid), |drawn| drawn.grown(steps));
        wanted.remove_all(&self.covered);
        let mut opaque = CellSet::empty(&self.grid);
        if can_hide {
            self.covered.insert_all(&inside.covered.shrunk(steps));
            self.covers_anything = !self.covered.is_empty();
            opaque = self.covered.clone();
        }
        let first = patches.len();
        self.add_patches(&Showing { wanted, opaque }, 0, patches);
        first..patches.len()
    }

    fn add_retained(&mut self, placed: &PlacedDraw<'_>, outline: &Outline, runs: &mut Runs<'_>) {
        let Range { start, end } = placed.draw.quads;
        runs.is_opaque = outline.is_opaque && placed.can_hide;
        let cells = self.grid.touched_by(&placed.on_screen(&outline.bounds));
        if self.covered.has_any(&cells) {
            let length = Outline::GROUP_LENGTH;
            let groups = if self.covered.has_all(&cells) { 0..0 } else { start / length..end.div_ceil(length) };
            for group in groups.rev() {
                let Some(bounds) = outline.groups.get(group as usize) else { continue };
                let quads = (group * length).max(start) - start..((group + 1) * length).min(end) - start;
                self.add_whole(quads, &placed.on_screen(bounds), runs);
            }
        } else {
            self.note_drawn(&cells);
            runs.show(0..end - start);
        }
        runs.close();
    }

    fn add_transient(&mut self, placed: &PlacedDraw<'_>, runs: &mut Runs<'_>) {
        let quads = self.frame.quads_of(placed.draw);
        let pixels_per_unit_area = placed.transform.matrix2.determinant().abs();
        let is_large = |&Quad { rect: [left, top, right, bottom], .. }: &Quad| {
            (right - left) * (bottom - top) * pixels_per_unit_area >= MIN_SURFACE_PIXELS
        };
        let needs_each_quad = self.covers_anything || self.drawn.is_some();
        if quads.len() > MAX_EXAMINED_QUADS || !(needs_each_quad || quads.iter().any(is_large)) {
            self.note_drawn(&self.grid.all());
            runs.show(0..quads.len() as u32);
            return runs.close();
        }
        for (index, quad) in quads.iter().enumerate().rev() {
            let index = index as u32;
            match is_large(quad).then(|| self.showing_of(quad, placed)).flatten() {
                Some(showing) => {
                    runs.close();
                    self.add_patches(&showing, index, runs.patches);
                }
                None => self.add_whole(index..index + 1, &placed.on_screen(&quad.bounds()), runs),
            }
        }
        runs.close();
    }

    /// Adds some quads that are drawn whole, unless all of their `bounds` in pixels is covered.
    fn add_whole(&mut self, quads: Range<u32>, bounds: &Rect, runs: &mut Runs<'_>) {
        let cells = self.grid.touched_by(bounds);
        if self.covered.has_all(&cells) {
            runs.hidden_pixels += bounds.size().iter().product::<f64>();
        } else {
            self.note_drawn(&cells);
            runs.show(quads);
        }
    }

    /// Finds the cells in which a large quad shows, and covers the cells in which it is opaque.
    fn showing_of(&mut self, quad: &Quad, placed: &PlacedDraw<'_>) -> Option<Showing> {
        let draw = placed.draw;
        // A material can give any pixel any colour, so its texels say nothing.
        let texture = draw.texture.filter(|_| draw.material == MaterialId::NONE).and_then(|id| self.frame.texture(id));
        let surface = Surface::of_quad(&quad.moved(draw.offset), &placed.transform, texture)?;
        let can_hide = placed.can_hide && quad.color[3] == u8::MAX;
        let mut wanted = CellSet::empty(&self.grid);
        // Only a renderer that uses scissors can turn blending off.
        let can_skip_blending = can_hide && self.cutting == Cutting::Scissor;
        let mut opaque = if can_skip_blending { self.covered.clone() } else { wanted.clone() };
        let cells = self.grid.touched_by(&surface.bounds);
        self.examine(&surface, &cells, can_hide, &mut |cells, opacity| {
            wanted.insert(cells);
            if opacity == Opacity::Opaque && can_skip_blending {
                opaque.insert(cells);
            }
        });
        if self.cutting == Cutting::AtTexels && !wanted.is_empty() {
            if !surface.is_upright || draw.material != MaterialId::NONE {
                // The parts of a turned quad would not meet exactly, and a material needs the quad's own coordinates.
                wanted.insert(&self.grid.all());
            } else if !quad.has(Quad::SOLID) && surface.texel_size() > 1.0 {
                wanted = wanted.grown((surface.texel_size() * 0.5 / f64::from(self.grid.side)).ceil() as u32);
            }
        }
        Some(Showing { wanted, opaque })
    }

    /// Calls `found` for the cells in which a surface is neither clear nor hidden. If the surface `can_hide` what is
    /// behind it, its opaque cells become covered.
    fn examine(
        &mut self,
        surface: &Surface<'_>,
        cells: &Cells,
        can_hide: bool,
        found: &mut dyn FnMut(&Cells, Opacity),
    ) {
        if self.covered.has_all(cells) {
            return;
        }
        let pixels = self.grid.pixels_of(cells).area();
        let covering = surface.over(&pixels);
        let is_settled = covering.opacity == Opacity::Opaque && covering.fills && !self.covered.has_any(cells);
        match covering.opacity {
            Opacity::Clear => {}
            opacity if is_settled || cells.count() == 1 => {
                found(cells, opacity);
                let mut closes_gap = || {
                    let gap = self.gaps.entry([cells.columns.start, cells.rows.start]).or_insert(Gap::new(&pixels));
                    gap.cover(&surface.bounds)
                };
                if can_hide && opacity == Opacity::Opaque && (covering.fills || surface.is_upright && closes_gap()) {
                    self.covered.insert(cells);
                    self.covers_anything = true;
                }
            }
            _ => cells.halves().iter().for_each(|half| self.examine(surface, half, can_hide, found)),
        }
    }

    fn add_patches(&mut self, showing: &Showing, quad: u32, patches: &mut Vec<Patch>) {
        showing.add_patches(&self.grid, &self.grid.all(), quad, patches);
        self.drawn.iter_mut().for_each(|drawn| drawn.insert_all(&showing.wanted));
    }

    fn note_drawn(&mut self, cells: &Cells) {
        self.drawn.iter_mut().for_each(|drawn| drawn.insert(cells));
    }
}
