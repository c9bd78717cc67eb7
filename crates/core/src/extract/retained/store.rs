//! Caches the blocks of each tile map and each layer of still sprites, and frees blocks that have gone out of view.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    StillOrder, StillSource,
    stills::RetainedStills,
    tiles::{MapSettings, RetainedMap},
};
use crate::{
    extract::{SpriteRef, canvas::Canvas, placed_map::PlacedMap},
    frame::{Key, LayerId},
    stage::Stage,
};

/// A block is freed when this many frames in a row have not shown it. The delay lets several `Frame`s take turns with
/// one stage.
const FRAMES_KEPT: u64 = 8;

#[derive(Debug, Default)]
pub(in crate::extract) struct Retained {
    /// The number of frames that have begun.
    clock: u64,
    /// The cache of each tile map, by the host's key and the map's identity.
    maps: HashMap<(Key, u64), RetainedMap>,
    /// The caches of still sprites, by the number of the call of `Painter::stills` within a frame, and by layer.
    stills: HashMap<(usize, LayerId), RetainedStills>,
}

impl Retained {
    pub fn begin_frame(&mut self) {
        self.clock += 1;
        // Looking for unused blocks visits every block, which is too slow to do in every frame.
        if self.clock.is_multiple_of(FRAMES_KEPT) {
            let since = self.clock - FRAMES_KEPT;
            self.maps.retain(|_, map| map.sweep(since));
            self.stills.retain(|_, stills| stills.sweep(since));
        }
    }

    /// The blocks of a tile map, or `None` if the map has to be painted as transient quads.
    pub fn tile_map(&mut self, placed: &PlacedMap<'_>, canvas: &Canvas, stage: &Stage) -> Option<&mut RetainedMap> {
        let settings = MapSettings::of(placed, canvas, stage)?;
        let retained = self.maps.entry((placed.key, placed.map.identity.0)).or_default();
        retained.use_settings(settings, self.clock).then_some(retained)
    }

    /// Returns the blocks of still sprites that are in view, and appends to `others` the sprites that the caller has to
    /// paint itself. Returns `None` if the caller has to paint all the sprites.
    pub fn stills<'s>(
        &mut self,
        source: &mut StillSource<'_, impl FnMut(Key) -> Option<SpriteRef<'s>>>,
        canvas: &Canvas,
        others: &mut Vec<Key>,
    ) -> Option<Arc<StillOrder>> {
        if canvas.picking || canvas.view.tiling.repeats() || !source.index.has_layer(canvas.layer) {
            return None;
        }
        self.stills.entry((source.slot, canvas.layer)).or_default().in_view(source, canvas, self.clock, others)
    }
}
