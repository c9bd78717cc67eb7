//! Sprites that do not move live in a spatial index, so those out of view cost nothing.

mod grid;
mod nearby;

pub(super) use self::nearby::Nearby;
use self::{grid::LooseGrid, nearby::NearSprite};
use super::retained::StillSource;
use crate::{
    extract::{Painter, SpriteRef},
    frame::{Key, LayerId, unique_number},
    math::Rect,
    parallax::Tiling,
    scene::{ReadTransform, Sprite},
    stage::Stage,
};

/// A spatial index of sprites that do not move. [`Painter::stills`] paints those in view, and the rest cost nothing.
///
/// It holds only each sprite's key and box. Adding, changing or removing one costs a constant.
///
/// ```
/// use multiplane_core::*;
///
/// let (stage, mut frame, mut index) = (Stage::new([800, 600]), Frame::default(), StillIndex::default());
/// let rock = Sprite::solid(Color::WHITE, [8.0, 8.0]);
/// let places: Vec<Transform> = (0..1000).map(|number| Transform::at([f64::from(number) * 300.0, 0.0])).collect();
/// for (key, place) in (0..).zip(&places) {
///     index.insert(key, place, &rock, &stage);
/// }
/// frame.begin(&stage);
/// frame.paint(&stage, &Camera::default(), |painter| {
///     painter.stills(&index, |key| Some(SpriteRef::new(key, places.get(key.0 as usize)?, &rock)));
/// });
/// assert_eq!(frame.quads.len(), 2);
/// ```
#[derive(Clone, Debug, Default)]
pub struct StillIndex {
    grid: LooseGrid,
    /// It changes with each edit, and no other index has had it.
    pub(super) revision: u64,
}

impl StillIndex {
    /// Adds a sprite. Call it again after any change to the sprite or its transform.
    ///
    /// It replaces any sprite whose key has the same low 32 bits, as an entity replaces one that had its index before.
    pub fn insert(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite, stage: &Stage) {
        let on_screen = stage.layers.get(sprite.layer).is_some_and(|layer| layer.screen_anchor.is_some());
        self.insert_bounds(key.into(), sprite.layer, &sprite.bounds(transform, stage.y_up && !on_screen));
    }

    /// Removes a sprite, if it is there.
    pub fn remove(&mut self, key: impl Into<Key>) {
        let key = key.into();
        if self.grid.under(key.0 as u32) == Some(key) {
            self.grid.remove(key.0 as u32);
            self.revision = unique_number();
        }
    }

    pub(crate) fn insert_bounds(&mut self, key: Key, layer: LayerId, bounds: &Rect) {
        self.grid.insert(key, layer, bounds);
        self.revision = unique_number();
    }

    /// Removes a sprite that is already left out of frames, so what is cached stays valid.
    pub(crate) fn forget(&mut self, id: u32) {
        self.grid.remove(id);
    }

    pub(crate) fn len(&self) -> usize {
        self.grid.len()
    }

    /// The key whose low 32 bits are `id`.
    pub(crate) fn under(&self, id: u32) -> Option<Key> {
        self.grid.under(id)
    }

    pub(super) fn has_layer(&self, layer: LayerId) -> bool {
        self.grid.extent(layer).is_some()
    }

    /// Replaces `found` with the sprites of a layer that may have a copy in `window`, sorted by id.
    pub(super) fn near(&self, layer: LayerId, tiling: &Tiling, window: &Rect, found: &mut Vec<Key>) {
        found.clear();
        let Some(content) = self.grid.extent(layer) else { return };
        for [top, bottom] in tiling.stretches(1, &content, window) {
            for [left, right] in tiling.stretches(0, &content, window) {
                self.grid.query(layer, &Rect::new([left, top], [right, bottom]), found);
            }
        }
        found.sort_unstable_by_key(|key| key.0 as u32);
        found.dedup();
    }
}

impl Painter<'_> {
    /// Adds the sprites of an index that show. `read` gives the sprite that has a key.
    ///
    /// Sprites near the view are copied and kept, so `read` is not called for each of them in each frame. The stage
    /// keeps one set for each call since [`Frame::begin`](crate::Frame::begin), so make the calls in a steady order.
    /// With batches, a sprite that has the same z and the same key as one from elsewhere may be on either side of it.
    pub fn stills<'s>(&mut self, index: &StillIndex, read: impl FnMut(Key) -> Option<SpriteRef<'s>>) {
        self.stills_as_of(index, [0; 2], read);
    }

    /// As [`stills`](Self::stills). The kept sprites are also read again whenever `version` changes.
    pub(crate) fn stills_as_of<'s>(
        &mut self,
        index: &StillIndex,
        version: [usize; 2],
        read: impl FnMut(Key) -> Option<SpriteRef<'s>>,
    ) {
        // Picking looks at other sprites than a frame does, so it leaves the frame's copies alone.
        let slot = (!self.scratch.bins[0].canvas.picking).then(|| self.take_nearby_slot());
        let mut layers = slot.map(|slot| std::mem::take(&mut self.scratch.nearby[slot])).unwrap_or_default();
        layers.resize_with(self.scratch.bins.len(), Nearby::default);
        let (followed, stage) = (self.followed, self.stage);
        let mut source = StillSource { index, version, slot: slot.unwrap_or(0), followed, stage, read };
        let mut others = std::mem::take(&mut self.scratch.unretained);
        for (at, nearby) in layers.iter_mut().enumerate() {
            let bin = &mut self.scratch.bins[at];
            if !bin.canvas.shown {
                continue;
            }
            if bin.stills.is_none()
                && let Some(order) = self.scratch.retained.stills(&mut source, &bin.canvas, &mut others)
            {
                bin.stills = Some(order);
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
        self.scratch.unretained = others;
        if let Some(slot) = slot {
            self.scratch.nearby[slot] = layers;
        }
    }

    /// Which cache this call of [`stills`](Self::stills) uses.
    fn take_nearby_slot(&mut self) -> usize {
        // A host that never calls `Frame::begin` never resets the count, so it goes round.
        const MOST_SLOTS: usize = 256;
        let slot = self.still_calls % MOST_SLOTS;
        self.still_calls = slot + 1;
        self.scratch.nearby.resize_with(self.scratch.nearby.len().max(slot + 1), Vec::new);
        slot
    }
}
