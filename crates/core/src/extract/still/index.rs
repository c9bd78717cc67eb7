//! The spatial index that a host keeps for its still sprites.

use super::grid::LooseGrid;
use crate::{
    frame::{Key, LayerId, unique_number},
    math::Rect,
    parallax::Tiling,
    scene::{ReadTransform, Sprite},
    stage::Stage,
};

/// A spatial index of sprites that do not move. [`Painter::stills`](crate::Painter::stills) paints those in view, and the rest cost nothing.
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
/// assert_eq!(frame.flatten().count(), 2);
/// ```
#[derive(Clone, Debug, Default)]
pub struct StillIndex {
    grid: LooseGrid,
    /// It changes with each edit, and no other index has had it.
    pub(in crate::extract) revision: u64,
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

    pub(in crate::extract) fn has_layer(&self, layer: LayerId) -> bool {
        self.grid.extent(layer).is_some()
    }

    /// Replaces `found` with the sprites of a layer that may have a copy in `window`, sorted by id.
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
