use multiplane_core::{Image, LayerId, MaterialId, Stage};

/// The layers, images and materials that a load has added to a stage, recorded so that unloading can remove them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Additions {
    pub layers: Vec<LayerId>,
    pub images: Vec<Image>,
    pub materials: Vec<MaterialId>,
}

impl Additions {
    /// Removes the additions from the stage. Anything that the host has already removed is skipped.
    pub fn remove_from(self, stage: &mut Stage) {
        for layer in self.layers {
            stage.layers.remove(layer);
        }
        for image in self.images {
            stage.textures.remove(image);
        }
        for material in self.materials {
            stage.materials.remove(material);
        }
    }
}
