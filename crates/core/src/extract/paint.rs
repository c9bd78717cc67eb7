//! Adds one view to a frame: sets up each layer for the camera, lets the host paint, and collects the result.

use super::{canvas::Canvas, painter::Painter, scratch::Scratch, setting::ViewSetting, solid, space::Arrangement};
use crate::{
    camera::{Camera, View},
    frame::{Frame, FrameView, LayerId, Quad},
    math::Rect,
    scene::Layer,
    stage::Stage,
};

impl Frame {
    /// Empties the frame, ready for [`paint`](Self::paint), and lets the stage free unused caches. Call this method at
    /// the start of every frame, unless you use `extract`, which calls it for you.
    pub fn begin(&mut self, stage: &Stage) {
        self.size = stage.screen_size;
        self.background = stage.background;
        self.time = stage.time;
        self.truncated = false;
        self.shown_hud.clear();
        self.views.clear();
        self.passes.clear();
        self.draws.clear();
        self.subviews.clear();
        self.subview_passes.clear();
        self.particles.clear();
        self.sprays.clear();
        self.floors.clear();
        self.light_maps.clear();
        self.light_atlas.clear();
        self.gradings.clear();
        self.textures.clear();
        self.materials.retain(|&id, _| stage.materials.get(id).is_some());
        self.layers.clear();
        self.layers.extend(stage.layers.iter().map(|(id, _)| id));
        stage.scratch.with(|scratch: &mut Scratch| {
            scratch.spare.refill(&mut self.batches);
            scratch.retained.begin_frame();
            scratch.art.begin_frame();
            scratch.still_calls = 0;
        });
    }

    /// Adds one camera's view of the sprites that the `paint` closure passes to the painter. This method does the work
    /// of `extract` for a host with another ECS, or with none.
    ///
    /// ```
    /// use multiplane_core::*;
    ///
    /// let stage = Stage::new([320, 180]);
    /// let mut frame = Frame::default();
    /// let crate_sprite = Sprite::solid(Color::WHITE, [16.0, 16.0]);
    /// frame.begin(&stage);
    /// frame.paint(&stage, &Camera::default(), |painter| {
    ///     painter.sprite(1, &Transform::at([40.0, 0.0]), &crate_sprite);
    ///     painter.sprite(2, &Transform::at([9000.0, 0.0]), &crate_sprite);
    /// });
    /// assert_eq!(frame.quad_count(), 1);
    /// ```
    pub fn paint(&mut self, stage: &Stage, camera: &Camera, paint: impl FnOnce(&mut Painter<'_>)) {
        // Every stage has layers, so a frame that lists none has never been begun.
        if self.layers.is_empty() {
            self.begin(stage);
        }
        // A host may paint one view in several calls, and each call may add to the HUD.
        let viewport = stage.view(camera).viewport();
        if self.views.last().is_some_and(|last| last.viewport == viewport) {
            self.shown_hud.clear();
        }
        self.paint_at(stage, camera, None, paint);
    }

    /// Paints a camera's view. With a `pixel`, paints for picking: only the pickable sprites at that pixel are kept,
    /// each in its own draw, whose `slot` holds the sprite's key.
    pub(crate) fn paint_at(
        &mut self,
        stage: &Stage,
        camera: &Camera,
        pixel: Option<[f64; 2]>,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        let mut view = stage.view(camera);
        let target = camera.target.and_then(|image| stage.textures.placements().of(&image)).map(|(texture, _)| texture);
        if !camera.draws() || view.viewport().size.contains(&0) || camera.target.is_some() && target.is_none() {
            // The image of a camera that is turned off is blank.
            self.views.extend(target.map(|_| FrameView { target, ..FrameView::new(view.viewport(), 0..0) }));
            return;
        }
        let covers = |other: &FrameView| {
            other.target == target && other.clip.is_none() && other.viewport.overlaps(&view.viewport())
        };
        let setting = ViewSetting::of(stage, camera, !self.views.iter().any(covers));
        view.lens.fog = setting.fog;
        let viewport = view.viewport();
        let first_pass = self.passes.len();
        let add_solid = |frame: &mut Self, layer: Option<(LayerId, &Layer)>, quad: Quad| {
            let mut quads = stage.scratch.with(|scratch: &mut Scratch| scratch.spare.take_empty(1));
            quads.push(quad);
            solid::add_pass(frame, viewport, layer.map_or(LayerId::MAP, |(id, _)| id), quads);
        };
        if let Some(color) = if pixel.is_some() { camera.background } else { setting.backdrop } {
            add_solid(self, stage.layers.iter().next(), solid::background(viewport, color));
        }
        let has_masks = pixel.is_some() && stage.layers.iter().any(|(_, layer)| layer.mask.is_some());
        let mut shown_hud = std::mem::take(&mut self.shown_hud);
        let canvas = |id: LayerId, layer: &Layer| {
            let mut canvas = Canvas::new(&view, id, layer);
            canvas.shown &=
                camera.shows(id) && !(layer.screen_anchor.is_some() && stage.skips_hud(camera, id, &shown_hud));
            canvas.shown &= !(has_masks && stage.layers.is_mask(id));
            pixel.map_or(canvas, |pixel| canvas.picking_at(pixel, layer))
        };
        self.paint_layers(stage, view, Some((camera, &setting)), canvas, paint);
        shown_hud.extend(stage.hud_shown_by(camera));
        self.shown_hud = shown_hud;
        let half = view.half.filter(|_| pixel.is_none());
        if let Some(half) = &half {
            add_solid(self, stage.layers.iter().next_back(), solid::divider(viewport, half));
        }
        let clip = half.map(|half| half.clip(viewport));
        self.views.push(FrameView { target, clip, ..FrameView::new(viewport, first_pass..self.passes.len()) });
    }

    /// Paints one layer as an overlay on `area` of the screen. Coordinates are logical pixels from the area's top left
    /// corner.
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
        let first_pass = self.passes.len();
        self.paint_layers(stage, view, None, canvas, paint);
        self.views.push(FrameView::new(view.viewport(), first_pass..self.passes.len()));
    }

    fn paint_layers(
        &mut self,
        stage: &Stage,
        view: View,
        camera: Option<(&Camera, &ViewSetting)>,
        canvas: impl Fn(LayerId, &Layer) -> Canvas,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        stage.scratch.with(|scratch: &mut Scratch| {
            // The empty slot of a removed layer gets a hidden canvas, with an id that belongs to another slot, so that
            // no sprite matches it.
            let gap = || Canvas { shown: false, ..canvas(LayerId::MAP, &Layer::new("")) };
            let slots = stage.layers.slots().iter();
            scratch.set_up(slots.map(|slot| slot.as_ref().map_or_else(gap, |(id, layer)| canvas(*id, layer))));

            let mut painter = Painter::new(stage, view, camera.and_then(|(camera, _)| camera.state.followed), scratch);
            if let Some((_, setting)) = camera {
                painter.light_level = setting.light_level;
                stage
                    .layers
                    .iter()
                    .filter(|(_, layer)| layer.water.is_some())
                    .for_each(|(id, _)| painter.note_water(id));
            }
            paint(&mut painter);
            stage.bursts.iter().filter(|_| camera.is_some()).for_each(|burst| painter.emitter(burst));
            self.truncated |= painter.truncated;

            let first_pass = self.passes.len();
            scratch.flush(&stage.layers, self);
            if let Some((_, setting)) = camera {
                Arrangement::arrange_if_needed(self, first_pass, scratch, (stage, &view), setting);
            }
        });
        self.list_textures(stage);
        for (id, material) in stage.materials.iter() {
            self.materials.entry(id).or_insert_with(|| material.clone()).copy_from(material);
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
