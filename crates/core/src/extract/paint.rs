//! Sets up each layer for one camera, lets the host paint, and adds the result to the frame.

use super::{
    bin::Bin,
    canvas::Canvas,
    draws::{draw_divider, fill_viewport},
    output::LayerOrder,
    retained::{Cursors, Retained},
    still::Nearby,
    threads::ThreadScratch,
};
use crate::{
    camera::{Camera, View},
    extract::Painter,
    frame::{Frame, Key, LayerId, QuadBatch},
    math::Rect,
    scene::Layer,
    stage::Stage,
};

/// Working memory, which the stage keeps from frame to frame.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// These two are indexed by layer id.
    pub bins: Vec<Bin>,
    pub orders: Vec<LayerOrder>,
    pub threads: ThreadScratch,
    /// For each call of [`Painter::stills`] in a frame, then for each layer.
    pub nearby: Vec<Vec<Nearby>>,
    pub retained: Retained,
    /// The still sprites of one layer that are in view and not retained.
    pub unretained: Vec<Key>,
    pub cursors: Cursors,
}

impl Scratch {
    /// `None` if the stage lacks the layer.
    #[inline(always)]
    pub fn bin(&mut self, layer: LayerId) -> Option<&mut Bin> {
        self.bins.get_mut(layer.index()).filter(|bin| bin.canvas.layer == layer)
    }
}

impl Frame {
    /// Empties the frame, ready for [`paint`](Self::paint). `extract` does this itself.
    pub fn begin(&mut self, stage: &Stage) {
        self.size = stage.screen_size;
        self.background = stage.background;
        self.time = stage.time;
        self.materials.retain(|number, _| stage.materials.contains_key(number));
        self.truncated = false;
        self.still_calls = 0;
        // What the last frame did not need is let go, or it would pile up.
        self.spare_quads.clear();
        if std::mem::take(&mut self.has_lent_quads) {
            self.quads.clear();
            self.spare_quads.push(std::mem::take(&mut self.quads));
        }
        stage.scratch.with(|scratch: &mut Scratch| {
            scratch.threads.recycle(&mut self.quads);
            scratch.retained.begin_frame();
        });
        // They are taken from the end, and each list should get back memory of the size that it had.
        self.spare_quads.extend(self.batches.drain(..).rev().filter_map(QuadBatch::into_spare));
        self.draws.clear();
        self.layer_order.clear();
        self.layer_order.extend(stage.layers.iter().map(|(id, _)| id));
        self.textures.clear();
    }

    /// Adds what one camera sees of the sprites that `paint` offers. This is extraction for any ECS, or none.
    ///
    /// ```
    /// use multiplane_core::*;
    ///
    /// let (stage, mut frame) = (Stage::new([320, 180]), Frame::default());
    /// let crate_sprite = Sprite::solid(Color::WHITE, [16.0, 16.0]);
    /// frame.begin(&stage);
    /// frame.paint(&stage, &Camera::default(), |painter| {
    ///     painter.sprite(1, &Transform::at([40.0, 0.0]), &crate_sprite);
    ///     painter.sprite(2, &Transform::at([9000.0, 0.0]), &crate_sprite);
    /// });
    /// assert_eq!(frame.quads.len(), 1);
    /// ```
    pub fn paint(&mut self, stage: &Stage, camera: &Camera, paint: impl FnOnce(&mut Painter<'_>)) {
        self.paint_at(stage, camera, None, paint);
    }

    /// With a `pixel`, keeps only the pickable sprites near it, each in a draw whose slot names its owner.
    pub(super) fn paint_at(
        &mut self,
        stage: &Stage,
        camera: &Camera,
        pixel: Option<[f64; 2]>,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        let view = stage.view(camera);
        if !camera.draws() || view.viewport().size.contains(&0) {
            return;
        }
        let first_draw = self.draws.len();
        if let Some(color) = camera.background {
            let rearmost = stage.layers.iter().next().map_or(LayerId::MAP, |(id, _)| id);
            fill_viewport(self, view.viewport(), color, rearmost);
        }
        let canvas = |id: LayerId, layer: &Layer| {
            let mut canvas = Canvas::new(&view, id, layer);
            canvas.shown &= !camera.hidden_layers.contains(&id);
            pixel.map_or(canvas, |pixel| canvas.picking_at(pixel, layer))
        };
        self.paint_layers(stage, view, camera.state.followed, canvas, paint);
        if let Some(half) = view.half.filter(|_| pixel.is_none()) {
            let frontmost = stage.layers.iter().next_back().map_or(LayerId::DEBUG, |(id, _)| id);
            draw_divider(self, view.viewport(), &half, frontmost);
            self.draws[first_draw..].iter_mut().for_each(|draw| draw.clip = Some(half.clip(view.viewport())));
        }
    }

    /// Paints one layer over a part of the screen, in logical pixels from that part's top left.
    pub(super) fn paint_overlay(
        &mut self,
        stage: &Stage,
        area: Rect,
        overlay: LayerId,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        let view = stage.view(&Camera::default().with_viewport(area));
        let fixed = Canvas::new(&view, overlay, &Layer::new("").with_screen_anchor([0.0; 2]));
        let canvas = |id: LayerId, layer: &Layer| Canvas {
            layer: id,
            tint: layer.tint,
            material: layer.material,
            shown: layer.visible && id == overlay,
            ..fixed
        };
        self.paint_layers(stage, view, None, canvas, paint);
    }

    fn paint_layers(
        &mut self,
        stage: &Stage,
        view: View,
        followed: Option<Key>,
        canvas: impl Fn(LayerId, &Layer) -> Canvas,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        stage.scratch.with(|scratch: &mut Scratch| {
            // A gap among the layers gets the id of another slot, so that no sprite finds it.
            let gap = || Canvas { shown: false, ..canvas(LayerId::MAP, &Layer::new("")) };
            let slots = stage.layers.slots();
            let canvases = slots.iter().map(|slot| slot.as_ref().map_or_else(gap, |(id, layer)| canvas(*id, layer)));
            Bin::set_up_all(&mut scratch.bins, canvases);
            scratch.orders.resize_with(slots.len(), LayerOrder::default);
            for (id, _) in stage.layers.iter() {
                let own = &mut scratch.bins[id.index()].list;
                scratch.orders[id.index()]
                    .from_threads
                    .iter_mut()
                    .chain([own])
                    .for_each(|list| list.reclaim(&mut self.spare_quads));
            }
            // Blocks are freed as frames begin, so a frame that has never begun gets none.
            scratch.retained.is_on = self.accepts_batches && !self.layer_order.is_empty();

            let mut painter = Painter { still_calls: self.still_calls, ..Painter::new(stage, view, followed, scratch) };
            paint(&mut painter);
            self.still_calls = painter.still_calls;
            self.truncated |= painter.truncated;
            scratch.flush(&stage.layers, self);
        });
        self.list_textures(stage);
        for (&number, material) in &stage.materials {
            self.materials.entry(number).or_insert_with(|| material.clone()).copy_from(material);
        }
    }

    fn list_textures(&mut self, stage: &Stage) {
        for texture in stage.textures.iter() {
            match self.textures.iter_mut().find(|listed| listed.id() == texture.id()) {
                Some(listed) => listed.clone_from(texture),
                None => self.textures.push(texture.clone()),
            }
        }
    }
}
