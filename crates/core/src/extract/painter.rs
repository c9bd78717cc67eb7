//! Culls and copies each sprite, and sends its quads to its layer's bucket.

use glam::DVec2;

use super::{
    COPY_BUDGET, Canvas,
    bucket::{Bucket, Style},
    collate::Collator,
    order::Order,
    quads::Placed,
    threads::Crew,
};
use crate::{Color, Drift, Image, Key, Look, Mosaic, ReadTransform, Rect, Sprite, Stage, Transform, sprite::Shape};

/// Takes the sprites of one camera, in any order. See [`Frame::paint`](crate::Frame::paint).
#[derive(Debug)]
pub struct Painter<'a> {
    pub(super) stage: &'a Stage,
    pub(super) canvases: &'a [Canvas],
    pub(super) buckets: &'a mut [Bucket],
    /// `None` in a painter that is itself on one of the threads.
    #[cfg_attr(not(feature = "threads"), expect(dead_code))]
    pub(super) helpers: Option<(&'a mut Crew, &'a mut [Collator])>,
    pub(super) copy_budget: u32,
    pub(super) truncated: bool,
    pub(super) picking: bool,
    /// The sprite that the camera follows.
    pub(super) followed: Option<Key>,
}

/// What a sprite may have beside it.
#[derive(Clone, Copy, Default)]
pub(super) struct Extras<'a> {
    /// A drifting prop's settings, and its eased offset if it has one yet.
    pub drifting: Option<(&'a Drift, Option<[f64; 2]>)>,
    pub mosaic: Option<&'a Mosaic>,
}

impl<'a> Painter<'a> {
    pub(super) fn new(
        stage: &'a Stage,
        canvases: &'a [Canvas],
        buckets: &'a mut [Bucket],
        helpers: Option<(&'a mut Crew, &'a mut [Collator])>,
    ) -> Self {
        buckets.iter_mut().zip(canvases).for_each(|(bucket, canvas)| bucket.orders.y_sort = canvas.y_sort);
        let (copy_budget, truncated, picking, followed) = (COPY_BUDGET, false, false, None);
        Self { stage, canvases, buckets, helpers, copy_budget, truncated, picking, followed }
    }

    /// Adds a sprite, if it shows. The low 32 bits of `key` break ties in the order, so pass an entity's bits or any
    /// other number that stays the same from frame to frame.
    #[inline]
    pub fn sprite(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite) {
        self.plain(key.into().0, || Transform::read(transform), sprite);
    }

    /// As [`sprite`](Self::sprite), showing a mosaic in place of the sprite's look.
    pub fn mosaic(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite, mosaic: &Mosaic) {
        self.place(
            key.into().0,
            &Transform::read(transform),
            sprite,
            Extras { mosaic: Some(mosaic), ..Extras::default() },
        );
    }

    #[inline(never)]
    pub(super) fn place(&mut self, key: u64, pose: &Transform, sprite: &Sprite, extras: Extras<'_>) {
        let Some(canvas) = self.canvases.get(sprite.layer.index()) else { return };
        if !(canvas.shown && sprite.visible) {
            return;
        }
        let mut shape = sprite.shape(pose, canvas.view.projection.y_sign);
        if let Some(grids) = canvas.view.grids {
            let step = if sprite.sub_pixel || self.followed == Some(Key(key)) { grids.scroll } else { grids.art };
            shape.snap(pose.position.into(), step, grids.art);
        }
        if canvas.view.tiling.repeats() || extras.drifting.is_some() {
            self.place_copies(key, pose.position, sprite, &shape, extras);
        } else if shape.bounds().overlaps(&canvas.window) {
            self.stamp(key, pose.position[1], sprite, &shape, extras.mosaic);
        }
    }

    fn place_copies(&mut self, key: u64, home: [f64; 2], sprite: &Sprite, shape: &Shape, extras: Extras<'_>) {
        let Canvas { view, window, .. } = &self.canvases[sprite.layer.index()];
        let reach = extras.drifting.map_or(DVec2::ZERO, |(drift, _)| drift.reach().into());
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
            if let Some((drift, eased)) = extras.drifting {
                let nearest = view.nearest_copy(home).apply(home);
                let is_nearest =
                    (0..2).all(|axis| (nearest[axis] - copied_home[axis]).abs() <= view.tiling.period[axis] * 1e-6);
                let offset = eased.filter(|_| is_nearest).unwrap_or_else(|| drift.goal(copied_home, view));
                let offset =
                    view.grids.map_or(offset, |grids| offset.map(|side| (side / grids.art).round() * grids.art));
                shape.center += DVec2::from(offset);
                y += offset[1];
            }
            if shape.bounds().overlaps(window) {
                self.stamp(key, y, sprite, &shape, extras.mosaic);
            }
        }
    }

    #[inline]
    pub(super) fn stamp(&mut self, key: u64, y: f64, sprite: &Sprite, shape: &Shape, mosaic: Option<&Mosaic>) {
        if !(shape.half.is_finite() && shape.half.min_element() > 0.0) {
            return;
        }
        let (canvas, bucket) = (&self.canvases[sprite.layer.index()], &mut self.buckets[sprite.layer.index()]);
        let projection = &canvas.view.projection;
        let order = Order::new(sprite.z, y * projection.y_sign, key as u32);
        let color = if canvas.tint == Color::WHITE { sprite.color } else { sprite.color.tinted(canvas.tint) };
        let placed = Placed::new(shape, projection, color);
        let style = Style {
            texture: None,
            filter: sprite.filter.unwrap_or(self.stage.filter),
            blend: sprite.blend,
            material: sprite.material,
            slot: (self.picking || sprite.look == Look::Slot && mosaic.is_none()).then_some(Key(key)),
            empty: sprite.look == Look::Slot && mosaic.is_none() && !self.picking,
        };
        let push = |bucket: &mut Bucket, placed: &Placed, image: Option<Image>| {
            let Some(image) = image else { return bucket.push(order, placed.solid(projection), style) };
            for piece in self.stage.textures.pieces(image) {
                if let Some(quad) = placed.textured(image, piece, projection) {
                    bucket.push(order, quad, Style { texture: Some(piece.texture), ..style });
                }
            }
        };
        match (mosaic, sprite.look) {
            // Text is picked by its box, not by its strokes.
            (Some(mosaic), _) if !self.picking => {
                let mut parts = &mosaic.parts[..];
                loop {
                    if let Some(frame) = placed.upright() {
                        parts = super::plain::add_parts(bucket, order, parts, frame, color, style, self.stage);
                    }
                    let Some(part) = parts.split_off_first() else { break };
                    push(bucket, &placed.part(part.rect, part.color.tinted(color)), part.image);
                }
            }
            (None, Look::Image(image)) => push(bucket, &placed, Some(image)),
            _ => push(bucket, &placed, None),
        }
    }
}
