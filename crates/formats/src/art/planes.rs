//! Sorts a document's layers into parallax planes, and warns where that changes the picture.
//!
//! 1. Each top-level layer or group becomes a plane.
//! 2. A group is split into several sprites if its layers blend with other planes, or lie far apart.
//! 3. A layer with a blend mode that renderers lack is painted on the sprites behind it, and so scrolls with them.

use multiplane_core::Blend;

use super::{
    Art, ArtLayer, Clipping, Content, Document, Edges, Plane, PlaneSprite, Raster, Source, compose::Composer,
    document::PAINTED_WITH, part::Part,
};
use crate::{
    blend::{self, BlendMode, Brush},
    problem::{Fault, quoted},
    texel_budget::{TexelBudget, texels_in},
};

/// A layer is painted on the sprites behind it, nearest first, until at most this fraction of the layer is left over.
const LEFT_OVER: f64 = 0.05;
/// A layer uses the renderer's additive blend if that is at most this many levels of 255 too bright, on average.
const MAX_ERROR: f64 = 3.0;
/// A group is split into one sprite for each layer if its picture has more pixels than this and is mostly empty.
const LARGE_TEXELS: u64 = 1 << 20;
/// A picture is mostly empty if its bounding box is more than this many times as large as its painted area.
const SPARSITY: u64 = 16;

/// A sprite under construction, on which later layers may still be painted.
struct DraftSprite<'a> {
    plane: usize,
    is_visible: bool,
    layer: &'a ArtLayer,
    /// The layer's picture, before other layers are painted on it.
    picture: Raster,
    opacity: f32,
    blend: Blend,
    /// The names of the layers that are painted on this sprite.
    painted_with: Vec<&'a str>,
}

struct Planner<'a> {
    canvas: [u32; 2],
    composer: Composer<'a>,
    /// The sprites so far, back to front.
    sprites: Vec<DraftSprite<'a>>,
    /// The index of the plane that is being filled.
    plane: usize,
    /// Whether the plane that is being filled is visible.
    is_visible: bool,
    has_backdrop: bool,
    needs_white_paper: bool,
    /// The memory budget for the sprites' pictures.
    kept: TexelBudget,
    warnings: Vec<String>,
}

/// Sorts a document into planes. Returns the art, and the text of each warning.
pub(super) fn of(mut document: Document) -> Result<(Art, Vec<String>), Fault> {
    let mut work = TexelBudget::default();
    let mut planner = Planner {
        canvas: document.size,
        composer: Composer::new(&mut work, document.is_aseprite),
        sprites: Vec::new(),
        plane: 0,
        is_visible: true,
        has_backdrop: false,
        needs_white_paper: false,
        kept: TexelBudget::default(),
        warnings: std::mem::take(&mut document.warnings),
    };
    let tops = top_level(&document.layers);
    for (index, &top) in tops.iter().enumerate() {
        planner.plane = index;
        planner.is_visible = top.layer.is_visible;
        planner.add(top)?;
    }
    let edges_of = |sprite: &DraftSprite<'_>| Edges::of(document.size, |x, y| sprite.picture.at([x, y]));
    let plane_of = |sprites: &[DraftSprite<'_>]| Plane {
        name: tops[sprites[0].plane].layer.name.clone(),
        is_visible: sprites[0].is_visible,
        width: document.size[0].into(),
        edges: sprites.iter().map(edges_of).max().unwrap_or(Edges::Clear),
        depth: None,
        sprites: sprites.iter().map(DraftSprite::finished).collect(),
    };
    let planes = planner.sprites.chunk_by(|a, b| a.plane == b.plane).map(plane_of).collect();
    let Document { size, is_aseprite: is_pixel_art, .. } = document;
    let art = Art { is_pixel_art, needs_white_paper: planner.needs_white_paper, ..Art::new(size, planes) };
    Ok((art, planner.warnings))
}

/// The parts that become planes. A group that holds all the visible art, as an artboard does, would give only one
/// plane, so the group's members take its place.
fn top_level(layers: &[ArtLayer]) -> Vec<Part<'_>> {
    let shows = |part: &Part<'_>| part.layer.is_visible && part.layer.has_paint();
    let is_alone = Part::all_of(layers).filter(shows).count() == 1;
    let opens = |part: &Part<'_>| is_alone && shows(part) && part.can_open() && part.strength() == 1.0;
    Part::all_of(layers)
        .flat_map(|part| if opens(&part) { top_level(part.layer.members()) } else { vec![part] })
        .collect()
}

impl<'a> Planner<'a> {
    fn add(&mut self, part: Part<'a>) -> Result<(), Fault> {
        let can_open = part.can_open() && !part.holds_knockout();
        if part.blends_through() {
            if can_open {
                return self.open(part);
            }
            self.warn(part, "is masked, clipped or has a knockout, so its layers do not blend with other planes");
        }
        let picture = self.composer.picture_of(part)?;
        if can_open && part.strength() == 1.0 && !part.members().any(Part::blends) && self.is_mostly_empty(&picture) {
            drop(picture);
            return self.open(part);
        }
        if part.layer.knockout.is_some() {
            self.cut_holes(part)?;
        }
        let Some(mode) = part.layer.mode.formula.filter(|_| !picture.is_blank()) else { return Ok(()) };
        if mode.erases() {
            return self.cut_holes(part);
        }
        match self.blend_for(part, mode, &picture)? {
            Some(blend) => self.add_sprite(part, picture, blend),
            None => self.paint_behind(part, picture),
        }
    }

    fn open(&mut self, group: Part<'a>) -> Result<(), Fault> {
        if group.strength() < 1.0 {
            self.warn(group, "is pass-through, so its opacity goes to each layer, and they show through each other");
        }
        for mut member in group.members() {
            member.opacity *= group.strength();
            self.add(member)?;
        }
        Ok(())
    }

    fn is_mostly_empty(&self, picture: &Raster) -> bool {
        texels_in(picture.trimmed_area(self.canvas).size) > LARGE_TEXELS.max(SPARSITY * picture.tiled_texels())
    }

    /// The renderer's blend mode that reproduces the editor's picture, or `None` if no mode does.
    fn blend_for(&mut self, part: Part<'_>, mode: BlendMode, picture: &Raster) -> Result<Option<Blend>, Fault> {
        Ok(match mode {
            _ if part.layer.clipping == Clipping::ToStack => None,
            BlendMode::Normal => Some(Blend::Normal),
            // With nothing behind the layer, every blend mode gives the layer's own colours.
            _ if self.behind().next().is_none() => Some(Blend::Normal),
            BlendMode::Multiply => Some(Blend::Multiply),
            BlendMode::Screen => Some(Blend::Screen),
            BlendMode::Addition if part.opacity < 1.0 && self.adds_too_much(part, picture)? => None,
            BlendMode::Addition | BlendMode::Plus => Some(Blend::Add),
            _ => None,
        })
    }

    /// Whether the renderer's additive blend would be visibly brighter than the editor's. An editor clamps the sum to
    /// white before applying opacity, and a renderer clamps afterwards, so the two differ over a bright backdrop.
    fn adds_too_much(&mut self, part: Part<'_>, picture: &Raster) -> Result<bool, Fault> {
        let mut backdrop = Raster::default();
        for index in self.behind().collect::<Vec<_>>() {
            let sprite = &self.sprites[index];
            let covered = sprite.picture.under(picture);
            self.composer.count(&covered)?;
            backdrop.draw(&covered, Brush { mode: mode_of(sprite.blend), opacity: sprite.opacity, ..Brush::PLAIN });
        }
        let in_editor = self.composer.brush_of(part, BlendMode::Addition);
        let in_renderer = Brush { opacity: 1.0, fill: part.strength(), ..in_editor };
        let excess = picture.zip(&backdrop, |above, below| {
            let [wanted, drawn] = [in_editor, in_renderer].map(|brush| blend::composite(below, above, brush));
            (0..3).map(|channel| drawn[channel].abs_diff(wanted[channel])).max().unwrap_or(0)
        });
        Ok(excess.sum(|levels| levels) as f64 > MAX_ERROR * picture.coverage())
    }

    fn add_sprite(&mut self, part: Part<'a>, picture: Raster, blend: Blend) -> Result<(), Fault> {
        let layer = part.layer;
        let sprite = self.draft(part, picture, blend)?;
        if sprite.opacity == 0.0 && layer.knockout.is_some() {
            return Ok(());
        }
        if blend != Blend::Normal && !self.has_backdrop {
            let mode = quoted(&layer.mode.name);
            let cause = "and no opaque layer behind it, so it also blends with the background";
            self.warn(part, &format!("has the blend mode {mode} {cause}"));
            self.needs_white_paper |= blend == Blend::Multiply && self.is_visible;
        }
        let overlay_blends = layer.fill < 1.0 && layer.overlays.iter().any(|overlay| overlay.mode != BlendMode::Normal);
        if part.has_unfilled_paint() && (blend != Blend::Normal || overlay_blends) {
            self.warn(part, "blends with other planes as one picture with its overlay and clipped layers");
        }
        let covers = sprite.opacity == 1.0 && sprite.picture.coverage() == texels_in(self.canvas) as f64;
        self.has_backdrop |= covers && blend == Blend::Normal && self.is_visible;
        self.sprites.push(sprite);
        Ok(())
    }

    fn draft(&mut self, part: Part<'a>, picture: Raster, blend: Blend) -> Result<DraftSprite<'a>, Fault> {
        self.kept.for_scenery().spend_texels(picture.stored_texels())?;
        Ok(DraftSprite {
            plane: self.plane,
            is_visible: self.is_visible,
            layer: part.layer,
            picture,
            opacity: if part.has_unfilled_paint() { part.opacity } else { part.strength() },
            blend,
            painted_with: Vec::new(),
        })
    }

    /// Paints a layer on the nearest sprites behind it. Sprites farther back are left alone, since they would show a
    /// second copy of the layer as they scroll.
    fn paint_behind(&mut self, part: Part<'a>, picture: Raster) -> Result<(), Fault> {
        let whole = picture.coverage();
        let mut left_over = picture.clone();
        let mut left_over_coverage = whole;
        let mut targets = Vec::new();
        for index in self.behind().rev().collect::<Vec<_>>() {
            let sprite = &self.sprites[index];
            let covered = sprite.picture.under(&left_over);
            if sprite.blend != Blend::Normal || covered.is_blank() {
                continue;
            }
            self.composer.count(&covered)?;
            let before = left_over.under(&covered).coverage();
            left_over.draw(&covered, Brush { mode: BlendMode::Erase, opacity: sprite.opacity, ..Brush::PLAIN });
            let taken = before - left_over.under(&covered).coverage();
            left_over_coverage -= taken;
            targets.extend((taken > 0.0).then_some(index));
            if left_over_coverage <= LEFT_OVER * whole {
                break;
            }
        }

        targets.iter().for_each(|&index| self.sprites[index].painted_with.push(&part.layer.name));
        if part.layer.clipping == Clipping::ToStack {
            return Ok(());
        }
        // With nothing behind the layer, every blend mode gives the layer's own colours.
        let Some(&farthest) = targets.last() else { return self.add_sprite(part, picture, Blend::Normal) };
        if left_over_coverage > LEFT_OVER * whole {
            let plane = self.sprites[farthest].plane;
            let sprite = DraftSprite { plane, ..self.draft(part, picture, Blend::Normal)? };
            self.sprites.insert(farthest, sprite);
        }
        let mode = quoted(&part.layer.mode.name);
        let remedy = match part.layer.mode.formula {
            Some(BlendMode::Addition) => "; at full opacity, with less fill or a darker colour, it scrolls by itself",
            _ => "",
        };
        let outcome = "so it is painted on the layers behind it, and scrolls with them";
        self.warn(part, &format!("has the blend mode {mode}, {outcome}{remedy}"));
        Ok(())
    }

    /// Applies an eraser or knockout layer to every sprite behind it, except Photoshop's Background layer.
    fn cut_holes(&mut self, part: Part<'a>) -> Result<(), Fault> {
        let shape = self.composer.content_of(part)?;
        let reaches_everywhere = part.layer.mode.formula == Some(BlendMode::EraseOutside);
        for index in self.behind().collect::<Vec<_>>() {
            let sprite = &mut self.sprites[index];
            let covered = sprite.picture.under(&shape);
            self.composer.count(&covered)?;
            if !sprite.layer.is_background && (reaches_everywhere || !covered.is_blank()) {
                sprite.painted_with.push(&part.layer.name);
            }
        }
        Ok(())
    }

    /// The indices of the sprites that show behind the next sprite. A hidden plane does not interact with other planes.
    fn behind(&self) -> impl DoubleEndedIterator<Item = usize> {
        let is_seen = |sprite: &DraftSprite<'_>| sprite.plane == self.plane || sprite.is_visible && self.is_visible;
        self.sprites.iter().enumerate().filter(move |(_, sprite)| is_seen(sprite)).map(|(index, _)| index)
    }

    fn warn(&mut self, part: Part<'_>, predicate: &str) {
        let kind = if matches!(part.layer.content, Content::Group { .. }) { "group" } else { "layer" };
        if self.is_visible {
            self.warnings.push(format!("the {kind} {} {predicate}", quoted(&part.layer.name)));
        }
    }
}

impl DraftSprite<'_> {
    fn finished(&self) -> PlaneSprite {
        let names = [&[self.layer.name.as_str()], &self.painted_with[..]].concat();
        PlaneSprite { source: Source::Layer(names.join(PAINTED_WITH)), opacity: self.opacity, blend: self.blend }
    }
}

fn mode_of(blend: Blend) -> BlendMode {
    match blend {
        Blend::Multiply => BlendMode::Multiply,
        Blend::Screen => BlendMode::Screen,
        Blend::Add => BlendMode::Plus,
        _ => BlendMode::Normal,
    }
}
