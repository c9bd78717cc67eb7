//! A square block of cached still sprites. A sprite belongs to the block that contains the sprite's centre.

use std::sync::Arc;

use glam::DVec2;

use super::block::{Block, UsedImages};
use crate::{
    extract::{SpriteRef, StillIndex, canvas::Canvas, order::SortKey},
    frame::{Color, Filter, Key},
    math::Rect,
    scene::Appearance,
    stage::Stage,
};

/// How far a retained sprite may extend from its centre, as a fraction of a block's side. A larger sprite is painted
/// anew in each frame.
pub(super) const REACH: f64 = 1.0 / 8.0;

/// Everything that the cached quads depend on, other than the sprites themselves and their images.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StillSettings {
    /// The revision of the `StillIndex` and the caller's version, which together change when the sprites change.
    pub sprites: (u64, [usize; 2]),
    pub side: f64,
    pub y_sign: f64,
    pub y_sort: bool,
    pub tint: Color,
    pub filter: Filter,
    /// If pixel snapping is on, the size of an art pixel and the key of the sprite that the camera follows.
    pub snap: Option<(f64, Option<Key>)>,
}

#[derive(Debug)]
pub(super) struct StillBlock {
    /// The block's quads, sorted in draw order.
    pub block: Arc<Block>,
    pub keys: Vec<SortKey>,
    /// The bounding box of the block's quads, in layer coordinates.
    pub bounds: Rect,
    /// The sprites that touch the block's square but cannot be retained, each with its bounding box.
    pub others: Vec<(Key, Rect)>,
    pub images: UsedImages,
    y_sign: f64,
}

/// The arguments and context of one call of [`Painter::stills`](crate::Painter::stills).
pub(in crate::extract) struct StillSource<'a, R> {
    pub index: &'a StillIndex,
    pub version: [usize; 2],
    /// The number of this call among the frame's calls of `Painter::stills`, which selects a cache.
    pub slot: usize,
    pub followed: Option<Key>,
    pub stage: &'a Stage,
    pub read: R,
}

impl StillBlock {
    pub fn bounds_with_y_down(&self) -> Rect {
        let [min, max] = [self.bounds.min, self.bounds.max].map(|[x, y]| DVec2::new(x, y * self.y_sign));
        Rect::between(min, max)
    }

    pub fn new<'s>(
        source: &mut StillSource<'_, impl FnMut(Key) -> Option<SpriteRef<'s>>>,
        canvas: &Canvas,
        at: [i64; 2],
        settings: &StillSettings,
        room: f64,
        old: Option<&Arc<Block>>,
    ) -> Self {
        let StillSettings { side, y_sign, y_sort, snap, .. } = *settings;
        let middle = at.map(|index| (index as f64 + 0.5) * side);
        let mut found = Vec::new();
        // The margin also finds a sprite that pixel snapping moves into this block's square.
        let square = Rect::centered(middle, [side * (1.0 + REACH); 2]);
        source.index.near(canvas.layer, &canvas.view.tiling, &square, &mut found);
        let mut own = Vec::new();
        let mut others = Vec::new();
        for (key_in_index, item) in found.into_iter().filter_map(|key| Some((key, (source.read)(key)?))) {
            let SpriteRef { key, pose, sprite, .. } = item;
            let mut shape = sprite.shape(&pose, y_sign);
            let owner = block_at(shape.center, side);
            if let Some((art, _)) = snap {
                shape.snap(pose.position.into(), art, art);
            }
            let moves_finely = snap
                .is_some_and(|(art, followed)| sprite.sub_pixel || followed == Some(key) || art > side * REACH / 4.0);
            let is_small = shape.bounds().size().iter().all(|&size| size <= side * REACH * 1.5);
            if !(item.is_fixed_on(canvas.layer) && is_small && sprite.appearance != Appearance::Slot) || moves_finely {
                let can_move = item.parent.is_some() || item.drift.is_some();
                others.push((key_in_index, if can_move { Rect::EVERYTHING } else { shape.bounds() }));
            } else if owner == at {
                let order = SortKey::new(sprite.z, pose.position[1] * y_sign, key.0 as u32).exact(y_sort);
                own.push((order, key, pose.position[1], shape, sprite));
            }
        }
        own.sort_unstable_by_key(|&(order, ..)| order);

        let mut bin = Block::start(canvas, &Rect::centered(middle, [side * 1.5; 2]), room);
        let mut images = UsedImages::default();
        for (_, key, y, shape, sprite) in &own {
            bin.add(source.stage, *key, *y, shape, sprite.appearance, sprite);
            images.note(sprite.appearance, source.stage);
        }
        let keys = (0..bin.list.quads.len()).map(|index| bin.list.keys.get(index)).collect();
        let boxes = own.iter().map(|(.., shape, _)| shape.bounds());
        let bounds = boxes.reduce(|all, one| all.union(&one)).unwrap_or_default();
        Self { block: Block::finish(&bin, &[], old), keys, bounds, others, images: images.finished(), y_sign }
    }
}

pub(super) fn block_at(point: DVec2, side: f64) -> [i64; 2] {
    (point / side).floor().to_array().map(|index| index as i64)
}
