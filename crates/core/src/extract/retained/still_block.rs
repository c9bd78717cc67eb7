//! One square block of still sprites. A sprite belongs to the block that holds its middle.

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

/// How far a sprite may reach from its middle, as a part of a block's side. A larger one is painted in each frame.
pub(super) const REACH: f64 = 1.0 / 8.0;

/// All that the quads depend on, besides the sprites themselves and their images.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct StillSettings {
    /// The index's revision, and the caller's version.
    pub sprites: (u64, [usize; 2]),
    pub side: f64,
    pub y_sign: f64,
    pub y_sort: bool,
    pub tint: Color,
    pub filter: Filter,
    /// The size of the art's pixels and the camera's target, if sprites are snapped.
    pub snap: Option<(f64, Option<Key>)>,
}

#[derive(Debug)]
pub(super) struct StillBlock {
    /// Its quads are in order.
    pub block: Arc<Block>,
    pub keys: Vec<SortKey>,
    /// The box around its quads, on the layer.
    pub bounds: Rect,
    /// The sprites that touch its square and cannot be retained, with their boxes.
    pub others: Vec<(Key, Rect)>,
    pub images: UsedImages,
    y_sign: f64,
}

/// One call of [`Painter::stills`](crate::Painter::stills).
pub(in crate::extract) struct StillSource<'a, R> {
    pub index: &'a StillIndex,
    pub version: [usize; 2],
    /// Which call it is in its frame.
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
        let (mut found, mut own, mut others) = (Vec::new(), Vec::new(), Vec::new());
        // With the margin, a sprite that snapping moves into this square is found too.
        source.index.near(
            canvas.layer,
            &canvas.view.tiling,
            &Rect::centered(middle, [side * (1.0 + REACH); 2]),
            &mut found,
        );
        for (key_in_index, item) in found.into_iter().filter_map(|key| Some((key, (source.read)(key)?))) {
            let (SpriteRef { key, pose, sprite, .. }, mut shape) = (item, item.sprite.shape(&item.pose, y_sign));
            let owner = block_at(shape.center, side);
            if let Some((art, _)) = snap {
                shape.snap(pose.position.into(), art, art);
            }
            let moves_finely = snap
                .is_some_and(|(art, followed)| sprite.sub_pixel || followed == Some(key) || art > side * REACH / 4.0);
            let is_small = shape.bounds().size().iter().all(|&size| size <= side * REACH * 1.5);
            if !(item.is_fixed_on(canvas.layer) && is_small && sprite.appearance != Appearance::Slot) || moves_finely {
                others.push((
                    key_in_index,
                    if item.parent.is_some() || item.drift.is_some() { Rect::EVERYTHING } else { shape.bounds() },
                ));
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
        Self {
            block: Block::finish(&bin, old),
            keys: (0..bin.list.quads.len()).map(|index| bin.list.keys.get(index)).collect(),
            bounds: own
                .iter()
                .map(|(.., shape, _)| shape.bounds())
                .reduce(|all, one| all.union(&one))
                .unwrap_or_default(),
            others,
            images: images.finished(),
            y_sign,
        }
    }
}

pub(super) fn block_at(point: DVec2, side: f64) -> [i64; 2] {
    (point / side).floor().to_array().map(|index| index as i64)
}
