//! The ids of the host's objects and of layers.

use std::sync::atomic::{AtomicU64, Ordering};

/// The id of one of the host's objects, such as a sprite, a group's member or a shot. A key holds an entity, or any
/// number that you choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Key(pub u64);

impl From<u64> for Key {
    #[inline]
    fn from(number: u64) -> Self {
        Self(number)
    }
}

/// The id of a layer in one [`Layers`](crate::Layers) and its clones. The id stays the same when other layers are added
/// or removed.
///
/// An id is never reused for another layer. Sprites are not drawn if their layer has been removed, or belongs to
/// another stage. The five standard ids are valid in every stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId {
    /// Distinguishes this layer from earlier layers that had the same index. A `u32` would pad the id from six bytes to
    /// eight, and a sprite would no longer fit in a cache line.
    serial: [u16; 2],
    index: u16,
}

impl LayerId {
    /// The standard layer for the ground, which is behind the other standard layers.
    pub const MAP: Self = Self::standard(0);
    /// The standard layer for characters and props. Sprites are on this layer by default.
    pub const ACTOR: Self = Self::standard(1);
    /// The standard layer for visual effects, in front of the actors.
    pub const EFFECT: Self = Self::standard(2);
    /// The standard layer for names, hints and health bars.
    pub const TIP: Self = Self::standard(3);
    /// The standard layer for the debug overlay. Picking ignores this layer.
    pub const DEBUG: Self = Self::standard(4);

    const fn standard(index: u16) -> Self {
        Self { serial: [0; 2], index }
    }

    pub(crate) fn fresh(index: usize) -> Self {
        let number = unique_number();
        Self { serial: [number as u16, (number >> 16) as u16], index: index as u16 }
    }

    /// A faster `==` for two ids that are known to have the same index.
    #[inline(always)]
    pub(crate) fn is_same_in_slot(&self, other: &Self) -> bool {
        self.serial == other.serial
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.index.into()
    }
}

/// Returns a number that is unique in the process. With a separate counter for each stage, a reloaded or cloned stage
/// could give a renderer new pixels under a texture id and revision that the renderer has already cached.
pub(crate) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
