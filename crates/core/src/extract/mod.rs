//! Turns sprites into a [`Frame`]: culled, copied where layers repeat, sorted and batched.

mod batch;
mod quads;
#[cfg(feature = "hecs")]
pub(crate) mod system;

use glam::DVec2;

use self::batch::{Bucket, Style};
use crate::{
    Camera, Color, Drift, Frame, Layer, LayerCopy, LayerId, LayerView, Look, ReadTransform, Rect, Sprite, Stage,
    Transform, View, sprite::Shape,
};

/// The most extra copies that one camera draws, over all its repeating sprites.
const COPY_BUDGET: u32 = 4 * LayerCopy::LIMIT;

/// Working memory that a frame keeps, so that refilling it allocates nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// Indexed by layer id.
    canvases: Vec<Canvas>,
    buckets: Vec<Bucket>,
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
}

impl Canvas {
    fn new(view: &View, layer: &Layer) -> Self {
        let view = view.layer(layer);
        Self { view, window: view.visible, tint: layer.tint, y_sort: layer.y_sort, shown: layer.visible }
    }
}

/// Takes the sprites of one camera, in any order. See [`Frame::paint`].
#[derive(Debug)]
pub struct Painter<'a> {
    stage: &'a Stage,
    canvases: &'a [Canvas],
    buckets: &'a mut [Bucket],
    copy_budget: u32,
    truncated: bool,
    picking: bool,
}

/// A drifting prop's settings, and its eased offset if it has one yet.
type Drifting<'a> = (&'a Drift, Option<[f64; 2]>);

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
        let Self { quads, draws, scratch: Scratch { canvases, buckets, .. }, .. } = self;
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
        buckets.resize_with(canvases.len(), Bucket::default);

        let picking = pixel.is_some();
        let mut painter = Painter { stage, canvases, buckets, copy_budget: COPY_BUDGET, truncated: false, picking };
        paint(&mut painter);
        self.truncated |= painter.truncated;

        if let Some(color) = camera.background {
            let rearmost = stage.layers.iter().next().map_or(LayerId::MAP, |(id, _)| id);
            batch::fill_viewport(view.viewport(), color, rearmost, quads, draws);
        }
        for (id, _) in stage.layers.iter() {
            buckets[id.index()].flush(id, &canvases[id.index()].view.projection, quads, draws);
        }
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

impl Painter<'_> {
    /// Adds a sprite, if it shows. The low 32 bits of `key` break ties in the order, so pass an entity's bits or any
    /// other number that stays the same from frame to frame.
    #[inline]
    pub fn sprite(&mut self, key: u64, transform: &impl ReadTransform, sprite: &Sprite) {
        self.place(key, &Transform::read(transform), sprite, None);
    }

    #[inline]
    fn place(&mut self, key: u64, pose: &Transform, sprite: &Sprite, drifting: Option<Drifting<'_>>) {
        let Some(canvas) = self.canvases.get(sprite.layer.index()) else { return };
        if !(canvas.shown && sprite.visible) {
            return;
        }
        let shape = sprite.shape(pose, canvas.view.projection.y_sign);
        if canvas.view.tiling.repeats() || drifting.is_some() {
            self.place_copies(key, pose.position, sprite, &shape, drifting);
        } else if shape.bounds().overlaps(&canvas.window) {
            self.stamp(key, pose.position[1], sprite, &shape);
        }
    }

    fn place_copies(
        &mut self,
        key: u64,
        home: [f64; 2],
        sprite: &Sprite,
        shape: &Shape,
        drifting: Option<Drifting<'_>>,
    ) {
        let Canvas { view, window, .. } = &self.canvases[sprite.layer.index()];
        let reach = drifting.map_or(DVec2::ZERO, |(drift, _)| drift.reach().into());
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
            let (mut shape, copied_home) = (shape.copied(&copy), copy.apply(home));
            let mut y = copied_home[1];
            if let Some((drift, eased)) = drifting {
                let nearest = view.nearest_copy(home).apply(home);
                let is_nearest =
                    (0..2).all(|axis| (nearest[axis] - copied_home[axis]).abs() <= view.tiling.period[axis] * 1e-6);
                let offset = eased.filter(|_| is_nearest).unwrap_or_else(|| drift.goal(copied_home, view));
                shape.center += DVec2::from(offset);
                y += offset[1];
            }
            if shape.bounds().overlaps(window) {
                self.stamp(key, y, sprite, &shape);
            }
        }
    }

    #[inline]
    fn stamp(&mut self, key: u64, y: f64, sprite: &Sprite, shape: &Shape) {
        if !(shape.half.is_finite() && shape.half.min_element() > 0.0) {
            return;
        }
        let (canvas, bucket) = (&self.canvases[sprite.layer.index()], &mut self.buckets[sprite.layer.index()]);
        let projection = &canvas.view.projection;
        let order = batch::order(sprite.z, if canvas.y_sort { y * projection.y_sign } else { 0.0 }, key as u32);
        let color = if canvas.tint == Color::WHITE { sprite.color } else { sprite.color.tinted(canvas.tint) };
        let placed = quads::Placed::new(shape, projection, color);
        let style = Style {
            texture: None,
            filter: sprite.filter.unwrap_or(self.stage.filter),
            blend: sprite.blend,
            material: sprite.material,
            slot: (self.picking || sprite.look == Look::Slot).then_some(key),
            empty: sprite.look == Look::Slot && !self.picking,
        };
        let Look::Image(image) = sprite.look else {
            return bucket.push(order, placed.solid(projection), style);
        };
        for piece in self.stage.textures.pieces(image) {
            if let Some(quad) = placed.textured(image, piece, projection) {
                bucket.push(order, quad, Style { texture: Some(piece.texture), ..style });
            }
        }
    }
}
