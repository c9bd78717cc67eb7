use std::{
    error::Error,
    fmt,
    ops::{Index, IndexMut},
};

use crate::{frame::LayerId, scene::Layer};

const STANDARD: [(LayerId, &str); 5] = [
    (LayerId::MAP, "map"),
    (LayerId::ACTOR, "actor"),
    (LayerId::EFFECT, "effect"),
    (LayerId::TIP, "tip"),
    (LayerId::DEBUG, "debug"),
];
const NO_SUCH_LAYER: &str = "the layer has been removed, or belongs to another stage";

/// The ordered layers of a scene. The standard layers are `map`, `actor`, `effect`, `tip` and `debug`, back to front.
///
/// Indexing panics on the id of a layer that has been removed or belongs to another stage; [`get`](Self::get) does not.
#[derive(Clone, Debug)]
pub struct Layers {
    /// The layers, indexed by `LayerId::index`. A removed layer leaves an empty slot, which the next new layer reuses.
    slots: Vec<Option<(LayerId, Layer)>>,
    order: Vec<LayerId>,
}

impl Layers {
    /// The most layers that a scene can have.
    pub const LIMIT: usize = 4096;

    /// Adds a backdrop layer: behind the standard layers, and in front of the backdrops added so far.
    pub fn add(&mut self, layer: Layer) -> Result<LayerId, LayerError> {
        self.add_behind(LayerId::MAP, layer)
    }

    /// Adds a layer directly behind another.
    pub fn add_behind(&mut self, other: LayerId, layer: Layer) -> Result<LayerId, LayerError> {
        self.insert(self.depth(other).ok_or(LayerError::ForeignId)?, layer)
    }

    /// Adds a layer directly in front of another.
    pub fn add_in_front_of(&mut self, other: LayerId, layer: Layer) -> Result<LayerId, LayerError> {
        self.insert(self.depth(other).ok_or(LayerError::ForeignId)? + 1, layer)
    }

    /// Moves the layer `id` to directly in front of the layer `other`, as a map's foreground needs.
    pub fn move_in_front_of(&mut self, other: LayerId, id: LayerId) -> Result<(), LayerError> {
        let (from, to) = self.depth(id).zip(self.depth(other)).ok_or(LayerError::ForeignId)?;
        self.order.remove(from);
        self.order.insert(if to < from { to + 1 } else { to }, id);
        Ok(())
    }

    /// Removes and returns a layer. Sprites that are still on the layer are not drawn. Returns `None` for an unknown id
    /// or a standard layer.
    pub fn remove(&mut self, id: LayerId) -> Option<Layer> {
        self.order.remove(self.depth(id).filter(|_| id.index() >= STANDARD.len())?);
        let (_, layer) = self.slots[id.index()].take()?;
        while self.slots.pop_if(|slot| slot.is_none()).is_some() {}
        Some(layer)
    }

    /// Returns the id of the layer with this name.
    pub fn find(&self, name: &str) -> Result<LayerId, LayerError> {
        let found = self.iter().find(|(_, layer)| layer.name() == name);
        found.map(|(id, _)| id).ok_or_else(|| LayerError::Unknown(name.into()))
    }

    /// Returns the layer with this id, or `None` if the layer has been removed or belongs to another stage.
    #[inline]
    pub fn get(&self, id: LayerId) -> Option<&Layer> {
        self.slots.get(id.index())?.as_ref().filter(|(own, _)| *own == id).map(|(_, layer)| layer)
    }

    /// Returns the layer with this id mutably, or `None` if the layer has been removed or belongs to another stage.
    pub fn get_mut(&mut self, id: LayerId) -> Option<&mut Layer> {
        self.slots.get_mut(id.index())?.as_mut().filter(|(own, _)| *own == id).map(|(_, layer)| layer)
    }

    /// Iterates over every layer with its id, back to front.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LayerId, &Layer)> + ExactSizeIterator {
        self.order.iter().map(|&id| (id, &self[id]))
    }

    /// Whether another layer uses this one as its mask.
    pub(crate) fn is_mask(&self, id: LayerId) -> bool {
        self.slots.iter().flatten().any(|(_, layer)| layer.mask.is_some_and(|mask| mask.layer() == id))
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut Layer> {
        self.slots.iter_mut().flatten().map(|(_, layer)| layer)
    }

    pub(crate) fn slots(&self) -> &[Option<(LayerId, Layer)>] {
        &self.slots
    }

    fn depth(&self, id: LayerId) -> Option<usize> {
        self.order.iter().position(|&other| other == id)
    }

    fn insert(&mut self, depth: usize, layer: Layer) -> Result<LayerId, LayerError> {
        if self.find(layer.name()).is_ok() {
            return Err(LayerError::Duplicate(layer.name().into()));
        }
        if self.order.len() >= Self::LIMIT {
            return Err(LayerError::TooMany);
        }
        let index = self.slots.iter().position(Option::is_none).unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() - 1
        });
        let id = LayerId::fresh(index);
        self.slots[index] = Some((id, layer));
        self.order.insert(depth, id);
        Ok(id)
    }
}

impl Default for Layers {
    fn default() -> Self {
        let slot = |(id, name)| {
            let is_in_the_scene = id != LayerId::TIP && id != LayerId::DEBUG;
            let layer = Layer::new(name).with_pickable(id != LayerId::DEBUG);
            Some((id, layer.with_blur(is_in_the_scene).with_lit(is_in_the_scene).with_reflected(is_in_the_scene)))
        };
        Self { slots: STANDARD.map(slot).into(), order: STANDARD.map(|(id, _)| id).into() }
    }
}

/// Two lists of layers are equal if they have equal layers in the same order, whatever the layers' ids.
impl PartialEq for Layers {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(|(_, layer)| layer).eq(other.iter().map(|(_, layer)| layer))
    }
}

impl Index<LayerId> for Layers {
    type Output = Layer;

    fn index(&self, id: LayerId) -> &Layer {
        self.get(id).expect(NO_SUCH_LAYER)
    }
}

impl IndexMut<LayerId> for Layers {
    fn index_mut(&mut self, id: LayerId) -> &mut Layer {
        self.get_mut(id).expect(NO_SUCH_LAYER)
    }
}

/// Why a layer could not be found or added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerError {
    /// No layer has this name.
    Unknown(String),
    /// A layer has this name already.
    Duplicate(String),
    /// The layer has been removed, or the id came from another [`Layers`].
    ForeignId,
    /// There are [`Layers::LIMIT`] layers already.
    TooMany,
}

impl fmt::Display for LayerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(name) => write!(f, "unknown layer {name:?}"),
            Self::Duplicate(name) => write!(f, "there is a layer named {name:?} already"),
            Self::ForeignId => f.write_str(NO_SUCH_LAYER),
            Self::TooMany => write!(f, "a scene can have at most {} layers", Layers::LIMIT),
        }
    }
}

impl Error for LayerError {}
