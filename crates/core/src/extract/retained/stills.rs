//! Keeps the blocks of one layer's still sprites, and finds those that are in view.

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
    /// Counts changes of the settings. A version can come back, and then the sprites have changed all the same.
    generation: u64,
    /// Each with its generation, and the frame in which it was last near the view.
    blocks: HashMap<[i64; 2], (Arc<StillBlock>, u64, u64)>,
    order: Arc<StillOrder>,
    clock: u64,
    /// Working memory.
    in_view: Vec<Arc<StillBlock>>,
}

impl RetainedStills {
    /// Does the work of `Retained::stills` for this layer.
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

    /// Returns whether it is still in use.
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
        if !self.order.is_of(&self.in_view) {
            self.order = Arc::new(StillOrder::new(self.in_view.clone(), settings.y_sort));
        }
        self.order.clone()
    }
}
