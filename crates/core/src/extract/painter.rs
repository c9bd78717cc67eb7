//! Works out where each copy of a sprite is, and passes the copy to the bin of the sprite's layer.

use glam::DVec2;

use super::{
    bin::Bin,
    canvas::Canvas,
    contents::DeepSprite,
    order::{FamilyOrder, SortKey},
    scratch::Scratch,
    sprite_ref::Anchor,
};
use crate::{
    camera::{Projection, View},
    extract::SpriteRef,
    frame::{Key, LayerId},
    math::Rect,
    parallax::LayerCopy,
    scene::{Appearance, Floor, Layer, Placements, ReadTransform, Shape, Sprite},
    stage::Stage,
};

/// The limit, for one camera, on the total of extra copies of repeating sprites and of tile map cells to visit.
const COPY_BUDGET: u32 = 16 * LayerCopy::LIMIT;

/// Collects the sprites and tile maps for one camera, in any order. [`Frame::paint`](crate::Frame::paint) provides a
/// painter.
#[derive(Debug)]
pub struct Painter<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) view: View,
    /// The sprite that the camera follows.
    pub(crate) followed: Option<Key>,
    pub(super) scratch: &'a mut Scratch,
    pub(super) copy_budget: u32,
    pub(super) truncated: bool,
    /// Whether adding a sprite adds its mirror image too. The systems in `ecs` paint those in a loop of their own.
    pub(crate) mirrors_each_sprite: bool,
    /// The factor on the intensity of every light.
    pub(super) light_level: f64,
}

impl<'a> Painter<'a> {
    pub(super) fn new(stage: &'a Stage, view: View, followed: Option<Key>, scratch: &'a mut Scratch) -> Self {
        Self {
            stage,
            view,
            followed,
            scratch,
            copy_budget: COPY_BUDGET,
            truncated: false,
            mirrors_each_sprite: true,
            light_level: 1.0,
        }
    }

    pub(super) fn is_picking(&self) -> bool {
        self.scratch.bins[0].canvas.picking
    }

    /// A layer's settings, if this camera shows the layer.
    pub(super) fn shown_layer(&mut self, id: LayerId) -> Option<&'a Layer> {
        self.scratch.bin(id).filter(|bin| bin.canvas.shown).and(self.stage.layers.get(id))
    }

    /// The canvas of a layer that is shown, or of a plane at `depth` with that layer's settings.
    #[inline]
    pub(super) fn canvas_for(&self, id: LayerId, layer: &Layer, depth: Option<f64>) -> Canvas {
        depth.map_or(self.scratch.bins[id.index()].canvas, |depth| Canvas::at_depth(&self.view, id, layer, depth))
    }

    /// Adds a floor.
    pub fn floor(&mut self, floor: &Floor) {
        if self.shown_layer(floor.layer).is_some() && !self.is_picking() {
            self.scratch.contents.floors.push(*floor);
        }
    }

    /// Adds a sprite, unless the sprite is hidden or out of view. The low 32 bits of `key` break ties in the draw
    /// order, so pass an entity's bits or any other number that stays the same from frame to frame.
    #[inline(always)]
    pub fn sprite(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite) {
        let key = key.into();
        if !self.queues().add(&SpriteRef::new(key, transform, sprite)) {
            self.place_alone(key, transform, sprite);
        }
        if self.has_water() && self.mirrors_each_sprite {
            self.reflect(SpriteRef::new(key, transform, sprite));
        }
    }

    /// Adds a sprite that may have an animation, a mosaic, a flash, a parent, a drift or a depth.
    #[inline]
    pub fn add(&mut self, item: SpriteRef<'_>) {
        if !self.queues().add(&item) {
            self.place(item);
        }
        if self.has_water() && self.mirrors_each_sprite {
            self.reflect(item);
        }
    }

    /// Adds a sprite that fills the camera's view of its layer, however the camera moves. The sprite keeps its shape,
    /// and what does not fit is cut off.
    pub fn fill(&mut self, key: impl Into<Key>, sprite: &Sprite) {
        let Some(bin) = self.scratch.bin(sprite.layer).filter(|bin| bin.canvas.shown && sprite.visible) else { return };
        let Projection { center, rotation, .. } = bin.canvas.view.projection;
        let (view, own) = (bin.canvas.view.projection.size(), DVec2::from(sprite.size));
        let size = if own.min_element() > 0.0 { own * (view / own).max_element() } else { view };
        let shape = Shape { center, half: size * 0.5, rotation, flip: sprite.flip };
        bin.flush_queue();
        bin.add(self.stage, key.into(), center.y, &shape, sprite.appearance, sprite);
    }

    #[inline(always)]
    pub(crate) fn queues(&mut self) -> Queues<'_> {
        Queues { bins: &mut self.scratch.bins, placements: self.stage.textures.placements(), time: self.stage.time }
    }

    /// The fallback for a sprite that could not be queued. A separate function keeps the building of a [`SpriteRef`]
    /// out of the caller's hot loop.
    #[cold]
    #[inline(never)]
    fn place_alone(&mut self, key: Key, transform: &impl ReadTransform, sprite: &Sprite) {
        self.place(SpriteRef::new(key, transform, sprite));
    }

    /// The general path, which places any kind of sprite without SIMD.
    #[inline(never)]
    fn place(&mut self, item: SpriteRef<'_>) {
        if let Some(depth) = item.anchor().depth {
            return self.place_at_depth(item, depth);
        }
        let Some(bin) = self.scratch.bin(item.sprite.layer) else { return };
        if !(bin.canvas.shown && item.sprite.visible && item.parent.is_none_or(|parent| parent.visible)) {
            return;
        }
        bin.flush_queue();
        let frame = item.animation.and_then(|animation| animation.frame_at(self.stage.time));
        let sprite = Sprite {
            appearance: frame.map_or(item.sprite.appearance, Appearance::Image),
            color: item.color(),
            ..*item.sprite
        };
        let item = SpriteRef { sprite: &sprite, ..item };

        let view = &bin.canvas.view;
        let anchor = item.anchor();
        let first = bin.list.quads.len();
        let mut shape = sprite.shape(&item.pose_in_world(), view.projection.y_sign);
        if let Some(grids) = view.grids {
            let step = if anchor.sub_pixel || self.followed == Some(anchor.key) { grids.scroll } else { grids.art };
            shape.snap(anchor.position.into(), step, grids.art);
        }
        if view.tiling.repeats() || anchor.drift.is_some() {
            self.add_copies(&item, &anchor, &shape);
        } else {
            add_one(bin, self.stage, &item, anchor.position[1], &shape);
        }
        self.scratch.bins[sprite.layer.index()].open_queue();
        if let Some(child) = item.child_order() {
            self.scratch.bins[sprite.layer.index()].list.keys.join_family(first, child);
        }
    }

    /// Places a sprite on a plane of its own. The bin of the deep sprites stands in for the layer's bin meanwhile.
    fn place_at_depth(&mut self, item: SpriteRef<'_>, depth: f64) {
        let id = item.sprite.layer;
        let Some(layer) = self.shown_layer(id).filter(|_| depth > 0.0 && depth.is_finite()) else { return };
        let own = &mut self.scratch.bins[id.index()];
        let mut canvas = Canvas::at_depth(&self.view, id, layer, depth);
        if own.canvas.picking {
            canvas = canvas.picking_at(own.canvas.view.layer_to_screen(own.canvas.window.center()), layer);
        }
        let mut bin = self.scratch.contents.deep.bin.take().unwrap_or_else(|| Box::new(Bin::new(canvas)));
        bin.set_canvas(canvas);
        let first = bin.list.quads.len();
        std::mem::swap(own, &mut bin);
        item.scaled(1.0 / depth, |scaled| self.place(scaled));
        std::mem::swap(&mut self.scratch.bins[id.index()], &mut bin);

        let deep = &mut self.scratch.contents.deep;
        let quads = first..deep.bin.insert(bin).list.quads.len();
        if !quads.is_empty() {
            let order = match item.child_order() {
                Some(child) => (SortKey::new(child.z, 0.0, child.tie_break).rank, child.family),
                None => (SortKey::new(item.sprite.z, 0.0, item.key.0 as u32).rank, FamilyOrder::ROOT),
            };
            deep.sprites.push(DeepSprite {
                layer: id,
                depth,
                order,
                pixels_per_unit: canvas.view.pixels_per_unit(),
                quads,
            });
        }
    }

    fn add_copies(&mut self, item: &SpriteRef<'_>, anchor: &Anchor<'_>, shape: &Shape) {
        let bin = &mut self.scratch.bins[item.sprite.layer.index()];
        let Canvas { view, window, .. } = &bin.canvas;
        let reach = anchor.drift.map_or(DVec2::ZERO, |drift| drift.reach().into());
        let range = Rect::around(shape.center, DVec2::from(shape.bounds().size()) * 0.5 + reach);
        let copies = view.tiling.copies(&range, window, &view.visible);
        self.truncated |= copies.truncated;
        for (index, copy) in copies.iter().enumerate() {
            if index > 0 {
                let Some(left) = self.copy_budget.checked_sub(1) else {
                    self.truncated = true;
                    return;
                };
                self.copy_budget = left;
            }
            let mut shape = copy.apply_to_shape(shape);
            let home = copy.apply(anchor.position);
            let offset = anchor.drift.map_or(DVec2::ZERO, |drift| {
                drift.offset_of_copy(anchor.eased_drift, anchor.position, copy, &bin.canvas.view)
            });
            shape.center += offset;
            add_one(bin, self.stage, item, home[1] + offset.y, &shape);
        }
    }
}

/// The few fields of a painter that queueing a sprite needs, so that a hot loop can keep them in registers.
pub(crate) struct Queues<'a> {
    bins: &'a mut [Bin],
    placements: Placements<'a>,
    time: f64,
}

impl Queues<'_> {
    /// Whether the camera leaves out a layer, so that its sprites need no further work.
    #[inline(always)]
    pub fn hides(&self, layer: LayerId) -> bool {
        self.bins.get(layer.index()).is_none_or(|bin| !bin.canvas.shown)
    }

    /// Queues a sprite for SIMD. Returns false, having done nothing, if the sprite has to go through [`Painter::add`]
    /// instead: it has a mosaic, a drift or a depth, its layer repeats or snaps to pixels, or it starts a new style.
    #[inline(always)]
    pub fn add(&mut self, item: &SpriteRef<'_>) -> bool {
        let SpriteRef { sprite, animation, mosaic: None, flash, parent, .. } = *item else { return false };
        if item.anchor().drift.is_some()
            || item.anchor().depth.is_some()
            || parent.is_some_and(|parent| !parent.visible || parent.opacity < u8::MAX)
        {
            return false;
        }
        let Some(bin) = self.bins.get_mut(sprite.layer.index()) else { return false };
        let image = match animation {
            Some(animation) => animation.image_at(self.time),
            None => sprite.appearance.image(),
        };
        let Some(image) = image else { return false };
        let Some(placement) = self.placements.of(image) else { return false };
        let flash = flash.and_then(|flash| flash.color_at(self.time));
        // On a translucent layer, the queue would round a flash's alpha differently from the general path.
        if flash.is_some() && bin.canvas.tint.a != u8::MAX {
            return false;
        }
        bin.enqueue(item.key.0 as u32, &item.pose_in_world(), sprite, placement, item.child_order(), flash)
    }
}

fn add_one(bin: &mut Bin, stage: &Stage, item: &SpriteRef<'_>, y: f64, shape: &Shape) {
    let first = bin.list.quads.len();
    match item.mosaic {
        Some(mosaic) => bin.add_mosaic(stage, item.key, y, shape, item.sprite, mosaic),
        None => bin.add(stage, item.key, y, shape, item.sprite.appearance, item.sprite),
    }
    if let Some(color) = item.flash.and_then(|flash| flash.color_at(stage.time)) {
        bin.add_silhouettes(first, color);
    }
}
