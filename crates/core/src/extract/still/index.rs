//! The spatial index that a host keeps for its still sprites.

use super::grid::LooseGrid;
use crate::{
    frame::{Key, LayerId, unique_number},
    math::Rect,
    parallax::Tiling,
    scene::{ReadTransform, Sprite},
    stage::Stage,
};

/// A spatial index of sprites that do not move. [`Painter::stills`](crate::Painter::stills) paints the sprites that are
/// in view, and the other sprites cost nothing.
///
/// The index holds only each sprite's key and bounding box. Adding, changing or removing a sprite takes constant time.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([800, 600]);
/// let mut frame = Frame::default();
/// let mut index = StillIndex::default();
/// let rock = Sprite::solid(Color::WHITE, [8.0, 8.0]);
/// let places: Vec<Transform> = (0..1000).map(|number| Transform::at([f64::from(number) * 300.0, 0.0])).collect();
/// for (key, place) in (0..).zip(&places) {
///     index.insert(key, place, &rock, &stage);
/// }
/// frame.begin(&stage);
/// frame.paint(&stage, &Camera::default(), |painter| {
///     painter.stills(&index, |key| Some(SpriteRef::new(key, places.get(key.0 as usize)?, &rock)));
/// });
/// assert_eq!(frame.flatten().count(), 2);
/// ```
#[derive(Clone, Debug, Default)]
pub struct StillIndex {
    grid: LooseGrid,
    /// A number that changes with each edit of the index and is unique in the process, so that caches can detect
    /// changes.
    pub(in crate::extract) revision: u64,
}

impl StillIndex {
    /// Adds a sprite to the index. Insert the sprite again after any change to the sprite or its transform.
    ///
    /// The sprite replaces any sprite whose key has the same low 32 bits, just as a new entity replaces a despawned
    /// entity with the same index.
    pub fn insert(&mut self, key: impl Into<Key>, transform: &impl ReadTransform, sprite: &Sprite, stage: &Stage) {
        let on_screen = stage.layers.get(sprite.layer).is_some_and(|layer| layer.screen_anchor.is_some());
        self.insert_bounds(key.into(), sprite.layer, &sprite.bounds(transform, stage.y_up && !on_screen));
    }

    /// Removes a sprite from the index. An unknown key is ignored.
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

    /// Removes a sprite without changing the revision. The sprite must already be left out of frames, so that caches
    /// stay valid.
    pub(crate) fn forget(&mut self, id: u32) {
        self.grid.remove(id);
    }

    pub(crate) fn len(&self) -> usize {
        self.grid.len()
    }

    /// Looks up the full key of the indexed sprite whose key has `id` as its low 32 bits.
    pub(crate) fn under(&self, id: u32) -> Option<Key> {
        self.grid.under(id)
    }

    pub(in crate::extract) fn has_layer(&self, layer: LayerId) -> bool {
        self.grid.extent(layer).is_some()
    }

    /// Replaces `found` with the keys of a layer's sprites that may have a copy in `window`, sorted by their low 32
    /// bits.
    pub(in crate::extract) fn near(&self, layer: LayerId, tiling: &Tiling, window: &Rect, found: &mut Vec<Key>) {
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
