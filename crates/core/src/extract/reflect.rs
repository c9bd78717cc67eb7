//! Paints the mirror images of sprites, for water that is seen from above.

use glam::DVec2;

use super::{canvas::Canvas, painter::Painter, scratch::Scratch, sprite_ref::SpriteRef};
use crate::{
    frame::{Blend, LayerId, Quad},
    math::Rect,
    scene::{Appearance, Layer},
};

impl Painter<'_> {
    /// Whether the view has water that is seen from above.
    #[inline(always)]
    pub(crate) fn has_water(&self) -> bool {
        self.scratch.water_rank.is_some()
    }

    /// Says that a layer has water, so that sprites on nearer layers need mirror images from now on.
    pub(super) fn note_water(&mut self, id: LayerId) {
        let layers = &self.stage.layers;
        let rank = layers.iter().position(|(other, _)| other == id);
        let Some(rank) = rank.filter(|_| self.shown_layer(id).is_some() && !self.is_picking()) else { return };
        let Scratch { bins, reflections, water_rank, spare, .. } = self.scratch;
        let reflections = reflections.get_or_insert_default();
        if water_rank.is_none() {
            std::mem::swap(spare, &mut reflections.spare);
            reflections.set_up(bins.iter().map(|bin| Canvas { shown: false, ..bin.canvas }));
            std::mem::swap(spare, &mut reflections.spare);
        }
        *water_rank = Some(water_rank.map_or(rank, |other| other.min(rank)));
        let is_mirrored = |id: LayerId, layer: &Layer| {
            !layers.is_mask(id) && layer.reflected && layer.screen_anchor.is_none() && layer.water.is_none()
        };
        for (id, _) in layers.iter().skip(rank + 1).filter(|&(id, layer)| is_mirrored(id, layer)) {
            reflections.bins[id.index()].set_canvas(bins[id.index()].canvas);
        }
    }

    /// The layers whose sprites have mirror images, each with the part of the layer that lies over the water which has
    /// been painted so far.
    pub(crate) fn mirrored_layers(&mut self) -> impl Iterator<Item = (LayerId, Rect)> {
        /// Sprites are culled before they are interpolated, so the part grows by this share of the view on each side.
        const SLACK: f64 = 0.125;
        let water = self.water_on_screen();
        let canvases = self.scratch.reflections.iter().flat_map(|own| &own.bins).map(|bin| &bin.canvas);
        canvases.filter(|canvas| canvas.shown).filter_map(move |Canvas { layer, view, window, .. }| {
            let over_water = box_through(water?, |pixel| view.screen_to_layer(pixel));
            let part = Rect::new(window.clamp(over_water.min), window.clamp(over_water.max));
            let part = part.grown(DVec2::from(window.size()) * SLACK);
            Some((*layer, if view.tiling.repeats() { Rect::EVERYTHING } else { part }))
        })
    }

    /// A box of pixels around the water that has been painted, widened by its ripples. Returns `None` if there is none.
    fn water_on_screen(&mut self) -> Option<Rect> {
        let whole_view = self.view.viewport().area();
        let Scratch { bins, orders, contents, .. } = self.scratch;
        let on_layer = |(id, layer): (LayerId, &Layer)| {
            let ripple = layer.water?.ripple.abs();
            let (bin, order) = (&mut bins[id.index()], &orders[id.index()]);
            if order.stills.is_some() || !order.spans.is_empty() {
                return Some(whole_view);
            }
            bin.flush_queue();
            let quads = order.from_threads.iter().chain([&bin.list]).flat_map(|list| &list.quads);
            let bounds = quads.map(Quad::bounds).reduce(|all, next| all.union(&next))?.grown(DVec2::splat(ripple));
            let to_screen = bin.canvas.view.projection.relative_to_screen();
            Some(box_through(bounds, |point| to_screen.transform_point2(point.into()).into()))
        };
        let of_maps = contents.water_maps.first().map(|_| whole_view);
        self.stage.layers.iter().filter_map(on_layer).chain(of_maps).reduce(|all, next| all.union(&next))
    }

    /// Adds a sprite's mirror image about its feet. A sprite that multiplies is a shadow, and has none.
    #[inline]
    pub(crate) fn reflect(&mut self, item: SpriteRef<'_>) {
        let Some(scratch) = &mut self.scratch.reflections else { return };
        if item.sprite.blend == Blend::Multiply
            || item.sprite.appearance == Appearance::Slot
            || item.anchor().depth.is_some()
        {
            return;
        }
        let mut painter = Painter { scratch, mirrors_each_sprite: false, ..*self };
        item.mirrored(self.view.projection.y_sign, |mirrored| painter.add(mirrored));
        self.copy_budget = painter.copy_budget;
        self.truncated = painter.truncated;
    }
}

/// The box around a rectangle's corners after a change of coordinates.
fn box_through(Rect { min, max }: Rect, convert: impl Fn([f64; 2]) -> [f64; 2]) -> Rect {
    let [first, others @ ..] = [min, [max[0], min[1]], max, [min[0], max[1]]].map(convert);
    others.into_iter().fold(Rect::new(first, first), |all, corner| all.union(&Rect::new(corner, corner)))
}
