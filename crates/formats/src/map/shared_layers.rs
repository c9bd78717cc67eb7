//! Lets the levels of a world draw on the same layers.

use multiplane_core::{Layer, LayerError, LayerId, Layers};

/// The layers that a world's levels have added, back to front, each with the name and settings that it was read with.
#[derive(Clone, Debug, Default)]
pub(super) struct SharedLayers {
    added: Vec<(LayerId, Layer)>,
    /// How many are behind the present level's next layer. A level keeps its order by sharing only those after them.
    passed: usize,
}

impl SharedLayers {
    pub fn start_level(&mut self) {
        self.passed = 0;
    }

    /// The level's next layer toward the front: an equal one of another level, or else a new one.
    pub fn next(&mut self, layer: Layer, layers: &mut Layers) -> Result<LayerId, LayerError> {
        if let Some(skipped) = self.added[self.passed..].iter().position(|(_, other)| draw_alike(other, &layer)) {
            self.passed += skipped + 1;
            return Ok(self.added[self.passed - 1].0);
        }
        let named = layer.clone().with_name(free_name(layer.name(), layers));
        let id = match self.passed.checked_sub(1) {
            Some(last) => layers.add_in_front_of(self.added[last].0, named),
            None => layers.add_behind(self.added.first().map_or(LayerId::MAP, |(id, _)| *id), named),
        }?;
        self.added.insert(self.passed, (id, layer));
        self.passed += 1;
        Ok(id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &(LayerId, Layer)> {
        self.added.iter()
    }

    pub fn retain(&mut self, mut keep: impl FnMut(LayerId) -> bool) {
        self.added.retain(|(id, _)| keep(*id));
        self.start_level();
    }
}

/// Without parallax, a layer's origin has no effect.
fn draw_alike(one: &Layer, other: &Layer) -> bool {
    if one.name() != other.name() {
        return false;
    }
    let mut one = one.clone();
    if one.parallax.factor == [1.0; 2] {
        one.parallax.origin = other.parallax.origin;
    }
    one == *other
}

/// Editors let layers share a name, and a file can be loaded twice, so a name that is taken gets a number.
pub(crate) fn free_name(name: &str, layers: &Layers) -> String {
    // Stored scenes name such layers, so the first number to try must stay the count of layers that are not standard.
    let mut number = layers.iter().len() - 4;
    let mut free = name.to_string();
    while layers.find(&free).is_ok() {
        free = format!("{name} ({number})");
        number += 1;
    }
    free
}
