//! The numbers by which things are named.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names a thing of the host's, such as a sprite, a group's member or a shot: an entity, or any number of yours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub u64);

impl From<u64> for Key {
    #[inline]
    fn from(number: u64) -> Self {
        Self(number)
    }
}

/// Names a layer of one [`Layers`](crate::Layers) and its clones. It stays the same when other layers are added.
///
/// In another stage it names some other layer, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId(pub(crate) u16);

impl LayerId {
    /// The ground: the rearmost standard layer.
    pub const MAP: Self = Self(0);
    /// Characters and props. Sprites go here by default.
    pub const ACTOR: Self = Self(1);
    /// Effects, over the actors.
    pub const EFFECT: Self = Self(2);
    /// Names, hints and health bars.
    pub const TIP: Self = Self(3);
    /// The debug overlay. It cannot be picked.
    pub const DEBUG: Self = Self(4);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A number that nothing else in the process has had. With a counter for each stage, a reloaded or cloned stage could
/// give a renderer new pixels under a texture id and revision that it has already seen.
pub(crate) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
