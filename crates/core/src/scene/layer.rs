use std::{
    error::Error,
    fmt,
    ops::{Index, IndexMut},
};

use crate::{
    frame::{Color, LayerId},
    math::Rect,
    scene::{Parallax, Repeat},
};

/// A plane of sprites that scroll together.
///
/// Its sprites are drawn by z, then by y if it is sorted, then by entity id.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    name: String,
    /// How it scrolls.
    pub parallax: Parallax,
    /// How its content recurs.
    pub repeat: Repeat,
    /// Fixes the layer to the screen, with its origin at this fraction of the viewport: `[0.0, 0.0]` is the top left.
    /// It is then measured in logical pixels with y down, and ignores the camera.
    pub screen_anchor: Option<[f64; 2]>,
    /// A hidden layer is neither drawn nor picked.
    pub visible: bool,
    /// It shows only to a camera whose centre is in this part of the world, as one room's backdrop should.
    pub shown_within: Rect,
    /// Whether a sprite lower on the screen is drawn over a higher one, as a 45-degree map needs.
    pub y_sort: bool,
    /// Whether picking sees it.
    pub pickable: bool,
    /// Multiplies the colour of each of its sprites.
    pub tint: Color,
}

impl Layer {
    /// A visible layer that moves with the world.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            parallax: Parallax::default(),
            repeat: Repeat::default(),
            screen_anchor: None,
            visible: true,
            shown_within: Rect::EVERYTHING,
            y_sort: false,
            pickable: true,
            tint: Color::WHITE,
        }
    }

    builders! {
        with_y_sort => y_sort: bool,
        with_pickable => pickable: bool,
        with_tint => tint: Color,
    }

    /// The name that [`Layers::find`] knows it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Sets [`parallax`](Self::parallax), whole or from its factors.
    #[must_use]
    pub fn with_parallax(self, parallax: impl Into<Parallax>) -> Self {
        Self { parallax: parallax.into(), ..self }
    }

    /// Sets [`repeat`](Self::repeat), whole or from its periods.
    #[must_use]
    pub fn with_repeat(self, repeat: impl Into<Repeat>) -> Self {
        Self { repeat: repeat.into(), ..self }
    }

    /// Sets [`screen_anchor`](Self::screen_anchor), which fixes it to the screen.
    #[must_use]
    pub fn with_screen_anchor(self, anchor: [f64; 2]) -> Self {
        Self { screen_anchor: Some(anchor), ..self }
    }
}

/// The ordered layers of a scene. It starts with `map`, `actor`, `effect`, `tip` and `debug`, back to front.
///
/// Indexing panics on an id from another `Layers` that this one lacks; [`get`](Self::get) does not.
#[derive(Clone, Debug, PartialEq)]
pub struct Layers {
    by_id: Vec<Layer>,
    order: Vec<LayerId>,
}

impl Layers {
    /// The most layers that a scene can have.
    pub const LIMIT: usize = 4096;

    /// Adds a backdrop: behind the standard layers, and in front of the backdrops added so far.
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

    /// The layer with this name.
    pub fn find(&self, name: &str) -> Result<LayerId, LayerError> {
        let found = self.iter().find(|(_, layer)| layer.name == name);
        found.map(|(id, _)| id).ok_or_else(|| LayerError::Unknown(name.into()))
    }

    /// The layer with this id.
    #[inline]
    pub fn get(&self, id: LayerId) -> Option<&Layer> {
        self.by_id.get(id.index())
    }

    /// Every layer, back to front.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LayerId, &Layer)> + ExactSizeIterator {
        self.order.iter().map(|&id| (id, &self[id]))
    }

    pub(crate) fn by_id(&self) -> &[Layer] {
        &self.by_id
    }

    fn depth(&self, id: LayerId) -> Option<usize> {
        self.order.iter().position(|&other| other == id)
    }

    fn insert(&mut self, depth: usize, layer: Layer) -> Result<LayerId, LayerError> {
        if self.find(&layer.name).is_ok() {
            return Err(LayerError::Duplicate(layer.name));
        }
        if self.by_id.len() >= Self::LIMIT {
            return Err(LayerError::TooMany);
        }
        let id = LayerId(self.by_id.len() as u16);
        self.by_id.push(layer);
        self.order.insert(depth, id);
        Ok(id)
    }
}

impl Default for Layers {
    fn default() -> Self {
        let mut by_id = Vec::from(["map", "actor", "effect", "tip", "debug"].map(Layer::new));
        by_id[LayerId::DEBUG.index()].pickable = false;
        Self { order: (0..by_id.len() as u16).map(LayerId).collect(), by_id }
    }
}

impl Index<LayerId> for Layers {
    type Output = Layer;

    fn index(&self, id: LayerId) -> &Layer {
        &self.by_id[id.index()]
    }
}

impl IndexMut<LayerId> for Layers {
    fn index_mut(&mut self, id: LayerId) -> &mut Layer {
        &mut self.by_id[id.index()]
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
    /// The id came from another [`Layers`].
    ForeignId,
    /// There are [`Layers::LIMIT`] layers already.
    TooMany,
}

impl fmt::Display for LayerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(name) => write!(f, "unknown layer {name:?}"),
            Self::Duplicate(name) => write!(f, "there is a layer named {name:?} already"),
            Self::ForeignId => f.write_str("the layer id belongs to another stage"),
            Self::TooMany => write!(f, "a scene can have at most {} layers", Layers::LIMIT),
        }
    }
}

impl Error for LayerError {}
