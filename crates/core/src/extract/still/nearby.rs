//! A cache of the still sprites near one view. In a large world the original sprites are scattered through memory, and
//! fetching them would cost ten times as much as drawing them.

use super::super::canvas::Canvas;
use crate::{
    extract::{SpriteRef, StillIndex},
    frame::{Key, LayerId},
    math::Rect,
    parallax::Tiling,
    scene::{Sprite, Transform},
};

/// The cached area is larger than the view by this fraction, so that the cache has to be refilled only now and then.
const MARGIN: f64 = 0.08;

#[derive(Clone, Copy, Debug)]
pub(in crate::extract) struct NearSprite {
    pub key: Key,
    /// A copy of the sprite and its transform, or `None` for a sprite that has to be read in each frame, such as an
    /// animated sprite.
    pub copy: Option<(Transform, Sprite)>,
}

/// The state that the cache was filled in. The cached sprites are valid for as long as this state stays the same.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Validity {
    layer: LayerId,
    revision: u64,
    version: [usize; 2],
    tiling: Tiling,
}

#[derive(Debug, Default)]
pub(in crate::extract) struct NearbyCache {
    valid_for: Option<Validity>,
    /// The part of the layer that the cache covers.
    window: Rect,
    /// The cached sprites, sorted by the low 32 bits of their keys.
    sprites: Vec<NearSprite>,
    /// This field and `found` are working memory for refilling the cache.
    previous: Vec<NearSprite>,
    found: Vec<Key>,
}

impl NearbyCache {
    /// Returns the sprites of a layer that may be visible on a canvas. `read` is called only for sprites that are not
    /// cached yet.
    pub fn update<'s>(
        &mut self,
        index: &StillIndex,
        version: [usize; 2],
        canvas: &Canvas,
        mut read: impl FnMut(Key) -> Option<SpriteRef<'s>>,
    ) -> &[NearSprite] {
        let Canvas { layer, ref window, .. } = *canvas;
        let tiling = canvas.view.tiling;
        let padded = |part: f64| Rect::centered(window.center(), window.size().map(|side| side * (1.0 + part)));
        let holds = |outer: &Rect, inner: &Rect| outer.contains(inner.min) && outer.contains(inner.max);
        let validity = Some(Validity { layer, revision: index.revision, version, tiling });
        if self.valid_for != validity {
            self.valid_for = validity;
            self.sprites.clear();
        } else if holds(&self.window, window) && holds(&padded(MARGIN * 4.0), &self.window) {
            return &self.sprites;
        }
        self.window = padded(MARGIN).union(window);
        index.near(layer, &tiling, &self.window, &mut self.found);

        let mut copy = |key: Key| {
            let item = read(key)?;
            Some(NearSprite { key, copy: item.is_fixed_on(layer).then_some((item.pose, *item.sprite)) })
        };
        std::mem::swap(&mut self.sprites, &mut self.previous);
        self.sprites.clear();
        let mut known = self.previous.iter().peekable();
        for &key in &self.found {
            while known.next_if(|other| (other.key.0 as u32) < key.0 as u32).is_some() {}
            self.sprites.extend(known.next_if(|other| other.key == key).copied().or_else(|| copy(key)));
        }
        &self.sprites
    }
}
