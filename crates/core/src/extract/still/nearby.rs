//! Copies of the still sprites near one view. In a large world the originals are scattered through memory, and fetching
//! them would cost ten times as much as drawing them.

use super::super::canvas::Canvas;
use crate::{
    extract::{SpriteRef, StillIndex},
    frame::{Key, LayerId},
    math::Rect,
    parallax::Tiling,
    scene::{Sprite, Transform},
};

/// It covers this much more than the view, so that it has to be refilled only now and then.
const MARGIN: f64 = 0.08;

#[derive(Clone, Copy, Debug)]
pub(in crate::extract) struct NearSprite {
    pub key: Key,
    /// `None` for one that has to be read in each frame, such as an animated one.
    pub copy: Option<(Transform, Sprite)>,
}

/// The copies are good for as long as this stays the same.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Validity {
    layer: LayerId,
    revision: u64,
    version: [usize; 2],
    tiling: Tiling,
}

#[derive(Debug, Default)]
pub(in crate::extract) struct Nearby {
    valid_for: Option<Validity>,
    /// The part of the layer that it covers.
    window: Rect,
    /// Sorted by id.
    sprites: Vec<NearSprite>,
    /// These two are working memory for refilling it.
    previous: Vec<NearSprite>,
    found: Vec<Key>,
}

impl Nearby {
    /// The sprites of a layer that may show on a canvas. `read` is asked only about those that are new.
    pub fn update<'s>(
        &mut self,
        index: &StillIndex,
        version: [usize; 2],
        canvas: &Canvas,
        mut read: impl FnMut(Key) -> Option<SpriteRef<'s>>,
    ) -> &[NearSprite] {
        let (window, tiling) = (&canvas.window, canvas.view.tiling);
        let layer = canvas.layer;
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
