//! A layer's still sprites in square blocks. Each belongs to the block that holds its middle.

use std::sync::Arc;

use foldhash::HashMap;
use glam::DVec2;

use super::{
    Retained, StillOrder, Watch,
    block::{Block, UsedImages, power_of_two_above, room_for},
};
use crate::{
    extract::{SpriteRef, StillIndex, canvas::Canvas, order::SortKey},
    frame::{Color, Filter, Key},
    math::Rect,
    scene::Look,
    stage::Stage,
};

/// How far a sprite may reach from its middle, as a part of a block's side. A larger one is painted in each frame.
const REACH: f64 = 1.0 / 8.0;

/// All that the quads depend on, besides the sprites themselves and their images.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Settings {
    /// The index's revision, and the caller's version.
    sprites: (u64, [usize; 2]),
    side: f64,
    y_sign: f64,
    y_sort: bool,
    tint: Color,
    filter: Filter,
    /// The size of the art's pixels and the camera's target, if sprites are snapped.
    snap: Option<(f64, Option<Key>)>,
}

#[derive(Debug, Default)]
pub(in crate::extract) struct RetainedStills {
    settings: Watch<Settings>,
    /// Counts changes of the settings. A version can come back, and then the sprites have changed all the same.
    generation: u64,
    /// Each with its generation, and the frame in which it was last near the view.
    blocks: HashMap<[i64; 2], (Arc<StillBlock>, u64, u64)>,
    order: Arc<StillOrder>,
    clock: u64,
    /// Working memory.
    in_view: Vec<Arc<StillBlock>>,
}

#[derive(Debug)]
pub(super) struct StillBlock {
    /// Its quads are in order.
    pub block: Arc<Block>,
    pub keys: Vec<SortKey>,
    /// The box around its quads, on the layer.
    pub bounds: Rect,
    /// The sprites that touch its square and cannot be retained, with their boxes.
    others: Vec<(Key, Rect)>,
    images: UsedImages,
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

impl Retained {
    /// The blocks in view. `others` gets the sprites that the caller has to paint. `None` if that is all of them.
    pub fn stills<'s>(
        &mut self,
        source: &mut StillSource<'_, impl FnMut(Key) -> Option<SpriteRef<'s>>>,
        canvas: &Canvas,
        others: &mut Vec<Key>,
    ) -> Option<Arc<StillOrder>> {
        if !self.is_on || canvas.view.tiling.repeats() || !source.index.has_layer(canvas.layer) {
            return None;
        }
        let retained = self.stills.entry((source.slot, canvas.layer)).or_default();
        retained.clock = self.clock;
        let view_side = canvas.window.size()[0].max(canvas.window.size()[1]);
        let kept_side = retained.settings.value.map(|settings| settings.side);
        let side = kept_side.filter(|side| (view_side / 4.0..view_side * 2.0).contains(side));
        let settings = Settings {
            sprites: (source.index.revision, source.version),
            side: side.unwrap_or_else(|| power_of_two_above(view_side / 2.0)),
            y_sign: canvas.view.projection.y_sign,
            y_sort: canvas.y_sort,
            tint: canvas.tint,
            filter: source.stage.filter,
            snap: canvas.view.grids.map(|grids| (grids.art, source.followed)),
        };
        retained.generation += u64::from(retained.settings.set(settings));
        let room = room_for([settings.side * 1.5; 2], &canvas.view.projection)?;
        let is_numbered = canvas.window.center().iter().all(|middle| middle.abs() < settings.side * 1e12);
        (is_numbered && !retained.settings.is_restless())
            .then(|| retained.update(source, canvas, &settings, room, others))
    }
}

impl RetainedStills {
    /// Returns whether it is still in use.
    pub(super) fn sweep(&mut self, since: u64) -> bool {
        self.blocks.retain(|_, (.., last_near)| *last_near >= since);
        self.clock >= since
    }

    fn update<'s>(
        &mut self,
        source: &mut StillSource<'_, impl FnMut(Key) -> Option<SpriteRef<'s>>>,
        canvas: &Canvas,
        settings: &Settings,
        room: f64,
        others: &mut Vec<Key>,
    ) -> Arc<StillOrder> {
        let near =
            Rect::centered(canvas.window.center(), canvas.window.size().map(|side| side + 2.0 * REACH * settings.side));
        let [first, last] = [near.min, near.max].map(|corner| block_at(corner.into(), settings.side));
        self.in_view.clear();
        for at in (first[1]..=last[1]).flat_map(|y| (first[0]..=last[0]).map(move |x| [x, y])) {
            let old = self.blocks.get(&at);
            let block = match old {
                Some((old, generation, _))
                    if *generation == self.generation && old.images.are_unchanged(source.stage) =>
                {
                    old.clone()
                }
                _ => Arc::new(StillBlock::new(source, canvas, at, settings, room, old.map(|(old, ..)| &old.block))),
            };
            others.extend(block.others.iter().filter(|(_, bounds)| bounds.overlaps(&near)).map(|&(key, _)| key));
            if block.bounds.overlaps(&canvas.window) && !block.keys.is_empty() {
                self.in_view.push(block.clone());
            }
            self.blocks.insert(at, (block, self.generation, self.clock));
        }
        others.sort_unstable_by_key(|key| key.0 as u32);
        others.dedup();
        if !self.order.is_of(&self.in_view) {
            self.order = Arc::new(StillOrder::new(self.in_view.clone(), settings.y_sort));
        }
        self.order.clone()
    }
}

impl StillBlock {
    pub fn bounds_with_y_down(&self) -> Rect {
        let [min, max] = [self.bounds.min, self.bounds.max].map(|[x, y]| DVec2::new(x, y * self.y_sign));
        Rect::between(min, max)
    }

    fn new<'s>(
        source: &mut StillSource<'_, impl FnMut(Key) -> Option<SpriteRef<'s>>>,
        canvas: &Canvas,
        at: [i64; 2],
        settings: &Settings,
        room: f64,
        old: Option<&Arc<Block>>,
    ) -> Self {
        let Settings { side, y_sign, y_sort, snap, .. } = *settings;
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
            if !(item.is_fixed_on(canvas.layer) && is_small && sprite.look != Look::Slot) || moves_finely {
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
            bin.add(source.stage, *key, *y, shape, sprite.look, sprite);
            images.note(sprite.look, source.stage);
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

fn block_at(point: DVec2, side: f64) -> [i64; 2] {
    (point / side).floor().to_array().map(|index| index as i64)
}
