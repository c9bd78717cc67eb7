//! Paints the still sprites that are in view.

use glam::DVec2;

use super::{NearbyCache, StillIndex, nearby::NearSprite};
use crate::{
    extract::{Painter, SpriteRef, retained::StillSource},
    frame::Key,
};

impl Painter<'_> {
    /// Adds the sprites of a [`StillIndex`] that are in view. `read` looks up a sprite by its key.
    ///
    /// Sprites near the view are cached, so `read` is not called for each sprite in each frame. The stage keeps one
    /// cache for each call of this method since [`Frame::begin`](crate::Frame::begin), so make the calls in the same
    /// order in every frame. If a still sprite has the same z and the same key as another sprite, either may be in
    /// front.
    pub fn stills<'s>(&mut self, index: &StillIndex, read: impl FnMut(Key) -> Option<SpriteRef<'s>>) {
        self.stills_as_of(index, [0; 2], read);
    }

    /// Paints as [`stills`](Self::stills) does, and also reads the cached sprites again whenever `version` changes.
    pub(crate) fn stills_as_of<'s>(
        &mut self,
        index: &StillIndex,
        version: [usize; 2],
        read: impl FnMut(Key) -> Option<SpriteRef<'s>>,
    ) {
        // Picking covers a different area than the view, so picking uses a temporary cache and leaves the view's cache
        // alone.
        let slot = (!self.is_picking()).then(|| self.take_nearby_slot());
        let mut layers = slot.map(|slot| std::mem::take(&mut self.scratch.nearby[slot])).unwrap_or_default();
        layers.resize_with(self.scratch.bins.len(), NearbyCache::default);
        let Self { followed, stage, .. } = *self;
        let mut source = StillSource { index, version, slot: slot.unwrap_or(0), followed, stage, read };
        let mut others = std::mem::take(&mut self.scratch.unretained);
        let mirrors_each_sprite = std::mem::replace(&mut self.mirrors_each_sprite, false);
        if self.has_water() {
            self.reflect_stills(index, &mut others, &mut source.read);
        }
        for (at, nearby) in layers.iter_mut().enumerate() {
            let bin = &self.scratch.bins[at];
            if !bin.canvas.shown {
                continue;
            }
            if self.scratch.orders[at].stills.is_none()
                && let Some(order) = self.scratch.retained.stills(&mut source, &bin.canvas, &mut others)
            {
                self.scratch.orders[at].stills = Some(order);
                others.drain(..).filter_map(&mut source.read).for_each(|item| self.add(item));
                continue;
            }
            for NearSprite { key, copy } in nearby.update(index, version, &bin.canvas, &mut source.read) {
                match copy {
                    Some((pose, sprite)) => self.sprite(*key, pose, sprite),
                    None => (source.read)(*key).into_iter().for_each(|item| self.add(item)),
                }
            }
        }
        self.mirrors_each_sprite = mirrors_each_sprite;
        self.scratch.unretained = others;
        if let Some(slot) = slot {
            self.scratch.nearby[slot] = layers;
        }
    }

    /// Adds the mirror images of the still sprites. A sprite up to a view's height above the view may have one in view.
    fn reflect_stills<'s>(
        &mut self,
        index: &StillIndex,
        found: &mut Vec<Key>,
        read: &mut impl FnMut(Key) -> Option<SpriteRef<'s>>,
    ) {
        for at in 0..self.scratch.bins.len() {
            let canvas = self.scratch.reflections.as_ref().map(|reflections| reflections.bins[at].canvas);
            let Some(canvas) = canvas.filter(|canvas| canvas.shown) else { continue };
            let above = DVec2::new(0.0, -canvas.window.size()[1] * canvas.view.projection.y_sign);
            index.near(canvas.layer, &canvas.view.tiling, &canvas.window.union(&canvas.window.moved(above)), found);
            found.drain(..).filter_map(&mut *read).for_each(|item| self.reflect(item));
        }
    }

    /// Returns the index of the cache for this call of [`stills`](Self::stills), and counts the call.
    fn take_nearby_slot(&mut self) -> usize {
        // A host that never calls `Frame::begin` never resets the count of calls, so the count wraps around to limit
        // memory.
        const MAX_SLOTS: usize = 256;
        let slot = self.scratch.still_calls % MAX_SLOTS;
        self.scratch.still_calls = slot + 1;
        self.scratch.nearby.resize_with(self.scratch.nearby.len().max(slot + 1), Vec::new);
        slot
    }
}
