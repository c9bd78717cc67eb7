//! The numbers by which things are named.

use std::sync::atomic::{AtomicU64, Ordering};

/// Names a thing of the host's, such as a sprite, a group's member or a shot: an entity, or any number of yours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Key(pub u64);

impl From<u64> for Key {
    #[inline]
    fn from(number: u64) -> Self {
        Self(number)
    }
}

/// Names a layer of one [`Layers`](crate::Layers) and its clones. It stays the same when other layers come and go.
///
/// It never comes to name another layer. Once its layer is removed, or in a stage that never had it, it names nothing,
/// and sprites on it are not drawn. The five standard ids hold in every stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId {
    /// Tells it from other layers that have had this index. A `u32` would pad the id from six bytes to eight, and a
    /// sprite would no longer fit in a cache line.
    serial: [u16; 2],
    index: u16,
}

impl LayerId {
    /// The ground: the rearmost standard layer.
    pub const MAP: Self = Self::standard(0);
    /// Characters and props. Sprites go here by default.
    pub const ACTOR: Self = Self::standard(1);
    /// Effects, over the actors.
    pub const EFFECT: Self = Self::standard(2);
    /// Names, hints and health bars.
    pub const TIP: Self = Self::standard(3);
    /// The debug overlay. It cannot be picked.
    pub const DEBUG: Self = Self::standard(4);

    const fn standard(index: u16) -> Self {
        Self { serial: [0; 2], index }
    }

    pub(crate) fn fresh(index: usize) -> Self {
        let number = unique_number();
        Self { serial: [number as u16, (number >> 16) as u16], index: index as u16 }
    }

    /// As `==`, for two ids that are known to have the same index.
    #[inline(always)]
    pub(crate) fn is_same_in_slot(&self, other: &Self) -> bool {
        self.serial == other.serial
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.index.into()
    }
}

/// A number that nothing else in the process has had. With a counter for each stage, a reloaded or cloned stage could
/// give a renderer new pixels under a texture id and revision that it has already seen.
pub(crate) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
