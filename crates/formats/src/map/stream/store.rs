//! The layers and images that streamed levels share.

use std::collections::{BTreeMap, HashSet};

use multiplane_core::{Image, LayerId, Stage};

use crate::{
    images::ImageTable,
    map::{Draft, MapData, SharedLayers},
    problem::Result,
};

/// The layers and images of the streamed levels. A layer or an image stays on the stage until no level uses it.
#[derive(Debug, Default)]
pub(super) struct Store {
    layers: SharedLayers,
    images: HashSet<Image>,
    /// The layers and images that each loaded level uses, by the level's index.
    uses: BTreeMap<usize, (Vec<LayerId>, ImageTable)>,
}

impl Store {
    /// The images of the loaded levels.
    pub fn table(&self) -> ImageTable {
        self.uses.values().flat_map(|(_, images)| images.clone()).collect()
    }

    pub fn install(&mut self, level: usize, draft: Draft, stage: &mut Stage) -> Result<MapData> {
        let stored = self.table();
        let (map, images) = draft.install_among(stage, &mut self.layers, &stored)?;
        self.images.extend(images.table().values());
        self.uses.insert(level, (map.layers.clone(), images.table().clone()));
        Ok(map)
    }

    pub fn release(&mut self, level: usize) {
        self.uses.remove(&level);
    }

    /// Removes the layers and images that no level uses from the stage. The `borrowed` images are kept.
    pub fn sweep<'a>(&'a mut self, borrowed: impl Iterator<Item = &'a Image>, stage: &mut Stage) {
        let layers: HashSet<&LayerId> = self.uses.values().flat_map(|(layers, _)| layers).collect();
        self.layers.retain(|layer| {
            if !layers.contains(&layer) {
                stage.layers.remove(layer);
            }
            layers.contains(&layer)
        });
        let images: HashSet<&Image> =
            self.uses.values().flat_map(|(_, images)| images.values()).chain(borrowed).collect();
        for image in self.images.extract_if(|image| !images.contains(image)) {
            stage.textures.remove(image);
        }
    }
}
