//! Works out where each copy of a sprite is, and gives it to its layer's bin.

use glam::DVec2;

use super::{
    bin::Bin,
    canvas::Canvas,
    order::{FamilyOrder, SortKey},
    scratch::Scratch,
    sprite_ref::Anchor,
};
use crate::{
    camera::View,
    extract::SpriteRef,
    frame::Key,
    math::Rect,
    parallax::LayerCopy,
    scene::{Animation, Appearance, Placements, ReadTransform, Shape, Sprite, Transform},
    stage::Stage,
};

/// The most extra copies of repeating sprites, and cells of tile maps, that one camera looks at.
const COPY_BUDGET: u32 = 16 * LayerCopy::LIMIT;

/// Takes the sprites of one camera, in any order. See [`Frame::paint`](crate::Frame::paint).
#[derive(Debug)]
pub struct Painter<'a> {
    pub(crate) stage: &'a Stage,
    pub(crate) view: View,
    /// The sprite that the camera follows.
    pub(crate) followed: Option<Key>,
    pub(super) scratch: &'a mut Scratch,
    pub(super) copy_budget: u32,
    pub(super) truncated: bool,
}

impl<'a> Painter<'a> {
    pub(super) fn new(stage: &'a Stage, view: View, followed: Option<Key>, scratch: &'a mut Scratch) -> Self {
        Self { stage, view, followed, scratch, copy_budget: COPY_BUDGET, truncated: false }
    }

    /// Adds a sprite, if it shows. The low 32 bits of `key` break ties in the order, so pass an entity's bits or any
    /// other number that stays the same from frame to frame.
    #[inline(always)]
    pub fn sprite(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite) {
        self.add_alone(key.into(), transform, sprite, None);
    }

    /// As [`sprite`](Self::sprite), for one that may have an animation, a mosaic, a flash, a parent or a drift.
    #[inline]
    pub fn add(&mut self, item: SpriteRef<'_>) {
        match item {
            SpriteRef { mosaic: None, flash: None, parent: None, drift: None, .. } => {
                self.add_alone(item.key, &item.pose, item.sprite, item.animation);
            }
            _ => self.place(item),
        }
    }

    /// For a sprite that nothing else moves or covers. Where it is drawn once and unsnapped, it is queued.
    #[inline(always)]
    pub(crate) fn add_alone(
        &mut self,
        key: Key,
        transform: &impl ReadTransform,
        sprite: &Sprite,
        animation: Option<&Animation>,
    ) {
        if !self.queues().add(key.0 as u32, &Transform::read(transform), sprite, animation) {
            self.place_alone(key, transform, sprite, animation);
        }
    }

    #[inline(always)]
    pub(crate) fn queues(&mut self) -> Queues<'_> {
        Queues { bins: &mut self.scratch.bins, placements: self.stage.textures.placements(), time: self.stage.time }
    }

    /// This call keeps the making of a [`SpriteRef`] out of the caller's loop.
    #[cold]
    #[inline(never)]
    fn place_alone(
        &mut self,
        key: Key,
        transform: &impl ReadTransform,
        sprite: &Sprite,
        animation: Option<&Animation>,
    ) {
        self.place(SpriteRef::new(key, transform, sprite).with_animation(animation));
    }

    /// For any sprite, one at a time.
    #[inline(never)]
    fn place(&mut self, item: SpriteRef<'_>) {
        let Some(bin) = self.scratch.bin(item.sprite.layer) else { return };
        if !(bin.canvas.shown && item.sprite.visible && item.parent.is_none_or(|parent| parent.visible)) {
            return;
        }
        bin.settle();
        let frame = item.animation.and_then(|animation| animation.frame_at(self.stage.time));
        let sprite = Sprite { appearance: frame.map_or(item.sprite.appearance, Appearance::Image), ..*item.sprite };
        let item = SpriteRef { sprite: &sprite, ..item };

        let (view, anchor, first) = (&bin.canvas.view, item.anchor(), bin.list.quads.len());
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
        if let Some(parent) = item.parent.filter(|parent| parent.root.layer == sprite.layer) {
            let root = SortKey::new(parent.root.z, 0.0, parent.root.key.0 as u32);
            let place = FamilyOrder::new(parent.z + sprite.z, parent.depth + 1, item.key.0 as u32);
            self.scratch.bins[sprite.layer.index()].list.keys.join_family(first, root, place);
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
            let (mut shape, home) = (copy.apply_to_shape(shape), copy.apply(anchor.position));
            let offset = anchor.drift.map_or(DVec2::ZERO, |drift| {
                drift.offset_of_copy(anchor.eased_drift, anchor.position, copy, &bin.canvas.view)
            });
            shape.center += offset;
            add_one(bin, self.stage, item, home[1] + offset.y, &shape);
        }
    }
}

/// The little that queueing needs of a painter, which a loop can keep in registers.
pub(crate) struct Queues<'a> {
    bins: &'a mut [Bin],
    placements: Placements<'a>,
    time: f64,
}

impl Queues<'_> {
    /// Returns false, having done nothing, for a sprite that has to go through [`Painter::add_alone`].
    #[inline(always)]
    pub fn add(&mut self, tie_break: u32, pose: &Transform, sprite: &Sprite, animation: Option<&Animation>) -> bool {
        let Some(bin) = self.bins.get_mut(sprite.layer.index()) else { return false };
        let image = match animation {
            Some(animation) => animation.image_at(self.time),
            None => sprite.appearance.image(),
        };
        let Some(image) = image else { return false };
        let Some((texture, source)) = self.placements.of(image) else { return false };
        bin.enqueue(tie_break, pose, sprite, texture, source)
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
