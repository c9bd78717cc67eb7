//! Caches the blocks of one layer's still sprites, and finds the blocks that are in view.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    StillOrder,
    block::{power_of_two_above, room_for},
    change_tracker::ChangeTracker,
    still_block::{REACH, StillBlock, StillSettings, StillSource, block_at},
};
use crate::{
    extract::{SpriteRef, canvas::Canvas},
    frame::Key,
    math::Rect,
};

#[derive(Debug, Default)]
pub(super) struct RetainedStills {
    settings: ChangeTracker<StillSettings>,
    /// The number of times that the settings have changed. Comparing settings is not enough, because the caller's
    /// version can return to an old value although the sprites have changed.
    generation: u64,
    /// The blocks by grid position, each with the generation that built the block and the frame in which the block was
    /// last near the view.
    blocks: HashMap<[i64; 2], (Arc<StillBlock>, u64, u64)>,
    order: Arc<StillOrder>,
    clock: u64,
    /// The blocks that are in view. The list is a field only so that its memory is reused.
    in_view: Vec<Arc<StillBlock>>,
}

impl RetainedStills {
    /// Returns the layer's blocks that are in view, and appends the sprites that cannot be retained to `others`.
    /// Returns `None` if the layer cannot use blocks in this frame.
    pub fn in_view<'s>(
        &mut self,
        source: &mut StillSource<'_, impl FnMut(Key) -> Option<SpriteRef<'s>>>,
        canvas: &Canvas,
        clock: u64,
        others: &mut Vec<Key>,
    ) -> Option<Arc<StillOrder>> {
        self.clock = clock;
        let view_side = canvas.window.size()[0].max(canvas.window.size()[1]);
        let kept_side = self.settings.value.map(|settings| settings.side);
        let side = kept_side.filter(|side| (view_side / 4.0..view_side * 2.0).contains(side));
        let settings = StillSettings {
            sprites: (source.index.revision, source.version),
            side: side.unwrap_or_else(|| power_of_two_above(view_side / 2.0)),
            y_sign: canvas.view.projection.y_sign,
            y_sort: canvas.y_sort,
            tint: canvas.tint,
            filter: source.stage.filter,
            snap: canvas.view.grids.map(|grids| (grids.art, source.followed)),
        };
        self.generation += u64::from(self.settings.set(settings));
        let room = room_for([settings.side * 1.5; 2], &canvas.view.projection)?;
        let is_numbered = canvas.window.center().iter().all(|middle| middle.abs() < settings.side * 1e12);
        (is_numbered && !self.settings.keeps_changing()).then(|| self.update(source, canvas, &settings, room, others))
    }

    /// Frees the blocks that have not been near the view since frame `since`. Returns whether the layer has been
    /// painted since that frame.
    pub fn sweep(&mut self, since: u64) -> bool {
        self.blocks.retain(|_, (.., last_near)| *last_near >= since);
        self.clock >= since
    }

    fn update<'s>(
        &mut self,
        source: &mut StillSource<'_, impl FnMut(Key) -> Option<SpriteRef<'s>>>,
        canvas: &Canvas,
        settings: &StillSettings,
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
        if !self.order.has_blocks(&self.in_view) {
            self.order = Arc::new(StillOrder::new(self.in_view.clone(), settings.y_sort));
        }
        self.order.clone()
    }
}
