//! Composites a document's layers into pictures, as the document's editor does.

use super::{Clipping, Content, Knockout, Mask, Raster, part::Part};
use crate::{
    blend::{self, BlendMode, Brush, CLEAR},
    problem::Fault,
    texel_budget::TexelBudget,
};

pub(super) struct Composer<'a> {
    budget: &'a mut TexelBudget,
    is_aseprite: bool,
    /// The pixel count of the unfinished outer canvases, which stay in memory while a nested part is drawn.
    waiting_texels: u64,
    /// The alpha of the picture that `paint_on` is painting on. Tiles outside this mask need not be drawn.
    reach: Option<Mask>,
}

/// The pictures that show through the hole of a shallow knockout and of a deep knockout.
#[derive(Clone, Copy)]
struct Floors<'a> {
    shallow: &'a Raster,
    deep: &'a Raster,
}

impl<'a> Composer<'a> {
    pub fn new(budget: &'a mut TexelBudget, is_aseprite: bool) -> Self {
        Self { budget, is_aseprite, waiting_texels: 0, reach: None }
    }

    /// Charges the work budget for one pass over a raster.
    pub fn count<T: Copy + PartialEq>(&mut self, raster: &Raster<T>) -> Result<(), Fault> {
        self.budget.spend_on_work(raster.tiled_texels())
    }

    /// Composites the parts, back to front, on a transparent canvas.
    pub fn stack<'p>(&mut self, parts: impl Iterator<Item = Part<'p>>) -> Result<Raster, Fault> {
        let mut canvas = Raster::default();
        let mut parts = parts.peekable();
        self.draw_all(&mut canvas, &mut parts.next_if(|part| part.layer.is_background).into_iter(), None)?;
        self.draw_all(&mut canvas, &mut parts, None)?;
        Ok(canvas)
    }

    /// Draws a part on a transparent canvas, without the part's opacity or blend mode. The layer's fill opacity is left
    /// out too, unless the part has overlays or clipped layers that the fill does not fade.
    pub fn picture_of(&mut self, part: Part<'_>) -> Result<Raster, Fault> {
        let content = self.content_of(part)?;
        if !part.has_unfilled_paint() {
            return self.paint_on(content, part.clipped());
        }
        let interior = self.interior_of(part, &content, Raster::default(), BlendMode::Normal)?;
        Ok(interior.masked(&content.alphas()))
    }

    /// Draws parts on a picture as if the picture were opaque, and then restores the picture's alpha.
    pub fn paint_on<'p>(&mut self, picture: Raster, parts: impl Iterator<Item = Part<'p>>) -> Result<Raster, Fault> {
        let mut parts = parts.peekable();
        if parts.peek().is_none() {
            return Ok(picture);
        }
        self.count(&picture)?;
        let alphas = picture.alphas();
        let mut painted = picture.opaque();
        drop(picture);
        let outer_reach = self.reach.replace(alphas.clone());
        let drawn = self.draw_all(&mut painted, &mut parts, None);
        self.reach = outer_reach;
        drawn.map(|()| painted.masked(&alphas))
    }

    /// A layer's own pixels, or a group's composited layers, with the layer mask applied.
    pub fn content_of(&mut self, part: Part<'_>) -> Result<Raster, Fault> {
        let content = match &part.layer.content {
            Content::Pixels(pixels) => self.reach.as_ref().map_or_else(|| pixels.clone(), |reach| pixels.under(reach)),
            Content::Group { .. } => self.stack(part.members())?,
        };
        self.count(&content)?;
        Ok(part.layer.mask.as_ref().map(|mask| content.masked(mask)).unwrap_or(content))
    }

    /// Draws the parts on the canvas in order. A shallow knockout reveals the canvas as it was before the first part. A
    /// deep knockout reveals `deep_floor`, if that is given.
    fn draw_all(
        &mut self,
        canvas: &mut Raster,
        parts: &mut dyn Iterator<Item = Part<'_>>,
        deep_floor: Option<&Raster>,
    ) -> Result<(), Fault> {
        /// Cloning a tile, which shares its pixels, is about this many times as fast as blending the tile.
        const CLONE_SPEEDUP: u64 = 32;
        self.budget.spend_on_work(canvas.tiled_texels() / CLONE_SPEEDUP)?;
        let floor = canvas.clone();
        let floors = Floors { shallow: &floor, deep: deep_floor.unwrap_or(&floor) };
        let outer_texels = self.waiting_texels;
        for part in parts {
            self.waiting_texels = outer_texels + canvas.tiled_texels();
            TexelBudget::default().for_scenery().spend_texels(self.waiting_texels)?;
            if part.layer.clipping == Clipping::ToStack {
                self.count(canvas)?;
                let alphas = canvas.alphas();
                let mut painted = canvas.opaque();
                self.draw(&mut painted, part, floors)?;
                *canvas = painted.masked(&alphas);
            } else {
                self.draw(canvas, part, floors)?;
            }
        }
        self.waiting_texels = outer_texels;
        Ok(())
    }

    /// Draws one part on the canvas. A layer with an unsupported blend mode is skipped.
    fn draw(&mut self, canvas: &mut Raster, part: Part<'_>, floors: Floors<'_>) -> Result<(), Fault> {
        let Some(mode) = part.layer.mode.formula else { return Ok(()) };
        if part.blends_through() {
            return self.draw_through(canvas, part, floors.deep);
        }
        if part.layer.knockout.is_none() && !part.has_unfilled_paint() {
            let picture = self.picture_of(part)?;
            if mode == BlendMode::EraseOutside {
                self.count(canvas)?;
            }
            canvas.draw(&picture, self.brush_of(part, mode));
            return Ok(());
        }
        let content = self.content_of(part)?;
        let backdrop = match part.layer.knockout {
            Some(Knockout::Shallow) => floors.shallow,
            Some(Knockout::Deep) => floors.deep,
            None => canvas,
        };
        let interior = self.interior_of(part, &content, backdrop.under(&content), mode)?;
        fade_into(canvas, &interior, &content.alphas(), part.opacity);
        Ok(())
    }

    /// Draws a pass-through group's layers directly on the canvas. The group's mask and opacity fade the result.
    fn draw_through(&mut self, canvas: &mut Raster, group: Part<'_>, deep_floor: &Raster) -> Result<(), Fault> {
        if group.can_open() && group.strength() == 1.0 {
            return self.draw_all(canvas, &mut group.members(), Some(deep_floor));
        }
        let mut drawn = canvas.clone();
        self.draw_all(&mut drawn, &mut group.members(), Some(deep_floor))?;
        if group.has_clipped() {
            let shape = self.stack(group.members())?.alphas();
            let painted = self.paint_on(drawn.under(&shape), group.clipped())?;
            fade_into(&mut drawn, &painted, &shape, 1.0);
        }
        let mut reach = canvas.map(|pixel| pixel != CLEAR);
        reach.update(&drawn, |had_paint, pixel| had_paint || pixel != CLEAR);
        self.count(&reach)?;
        let unmasked = Mask::blank(u8::MAX);
        let mask = group.layer.mask.as_ref().unwrap_or(&unmasked);
        let shares = reach.zip(mask, |is_reached, level| if is_reached { level } else { 0 });
        fade_into(canvas, &drawn, &shares, group.strength());
        Ok(())
    }

    /// The colours inside a layer's shape, before the shape's alpha is applied. `interior` starts as the backdrop, and
    /// gets the layer at its fill opacity, the layer's overlays and the clipped layers.
    fn interior_of(
        &mut self,
        part: Part<'_>,
        content: &Raster,
        mut interior: Raster,
        mode: BlendMode,
    ) -> Result<Raster, Fault> {
        let layer = part.layer;
        let mut own = content.opaque();
        if layer.blends_overlays {
            self.draw_overlays(&mut own, part, content)?;
        }
        if layer.blends_clipped_layers {
            self.draw_all(&mut own, &mut part.clipped(), None)?;
        }
        self.count(&own)?;
        interior.draw(&own, Brush { opacity: 1.0, ..self.brush_of(part, mode) });
        if !layer.blends_overlays {
            self.draw_overlays(&mut interior, part, content)?;
        }
        if !layer.blends_clipped_layers {
            self.draw_all(&mut interior, &mut part.clipped(), None)?;
        }
        Ok(interior)
    }

    fn draw_overlays(&mut self, canvas: &mut Raster, part: Part<'_>, shape: &Raster) -> Result<(), Fault> {
        for overlay in &part.layer.overlays {
            self.count(shape)?;
            let brush = Brush { mode: overlay.mode, fill: overlay.opacity, ..Brush::PLAIN };
            canvas.update(shape, |below, _| blend::composite(below, overlay.color, brush));
        }
        Ok(())
    }

    pub fn brush_of(&self, Part { layer, opacity, .. }: Part<'_>, mode: BlendMode) -> Brush {
        Brush { mode, opacity, fill: layer.fill, alpha_is_fill: layer.alpha_is_fill, is_aseprite: self.is_aseprite }
    }
}

/// Cross-fades each pixel of the canvas toward `target`, by the pixel's level in the mask `shares` times `opacity`.
fn fade_into(canvas: &mut Raster, target: &Raster, shares: &Mask, opacity: f32) {
    let targets = shares.zip(target, |share, pixel| (share, pixel));
    canvas.update(&targets, |below, (share, pixel)| blend::cross_fade(below, pixel, blend::fraction(share) * opacity));
}
