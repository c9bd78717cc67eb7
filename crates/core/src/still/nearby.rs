//! The still sprites near one view, kept ready from frame to frame. In a large world they are scattered through memory,
//! and fetching them would cost ten times as much as drawing them.

use hecs::Entity;

use super::Stills;
use crate::{LayerId, Rect, extract::Upright, parallax::Tiling};

/// It keeps this much more than the view, so that it is topped up only now and then.
const SPARE: f64 = 0.08;

/// A sprite, with all that is needed to draw it if it is of the usual kind.
pub(crate) type Kept = (Entity, Option<Upright>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Nearby {
    /// The index's revision, how many sprites it had alive and how many of those plain, and the layer's repetition.
    valid_for: Option<(u64, [usize; 2], Tiling)>,
    window: Rect,
    found: Vec<Entity>,
    kept: [Vec<Kept>; 2],
}

impl Nearby {
    /// The sprites of a layer that may have a copy in `window`, by id. `read` is asked only about those that are new.
    pub fn get(
        &mut self,
        (stills, counts): (&Stills, [usize; 2]),
        (layer, tiling, window): (LayerId, &Tiling, &Rect),
        mut read: impl FnMut(Entity) -> Option<Kept>,
    ) -> &[Kept] {
        let padded = |part: f64| Rect::centered(window.center(), window.size().map(|side| side * (1.0 + part)));
        let holds = |outer: &Rect, inner: &Rect| outer.contains(inner.min) && outer.contains(inner.max);
        let ([kept, before], now) = (&mut self.kept, Some((stills.revision, counts, *tiling)));
        if std::mem::replace(&mut self.valid_for, now) != now {
            kept.clear();
        } else if holds(&self.window, window) && holds(&padded(SPARE * 4.0), &self.window) {
            return kept;
        }
        self.window = padded(SPARE).union(window);
        stills.near(layer, tiling, &self.window, &mut self.found);
        std::mem::swap(kept, before);
        kept.clear();
        let mut known = before.iter().peekable();
        for &entity in &self.found {
            while known.next_if(|(other, _)| other.id() < entity.id()).is_some() {}
            kept.extend(known.next_if(|(other, _)| *other == entity).copied().or_else(|| read(entity)));
        }
        kept
    }
}
