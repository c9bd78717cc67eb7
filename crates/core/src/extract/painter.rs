//! Works out where each copy of a sprite is, and gives it to its layer's batch.

use glam::DVec2;

use super::{batch::Batch, canvas::Canvas, paint::Scratch};
use crate::{
    camera::View,
    extract::SpriteRef,
    frame::Key,
    math::Rect,
    parallax::{LayerCopy, LayerView},
    scene::{Look, Mosaic, ReadTransform, Shape, Sprite, Transform},
    stage::Stage,
};

/// The most extra copies of repeating sprites, and cells of tile maps, that one camera looks at.
const COPY_BUDGET: u32 = 16 * LayerCopy::LIMIT;

/// Takes the sprites of one camera, in any order. See [`Frame::paint`](crate::Frame::paint).
#[derive(Debug)]
pub struct Painter<'a> {
    pub(super) stage: &'a Stage,
    pub(super) view: View,
    /// The sprite that the camera follows.
    pub(super) followed: Option<Key>,
    pub(super) scratch: &'a mut Scratch,
    /// How many times [`stills`](Self::stills) has been called in this frame. Each call has a cache of its own.
    pub(super) still_calls: usize,
    pub(super) copy_budget: u32,
    pub(super) truncated: bool,
}

impl<'a> Painter<'a> {
    pub(super) fn new(stage: &'a Stage, view: View, followed: Option<Key>, scratch: &'a mut Scratch) -> Self {
        Self { stage, view, followed, scratch, still_calls: 0, copy_budget: COPY_BUDGET, truncated: false }
    }

    /// Adds a sprite, if it shows. The low 32 bits of `key` break ties in the order, so pass an entity's bits or any
    /// other number that stays the same from frame to frame.
    #[inline(always)]
    pub fn sprite(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite) {
        let (key, batch) = (key.into(), self.scratch.batches.get_mut(sprite.layer.index()));
        if !batch.is_some_and(|batch| batch.add_from_memo(key, &Transform::read(transform), sprite)) {
            self.sprite_without_memo(key, transform, sprite);
        }
    }

    #[inline(never)]
    fn sprite_without_memo(&mut self, key: Key, transform: &impl ReadTransform, sprite: &Sprite) {
        match self.scratch.batches.get_mut(sprite.layer.index()) {
            Some(batch) if batch.is_direct & sprite.visible => {
                batch.add_direct(self.stage, key, &Transform::read(transform), sprite)
            }
            _ => self.add(SpriteRef::new(key, transform, sprite)),
        }
    }

    /// As [`sprite`](Self::sprite), showing a mosaic in place of the sprite's look.
    pub fn mosaic(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite, mosaic: &Mosaic) {
        self.add(SpriteRef::new(key, transform, sprite).with_mosaic(mosaic));
    }

    /// As [`sprite`](Self::sprite), for one that may have an animation, a mosaic or a drift.
    #[inline(never)]
    pub fn add(&mut self, item: SpriteRef<'_>) {
        let Some(batch) = self.scratch.batches.get_mut(item.sprite.layer.index()) else { return };
        if !(batch.canvas.shown && item.sprite.visible) {
            return;
        }
        let frame = item.animation.and_then(|animation| animation.frame_at(self.stage.time));
        let sprite = Sprite { look: frame.map_or(item.sprite.look, Look::Image), ..*item.sprite };
        let item = SpriteRef { sprite: &sprite, ..item };

        let view = &batch.canvas.view;
        let mut shape = sprite.shape(&item.pose, view.projection.y_sign);
        if let Some(grids) = view.grids {
            let step = if sprite.sub_pixel || self.followed == Some(item.key) { grids.scroll } else { grids.art };
            shape.snap(item.pose.position.into(), step, grids.art);
        }
        if view.tiling.repeats() || item.drift.is_some() {
            self.add_copies(&item, &shape);
        } else {
            add_one(batch, self.stage, &item, item.pose.position[1], &shape);
        }
    }

    fn add_copies(&mut self, item: &SpriteRef<'_>, shape: &Shape) {
        let batch = &mut self.scratch.batches[item.sprite.layer.index()];
        let Canvas { view, window, .. } = &batch.canvas;
        let reach = item.drift.map_or(DVec2::ZERO, |drift| drift.reach().into());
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
            let (mut shape, home) = (copy.apply_to_shape(shape), copy.apply(item.pose.position));
            let offset = drift_offset(item, home, &batch.canvas.view);
            shape.center += offset;
            add_one(batch, self.stage, item, home[1] + offset.y, &shape);
        }
    }
}

fn add_one(batch: &mut Batch, stage: &Stage, item: &SpriteRef<'_>, y: f64, shape: &Shape) {
    match item.mosaic {
        Some(mosaic) => batch.add_mosaic(stage, item.key, y, shape, item.sprite, mosaic),
        None => batch.add(stage, item.key, y, shape, item.sprite),
    }
}

/// How far the copy at `home` has drifted. Only the copy nearest the camera is eased; the others are at their goals.
fn drift_offset(item: &SpriteRef<'_>, home: [f64; 2], view: &LayerView) -> DVec2 {
    let Some(drift) = item.drift else { return DVec2::ZERO };
    let nearest = view.nearest_copy(item.pose.position).apply(item.pose.position);
    let is_nearest = (0..2).all(|axis| (nearest[axis] - home[axis]).abs() <= view.tiling.period[axis] * 1e-6);
    let offset = DVec2::from(match item.eased_drift {
        Some(eased) if is_nearest => eased,
        _ => drift.goal(home, view),
    });
    view.grids.map_or(offset, |grids| (offset / grids.art).round() * grids.art)
}
