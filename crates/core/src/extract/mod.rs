//! Turns sprites into a [`Frame`]: culled, copied where layers repeat, sorted and batched.

mod bucket;
mod collate;
mod order;
mod painter;
mod plain;
mod quads;
mod sort;
#[cfg(feature = "hecs")]
pub(crate) mod system;
mod template;
#[cfg_attr(not(feature = "threads"), path = "one_thread.rs")]
mod threads;
mod tiles;

pub use painter::Painter;
#[cfg(feature = "hecs")]
pub(crate) use plain::Upright;

use self::{bucket::Bucket, collate::Collator};
use crate::{Camera, Color, Frame, Key, Layer, LayerCopy, LayerId, LayerView, Rect, Stage, View};

/// The most extra copies of repeating sprites, and cells of tile maps, that one camera looks at.
const COPY_BUDGET: u32 = 16 * LayerCopy::LIMIT;

/// Working memory that a frame keeps, so that refilling it allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// Indexed by layer id.
    canvases: Vec<Canvas>,
    buckets: Vec<Bucket>,
    collators: Vec<Collator>,
    pub crew: threads::Crew,
    #[cfg(feature = "hecs")]
    system: system::Scratch,
}

/// One layer, as the camera being painted sees it.
#[derive(Clone, Copy, Debug)]
struct Canvas {
    view: LayerView,
    /// What to cull against: all that is visible, or just one point of it when picking.
    window: Rect,
    tint: Color,
    y_sort: bool,
    shown: bool,
    /// Whether it is shown with no copies, snapping or picking, so that upright sprites can take the short way.
    plain: bool,
}

impl Canvas {
    fn new(view: &View, layer: &Layer) -> Self {
        let (shown, view) = (layer.visible && layer.shown_within.contains(view.center()), view.layer(layer));
        Self { view, window: view.visible, tint: layer.tint, y_sort: layer.y_sort, shown, plain: false }
    }
}

impl Frame {
    /// Adds what one camera sees of the sprites that `paint` offers. This is extraction without hecs.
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
    pub(crate) fn paint_at(
        &mut self,
        stage: &Stage,
        camera: &Camera,
        pixel: Option<[f64; 2]>,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        let view = stage.view(camera);
        if !camera.enabled || view.viewport().size.contains(&0) {
            return;
        }
        let canvases = &mut self.scratch.canvases;
        canvases.clear();
        canvases.extend(stage.layers.by_id().iter().map(|layer| {
            let mut canvas = Canvas::new(&view, layer);
            if let Some(pixel) = pixel {
                let one_pixel = 1.0 / canvas.view.projection.pixels_per_unit;
                canvas.window = Rect::centered(canvas.view.screen_to_layer(pixel), [one_pixel; 2]);
                canvas.shown &= layer.pickable;
            }
            canvas
        }));
        for id in &camera.hidden_layers {
            if let Some(canvas) = canvases.get_mut(id.index()) {
                canvas.shown = false;
            }
        }
        if let Some(color) = camera.background {
            let rearmost = stage.layers.iter().next().map_or(LayerId::MAP, |(id, _)| id);
            collate::fill_viewport(view.viewport(), color, rearmost, &mut self.quads, &mut self.draws);
        }
        self.paint_canvases(stage, pixel.is_some(), camera.motion.followed, paint);
    }

    /// Paints one layer over a part of the screen, in logical pixels from that part's top left.
    pub(crate) fn paint_overlay(
        &mut self,
        stage: &Stage,
        area: Rect,
        id: LayerId,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        let Some(layer) = stage.layers.get(id) else { return };
        let fixed = Canvas::new(
            &stage.view(&Camera::default().with_viewport(area)),
            &Layer::new("").with_screen_anchor([0.0; 2]),
        );
        self.scratch.canvases.clear();
        self.scratch.canvases.resize(stage.layers.by_id().len(), Canvas { shown: false, ..fixed });
        self.scratch.canvases[id.index()] = Canvas { tint: layer.tint, shown: layer.visible, ..fixed };
        self.paint_canvases(stage, false, None, paint);
    }

    fn paint_canvases(
        &mut self,
        stage: &Stage,
        picking: bool,
        followed: Option<Key>,
        paint: impl FnOnce(&mut Painter<'_>),
    ) {
        let Scratch { canvases, buckets, collators, crew, .. } = &mut self.scratch;
        canvases.iter_mut().for_each(|canvas| {
            canvas.plain = canvas.shown && !picking && !canvas.view.tiling.repeats() && canvas.view.grids.is_none()
        });
        buckets.resize_with(canvases.len(), Bucket::default);
        collators.resize_with(canvases.len(), Collator::default);
        let mut painter = Painter::new(stage, canvases, buckets, Some((crew, collators)));
        (painter.picking, painter.followed) = (picking, followed);
        paint(&mut painter);
        self.truncated |= painter.truncated;
        self.scratch.flush(&stage.layers, &mut self.quads, &mut self.draws);
        self.list_textures(stage);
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
