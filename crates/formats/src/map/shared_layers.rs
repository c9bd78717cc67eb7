//! Lets the levels of a world share stage layers.

use multiplane_core::{Layer, LayerError, LayerId, Layers};

/// The stage layers that a world's levels have added, back to front, each with its original name and settings.
#[derive(Clone, Debug, Default)]
pub(super) struct SharedLayers {
    added: Vec<(LayerId, Layer)>,
    /// The number of entries in `added` that are behind the current level's next layer. The level may share only later
    /// entries, so that its layers keep their order.
    passed: usize,
}

impl SharedLayers {
    pub fn start_level(&mut self) {
        self.passed = 0;
    }

    /// Returns the stage layer for the level's next layer toward the front. Reuses a matching layer of another level,
    /// or else adds a new layer.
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

/// Whether two layers have the same name and settings. The parallax origin is ignored on layers without parallax.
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

/// Returns a layer name that is not in use, by appending a number if `name` is taken. Editors allow duplicate layer
/// names, and a file can be loaded twice.
pub(crate) fn free_name(name: &str, layers: &Layers) -> String {
    // Saved scenes refer to numbered layers by name, so the first number to try must stay as it is.
    let mut number = layers.iter().len() - 4;
    let mut free = name.to_string();
    while layers.find(&free).is_ok() {
        free = format!("{name} ({number})");
        number += 1;
    }
    free
}
